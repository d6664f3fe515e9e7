"""Several instances' utilities over one plane: where their sum is greatest, and their common refinement."""

import heapq
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from engine.arrays import Floats, Ints
from engine.partition.family import Point
from engine.partition.geometry import TOLERANCE, Cells, clip, from_unit
from engine.partition.kernels import narrow
from engine.partition.steps import SAME_VALUE
from engine.work import Work

_HALVINGS = 10
"""Halving soon leaves few cells in a box, but never separates the two sides of a slanted boundary."""

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float64)


@dataclass(frozen=True, eq=False)
class Surface:
    """One instance's utility over the plane."""

    cells: Cells
    values: Floats
    """One for each cell."""


@dataclass(frozen=True, eq=False)
class _Node:
    """A convex part of the unit square."""

    polygon: Floats
    depth: int
    candidates: Ints
    """The cells that meet it, of those layers whose value varies on it."""
    settled: float
    """The weighted sum of the other layers' values."""
    bound: float
    """No point of it has a greater sum."""
    cut: int


class Overlay:
    """Surfaces laid one on another. Searches take a weight for each layer, and skip those of weight 0."""

    def __init__(self, layers: Sequence[Surface]) -> None:
        self.cells = Cells.stacked([layer.cells for layer in layers])
        self.values = np.concatenate([layer.values for layer in layers])
        self.layer_count = len(layers)

    def at(self, point: Point) -> tuple[Floats, Floats]:
        """Each layer's value at a point, and how deep inside its cell the point lies."""
        cells, depths = self.cells.holding(point)
        order = np.argsort(depths)
        values, deepest = np.full(self.layer_count, np.nan), np.zeros(self.layer_count)
        # Of several cells of one layer, the last to be written is the deepest.
        layers = self.cells.owners[cells[order]]
        values[layers], deepest[layers] = self.values[cells[order]], depths[order]
        return values, deepest

    def highest(self, weights: Floats, scale: float, work: Work) -> tuple[float, list[Floats]]:
        """The greatest weighted sum on any area, and convex cells that make up all the area that has it.

        Branch and bound, best first: once the node with the greatest bound is constant, nothing beats it.
        """
        # Among equal bounds the newest goes first, which finishes one branch before opening the next.
        order = count(0, -1)
        root = self._root(weights)
        queue = [(-root.bound, next(order), root)]
        best, polygons = -np.inf, []
        while queue and -queue[0][0] >= best - SAME_VALUE * scale:
            work.check()
            node = heapq.heappop(queue)[2]
            if len(node.candidates):
                for child in self._children(node, weights, _HALVINGS):
                    heapq.heappush(queue, (-child.bound, next(order), child))
            else:
                best = max(best, node.bound)
                polygons.append(node.polygon)
        return best, [from_unit(polygon, self.cells.axes) for polygon in polygons]

    def refine(self, weights: Floats, budget: int, work: Work) -> tuple[list[Floats], bool]:
        """Convex cells that tile the box, and whether every layer is constant on each.

        It is not when that would take more than `budget` cells. Those found are then spread over the box.
        """
        queue = deque([self._root(weights)])
        polygons: list[Floats] = []
        while queue and len(polygons) + len(queue) <= budget:
            work.check()
            node = queue.popleft()
            if len(node.candidates):
                queue.extend(self._children(node, weights, halvings=0))
            else:
                polygons.append(node.polygon)
        polygons += [node.polygon for node in queue]
        return [from_unit(polygon, self.cells.axes) for polygon in polygons], not queue

    def _root(self, weights: Floats) -> _Node:
        return self._node(_SQUARE, 0, np.flatnonzero(weights[self.cells.owners]), 0.0, weights)

    def _children(self, node: _Node, weights: Floats, halvings: int) -> Iterator[_Node]:
        if node.depth < halvings:
            axis = node.depth % 2
            a, b, c = 1.0 - axis, float(axis), float(node.polygon[:, axis].mean())
        else:
            a, b, c = self.cells.lines[node.cut].tolist()
        for line in (a, b, c), (-a, -b, -c):
            child = self._node(
                clip(node.polygon, line), node.depth + 1, node.candidates.copy(), node.settled, weights
            )
            if child.bound > -np.inf:
                yield child

    def _node(self, polygon: Floats, depth: int, candidates: Ints, settled: float, weights: Floats) -> _Node:
        cells = self.cells
        packed = cells.corners, cells.lines, cells.starts, cells.extents, cells.owners
        kept, newly_settled, open_most, cut = narrow(
            polygon, candidates, *packed, self.values, weights, TOLERANCE
        )
        settled += newly_settled
        return _Node(polygon, depth, candidates[:kept].copy(), settled, settled + open_most, cut)
