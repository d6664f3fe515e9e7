"""Bands of the table that contain every optimal path, so that the rest need not be filled.

A 4 × 4 grid of parameter points cuts a box into nine rectangles. Take any known alignment. A path that is
optimal somewhere in a rectangle scores at least as much as the known one there, and so, since both scores
are linear, also at one of the rectangle's corners. A forward and a backward pass give the best score through
each cell at all sixteen grid points. A cell where that is too low at all four corners is on no such path.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.alignment import lanes
from engine.alignment.checkpoints import CELLS_PER_CALL
from engine.alignment.envelope import W, X, Y
from engine.alignment.lanes import BEST, GAPS, PATH_COLUMNS, Scores
from engine.alignment.scoring import EncodedPair
from engine.alignment.vectors import LANES
from engine.arrays import Ints
from engine.compiling import kernel
from engine.work import Work

_GRID_SIDE = 4
_RECTANGLES = np.array(
    [
        np.add(_GRID_SIDE * across + up, [0, 1, _GRID_SIDE, _GRID_SIDE + 1])
        for across, up in np.ndindex(_GRID_SIDE - 1, _GRID_SIDE - 1)
    ]
)
"""The four grid points at the corners of each rectangle."""
_MIN_STRIP_HEIGHT = 16
_MAX_SAVED_CELLS = 1 << 18


@dataclass(frozen=True, eq=False)
class Bands:
    """Several bands. Each gives the first and the last column for each strip of rows after row 0."""

    columns: Ints
    """As [band, strip, first or last]."""
    strip_height: int


def find_bands(problem: EncodedPair, grid_weights: Ints, known_scores: Ints, work: Work) -> Bands:
    """Return a band for each rectangle of a grid. Both are listed by x first, and then by y.

    `grid_weights` has a row of whole weights for each grid point, all on one scale. `known_scores` has a
    row for each known alignment, with its score at each grid point.
    """
    rows, columns = len(problem.first), len(problem.second)
    height = max(_MIN_STRIP_HEIGHT, rows * columns // _MAX_SAVED_CELLS)
    borders = list(range(height, rows, height))
    forward = _saved_rows(problem, 1, grid_weights, borders, work)
    backward = _saved_rows(problem, -1, grid_weights, [rows - row for row in reversed(borders)], work)
    # Any known alignment will do for a rectangle. The one that is nearest to optimal excludes the most.
    losses = (known_scores.max(axis=0) - known_scores)[:, _RECTANGLES].max(axis=2)
    # Both passes charge for opening a gap that runs through the cell.
    needed = known_scores[losses.argmin(axis=0)] + np.minimum(grid_weights[:, GAPS], 0)
    bands = np.empty((len(_RECTANGLES), len(borders) + 1, 2), np.int64)
    _find_columns(forward, backward, _RECTANGLES, needed, bands)
    return Bands(bands, height)


@kernel
def find_rectangles(points: Ints, grid: Ints) -> Ints:
    """Return the rectangle of a grid that contains each point. A row (X, Y, W) is the point (X/W, Y/W)."""
    rectangles = np.empty(len(points), np.int64)
    for index in range(len(points)):
        x, y, w, across, up = points[index, X], points[index, Y], points[index, W], 0, 0
        for line in range(1, _GRID_SIDE - 1):
            diagonal = line * (_GRID_SIDE + 1)
            across += x * grid[diagonal, W] > w * grid[diagonal, X]
            up += y * grid[diagonal, W] > w * grid[diagonal, Y]
        rectangles[index] = across * (_GRID_SIDE - 1) + up
    return rectangles


def _saved_rows(problem: EncodedPair, direction: int, weights: Ints, saved: list[int], work: Work) -> Scores:
    """Return the best scores in some rows of the table, for the sequences read in a direction, 1 or −1.

    An alignment that may end above a row counts as crossing it in its last column.
    """
    first, second = problem.first[::direction].copy(), problem.second[::direction].copy()
    task = first, second, problem.table, lanes.MODES[problem.mode], weights
    # A grid point may reward gaps, so their number has no smaller bound than the lengths.
    largest = int((np.abs(weights) @ np.maximum(problem.feature_bounds, len(first) + len(second))).max())
    frontier = lanes.empty_frontier(len(second), largest)
    scores = np.empty((len(saved), *frontier[0].shape), frontier.dtype)
    whole, rows_per_call = np.array([(0, len(second))]), max(1, CELLS_PER_CALL // len(second))
    choices, paths = np.empty((1, len(second), 4), np.uint16), np.zeros((LANES, PATH_COLUMNS), np.int64)
    for index, (top, bottom) in enumerate(pairwise([0, *saved])):
        for row in range(top, bottom, rows_per_call):
            work.check()
            lanes.fill(
                *task, frontier, row, min(row + rows_per_call, bottom), whole, len(first), choices, paths
            )
        scores[index] = frontier[0]
        if problem.mode != "global":
            scores[index, -1] = paths[:, BEST]
    return scores


@kernel
def _find_columns(forward: Scores, backward: Scores, rectangles: Ints, needed: Ints, bands: Ints) -> None:
    """Fill in `bands` from the saved rows of the two passes, given the scores `needed[rectangle, lane]`.

    A path never moves left, so each row's search resumes where the last one ended.
    """
    borders, last_column = len(forward), forward.shape[1] - 1
    for rectangle in range(len(rectangles)):
        for side in range(2):
            strip, column, step = (borders, last_column, -1) if side else (0, 0, 1)
            bands[rectangle, strip, side] = column
            while 0 <= strip + step <= borders:
                border, reached = strip - side, False
                for lane in rectangles[rectangle]:
                    through = (
                        forward[border, column, lane] + backward[-1 - border, last_column - column, lane]
                    )
                    reached |= through >= needed[rectangle, lane]
                if reached:
                    strip += step
                    bands[rectangle, strip, side] = column
                else:
                    column += step
