"""Comparing online gradient descent on duals with simple rules, with other steps, and with a cold start."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine import matching
from engine.arrays import Floats
from engine.instances import Costs
from engine.matching.series import DualSeries
from engine.online import baselines
from engine.online.duals import Learner, largest_dual
from engine.work import INLINE, Work

_SWEPT_STEPS = 41


def standard_learners(
    targets: DualSeries, cost_bound: float | None, largest_cost: float, start: float = 0
) -> dict[str, Learner]:
    """Return the learners "theorem" and "scaled", which differ in the radius of their box.

    The theorem's is the `cost_bound`, or else holds all costs and duals. The scaled one is the largest dual.
    """
    largest = largest_dual(targets)
    radii = {"theorem": cost_bound or max(largest_cost, largest), "scaled": largest}
    return {name: Learner(radius, None, start) for name, radius in radii.items()}


def predictions(
    targets: DualSeries, learners: Mapping[str, Learner], work: Work = INLINE
) -> dict[str, Floats]:
    """Return what each learner, and each of three simple rules, predicts for every entry of `targets`.

    >>> days = [matching.solve([[1, 4], [day, 2]]) for day in range(5)]
    >>> sorted(predictions(DualSeries.of(days), {"ogd": Learner(radius=4)}))
    ['last', 'median', 'ogd', 'zero']
    """
    return {name: learner.run(targets).played for name, learner in learners.items()} | {
        "median": baselines.running_median(targets, work),
        "last": baselines.last_seen(targets),
        "zero": np.zeros_like(targets.values),
    }


def loss_by_step(targets: DualSeries, learner: Learner, work: Work = INLINE) -> tuple[Floats, Floats]:
    """Return steps from far below the standard ones up to the box's width, and the total loss of each."""
    radius = learner.radius or 1.0
    smaller = min(radius, largest_dual(targets) or radius) / len(targets) ** 0.5
    steps = np.geomspace(smaller / 100, 2 * radius, _SWEPT_STEPS)
    totals = work.map(
        lambda step, _: replace(learner, fixed_step=step).run(targets).losses.sum(), steps.tolist()
    )
    return steps, np.array(totals)


def warm_scans(
    costs: Costs, targets: DualSeries, index: int, predicted: Floats, maximize: bool, work: Work
) -> int:
    """Count the solver's row scans in round `index`, from a rule's prediction for every entry of `targets`.

    Duals that no earlier round had are left for the solver to fill in.
    """
    entries = targets.entries(index)
    start = np.where(targets.previous[entries] >= 0, predicted[entries], np.nan)
    return matching.solve(costs, start, maximize=maximize, hungarian=True, work=work).scans
