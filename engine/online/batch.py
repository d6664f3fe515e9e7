"""Online-to-batch: the mean of OGD's iterates as one prediction for instances to come."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.bounds import gaps
from engine.matching.series import DualSeries
from engine.online.duals import Learner, best_in_hindsight, losses
from engine.work import INLINE, Work

_HORIZONS = 24


@dataclass(frozen=True, eq=False)
class BatchCurve:
    """Mean held-out losses after each of several horizons T."""

    horizons: Ints
    averaged: Floats
    median: Floats
    last: Floats
    zero: float
    floor: float
    """Of the box's best point for the held-out instances themselves."""
    gaps: Floats


def excess_bound(learner: Learner, duals: int, rounds: int, delta: float) -> float:
    """How far the averaged iterate's expected loss can exceed the box's best, with probability 1 − δ.

    It is the mean regret plus a deviation that no start or step changes, so another learner swaps its own
    regret bound for the theorem's Bn√T. The rounds must be independent and alike.
    """
    size = duals * learner.radius
    deviation = 2 * size * gaps.online_to_batch(rounds, delta) - size / math.sqrt(rounds)
    return learner.bound(duals).after(learner.step(rounds), float(rounds)) / rounds + deviation


def batch_curve(
    learner: Learner, train: DualSeries, held_out: DualSeries, delta: float, work: Work = INLINE
) -> BatchCurve:
    """The theorem's step depends on the horizon, so each horizon has a run of its own."""
    horizons = np.unique(np.rint(np.geomspace(1, len(train), _HORIZONS)).astype(np.int64))
    rows = []
    for rounds in horizons.tolist():
        work.report(rounds / len(train), "Averaging the iterates")
        early = np.arange(len(train)) < rounds
        past, last = train.only(early), np.zeros(train.size)
        last[past.places] = past.values  # Of several writes to one place, the last stands.
        predictions = learner.run(past).averaged(), np.nan_to_num(train.medians(early)), last
        gap = excess_bound(learner, train.size, rounds, delta)
        rows.append([*(losses(each, held_out).mean() for each in predictions), gap])
    averaged, median, last, gap_curve = np.array(rows).T
    zero, floor = (
        losses(each, held_out).mean()
        for each in (np.zeros(train.size), best_in_hindsight(held_out, learner.radius))
    )
    return BatchCurve(horizons, averaged, median, last, float(zero), float(floor), gap_curve)
