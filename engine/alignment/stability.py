"""Stability: the share of the parameter plane on which two residues are aligned with each other."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine.alignment.lanes import PAIR
from engine.alignment.traceback import Alignment
from engine.arrays import Floats, Ints
from engine.partition.pieces import Partition

STABLE, DOUBTFUL = 0.9, 0.5
LEVELS = (0, DOUBTFUL, 0.7, STABLE, 1)
"""The edges of the classes of stability in which accuracy is counted."""


def _paired(alignment: Alignment) -> tuple[Ints, Ints]:
    """Return the columns that pair two residues i and j, and i · n + j for each, with n as in `Stability`."""
    columns = np.flatnonzero(np.frombuffer(alignment.moves, np.uint8) == PAIR)
    return columns, alignment.path[columns] @ (len(alignment.pair.second), 1)


@dataclass(frozen=True, eq=False)
class Stability:
    """The share of the plane for each pair of residues that is aligned somewhere on it."""

    pairs: Ints
    """In rising order, i · n + j for each pair (i, j) that some region has. The second has n letters."""
    shares: Floats

    @staticmethod
    def of(partition: Partition[Alignment]) -> "Stability":
        """Sum the regions' shares of the area. Each counts with the alignment that the tie rule picks."""
        each = [_paired(alignment)[1] for alignment in partition.outcomes]
        pairs, places = np.unique(np.concatenate(each), return_inverse=True)
        weights = np.repeat(partition.shares(), list(map(len, each)))
        return Stability(pairs, np.minimum(np.bincount(places, weights), 1))

    def along(self, alignment: Alignment) -> Floats:
        """Return the stability of each column of an alignment, and NaN at a gap."""
        columns, pairs = _paired(alignment)
        places = np.searchsorted(self.pairs, pairs)
        known = np.append(self.pairs, -1)[places] == pairs
        shares = np.full(len(alignment.moves), np.nan)
        shares[columns] = np.append(self.shares, 0)[places] * known
        return shares


def accuracy_by_stability(judged: Iterable[tuple[Alignment, Stability]]) -> tuple[Ints, Ints]:
    """Count, between each two `LEVELS`, the aligned pairs that a reference covers, and the correct ones."""
    total, right = np.zeros((2, len(LEVELS) - 1), np.int64)
    for alignment, stability in judged:
        shares, correctness = stability.along(alignment), alignment.correctness
        counted = (correctness != 0) & ~np.isnan(shares)
        classes = np.digitize(shares[counted], LEVELS[1:-1])
        total += np.bincount(classes, minlength=len(total))
        right += np.bincount(classes[correctness[counted] > 0], minlength=len(total))
    return total, right
