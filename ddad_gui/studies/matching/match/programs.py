"""The primal and dual linear programs in the lecture's notation, for this instance's shape and sense."""

from dataclasses import replace

from ddad_gui.figure.model import Figure, Plot
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.match.result import MatchScene
from ddad_gui.studies.matching.match.wording import finding
from ddad_gui.studies.study import Chart


def _figure(scene: MatchScene) -> Figure:
    from ddad_gui.figure.typeset import (
        TypesetLine,
        sheet,
    )  # It loads matplotlib, which a command may not need.

    result, maximize = scene.result, scene.settings.maximize
    senses, relation = ("min", "max")[:: result.sign], r"\geq" if maximize else r"\leq"
    is_square, larger = len(set(result.costs.shape)) == 1, ("column", "row")[result.smaller]
    covered = "vertex" if is_square else ("row", "column")[result.smaller]
    primal = [
        rf"$\{senses[0]}\ \ \sum_{{e \in E}} c_e\, x_e$",
        rf"$\sum_{{e \ni v}} x_e = 1$   for each {covered} $v$",
        *[rf"$\sum_{{e \ni v}} x_e \leq 1$   for each {larger} $v$"] * (not is_square),
        r"$x_e \geq 0$   for each edge $e$",
    ]
    dual = [
        rf"$\{senses[1]}\ \ \sum_{{v \in V}} y_v$",
        rf"$y_u + y_v {relation} c_{{uv}}$   for each edge $uv$",
        *[rf"$y_v {relation} 0$   for each {larger} $v$"] * (not is_square),
    ]
    value = result.solution and f"Optimal value {result.solution.cost:,.12g}".replace("-", "−")
    sheets = {
        "primal": ("Primal: choose the edges", primal, value or "Infeasible"),
        "dual": ("Dual: a potential for each vertex", dual, value or "Unbounded"),
    }
    plots: list[Plot] = []
    for key, (title, (objective, *constraints), outcome) in sheets.items():
        lines = [TypesetLine(title, "heading"), TypesetLine(objective), TypesetLine("subject to", "note")]
        lines += [TypesetLine(text, indent=1) for text in constraints]
        lines.append(TypesetLine(outcome, "heading", Role.INK))
        plots.append(sheet(key, lines, width=14.5, height=11, column=len(plots)))
    widest = max((plot.x for plot in plots), key=lambda axis: axis.range or ())  # For one size of type.
    beyond = "is worth more" if maximize else "costs less"
    caption = f"No matching {beyond} than the sum of feasible duals, so a matching that meets it is optimal."
    return Figure([replace(plot, x=widest) for plot in plots], finding(result), caption=caption)


PROGRAMS = Chart("programs", "Programs", _figure)
