"""Running a tuning study, and its results so far and at the end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ddad_gui.studies.explorer.wording import point_text
from ddad_gui.studies.study import AnyScene, Request, Scene
from ddad_gui.studies.tuning.settings import Tunable, TuningProblem, TuningSettings, TuningView
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Edit, Split
from engine.errors import InputError
from engine.partition.advice import Advice
from engine.partition.candidates import is_exhaustible
from engine.partition.dataset import Dataset
from engine.partition.slices import Slice
from engine.partition.space import Parameter, Point, to_unit
from engine.partition.survey import Survey, survey
from engine.partition.tuning import Tuning, TuningProgress, tune
from engine.words import capital, count, number
from engine.work import Work

YOURS = "your setting"


@dataclass(frozen=True, eq=False)
class TuningResult:
    """What is known of a tuning from its start."""

    tunable: Tunable
    problem: TuningProblem
    data: Dataset[Any]
    train: tuple[int, ...]
    test: tuple[int, ...]
    """Those that the user held out. Both hold only files that are scored."""

    @property
    def domain(self) -> Slice:
        return self.problem.domain

    @property
    def axes(self) -> tuple[Parameter, ...]:
        return self.domain.axes

    @property
    def measure(self) -> str:
        return self.problem.family.utility_name

    @property
    def sets(self) -> dict[str, tuple[int, ...]]:
        """The training and the test files, of which an empty set is left out."""
        return {name: files for name, files in (("train", self.train), ("test", self.test)) if files}

    def files(self, amount: int, kind: str = "") -> str:
        """Write a number of files, such as "6 held-out graphs"."""
        return count(amount, *(f"{kind} {noun}".strip() for noun in self.tunable.file_noun))

    def set_name(self, name: str) -> str:
        """Write the size of the set "train" or "test"."""
        kind = {"train": "training", "test": "held-out"}[name] if self.test else ""
        return self.files(len(self.sets.get(name, ())), kind)

    def phrase(self, default: str) -> str:
        """Return how a sentence refers to a default. One that the family lacks stands in for its first."""
        declared, phrase = self.problem.family.defaults, self.tunable.default_phrase
        if default == YOURS:
            return default
        return phrase(default) if default in declared else f"the values of {phrase(next(iter(declared)))}"


@dataclass(frozen=True, eq=False)
class InProgress(TuningResult):
    progress: TuningProgress


@dataclass(frozen=True, eq=False)
class Tuned(TuningResult):
    advice: Advice
    cache: Cache
    notices: tuple[str, ...] = ()

    @property
    def tuning(self) -> Tuning[Any]:
        return self.advice.tuning

    @property
    def point(self) -> Point:
        """The best on the training files, which need not be the one advised."""
        return self.tuning.best.point

    def survey_through_best(self, names: Sequence[str], work: Work) -> Survey[Any]:
        """Return the partitions of the slice through the best point on which these parameters vary."""
        slice = Slice.through(self.domain.space, self.domain.point_at(self.point), names)
        if self.tuning.survey and self.tuning.survey.slice == slice:
            return self.tuning.survey
        return survey(self.data, slice, work.wrapping(None), self.cache.get)


TunedScene = Scene[TuningSettings, TuningView, Tuned]


def run(tunable: Tunable, problem: TuningProblem, request: Request[Any], work: Work, cache: Cache) -> Tuned:
    data = Dataset.of(problem.family, problem.files, problem.near_copies, work)
    train, test = data.split(_held_out(request, data))
    known = tunable, problem, data, train, test
    offering = work.wrapping(lambda progress: InProgress(*known, progress))
    options: dict[str, Any] = {
        "trials": request.settings.trials,
        "start": problem.start,
        "preview": problem.preview,
    }
    tuning = tune(data, problem.domain, test, offering, cache.get, **options)
    again = partial(tune, data, problem.domain, work=work.wrapping(None), cache=cache.get, **options)
    result = Tuned(*known, Advice.of(tuning, work, again), cache)
    return replace(result, notices=(*problem.notices, *copy_notices(request, data), *_notices(result)))


def _held_out(request: Request[Any], data: Dataset[Any]) -> set[int]:
    """Return the files that the user marked, or else the share that they asked to hold out."""
    if request.holdout is None:
        return {file for file, each in enumerate(request.instances) if each.test}
    split = Split(request.holdout if request.holdout_chosen else 0, request.seed)
    return {data.scored[at] for at in split.held_out("graph", len(data.scored))}


def copy_notices(request: Request[Any], data: Dataset[Any]) -> list[str]:
    """Return a notice of the files that count as others, if there are any."""
    names = [each.name for each in request.instances]
    copies = [
        f"{names[at]} with {names[first]}" for at, first in enumerate(data.representatives) if at != first
    ]
    more = f", and {count(len(copies) - 1, 'more file')} likewise" if copies[1:] else ""
    return [f"Copies and near-copies count as one: {copies[0]}{more}."] if copies else []


def own_setting(scene: AnyScene) -> Point:
    """Return the coordinates of the setting that the user typed, or () if there is none."""
    texts, axes = scene.view.point, scene.result.axes
    if texts and len(texts) != len(axes):
        names = ", ".join(axis.name for axis in axes)
        raise InputError(f"The setting to compare with must be {count(len(axes), 'value')}: {names}.")
    return tuple(map(Parameter.parse, axes, texts))


def choosing_own_setting(scene: AnyScene, point: Sequence[float]) -> Edit:
    """Make a point the user's setting. It is kept as text, since a choice is no number."""
    return scene.set_view(point=tuple(map(Parameter.text, scene.result.axes, point)))


def with_own_setting(scene: AnyScene) -> AnyScene:
    """Return the scene with the user's setting as the baseline. It is a view: no search depends on it."""
    result = scene.result
    try:
        point = own_setting(scene)
    except InputError:
        return scene  # It was typed for other parameters. A report refuses it, but the window moves on.
    if not point or not isinstance(result, Tuned) or YOURS in result.tuning.defaults:
        return scene

    def compared() -> Tuned:
        tuning = result.tuning.with_baseline(YOURS, point, scene.work)
        return replace(result, advice=replace(result.advice, tuning=tuning))

    return replace(scene, result=scene.memo((with_own_setting, point), compared))


def _notices(result: Tuned) -> Iterator[str]:
    tuning, data, sign = result.tuning, result.data, result.problem.family.sign
    ours, total = number(tuning.best.train, 6), len(data.instances) + len(data.undefined)
    if data.undefined:
        yield f"Left out {len(data.undefined)} of {total} instances, whose {result.measure} is undefined."
    functions = tuning.survey.utility_functions.values() if tuning.survey else ()
    if reasons := [each.reason for each in functions if not each.exact]:
        yield f"{len(reasons)} of {total} instances are not exact. {reasons[0]}"
    elif tuning.randomness:
        yield tuning.randomness
    elif functions and not tuning.exact and is_exhaustible(result.domain):
        yield "Plain runs fall short of the best piece, so this is the best point found."
    for name, default in tuning.defaults.items():
        if sign * (default.train - tuning.best.train) > tuning.tolerance:
            subject = f"{capital(result.phrase(name))} ({point_text(result.axes, default.point)})"
            theirs = number(default.train, 6)
            yield f"{subject} lies outside the range searched, and does better: {theirs} against {ours}."
    if edges := " and at ".join(_edges(result)):
        yield f"The best values reach the edge of the range at {edges}, which may be too narrow."


def _edges(result: Tuned) -> Iterator[str]:
    """Yield the ends of the real ranges that the best point or piece touches. An end at 0 is natural."""
    tuning, reached = result.tuning, np.array([result.point])
    if tuning.optimum and tuning.survey and tuning.survey.slice == result.domain:
        corners = tuning.optimum.cells or [np.reshape(tuning.optimum.ranges[0], (2, 1))]
        reached = np.concatenate([reached, *corners])
    for axis, shares in zip(result.axes, to_unit(reached, result.axes).T, strict=True):
        if np.ptp(shares) > 1 - 1e-10:
            continue  # The whole range is as good.
        for share, end in (0, axis.low), (1, axis.high):
            if (
                not axis.discrete
                and 0 < abs(end) < np.inf
                and np.isclose(shares, share, atol=1e-10, rtol=0).any()
            ):
                yield f"{axis.name} = {end:g}"
