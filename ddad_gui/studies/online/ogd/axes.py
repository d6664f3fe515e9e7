"""Choosing the two duals that a figure draws."""

import numpy as np

from ddad_gui.figure.model import PlotAxis
from ddad_gui.studies.online.ogd.result import OgdScene
from engine.arrays import Floats, Ints
from engine.words import shortened

_LONGEST_NAME = 24


def drawn_duals(scene: OgdScene) -> Ints:
    """Return the view's two duals. The defaults are the row's and the column's that are furthest from 0."""
    result, view, targets = scene.result, scene.view, scene.result.sequence.targets
    # A dual that few rounds have would hardly move, so it counts for less.
    rows, sizes = len(targets.layout.row_duals), np.abs(result.best) * targets.counts
    x = int(sizes[:rows].argmax()) if view.across is None else min(view.across, targets.size - 1)
    y = rows + int(sizes[rows:].argmax()) if view.up is None else min(view.up, targets.size - 1)
    return np.array([x, y if y != x else (x + 1) % targets.size])


def drawn_targets(scene: OgdScene) -> Floats:
    """Return the optimal values of the two duals, a row for each round, with NaN where a round lacks one."""
    return scene.memo(drawn_targets, lambda: scene.result.sequence.targets.table(drawn_duals(scene)))


def dual_axes(
    scene: OgdScene, low: Floats, high: Floats, symbols: tuple[str, str] = ("", "")
) -> tuple[PlotAxis, PlotAxis]:
    """Return the x and y axes of the two duals, for a view with these lowest and highest corners."""
    names = (shortened(scene.result.sequence.dual_name(dual), _LONGEST_NAME) for dual in drawn_duals(scene))
    if scene.settings.sequence != "files":
        names = (("a van", "a site")[int(dual >= scene.settings.side)] for dual in drawn_duals(scene))
    x, y = (
        PlotAxis(f"{symbol}, the dual of {name}" if symbol else f"Dual of {name}", (start, end))
        for symbol, name, start, end in zip(symbols, names, low.tolist(), high.tolist(), strict=True)
    )
    return x, y
