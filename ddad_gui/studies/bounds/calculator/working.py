"""The calculation as typeset lines, with the user's numbers in them. Each line is valid LaTeX too."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ddad_gui.figure.model import Figure
from ddad_gui.figure.theme import Role
from ddad_gui.figure.typeset import TypesetLine, sheet
from ddad_gui.studies.bounds.calculator.answer import answer_sentence, conditions
from ddad_gui.studies.bounds.calculator.calculation import Calculation, CalculatorScene
from ddad_gui.studies.study import Chart
from engine.bounds import classes
from engine.bounds.growth import Count, Structure
from engine.words import about, at_most, count_at_most

_FROM_SUPERSCRIPT = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_STEP_TEXTS = (
    (
        "On one instance, k boundaries cut the parameters into simple pieces.",
        "F is the class of the pieces and G that of the boundaries. Their dimensions say how rich they are.",
    ),
    (
        "On m instances, the parameters give at most Γ(m) patterns of above and below.",
        "That is the number of cells, times the patterns within a cell. It grows only as a power of m.",
    ),
    (
        "Once 2ᵐ passes Γ(m), some pattern is missing. That bounds the pseudo-dimension.",
        "So k enters only through its logarithm.",
    ),
)
"""The headline and the caption of each step but the last."""
STEP_COUNT = len(_STEP_TEXTS) + 1


def _to_latex(number: str) -> str:
    """Convert a number as `engine.words` writes it, such as 1.5 × 10²⁰, to LaTeX."""
    raised = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda match: f"^{{{match[0].translate(_FROM_SUPERSCRIPT)}}}", number)
    return raised.replace(",", "{,}").replace("×", r"\times").replace("∞", r"\infty")


def _whole(value: int | Count) -> str:
    return _to_latex(count_at_most(value))


def _real(value: float) -> str:
    return _to_latex(about(value, 6))


def _equals(value: int | Count) -> str:
    """Write "= value", or "≈ value" for a number so long that it is rounded."""
    return (r"\approx " if "10^" in _whole(value) else "= ") + _whole(value)


def _body(text: str) -> TypesetLine:
    return TypesetLine(text, indent=1.1)


def _aside(text: str) -> TypesetLine:
    """Return a small grey line, for an alternative to the line above."""
    return TypesetLine(text, "note", indent=1.1)


def _lecture_aside(text: str) -> TypesetLine:
    return TypesetLine(f"As in the lecture: {text}", "note", Role.QUATERNARY, indent=1.1)


def _dimensions(structure: Structure) -> str:
    return f"$d_F = {_whole(structure.piece_dimension)}$, $d_G = {_whole(structure.boundary_dimension)}$"


def _structure_lines(answer: Calculation) -> Iterator[TypesetLine]:
    """Step 1: name the pieces and the boundaries, and count the boundaries."""
    settings, structure, lecture = answer.settings, answer.subject.structure, answer.subject.lecture
    pieces, boundaries, formula, lecture_formula = "constants", "hyperplanes", "", ""
    yield TypesetLine("1. The pieces and boundaries of one instance", "heading")
    if settings.algorithm == "mwis":
        degree = classes.largest_degree(settings.vertices, settings.degree)
        pairs = rf"\binom{{{_whole(settings.vertices)}}}{{2}}"
        if settings.parameters == 1:
            boundaries, lecture_formula = "thresholds", r"= (n(n-1)/2)^2"
            formula = (
                rf"= \binom{{n}}{{2}}\binom{{\Delta+1}}{{2}} = {pairs}\binom{{{_whole(degree + 1)}}}{{2}}"
            )
        else:
            boundaries, lecture_formula = "lines", r"= 4^{n-1}n(n-1)/2"
            formula = rf"= \binom{{n}}{{2}}\,4^\Delta = {pairs}\,4^{{{_whole(degree)}}}"
    elif settings.algorithm == "alignment":
        first, second = sorted((settings.first_length, settings.second_length))
        terms = rf"\binom{{{_whole(first)}}}{{i}}\binom{{{_whole(second)}}}{{i}}\,2^i"
        yield _body(rf"$D = \Sigma_i {terms} {_equals(classes.alignment_count(first, second))}$ alignments")
        formula = "= D(D-1)/2"
        lecture_formula = rf"= ({_whole(first)}\cdot({_whole(first + second)})^{{{_whole(first)}}})^2"
    elif settings.algorithm == "duals":
        pieces, formula, lecture_formula = "linear functions", "= n", "= n"
    names = rf"$\mathcal{{F}}$: {pieces}, $\mathcal{{G}}$: {boundaries}, so " if formula else ""
    yield _body(f"{names}{_dimensions(structure)}, and $k {formula} {_equals(structure.boundaries)}$")
    if lecture != structure:
        caveat = ", which is too few for one letter" if answer.lecture_undercounts else ""
        yield _lecture_aside(
            f"{_dimensions(lecture)}, $k {lecture_formula} {_equals(lecture.boundaries)}${caveat}"
        )


def _closed_form(structure: Structure) -> str:
    """Write 4(d_G(3 + ln k) + 3·d_F) with a structure's numbers."""
    boundaries = _whole(structure.boundaries) if structure.boundaries.exact != 0 else "1"
    logarithm = rf"\ln({boundaries})" if "^" in boundaries else rf"\ln {boundaries}"
    pieces, dimension = _whole(structure.piece_dimension), _whole(structure.boundary_dimension)
    return rf"4({dimension}\cdot(3 + {logarithm}) + 3\cdot {pieces})"


def _dimension_lines(answer: Calculation) -> Iterator[TypesetLine]:
    """Steps 2 and 3: bound the sign patterns, and find where 2^m overtakes that bound."""
    structure, lecture, dimension = answer.subject.structure, answer.subject.lecture, answer.dimension
    yield TypesetLine("2. Sign patterns on $m$ instances, by Sauer's lemma", "heading")
    yield _body(
        rf"$\Gamma(m) = \Phi(d_G, km)\,\Phi(d_F, m) = \Phi({_whole(structure.boundary_dimension)},\,"
        rf"{_whole(structure.boundaries)}\,m)\,\Phi({_whole(structure.piece_dimension)},\,m)$, "
        r"where $\Phi(d, t) = \Sigma_{i \leq d} \binom{t}{i}$"
    )
    yield TypesetLine(r"3. Pseudo-dimension: shattering $m$ instances needs $2^m \leq \Gamma(m)$", "heading")
    log = structure.log_patterns(dimension + 1)
    bits = _to_latex(f"{log / math.log(2):,.2f}")
    patterns = f"= {_whole(round(math.exp(log)))}" if log < 20 else rf"\approx 2^{{{bits}}}"
    yield _body(
        rf"It first fails at $m = {_whole(dimension + 1)}$, where $\Gamma(m) {patterns}$, "
        rf"so $\mathrm{{Pdim}} \leq {_whole(dimension)}$"
    )
    if (closed := structure.closed_form()) is not None:
        yield _aside(rf"The closed form $4(d_G(3 + \ln k) + 3d_F)$ gives ${_whole(math.floor(closed))}$")
    if lecture != structure:
        yield _lecture_aside(
            rf"$\lfloor {_closed_form(lecture)} \rfloor {_equals(answer.lecture_dimension)}$, "
            rf"or ${_whole(lecture.pseudo_dimension())}$ by the sums"
        )


def _error_lines(answer: Calculation) -> Iterator[TypesetLine]:
    """Step 4: work out the bound that gives the answer."""
    settings, limit, size = answer.settings, answer.subject.limit, _whole(answer.instances)
    goal = (
        f"Error at $m = {size}$"
        if settings.instances
        else rf"Instances for $\varepsilon = {_real(settings.epsilon)}$"
    )
    yield TypesetLine(f"4. {goal}, by the {answer.best_bound} bound", "heading")
    dimension, factor = _whole(answer.dimension), f"({size})" if "times" in size else size
    if answer.best_bound == "counting":
        log_cells = answer.subject.structure.log_cells(answer.instances)
        symbols, numbers = r"2\ln\Gamma(m)", rf"2\cdot {_to_latex(about(log_cells, 4))}"
    else:
        symbols, numbers = r"2d\ln(em/d)", rf"2\cdot {dimension}\ln(e\cdot {size}/{dimension})"
    formula = rf"H\left(\sqrt{{\frac{{{symbols}}}{{m}}}} + \sqrt{{\frac{{\ln(2/\delta)}}{{2m}}}}\right)"
    if answer.error == math.inf:
        yield _body(rf"${formula}$ needs $m \geq d = {dimension}$, so there is no bound yet")
        return
    risk = rf"\frac{{\ln(2/{_real(settings.delta)})}}{{2\cdot {factor}}}"
    filled = rf"{_real(limit)}\cdot\left(\sqrt{{\frac{{{numbers}}}{{{size}}}}} + \sqrt{{{risk}}}\right)"
    ending = rf"\leq {_real(settings.epsilon)}$ from $m {_equals(answer.instances)}$"
    if settings.instances:
        ending = rf"\leq {_to_latex(at_most(answer.error))}$"
        ending += ", which is vacuous" if answer.error >= limit else ""
    yield _body(f"${formula} = {filled} {ending}")


def _alternative_lines(answer: Calculation) -> Iterator[TypesetLine]:
    """Give what each of the other bounds would answer."""
    given, names = (
        answer.settings.instances,
        {
            "counting": "The counting bound",
            "pseudo-dimension": "The pseudo-dimension bound",
            "online-to-batch": r"Online-to-batch, $Cn\,(1 + 2\sqrt{2\ln(1/\delta)})/\sqrt{m}$ of excess,",
            "held-out": "Checking one fixed parameter, by Hoeffding's bound,",
            "lecture": rf"the pseudo-dimension bound with $d {_equals(answer.lecture_dimension)}$",
        },
    )
    for key, name in names.items():
        if key != answer.best_bound and (bound := answer.bounds.get(key)):
            result = (
                f"gives ${_to_latex(at_most(bound.error(given)))}$"
                if given
                else f"needs ${_whole(bound.samples)}$"
            )
            yield (_lecture_aside if key == "lecture" else _aside)(f"{name} {result}")


def _lines(answer: Calculation, with_lecture: bool = True) -> list[TypesetLine]:
    parts = _structure_lines, _dimension_lines, _error_lines, _alternative_lines
    return [line for part in parts for line in part(answer) if with_lecture or line.colour != Role.QUATERNARY]


def latex(answer: Calculation) -> str:
    """Return the working as paragraphs for a document that loads amsmath."""
    texts = (
        rf"\paragraph{{{each.text}}}" if each.style == "heading" else f"{each.text}.\n"
        for each in _lines(answer)
    )
    return "\n".join(texts).replace(r"\Sigma", r"\sum")


def _figure(scene: CalculatorScene) -> Figure:
    """Typeset the working up to the step on show. The lines that are still to come keep their room."""
    answer, step = scene.result, scene.step(STEP_COUNT)
    lines = _lines(answer, scene.view.lecture)
    plot = sheet("working", lines, width=36, height=16)
    if step == len(_STEP_TEXTS):
        return Figure([plot], answer_sentence(answer), caption=conditions(answer))
    shown = [index for index, line in enumerate(lines) if line.style == "heading"][step + 1]
    headline, caption = _STEP_TEXTS[step]
    return Figure([replace(plot, layers=dict(islice(plot.layers.items(), shown)))], headline, caption=caption)


def _theorem_figure(scene: CalculatorScene) -> Figure:
    """Typeset the lecture's own proof of its bound for alignment, with the user's lengths in it."""
    answer, lecture = scene.result, scene.result.subject.lecture
    first, second = sorted((scene.settings.first_length, scene.settings.second_length))
    alignments = rf"{_whole(first)}\cdot({_whole(first + second)})^{{{_whole(first)}}}"
    log, bound = _to_latex(about(lecture.boundaries.log, 4)), answer.lecture_dimension
    filled = rf"4({_whole(lecture.boundary_dimension)}\cdot(3 + {log}) + 3)"
    lines = [
        TypesetLine("1. Lemma 2 bounds the number of alignments", "heading"),
        _body(rf"$N = n_1(n_1+n_2)^{{n_1}} = {alignments}$"),
        TypesetLine("2. Any two of them may tie on a hyperplane", "heading"),
        _body(rf"$k = N^2 {_equals(lecture.boundaries)}$, but $\ln k$ is only ${log}$"),
        TypesetLine("3. Theorem 1 bounds the number $m$ of shattered instances", "heading"),
        _body(r"$m \leq m/2 + 2(d_G(3 + \ln k) + 3d_F)$, by the last line of its proof"),
        _body(rf"With $d_F = 1$ and $d_G = d + 1$, that is $m \leq {filled} \approx {_whole(bound)}$"),
        TypesetLine("4. For any lengths", "heading"),
        _body(r"$\ln k = O(n_1\log(n_1+n_2))$, so $\mathrm{Pdim} = O(d\,n_1\log(n_1+n_2))$"),
    ]
    headline = f"The lecture's proof bounds the pseudo-dimension by {count_at_most(bound)}."
    caption = "For strings of lengths n₁ ≤ n₂, with the lecture's own constants."
    return Figure([sheet("theorem", lines, width=30, height=16)], headline, caption=caption)


THEOREM = Chart(
    "theorem", "Theorem 3", _theorem_figure, when=lambda answer: answer.settings.algorithm == "alignment"
)
WORKING = Chart("working", "Derivation", _figure, steps=lambda _: STEP_COUNT)
