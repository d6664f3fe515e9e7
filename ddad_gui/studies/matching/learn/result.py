"""The run of the `learn` study: learning duals, and trying them on the instances that were held out."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np

from ddad_gui.studies.guarantees import guarantee_text
from ddad_gui.studies.matching.settings import LearnSettings, LearnView
from ddad_gui.studies.matching.solving import costs_of, maximise_notice, solve_all
from ddad_gui.studies.study import Request, Scene
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance
from engine.arrays import Floats
from engine.bounds.guarantee import DualsBox, for_duals
from engine.errors import InputError
from engine.matching import Duals, DualSeries, SpatialDuals, comparable
from engine.matching.duals import shapes_differ
from engine.matching.evaluation import SolvedInstance, Timing, best_prediction, time_starts
from engine.matching.spatial import share_coordinates
from engine.words import count
from engine.work import Progress, Work

_TRAINING_TRIED = 8


@dataclass(frozen=True, eq=False)
class Trial:
    """One instance, solved from a cold start and from a prediction."""

    instance: Instance
    solved: SolvedInstance
    timing: Timing
    known: int
    """How many of its rows and columns the prediction has a dual for."""
    error: float
    """The prediction's ℓ1 error."""


@dataclass(frozen=True, eq=False)
class LearnResult:
    duals: Duals
    train: list[tuple[Instance, SolvedInstance]]
    trials: list[Trial]
    """On the held-out instances or, where there are none, on the last few training ones."""
    guarantee: str
    notices: list[str]
    predictor: "LearnResult | None" = None
    """The same, with the trials of the user's own predictor."""

    @property
    def held_out(self) -> bool:
        return self.trials[0].instance.test

    def each(self, measure: str) -> Floats:
        """Return one field of `Timing` for every trial."""
        return np.array([getattr(trial.timing, measure) for trial in self.trials], float)


LearnScene = Scene[LearnSettings, LearnView, LearnResult]


def run(request: Request[LearnSettings], work: Work, cache: Cache) -> LearnResult:
    maximize = request.settings.maximize
    feasible, skipped = solve_all(request, maximize, work, cache, hungarian=False)
    past = [SolvedInstance(costs_of(each), solution) for each, solution in feasible if not each.test]
    if not past:
        marked = request.holdout is None and all(each.test for each in request.instances)
        cause = "No instance is marked for training" if marked else "Every training instance is infeasible"
        raise InputError(" ".join([f"{cause}, so there is nothing to learn from.", *skipped[:1]]))
    solutions, mismatches = (
        [solution for _, solution in feasible],
        _label_notices([each for each, _ in feasible]),
    )
    has_points = share_coordinates([costs_of(each) for each, _ in feasible])
    key = tuple(each.costs.digest for each in past), maximize, has_points
    try:
        duals = cache.get((best_prediction, key), partial(best_prediction, past, has_points, work))
    except InputError as refusal:
        raise InputError(". ".join([refusal.cause, *mismatches[:1]])) from refusal
    centred = isinstance(duals, SpatialDuals) or shapes_differ(solutions)
    solved = [(each, SolvedInstance(costs_of(each), solution, centred)) for each, solution in feasible]
    train, test = ([day for day in solved if day[0].test == is_test] for is_test in (False, True))

    def error(day: tuple[Instance, SolvedInstance], inner: Work) -> float:
        try:
            return day[1].error(duals, inner)
        except InputError as refusal:
            refusal.file = day[0].name
            raise

    train_errors, test_errors = work.map(error, train), work.map(error, test)
    tried = list(zip(test or train, test_errors or train_errors, strict=True))[
        0 if test else -_TRAINING_TRIED :
    ]
    quiet, trials = Work(None, Progress(cancelled=work.progress.cancelled)), list[Trial]()
    for (instance, own), own_error in tried:  # One at a time, so that no timing shares the machine.
        work.report(len(trials) / len(tried), "Timing cold and warm starts")
        timing = cache.get((Timing, key, own.costs.digest), partial(time_starts, own, duals, quiet))
        trials.append(Trial(instance, own, timing, duals.on(own.costs).known, own_error))
    guarantee = "No guarantee is known for duals that are learned by position."
    if not isinstance(duals, SpatialDuals):
        box = DualsBox.of(DualSeries.of(comparable(solutions)), request.settings.cost_bound)
        bound = for_duals(train_errors, test_errors, box)
        guarantee = guarantee_text(bound, "ℓ₁ error", ("instance", "instances"), is_loss=True)
    notices = maximise_notice(costs_of(request.instances[0]), maximize) + mismatches + skipped
    return LearnResult(duals, train, trials, guarantee, notices)


def _label_notices(instances: list[Instance]) -> list[str]:
    """Return notices of the instances that lack the others' labels, or seem to be transposed."""

    def some(names: list[str]) -> str:
        return names[0] if len(names) == 1 else f"{names[0]} and {count(len(names) - 1, 'other')}"

    labels = [
        (each.name, costs_of(each).row_labels or (), costs_of(each).column_labels or ()) for each in instances
    ]
    notices = []
    for side, noun in (1, "row"), (2, "column"):
        if 0 < len(bare := [each[0] for each in labels if not each[side]]) < len(labels):
            notices.append(f"There are no {noun} labels in {some(bare)}, so {noun}s go by index.")
    as_row = Counter(label for _, rows, _ in labels for label in rows)
    as_row.subtract(label for _, _, columns in labels for label in columns)
    if swapped := [
        name
        for name, rows, columns in labels
        if sum(as_row[each] for each in rows) < 0 < sum(as_row[each] for each in columns)
    ]:
        notices.append(f"Rows and columns seem swapped in {some(swapped)}, whose duals then match no others.")
    return notices
