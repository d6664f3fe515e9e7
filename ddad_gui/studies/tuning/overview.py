"""Small multiples of a tuning with many parameters: the mean along each, through the best point."""

from dataclasses import replace
from math import ceil
from typing import cast

import numpy as np

from ddad_gui.figure.arranging import small_multiples
from ddad_gui.figure.marks import Mark, Points, Polygons, Rule, rectangles
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.axes import parameter_axis
from ddad_gui.studies.explorer.line_plot import function_layers
from ddad_gui.studies.explorer.wording import range_text, shown_name
from ddad_gui.studies.study import AnyScene
from ddad_gui.studies.tuning import figures, wording
from ddad_gui.studies.tuning.means import MeanPlots, best_label, star
from ddad_gui.studies.tuning.result import InProgress, TunedScene
from ddad_gui.workspace.state import Edit
from engine.partition.line_function import LineFunction
from engine.partition.space import Parameter

_POINTS = 2000
_BAR = 0.045
"""The height of the bar under a curve, as a share of the plot's."""
_MAX_COLUMNS = 7
_PREFIX = "along "


def _means(scene: TunedScene) -> list[tuple[LineFunction, bool]]:
    """Return the training mean along each parameter, and whether it is exact."""
    result = scene.result

    def along(name: str) -> tuple[LineFunction, bool]:
        survey = result.survey_through_best([name], scene.work)
        return cast(LineFunction, survey.mean(result.train)), survey.exact

    return scene.memo(_means, lambda: list(map(along, result.domain.names)))


def half_gain_range(scene: TunedScene, index: int) -> tuple[float, float] | None:
    """Return how far one parameter may move from the best point before half the gain is lost."""
    result, (mean, _) = scene.result, _means(scene)[index]
    axis, sign, best = mean.slice.axes[0], result.problem.family.sign, result.tuning.best.train
    if sign * (best - result.advice.baseline.train) <= result.tuning.tolerance:
        return None
    # The ends of the cells of a fine grid, and of all the pieces, so that no narrow dip is stepped over.
    ends = np.union1d(axis.from_unit(np.linspace(0, 1, _POINTS)), mean.breaks)
    middles = (ends[:-1] + ends[1:]) / 2
    lost = sign * (mean(middles) - (best + result.advice.baseline.train) / 2) < 0
    x = result.point[index]
    low, high = ends[1:][lost & (middles < x)], ends[:-1][lost & (middles > x)]
    return float(low.max(initial=ends[0])), float(high.min(initial=ends[-1]))


def _value_axis(scene: TunedScene) -> PlotAxis:
    """Return one scale for all. It stops a little below the default, since a collapse hides the rest."""
    result, sign = scene.result, scene.result.problem.family.sign
    values = sign * np.concatenate([mean.rasterise([_POINTS]) for mean, _ in _means(scene)])
    best, usual = sign * result.tuning.best.train, sign * result.advice.baseline.train
    top, bottom = max(values.max(), best, usual), min(values.min(), usual)
    if best > usual:
        bottom = max(bottom, usual - 1.5 * (best - usual))
    room = 0.12 * (top - bottom) or 0.5
    low, high = sorted((sign * (bottom - room), sign * (top + room)))
    return PlotAxis(f"mean {result.measure}", (float(low), float(high)))


def _plot(scene: TunedScene, index: int, axis: Parameter, y: PlotAxis) -> Plot:
    result, (mean, exact) = scene.result, _means(scene)[index]
    baseline, name = result.advice.baseline, shown_name(result.advice.baseline_name)
    bottom, top = y.range or (0, 1)
    layers: dict[str, Mark] = {}
    if kept := half_gain_range(scene, index):
        shape = rectangles(kept[0], bottom, kept[1], bottom + _BAR * (top - bottom))
        layers["half the gain"] = Polygons(shape, Role.SELECTED, opacity=0.55, label="keeps half the gain")
    layers["default level"] = Rule("y", baseline.train, Role.MUTED, dash="dashed")
    layers |= function_layers("mean", mean, mean.breaks[-1])
    layers.pop("mean single points", None)
    layers["default"] = Points(
        baseline.point[index], baseline.train, Role.PAPER, size=7, outline=Role.INK, label=name
    )
    layers["best"] = star((result.point[index], result.tuning.best.train), best_label(result))
    label = f"{axis.name} = {axis.text(result.point[index])}{'' if exact else ' (sampled)'}"
    return Plot(_PREFIX + axis.name, layers, replace(parameter_axis(mean.slice.axes[0]), label=label), y)


def figure(scene: AnyScene) -> Figure:
    """Return the small multiples, above the line or the plane that the user has opened, if any."""
    result = scene.result
    if isinstance(result, InProgress):
        return figures.so_far(scene)
    y, opened = _value_axis(scene), figures.shown_axes(scene)
    plots = [_plot(scene, index, axis, y) for index, axis in enumerate(result.axes)]
    caption = wording.caption(result, "Each parameter moves alone, with the others at the best point.")
    if not opened:
        return small_multiples(plots, y, wording.headline(result), caption)
    rows = ceil(len(plots) / _MAX_COLUMNS)
    columns = ceil(len(plots) / rows)
    for index, (plot, axis) in enumerate(zip(plots, result.axes, strict=True)):
        row, column = divmod(index, columns)
        own = replace(y, label="", numbered=column == 0)
        plots[index] = replace(plot, row=row, column=column, y=own, title="▾" * (axis.name in opened))
    [large] = MeanPlots(scene, figures.shown_survey(scene)).plots(["train"])
    plots.append(replace(large, row=rows, columns=columns))
    return Figure(plots, wording.headline(result), caption=caption, heights=[1] * rows + [1.2 + rows])


def hover(scene: AnyScene, pointer: Pointer) -> str | None:
    result, name = scene.result, pointer.plot.removeprefix(_PREFIX)
    if isinstance(result, InProgress) or not pointer.plot.startswith(_PREFIX):
        return figures.hover(scene, pointer)
    index = result.domain.names.index(name)
    axis, kept = result.axes[index], half_gain_range(scene, index)
    x = float(axis.nearest(pointer.x))
    value = wording.mean_text(result, float(_means(scene)[index][0]([x])[0]))
    lines = [f"{name} = {axis.text(x, 4)}", f"mean {result.measure}: {value}"]
    return "\n".join([*lines, *([f"half the gain holds for {range_text(axis, *kept)}"] if kept else [])])


def click(scene: AnyScene, pointer: Pointer) -> Edit | None:
    """Open a parameter's line, or with the one before it their plane. Clicking it again closes it."""
    if isinstance(scene.result, InProgress) or not pointer.plot.startswith(_PREFIX):
        return None
    name, opened = pointer.plot.removeprefix(_PREFIX), figures.shown_axes(scene)
    return scene.set_view(
        axes=tuple(each for each in opened if each != name) if name in opened else (*opened[-1:], name)
    )
