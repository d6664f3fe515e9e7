"""Evaluating expressions: at one point, or along an axis as piecewise Chebyshev series.

The axis is halved until every step of an expression is resolved. The halves are always the same, so the
values on them serve every later run, and the user's code is not run again for a shorter interval.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from math import isfinite, sqrt
from typing import Any, TypeVar

import numpy as np

from engine.arrays import Floats
from engine.partition.space import Parameter
from engine.tracing import chebyshev, forms
from engine.tracing.cells import tolerance
from engine.tracing.chebyshev import COUNT, PERTURBATIONS, Segment
from engine.tracing.operations import AXIS, Expression
from engine.tracing.trace import TRACE

Found = TypeVar("Found")
CurveSegment = tuple[float, Floats]
"""Where a Chebyshev series begins, and its coefficients. It ends where the next one begins."""

_MAX_INTERVALS = 1500
"""An expression that needs more to be resolved is given up."""
_MAX_ARRAYS = 200_000
_UNRESOLVED, _UNDEFINED = "unresolved", "undefined"


def _steps_missing(root: Expression, known: dict[object, Any], use_forms: bool) -> Iterator[Expression]:
    """Yield the expressions that `root` needs, operands first. The caller adds each to `known`."""
    stack = [root]
    while stack:
        step, depth = stack[-1], len(stack)
        if step.key not in known and not (use_forms and step.form):
            stack += [each for each in step.operands if type(each) is not float and each.key not in known]
        if len(stack) == depth and stack.pop().key not in known:
            yield step


def value_at(root: Any, x: float, y: float, known: dict[object, Any]) -> float:
    """Return an expression's value at a point, given the values that are known there. It adds to those."""
    if type(root) is float:
        return root
    if root.form:
        return forms.value_at(root.form, x, y)
    if root.key not in known:
        with np.errstate(all="ignore"):
            for step in _steps_missing(root, known, use_forms=True):
                if step.form:
                    known[step.key] = np.float64(forms.value_at(step.form, x, y))
                    continue
                values = [each if type(each) is float else known[each.key] for each in step.operands]
                known[step.key] = step.operation.function(
                    *[np.array(values)] if step.operation.stacked else values
                )
    return float(known[root.key])


def probe_value(root: Any) -> float:
    return value_at(root, TRACE.cell.x, TRACE.cell.y, TRACE.probe_values)


class _Interval:
    """One of the intervals that halving an axis gives, with the values of expressions on it."""

    def __init__(self, low: float, high: float, logarithmic: bool) -> None:
        self.low, self.high, self._logarithmic = low, high, logarithmic
        self.known: dict[object, Any] = {}

    @cached_property
    def halves(self) -> tuple["_Interval", "_Interval"]:
        low, high, logarithmic = self.low, self.high, self._logarithmic
        centre = sqrt(low) * sqrt(high) if logarithmic and high > 2 * low else low / 2 + high / 2
        return _Interval(low, centre, logarithmic), _Interval(centre, high, logarithmic)

    def position(self, t: float) -> float:
        """Map [−1, 1] onto the interval."""
        return self.low / 2 * (1 - t) + self.high / 2 * (1 + t)

    def values(self, root: Any) -> Any:
        """Return an expression's values, or _UNRESOLVED, or _UNDEFINED if none of them is finite."""
        if type(root) is float:
            return root
        if root.key not in self.known:
            for step in _steps_missing(root, self.known, use_forms=False):
                self.known[step.key] = self._evaluate(step)
        return self.known[root.key]

    def _evaluate(self, step: Expression) -> Any:
        """Return one step's values from those of its operands, as `values` describes them."""
        operation, known = step.operation, self.known
        operands = [each if type(each) is float else known[each.key] for each in step.operands]
        kinds = list(map(type, operands))
        if str in kinds:
            return _UNDEFINED if any(each is _UNDEFINED for each in operands) else _UNRESOLVED
        if operation is AXIS:
            operands = [np.tile(chebyshev.points_between(self.low, self.high), 2)]
        elif operation.stacked:
            rows = PERTURBATIONS.take(np.arange(len(operands)) + step.seed % 499, axis=0, mode="wrap")
            for row, operand in zip(rows, operands, strict=True):
                row *= operand
            operands = [rows]
        with suppress(np.linalg.LinAlgError):
            values = operation.function(*operands) * PERTURBATIONS[step.seed % len(PERTURBATIONS)]
            scales = float in kinds and operation.name == "multiply"
            guarded = operation.guard is None or operation.guard(*operands)
            if guarded and (operation.linear or scales or chebyshev.is_resolved(values)):
                return values
            if np.isfinite(values).any():
                return _UNRESOLVED
            return _UNDEFINED
        return _UNRESOLVED


@dataclass(frozen=True)
class Signs:
    """The sign of a difference from `low` to `high`."""

    low: float
    high: float
    breaks: list[float]
    signs: list[int | None]
    """One more than the breaks. None is a tie."""
    slacks: list[float]
    """How far rounding could move each break."""


class AxisFunctions:
    """Answers questions about the expressions that depend on one axis alone, and remembers the answers."""

    def __init__(self, axis: Parameter) -> None:
        self._axis = axis
        self._signs: dict[tuple[object, object], Signs] = {}
        self._defined: dict[object, tuple[float, float]] = {}
        self._forget_values()

    def _forget_values(self) -> None:
        self._root = _Interval(self._axis.low, self._axis.high, self._axis.kind == "log")
        self._array_count = 0

    def require_defined(self, root: Expression, low: float, high: float) -> None:
        """End the run unless an expression is finite from `low` to `high`, but for isolated poles."""
        known = self._defined.get(root.key)
        if not (known and known[0] <= low and high <= known[1]):
            found = self._cover(root, 0.0, low, high, lambda _, values: np.isfinite(values).all() or None)
            self._defined[root.key] = _covered(found, low, high)

    def signs(self, one: Any, other: Any, low: float, high: float) -> Signs:
        """Return the signs of one − other from `low` to `high`, or further."""
        key = getattr(one, "key", one), getattr(other, "key", other)
        known = self._signs.get(key)
        if known and known.low <= low and high <= known.high:
            return known
        found = self._cover(one, other, low, high, self._signs_on)
        start, end = _covered(found, low, high)
        segments = _without_repeats([segment for _, own in found if own for segment in own[0]])
        # A narrow tie is the rounding error around a boundary, or at a pole.
        ends = [*(begin for begin, _ in segments[1:]), end]
        wide = [
            (begin, sign)
            for (begin, sign), stop in zip(segments, ends, strict=False)
            if sign or stop - begin > tolerance(self._axis, stop)
        ]
        segments = _without_repeats(wide) or [(start, None)]
        slacks = {begin: own[1] for _, own in found if own for begin, _ in own[0]}
        breaks, signs = [begin for begin, _ in segments[1:]], [sign for _, sign in segments]
        self._signs[key] = Signs(start, end, breaks, signs, [slacks[each] for each in breaks])
        return self._signs[key]

    def _signs_on(self, interval: _Interval, values: Floats) -> tuple[list[Segment], float] | None:
        """Return the signs on an interval and the slack of their breaks, or None if it should be halved."""
        series = chebyshev.series_of(values)
        error = chebyshev.total_error(values, series)
        if not isfinite(error) or (found := chebyshev.sign_segments(series, error)) is None:
            return None
        slack = found[1] * (interval.high - interval.low) / 2
        allowed = tolerance(self._axis, interval.low)
        if slack > allowed or (slack > 1e-5 * allowed and not _is_uniform(values, error)):
            return None
        return [(interval.position(t), sign) for t, sign in found[0]], slack

    def curve(self, root: Expression, low: float, high: float, better: int) -> list[CurveSegment]:
        """Return an expression from `low` to `high` as Chebyshev series, to about eight digits or more.

        The run ends if its best value is not known: if it still moves in the direction `better`, 1 for up
        and −1 for down, as it nears a singular point.
        """
        negligible = max(1e-8 * abs(probe_value(root)), 1e-13)

        def accurate_series(interval: _Interval, values: Floats) -> Floats | None:
            series, sizes = chebyshev.series_of(values), np.sort(np.abs(values[:COUNT]))
            error = chebyshev.total_error(values, series)
            width = interval.high - interval.low
            accurate = error <= 1e-8 * sizes[COUNT // 8] or width <= tolerance(self._axis, interval.low)
            # Near 0, a value that has lost its digits to cancellation gains none by halving.
            if not (accurate or (error <= negligible and _is_uniform(values, error))) or not isfinite(error):
                return None
            start, end = (2 * (x - interval.low) / width - 1 for x in (low, high))
            return chebyshev.restricted(series, max(start, -1), min(end, 1), error)

        found = self._cover(root, 0.0, low, high, accurate_series)
        for (_, left), (_, right) in pairwise(found):
            for series, beyond, direction in (left, right, better), (right, left, -better):
                # The odd coefficients give the rise from one end of a series to the other.
                if beyond is None and series is not None and direction * series[1::2].sum() > 50 * negligible:
                    TRACE.abort("unbounded")
        segments = [(interval.low, series) for interval, series in found if series is not None]
        return [(low, segments[0][1] if segments else np.array([probe_value(root)])), *segments[1:]]

    def _cover(
        self,
        one: Any,
        other: Any,
        low: float,
        high: float,
        examine: Callable[[_Interval, Floats], Found | None],
    ) -> list[tuple[_Interval, Found | None]]:
        """Halve the axis until `examine` accepts the values of one − other on each interval in a range.

        Return the intervals in order, with what it returned. One that is too short to matter gets None.
        """
        if self._array_count > _MAX_ARRAYS:
            self._forget_values()
        found: list[tuple[_Interval, Found | None]] = []
        waiting = [self._root]
        with np.errstate(all="ignore"):
            while waiting:
                interval = waiting.pop()
                count = len(interval.known)
                left, right = interval.values(one), interval.values(other)
                self._array_count += len(interval.known) - count
                TRACE.check_time()
                failed = type(left) is str or type(right) is str
                result = None if failed else examine(interval, left - right)
                allowed = tolerance(self._axis, interval.low)
                shortest = max(1e-10 * allowed, 2e-14 * abs(interval.low))
                if left is _UNDEFINED or right is _UNDEFINED:
                    # The cell may end a rounding error beyond where a root or a logarithm does.
                    if min(high, interval.high) - max(low, interval.low) > 1e-3 * allowed + shortest:
                        TRACE.abort("undefined")
                    found.append((interval, None))
                elif result is not None or interval.high - interval.low <= shortest:
                    found.append((interval, result))
                else:
                    first, second = interval.halves
                    waiting += [second] * (second.low < high) + [first] * (
                        low < first.high or high <= second.low
                    )
                if len(found) > _MAX_INTERVALS:
                    TRACE.abort("unresolved")
        return found


def _covered(found: list[tuple[_Interval, Any]], low: float, high: float) -> tuple[float, float]:
    """Return the range in which the result of `_cover` holds, which may reach beyond `low` and `high`."""
    (first, at_first), (last, at_last) = found[0], found[-1]
    return low if at_first is None else first.low, high if at_last is None else last.high


def _is_uniform(values: Floats, error: float) -> bool:
    """Return whether the error is about the rounding error all along, so that halving would not reduce it."""
    return bool(error <= 24 * chebyshev.rounding_errors(values).reshape(3, -1).max(axis=1).min())


def _without_repeats(segments: list[Segment]) -> list[Segment]:
    return [next(group) for _, group in groupby(segments, key=lambda segment: segment[1])]
