"""Finding every alignment that is optimal on some area of a box, by aligning at the corners of cells.

An alignment's score is a plane over the box, and the optimal score is the highest of them. Take the cells
of the planes known so far and align at every new corner. Once no corner yields a new plane, each known
alignment is optimal at all corners of its cell, and so, by convexity, throughout it.

A point is three whole numbers (X, Y, W), and stands for (X/W, Y/W).
"""

from collections.abc import Callable, Sequence

import numpy as np

from engine.alignment.bands import Bands, find_bands, find_rectangles
from engine.alignment.checkpoints import CELLS_PER_CALL
from engine.alignment.envelope import W, X, Y, add_planes, box_polygon, largest_denominator, unseen_rows
from engine.alignment.lanes import CORRECT, GAPS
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
        x_lines, y_lines = (
            [low * _GRID_PARTS + (high - low) * share for share in _GRID_SHARES]
            for low, high in (box[:2], box[2:])
        )
        self._grid = np.array([(x, y, _GRID_PARTS) for x in x_lines for y in y_lines])
        self._bands: Bands | None = None
        self._seen_planes = self._tried = np.empty((0, 3), np.int64)
        self._found: list[Tracebacks] = []
        """One alignment for each of the seen planes."""
        self._owners = np.empty(0, np.int64)
        """For each cell, the index of its plane among those seen."""
        self.starts, self.corners = np.zeros(1, np.int64), self._box[:0]

    def alignments(self) -> list[Alignment]:
        """Return each cell's alignment."""
        paths, moves = (np.concatenate(parts)[self._owners] for parts in zip(*self._found, strict=True))
        return Tracebacks(paths, moves).alignments(self.problem)

    def search_box(self, work: Work, partial_result: Callable[[], object]) -> None:
        """Complete the envelope on the box. `partial_result` is offered after each round."""
        grid = self._grid
        weights = grid @ self._basis
        if weights[:, GAPS].min() == 0 < weights[:, GAPS].max() or weights[:, GAPS].min() > 0:
            raise InputError(f"{OPEN_BELOW_EXTEND}, which leaves no range here.")
        self._align_at(_lowest_terms(grid[weights[:, GAPS] <= 0]), work)
        if self.problem.cells >= _MIN_BANDED_CELLS and len(self._owners) >= _MIN_BANDED_PLANES:
            work.partial(partial_result)
            self._bands = find_bands(self.problem, weights, self._seen_planes @ grid.T, work)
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
            pending = corners.take(unseen_rows(self._tried, corners), axis=0)[:, : W + 1]
            if not len(pending):
                return
            # Tried corners keep bringing new ones, so the plain share would run far ahead.
            share = max(share, (len(self._tried) / (len(self._tried) + len(pending))) ** 4)
            work.report(share, f"Regions so far: {len(self._owners):,}; corners to check: {len(pending):,}")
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
        known = len(self._seen_planes)
        for paths, moves in work.map(self._align, tasks) if len(tasks) > 1 else [self._align(points, work)]:
            planes = paths[:, :CORRECT] @ self._basis.T
            new = unseen_rows(self._seen_planes, planes)
            self._seen_planes = np.concatenate([self._seen_planes, planes[new]])
            self._found.append(Tracebacks(paths[new], moves[new]))
        if len(self._seen_planes) > known:
            candidates = np.concatenate([self._owners, np.arange(known, len(self._seen_planes))])
            planes = self._seen_planes.take(candidates, axis=0)
            self._check_overflow(largest_denominator(planes))
            kept, self.starts, self.corners = add_planes(
                planes, self.starts, self.corners, self._box, self._gap_is_a_cost
            )
            self._owners = candidates[kept]

    def _align(self, points: Ints, work: Work) -> Tracebacks:
        """Align at some points, each within the band of its rectangle of the grid, if there are bands."""
        rectangles = find_rectangles(points, self._grid) if self._bands else None
        return align(self.problem, points @ self._basis, work, self._bands, rectangles)

    def _check_overflow(self, denominator: float) -> None:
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
