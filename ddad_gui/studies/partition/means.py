"""The mean utility over the training and the test files: as curves along one axis, or as maps over two."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Image, Line, Mark, Points, Rule, Scale
from ddad_gui.figure.model import Axis, Figure, Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.figure.words import number
from ddad_gui.studies.partition import findings
from ddad_gui.studies.partition.region_map import highlight, landmarks, plane_axes
from ddad_gui.studies.partition.result import Surveyed, SurveyScene, Tuned, TunedScene
from ddad_gui.studies.partition.step_plot import default_layers, parameter_axis, shown_range, step_layers
from ddad_gui.studies.partition.wording import point_text, status
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats
from engine.partition.family import Axis as Parameter
from engine.partition.family import Point
from engine.partition.geometry import Cells
from engine.partition.steps import SAME_VALUE, Steps, finite_end

_PIXELS = 640
_DARKEST_SHARE = 0.1
"""Utility often collapses near an edge of the box, which would leave no colours for the summit."""

_COLOURS = {"train": Role.PRIMARY, "test": Role.SECONDARY}
_KINDS = {"train": "training", "test": "held-out"}


def whole(scene: SurveyScene) -> Figure:
    result = scene.result
    sets = result.sets or {"train": ()}
    if len(result.axes) == 1:
        breaks = [steps.breaks[-2] for steps in result.survey.steps]
        defaults = [point[0] for point in result.problem.family.defaults.values()]
        chosen = [result.point[0]] if isinstance(result, Tuned) else []
        shown = shown_range(result.axes[0], breaks + defaults + chosen)
        plots = [replace(_curve(scene, name, shown), row=row) for row, name in enumerate(sets)]
        if len(plots) == 2:
            plots = [replace(plots[0], x=replace(plots[0].x, label="")), replace(plots[1], share_x="train")]
    else:
        plots = [replace(_map(scene, name, result.axes), column=column) for column, name in enumerate(sets)]
    guarantee = result.guarantee.line if isinstance(result, Tuned) else ""
    return Figure(plots, findings.headline(result), caption=findings.caption(result, guarantee))


def close_up(scene: TunedScene) -> Figure:
    """The training mean around the best piece, which can be far smaller than a pixel of the whole."""
    result = scene.result
    optimum = result.tuning.optimum
    if optimum.ranges:
        low, high = optimum.ranges[0]
        corners = np.array([[low], [finite_end(low, high)]])
    else:
        corners = np.concatenate(optimum.cells)
    window = [
        Parameter(axis.name, max(low - 2 * (high - low), axis.low), min(high + 2 * (high - low), axis.high))
        for axis, low, high in zip(result.axes, corners.min(axis=0), corners.max(axis=0), strict=True)
    ]
    plot = (
        _curve(scene, "train", (window[0].low, window[0].high))
        if optimum.ranges
        else _map(scene, "train", window)
    )
    files = result.files(len(result.train), "training")
    best = "best piece" if result.survey.exact else "best sampled piece"
    return Figure(
        [plot],
        f"The {best} has a mean {result.measure} of {number(optimum.value, 6)} on {files}.",
        caption=findings.caption(result, f"It is {findings.best_piece_text(result)}."),
    )


def picked(scene: Any) -> Point | None:
    """The point that the user chose, if it suits the axes on show."""
    point: Point | None = scene.view.point
    return _clamped(scene.result, point) if point and len(point) == len(scene.result.axes) else None


def overlay(scene: Any, base: Figure) -> Figure:
    point = picked(scene)
    if point is None:
        return base
    mark: Mark = (
        Rule("x", point[0], Role.INK, dash="dashed", label="your point")
        if len(point) == 1
        else Points(
            point[0], point[1], Role.WHITE, size=10, symbol="diamond", outline=Role.BLACK, label="your point"
        )
    )
    for plot in base.plots:
        base = base.over(plot.key, {"your point": mark})
    return base


def hover(scene: Any, pointer: Pointer) -> str | None:
    result = scene.result
    point = (pointer.x, pointer.y)[: len(result.axes)]
    if not isinstance(result, Tuned) or point != _clamped(result, point):
        return None
    utilities = result.survey.utilities(point)
    means = (
        f"{_KINDS[name]} mean: {number(utilities[list(files)].mean(), 6)}"
        for name, files in result.sets.items()
    )
    return "\n".join([point_text(result.axes, point, 5), *means])


def click(scene: Any, pointer: Pointer) -> Edit:
    """Pick a point, with no more digits than the screen can tell apart."""
    places = zip((pointer.x, pointer.y), pointer.pixel, strict=True)
    point = tuple(round(value, 1 - int(np.floor(np.log10(abs(pixel))) + 1)) for value, pixel in places)
    edit: Edit = scene.set_view(point=_clamped(scene.result, point[: len(scene.result.axes)]))
    return edit


def _clamped(result: Surveyed, point: Point) -> Point:
    return tuple(min(max(value, axis.low), axis.high) for value, axis in zip(point, result.axes, strict=True))


def _title(result: Surveyed, name: str) -> str:
    files = result.files(len(result.sets.get(name, ())), _KINDS[name])
    return ", ".join(filter(None, [files, status(result.survey.exact, isinstance(result, Tuned))]))


def _curve(scene: Any, name: str, shown: tuple[float, float]) -> Plot:
    result: Surveyed = scene.result
    layers: dict[str, Mark] = {}
    if name in result.sets:
        lows, highs, values = _treads(result.survey.curve(result.sets[name]), shown, result.survey.scale)
        layers |= step_layers(name, lows, highs, values, shown[1], _COLOURS[name], f"{_KINDS[name]} mean")
    if isinstance(result, Tuned):
        tuning = result.tuning
        layers = {"recommended value": Rule("x", result.point[0], Role.SELECTED, opacity=0.5), **layers}
        if name == "train":
            ranges = [
                (low, min(high, shown[1]))
                for low, high in tuning.optimum.ranges
                if low < shown[1] and high > shown[0]
            ]
            x = np.column_stack([np.maximum(ranges, shown[0]), np.full(len(ranges), np.nan)]).ravel()
            layers["best piece"] = Line(
                x, np.full(len(x), tuning.optimum.value), Role.SELECTED, width=4, label="best piece"
            )
        runs = {label: (trial.point, getattr(trial, name)) for label, trial in tuning.defaults.items()}
        layers |= default_layers(runs, shown)
        layers["recommended"] = star(result.point[0], getattr(tuning.recommended, name))
    x_axis = parameter_axis(result.axes[0], shown)
    return Plot(name, layers, x_axis, Axis(result.measure), title=_title(result, name))


def _treads(curve: Steps, shown: tuple[float, float], scale: float) -> tuple[Floats, Floats, Floats]:
    """The part of a curve that is in view, as pieces. A break that differs from both sides is one too."""
    seen = (curve.breaks[1:] > shown[0]) & (curve.breaks[:-1] < shown[1])
    sides = np.pad(curve.values, 1, mode="edge")
    apart = np.minimum(np.abs(curve.at_breaks - sides[:-1]), np.abs(curve.at_breaks - sides[1:]))
    single = (apart > SAME_VALUE * scale) & (curve.breaks >= shown[0]) & (curve.breaks <= shown[1])
    lows = np.append(curve.breaks[single], np.maximum(curve.breaks[:-1][seen], shown[0]))
    highs = np.append(curve.breaks[single], curve.breaks[1:][seen])
    return lows, highs, np.append(curve.at_breaks[single], curve.values[seen])


def _map(scene: Any, name: str, home: Sequence[Parameter]) -> Plot:
    result: Surveyed = scene.result
    window = _in_view(result.axes, scene.zoom.get(name)) or home
    layers: dict[str, Mark] = {}
    if name in result.sets:
        values = result.survey.image(result.sets[name], (_PIXELS, _PIXELS), window, scene.work)
        low, high = np.quantile(values, [_DARKEST_SHARE, 1])
        if high - low <= SAME_VALUE * result.survey.scale * 1000:
            # Nearly all is one plateau. Rounding in the sums must not be mistaken for relief.
            low = values.min() if values.min() < low - SAME_VALUE * result.survey.scale * 1000 else high
        extent = window[0].low, window[0].high, window[1].low, window[1].high
        layers["mean"] = Image(values, extent, Scale(float(low), float(high), f"mean {result.measure}"))
    layers |= landmarks(home, result.problem.family.defaults)
    if isinstance(result, Tuned):
        border = scene.memo(
            "border", lambda: Cells.of(result.axes, [result.tuning.optimum.cells]).outlines()[0]
        )
        layers |= highlight("best piece", border, "best piece in training")
        layers["recommended"] = star(*result.point)
    return Plot(name, layers, *plane_axes(home), title=_title(result, name), grid=False)


def _in_view(axes: Sequence[Parameter], zoom: Sequence[float] | None) -> list[Parameter] | None:
    """The part of the box that a zoomed plot shows, if it shows any."""
    if zoom is None:
        return None
    window = [
        Parameter(axis.name, max(low, axis.low), min(high, axis.high))
        for axis, low, high in zip(axes, zoom[::2], zoom[1::2], strict=True)
    ]
    return window if all(axis.low < axis.high for axis in window) else None


def star(x: float, y: float) -> Points:
    return Points(x, y, Role.SELECTED, size=14, symbol="star", outline=Role.WHITE, label="recommended")
