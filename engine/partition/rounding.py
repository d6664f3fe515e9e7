"""Choosing numbers with few digits, which a user can read and type."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import floor, log

import numpy as np

from engine.arrays import Floats
from engine.partition.space import Parameter, Point, from_unit, nearest

_END_MARGIN = 0.001
_WELL_INSIDE = 0.8
"""How much of the way from the centre to the border a recommended value may lie."""


def short_decimals(centre: Point, radii: Point, binary: bool = False) -> Iterator[Point]:
    """Yield points well inside the ellipse with these half-axes, by rising number of digits, then distance.

    The digits are `binary` for a tool that adds only multiples of 1/2ᵏ exactly.
    """
    if min(radii) <= 0:
        return
    base = Fraction(2 if binary else 10)
    coarsest = [-floor(log(max(radius, abs(x)), base)) - 1 for x, radius in zip(centre, radii, strict=True)]
    seen = set()
    for extra in range(54 if binary else 17):
        near = [
            {float((round(Fraction(x) / unit) + step) * unit) for step in range(-2, 3)}
            for x, digits in zip(centre, coarsest, strict=True)
            for unit in [base ** -(digits + extra)]
        ]
        offsets = {point: np.linalg.norm(np.subtract(point, centre) / radii) for point in product(*near)}
        for point in sorted(offsets, key=lambda point: (offsets[point], point)):
            if offsets[point] <= _WELL_INSIDE and point not in seen:
                seen.add(point)
                yield point


def trial_points(shares: Floats, axes: Sequence[Parameter]) -> Floats:
    """Turn points of the unit cube into ones with four digits, off 0 and the ends, where rules often fail."""
    real = np.array([not axis.discrete for axis in axes])
    points = to_lattice(from_unit(np.clip(shares, _END_MARGIN * real, 1 - _END_MARGIN * real), axes), axes)
    beside = to_lattice(from_unit(np.minimum(shares + _END_MARGIN, 1 - _END_MARGIN), axes), axes)
    return np.where((points == 0) & real, beside, points)


def to_lattice(points: Floats, axes: Sequence[Parameter], digits: int = 4) -> Floats:
    """Round rows of coordinates to so many digits of each range, or on a log scale of each value."""
    rounded = nearest(points, axes)
    for axis, column in zip(axes, rounded.T, strict=True):
        if axis.discrete:
            continue
        by_value = axis.kind == "log" or axis.high == np.inf
        size = np.maximum(column, 1e-300) if by_value else np.full(len(column), axis.high - axis.low)
        if axis.binary:
            unit = 2.0 ** (np.ceil(np.log2(size)) - 3 * digits)
            column[:] = np.round(column / unit) * unit
        else:
            places = (digits - np.ceil(np.log10(size))).astype(int).tolist()
            column[:] = list(map(round, column.tolist(), places))
    return nearest(rounded, axes) + 0.0
