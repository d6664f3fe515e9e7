"""The workspace that the window shows, with its history and the project file that it belongs to."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ddad_gui.studies.catalogue import STUDIES, opening, reset_stale_views
from ddad_gui.studies.own.settings import EXPLORE
from ddad_gui.workspace.files import Stamp
from ddad_gui.workspace.history import History
from ddad_gui.workspace.state import Edit, Instance, Workspace
from engine.formats.reading import Reading


def _names(workspace: Workspace) -> list[str]:
    return [each.name for each in workspace.instances]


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
        self._example: Workspace | None = None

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

    def bring(self, edit: Edit, repeatable: bool = True, keeps_script: bool = False) -> None:
        """An example makes way, so that neither its instances nor its settings get into the user's result."""

        def cleared(workspace: Workspace) -> Workspace:
            example = self._example
            if not (example and self.path is None and _names(workspace) == _names(example)):
                return workspace
            gone = example.pages.keys() - [EXPLORE.name] * keeps_script
            return Workspace(pages={name: page for name, page in workspace.pages.items() if name not in gone})

        self.apply(lambda workspace: edit(cleared(workspace)), repeatable=repeatable)
        self._example = None

    def begin(self, workspace: Workspace, path: Path | None, *, example: bool = False) -> None:
        """Start on a project or an example."""
        self.history, self.path, self.kept = History(workspace), path, workspace
        self._example = workspace if example else None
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
