"""Undo: a stack of workspaces, one for each gesture."""

from collections.abc import Hashable

from ddad_gui.workspace.cache import estimate_bytes
from ddad_gui.workspace.state import Workspace

_DEPTH = 200
_MOST_BYTES = 1 << 30


class History:
    """The current workspace, with those that undo and redo return to."""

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
        """Make a workspace the current one. Successive changes with one `gesture` are undone together."""
        if gesture is None or gesture != self.gesture:
            self._past.append(self.current)
        instances_changed = workspace.instances is not self.current.instances
        self.current, self.gesture = workspace, gesture
        self._future.clear()
        del self._past[:-_DEPTH]
        if instances_changed:
            self._limit_memory()

    def undo(self) -> None:
        self._move(self._past, self._future)

    def redo(self) -> None:
        self._move(self._future, self._past)

    def _move(self, source: list[Workspace], target: list[Workspace]) -> None:
        if source:
            target.append(self.current)
            self.current, self.gesture = source.pop(), None

    def _limit_memory(self) -> None:
        """Drop the oldest entries once their instances take too much memory: each edit copies a matrix."""
        seen, held = {each.data for each in self.current.instances}, 0
        for back, workspace in enumerate(reversed(self._past), 1):
            only_here = {each.data for each in workspace.instances} - seen
            seen |= only_here
            held += sum(map(estimate_bytes, only_here))
            if held > _MOST_BYTES:
                del self._past[:-back]
                return
