"""The optimal alignment at given weights.

The tie rule: of the optimal alignments, take those whose scored part ends first, by row and then by column.
Read them backwards, and where they differ prefer stopping, then a pair, then a deletion, then an insertion.
This orders all alignments, whatever the weights. So a winner at a corner also wins inside its own region.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine.alignment import lanes
from engine.alignment.bands import Bands
from engine.alignment.checkpoints import CELLS_PER_CALL, blocks_backwards
from engine.alignment.lanes import COLUMN, CORRECT, DELETE, INSERT, LENGTH, PAIR, ROW, Scores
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
    def verdicts(self) -> Ints:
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


@dataclass(frozen=True, eq=False)
class Tracebacks:
    """The optimal alignments at several points. Most repeat a known one, so they are built on request."""

    problem: EncodedPair
    paths: Ints
    """A row for each point, with the columns that `lanes` names."""
    moves: NDArray[np.uint8]
    """Each path's moves, last first."""
    ends: Ints
    """The cell at which each one's scored part ends."""

    @property
    def features(self) -> Ints:
        return self.paths[:, :CORRECT]

    def alignments(self, indices: Ints) -> list[Alignment]:
        """Return the alignments at some of the points."""
        pair, backwards, width = self.problem.pair, self.moves[indices, ::-1].tobytes(), self.moves.shape[1]
        found = []
        for count, (path, (row, column)) in enumerate(
            zip(self.paths[indices].tolist(), self.ends[indices].tolist(), strict=True), 1
        ):
            moves = backwards[count * width - path[LENGTH] : count * width]
            if self.problem.mode == "ends-free":
                moves += b"D" * (len(pair.first) - row) + b"I" * (len(pair.second) - column)
            found.append(
                Alignment(
                    pair, (path[ROW], path[COLUMN]), moves, Features._make(path[:CORRECT]), path[CORRECT]
                )
            )
        return found


def align(
    problem: EncodedPair, weights: Ints, work: Work, bands: Bands | None = None, own_bands: Ints | None = None
) -> Tracebacks:
    """Align at each row of whole weights. It is quickest with the small rows together.

    With `bands`, `own_bands` gives for each row the index of a band that contains all its optimal paths.
    """
    rows, columns, count = len(problem.first), len(problem.second), len(weights)
    if bands is None or own_bands is None:
        bands, own_bands = Bands(np.array([[(0, columns)]]), max(rows, 1)), np.zeros(count, np.int64)
    # Points with the same band share a batch, and the last point is repeated in any spare lanes.
    order = np.argsort(own_bands, kind="stable")
    padded = order[np.minimum(np.arange(count + -count % LANES), count - 1)]
    weights, batch_bands = weights[padded], bands.unions(own_bands[padded].reshape(-1, LANES))
    paths = np.zeros((len(padded), LENGTH + 1), np.int64)
    paths[:, ROW] = rows if problem.mode == "global" else 0
    paths[:, COLUMN] = 0 if problem.mode == "local" else columns
    moves, ends = np.empty((len(padded), rows + columns), np.uint8), np.empty((len(padded), 2), np.int64)
    choices = np.empty((max(1, min(rows, CELLS_PER_CALL // (columns + 1))), columns, 4), np.uint16)
    largest_scores = (np.abs(weights) @ problem.feature_bounds).reshape(-1, LANES).max(axis=1).tolist()
    for index, (largest, band) in enumerate(zip(largest_scores, batch_bands, strict=True)):
        batch = slice(index * LANES, (index + 1) * LANES)
        results = Tracebacks(problem, paths[batch], moves[batch], ends[batch])
        frontier = lanes.empty_frontier(columns, largest)
        _align_batch(weights[batch], frontier, band, bands.strip_height, choices, results, work)
    back = np.argsort(order)
    return Tracebacks(problem, paths[back], moves[back], ends[back])


def _align_batch(
    weights: Ints,
    frontier: Scores,
    band: Ints,
    strip_height: int,
    choices: lanes.Choices,
    results: Tracebacks,
    work: Work,
) -> None:
    """Fill in the results for one point in each lane, a block of `len(choices)` rows at a time."""
    problem, paths, rows = results.problem, results.paths, len(results.problem.first)
    task = (problem.first, problem.second, problem.table, lanes.MODES[problem.mode], weights)

    def advance(frontier: Scores, top: int, bottom: int, kept: lanes.Choices = choices[:1]) -> None:
        work.check()
        lanes.fill(*task, frontier, top, bottom, band, strip_height, kept, paths)

    for saved, top, bottom in blocks_backwards(frontier, 0, rows, len(choices), advance):
        advance(saved, top, bottom, choices)
        if bottom == rows:
            results.ends[:] = paths[:, ROW : COLUMN + 1]
        lanes.trace_back(*task, problem.pair.partners, top, choices, paths, results.moves)
        if top:
            # No path goes further right in the rows above.
            band = np.minimum(band, paths[:, COLUMN].max())
