"""`max`, `min` and `sorted` for a traced run, which note only what their answer needs.

Python's own would also note who led midway, and so split the range many times more. These find the answer
without noting, and then compare the winner with the rest, or each item with the next.

A part that was cut away shares its execution with the run that cut it, up to the cut. So the keys of the
selections before that are taken over from that run, and are not computed again.
"""

import builtins
import math
from collections.abc import Callable, Iterable
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.tracing.bytecode import is_pure
from engine.tracing.forms import FORMS, LARGEST_EXPONENT, Affine, Exponential
from engine.tracing.trace import TRACE

_MANY = 12
"""From so many items on, arrays of coefficients are quicker than the objects."""
_CLOSE = 1e-11
_PLAIN = frozenset([int, float, str, bool, np.float64, np.int64])
_UNCHANGING = _PLAIN | FORMS | {tuple}
_NONE = object()

Key = Callable[[Any], Any] | None


class Selection:
    """The keys of one call, and the positions that it gave."""

    __slots__ = ("answer", "keys", "kinds", "lines")

    def __init__(self, keys: list[Any], kinds: set[type], lines: Floats | None) -> None:
        self.keys, self.kinds, self.lines = keys, kinds, lines
        self.answer: list[int] = []

    @staticmethod
    def of(keys: list[Any], descending: bool) -> "Selection":
        kinds = set(map(type, keys))
        lines = _lines(keys, kinds) if len(keys) >= _MANY and not TRACE.explaining else None
        return Selection(keys, kinds, -lines if descending and lines is not None else lines)

    def decide(self, items: list[Any], descending: bool, just_first: bool) -> None:
        keys, cell = self.keys, TRACE.cell
        noting = cell.noting and not self.kinds <= _PLAIN
        if noting and self.lines is not None and self._by_arrays(self.lines, just_first):
            return
        was_noting, escape, cell.noting = cell.noting, TRACE.escape, False
        try:
            if just_first:
                self.answer = [
                    (builtins.max if descending else builtins.min)(range(len(keys)), key=keys.__getitem__)
                ]
            else:
                self.answer = builtins.sorted(range(len(keys)), key=keys.__getitem__, reverse=descending)
        finally:
            cell.noting = was_noting and TRACE.escape is escape
        if not noting:
            return
        first = self.answer[0]
        for one, other in (
            ((first, other) for other in range(len(keys))) if just_first else pairwise(self.answer)
        ):
            if one != other:
                TRACE.rivals = items[one], items[other]
                _ = keys[one] < keys[other]
        TRACE.rivals = None

    def _by_arrays(self, lines: Floats, just_first: bool) -> bool:
        """Decide on arrays, unless two keys are so close at the probe that rounding might order them."""
        cell = TRACE.cell
        values = np.dot((1.0, cell.x, cell.y), lines)
        if just_first:
            first = int(values.argmin())
            answer, size = [first], abs(values[first])
            gaps, differences = values - values[first], lines - lines[:, first : first + 1]
            gaps[first] = math.inf
        else:
            order = values.argsort(kind="stable")
            values, lines = values[order], lines.take(order, axis=1)
            answer, size = order.tolist(), max(-values[0], values[-1])
            gaps, differences = values[1:] - values[:-1], lines[:, 1:] - lines[:, :-1]
        if gaps[gaps.argmin()] <= (closest := _CLOSE * (1 + size)):
            close = gaps <= closest
            places = np.flatnonzero(close).tolist()
            pairs = [(answer[0], at) if just_first else answer[at : at + 2] for at in places]
            marked_apart = any(self.keys[one].mark != self.keys[other].mark for one, other in pairs)
            if marked_apart or differences[:, close].any():
                return False
            gaps[close] = math.inf
        cell.keep_positive(differences, gaps)
        self.answer = answer
        return True


def _lines(keys: list[Any], kinds: set[type]) -> Floats | None:
    """Rows c, a and b of linear forms that are ordered as the keys are, if there are such."""
    if kinds == {Affine}:
        terms = [key.c for key in keys] + [key.a for key in keys] + [key.b for key in keys]
        lines = np.fromiter(terms, float, len(terms)).reshape(3, -1)
    elif kinds == {Exponential}:
        terms = [key.k for key in keys] + [key.a for key in keys] + [key.b for key in keys]
        lines = np.fromiter(terms, float, len(terms)).reshape(3, -1)
        if terms[0] < 0:
            lines = -lines
        if not lines[0, lines[0].argmin()] > 0:
            return None
        lines[0] = np.log(lines[0]) * math.copysign(1, terms[0])
        if np.dot((1.0, *TRACE.cell.reach), np.abs(lines)).max() > LARGEST_EXPONENT:
            return None
    else:
        return None
    return lines if math.isfinite(sum(terms)) else None


def _select(items: list[Any], key: Key, descending: bool, just_first: bool) -> list[int]:
    trace = TRACE
    earlier: list[Selection | None] = trace.selections
    numbered = key is not None and len(items) >= _MANY and not trace.in_key
    place = trace.selections_made
    known = earlier[place] if numbered and place < len(earlier) else None
    if known and len(known.keys) == len(items):
        if place + 1 < len(earlier):
            trace.selections_made += 1
            return known.answer
        selection = earlier[place] = Selection(known.keys, known.kinds, known.lines)
    else:
        was_in_key, trace.in_key = trace.in_key, True
        try:
            selection = Selection.of(items if key is None else list(map(key, items)), descending)
        finally:
            trace.in_key = was_in_key
        if numbered and place == len(earlier):
            earlier.append(selection if selection.kinds <= _UNCHANGING and is_pure(key) else None)
    trace.set_aside()
    trace.selections_made += numbered
    selection.decide(items, descending, just_first)
    trace.set_aside(in_order=False)
    if numbered and trace.tie:
        # A run that skipped it would not see the tie.
        earlier[place:] = [None]
    return selection.answer


def _extreme(builtin: Callable[..., Any], descending: bool) -> Callable[..., Any]:
    def extreme(first: Any, second: Any = _NONE, /, *rest: Any, key: Key = None, default: Any = _NONE) -> Any:
        if second is _NONE:
            items = list(first)
        elif key is None and not rest:
            return second if (second > first if descending else second < first) else first
        else:
            items = [first, second, *rest]
        if len(items) < 3 or (key is None and set(map(type, items)) <= _PLAIN):
            return builtin(items, key=key) if items or default is _NONE else default
        return items[_select(items, key, descending, True)[0]]

    return extreme


def traced_sorted(given: Iterable[Any], /, *, key: Key = None, reverse: bool = False) -> list[Any]:
    items = list(given)
    if len(items) < 3 or (key is None and set(map(type, items)) <= _PLAIN):
        return builtins.sorted(items, key=key, reverse=reverse)
    return list(itemgetter(*_select(items, key, reverse, False))(items))


traced_max, traced_min = _extreme(builtins.max, True), _extreme(builtins.min, False)
