"""A user's table of points, one a row."""

import math
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.formats import limits
from engine.formats.cells import cell_at, filled_length, text_cells
from engine.formats.content import Content, errors_from
from engine.formats.numerals import NumberParser
from engine.formats.reading import Reading, Source
from engine.formats.tables.columns import all_text
from engine.formats.tables.table import Table, find_table
from engine.words import count
from engine.work import INLINE, Work

_NOT_A_COORDINATE = re.compile(
    r"|id|.*[ _]id|index|class|label|target|category|cluster|group|type", re.IGNORECASE
)
_FEW_CLASSES = 10


@dataclass(frozen=True, eq=False)
class PointTable:
    coordinates: Floats
    columns: tuple[int, ...]
    """The columns that were taken, counting from 0."""
    notices: tuple[str, ...]
    """One for each column that was left out unasked."""


def read_point_table(
    path: str | Path, columns: Sequence[int] | None = None, work: Work = INLINE
) -> PointTable:
    """Read the `columns`, counted from 0. By default they are all but those of names, ids or classes."""
    source = Source(str(path))
    with errors_from(source):
        table = find_table(text_cells(Content(source, work), Reading()))
        body = table.sample[1:] or table.sample
        numeric = [at for at in range(table.width) if not all_text([cell_at(row, at) for row in body])]
        has_header = all_text([table.header[at] for at in numeric])
        headings = table.header if has_header else [f"column {at + 1}" for at in range(table.width)]
        if columns is None:
            taken = [at for at in numeric if not _NOT_A_COORDINATE.fullmatch(headings[at])]
        elif all(0 <= at < table.width for at in columns):
            taken = list(columns)
        else:
            raise InputError(f"The table has only {count(table.width, 'column')}.")
        if not taken:
            raise InputError("The table has no column of coordinates.")
        values = _coordinates(table, taken, has_header)
        if columns is None:
            kept = slice(
                int(_is_index(values)), -1 if taken[-1] == table.width - 1 and _is_class(values) else None
            )
            taken, values = taken[kept], values[:, kept]
    left_out = [] if columns is not None else [at for at in range(table.width) if at not in taken]
    notices = (
        f"Left out {headings[at] or 'the first column'}, which holds no coordinates." for at in left_out
    )
    return PointTable(np.ascontiguousarray(values), tuple(taken), (*table.notices, *notices))


def _coordinates(table: Table, taken: list[int], has_header: bool) -> Floats:
    """Parse the columns `taken`, and refuse a ragged row or a missing value."""
    width = table.width

    def picked() -> Iterator[tuple[int, list[str]]]:
        for line, cells in table.rows(has_header):
            if len(cells) < width or filled_length(cells) > width:
                raise InputError(
                    f"This row has {count(filled_length(cells), 'cell')}, not {width}.", line=line
                )
            yield line, [cells[at] for at in taken]

    parser = NumberParser(
        Reading(),
        table.cells.separator,
        lambda: (([line] * len(row), row) for line, row in picked()),
        trust_separator=True,
    )
    store = array("d")
    for line, cells in picked():
        point = [parser.parse(cell, line) for cell in cells]
        if any(map(math.isinf, point)):
            raise InputError("A coordinate is missing or infinite.", line=line)
        store.extend(point)
        limits.check_count(len(store), limits.CELLS, "cells", line)
    if not store:
        raise InputError("There is no data: the table has no points.")
    return np.frombuffer(store).reshape(-1, len(taken))


def _is_index(values: Floats) -> bool:
    """Return whether the first of three or more columns only numbers the rows."""
    count, width = values.shape
    return width > 2 and count > 4 and values[0, 0] in (0, 1) and bool((np.diff(values[:, 0]) == 1).all())


def _is_class(values: Floats) -> bool:
    """Return whether the last column has a few whole values, far fewer than any other column has."""
    *others, last = (len(np.unique(column)) for column in values.T)
    whole = bool((values[:, -1] % 1 == 0).all())
    return len(others) > 1 and whole and last <= _FEW_CLASSES and min(others) > 2 * last
