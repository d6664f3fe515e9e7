"""The selected alignment as a path through the grid of the dynamic program."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Line, Mark, segments
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from ddad_gui.figure.theme import Role
from ddad_gui.studies.alignment import wording
from ddad_gui.studies.alignment.space import PairScene, PairSpace
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.charts import SidePlot
from engine.alignment import Alignment
from engine.arrays import Floats

GRID = "grid"
_MOST_TURNS = 60_000


def turns(alignment: Alignment) -> Floats:
    """The (column, row) of each bend in the path, then a break."""
    moves = np.frombuffer(alignment.moves, np.uint8)
    bends = np.concatenate([[0], np.flatnonzero(moves[1:] != moves[:-1]) + 1, [len(moves)]])
    return np.vstack([alignment.path[bends, ::-1], [np.nan, np.nan]])


def _others(result: PairSpace) -> dict[str, Mark]:
    if len(result.regions) < 2:
        return {}
    stride = 1 + sum(2 * region.outcome.features.gaps for region in result.regions) // _MOST_TURNS
    x, y = np.concatenate([turns(region.outcome) for region in result.regions[::stride]]).T
    label = "other regions' paths" if stride == 1 else f"one in {stride} of the regions' paths"
    return {"other paths": Line(x, y, Role.FAINT, width=1, label=label)}


def reference_layer(result: PairSpace, width: float) -> dict[str, Mark]:
    rows = np.flatnonzero(result.instance.partners >= 0)
    if not len(rows):
        return {}
    columns = result.instance.partners[rows]
    breaks = np.flatnonzero((np.diff(rows) > 1) | (np.diff(columns) > 1))
    first, last = np.append(0, breaks + 1), np.append(breaks, -1)
    runs = segments(columns[first], rows[first], columns[last] + 1, rows[last] + 1)
    return {"reference": Line(*runs, Role.TERTIARY, width=width, opacity=0.55, label="reference pairs")}


def _grid(scene: PairScene) -> Plot:
    space, pair = scene.result, scene.result.instance
    (first, second), room = space.names(), 0.02 * max(len(pair.first), len(pair.second))
    return Plot(
        GRID,
        {**_others(space), **reference_layer(space, 6)},
        PlotAxis(f"position in {second}", (-room, len(pair.second) + room), integer=True),
        PlotAxis(f"position in {first}", (-room, len(pair.first) + room), integer=True, inverted=True),
    )


def _overlay(scene: PairScene, figure: Figure) -> Figure:
    x, y = turns(cursor.outcome(scene)).T
    figure = figure.over(GRID, {"path": Line(x, y, Role.INK, width=1.8, label="selected alignment")})
    return replace(figure, headline=wording.selection_text(scene))


BESIDE = SidePlot(_grid, _overlay)
