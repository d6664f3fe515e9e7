"""Online gradient descent on duals at several horizons T: its regret, and the online-to-batch conversion.

The step B/√T depends on the horizon, so each horizon is a separate run on the first T rounds.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.bounds import gaps
from engine.matching.series import DualSeries
from engine.online.duals import Learner, best_in_hindsight, losses_at
from engine.work import INLINE, Work

_HORIZON_COUNT = 24


@dataclass(frozen=True, eq=False)
class RegretCurve:
    """The final regret of a run of each length, against the best point for those rounds."""

    horizons: Ints
    regrets: Floats
    bounds: Floats
    zero: Floats
    """The regret of always predicting zero."""


@dataclass(frozen=True, eq=False)
class BatchCurve:
    """The mean held-out losses of predictions that were learned from the first T training rounds."""

    horizons: Ints
    averaged: Floats
    """Of the mean of OGD's iterates."""
    median: Floats
    last: Floats
    """Of the latest duals seen."""
    zero: float
    floor: float
    """Of the box's best point for the held-out instances themselves."""
    gaps: Floats
    """The `excess_bound` at each horizon."""


def _prefixes(series: DualSeries, horizons: Ints, work: Work) -> Iterator[DualSeries]:
    """Yield the first T rounds for each horizon T, and report the progress."""
    for rounds in horizons.tolist():
        work.report(rounds / len(series), "Running each horizon")
        yield series.only(np.arange(len(series)) < rounds)


def regret_curve(learner: Learner, targets: DualSeries, work: Work = INLINE) -> RegretCurve:
    """Return the regret and its bound at horizons whose square roots are evenly spaced."""
    roots = np.linspace(1, math.sqrt(len(targets)), _HORIZON_COUNT)
    horizons, rows = np.unique(np.rint(roots**2).astype(np.int64)), []
    for past in _prefixes(targets, horizons, work):
        least = losses_at(best_in_hindsight(past, learner.radius), past).sum()
        bound = learner.final_bound(past.size, len(past))
        rows.append([learner.run(past).losses.sum() - least, bound, past.losses(0.0).sum() - least])
    return RegretCurve(horizons, *np.array(rows).T)


def excess_bound(learner: Learner, duals: int, rounds: int, delta: float) -> float:
    """Bound how far the averaged iterate's expected loss exceeds the box's best, with probability 1 − δ.

    It is the mean regret plus a deviation that no start or step changes. The rounds must be independent
    draws from one distribution.
    """
    size = duals * learner.radius
    deviation = 2 * size * gaps.online_to_batch(rounds, delta) - size / math.sqrt(rounds)
    return learner.final_bound(duals, rounds) / rounds + deviation


def batch_curve(
    learner: Learner, train: DualSeries, held_out: DualSeries, delta: float, work: Work = INLINE
) -> BatchCurve:
    """Return the held-out losses at horizons that are evenly spaced on a log axis."""
    horizons, rows = np.unique(np.rint(np.geomspace(1, len(train), _HORIZON_COUNT)).astype(np.int64)), []
    for past in _prefixes(train, horizons, work):
        last = np.zeros(train.size)
        last[past.places] = past.values  # Of several writes to one place, the last stands.
        predictions = learner.run(past).averaged(), best_in_hindsight(past), last
        gap = excess_bound(learner, train.size, len(past), delta)
        rows.append([*(losses_at(each, held_out).mean() for each in predictions), gap])
    averaged, median, latest, gap_curve = np.array(rows).T
    zero = float(held_out.losses(0.0).mean())
    floor = float(losses_at(best_in_hindsight(held_out, learner.radius), held_out).mean())
    return BatchCurve(horizons, averaged, median, latest, zero, floor, gap_curve)
