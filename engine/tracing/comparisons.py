"""Comparing traced numbers: the answer at the probe, and the cut that keeps it true on the whole cell.

An operand is an `Expression` or a float.
"""

import math
from bisect import bisect
from typing import Any

from engine.tracing import forms
from engine.tracing.evaluation import probe_value
from engine.tracing.operations import ADD, DIVIDE, REROUNDED, SUM, Expression
from engine.tracing.trace import TRACE

UNORDERED = 2
"""The sign of a comparison with NaN."""
LESS, EQUAL, GREATER = frozenset([-1]), frozenset([0]), frozenset([1])

_ANY_SIGN = LESS | EQUAL | GREATER
_BOTH_AXES = 3
_MAX_TIES = 60
_INVERSES = {"sqrt": lambda y: y * y if y > 0 else -1.0, "log": lambda y: math.exp(min(y, 700))}
"""Increasing functions of a positive number."""


def holds(one: Any, other: Any, signs: frozenset[int]) -> bool:
    """Return whether one − other has one of the signs.

    A tie is broken in one way, and the other way is left in `TRACE.untried_ties` for a later run.
    """
    sign = sign_of_difference(one, other)
    if sign is not None:
        return sign in signs
    pair = getattr(one, "key", one), getattr(other, "key", other)
    if pair[::-1] in TRACE.ties:
        pair, signs = pair[::-1], frozenset(-each for each in signs)
    possible = TRACE.ties.get(pair, _ANY_SIGN)
    TRACE.first_tie = TRACE.first_tie or TRACE.line()
    if possible <= signs or possible.isdisjoint(signs):
        return possible <= signs
    if len(TRACE.ties) > _MAX_TIES:
        TRACE.abort("ties")
    answer = 0 in signs
    TRACE.ties[pair] = possible & signs if answer else possible - signs
    TRACE.untried_ties.append({**TRACE.ties, pair: possible - TRACE.ties[pair]})
    return answer


def sign_of_difference(one: Any, other: Any) -> int | None:
    """Return the sign of one − other at the probe, and shrink the cell to where it has that sign.

    It is None for a tie, where rounding could give any sign.
    """
    trace = TRACE
    trace.steps += 1
    first = one if type(one) is float else one.form
    second = other if type(other) is float else other.form
    if one is other and first == first:
        return 0
    if type(first) is tuple is type(second) and first[0] == second[0] and trace.recording:
        return _sign_by_forms(first, second)
    if not trace.recording or (first is one and second is other):
        return _sign_of_floats(probe_value(one), probe_value(other))
    if (first is one and one - one != 0) or (second is other and other - other != 0):
        require_defined(other if first is one else one)
        return _sign_of_floats(*(each if type(each) is float else 0.0 for each in (one, other)))
    if first is not None and second is not None and (sign := _sign_by_forms(first, second)) != UNORDERED:
        return sign
    axes = getattr(one, "axes", 0) | getattr(other, "axes", 0)
    if axes == _BOTH_AXES:
        return _sign_in_plane(one, other)
    axis, cell = axes >> 1, trace.cell
    low, probe, high = cell.span(axis)
    found = trace.axes[axis].signs(one, other, low, high)
    place = bisect(found.breaks, probe)
    for at in range(max(place - 1, 0), min(place + 1, len(found.breaks))):
        cell.limit(axis, found.breaks[at], found.slacks[at])
    return found.signs[place]  # type: ignore[no-any-return]


def require_defined(number: Expression) -> None:
    """End the run unless a number is finite on the cell, but for isolated points or lines."""
    if number.form or not TRACE.recording:
        return
    if number.axes != _BOTH_AXES:
        low, _, high = TRACE.cell.span(number.axes >> 1)
        TRACE.axes[number.axes >> 1].require_defined(number, low, high)
    elif number.operation is DIVIDE or number.operation.name in _INVERSES:
        sign = sign_of_difference(number.operands[-1], 0.0)
        if not (sign == 1 or (sign == -1 and number.operation is DIVIDE)):
            TRACE.abort("undefined")
    elif number.operation.guard:
        TRACE.abort("curved")


def _sign_of_floats(one: float, other: float) -> int:
    return -1 if one < other else 1 if one > other else 0 if one == other else UNORDERED


def _sign_by_forms(one: Any, other: Any) -> int | None:
    """Return the sign of a difference of forms or floats, or UNORDERED if it has no straight boundary."""
    if type(one) is float or type(other) is float:
        if (pair := forms.alike(one, other)) is None:
            return -other[0] if type(one) is float else int(one[0])
        one, other = pair
    kind, c, a, b, error_c, error_a, error_b = one
    other_kind, other_c, other_a, other_b, other_error_c, other_error_a, other_error_b = other
    if kind != other_kind:
        return kind if kind and other_kind else UNORDERED
    sign = TRACE.cell.sign(
        c - other_c,
        a - other_a,
        b - other_b,
        error_c + other_error_c + 2.3e-16 * abs(c - other_c),
        error_a + other_error_a,
        error_b + other_error_b,
    )
    return -sign if sign and kind < 0 else sign


def _sign_in_plane(one: Any, other: Any) -> int | None:
    """Compare two numbers that depend on both axes by simpler ones that order alike, or end the run."""
    one, other = _without_rerounding(one), _without_rerounding(other)
    names = {each.operation.name for each in (one, other) if type(each) is not float}
    if one is other:
        return None
    if type(other) is float and not other and _is_positive(one):
        return 1
    if len(names) == 1 and (inverse := _INVERSES.get(*names)):
        arguments = (inverse(each) if type(each) is float else each.operands[0] for each in (one, other))
        return sign_of_difference(*arguments) or None
    if len(names) == 1 and float not in (type(one), type(other)):
        first, second = one.operands, other.operands
        if names == {"negative"}:
            return sign_of_difference(second[0], first[0])
        if names <= {"multiply", "divide"} and _are_same(first[1], second[1]):
            return _product(sign_of_difference(first[0], second[0]), first[1])
    (top, bottom), (other_top, other_bottom) = map(_as_quotient, (one, other))
    factors = [getattr(each, "form", each) for each in (top, other_bottom, other_top, bottom)]
    if None not in factors:
        sides = forms.multiply(*factors[:2]), forms.multiply(*factors[2:])
        if sides[0] and sides[1] and (sign := _sign_by_forms(*sides)) != UNORDERED:
            return _product(sign, bottom, other_bottom)
    return TRACE.abort("curved")


def _are_same(one: Any, other: Any) -> bool:
    return one is other or (type(one) is float is type(other) and one == other and 1e-9 < abs(one) < 1e9)


def _is_positive(operand: Any) -> bool:
    """Return whether an operand is a sum of exponentials and positive constants, as in a softmax."""
    if type(operand) is float:
        return operand > 0
    if operand.form:
        return bool(operand.form[0] > 0)
    return operand.operation in (ADD, SUM) and all(map(_is_positive, operand.operands))


def _product(sign: int | None, *factors: Any) -> int | None:
    """Return a sign times the signs of some factors. Anything but a strict order becomes a tie."""
    for factor in factors:
        sign = sign and sign * (sign_of_difference(factor, 0.0) or 0)
    return sign or None


def _as_quotient(operand: Any) -> tuple[Any, ...]:
    """Return a numerator and a denominator."""
    divides = type(operand) is not float and operand.operation is DIVIDE and not operand.form
    return operand.operands if divides else (operand, 1.0)


def _without_rerounding(operand: Any) -> Any:
    while type(operand) is not float and operand.operation is REROUNDED and not operand.form:
        operand = operand.operands[0]
    return operand
