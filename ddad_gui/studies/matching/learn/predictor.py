"""A user's own predictor of duals, tried on the same instances as the medians."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ddad_gui.studies.matching.learn.result import LearnResult, Trial
from engine.arrays import Floats
from engine.errors import InputError
from engine.instances import Costs
from engine.matching import Duals
from engine.matching.evaluation import time_starts
from engine.work import Work


@dataclass(frozen=True, eq=False)
class Day(Duals):
    """An instance as a predictor sees it. Only a past one has duals."""

    name: str = ""
    _costs: Costs | None = None

    @cached_property
    def costs(self) -> Floats:
        assert self._costs
        return self._costs.matrix()


def _as_duals(returned: Any) -> Duals:
    """Check what a predictor returned, and convert it."""
    if isinstance(returned, Duals):
        return returned
    try:
        rows, columns = (np.array(() if side is None else side, float).ravel() for side in returned)
    except (TypeError, ValueError):
        raise InputError("A predictor must return a past day, or the rows' and the columns' duals.") from None
    if np.isinf(rows).any() or np.isinf(columns).any():
        raise InputError("The predictor returned an infinite dual. Use NaN for one that is unknown.")
    return Duals(rows, columns)


def with_predictor(
    result: LearnResult, predictor: Callable[[Sequence[Day], Day], Any], work: Work
) -> LearnResult:
    """Add the trials of a predictor. It sees the training instances alone, and its own time counts."""

    def day(name: str, costs: Costs, duals: Duals | None = None) -> Day:
        rows, columns = (duals.row_duals.copy(), duals.column_duals.copy()) if duals else (np.empty(0),) * 2
        return Day(rows, columns, costs.row_labels, costs.column_labels, name, costs)

    past = [day(instance.name, solved.costs, solved.solution) for instance, solved in result.train]
    trials: list[Trial] = []
    for instance, solved in ((trial.instance, trial.solved) for trial in result.trials):
        work.report(len(trials) / len(result.trials), "Trying your predictor")
        today = day(instance.name, solved.costs)
        _ = today.costs  # Copying them is our doing, so it is not timed.
        began = time.perf_counter()
        duals = _as_duals(predictor(list(past), today))
        predicting = time.perf_counter() - began
        timing = time_starts(solved, duals, work)
        timing = timing._replace(warm_seconds=timing.warm_seconds + predicting)
        trials.append(Trial(instance, solved, timing, duals.on(solved.costs).known, solved.error(duals)))
    if not any(trial.known for trial in trials):
        raise InputError("The predictor gave no dual at all. Only the past days have duals to draw on.")
    return replace(result, predictor=replace(result, trials=trials))
