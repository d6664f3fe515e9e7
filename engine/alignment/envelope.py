"""The cells in which each of a set of planes is highest, in exact whole numbers.

A plane (a, b, c) has the height a·x + b·y + c. A corner is a row of six: the point (X/W, Y/W) as (X, Y, W)
with W > 0, then the line along which the outline leaves it, anticlockwise, as a plane that is ≥ 0 inside.
Every corner is the crossing of two such lines, so its numbers do not grow as a cell is cut again and again.
"""

import math

import numpy as np

from engine.arrays import Ints
from engine.compiling import kernel, kernel_with


def box_outline(x_low: int, x_high: int, y_low: int, y_high: int) -> Ints:
    return np.array(
        [
            (x_low, y_low, 1, 0, 1, -y_low),
            (x_high, y_low, 1, -1, 0, x_high),
            (x_high, y_high, 1, 0, -1, y_high),
            (x_low, y_high, 1, 1, 0, -x_low),
        ],
        np.int64,
    )


def clip_outline(outline: Ints, line: Ints) -> Ints:
    """Return the part of an outline on which the plane `line` is at least 0."""
    if (outline[:, :3] @ line).min() >= 0:
        return outline
    kept = np.empty((len(outline) + 1, 6), np.int64)
    a, b, c = line.tolist()
    return kept[: _cut(outline, len(outline), (a, b, c), kept)]


@kernel
def add_planes(planes: Ints, starts: Ints, corners: Ints, box: Ints) -> tuple[Ints, Ints]:
    """The cells of all the planes, given those of the first `len(starts) - 1` among themselves.

    Plane i has the corners `starts[i]:starts[i + 1]`, and none if its cell has no area.
    """
    known, count = len(starts) - 1, len(planes)
    new_starts = np.zeros(count + 1, np.int64)
    new_corners = np.empty((6 * count + 8, 6), np.int64)  # a planar map averages under six corners a cell
    cell, spare = np.empty((count + 6, 6), np.int64), np.empty((count + 6, 6), np.int64)
    for own in range(count):
        source, start, size = (
            (corners, starts[own], starts[own + 1] - starts[own]) if own < known else (box, 0, len(box))
        )
        _copy(source, start, cell, 0, size)
        for rival in range(known if own < known else 0, count):
            if size == 0:
                break
            line = (
                planes[own, 0] - planes[rival, 0],
                planes[own, 1] - planes[rival, 1],
                planes[own, 2] - planes[rival, 2],
            )
            lowest = 0
            for corner in range(size):
                lowest = min(lowest, _side(cell, corner, line))
            if lowest < 0:
                size = _cut(cell, size, line, spare)
                _copy(spare, 0, cell, 0, size)
        for corner in range(size):
            common = math.gcd(math.gcd(cell[corner, 2], cell[corner, 1]), cell[corner, 0])
            for coordinate in range(3):
                cell[corner, coordinate] //= common
        _copy(cell, 0, new_corners, new_starts[own], size)
        new_starts[own + 1] = new_starts[own] + size
    return new_starts, new_corners[: new_starts[count]]


@kernel_with(inline="always")
def _side(cell: Ints, corner: int, line: tuple[int, int, int]) -> int:
    side: int = cell[corner, 0] * line[0] + cell[corner, 1] * line[1] + cell[corner, 2] * line[2]
    return side


@kernel
def _copy(source: Ints, start: int, target: Ints, place: int, size: int) -> None:
    for corner in range(size):
        for entry in range(6):
            target[place + corner, entry] = source[start + corner, entry]


@kernel
def _cut(cell: Ints, size: int, line: tuple[int, int, int], kept: Ints) -> int:
    """Write the part of the cell on the line's inner side to `kept`, and return its number of corners."""
    count = 0
    for corner in range(size):
        here, there = _side(cell, corner, line), _side(cell, (corner + 1) % size, line)
        if here > 0 or (here == 0 and there >= 0):
            _copy(cell, corner, kept, count, 1)
            count += 1
        if there < 0 <= here or here < 0 < there:
            a, b, c = cell[corner, 3], cell[corner, 4], cell[corner, 5]
            x, y, w = b * line[2] - c * line[1], c * line[0] - a * line[2], a * line[1] - b * line[0]
            sign = 1 if w > 0 else -1
            kept[count, 0], kept[count, 1], kept[count, 2] = sign * x, sign * y, sign * w
            kept[count, 3], kept[count, 4], kept[count, 5] = line if there < 0 else (a, b, c)
            count += 1
    return count if count >= 3 else 0
