"""Testing a tuning on the table of candidates: progressive validation, and random splits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.partition.candidates import CandidateTable
from engine.partition.comparison import Comparison, compare
from engine.work import INLINE, Work

MIN_FILES = 4
ORDERS = 31
"""An odd number, so that one order is the median."""


@dataclass(frozen=True, eq=False)
class Rounds:
    """One order of the files, each scored at the best candidate on those before it.

    This is the progressive validation of Blum, Kalai and Langford (1999).
    """

    order: Ints
    warm_up: int
    """So many files at the start of the order are only learned from. Each of the others is a round."""
    candidates: Ints
    """The one that was played in each round."""
    utilities: Floats

    @property
    def files(self) -> list[int]:
        return [int(file) for file in self.order[self.warm_up :]]


def progressive_validation(table: CandidateTable, files: Sequence[int], work: Work = INLINE) -> list[Rounds]:
    """Play many orders of the files, which come sorted by content. The orders are the same every time."""
    random, warm_up, played = np.random.default_rng(0), max(2, len(files) // 5), []
    for _ in range(ORDERS):
        work.check()
        order = random.permutation(files)
        leaders = table.leaders(table.values[order].cumsum(axis=0)[warm_up - 1 : -1])
        played.append(Rounds(order, warm_up, leaders, table.values[order[warm_up:], leaders]))
    return played


def median_order(played: Sequence[Rounds], baseline: Floats, sign: int) -> tuple[Rounds, Comparison]:
    """Return the order whose lower limit is the median, against a baseline's utility on each file."""
    compared = [(each, compare(sign * each.utilities, sign * baseline[each.files])) for each in played]
    return sorted(compared, key=lambda each: each[1].interval or ())[len(compared) // 2]


@dataclass(frozen=True)
class RandomSplit:
    """The best candidate on the training part of one random split, and its means on both parts."""

    candidate: int
    train: float
    test: float
    held_out: tuple[int, ...]


def random_splits(
    table: CandidateTable, files: Sequence[int], test_count: int, repeats: int, seed: int
) -> list[RandomSplit]:
    """Tune again and again, each time holding out `test_count` of the files."""
    random, splits = np.random.default_rng(seed), []
    for _ in range(repeats):
        test, train = np.split(random.permutation(files), [test_count])
        values = table.values[:, best := table.best_for(train)]
        held_out = tuple(sorted(test.tolist()))
        splits.append(RandomSplit(best, float(values[train].mean()), float(values[test].mean()), held_out))
    return splits
