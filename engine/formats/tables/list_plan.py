"""Whether a table lists a row, a column and a cost on each line, and which columns those are."""

import re
from itertools import combinations, islice, product

from engine.formats.numerals import is_text
from engine.formats.reading import ColumnRole, Layout, Plan
from engine.formats.tables import headings
from engine.formats.tables.columns import (
    Column,
    counts_up,
    distinct_rows,
    in_series,
    is_key,
    stand_apart,
    steps,
)
from engine.formats.tables.planner import Planner, Roles

_SIDES: tuple[ColumnRole, ...] = "row", "column"


def list_or_matrix(planner: Planner) -> list[Layout]:
    """Return which of the two the table could be, the likelier first."""
    has_header, columns, periods = _columns(planner)
    names, costs = _names_and_costs(columns, planner.given)
    has_measure = any(each.is_measure or each.index in planner.given for each in costs)
    if _named_sides(columns):
        return ["list"] if has_measure or len(columns) < 5 else ["matrix", "list"]
    if len(names) < 2 or len(columns) < 3 or bool(names[0].heading) != bool(names[1].heading):
        return ["matrix"]
    first, second, height = *names[:2], len(names[0].cells)
    # Two of three signs prove a list. In a table of people with their two names and an age, no name repeats.
    has_words = second.is_text and (not has_header or has_measure or first.repeats or second.repeats)
    if has_words + has_measure + (len(columns) == 3) > 1 and (has_header or not counts_up(columns[0].cells)):
        return ["list"]
    # The sides of a list repeat, but never together.
    repeats = not is_key(first, *periods) or (second.is_text and second.repeats)
    repeats &= is_key(*names[:3], *periods) and len(costs) < 5
    is_unnamed = in_series(first.heading, [second.heading]) or (columns[0].index > 0 and len(columns) > 3)
    if repeats and is_unnamed and not (first.is_text or second.is_text or periods):
        # Costs often do so too, unless they are sorted, unlike the third column, or many.
        is_sorted = min(steps(first.cells), default=-1) == 0 and (height > 3 or has_header) and second.repeats
        is_apart = all(stand_apart(each.cells, costs[0].cells) for each in names)
        is_dense = height**2 > 10 * len(first.values) * len(second.values)
        is_narrow = len(names) == 2 or columns[0].index > 0
        repeats = is_narrow and len(first.values) > 1 and (is_sorted or is_apart or is_dense)
    if not (repeats or has_measure or (len(columns) == 3 and columns[1].is_text)):
        return ["matrix"]
    return (
        ["list", "matrix"] if len(columns) == 3 or sum(c.is_text for c in columns) > 1 else ["matrix", "list"]
    )


def list_plan(planner: Planner) -> Plan:
    """Return the plan for a list, or ask for its sides, then for its cost, then for each other column."""
    (has_header, columns, periods), roles = _columns(planner), dict(planner.given)
    if sides := [role for role in _SIDES if role not in roles.values()]:
        names, costs = _names_and_costs(columns, roles)
        named = _named_sides(columns) if len(sides) == 2 else []
        pairs = [pair for pair in combinations(named or names, len(sides)) if named or {*costs} != {*pair}]
        pairs.sort(key=lambda pair: not is_key(*pair, *periods))
        limits = [each for each in planner.table.columns(has_header) if roles.get(each.index) == "capacity"]
        options = [dict(zip(_rows_first(pair, periods, limits), sides, strict=True)) for pair in pairs]
        roles |= planner.choose(options, has_header, "It is not clear which columns name the pairs.")
    if "cost" not in roles.values():
        costs = _costs([each for each in columns if each.index not in roles])
        cause = "It is not clear which column holds the cost."
        roles |= planner.choose([{each.index: "cost"} for each in costs], has_header, cause)
    # Once the user has given all three roles, another column matters only if it could split the list.
    keys = [each for each in columns if roles.get(each.index) in _SIDES]
    is_settled = roles == planner.given and is_key(*keys, *periods)
    for each in planner.free_columns(has_header):
        if each.index not in roles and (each.is_constraint or each.is_period or not is_settled):
            roles[each.index] = planner.extra_role(each)
    return planner.plan("list", has_header, roles)


def _columns(planner: Planner) -> tuple[bool, list[Column], list[Column]]:
    """Return whether there is a header, the columns that could be sides or the cost, and those of days."""
    table, given = planner.table, planner.given
    names = [each for each in table.columns(has_header=True) if each.is_text]
    numbers = [each for each in table.columns(has_header=True) if each.is_numeric or each.is_date]
    # A header has words above numbers. A first line whose names recur is a pair with a bad cost.
    has_words = any(is_text(each.heading) and not each.heading[0].isdigit() for each in numbers)
    has_words &= not any(each.heading in each.values for each in names)
    has_header = planner.has_header((has_words or (bool(names) and table.header[-3:] == ["0", "1", "2"]),))
    columns = [c for c in table.columns(has_header) if given.get(c.index, "cost") in (*_SIDES, "cost")]
    core = [each for each in columns if each.index in given or not (each.is_extra or each.is_period)]
    core = core[has_header and len(core) > 3 and core[0].is_index and core[0].index not in given :]
    # Of just three columns, even a day is one of the sides.
    core = columns if len(core) < 3 and (len(columns) == 3 or planner.reading.layout == "list") else core
    rest = [each for each in table.columns(has_header) if each not in core]
    return has_header, core, [each for each in rest if each.is_period or given.get(each.index) == "instance"]


def _named_sides(columns: list[Column]) -> list[Column]:
    """Return the two columns that are headed as a list's sides, such as `driver` and `job`, if any are."""
    named = [each for each in columns if is_text(each.heading) and not re.search("[0-9]", each.heading)]
    pairs = [pair for pair in product(named, named) if headings.are_sides(*(c.heading for c in pair))]
    return sorted(max(pairs, key=lambda pair: distinct_rows(*pair), default=()), key=columns.index)


def _names_and_costs(columns: list[Column], given: Roles) -> tuple[list[Column], list[Column]]:
    """Return the columns without a role that could be a side, and those that could be the cost."""
    free = [each for each in columns if each.index not in given]
    later = [each for each in free if each not in columns[:2] or each.is_measure or not each.is_whole]
    costs = [each for each in columns if given.get(each.index) == "cost"]
    costs = costs or _costs(later if any(each.is_numeric or each.is_measure for each in later) else free)
    names = (each for each in free if each.can_name and not each.is_measure and [each] != costs)
    return list(islice(names, 4)), costs


def _costs(columns: list[Column]) -> list[Column]:
    """Return the columns that could be the cost. A heading may single one out."""
    measures = [each for each in columns if each.is_measure]
    costs = [each for each in measures if headings.COST.search(each.heading)]
    if len(costs) == 1 and not any(headings.GAIN.search(each.heading) for each in measures):
        return costs
    numbers = [each for each in columns if each.is_numeric and not headings.names_ids(each.heading)]
    return measures or numbers or columns[-1:]


def _rows_first(sides: tuple[Column, ...], periods: list[Column], limits: list[Column]) -> list[int]:
    """Return the sides' indices in file order, unless the second has the capacities or is headed `row`."""

    def claim(side: Column) -> tuple[bool, bool, bool]:
        has_one_each = distinct_rows(side, *periods, *limits) == distinct_rows(side, *periods)
        is_worker = bool(limits and headings.WORKER.fullmatch(side.heading))
        return has_one_each, is_worker, side.heading.lower() == "row"

    return [each.index for each in sorted(sides, key=claim, reverse=True)]
