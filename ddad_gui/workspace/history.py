"""Undo: a stack of workspaces, one for each gesture."""

from collections.abc import Hashable

from ddad_gui.workspace.cache import weigh
from ddad_gui.workspace.state import Workspace

_DEPTH = 200
_MOST_BYTES = 1 << 30


class History:
    def __init__(self, start: Workspace) -> None:
        self.current = start
        self._past: list[Workspace] = []
        self._future: list[Workspace] = []
        self.gesture: Hashable = None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def push(self, workspace: Workspace, gesture: Hashable = None) -> None:
        """Changes that follow each other with the same `gesture`, such as a drag's, are undone as one."""
        if gesture is None or gesture != self.gesture:
            self._past.append(self.current)
        grew = workspace.instances is not self.current.instances
        self.current, self.gesture = workspace, gesture
        self._future.clear()
        del self._past[:-_DEPTH]
        if grew:
            self._forget_large()

    def undo(self) -> None:
        self._move(self._past, self._future)

    def redo(self) -> None:
        self._move(self._future, self._past)

    def _move(self, source: list[Workspace], sink: list[Workspace]) -> None:
        if source:
            sink.append(self.current)
            self.current, self.gesture = source.pop(), None

    def _forget_large(self) -> None:
        """Each edit of a large matrix is a copy of it, so the history is bounded in bytes too."""
        seen, held = {each.data for each in self.current.instances}, 0
        for back, workspace in enumerate(reversed(self._past), 1):
            only_here = {each.data for each in workspace.instances} - seen
            seen |= only_here
            held += sum(map(weigh, only_here))
            if held > _MOST_BYTES:
                del self._past[:-back]
                return
