"""Costs from a table with a cell for each pair."""

from array import array
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.formats import limits
from engine.formats.capacities import capacity_in, seated
from engine.formats.cells import Row, filled_length
from engine.formats.cost_lists import check_costs
from engine.formats.labels import distinct, spelling
from engine.formats.numerals import UNCALCULATED, Numerals
from engine.formats.reading import Found, Reading
from engine.formats.tables import headings
from engine.formats.tables.columns import rises
from engine.formats.tables.outline import Outline
from engine.formats.tables.parts import Parts
from engine.formats.tables.plan import Plan
from engine.formats.tables.totals import without_totals
from engine.formats.tables.wording import described, table_notices
from engine.instances import Costs
from engine.words import count
from engine.work import Work

_LABEL_WORDS = {
    (False, False): "no labels",
    (True, False): "row labels",
    (False, True): "column labels",
    (True, True): "labels on both sides",
}


def read(table: Outline, plan: Plan, reading: Reading, work: Work, name: str) -> list[Found]:
    aside = sorted((at for at, role in plan.roles.items() if role != "cost"), reverse=True)
    label = next(iter(plan.places("label")), None)

    def costs_in(cells: list[str]) -> list[str]:
        kept = cells[:]
        for at in aside:
            del kept[at : at + 1]
        return kept

    header = costs_in(table.sample[0]) if plan.headed else None
    numerals = Numerals(
        reading,
        table.cells.separator,
        lambda: (Row(line, costs_in(cells)) for line, cells in table.rows(plan.headed)),
    )
    parts, names, owners = Parts(table, plan, reading), [], array("q")
    limited = plan.places("capacity")[:1]
    capacities: list[tuple[str, int]] = []

    def rows() -> Iterator[Row]:
        for part, line, cells in parts.rows():
            owners.append(part)
            names.append(spelling(cells[label]) if label is not None and label < len(cells) else "")
            capacities.extend(("".join(cells[at : at + 1]), line) for at in limited)
            if headings.CAPACITY.fullmatch(names[-1]) and reading.totals != "keep":
                raise InputError("Capacities stand in a column, beside the rows that have them.", line=line)
            values = costs_in(cells)
            if not table.cells.separator and UNCALCULATED in values:
                titles = [*(header or ()), *[""] * len(values)]
                totals = [
                    headings.SUMMARY.fullmatch(names[-1]) or headings.SUMMARY.fullmatch(title)
                    for title in titles
                ]
                values = ["" if total else cell for cell, total in zip(values, totals, strict=False)]
            yield Row(line, values)

    matrix, notices = _read_body(rows(), numerals, header, len(aside), table.first_line)
    notices += table_notices(table, plan)
    top, left = table.sample[0][: table.width], table.column(0, skip=1)
    if not plan.headed and reading.labels == "auto" and not top[0] and rises(top[1:]) and rises(left):
        notices.append(
            "The first row and column were read as costs. If they are labels, set the labels to both."
        )
    description = described(name, table, numerals, _LABEL_WORDS[label is not None, plan.headed])
    description += ", with capacities" * bool(limited)
    column_names = None if header is None else list(map(spelling, header[: matrix.shape[1]]))
    corner = table.sample[0][label] if plan.headed and label is not None else ""
    measure = corner if headings.MEASURE.search(corner) else ""
    titles = "" if measure else headings.noun(corner), "", measure
    order = np.argsort(owners, kind="stable")
    members: list[Ints] = np.split(order, np.cumsum(np.bincount(owners, minlength=len(parts.names)))[:-1])
    found = []
    for part, own in zip(parts.names, members, strict=True):
        work.check()
        row_names = None if label is None else [names[at] for at in own]
        costs, kept, said = _labelled(
            matrix if len(members) == 1 else matrix[own], row_names, column_names, reading
        )
        costs = replace(costs, headings=titles)
        if limited:
            costs = seated(costs, [capacity_in(*capacities[at]) for at in own[kept]], said)
        found.append(Found(costs, description, (*notices, *said), part))
    return found


def _labelled(
    matrix: Floats, rows: list[str] | None, columns: list[str] | None, reading: Reading
) -> tuple[Costs, Ints, list[str]]:
    """The costs, which of the rows they kept, and notices."""
    notices: list[str] = []
    kept = np.arange(len(matrix))
    if rows:
        kept, notices = without_totals(matrix, rows, "row", reading)
        matrix, rows = matrix[kept] if len(kept) < len(rows) else matrix, [rows[at] for at in kept]
    if columns:
        across, said = without_totals(matrix.T, columns, "column", reading)
        matrix = matrix[:, across] if len(across) < len(columns) else matrix
        columns, notices = [columns[at] for at in across], notices + said
    labels = distinct(rows, "row", notices), distinct(columns, "column", notices)
    return Costs.dense(matrix, *labels), kept, notices


def _read_body(
    rows: Iterator[Row], numerals: Numerals, header: list[str] | None, aside: int, top_line: int
) -> tuple[Floats, list[str]]:
    """The matrix and notices. Each row has had so many cells set `aside`, which messages count in."""
    store = array("d")
    stored = first_line = height = 0
    needed, widest_line = filled_length(header or []), top_line
    shapes: dict[tuple[int, bool], int] = {}
    for line, cells in rows:
        if not height:
            stored, first_line = max(len(cells), needed), line
        filled = filled_length(cells)
        most, known = (stored, first_line) if header is None else (needed, top_line)
        if filled > most:
            raise _ragged(line, filled + aside, known, most + aside)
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
        raise InputError("There is no data: the table has no costs.", line=top_line)
    # Where rows end in a separator, an empty cell in the last place is that, and no forbidden pair.
    trailing = any(length > needed for length, _ in shapes) and (needed, True) not in shapes
    for (length, _), line in shapes.items():
        if length < needed + trailing:
            raise _ragged(line, length - trailing + aside, widest_line, needed + aside)
    matrix = np.frombuffer(store).reshape(height, stored)
    if needed == stored:
        return matrix, []
    narrow = np.frombuffer(store)[: height * needed].reshape(height, needed)
    for index in range(height):
        narrow[index] = matrix[index, :needed]
    return narrow, [] if header is not None else ["Skipped the empty columns right of the table."]


def _ragged(line: int, length: int, other_line: int, other_length: int) -> InputError:
    cause = f"This row has {count(length, 'cell')}, but the one on line {other_line} has {other_length:,}."
    return InputError(cause, line=line)
