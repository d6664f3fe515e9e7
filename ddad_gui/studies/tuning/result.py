"""Running a tuning study."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ddad_gui.studies.guarantees import guarantee_text
from ddad_gui.studies.study import Request, Scene
from ddad_gui.studies.tuning.settings import Tunable, TuningProblem, TuningSettings, TuningView
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import FEWEST_TO_SPLIT
from ddad_gui.workspace.state import Split as Holdout
from engine.bounds.counting import structure_of
from engine.bounds.gaps import Spread
from engine.bounds.guarantee import Guarantee, for_mean
from engine.partition.family import Axis, Point
from engine.partition.geometry import clamped
from engine.partition.refinement import refine
from engine.partition.steps import SAME_VALUE
from engine.partition.survey import Survey, survey
from engine.partition.tuning import RandomSplit, Tuning, repeated_splits, tune
from engine.words import count, number
from engine.work import Work

_FEWEST_TO_MEASURE = 20
"""With no more training files than this, the bound from measured utility vectors is always vacuous."""


@dataclass(frozen=True, eq=False)
class Surveyed:
    """The partitions found so far."""

    tunable: Tunable
    problem: TuningProblem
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
    splits: tuple[RandomSplit, ...] | None
    """None until they have been computed."""

    @property
    def point(self) -> Point:
        return self.tuning.recommended.point

    @property
    def baseline(self) -> str | None:
        """The default with which the headline compares."""
        return next(iter(self.tuning.defaults), None)

    @property
    def guarantee_line(self) -> str:
        return guarantee_text(self.guarantee, self.measure, self.tunable.file_noun, least=self.problem.floor)

    def split_gains(self) -> list[float]:
        """For each repeated split, the held-out mean, less the baseline's on the same files."""
        usual = (
            self.tuning.defaults[self.baseline].by_file if self.baseline else np.zeros(self.survey.file_count)
        )
        gains = [split.test - float(usual[list(split.held_out)].mean()) for split in self.splits or ()]
        return [gain if abs(gain) > SAME_VALUE * self.survey.scale else 0.0 for gain in gains]


SurveyScene = Scene[TuningSettings, TuningView, Surveyed]
TunedScene = Scene[TuningSettings, TuningView, Tuned]


def run(
    tunable: Tunable, problem: TuningProblem, request: Request[TuningSettings], work: Work, cache: Cache
) -> Tuned:
    def surveyed(found: Survey[Any]) -> Surveyed:
        test = tuple(file for file in found.scored if request.instances[file].test)
        return Surveyed(tunable, problem, found, tuple(sorted({*found.scored} - {*test})), test)

    whole = surveyed(survey(problem.family, problem.files, work.wrapping(surveyed), cache.get))
    tuning = tune(whole.survey, whole.train, whole.test, work)
    notices = (*problem.notices, *_notices(problem, tuning))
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
    found = result.survey
    spread = None
    if found.steps and len(result.train) > _FEWEST_TO_MEASURE:
        refinement = refine(found, result.train, work)
        spread = Spread.of(refinement.distinct()[0]) if refinement.complete else None
    utilities = tuning.recommended.by_file - result.problem.floor
    train, test = (utilities[list(files)].tolist() for files in (result.train, result.test))
    return for_mean(structure_of(found), found.family.utility_limit(), train, test, spread)


def _notices(problem: TuningProblem, tuning: Tuning[Any]) -> Iterator[str]:
    found, ours = tuning.survey, number(tuning.recommended.train, 6)
    total = len(found.duals) + len(found.undefined)
    if found.undefined:
        measure = found.family.utility_name
        yield f"Left out {len(found.undefined)} of {total} instances, whose {measure} is undefined."
    if not found.exact:
        sampled = [dual.instance for dual in found.duals if not dual.exact]
        yield f"Sampled {len(sampled)} of {total} instances, so a better value may lie between the samples."
        if why := problem.why_sampled(sampled[0]):
            yield f"The first of them: {why}"
    elif not tuning.confirmed:
        promised = number(tuning.optimum.value, 6)
        yield f"The best piece promises {promised}, but running the algorithm in it gives {ours}, as shown."
    for name in tuning.better_defaults:
        point, theirs = tuning.defaults[name].point, number(tuning.defaults[name].train, 6)
        within = "on a boundary" if found.exact else "between the samples"
        where = within if point == clamped(found.family.axes, point) else "outside the range searched"
        yield f"{name} lies {where} and beats the best piece on the training files: {theirs} against {ours}."
    if walls := " and at ".join(f"{name} = {end:g}" for name, end in tuning.walls):
        yield f"The best piece touches the edge of the range at {walls}."
