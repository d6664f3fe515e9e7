"""What a user's algorithm returned, held by value."""

from collections.abc import Hashable, Mapping, Set
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from numbers import Integral, Real
from typing import Any

import numpy as np

from engine.tracing.forms import FORMS
from engine.tracing.trace import TRACE

_SIMPLE = frozenset([int, str, bool, type(None)])


class NotAValue(TypeError):
    """An outcome holds something that cannot be compared by value."""


@dataclass(frozen=True)
class FrozenDict:
    items: frozenset[tuple[Hashable, Hashable]]


@dataclass(frozen=True)
class Outcome:
    key: Hashable
    """The value, made of tuples, frozensets and FrozenDicts."""
    utility: float = field(compare=False)

    @property
    def plain(self) -> Any:
        """The value as JSON can hold it, with each set in order."""
        return _thawed(self.key)


def frozen(value: Any) -> Hashable:
    kind = type(value)
    if kind in _SIMPLE:
        return value  # type: ignore[no-any-return]
    if kind in FORMS:
        if value.mark:
            TRACE.escaped("outcome")
        return frozen(value.value())
    if isinstance(value, list | tuple | range | Set):
        members = value if set(map(type, value)) <= _SIMPLE else map(frozen, value)
        return frozenset(members) if isinstance(value, Set) else tuple(members)
    if isinstance(value, np.ndarray | np.generic):
        return frozen(value.tolist())
    if isinstance(value, Enum | str | bytes):
        return str(value)
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value) if value == value else None
    if is_dataclass(value):
        value = {each.name: getattr(value, each.name) for each in fields(value)}
    if isinstance(value, Mapping):
        return FrozenDict(frozenset((frozen(key), frozen(member)) for key, member in value.items()))
    raise NotAValue(kind.__name__)


def _order(value: Any) -> tuple[int, Any]:
    """A key that sorts any thawed values: numbers, then lists, then the rest by their text."""
    if isinstance(value, list):
        return 1, list(map(_order, value))
    return (0, value) if isinstance(value, int | float) else (2, str(value))


def _thawed(key: Any) -> Any:
    if isinstance(key, tuple):
        return list(map(_thawed, key))
    if isinstance(key, frozenset):
        return sorted(map(_thawed, key), key=_order)
    if isinstance(key, FrozenDict):
        return {str(name): member for name, member in _thawed(key.items)}
    return key
