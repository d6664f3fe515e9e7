"""Costs from a table with a cell for each pair."""

from array import array
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.formats import limits
from engine.formats.capacities import capacity_in, expand_capacities
from engine.formats.cells import Row, cell_at, filled_length
from engine.formats.frames import cell_texts, numbers
from engine.formats.labels import normalised_name, unique_labels
from engine.formats.numerals import UNCALCULATED, NumberCells, NumberParser
from engine.formats.reading import Found, Plan, Reading
from engine.formats.tables import headings
from engine.formats.tables.records import Records, collect_records, in_batches
from engine.formats.tables.table import Table
from engine.formats.tables.totals import without_summaries
from engine.instances import Costs
from engine.words import count
from engine.work import Work

_LABEL_WORDS = (("no labels", "column labels"), ("row labels", "labels on both sides"))


def read(table: Table, plan: Plan, reading: Reading, work: Work, name: str) -> list[Found]:
    """Return an instance for each value of the instance columns. `name` starts their description."""
    label, groups, capacity = plan.indices("label"), plan.indices("instance"), plan.indices("capacity")
    non_cost = [index for index, role in enumerate(plan.roles) if role != "cost"]
    header = _without(table.header, non_cost) if plan.has_header else None
    # `records` has the text of the label, instance and capacity columns, in that order, for each row.
    matrix, records, has_commas = _read_cells(table, plan, reading, non_cost)
    is_total = np.zeros(len(matrix), bool)
    for instance_column in records.names[len(label) :][: len(groups)]:
        is_total |= instance_column.where(filter(headings.SUMMARY.fullmatch, instance_column.distinct))
    if is_total.any():
        matrix, records = matrix[~is_total], records[~is_total]
    details = _LABEL_WORDS[bool(label)][plan.has_header], "with capacities" * bool(capacity)
    # The top left cell names either what the costs measure or what the rows are.
    corner = table.header[label[0]] if plan.has_header and label else ""
    titles = ("", "", corner) if headings.MEASURE.search(corner) else (headings.noun(corner), "", "")
    found = []
    for instance_name, rows in records.instances(len(label), len(groups), reading).items():
        work.check()
        notices: list[str] = []
        values = matrix[rows] if groups else matrix
        costs, kept = _labelled_costs(values, records[rows], bool(label), header, reading, notices)
        costs = replace(costs, headings=titles)
        if capacity:
            capacities = [*map(capacity_in, kept.names[-1].tolist(), kept.lines.tolist())]
            costs = expand_capacities(costs, capacities, notices)
        description = table.description(name, has_commas, *details)
        found.append(Found(costs, description, tuple(notices), instance_name))
    return found


def _labelled_costs(
    values: Floats,
    records: Records,
    has_row_labels: bool,
    header: list[str] | None,
    reading: Reading,
    notices: list[str],
) -> tuple[Costs, Records]:
    """Return one instance without its rows and columns of totals, and the records of the other rows."""
    row_names = records.names[0].tolist() if has_row_labels else None
    values, kept = without_summaries(values, row_names, records.lines, reading, notices)
    records, row_names = records[kept], row_names and [row_names[index] for index in kept]
    values, kept = without_summaries(values.T, header and header[: values.shape[1]], None, reading, notices)
    values, column_names = values.T, header and [normalised_name(header[index]) for index in kept]
    labels = unique_labels(row_names, "row", notices), unique_labels(column_names, "column", notices)
    return Costs.dense(values, *labels).without_minus_infinity(), records


def _read_cells(
    table: Table, plan: Plan, reading: Reading, non_cost: list[int]
) -> tuple[Floats, Records, bool]:
    """Return the costs, the label, instance and capacity columns, and whether commas mark decimals."""
    named, cells = plan.indices("label", "instance", "capacity"), table.cells
    if (
        plan.has_header == cells.has_header
        and not table.margin
        and (matrix := numbers(cells, non_cost)) is not None
    ):
        lines = range(1 + plan.has_header, 1 + plan.has_header + len(matrix))
        return (
            matrix,
            collect_records([(lines, [cell_texts(cells.arrays[i]) for i in named])], len(named)),
            False,
        )
    cost_cells, names = _cost_cells(table, plan, non_cost), list[Row]()

    def rows() -> Iterator[Row]:
        for line, row in table.rows(plan.has_header):
            names.append(Row(line, [cell_at(row, index) for index in named]))
            yield Row(line, cost_cells(row))

    def all_costs() -> Iterator[NumberCells]:
        return (([line] * len(row), cost_cells(row)) for line, row in table.rows(plan.has_header))

    parser = NumberParser(reading, cells.separator, all_costs)
    header = _without(table.header, non_cost) if plan.has_header else None
    matrix = _parse_rows(rows(), parser, header, len(non_cost), table.lines[0])
    return matrix, collect_records(in_batches(iter(names)), len(named)), parser.has_decimal_commas


def _without(cells: list[str], indices: list[int]) -> list[str]:
    """Return a copy of a row without the cells at these indices, which must be in rising order."""
    kept = cells[:]
    for index in reversed(indices):
        del kept[index : index + 1]
    return kept


def _cost_cells(table: Table, plan: Plan, non_cost: list[int]) -> Callable[[list[str]], list[str]]:
    """Return a function from a row to the text of its costs. The columns `non_cost` hold none."""
    holds_ranks = any(
        each.holds_ranks for each in table.columns(plan.has_header) if each.index not in non_cost
    )
    header = _without(table.header, non_cost) if plan.has_header else []

    def cost_cells(cells: list[str]) -> list[str]:
        costs = _without(cells, non_cost)
        if holds_ranks:
            return [str(headings.rank_in(cell) or cell) for cell in costs]
        if not table.cells.separator and UNCALCULATED in costs:
            # A total need not have been calculated.
            is_total = any(headings.SUMMARY.fullmatch(cell_at(cells, index)) for index in non_cost)
            return [
                "" if is_total or headings.SUMMARY.fullmatch(cell_at(header, index)) else cell
                for index, cell in enumerate(costs)
            ]
        return costs

    return cost_cells


def _parse_rows(
    rows: Iterator[Row], parser: NumberParser, header: list[str] | None, non_cost: int, header_line: int
) -> Floats:
    """Return the matrix, and refuse a short or a long row. Messages also count the `non_cost` other cells."""

    def ragged(line: int, length: int, other_line: int, other_length: int) -> InputError:
        here, there = count(length + non_cost, "cell"), other_length + non_cost
        cause = f"This row has {here}, but the one on line {other_line} has {there:,}."
        return InputError(cause, line=line)

    store, stride, first_line, height = array("d"), 0, 0, 0
    width, widest_line = filled_length(header or []), header_line
    # For each length of row, and whether its last cell is filled, the first such line.
    shapes: dict[tuple[int, bool], int] = {}
    for line, cells in rows:
        if not height:
            stride, first_line = max(len(cells), width), line
        filled = filled_length(cells)
        most, known_from = (stride, first_line) if header is None else (width, header_line)
        if filled > most:
            raise ragged(line, filled, known_from, most)
        if filled > width:
            width, widest_line = filled, line
        shapes.setdefault((len(cells), filled == len(cells)), line)
        store.frombytes(parser.parse_row(cells[:stride] + [""] * (stride - len(cells)), line).tobytes())
        height += 1
        limits.check_count(len(store), limits.CELLS, "cells", line)
        limits.check_count(max(height, stride), limits.VERTICES, "rows or columns", line)
    if not height or not width:
        raise InputError("There is no data: the table has no costs.", line=header_line)
    # Where rows end in a separator, their last empty cell is no forbidden pair.
    trailing = any(length > width for length, _ in shapes) and (width, True) not in shapes
    for (length, _), line in shapes.items():
        if length < width + trailing:
            raise ragged(line, length - trailing, widest_line, width)
    return np.frombuffer(store).reshape(height, stride)[:, :width]
