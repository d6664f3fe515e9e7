"""The calculator's run, inspector, summary and JSON."""

from collections.abc import Iterator
from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Copy, Facts, Formula, Heading, Note
from ddad_gui.studies.bounds.calculator.answer import (
    ANSWER,
    EXCESS,
    answer_sentence,
    conditions,
    excess_sentence,
    headline,
)
from ddad_gui.studies.bounds.calculator.calculation import (
    Calculation,
    CalculatorScene,
    stated_class,
)
from ddad_gui.studies.bounds.calculator.growth import GROWTH
from ddad_gui.studies.bounds.calculator.loaded import use_instances
from ddad_gui.studies.bounds.calculator.working import STEP_COUNT, THEOREM, WORKING, latex
from ddad_gui.studies.bounds.settings import CalculatorSettings
from ddad_gui.studies.guarantees import gap_text
from ddad_gui.studies.study import Behaviour, Request
from ddad_gui.workspace.cache import Cache
from engine.bounds.growth import Structure
from engine.words import count_at_most
from engine.work import Work

_LARGEST_JSON_INTEGER = 2**53
_DIMENSION_NOTES = (
    Heading("Why dꜰ = 0, and not 1?"),
    Note(
        "dꜰ is how many instances the pieces can shatter within one cell. Constants give one pattern there, "
        "so they shatter none. The lecture's dꜰ = 1 is safe, but looser."
    ),
    Heading("And dɢ?"),
    Note(
        "dɢ is the most boundaries that can make a cell for every choice of their sides. Two thresholds make "
        "only 3 cells of 4, so dɢ = 1. For hyperplanes in d parameters it is d: no 3 lines cut a plane into "
        "8 cells. The lecture's d + 1 is safe, but looser."
    ),
)
_EXCESS_FORMULAS = (
    r"$4nC\,(\sqrt{2d\,\ln(em/d)} + \sqrt{\ln(2/\delta)/2})\,/\sqrt{m}$",
    r"$nC\,(1 + 2\sqrt{2\,\ln(1/\delta)})\,/\sqrt{m}$",
)


def _run(request: Request[CalculatorSettings], work: Work, cache: Cache) -> Calculation:
    if request.settings.algorithm != "own":
        return Calculation(request.settings, stated_class(request.settings))
    # Tuning needs numba and SciPy, which the other classes can do without.
    from ddad_gui.studies.bounds.calculator.own import own_class

    return Calculation(request.settings, own_class(request, work, cache))


def _inspect(scene: CalculatorScene) -> Iterator[Block]:
    """Yield the inspector's blocks for the figure on show."""
    answer, settings, structure = scene.result, scene.settings, scene.result.subject.structure
    if fill := use_instances(scene.workspace, settings.algorithm):
        yield Button(
            "Use my instances", "Take the size and the number of the loaded training instances.", fill
        )
    if scene.chart == "working":
        yield Copy("Copy as LaTeX", "Copy the working, for a document that loads amsmath.", latex(answer))
    elif scene.chart == "excess":
        uniform, online = map(Formula, _EXCESS_FORMULAS)
        terms = f"d = {answer.dimension:,} is the bound of order n log n on the pseudo-dimension."
        yield from (Heading("Uniform convergence"), uniform, Note(terms), Heading("Online-to-batch"), online)
    elif settings.algorithm != "general" and scene.chart != "theorem":
        yield Facts(
            [
                ("Piece dimension dꜰ", count_at_most(structure.piece_dimension)),
                ("Boundary dimension dɢ", count_at_most(structure.boundary_dimension)),
                ("Boundaries k", count_at_most(structure.boundaries)),
            ]
        )
    names_dimensions = scene.chart == "growth" or (scene.chart == "working" and scene.step(STEP_COUNT) == 0)
    if names_dimensions and not structure.piece_dimension:
        yield from _DIMENSION_NOTES
    if scene.chart == "gap":
        if settings.instances:
            yield Button(
                "Solve for m", "Find the instances that ε needs.", scene.set_settings(instances=None)
            )
        yield Note("This holds for independent instances up to this size, from any distribution.", Role.MUTED)


def _summary(scene: CalculatorScene) -> str:
    """Write the answer and its conditions, with the lecture's figures on request."""
    answer, given = scene.result, scene.settings.instances
    lines = [headline(answer), answer_sentence(answer), conditions(answer)]
    if scene.settings.algorithm == "duals":
        lines += ["To come within ε of the best expected loss:", excess_sentence(answer)]
    if scene.view.lecture:
        lecture = answer.bounds["lecture"]
        result = f"an error of {gap_text(lecture.error(given), answer.subject.limit)}" if given else ""
        lines.append(
            f"As in the lecture: pseudo-dimension at most {count_at_most(answer.lecture_dimension)}, "
            f"and {result or count_at_most(lecture.samples) + ' instances'}."
        )
    return "\n".join(lines)


def _structure_json(structure: Structure) -> dict[str, Any]:
    """Return d_F, d_G, k and both bounds on the pseudo-dimension. A very large k has only its logarithm."""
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
    answer, subject = scene.result, scene.result.subject
    return {
        **_structure_json(subject.structure),
        "range": subject.limit,
        "epsilon": scene.settings.epsilon,
        "delta": scene.settings.delta,
        "samples": answer.uniform.samples,
        "instances": answer.instances,
        "gap": answer.error,
        "vacuous": answer.error >= subject.limit,
        "bounds": {
            name: {"samples": bound.samples, "gap": bound.error(answer.instances)}
            for name, bound in answer.bounds.items()
        },
        "lecture": _structure_json(subject.lecture),
        "latex": latex(answer),
    }


def _notices(answer: Calculation) -> list[str]:
    notice = "The lecture counts too few alignments of a single letter, so its figures are not proved here."
    return [notice] if answer.lecture_undercounts else []


BEHAVIOUR = Behaviour(
    _run,
    (ANSWER, EXCESS, GROWTH, WORKING, THEOREM),
    lambda scene: list(_inspect(scene)),
    _summary,
    _json,
    notices=_notices,
)
