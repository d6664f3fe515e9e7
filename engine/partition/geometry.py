"""Convex polygons, one at a time and packed by the thousand. Corners run anticlockwise."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.partition.family import Axis, Partition, Point

TOLERANCE = 1e-10
"""Anything thinner than this share of the axes' ranges is a boundary, not a piece."""

_PARALLEL = 1e-7
"""Edges whose angles and offsets differ by less lie on one line. Short edges have rough angles."""


def box(axes: Sequence[Axis]) -> Floats:
    across, up = axes
    corners = [(across.low, up.low), (across.high, up.low), (across.high, up.high), (across.low, up.high)]
    return np.array(corners, np.float64)


def clamped(axes: Sequence[Axis], point: Point) -> Point:
    """The nearest point within the axes' ranges."""
    return tuple(min(max(value, axis.low), axis.high) for value, axis in zip(point, axes, strict=True))


def area(polygon: Floats) -> float:
    # Measured from one corner, since a tiny polygon far from the origin would lose its digits.
    x, y = (polygon - polygon[0]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def inner_point(polygon: Floats) -> Floats:
    """Near the middle. Uneven weights keep it off the round numbers and diagonals where ties tend to lie."""
    point: Floats = np.average(polygon, axis=0, weights=np.sqrt(np.arange(len(polygon)) + 30))
    return point


def clip(polygon: Floats, line: Sequence[float]) -> Floats:
    """The part where a·x + b·y ≥ c, for the line (a, b, c). It has no corners if nothing is left."""
    a, b, c = line
    corners = [(x, y, a * x + b * y - c) for x, y in polygon.tolist()]
    kept = []
    for (x, y, side), (next_x, next_y, next_side) in zip(corners, corners[1:] + corners[:1], strict=True):
        if side >= 0:
            kept.append((x, y))
        if side < 0 < next_side or next_side < 0 < side:
            share = side / (side - next_side)
            kept.append((x + share * (next_x - x), y + share * (next_y - y)))
    return np.array(kept, np.float64).reshape(-1, 2)


def chords(lines: Floats, axes: Sequence[Axis]) -> Floats:
    """Where each line (a, b, c) enters and leaves the box, as [line, end, axis]. NaN if it misses it."""
    normals = lines[:, :2]
    foot = normals * (lines[:, 2] / (normals**2).sum(axis=1))[:, None]
    along = normals[:, ::-1] * (-1, 1)
    low, high = box(axes)[[0, 2]]
    with np.errstate(divide="ignore", invalid="ignore"):
        walls = np.stack([(low - foot) / along, (high - foot) / along])
        # NaN marks a line that runs along a wall, which that pair of walls does not limit.
        reach = np.column_stack([np.fmax(*walls.min(axis=0).T), np.fmin(*walls.max(axis=0).T)])
    reach[~(reach[:, 0] < reach[:, 1])] = np.nan
    ends: Floats = foot[:, None] + reach[:, :, None] * along[:, None]
    return ends


def distances(point: Floats, segments: Floats) -> Floats:
    """From a point to each of the segments [segment, end, axis]."""
    offset, step = point - segments[:, 0], segments[:, 1] - segments[:, 0]
    share = np.clip((offset * step).sum(axis=1) / (step**2).sum(axis=1), 0, 1)
    gaps: Floats = np.hypot(*(offset - share[:, None] * step).T)
    return gaps


def to_unit(points: Floats | Point, axes: Sequence[Axis]) -> Floats:
    """In coordinates that make the box the unit square, so that one tolerance suits both axes."""
    low, high = box(axes)[[0, 2]]
    scaled: Floats = (np.asarray(points) - low) / (high - low)
    return scaled


def from_unit(points: Floats, axes: Sequence[Axis]) -> Floats:
    low, high = box(axes)[[0, 2]]
    scaled: Floats = low + points * (high - low)
    return scaled


@dataclass(frozen=True, eq=False)
class Cells:
    """Convex polygons in a box, each with an owner. Cell c has the corners `starts[c]:starts[c + 1]`."""

    axes: tuple[Axis, ...]
    corners: Floats
    """In unit coordinates. Edge e runs from corner e to the next corner of its cell."""
    starts: Ints
    owners: Ints

    @staticmethod
    def of(axes: tuple[Axis, ...], groups: Sequence[Sequence[Floats]]) -> "Cells":
        """Pack a group of polygons for each owner."""
        polygons = [polygon for group in groups for polygon in group]
        corners = to_unit(np.concatenate([np.empty((0, 2)), *polygons]), axes)
        starts = np.cumsum([0, *map(len, polygons)], dtype=np.int64)
        owners = np.repeat(np.arange(len(groups), dtype=np.int64), [len(group) for group in groups])
        return Cells(axes, corners, starts, owners)

    @staticmethod
    def of_regions(partition: Partition[Any]) -> "Cells":
        """Each cell's owner is its region's index."""
        return Cells.of(partition.axes, [region.cells for region in partition.regions])

    @staticmethod
    def stacked(layers: Sequence["Cells"]) -> "Cells":
        """Several tilings of one box. Each cell's owner is its layer's index."""
        sizes = np.concatenate([[0], *(np.diff(layer.starts) for layer in layers)])
        owners = np.repeat(np.arange(len(layers), dtype=np.int64), [len(layer.owners) for layer in layers])
        corners = np.concatenate([layer.corners for layer in layers])
        return Cells(layers[0].axes, corners, np.cumsum(sizes, dtype=np.int64), owners)

    @cached_property
    def ends(self) -> Floats:
        """Where each edge ends."""
        following = np.arange(1, len(self.corners) + 1)
        following[self.starts[1:] - 1] = self.starts[:-1]
        return self.corners[following]

    @cached_property
    def lines(self) -> Floats:
        """Each edge as (a, b, c), with a·x + b·y − c the distance inwards. A mere speck limits nothing."""
        step = self.ends - self.corners
        length = np.hypot(*step.T)
        normal = step[:, ::-1] * (-1, 1) / np.maximum(length, TOLERANCE)[:, None]
        lines = np.column_stack([normal, (normal * self.corners).sum(axis=1)])
        lines[length < TOLERANCE] = 0, 0, -1
        return lines

    @cached_property
    def extents(self) -> Floats:
        """Four rows: each cell's least x, least y, greatest x and greatest y."""
        low, high = (extreme.reduceat(self.corners, self.starts[:-1]) for extreme in (np.minimum, np.maximum))
        return np.ascontiguousarray(np.hstack([low, high]).T)

    def holding(self, point: Point) -> tuple[Ints, Floats]:
        """The cells that hold the point, edges included, and how deep inside each it lies."""
        x, y = to_unit(point, self.axes)
        left, bottom, right, top = self.extents
        near = np.flatnonzero(
            (left <= x + TOLERANCE)
            & (right >= x - TOLERANCE)
            & (bottom <= y + TOLERANCE)
            & (top >= y - TOLERANCE)
        )
        sizes = self.starts[near + 1] - self.starts[near]
        firsts = np.cumsum(sizes) - sizes
        edges = np.repeat(self.starts[near] - firsts, sizes) + np.arange(sizes.sum())
        depths = np.minimum.reduceat(self.lines[edges] @ (x, y, -1), firsts)
        inside = depths >= -TOLERANCE
        return near[inside], depths[inside]

    def owner_at(self, point: Point) -> int | None:
        cells, depths = self.holding(point)
        return int(self.owners[cells[depths.argmax()]]) if len(cells) else None

    def outlines(self) -> tuple[Floats, Ints]:
        """Every owner's border without inner edges: segments as [segment, end, axis], and their owners.

        Cells meet at T-junctions, so edges cannot be paired off. Instead each line is swept: two cells
        run along a shared stretch in opposite directions and cancel, and what remains is the border.
        """
        step = self.ends - self.corners
        real = np.hypot(*step.T) >= TOLERANCE
        tails, heads, step = self.corners[real], self.ends[real], step[real]
        owners = np.repeat(self.owners, np.diff(self.starts))[real]
        # Angles wrap at 1 radian, where no edge is likely to lie, rather than on the horizontal.
        angles = (np.arctan2(step[:, 1], step[:, 0]) - 1) % np.pi + 1
        bundles = _clusters(owners, angles)
        lengths = np.hypot(*step.T)
        angles = (np.bincount(bundles, angles * lengths) / np.bincount(bundles, lengths))[bundles]
        along = np.column_stack([np.cos(angles), np.sin(angles)])
        lines = _clusters(bundles, along[:, 0] * tails[:, 1] - along[:, 1] * tails[:, 0])

        points = np.concatenate([tails, heads])
        positions = (points * np.tile(along, (2, 1))).sum(axis=1)
        order = np.lexsort((positions, np.tile(lines, 2)))
        cover = np.cumsum(np.repeat([1, -1], len(tails))[order])
        border = np.flatnonzero((cover[:-1] != 0) & (np.diff(positions[order]) > TOLERANCE))
        segments = np.stack([points[order[border]], points[order[border + 1]]], axis=1)
        return from_unit(segments, self.axes), np.tile(owners, 2)[order[border]]


def _clusters(groups: Ints, values: Floats) -> Ints:
    """Number the runs of nearly equal values within each group."""
    order = np.lexsort((values, groups))
    fresh = np.zeros(len(order), np.bool_)
    fresh[1:] = (np.diff(groups[order]) != 0) | (np.diff(values[order]) > _PARALLEL)
    numbers = np.empty(len(order), np.int64)
    numbers[order] = np.cumsum(fresh)
    return numbers
