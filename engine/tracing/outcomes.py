"""What a user's algorithm returned, held by value, and how it is written."""

import sys
from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum
from numbers import Integral, Real
from types import FunctionType
from typing import Any

import numpy as np

from engine.tracing.arrays import TracedArray
from engine.tracing.scalars import TRACED

VARIES = ...
"""Stands for a number that varies with the parameters, in the key of a traced outcome."""

_SIMPLE = frozenset([int, str, bool, type(None)])
_CONTAINERS: dict[type, type] = {list: tuple, tuple: tuple, set: frozenset, frozenset: frozenset}
_DIGITS = 6


class NotAValue(TypeError):
    """An outcome holds something that cannot be compared by value. The message is the name of its type."""


@dataclass(frozen=True)
class FrozenDict:
    """Keeps its order, but equals a dict in any other. Where the order matters, the utility shows it."""

    items: tuple[tuple[Hashable, Hashable], ...] = field(compare=False)
    unordered: frozenset[tuple[Hashable, Hashable]]

    @staticmethod
    def of(items: Any) -> "FrozenDict":
        return FrozenDict(ordered := tuple(items), frozenset(ordered))


@dataclass(frozen=True)
class Outcome:
    """The result of one plain run."""

    key: Hashable
    """The value, made of tuples, frozensets and FrozenDicts."""
    utility: float = field(compare=False)

    @property
    def plain(self) -> Any:
        """The value as JSON can hold it, with each set in order."""
        return _thawed(self.key)

    @property
    def text(self) -> str:
        """The value as a person would write it, with six digits for a number.

        >>> Outcome(frozen({"route": (2, 1 / 3), "left": {"b", "a"}}), 0).text
        '{route: [2, 0.333333], left: {a, b}}'
        """
        return text_of(self.key)


def frozen(value: Any, enclosing: tuple[int, ...] = ()) -> Hashable:
    """Return a value in a hashable form. `enclosing` has the ids of the objects that hold it."""
    kind = type(value)
    if kind in _SIMPLE or (kind is float and value == value):
        return value  # type: ignore[no-any-return]
    if kind in TRACED:
        return VARIES
    if kind in _CONTAINERS and _SIMPLE.issuperset(map(type, value)):
        return _CONTAINERS[kind](value)  # type: ignore[no-any-return]
    if kind is TracedArray or isinstance(value, np.ndarray | np.generic):
        return frozen(value.tolist(), enclosing)
    if isinstance(value, Enum | str | bytes | complex):
        return str(value)
    if isinstance(value, Real | Decimal):
        return int(value) if isinstance(value, Integral) else float(value) if value == value else None
    if id(value) in enclosing:
        return f"({len(enclosing) - enclosing.index(id(value))} up)"
    inside = (*enclosing, id(value))
    if isinstance(value, Mapping):
        return FrozenDict.of((frozen(key, inside), frozen(member, inside)) for key, member in value.items())
    if isinstance(value, Sequence | Set):
        members = (frozen(each, inside) for each in value)
        return frozenset(members) if isinstance(value, Set) else tuple(members)
    return frozen(_contents(value), inside)


def _contents(value: Any) -> Any:
    """Return what a graph, a table or a plain object holds, as built-in containers."""
    if (nx := sys.modules.get("networkx")) and isinstance(value, nx.Graph):
        pair = tuple if value.is_directed() else frozenset
        keys = {"keys": True} if value.is_multigraph() else {}
        edges = {
            (pair(ends[:2]), *ends[2:]) if keys else pair(ends): data
            for *ends, data in value.edges(data=True, **keys)
        }
        parts = {"nodes": dict(value.nodes(data=True)), "edges": edges}
        return {name: part if any(part.values()) else set(part) for name, part in parts.items()}
    if isinstance(value, type | FunctionType):
        return value.__name__
    for method in "to_dict", "toarray":
        if type(value).__module__.startswith(("pandas", "scipy")) and hasattr(value, method):
            return getattr(value, method)()
    if type(value) is type({}.values()):
        return list(value)
    state: Any = object.__getstate__(value) if not hasattr(value, "__next__") else None
    if state is None and not hasattr(value, "__dict__"):
        raise NotAValue(type(value).__name__)
    return {
        name: member
        for part in (state if type(state) is tuple else [state])
        for name, member in (part or {}).items()
    }


def without_floats(key: Any) -> Any:
    """Return a key with VARIES in place of every float."""
    kind = type(key)
    if kind is tuple or kind is frozenset:
        return key if _SIMPLE.issuperset(map(type, key)) else kind(map(without_floats, key))
    if kind is FrozenDict:
        return FrozenDict.of(map(without_floats, key.items))
    return VARIES if kind is float else key


def matches(traced: Any, plain: Any) -> bool:
    """Return whether a plain run's key is a traced run's, with any numbers in the places of VARIES."""
    if traced == plain or traced is VARIES:
        return traced == plain or isinstance(plain, int | float)
    if type(traced) is tuple is type(plain):
        return len(traced) == len(plain) and all(map(matches, traced, plain))
    if type(traced) is FrozenDict is type(plain):
        members = dict(plain.items)
        return len(traced.items) == len(members) and all(
            name in members and matches(member, members[name]) for name, member in traced.items
        )
    return type(traced) is frozenset and without_floats(traced) == without_floats(plain) != traced


def text_of(key: Any) -> str:
    """Write a key with brackets for a sequence and braces for a set or a dict, and no quotation marks."""
    if isinstance(key, tuple):
        return f"[{', '.join(map(text_of, key))}]"
    if isinstance(key, frozenset):
        return f"{{{', '.join(map(text_of, sorted(key, key=_order)))}}}"
    if isinstance(key, FrozenDict):
        return f"{{{', '.join(f'{text_of(name)}: {text_of(member)}' for name, member in key.items)}}}"
    return f"{key:.{_DIGITS}g}" if isinstance(key, float) else "…" if key is VARIES else str(key)


def _order(key: Any) -> tuple[int, Any]:
    """Return a sort key for any keys: numbers, then sequences and sets, then the rest by their text."""
    if isinstance(key, tuple | frozenset):
        return 1, list(map(_order, key)) if isinstance(key, tuple) else sorted(map(_order, key))
    return (0, key) if isinstance(key, int | float) else (2, text_of(key))


def _thawed(key: Any) -> Any:
    """Return a key as lists and dicts."""
    if isinstance(key, tuple | frozenset):
        return list(map(_thawed, key if isinstance(key, tuple) else sorted(key, key=_order)))
    if isinstance(key, FrozenDict):
        return {str(_thawed(name)): _thawed(member) for name, member in key.items}
    return key
