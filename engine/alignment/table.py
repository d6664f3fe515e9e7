"""The whole table at one point, and the count of its optimal paths.

A cell has three states, by the last column of the alignment: a pair, a deletion or an insertion. They
exclude each other, so every alignment is one path, and counting paths counts alignments.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.alignment.checkpoints import CELLS_PER_CALL, blocks_backwards
from engine.alignment.lanes import INSERT
from engine.alignment.pairs import Pair
from engine.alignment.scoring import EncodedPair, Number, Scoring
from engine.alignment.traceback import Alignment
from engine.arrays import Bools, Floats, Ints
from engine.compiling import kernel
from engine.work import INLINE, Work

PAIRED, DELETED, INSERTED = range(3)
_UNREACHED = -(2**62)
_LIMB_BITS = 48
_FEWEST, _MOST, _LIMBS = range(3)
"""A tally of paths: the fewest and the most correct pairs on any (−1 if there is no path), and then their
number, as a big integer with the least significant limb first."""
_PARTNERS, _IS_DELETED, _IS_PAIRED, _SPAN = range(4)
"""The rows of a `usage` array, which sums up all optimal paths: how many partners each letter of the first
sequence has, and whether any path deletes it; whether any pairs each letter of the second; and the span."""
_LAST_START_ROW, _LAST_START_COLUMN, _FIRST_END_ROW, _FIRST_END_COLUMN = range(4)
"""The entries of the span, which bound the part that every local alignment covers."""
_ADDITIONS_PER_CALL = 1 << 23


@dataclass(frozen=True, eq=False)
class FilledTable:
    """Row i and column j are the first i letters of the first sequence and the first j of the second."""

    values: Floats
    """The best score, or in the edit model the least cost."""
    winners: Bools
    """For each cell, whether a pair, a deletion and an insertion reach that value."""


@dataclass(frozen=True)
class CoOptimals:
    """All the alignments with the optimal score."""

    count: int
    accuracy: tuple[float, float] | None
    """The lowest and the highest Q among them."""
    usage: Ints = field(compare=False, repr=False)
    """What they do with each letter, in the rows from `_PARTNERS` to `_SPAN`."""

    def changed_columns(self, alignment: Alignment) -> Bools:
        """Return, for each column of one of them, whether another lacks it."""
        moves, (rows, columns) = np.frombuffer(alignment.moves, np.uint8), alignment.path[:-1].T
        partners, deleted, paired, span = self.usage
        # Only a local alignment can leave letters out.
        row_left_out = (rows < span[_LAST_START_ROW]) | (rows >= span[_FIRST_END_ROW])
        column_left_out = (columns < span[_LAST_START_COLUMN]) | (columns >= span[_FIRST_END_COLUMN])
        row_changes = (partners[rows] + deleted[rows] > 1) | row_left_out
        return np.asarray(np.where(moves == INSERT, (paired[columns] > 0) | column_left_out, row_changes))


def table(pair: Pair, scoring: Scoring, point: Sequence[Number]) -> FilledTable:
    """Return the whole table at a point. It keeps every cell, so it is meant for short strings."""
    problem = EncodedPair.of(pair, scoring)
    task, scale = _kernel_arguments(problem, scoring, point)
    states = np.empty((len(pair.first) + 1, len(pair.second) + 1, 3), np.int64)
    _fill(*task, states, 0, len(pair.first), len(pair.second))
    best = states.max(axis=2)
    winners = states == best[..., np.newaxis]
    winners[0, 0] = False
    if scoring.mode == "local":
        winners[best <= 0] = False
        best = np.maximum(best, 0)
    return FilledTable((-best if scoring.model == "edit" else best) / scale, winners)


def co_optimals(pair: Pair, scoring: Scoring, point: Sequence[Number], work: Work = INLINE) -> CoOptimals:
    """Count the optimal alignments, by walking back from the optimal ends along steps that lose nothing."""
    problem = EncodedPair.of(pair, scoring)
    task, _ = _kernel_arguments(problem, scoring, point)
    rows, width = len(pair.first), len(pair.second)
    height = max(1, min(rows, CELLS_PER_CALL // 4 // (width + 1)))
    states = np.empty((height + 1, width + 1, 3), np.int64)
    # Two rows take turns, and the extra column of the first holds the total.
    tallies = np.zeros((2, width + 2, 3, _LIMBS + 2), np.int64)
    tallies[..., _MOST] = -1
    usage = np.zeros((_SPAN + 1, max(rows, width, 3) + 1), np.int64)
    usage[_SPAN, [_FIRST_END_ROW, _FIRST_END_COLUMN]] = rows, width
    best = 0

    def advance(frontier: Ints, top: int, bottom: int) -> None:
        nonlocal best
        work.check()
        states[0] = frontier
        best = max(best, _fill(*task, states, top, bottom, width))
        frontier[:] = states[bottom - top]

    for saved, top, bottom in blocks_backwards(np.empty_like(states[0]), 0, rows, height, advance):
        advance(saved, top, bottom)
        if scoring.mode != "local" and bottom == rows:
            last = states[bottom - top, width]
            tallies[rows % 2, width, last == last.max(), : _LIMBS + 1] = 0, 0, 1
        row = bottom
        while row > top or row == 0:
            work.report(1 - row / max(rows, 1), "Counting co-optimal alignments")
            row, needs_limbs = _tally(*task, pair.partners, best, states, top, row, width, tallies, usage)
            if needs_limbs:
                tallies = np.pad(tallies, [(0, 0)] * 3 + [(0, 1 + tallies.shape[3] // 4)])
        if scoring.mode != "local" and top:
            width = int(np.flatnonzero(tallies[top % 2, :-1, :, _MOST].max(axis=1) >= 0)[-1])

    fewest, most, *limbs = tallies[0, -1, 0].tolist()
    count = sum(limb << (_LIMB_BITS * place) for place, limb in enumerate(limbs))
    if not count:  # Nothing local scores above 0, which leaves the empty alignment.
        count, fewest, most = 1, 0, 0
    total = pair.reference_pairs
    return CoOptimals(count, (fewest / total, most / total) if total else None, usage)


def _kernel_arguments(
    problem: EncodedPair, scoring: Scoring, point: Sequence[Number]
) -> tuple[tuple[Ints, Ints, Ints, int, int, bool, bool], int]:
    """Return the first arguments of both kernels, and the factor that made the weights whole."""
    weights, scale = problem.integer_weights(scoring.weights(point))
    match, mismatch, matrix, gap, space = weights.tolist()
    scores = matrix * problem.table + np.where(np.eye(len(problem.table)), match, mismatch)
    modes = (scoring.mode == "ends-free", scoring.mode == "local")
    return (problem.first, problem.second, scores, gap, space, *modes), scale


@kernel
def _fill(
    first: Ints,
    second: Ints,
    scores: Ints,
    gap: int,
    space: int,
    free_ends: bool,
    local: bool,
    states: Ints,
    top: int,
    bottom: int,
    width: int,
) -> int:
    """Fill the rows after `top`, which is `states[0]`, and return the best score that ends in a pair."""
    best = 0
    for row in range(top + (top > 0), bottom + 1):
        here, above = states[row - top], states[row - top - 1]
        across = not (free_ends and (row == 0 or row == len(first)))
        paired = deleted = inserted = _UNREACHED
        for column in range(width + 1):
            if column:
                inserted = max(max(paired, deleted) + gap * across, inserted) + space * across
                inserted = max(inserted, _UNREACHED)
            paired = _UNREACHED if row or column or local else 0
            if row and column:
                before = max(
                    above[column - 1, PAIRED], above[column - 1, DELETED], above[column - 1, INSERTED]
                )
                paired = (max(before, 0) if local else before) + scores[first[row - 1], second[column - 1]]
                best = max(best, paired)
            if row:
                down = not (free_ends and (column == 0 or column == len(second)))
                opened = max(above[column, PAIRED], above[column, INSERTED]) + gap * down
                deleted = max(max(opened, above[column, DELETED]) + space * down, _UNREACHED)
            here[column, PAIRED], here[column, DELETED], here[column, INSERTED] = paired, deleted, inserted
    return best


@kernel
def _tally(
    first: Ints,
    second: Ints,
    scores: Ints,
    gap: int,
    space: int,
    free_ends: bool,
    local: bool,
    partners: Ints,
    best: int,
    states: Ints,
    top: int,
    row: int,
    width: int,
    tallies: Ints,
    usage: Ints,
) -> tuple[int, bool]:
    """Add each state's tally to those of its optimal predecessors, from `row` up towards `top`.

    Returns the next row to do, and whether the counts need more limbs first. A local path passes no
    state at 0 or below, nor one at the best score: part of it would score 0.
    """
    additions, needs_limbs, span = 0, False, usage[_SPAN]
    while (row > top or row == 0) and additions < _ADDITIONS_PER_CALL and not needs_limbs:
        for column in range(width, -1, -1):
            for state in range(3):
                value = states[row - top, column, state]
                ends = local and value == best and best > 0
                if not ends and tallies[row % 2, column, state, _MOST] < 0:
                    continue
                paths = tallies[row % 2, column, state]
                if ends:
                    paths[:] = 0
                    paths[_LIMBS] = state == PAIRED
                from_row, from_column = row - (state != INSERTED), column - (state != DELETED)
                step, opening, correct, starts = 0, 0, 0, row == column == 0
                if state == PAIRED and not starts:
                    step = scores[first[from_row], second[from_column]]
                    correct = int(partners[from_row] == from_column)
                    starts = local and value == step
                elif not free_ends or (
                    0 < column < len(second) if state == DELETED else 0 < row < len(first)
                ):
                    step, opening = space, gap
                if state == PAIRED and row > 0:
                    usage[_PARTNERS, from_row] += 1
                    usage[_IS_PAIRED, from_column] = 1
                elif state == DELETED and not ends:
                    usage[_IS_DELETED, from_row] = 1
                if local and starts:
                    span[_LAST_START_ROW] = max(span[_LAST_START_ROW], from_row)
                    span[_LAST_START_COLUMN] = max(span[_LAST_START_COLUMN], from_column)
                if ends and state == PAIRED:
                    span[_FIRST_END_ROW] = min(span[_FIRST_END_ROW], row)
                    span[_FIRST_END_COLUMN] = min(span[_FIRST_END_COLUMN], column)
                if starts:
                    needs_limbs |= _add_tally(paths, tallies[0, -1, 0], correct)
                elif state == PAIRED or not ends:
                    for earlier in range(3):
                        before = states[from_row - top, from_column, earlier]
                        if before + step + opening * (earlier != state) == value:
                            needs_limbs |= _add_tally(
                                paths, tallies[from_row % 2, from_column, earlier], correct
                            )
                additions += 4 * len(paths)
                paths[:] = 0
                paths[_MOST] = -1
        row -= 1
    return row, needs_limbs


@kernel
def _add_tally(paths: Ints, total: Ints, correct: int) -> bool:
    """Add one tally to another. The last limb takes all that is carried: return whether it is in use."""
    fewest = paths[_FEWEST] + correct
    total[_FEWEST] = fewest if total[_MOST] < 0 else min(total[_FEWEST], fewest)
    total[_MOST] = max(total[_MOST], paths[_MOST] + correct)
    carry = 0
    for limb in range(_LIMBS, len(total) - 1):
        carry += total[limb] + paths[limb]
        total[limb] = carry & ((1 << _LIMB_BITS) - 1)
        carry >>= _LIMB_BITS
    total[-1] += paths[-1] + carry
    return bool(total[-1])
