"""One instance's ℓ1 loss as a function of two predicted duals: its boundaries and linear pieces."""

from dataclasses import replace
from itertools import product
from typing import Literal

import numpy as np

from ddad_gui.figure.direct_labels import label_directly
from ddad_gui.figure.marks import Mark, Rule, Text
from ddad_gui.figure.model import Figure, Plot
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online import drawing
from ddad_gui.studies.online.ogd import wording
from ddad_gui.studies.online.ogd.axes import drawn_duals, drawn_targets, dual_axes
from ddad_gui.studies.online.ogd.result import OgdScene
from ddad_gui.studies.regret import dot
from ddad_gui.studies.study import Chart
from engine.arrays import Floats
from engine.bounds import classes
from engine.online.losses import L1
from engine.words import number

_AXES: tuple[Literal["x", "y"], ...] = ("x", "y")
_SYMBOLS = ("y₁", "y₂")


def _base(scene: OgdScene) -> Figure:
    dimension = classes.duals(scene.result.dual_count).pseudo_dimension()
    headline = (
        f"Linear pieces, and a boundary for each dual: the pseudo-dimension is at most {number(dimension)}."
    )
    return Figure([], headline, caption=f"{wording.source(scene)}, of which two are drawn.")


def _formula(target: Floats, signs: tuple[int, int]) -> str:
    """Write |y₁ − y₁*| + |y₂ − y₂*| without bars, where the two differences have these signs."""
    present = [each for each in zip(signs, target.tolist(), _SYMBOLS, strict=True) if not np.isnan(each[1])]
    terms = (f" {'+' if sign > 0 else '−'} {symbol}" for sign, _, symbol in present)
    return number(-sum(sign * value for sign, value, _ in present)) + "".join(terms)


def _overlay(scene: OgdScene, base: Figure) -> Figure:
    """Centre the plot on this instance's optimal duals. A dual that it lacks has no boundary."""
    targets, index = drawn_targets(scene), scene.step(scene.result.rounds)
    target, best = targets[index], scene.result.best[drawn_duals(scene)]
    centre = np.where(np.isnan(target), best, target)
    reach = 1.5 * float(np.nanmax(np.abs(targets - best))) or 1.0
    half = np.array([1.5 * reach, reach])
    x, y = dual_axes(scene, centre - half, centre + half)
    title = f"These two duals' part of the loss on instance {index + 1:,}"
    plot = Plot("plane", {}, x, y, equal_aspect=True, grid=False, title=title)
    layers: dict[str, Mark] = {}
    for axis, symbol, at in zip(_AXES, _SYMBOLS, target.tolist(), strict=True):
        if not np.isnan(at):
            label = f"{symbol} = {number(at)}"
            layers[f"boundary {axis}"] = Rule(axis, at, Role.SELECTED, dash="dashed", label=label)
    if len(layers) == 2:
        layers = drawing.contours(L1(targets), index, plot.home) | layers
        layers["target"] = dot(target, Role.SELECTED, symbol="diamond", label="Optimal duals y*")
    for signs in product((-1, 1), (-1, 1)):
        layers["piece {:+}{:+}".format(*signs)] = Text(
            *drawing.xy(centre + 0.55 * half * signs),
            [_formula(target, signs)],
            size=16,
            fit=(0.8 * half[0], half[1]),
            bold=True,
        )
    return replace(base, plots=[label_directly(replace(plot, layers=layers))])


PIECES = Chart(
    "pieces",
    "Loss pieces",
    _base,
    overlay=_overlay,
    steps=lambda scene: scene.result.rounds,
    hint="Step through the instances. Each has its boundaries at its own optimal duals.",
)
