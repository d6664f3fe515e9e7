"""The study of the selected instances' learning curve and its bounds, for any algorithm or for duals."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Facts, Heading, Note
from ddad_gui.studies.bounds.settings import CurveSettings, CurveView
from ddad_gui.studies.families import DUALS
from ddad_gui.studies.guarantees import OBSTACLES, gap_text
from ddad_gui.studies.matching.settings import LEARN
from ddad_gui.studies.matching.solving import solve_all
from ddad_gui.studies.problems import borrowed_table
from ddad_gui.studies.study import Behaviour, Chart, Request, Scene
from ddad_gui.studies.tuning import learning_curve
from ddad_gui.studies.tuning.learning_curve import MeasuredCurve
from ddad_gui.studies.tuning.result import copy_notices
from ddad_gui.workspace.cache import Cache
from engine.bounds import classes
from engine.bounds.curve import of_duals
from engine.bounds.gaps import DELTA, USEFUL_SHARE, WorstCase
from engine.bounds.guarantee import DualsBox
from engine.errors import InputError
from engine.matching import DualSeries, comparable
from engine.words import about, count, number
from engine.work import Work

_BOUND_NAMES = {"worst_case": "Bound, everywhere", "candidates": "Bound, at candidates"}


@dataclass(frozen=True, eq=False)
class CurveResult:
    measured: MeasuredCurve
    notices: tuple[str, ...]


CurveScene = Scene[CurveSettings, CurveView, CurveResult]


def _of_duals(request: Request[CurveSettings], work: Work, cache: Cache) -> CurveResult:
    """Measure the curve of predicting each dual by its median, with the settings of the Learn study."""
    settings = request.settings_of(LEARN)
    feasible, notices = solve_all(replace(request, holdout=0), settings.maximize, work, cache)
    if not feasible:
        raise InputError("No instance has a matching, so there are no duals to learn.")
    targets = DualSeries.of(comparable([solution for _, solution in feasible]))
    box = DualsBox.of(targets, settings.cost_bound)
    supposed = f"It supposes {count(box.duals, 'dual')} within ±{number(box.radius)}."
    caveat = f"The bound is no guarantee: {OBSTACLES[box.obstacle]}. {supposed}" if box.obstacle else ""
    curve, worst_case = of_duals(targets, request.settings.splits, work), WorstCase(classes.duals(box.duals))
    noun = "instance", "instances"
    measured = MeasuredCurve(
        curve, len(targets), noun, "ℓ₁ error", box.limit or None, worst_case, None, caveat
    )
    return CurveResult(measured, (*notices, *filter(None, [caveat])))


def _run(request: Request[CurveSettings], work: Work, cache: Cache) -> CurveResult:
    if request.settings.family == DUALS:
        return _of_duals(request, work, cache)
    tabulated = borrowed_table(request, work, cache)
    measured = learning_curve.of_tuning(tabulated, request.settings.splits, work)
    return CurveResult(measured, (*tabulated.problem.notices, *copy_notices(request, tabulated.data)))


def _inspect(scene: CurveScene) -> Iterator[Block]:
    """Yield the gap and its bounds at the largest size, and the instances that a useful bound needs."""
    measured, curve = scene.result.measured, scene.result.measured.curve
    bounds = [
        (_BOUND_NAMES[name], gap_text(each[-1], measured.limit or 0))
        for name, each in measured.bounds.items()
    ]
    yield Heading(f"Gap at {count(curve.sizes[-1], *measured.noun)}")
    yield Facts([("Measured", about(curve.gaps[-1].mean())), *bounds])
    if measured.limit and measured.worst_case:
        needed = count(measured.worst_case.instances(USEFUL_SHARE, DELTA), *measured.noun)
        yield Note(
            f"The bound at every parameter reaches {about(USEFUL_SHARE * measured.limit)} with {needed}."
        )
    if measured.caveat and measured.caveat not in scene.result.notices:
        yield Note(measured.caveat)
    yield Note("The measured gap is an estimate, and guarantees nothing.", Role.MUTED)


def _summary(scene: CurveScene) -> str:
    measured = scene.result.measured
    return "\n".join(
        filter(None, [learning_curve.headline(measured), learning_curve.caption(measured), measured.caveat])
    )


def _json(scene: CurveScene) -> dict[str, Any]:
    measured, curve = scene.result.measured, scene.result.measured.curve
    return {
        "sizes": curve.sizes,
        "train": curve.train.mean(axis=1),
        "test": curve.held_out.mean(axis=1),
        "gap": curve.gaps.mean(axis=1),
        "range": measured.limit,
        "bounds": measured.bounds,
        "proviso": measured.caveat or None,
    }


_CHART: Chart[Any, Any, CurveResult] = Chart(
    "learning-curve",
    "Learning curve",
    lambda scene: learning_curve.figure(scene.result.measured),
    hover=lambda scene, pointer: learning_curve.hover(scene.result.measured, pointer),
)
BEHAVIOUR = Behaviour(
    _run,
    (_CHART,),
    lambda scene: list(_inspect(scene)),
    _summary,
    _json,
    notices=lambda result: result.notices,
)
