"""The search for columns of a table, and a threshold for each, that show every sign pattern."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.work import INLINE, Work

BUDGET = 250_000_000
"""Table entries that a search may read. Counting these and not seconds makes it repeatable."""
_ENTRIES_PER_VISIT = 8000
"""What a visit costs however small the table is."""
_TEMPERATURE = 0.4
"""The noise, in patterns, that lets the local search leave a dead end."""
_ROUNDING = 1e-9
"""Utilities this close, relative to their size, are one value summed in two orders."""


def value_ranks(values: Floats) -> tuple[Ints, Floats]:
    """Return each value's rank among the distinct values, and the midpoints between successive ones."""
    distinct, position = np.unique(values, return_inverse=True)
    apart = np.diff(distinct) > _ROUNDING * np.abs(distinct).max()
    ranks = np.concatenate([[0], np.cumsum(apart)])[position]
    return ranks, ((distinct[:-1] + distinct[1:]) / 2)[apart]


@dataclass(frozen=True)
class ShatteredColumns:
    """Columns of a table whose rows show every pattern of above and below these thresholds."""

    columns: tuple[int, ...]
    thresholds: tuple[float, ...]
    largest: bool
    """Whether the search ran to its end, so that the table has no larger shattered set."""


class _Search:
    """A cut is a column with a threshold. Cuts sort the rows into one group a pattern, and a further cut
    keeps the set shattered if it splits every group.
    """

    def __init__(self, table: Floats, work: Work) -> None:
        ranks, midpoints = zip(*(value_ranks(column) for column in table.T), strict=True)
        counts = [len(each) + 1 for each in midpoints]
        # Cut c separates the rows whose rank is at most c from the rest; a column's last separates none.
        self.ranks = np.unique(np.column_stack(ranks), axis=0) + np.cumsum([0, *counts[:-1]])
        self.column_of = np.repeat(np.arange(len(counts)), counts)
        self.threshold_of = np.concatenate([np.append(each, np.inf) for each in midpoints])
        self.max_size = min(len(self.ranks).bit_length() - 1, len(counts))
        self.work = work
        self.best: tuple[int, ...] = ()
        self.spent = self.budget = 0
        self.seen: set[frozenset[int]] = set()

    def run(self) -> ShatteredColumns:
        """Enumerate briefly. If that does not end, search locally for a better set, and enumerate again."""
        complete = self._enumerate(BUDGET // 8)
        if not complete:
            self._local_search(BUDGET * 5 // 8)
            complete = self._enumerate(BUDGET)
        cuts = sorted(self.best)
        return ShatteredColumns(
            tuple(self.column_of[cuts].tolist()), tuple(self.threshold_of[cuts].tolist()), complete
        )

    def _smaller_sides(self, groups: Ints, group_count: int) -> Ints:
        """Count, for each group and cut, the group's rows on the emptier side of the cut."""
        cut_count = len(self.column_of)
        keys = (groups[:, None] * cut_count + self.ranks).ravel()
        counts = np.bincount(keys, minlength=group_count * cut_count).reshape(group_count, cut_count)
        sizes = np.bincount(groups, minlength=group_count)[:, None]
        below = counts.cumsum(axis=1) - sizes * self.column_of
        self.spent += keys.size + counts.size + _ENTRIES_PER_VISIT
        self.work.report(min(self.spent / BUDGET, 1), f"Searching: {len(self.best)} shattered so far")
        parts: Ints = np.minimum(below, sizes - below)
        return parts

    def _local_search(self, budget: int) -> None:
        """Keep one cut more than the best set has, and redraw one at a time in favour of more patterns."""
        random = np.random.default_rng(0)
        kept = list(self.best)
        while self.spent < budget and len(self.best) < self.max_size:
            groups = (self.ranks[:, self.column_of[kept]] > kept) @ (1 << np.arange(len(kept)))
            splits = np.count_nonzero(self._smaller_sides(groups, 1 << len(kept)), axis=0)
            if splits.max() == 1 << len(kept):
                kept.append(int(splits.argmax()))
                self.best = tuple(kept)
            else:
                kept.append(int((splits + _TEMPERATURE * random.gumbel(size=len(splits))).argmax()))
                del kept[random.integers(len(kept) - 1)]

    def _enumerate(self, budget: int) -> bool:
        """Search depth first, with twice the branches on each pass, and return whether all was searched."""
        branches, complete, self.budget = 1, False, budget
        while not complete and self.spent < budget:
            self.seen.clear()
            complete = self._extend((), np.zeros(len(self.ranks), np.int64), branches)
            branches *= 2
        return complete

    def _extend(self, cuts: tuple[int, ...], groups: Ints, branches: int) -> bool:
        """Add cuts, the most even first. Return whether all that could beat the best set were tried."""
        self.best = max(self.best, cuts, key=len)
        if len(self.best) == self.max_size or frozenset(cuts) in self.seen:
            return True
        self.seen.add(frozenset(cuts))
        smallest = self._smaller_sides(groups, 1 << len(cuts)).min(axis=0)
        needed = len(self.best) + 1 - len(cuts)
        if len(np.unique(self.column_of[smallest >= 1 << (needed - 1)])) < needed:
            return True
        complete = True
        for tried, cut in enumerate(np.argsort(-smallest, kind="stable")):
            if len(self.best) == self.max_size:
                return True
            if smallest[cut] < 1 << (len(self.best) - len(cuts)):
                break
            if tried == branches or self.spent >= self.budget:
                return False
            above = self.ranks[:, self.column_of[cut]] > cut
            complete &= self._extend((*cuts, int(cut)), 2 * groups + above, branches)
        return complete


def largest_shattered(table: Floats, work: Work = INLINE) -> ShatteredColumns:
    """Search a table with a row for each parameter and a column for each instance."""
    return _Search(table, work).run()
