"""Whether the learned duals speed up the Hungarian method: in a sentence, and on each instance."""

from typing import Literal

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Symbol, Text, segments
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.learn.result import LearnResult, LearnScene, Trial
from ddad_gui.studies.matching.match.progress import COLD, WARM
from ddad_gui.studies.matching.settings import warm_starting
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.partition.comparison import compare
from engine.words import about, count, number, tags

_WORTHWHILE = 0.1
"""A smaller share of the work saved is not called a gain."""
_NOTICEABLE_SECONDS = 0.002

Verdict = Literal["gain", "negligible", "scans only", "no evidence", "no gain", "training only"]


def _ratio(result: LearnResult, measure: str) -> float:
    """Return the warm starts' scans or seconds, as a share of the cold starts'."""
    cold, warm = (result.each(f"{start}_{measure}").sum() for start in ("cold", "warm"))
    return float(warm / cold) if cold else 1.0 + (warm > 0)


def verdict(result: LearnResult) -> Verdict:
    if not result.held_out:
        return "training only"
    cold, warm = result.each("cold_seconds"), result.each("warm_seconds")
    if _ratio(result, "scans") > 1 - _WORTHWHILE:
        return "no gain"
    if _ratio(result, "seconds") > 1 - _WORTHWHILE:
        return "scans only"
    if compare(cold, warm).verdict != "gain":
        return "no evidence"
    return "gain" if np.mean(cold - warm) >= _NOTICEABLE_SECONDS else "negligible"


def milliseconds(seconds: float) -> str:
    return f"{about(1000 * seconds)} ms"


def tried_on(result: LearnResult, amount: int | None = None) -> str:
    return count(amount or len(result.trials), f"{'held-out' if result.held_out else 'training'} instance")


def headline(result: LearnResult) -> str:
    if result.predictor:
        own, learned = (number(_ratio(each, "seconds"), 2) for each in (result.predictor, result))
        return f"Your predictor takes {own} times a cold start's time, and the learned duals {learned}."
    cold, warm = (result.each(f"{start}_seconds").mean() for start in ("cold", "warm"))
    times = f"{milliseconds(warm)} a solve with them, {milliseconds(cold)} without"
    return {
        "gain": f"Learned duals pay: the Hungarian method is {cold / warm:.1f} times as fast.",
        "negligible": f"Learned duals save only {milliseconds(cold - warm)} a solve.",
        "no evidence": f"No evidence that learned duals pay: {times}.",
        "training only": "No verdict without held-out instances: these are the training ones.",
    }.get(verdict(result), f"Learned duals do not pay: {times}.")


def caption(result: LearnResult, with_auction: bool = True) -> str:
    """Return how the scans compare, and the default solver's time where its auction beats a cold start."""
    ratio, default = _ratio(result, "scans"), result.each("default_seconds").mean()
    if ratio >= 2:
        change = f"{ratio:.1f} times the"
    else:
        change = f"{min(abs(1 - ratio), 0.99) if ratio else 1:.0%} {'fewer' if ratio <= 1 else 'more'}"
    auction = f" With an auction and no prediction, DDAD takes {milliseconds(default)}."
    return f"{change} row scans on {tried_on(result)}." + auction * (with_auction and _auction_helps(result))


def _auction_helps(result: LearnResult) -> bool:
    saved = (cold := result.each("cold_seconds")) - result.each("default_seconds")
    return bool(saved.mean() > max(0.25 * cold.mean(), _NOTICEABLE_SECONDS / 2))


def _plot(scene: LearnScene, measure: str, factor: float, label: str, column: int) -> Plot:
    """Return each instance's scans or seconds as dots on a line, labelled above the first."""
    result = scene.result
    series: dict[str, tuple[LearnResult, str, Role, Symbol]] = {
        "cold": (result, "cold", COLD, "square"),
        "warm": (result, "warm", WARM, "circle"),
    }
    if result.predictor:
        series["yours"] = result.predictor, "warm", Role.QUATERNARY, "diamond"
    if measure == "seconds" and scene.view.auction and _auction_helps(result):
        series["auction"] = result, "default", Role.MUTED, "triangle"
    y, size = np.arange(len(result.trials)), float(np.clip(160 / len(result.trials), 4, 11))
    values = {key: factor * own.each(f"{start}_{measure}") for key, (own, start, _, _) in series.items()}
    layers: dict[str, Mark] = {
        "change": Line(*segments(values["cold"], y, values["warm"], y), Role.FAINT, width=size / 3)
    }
    longest = max(each.max() for each in values.values()) or 1
    for index, (key, (_, _, colour, symbol)) in enumerate(series.items()):
        layers[key] = Points(values[key], y, colour, size=size, symbol=symbol)
        # The labels take turns above and below the first line, so that close dots keep them apart.
        is_below, x = index % 2 == 1, values[key][0]
        anchor, offset = (
            (float(np.clip(x / longest / 0.3, 0, 0.5)), is_below),
            (8 + 15 * (index > 2)) * (-1) ** is_below,
        )
        name = "learned" if key == "warm" else key
        layers[f"{key} label"] = Text(
            x, 0, [name], colour, anchor=anchor, offset=(0, offset), size=13, backed=True
        )
    names = dict(enumerate(tags([trial.instance.name for trial in result.trials], 18)))
    x_axis = PlotAxis(label, (0, 1.12 * longest), integer=measure == "scans")
    ticks = {float(place): "" if column else name for place, name in names.items()}
    y_axis = PlotAxis("", (-0.4 - 0.1 * len(y), len(y) - 0.4), ticks=ticks, inverted=True)
    return Plot(measure, layers, x_axis, y_axis, column=column)


def _figure(scene: LearnScene) -> Figure:
    plots = [_plot(scene, "seconds", 1000, "Time in ms", 0), _plot(scene, "scans", 1, "Row scans", 1)]
    return Figure(plots, headline(scene.result), caption=caption(scene.result, scene.view.auction))


def _under(scene: LearnScene, pointer: Pointer) -> Trial | None:
    trials = scene.result.trials
    return trials[round(pointer.y)] if 0 <= round(pointer.y) < len(trials) else None


def _hover(scene: LearnScene, pointer: Pointer) -> str | None:
    if (trial := _under(scene, pointer)) is None:
        return None
    return (
        f"{trial.instance.name}\n"
        f"Cold: {count(trial.timing.cold_scans, 'scan')}, {milliseconds(trial.timing.cold_seconds)}\n"
        f"Learned: {count(trial.timing.warm_scans, 'scan')}, {milliseconds(trial.timing.warm_seconds)}"
    )


def _click(scene: LearnScene, pointer: Pointer) -> Edit | None:
    trial = _under(scene, pointer)
    return warm_starting(trial.instance.id, scene.result.duals, scene.settings.maximize) if trial else None


VERDICT = Chart(
    "verdict", "Verdict", _figure, hover=_hover, click=_click, hint="Click an instance to see its two runs."
)
