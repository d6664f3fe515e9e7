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
from engine.online.losses import L1
from engine.words import number

_AXES: tuple[Literal["x", "y"], ...] = ("x", "y")
_SYMBOLS = ("y₁", "y₂")


def _base(scene: OgdScene) -> Figure:
    headline = "The loss is linear on each piece, and each dual adds one boundary."
    return Figure([], headline, caption=f"{wording.source(scene)}, of which two are drawn.")


def _formula(target: Floats, signs: tuple[int, int] | None = None) -> str:
    """Write |y₁ − y₁*| + |y₂ − y₂*|, or without bars on the piece where the differences have these signs."""
    terms = []
    for symbol, value, sign in zip(_SYMBOLS, target.tolist(), signs or (0, 0), strict=True):
        if not np.isnan(value):
            above = f"{symbol} {'+' if value < 0 else '−'} {number(abs(value))}"
            terms.append({0: f"|{above}|", 1: f"({above})", -1: f"({number(value)} − {symbol})"}[sign])
    return " + ".join(terms) or "0"


def _overlay(scene: OgdScene, base: Figure) -> Figure:
    """Centre the plot on this instance's optimal duals. A dual that it lacks has no boundary."""
    targets, index = drawn_targets(scene), scene.step(scene.result.rounds)
    target, best = targets[index], scene.result.best[drawn_duals(scene)]
    centre = np.where(np.isnan(target), best, target)
    reach = 1.5 * float(np.nanmax(np.abs(targets - best))) or 1.0
    half = np.array([1.5 * reach, reach])
    x, y = dual_axes(scene, centre - half, centre + half, _SYMBOLS)
    title = f"Instance {index + 1:,}: contours of {_formula(target)}"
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
            *drawing.xy(centre + 0.5 * half * signs),
            [_formula(target, signs)],
            size=16,
            fit=(0.9 * half[0], half[1]),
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
