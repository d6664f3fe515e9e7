"""Simple rules to compare OGD with. Each predicts from the earlier rounds, and 0 for an unseen dual."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiling import kernel
from engine.matching.series import DualSeries
from engine.work import INLINE, Work

_ENTRIES_PER_CALL = 200_000


def last_seen(targets: DualSeries) -> Floats:
    """Return for each entry the latest earlier value of its dual."""
    return np.where(targets.previous < 0, 0.0, targets.values[targets.previous])


def running_median(targets: DualSeries, work: Work = INLINE) -> Floats:
    """Return for each entry the median of its dual's earlier values. This is following the leader."""
    ranks, medians = np.argsort(targets.by_value), np.zeros(len(targets.values))
    ordered, starts = targets.values[targets.by_value], np.append(0, np.cumsum(targets.counts))
    duals_per_call = _ENTRIES_PER_CALL // len(targets) + 1
    for first in range(0, targets.size, duals_per_call):
        work.check()
        block = starts[first : first + duals_per_call + 1]
        _running_medians(block, targets.by_dual, ranks, ordered, medians)
    return medians


@kernel
def _running_medians(starts: Ints, by_dual: Ints, ranks: Ints, ordered: Floats, medians: Floats) -> None:
    """Fill `medians` by going back in time, and unlinking each dual's values from a sorted linked list.

    `before` and `after` are the links, by rank, and `middle` stays on the lower median.
    """
    for dual in range(len(starts) - 1):
        first, count = starts[dual], starts[dual + 1] - starts[dual]
        # The links of rank −1 and of the rank past the end fall on the two spare places.
        before, after = np.arange(-1, count + 1), np.arange(1, count + 3)
        middle = (count - 1) // 2
        while count > 1:
            entry = by_dual[first + count - 1]
            rank = ranks[entry] - first
            if count % 2 == 1 and rank >= middle:
                middle = before[middle]
            elif count % 2 == 0 and rank <= middle:
                middle = after[middle]
            after[before[rank]], before[after[rank]] = after[rank], before[rank]
            count -= 1
            upper = middle if count % 2 else after[middle]
            medians[entry] = (ordered[first + middle] + ordered[first + upper]) / 2
