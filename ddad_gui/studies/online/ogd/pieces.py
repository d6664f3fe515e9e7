"""One round's loss as a function of the prediction: its boundaries and linear pieces."""

from dataclasses import replace
from itertools import product

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Rule, Text
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online import drawing
from ddad_gui.studies.online.ogd import trajectory, wording
from ddad_gui.studies.online.ogd.result import OgdScene
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.bounds import classes
from engine.words import count, number

_MOST_KINKS = 200


def _base(scene: OgdScene) -> Figure:
    result, plane = scene.result, trajectory.two_duals(scene)
    across = trajectory.chosen_duals(scene)[0]
    # With the median in the middle, most targets leave each piece room for its formula.
    reach = float(np.nanmax(np.abs(np.vstack([plane.iterates, plane.targets]) - plane.best)))
    left = trajectory.base(plane, plane.best, 1.12 * reach)
    low, high = left.home[:2]
    targets = plane.targets[~np.isnan(plane.targets[:, 0]), 0]
    kinks = np.unique([low, *np.sort(targets)[:: len(targets) // _MOST_KINKS + 1], plane.best[0], high])
    mean = np.abs(kinks[:, None] - targets).mean(axis=1)
    least = np.array([plane.best[0], np.abs(plane.best[0] - targets).mean()])
    layers: dict[str, Mark] = {
        "mean": Line(kinks, mean, Role.MUTED, width=5, opacity=0.45, label="Mean of all rounds"),
        "least": drawing.point(least, Role.INK, symbol="star", size=15),
    }
    index = drawing.subscript(across)
    y = PlotAxis(f"Its term of the loss, |y{index} − x{index}|", (-0.03 * (high - low), 0.6 * (high - low)))
    right = Plot("slice", layers, left.x, y, column=1, title="Along one dual")
    dimension = classes.duals(result.duals).pseudo_dimension()
    headline = (
        f"The loss ‖y − x‖₁ has one boundary for each of the {count(result.duals, 'dual')} and is linear "
        f"between them, so its pseudo-dimension is at most {number(dimension)}."
    )
    caption = f"{wording.source(scene)}. The formulas hold the other duals at the iterate."
    return Figure([left, right], headline, caption=caption, widths=(1.35, 1))


def formula(scene: OgdScene, index: int, signs: tuple[int, int]) -> str:
    """The round's whole loss on the side of each boundary that `signs` name."""
    result = scene.result
    plane = trajectory.two_duals(scene)
    constant, terms = result.losses[result.followed][index], ""
    places = zip(
        trajectory.chosen_duals(scene), plane.targets[index], plane.iterates[index], signs, strict=True
    )
    for dual, target, iterate, sign in places:
        if not np.isnan(target):
            constant -= abs(iterate - target) + sign * target
            terms += f" {'+' if sign > 0 else '−'} y{drawing.subscript(dual)}"
    return number(constant) + terms


def _overlay(scene: OgdScene, base: Figure) -> Figure:
    plane, index = trajectory.two_duals(scene), scene.step(scene.result.rounds)
    left, right, bottom, top = base.plot("plane").home
    formulas: dict[str, Mark] = {
        f"piece {across:+}{up:+}": Text(
            right if across > 0 else left,
            top if up > 0 else bottom,
            [formula(scene, index, (across, up))],
            anchor=(across > 0, up > 0),
            offset=(-7 * across, -6 * up),
            backed=True,
            bold=True,
        )
        for across, up in product((-1, 1), repeat=2)
    }
    figure = trajectory.with_round(base, plane, index).over("plane", formulas)
    target, iterate = plane.targets[index, 0], plane.iterates[index, 0]
    if np.isnan(target):
        return figure.replacing(replace(figure.plot("slice"), title="This round lacks the dual"))
    places = np.array([left, target, right])
    layers: dict[str, Mark] = {
        "boundary": Rule("x", target, Role.SELECTED, dash="dashed", label="Boundary"),
        "term": Line(places, np.abs(places - target), Role.SELECTED, label="This round"),
        "iterate": drawing.point(np.array([iterate, abs(iterate - target)]), Role.PRIMARY),
    }
    return figure.over("slice", layers)


def _hover(scene: OgdScene, pointer: Pointer) -> str | None:
    if pointer.plot != "plane":
        return None
    plane, index = trajectory.two_duals(scene), scene.step(scene.result.rounds)
    x, y = plane.targets[index]
    signs = 1 if pointer.x > x else -1, 1 if pointer.y > y else -1
    return trajectory.describe(scene, plane, pointer) or f"Loss in this piece: {formula(scene, index, signs)}"


def _click(scene: OgdScene, pointer: Pointer) -> Edit | None:
    near = trajectory.round_near(trajectory.two_duals(scene), pointer) if pointer.plot == "plane" else None
    return near and scene.set_view(step=near[1])


PIECES = Chart(
    "pieces",
    "Loss pieces",
    _base,
    overlay=_overlay,
    hover=_hover,
    click=_click,
    steps=lambda scene: scene.result.rounds,
    hint="Step through the rounds: the boundaries move with the target.",
)
