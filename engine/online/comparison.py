"""OGD beside the simple rules, on one series of duals."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from engine import matching
from engine.arrays import Floats
from engine.instances import Costs
from engine.matching.series import DualSeries
from engine.online import baselines
from engine.online.duals import Learner, largest_dual
from engine.work import INLINE, Work

_SWEPT_STEPS = 41


@dataclass(frozen=True, eq=False)
class Contest:
    """By rule: the learners' names, then "median", "last" and "zero"."""

    predictions: Mapping[str, Floats]
    """At each of the series' entries."""
    losses: Mapping[str, Floats]
    """In each round."""


def standard_learners(
    targets: DualSeries, stated: float | None, largest_cost: float, start: float = 0
) -> dict[str, Learner]:
    """Make "theorem", whose box is the `stated` bound or holds all costs, and the tighter "scaled"."""
    largest = largest_dual(targets)
    radii = {"theorem": stated or max(largest_cost, largest), "scaled": largest}
    return {name: Learner(radius, None, start) for name, radius in radii.items()}


def contest(targets: DualSeries, learners: Mapping[str, Learner], work: Work = INLINE) -> Contest:
    """Play the `learners` and the three simple rules on the `targets`.

    >>> days = [matching.solve([[1, 4], [day, 2]]) for day in range(5)]
    >>> sorted(contest(DualSeries.of(days), {"ogd": Learner(radius=4)}).losses)
    ['last', 'median', 'ogd', 'zero']
    """
    predictions = {name: learner.run(targets).played for name, learner in learners.items()}
    predictions["median"] = baselines.running_median(targets, work)
    predictions["last"] = baselines.last_seen(targets)
    predictions["zero"] = np.zeros_like(targets.values)
    losses = work.map(lambda each, _: targets.losses(each), list(predictions.values()))
    return Contest(predictions, dict(zip(predictions, losses, strict=True)))


def loss_by_step(targets: DualSeries, learner: Learner, work: Work = INLINE) -> tuple[Floats, Floats]:
    """Steps from far below the standard ones up to one that crosses the box, and the total loss of each."""
    radius = learner.radius or 1.0
    smaller = min(radius, largest_dual(targets) or radius) / len(targets) ** 0.5
    steps = np.geomspace(smaller / 100, 2 * radius, _SWEPT_STEPS)
    totals = work.map(
        lambda step, _: replace(learner, own_step=step).run(targets).losses.sum(), steps.tolist()
    )
    return steps, np.array(totals)


def warm_scans(
    costs: Costs,
    targets: DualSeries,
    index: int,
    predictions: Mapping[str, Floats],
    maximize: bool,
    work: Work,
) -> list[int]:
    """The solver's work on one round's costs from each prediction. It fills in the duals not seen before."""
    own = targets.entries(index)
    starts = (np.where(targets.previous[own] >= 0, each[own], np.nan) for each in predictions.values())
    return [matching.solve(costs, start, maximize=maximize, work=work).scans for start in starts]
