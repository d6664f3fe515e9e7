"""The calculation as typeset lines, with the user's numbers in them. Each line is valid LaTeX too."""

import math
import re
from collections.abc import Iterator

from ddad_gui.figure.theme import Role
from ddad_gui.figure.typeset import TypesetLine
from ddad_gui.studies.bounds.calculator.classes import Calculation, largest_degree
from engine.bounds import classes
from engine.bounds.growth import Count, Structure
from engine.words import about, at_most, count_at_most

_LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def _tex(number: str) -> str:
    raised = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda match: f"^{{{match[0].translate(_LOWERED)}}}", number)
    return raised.replace(",", "{,}").replace("×", r"\times").replace("∞", r"\infty")


def _whole(value: int | Count) -> str:
    return _tex(count_at_most(value))


def _real(value: float) -> str:
    return _tex(about(value, 6))


def _is(value: int | Count) -> str:
    """The sign and the number: a long one is rounded."""
    return (r"\approx " if "10^" in _whole(value) else "= ") + _whole(value)


def _body(text: str) -> TypesetLine:
    return TypesetLine(text, indent=1.1)


def _lecture(text: str) -> TypesetLine:
    return TypesetLine(f"As in the lecture: {text}", "note", Role.QUATERNARY, indent=1.1)


def _dimensions(structure: Structure) -> str:
    return f"$d_F = {_whole(structure.piece_dimension)}$, $d_G = {_whole(structure.boundary_dimension)}$"


def _structure_rows(answer: Calculation) -> Iterator[TypesetLine]:
    settings, tight, lecture = answer.settings, answer.plan.tight.structure, answer.plan.lecture
    formula = lecture_formula = ""
    if settings.algorithm == "mwis":
        degree, pairs = largest_degree(settings), rf"\binom{{{_whole(settings.vertices)}}}{{2}}"
        if settings.parameters == 1:
            formula = (
                rf"= \binom{{n}}{{2}}\binom{{\Delta+1}}{{2}} = {pairs}\binom{{{_whole(degree + 1)}}}{{2}}"
            )
            lecture_formula = r"= (n(n-1)/2)^2"
        else:
            formula = rf"= \binom{{n}}{{2}}\,4^\Delta = {pairs}\,4^{{{_whole(degree)}}}"
            lecture_formula = r"= 4^{n-1}n(n-1)/2"
    elif settings.algorithm == "alignment":
        first, second = sorted((settings.first_length, settings.second_length))
        terms = rf"\binom{{{_whole(first)}}}{{i}}\binom{{{_whole(second)}}}{{i}}\,2^i"
        yield _body(rf"$D = \Sigma_i {terms} {_is(classes.alignment_count(first, second))}$ alignments")
        formula = "= D(D-1)/2"
        lecture_formula = rf"= ({_whole(first)}\cdot({_whole(first + second)})^{{{_whole(first)}}})^2"
    elif settings.algorithm == "duals":
        formula = lecture_formula = "= n"
    line = f"{_dimensions(tight)}, $k {formula} {_is(tight.boundaries)}$"
    if settings.algorithm == "duals":
        line += f", and the loss is at most $H = 2nC = {_real(answer.plan.limit)}$"
    yield _body(line)
    if settings.algorithm != "general":
        caveat = ", which is too few for one letter" if answer.lecture_undercounts else ""
        yield _lecture(f"{_dimensions(lecture)}, $k {lecture_formula} {_is(lecture.boundaries)}${caveat}")


def _growth(structure: Structure, instances: int) -> str:
    """The growth bound, with the digits that set it against a power of two."""
    log = structure.log_patterns(instances)
    if log < 20:
        return f"= {_whole(round(math.exp(log)))}"
    return rf"\approx 2^{{{_tex(f'{log / math.log(2):,.2f}')}}}"


def _closed_form(structure: Structure) -> str:
    boundaries = _whole(structure.boundaries) if structure.boundaries.exact != 0 else "1"
    logarithm = f"\\ln({boundaries})" if "^" in boundaries else f"\\ln {boundaries}"
    return (
        rf"4({_whole(structure.boundary_dimension)}\cdot(3 + {logarithm})"
        rf" + 3\cdot {_whole(structure.piece_dimension)})"
    )


def _dimension_rows(answer: Calculation) -> Iterator[TypesetLine]:
    plan = answer.plan
    structure, dimension = plan.tight.structure, plan.tight.dimension
    yield TypesetLine("2. Sign patterns on $m$ instances, by Sauer's lemma", "heading")
    yield _body(
        rf"$\Gamma(m) = \Phi(d_G, km)\,\Phi(d_F, m) = \Phi({_whole(structure.boundary_dimension)},\,"
        rf"{_whole(structure.boundaries)}\,m)\,\Phi({_whole(structure.piece_dimension)},\,m)$, "
        r"where $\Phi(d, t) = \Sigma_{i \leq d} \binom{t}{i}$"
    )
    yield TypesetLine(r"3. Pseudo-dimension: shattering $m$ instances needs $2^m \leq \Gamma(m)$", "heading")
    line = (
        rf"It first fails at $m = {_whole(dimension + 1)}$, where "
        rf"$\Gamma(m) {_growth(structure, dimension + 1)}$, "
        rf"so $\mathrm{{Pdim}} \leq {_whole(dimension)}$"
    )
    yield _body(line)
    if (closed := structure.closed_form()) is not None and plan.lecture != structure:
        yield TypesetLine(
            rf"Closed form: $4(d_G(3 + \ln k) + 3d_F) = {_closed_form(structure)}$, "
            rf"so $\mathrm{{Pdim}} \leq {_whole(math.floor(closed))}$",
            "note",
            indent=1.1,
        )
    by_sums = (
        "" if plan.lecture == structure else f" (${_whole(plan.lecture.pseudo_dimension())}$ by the sums)"
    )
    yield _lecture(
        rf"$\mathrm{{Pdim}} \leq \lfloor {_closed_form(plan.lecture)} \rfloor "
        rf"{_is(plan.lecture_dimension)}${by_sums}"
    )


def _gap_rows(answer: Calculation) -> Iterator[TypesetLine]:
    plan, given, size = answer.plan, answer.settings.instances, _whole(answer.instances)
    goal = (
        f"Gap at $m = {size}$"
        if given
        else rf"Sample size for an error of $\varepsilon = {_real(plan.epsilon)}$"
    )
    yield TypesetLine(f"4. {goal}, by the {answer.best} bound", "heading")
    dimension, divisor = _whole(plan.tight.dimension), f"({size})" if "times" in size else size
    if answer.best == "counting":
        general = r"2\ln\Gamma(m)"
        filled = rf"2\cdot {_tex(about(plan.tight.structure.log_cells(answer.instances), 4))}"
    else:
        general, filled = r"2d\ln(em/d)", rf"2\cdot {dimension}\ln(e\cdot {size}/{dimension})"
    formula = rf"H\left(\sqrt{{\frac{{{general}}}{{m}}}} + \sqrt{{\frac{{\ln(2/\delta)}}{{2m}}}}\right)"
    if answer.gap == math.inf:
        yield _body(rf"${formula}$ needs $m \geq d = {dimension}$, so there is no bound yet")
    else:
        risk = rf"\frac{{\ln(2/{_real(plan.delta)})}}{{2\cdot {divisor}}}"
        numbers = (
            rf"{_real(plan.limit)}\cdot\left(\sqrt{{\frac{{{filled}}}{{{size}}}}} + \sqrt{{{risk}}}\right)"
        )
        if given:
            end = rf"\leq {_tex(at_most(answer.gap))}$" + (
                ", which is vacuous" if answer.gap >= plan.limit else ""
            )
        else:
            end = rf"\leq {_real(plan.epsilon)}$ from $m {_is(answer.instances)}$"
        yield _body(f"${formula} = {numbers} {end}")
    lecture = answer.bounds["lecture"]
    outcome = f"a gap of ${_tex(at_most(lecture.gap(given)))}$" if given else f"$m {_is(lecture.instances)}$"
    yield _lecture(f"the pseudo-dimension bound with $d {_is(plan.lecture_dimension)}$ gives {outcome}")
    if online := answer.bounds.get("online-to-batch"):
        excess = _tex(at_most(online.gap(given))) if given else _real(plan.epsilon)
        yield TypesetLine(
            r"Online-to-batch: the excess loss is at most $Cn\,(1 + 2\sqrt{2\ln(1/\delta)})/\sqrt{T} \leq "
            rf"{excess}$ after $T {_is(given or online.instances)}$ rounds",
            "note",
            Role.INK,
            indent=1.1,
        )


def rows(answer: Calculation, with_lecture: bool = True) -> list[TypesetLine]:
    """The looser bounds of the lecture are notes."""
    first = TypesetLine("1. The pieces and boundaries of one instance", "heading")
    every = [first, *_structure_rows(answer), *_dimension_rows(answer), *_gap_rows(answer)]
    return [row for row in every if with_lecture or row.style != "note" or row.colour == Role.INK]


def latex(answer: Calculation) -> str:
    """Paragraphs for a document that loads amsmath."""
    lines = (
        rf"\paragraph{{{row.text}}}" if row.style == "heading" else f"{row.text}.\n" for row in rows(answer)
    )
    return "\n".join(lines).replace(r"\Sigma", r"\sum")
