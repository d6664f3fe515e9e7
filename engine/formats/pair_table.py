"""Costs from a table that lists a row, a column and a cost on each line."""

import re

from engine.errors import InputError
from engine.formats import headings
from engine.formats.cells import filled_length, trimmed
from engine.formats.cost_lists import Pairs
from engine.formats.headings import names_measure
from engine.formats.labels import near_twins, spelling
from engine.formats.numerals import Numerals, is_text, is_whole
from engine.formats.outline import Outline, all_text, mostly_text
from engine.formats.phrases import counted, quoted
from engine.formats.reading import Reading
from engine.instances import Costs
from engine.work import Work

_WIDEST = 30
"""A table with more columns is not searched for the headings of a list."""
_WHOLE_AS_REAL = re.compile(r"([0-9]+)\.0")


def _named_ends(table: Outline) -> list[int]:
    """The two columns whose headings name who does something and what is done, or else none."""
    header = table.sample[0][: table.width] if 3 <= table.width <= _WIDEST else []
    doers, tasks = (
        [at for at, heading in enumerate(header) if role.fullmatch(heading)]
        for role in (headings.DOER, headings.TASK)
    )
    return sorted([doers[0], tasks[0]]) if doers and tasks and all_text(header) else []


def _cost_column(table: Outline, places: list[int]) -> int | None:
    """The only one of these that holds numbers, or the only such one whose heading says so."""
    numeric = [place for place in places if not mostly_text(table.column(place, skip=1))] or places
    measures = [place for place in numeric if names_measure(table.column(place)[0])]
    costs = [place for place in measures if headings.names_cost(table.column(place)[0])]
    return next((found[0] for found in (numeric, measures, costs) if len(found) == 1), None)


def _columns(table: Outline) -> tuple[int, int, int]:
    """Where the row, the column and the cost stand. A running number or a date may come before them."""
    header = table.sample[0]
    if ends := _named_ends(table):
        cost = _cost_column(table, [place for place in range(table.width) if place not in ends])
        if cost is None:
            raise InputError(
                f"This looks like a list of {quoted(header[ends[0]])} and {quoted(header[ends[1]])}, but no "
                "one column is its cost. Head that column “cost”, or set the layout to matrix.",
                line=table.first_line,
            )
        return ends[0], ends[1], cost
    first = 0
    while first < min(table.width - 3, len(header)) and headings.RECORD.fullmatch(header[first]):
        if not header[first] and mostly_text(table.column(first)):
            break  # These are a matrix's row labels, and no index.
        first += 1
    places = [first, first + 1, first + 2]
    cost = _cost_column(table, places)
    cost = places[2] if cost is None else cost
    row, column = (place for place in places if place != cost)
    return (column, row, cost) if table.column(column)[0].lower() == "row" else (row, column, cost)


def _name(cell: str) -> str:
    """A data frame writes the id 7 as 7.0 once its column has a gap."""
    return match[1] if cell.endswith(".0") and (match := _WHOLE_AS_REAL.fullmatch(cell)) else spelling(cell)


def _has_header(table: Outline) -> bool:
    """A first row whose names come again is a pair with a faulty cost."""
    *ends, cost = (table.column(place) for place in _columns(table))
    return is_text(cost[0]) and not any(end[0] in end[1:] for end in ends)


def is_list(table: Outline, reading: Reading) -> bool:
    if reading.labels in ("rows", "both") or table.width < 3:
        return False
    places = _columns(table)
    if _named_ends(table) and reading.labels != "none" and _has_header(table):
        return True
    header = [table.column(place)[0] for place in places]
    headed = all(map(is_text, header)) and _has_header(table)
    rows, columns, costs = (table.column(place, skip=headed) for place in places)
    if not all(header[:2]) or (table.width > 3 and not headed):
        return False
    named_cost = headed and names_measure(header[2]) and not any(map(names_measure, header[:2]))
    rest = table.sample[0][max(places) + 1 : table.width]
    rest += filter(None, table.sample[0][: min(places)])
    if mostly_text(columns) and not mostly_text(costs):
        only_cost = headings.names_cost(header[2]) and not any(map(headings.names_cost, rest))
        return not rest or only_cost or (named_cost and not any(map(names_measure, rest)))
    if reading.labels == "none" or not all(is_whole(_name(cell)) or is_text(cell) for cell in rows + columns):
        return False
    named_ends = headed and bool(headings.ENDS.fullmatch(",".join(header[:2])))
    if (named_cost and named_ends) or ((named_cost or named_ends) and not rest):
        return True
    if rest and not named_cost:
        return False
    repeats = len(set(rows)) < len(rows) and len(set(columns)) < len(columns)
    distinct = len(set(zip(rows, columns, strict=True))) == len(rows)
    if repeats and distinct and (headed or mostly_text(rows)) and reading.labels == "auto":
        raise InputError(
            "This could be a matrix, or a list of row, column and cost. Set the layout to matrix or list.",
            line=table.first_line,
        )
    return False


def read_list(table: Outline, reading: Reading, work: Work) -> tuple[Costs, str, Numerals, list[str]]:
    """The costs, their layout in words, how their numbers were read, and notices."""
    row_at, column_at, cost_at = _columns(table)
    headed = _has_header(table) if reading.labels == "auto" else reading.labels in ("columns", "both")
    needed = max(row_at, column_at, cost_at) + 1
    header = trimmed(table.sample[0]) if headed else []
    ignored = [name for at, name in enumerate(header) if name and at not in (row_at, column_at, cost_at)]
    notices = [f"Ignored the column {quoted(heading)}." for heading in ignored[:10]]
    numerals = Numerals(
        reading.decimal,
        table.cells.separator,
        lambda: ((line, cells[cost_at : cost_at + 1]) for line, cells in table.rows(headed)),
    )
    rows: dict[str, int] = {}
    columns: dict[str, int] = {}
    pairs = Pairs()
    summaries = []
    for line, cells in table.rows(headed):
        if len(cells) < needed or filled_length(cells) > max(needed, len(header)):
            found = counted(filled_length(cells), "cell")
            raise InputError(f"A list has a row, a column and a cost, but this row has {found}.", line=line)
        row, column = _name(cells[row_at]), _name(cells[column_at])
        known = row in rows and column in columns
        if not known and (headings.SUMMARY.fullmatch(row) or headings.SUMMARY.fullmatch(column)):
            summaries.append(line)
        elif row and column:
            cost = numerals.one(cells[cost_at], line)
            pairs.add(rows.setdefault(row, len(rows)), columns.setdefault(column, len(columns)), cost, line)
        else:
            raise InputError("The name of the row or of the column is missing.", line=line)
    costs, repeats = pairs.costs((len(rows), len(columns)), work, tuple(rows), tuple(columns))
    if summaries:
        notices.append(f"Left out {counted(len(summaries), 'row')} of totals, from line {summaries[0]}.")
    notices += repeats + near_twins(rows) + near_twins(columns)
    return costs, "a list of row, column and cost", numerals, notices
