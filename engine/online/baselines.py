"""Simple rules to compare OGD with. Each predicts a round from the earlier ones, and 0 for an unseen dual."""

import numpy as np
from numba import njit

from engine.arrays import Bools, Floats, Ints
from engine.work import INLINE, Work

_CELLS_PER_CALL = 200_000


def seen_before(targets: Floats) -> Bools:
    """Whether each dual occurred in an earlier round."""
    seen = np.zeros(targets.shape, bool)
    np.logical_or.accumulate(~np.isnan(targets[:-1]), axis=0, out=seen[1:])
    return seen


def last_seen(targets: Floats) -> Floats:
    """Each dual's latest value: the last round's, unless that round lacked it."""
    padded = np.vstack([np.zeros(targets.shape[1]), targets[:-1]])
    latest = np.maximum.accumulate(np.where(np.isnan(padded), 0, np.arange(len(padded))[:, None]), axis=0)
    return np.take_along_axis(padded, latest, axis=0)


def running_median(targets: Floats, work: Work = INLINE) -> Floats:
    """The best fixed point so far, which is to follow the leader."""
    series = np.ascontiguousarray(targets.T)
    medians = np.zeros_like(series)
    width = _CELLS_PER_CALL // len(targets) + 1
    for first in range(0, len(series), width):
        work.check()
        block = slice(first, first + width)
        _running_medians(series[block], np.argsort(series[block], axis=1), medians[block])
    return np.ascontiguousarray(medians.T)


@njit(nogil=True, cache=True)
def _running_medians(series: Floats, orders: Ints, medians: Floats) -> None:
    """Go back in time, unlinking each value from a sorted list. `middle` stays on the lower median."""
    rounds = series.shape[1]
    rank = np.empty(rounds, np.int64)
    # The links of rank −1 and of the rank past the end fall on the two spare places.
    before, after = np.empty(rounds + 2, np.int64), np.empty(rounds + 2, np.int64)
    for dual in range(len(series)):
        values, order, count = series[dual], orders[dual], 0
        for place in range(rounds):
            rank[order[place]], before[place], after[place] = place, place - 1, place + 1
            count += not np.isnan(values[place])
        middle = (count - 1) // 2
        for now in range(rounds - 1, -1, -1):
            if not np.isnan(values[now]):
                place = rank[now]
                if count % 2 == 1 and place >= middle:
                    middle = before[middle]
                elif count % 2 == 0 and place <= middle:
                    middle = after[middle]
                after[before[place]], before[after[place]] = after[place], before[place]
                count -= 1
            if count:
                upper = middle if count % 2 else after[middle]
                medians[dual, now] = (values[order[middle]] + values[order[upper]]) / 2
