"""Every alignment of two short strings, counted by its mismatches and spaces."""

import numpy as np

from engine.alignment.pairs import Pair
from engine.alignment.scoring import EncodedPair, Scoring
from engine.arrays import Ints

_MAX_SHORT_LENGTH = 16
"""The longest strings whose table can be read on a screen. The counts fit in 64 bits up to 25."""


def is_short(pair: Pair) -> bool:
    """Return whether a pair is short enough to show its table and count its alignments."""
    return max(len(pair.first), len(pair.second)) <= _MAX_SHORT_LENGTH


def census(pair: Pair, scoring: Scoring) -> Ints:
    """Return the number of alignments with k mismatches and s charged spaces, as entry [k, s].

    The local alignments are the empty one, and those of two substrings that start and end with a pair.
    """
    problem = EncodedPair.of(pair, scoring)
    rows, columns = len(pair.first), len(pair.second)
    local, free_ends = scoring.mode == "local", scoring.mode == "ends-free"
    empty = np.zeros((min(rows, columns) + 1, rows + columns + 1), np.int64)
    empty[0, 0] = 1
    counts = np.zeros((rows + 1, columns + 1, *empty.shape), np.int64)
    counts[0, 0] = 0 if local else empty
    ending_in_pair = np.zeros_like(empty)
    for row, column in np.ndindex(rows + 1, columns + 1):
        if row and column:
            differ = int(problem.first[row - 1] != problem.second[column - 1])
            paired = np.roll(counts[row - 1, column - 1] + local * empty, differ, axis=0)
            counts[row, column] += paired
            ending_in_pair += paired
        if row:
            charged = not (free_ends and column in (0, columns))
            counts[row, column] += np.roll(counts[row - 1, column], int(charged), axis=1)
        if column:
            charged = not (free_ends and row in (0, rows))
            counts[row, column] += np.roll(counts[row, column - 1], int(charged), axis=1)
    return ending_in_pair + empty if local else counts[rows, columns].copy()
