"""Whether a table lists a row, a column and a cost on each line, and which columns those are."""

import math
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
from engine.formats.tables.planner import LIKELY, NO, YES, Answers, Planner, Roles
from engine.formats.tables.table import Table

_SIDES: tuple[ColumnRole, ...] = "row", "column"


def list_or_matrix(planner: Planner) -> list[Layout]:
    """Return which of the two the table could be, the likelier first."""
    has_header = planner.headers(_headers(planner.table))[0]
    columns, periods = _columns(planner, has_header)
    names, costs = _names_and_costs(columns, planner.given)
    has_measure = any(each.is_measure or each.index in planner.given for each in costs)
    if _named_sides(columns):
        return ["list"] if has_measure or len(columns) < 5 else ["matrix", "list"]
    if len(names) < 2 or len(columns) < 3 or bool(names[0].heading) < bool(names[1].heading):
        return ["matrix"]
    first, second, *_ = names
    has_three, is_named = len(columns) == 3, first.is_text or headings.names_ids(first.heading)
    # Two of three signs prove a list. In a table of people with their two names and an age, no name repeats.
    has_words = second.is_text and (not has_header or has_measure or first.repeats or second.repeats)
    has_names = has_words or (has_header and has_three and is_named and _fill_a_grid(first, second, periods))
    if has_names + has_measure + has_three > 1 and (has_header or not counts_up(columns[0].cells)):
        return ["list"]
    is_noun = headings.ENTITY.fullmatch(second.heading) or headings.names_side(second.heading)
    is_hinted = has_measure or (has_three and (columns[1].is_text or (is_noun and second is columns[1])))
    if not (is_hinted or (0 < len(costs) < 5 and _repeat_like_sides(names, costs[0], columns, periods))):
        return ["matrix"]
    is_likely = has_three or (len(costs) < 3 and sum(each.is_text for each in columns) > 1)
    return ["list", "matrix"] if is_likely else ["matrix", "list"]


def _fill_a_grid(first: Column, second: Column, periods: list[Column]) -> bool:
    """Return whether two columns have most of the pairs that their values can make, and none twice."""
    sizes, pairs = (len(first.values), len(second.values)), distinct_rows(first, second)
    return (
        min(sizes) > 1
        and pairs >= max(0.6 * math.prod(sizes), 2 * max(sizes))
        and is_key(first, second, *periods)
    )


def _repeat_like_sides(
    names: list[Column], cost: Column, columns: list[Column], periods: list[Column]
) -> bool:
    """Return whether the first `names` repeat but never together, in a way that costs hardly would."""
    first, second, height = *names[:2], len(cost.cells)
    repeats = not is_key(first, *periods) or (second.is_text and second.repeats)
    if not repeats or not is_key(*names[:3], *periods):
        return False
    has_index = columns[0].index > 0
    is_unnamed = in_series(first.heading, [second.heading]) or (has_index and len(columns) > 3)
    if first.is_text or second.is_text or periods or not is_unnamed:
        return True
    is_sorted = (
        min(steps(first.cells), default=-1) == 0 and (height > 3 or bool(cost.heading)) and second.repeats
    )
    is_apart = all(stand_apart(each.cells, cost.cells) for each in names)
    is_dense = height**2 > 10 * len(first.values) * len(second.values)  # By chance, a pair would repeat.
    return (len(names) == 2 or has_index) and len(first.values) > 1 and (is_sorted or is_apart or is_dense)


def list_plan(planner: Planner) -> Plan:
    """Return the plan for a list, or ask for its sides, then for its cost, then for each other column."""
    has_header, roles = planner.has_header(_headers(planner.table)), dict(planner.given)
    columns, periods = _columns(planner, has_header)
    if sides := [role for role in _SIDES if role not in roles.values()]:
        names, costs = _names_and_costs(columns, roles)
        named = _named_sides(columns) if len(sides) == 2 else []
        pairs = named or [pair for pair in combinations(names, len(sides)) if {*costs} != {*pair}]
        pairs.sort(key=lambda pair: not is_key(*pair, *periods))
        limits = [each for each in planner.table.columns(has_header) if roles.get(each.index) == "capacity"]
        orders = [order for pair in pairs for order in _orders(pair, periods, limits)]
        doubt = "which columns name the pairs" if len(pairs) != 1 else "which side has the capacities"
        options = [dict(zip(order, sides, strict=True)) for order in orders]
        roles |= planner.choose(options, has_header, f"It is not clear {doubt}.")
    if "cost" not in roles.values():
        costs = _costs([each for each in columns if each.index not in roles])
        for each in (each for each in costs if each.is_constraint and not each.is_measure):
            raise planner.question(each.question, [planner.answer({each.index: "cost"}, has_header)])
        cause = "It is not clear which column holds the cost."
        roles |= planner.choose([{each.index: "cost"} for each in costs], has_header, cause)
    # Once the user has given all three roles, another column matters only if it could split the list.
    keys = [each for each in columns if roles.get(each.index) in _SIDES]
    is_settled = roles == planner.given and is_key(*keys, *periods)
    for each in planner.free_columns(has_header):
        if each.index not in roles and (each.is_constraint or each.is_period or not is_settled):
            roles[each.index] = planner.extra_role(each)
    return planner.plan("list", has_header, roles)


def _headers(table: Table) -> Answers:
    """Return whether the first line is a header, as words above numbers show, or names that never recur."""
    columns, header = table.columns(has_header=True), table.header
    names, numbers = [c for c in columns if c.is_text], [c for c in columns if c.is_numeric or c.is_date]
    if any(each.heading in each.values for each in names):
        return NO  # Any word above numbers is then a bad cost.
    has_words = any(is_text(each.heading) and not each.heading[0].isdigit() for each in numbers)
    # pandas heads columns with numbers if they have no names.
    is_numbered = header[-3:] == ["0", "1", "2"] or (
        header[-1] == "0" and header[-2:-1] in ([""], ["level_1"])
    )
    if has_words or (is_numbered and (names or header[0] != "0")) or _named_sides(columns):
        return YES
    return LIKELY if len(names) > 1 and all(each.repeats for each in names) else NO


def _columns(planner: Planner, has_header: bool) -> tuple[list[Column], list[Column]]:
    """Return the columns that could be the sides or the cost, and those that hold days."""
    table, given = planner.table, planner.given
    columns = [c for c in table.columns(has_header) if given.get(c.index, "cost") in (*_SIDES, "cost")]
    core = [each for each in columns if each.index in given or not (each.is_extra or each.is_period)]
    core = core[has_header and len(core) > 3 and core[0].is_index and core[0].index not in given :]
    # Of just three columns, even a day is one of the sides.
    core = columns if len(core) < 3 and (len(columns) == 3 or planner.reading.layout == "list") else core
    rest = [each for each in table.columns(has_header) if each not in core]
    return core, [each for each in rest if each.is_period or given.get(each.index) == "instance"]


def _named_sides(columns: list[Column]) -> list[tuple[Column, ...]]:
    """Return the pairs of columns that are headed as sides, such as `driver` and `job`, and repeat least."""
    named = [each for each in columns if is_text(each.heading) and not re.search("[0-9]", each.heading)]
    pairs = [(u, v) for u, v in product(named, named) if headings.are_sides(u.heading, v.heading)]
    # `driver_id` and `driver_name` are the same side.
    most, best = max((distinct_rows(*pair) for pair in pairs), default=0), dict[object, tuple[Column, ...]]()
    for pair in (pair for pair in pairs if distinct_rows(*pair) == most):
        best.setdefault(tuple(headings.noun(each.heading) for each in pair), pair)
    return [tuple(sorted(pair, key=columns.index)) for pair in best.values()]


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


def _orders(sides: tuple[Column, ...], periods: list[Column], limits: list[Column]) -> list[list[int]]:
    """Return the plausible orders of the sides. The rows come first, and only they can have the `limits`."""

    def claim(side: Column) -> tuple[bool, bool, bool]:
        has_one_each = distinct_rows(side, *periods, *limits) == distinct_rows(side, *periods)
        is_worker = bool(limits and headings.WORKER.fullmatch(side.heading))
        return has_one_each, is_worker, side.heading.lower() == "row"

    order = [each.index for each in sorted(sides, key=claim, reverse=True)]
    is_tied = (
        len(sides) == 2 and claim(sides[0]) == claim(sides[1]) and any(c.values != {"1"} for c in limits)
    )
    return [order[::-1], order] if is_tied else [order]
