"""The primal and dual linear programs, typeset for this instance's shape and sense."""

import math
from dataclasses import replace

from ddad_gui.figure.model import Figure
from ddad_gui.figure.theme import Role
from ddad_gui.figure.typeset import TypesetLine, sheet
from ddad_gui.studies.matching.match import narration
from ddad_gui.studies.matching.match.moment import Moment, now, selection
from ddad_gui.studies.matching.match.result import COLUMNS, NOUNS, ROWS, SIDES, SYMBOLS, Matched, MatchScene
from ddad_gui.studies.study import Chart
from engine.matching.steps import Event

_WIDTH, _HEIGHT = 14.5, 16.0
_INDICES = "i", "j"


def _typeset(value: float, digits: int = 6) -> str:
    if math.isnan(value):
        return "?"
    text = f"{value:,.0f}" if abs(value) < 1e15 and value.is_integer() else f"{value:,.{digits}g}"
    mantissa, _, exponent = text.replace(",", "{,}").partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def _term(value: float) -> str:
    return f"({_typeset(value)})" if value < 0 else _typeset(value)


def constraint(moment: Moment, row: int, column: int) -> tuple[str, str]:
    """An allowed edge's dual constraint in symbols, and in numbers with the relation that holds."""
    result = moment.result
    cost, u, v = (
        result.cost(row, column),
        float(moment.duals[ROWS][row]),
        float(moment.duals[COLUMNS][column]),
    )
    excess = -result.sign * float(moment.slack(cost, row, column))
    holds = "=" if excess == 0 else ">" if excess > 0 else "<" if excess < 0 else r"\;?\;"
    wanted = r"\geq" if result.maximize else r"\leq"
    return (
        rf"$u_{{{row}}} + v_{{{column}}} {wanted} c_{{{row},{column}}}$",
        rf"${_typeset(u)} + {_term(v)} {holds} {_typeset(cost)}$",
    )


def _primal(result: Matched) -> list[TypesetLine]:
    covered = [r"=" if result.costs.shape[side] == min(result.costs.shape) else r"\leq" for side in SIDES]
    return [
        TypesetLine("Primal: choose the pairs", "heading"),
        TypesetLine(rf"{'maximise' if result.maximize else 'minimise'}  $\sum_{{ij}}\, c_{{ij}}\, x_{{ij}}$"),
        TypesetLine("subject to"),
        TypesetLine(rf"$\sum_j\, x_{{ij}} {covered[ROWS]} 1$   for each row $i$", indent=1.2),
        TypesetLine(rf"$\sum_i\, x_{{ij}} {covered[COLUMNS]} 1$   for each column $j$", indent=1.2),
        TypesetLine(r"$x_{ij} \geq 0$   for each edge $ij$", indent=1.2),
    ]


def _dual(result: Matched) -> list[TypesetLine]:
    relation = r"\geq" if result.maximize else r"\leq"
    signs = [
        rf"${SYMBOLS[side]}_{_INDICES[side]}"
        + (f" {relation} 0$" if result.costs.shape[side] > min(result.costs.shape) else "$ free")
        + f"   for each {NOUNS[side]} ${_INDICES[side]}$"
        for side in SIDES
    ]
    return [
        TypesetLine("Dual: price the vertices", "heading"),
        TypesetLine(rf"{'minimise' if result.maximize else 'maximise'}  $\sum_i\, u_i + \sum_j\, v_j$"),
        TypesetLine("subject to"),
        TypesetLine(rf"$u_i + v_j {relation} c_{{ij}}$   for each edge $ij$", indent=1.2),
        *(TypesetLine(text, indent=1.2) for text in signs),
    ]


def _values(scene: MatchScene, moment: Moment) -> tuple[list[TypesetLine], list[TypesetLine]]:
    """What each program has at this step, and at the selected edge."""
    result, step = moment.result, moment.step
    if moment.violator:
        return [TypesetLine("Infeasible", "heading", Role.BAD)], [
            TypesetLine("Unbounded", "heading", Role.BAD)
        ]
    if len(step.pairs) == min(result.costs.shape) and result.run.solution:
        primal = [
            TypesetLine(
                f"Value ${_typeset(result.run.solution.cost, narration.TOTAL_DIGITS)}$", "heading", Role.INK
            )
        ]
    else:
        primal = [
            TypesetLine(
                f"{len(step.pairs):,} of {min(result.costs.shape):,} pairs so far", "heading", Role.MUTED
            )
        ]
    if step.event == Event.PREDICTION:
        dual = [TypesetLine("Not yet repaired", "heading", Role.MUTED)]
    else:
        dual = [
            TypesetLine(f"Value ${_typeset(step.objective, narration.TOTAL_DIGITS)}$", "heading", Role.INK)
        ]
    row, column = selection(scene)
    if row is not None and column is not None and math.isfinite(cost := result.cost(row, column)):
        chosen = int((step.pairs == (row, column)).all(axis=1).any())
        slack = _typeset(float(moment.slack(cost, row, column)))
        symbols, numbers = constraint(moment, row, column)
        primal.append(TypesetLine(f"$x_{{{row},{column}}} = {chosen}$", colour=Role.SELECTED))
        dual += [TypesetLine(text, colour=Role.SELECTED) for text in (symbols, numbers, f"slack ${slack}$")]
    else:
        primal += [
            TypesetLine("At the optimum $x_{ij} > 0$ only on", "note"),
            TypesetLine("tight edges, where $u_i + v_j = c_{ij}$.", "note"),
        ]
    return primal, dual


def _overlay(scene: MatchScene, base: Figure) -> Figure:
    result, moment = scene.result, now(scene)
    primal, dual = _values(scene, moment)
    plots = [
        sheet("primal", _primal(result) + primal, width=_WIDTH, height=_HEIGHT),
        sheet("dual", _dual(result) + dual, width=_WIDTH, height=_HEIGHT, column=1),
    ]
    widest = max((plot.x for plot in plots), key=lambda axis: axis.range or ())  # For one size of type.
    plots = [replace(plot, x=widest) for plot in plots]
    return replace(narration.told(scene, moment, Figure(plots)), caption=base.caption)


def _base(scene: MatchScene) -> Figure:
    beyond = "is worth more" if scene.result.maximize else "costs less"
    return Figure(
        [], caption=f"No matching {beyond} than the sum of feasible duals, so equal values are optimal."
    )


PROGRAMS = Chart(
    "programs",
    "Programs",
    _base,
    overlay=_overlay,
    steps=lambda scene: len(scene.result.run),
    hint="Select an edge in another figure to see its variable and its constraint here.",
)
