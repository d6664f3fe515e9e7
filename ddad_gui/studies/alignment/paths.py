"""The selected alignment as a path through the grid of the dynamic program."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Line, Mark, segments
from ddad_gui.figure.model import Axis, Figure, Plot
from ddad_gui.figure.theme import Role
from ddad_gui.studies.alignment import plane, wording
from ddad_gui.studies.alignment.result import Aligned, PairScene
from ddad_gui.studies.alignment.selection import selected
from engine.alignment import Alignment
from engine.arrays import Floats

GRID = "grid"
_MOST_TURNS = 60_000


def turns(alignment: Alignment) -> Floats:
    """The (column, row) of each bend in the path, then a break."""
    moves = np.frombuffer(alignment.moves, np.uint8)
    bends = np.concatenate([[0], np.flatnonzero(moves[1:] != moves[:-1]) + 1, [len(moves)]])
    return np.vstack([alignment.path[bends, ::-1], [np.nan, np.nan]])


def _others(result: Aligned) -> dict[str, Mark]:
    if len(result.regions) < 2:
        return {}
    stride = 1 + sum(2 * region.outcome.features.gaps for region in result.regions) // _MOST_TURNS
    x, y = np.concatenate([turns(region.outcome) for region in result.regions[::stride]]).T
    label = "other regions' paths" if stride == 1 else f"one in {stride} of the regions' paths"
    return {"other paths": Line(x, y, Role.FAINT, width=1, label=label)}


def reference_layer(result: Aligned, width: float) -> dict[str, Mark]:
    rows = np.flatnonzero(result.pair.partners >= 0)
    if not len(rows):
        return {}
    columns = result.pair.partners[rows]
    breaks = np.flatnonzero((np.diff(rows) > 1) | (np.diff(columns) > 1))
    first, last = np.append(0, breaks + 1), np.append(breaks, -1)
    runs = segments(columns[first], rows[first], columns[last] + 1, rows[last] + 1)
    return {"reference": Line(*runs, Role.TERTIARY, width=width, opacity=0.55, label="reference pairs")}


def base(scene: PairScene) -> Figure:
    result, pair = scene.result, scene.result.pair
    first, second = wording.short_names(result)
    room = 0.02 * max(len(pair.first), len(pair.second))
    grid = Plot(
        GRID,
        {**_others(result), **reference_layer(result, 6)},
        Axis(f"position in {second}", (-room, len(pair.second) + room), integer=True),
        Axis(f"position in {first}", (-room, len(pair.first) + room), integer=True, inverted=True),
        column=int(bool(result.plane)),
    )
    return Figure([plane.map_plot(scene), grid] if result.plane else [grid], caption=result.setup)


def overlay(scene: PairScene, figure: Figure) -> Figure:
    selection = selected(scene)
    x, y = turns(selection.alignment).T
    figure = figure.over(GRID, {"path": Line(x, y, Role.INK, width=1.8, label="selected alignment")})
    figure = plane.overlay(scene, figure) if scene.result.plane else figure
    return replace(figure, headline=wording.selection_text(scene.result, selection))
