"""The figure of a learning curve: training and held-out means, beside their gap under its bounds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ddad_gui.figure.direct_labels import label_directly
from ddad_gui.figure.marks import Dash, Line, Mark, Points, Polygons, Rule, Symbol, band
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.axes import heights
from ddad_gui.studies.guarantees import missing_structure
from ddad_gui.studies.study import Chart, Scene
from ddad_gui.studies.tuning.result import Tuned
from ddad_gui.studies.tuning.tabulated import Tabulated
from engine.arrays import Floats
from engine.bounds import gaps
from engine.bounds.curve import MIN_FILES, LearningCurve, of_table
from engine.bounds.gaps import DELTA, WorstCase
from engine.bounds.structure import known_structure
from engine.partition.function import SAME_VALUE
from engine.words import about, at_most, capital, confidence, count
from engine.work import Work

DEFAULT_SPLITS = 20
_PERCENTILES = (5, 95)


@dataclass(frozen=True, eq=False)
class MeasuredCurve:
    """A learning curve, with what is needed to name it and to bound its gap."""

    curve: LearningCurve
    files: int
    noun: tuple[str, str]
    """What a file is, singular and plural."""
    measure: str
    limit: float | None
    """H, the width of the values' range. Without it there is no bound."""
    worst_case: WorstCase | None
    candidates: int | None
    """K, if the choice was among so many fixed points."""
    caveat: str
    """Why a bound is missing, or is no guarantee."""
    seen: tuple[float, float] = (-np.inf, np.inf)
    """The least and the greatest value of any file. The adjustment for difficulty can overshoot them."""

    @property
    def bounds(self) -> dict[str, Floats]:
        """Return each bound on the gap from the true mean, at each of the curve's sizes."""
        sizes, shares = self.curve.sizes.tolist(), {}
        if self.worst_case:
            shares["worst_case"] = [self.worst_case.gap(size, DELTA) for size in sizes]
        if self.candidates:
            shares["candidates"] = [gaps.hoeffding(size, DELTA / self.candidates) for size in sizes]
        return {name: self.limit * np.array(each) for name, each in shares.items()} if self.limit else {}


def of_tuning(result: Tabulated, splits: int, work: Work) -> MeasuredCurve:
    """Measure a tuning's curve on all its files, held out or not, from its table of candidates."""
    files, limits = result.data.scored, result.problem.family.utility_range
    known = known_structure(result.data, result.domain, result.survey)
    caveat = missing_structure(known) if limits else f"No bound: the {result.measure} has no known range."
    values = result.table.values[list(files)]
    return MeasuredCurve(
        of_table(result.table, files, splits, work),
        len(files),
        result.tunable.file_noun,
        result.measure,
        limits[1] - limits[0] if limits else None,
        WorstCase(known.complete) if known.complete else None,
        len(result.table.points),
        caveat,
        (float(values.min()), float(values.max())),
    )


def headline(measured: MeasuredCurve) -> str:
    curve = measured.curve
    train, held_out = (
        about(np.clip(each[-1].mean(), *measured.seen), 4) for each in (curve.train, curve.held_out)
    )
    return (
        f"Trained on {count(curve.sizes[-1], *measured.noun)}, the mean is {train}, and {held_out} held out."
    )


def caption(measured: MeasuredCurve) -> str:
    splits = count(measured.curve.train.shape[1], "random split")
    files = count(measured.files, *measured.noun)
    points = measured.candidates
    method = f", choosing among {count(points, 'point')}, adjusted for difficulty" if points else ""
    return f"{splits} of {files}{method}. Bands hold 90%."


def _series_layers(
    name: str,
    sizes: Floats,
    table: Floats,
    colour: Role,
    symbol: Symbol,
    limits: tuple[float, float] = (0, np.inf),
) -> dict[str, Mark]:
    """Draw a table's mean at each size, inside a band that holds most of the splits, all within `limits`."""
    means, low, high = np.clip([table.mean(axis=1), *np.percentile(table, _PERCENTILES, axis=1)], *limits)
    return {
        f"{name} band": Polygons(band(sizes, low, high), colour, opacity=0.14),
        name: Line(sizes, means, colour, width=2.2, label=capital(name)),
        f"{name} points": Points(sizes, means, colour, size=6, symbol=symbol),
    }


def _gap_plot(measured: MeasuredCurve, x: PlotAxis) -> Plot:
    """Draw the measured gap under its bounds, on a log axis. A gap of 0 lies on the lower edge."""
    sizes, limit, means = (
        measured.curve.sizes.astype(float),
        measured.limit or 1.0,
        measured.curve.gaps.mean(axis=1),
    )
    floor = float(means[means > 1e-12 * limit].min(initial=limit / 10)) / 10
    layers = _series_layers(
        "measured", sizes, np.maximum(measured.curve.gaps, floor), Role.TERTIARY, "diamond"
    )
    layers["range"] = Rule("y", limit, Role.BAD, width=1, label="Vacuous above")
    styles: dict[str, tuple[str, Dash]] = {
        "worst_case": ("At every parameter", "dashed"),
        "candidates": (f"At {measured.candidates or 0:,} candidates", "dotted"),
    }
    top = max(limit, float(measured.curve.gaps.max()))
    for name, values in measured.bounds.items():
        finite, (label, dash) = np.isfinite(values), styles[name]
        layers[name] = Line(sizes[finite], values[finite], Role.INK, width=1.6, dash=dash, label=label)
        top = values[finite].max(initial=top)
    y, title = PlotAxis("Gap", (floor, 1.6 * top), log=True), f"Their gap, under {confidence(DELTA)} bounds"
    return label_directly(Plot("gap", layers, x, y, column=1, title=title, share_x="means"), width=260)


def _mean_axis(measured: MeasuredCurve, drawn: Floats) -> PlotAxis:
    """Return an axis for the values drawn, on which those that differ only by rounding lie flat."""
    sizes = np.abs([*drawn, *measured.seen])
    rounding = SAME_VALUE * sizes[np.isfinite(sizes)].max()
    if np.ptp(drawn) <= rounding:
        drawn = drawn[:1] * (abs(drawn[0]) > rounding)
    return PlotAxis(f"Mean {measured.measure}", PlotAxis().around(drawn))


def figure(measured: MeasuredCurve) -> Figure:
    """Draw the training and held-out means and, if there is a bound, their gap beside them."""
    curve, sizes = measured.curve, measured.curve.sizes.astype(float)
    x = PlotAxis(f"Training {measured.noun[1]}", log=True, integer=True)
    layers = _series_layers("training", sizes, curve.train, Role.PRIMARY, "circle", measured.seen)
    layers |= _series_layers("held out", sizes, curve.held_out, Role.SECONDARY, "square", measured.seen)
    title = "Training and held out" if measured.bounds else ""
    y = _mean_axis(measured, heights(layers))
    plots = [label_directly(Plot("means", layers, x, y, title=title), width=260)]
    if measured.bounds:
        plots.append(_gap_plot(measured, x))
    return Figure(plots, headline(measured), caption=caption(measured))


def hover(measured: MeasuredCurve, pointer: Pointer) -> str:
    curve = measured.curve
    at = int(pointer.distances(curve.sizes).argmin())
    train, held_out = np.clip([curve.train[at].mean(), curve.held_out[at].mean()], *measured.seen)
    means = {"Training": train, "Held out": held_out, "Gap": curve.gaps[at].mean()}
    lines = [f"{name}: {about(mean, 4)}" for name, mean in means.items()]
    if (bound := min((each[at] for each in measured.bounds.values()), default=np.inf)) < np.inf:
        lines.append(f"Bound: {at_most(bound)}")
    return "\n".join([count(curve.sizes[at], *measured.noun), *lines])


def _of_scene(scene: Scene[Any, Any, Tuned]) -> MeasuredCurve:
    splits = scene.settings.repeats or DEFAULT_SPLITS
    return scene.memo(MeasuredCurve, lambda: of_tuning(Tabulated.of(scene.result), splits, scene.work))


LEARNING_CURVE: Chart[Any, Any, Any] = Chart(
    "learning-curve",
    "Learning curve",
    lambda scene: figure(_of_scene(scene)),
    hover=lambda scene, pointer: hover(_of_scene(scene), pointer),
    when=lambda result: isinstance(result, Tuned) and len(result.data.scored) >= MIN_FILES,
)
