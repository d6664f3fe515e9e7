"""Learning duals, and trying them on the instances that were held out."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ddad_gui.studies.guarantees import guarantee_text
from ddad_gui.studies.matching.learn.labels import misfits
from ddad_gui.studies.matching.settings import LearnSettings, LearnView
from ddad_gui.studies.matching.solving import costs_of, offer_to_maximise, solve_all
from ddad_gui.studies.study import Request, Scene
from ddad_gui.workspace.cache import Cache
from engine.arrays import Floats
from engine.bounds.guarantee import DualsBox, for_duals
from engine.errors import InputError
from engine.matching import Duals, DualSeries, Solution, Surface, comparable
from engine.matching.by_place import share_a_map
from engine.matching.duals import shapes_differ
from engine.matching.trials import NoiseTrial, Solved, best_prediction, timed, with_noise
from engine.work import Progress, Work

_TRAINING_TRIED = 8
_NOISE_INSTANCES = 5


@dataclass(frozen=True, eq=False)
class Day:
    """A feasible instance and its cold solution. It leaves the costs to the workspace."""

    id: int
    name: str
    test: bool
    solution: Solution


@dataclass(frozen=True, eq=False)
class WarmTrial:
    """One instance, solved cold and from the learned duals."""

    day: Day
    warm_scans: int
    cold_seconds: float
    warm_seconds: float
    known: int
    """How many of its rows and columns the learned duals have a value for."""
    error: float

    @property
    def cold_scans(self) -> int:
        return self.day.solution.scans

    @property
    def vertices(self) -> int:
        return len(self.day.solution.vector)


@dataclass(frozen=True, eq=False)
class Learned:
    duals: Duals
    days: tuple[Day, ...]
    trials: tuple[WarmTrial, ...]
    """On the held-out instances or, where there are none, on the last few training ones."""
    training_error: float
    guarantee: str
    notices: tuple[str, ...]
    noise: tuple[NoiseTrial, ...] = ()
    """For the first few trials. It is measured once the rest is on show."""
    rival: "Learned | None" = None
    """The same, with the trials of the user's own predictor."""

    @property
    def held_out(self) -> bool:
        return self.trials[0].day.test

    @property
    def train(self) -> list[Solution]:
        return [day.solution for day in self.days if not day.test]

    def each(self, measure: str) -> Floats:
        """One of a Trial's numbers, for every trial."""
        return np.array([getattr(trial, measure) for trial in self.trials], float)


LearnScene = Scene[LearnSettings, LearnView, Learned]


def run(request: Request[LearnSettings], work: Work, cache: Cache) -> Learned:
    maximize = request.settings.maximize
    feasible, notices = solve_all(request, maximize, work, cache)
    days = tuple(Day(each.id, each.name, each.test, solution) for each, solution in feasible)
    train = [day for day in days if not day.test]
    if not train:
        marked = request.holdout is None and all(each.test for each in request.instances)
        cause = "No instance is marked for training" if marked else "Every training instance is infeasible"
        raise InputError(" ".join([f"{cause}, so there is nothing to learn from.", *notices[:1]]))
    odd = misfits([(day.name, day.solution) for day in days])
    notices = offer_to_maximise(costs_of(request.instances[0]), maximize) + odd + notices
    solved = solved_days(request, days)
    learned_from = tuple(solved[day.id].costs.digest for day in train)
    mapped = share_a_map([each.costs for each in solved.values()])
    try:
        duals = cache.get(
            (best_prediction, learned_from, maximize, mapped),
            partial(best_prediction, [solved[day.id] for day in train], mapped, work),
        )
    except InputError as refusal:
        raise InputError(". ".join([refusal.cause, *odd[:1]])) from refusal
    solved = solved_days(request, days, duals)

    def error(day: Day, inner: Work) -> float:
        try:
            return solved[day.id].error(duals, inner)
        except InputError as refusal:
            refusal.file = day.name
            raise

    errors = dict(zip(days, work.map(error, days), strict=True))
    tried = [day for day in days if day.test] or train[-_TRAINING_TRIED:]
    quiet = Work(None, Progress(cancelled=work.progress.cancelled))
    done: list[WarmTrial] = []
    for day in tried:  # One at a time, so that no timing shares the machine with another.
        work.report(len(done) / len(tried), "Timing cold and warm starts")
        own = solved[day.id]
        key = WarmTrial, learned_from, own.costs.digest, maximize, mapped
        timing = cache.get(key, partial(timed, own, duals, quiet))
        done.append(WarmTrial(day, *timing, duals.on(own.costs).known, errors[day]))
    guarantee = "No guarantee is known for duals that are learned by place."
    if not isinstance(duals, Surface):
        box = DualsBox.of(
            DualSeries.of(comparable([day.solution for day in days])), request.settings.cost_bound
        )
        bound = for_duals([errors[day] for day in train], [errors[day] for day in days if day.test], box)
        guarantee = guarantee_text(bound, "ℓ₁ error", ("instance", "instances"), is_loss=True)
    return Learned(
        duals, days, tuple(done), float(np.mean([errors[day] for day in train])), guarantee, tuple(notices)
    )


def solved_days(
    request: Request[LearnSettings], days: tuple[Day, ...], duals: Duals | None = None
) -> dict[int, Solved]:
    instances = {each.id: each for each in request.instances}
    maximize = request.settings.maximize
    centred = isinstance(duals, Surface) or shapes_differ([day.solution for day in days])
    return {day.id: Solved(costs_of(instances[day.id]), day.solution, maximize, centred) for day in days}


def refine(request: Request[LearnSettings], result: Learned, work: Work, cache: Cache) -> Learned:
    solved = solved_days(request, result.days, result.duals)
    tried = [solved[trial.day.id] for trial in result.trials]

    def measure() -> list[NoiseTrial]:
        return work.map(
            lambda place, inner: with_noise(tried[place], result.duals, request.seed + place, inner),
            range(min(len(tried), _NOISE_INSTANCES)),
            "Adding noise to the prediction",
        )

    instances = tuple((solved[day.id].costs.digest, day.test) for day in result.days)
    return replace(
        result, noise=tuple(cache.get((refine, instances, request.settings.maximize, request.seed), measure))
    )
