"""Caching values for one result, each until a field of the view that it read changes."""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import Any, TypeVar

from ddad_gui.workspace.cache import Cache

Value = TypeVar("Value")

ZOOM = "the zoom"
_reading: ContextVar[set[str] | None] = ContextVar("reading", default=None)


def note_read(*names: str) -> None:
    """Record that the value being computed depends on these fields of the view."""
    if (read := _reading.get()) is not None:
        read.update(names)


class _Watched:
    """A proxy of a view that records the fields that are read."""

    def __init__(self, view: object) -> None:
        self._view = view

    def __getattr__(self, name: str) -> Any:
        note_read(name)
        return getattr(self._view, name)


def watched(view: Value) -> Value:
    """Return the view or, while a value is being computed, a proxy that records what is read of it."""
    watcher: Any = view if _reading.get() is None else _Watched(view)
    return watcher  # type: ignore[no-any-return]


class Memo:
    def __init__(self) -> None:
        self._values = Cache(192 << 20)
        self._read: dict[Hashable, frozenset[str]] = {}
        """All that each key's computation has ever read."""

    def get(self, key: Hashable, compute: Callable[[], Value], state: Callable[[str], Hashable]) -> Value:
        """Return the cached value, or compute it. `state` gives the present value of a field or of ZOOM."""

        def cache_key(read: frozenset[str]) -> Hashable:
            return key, frozenset((name, state(name)) for name in read)

        read = self._read.get(key, frozenset())
        kept: tuple[Value] | None = self._values.peek(cache_key(read))
        if kept is None:
            seen = set(read)
            outer = _reading.set(seen)
            try:
                value = compute()
            finally:
                _reading.reset(outer)
            if read := frozenset(seen):
                self._read[key] = read
            kept = self._values.get(cache_key(read), lambda: (value,))
        # Whatever is being computed from this value depends on the same fields.
        note_read(*read)
        return kept[0]
