"""Costs from a table: a matrix with or without labels, or a list of row, column and cost."""

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.formats import limits
from engine.formats.cells import Row, filled_length
from engine.formats.cost_lists import Pairs, check_costs
from engine.formats.numerals import Numerals, is_text, is_whole
from engine.formats.outline import Outline, all_text
from engine.formats.phrases import counted, quoted
from engine.formats.reading import Found, Reading
from engine.instances import Costs

CHOICES = ("layout", "labels", "separator", "decimal")

_COST_WORD = re.compile(
    r"\b(costs?|weights?|values?|dist(ances?)?|times?|durations?|prices?|profits?|scores?"
    r"|km|minutes|kosten|co[uû]t)\b",
    re.IGNORECASE,
)
_END_WORDS = re.compile(
    r"rows?,col(umn)?s?|i,j|u,v|from,to|source,target|left,right|(.*[ _]id),(.*[ _]id)", re.IGNORECASE
)
_CORNER_WORD = re.compile(
    r"(id|name|label|index|row|from|driver|worker|agent|person|employee|vehicle|truck|machine|job|task|cost)s?"
    r"|#|no\.?|.*[ _]id|unnamed: 0|.*\\.*|\D+/\D+",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"(grand |row |column )?(totals?|sums?|summe|gesamt):?", re.IGNORECASE)
_LABEL_WORDS = {
    (False, False): "no labels",
    (True, False): "row labels",
    (False, True): "column labels",
    (True, True): "labels on both sides",
}


def read_costs(table: Outline, reading: Reading, name: str = "Table") -> Found:
    is_list = reading.layout == "list" or (reading.layout == "auto" and _is_list(table, reading))
    costs, shape, numerals, notices = (_read_list if is_list else _read_matrix)(table, reading)
    parts = [name, table.cells.description, "decimal commas" if numerals.has_decimal_commas else "", shape]
    choices = CHOICES if table.cells.separator else ("layout", "labels", "decimal")
    return Found(costs, ", ".join(filter(None, parts)), (*table.notices, *notices), choices=choices)


def _label(cell: str) -> str:
    """The same name gives the same label, however it was typed."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def _list_columns(table: Outline) -> tuple[int, int, int]:
    """Where the row, the column and the cost stand. A data frame's index may come before them."""
    first = int(table.width == 4 and not table.sample[0][0])
    places = [first, first + 1, first + 2]
    numeric = [place for place in places if not any(map(is_text, table.column(place, skip=1)))]
    named = [place for place in numeric if _names_cost(table.column(place)[0])]
    cost = next((found[0] for found in (numeric, named) if len(found) == 1), places[2])
    row, column = (place for place in places if place != cost)
    return row, column, cost


def _names_cost(heading: str) -> bool:
    return bool(_COST_WORD.search(heading.replace("_", " ")))


def _is_list(table: Outline, reading: Reading) -> bool:
    if reading.labels in ("rows", "both") or table.width != 3 + (table.width == 4 and not table.sample[0][0]):
        return False
    row, column, cost = _list_columns(table)
    headings = [table.column(place)[0] for place in (row, column, cost)]
    headed = all(map(is_text, headings))
    if not headed and (table.width == 4 or not all(headings[:2])):
        return False
    rows, columns = (table.column(place, skip=headed) for place in (row, column))
    if not (rows and all(rows) and all(columns)):
        return False
    if 2 * sum(map(is_text, columns)) > len(columns) and not all_text(table.column(cost, skip=headed)):
        return True
    if reading.labels == "none" or not all(is_whole(cell) or is_text(cell) for cell in rows + columns):
        return False
    if headed and _names_cost(headings[2]) and not any(map(_names_cost, headings[:2])):
        return True
    if headed and _END_WORDS.fullmatch(",".join(headings[:2])):
        return True
    repeats = len(set(rows)) < len(rows) and len(set(columns)) < len(columns)
    distinct = len(set(zip(rows, columns, strict=True))) == len(rows)
    if repeats and distinct and (headed or all_text(rows)) and reading.labels == "auto":
        raise InputError(
            "This could be a matrix, or a list of row, column and cost. Set the layout to matrix or list.",
            line=table.first_line,
        )
    return False


def _read_list(table: Outline, reading: Reading) -> tuple[Costs, str, Numerals, list[str]]:
    row_at, column_at, cost_at = _list_columns(table)
    width = max(row_at, column_at, cost_at) + 1
    automatic = reading.labels == "auto"
    headed = is_text(table.column(cost_at)[0]) if automatic else reading.labels in ("columns", "both")
    numerals = Numerals(
        reading.decimal,
        table.cells.separator,
        lambda: ((line, cells[cost_at : cost_at + 1]) for line, cells in table.rows(headed)),
    )
    rows: dict[str, int] = {}
    columns: dict[str, int] = {}
    pairs = Pairs()
    for line, cells in table.rows(headed):
        if len(cells) < width or filled_length(cells) > width:
            found = counted(filled_length(cells), "cell")
            raise InputError(f"A list has a row, a column and a cost, but this row has {found}.", line=line)
        row, column = _label(cells[row_at]), _label(cells[column_at])
        if not (row and column):
            raise InputError("The name of the row or of the column is missing.", line=line)
        cost = numerals.one(cells[cost_at], line)
        pairs.add(rows.setdefault(row, len(rows)), columns.setdefault(column, len(columns)), cost, line)
    costs, notices = pairs.costs((len(rows), len(columns)), tuple(rows), tuple(columns))
    return costs, "a list of row, column and cost", numerals, notices


def _counts_up(cells: list[str]) -> bool:
    return any(cells == [str(start + step) for step in range(len(cells))] for start in (0, 1)) and bool(cells)


def _rises(cells: list[str]) -> bool:
    if len(cells) < 2 or not all(is_whole(cell) and len(cell) < 19 for cell in cells):
        return False
    return all(int(low) < int(high) for low, high in pairwise(cells))


def _mostly_text(cells: list[str]) -> bool:
    return 2 * sum(map(is_text, cells[:200])) > sum(map(bool, cells[:200]))


def _pattern(label: str) -> str:
    """Labels of one series share it: `job 1` and `job 2`, or `a` and `b`."""
    return re.sub(r"\d+|\b[^\W\d](?![^\W\d])", "*", label)


def _numbers_are_labels(
    corner: str, numbers: list[str], siblings: list[str], table: Outline, side: str
) -> bool:
    """Whether the numbers that follow a corner of text are labels, and not that corner's own costs."""
    if not all(map(is_whole, numbers)) or len(set(numbers)) < len(numbers):
        return False
    if siblings and _pattern(corner) in map(_pattern, siblings):
        return False
    if _CORNER_WORD.fullmatch(corner):
        return True
    if not _rises(numbers) or (table.complete and len(numbers) == len(siblings) + 1):
        return False
    if len(numbers) >= 8 or (len(numbers) >= 3 and len(set(map(_pattern, siblings))) == 1 < len(siblings)):
        return True
    if len(numbers) == 2 and not (_counts_up(numbers) and len(siblings) == 2):
        return False
    other = "rows" if side == "row" else "columns"
    raise InputError(
        f"The first {side} could hold labels, or the costs of {quoted(corner)}. "
        f"Set the labels to both or {other}.",
        line=table.first_line,
    )


def _lacks_corner(table: Outline) -> bool:
    """R and pandas can write a header that starts above the second column."""
    first, *rest = table.sample
    if not rest or not first[0] or filled_length(first) != table.width - 1 or len(first) != len(rest[0]) - 1:
        return False
    left = table.column(0, skip=1)
    named = [_mostly_text(cells) for cells in (first, left)]
    if not named[0] and not (table.cells.separator == " " and _counts_up(first)):
        return False
    return named[1] or _counts_up(left)


def _labelled_sides(table: Outline) -> tuple[bool, bool]:
    """Whether the rows, and the columns, have labels."""
    if _lacks_corner(table):
        return True, True
    corner, *top = table.sample[0][: table.width]
    left = table.column(0, skip=1)
    top_named, left_named = _mostly_text(top), _mostly_text(left)
    if not top or not left:
        return bool(top) and is_text(corner) and not top_named, not top and is_text(corner)
    if not corner:
        both = top_named or left_named or (_counts_up(top) and _counts_up(left))
        return both, both
    if top_named and left_named:
        return True, True
    if left_named:
        half_named = all(top) and 2 * sum(map(is_text, top)) >= len(top)
        return True, half_named or (is_text(corner) and _numbers_are_labels(corner, top, left, table, "row"))
    if top_named:
        return is_text(corner) and _numbers_are_labels(corner, left, top, table, "column"), True
    both = is_text(corner) and bool(_CORNER_WORD.fullmatch(corner) or (_counts_up(top) and _counts_up(left)))
    return both, both


def _read_matrix(table: Outline, reading: Reading) -> tuple[Costs, str, Numerals, list[str]]:
    if reading.labels == "auto":
        has_rows, has_columns = _labelled_sides(table)
    else:
        has_rows, has_columns = reading.labels in ("rows", "both"), reading.labels in ("columns", "both")
    header = table.sample[0][has_rows and not _lacks_corner(table) :] if has_columns else None

    def values() -> Iterator[Row]:
        return (Row(line, cells[has_rows:]) for line, cells in table.rows(has_columns))

    numerals = Numerals(reading.decimal, table.cells.separator, values)
    matrix, names, notices = _read_body(table, numerals, header, has_rows)
    row_labels = list(map(_label, names)) if has_rows else None
    column_labels = None if header is None else list(map(_label, header[: matrix.shape[1]]))
    if row_labels and len(row_labels) > 1 and _TOTAL.fullmatch(row_labels[-1]):
        notices.append(f"Left out the last row, {quoted(row_labels.pop())}.")
        matrix = matrix[:-1]
    if column_labels and len(column_labels) > 1 and _TOTAL.fullmatch(column_labels[-1]):
        notices.append(f"Left out the last column, {quoted(column_labels.pop())}.")
        matrix = matrix[:, :-1]
    if reading.labels == "auto" and not has_columns:
        notices += _doubts(table)
    labels = _distinct(row_labels, "row", notices), _distinct(column_labels, "column", notices)
    return Costs.dense(matrix, *labels), _LABEL_WORDS[has_rows, has_columns], numerals, notices


def _doubts(table: Outline) -> list[str]:
    top, left = table.sample[0][: table.width], table.column(0, skip=1)
    if not top[0] and _rises(top[1:]) and _rises(left):
        return ["The first row and column were read as costs. If they are labels, set the labels to both."]
    if len(top) > 3 and top[0] == "0" and _counts_up(top):
        return ["The first row was read as costs. If it numbers the columns, set the labels to columns."]
    return []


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


def _distinct(labels: list[str] | None, side: str, notices: list[str]) -> tuple[str, ...] | None:
    """Duals are kept by label, so no two may be equal: a second Smith becomes `Smith (2)`."""
    if labels is None:
        return None
    taken = set(labels)
    seen: Counter[str] = Counter()
    result, renamed = [], []
    for label in labels:
        seen[label] += 1
        if seen[label] > 1 or not label:
            while (name := f"{label or 'unnamed'} ({seen[label]})") in taken:
                seen[label] += 1
            taken.add(name)
            renamed.append(name)
            label = name
        result.append(label)
    if renamed:
        count = counted(len(renamed), f"repeated or missing {side} label")
        notices.append(f"Numbered {count}, such as {quoted(renamed[0])}.")
    return tuple(result)
