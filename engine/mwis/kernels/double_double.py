"""Double-double arithmetic (Dekker, 1971), which gives the kernels about 32 digits."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.compiling import helper, kernel_with


class DoubleDouble(NamedTuple):
    """The sum of a double and a far smaller correction."""

    high: float
    low: float


HIGH, LOW = 0, 1
"""The rows of an array of double-doubles."""
LOG_OF_ZERO = -1e100
"""It stands in for −inf, which would make differences NaN."""

_SPLITTER = 2.0**27 + 1
_LOG_OF_TWO = DoubleDouble(0.6931471805599453, 2.3190468138462996e-17)


@helper
def from_double(value: float) -> DoubleDouble:
    return DoubleDouble(value, 0.0)


@helper
def add(a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    """Add by Knuth's two-sum, which recovers the rounding error of an addition."""
    total = a.high + b.high
    share = total - a.high
    error = (a.high - (total - share)) + (b.high - share) + a.low + b.low
    rounded = total + error
    return DoubleDouble(rounded, error - (rounded - total))


@helper
def subtract(a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    return add(a, DoubleDouble(-b.high, -b.low))


@helper
def multiply(a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    """Multiply by Veltkamp's split of each double into halves of 26 bits, whose products are exact."""
    a_spread, b_spread = _SPLITTER * a.high, _SPLITTER * b.high
    a_top, b_top = a_spread - (a_spread - a.high), b_spread - (b_spread - b.high)
    a_rest, b_rest = a.high - a_top, b.high - b_top
    product = a.high * b.high
    error = ((a_top * b_top - product) + a_top * b_rest + a_rest * b_top) + a_rest * b_rest
    return add(from_double(product), from_double(error + a.high * b.low + a.low * b.high))


@helper
def divide(a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    """Divide in doubles, and correct the quotient once by the remainder."""
    first = from_double(a.high / b.high)
    return add(first, from_double(subtract(a, multiply(first, b)).high / b.high))


@helper
def log(value: float) -> DoubleDouble:
    """Return ln value, by the series ln m = 2(z + z³/3 + ...) for a mantissa m, with z = (m − 1)/(m + 1)."""
    mantissa, exponent = math.frexp(value)
    if mantissa < 0.7:
        mantissa, exponent = 2 * mantissa, exponent - 1
    power = divide(from_double(mantissa - 1), add(from_double(mantissa), from_double(1.0)))
    square, total, odd = multiply(power, power), power, 1.0
    while abs(power.high) > 1e-32:
        power, odd = multiply(power, square), odd + 2
        total = add(total, divide(power, from_double(odd)))
    return add(add(total, total), multiply(from_double(float(exponent)), _LOG_OF_TWO))


@kernel_with(error_model="numpy")
def precise_logs(values: Floats) -> Floats:
    """Return the logarithms of some doubles, as the two rows HIGH and LOW."""
    logs = np.empty((2, len(values)))
    for index, value in enumerate(values):
        logs[HIGH, index], logs[LOW, index] = log(value) if value > 0 else from_double(LOG_OF_ZERO)
    return logs


@helper
def entry(numbers: Floats, index: int) -> DoubleDouble:
    """Return one column of an array with the rows HIGH and LOW."""
    return DoubleDouble(numbers[HIGH, index], numbers[LOW, index])
