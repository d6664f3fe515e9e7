"""The three forms in which a number can depend on the parameters x and y, and their arithmetic.

An operation that leads out of them is recorded as an escape, and goes on with the value at the probe. The
commonest operations have short cuts in each form, since they set the speed.

A new number's mark is its operation applied to the operands' marks, and then bent by m / (1 + m²). The bend
keeps a + b = b + a, which holds for doubles, and breaks (a + b) + c = a + (b + c), which does not.
"""

import math
import operator
from collections.abc import Callable
from functools import lru_cache
from itertools import zip_longest
from numbers import Real
from typing import Any

import numpy as np

from engine.tracing.cells import Interval
from engine.tracing.polynomials import Polynomial, evaluate, product, real_roots
from engine.tracing.trace import TRACE, Cause, Escape
from engine.tracing.traced import Traced

_NOISE = 1e-13
"""Coefficients that differ by a smaller share of their size are equal, and were only rounded apart."""
_HIGHEST_DEGREE = 10
LARGEST_EXPONENT = 700.0
"""A little further, doubles overflow or lose their digits on the way to 0."""
_log = math.log


class Form(Traced):
    __slots__ = ()

    def scaled(self, factor: float, divisor: float = 1.0) -> "Form":
        raise NotImplementedError

    def __add__(self, other: Any) -> Any:
        return _combine(_add, self, other)

    def __sub__(self, other: Any) -> Any:
        return _combine(lambda one, two: _add(one, -two), self, other)

    def __rsub__(self, other: Any) -> Any:
        return (-self).__add__(other)

    def __mul__(self, other: Any) -> Any:
        return _combine(_multiply, self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Any) -> Any:
        return _combine(_divide, self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return _combine(_divide, other, self)

    def __floordiv__(self, other: Any) -> Any:
        return _combine(lambda one, two: float(math.floor(one / two)), self, other)

    def __mod__(self, other: Any) -> Any:
        return _combine(lambda one, two: one - two * math.floor(one / two), self, other)

    def __pow__(self, other: Any) -> Any:
        return _combine(_power, self, other)

    def __rpow__(self, other: Any) -> Any:
        return _combine(_power, other, self)

    def __neg__(self) -> "Form":
        negated = self.scaled(-1.0)
        negated.mark = -self.mark
        return negated

    def compare(self, other: Any) -> Any:
        return _combine(_compare, self, other, plain=True)

    # NumPy calls the next three on the members of an array of objects.
    def exp(self) -> Any:
        if type(self) is Affine:
            if abs(self.c) > LARGEST_EXPONENT:
                return math.exp(self.escaping("overflow"))
            return Exponential(math.exp(self.c), self.a, self.b, self.mark)
        return math.exp(self.escaping("form"))

    def log(self) -> Any:
        if type(self) is Exponential and self.k > 0:
            return Affine(_log(self.k), self.a, self.b, self.mark)
        return _log(self.escaping("form"))

    def sqrt(self) -> Any:
        return self**0.5


class Affine(Form):
    """c + a·x + b·y."""

    __slots__ = ("a", "b", "c")

    def __init__(self, c: float, a: float, b: float, mark: float) -> None:
        self.c, self.a, self.b = c, a, b
        self.mark = mark / (1.0 + mark * mark)

    def value(self) -> float:
        return self.c + self.a * TRACE.cell.x + self.b * TRACE.cell.y

    def spread(self) -> float:
        corners = [self.a * x + self.b * y for x, y in TRACE.cell.part]
        return max(corners) - min(corners)

    def scaled(self, factor: float, divisor: float = 1.0) -> "Affine":
        c, a, b, mark = (each * factor / divisor for each in (self.c, self.a, self.b, self.mark))
        return Affine(c, a, b, mark)

    def __add__(self, other: Any) -> Any:
        kind = type(other)
        if kind is Affine and self.mark and other.mark:
            return Affine(self.c + other.c, self.a + other.a, self.b + other.b, self.mark + other.mark)
        if (kind is float or kind is int) and other - other == 0:
            return Affine(self.c + other, self.a, self.b, self.mark and self.mark + other) if other else self
        return _combine(_add, self, other)

    def __mul__(self, other: Any) -> Any:
        if type(other) is int or (type(other) is float and other - other == 0):
            return Affine(self.c * other, self.a * other, self.b * other, self.mark * other)
        return _combine(_multiply, self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Any) -> Any:
        if (type(other) is float or type(other) is int) and other - other == 0:
            return Affine(other - self.c, -self.a, -self.b, self.mark and other - self.mark)
        return (-self).__add__(other)

    def __rpow__(self, other: Any) -> Any:
        if type(other) is int and other > 0:
            return _whole_power(other, self.c, self.a, self.b, self.mark)
        if type(other) is float and other > 0:
            return _power_of(other, self.c, self.a, self.b, self.mark)
        return _combine(_power, other, self)

    def compare(self, other: Any) -> Any:
        if type(other) is Affine and self.mark and other.mark:
            return _sign_of_difference(self, other, self.c - other.c, abs(self.c))
        return _combine(_compare, self, other, plain=True)


class Exponential(Form):
    """k · exp(a·x + b·y)."""

    __slots__ = ("a", "b", "k")

    def __init__(self, k: float, a: float, b: float, mark: float) -> None:
        self.k, self.a, self.b = k, a, b
        self.mark = mark / (1.0 + mark * mark)

    def value(self) -> float:
        return self.k * math.exp(min(self.a * TRACE.cell.x + self.b * TRACE.cell.y, 709))

    def spread(self) -> float:
        corners = [math.exp(min(self.a * x + self.b * y, 709)) for x, y in TRACE.cell.part]
        return abs(self.k) * (max(corners) - min(corners))

    def leaves_doubles(self, direction: int) -> bool:
        """Whether it overflows at the probe, or with the direction −1 falls to 0. That is a boundary too."""
        cell, level = TRACE.cell, direction * _log(abs(self.k))
        if level + abs(self.a) * cell.reach[0] + abs(self.b) * cell.reach[1] < LARGEST_EXPONENT:
            return False
        return cell.sign(level - LARGEST_EXPONENT, direction * self.a, direction * self.b) > 0

    def scaled(self, factor: float, divisor: float = 1.0) -> "Exponential":
        return Exponential(self.k * factor / divisor, self.a, self.b, self.mark * factor / divisor)

    def __mul__(self, other: Any) -> Any:
        if type(other) is int or (type(other) is float and other - other == 0):
            return Exponential(self.k * other, self.a, self.b, self.mark * other)
        return _combine(_multiply, self, other)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        kind = type(other)
        if kind is float or kind is int:
            return self if other == 1 else Exponential(self.k / other, self.a, self.b, self.mark / other)
        if kind is Exponential and self.mark and other.mark:
            return Exponential(self.k / other.k, self.a - other.a, self.b - other.b, self.mark / other.mark)
        return _combine(_divide, self, other)

    def __rtruediv__(self, other: Any) -> Any:
        if type(other) is int or (type(other) is float and other - other == 0):
            return Exponential(other / self.k, -self.a, -self.b, self.mark and other / self.mark)
        return _combine(_divide, other, self)

    def compare(self, other: Any) -> Any:
        if type(other) is Exponential:
            return _compare_exponentials(self, other)
        return _combine(_compare, self, other, plain=True)


class Ratio(Form):
    """One polynomial in x over another, where x is the only parameter."""

    __slots__ = ("above", "below")

    def __init__(self, above: Polynomial, below: Polynomial, mark: float) -> None:
        self.above, self.below = above, below
        self.mark = mark / (1.0 + mark * mark)

    def value(self) -> float:
        return evaluate(self.above, TRACE.cell.x) / evaluate(self.below, TRACE.cell.x)

    def spread(self) -> float:
        (low, _), (high, _) = TRACE.cell.part
        if len(self.below) > 1 and any(low <= pole <= high for pole in real_roots(self.below)):
            return math.inf
        values = [
            evaluate(self.above, x) / evaluate(self.below, x) for x in np.linspace(low, high, 17).tolist()
        ]
        return max(values) - min(values)

    def scaled(self, factor: float, divisor: float = 1.0) -> "Ratio":
        above = tuple(each * factor / divisor for each in self.above)
        return Ratio(above, self.below, self.mark * factor / divisor)


FORMS = frozenset([Affine, Exponential, Ratio])


def _power_of(base: float, c: float, a: float, b: float, mark: float) -> Exponential:
    log = _log(base)
    return Exponential(base**c, log * a, log * b, log * mark)


_whole_power = lru_cache(4096)(_power_of)
"""Degrees, sizes and counts recur."""


def _combine(operation: Callable[[Any, Any], Any], one: Any, other: Any, plain: bool = False) -> Any:
    """Apply an operation to two operands, each made a float or a form that varies."""
    operands = []
    for each in one, other:
        if type(each) in FORMS:
            operands.append(each if each.mark else each.value())
        elif isinstance(each, Real | np.bool_):
            operands.append(float(each))
        else:
            return NotImplemented
    answer = operation(*operands)
    # A constant stays an object, or np.exp would fail on an array that holds it.
    keeps = type(answer) is float and not plain and TRACE.escape is None
    return Affine(answer, 0.0, 0.0, 0.0) if keeps else answer


def _mark(operand: Any) -> float:
    return operand if type(operand) is float else float(operand.mark)


def _outside(operation: Callable[[float, float], Any], one: Any, other: Any) -> Any:
    kinds = {type(one), type(other)} - {float}
    cause: Cause = "form"
    if kinds == {Exponential} and operation is operator.add:
        cause = "sum of powers"
    elif kinds == {Affine} and operation is not operator.pow and not isinstance(TRACE.cell, Interval):
        cause = "two parameters"
    return operation(*(each if type(each) is float else each.escaping(cause) for each in (one, other)))


def _tie(one: Any, other: Any) -> float:
    """The sign of the difference of two numbers that are equal on paper."""
    gap = _mark(one) - _mark(other)
    if gap and TRACE.tie is None:
        TRACE.tie = Escape("ties", TRACE.line())
    return TRACE.cell.leaning * gap


def _sign_of_difference(one: Any, other: Any, level: float, size: float) -> float:
    """For forms with slopes a and b, whose constants differ by `level` and are about `size` large."""
    across, up = one.a - other.a, one.b - other.b
    if not math.isfinite(across + up + one.mark + other.mark):
        TRACE.escaped("form")
    if abs(across) > _NOISE * abs(one.a) or abs(up) > _NOISE * abs(one.b):
        return TRACE.cell.sign(level, across, up)
    if not (one.mark or other.mark):
        return level
    return level if level and abs(level) >= _NOISE * size else _tie(one, other)


def _compare_exponentials(one: Exponential, other: Exponential) -> float:
    # One number that is beyond doubles still compares rightly with one that is not.
    for direction in (1, -1) if TRACE.cell.noting else ():
        beyond = (each.leaves_doubles(direction) if each.k else direction < 0 for each in (one, other))
        if (one.k or other.k) and all(beyond):
            TRACE.escaped("overflow")
    if not 0 < (ratio := one.k / other.k if other.k else 0) < math.inf:
        return (one.k > other.k) - (one.k < other.k)
    sign = _sign_of_difference(one, other, _log(ratio), 1.0)
    return sign if one.k > 0 else -sign


def _ratios(one: Any, other: Any) -> tuple[Ratio, Ratio] | None:
    """Both operands as ratios of low degree, if they can be."""
    if not isinstance(TRACE.cell, Interval) or Exponential in (type(one), type(other)):
        return None
    first, second = (
        each
        if type(each) is Ratio
        else Ratio((each,) if type(each) is float else (each.c, each.a), (1.0,), 0)
        for each in (one, other)
    )
    degrees = (max(len(each.above), len(each.below)) - 1 for each in (first, second))
    finite = math.isfinite(sum(first.above + second.above))
    return (first, second) if sum(degrees) <= _HIGHEST_DEGREE and finite else None


def _sum(one: Ratio, other: Ratio, mark: float) -> Ratio:
    if one.below == other.below:
        sides, below = (one.above, other.above), one.below
    else:
        sides = product(one.above, other.below), product(other.above, one.below)
        below = product(one.below, other.below)
    pairs = zip_longest(*sides, fillvalue=0.0)
    terms = [0.0 if abs(left + right) < _NOISE * abs(left) else left + right for left, right in pairs]
    while len(terms) > 1 and not terms[-1]:
        terms.pop()
    return Ratio(tuple(terms), below, mark)


def _add(one: Any, other: Any) -> Any:
    if type(one) is float:
        one, other = other, one
    kinds, mark = (type(one), type(other)), _mark(one) + _mark(other)
    if kinds == (float, float):
        return one + other
    if kinds[1] is float and not (other and math.isfinite(other)):
        return other or one
    if kinds in ((Affine, float), (Affine, Affine)):
        return one + other
    if kinds == (Exponential, Exponential) and (one.a, one.b) == (other.a, other.b):
        return Exponential(one.k + other.k, one.a, one.b, mark)
    return _sum(*ratios, mark) if (ratios := _ratios(one, other)) else _outside(operator.add, one, other)


def _multiply(one: Any, other: Any) -> Any:
    if type(one) is float:
        one, other = other, one
    if type(other) is float:
        if type(one) is float or math.isfinite(other):
            return one * other if type(one) is float else one.scaled(other)
        return other if one > 0 else -other
    mark = one.mark * other.mark
    if type(one) is type(other) is Exponential:
        return Exponential(one.k * other.k, one.a + other.a, one.b + other.b, mark)
    if ratios := _ratios(one, other):
        first, second = ratios
        return Ratio(product(first.above, second.above), product(first.below, second.below), mark)
    return _outside(operator.mul, one, other)


def _divide(one: Any, other: Any) -> Any:
    if type(other) is float:
        return one / other if type(one) is float else one.scaled(1.0, other)
    if type(one) is float and not math.isfinite(one):
        return one if other > 0 else -one
    if type(other) is Exponential and type(one) in (float, Exponential):
        return one / other
    if ratios := _ratios(one, other):
        (first, second), mark = ratios, _mark(one) / other.mark
        return Ratio(product(first.above, second.below), product(first.below, second.above), mark)
    return _outside(operator.truediv, one, other)


def _power(base: Any, exponent: Any) -> Any:
    kinds = type(base), type(exponent)
    if kinds == (float, float) or (kinds == (float, Affine) and base > 0):
        return base**exponent
    if kinds == (float, Affine) and base == 0:
        return 0.0 if exponent > 0 else math.inf
    if kinds == (Exponential, float) and (base.k > 0 or exponent.is_integer()):
        return Exponential(base.k**exponent, base.a * exponent, base.b * exponent, base.mark * exponent)
    if kinds[1] is float and exponent.is_integer() and abs(exponent) <= _HIGHEST_DEGREE:
        power = math.prod([base] * int(abs(exponent)), start=1.0)
        return power if exponent >= 0 else 1 / power
    return _outside(operator.pow, base, exponent)


def _compare(one: Any, other: Any) -> float:
    kinds, cell = {type(one), type(other)}, TRACE.cell
    if kinds == {float} or any(type(each) is float and not math.isfinite(each) for each in (one, other)):
        left, right = (each if type(each) is float else 0.0 for each in (one, other))
        return 0.0 if left == right else left - right
    for form in Affine, Exponential:
        if kinds <= {float, form}:
            first: Any
            second: Any
            first, second = (
                form(each, 0.0, 0.0, 0.0) if type(each) is float else each for each in (one, other)
            )
            if form is Exponential:
                return _compare_exponentials(first, second)
            return _sign_of_difference(first, second, first.c - second.c, abs(first.c))
    if (ratios := _ratios(one, other)) and isinstance(cell, Interval):
        difference = _sum(ratios[0], ratios[1].scaled(-1.0), 0.0)
        if not any(difference.above):
            return _tie(one, other)
        # Each denominator on its own has simple roots, which their product may not.
        poles = dict.fromkeys(each.below for each in ratios)
        signs = map(cell.polynomial_sign, [difference.above, *poles])
        return math.prod(math.copysign(bool(sign), sign) for sign in signs)
    return float(_outside(operator.sub, one, other))
