"""The optimal alignment at given weights.

The tie rule: of the optimal alignments, take those whose scored part ends first, by row and then by column.
Read them backwards, and where they differ prefer stopping, then a pair, then a deletion, then an insertion.
This orders all alignments, whatever the weights. So a winner at a corner also wins inside its own region.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from engine.alignment import lanes
from engine.alignment.checkpoints import CELLS_PER_CALL, blocks_backwards
from engine.alignment.lanes import COLUMN, CORRECT, DELETE, INSERT, LANES, LENGTH, PAIR, ROW, Scores
from engine.alignment.pairs import Pair
from engine.alignment.scoring import Features, Problem
from engine.arrays import Ints
from engine.work import Work

_BLANKS = bytes.maketrans(b"MDI", b"\0\0-"), bytes.maketrans(b"MDI", b"\0-\0")
"""From moves to each row's dashes, with zeros where its letters go."""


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
        return self._row(self.pair.first, 0), self._row(self.pair.second, 1)

    def _row(self, sequence: str, side: int) -> str:
        row = bytearray(self.moves.translate(_BLANKS[side]))
        letters = sequence[self.start[side] : self.start[side] + row.count(0)]
        cells = np.frombuffer(row, np.uint8)
        cells[cells == 0] = np.frombuffer(letters.encode(), np.uint8)
        return row.decode()


def trace(problem: Problem, weights: Ints, work: Work) -> list[Alignment]:
    """The optimal alignment for each row of whole weights. It is quickest with the small rows together."""
    rows, columns = len(problem.first), len(problem.second)
    height = max(1, min(rows, CELLS_PER_CALL // (columns + 1)))
    choices = np.empty((height, columns, 4), np.uint16)
    sizes = (np.abs(weights) @ problem.reach).tolist()
    alignments: list[Alignment] = []
    for start in range(0, len(weights), LANES):
        batch = np.zeros((LANES, weights.shape[1]), np.int64)
        used = min(LANES, len(weights) - start)
        batch[:used] = weights[start : start + used]
        width = np.int32 if max(sizes[start : start + used]) < 2**31 else np.int64
        frontier = np.empty((2, columns + 1, LANES), width)
        alignments.extend(_trace_batch(problem, batch, used, frontier, choices, work))
    return alignments


def _trace_batch(
    problem: Problem, weights: Ints, used: int, frontier: Scores, choices: lanes.Choices, work: Work
) -> Iterator[Alignment]:
    rows, columns = len(problem.first), len(problem.second)
    task = (problem.first, problem.second, problem.table, lanes.MODES[problem.mode], weights)
    walkers = np.zeros((LANES, LENGTH + 1), np.int64)
    walkers[:used, ROW] = rows if problem.mode == "global" else 0
    walkers[:used, COLUMN] = 0 if problem.mode == "local" else columns
    moves = np.empty((LANES, rows + columns), np.uint8)
    width = columns

    def advance(frontier: Scores, top: int, bottom: int, kept: lanes.Choices = choices[:1]) -> None:
        work.check()
        lanes.fill(*task, frontier, top, bottom, width, kept, walkers)

    ends: list[list[int]] = []
    for saved, top, bottom in blocks_backwards(frontier, 0, rows, len(choices), advance):
        advance(saved, top, bottom, choices)
        ends = ends or walkers[:used, ROW : COLUMN + 1].tolist()
        lanes.walk(*task, problem.pair.partners, top, choices, walkers, moves)
        if top:
            width = int(walkers[:, COLUMN].max())  # no path goes further right in the rows above

    for lane, (walker, (last_row, last_column)) in enumerate(zip(walkers.tolist(), ends, strict=False)):
        path = moves[lane, : walker[LENGTH]].tobytes()[::-1]
        if problem.mode == "ends-free":
            path += b"D" * (rows - last_row) + b"I" * (columns - last_column)
        start = (walker[ROW], walker[COLUMN])
        yield Alignment(problem.pair, start, path, Features._make(walker[:CORRECT]), walker[CORRECT])
