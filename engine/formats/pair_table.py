"""Costs from a table that lists a row, a column and a cost on each line."""

import re

from engine.errors import InputError
from engine.formats.cells import filled_length
from engine.formats.cost_lists import Pairs
from engine.formats.labels import TOTAL, near_twins, spelling
from engine.formats.numerals import Numerals, is_text, is_whole
from engine.formats.outline import Outline, mostly_text
from engine.formats.phrases import counted, quoted
from engine.formats.reading import Reading
from engine.instances import Costs

_COST_WORD = re.compile(
    r"\b(costs?|weights?|values?|dist(ances?)?|times?|durations?|prices?|profits?|scores?"
    r"|km|minutes|kosten|co[uû]t)\b",
    re.IGNORECASE,
)
_END_WORDS = re.compile(
    r"rows?,col(umn)?s?|i,j|u,v|from,to|source,target|left,right|(.*[ _]id),(.*[ _]id)", re.IGNORECASE
)


def _names_cost(heading: str) -> bool:
    return bool(_COST_WORD.search(heading.replace("_", " ")))


def _columns(table: Outline) -> tuple[int, int, int]:
    """Where the row, the column and the cost stand. A data frame's index may come before them."""
    first = int(table.width > 3 and not table.sample[0][0])
    places = [first, first + 1, first + 2]
    numeric = [place for place in places if not mostly_text(table.column(place, skip=1))]
    named = [place for place in numeric if _names_cost(table.column(place)[0])]
    cost = next((found[0] for found in (numeric, named) if len(found) == 1), places[2])
    row, column = (place for place in places if place != cost)
    return (column, row, cost) if table.column(column)[0].lower() == "row" else (row, column, cost)


def _has_header(table: Outline) -> bool:
    """A first row whose names come again is a pair with a faulty cost."""
    *ends, cost = (table.column(place) for place in _columns(table))
    return is_text(cost[0]) and not any(end[0] in end[1:] for end in ends)


def is_list(table: Outline, reading: Reading) -> bool:
    if reading.labels in ("rows", "both") or table.width < 3:
        return False
    places = _columns(table)
    headings = [table.column(place)[0] for place in places]
    headed = all(map(is_text, headings)) and _has_header(table)
    rows, columns, costs = (table.column(place, skip=headed) for place in places)
    wider = table.width > max(places) + 1
    if not all(headings[:2]) or (table.width > 3 and not headed):
        return False
    if mostly_text(columns) and not mostly_text(costs):
        return not wider or (
            _names_cost(headings[2]) and not any(map(_names_cost, table.sample[0][max(places) + 1 :]))
        )
    if (
        wider
        or reading.labels == "none"
        or not all(is_whole(cell) or is_text(cell) for cell in rows + columns)
    ):
        return False
    if headed and _names_cost(headings[2]) and not any(map(_names_cost, headings[:2])):
        return True
    if headed and _END_WORDS.fullmatch(",".join(headings[:2])):
        return True
    repeats = len(set(rows)) < len(rows) and len(set(columns)) < len(columns)
    distinct = len(set(zip(rows, columns, strict=True))) == len(rows)
    if repeats and distinct and (headed or mostly_text(rows)) and reading.labels == "auto":
        raise InputError(
            "This could be a matrix, or a list of row, column and cost. Set the layout to matrix or list.",
            line=table.first_line,
        )
    return False


def read_list(table: Outline, reading: Reading) -> tuple[Costs, str, Numerals, list[str]]:
    """The costs, their layout in words, how their numbers were read, and notices."""
    row_at, column_at, cost_at = _columns(table)
    headed = _has_header(table) if reading.labels == "auto" else reading.labels in ("columns", "both")
    needed = max(row_at, column_at, cost_at) + 1
    ignored = table.sample[0][needed : filled_length(table.sample[0])] if headed else []
    notices = [f"Ignored the column {quoted(heading)}." for heading in ignored[:10]]
    numerals = Numerals(
        reading.decimal,
        table.cells.separator,
        lambda: ((line, cells[cost_at : cost_at + 1]) for line, cells in table.rows(headed)),
    )
    rows: dict[str, int] = {}
    columns: dict[str, int] = {}
    pairs = Pairs()
    for line, cells in table.rows(headed):
        if len(cells) < needed or filled_length(cells) > needed + len(ignored):
            found = counted(filled_length(cells), "cell")
            raise InputError(f"A list has a row, a column and a cost, but this row has {found}.", line=line)
        row, column = spelling(cells[row_at]), spelling(cells[column_at])
        if row and column:
            cost = numerals.one(cells[cost_at], line)
            pairs.add(rows.setdefault(row, len(rows)), columns.setdefault(column, len(columns)), cost, line)
        elif TOTAL.fullmatch(row + column):
            notices.append(f"Left out the row {quoted(row + column)} on line {line}.")
        else:
            raise InputError("The name of the row or of the column is missing.", line=line)
    costs, repeats = pairs.costs((len(rows), len(columns)), tuple(rows), tuple(columns))
    notices += repeats + near_twins(rows) + near_twins(columns)
    return costs, "a list of row, column and cost", numerals, notices
