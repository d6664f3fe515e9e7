"""Costs from a table that lists a pair on each line, or a row's choices in order."""

from collections.abc import Iterator
from dataclasses import replace

from engine.errors import InputError
from engine.formats.capacities import listed_capacities, seated
from engine.formats.cells import Row, cell_at
from engine.formats.cost_lists import listed_costs
from engine.formats.labels import normalised_name, similar_names_notice
from engine.formats.numerals import NumberParser
from engine.formats.reading import Found, Reading
from engine.formats.tables import headings
from engine.formats.tables.plan import Plan
from engine.formats.tables.records import (
    Batch,
    batches,
    find_missing,
    gather,
    in_batches,
    split_instances,
    without_totals,
)
from engine.formats.tables.table import Table
from engine.words import quoted
from engine.work import Work


def read(table: Table, plan: Plan, reading: Reading, work: Work, name: str) -> list[Found]:
    """Return an instance for each value of the instance columns. `name` starts their description."""
    is_list, groups, capacity = plan.layout == "list", plan.indices("instance"), plan.indices("capacity")
    if not is_list and not plan.indices("label"):
        raise InputError("No column names the rows. Give one the role “label”.")

    def source() -> Iterator[Batch]:
        indices = plan.indices("row", "column", "instance", "capacity", "cost")
        return batches(table, plan.headed, indices) if is_list else in_batches(_ranked_pairs(table, plan))

    parser = NumberParser(
        reading, table.cells.separator, lambda: ((lines, each[-1]) for lines, each in source())
    )
    notices: list[str] = []
    records = without_totals(gather(source(), 2 + len(groups + capacity), parser), 2, reading, notices)
    rows, columns = records.names[:2]
    records.refuse(rows.where([""]) | columns.where([""]), "The name of the row or of the column is missing.")
    is_missing = find_missing(records, rows, reading, notices) | find_missing(
        records, columns, reading, notices
    )
    records = records[~is_missing] if is_missing.any() else records
    header = table.header if plan.headed else [""] * table.width
    row_noun, column_noun = [headings.noun(header[i]) for i in plan.indices("label", "row", "column") * 2][:2]
    titles = (row_noun, "choice", "rank")
    if is_list:
        titles = (
            *((row_noun, column_noun) if row_noun != column_noun else ("", "")),
            header[plan.indices("cost")[0]],
        )
    shape = "a list of row, column and cost" if is_list else "choices in order, with the rank as the cost"
    description = table.description(
        name, parser.has_decimal_commas, shape, "with capacities" * bool(capacity)
    )
    found = []
    for part, members in split_instances(records, records.names[2:][: len(groups)], reading).items():
        own = records[members] if groups else records
        rows, columns = own.names[:2]
        labels, size = (
            (tuple(rows.distinct), tuple(columns.distinct)),
            (len(rows.distinct), len(columns.distinct)),
        )
        costs, said = listed_costs(size, rows.codes, columns.codes, own.numbers[0], work, own.lines, *labels)
        said += similar_names_notice(labels[0]) + similar_names_notice(labels[1])
        costs = replace(costs, headings=titles)
        if capacity:
            costs = seated(costs, listed_capacities(rows, own.names[-1], own.lines), said)
        found.append(Found(costs, description, (*notices, *said), part))
    return found


def _ranked_pairs(table: Table, plan: Plan) -> Iterator[Row]:
    """Yield each choice as a line of a list. Its cost is the rank in its heading, or else the next one."""
    label, others, seen = plan.indices("label")[0], plan.indices("instance", "capacity"), set()
    choices = [index for index, role in enumerate(plan.arrangement(table).roles) if role == "column"]
    ranks = [headings.rank_in(table.header[index]) if plan.headed else None for index in choices]
    for position, rank in enumerate(ranks):
        ranks[position] = rank or max(filter(None, ranks), default=0) + 1
    for line, cells in table.rows(plan.headed):
        name, *rest = (normalised_name(cell_at(cells, index)) for index in (label, *others))
        wanted = [
            (cell, rank)
            for index, rank in zip(choices, ranks, strict=True)
            if (cell := cell_at(cells, index).strip())
        ]
        if (key := (name, *rest[: len(plan.indices("instance"))])) in seen:
            raise InputError(f"{quoted(name)} has two lines of choices.", line=line)
        if all(cell in headings.MISSING or (plan.headed and cell in table.header) for cell, _ in wanted):
            raise InputError(f"{quoted(name)} has no choice.", line=line)
        seen.add(key)
        yield from (Row(line, [name, cell, *rest, str(rank)]) for cell, rank in wanted)
