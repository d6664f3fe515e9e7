"""Whether the learned duals pay: in a sentence, and in time and search on each instance."""

from typing import Literal

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, segments
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.learn.result import Learned, LearnScene, WarmTrial
from ddad_gui.studies.matching.match.race import COLD, WARM
from ddad_gui.studies.matching.settings import warm_starting
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.matching import Surface
from engine.partition.comparison import compare
from engine.words import about, count, number, tags

_WORTHWHILE = 0.1
"""A smaller share of the work saved is not called a gain."""

_NOTICEABLE_SECONDS = 0.002

Verdict = Literal["gain", "negligible", "scans only", "no evidence", "no gain", "training only"]


def _saved(result: Learned, measure: str) -> float:
    cold, warm = (result.each(f"{start}_{measure}").sum() for start in ("cold", "warm"))
    return float(1 - warm / cold) if cold else -float(warm > 0)


def verdict(result: Learned) -> Verdict:
    if not result.held_out:
        return "training only"
    cold, warm = result.each("cold_seconds"), result.each("warm_seconds")
    if _saved(result, "scans") < _WORTHWHILE:
        return "no gain"
    if _saved(result, "seconds") < _WORTHWHILE:
        return "scans only"
    if compare(cold, warm).verdict != "gain":
        return "no evidence"
    return "gain" if np.mean(cold - warm) >= _NOTICEABLE_SECONDS else "negligible"


def _search(result: Learned) -> str:
    cold, warm = result.each("cold_scans").sum(), result.each("warm_scans").sum()
    saved = _saved(result, "scans")
    if not cold:
        return "A cold start needs no search here."
    if abs(saved) < 0.005:
        return "They search as much as a cold start."
    if saved <= -1:
        return f"They search {warm / cold:.1f} times as much as a cold start."
    share = min(abs(saved), 0.99) if warm else 1
    return f"They search {share:.0%} {'less' if saved > 0 else 'more'} than a cold start."


def where(result: Learned, amount: int | None = None) -> str:
    return count(amount or len(result.trials), f"{'held-out' if result.held_out else 'training'} instance")


def sentence(result: Learned) -> str:
    cold, warm = (result.each(f"{start}_seconds") for start in ("cold", "warm"))
    with_them, without = milliseconds(warm.mean()), milliseconds(cold.mean())
    times = f"on {where(result)}, a solve takes {with_them} with them and {without} without"
    match verdict(result):
        case "gain":
            return f"Learned duals pay: {times}, so it is {cold.sum() / warm.sum():.1f} times as fast."
        case "negligible":
            return f"Learned duals save only {milliseconds((cold - warm).mean())}: {times}."
        case "no evidence":
            why = "one instance proves nothing" if len(cold) == 1 else "that could be chance"
            return f"No evidence that learned duals pay: {times}, but {why}."
        case "training only":
            return f"No verdict without held-out instances: {times}, which flatters them."
    slower = int(np.sum(warm > cold))
    often = (
        f" They were slower on {'all' if slower == len(cold) > 1 else f'{slower} of'} {len(cold)}."
        * bool(slower)
    )
    return f"Learned duals do not pay: {times}.{often}"


def headline(result: Learned) -> str:
    if result.rival is None:
        return sentence(result)
    scans, time = (
        [number(1 - _saved(each, measure), 2) for each in (result.rival, result)]
        for measure in ("scans", "seconds")
    )
    return (
        f"On {where(result)}, your predictor takes {time[0]} times a cold start's time, predicting included, "
        f"and {scans[0]} times its search. The learned duals take {time[1]} and {scans[1]} times."
    )


def coverage(result: Learned) -> str:
    known, vertices = int(result.each("known").sum()), int(result.each("vertices").sum())
    past = count(len(result.train), "training instance")
    if isinstance(result.duals, Surface):
        return f"{_search(result)} They were learned by place, from {past}. Times include the prediction."
    learned = f"{_search(result)} Each learned dual is a median over {past}"
    if result.duals.row_labels is None and result.duals.column_labels is None:
        return f"{learned}."
    share = f"{known / vertices:.1%}".replace("100.0%", "all" if known == vertices else "99.9%")
    return f"{learned}. They knew {share} of the {vertices:,} labels that they met."


def milliseconds(seconds: float) -> str:
    return f"{about(1000 * seconds, 3)} ms"


def _pairs_plot(result: Learned, measure: str, factor: float, label: str, column: int) -> Plot:
    places = np.arange(len(result.trials))
    cold, warm = (factor * result.each(f"{start}_{measure}") for start in ("cold", "warm"))
    size = float(np.clip(160 / len(places), 4, 11))
    layers: dict[str, Mark] = {
        "change": Line(*segments(cold, places, warm, places), Role.FAINT, width=size / 3),
        "cold": Points(cold, places, COLD, size=size, symbol="square", label="Cold start"),
        "warm": Points(warm, places, WARM, size=size, label="From the learned duals"),
    }
    longest = max(cold.max(), warm.max())
    if result.rival:
        own = factor * result.rival.each(f"warm_{measure}")
        layers["own"] = Points(
            own, places, Role.QUATERNARY, size=size, symbol="diamond", label="From your predictor"
        )
        longest = max(longest, own.max())
    named = tags([trial.day.name for trial in result.trials], 18)
    names = {float(place): "" if column else name for place, name in enumerate(named)}
    x = PlotAxis(label, (0, 1.08 * longest or 1), integer=measure == "scans")
    y = PlotAxis("", (-0.6, len(places) - 0.4), ticks=names, inverted=True)
    return Plot(measure, layers, x, y, column=column)


def _figure(scene: LearnScene) -> Figure:
    result = scene.result
    plots = [
        _pairs_plot(result, "seconds", 1000, "Time in ms", 0),
        _pairs_plot(result, "scans", 1, "Rows searched, counting repeats", 1),
    ]
    return Figure(plots, headline(result), caption=coverage(result))


def _under(scene: LearnScene, pointer: Pointer) -> WarmTrial | None:
    place = round(pointer.y)
    return scene.result.trials[place] if 0 <= place < len(scene.result.trials) else None


def _hover(scene: LearnScene, pointer: Pointer) -> str | None:
    trial = _under(scene, pointer)
    if trial is None:
        return None
    return (
        f"{trial.day.name}\n"
        f"Cold: {count(trial.cold_scans, 'row')} searched, {milliseconds(trial.cold_seconds)}\n"
        f"Warm: {count(trial.warm_scans, 'row')} searched, {milliseconds(trial.warm_seconds)}\n"
        f"{trial.known:,} of {trial.vertices:,} duals known"
    )


def opening(scene: LearnScene, trial: WarmTrial) -> Edit:
    return warm_starting(trial.day.id, scene.result.duals, scene.settings.maximize)


def _click(scene: LearnScene, pointer: Pointer) -> Edit | None:
    trial = _under(scene, pointer)
    return opening(scene, trial) if trial else None


VERDICT = Chart(
    "verdict", "Verdict", _figure, hover=_hover, click=_click, hint="Click an instance to watch its two runs."
)
