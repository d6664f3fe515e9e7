"""Running a tuning study."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ddad_gui.figure.words import count
from ddad_gui.studies.partition.tunable import Problem, Tunable, TuningSettings, TuningView
from ddad_gui.studies.study import Request, Scene
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import FEWEST_TO_SPLIT
from ddad_gui.workspace.state import Split as Holdout
from engine.bounds.gaps import Spread
from engine.bounds.guarantee import Guarantee, for_tuning
from engine.partition.family import Axis, Point
from engine.partition.refinement import refine
from engine.partition.steps import SAME_VALUE
from engine.partition.survey import Survey, survey
from engine.partition.tuning import Split, Tuning, repeated_splits, tune
from engine.work import Work

_FEWEST_TO_MEASURE = 20
"""With no more training files than this, the bound from measured utility vectors is always vacuous."""


@dataclass(frozen=True, eq=False)
class Surveyed:
    """The partitions found so far."""

    tunable: Tunable
    problem: Problem
    survey: Survey[Any]
    train: tuple[int, ...]
    test: tuple[int, ...]
    """Both hold only files that are scored."""

    @property
    def axes(self) -> tuple[Axis, ...]:
        return self.problem.family.axes

    @property
    def measure(self) -> str:
        return self.problem.family.utility_name

    @property
    def sets(self) -> dict[str, tuple[int, ...]]:
        """The training and the test files, of which an empty set is left out."""
        return {name: files for name, files in (("train", self.train), ("test", self.test)) if files}

    def files(self, amount: int, kind: str = "") -> str:
        """Such as "6 held-out graphs"."""
        return count(amount, *(f"{kind} {noun}".strip() for noun in self.tunable.file_noun))


@dataclass(frozen=True, eq=False)
class Tuned(Surveyed):
    tuning: Tuning[Any]
    guarantee: Guarantee
    notices: tuple[str, ...]
    splits: tuple[Split, ...] | None
    """None until they have been computed."""

    @property
    def point(self) -> Point:
        return self.tuning.recommended.point

    @property
    def baseline(self) -> str | None:
        """The default with which the headline compares."""
        return next(iter(self.tuning.defaults), None)

    def split_gains(self) -> list[float]:
        """For each repeated split, the held-out mean, less the baseline's on the same files."""
        usual = (
            self.tuning.defaults[self.baseline].by_file if self.baseline else np.zeros(self.survey.file_count)
        )
        gains = [split.test - float(usual[list(split.held_out)].mean()) for split in self.splits or ()]
        return [gain if abs(gain) > SAME_VALUE * self.survey.scale else 0.0 for gain in gains]


SurveyScene = Scene[TuningSettings, TuningView, Surveyed]
TunedScene = Scene[TuningSettings, TuningView, Tuned]


def run(tunable: Tunable, request: Request[TuningSettings], work: Work, cache: Cache) -> Tuned:
    problem = tunable.pose(request, work.wrapping(None), cache)

    def surveyed(found: Survey[Any]) -> Surveyed:
        test = tuple(file for file in found.scored if request.instances[file].test)
        return Surveyed(tunable, problem, found, tuple(sorted({*found.scored} - {*test})), test)

    whole = surveyed(survey(problem.family, problem.files, work.wrapping(surveyed), cache.get))
    tuning = tune(whole.survey, whole.train, whole.test, work)
    notices = (*problem.notices, *tuning.notices)
    repeatable = request.settings.repeats and len(whole.survey.scored) >= FEWEST_TO_SPLIT
    return Tuned(
        tunable,
        problem,
        whole.survey,
        whole.train,
        whole.test,
        tuning,
        _guarantee(whole, tuning, work),
        notices,
        None if repeatable else (),
    )


def repeat(request: Request[TuningSettings], result: Surveyed, work: Work) -> Surveyed:
    """Add the repeated splits. They hold out as many files as the split on show, or the usual share."""
    if not isinstance(result, Tuned) or result.splits is not None:
        return result
    held_out = len(result.test) or round(Holdout().holdout * len(result.train))
    splits = repeated_splits(result.survey, held_out, request.settings.repeats, request.seed, work)
    return replace(result, splits=splits)


def _guarantee(result: Surveyed, tuning: Tuning[Any], work: Work) -> Guarantee:
    family, files, found = result.problem.family, result.problem.files, result.survey
    spread = None
    if found.steps and len(result.train) > _FEWEST_TO_MEASURE:
        refinement = refine(found, result.train, work)
        spread = Spread.of(refinement.distinct()[0]) if refinement.complete else None
    utilities = tuning.recommended.by_file
    return for_tuning(
        utilities[list(result.train)].tolist(),
        utilities[list(result.test)].tolist(),
        limit=family.utility_limit(),
        parameters=len(family.axes),
        boundaries=family.boundary_count([each for file in files for each in file]) * max(map(len, files)),
        spread=spread,
        measure=family.utility_name,
    )
