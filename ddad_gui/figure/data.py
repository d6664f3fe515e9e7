"""The numbers behind a figure or a table, as CSV."""

import csv
import io
import math
from collections.abc import Iterator

import numpy as np

from ddad_gui.figure.marks import (
    Arrows,
    Formulas,
    Image,
    Line,
    Mark,
    Points,
    Polygons,
    Rule,
    Text,
    floats,
    places,
)
from ddad_gui.figure.model import Cell, Figure, Plot, Table

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

MarkRow = tuple[int, float | None, float | None, Cell]
"""The part of the layer, x, y, and a value or text."""


def _for_spreadsheet(cell: Cell) -> Cell:
    """Return a number without rounding noise, or a text that no spreadsheet takes for a formula."""
    if isinstance(cell, float) and abs(cell) < 1e15:
        short = float(f"{cell:.12g}")
        cell = short if abs(short - cell) <= 4 * math.ulp(cell) and abs(cell) < 1e9 else cell
        return int(cell) if cell.is_integer() else cell
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def csv_text(table: Table, separator: str = ",") -> str:
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(
        [_for_spreadsheet(cell) for cell in row] for row in (table.columns, *table.rows)
    )
    return stream.getvalue()


def _rows_of(plot: Plot, mark: Mark) -> Iterator[MarkRow]:
    """Yield a row for each point, corner or cell of a mark."""
    x, y = places(mark)
    match mark:
        case Rule():
            for part, at in enumerate(floats(mark.at).tolist()):
                yield (part, at, None, None) if mark.axis == "x" else (part, None, at, None)
        case Image() if mark.scale:
            rows, columns = mark.values.shape
            across, up = (
                (np.geomspace if axis.log else np.linspace)(ends[0], ends[1], 2 * n + 1)[1::2].tolist()
                for axis, ends, n in ((plot.x, x, columns), (plot.y, y, rows))
            )
            for height, values in zip(up, mark.values.tolist(), strict=True):
                yield from ((0, at, height, value) for at, value in zip(across, values, strict=True))
        case Polygons():
            for part, (shape, value) in enumerate(
                zip(mark.shapes, _values(mark, len(mark.shapes)), strict=True)
            ):
                yield from ((part, at, height, value) for at, height in shape.tolist())
        case Line() | Arrows():
            drawn = ~np.isnan(x + y)
            parts = np.cumsum(~drawn)[drawn].tolist()
            for part, at, height in zip(parts, x[drawn].tolist(), y[drawn].tolist(), strict=True):
                yield part, at, height, None
        case Points() | Text() | Formulas():
            cells = _values(mark, len(x)) if isinstance(mark, Points) else mark.texts
            for part, cell in enumerate(cells):
                yield part, float(x[part]), float(y[part]), cell


def _values(mark: Points | Polygons, count: int) -> list[Cell]:
    return [None] * count if mark.values is None else list(floats(mark.values).tolist())


def as_table(shown: Figure | Table) -> Table:
    """Return a table as it is, or a figure as one row for each point or corner of each layer."""
    if isinstance(shown, Table):
        return shown
    rows = [
        (plot.key, mark.label or key, *entry)
        for plot in shown.plots
        for key, mark in plot.layers.items()
        for entry in _rows_of(plot, mark)
    ]
    return Table(("plot", "layer", "part", "x", "y", "value"), rows)
