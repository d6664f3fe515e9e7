"""The figures of what was learned, and of how the work depends on the prediction's error."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.direct_labels import label_directly
from ddad_gui.figure.marks import Line, Mark, Points, Rule, Scale, Text, segments
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.learn.result import LearnScene
from ddad_gui.studies.matching.learn.verdict import tried_on
from ddad_gui.studies.matching.match.progress import COLD, WARM
from ddad_gui.studies.matching.match.wording import DUAL_SYMBOLS
from ddad_gui.studies.matching.projection import Projection
from ddad_gui.studies.matching.solving import headings
from ddad_gui.studies.study import Chart
from engine.matching import DualSeries, SpatialDuals, comparable
from engine.matching.evaluation import scans_with_noise
from engine.words import about, count, shortened

_VERTICES_SHOWN = 12
_NOISE_INSTANCES = 5


def _medians(scene: LearnScene) -> Figure:
    """Draw a few vertices of each side, each with its optimal dual on every training instance."""
    result, duals = scene.result, scene.result.duals
    series, plots = DualSeries.of(comparable([solved.solution for _, solved in result.train])), []
    sides = (duals.row_duals, duals.row_labels), (duals.column_duals, duals.column_labels)
    for side, (medians, labels) in enumerate(sides):
        y = np.arange(min(len(medians), _VERTICES_SHOWN))
        shown = np.argsort(medians, kind="stable")[np.linspace(0, len(medians) - 1, len(y)).astype(int)]
        x, optimal = medians[shown], series.table(shown + side * len(duals.row_duals))
        # Each instance has a height of its own, so that equal values do not hide each other.
        heights = y + np.linspace(-0.25, 0.25, len(optimal) + 2)[1:-1, None]
        layers: dict[str, Mark] = {
            "learned": Line(*segments(x, y - 0.35, x, y + 0.35), WARM, width=2.6),
            "optimal": Points(optimal.ravel(), heights.ravel(), Role.MUTED, size=6, opacity=0.7),
            "label": Text(x[-1], y[-1] + 0.4, ["median ŷ"], WARM, anchor=(1, 0), size=13),
        }
        ticks = {
            float(at): shortened(labels[index] if labels else str(index), 14)
            for at, index in enumerate(shown)
        }
        title = headings(result.train[0][1].costs)[side]
        label = title if len(y) == len(medians) else f"{len(y)} of {count(len(medians), title.lower())}"
        y_axis = PlotAxis(label, (-0.6, len(y) + 0.2), ticks=ticks)
        plots.append(
            Plot(("row", "column")[side], layers, PlotAxis(f"Dual {DUAL_SYMBOLS[side]}"), y_axis, column=side)
        )
    headline = f"Each learned dual is the median of its optimal values on {count(len(series), 'instance')}."
    return Figure(
        plots,
        headline,
        caption="A dot is a vertex's optimal dual on one instance. Vertices are sorted by their medians.",
    )


def _spatial(scene: LearnScene, duals: SpatialDuals) -> Figure:
    """Draw the learned dual of a column at each position, under the points of one instance."""
    maximize, trial = scene.settings.maximize, scene.result.trials[0]
    costs, actual = trial.solved.costs, trial.solved.solution.column_duals
    assert costs.places
    projection, (row, column), (rows, columns, _) = Projection.of(costs.places), costs.nouns, headings(costs)
    label, size = f"Learned dual of a {column} here", float(np.clip(70 / max(costs.shape) ** 0.5, 2.5, 9))
    predicted = duals.on(costs, maximize).column_duals
    (x, y), (to_x, to_y) = (projection.project(each).T for each in (costs.places.rows, costs.places.columns))
    layers: dict[str, Mark] = {}
    points = Points(to_x, to_y, Role.INK, size=size, symbol="square", label=columns)
    if projection.is_flat:
        layers["duals"] = projection.dual_image(duals.anchors, duals.row_duals, maximize, label, scene.work)
    else:
        points = replace(points, values=predicted, scale=Scale(predicted.min(), predicted.max(), label))
    layers |= {"rows": Points(x, y, size=size, label=rows), "columns": points}
    explained = np.clip(1 - np.var(actual - predicted) / np.var(actual), 0, 0.99) if np.ptp(actual) else 0
    headline = f"Position alone explains {explained:.0%} of the variance in the {column}s' duals."
    caption = (
        f"Learned from {count(len(scene.result.train), 'instance')}, and shown on {trial.instance.name}."
    )
    caption += f" A dual is high where {row}s are scarce." * (not maximize)
    return Figure([projection.plot("map", layers)], headline, caption=caption)


def _duals(scene: LearnScene) -> Figure:
    duals = scene.result.duals
    return _spatial(scene, duals) if isinstance(duals, SpatialDuals) else _medians(scene)


def _noise(scene: LearnScene) -> Figure:
    """Draw the mean scans against the mean ℓ1 error, as ever more noise is added to the learned duals."""
    result, trials = scene.result, scene.result.trials[:_NOISE_INSTANCES]
    measured = scene.work.map(
        lambda index, inner: scans_with_noise(
            trials[index].solved, result.duals, scene.request.seed + index, inner
        ),
        range(len(trials)),
        "Adding noise to the prediction",
    )
    (errors, scans), cold = (
        np.mean(measured, axis=0).T,
        float(result.each("cold_scans")[: len(trials)].mean()),
    )
    is_relative = bool(errors[0])
    errors = errors / (errors[0] or 1)
    layers: dict[str, Mark] = {
        "cold": Rule("y", cold, COLD, width=1.8, dash="dash-dot", label="Cold start"),
        "mean": Line(errors, scans, WARM, width=2.4),
        "noisy": Points(errors[1:], scans[1:], WARM, size=6),
        "learned": Points(errors[0], scans[0], WARM, size=12, label="Learned ŷ"),
    }
    x = PlotAxis("Error ‖ŷ − y*‖₁" + ", as a multiple of that without noise" * is_relative, log=is_relative)
    y = PlotAxis("Row scans", (0, 1.12 * max(scans.max(), cold) or 1), integer=True)
    wins = int(np.argmax(np.append(scans, np.inf) >= cold))
    if wins < 2:
        headline = ("Even without noise, ŷ saves no scans.", "ŷ saves scans only without noise.")[wins]
    else:
        least, most = about(scans[0], 2), about(scans[-1], 2)
        headline = f"As noise makes ŷ worse, the work goes from {least} to {most} row scans."
    caption = f"Each dot adds more random noise to ŷ, and is a mean over {tried_on(result, len(trials))}."
    return Figure([label_directly(Plot("noise", layers, x, y))], headline, caption=caption)


DUALS = Chart("duals", "Duals", _duals)
NOISE = Chart("noise", "Noise", _noise)
