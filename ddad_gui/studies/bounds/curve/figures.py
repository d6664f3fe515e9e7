"""The measured learning curve, under each bound and as training and test means."""

from dataclasses import dataclass

import numpy as np

from ddad_gui.figure.marks import Dash, Line, Mark, Points, Polygons, Symbol, band
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.bounds.calculator.answer import range_layers
from ddad_gui.studies.bounds.curve.result import CurveScene, Learning
from ddad_gui.studies.bounds.wording import captioned, gap_text
from ddad_gui.studies.study import Chart
from engine.arrays import Floats
from engine.bounds import gaps
from engine.bounds.guarantee import USEFUL_SHARE
from engine.words import about, at_most, confidence, count

_PERCENTILES = (5, 95)


@dataclass(frozen=True, eq=False)
class Drawn:
    """A bound at each of the curve's sizes."""

    name: str
    values: Floats
    colour: Role
    dash: Dash


def bounds(learning: Learning, delta: float) -> dict[str, Drawn]:
    curve, limit = learning.curve, learning.limit
    if limit is None:
        return {}
    sizes = curve.sizes.tolist()
    found = {}
    if learning.worst:
        worst = np.array([limit * learning.worst.gap(size, delta) for size in sizes])
        found["worst_case"] = Drawn("worst case", worst, Role.QUATERNARY, "solid")
    if curve.spreads:
        name = "data-dependent" + ("" if curve.spreads_complete else " (estimate)")
        key = "data_dependent" + ("" if curve.spreads_complete else "_estimate")
        found[key] = Drawn(name, curve.measured(limit, delta), Role.TERTIARY, "dashed")
    hoeffding = np.array([limit * gaps.hoeffding(size, delta) for size in sizes])
    found["hoeffding"] = Drawn("held out, Hoeffding", hoeffding, Role.SECONDARY, "dotted")
    found["bernstein"] = Drawn("held out, Bernstein", curve.bernstein(limit, delta), Role.MUTED, "dash-dot")
    return found


def headline(scene: CurveScene) -> str:
    learning, curve = scene.result, scene.result.curve
    size, gap = int(curve.sizes[-1]), float(curve.gaps[-1].mean())
    start = (
        f"With {learning.some(size)} to train on, the train–test gap in {learning.measure} averages "
        f"{about(gap, 2)}"
    )
    if learning.limit is None or learning.worst is None:
        return start + "."
    bound = learning.limit * learning.worst.gap(size, scene.view.delta)
    if bound >= learning.limit:
        needed = learning.some(learning.worst.instances(USEFUL_SHARE, scene.view.delta))
        useful = about(USEFUL_SHARE * learning.limit)
        return f"{start}; the worst-case bound is vacuous, and needs {needed} to reach {useful}."
    looser = f"{about(bound / gap, 2)} times that" if gap > 1e-12 * bound else at_most(bound)
    return f"{start}; the worst-case bound is {looser}."


def _measured_over(scene: CurveScene) -> str:
    done = scene.result.curve.train.shape[1]
    unfinished = " (unfinished)" if done < scene.settings.splits else ""
    return (
        f"Estimated from {count(done, 'seeded split')} of {scene.result.some(scene.result.files)}{unfinished}"
    )


def caption(scene: CurveScene) -> str:
    learning = scene.result
    sure = "" if learning.limit is None else f", with bounds at {confidence(scene.view.delta)} confidence"
    return captioned(learning.setup, _measured_over(scene) + sure, learning.proviso)


def _size_axis(learning: Learning, label: str) -> PlotAxis:
    ticks = {float(size): f"{size:,}" for size in learning.curve.sizes.tolist()}
    return PlotAxis(label, log=True, ticks=ticks)


def _spread_layers(
    key: str, sizes: Floats, table: Floats, colour: Role, floor: float, symbol: Symbol = "circle"
) -> dict[str, Mark]:
    low, high = np.maximum(np.percentile(table, _PERCENTILES, axis=1), floor)
    means = np.maximum(table.mean(axis=1), floor)
    return {
        key: Line(sizes, means, colour),
        f"{key}, points": Points(sizes, means, colour, size=7, symbol=symbol, label=key),
        f"{key}, band": Polygons(band(sizes, low, high), colour, opacity=0.15, label="90% of splits"),
    }


def _gap_figure(scene: CurveScene) -> Figure:
    learning, curve = scene.result, scene.result.curve
    sizes, means = curve.sizes.astype(float), curve.gaps.mean(axis=1)
    scale = learning.limit or float(np.abs(curve.train).max()) or 1.0
    floor = float(means[means > 1e-12 * scale].min(initial=scale)) / 15
    floor = min(floor, scale / 1000)
    layers = _spread_layers("measured gap", sizes, curve.gaps, Role.PRIMARY, floor)
    highest = float(curve.gaps.max(initial=10 * floor))
    for key, bound in bounds(learning, scene.view.delta).items():
        known = np.isfinite(bound.values)
        if known.any():
            highest = max(highest, scale, float(bound.values[known].max()))
            layers[key] = Line(
                sizes[known], bound.values[known], bound.colour, dash=bound.dash, label=bound.name
            )
    if learning.limit:
        layers |= range_layers(learning.limit)
    x = _size_axis(
        learning,
        f"{learning.noun[1]} m: trained on, or held out for a held-out bound"
        if learning.limit
        else f"training {learning.noun[1]}",
    )
    y = PlotAxis(f"gap in {learning.measure}", (floor, 1.6 * highest), log=True)
    return Figure([Plot("gap", layers, x, y)], headline(scene), caption=caption(scene))


def _means_figure(scene: CurveScene) -> Figure:
    learning, curve = scene.result, scene.result.curve
    sizes, test = curve.sizes.astype(float), curve.test.mean(axis=1)
    layers = _spread_layers("training", sizes, curve.train, Role.PRIMARY, -np.inf)
    layers |= _spread_layers("test", sizes, curve.test, Role.SECONDARY, -np.inf, "square")
    plot = Plot(
        "means",
        layers,
        _size_axis(learning, f"training {learning.noun[1]}"),
        PlotAxis(f"mean {learning.measure}"),
    )
    return Figure(
        [plot],
        f"The mean {learning.measure} on test is {about(test[0], 4)} after training on {learning.some(1)}, "
        f"and {about(test[-1], 4)} after {curve.sizes[-1]:,}.",
        caption=f"{_measured_over(scene)}. Each tests on all that it did not train on.",
    )


def _hover(scene: CurveScene, pointer: Pointer) -> str:
    learning, curve = scene.result, scene.result.curve
    at = int(pointer.distances(curve.sizes).argmin())
    lines = [learning.some(int(curve.sizes[at]))]
    if pointer.plot == "means":
        lines += [f"training: {about(curve.train[at].mean(), 4)}", f"test: {about(curve.test[at].mean(), 4)}"]
    lines.append(f"measured gap: {about(curve.gaps[at].mean())}")
    if pointer.plot == "gap" and learning.limit:
        drawn = bounds(learning, scene.view.delta).values()
        lines += [f"{bound.name}: {gap_text(bound.values[at], learning.limit)}" for bound in drawn]
    return "\n".join(lines)


CHARTS = (
    Chart("gap", "Gap", _gap_figure, hover=_hover),
    Chart("means", "Train and test", _means_figure, hover=_hover),
)
