"""All learners side by side, and the loss of every other step."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Anchor, Line, Mark, Rule, Symbol, Text
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online import drawing
from ddad_gui.studies.online.ogd import timeline, wording
from ddad_gui.studies.online.ogd.result import OgdResult, OgdScene
from ddad_gui.studies.study import Chart, Drag
from ddad_gui.workspace.state import Edit
from engine.words import number

_DWARFING = 3
"""A bound so many times above every regret would flatten them all."""
_RULES = {"median": "the running median", **wording.BASELINES}
_NAMES = {
    "theorem": "OGD with the theorem's step",
    "scaled": "OGD with the data-scaled step",
    "own": "OGD with your step",
}
_MARKERS: dict[str, tuple[Symbol, str, Anchor, tuple[float, float]]] = {
    "own": ("diamond", "own", (0.5, 0), (0, 9)),
    "theorem": ("circle", "theorem's", (0, 0.5), (11, 0)),
    "scaled": ("triangle", "data-scaled", (0.5, 1), (0, -8)),
}
"""Each name lies on another side of its point, since the steps can be close."""


def _followed_last(result: OgdResult) -> list[str]:
    return sorted(result.losses, key=lambda who: who == result.followed)


def headline(result: OgdResult) -> str:
    names, own = _NAMES | _RULES, result.total(result.followed)
    winner = min(result.losses, key=result.total)
    least = result.total(winner)
    if not wording.exceeds(own, least):
        mean = number(own / result.rounds)
        return f"No rule here has a lower mean ℓ₁ loss than {names[result.followed]}: {mean} a round."
    return (
        f"The lowest mean ℓ₁ loss, {number(least / result.rounds)} a round, comes from {names[winner]}; "
        f"{names[result.followed]} pays {wording.excess(own, least)}."
    )


def _base(scene: OgdScene) -> Figure:
    result, rounds = scene.result, scene.result.rounds
    curves, y = timeline.regret_layers(result, _followed_last(result))
    label = f"Bound, {_MARKERS[result.followed][1]} step"
    extremes = drawing.padded(
        [0, *(pick(result.regrets(who)) for who in result.losses for pick in (np.min, np.max))]
    )
    if result.bound(0) > _DWARFING * np.abs(extremes).max():
        label, y = f"{label}, out of view", replace(y, range=extremes)
    curves["bound"] = replace(curves["bound"], label=label)
    regret = Plot(
        "regret", curves, PlotAxis("Round t", (0, rounds), integer=True), y, title="Regret of each rule"
    )

    steps, totals = result.sweep(scene.work)
    means = {who: result.total(who) / rounds for who in _followed_last(result)}
    layers: dict[str, Mark] = {
        who: Rule("y", means[who], wording.LOOKS[who].colour, width=1.7, dash=wording.LOOKS[who].dash)
        for who in _RULES
    }
    layers["sweep"] = Line(steps, totals / rounds, Role.MUTED, label="Other steps, same box")
    marked = {who: learner.step(rounds) for who, learner in result.learners.items() if learner.step(rounds)}
    markers: dict[str, Mark] = {}
    for who, step in marked.items():
        colour = Role.PRIMARY if who == result.followed else wording.LOOKS[who].colour
        symbol, name, anchor, offset = _MARKERS[who]
        layers[f"{who} name"] = Text(step, means[who], [name], anchor=anchor, offset=offset, backed=True)
        markers[who] = drawing.point(np.array([step, means[who]]), colour, symbol=symbol, size=12)
    drawn = [*steps, *marked.values()]
    x = PlotAxis("Step η", (min(drawn), max(drawn)), log=True)
    top = max(means.values())
    y = PlotAxis("Mean ℓ₁ loss a round", (0, 1.12 * top or 1))
    sweep = Plot("steps", layers | markers, x, y, column=1, title="Loss against the step")
    return Figure([regret, sweep], headline(result), caption=wording.setup(scene))


def _hover(scene: OgdScene, pointer: Pointer) -> str | None:
    result = scene.result
    if pointer.plot == "regret":
        return timeline.regrets_text(result, drawing.round_at(pointer, result.rounds), result.losses)
    for who, learner in result.learners.items():
        step, mean = learner.step(result.rounds), result.total(who) / result.rounds
        if pointer.nearest(step, mean) is not None:
            return f"{wording.LOOKS[who].label}: η = {number(step, 3)}, mean loss {number(mean)}"
    return f"Click to try η = {number(pointer.x, 3)}"


def _choose(scene: OgdScene, pointer: Pointer) -> Edit | None:
    return scene.set_settings(eta=drawing.three_digits(pointer.x)) if pointer.plot == "steps" else None


def _grab(scene: OgdScene, pointer: Pointer) -> Drag | None:
    if pointer.plot != "steps" or pointer.shift:
        return None
    low, high = pointer.axes[0].range or (0, np.inf)
    return lambda moved: scene.set_settings(eta=drawing.three_digits(min(max(moved.x, low), high)))


COMPARE = Chart(
    "compare",
    "Compare",
    _base,
    hover=_hover,
    click=_choose,
    grab=_grab,
    hint="Click or drag in the right plot to try a step of your own.",
)
