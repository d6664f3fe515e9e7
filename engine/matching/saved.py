"""Duals as a CSV file: one line for each vertex, with its side, index, label and dual."""

import csv
import io
import math
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.matching.duals import Duals, Labels
from engine.matching.spatial import SpatialDuals

if TYPE_CHECKING:
    from engine.formats.cells import NumberTable

_HEADER = ["side", "index", "label", "dual"]
_ESCAPE = "'"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")

_Entry = tuple[int, str, str, float]
"""A line's number, and the index, label and dual on it."""


def duals_text(duals: Duals) -> str:
    """Return the text of a CSV file of the duals."""
    stream = io.StringIO()
    stream.write("\ufeff")  # Without this mark, Excel does not read the file as UTF-8.
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
    anchors = duals.anchors.tolist() if isinstance(duals, SpatialDuals) else []
    writer.writerow(
        _HEADER + (_axes(duals.globe, len(anchors[0])) if isinstance(duals, SpatialDuals) else [])
    )
    sides = ("row", duals.row_duals, duals.row_labels), ("column", duals.column_duals, duals.column_labels)
    for side, values, labels in sides:
        for index, value in enumerate(values.tolist()):
            dual = (
                "" if math.isnan(value) else int(value) if value.is_integer() and abs(value) < 1e15 else value
            )
            label = _escaped(labels[index]) if labels else ""
            writer.writerow([side, index, label, dual, *(anchors[index] if anchors else ())])
    return stream.getvalue()


def _axes(globe: bool, dimensions: int) -> list[str]:
    """Return the headings of the anchors' coordinates."""
    return (
        ["lon", "lat"]
        if globe
        else ["x", "y", *(f"x{axis + 1}" for axis in range(2, dimensions))][:dimensions]
    )


def read_duals(path: str | Path) -> Duals:
    """Read a CSV file of duals, in any order. An empty dual is unknown, and so is a side without lines."""
    from engine.formats.cells import read_table
    from engine.formats.content import errors_from
    from engine.formats.reading import Source

    source = Source(str(path))
    table = read_table(source, numbers=slice(3, 4))
    with errors_from(source):
        if not table.rows or [cell.lower() for cell in table.rows[0].cells[:4]] != _HEADER:
            raise InputError(f"Saved duals begin with the header {','.join(_HEADER)}.")
        entries: dict[str, list[_Entry]] = {"row": [], "column": []}
        for line, cells in table.rows[1:]:
            side, index, label, dual = [*cells, "", "", ""][:4]
            if len(cells) > len(table.rows[0].cells):
                raise InputError("This line has more cells than the header.", line=line)
            if side.lower() not in entries:
                raise InputError(f"The side must be “row” or “column”, not “{side}”.", line=line)
            value = table.number(dual, line) if dual else math.nan
            if math.isinf(value):
                raise InputError("A dual must be a finite number, or empty.", line=line)
            entries[side.lower()].append((line, index, label, value))
        if len(table.rows) == 1:
            raise InputError("There is no dual under the header.")
        axes = [cell.lower() for cell in table.rows[0].cells[4:]]
        if axes and axes == _axes(axes[0] == "lon", len(axes)) and not entries["column"]:
            points = np.array([_anchor(table, *row, len(axes)) for row in table.rows[1:]])
            return SpatialDuals(points[:, 0], np.empty(0), anchors=points[:, 1:], globe=axes[0] == "lon")
        (rows, row_labels), (columns, column_labels) = (_side(*each) for each in entries.items())
    return Duals(rows, columns, row_labels, column_labels)


def _anchor(table: "NumberTable", line: int, cells: list[str], dimensions: int) -> list[float]:
    """Return the dual and the coordinates on an anchor's line."""
    numbers = [table.number(cell, line) for cell in cells[3:]]
    if len(numbers) <= dimensions or not np.isfinite(numbers).all():
        raise InputError("A dual by position needs its value and all its coordinates.", line=line)
    return numbers


def _side(side: str, entries: list[_Entry]) -> tuple[Floats, Labels]:
    """Return one side's duals and labels. Without labels they are ordered by index."""
    labelled = any(label for _, _, label, _ in entries)
    indices = {str(index) for index in range(len(entries))}
    found: dict[str, float] = {}
    for line, index, label, dual in entries:
        if labelled and not label:
            raise InputError(f"This {side} has no label, but others have.", line=line)
        if not labelled and index not in indices:
            raise InputError(
                f"Without labels, the {side} indices run from 0 to {len(entries) - 1}.", line=line
            )
        key = _unescaped(label, line) if labelled else index
        if key in found:
            raise InputError(f"The {side} “{key}” occurs twice.", line=line)
        found[key] = dual
    if labelled:
        return np.array(list(found.values())), tuple(found)
    return np.array([found[str(index)] for index in range(len(found))]), None


def _escaped(label: str) -> str:
    """Put an apostrophe before a label that a spreadsheet would run or a reader would trim.

    Behind it, characters that do not print are percent-encoded.
    """
    visible = label and label.isprintable() and label == label.strip()
    if visible and not label.startswith((_ESCAPE, *_FORMULA_STARTS)):
        return label
    kept = (
        letter if letter.isprintable() and letter != "%" else quote(letter, errors="surrogatepass")
        for letter in label.rstrip(" ")
    )
    return _ESCAPE + "".join(kept) + "%20" * (len(label) - len(label.rstrip(" ")))


def _unescaped(cell: str, line: int) -> str:
    try:
        return unquote(cell[1:], errors="surrogatepass") if cell.startswith(_ESCAPE) else cell
    except UnicodeError as error:
        raise InputError("The percent codes in this label are not UTF-8.", line=line) from error
