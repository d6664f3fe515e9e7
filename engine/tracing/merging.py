"""Merging convex polygons where their union is convex, so that regions have few cells."""

from itertools import pairwise

from engine.partition.geometry import Corner
from engine.tracing.cells import Part, extent, size

_GRID = 1e11
"""Corners that round alike on a grid of so many steps across the plane are the same."""


def merged(polygons: list[Part], plane_size: Corner) -> list[Part]:
    """Return the polygons' hull if they fill it, or else merge them in pairs that share a whole side.

    `plane_size` is the width and the height of the whole plane.
    """
    if hull := _filled_hull(polygons, plane_size):
        return [hull]
    kept: dict[Part, None] = {}
    by_side: dict[tuple[int, ...], Part] = {}
    waiting = sorted(polygons)
    while waiting:
        polygon = waiting.pop()
        corners = [(round(x / plane_size[0] * _GRID), round(y / plane_size[1] * _GRID)) for x, y in polygon]
        sides = list(pairwise([*corners, corners[0]]))
        for start, end in sides:
            other = by_side.get((*end, *start), ())
            if other in kept and (union := _filled_hull([polygon, other], plane_size)):
                del kept[other]
                waiting.append(union)
                break
        else:
            kept[polygon] = None
            by_side.update(((*start, *end), polygon) for start, end in sides)
    return [_filled_hull([polygon], plane_size) or polygon for polygon in kept]


def _filled_hull(polygons: list[Part], plane_size: Corner) -> Part:
    """Return the convex hull of some polygons that do not overlap if they fill it, and else ()."""
    if len(hull := _hull([corner for polygon in polygons for corner in polygon], plane_size)) < 3:
        return ()
    (width, height), spare = extent(hull), size(hull) - sum(map(size, polygons))
    # One polygon's hull differs from it only where rounding made a corner turn inwards.
    return (
        hull
        if len(polygons) == 1 or spare <= 1e-13 * (width * plane_size[1] + height * plane_size[0])
        else ()
    )


def _hull(corners: list[Corner], plane_size: Corner) -> Part:
    """Return the convex hull by Andrew's monotone chain, less corners that are straight but for rounding."""
    width, height = plane_size

    def turn(a: Corner, b: Corner, c: Corner) -> float:
        return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / (width * height)

    hull: list[Corner] = []
    ordered = sorted(set(corners))
    for chain in ordered, ordered[::-1]:
        start = len(hull)
        for corner in chain:
            while len(hull) >= start + 2 and turn(hull[-2], hull[-1], corner) <= 0:
                hull.pop()
            hull.append(corner)
        hull.pop()
    for corner in hull[:]:
        at = hull.index(corner)
        before, after = hull[at - 1], hull[(at + 1) % len(hull)]
        length = abs(after[0] - before[0]) / width + abs(after[1] - before[1]) / height
        if len(hull) > 3 and turn(before, corner, after) <= 1e-14 * length:
            del hull[at]
    return tuple(hull)
