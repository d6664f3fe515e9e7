"""The calculator: a class's pseudo-dimension, and the sample size or gap that follows."""

import math
from collections.abc import Iterator
from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Copy, Facts, Heading, Note
from ddad_gui.studies.bounds.calculator import working
from ddad_gui.studies.bounds.calculator.classes import Calculation
from ddad_gui.studies.bounds.calculator.figures import (
    CHARTS,
    WORKING_STEPS,
    CalculatorScene,
    gap_caption,
    headline,
)
from ddad_gui.studies.bounds.loaded import use_my_instances
from ddad_gui.studies.bounds.wording import gap_text
from ddad_gui.studies.study import Behaviour
from engine.bounds.growth import Structure
from engine.words import count_at_most

_LARGEST_JSON_INTEGER = 2**53
_CLOSED = "By its closed form"


def _facts(answer: Calculation) -> list[tuple[str, str, str]]:
    """Each figure by name: tight, and as in the lecture."""
    plan, given, lecture = answer.plan, answer.settings.instances, answer.bounds["lecture"]
    tight, closed = plan.tight.structure, plan.tight.structure.closed_form()
    rows = [
        ("Boundaries k", count_at_most(tight.boundaries), count_at_most(plan.lecture.boundaries)),
        (
            "Pseudo-dimension",
            f"≤ {count_at_most(plan.tight.dimension)}",
            f"≤ {count_at_most(plan.lecture.pseudo_dimension())}",
        ),
        (
            _CLOSED,
            "needs k ≥ 1" if closed is None else count_at_most(math.floor(closed)),
            count_at_most(plan.lecture_dimension),
        ),
        ("Instances for error ε", count_at_most(answer.samples), count_at_most(lecture.instances)),
    ]
    if given:
        rows.append(
            (
                "Gap at m",
                gap_text(answer.gap, plan.limit),
                gap_text(lecture.gap(given), plan.limit),
            )
        )
    return rows


def _inspect(scene: CalculatorScene) -> Iterator[Block]:
    answer = scene.result
    yield from use_my_instances(scene.workspace)
    if scene.settings.instances:
        yield Button(
            "Solve for the sample size",
            "Clear m, and find the instances that ε needs.",
            scene.set_settings(instances=None),
        )
    if scene.chart == "working" and scene.step(WORKING_STEPS) < WORKING_STEPS - 1:
        return
    facts = _facts(answer)
    yield Heading("The bounds")
    yield Facts([(name, tight) for name, tight, _ in facts if scene.view.lecture or name != _CLOSED])
    if scene.view.lecture:
        yield Heading("With the lecture's constants")
        yield Facts([(name, lecture) for name, _, lecture in facts])
    if scene.chart == "working":
        yield Copy("Copy as LaTeX", "Copy it, for a document that loads amsmath.", working.latex(answer))
    yield Note(
        "The bounds hold for independent instances of at most this size, from any distribution.", Role.MUTED
    )


def _summary(scene: CalculatorScene) -> str:
    answer = scene.result
    rows = [("", "tight", "as in the lecture"), *_facts(answer)]
    names, tights = (max(len(row[column]) for row in rows) for column in (0, 1))
    table = [f"{name:<{names}}  {tight:<{tights}}  {lecture}" for name, tight, lecture in rows]
    return "\n".join([headline(answer), "", *table, "", gap_caption(answer)])


def _structure_json(structure: Structure) -> dict[str, Any]:
    exact = structure.boundaries.exact
    return {
        "piece_dimension": structure.piece_dimension,
        "boundary_dimension": structure.boundary_dimension,
        "boundaries": exact if exact is not None and exact <= _LARGEST_JSON_INTEGER else None,
        "boundaries_log10": None if exact == 0 else structure.boundaries.log10,
        "pseudo_dimension": structure.pseudo_dimension(),
        "closed_form": structure.closed_form(),
    }


def _json(scene: CalculatorScene) -> dict[str, Any]:
    answer, plan = scene.result, scene.result.plan
    return {
        **_structure_json(plan.tight.structure),
        "range": plan.limit,
        "epsilon": plan.epsilon,
        "delta": plan.delta,
        "samples": answer.samples,
        "instances": answer.instances,
        "gap": answer.gap,
        "vacuous": answer.gap >= plan.limit,
        "bounds": {
            key: {"samples": bound.instances, "gap": bound.gap(answer.instances)}
            for key, bound in answer.bounds.items()
        },
        "lecture": _structure_json(plan.lecture),
        "latex": working.latex(answer),
    }


def _notices(answer: Calculation) -> list[str]:
    if answer.lecture_undercounts:
        return [
            "The lecture counts too few alignments of a single letter, so only the tight figures are proved."
        ]
    return []


BEHAVIOUR: Behaviour[Any, Any, Calculation] = Behaviour(
    lambda request, work, cache: Calculation.of(request.settings),
    CHARTS,
    lambda scene: list(_inspect(scene)),
    _summary,
    _json,
    notices=_notices,
)
