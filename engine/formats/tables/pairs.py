"""Costs from a table that lists a pair on each line, or a row's choices in order."""

from collections.abc import Iterator
from dataclasses import replace

from engine.errors import InputError
from engine.formats.capacities import expand_capacities, listed_capacities
from engine.formats.cells import Row, cell_at
from engine.formats.cost_lists import listed_costs
from engine.formats.labels import normalised_name, similar_names_notice
from engine.formats.reading import Found, Plan, Reading
from engine.formats.tables import headings
from engine.formats.tables.records import (
    Batch,
    batches,
    collect_records,
    find_missing,
    in_batches,
    number_parser,
)
from engine.formats.tables.table import Table
from engine.formats.tables.totals import without_totals
from engine.words import quoted
from engine.work import Work


def read(table: Table, plan: Plan, reading: Reading, work: Work, name: str) -> list[Found]:
    """Return an instance for each value of the instance columns. `name` starts their description."""
    is_list, groups, capacity = plan.layout == "list", plan.indices("instance"), plan.indices("capacity")
    if not is_list and not plan.indices("label"):
        raise InputError("No column names the rows. Give one the role “label”.")

    def source() -> Iterator[Batch]:
        indices = plan.indices("row", "column", "instance", "capacity", "cost")
        return batches(table, plan.has_header, indices) if is_list else in_batches(_ranked_pairs(table, plan))

    parser, notices = number_parser(table, reading, source, 1), list[str]()
    records = without_totals(
        collect_records(source(), 2 + len(groups + capacity), parser), 2, reading, notices
    )
    rows, columns = records.names[:2]
    records.refuse(rows.where([""]) | columns.where([""]), "The name of the row or of the column is missing.")
    is_missing = find_missing(records, 0, reading, notices) | find_missing(records, 1, reading, notices)
    records = records[~is_missing] if is_missing.any() else records
    shape = "a list of row, column and cost" if is_list else "choices in order, with the rank as the cost"
    description = table.description(name, parser.has_decimal_commas, shape, "with capacities" * len(capacity))
    found = []
    for part, members in records.instances(2, len(groups), reading).items():
        own = records[members] if groups else records
        rows, columns = own.names[:2]
        labels = tuple(rows.distinct), tuple(columns.distinct)
        size = len(labels[0]), len(labels[1])
        costs, said = listed_costs(size, rows.codes, columns.codes, own.numbers[0], work, own.lines, *labels)
        said += similar_names_notice(labels[0]) + similar_names_notice(labels[1])
        costs = replace(costs, headings=_nouns(table, plan))
        if capacity:
            costs = expand_capacities(costs, listed_capacities(rows, own.names[-1], own.lines), said)
        found.append(Found(costs, description, (*notices, *said), part))
    return found


def _nouns(table: Table, plan: Plan) -> tuple[str, str, str]:
    """Return what the header calls a row, a column and a cost, or "" where it does not say."""
    header = table.header if plan.has_header else [""] * table.width
    if plan.layout == "choices":
        return headings.noun(header[plan.indices("label")[0]]), "choice", "rank"
    row, column, cost = (cell_at(header, index) for index in plan.indices("row", "column", "cost"))
    row, column = headings.noun(row), headings.noun(column)
    return (row, column, cost) if row != column else ("", "", cost)


def _ranked_pairs(table: Table, plan: Plan) -> Iterator[Row]:
    """Yield each choice as a line of a list. Its cost is the rank in its heading, or else the next one."""
    label, others, seen = plan.indices("label")[0], plan.indices("instance", "capacity"), set()
    choices = plan.indices("column")
    ranks = [headings.rank_in(table.header[index]) if plan.has_header else None for index in choices]
    for position, rank in enumerate(ranks):
        ranks[position] = rank or max(filter(None, ranks), default=0) + 1
    for line, cells in table.rows(plan.has_header):
        name, *rest = (normalised_name(cell_at(cells, index)) for index in (label, *others))
        wanted = [(cell_at(cells, index).strip(), rank) for index, rank in zip(choices, ranks, strict=True)]
        wanted = [(cell, rank) for cell, rank in wanted if cell]
        if (key := (name, *rest[: len(plan.indices("instance"))])) in seen:
            raise InputError(f"{quoted(name)} has two lines of choices.", line=line)
        if all(cell in headings.MISSING or (plan.has_header and cell in table.header) for cell, _ in wanted):
            raise InputError(f"{quoted(name)} has no choice.", line=line)
        seen.add(key)
        yield from (Row(line, [name, cell, *rest, str(rank)]) for cell, rank in wanted)
