"""The workspace that the window shows, with its history and the project file that it belongs to."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ddad_gui.studies.catalogue import STUDIES, opening, reset_stale_views
from ddad_gui.studies.own.settings import EXPLORE
from ddad_gui.studies.tours import GALLERY, Stop, Tour
from ddad_gui.workspace.files import Stamp
from ddad_gui.workspace.history import History
from ddad_gui.workspace.state import Edit, Instance, Workspace
from engine.formats.reading import Reading


def _names(workspace: Workspace) -> list[str]:
    return [each.name for each in workspace.instances]


@dataclass(frozen=True)
class Visit:
    """Where the user is on a tour. A lone example is a stop on the tour of the gallery."""

    tour: Tour
    index: int
    opened: Workspace

    @property
    def stop(self) -> Stop:
        return self.tour.stops[self.index]

    @property
    def is_stepwise(self) -> bool:
        return self.stop.example.stepwise


class Session(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = History(Workspace())
        self.path: Path | None = None
        self.stamp: Stamp | None = None
        """The version of the project file that was last opened or saved here."""
        self.kept = self.workspace
        """What can be had again: the saved project, an example, or files as they were opened."""
        self.visit: Visit | None = None

    @property
    def workspace(self) -> Workspace:
        return self.history.current

    @property
    def unsaved(self) -> bool:
        """Whether closing would lose work. Only looking around is no work."""
        now, kept = self.workspace, self.kept
        return (now.instances, now.split) != (kept.instances, kept.split) or any(
            now.settings(STUDIES[name]) != kept.settings(STUDIES[name]) for name in {*now.pages, *kept.pages}
        )

    @property
    def shows_example(self) -> bool:
        """Whether the example is still there, however the user has tweaked it."""
        return self.visit is not None and _names(self.workspace) == _names(self.visit.opened)

    @property
    def is_only_example(self) -> bool:
        """Once saved as a project, an example is the user's own work."""
        return self.shows_example and self.path is None

    def apply(self, edit: Edit, gesture: Hashable = None, *, repeatable: bool = False) -> None:
        """A `repeatable` edit, such as opening files, is no work to lose outside a project."""
        before = self.workspace
        after = reset_stale_views(before, edit(before))
        if after != before:
            if repeatable and not self.unsaved and self.path is None:
                self.kept = after
            self.history.push(after, gesture)
            self.changed.emit()

    def add(self, instances: Sequence[Instance], answers: Mapping[str, Reading] | None = None) -> None:
        def edit(workspace: Workspace) -> Workspace:
            return opening(replace(workspace, answers={**workspace.answers, **(answers or {})}), instances)

        self.bring(edit, all(each.origin for each in instances), instances[0].data.kind == "own")

    def bring(
        self, edit: Edit, repeatable: bool = True, keeps_script: bool = False, *, aside: bool = False
    ) -> None:
        """An example makes way, so that neither its instances nor its settings get into the user's result.

        A lecture goes on after an `aside`, such as a matrix typed for a question from the room.
        """
        visit, cleared = self.visit, self.workspace
        if visit and self.is_only_example:
            gone = visit.opened.pages.keys() - [EXPLORE.name] * keeps_script
            cleared = Workspace(
                pages={name: page for name, page in cleared.pages.items() if name not in gone}
            )
        brought = edit(cleared)
        self.visit = visit if visit and aside and visit.tour is not GALLERY else None
        self.apply(lambda _: brought, repeatable=repeatable)

    def begin(self, workspace: Workspace, path: Path | None, visit: Visit | None = None) -> None:
        """Start on a project or an example."""
        self.history, self.path, self.kept = History(workspace), path, workspace
        self.visit = visit
        self.changed.emit()

    def mark_saved(self, workspace: Workspace, path: Path | None) -> None:
        self.kept, self.path = workspace, path
        if self.visit and self.visit.tour is GALLERY:
            self.visit = None
        self.changed.emit()

    def undo(self) -> None:
        self.history.undo()
        self.changed.emit()

    def redo(self) -> None:
        self.history.redo()
        self.changed.emit()
