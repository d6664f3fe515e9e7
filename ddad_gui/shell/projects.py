"""Opening and saving projects, without ever losing work unasked."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from ddad_gui.shell.services import Services
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.workspace.files import ChangedOnDisk, Stamp, check_targets, stamp_of
from ddad_gui.workspace.state import Workspace
from engine.work import Work

SUFFIX = ".ddad"

_MOST_RECENT = 10


class Projects:
    def __init__(self, services: Services) -> None:
        self._services, self._session = services, services.session

    @property
    def recent(self) -> list[Path]:
        return [Path(each) for each in str(self._services.preferences.value("recent", "")).splitlines()]

    def remember(self, paths: Sequence[Path]) -> None:
        recent = list(dict.fromkeys([*paths, *self.recent]))[:_MOST_RECENT]
        self._services.preferences.setValue("recent", "\n".join(map(str, recent)))

    def start_afresh(self) -> None:
        self.guarded(lambda: self._session.begin(Workspace(), None))

    def open(self, path: Path, then: Callable[[], None] = lambda: None) -> None:
        def read(work: Work) -> tuple[Stamp | None, Workspace]:
            from ddad_gui.workspace.project import load

            return stamp_of(path), load(path, STUDIES, work)

        def arrive(opened: tuple[Stamp | None, Workspace]) -> None:
            def begun() -> None:
                self._session.stamp = opened[0]
                then()

            self.replace_with(opened[1], path, begun)
            self.remember([path])

        # It may be the very file that is still being saved.
        self._services.writer.when_written(
            lambda: self._services.jobs.start(read, arrive, f"Opening {path.name}")
        )

    def replace_with(self, workspace: Workspace, path: Path | None, then: Callable[[], None]) -> None:
        def begin() -> None:
            self._session.begin(workspace, path)
            self._services.window.setFocus()
            then()

        self.guarded(begin)

    def save(self, then: Callable[[], None] = lambda: None, *, ask: bool = False) -> None:
        """`then` is called only once the project is safely written."""
        path = self._session.path
        if ask or path is None:
            path = self._services.paths.to_save("Save the project", path.name if path else f"project{SUFFIX}")
        if path is not None:
            self._write(path, then)

    def guarded(self, proceed: Callable[[], None]) -> None:
        """Do something that ends the present work, once it is saved or the user has let it go."""
        self._services.window.setFocus()  # What is still being typed is part of that work.
        self._services.writer.when_written(partial(self._ask_about_unsaved, proceed))

    def _write(self, path: Path, then: Callable[[], None], *, overwrite: bool = False) -> None:
        session = self._session
        workspace, history = session.workspace, session.history

        def write(work: Work) -> Stamp | None:
            from ddad_gui.workspace.project import save

            check_targets([path], workspace.files)
            own = session.path is not None and path.resolve() == session.path.resolve()
            save(workspace, path, work, session.stamp if own and not overwrite else None)
            return stamp_of(path)

        def saved(stamp: Stamp | None) -> None:
            if session.history is history:
                session.stamp = stamp
                session.mark_saved(workspace, path)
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

    def _ask_about_unsaved(self, proceed: Callable[[], None]) -> None:
        if not self._session.unsaved:
            proceed()
            return
        choices = QMessageBox.StandardButton
        answer = QMessageBox.warning(
            self._services.window,
            "Unsaved work",
            "Save your instances and settings as a project first?",
            choices.Save | choices.Discard | choices.Cancel,
            choices.Save,
        )
        if answer == choices.Save:
            self.save(lambda: self.guarded(proceed))
        elif answer == choices.Discard:
            proceed()
