"""Finding every alignment that is optimal on some area of a box, by aligning at the corners of cells.

An alignment's score is a plane over the box, and the optimal score is the highest of them. Take the cells
of the planes known so far and align at every new corner. Once no corner yields a new plane, each known
alignment is optimal at all corners of its cell, and so, by convexity, throughout it.

A point is three whole numbers (X, Y, W), and stands for (X/W, Y/W).
"""

from collections.abc import Callable, Sequence

import numpy as np

from engine.alignment.bands import Bands, find_bands
from engine.alignment.checkpoints import CELLS_PER_CALL
from engine.alignment.envelope import W, X, Y, add_planes, box_polygon, unseen_rows
from engine.alignment.lanes import GAPS
from engine.alignment.scoring import OPEN_BELOW_EXTEND, SCORE_LIMIT, EncodedPair
from engine.alignment.traceback import Alignment, Tracebacks, align
from engine.alignment.vectors import LANES
from engine.arrays import Ints
from engine.errors import InputError
from engine.work import THREADS, Work

_MAX_POINTS_PER_ROUND = 512
_MAX_LONG_TASKS = 4
"""Each holds over 100 MB of a long pair's table."""
_GRID_SHARES, _GRID_PARTS = (0, 2, 6, 24), 24
"""The first points are a grid at these 24ths of each axis, since regions crowd where costs are low."""
_MIN_BANDED_CELLS, _MIN_BANDED_PLANES = 8_000, 8
"""With a smaller table, or fewer alignments on the grid, finding bands takes longer than it saves."""


class CornerSearch:
    """The envelope of the alignments found so far. Cell i is `corners[starts[i]:starts[i + 1]]`."""

    def __init__(self, problem: EncodedPair, basis: Sequence[Sequence[int]], box: Sequence[int]) -> None:
        """At a point, the features' weights are `point @ basis`. `box` is (left, right, bottom, top)."""
        self.problem, self._box = problem, box_polygon(*box)
        length = len(problem.first) + len(problem.second) + 2
        extent = (max(map(abs, box[:2])), max(map(abs, box[2:])), 1)
        self._largest_score = sum(
            abs(weight) * far * max(bound, length)
            for row, far in zip(basis, extent, strict=True)
            for weight, bound in zip(row, problem.feature_bounds, strict=True)
        )
        self._check_overflow(_GRID_PARTS)
        self._basis = np.array(basis, np.int64)
        self._gap_is_a_cost = -basis[X][GAPS], -basis[Y][GAPS], basis[W][GAPS]
        """The half-plane that is searched."""
        self._grid_lines = [
            [low * _GRID_PARTS + (high - low) * share for share in _GRID_SHARES]
            for low, high in (box[:2], box[2:])
        ]
        self._bands: Bands | None = None
        self._planes = self._seen_planes = self._tried = np.empty((0, 3), np.int64)
        self.alignments: list[Alignment] = []
        self.starts, self.corners = np.zeros(1, np.int64), self._box[:0]

    def search_box(self, work: Work, partial_result: Callable[[], object]) -> None:
        """Complete the envelope on the box. `partial_result` is offered after each round."""
        grid = np.array([(x, y, _GRID_PARTS) for x in self._grid_lines[0] for y in self._grid_lines[1]])
        weights = grid @ self._basis
        if weights[:, GAPS].min() == 0 < weights[:, GAPS].max() or weights[:, GAPS].min() > 0:
            raise InputError(f"{OPEN_BELOW_EXTEND}, which leaves no range here.")
        self._align_at(_lowest_terms(grid[weights[:, GAPS] <= 0]), work)
        if self.problem.cells >= _MIN_BANDED_CELLS and len(self._planes) >= _MIN_BANDED_PLANES:
            work.partial(partial_result)
            self._bands = find_bands(self.problem, weights, self._planes @ grid.T, work)
        self._try_corners(work, partial_result, on_line=False)

    def search_line(self, work: Work, partial_result: Callable[[], object]) -> None:
        """Complete the envelope on the line y = 0, for x from 0 to 1."""
        self._align_at(np.array([(0, 0, 1), *((1, 0, parts) for parts in range(1, LANES))]), work)
        self._try_corners(work, partial_result, on_line=True)

    def _try_corners(self, work: Work, partial_result: Callable[[], object], on_line: bool) -> None:
        """Align at the corners that have not been tried, in rounds, until there are none."""
        is_long, share = self.problem.cells > CELLS_PER_CALL, 0.0
        per_round = LANES * min(THREADS, _MAX_LONG_TASKS) if is_long else _MAX_POINTS_PER_ROUND
        while True:
            work.partial(partial_result)
            corners = self.corners[self.corners[:, Y] == 0] if on_line else self.corners
            pending = corners[unseen_rows(self._tried, corners), : W + 1]
            if not len(pending):
                return
            # Tried corners keep bringing new ones, so the plain share would run far ahead.
            share = max(share, (len(self._tried) / (len(self._tried) + len(pending))) ** 4)
            work.report(
                share, f"Regions so far: {len(self.alignments):,}; corners to check: {len(pending):,}"
            )
            # A part-filled batch costs as much as a full one, and the next round may fill it.
            points = pending[np.lexsort(pending.T)[: min(per_round, len(pending) // LANES * LANES or LANES)]]
            if is_long:
                points = np.concatenate([points, self._points_on_edges(points)[: -len(points) % LANES]])
            self._align_at(points, work)

    def _points_on_edges(self, corners: Ints) -> Ints:
        """Return an untried point on each edge that ends at one of these corners. They fill spare lanes."""
        following = np.arange(1, len(self.corners) + 1)
        following[self.starts[1:] - 1] = self.starts[:-1]
        ends = self.corners[:, : W + 1]
        given = (ends[:, np.newaxis] == corners).all(axis=2).any(axis=1)
        points = _lowest_terms((ends + ends[following])[given | given[following]])
        return points[unseen_rows(self._tried, points)]

    def _align_at(self, points: Ints, work: Work) -> None:
        """Align at some points, and add the alignments whose planes are new to the envelope."""
        self._tried = np.concatenate([self._tried, points])
        per_task = LANES * max(1, 2 * CELLS_PER_CALL // self.problem.cells)
        tasks = [points[start : start + per_task] for start in range(0, len(points), per_task)]
        known, alignments = len(self._seen_planes), self.alignments
        for found in work.map(self._align, tasks):
            planes = found.features @ self._basis.T
            new = unseen_rows(self._seen_planes, planes)
            self._seen_planes = np.concatenate([self._seen_planes, planes[new]])
            alignments = alignments + found.alignments(new)
        if len(self._seen_planes) > known:
            planes = np.concatenate([self._planes, self._seen_planes[known:]])
            x_spread, y_spread, _ = (planes.max(axis=0) - planes.min(axis=0)).tolist()
            self._check_overflow(2 * max(x_spread, 1) * max(y_spread, 1))
            kept, self.starts, self.corners = add_planes(
                planes, self.starts, self.corners, self._box, self._gap_is_a_cost
            )
            self._planes, self.alignments = planes[kept], [alignments[index] for index in kept.tolist()]

    def _align(self, points: Ints, work: Work) -> Tracebacks:
        """Align at some points, each within the band of its rectangle of the grid, if there are bands."""
        if self._bands is None:
            return align(self.problem, points @ self._basis, work)
        across, up = (
            (points[:, axis, None] * _GRID_PARTS > points[:, W, None] * lines[1:-1]).sum(axis=1)
            for axis, lines in enumerate(self._grid_lines)
        )
        return align(
            self.problem, points @ self._basis, work, self._bands, across * (len(_GRID_SHARES) - 1) + up
        )

    def _check_overflow(self, denominator: int) -> None:
        """Raise InputError if a score at a point with this W might not fit in 64 bits."""
        if denominator * self._largest_score > SCORE_LIMIT:
            raise InputError(
                "These weights have too many digits for exact arithmetic on sequences this long. "
                "Round the weights, the ranges or the matrix."
            )


def _lowest_terms(points: Ints) -> Ints:
    """Return the distinct points among these, each in lowest terms."""
    reduced: Ints = points // np.gcd.reduce(points, axis=1, keepdims=True)
    return reduced[unseen_rows(reduced[:0], reduced)]
