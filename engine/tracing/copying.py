"""Giving each run a copy of the instance, since it may change it."""

import copy
import io
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from typing import Any

from engine.tracing.arrays import TracedArray, can_wrap
from engine.tracing.modules import is_library


class Copier:
    """Copies an object in the quickest way that suits it: as a list of rows, by unpickling or by `deepcopy`.

    A set's copy may iterate in another order than the set, and so lead to another outcome than in the user's
    own script. Such sets are shared between the copies, until a run changes one.
    """

    def __init__(self, instance: Any) -> None:
        self._instance = instance
        self._shared: list[tuple[Any, list[Any]]] = []
        """Each such set, with its members."""
        self._pickled: bytes | None = None
        self._copy_row = _row_copier(instance)
        with suppress(pickle.PickleError, AttributeError, TypeError, RecursionError):
            stream = io.BytesIO()
            _SharingPickler(stream, self._shared).dump(instance)
            self._unpickle(stream.getvalue())
            self._pickled = stream.getvalue()

    def copy(self) -> Any:
        if self._copy_row:
            return list(map(self._copy_row, self._instance))
        if self._pickled is None:
            return copy.deepcopy(self._instance, {id(each): each for each, _ in self._shared})
        return self._unpickle(self._pickled)

    def restore(self) -> None:
        """Undo a run's changes to the shared sets. The user's own runs would then need copies too."""
        if self._shared and (
            changed := [(each, members) for each, members in self._shared if list(each) != members]
        ):
            for each, members in changed:
                each.clear()
                each.update(members)
            self._shared, self._pickled = [], self._pickled and pickle.dumps(self._instance)

    def _unpickle(self, pickled: bytes) -> Any:
        if not self._shared:
            return pickle.loads(pickled)
        return _SharingUnpickler(io.BytesIO(pickled), self._shared).load()


def _row_copier(rows: Any) -> Callable[[Any], Any] | None:
    """Return the function that copies each row, if a value is a list of distinct flat lists, or of tuples."""
    if type(rows) is not list or (kinds := set(map(type, rows))) not in ({list}, {tuple}):
        return None
    flat = set(map(type, chain.from_iterable(rows))) <= {int, float, str, bool}
    return (list.copy if list in kinds else tuple) if flat and len(set(map(id, rows))) == len(rows) else None


class _SharingPickler(pickle.Pickler):
    """Leaves out each set of values whose copy would iterate in another order, and lists it in `shared`."""

    def __init__(self, stream: io.BytesIO, shared: list[tuple[Any, list[Any]]]) -> None:
        super().__init__(stream)
        self._shared = shared

    def persistent_id(self, value: Any) -> int | None:
        if type(value) not in (set, frozenset):
            return None
        twin = pickle.loads(pickle.dumps(value))
        if twin != value or list(twin) == list(value):
            return None
        self._shared.append((value, list(value)))
        return len(self._shared) - 1


class _SharingUnpickler(pickle.Unpickler):
    """Puts back the sets that a `_SharingPickler` left out."""

    def __init__(self, stream: io.BytesIO, shared: list[tuple[Any, list[Any]]]) -> None:
        super().__init__(stream)
        self._shared = shared

    def persistent_load(self, place: int) -> Any:
        return self._shared[place][0]


def with_wrapped_arrays(value: Any, seen: set[int]) -> Any:
    """Return a copy of an instance, changed so that its arrays can take traced numbers."""
    kind = type(value)
    if can_wrap(value):
        return TracedArray(value)
    if isinstance(value, tuple):
        members = [with_wrapped_arrays(each, seen) for each in value]
        return getattr(value, "_make", tuple)(members)
    if id(value) not in seen and kind not in (int, float, str):
        seen.add(id(value))
        if kind is list or kind is dict:
            for key, member in list(value.items() if kind is dict else enumerate(value)):
                value[key] = with_wrapped_arrays(member, seen)
        elif hasattr(value, "__dict__") and not callable(value) and _is_own_class(kind):
            with_wrapped_arrays(vars(value), seen)
    return value


def _is_own_class(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return kind.__module__ != "builtins" and (file is None or not is_library(file))
