"""The upper envelope of some planes: the cell in which each is highest, in exact whole numbers.

A plane (a, b, c) has the height a·x + b·y + c. A polygon has a row (X, Y, W, A, B, C) for each corner: the
point (X/W, Y/W) with W > 0, then the edge that leaves it anticlockwise, as the half-plane A·x + B·y ≥ C.
Every corner is the crossing of two edges, so its numbers do not grow as a cell is cut again and again.
"""

import math

import numpy as np

from engine.arrays import Bools, Ints
from engine.compiling import helper, kernel

HalfPlane = tuple[int, int, int]

X, Y, W, _A, _B, _C, _COLUMNS = range(7)
_MULTIPLIER = 6364136223846793005


def box_polygon(x_low: int, x_high: int, y_low: int, y_high: int) -> Ints:
    return np.array(
        [
            (x_low, y_low, 1, 0, 1, y_low),
            (x_high, y_low, 1, -1, 0, -x_high),
            (x_high, y_high, 1, 0, -1, -y_high),
            (x_low, y_high, 1, 1, 0, x_low),
        ],
        np.int64,
    )


@kernel
def largest_denominator(planes: Ints) -> float:
    """Return a bound on the W of any corner in the envelope of these planes."""
    bound = 2.0
    for axis in range(2):
        low = high = planes[0, axis]
        for index in range(len(planes)):
            low, high = min(low, planes[index, axis]), max(high, planes[index, axis])
        bound *= max(high - low, 1)
    return bound


@kernel
def add_planes(
    planes: Ints, starts: Ints, corners: Ints, box: Ints, limit: HalfPlane
) -> tuple[Ints, Ints, Ints]:
    """Return the envelope of all the planes, given that of the first `len(starts) - 1`.

    It covers the part of the polygon `box` that is in the half-plane `limit`. The result is the indices of
    the planes whose cells have an area, and new `starts` and `corners`: cell i is the polygon
    `corners[starts[i]:starts[i + 1]]`.
    """
    known, count = len(starts) - 1, len(planes)
    kept, new_starts, cells = np.empty(count, np.int64), np.empty(count + 1, np.int64), 0
    new_corners = np.empty((6 * count + 8, _COLUMNS), np.int64)  # A planar map averages under six a cell.
    cell, scratch = np.empty((count + 6, _COLUMNS), np.int64), np.empty((count + 6, _COLUMNS), np.int64)
    new_starts[0] = 0
    for own in range(count):
        polygon = corners[starts[own] : starts[own + 1]] if own < known else box
        _copy(polygon, cell)
        size = len(polygon) if own < known else _clip(cell, len(polygon), limit, scratch)
        size, was_cut = _clip_to_highest(
            cell, size, planes[own], planes[known if own < known else 0 :], scratch
        )
        if was_cut or own >= known:
            _to_lowest_terms(cell[:size])
        if size:
            _copy(cell[:size], new_corners[new_starts[cells] :])
            kept[cells], new_starts[cells + 1] = own, new_starts[cells] + size
            cells += 1
    return kept[:cells], new_starts[: cells + 1], new_corners[: new_starts[cells]]


@helper
def _clip_to_highest(cell: Ints, size: int, plane: Ints, rivals: Ints, scratch: Ints) -> tuple[int, bool]:
    """Cut a polygon in place to where no rival is above a plane. Return its size, and whether it was cut."""
    a, b, c, was_cut = plane[0], plane[1], plane[2], False
    for rival in range(len(rivals)):
        half_plane, lowest = (a - rivals[rival, 0], b - rivals[rival, 1], rivals[rival, 2] - c), 0
        for corner in range(size):
            lowest = min(lowest, _side(cell, corner, half_plane))
        if lowest < 0:
            size, was_cut = _clip(cell, size, half_plane, scratch), True
            if not size:
                break
    return size, was_cut


@helper
def _side(cell: Ints, corner: int, half_plane: HalfPlane) -> int:
    """Return a number that is positive if a corner is inside a half-plane, and 0 if it is on its edge."""
    a, b, c = half_plane
    return int(a * cell[corner, X] + b * cell[corner, Y] - c * cell[corner, W])


@helper
def _copy(source: Ints, target: Ints) -> None:
    for corner in range(len(source)):
        for column in range(_COLUMNS):
            target[corner, column] = source[corner, column]


@helper
def _crossing(one: HalfPlane, other: HalfPlane) -> tuple[int, int, int]:
    """Return the point (X, Y, W) where the edges of two half-planes cross, with W > 0."""
    (a, b, c), (d, e, f) = one, other
    x, y, w = c * e - b * f, a * f - c * d, a * e - b * d
    return (x, y, w) if w > 0 else (-x, -y, -w)


@helper
def _to_lowest_terms(cell: Ints) -> None:
    for corner in range(len(cell)):
        divisor = math.gcd(math.gcd(cell[corner, W], cell[corner, Y]), cell[corner, X])
        if divisor > 1:
            for coordinate in range(W + 1):
                cell[corner, coordinate] //= divisor


@helper
def _clip(cell: Ints, size: int, half_plane: HalfPlane, scratch: Ints) -> int:
    """Cut a polygon to a half-plane in place, and return its number of corners, or 0 if it has no area."""
    count = 0
    for corner in range(size):
        following = corner + 1 if corner + 1 < size else 0
        here, there = _side(cell, corner, half_plane), _side(cell, following, half_plane)
        if here > 0 or (here == 0 and there >= 0):
            _copy(cell[corner : corner + 1], scratch[count:])
            count += 1
        if there < 0 <= here or here < 0 < there:
            edge = cell[corner, _A], cell[corner, _B], cell[corner, _C]
            scratch[count, X], scratch[count, Y], scratch[count, W] = _crossing(edge, half_plane)
            scratch[count, _A], scratch[count, _B], scratch[count, _C] = half_plane if there < 0 else edge
            count += 1
    _copy(scratch[:count], cell)
    return count if count >= 3 else 0


@kernel
def unseen_rows(seen: Ints, rows: Ints) -> Ints:
    """Return the indices of the rows whose first three numbers are in neither `seen` nor an earlier row."""
    buckets = 16
    while buckets < 2 * (len(seen) + len(rows)):
        buckets *= 2
    keys, used = np.empty((buckets, 3), np.int64), np.zeros(buckets, np.bool_)
    found, count = np.empty(len(rows), np.int64), 0
    for index in range(len(seen)):
        _insert(keys, used, seen[index, 0], seen[index, 1], seen[index, 2])
    for index in range(len(rows)):
        found[count] = index
        count += _insert(keys, used, rows[index, 0], rows[index, 1], rows[index, 2])
    return found[:count]


@helper
def _insert(keys: Ints, used: Bools, a: int, b: int, c: int) -> bool:
    """Add three numbers to a hash set with linear probing, and return whether they are new."""
    bucket = (((a * _MULTIPLIER + b) * _MULTIPLIER + c) * _MULTIPLIER >> 32) & (len(used) - 1)
    while used[bucket]:
        if keys[bucket, 0] == a and keys[bucket, 1] == b and keys[bucket, 2] == c:
            return False
        bucket = (bucket + 1) & (len(used) - 1)
    keys[bucket, 0], keys[bucket, 1], keys[bucket, 2], used[bucket] = a, b, c, True
    return True
