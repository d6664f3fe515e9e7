"""Measuring the learning curve of the loaded instances."""

from dataclasses import dataclass

import numpy as np

from ddad_gui.figure.words import count, number
from ddad_gui.studies.bounds.settings import DUALS, CurveSettings, CurveView
from ddad_gui.studies.partition.families import FAMILIES
from ddad_gui.studies.study import Request, Scene
from ddad_gui.workspace.cache import Cache
from engine.bounds import classes
from engine.bounds.counting import structure_of
from engine.bounds.curve import Curve, of_duals, of_tuning
from engine.bounds.gaps import WorstCase
from engine.errors import InputError
from engine.partition.survey import survey
from engine.work import Work


@dataclass(frozen=True, eq=False)
class Learning:
    curve: Curve
    files: int
    noun: tuple[str, str]
    measure: str
    worst: WorstCase
    limit: float | None
    """H, or None if there is none from which to draw a bound."""
    proviso: str = ""
    """Why the bounds are no guarantees, if they are not."""
    notices: tuple[str, ...] = ()

    def some(self, amount: int) -> str:
        return count(amount, *self.noun)


Shown = Scene[CurveSettings, CurveView, Learning]


def _of_duals(request: Request[CurveSettings], work: Work, cache: Cache) -> Learning:
    from ddad_gui.studies.matching.solving import solved
    from engine.matching import stack

    targets = stack(
        work.map(lambda each, inner: solved(each, False, inner, cache), request.instances, "Solving")
    )[1]
    largest, stated = float(np.nanmax(np.abs(targets))), request.settings.cost_bound
    if stated is not None and largest > stated:
        raise InputError(
            f"A dual reaches {number(largest)}, which is beyond the cost bound of {number(stated)}."
        )
    proviso = (
        "No cost bound was given, so the bounds guarantee nothing: they suppose duals within "
        f"±{number(largest)}, the largest seen."
    )
    notices = (
        "The labels vary. Each loss is over the instance's own labels, and one not trained on is "
        "predicted as 0.",
    )
    return Learning(
        of_duals(targets, request.settings.splits, request.seed, work),
        len(targets),
        ("instance", "instances"),
        "ℓ₁ error",
        WorstCase(classes.duals(targets.shape[1])),
        2 * targets.shape[1] * (stated or largest) or None,
        "" if stated else proviso,
        notices if np.isnan(targets).any() else (),
    )


def run(request: Request[CurveSettings], work: Work, cache: Cache) -> Learning:
    if request.settings.family == DUALS:
        return _of_duals(request, work, cache)
    tunable = FAMILIES[request.settings.family]
    problem = tunable.borrowed_problem(request, work, cache)
    family = problem.family
    found = survey(family, problem.files, work.wrapping(None), cache.get)
    curve = of_tuning(found, request.settings.splits, request.seed, work)
    limit, notices = family.utility_limit(), tuple(problem.notices)
    if left_out := len(problem.files) - len(found.scored):
        notices += (f"Left out {count(left_out, *tunable.file_noun)} with no defined {family.utility_name}.",)
    proviso = (
        ""
        if limit
        else f"The {family.utility_name} has no upper limit known in advance, so no bound applies."
    )
    if not found.exact:
        proviso = f"{proviso} Some partitions were sampled.".strip()
    worst = WorstCase(structure_of(found))
    return Learning(
        curve, len(found.scored), tunable.file_noun, family.utility_name, worst, limit, proviso, notices
    )
