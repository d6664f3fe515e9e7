"""The compiled loops over packed cells. Their arrays are those of `cells.Cells`."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiling import kernel


@kernel
def add_edges(corners: Floats, ends: Floats, values: Floats, changes: Floats) -> None:
    """Record in `changes` how the cells' values step from one pixel to the next along each row.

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
def locate(
    points: Floats,
    half_planes: Floats,
    starts: Ints,
    extents: Floats,
    layers: Ints,
    tolerance: float,
    cells: Ints,
    depths: Floats,
) -> None:
    """Record at [layer, point] the cell in which each point lies deepest. The points are sorted by x."""
    x = points[:, 0].copy()
    for cell in range(len(layers)):
        for point in range(np.searchsorted(x, extents[0, cell] - tolerance), len(points)):
            if x[point] > extents[2, cell] + tolerance:
                break
            if extents[1, cell] - tolerance <= points[point, 1] <= extents[3, cell] + tolerance:
                depth = np.inf
                for edge in range(starts[cell], starts[cell + 1]):
                    depth = min(depth, _depth_range(half_planes, edge, points, point, point + 1)[0])
                if depth >= depths[layers[cell], point]:
                    cells[layers[cell], point], depths[layers[cell], point] = cell, depth


@kernel
def _depth_range(half_planes: Floats, row: int, points: Floats, first: int, last: int) -> tuple[float, float]:
    """Return the least and the greatest of a·x + b·y − c over some points, for one row (a, b, c)."""
    least, most = np.inf, -np.inf
    for point in range(first, last):
        depth = half_planes[row, 0] * points[point, 0] + half_planes[row, 1] * points[point, 1]
        least, most = min(least, depth), max(most, depth)
    return least - half_planes[row, 2], most - half_planes[row, 2]


@kernel
def _half_planes_of(polygon: Floats, tolerance: float) -> Floats:
    """Return a polygon's edges as half-planes. An edge shorter than the tolerance holds everything."""
    size = len(polygon)
    sides = np.empty((size, 3))
    for corner in range(size):
        x, y = polygon[corner, 0], polygon[corner, 1]
        a, b = y - polygon[(corner + 1) % size, 1], polygon[(corner + 1) % size, 0] - x
        length = np.hypot(a, b)
        a, b = (a / length, b / length) if length >= tolerance else (0.0, 0.0)
        sides[corner, 0], sides[corner, 1] = a, b
        sides[corner, 2] = a * x + b * y if length >= tolerance else -1.0
    return sides


@kernel
def _overlap(
    polygon: Floats,
    sides: Floats,
    corners: Floats,
    half_planes: Floats,
    first: int,
    last: int,
    tolerance: float,
) -> tuple[bool, int]:
    """Return whether the cell with these edges shares area with the polygon, and an edge that cuts it.

    The edge is −1 if the cell covers the polygon. Two convex polygons share no area exactly when an edge
    of one has the other outside it.
    """
    overhang, cutting_edge = -tolerance, -1
    for edge in range(first, last):
        outermost, innermost = _depth_range(half_planes, edge, polygon, 0, len(polygon))
        if innermost <= tolerance:
            return False, -1
        if outermost < overhang:
            overhang, cutting_edge = outermost, edge
    for side in range(len(sides) if cutting_edge >= 0 else 0):
        if _depth_range(sides, side, corners, first, last)[1] <= tolerance:
            return False, -1
    return True, cutting_edge


@kernel
def bound_polygon(
    polygon: Floats,
    candidates: Ints,
    corners: Floats,
    half_planes: Floats,
    starts: Ints,
    extents: Floats,
    layers: Ints,
    values: Floats,
    settled: Floats,
    tolerance: float,
) -> tuple[int, float, int]:
    """Bound the sum of the layers on a polygon, as one step of a branch and bound.

    A cell's row (a, b, c) of `values` is its function a·x + b·y − c, and `candidates` lists cells in order
    of layer. A layer that is one function all over the polygon is added to the one row of `settled`. The
    overlapping cells of the other layers move to the front of `candidates`.

    Returns their number, the bound, and an edge along which to cut the polygon: one of the best cell of the
    layer that varies most. The bound is −inf if the polygon is too thin to overlap any cell of some layer.
    """
    sides = _half_planes_of(polygon, tolerance)
    left, right = polygon[:, 0].min(), polygon[:, 0].max()
    bottom, top = polygon[:, 1].min(), polygon[:, 1].max()
    kept, open_bound, widest, cut = 0, 0.0, 0.0, -1
    position = 0
    while position < len(candidates):
        layer, first_kept = layers[candidates[position]], kept
        least, most, layer_cut = np.inf, -np.inf, -1
        first_cell, uniform, covered = -1, True, False
        while position < len(candidates) and layers[candidates[position]] == layer:
            cell = candidates[position]
            position += 1
            if covered or extents[0, cell] >= right or extents[2, cell] <= left:
                continue
            if extents[1, cell] >= top or extents[3, cell] <= bottom:
                continue
            first, last = starts[cell], starts[cell + 1]
            overlaps, edge = _overlap(polygon, sides, corners, half_planes, first, last, tolerance)
            if overlaps and edge < 0:
                first_cell, uniform, covered = cell, True, True
            elif overlaps:
                candidates[kept] = cell
                kept += 1
                first_cell = cell if first_cell < 0 else first_cell
                for term in range(3):
                    uniform = uniform and values[cell, term] == values[first_cell, term]
                low = high = -values[cell, 2]
                if values[cell, 0] or values[cell, 1]:
                    low, high = _depth_range(values, cell, polygon, 0, len(polygon))
                    high = min(high, _depth_range(values, cell, corners, first, last)[1])
                least = min(least, low)
                if high > most:
                    most, layer_cut = high, edge
        if first_cell < 0:
            return 0, -np.inf, -1
        if uniform:
            kept = first_kept
            for term in range(3):
                settled[0, term] += values[first_cell, term]
        else:
            open_bound += most
            if cut < 0 or most - least >= widest:
                widest, cut = most - least, layer_cut
    return kept, open_bound + _depth_range(settled, 0, polygon, 0, len(polygon))[1], cut
