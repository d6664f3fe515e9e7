"""Running a tuning study."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ddad_gui.studies.explorer.wording import point_text
from ddad_gui.studies.study import Request, Scene
from ddad_gui.studies.tuning.copies import Merged
from ddad_gui.studies.tuning.settings import Tunable, TuningProblem, TuningSettings, TuningView
from ddad_gui.workspace.cache import Cache
from engine.errors import InputError
from engine.partition.advice import Advice
from engine.partition.family import Axis, Partition, Point
from engine.partition.geometry import clamped
from engine.partition.progressive import FEWEST_FILES, progress
from engine.partition.sampling import partition_or_sample
from engine.partition.survey import Survey, survey
from engine.partition.tuning import Tuning, tune
from engine.words import capital, count, number
from engine.work import Work

YOURS = "your setting"


@dataclass(frozen=True, eq=False)
class Surveyed:
    """The partitions found so far."""

    tunable: Tunable
    problem: TuningProblem
    merged: Merged
    survey: Survey[Any]
    train: tuple[int, ...]
    test: tuple[int, ...]
    """Those that the user chose. Both hold only files that are scored."""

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

    def set_name(self, name: str) -> str:
        kind = {"train": "training", "test": "held-out"}[name] if self.test else ""
        return self.files(len(self.sets.get(name, ())), kind)

    def phrase(self, default: str) -> str:
        return default if default == YOURS else self.tunable.default_phrase(default)


@dataclass(frozen=True, eq=False)
class Tuned(Surveyed):
    advice: Advice
    partition: Callable[[Any, Work], Partition[Any]]
    """An instance's own, which is usually still in the cache."""
    notices: tuple[str, ...] = ()

    @property
    def tuning(self) -> Tuning[Any]:
        return self.advice.tuning

    @property
    def point(self) -> Point:
        """The best on the training files, which need not be the one advised."""
        return self.tuning.recommended.point


SurveyScene = Scene[TuningSettings, TuningView, Surveyed]
TunedScene = Scene[TuningSettings, TuningView, Tuned]


def run(tunable: Tunable, problem: TuningProblem, request: Request[Any], work: Work, cache: Cache) -> Tuned:
    merged = Merged.of(problem, request)

    def surveyed(found: Survey[Any]) -> Surveyed:
        test = tuple(
            file for file in found.scored if request.instances[file].test and request.holdout is None
        )
        return Surveyed(tunable, problem, merged, found, tuple(sorted({*found.scored} - {*test})), test)

    def partition(instance: Any, inner: Work) -> Partition[Any]:
        return partition_or_sample(problem.family, instance, inner, cache.get)

    whole = surveyed(survey(problem.family, merged.files, work.wrapping(surveyed), cache.get))
    tuning = tune(whole.survey, whole.train, whole.test, work)
    rounds = progress(whole.survey, request.seed, work) if len(whole.survey.scored) >= FEWEST_FILES else None
    result = Tuned(
        tunable, problem, merged, whole.survey, whole.train, whole.test, Advice(tuning, rounds), partition
    )
    return replace(result, notices=(*problem.notices, *merged.notices, *_notices(result, work)))


def with_own_setting(scene: Any) -> Any:
    """The scene with the user's setting as the first default. It is a view: no search depends on it."""
    result = scene.result
    if (
        not isinstance(result, Tuned)
        or (point := scene.view.point) is None
        or YOURS in result.tuning.defaults
    ):
        return scene
    if len(point) != len(result.axes):
        return scene

    def led() -> Tuned:
        return replace(
            result, advice=replace(result.advice, tuning=result.tuning.led_by(YOURS, point, scene.work))
        )

    return replace(scene, result=scene.memo((with_own_setting, point), led))


def check_own_setting(scene: TunedScene) -> None:
    """A report must not pass over it, though the window does while its axes are others."""
    if scene.view.point and len(scene.view.point) != len(scene.result.axes):
        names = " and ".join(axis.name for axis in scene.result.axes)
        raise InputError(
            f"The setting to compare with must be {count(len(scene.result.axes), 'number')}: {names}."
        )


def _notices(result: Tuned, work: Work) -> Iterator[str]:
    tuning, found = result.tuning, result.survey
    ours, total = number(tuning.recommended.train, 6), len(found.duals) + len(found.undefined)
    if found.undefined:
        yield f"Left out {len(found.undefined)} of {total} instances, whose {result.measure} is undefined."
    if sampled := [dual.instance for dual in found.duals if not dual.exact]:
        yield f"Sampled {len(sampled)} of {total} instances, so a better value may lie between the samples."
        if why := result.problem.why_sampled(result.partition(sampled[0], work.wrapping(None))):
            yield f"The first of them: {why}"
    elif not tuning.confirmed:
        promised = number(tuning.optimum.value, 6)
        yield f"The best piece promises {promised}, but running the algorithm in it gives {ours}, as shown."
    for name in tuning.better_defaults:
        point, theirs = tuning.defaults[name].point, number(tuning.defaults[name].train, 6)
        within = "on a boundary" if found.exact else "between the samples"
        where = within if point == clamped(result.axes, point) else "outside the range searched"
        subject = f"{capital(result.phrase(name))} ({point_text(result.axes, point)})"
        yield f"{subject} lies {where} and beats the best piece on these files: {theirs} against {ours}."
    titles = {axis.name: axis.title for axis in result.axes}
    if walls := " and at ".join(f"{titles[name]} = {end:g}" for name, end in tuning.walls):
        yield f"The best piece touches the edge of the range at {walls}."
