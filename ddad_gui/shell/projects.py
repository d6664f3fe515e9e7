"""Opening and saving projects, without ever losing work unasked."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from ddad_gui.shell.services import Services
from ddad_gui.shell.session import Document
from ddad_gui.shell.source_files import SourceFiles
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.workspace.files import ChangedOnDisk, Stamp, check_targets, stamp_of
from ddad_gui.workspace.state import Workspace
from engine.work import Work

SUFFIX = ".ddad"

_MOST_RECENT = 10


class Projects:
    def __init__(self, services: Services, source_files: SourceFiles) -> None:
        self._services, self._session, self._source_files = services, services.session, source_files

    @property
    def recent(self) -> list[Path]:
        return [Path(each) for each in str(self._services.preferences.value("recent", "")).splitlines()]

    def remember(self, paths: Sequence[Path]) -> None:
        """Put paths at the top of the recent files."""
        recent = list(dict.fromkeys([*paths, *self.recent]))[:_MOST_RECENT]
        self._services.preferences.setValue("recent", "\n".join(map(str, recent)))

    def start_new(self) -> None:
        self.after_saving(lambda: self._session.begin(Workspace(), None))

    def open(self, path: Path, then: Callable[[], None] = lambda: None) -> None:
        """Read a project on a worker, put it in place of the present work, and call `then`."""

        def read(work: Work) -> tuple[Stamp | None, Workspace]:
            from ddad_gui.workspace.project import load

            return stamp_of(path), load(path, STUDIES, work)

        def arrive(opened: tuple[Stamp | None, Workspace]) -> None:
            def begun() -> None:
                self._session.work.stamp = opened[0]
                then()

            self.replace_with(opened[1], path, begun)
            self.remember([path])

        # It may be the very file that is still being saved.
        self._services.writer.when_written(
            lambda: self._services.jobs.start(read, arrive, f"Opening {path.name}")
        )

    def replace_with(self, workspace: Workspace, path: Path | None, then: Callable[[], None]) -> None:
        """Put a workspace in place of the present work, once that is saved or discarded."""

        def begin() -> None:
            self._session.begin(workspace, path)
            self._services.window.setFocus()
            then()

        self.after_saving(begin)

    def save(self, then: Callable[[], None] = lambda: None, *, ask: bool = False) -> None:
        """Save the current document, asking for a path if need be. Call `then` only once it is written."""
        path = self._session.document.path
        if ask or path is None:
            path = self._services.paths.to_save("Save the project", path.name if path else f"project{SUFFIX}")
        if path is not None:
            self._write(path, then)

    def after_saving(self, proceed: Callable[[], None], *, examples_too: bool = False) -> None:
        """Do something that ends the user's work, once that is saved or they have chosen to discard it."""
        self._services.window.setFocus()  # What is still being typed is part of that work.
        discarded: set[tuple[Document, str | None]] = set()

        def ask_next() -> None:
            self._services.writer.when_written(
                lambda: self._ask_about_unsaved(examples_too, discarded, ask_next, proceed)
            )

        ask_next()

    def _write(self, path: Path, then: Callable[[], None], *, overwrite: bool = False) -> None:
        document, workspace = self._session.document, self._session.workspace

        def write(work: Work) -> Stamp | None:
            from ddad_gui.workspace.project import save

            check_targets([path], workspace.files | self._session.work.workspace.files)
            own = document.path is not None and path.resolve() == document.path.resolve()
            save(workspace, path, work, document.stamp if own and not overwrite else None)
            return stamp_of(path)

        def saved(stamp: Stamp | None) -> None:
            document.stamp = stamp
            self._session.mark_saved(document, workspace, path)
            self.remember([path])
            self._services.status.tell(f"Saved {path}")
            then()

        def failed(error: Exception) -> None:
            if isinstance(error, ChangedOnDisk):
                self._ask_about_change(path, then)
            else:
                self._services.problems.report(error)

        self._services.writer.write(write, f"Saving {path.name}", saved, failed)

    def _ask_about_change(self, path: Path, then: Callable[[], None]) -> None:
        """Ask what to do about a project file that something else has changed."""
        question = QMessageBox(self._services.window)
        question.setIcon(QMessageBox.Icon.Warning)
        question.setWindowTitle("The project has changed")
        question.setTextFormat(Qt.TextFormat.PlainText)
        question.setText(f"{path.name} was changed elsewhere after you opened it, perhaps in another window.")
        question.setInformativeText("Overwriting it discards those changes.")
        both = question.addButton("Save as…", QMessageBox.ButtonRole.AcceptRole)
        mine = question.addButton("Overwrite", QMessageBox.ButtonRole.DestructiveRole)
        question.addButton(QMessageBox.StandardButton.Cancel)
        question.setDefaultButton(both)
        question.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        both.clicked.connect(lambda: self.save(then, ask=True))
        mine.clicked.connect(lambda: self._write(path, then, overwrite=True))
        question.open()

    def _ask_about_unsaved(
        self,
        examples_too: bool,
        discarded: set[tuple[Document, str | None]],
        ask_next: Callable[[], None],
        proceed: Callable[[], None],
    ) -> None:
        """Ask about the first unsaved thing that is not `discarded`: a source file or, as None, a project."""
        unsaved: list[tuple[Document, str | None]] = []
        for each in self._session.unsaved if examples_too else [self._session.work]:
            files = list(each.workspace.unsaved_code) if each.has_unsaved_code else []
            on_disk = [file for file in files if Path(file).is_absolute() and Path(file).is_file()]
            unsaved += [(each, file) for file in on_disk]
            unsaved += [(each, None)] * (each.has_unsaved_data or files != on_disk)
        if not (left := [each for each in unsaved if each not in discarded]):
            proceed()
            return
        (document, file), choices = left[0], QMessageBox.StandardButton
        self._session.show(document)
        what = "this example, as you changed it," if self._session.shows_example else "your work"
        question = f"Save your edits to {Path(file).name}?" if file else f"Save {what} as a project?"
        buttons = choices.Save | choices.Discard | choices.Cancel
        answer = QMessageBox.warning(self._services.window, "Unsaved work", question, buttons, choices.Save)
        if answer == choices.Save:
            self._source_files.save(file, ask_next) if file else self.save(ask_next)
        elif answer == choices.Discard:
            discarded.add(left[0])
            ask_next()
