"""What exactness buys: grid search and random search under the exact optimum."""

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Polygons, Rule, band
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from ddad_gui.figure.theme import Role
from ddad_gui.studies.tuning import wording
from ddad_gui.studies.tuning.result import TunedScene
from engine.partition.blind import search_blindly
from engine.partition.steps import SAME_VALUE
from engine.words import about, count

_FEWEST_IN_VIEW = 9
"""Shorter searches can be so far down that they would flatten the rest."""


def figure(scene: TunedScene) -> Figure:
    result, best, usual = scene.result, scene.result.tuning.optimum, scene.result.advice.usual.train
    found = scene.memo(figure, lambda: search_blindly(result.survey, result.train, best, scene.work))
    runs, (low, middle, high) = found.runs.astype(float), found.random
    exact = "exact optimum" if result.survey.exact else "best sampled piece"
    layers: dict[str, Mark] = {
        "spread": Polygons(
            band(runs, low, high), Role.SECONDARY, opacity=0.18, label="80% of random searches"
        ),
        "optimum": Rule("y", best.value, Role.SELECTED, width=2, label=exact),
        "usual": Rule("y", usual, Role.MUTED, dash="dashed", label=result.phrase(result.advice.baseline)),
        "random": Line(runs, middle, Role.SECONDARY, label="random search, median"),
        "grid line": Line(runs, found.grid, Role.PRIMARY, width=1, opacity=0.5),
        "grid": Points(runs, found.grid, Role.PRIMARY, size=7, symbol="square", label="grid search"),
    }
    shown = runs >= _FEWEST_IN_VIEW
    span = PlotAxis().around(np.array([*low[shown], *found.grid[shown], best.value, usual]))
    x = PlotAxis(f"runs on all {result.set_name('train')}", (0.9, 1.1 * runs[-1]), log=True)
    hits = found.runs[found.grid >= best.value - 1e3 * SAME_VALUE * result.survey.scale]
    grid = (
        f"a grid first finds it with {count(int(hits[0]), 'run')}"
        if len(hits)
        else f"a grid of {found.runs[-1]:,} falls short by {about(best.value - found.grid[-1], 2)}"
    )
    draws = count(int(float(f"{found.even_odds:.2g}")), "run")
    odds = f"Random search needs about {draws} for an even chance of the {exact}"
    method = "Both are read from the pieces. This is the fit to these files, and says nothing of new ones."
    plot = Plot("search", layers, x, PlotAxis(f"best mean {result.measure} found", span))
    return Figure([plot], f"{odds}; {grid}.", caption=wording.caption(result, method))
