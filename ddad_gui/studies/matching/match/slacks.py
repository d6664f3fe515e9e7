"""Every edge's slack at one step: the tight edges, the violated ones, and a picture of all."""

from dataclasses import dataclass

import numpy as np

from ddad_gui.studies.matching.match.moment import Moment
from ddad_gui.studies.matching.match.order import Order, order_of
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, MatchScene
from engine.arrays import Floats, Ints
from engine.matching.costs import edges
from engine.work import Work

_PIXELS = 600
_MOST_EDGES = 40_000
_ENTRIES_PER_BLOCK = 1 << 18

MatrixPart = tuple[range, range]
"""Some places of rows, and some of columns, in the order in which they are drawn."""


@dataclass(frozen=True, eq=False)
class Slacks:
    image: Floats
    """The least slack in each block of cells, or NaN where none has one."""
    box: tuple[float, float, float, float]
    tight: Ints
    violated: Ints
    """Like `tight`, an even sample if there are too many to draw."""
    violated_count: int


def slacks_at(scene: MatchScene, moment: Moment, window: MatrixPart | None = None) -> Slacks:
    height, width = scene.result.costs.shape
    rows, columns = window or (range(height), range(width))
    order = order_of(scene)
    key = Slacks, moment.run is scene.result.run, moment.index, rows, columns, order.grouped
    return scene.memo(key, lambda: _measure(moment, order, rows, columns, scene.work))


def _measure(moment: Moment, order: Order, rows: range, columns: range, work: Work) -> Slacks:
    costs = moment.result.costs
    tall, wide = -(-len(rows) // _PIXELS), -(-len(columns) // _PIXELS)
    image = np.full((-(-len(rows) // tall), -(-len(columns) // wide)), np.inf)
    found: tuple[list[Ints], list[Ints]] = [], []
    counts = [0, 0]

    def note(row: Ints, column: Ints, slack: Floats, most: int) -> None:
        for kind, chosen in enumerate((np.flatnonzero(slack == 0), np.flatnonzero(slack < 0))):
            counts[kind] += len(chosen)
            kept = chosen if len(chosen) <= most else np.random.default_rng(0).choice(chosen, most, False)
            found[kind].append(np.column_stack([row[kept], column[kept]]))

    if costs.starts is None:
        size = tall * (_ENTRIES_PER_BLOCK // (tall * len(columns)) + 1)
        across = order.indices[COLUMNS][columns.start : columns.stop]
        for top in range(rows.start, rows.stop, size):
            work.check()
            block = order.indices[ROWS][top : min(top + size, rows.stop)]
            slack = moment.slack(costs.values[block].take(across, axis=1), block[:, None], across)
            row, column = np.divmod(np.flatnonzero(slack <= 0), len(columns))
            note(block[row], across[column], slack[row, column], _MOST_EDGES * size // len(rows) + 1)
            for axis, cells in enumerate((tall, wide)):
                if cells > 1:
                    slack = np.fmin.reduceat(slack, np.arange(0, slack.shape[axis], cells), axis)
            image[(top - rows.start) // tall :][: len(slack)] = slack
    else:
        row, column, values = edges(costs)
        down, across = order.places[ROWS][row] - rows.start, order.places[COLUMNS][column] - columns.start
        inside = (down >= 0) & (down < len(rows)) & (across >= 0) & (across < len(columns))
        row, column = row[inside], column[inside]
        slack = moment.slack(values[inside], row, column)
        note(row, column, slack, _MOST_EDGES)
        np.fmin.at(image, (down[inside] // tall, across[inside] // wide), slack)

    image[np.isinf(image)] = np.nan
    left, top_edge = columns.start - 0.5, rows.start - 0.5
    box = left, left + wide * image.shape[1], top_edge, top_edge + tall * image.shape[0]
    tight, violated = (np.concatenate(parts) for parts in found)
    return Slacks(image, box, tight, violated, counts[1])
