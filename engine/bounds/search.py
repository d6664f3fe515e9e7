"""The search for columns of a table, and a threshold for each, that show every sign pattern."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.work import INLINE, Work

BUDGET = 250_000_000
"""Table entries that a search may read. Counting these and not seconds makes it repeatable."""
_ENTRIES_PER_VISIT = 8000
"""What a visit costs however small the table is."""
_HEAT = 0.4
"""The noise, in patterns, that lets the climb leave a dead end."""
_ROUNDING = 1e-9
"""Utilities this close, relative to their size, are one value summed in two orders."""


def levels(values: Floats) -> tuple[Ints, Floats]:
    """Each value's rank among the distinct values, and the midpoints between successive ones."""
    distinct, position = np.unique(values, return_inverse=True)
    apart = np.diff(distinct) > _ROUNDING * np.abs(distinct).max()
    ranks = np.concatenate([[0], np.cumsum(apart)])[position]
    return ranks, ((distinct[:-1] + distinct[1:]) / 2)[apart]


@dataclass(frozen=True)
class ShatteredColumns:
    columns: tuple[int, ...]
    thresholds: tuple[float, ...]
    largest: bool
    """Whether the search ran to its end, so that the table has no larger shattered set."""


class _Search:
    """A cut is a column with a threshold. Cuts sort the rows into one group a pattern, and a further cut
    keeps the set shattered if it splits every group.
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
        self.spent = self.allowance = 0
        self.seen: set[frozenset[int]] = set()

    def run(self) -> ShatteredColumns:
        complete = self._enumerate(BUDGET // 8)
        if not complete:
            self._climb(BUDGET * 5 // 8)
            complete = self._enumerate(BUDGET)
        cuts = sorted(self.best)
        return ShatteredColumns(
            tuple(self.column_of[cuts].tolist()), tuple(self.threshold_of[cuts].tolist()), complete
        )

    def _lesser_parts(self, groups: Ints, group_count: int) -> Ints:
        """For each group and cut, the rows on the cut's emptier side."""
        cut_count = len(self.column_of)
        keys = (groups[:, None] * cut_count + self.levels).ravel()
        tally = np.bincount(keys, minlength=group_count * cut_count).reshape(group_count, cut_count)
        sizes = np.bincount(groups, minlength=group_count)[:, None]
        below = tally.cumsum(axis=1) - sizes * self.column_of
        self.spent += keys.size + tally.size + _ENTRIES_PER_VISIT
        self.work.report(min(self.spent / BUDGET, 1), f"Searching: {len(self.best)} shattered so far")
        parts: Ints = np.minimum(below, sizes - below)
        return parts

    def _climb(self, allowance: int) -> None:
        """Keep one cut more than the best set has, and redraw one at a time in favour of more patterns."""
        random = np.random.default_rng(0)
        kept = list(self.best)
        while self.spent < allowance and len(self.best) < self.ceiling:
            groups = (self.levels[:, self.column_of[kept]] > kept) @ (1 << np.arange(len(kept)))
            splits = np.count_nonzero(self._lesser_parts(groups, 1 << len(kept)), axis=0)
            if splits.max() == 1 << len(kept):
                kept.append(int(splits.argmax()))
                self.best = tuple(kept)
            else:
                kept.append(int((splits + _HEAT * random.gumbel(size=len(splits))).argmax()))
                del kept[random.integers(len(kept) - 1)]

    def _enumerate(self, allowance: int) -> bool:
        """Depth first, most even split first, with twice the branches on each pass. True if it ends."""
        branches, complete, self.allowance = 1, False, allowance
        while not complete and self.spent < allowance:
            self.seen.clear()
            complete = self._extend((), np.zeros(len(self.levels), np.int64), branches)
            branches *= 2
        return complete

    def _extend(self, cuts: tuple[int, ...], groups: Ints, branches: int) -> bool:
        """Returns whether every way on from `cuts` that could beat the best was tried."""
        self.best = max(self.best, cuts, key=len)
        if len(self.best) == self.ceiling or frozenset(cuts) in self.seen:
            return True
        self.seen.add(frozenset(cuts))
        smallest = self._lesser_parts(groups, 1 << len(cuts)).min(axis=0)
        needed = len(self.best) + 1 - len(cuts)
        if len(np.unique(self.column_of[smallest >= 1 << (needed - 1)])) < needed:
            return True
        complete = True
        for tried, cut in enumerate(np.argsort(-smallest, kind="stable")):
            if len(self.best) == self.ceiling:
                return True
            if smallest[cut] < 1 << (len(self.best) - len(cuts)):
                break
            if tried == branches or self.spent >= self.allowance:
                return False
            above = self.levels[:, self.column_of[cut]] > cut
            complete &= self._extend((*cuts, int(cut)), 2 * groups + above, branches)
        return complete


def largest_shattered(table: Floats, work: Work = INLINE) -> ShatteredColumns:
    """In a table with a row for each parameter and a column for each instance."""
    return _Search(table, work).run()
