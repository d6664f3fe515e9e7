"""Costs from a table that lists a pair on each line, or a row's choices in order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from engine.errors import InputError
from engine.formats.capacities import capacity_in, seated
from engine.formats.cells import filled_length
from engine.formats.cost_lists import Pairs
from engine.formats.labels import near_twins, spelling
from engine.formats.numerals import UNCALCULATED, Numerals
from engine.formats.reading import Found, Reading
from engine.formats.tables import headings
from engine.formats.tables.outline import Outline
from engine.formats.tables.parts import Parts
from engine.formats.tables.plan import Plan
from engine.formats.tables.totals import ask_if_total, is_statistic
from engine.formats.tables.wording import described, table_notices
from engine.words import count, quoted
from engine.work import Work

_WHOLE_AS_REAL = re.compile(r"([0-9]+)\.0")

ListedPair = tuple[int, int, str, str, str]
"""An instance's number, a line, and on it the names of a row and a column and the text of their cost."""


@dataclass
class _Gathered:
    """One instance's pairs so far."""

    rows: dict[str, int] = field(default_factory=dict)
    columns: dict[str, int] = field(default_factory=dict)
    pairs: Pairs = field(default_factory=Pairs)
    totals: list[ListedPair] = field(default_factory=list)


def read(table: Outline, plan: Plan, reading: Reading, work: Work, name: str) -> list[Found]:
    parts, listed = Parts(table, plan, reading), plan.layout == "list"
    cost_at = plan.places("cost")[0] if listed else 0
    numerals = Numerals(
        reading,
        table.cells.separator,
        lambda: ((line, cells[cost_at : cost_at + 1]) for line, cells in table.rows(plan.headed)),
    )
    gathered = [_Gathered() for _ in parts.names]
    for entry in (_listed if listed else _ranked)(table, plan, parts):
        part, line, row, column, cost = entry
        own = gathered[part]
        known = (row in own.rows and column in own.columns) or reading.totals == "keep"
        if not known and (_is_total(row) or _is_total(column)):
            own.totals.append(entry)
        elif row and column:
            ends = own.rows.setdefault(row, len(own.rows)), own.columns.setdefault(column, len(own.columns))
            own.pairs.add(*ends, numerals.one(cost, line), line)
        else:
            raise InputError("The name of the row or of the column is missing.", line=line)
    header = [*(table.sample[0] if plan.headed else ()), *[""] * table.width]
    row_title, column_title = (
        headings.noun(header[at])
        for at in (plan.places("row") + plan.places("column") if listed else plan.places("label") * 2)
    )
    titles = (row_title, column_title, header[cost_at]) if listed else (row_title, "choice", "rank")
    if listed and row_title == column_title:
        titles = "", "", titles[2]
    shape = "a list of row, column and cost" if listed else "choices in order, with the rank as the cost"
    capacities = _capacities(plan, parts, gathered) if plan.places("capacity") else {}
    found: list[Found] = []
    for part_name, own in zip(parts.names, gathered, strict=True):
        costs, notices = own.pairs.costs(
            (len(own.rows), len(own.columns)), work, tuple(own.rows), tuple(own.columns)
        )
        if own.totals:
            _check_totals(own, numerals, reading)
            notices.append(
                f"Left out {count(len(own.totals), 'row')} of totals, from line {own.totals[0][1]}."
            )
        notices = table_notices(table, plan) + notices + near_twins(own.rows) + near_twins(own.columns)
        costs = replace(costs, headings=titles)
        if capacities:
            costs = seated(costs, [capacities[len(found), row][0] for row in own.rows], notices)
        description = described(name, table, numerals, shape) + ", with capacities" * bool(capacities)
        found.append(Found(costs, description, tuple(notices), part_name))
    return found


def _capacities(
    plan: Plan, parts: Parts, gathered: list[_Gathered]
) -> dict[tuple[int, str], tuple[int, int]]:
    """By instance and row, each with the line that first gives it. A row's other lines may leave it out."""
    found: dict[tuple[int, str], tuple[int, int]] = {}
    first_lines: dict[tuple[int, str], int] = {}
    [row_at, *_], [capacity_at, *_] = plan.places("row") or plan.places("label"), plan.places("capacity")
    for part, line, cells in parts.rows():
        row, cell = _name(cells[row_at]), "".join(cells[capacity_at : capacity_at + 1])
        if row in gathered[part].rows:
            first_lines.setdefault((part, row), line)
        if cell.strip() and row in gathered[part].rows:
            capacity = capacity_in(cell, line)
            known, where = found.setdefault((part, row), (capacity, line))
            if known != capacity:
                cause = f"{quoted(row)} has two capacities: {known} on line {where}, then {capacity}."
                raise InputError(cause, line=line)
    for key, line in first_lines.items():
        if key not in found:
            raise InputError(f"{quoted(key[1])} has no capacity.", line=line)
    return found


@lru_cache(maxsize=1 << 14)
def _name(cell: str) -> str:
    """A data frame writes the id 7 as 7.0 once its column has a gap."""
    return match[1] if (match := _WHOLE_AS_REAL.fullmatch(cell.strip())) else spelling(cell)


@lru_cache(maxsize=1 << 14)
def _is_total(name: str) -> bool:
    return bool(headings.SUMMARY.fullmatch(name))


def _listed(table: Outline, plan: Plan, parts: Parts) -> Iterator[ListedPair]:
    for role in "row", "column", "cost":
        if len(plan.places(role)) != 1:
            raise InputError(f"In a list, just one column has the role “{role}”.")
    [row_at], [column_at], [cost_at] = plan.places("row"), plan.places("column"), plan.places("cost")
    needed = max(row_at, column_at, cost_at) + 1
    most = max(needed, filled_length(table.sample[0]), max(plan.roles) + 1)
    for part, line, cells in parts.rows():
        if len(cells) < needed or (len(cells) > most and filled_length(cells) > most):
            found = count(filled_length(cells), "cell")
            raise InputError(f"A list has a row, a column and a cost, but this row has {found}.", line=line)
        yield part, line, _name(cells[row_at]), _name(cells[column_at]), cells[cost_at]


def _ranked(table: Outline, plan: Plan, parts: Parts) -> Iterator[ListedPair]:
    [label, *_], seen = plan.places("label"), set()
    for part, line, cells in parts.rows():
        row = _name(cells[label]) if label < len(cells) else ""
        wanted = [_name(cell) for at, cell in enumerate(cells) if plan.roles.get(at, "column") == "column"]
        if (part, row) in seen or not any(wanted):
            raise InputError(
                f"{quoted(row)} has {'two lines of choices' if any(wanted) else 'no choice'}.", line=line
            )
        seen.add((part, row))
        yield from ((part, line, row, column, str(rank)) for rank, column in enumerate(wanted, 1) if column)


def _check_totals(own: _Gathered, numerals: Numerals, reading: Reading) -> None:
    """A line that pairs `Total` with a real name is that name's total, if its number says so."""
    *ends, values, _ = own.pairs.columns()
    for _, line, row, column, cost in own.totals[:100]:
        for side, places, name, other in ("row", own.columns, column, row), ("column", own.rows, row, column):
            if name in places and cost != UNCALCULATED:
                others = values[ends[side == "row"] == places[name], None]
                if not is_statistic(np.array([numerals.one(cost, line)]), others):
                    ask_if_total(other, side, reading)
