"""A user's own predictor of duals, tried on the same instances as the medians."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ddad_gui.studies.matching.learn.result import Learned, WarmTrial, solved_days
from ddad_gui.studies.matching.settings import LearnSettings
from ddad_gui.studies.study import Request
from engine.arrays import Floats
from engine.errors import InputError
from engine.instances import Costs
from engine.matching import Duals
from engine.matching.trials import timed
from engine.work import Work


@dataclass(frozen=True, eq=False)
class Shown(Duals):
    """An instance as a predictor sees it. Only a past one has duals."""

    name: str = ""
    _costs: Costs | None = None

    @cached_property
    def costs(self) -> Floats:
        assert self._costs
        return self._costs.matrix()


def _prediction(returned: Any) -> Duals:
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
    request: Request[LearnSettings],
    result: Learned,
    predictor: Callable[[Sequence[Shown], Shown], Any],
    work: Work,
) -> Learned:
    """It learns from the training instances alone, as the medians do, and its own time counts."""
    solved = solved_days(request, result.days)

    def shown(name: str, costs: Costs, duals: Duals | None = None) -> Shown:
        rows, columns = (duals.row_duals.copy(), duals.column_duals.copy()) if duals else (np.empty(0),) * 2
        return Shown(rows, columns, costs.row_labels, costs.column_labels, name, costs)

    past = [shown(day.name, solved[day.id].costs, day.solution) for day in result.days if not day.test]
    trials: list[WarmTrial] = []
    for day in (trial.day for trial in result.trials):
        work.report(len(trials) / len(result.trials), "Trying your predictor")
        own = solved[day.id]
        today = shown(day.name, own.costs)
        _ = today.costs  # Copying them is our doing, so it is not timed.
        began = time.perf_counter()
        duals = _prediction(predictor(list(past), today))
        predicting = time.perf_counter() - began
        scans, cold, warm = timed(own, duals, work)
        trials.append(
            WarmTrial(day, scans, cold, warm + predicting, duals.on(own.costs).known, own.error(duals))
        )
    if not any(trial.known for trial in trials):
        raise InputError("The predictor gave no dual at all. Only the past days have duals to draw on.")
    return replace(result, rival=replace(result, trials=tuple(trials)))
