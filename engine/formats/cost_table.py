"""Costs from a table: a matrix with or without labels, or a list of row, column and cost."""

from array import array
from collections.abc import Iterator

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.formats import limits
from engine.formats.cells import Row, filled_length, trimmed
from engine.formats.cost_lists import check_costs
from engine.formats.labels import distinct, doubts, labelled_sides, lacks_corner, second_labels, spelling
from engine.formats.margins import without_margins
from engine.formats.numerals import Numerals
from engine.formats.outline import Outline, all_text, mostly_text
from engine.formats.pair_table import is_list, read_list
from engine.formats.phrases import counted, quoted
from engine.formats.reading import Found, Reading
from engine.instances import Costs
from engine.work import Work

_LABEL_WORDS = {
    (False, False): "no labels",
    (True, False): "row labels",
    (False, True): "column labels",
    (True, True): "labels on both sides",
}


def read_costs(table: Outline, reading: Reading, work: Work, name: str) -> Found:
    if table.complete and all(map(all_text, table.sample)):
        last = trimmed(table.sample[-1])[-1]
        hint = (
            f" A cost is a plain number, without units or a colon, unlike {quoted(last)}." * last[0].isdigit()
        )
        raise InputError(
            f"There is no data: the table has words but no numbers.{hint}", line=table.first_line
        )
    listed = reading.layout == "list" or (reading.layout == "auto" and is_list(table, reading))
    costs, shape, numerals, notices = (
        read_list(table, reading, work) if listed else _read_matrix(table, reading)
    )
    parts = [name, table.cells.description, "decimal commas" if numerals.has_decimal_commas else "", shape]
    if hidden := table.cells.commented_rows:
        notices.append(f"Skipped {counted(len(hidden), 'row')} marked as a comment, from line {min(hidden)}.")
    return Found(costs, ", ".join(filter(None, parts)), (*table.notices, *notices))


def _read_matrix(table: Outline, reading: Reading) -> tuple[Costs, str, Numerals, list[str]]:
    if reading.labels == "auto":
        has_rows, has_columns = labelled_sides(table)
    else:
        has_rows, has_columns = reading.labels in ("rows", "both"), reading.labels in ("columns", "both")
    ignored = []
    if has_rows and has_columns and second_labels(table):
        # Names outlast a running number from one day to the next.
        place = int(mostly_text(table.column(0, skip=1)))
        ignored.append(f"Ignored the column {quoted(table.sample[0][place] or 'unnamed')}.")
        table = table.without_column(place)
    header = table.sample[0][has_rows and not lacks_corner(table) :] if has_columns else None

    def values() -> Iterator[Row]:
        return (Row(line, cells[has_rows:]) for line, cells in table.rows(has_columns))

    numerals = Numerals(reading.decimal, table.cells.separator, values)
    matrix, names, notices = _read_body(table, numerals, header, has_rows)
    row_labels = list(map(spelling, names)) if has_rows else None
    column_labels = None if header is None else list(map(spelling, header[: matrix.shape[1]]))
    notices += ignored
    if row_labels:
        matrix, row_labels, said = without_margins(matrix, row_labels, "row")
        notices += said
    if column_labels:
        turned, column_labels, said = without_margins(matrix.T, column_labels, "column")
        matrix = turned.T
        notices += said
    if reading.labels == "auto" and not has_columns:
        notices += doubts(table)
    labels = distinct(row_labels, "row", notices), distinct(column_labels, "column", notices)
    return Costs.dense(matrix, *labels), _LABEL_WORDS[has_rows, has_columns], numerals, notices


def _read_body(
    table: Outline, numerals: Numerals, header: list[str] | None, has_labels: bool
) -> tuple[Floats, list[str], list[str]]:
    """The matrix, the text of its first column if that holds labels, and notices."""
    store = array("d")
    names: list[str] = []
    stored = first_line = height = 0
    needed = filled_length(header or [])
    widest_line = table.first_line
    shapes: dict[tuple[int, bool], int] = {}
    for line, cells in table.rows(header is not None):
        if has_labels:
            names.append(cells[0])
            cells = cells[1:]
        if not height:
            stored, first_line = max(len(cells), needed), line
        filled = filled_length(cells)
        if filled > (stored if header is None else needed):
            known = table.first_line if header is not None else first_line
            raise _ragged(
                line, filled + has_labels, known, (stored if header is None else needed) + has_labels
            )
        if filled > needed:
            needed, widest_line = filled, line
        shapes.setdefault((len(cells), filled == len(cells)), line)
        row = numerals.row(cells[:stored] + [""] * (stored - len(cells)), line)
        check_costs(row, line)
        store.frombytes(row.tobytes())
        height += 1
        limits.at_most(len(store), limits.CELLS, "cells", line)
        limits.at_most(max(height, stored), limits.VERTICES, "rows or columns", line)
    if not height or not needed:
        raise InputError("There is no data: the table has no costs.", line=table.first_line)
    # Where rows end in a separator, an empty cell in the last place is that, and no forbidden pair.
    trailing = any(length > needed for length, _ in shapes) and (needed, True) not in shapes
    for (length, _), line in shapes.items():
        if length < needed + trailing:
            raise _ragged(line, length - trailing + has_labels, widest_line, needed + has_labels)
    matrix = np.frombuffer(store).reshape(height, stored)
    if needed == stored:
        return matrix, names, []
    narrow = np.frombuffer(store)[: height * needed].reshape(height, needed)
    for index in range(height):
        narrow[index] = matrix[index, :needed]
    return narrow, names, [] if header is not None else ["Skipped the empty columns right of the table."]


def _ragged(line: int, length: int, other_line: int, other_length: int) -> InputError:
    cause = f"This row has {counted(length, 'cell')}, but the one on line {other_line} has {other_length:,}."
    return InputError(cause, line=line)
