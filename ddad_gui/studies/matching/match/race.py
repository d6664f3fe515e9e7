"""The cold run and the warm run, side by side."""

from dataclasses import replace

from ddad_gui.figure.marks import Line, Mark, Points
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.match import graph, matrix, narration, objective
from ddad_gui.studies.matching.match.moment import Moment, moment_of
from ddad_gui.studies.matching.match.result import MatchScene, amount
from ddad_gui.studies.study import Chart

COLD, WARM = Role.SECONDARY, Role.TERTIARY


def _steps(scene: MatchScene) -> int:
    return max(len(scene.result.cold) + 1, len(scene.result.run))


def _base(scene: MatchScene) -> Figure:
    result = scene.result
    cold, warm, unit = result.cold.course(), result.run.course(), objective.unit(result)[0]
    layers: dict[str, Mark] = {
        **objective.optimum_rule(result),
        "cold": Line(cold.scans, cold.objectives / unit, COLD, dash="dash-dot", label="Cold run"),
        "warm": Line(warm.scans, warm.objectives / unit, WARM, width=2.6, label="Warm run"),
    }
    both = [*cold.objectives[[0, -1]], *warm.objectives[[0, -1]]]
    y = objective.objective_axis(result, both)
    plot = Plot(objective.KEY, layers, PlotAxis("Rows searched", integer=True), y, row=1, columns=2)
    total = result.run.solution and amount(result.run.solution.cost, narration.TOTAL_DIGITS)
    ending = f"Both reach the {result.optimum}, {total}" if total else "Both find the instance infeasible"
    caption = f"{ending}. A row counts each time that a search for a path reads its costs."
    return Figure([plot], narration.comparison(result), caption=caption, heights=(1.7, 1))


def _picture(scene: MatchScene, moment: Moment, column: int) -> Plot:
    key, shape = ("cold", "warm")[column], scene.result.costs.shape
    title = f"{key.capitalize()}: {len(moment.step.pairs):,} matched, {moment.step.scans:,} searched"
    if max(shape) > graph.READABLE_SIDE:
        layers = matrix.heat_layers(scene, moment, alone=False)
        return matrix.heat_plot(scene, key, layers, title=title, column=column)
    plot = scene.memo(key, lambda: graph.bare_plot(scene, key, sliders=False, column=column))
    return replace(
        plot, layers={**plot.layers, **graph.network_of(scene.result).layers(scene, moment)}, title=title
    )


def _overlay(scene: MatchScene, base: Figure) -> Figure:
    index = scene.step(_steps(scene))
    # The warm run opens with its prediction, so the cold one waits a step.
    cold = moment_of(scene, scene.result.cold, max(index - 1, 0))
    warm = moment_of(scene, scene.result.run, index)
    unit = objective.unit(scene.result)[0]
    cursors: dict[str, Mark] = {
        "cold now": Points(cold.step.scans, cold.step.objective / unit, COLD, size=9, symbol="square"),
        "warm now": Points(warm.step.scans, warm.step.objective / unit, WARM, size=9),
    }
    below = base.over(objective.KEY, cursors).plots
    return replace(base, plots=[_picture(scene, cold, 0), _picture(scene, warm, 1), *below])


RACE = Chart(
    "race",
    "Cold and warm",
    _base,
    overlay=_overlay,
    steps=_steps,
    hint="Play both runs together.",
    when=lambda result: result.warm,
)
