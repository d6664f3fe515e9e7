"""Which columns to trust: on how much of the plane each two residues are aligned."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine.alignment.lanes import PAIR
from engine.alignment.tracing import Alignment
from engine.arrays import Floats, Ints
from engine.partition.pieces import Partition

STABLE, DOUBTFUL = 0.9, 0.5
LEVELS = (0, DOUBTFUL, 0.7, STABLE, 1)
"""The edges of the classes of stability in which accuracy is counted."""


def _paired(alignment: Alignment) -> tuple[Ints, Ints]:
    """The columns that pair two residues, and a number for each such pair."""
    columns = np.flatnonzero(np.frombuffer(alignment.moves, np.uint8) == PAIR)
    return columns, alignment.path[columns] @ (len(alignment.pair.second), 1)


@dataclass(frozen=True, eq=False)
class Stability:
    pairs: Ints
    """In rising order, i · n + j for each pair (i, j) that some region has. The second has n letters."""
    shares: Floats

    @staticmethod
    def of(partition: Partition[Alignment]) -> "Stability":
        """Each region counts with the alignment that the tie rule picks in it."""
        each = [_paired(alignment)[1] for alignment in partition.outcomes]
        pairs, places = np.unique(np.concatenate(each), return_inverse=True)
        weights = np.repeat(partition.shares(), list(map(len, each)))
        return Stability(pairs, np.minimum(np.bincount(places, weights), 1))

    def along(self, alignment: Alignment) -> Floats:
        """For each column, and NaN at a gap."""
        columns, pairs = _paired(alignment)
        places = np.searchsorted(self.pairs, pairs)
        known = np.append(self.pairs, -1)[places] == pairs
        shares = np.full(len(alignment.moves), np.nan)
        shares[columns] = np.append(self.shares, 0)[places] * known
        return shares


def accuracy_by_stability(judged: Iterable[tuple[Alignment, Stability]]) -> tuple[Ints, Ints]:
    """For each class of `LEVELS`, the aligned pairs that a reference judges, and how many it has too."""
    total, right = np.zeros((2, len(LEVELS) - 1), np.int64)
    for alignment, stability in judged:
        shares, verdicts = stability.along(alignment), alignment.verdicts
        counted = (verdicts != 0) & ~np.isnan(shares)
        classes = np.digitize(shares[counted], LEVELS[1:-1])
        total += np.bincount(classes, minlength=len(total))
        right += np.bincount(classes[verdicts[counted] > 0], minlength=len(total))
    return total, right
