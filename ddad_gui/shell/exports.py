"""Exporting a result to files and to the clipboard, on a worker."""

import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMessageBox

from ddad_gui.commands.flags import shell_line, spelled
from ddad_gui.figure.page import PageSetup
from ddad_gui.shell.projects import Projects
from ddad_gui.shell.services import Services
from ddad_gui.studies import exporting
from ddad_gui.studies.blocks import Output
from ddad_gui.studies.running import Answer
from ddad_gui.studies.study import AnyScene
from ddad_gui.workspace.files import check_targets, write_text
from engine.work import Work


class Exports:
    """The exports of one result, as it was seen when the user asked. Each method asks for its path."""

    def __init__(self, services: Services, projects: Projects, answer: Answer) -> None:
        self._services, self._projects, self.answer = services, projects, answer
        self.scene = answer.scene(services.session.workspace)
        self.report: Callable[[str], None] = services.status.tell
        self.report_error: Callable[[Exception], None] = services.problems.report
        self._stem = f"{answer.study.name}-{self.scene.chart}"

    def image(self, setup: PageSetup, work: Work) -> QImage:
        """Draw the figure as an image."""
        from ddad_gui.figure.paper.saving import save

        stream, scene = io.BytesIO(), replace(self.scene, work=work)
        save(exporting.figure_of(self.answer, scene), scene.zoom, setup, stream, "png")
        return QImage.fromData(stream.getvalue())

    def figure(self, setup: PageSetup, suffix: str) -> None:
        path = self._services.paths.to_save("Export the figure", f"{self._stem}.{suffix}")
        self._write(path, lambda scene, to: exporting.write_figure(self.answer, scene, setup, to))

    def data(self) -> None:
        path = self._services.paths.to_save("Export the data", f"{self._stem}.csv")
        self._write(path, lambda scene, to: exporting.write_data(self.answer, scene, to))

    def steps(self, setup: PageSetup) -> None:
        path = self._services.paths.to_save("Export the timeline", f"{self._stem}-steps.pdf")
        self._write(path, lambda scene, to: exporting.write_steps(self.answer, scene, setup, to))

    def output(self, output: Output) -> None:
        name = f"{self.answer.study.name}-{output.name.removeprefix('save-')}.{output.suffix.lstrip('.')}"
        self._write(
            self._services.paths.to_save(output.label, name),
            lambda scene, to: write_text(to, self.answer.behaviour.outputs[output](scene)),
        )

    def everything(self, setup: PageSetup, suffix: str) -> None:
        """Write every figure and table into a folder."""
        folders = self._services.paths.folder("Export all figures and tables into")
        if not folders:
            return
        path = folders[0] / f"{self.answer.study.name}.{suffix}"
        targets = exporting.targets(self.answer.exhibits, path).values()
        taken = sum(target.exists() for target in targets)
        question = f"{taken} of the files are already in that folder. Replace them?"
        if (
            not taken
            or QMessageBox.question(self._services.window, "Export", question)
            == QMessageBox.StandardButton.Yes
        ):
            self._write(
                path.parent, lambda scene, _: exporting.write_all(self.answer, scene, setup, path), targets
            )

    def copy_image(self, setup: PageSetup) -> None:
        def copy(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self.report("Copied the figure.")

        self._services.jobs.start(lambda work: self.image(setup, work), copy, "Copying", failed=self._fail)

    def copy_command(self, setup: PageSetup, suffix: str) -> None:
        """Save the project, and copy the command that redraws this figure from it."""

        def copy() -> None:
            words = [
                "ddad",
                "plot",
                str(self._services.session.document.path),
                "--study",
                self.answer.study.name,
            ]
            words += ["--figure", self.scene.chart, "--plot", f"{self._stem}.{suffix}", *spelled(setup)]
            words += [word for pair in setup.relabel for word in ("--relabel", *pair)]
            QGuiApplication.clipboard().setText(shell_line(words))
            self.report("Saved the project, and copied the command that redraws this figure from it.")

        self._projects.save(copy)

    def _write(
        self,
        path: Path | None,
        write: Callable[[AnyScene, Path], Sequence[str] | None],
        targets: Iterable[Path] | None = None,
    ) -> None:
        """Call `write` on a worker, and report its notices. `targets` are a folder's files."""
        if path is None:
            return
        project, work_files = (
            self._services.session.document.path,
            self._services.session.work.workspace.files,
        )

        def task(work: Work) -> Sequence[str] | None:
            check_targets(
                targets or [path], [*self.scene.workspace.files, *work_files, *filter(None, [project])]
            )
            return write(replace(self.scene, work=work), path)

        def tell(notices: Sequence[str] | None) -> None:
            self.report(" ".join([f"Wrote {path}.", *(notices or ())]))

        self._services.writer.write(task, f"Exporting {path.name}", tell, self._fail)

    def _fail(self, error: Exception) -> None:
        self.report_error(error)
