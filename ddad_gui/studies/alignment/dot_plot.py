"""The dot plot: every pair of residues that some region aligns, under the cursor's alignment."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Scale, segments
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from ddad_gui.figure.theme import Role
from ddad_gui.studies.alignment import stability, wording
from ddad_gui.studies.alignment.exploration import PairExploration, PairScene
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.charts import SidePlot
from engine.alignment import Alignment
from engine.arrays import Floats

_KEY = "grid"
_MAX_DOTS = 60_000


def _corners(alignment: Alignment) -> Floats:
    """Return the (column, row) of each bend in the alignment's path through the table."""
    moves = np.frombuffer(alignment.moves, np.uint8)
    bends = np.concatenate([[0], np.flatnonzero(moves[1:] != moves[:-1]) + 1, [len(moves)]])
    return alignment.path[bends, ::-1].astype(np.float64)


def _dots(scene: PairScene) -> dict[str, Mark]:
    """Return a dot for each pair of residues that is aligned somewhere, coloured by its stability."""
    if not stability.is_known(scene):
        return {}
    stabilities, pair = stability.pair_stabilities(scene), scene.result.instance
    # The most stable come last, and lie on top.
    order = np.argsort(stabilities.shares)[:: 1 + len(stabilities.shares) // _MAX_DOTS]
    rows, columns = np.divmod(stabilities.pairs[order], len(pair.second))
    size = float(np.clip(520 / max(len(pair.first), len(pair.second)), 3.5, 9))
    scale, shares = Scale(0, 1, "stability", "Blues"), stabilities.shares[order]
    sizes = size * (0.45 + 0.55 * shares)  # By colour alone, the least stable would stand out in the dark.
    return {"pairs": Points(columns + 0.5, rows + 0.5, size=sizes, values=shares, scale=scale)}


def _reference(result: PairExploration) -> dict[str, Mark]:
    """Return a broad line along each run of pairs in the reference alignment."""
    rows = np.flatnonzero(result.instance.partners >= 0)
    if not len(rows):
        return {}
    columns = result.instance.partners[rows]
    breaks = np.flatnonzero((np.diff(rows) > 1) | (np.diff(columns) > 1))
    first, last = np.append(0, breaks + 1), np.append(breaks, -1)
    runs = segments(columns[first], rows[first], columns[last] + 1, rows[last] + 1)
    return {"reference": Line(*runs, Role.SECONDARY, width=11, opacity=0.55, label="reference")}


def _plot(scene: PairScene) -> Plot:
    result, pair = scene.result, scene.result.instance
    (first, second), room = result.names(), 0.02 * max(len(pair.first), len(pair.second))
    return Plot(
        _KEY,
        {**_reference(result), **_dots(scene)},
        PlotAxis(f"position in {second}", (-room, len(pair.second) + room), integer=True),
        PlotAxis(f"position in {first}", (-room, len(pair.first) + room), integer=True, inverted=True),
    )


def _overlay(scene: PairScene, figure: Figure) -> Figure:
    x, y = _corners(cursor.outcome(scene)).T
    figure = figure.over(_KEY, {"path": Line(x, y, Role.SELECTED, width=1, label="this alignment")})
    return replace(figure, headline=wording.cursor_headline(scene))


DOT_PLOT = SidePlot(_plot, _overlay)
