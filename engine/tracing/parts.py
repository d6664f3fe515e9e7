"""Convex parts of a range or of a box, as plain tuples, which are quick to make and to send."""

from itertools import pairwise

from engine.partition.geometry import Corner as Place
from engine.partition.space import Parameter as Axis

Part = tuple[Place, ...]
"""The two ends of an interval, or the corners of a polygon in anticlockwise order."""
HalfPlane = tuple[float, float, float]
"""(c, a, b), for the points where c + a·x + b·y ≥ 0."""

_OFF_CENTRE = 0.4714045207910317
"""√2/3. Ties lie on round numbers, so no probe does."""


def whole(axes: tuple[Axis, ...]) -> Part:
    (left, right), *up = ((float(axis.low), float(axis.high)) for axis in axes)
    if not up:
        return (left, 0.0), (right, 0.0)
    [(bottom, top)] = up
    return (left, bottom), (right, bottom), (right, top), (left, top)


def size(part: Part) -> float:
    """The length or the area."""
    x, y = part[0]
    if len(part) == 2:
        return part[1][0] - x
    return sum((a - x) * (d - y) - (b - y) * (c - x) for (a, b), (c, d) in pairwise(part[1:])) / 2


def middle(part: Part) -> Place:
    """A point well inside, and in general position."""
    if len(part) == 2:
        return part[0][0] + _OFF_CENTRE * size(part), 0.0
    return mixture(part, [(30 + place) ** 0.5 for place in range(len(part))])


def mixture(part: Part, weights: list[float]) -> Place:
    """The weighted mean of the corners."""
    (x, y), total = part[0], sum(weights)
    across = sum(weight * (corner[0] - x) for weight, corner in zip(weights, part, strict=True))
    up = sum(weight * (corner[1] - y) for weight, corner in zip(weights, part, strict=True))
    return x + across / total, y + up / total


def split(polygon: Part, line: HalfPlane, thin: float = 0) -> tuple[Part, Part]:
    """What lies inside a half-plane and what outside. Corners within `thin` of its edge lie on it."""
    c, a, b = line
    sides = [c + a * x + b * y for x, y in polygon]
    if min(sides) >= -thin:
        return polygon, ()
    if max(sides) <= thin:
        return (), polygon
    inside, outside = [], []
    (last_x, last_y), last = polygon[-1], sides[-1]
    for (x, y), side in zip(polygon, sides, strict=True):
        if min(side, last) < -thin and max(side, last) > thin:
            share = last / (last - side)
            crossing = last_x + share * (x - last_x), last_y + share * (y - last_y)
            inside.append(crossing)
            outside.append(crossing)
        if side >= -thin:
            inside.append((x, y))
        if side <= thin:
            outside.append((x, y))
        last_x, last_y, last = x, y, side
    return tuple(inside), tuple(outside)


def extent(part: Part) -> Place:
    """The width and the height."""
    across, up = zip(*part, strict=True)
    return max(across) - min(across), max(up) - min(up)


def halves(part: Part, box: Part) -> tuple[Part, Part]:
    """Cut a part across the direction in which it is longest, as a share of the box."""
    if len(part) == 2:
        centre = (part[0][0] + part[1][0]) / 2, 0.0
        return (part[0], centre), (centre, part[1])
    (width, height), (box_width, box_height) = extent(part), extent(box)
    if width / box_width >= height / box_height:
        return split(part, (-min(x for x, _ in part) - width / 2, 1.0, 0.0))
    return split(part, (-min(y for _, y in part) - height / 2, 0.0, 1.0))


def thickness(part: Part, box: Part) -> float:
    """Roughly the least width of a part, as a share of the box."""
    share = size(part) / size(box)
    if len(part) == 2:
        return share
    return share / (max(own / full for own, full in zip(extent(part), extent(box), strict=True)) or 1)
