"""Convex polygons in doubles, for the plane's kernel.

A polygon is the first rows of an array. A row (x, y, a, b, c) is a corner, and the edge that leaves it
anticlockwise as the half-plane a·x + b·y ≥ c with a² + b² = 1. Edges keep the lines that made them, so a
short edge is as accurate as a long one.
"""

import numpy as np

from engine.arrays import Floats
from engine.compiling import helper

HalfPlane = tuple[float, float, float]

X, Y, A, B, C, COLUMNS = range(6)
MAX_CORNERS = 24


@helper
def edge_of(polygon: Floats, corner: int) -> HalfPlane:
    return polygon[corner, A], polygon[corner, B], polygon[corner, C]


@helper
def extremes(polygon: Floats, corners: int, half_plane: HalfPlane) -> tuple[float, float]:
    """Return the least and the greatest of a·x + b·y − c over the polygon."""
    (a, b, c), least, greatest = half_plane, np.inf, -np.inf
    for corner in range(corners):
        side = a * polygon[corner, X] + b * polygon[corner, Y] - c
        least, greatest = min(least, side), max(greatest, side)
    return least, greatest


@helper
def area(polygon: Floats, corners: int) -> float:
    """Return the area, by the shoelace formula."""
    twice, x, y = 0.0, polygon[0, X], polygon[0, Y]
    for corner in range(2, corners):
        twice += (polygon[corner - 1, X] - x) * (polygon[corner, Y] - y)
        twice -= (polygon[corner, X] - x) * (polygon[corner - 1, Y] - y)
    return twice / 2


@helper
def copy_polygon(source: Floats, corners: int, target: Floats) -> None:
    for corner in range(corners):
        for column in range(COLUMNS):
            target[corner, column] = source[corner, column]


@helper
def clip(polygon: Floats, corners: int, half_plane: HalfPlane, tolerance: float, scratch: Floats) -> int:
    """Cut a polygon to a half-plane in place (Sutherland–Hodgman), and return its new number of corners.

    Corners within `tolerance` of the line are on it. A result of over MAX_CORNERS corners is not stored.
    """
    least, greatest = extremes(polygon, corners, half_plane)
    if greatest <= tolerance:
        return 0
    if least >= -tolerance:
        return corners
    (a, b, c), kept = half_plane, 0
    for corner in range(corners):
        following = corner + 1 if corner + 1 < corners else 0
        x, y = polygon[corner, X], polygon[corner, Y]
        next_x, next_y = polygon[following, X], polygon[following, Y]
        side, next_side = a * x + b * y - c, a * next_x + b * next_y - c
        edge = edge_of(polygon, corner)
        if side >= -tolerance:
            leaves_here = side <= tolerance < -next_side
            scratch[kept, X], scratch[kept, Y] = x, y
            scratch[kept, A], scratch[kept, B], scratch[kept, C] = half_plane if leaves_here else edge
            kept += 1
        if min(side, next_side) < -tolerance and max(side, next_side) > tolerance:
            share = side / (side - next_side)
            scratch[kept, X], scratch[kept, Y] = x + share * (next_x - x), y + share * (next_y - y)
            scratch[kept, A], scratch[kept, B], scratch[kept, C] = half_plane if side > 0 else edge
            kept += 1
    if kept <= MAX_CORNERS:
        copy_polygon(scratch, kept, polygon)
    return kept


@helper
def share_a_line(one: Floats, corners: int, other: Floats, other_corners: int, tolerance: float) -> bool:
    """Return whether two polygons have edges that face each other across one line."""
    for edge in range(corners):
        a, b, c = edge_of(one, edge)
        for facing in range(other_corners):
            parallel = abs(a + other[facing, A]) + abs(b + other[facing, B]) < 1e-9
            if parallel and abs(c + other[facing, C]) < 100 * tolerance:
                return True
    return False
