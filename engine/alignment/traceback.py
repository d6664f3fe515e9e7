"""The optimal alignment at given weights.

The tie rule: of the optimal alignments, take those whose scored part ends first, by row and then by column.
Read them backwards, and where they differ prefer stopping, then a pair, then a deletion, then an insertion.
This orders all alignments, whatever the weights. So a winner at a corner also wins inside its own region.
"""

from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.alignment import lanes
from engine.alignment.bands import Bands
from engine.alignment.checkpoints import CELLS_PER_CALL, blocks_backwards
from engine.alignment.lanes import (
    COLUMN,
    CORRECT,
    DELETE,
    END_COLUMN,
    END_ROW,
    INSERT,
    LENGTH,
    PAIR,
    PATH_COLUMNS,
    ROW,
    Scores,
)
from engine.alignment.pairs import Pair
from engine.alignment.scoring import EncodedPair, Features
from engine.alignment.vectors import LANES
from engine.arrays import Ints
from engine.compiling import kernel
from engine.work import Work

_DASH = ord("-")


@dataclass(frozen=True, slots=True)
class Alignment:
    """An alignment of a pair, with its features."""

    pair: Pair = field(repr=False, hash=False)
    start: tuple[int, int]
    """How many letters of each sequence lie before it: (0, 0) unless it is local."""
    moves: bytes
    """A letter a column: M pairs two letters, D has a letter of the first sequence only, I of the second."""
    features: Features
    correct: int
    """How many of the reference's pairs it has."""

    @property
    def accuracy(self) -> float | None:
        """Q: the share of the reference's pairs that it has. None if there are none to have."""
        return self.correct / self.pair.reference_pairs if self.pair.reference_pairs else None

    @property
    def path(self) -> Ints:
        """The (row, column) of each cell of the table that it visits."""
        moves = np.frombuffer(self.moves, np.uint8)
        steps = np.column_stack([moves != INSERT, moves != DELETE])
        return np.cumsum(np.vstack([self.start, steps]), axis=0, dtype=np.int64)

    @property
    def correctness(self) -> Ints:
        """For each column: 1 for a reference pair, −1 where it splits one, and otherwise 0."""
        moves = np.frombuffer(self.moves, np.uint8)
        rows, columns = self.path[:-1].T
        partners = np.append(self.pair.partners, -1)[np.where(moves == INSERT, -1, rows)]
        judged = (partners >= 0) | ((moves != DELETE) & np.isin(columns, self.pair.partners))
        return np.where((moves == PAIR) & (partners == columns), 1, -judged.astype(np.int64))

    @property
    def rows(self) -> tuple[str, str]:
        """The two sequences with their gaps."""
        text = bytearray(2 * len(self.moves))
        _write_rows(self.moves, self.pair.first.encode(), self.pair.second.encode(), *self.start, text)
        return text[: len(self.moves)].decode(), text[len(self.moves) :].decode()


@kernel
def _write_rows(moves: bytes, first: bytes, second: bytes, row: int, column: int, text: bytearray) -> None:
    """Write the two gapped rows one after the other, starting from the letters at `row` and `column`."""
    for place, move in enumerate(moves):
        text[place] = _DASH if move == INSERT else first[row]
        text[place + len(moves)] = _DASH if move == DELETE else second[column]
        row += move != INSERT
        column += move != DELETE


class Tracebacks(NamedTuple):
    """Optimal alignments as arrays with a row for each. Most repeat a known one, and never become objects."""

    paths: Ints
    """With the columns that `lanes` names."""
    moves: NDArray[np.uint8]
    """Each row ends with the path's moves."""

    def alignments(self, problem: EncodedPair) -> list[Alignment]:
        """Return them as objects. It works a column at a time, since a plane has thousands."""
        pair, columns = problem.pair, self.paths.T.tolist()
        text, width = self.moves.tobytes(), self.moves.shape[1]
        moves = [text[row * width - length : row * width] for row, length in enumerate(columns[LENGTH], 1)]
        if problem.mode == "ends-free":
            moves = [
                scored + b"D" * (len(pair.first) - row) + b"I" * (len(pair.second) - column)
                for scored, row, column in zip(moves, columns[END_ROW], columns[END_COLUMN], strict=True)
            ]
        starts = (
            zip(columns[ROW], columns[COLUMN], strict=True) if problem.mode == "local" else repeat((0, 0))
        )
        features = map(Features, *columns[:CORRECT])
        return list(map(Alignment, repeat(pair), starts, moves, features, columns[CORRECT]))


def align(
    problem: EncodedPair, weights: Ints, work: Work, bands: Bands | None = None, own_bands: Ints | None = None
) -> Tracebacks:
    """Align at each row of whole weights.

    With `bands`, `own_bands` gives for each row the index of a band that contains all its optimal paths.
    """
    rows, columns = len(problem.first), len(problem.second)
    if bands is None or own_bands is None:
        bands, own_bands = Bands(np.array([[(0, columns)]]), max(rows, 1)), np.zeros(len(weights), np.int64)
    end = rows if problem.mode == "global" else 0, 0 if problem.mode == "local" else columns
    places, batch_weights, batch_bands, paths, largest_score = _make_batches(
        weights, own_bands, bands.columns, end, problem.feature_bounds
    )
    moves = np.empty((len(paths), LANES, rows + columns), np.uint8)
    choices = np.empty((max(1, min(rows, CELLS_PER_CALL // (columns + 1))), columns, 4), np.uint16)
    frontier = lanes.empty_frontier(columns, largest_score)
    for batch in range(len(paths)):
        band = batch_bands[batch], bands.strip_height
        _align_batch(
            problem, batch_weights[batch], frontier, *band, choices, paths[batch], moves[batch], work
        )
    return Tracebacks(paths[places], moves[places])


@kernel
def _make_batches(
    weights: Ints, own_bands: Ints, bands: Ints, end: tuple[int, int], feature_bounds: tuple[int, ...]
) -> tuple[tuple[Ints, Ints], Ints, Ints, Ints, int]:
    """Give each row of weights a lane of a batch, keeping rows with the same band together.

    Returns each row's batch and lane; then, by batch, the weights, the union of the bands, and paths that
    start from the cell `end`; and a bound on the scores. Spare lanes repeat the last row.
    """
    count, batches = len(weights), (len(weights) + LANES - 1) // LANES
    batch_of, lane_of, order = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.int64)
    place = 0
    for band in range(len(bands)):
        for row in range(count):
            if own_bands[row] == band:
                order[place], batch_of[row], lane_of[row] = row, place // LANES, place % LANES
                place += 1
    batch_weights = np.empty((batches, LANES, weights.shape[1]), np.int64)
    unions, paths = (
        np.empty((batches, bands.shape[1], 2), np.int64),
        np.empty((batches, LANES, PATH_COLUMNS), np.int64),
    )
    largest_score = 0
    for place in range(batches * LANES):
        batch, lane, row, score = place // LANES, place % LANES, order[min(place, count - 1)], 0
        for feature in range(weights.shape[1]):
            batch_weights[batch, lane, feature] = weights[row, feature]
            score += abs(weights[row, feature]) * feature_bounds[feature]
        largest_score = max(largest_score, score)
        for strip in range(bands.shape[1]):
            low, high = bands[own_bands[row], strip, 0], bands[own_bands[row], strip, 1]
            unions[batch, strip, 0] = min(low, unions[batch, strip, 0]) if lane else low
            unions[batch, strip, 1] = max(high, unions[batch, strip, 1]) if lane else high
        for column in range(PATH_COLUMNS):
            paths[batch, lane, column] = 0
        paths[batch, lane, ROW], paths[batch, lane, COLUMN] = end
        paths[batch, lane, END_ROW], paths[batch, lane, END_COLUMN] = end
    return (batch_of, lane_of), batch_weights, unions, paths, largest_score


def _align_batch(
    problem: EncodedPair,
    weights: Ints,
    frontier: Scores,
    band: Ints,
    strip_height: int,
    choices: lanes.Choices,
    paths: Ints,
    moves: NDArray[np.uint8],
    work: Work,
) -> None:
    """Fill in the paths and moves of one point in each lane, a block of `len(choices)` rows at a time."""
    task = (problem.first, problem.second, problem.table, lanes.MODES[problem.mode], weights)

    def advance(frontier: Scores, top: int, bottom: int, kept: lanes.Choices = choices[:1]) -> None:
        work.check()
        lanes.fill(*task, frontier, top, bottom, band, strip_height, kept, paths)

    for saved, top, bottom in blocks_backwards(frontier, 0, len(problem.first), len(choices), advance):
        advance(saved, top, bottom, choices)
        lanes.trace_back(*task, problem.pair.partners, top, choices, paths, moves)
        if top:
            # No path goes further right in the rows above.
            band = np.minimum(band, paths[:, COLUMN].max())
