"""Convex polygons and half-planes.

A polygon lists its corners anticlockwise. A half-plane (a, b, c) is the set where a·x + b·y ≥ c.
"""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats

Corner = tuple[float, float]
Polygon = tuple[Corner, ...]
HalfPlane = Sequence[float]

TOLERANCE = 1e-10
"""Anything thinner than this share of the axes' ranges is a boundary, not a piece."""

UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float64)


def area(polygon: Floats) -> float:
    # Measured from one corner, since a tiny polygon far from the origin would lose its digits.
    x, y = (polygon - polygon[0]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def inner_point(polygon: Floats) -> Floats:
    """Return a point near the middle. Uneven weights keep it off the round numbers where ties lie."""
    point: Floats = np.average(polygon, axis=0, weights=np.sqrt(np.arange(len(polygon)) + 30))
    return point


def split(polygon: Polygon, half_plane: HalfPlane, tolerance: float = 0) -> tuple[Polygon, Polygon]:
    """Return the parts inside and outside a half-plane. Corners within `tolerance` lie on its edge.

    It works on tuples, which for a few corners are far quicker than arrays.
    """
    a, b, c = half_plane
    sides = [a * x + b * y - c for x, y in polygon]
    if min(sides) >= -tolerance:
        return polygon, ()
    if max(sides) <= tolerance:
        return (), polygon
    inside, outside = [], []
    (last_x, last_y), last_side = polygon[-1], sides[-1]
    for (x, y), side in zip(polygon, sides, strict=True):
        if min(side, last_side) < -tolerance and max(side, last_side) > tolerance:
            share = last_side / (last_side - side)
            crossing = last_x + share * (x - last_x), last_y + share * (y - last_y)
            inside.append(crossing)
            outside.append(crossing)
        if side >= -tolerance:
            inside.append((x, y))
        if side <= tolerance:
            outside.append((x, y))
        last_x, last_y, last_side = x, y, side
    return tuple(inside), tuple(outside)


def clip(polygon: Floats, half_plane: HalfPlane) -> Floats:
    """Return the part of a polygon inside a half-plane. It has no corners if nothing is left."""
    return np.array(split(polygon.tolist(), half_plane)[0], np.float64).reshape(-1, 2)


def chords(lines: Floats, low: Floats, high: Floats) -> Floats:
    """Return where each line (a, b, c) enters and leaves a box, as [line, end, axis]. NaN if it misses."""
    normals = lines[:, :2]
    foot = normals * (lines[:, 2] / (normals**2).sum(axis=1))[:, None]
    along = normals[:, ::-1] * (-1, 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        walls = np.stack([(low - foot) / along, (high - foot) / along])
        # NaN marks a line that runs along a wall, which that pair of walls does not limit.
        reach = np.column_stack([np.fmax(*walls.min(axis=0).T), np.fmin(*walls.max(axis=0).T)])
    reach[~(reach[:, 0] < reach[:, 1])] = np.nan
    ends: Floats = foot[:, None] + reach[:, :, None] * along[:, None]
    return ends


def distances(point: Floats, segments: Floats) -> Floats:
    """Return the distance from a point to each of the segments [segment, end, axis]."""
    offset, step = point - segments[:, 0], segments[:, 1] - segments[:, 0]
    share = np.clip((offset * step).sum(axis=1) / (step**2).sum(axis=1), 0, 1)
    gaps: Floats = np.hypot(*(offset - share[:, None] * step).T)
    return gaps
