"""The optimal alignment at given weights.

The tie rule: of the optimal alignments, take those whose scored part ends first, by row and then by column.
Read them backwards, and where they differ prefer stopping, then a pair, then a deletion, then an insertion.
This orders all alignments, whatever the weights. So a winner at a corner also wins inside its own region.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine.alignment import lanes
from engine.alignment.checkpoints import CELLS_PER_CALL, blocks_backwards
from engine.alignment.lanes import COLUMN, CORRECT, DELETE, INSERT, LANES, LENGTH, PAIR, ROW, Scores
from engine.alignment.pairs import Pair
from engine.alignment.scoring import EncodedPair, Features
from engine.arrays import Ints
from engine.compiling import kernel
from engine.work import Work

_DASH = ord("-")


@dataclass(frozen=True, slots=True)
class Alignment:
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
        """For each column: 1 for a reference pair, -1 where it parts one, and otherwise 0."""
        moves = np.frombuffer(self.moves, np.uint8)
        rows, columns = self.path[:-1].T
        partners = np.append(self.pair.partners, -1)[np.where(moves == INSERT, -1, rows)]
        judged = (partners >= 0) | ((moves != DELETE) & np.isin(columns, self.pair.partners))
        return np.where((moves == PAIR) & (partners == columns), 1, -judged.astype(np.int64))

    @property
    def rows(self) -> tuple[str, str]:
        """The two sequences with their gaps."""
        text = bytearray(2 * len(self.moves))
        _spell(self.moves, self.pair.first.encode(), self.pair.second.encode(), *self.start, text)
        return text[: len(self.moves)].decode(), text[len(self.moves) :].decode()


@kernel
def _spell(moves: bytes, first: bytes, second: bytes, row: int, column: int, text: bytearray) -> None:
    """Write the first gapped row, then the second."""
    for place, move in enumerate(moves):
        text[place] = _DASH if move == INSERT else first[row]
        text[place + len(moves)] = _DASH if move == DELETE else second[column]
        row += move != INSERT
        column += move != DELETE


@dataclass(frozen=True, eq=False)
class Traces:
    """The optimal alignments at several points. Most repeat a known one, so they are built on request."""

    problem: EncodedPair
    walkers: Ints
    moves: NDArray[np.uint8]
    """Last first, as the walkers wrote them."""
    ends: Ints
    """The cell at which each one's scored part ends."""

    @property
    def features(self) -> Ints:
        return self.walkers[:, :CORRECT]

    def alignment(self, index: int) -> Alignment:
        problem, walker = self.problem, self.walkers[index].tolist()
        path = self.moves[index, : walker[LENGTH]].tobytes()[::-1]
        if problem.mode == "ends-free":
            row, column = self.ends[index].tolist()
            path += b"D" * (len(problem.first) - row) + b"I" * (len(problem.second) - column)
        start = (walker[ROW], walker[COLUMN])
        return Alignment(problem.pair, start, path, Features(*walker[:CORRECT]), walker[CORRECT])


def trace(problem: EncodedPair, weights: Ints, work: Work) -> Traces:
    """Align at each row of whole weights. It is quickest with the small rows together."""
    rows, columns, count = len(problem.first), len(problem.second), len(weights)
    padded = np.zeros((count + -count % LANES, weights.shape[1]), np.int64)
    padded[:count] = weights
    walkers = np.zeros((len(padded), LENGTH + 1), np.int64)
    walkers[:count, ROW] = rows if problem.mode == "global" else 0
    walkers[:count, COLUMN] = 0 if problem.mode == "local" else columns
    moves = np.empty((len(padded), rows + columns), np.uint8)
    ends = np.empty((len(padded), 2), np.int64)
    choices = np.empty((max(1, min(rows, CELLS_PER_CALL // (columns + 1))), columns, 4), np.uint16)
    sizes = (np.abs(padded) @ problem.reach).tolist()
    for start in range(0, count, LANES):
        batch = slice(start, start + LANES)
        frontier = np.empty((2, columns + 1, LANES), np.int32 if max(sizes[batch]) < 2**31 else np.int64)
        _trace_batch(
            problem, padded[batch], frontier, choices, walkers[batch], moves[batch], ends[batch], work
        )
    return Traces(problem, walkers[:count], moves, ends)


def _trace_batch(
    problem: EncodedPair,
    weights: Ints,
    frontier: Scores,
    choices: lanes.CaseChoices,
    walkers: Ints,
    moves: NDArray[np.uint8],
    ends: Ints,
    work: Work,
) -> None:
    """Fill in the walkers, moves and ends of one point in each lane."""
    rows, width = len(problem.first), len(problem.second)
    task = (problem.first, problem.second, problem.table, lanes.MODES[problem.mode], weights)

    def advance(frontier: Scores, top: int, bottom: int, kept: lanes.CaseChoices = choices[:1]) -> None:
        work.check()
        lanes.fill(*task, frontier, top, bottom, width, kept, walkers)

    for saved, top, bottom in blocks_backwards(frontier, 0, rows, len(choices), advance):
        advance(saved, top, bottom, choices)
        if bottom == rows:
            ends[:] = walkers[:, ROW : COLUMN + 1]
        lanes.walk(*task, problem.pair.partners, top, choices, walkers, moves)
        if top:
            width = int(walkers[:, COLUMN].max())  # no path goes further right in the rows above
