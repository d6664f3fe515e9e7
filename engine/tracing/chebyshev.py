"""A smooth function on an interval, known by its values at Chebyshev points, as in Chebfun.

An array of values has two halves. The first is what plain arithmetic gives at the points. The second is the
same with every step moved at random by a few units in the last place, so the gap between the halves
measures rounding error. A worst-case bound would grow exponentially in a loop that converges.
"""

import math

import numpy as np
from numpy.polynomial import chebyshev

from engine.arrays import Floats

COUNT = 33
POINTS = chebyshev.chebpts2(COUNT)
"""On [−1, 1], in ascending order."""

_DEGREES = np.arange(COUNT)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(POINTS, COUNT - 1))
_DERIVATIVE = np.vstack([chebyshev.chebder(np.eye(COUNT)), np.zeros(COUNT)])
_HALVES = [_TO_SERIES @ chebyshev.chebvander((POINTS + side) / 2, COUNT - 1) for side in (-1, 1)]
_TAIL = 5
"""The number of last coefficients that must be negligible."""
_TINY = 1e-300
"""Near the smallest doubles, numbers lose their digits."""
_MAX_HALVINGS = 4

_units = np.random.default_rng(0).choice([-4, -3, -2, -1, 1, 2, 3, 4], (509, COUNT))
PERTURBATIONS = np.hstack([np.ones(_units.shape), 1 + _units * np.finfo(float).eps])
"""Rows of factors for an array of values, which leave its first half as it is."""

Segment = tuple[float, int | None]
"""Where a sign begins, and the sign. None is a tie: a value that rounding error could put on either side."""


def points_between(low: float, high: float) -> Floats:
    return np.clip(low / 2 * (1 - POINTS) + high / 2 * (1 + POINTS), low, high)


def series_of(values: Floats) -> Floats:
    """Return the Chebyshev coefficients of the polynomial through the first half of the values."""
    series: Floats = _TO_SERIES.dot(values[:COUNT])
    return series


def rounding_errors(values: Floats) -> Floats:
    """Return an estimate of the rounding error at each point, several times too high."""
    return np.abs(values[COUNT:] - values[:COUNT])


def total_error(values: Floats, series: Floats) -> float:
    """Return how far a plain run may be from the series, by rounding and by interpolation."""
    return 2 * float(rounding_errors(values).max()) + sum(map(abs, series[-_TAIL:].tolist())) + _TINY


def is_resolved(values: Floats) -> bool:
    """Return whether the last coefficients are negligible beside the others, or are rounding error."""
    sizes = np.abs(series_of(values)).tolist()
    tail = max(sizes[-_TAIL:])
    return math.isfinite(sum(sizes)) and (
        tail <= 1e-14 * max(sizes) + _TINY or tail <= rounding_errors(values).max() < math.inf
    )


def enclosure(series: Floats) -> tuple[float, float]:
    """Return the centre and the radius of a range that holds the series all over the interval."""
    centre, *rest = series.tolist()
    return centre, sum(map(abs, rest))


def avoids_zero(values: Floats) -> bool:
    """Return whether a resolved function stays well away from 0, between the points too."""
    centre, radius = enclosure(series_of(values))
    return radius < 0.9 * abs(centre)


def sign_segments(series: Floats, error: float, halvings: int = 0) -> tuple[list[Segment], float] | None:
    """Return the signs of a series on [−1, 1], and how far `error` could move a root.

    It halves the interval until the series has one sign or is monotone on each part. If that takes long it
    returns None, and the function should be evaluated afresh on a shorter interval.
    """
    centre, radius = enclosure(series)
    if abs(centre) - radius > error:
        return [(-1.0, 1 if centre > 0 else -1)], 0.0
    if abs(centre) + radius <= 8 * error:
        return None if halvings else ([(-1.0, None)], 0.0)
    derivative = _DERIVATIVE.dot(series)
    slope, slope_radius = enclosure(derivative)
    if (least_slope := abs(slope) - slope_radius) > 0.25 * abs(slope):
        rising = 1 if slope > 0 else -1
        left, right = rising * (series[::2].sum() - series[1::2].sum()), rising * series.sum()
        if left > error or right < -error:
            return [(-1.0, rising if left > 0 else -rising)], 0.0
        if left >= -error or right <= error:
            return [(-1.0, rising if left >= -error else -rising)], 2 * error / least_slope
        return [(-1.0, -rising), (_root(series, derivative, rising), rising)], error / least_slope
    if halvings == _MAX_HALVINGS:
        return None
    segments: list[Segment] = []
    uncertainty = 0.0
    for side, restrict in zip((-1, 1), _HALVES, strict=True):
        if (half := sign_segments(restrict.dot(series), error, halvings + 1)) is None:
            return None
        segments += [((start + side) / 2, sign) for start, sign in half[0]]
        uncertainty = max(uncertainty, half[1] / 2)
    return segments, uncertainty


def _root(series: Floats, derivative: Floats, rising: int) -> float:
    """Return the root of a monotone series, by Newton's method inside a bracket."""
    low, high, x = -1.0, 1.0, 0.0
    for _ in range(60):
        basis = np.cos(_DEGREES * math.acos(x))
        value = float(basis.dot(series))
        low, high = (x, high) if rising * value < 0 else (low, x)
        step = value / float(basis.dot(derivative))
        if abs(step) < 1e-9:
            return min(max(x - step, -1.0), 1.0)
        x = x - step if low < x - step < high else (low + high) / 2
    return x


def restricted(series: Floats, low: float, high: float, error: float) -> Floats:
    """Return the series on a part of [−1, 1], with 0 for the coefficients far below the error."""
    part = series_of(np.cos(np.outer(np.arccos(points_between(low, high)), _DEGREES)) @ series)
    return np.where(np.abs(part) > error / 50, part, 0.0)
