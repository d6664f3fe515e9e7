"""Measuring the learning curve of the loaded instances."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from ddad_gui.studies.bounds.problems import borrowed_problem
from ddad_gui.studies.bounds.settings import DUALS, FAMILIES, CurveSettings, CurveView
from ddad_gui.studies.bounds.wording import NO_BOUNDARIES
from ddad_gui.studies.guarantees import OBSTACLES
from ddad_gui.studies.matching.settings import LEARN
from ddad_gui.studies.matching.solving import solve_all
from ddad_gui.studies.study import Request, Scene
from ddad_gui.studies.tuning.result import copy_notices
from ddad_gui.workspace.cache import Cache
from engine.bounds import classes
from engine.bounds.counting import structure_of
from engine.bounds.curve import Curve, of_duals, of_tuning
from engine.bounds.gaps import WorstCase
from engine.bounds.guarantee import DualsBox
from engine.errors import InputError
from engine.matching import DualSeries, comparable
from engine.partition.dataset import Dataset
from engine.partition.survey import survey
from engine.words import count, number
from engine.work import Work


@dataclass(frozen=True, eq=False)
class Learning:
    curve: Curve
    files: int
    noun: tuple[str, str]
    measure: str
    worst: WorstCase | None
    limit: float | None
    """H, or None if there is none from which to draw a bound."""
    proviso: str = ""
    """Why the bounds are no guarantees, if they are not."""
    notices: tuple[str, ...] = ()
    setup: str = ""
    inputs: Mapping[str, float] = field(default_factory=dict)
    """Those of the calculator that only solving the instances tells."""

    def some(self, amount: int) -> str:
        return count(amount, *self.noun)


CurveScene = Scene[CurveSettings, CurveView, Learning]


def _of_duals(request: Request[CurveSettings], work: Work, cache: Cache) -> Learning:
    settings = request.settings_of(LEARN)
    feasible, notices = solve_all(replace(request, holdout=0), settings.maximize, work, cache)
    if not feasible:
        raise InputError("No instance has a matching, so there are no duals to learn.")
    targets = DualSeries.of(comparable([solution for _, solution in feasible]))
    box = DualsBox.of(targets, settings.cost_bound)
    if box.obstacle == "labels change":
        notices.append(
            "Each error is over an instance's own labels. A label not trained on is predicted as 0."
        )
    supposed = f"They suppose {count(box.duals, 'dual')} within ±{number(box.radius)}."
    learning = partial(
        Learning,
        files=len(targets),
        noun=("instance", "instances"),
        measure="ℓ₁ error",
        worst=WorstCase(classes.duals(targets.size)),
        limit=box.limit or None,
        proviso=f"The bounds are no guarantees: {OBSTACLES[box.obstacle]}. {supposed}"
        if box.obstacle
        else "",
        notices=tuple(notices),
        inputs={"duals": targets.size, "cost_bound": box.radius} if box.radius else {},
    )
    return learning(of_duals(targets, request.settings.splits, request.seed, work.wrapping(learning)))


def run(request: Request[CurveSettings], work: Work, cache: Cache) -> Learning:
    if request.settings.family == DUALS:
        return _of_duals(request, work, cache)
    tunable = FAMILIES[request.settings.family]
    problem = borrowed_problem(request, work, cache)
    family = problem.family
    data = Dataset.of(family, problem.files, problem.near_copies, work)
    if not data.scored:
        raise InputError(
            f"There is nothing to measure: no {tunable.file_noun[0]} has a defined {family.utility_name}."
        )
    found = survey(data, problem.domain, work.wrapping(None), cache.get)
    limit = family.utility_range and family.utility_range[1] - family.utility_range[0]
    notices = (*problem.notices, *copy_notices(request, data))
    if left_out := len(set(data.representatives)) - len(data.scored):
        notices += (f"Left out {count(left_out, *tunable.file_noun)} with no defined {family.utility_name}.",)
    proviso = (
        ""
        if limit
        else f"The {family.utility_name} has no upper limit known in advance, so no bound applies."
    )
    structure = structure_of(found)
    if limit and not structure:
        proviso = NO_BOUNDARIES
    if not found.exact:
        proviso = f"{proviso} Some partitions were sampled.".strip()
    learning = partial(
        Learning,
        files=len(data.scored),
        noun=tunable.file_noun,
        measure=family.utility_name,
        worst=WorstCase(structure) if structure else None,
        limit=limit,
        proviso=proviso,
        notices=notices,
        setup=problem.setup,
    )
    return learning(of_tuning(found, request.settings.splits, request.seed, work.wrapping(learning)))
