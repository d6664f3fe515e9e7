"""Values that are kept for one result, for as long as the parts of the view that they read stay the same."""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import Any, TypeVar

from ddad_gui.workspace.cache import Cache

Value = TypeVar("Value")

ZOOM = "the zoom"
_reading: ContextVar[set[str] | None] = ContextVar("reading", default=None)


def note_read(*names: str) -> None:
    if (read := _reading.get()) is not None:
        read.update(names)


class _Watched:
    def __init__(self, view: object) -> None:
        self._view = view

    def __getattr__(self, name: str) -> Any:
        note_read(name)
        return getattr(self._view, name)


def watched(view: Value) -> Value:
    """The view, which notes the fields that are read while a value is being computed."""
    watcher: Any = view if _reading.get() is None else _Watched(view)
    return watcher  # type: ignore[no-any-return]


class Memo:
    def __init__(self) -> None:
        self._values = Cache(192 << 20)
        self._read: dict[Hashable, frozenset[str]] = {}
        """All that each key's computation has ever read."""

    def get(self, key: Hashable, compute: Callable[[], Value], state: Callable[[str], Hashable]) -> Value:
        """`state` gives the present value of a field of the view, or of `ZOOM`."""

        def place(read: frozenset[str]) -> Hashable:
            return key, frozenset((name, state(name)) for name in read)

        read = self._read.get(key, frozenset())
        kept: tuple[Value] | None = self._values.peek(place(read))
        if kept is None:
            seen = set(read)
            outer = _reading.set(seen)
            try:
                value = compute()
            finally:
                _reading.reset(outer)
            if read := frozenset(seen):
                self._read[key] = read
            kept = self._values.get(place(read), lambda: (value,))
        # Whatever is being computed from this value depends on the same fields.
        note_read(*read)
        return kept[0]
