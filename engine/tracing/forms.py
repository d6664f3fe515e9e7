"""Closed forms of a number that depends on the coordinates x and y: affine, or the exponential of that.

They are a short cut along a line, and what makes a boundary straight in a plane. Each rule takes the forms of
an operation's operands, with a constant as a float, and returns the result's form or None.
"""

import math
from collections.abc import Callable
from functools import reduce

Form = tuple[int, float, float, float, float, float, float]
"""(kind, c, a, b, error_c, error_a, error_b). Kind 0 is c + a·x + b·y, and ±1 is ±exp(c + a·x + b·y).

In a plain run, that sum is off by at most error_c + error_a·|x| + error_b·|y|.
"""
Operand = Form | float
Rule = Callable[..., Form | None]

_EPSILON = 2.3e-16
"""One rounding in the plain run, and one of the coefficient."""
_UNDERFLOW = 1e-307
_MAX_EXPONENT = 330.0
"""So that the quotient of two exponentials neither overflows nor loses its digits on the way to 0."""
_MAX_VALUE = 1e290


def coordinate(axis: int, logarithmic: bool) -> Form:
    """Return the form of a parameter that is a coordinate, or whose logarithm is."""
    form = int(logarithmic), 0.0, 1.0 - axis, float(axis), 0.0, 0.0, 0.0
    return _rounded(*form) if logarithmic else form


def value_at(form: Form, x: float, y: float) -> float:
    level = form[1] + form[2] * x + form[3] * y
    return form[0] * math.exp(min(level, 709)) if form[0] else level


def fits(form: Form, reach_x: float, reach_y: float) -> bool:
    """Return whether a form stays within the range of doubles for coordinates up to these sizes."""
    size = abs(form[1]) + abs(form[2]) * reach_x + abs(form[3]) * reach_y
    return size < (_MAX_EXPONENT if form[0] else _MAX_VALUE)


def constant(value: float, kind: int) -> Form:
    """Return a constant as an affine form, or if `kind` is not 0 as an exponential. That cannot be 0."""
    if kind:
        return _rounded(1 if value > 0 else -1, math.log(abs(value)), 0.0, 0.0, 0.0, 0.0, 0.0)
    return 0, value, 0.0, 0.0, 0.0, 0.0, 0.0


def alike(one: Operand, other: Operand) -> tuple[Form, Form] | None:
    """Return two operands as forms that are both affine or both exponential, if they can be."""
    if isinstance(one, float):
        if isinstance(other, float):
            return constant(one, 0), constant(other, 0)
        return (constant(one, other[0]), other) if one or not other[0] else None
    if isinstance(other, float):
        return (one, constant(other, one[0])) if other or not one[0] else None
    return (one, other) if bool(one[0]) == bool(other[0]) else None


def _rounded(kind: int, c: float, a: float, b: float, error_c: float, error_a: float, error_b: float) -> Form:
    """Return a form with the error of one more step added."""
    error_c += _EPSILON * (abs(c) + 2 * abs(kind)) + _UNDERFLOW
    return (
        kind,
        c,
        a,
        b,
        error_c,
        error_a + _EPSILON * abs(a) + _UNDERFLOW,
        error_b + _EPSILON * abs(b) + _UNDERFLOW,
    )


def _scaled(kind: int, form: Form, factor: float, divisor: float = 1.0) -> Form:
    """Return a form of the given kind, whose sum is that of `form` times factor / divisor."""
    _, c, a, b, error_c, error_a, error_b = form
    size = abs(factor / divisor)
    c, a, b = c * factor / divisor, a * factor / divisor, b * factor / divisor
    return _rounded(kind, c, a, b, error_c * size, error_a * size, error_b * size)


def _combined(kind: int, one: Form, other: Form, sign: int) -> Form:
    """Return a form of the given kind, whose sum is that of `one` plus or minus that of `other`."""
    c, a, b = one[1] + sign * other[1], one[2] + sign * other[2], one[3] + sign * other[3]
    return _rounded(kind, c, a, b, one[4] + other[4], one[5] + other[5], one[6] + other[6])


def rerounded(form: Form) -> Form:
    """Return the form of a number that takes the same steps in another order."""
    return _rounded(*form[:4], 2 * form[4], 2 * form[5], 2 * form[6])


def negative(form: Operand) -> Operand:
    if isinstance(form, float):
        return -form
    return (-form[0], *form[1:]) if form[0] else (0, -form[1], -form[2], -form[3], *form[4:])


def add(one: Operand, other: Operand) -> Form | None:
    if (pair := alike(one, other)) is None:
        return None
    first, second = pair
    if not first[0]:
        return _combined(0, first, second, 1)
    if first[2:4] != second[2:4]:
        return None
    # Multiples of one exponential add up to another. Cancellation magnifies their errors.
    top = max(first[1], second[1])
    terms = [each[0] * math.exp(each[1] - top) for each in pair]
    if abs(total := sum(terms)) < 1e-3:
        return None
    errors = [(abs(terms[0]) * first[at] + abs(terms[1]) * second[at]) / abs(total) for at in (4, 5, 6)]
    return _rounded(1 if total > 0 else -1, top + math.log(abs(total)), *first[2:4], *errors)


def subtract(one: Operand, other: Operand) -> Form | None:
    return add(one, negative(other))


def total(*terms: Operand | None) -> Form | None:
    """Return the form of a sum, with an error that holds for any order of its terms."""
    form = reduce(lambda one, other: None if one is None or other is None else add(one, other), terms)
    if not isinstance(form, tuple) or form[0]:
        return form if isinstance(form, tuple) else None
    rows = [constant(each, 0) if isinstance(each, float) else each for each in terms if each is not None]
    c, a, b = (len(rows) * _EPSILON * sum(abs(row[at]) for row in rows) for at in (1, 2, 3))
    return (*form[:4], form[4] + c, form[5] + a, form[6] + b)


def dot(*factors: Operand) -> Form | None:
    """Return the form of the scalar product of the first half of the factors with the second."""
    count = len(factors) // 2
    return total(*map(multiply, factors[:count], factors[count:]))


def multiply(one: Operand, other: Operand) -> Form | None:
    if isinstance(one, float):
        if isinstance(other, float):
            return _scaled(0, constant(one, 0), other)
        one, other = other, one
    if isinstance(other, float) and not one[0]:
        return _scaled(0, one, other)
    pair = alike(one, other)
    return _combined(pair[0][0] * pair[1][0], *pair, 1) if pair and pair[0][0] else None


def divide(one: Operand, other: Operand) -> Form | None:
    if isinstance(other, float) and not isinstance(one, float) and not one[0]:
        return _scaled(0, one, 1.0, other)
    pair = alike(one, other)
    return _combined(pair[0][0] * pair[1][0], *pair, -1) if pair and pair[0][0] else None


def power(base: Operand, exponent: Operand) -> Form | None:
    if isinstance(base, float):
        return exponential(math.log(base))(exponent) if base > 0 else None
    if isinstance(exponent, float) and base[0] and (base[0] > 0 or exponent.is_integer()):
        return _scaled(base[0] if exponent % 2 else 1, base, exponent)
    return None


def exponential(log_of_base: float) -> Rule:
    return lambda form: None if form[0] else rerounded(_scaled(1, form, log_of_base))


def logarithm(log_of_base: float) -> Rule:
    return lambda form: rerounded(_scaled(0, form, 1.0, log_of_base)) if form[0] > 0 else None


def either(one: Operand, other: Operand) -> Form | None:
    """Return a form whose error covers both operands."""
    if (pair := alike(one, other)) is None or pair[0][0] != pair[1][0]:
        return None
    first, second = pair
    c, a, b = (max(first[at + 3], second[at + 3] + abs(first[at] - second[at])) for at in (1, 2, 3))
    return (*first[:4], c, a, b)
