"""Gotoh's dynamic program and its traceback, at sixteen parameter points at once: one in each vector lane.

Cell (i, j) of the table stands for the first i letters of the first sequence and the first j of the second.
`weights` has a row for each lane, with a whole weight for each feature.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.alignment.vectors import LANES, load, maximum, store
from engine.arrays import Ints
from engine.compiling import kernel

Scores = NDArray[np.signedinteger[Any]]
Choices = NDArray[np.uint16]
"""For each cell, the four masks named below, with a bit for each lane."""
PAIR_WINS, DELETION_WINS, DELETION_CONTINUES, INSERTION_CONTINUES = range(4)

MODES = {"global": 0, "ends-free": 1, "local": 2}
GLOBAL, ENDS_FREE, LOCAL = MODES.values()
PAIR, DELETE, INSERT = b"MDI"

MATCHES, MISMATCHES, MATRIX, GAPS, SPACES, CORRECT, ROW, COLUMN, LENGTH = range(9)
"""The columns of `paths`, which has a row for each lane's traceback: the five features and the correct pairs
so far, the cell that it has reached, and its number of moves."""
BEST, REMAINING, END_ROW, END_COLUMN, PATH_COLUMNS = range(9, 14)
"""Unless the mode is global, also its score, the part still to trace, and the cell where its score ends."""

_ZERO, _UNREACHABLE, _BEST_END, _CONSTANTS = range(SPACES + 1, SPACES + 5)
"""The rows of `fill`'s vectors that follow the five weights. Then come the scores of letter pairs."""
_CACHE_LINE = 64


def empty_frontier(columns: int, largest_score: int) -> Scores:
    """Allocate a frontier for `fill`, in the narrowest integers that leave room below `-largest_score`."""
    dtype = np.dtype(np.int32 if largest_score < 2**30 else np.int64)
    size = 2 * (columns + 1) * LANES
    # A vector that straddles two cache lines is slower to read and write.
    padded = np.empty(size + LANES, dtype)
    start = -padded.ctypes.data % _CACHE_LINE // dtype.itemsize
    return padded[start : start + size].reshape(2, columns + 1, LANES)


@kernel
def fill(
    first: Ints,
    second: Ints,
    table: Ints,
    mode: int,
    weights: Ints,
    frontier: Scores,
    top: int,
    bottom: int,
    band: Ints,
    strip_height: int,
    choices: Choices,
    paths: Ints,
) -> None:
    """Advance the frontier from row `top` to row `bottom`.

    `frontier[0]` is each cell's best score, and `frontier[1]` that of a deletion into the cell below.
    `band` gives the first and the last column to fill, for each strip of `strip_height` rows after row 0.
    Neither may decrease, and other cells count as unreachable. Rows of `choices` are used in turn, so a
    single one discards them. Unless the mode is global, each of the `paths` moves to the first cell that
    beats its score and at which an alignment may end.
    """
    letters = len(table)
    vectors = np.empty((_CONSTANTS + letters * letters, LANES), frontier.dtype)
    for lane in range(LANES):
        for feature in range(SPACES + 1):
            vectors[feature, lane] = weights[lane, feature]
        vectors[_ZERO, lane], vectors[_UNREACHABLE, lane] = 0, np.iinfo(frontier.dtype).min // 2
        vectors[_BEST_END, lane] = paths[lane, BEST]
    for upper in range(letters):
        for lower in range(letters):
            place = _CONSTANTS + upper * letters + lower
            for lane in range(LANES):
                vectors[place, lane] = table[upper, lower]
            bonus = load(vectors, MATCHES if upper == lower else MISMATCHES)
            store(vectors, place, bonus + load(vectors, MATRIX) * load(vectors, place))
    zero, unreachable = load(vectors, _ZERO), load(vectors, _UNREACHABLE)
    opening, extending = zero - load(vectors, GAPS), zero - load(vectors, SPACES)
    best, deleting = frontier[0], frontier[1]

    if top == 0:
        edge = zero
        for column in range(len(best)):
            store(best, column, edge if column <= band[0, 1] else unreachable)
            store(deleting, column, load(best, column) - opening - extending)
            if mode == GLOBAL:
                edge = (edge if column else edge - opening) - extending

    for row in range(top + 1, bottom + 1):
        low, high = band[(row - 1) // strip_height]
        masks, scores = choices[(row - top - 1) % len(choices)], _CONSTANTS + first[row - 1] * letters
        before = max(low - 1, 0)
        diagonal = load(best, before)
        edge = unreachable if low else load(deleting, 0) if mode == GLOBAL else zero
        store(best, before, edge)
        store(deleting, before, edge - extending)
        inserted = edge - opening - extending
        for column in range(before, high):
            paired = diagonal + load(vectors, scores + second[column])
            diagonal, deleted = load(best, column + 1), load(deleting, column + 1)
            not_inserted = maximum(paired, maximum(deleted, zero) if mode == LOCAL else deleted)
            here = maximum(not_inserted, inserted)
            opened = here - opening
            masks[column, PAIR_WINS] = paired >= here
            masks[column, DELETION_WINS] = deleted >= here
            # A gap that continues loses a tie to a pair, and a deletion wins one against an insertion.
            masks[column, DELETION_CONTINUES] = (deleted >= opened) & (deleted > paired - opening)
            masks[column, INSERTION_CONTINUES] = inserted > not_inserted - opening
            store(best, column + 1, here)
            store(deleting, column + 1, maximum(deleted, opened) - extending)
            inserted = maximum(inserted, not_inserted - opening) - extending

        if mode != GLOBAL:
            for column in range(before + 1 if mode == LOCAL or row == len(first) else len(second), high + 1):
                if load(best, column) > load(vectors, _BEST_END):
                    for lane in range(LANES):
                        if best[column, lane] > vectors[_BEST_END, lane]:
                            vectors[_BEST_END, lane] = best[column, lane]
                            paths[lane, BEST] = paths[lane, REMAINING] = best[column, lane]
                            paths[lane, ROW], paths[lane, COLUMN] = row, column
                            paths[lane, END_ROW], paths[lane, END_COLUMN] = row, column


@kernel
def trace_back(
    first: Ints,
    second: Ints,
    table: Ints,
    mode: int,
    weights: Ints,
    partners: Ints,
    top: int,
    choices: Choices,
    paths: Ints,
    moves: NDArray[np.uint8],
) -> None:
    """Follow each lane's choices back to row `top`, counting features and writing moves from the right.

    `partners` has, for each letter of the first sequence, the letter that the reference pairs it with.
    """
    for lane in range(LANES):
        matches, mismatches, entries, gaps, spaces, correct, row, column, length = paths[lane, :BEST]
        remaining = paths[lane, REMAINING]
        match_weight, mismatch_weight, entry_weight, gap_weight, space_weight = weights[lane]
        later, bit = moves[lane, -length] if length else PAIR, 1 << lane
        while (row > top or (row == 0 and column > 0)) and not (
            mode == LOCAL and later == PAIR and remaining == 0
        ):
            inside = row > 0 and column > 0
            move = DELETE if row > 0 else INSERT
            if inside:
                above = row - top - 1
                if later == DELETE and choices[above, column - 1, DELETION_CONTINUES] & bit:
                    move = DELETE
                elif later == INSERT and choices[above, column - 1, INSERTION_CONTINUES] & bit:
                    move = INSERT
                elif choices[above, column - 1, PAIR_WINS] & bit:
                    move = PAIR
                elif not choices[above, column - 1, DELETION_WINS] & bit:
                    move = INSERT
            row -= move != INSERT
            column -= move != DELETE
            if move == PAIR:
                equal, entry = first[row] == second[column], table[first[row], second[column]]
                matches, mismatches, entries = matches + equal, mismatches + (not equal), entries + entry
                correct += partners[row] == column
                remaining -= mismatch_weight + equal * (match_weight - mismatch_weight) + entry_weight * entry
            elif inside or mode == GLOBAL:
                gaps, spaces = gaps + (move != later), spaces + 1
                remaining -= space_weight + gap_weight * (move != later)
            length += 1
            moves[lane, -length] = later = move
        for place, count in enumerate(
            (matches, mismatches, entries, gaps, spaces, correct, row, column, length)
        ):
            paths[lane, place] = count
        paths[lane, REMAINING] = remaining
