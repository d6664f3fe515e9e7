"""The workspace that the window shows, with its history and the project file that it belongs to."""

from collections.abc import Hashable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ddad_gui.studies.catalogue import STUDIES, settled
from ddad_gui.workspace.history import History
from ddad_gui.workspace.state import Edit, Workspace


class Session(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = History(Workspace())
        self.path: Path | None = None
        self.kept = self.workspace
        """What can be had again: the saved project, an example, or files as they were opened."""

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

    def apply(self, edit: Edit, gesture: Hashable = None, *, repeatable: bool = False) -> None:
        """A `repeatable` edit, such as opening files, is no work to lose outside a project."""
        before = self.workspace
        after = settled(before, edit(before))
        if after != before:
            if repeatable and not self.unsaved and self.path is None:
                self.kept = after
            self.history.push(after, gesture)
            self.changed.emit()

    def begin(self, workspace: Workspace, path: Path | None) -> None:
        """Start on a project or an example."""
        self.history, self.path, self.kept = History(workspace), path, workspace
        self.changed.emit()

    def mark_saved(self, workspace: Workspace, path: Path | None) -> None:
        self.kept, self.path = workspace, path
        self.changed.emit()

    def undo(self) -> None:
        self.history.undo()
        self.changed.emit()

    def redo(self) -> None:
        self.history.redo()
        self.changed.emit()
