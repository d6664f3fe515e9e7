"""The main figure: the trajectory, regret, loss and scans on one timeline."""

from collections.abc import Iterable

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Text
from ddad_gui.figure.model import Figure, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online import drawing
from ddad_gui.studies.online.ogd import trajectory, wording
from ddad_gui.studies.online.ogd.result import OgdResult, OgdScene
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats
from engine.words import number

_UNSMOOTHED_ROUNDS = 60
_WINDOWS = 30


def regret_layers(result: OgdResult, shown: Iterable[str]) -> tuple[dict[str, Mark], PlotAxis]:
    """The axis holds the bound and OGD's regret. A baseline that is far worse may leave it."""
    rounds, top = np.arange(result.rounds + 1), result.bound(result.rounds)
    curves = {who: np.append(0, result.regrets(who)) for who in shown}
    layers: dict[str, Mark] = {who: wording.curve(result, who, rounds, each) for who, each in curves.items()}
    layers["bound"] = Line([0, result.rounds], [result.bound(0), top], Role.INK, width=1.6, dash="dashed")
    lowest = min(curves[result.followed].min(), max(min(each.min() for each in curves.values()), -top))
    return layers, PlotAxis("Regret", drawing.padded([lowest, 1.25 * top]))


def _window(rounds: int) -> int:
    return 1 if rounds <= _UNSMOOTHED_ROUNDS else -(-rounds // _WINDOWS)


def _trailing_means(values: Floats, window: int) -> Floats:
    sums, ends = np.append(0, np.cumsum(values)), np.arange(1, len(values) + 1)
    starts = np.maximum(ends - window, 0)
    return np.asarray((sums[ends] - sums[starts]) / (ends - starts))


def _per_round(result: OgdResult, series: dict[str, Floats], label: str) -> tuple[dict[str, Mark], PlotAxis]:
    """Many noisy rounds are drawn as trailing means, over the followed learner's own values."""
    layers: dict[str, Mark] = {}
    window, highest = _window(result.rounds), 0.0
    for who, values in series.items():
        rounds, means = np.arange(1, len(values) + 1), _trailing_means(values, window)
        if who == result.followed and window > 1:
            layers["each round"] = wording.curve(result, who, rounds, values, width=1, opacity=0.22, label="")
        # A mean of many rounds changes slowly after the first of them, so a few points a window draw it.
        drawn = (rounds <= window) | (rounds % -(-window // 4) == 0) | (rounds == len(values))
        layers[who] = wording.curve(result, who, rounds[drawn], means[drawn])
        highest = max(
            highest, (values if who == result.followed else means[min(window, len(means)) - 1 :]).max()
        )
    return layers, PlotAxis(label, (0, 1.08 * highest or 1))


def _base(scene: OgdScene) -> Figure:
    result = scene.result
    shown = [*wording.BASELINES, result.followed]
    losses = {who: result.losses[who] for who in shown}
    scans = {who: result.scans[who] for who in ("cold", *shown) if who in result.scans}
    regrets, axis = regret_layers(result, shown)
    named = 0.85 * result.rounds
    regrets["bound name"] = Text(named, result.bound(named), ["Bound"], anchor=(1, 0), offset=(0, 2), size=11)
    stacked = {
        "regret": (regrets, axis),
        "loss": _per_round(result, losses, "ℓ₁ loss"),
        "scans": _per_round(result, scans, "Row scans"),
    }
    plots = [
        drawing.over_rounds(key, layers, result.rounds, y, row, key == "scans")
        for row, (key, (layers, y)) in enumerate(stacked.items())
    ]
    notes = [wording.setup(scene)]
    if _window(result.rounds) > 1:
        notes.append(f"Loss and scans: means of {_window(result.rounds)} rounds.")
    if result.counting:
        notes.append("The scans are unfinished.")
    elif result.followed not in scans:
        notes.append("No scans counted for this η.")
    plane = trajectory.plane_of(scene)
    left = trajectory.base(plane, *trajectory.covering(plane, scene.view.extent), rows=3)
    return Figure(
        [left, *plots],
        wording.headline(result),
        caption=" ".join(notes),
        heights=(1.2, 0.85, 1.2),
        widths=(1.1, 1),
    )


def _overlay(scene: OgdScene, base: Figure) -> Figure:
    result, who = scene.result, scene.result.followed
    index = scene.step(result.rounds)
    curves = {"regret": result.regrets(who), "loss": result.losses[who], "scans": result.scans.get(who)}
    return drawing.with_cursor(trajectory.with_round(base, trajectory.plane_of(scene), index), index, curves)


def round_values(result: OgdResult, key: str, index: int, shown: Iterable[str]) -> str:
    if key == "regret":
        values = {who: result.regrets(who) for who in shown}
    elif key == "loss":
        values = {who: result.losses[who] for who in shown}
    else:
        values = {
            who: result.scans[who] for who in (*shown, "cold") if index < len(result.scans.get(who, ()))
        }
    lines = [f"{wording.LOOKS[who].label}: {number(each[index])}" for who, each in values.items()]
    if key == "regret":
        lines.append(f"Bound: {number(result.bound(index + 1))}")
    return "\n".join([f"{key.capitalize()} at round {number(index + 1)}", *lines])


def _hover(scene: OgdScene, pointer: Pointer) -> str | None:
    result = scene.result
    if pointer.plot == "plane":
        return trajectory.describe(scene, trajectory.plane_of(scene), pointer)
    index = drawing.round_at(pointer, result.rounds)
    return round_values(result, pointer.plot, index, [result.followed, *wording.BASELINES])


def _click(scene: OgdScene, pointer: Pointer) -> Edit | None:
    if pointer.plot != "plane":
        return drawing.seek(scene, pointer)
    near = trajectory.round_near(trajectory.plane_of(scene), pointer)
    return near and scene.set_view(step=near[1])


TIMELINE = Chart(
    "timeline",
    "Timeline",
    _base,
    overlay=_overlay,
    hover=_hover,
    click=_click,
    grab=drawing.scrub,
    steps=lambda scene: scene.result.rounds,
    hint="Play the rounds, or drag along a curve. Click a point to go to its round.",
)
