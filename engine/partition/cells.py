"""Thousands of convex polygons, packed into arrays for searching, outlining and rasterising."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.partition import kernels
from engine.partition.geometry import TOLERANCE
from engine.partition.space import Parameter, from_unit, to_unit
from engine.work import INLINE, Work

_PARALLEL = 1e-7
"""Edges whose angles and offsets differ by less lie on one line. Short edges have rough angles."""
_EDGES_AT_ONCE = 50_000
_PIXEL_CENTRE = 0.5 + np.array([np.sqrt(2), np.e]) * 1e-5
"""Where a pixel is read. Boundaries often pass through the true centre, and rounding would then decide."""


@dataclass(frozen=True, eq=False)
class Cells:
    """Convex polygons in a plane, each in a group. Cell c has the corners `starts[c]:starts[c + 1]`."""

    axes: tuple[Parameter, ...]
    corners: Floats
    """In unit coordinates. Edge e runs from corner e to the next corner of its cell."""
    starts: Ints
    groups: Ints

    @staticmethod
    def of(axes: tuple[Parameter, ...], groups: Sequence[Sequence[Floats]]) -> "Cells":
        """Pack some groups of polygons."""
        polygons = [polygon for group in groups for polygon in group]
        corners = to_unit(np.concatenate([np.empty((0, 2)), *polygons]), axes)
        starts = np.cumsum([0, *map(len, polygons)], dtype=np.int64)
        indices = np.repeat(np.arange(len(groups), dtype=np.int64), [len(group) for group in groups])
        return Cells(axes, corners, starts, indices)

    @staticmethod
    def joined(parts: Sequence["Cells"]) -> "Cells":
        """Put several packs into one, keeping each cell's group."""
        sizes = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
        corners, groups = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("corners", "groups")
        )
        return Cells(parts[0].axes, corners, np.cumsum(sizes, dtype=np.int64), groups)

    @cached_property
    def ends(self) -> Floats:
        """Where each edge ends."""
        following = np.arange(1, len(self.corners) + 1)
        following[self.starts[1:] - 1] = self.starts[:-1]
        return self.corners[following]

    @cached_property
    def half_planes(self) -> Floats:
        """Each edge as (a, b, c), scaled so that a·x + b·y − c is the distance inwards.

        An edge shorter than the tolerance gets a half-plane that holds everything.
        """
        step = self.ends - self.corners
        length = np.hypot(*step.T)
        normal = step[:, ::-1] * (-1, 1) / np.maximum(length, TOLERANCE)[:, None]
        half_planes = np.column_stack([normal, (normal * self.corners).sum(axis=1)])
        half_planes[length < TOLERANCE] = 0, 0, -1
        return half_planes

    @cached_property
    def extents(self) -> Floats:
        """Four rows: each cell's least x, least y, greatest x and greatest y."""
        low, high = (extreme.reduceat(self.corners, self.starts[:-1]) for extreme in (np.minimum, np.maximum))
        return np.ascontiguousarray(np.hstack([low, high]).T)

    def locate(self, points: ArrayLike, layers: Ints) -> tuple[Ints, Floats]:
        """Return the cell that holds each point, or −1, and how deep inside it lies, as [layer, point].

        `layers` says for each cell which tiling of the plane it belongs to.
        """
        shares = to_unit(np.reshape(points, (-1, 2)), self.axes)
        order = np.argsort(shares[:, 0])
        shape = int(layers.max(initial=0)) + 1, len(shares)
        cells, depths = np.full(shape, -1), np.full(shape, -TOLERANCE)
        packed = self.half_planes, self.starts, self.extents, layers
        kernels.locate(shares[order], *packed, TOLERANCE, cells, depths)
        back = np.argsort(order)
        return cells[:, back], depths[:, back]

    def rasterise(
        self, values: Floats, shape: tuple[int, int], window: Floats, work: Work = INLINE
    ) -> Floats:
        """Return at each pixel's centre the sum of the values of the cells there. Row 0 is the lowest.

        The image has `shape` (rows, columns), and `window` holds its low and high corner in unit coordinates.
        """
        low, high = window
        scale = shape[::-1] / (high - low)
        edge_values = np.repeat(values.astype(np.float64), np.diff(self.starts))
        changes = np.zeros(shape)
        for first in range(0, len(edge_values), _EDGES_AT_ONCE):
            work.check()
            part = slice(first, first + _EDGES_AT_ONCE)
            tails, heads = ((ends[part] - low) * scale - _PIXEL_CENTRE for ends in (self.corners, self.ends))
            kernels.add_edges(tails, heads, edge_values[part], changes)
        return changes.cumsum(axis=1)

    def outlines(self) -> tuple[Floats, Ints]:
        """Return each group's border without inner edges: segments as [segment, end, axis], and their groups.

        Cells meet at T-junctions, so edges cannot be paired off. Instead each line is swept: two cells
        run along a shared stretch in opposite directions and cancel, and what remains is the border.
        """
        step = self.ends - self.corners
        long = np.hypot(*step.T) >= TOLERANCE
        tails, heads, step = self.corners[long], self.ends[long], step[long]
        groups = np.repeat(self.groups, np.diff(self.starts))[long]
        # Angles wrap at 1 radian, where no edge is likely to lie, rather than on the horizontal.
        angles = (np.arctan2(step[:, 1], step[:, 0]) - 1) % np.pi + 1
        bundles = _clusters(groups, angles)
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
        return from_unit(segments, self.axes), np.tile(groups, 2)[order[border]]


def _clusters(groups: Ints, values: Floats) -> Ints:
    """Number the runs of nearly equal values within each group."""
    order = np.lexsort((values, groups))
    starts_run = np.zeros(len(order), np.bool_)
    starts_run[1:] = (np.diff(groups[order]) != 0) | (np.diff(values[order]) > _PARALLEL)
    numbers = np.empty(len(order), np.int64)
    numbers[order] = np.cumsum(starts_run)
    return numbers
