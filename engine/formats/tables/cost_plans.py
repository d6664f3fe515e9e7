"""The plans in which a table holds costs: as a list of pairs, ranked choices, places or a matrix."""

from dataclasses import replace
from itertools import chain, product, zip_longest

from engine.errors import InputError
from engine.formats.numerals import is_number, is_text
from engine.formats.reading import COORDINATES, ColumnRole, Layout, Reading
from engine.formats.tables import headings
from engine.formats.tables.columns import Column, distinct_rows, in_series, is_key, stand_apart, steps
from engine.formats.tables.matrix_plans import matrix_plans
from engine.formats.tables.plan import Plan, Possible, Roles, best_label, combine, extra_roles, stated_header
from engine.formats.tables.table import Table
from engine.words import quoted


def cost_plans(table: Table, reading: Reading, given: Roles) -> list[Plan]:
    """Return the plausible plans in which the columns have the `given` roles, the likeliest first."""
    roles, layout, columns = list(given.values()), reading.layout, table.columns(has_header=True)
    if {"from", "to"} & {*roles} or layout == "adjacency":
        raise InputError("An adjacency list, and the roles “from” and “to”, are for graphs, not for costs.")
    if layout == "auto" and ("column" in roles or ("row" in roles and roles.count("cost") == 1)):
        layout = "choices" if roles.count("column") > 1 else "list"
    if layout == "list":
        return _list_plans(table, reading, given, is_stated=True)[0]
    labelled: Roles = {index: "label" if role == "row" else role for index, role in given.items()}
    if layout == "choices":
        return _choice_plans(table, reading, labelled, is_stated=True)
    grid: dict[int, Possible] = {each.index: ("cost",) for each in columns if each.holds_ranks}
    if len(grid) > 1:
        return _row_plans(table, "matrix", True, grid, labelled)
    choices = [] if layout == "matrix" else _choice_plans(table, reading, labelled, is_stated=False)
    has_numbers = any(is_number(cell) for row in table.sample for cell in row) or not table.complete
    if choices and not (choices[0].doubt and has_numbers):
        return choices
    if not has_numbers and is_text(last := max(table.sample[-1][1:] or table.sample[-1])):
        hint = f" A cost is a plain number, without units or a colon, unlike {quoted(last)}."
        cause = "There is no data: the table has words but no numbers." + hint * last[0].isdigit()
        raise InputError(cause, line=table.lines[0])
    is_matrix = layout == "matrix" or "label" in roles or reading.labels in ("rows", "both")
    lists, is_proven = ([], False) if is_matrix else _list_plans(table, reading, given, is_stated=False)
    matrices = [] if lists and is_proven else matrix_plans(table, reading, labelled)
    return [plan for plan in chain(*zip_longest(choices * bool(matrices), lists, matrices)) if plan]


def _row_plans(
    table: Table, layout: Layout, has_header: bool, core: dict[int, Possible], given: Roles
) -> list[Plan]:
    """Return the plans for a table with one line for each row, where the roles of the `core` are known."""
    possible = {each: core.get(each.index) or extra_roles(each) for each in table.columns(has_header)}
    others = [each for each in possible if each.index not in core and each.index not in given]
    ids = [each for each in others[:1] if each.is_whole and not each.is_period]
    if "label" not in given.values() and (label := best_label(others) or next(iter(ids), None)):
        possible[label] = ("label",)
    return combine(layout, has_header, possible, given)


def _choice_plans(table: Table, reading: Reading, given: Roles, is_stated: bool) -> list[Plan]:
    """Return the plans in which each line has a name and what it wants. Only ranked headings prove that."""
    columns = [each for each in table.columns(has_header=True) if given.get(each.index, "column") == "column"]
    ranked = [each for each in columns if headings.rank_in(each.heading) is not None]
    words = [each for each in columns if each.holds_words and not (each.is_date or each.is_description)]
    words = [each for each in words if each.index or "label" in given.values()]
    choices = ranked if len(ranked) > 1 else words or columns[1:] * is_stated
    rows = zip(*(each.cells for each in choices), strict=True)
    wishes = [[cell for cell in row if cell and cell not in headings.MISSING] for row in rows]
    has_names = any(each.values and is_key(each) for each in columns[:2] if each not in choices)
    is_proven = is_stated or (len(ranked) > 1 and ranked[0].is_text)
    if not is_proven and (len(choices) < 2 or not has_names or any(len({*w}) < len(w) for w in wishes)):
        return []
    recurs = any(one.heading in other.values for one, other in product(choices, choices))
    # A further column of words, or one that repeats a rank, could hold a choice or a remark.
    ranks = [headings.rank_in(each.heading) or each for each in choices]
    sure = [each for each, rank in zip(choices, ranks, strict=True) if ranks.count(rank) == 1]
    core: dict[int, Possible] = {each.index: ("column", "ignore") for each in choices}
    core |= {each.index: ("column", "ignore") for each in words if any(map(each.overlap, choices))}
    core |= {each.index: ("column",) for each in sure}
    headers = stated_header(table, reading) or ((True,) if ranked else (False,) if recurs else (True, False))
    plans = [plan for has_header in headers for plan in _row_plans(table, "choices", has_header, core, given)]
    doubt = "The columns could hold each row's choices, the best one first."
    return plans if is_proven else [replace(plan, doubt=doubt) for plan in plans]


def place_plans(table: Table, given: Roles) -> list[Plan]:
    """Return the plans in which each line is a place. Without headings, degrees look like any numbers."""
    has_header = not any(map(is_number, table.header[1:]))
    named = {} if {*COORDINATES} & {*given.values()} else headings.coordinates(table.header)
    if named or {*COORDINATES} & {*given.values()}:
        return _row_plans(table, "places", has_header, {}, {**named, **given})
    numbers = [each for each in table.columns(has_header) if each.is_numeric and not each.is_period]
    indices = [each.index for each in numbers if each.index not in given]
    if len(indices) < 2:
        raise InputError("A table of places needs the columns x and y, or lat and lon.")
    first, second, *_ = indices[len(indices) > 2 and indices[0] == 0 and numbers[0].is_whole :]
    core: dict[int, Possible] = {first: ("x", "lat", "lon"), second: ("y", "lon", "lat")}
    plans = _row_plans(table, "places", has_header, core, given)
    return [plan for plan in plans if {plan.roles[first], plan.roles[second]} in ({"x", "y"}, {"lat", "lon"})]


def _list_plans(table: Table, reading: Reading, given: Roles, is_stated: bool) -> tuple[list[Plan], bool]:
    """Return the plans in which each line has a row, a column and a cost, and whether it surely is a list."""
    [has_header] = stated_header(table, reading) or (_list_has_header(table),)
    columns, needed = table.columns(has_header), {"row", "column", "cost"} - {*given.values()}
    free = [each for each in columns if each.index not in given]
    periods = [each for each in columns if each.is_period or given.get(each.index) == "instance"]
    usable = [each for each in free if each.values or headings.names_side(each.heading)]
    usable = [each for each in usable if not (each in periods or each.is_constraint or each.is_remark)]
    usable = usable[bool(usable) and has_header and usable[0].is_index and len(usable) > len(needed) :]
    # Of just three columns, even a day is one of the sides.
    usable = usable if len(usable) >= len(needed) or not (is_stated or len(free) == 3) else free
    sides = _named_sides(usable) if {"row", "column"} <= needed else {}
    costs = _cost_candidates([each for each in usable if each not in sides]) if "cost" in needed else []
    names = [each for each in usable if each.can_name and not headings.MEASURE.search(each.heading)]
    names = [each for each in names[:4] if [each] != costs] if needed - {"cost"} and not sides else []
    is_proven = is_stated or bool(sides)
    if not is_proven:
        if len(names) < 2 or bool(names[0].heading) != bool(names[1].heading):
            return [], False
        has_measure = "cost" not in needed or any(headings.MEASURE.search(each.heading) for each in costs)
        has_three = len(usable) == len(needed)
        # In a table of people with their two names and an age, neither name repeats.
        has_words = names[1].is_text and (
            not has_header or has_measure or names[0].repeats or names[1].repeats
        )
        is_proven = has_words + has_three + has_measure > 1
        is_plausible = has_measure or (has_three and usable[1].is_text)
        if not (is_proven or is_plausible or _look_like_sides(names, costs, periods)):
            return [], False
    # Once the user has given all three roles, only a constraint or a day needs an answer.
    possible = {each: extra_roles(each) for each in free if needed or each.is_constraint or each.is_period}
    possible |= {each: ("side", *possible[each]) for each in names}
    possible |= {each: ("cost", *possible[each] * (len(costs) > 1)) for each in costs} | sides
    plans = [
        _with_capacity_side(plan, columns, given) for plan in combine("list", has_header, possible, given)
    ]
    plans.sort(key=lambda plan: not is_key(*_columns_of(plan, columns, "row", "column", "instance")))
    return plans, is_proven


def _list_has_header(table: Table) -> bool:
    """Return whether words stand above numbers. A first line whose names recur is a pair with a bad cost."""
    columns = table.columns(has_header=True)
    names = [each for each in columns if each.is_text]
    is_numbered = bool(names) and table.header[-3:] == ["0", "1", "2"]
    numbers = [each for each in columns if each.is_numeric or each.is_date]
    above_numbers = any(is_text(each.heading) and not each.heading[0].isdigit() for each in numbers)
    return is_numbered or (above_numbers and not any(each.heading in each.values for each in names))


def _named_sides(columns: list[Column]) -> dict[Column, Possible]:
    """Return the two columns that are headed as a list's sides, such as `driver` and `job`, if any are."""
    named = [each for each in columns if is_text(each.heading)]
    pairs = [pair for pair in product(named, named) if headings.are_sides(*(c.heading for c in pair))]
    best = max(pairs, key=lambda pair: distinct_rows(*pair), default=())
    return {each: ("row",) if each.heading.lower() == "row" else ("side",) for each in best}


def _cost_candidates(columns: list[Column]) -> list[Column]:
    """Return the columns of a list that could be the cost. A heading may single one out."""
    measures = [each for each in columns if headings.MEASURE.search(each.heading)]
    costs = [each for each in measures if headings.COST.search(each.heading)]
    if len(costs) == 1 and not any(headings.GAIN.search(each.heading) for each in measures):
        return costs
    numbers = [each for each in columns if each.is_numeric and not headings.names_ids(each.heading)]
    later = [each for each in numbers if each not in columns[:2] or len(columns) < 3 or not each.is_whole]
    return measures or later or numbers or columns[-1:]


def _look_like_sides(names: list[Column], costs: list[Column], periods: list[Column]) -> bool:
    """Return whether the first two `names` repeat, but not together, as two columns of costs hardly would."""
    first, second, height = names[0], names[1], len(names[0].cells)
    repeats = not is_key(first, *periods) or (second.is_text and not is_key(second, *periods))
    if not repeats or len(costs) > 4 or not is_key(*names[:3], *periods):
        return False
    if first.is_text or second.is_text or periods:
        return True
    if first.heading and not in_series(first.heading, [second.heading]):
        return True
    is_sorted = min(steps(first.cells), default=-1) == 0 and (height > 3 or bool(first.heading))
    is_apart = all(stand_apart(each.cells, cost.cells) for each in (first, second) for cost in costs)
    is_dense = height**2 > 10 * len(first.values) * len(second.values)  # By chance, a pair would repeat.
    return (
        len(names) == 2 and len(first.values) > 1 and (is_apart or is_dense or (is_sorted and second.repeats))
    )


def _with_capacity_side(plan: Plan, columns: list[Column], given: Roles) -> Plan:
    """Return the plan with the side that the capacities belong to as its rows, since only rows have them."""
    found = _columns_of(plan, columns, "row", "column", "capacity")
    if len(found) < 3 or {"row", "column"} & {*given.values()}:
        return plan
    (*sides, capacity), days = found, _columns_of(plan, columns, "instance")

    def claim(side: Column) -> tuple[bool, bool]:
        has_one_each = distinct_rows(side, *days) == distinct_rows(side, *days, capacity)
        return has_one_each, bool(headings.WORKER.fullmatch(side.heading))

    row, column = sorted(sides, key=claim, reverse=True)
    return replace(plan, roles={**plan.roles, row.index: "row", column.index: "column"})


def _columns_of(plan: Plan, columns: list[Column], *roles: ColumnRole) -> list[Column]:
    """Return the columns that have these roles in the plan, role by role."""
    return [each for index in plan.indices(*roles) for each in columns if each.index == index]
