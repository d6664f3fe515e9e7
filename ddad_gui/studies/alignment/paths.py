"""The selected alignment as a path through the grid of the dynamic program, over all the regions' pairs."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Scale, segments
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from ddad_gui.figure.theme import Role
from ddad_gui.studies.alignment import trust, wording
from ddad_gui.studies.alignment.space import PairExploration, PairScene
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.charts import SidePlot
from engine.alignment import Alignment
from engine.arrays import Floats

GRID = "grid"
_MOST_DOTS = 60_000


def turns(alignment: Alignment) -> Floats:
    """The (column, row) of each bend in the path, then a break."""
    moves = np.frombuffer(alignment.moves, np.uint8)
    bends = np.concatenate([[0], np.flatnonzero(moves[1:] != moves[:-1]) + 1, [len(moves)]])
    return np.vstack([alignment.path[bends, ::-1], [np.nan, np.nan]])


def _dots(scene: PairScene) -> dict[str, Mark]:
    if not trust.is_known(scene):
        return {}
    stability, pair = trust.stability(scene), scene.result.instance
    # The most stable come last, and lie on top.
    order = np.argsort(stability.shares)[:: 1 + len(stability.shares) // _MOST_DOTS]
    rows, columns = np.divmod(stability.pairs[order], len(pair.second))
    size = float(np.clip(520 / max(len(pair.first), len(pair.second)), 3.5, 9))
    scale = Scale(0, 1, "share of the plane on which the pair is aligned", "Blues")
    return {
        "pairs": Points(columns + 0.5, rows + 0.5, size=size, values=stability.shares[order], scale=scale)
    }


def reference_layer(result: PairExploration, width: float, colour: Role = Role.TERTIARY) -> dict[str, Mark]:
    rows = np.flatnonzero(result.instance.partners >= 0)
    if not len(rows):
        return {}
    columns = result.instance.partners[rows]
    breaks = np.flatnonzero((np.diff(rows) > 1) | (np.diff(columns) > 1))
    first, last = np.append(0, breaks + 1), np.append(breaks, -1)
    runs = segments(columns[first], rows[first], columns[last] + 1, rows[last] + 1)
    return {"reference": Line(*runs, colour, width=width, opacity=0.55, label="reference pairs")}


def _grid(scene: PairScene) -> Plot:
    space, pair = scene.result, scene.result.instance
    (first, second), room = space.names(), 0.02 * max(len(pair.first), len(pair.second))
    return Plot(
        GRID,
        {**reference_layer(space, 11, Role.SECONDARY), **_dots(scene)},
        PlotAxis(f"position in {second}", (-room, len(pair.second) + room), integer=True),
        PlotAxis(f"position in {first}", (-room, len(pair.first) + room), integer=True, inverted=True),
    )


def _overlay(scene: PairScene, figure: Figure) -> Figure:
    x, y = turns(cursor.outcome(scene)).T
    figure = figure.over(GRID, {"path": Line(x, y, Role.SELECTED, width=1, label="selected alignment")})
    return replace(figure, headline=wording.selection_text(scene))


BESIDE = SidePlot(_grid, _overlay)
