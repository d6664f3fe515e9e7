"""The compiled loops over packed cells. Their arrays are those of `geometry.Cells`."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiling import kernel


@kernel
def add_edges(corners: Floats, ends: Floats, values: Floats, changes: Floats) -> None:
    """Note in `changes` how the cells' values step from one pixel to the next along each row.

    Coordinates are in pixels, whose centres are the whole numbers, and `values` has one entry an edge.
    Anticlockwise, a falling edge is where a row enters its cell and a rising edge is where it leaves.
    """
    height, width = changes.shape
    for edge in range(len(corners)):
        x, y, end_x, end_y = corners[edge, 0], corners[edge, 1], ends[edge, 0], ends[edge, 1]
        if y == end_y:
            continue
        change = values[edge] if end_y < y else -values[edge]
        slope = (end_x - x) / (end_y - y)
        for row in range(int(np.ceil(max(min(y, end_y), 0.0))), min(int(np.ceil(max(y, end_y))), height)):
            column = np.ceil(max(x + (row - y) * slope, 0.0))
            if column < width:
                changes[row, int(column)] += change


@kernel
def _reach(lines: Floats, line: int, points: Floats, first: int, last: int) -> tuple[float, float]:
    """The least and the greatest distance of some points inwards from a line."""
    least, most = np.inf, -np.inf
    for point in range(first, last):
        depth = lines[line, 0] * points[point, 0] + lines[line, 1] * points[point, 1] - lines[line, 2]
        least, most = min(least, depth), max(most, depth)
    return least, most


@kernel
def narrow(
    polygon: Floats,
    candidates: Ints,
    corners: Floats,
    lines: Floats,
    starts: Ints,
    extents: Floats,
    owners: Ints,
    values: Floats,
    weights: Floats,
    tolerance: float,
) -> tuple[int, float, float, int]:
    """Keep the candidates that share area with the polygon and whose owner's value still varies on it.

    Candidates are in order of owner, and those kept are moved to the front. Returns their number, the
    weighted sum of the other owners' values, the most that the varying owners can add, and an edge along
    which to cut the polygon: one of the best cell of the owner that varies most. The sum is -inf if the
    polygon is too thin to share area with any cell of some owner.
    """
    size = len(polygon)
    left, bottom, right, top = np.inf, np.inf, -np.inf, -np.inf
    sides = np.empty((size, 3))
    for corner in range(size):
        x, y = polygon[corner, 0], polygon[corner, 1]
        left, bottom, right, top = min(left, x), min(bottom, y), max(right, x), max(top, y)
        a, b = y - polygon[(corner + 1) % size, 1], polygon[(corner + 1) % size, 0] - x
        length = np.hypot(a, b)
        a, b = (a / length, b / length) if length >= tolerance else (0.0, 0.0)
        sides[corner, 0], sides[corner, 1] = a, b
        sides[corner, 2] = a * x + b * y if length >= tolerance else -1.0

    kept, settled, open_most, widest, cut = 0, 0.0, 0.0, 0.0, -1
    position = 0
    while position < len(candidates):
        owner, first_kept = owners[candidates[position]], kept
        least, most, owner_cut, covered = np.inf, -np.inf, -1, False
        while position < len(candidates) and owners[candidates[position]] == owner:
            cell = candidates[position]
            position += 1
            if covered or extents[0, cell] >= right or extents[2, cell] <= left:
                continue
            if extents[1, cell] >= top or extents[3, cell] <= bottom:
                continue
            # Two convex polygons share no area exactly when an edge of one has the other outside it.
            apart, overhang, cell_cut = False, -tolerance, -1
            for edge in range(starts[cell], starts[cell + 1]):
                outermost, innermost = _reach(lines, edge, polygon, 0, size)
                if innermost <= tolerance:
                    apart = True
                    break
                if outermost < overhang:
                    overhang, cell_cut = outermost, edge
            if not apart and cell_cut < 0:
                least, most, covered = values[cell], values[cell], True
                continue
            for side in range(size):
                apart = apart or _reach(sides, side, corners, starts[cell], starts[cell + 1])[1] <= tolerance
            if apart:
                continue
            candidates[kept] = cell
            kept += 1
            least = min(least, values[cell])
            if values[cell] > most:
                most, owner_cut = values[cell], cell_cut
        if least > most:
            return 0, -np.inf, 0.0, -1
        if least == most:
            kept = first_kept
            settled += weights[owner] * most
        else:
            open_most += weights[owner] * most
            if weights[owner] * (most - least) >= widest:
                widest, cut = weights[owner] * (most - least), owner_cut
    return kept, settled, open_most, cut
