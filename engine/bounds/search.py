"""The search for columns of a table, and a threshold for each, that show every sign pattern."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.work import INLINE, Work

BUDGET = 150_000_000
"""Table entries that a search may read. Counting these and not seconds makes it repeatable."""
_ENTRIES_PER_VISIT = 8000
"""What a visit costs however small the table is."""
_ROUNDING = 1e-9
"""Utilities this close, relative to their size, are one value summed in two orders."""


def levels(values: Floats) -> tuple[Ints, Floats]:
    """Each value's rank among the distinct values, and the midpoints between successive ones."""
    distinct, position = np.unique(values, return_inverse=True)
    apart = np.diff(distinct) > _ROUNDING * np.abs(distinct).max()
    ranks = np.concatenate([[0], np.cumsum(apart)])[position]
    return ranks, ((distinct[:-1] + distinct[1:]) / 2)[apart]


@dataclass(frozen=True)
class Found:
    columns: tuple[int, ...]
    thresholds: tuple[float, ...]
    largest: bool
    """Whether the search ran to its end, so that the table has no larger shattered set."""


class _Search:
    """Depth first, most even split first, with the number of branches doubled on each pass.

    A cut is a column with a threshold. The cuts so far sort the rows into one group a pattern, and
    a further cut must split every group.
    """

    def __init__(self, table: Floats, work: Work) -> None:
        ranks, midpoints = zip(*(levels(column) for column in table.T), strict=True)
        counts = [len(each) + 1 for each in midpoints]
        # Cut c parts the rows whose level is at most c from the rest; a column's last one parts nothing.
        self.levels = np.unique(np.column_stack(ranks), axis=0) + np.cumsum([0, *counts[:-1]])
        self.column_of = np.repeat(np.arange(len(counts)), counts)
        self.threshold_of = np.concatenate([np.append(each, np.inf) for each in midpoints])
        self.ceiling = min(len(self.levels).bit_length() - 1, len(counts))
        self.work = work
        self.best: tuple[int, ...] = ()
        self.spent = 0
        self.seen: set[frozenset[int]] = set()

    def run(self) -> Found:
        branches, complete = 1, False
        while not complete and self.spent < BUDGET:
            self.seen.clear()
            complete = self._extend((), np.zeros(len(self.levels), np.int64), branches)
            branches *= 2
        cuts = sorted(self.best)
        return Found(tuple(self.column_of[cuts].tolist()), tuple(self.threshold_of[cuts].tolist()), complete)

    def _smallest_groups(self, groups: Ints, group_count: int) -> Ints:
        """For each cut, the rows in the smallest group that it would leave."""
        cut_count = len(self.column_of)
        keys = (groups[:, None] * cut_count + self.levels).ravel()
        tally = np.bincount(keys, minlength=group_count * cut_count).reshape(group_count, cut_count)
        sizes = np.bincount(groups)[:, None]
        below = tally.cumsum(axis=1) - sizes * self.column_of
        self.spent += keys.size + tally.size + _ENTRIES_PER_VISIT
        self.work.report(min(self.spent / BUDGET, 1), f"Searching: {len(self.best)} shattered so far")
        smallest: Ints = np.minimum(below, sizes - below).min(axis=0)
        return smallest

    def _extend(self, cuts: tuple[int, ...], groups: Ints, branches: int) -> bool:
        """Returns whether every way on from `cuts` that could beat the best was tried."""
        self.best = max(self.best, cuts, key=len)
        if len(self.best) == self.ceiling or frozenset(cuts) in self.seen:
            return True
        self.seen.add(frozenset(cuts))
        smallest = self._smallest_groups(groups, 1 << len(cuts))
        complete = True
        for tried, cut in enumerate(np.argsort(-smallest, kind="stable")):
            if len(self.best) == self.ceiling:
                return True
            if smallest[cut] < 1 << (len(self.best) - len(cuts)):
                break
            if tried == branches or self.spent >= BUDGET:
                return False
            above = self.levels[:, self.column_of[cut]] > cut
            complete &= self._extend((*cuts, int(cut)), 2 * groups + above, branches)
        return complete


def largest_shattered(table: Floats, work: Work = INLINE) -> Found:
    """In a table with a row for each parameter and a column for each instance."""
    return _Search(table, work).run()
