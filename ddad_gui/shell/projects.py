"""Opening and saving projects, without ever losing work unasked."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox

from ddad_gui.shell.services import Services
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.studies.study import Example
from ddad_gui.workspace.state import Workspace
from engine.work import Work

SUFFIX = ".ddad"

_MOST_RECENT = 10


def read_project(path: Path, work: Work) -> Workspace:
    from ddad_gui.workspace.project import load

    return load(path, STUDIES, work)


def write_project(workspace: Workspace, path: Path, work: Work) -> None:
    from ddad_gui.workspace.project import save

    save(workspace, path, work)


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
        def arrive(workspace: Workspace) -> None:
            self.replace_with(workspace, path, then)
            self.remember([path])

        self._services.jobs.start(partial(read_project, path), arrive, f"Opening {path.name}")

    def open_example(self, example: Example) -> None:
        self._services.jobs.start(
            lambda _: example.build(),
            partial(self.replace_with, example=True),
            f"Preparing “{example.title}”",
        )

    def replace_with(
        self,
        workspace: Workspace,
        path: Path | None = None,
        then: Callable[[], None] = lambda: None,
        *,
        example: bool = False,
    ) -> None:
        def begin() -> None:
            self._session.begin(workspace, path, example=example)
            self._services.window.setFocus()
            then()

        self.guarded(begin)

    def save(self, then: Callable[[], None] = lambda: None, *, ask: bool = False) -> None:
        """`then` is called only once the project is safely written."""
        session, path = self._session, self._session.path
        if ask or path is None:
            path = self._services.paths.to_save("Save the project", path.name if path else f"project{SUFFIX}")
        if path is None:
            return
        workspace, history = session.workspace, session.history

        def saved(_: None) -> None:
            if session.history is history:
                session.mark_saved(workspace, path)
            self.remember([path])
            self._services.status.tell(f"Saved {path}")
            then()

        self._services.jobs.start(partial(write_project, workspace, path), saved, f"Saving {path.name}")

    def guarded(self, proceed: Callable[[], None]) -> None:
        """Do something that ends the present work, once it is saved or the user has let it go."""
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
