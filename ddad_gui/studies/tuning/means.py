"""The mean utility over the training and the test files: as curves along one axis, or as maps over two."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Image, Line, Mark, Points, Rule, Scale, segments
from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.region_map import highlight, landmarks, plane_axes
from ddad_gui.studies.explorer.step_plot import (
    default_layers,
    heights,
    parameter_axis,
    shown_range,
    step_layers,
    value_axis,
)
from ddad_gui.studies.explorer.wording import point_text, status
from ddad_gui.studies.tuning import wording
from ddad_gui.studies.tuning.result import Surveyed, SurveyScene, Tuned, TunedScene
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats
from engine.partition.family import Axis, Point
from engine.partition.geometry import Cells, clamped
from engine.partition.steps import SAME_VALUE, Steps

_PIXELS = 640
_DARKEST_SHARE = 0.6
"""Most of the box is often far worse than the default, which would leave no colours for the gains."""

_FLAT = 1e-9
"""Differences under this share of the utility are rounding in an image's sums, not relief."""

_VISIBLE = 0.06
"""A best piece that spans a smaller share of the view is hidden by the star, so the legend omits it."""

DEFAULT = "default setting"

_NEIGHBOURS = 12
_COLOURS = {"train": Role.PRIMARY, "test": Role.SECONDARY}


def overview(scene: SurveyScene, remark: str) -> Figure:
    result = scene.result
    plane, names = len(result.axes) == 2, list(result.sets) or ["train"]
    first, *others = _maps(scene, names, result.axes) if plane else _curves(result, names)
    plots = [first]
    for plot in others:
        plots.append(replace(plot, y=replace(plot.y, label=""), column=1, share_x=first.key))
    outlook = wording.outlook_text(result) if isinstance(result, Tuned) else ""
    return Figure(
        plots,
        f"{wording.headline(result)} {remark}".strip(),
        caption=f"{outlook} {wording.caption(result)}".strip(),
    )


def close_up(scene: TunedScene) -> Figure:
    """The training mean around the best piece, which can be far smaller than a pixel of the whole."""
    result = scene.result
    optimum = result.tuning.optimum
    if optimum.ranges:
        plot = _curve_near(result, *optimum.ranges[0])
    else:
        corners = np.concatenate(optimum.cells)
        window = [
            replace(
                axis, low=max(low - 2 * (high - low), axis.low), high=min(high + 2 * (high - low), axis.high)
            )
            for axis, low, high in zip(result.axes, corners.min(axis=0), corners.max(axis=0), strict=True)
        ]
        [plot] = _maps(scene, ["train"], window, gains=False)
    files = result.set_name("train")
    best = "best piece" if result.survey.exact else "best sampled piece"
    return Figure(
        [plot],
        f"The {best} has a mean {result.measure} of {wording.mean_text(result, optimum.value)} on {files}.",
        caption=wording.caption(result, f"The piece covers {wording.best_piece_text(result)}."),
    )


def hover(scene: Any, pointer: Pointer) -> str | None:
    result = scene.result
    point = (pointer.x, pointer.y)[: len(result.axes)]
    if not isinstance(result, Tuned) or point != clamped(result.axes, point):
        return None
    utilities = result.survey.utilities(point)
    means = (
        f"mean on {result.set_name(name)}: {wording.mean_text(result, utilities[list(files)].mean())}"
        for name, files in result.sets.items()
    )
    return "\n".join([point_text(result.axes, point, 5), *means])


def click(scene: Any, pointer: Pointer) -> Edit:
    """Pick a point, with no more digits than the screen can tell apart."""
    point = pointer.rounded()
    edit: Edit = scene.set_view(point=clamped(scene.result.axes, point[: len(scene.result.axes)]))
    return edit


def _title(result: Surveyed, name: str) -> str:
    return ", ".join(
        filter(None, [result.set_name(name), status(result.survey.exact, isinstance(result, Tuned))])
    )


def _defaults(result: Surveyed) -> Mapping[str, Point]:
    if isinstance(result, Tuned):
        return {name: trial.point for name, trial in result.tuning.defaults.items()}
    return result.problem.family.defaults


def shown_span(result: Surveyed) -> tuple[float, float]:
    breaks = [steps.breaks[-2] for steps in result.survey.steps]
    defaults = [point[0] for point in _defaults(result).values()]
    return shown_range(
        result.axes[0], [*breaks, *defaults, *(result.point if isinstance(result, Tuned) else ())]
    )


def _curves(result: Surveyed, names: Sequence[str]) -> list[Plot]:
    """Each at its own level but all to one scale, so that equal rises look equal."""
    plots = [_curve(result, name) for name in names]
    reach = max(plot.home[3] - plot.home[2] for plot in plots) / 2
    return [
        replace(plot, y=replace(plot.y, range=(middle - reach, middle + reach)))
        for plot in plots
        for middle in [sum(plot.home[2:]) / 2]
    ]


def _curve(result: Surveyed, name: str, close: bool = False) -> Plot:
    shown = shown_span(result)
    layers: dict[str, Mark] = {}
    if name in result.sets:
        lows, highs, values = _pieces(result.survey.curve(result.sets[name]), result.survey.scale)
        layers |= step_layers(name, lows, highs, values, shown[1], _COLOURS[name], "")
    if isinstance(result, Tuned):
        tuning = result.tuning
        layers = {"recommended value": Rule("x", result.point[0], Role.SELECTED, opacity=0.4), **layers}
        if name == "train":
            visible = close or np.ptp(np.minimum(tuning.optimum.ranges, shown[1])) > _VISIBLE * np.ptp(shown)
            (low, high), top = np.minimum(tuning.optimum.ranges, shown[1]).T, tuning.optimum.value
            layers["best piece"] = Line(
                *segments(low, top, high, top), Role.SELECTED, width=4, label="best piece" if visible else ""
            )
        runs = {label: (trial.point, getattr(trial, name)) for label, trial in tuning.defaults.items()}
        chosen = result.point[0], getattr(tuning.recommended, name)
        layers |= default_layers(runs, shown, layers[name], [chosen])
        layers["recommended"] = star(chosen)
    x, y = parameter_axis(result.axes[0], shown), value_axis(f"mean {result.measure}", heights(layers))
    return Plot(name, layers, x, y, title=_title(result, name))


def _curve_near(result: Tuned, low: float, high: float) -> Plot:
    """The training curve, in a view of one range and a few pieces either side."""
    curve, plot = result.survey.curve(result.train), _curve(result, "train", close=True)
    first, last = np.searchsorted(curve.breaks, [low, high]).tolist()
    first, last = max(first - _NEIGHBOURS, 0), min(last + _NEIGHBOURS, len(curve.values))
    high = min(high, shown_span(result)[1])
    # Wide neighbours must not squeeze the range itself out of sight.
    reach = 6 * (high - low)
    left, right = (
        max(curve.breaks[first], low - reach),
        min(curve.breaks[last], high + reach, shown_span(result)[1]),
    )
    values = curve.values[(curve.breaks[1:] > left) & (curve.breaks[:-1] < right)]
    runs = [trial.train for trial in result.tuning.defaults.values() if left <= trial.point[0] <= right]
    x = replace(parameter_axis(result.axes[0], (left, right)), label=result.axes[0].title)
    return replace(plot, x=x, y=value_axis(plot.y.label, np.append(values, runs)))


def _pieces(curve: Steps, scale: float) -> tuple[Floats, Floats, Floats]:
    """A curve's intervals, after those of its breaks that differ from both sides."""
    sides = np.pad(curve.values, 1, mode="edge")
    apart = np.minimum(np.abs(curve.at_breaks - sides[:-1]), np.abs(curve.at_breaks - sides[1:]))
    single = apart > SAME_VALUE * scale
    lows, highs = (np.append(curve.breaks[single], ends) for ends in (curve.breaks[:-1], curve.breaks[1:]))
    return lows, highs, np.append(curve.at_breaks[single], curve.values)


def _maps(scene: Any, names: Sequence[str], home: Sequence[Axis], gains: bool = True) -> list[Plot]:
    """Maps on one colour scale, whose bar stands beside the last."""
    result: Surveyed = scene.result
    windows = {name: _in_view(result.axes, scene.zoom.get(name)) or home for name in names}
    images = {
        name: result.survey.image(result.sets[name], (_PIXELS, _PIXELS), window, scene.work)
        for name, window in windows.items()
        if name in result.sets
    }
    scale = None
    if gains and isinstance(result, Tuned):
        images = {name: values - getattr(result.advice.usual, name) for name, values in images.items()}
        label = f"gain in {result.measure}"
        scale = gain_scale(list(images.values()), label, result)
    elif images:
        least, most = np.quantile(list(images.values()), [0, 1]).tolist()
        scale = Scale(
            least if most - least > _FLAT * result.survey.scale else most, most, f"mean {result.measure}"
        )
    plots = []
    for name, (across, up) in windows.items():
        layers: dict[str, Mark] = {}
        if scale:
            own = scale if name == names[-1] else replace(scale, label="")
            layers["mean"] = Image(images[name], (across.low, across.high, up.low, up.high), own)
        layers |= _map_marks(scene, home, (across, up))
        plots.append(Plot(name, layers, *plane_axes(home), title=_title(result, name), grid=False))
    return plots


def _map_marks(scene: Any, home: Sequence[Axis], window: Sequence[Axis]) -> dict[str, Mark]:
    result: Surveyed = scene.result
    defaults = _defaults(result)
    if not isinstance(result, Tuned):
        return landmarks(home, defaults, label=DEFAULT)
    border = scene.memo("border", lambda: Cells.of(result.axes, [result.tuning.optimum.cells]).outlines()[0])
    spans = np.ptp(np.concatenate(result.tuning.optimum.cells), axis=0)
    visible = (spans > [_VISIBLE * (axis.high - axis.low) for axis in window]).any()
    layers = highlight("best piece", border, "best piece" if visible else "")
    layers |= landmarks(home, defaults, [result.point], DEFAULT)
    layers["recommended"] = star(result.point)
    return layers


def gain_scale(images: Sequence[Floats], label: str, result: Surveyed, stretch: float = 1) -> Scale:
    """Centred on 0, and as wide as the greatest gain. Deep losses share the darkest red."""
    least, usual, most = np.quantile(images, [0, _DARKEST_SHARE, 1]).tolist()
    reach = next(
        (each for each in (max(1.5 * most, -usual / 3), -least) if each > _FLAT * result.survey.scale), 1.0
    )
    return Scale(
        -stretch * reach,
        stretch * reach,
        label + " (darkest red: or worse)" * (least < -stretch * reach),
        "RdBu",
    )


def _in_view(axes: Sequence[Axis], zoom: Sequence[float] | None) -> list[Axis] | None:
    """The part of the box that a zoomed plot shows, if it shows any."""
    if zoom is None:
        return None
    window = [
        replace(axis, low=max(low, axis.low), high=min(high, axis.high))
        for axis, low, high in zip(axes, zoom[::2], zoom[1::2], strict=True)
    ]
    return window if all(axis.low < axis.high for axis in window) else None


def star(place: Sequence[float], label: str = "best point on these files") -> Points:
    x, y = place
    return Points(x, y, Role.SELECTED, size=14, symbol="star", outline=Role.WHITE, label=label)
