"""`max`, `min` and `sorted` for a traced run, which record only the comparisons that their answer needs.

Python's own would also record who led midway, and so split the range many times more. These find the answer
at the probe, and then compare the winner with the rest, or each item with the next.

A part that was cut away shares its execution with the run that cut it, up to the cut. So the keys of the
selections before that are taken over from that run, and are not computed again.
"""

import builtins
import math
from collections.abc import Callable, Iterable
from functools import lru_cache, partial, reduce
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.tracing import forms
from engine.tracing.purity import is_pure
from engine.tracing.scalars import TRACED, bare, extreme_of_two, row_of
from engine.tracing.trace import TRACE

Key = Callable[[Any], Any] | None
Pairs = list[tuple[int, int]]

_MANY = 12
"""From so many items on, an array of their forms is quicker than the objects."""
_REALS = frozenset([int, float, bool, np.float64, np.int64])
_PLAIN = _REALS | {str}
_SCALARS = _REALS | TRACED
_IMMUTABLE = _PLAIN | TRACED | {tuple}
_MISSING = object()


class _Selection:
    """The keys of one call, and the positions of the items that it returned."""

    __slots__ = ("answer", "forms", "keys")

    def __init__(self, keys: list[Any], forms: Floats | None) -> None:
        self.keys, self.forms = keys, forms
        self.answer: list[int] = []

    def decide(self, items: list[Any], descending: bool, first_only: bool) -> None:
        """Find the answer, and shrink the cell to where it holds."""
        for propose in self.by_forms, self.at_probe:
            if (proposal := propose(descending, first_only)) and self._confirm(
                proposal[1], items, descending
            ):
                self.answer = proposal[0]
                return
        # A tie was broken in another way than at the probe.
        self.answer = self._by_python(descending, first_only)

    def by_forms(self, descending: bool, first_only: bool) -> tuple[list[int], Pairs] | None:
        """Return the answer at the probe, and the pairs in it whose order may change on the cell."""
        if self.forms is None or not TRACE.recording:
            return None
        cell, sign = TRACE.cell, -1.0 if descending else 1.0
        weights = [sign, sign * cell.x, sign * cell.y, 0.0, 0.0, 0.0]
        for error in -2.0, 2.0:
            for x, y in cell.part:
                weights += sign, sign * x, sign * y, error, error * abs(x), error * abs(y)
        # The rows are the keys at the probe, their lower bounds at each corner, and their upper bounds.
        bounds, upper = np.array(weights).reshape(-1, 6).dot(self.forms), 1 + len(cell.part)
        count = len(self.keys)
        if first_only:
            first = int(bounds[0].argmin())
            overlapping = (bounds[1:upper] <= bounds[upper:, first : first + 1]).nonzero()[1].tolist()
            return [first], [(first, other) for other in set(overlapping) if other != first]
        order = bounds[0].argsort(kind="stable")
        bounds, answer = bounds.take(order, axis=1).ravel(), order.tolist()
        overlapping = (bounds[count + 1 : upper * count] <= bounds[upper * count : -1]).nonzero()[0].tolist()
        return answer, [
            (answer[at], answer[at + 1]) for at in {at % count for at in overlapping} - {count - 1}
        ]

    def at_probe(self, descending: bool, first_only: bool) -> tuple[list[int], Pairs]:
        """Return the answer at the probe, and all the pairs whose order it needs."""
        recording, steps, TRACE.recording = TRACE.recording, TRACE.steps, False
        try:
            answer = self._by_python(descending, first_only)
        finally:
            TRACE.recording = recording and not TRACE.escape
        if TRACE.steps == steps or not recording:
            return answer, []
        if first_only:
            return answer, [(answer[0], other) for other in range(len(self.keys)) if other != answer[0]]
        return answer, list(pairwise(answer))

    def _by_python(self, descending: bool, first_only: bool) -> list[int]:
        """Return the answer of Python's own function."""
        places, key = range(len(self.keys)), self.keys.__getitem__
        if first_only:
            return [(builtins.max if descending else builtins.min)(places, key=key)]
        return builtins.sorted(places, key=key, reverse=descending)

    def _confirm(self, pairs: Pairs, items: list[Any], descending: bool) -> bool:
        """Return whether the first of each pair comes first, by recorded comparisons."""
        keys = self.keys
        try:
            for one, other in pairs:
                TRACE.rivals = items[one], items[other]
                low, high = (keys[other], keys[one]) if descending else (keys[one], keys[other])
                # Equal keys keep their order.
                if high < low if one < other else not low < high:
                    return False
            return True
        finally:
            TRACE.rivals = None


@lru_cache(4096)
def _constant_row(value: float, kind: int) -> bytes:
    """Return the row of a constant among forms of a kind. One beyond them all is roughly placed."""
    if math.isfinite(value) and (not kind or value * kind > 0):
        return row_of(forms.constant(float(value), kind))
    far = math.copysign(1e300, value or -kind) * (kind or 1)
    return b"" if math.isnan(value) else row_of((kind, far, 0.0, 0.0, 0.0, 0.0, 0.0))


def _forms_of(keys: list[Any]) -> Floats | None:
    """Return a column for each key, with a form that orders as it does, if all have forms of one kind."""
    if len(keys) < _MANY:
        return None
    TRACE.steps += len(keys) // 4
    try:
        rows = b"".join([key.row for key in keys])
    except (AttributeError, TypeError):
        leading = [key[0] if type(key) is tuple and key else key for key in keys]
        types = set(map(type, leading))
        if types <= _REALS or not types <= _SCALARS:
            return None
        kind = (bare(next(key for key in leading if type(key) in TRACED)).form or [0])[0]
        rows = b"".join([key.row if type(key) in TRACED else _constant_row(key, kind) for key in leading])
    if len(rows) != 56 * len(keys):
        return None
    columns = np.frombuffer(rows).reshape(-1, 7).T
    return columns[:6].copy() if columns[6].tobytes() == rows[48:56] * len(keys) else None


def select(items: list[Any], key: Key, descending: bool, first_only: bool) -> list[int]:
    """Return the positions of the items in order, or only that of the first."""
    trace, place = TRACE, TRACE.selection_count
    earlier: list[_Selection | None] = trace.selections
    reusable = key is not None and len(items) >= _MANY and not trace.in_key
    known = earlier[place] if reusable and place < len(earlier) else None
    if known and len(known.keys) == len(items):
        if place + 1 < len(earlier):
            trace.selection_count += 1
            return known.answer
        selection = earlier[place] = _Selection(known.keys, known.forms)
    else:
        was_in_key, trace.in_key = trace.in_key, True
        try:
            keys = items if key is None else list(map(key, items))
        finally:
            trace.in_key = was_in_key
        selection = _Selection(keys, _forms_of(keys))
        if reusable and place == len(earlier):
            earlier.append(selection if _IMMUTABLE.issuperset(map(type, keys)) and is_pure(key) else None)
    trace.collect_unexplored()
    trace.selection_count += reusable
    selection.decide(items, descending, first_only)
    trace.collect_unexplored(in_order=False)
    if reusable and trace.ties:
        # A run that skipped this selection would not see its ties.
        earlier[place:] = [None]
    return selection.answer


def extreme_value(values: list[Any], largest: bool) -> Any:
    """Return the largest or the smallest of some real numbers. Those that tie for it need no decision."""
    selection = _Selection(values, _forms_of(values))
    [first], pairs = selection.by_forms(largest, True) or selection.at_probe(largest, True)
    TRACE.collect_unexplored()
    rivals = [values[other] for _, other in pairs]
    found = reduce(partial(extreme_of_two, largest=largest), rivals, values[first])
    TRACE.collect_unexplored(in_order=False)
    return found


def _extreme(builtin: Callable[..., Any], largest: bool) -> Callable[..., Any]:
    """Return the stand-in for `max` or `min`."""

    def extreme(
        first: Any, second: Any = _MISSING, /, *rest: Any, key: Key = None, default: Any = _MISSING
    ) -> Any:
        if second is _MISSING:
            items = list(first)
        elif key is not None or rest:
            items = [first, second, *rest]
        elif type(first) in _PLAIN and type(second) in _PLAIN:
            return second if (second > first if largest else second < first) else first
        else:
            items = [first, second]
        if len(items) < 2 or (key is None and (types := set(map(type, items))) <= _PLAIN):
            return builtin(items, key=key) if items or default is _MISSING else default
        if key is None and types <= _SCALARS:
            return (
                extreme_value(items, largest)
                if len(items) > 2
                else extreme_of_two(items[0], items[1], largest)
            )
        return items[select(items, key, largest, True)[0]]

    return extreme


def traced_sorted(given: Iterable[Any], /, *, key: Key = None, reverse: bool = False) -> list[Any]:
    items = list(given)
    if len(items) < 3 or (key is None and _PLAIN.issuperset(map(type, items))):
        return builtins.sorted(items, key=key, reverse=reverse)
    return list(itemgetter(*select(items, key, bool(reverse), False))(items))


traced_max, traced_min = _extreme(builtins.max, True), _extreme(builtins.min, False)
