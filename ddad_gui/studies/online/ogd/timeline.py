"""The main figure: the trajectory and the regret, on one timeline."""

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
from engine.words import number


def regret_layers(result: OgdResult, shown: Iterable[str]) -> tuple[dict[str, Mark], PlotAxis]:
    """The axis holds the bound and OGD's regret. A baseline that is far worse may leave it."""
    rounds, top = np.arange(result.rounds + 1), result.bound(result.rounds)
    curves = {who: np.append(0, result.regrets(who)) for who in shown}
    layers: dict[str, Mark] = {who: wording.curve(result, who, rounds, each) for who, each in curves.items()}
    layers["bound"] = Line([0, result.rounds], [result.bound(0), top], Role.INK, width=1.6, dash="dashed")
    lowest = min(curves[result.followed].min(), max(min(each.min() for each in curves.values()), -top))
    return layers, PlotAxis("Regret", drawing.padded([lowest, 1.25 * top]))


def _base(scene: OgdScene) -> Figure:
    """A baseline is drawn only where OGD loses to it. Compare has them all."""
    result, plane = scene.result, trajectory.plane_of(scene)
    regrets, axis = regret_layers(result, [*wording.winners(result), result.followed])
    named = 0.85 * result.rounds
    regrets["bound name"] = Text(named, result.bound(named), ["Bound"], anchor=(1, 0), offset=(0, 2), size=11)
    plots = [
        trajectory.base(plane, *trajectory.covering(plane, scene.view.extent)),
        drawing.over_rounds(regrets, result.rounds, axis),
    ]
    return Figure(plots, wording.headline(result), caption=wording.setup(scene), widths=(1.15, 1))


def _overlay(scene: OgdScene, base: Figure) -> Figure:
    result, index = scene.result, scene.step(scene.result.rounds)
    figure = trajectory.with_round(base, trajectory.plane_of(scene), index)
    return figure.over("regret", drawing.regret_now(result.regrets(result.followed), index))


def regrets_text(result: OgdResult, index: int, shown: Iterable[str]) -> str:
    lines = [f"{wording.LOOKS[who].label}: {number(result.regrets(who)[index])}" for who in shown]
    bound = f"Bound: {number(result.bound(index + 1))}"
    return "\n".join([f"Regret at round {number(index + 1)}", *lines, bound])


def _hover(scene: OgdScene, pointer: Pointer) -> str | None:
    result = scene.result
    if pointer.plot == "plane":
        return trajectory.describe(trajectory.plane_of(scene), pointer)
    index = drawing.round_at(pointer, result.rounds)
    return regrets_text(result, index, [result.followed, *wording.winners(result)])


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
