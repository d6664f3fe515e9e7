"""Piecewise-linear functions of two parameters. A sum keeps its terms as layers, each a tiling of its own."""

import heapq
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Bools, Floats, Ints
from engine.partition.cells import Cells
from engine.partition.function import SAME_VALUE, Optimum, PiecewiseFunction
from engine.partition.geometry import TOLERANCE, UNIT_SQUARE, area, clip, distances, inner_point
from engine.partition.kernels import bound_polygon
from engine.partition.pieces import Partition
from engine.partition.slices import Slice
from engine.partition.space import from_unit, to_unit
from engine.work import INLINE, Work

_HALVINGS = 10
"""Halving soon leaves few cells in a box, but never separates the two sides of a slanted boundary."""
_CENTRES_TRIED = 24


@dataclass(frozen=True, eq=False)
class _Node:
    """A convex part of the unit square, in a branch and bound."""

    polygon: Floats
    depth: int
    candidates: Ints
    """The cells that meet it, of those layers that are not one function all over it."""
    settled: Floats
    """The sum of the other layers, as one row in the form of `PlaneFunction._rows`."""
    bound: float
    """No point of it has a greater sum."""
    cut: int
    """The edge along which to divide it."""


@dataclass(frozen=True, eq=False)
class PlaneFunction(PiecewiseFunction):
    slice: Slice
    cells: Cells
    """Each cell's group is the index of its region."""
    layers: Ints
    planes: Floats
    """For each cell, (c, a, b) such that it adds c + a·u + b·v at the unit coordinates (u, v)."""

    @staticmethod
    def of(partition: Partition[Any], values: Sequence[float]) -> "PlaneFunction":
        """Return the function with a value for each region. It is NaN in the holes of an unfinished one."""
        cells = Cells.of(partition.axes, [region.cells for region in partition.regions])
        planes = np.array(values, np.float64)[cells.groups, None] * (1, 0, 0)
        for index, region in enumerate(partition.regions):
            if region.planes is not None:
                first = np.searchsorted(cells.groups, index)
                planes[first : first + len(region.cells)] = region.planes
        return PlaneFunction(partition.slice, cells, np.zeros(len(planes), np.int64), np.nan_to_num(planes))

    @classmethod
    def weighted_sum(cls, functions: Sequence[Self], weights: Floats) -> Self:
        firsts = np.cumsum([0, *(each.layers[-1] + 1 for each in functions)])
        layers = np.concatenate([each.layers + first for each, first in zip(functions, firsts, strict=False)])
        planes = np.concatenate(
            [each.planes * weight for each, weight in zip(functions, weights, strict=True)]
        )
        return cls(functions[0].slice, Cells.joined([each.cells for each in functions]), layers, planes)

    @cached_property
    def is_constant(self) -> bool:
        return not self.planes[:, 1:].any()

    def evaluate(self, points: ArrayLike) -> tuple[Floats, Bools]:
        cells, depths = self.cells.locate(points, self.layers)
        u, v = to_unit(np.reshape(points, (-1, 2)), self.slice.axes).T
        c, a, b = np.moveaxis(self.planes[cells], -1, 0)
        on_boundary = np.asarray((depths <= TOLERANCE).any(axis=0))
        return np.where(cells < 0, np.nan, c + a * u + b * v).sum(axis=0), on_boundary

    def part_at(self, points: ArrayLike) -> Ints:
        cells = self.cells.locate(points, self.layers)[0][0]
        return np.where(cells < 0, -1, self.cells.groups[cells])

    def part_optima(self, sign: int) -> Floats:
        sizes = np.diff(self.cells.starts)
        planes = np.repeat(sign * self.planes, sizes, axis=0)
        best = np.full(self.cells.groups.max() + 1, -np.inf)
        at_corners = planes[:, 0] + (planes[:, 1:] * self.cells.corners).sum(axis=1)
        np.maximum.at(best, np.repeat(self.cells.groups, sizes), at_corners)
        return sign * best

    def optimum(self, sign: int, scale: float, work: Work = INLINE) -> Optimum:
        """Branch and bound: once the node with the greatest bound is settled, nothing beats it."""
        signed = self if sign > 0 else replace(self, planes=-self.planes)
        # Among equal bounds the newest goes first, which finishes one branch before opening the next.
        order = count(0, -1)
        root = signed._root()
        queue = [(-root.bound, next(order), root)]
        best, leaves = -np.inf, []
        while queue and -queue[0][0] >= best - SAME_VALUE * scale:
            work.check()
            node = heapq.heappop(queue)[2]
            if len(node.candidates):
                for child in signed._children(node, _HALVINGS):
                    heapq.heappush(queue, (-child.bound, next(order), child))
            else:
                best = max(best, node.bound)
                leaves.append(node)
        tolerance, axes = self._tolerance(sign * best, scale), self.slice.axes
        polygons = [leaf.polygon for leaf in leaves]
        if not self.is_constant:
            near_best = (clip(leaf.polygon, leaf.settled[0] + (0, 0, best - tolerance)) for leaf in leaves)
            polygons = [polygon for polygon in near_best if len(polygon)] or polygons
        cells = tuple(from_unit(polygon, axes) for polygon in polygons)
        middle, depth = _deep_inside(polygons, to_unit(Cells.of(axes, [cells]).outlines()[0], axes))
        centre = from_unit(middle, axes)
        radii = centre - from_unit(middle - depth, axes)
        return Optimum(sign * best, tolerance, tuple(centre.tolist()), tuple(radii.tolist()), cells=cells)

    def rasterise(self, shape: Sequence[int], window: Slice | None = None, work: Work = INLINE) -> Floats:
        rows, columns = shape
        box = to_unit(from_unit([(0, 0), (1, 1)], (window or self.slice).axes), self.slice.axes)
        image = self.cells.rasterise(self.planes[:, 0], (rows, columns), box, work)
        u, v = (
            low + (high - low) * (np.arange(n) + 0.5) / n
            for (low, high), n in zip(box.T, shape[::-1], strict=True)
        )
        if not self.is_constant:
            image += self.cells.rasterise(self.planes[:, 1], (rows, columns), box, work) * u
            image += self.cells.rasterise(self.planes[:, 2], (rows, columns), box, work) * v[:, None]
        if self.slice.outline is not UNIT_SQUARE:
            image[~self.slice.allows(from_unit(np.stack(np.meshgrid(u, v), axis=-1), self.slice.axes))] = (
                np.nan
            )
        return image

    def common_refinement(self, max_cells: int, work: Work = INLINE) -> tuple[list[Floats], bool]:
        """Return convex cells that tile the plane, and whether every layer is one function on each.

        It is not where that would take more than `max_cells`. Those found are then spread over the plane.
        """
        queue = deque([self._root()])
        polygons: list[Floats] = []
        while queue and len(polygons) + len(queue) <= max_cells:
            work.check()
            node = queue.popleft()
            if len(node.candidates):
                queue.extend(self._children(node, halvings=0))
            else:
                polygons.append(node.polygon)
        polygons += [node.polygon for node in queue]
        return [from_unit(polygon, self.slice.axes) for polygon in polygons], not queue

    @cached_property
    def _rows(self) -> Floats:
        """The planes as the kernel takes them: (a, b, −c), the half-plane where the value is positive."""
        return np.ascontiguousarray(self.planes[:, [1, 2, 0]] * (1, 1, -1))

    def _root(self) -> _Node:
        return self._node(self.slice.outline, 0, np.arange(len(self.layers)), np.zeros((1, 3)))

    def _children(self, node: _Node, halvings: int) -> Iterator[_Node]:
        """Cut a node in half while it is shallow, and then along an edge of a cell."""
        if node.depth < halvings:
            axis = node.depth % 2
            a, b, c = 1.0 - axis, float(axis), float(node.polygon[:, axis].mean())
        else:
            a, b, c = self.cells.half_planes[node.cut].tolist()
        for side in (a, b, c), (-a, -b, -c):
            if len(polygon := clip(node.polygon, side)):
                child = self._node(polygon, node.depth + 1, node.candidates.copy(), node.settled.copy())
                if child.bound > -np.inf:
                    yield child

    def _node(self, polygon: Floats, depth: int, candidates: Ints, settled: Floats) -> _Node:
        cells = self.cells
        packed = cells.corners, cells.half_planes, cells.starts, cells.extents, self.layers, self._rows
        kept, bound, cut = bound_polygon(polygon, candidates, *packed, settled, TOLERANCE)
        return _Node(polygon, depth, candidates[:kept].copy(), settled, bound, cut)


def _deep_inside(polygons: list[Floats], border: Floats) -> tuple[Floats, float]:
    """Of the middles of the largest polygons, return the farthest from the border, and its distance."""
    middles = [inner_point(each) for each in sorted(polygons, key=area, reverse=True)[:_CENTRES_TRIED]]
    depths = [float(distances(middle, border).min()) if len(border) else 0.0 for middle in middles]
    return middles[int(np.argmax(depths))], max(depths)
