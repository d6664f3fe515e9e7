"""One round's loss as a function of the prediction: its boundaries and linear pieces."""

from dataclasses import replace
from itertools import product
from typing import Literal

import numpy as np

from ddad_gui.figure.marks import Mark, Rule, Text
from ddad_gui.figure.model import Figure, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online import drawing
from ddad_gui.studies.online.ogd import trajectory, wording
from ddad_gui.studies.online.ogd.result import OgdScene
from ddad_gui.studies.study import Chart
from engine.bounds import classes
from engine.online.losses import Manhattan
from engine.words import count, number

_AXES: tuple[Literal["x", "y"], ...] = ("x", "y")


def _base(scene: OgdScene) -> Figure:
    result = scene.result
    dimension = classes.duals(result.duals).pseudo_dimension()
    headline = (
        f"The loss ‖y − y*‖₁ has one boundary for each of the {count(result.duals, 'dual')} and is linear "
        f"between them, so its pseudo-dimension is at most {number(dimension)}."
    )
    caption = f"{wording.source(scene)}, of which two are drawn. Each corner has its piece's formula."
    return Figure([], headline, caption=caption)


def formula(scene: OgdScene, index: int, signs: tuple[int, int]) -> str:
    """The round's loss on the sides of the boundaries that `signs` name, with the other duals as played."""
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
    target, layers = plane.targets[index], dict[str, Mark]()
    reach = 1.5 * float(np.nanmax(np.abs(plane.targets - plane.best)))
    plot = trajectory.base(plane, np.where(np.isnan(target), plane.best, target), reach)
    view = plot.home
    if not np.isnan(target).any():
        layers |= drawing.contours(Manhattan(plane.targets), index, view)
        layers["target"] = drawing.point(target, Role.SELECTED, symbol="diamond", label="Optimal duals y*")
    for axis, at in zip(_AXES, target.tolist(), strict=True):
        if not np.isnan(at):
            layers[f"boundary {axis}"] = Rule(
                axis, at, Role.SELECTED, dash="dashed", label="Boundary yᵢ = y*ᵢ"
            )
    for across, up in product((-1, 1), repeat=2):
        layers[f"piece {across:+}{up:+}"] = Text(
            view[across > 0],
            view[2 + (up > 0)],
            [formula(scene, index, (across, up))],
            anchor=(across > 0, up > 0),
            offset=(-7 * across, -6 * up),
            size=14,
            fit=(0.46 * (view[1] - view[0]), view[3] - view[2]),
            backed=True,
            bold=True,
        )
    title = f"The loss of a prediction y, on instance {number(index + 1)}"
    return replace(base, plots=[replace(plot, layers=layers, title=title)])


def _hover(scene: OgdScene, pointer: Pointer) -> str:
    index = scene.step(scene.result.rounds)
    x, y = trajectory.two_duals(scene).targets[index]
    signs = 1 if pointer.x > x else -1, 1 if pointer.y > y else -1
    return f"Loss in this piece: {formula(scene, index, signs)}"


PIECES = Chart(
    "pieces",
    "Loss pieces",
    _base,
    overlay=_overlay,
    hover=_hover,
    steps=lambda scene: scene.result.rounds,
    hint="Step through the instances. Each has its boundaries at its own optimal duals.",
)
