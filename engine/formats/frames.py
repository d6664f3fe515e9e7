"""Data frames and arrays as tables, so that they are read as their files are. pandas is not imported."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.errors import InputError
from engine.formats.cells import Block, Cells, Row
from engine.formats.numerals import number_text
from engine.formats.reading import Source

_BLOCK_CELLS = 20_000


@dataclass(frozen=True, eq=False, kw_only=True)
class TableSource(Source):
    """A table that is already in memory."""

    name: str
    cells: Cells

    __eq__, __hash__ = object.__eq__, object.__hash__


def table_source(table: Any, name: str, header: list[Any] | None = None) -> TableSource:
    """Return a source for a data frame, or for rows of equal length, which may be given a `header`."""
    index: list[NDArray[Any]] = []
    if hasattr(table, "iloc"):
        levels = range(0 if _is_default(table.index) else table.index.nlevels)
        index = [np.asarray(table.index.get_level_values(level)) for level in levels]
        arrays = [*index, *(np.asarray(column) for _, column in table.items())]
        if index or not _is_default(table.columns):
            # pandas calls a column without a heading "Unnamed: 0". A pivot's columns may have several levels.
            names = [each[-1] if isinstance(each, tuple) else each for each in table.columns]
            header = [
                *table.index.names[: len(index)],
                *("" if each == "Unnamed: 0" else each for each in names),
            ]
    elif hasattr(table, "columns"):
        header, arrays = list(table.columns), [np.asarray(table[each]) for each in table.columns]
    else:
        grid = table if isinstance(table, np.ndarray) else np.array(table, object)
        if grid.ndim != 2:
            raise InputError("A table must consist of rows of equal length.")
        arrays = list(np.asarray(grid).T)

    def rows() -> Iterator[Row]:
        if header is not None:
            yield Row(1, [_cell_text(each) for each in header])
        step = max(_BLOCK_CELLS // max(len(arrays), 1), 10)
        for start in range(0, len(arrays[0]) if arrays else 0, step):
            texts = zip(*(cell_texts(each[start : start + step]) for each in arrays), strict=True)
            for line, cells in enumerate(texts, start + 1 + (header is not None)):
                if any(map(str.strip, cells)):
                    yield Row(line, list(cells))

    cells = Cells(
        lambda: iter([Block(rows())]), arrays=arrays, has_header=header is not None, has_index=bool(index)
    )
    return TableSource(name=name, cells=cells)


def _is_default(axis: Any) -> bool:
    """Return whether a frame's index or columns are just 0, 1, 2, …, with no name."""
    return axis.names == [None] and axis.dtype.kind == "i" and np.array_equal(axis, np.arange(len(axis)))


def numbers(cells: Cells, aside: list[int]) -> Floats | None:
    """Return a frame's columns but those `aside` as a matrix with inf for NaN, if all are numbers."""
    arrays = [each for index, each in enumerate(cells.arrays) if index not in aside]
    # Larger integers go through text, where it is noticed that they are rounded.
    if not arrays or not all(
        each.dtype.kind == "f" or (each.dtype.kind in "iu" and each.max() < 2**53) for each in arrays
    ):
        return None
    matrix = np.array(arrays, np.float64).T
    matrix[np.isnan(matrix)] = np.inf
    return matrix


def cell_texts(column: NDArray[Any]) -> list[str]:
    """Return a column as the text of its cells. A missing value is an empty cell, as in a CSV file."""
    if column.dtype.kind == "M":
        column = column.astype("datetime64[s]")
    return list(map(_cell_text, column.tolist()))


def _cell_text(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else number_text(float(value))
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)
