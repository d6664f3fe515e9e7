"""Which layout a table of costs has, and the plans for ranked choices and for places."""

from collections import Counter
from dataclasses import replace
from itertools import product

from engine.errors import InputError
from engine.formats.numerals import is_number, is_text
from engine.formats.reading import COORDINATES, ColumnRole, Layout, MissingSecondTableError, Plan, labelled
from engine.formats.tables import headings
from engine.formats.tables.columns import Column, all_text, distinct_rows, is_key
from engine.formats.tables.list_plan import list_or_matrix, list_plan
from engine.formats.tables.matrix_plan import matrix_plan
from engine.formats.tables.planner import LIKELY, NO, YES, Planner, Roles
from engine.formats.tables.table import Table
from engine.words import quoted

LAYOUT_NAMES = {
    "matrix": "a matrix",
    "list": "a list",
    "choices": "ranked choices",
    "adjacency": "an adjacency list",
    "places": "a table",
}


def cost_plan(planner: Planner) -> Plan:
    """Return the plan for a table of costs, or ask."""
    table, reading, given = planner.table, planner.reading, dict(planner.given)
    if {"from", "to"} & {*given.values()} or reading.layout == "adjacency":
        raise InputError("An adjacency list, and the roles “from” and “to”, are for graphs, not for costs.")
    if reading.labels not in ("none", "rows") and "capacity" not in given.values():
        named = [i for i, heading in enumerate(table.header) if headings.CAPACITY.fullmatch(heading)]
        given |= {index: "capacity" for index in named[:1] if index not in given}
    planner = replace(planner, given=given)
    if reading.layout == "places":
        return _places_plan(planner)
    _refuse_lone_places(planner)
    layout = _layout(planner) if reading.layout == "auto" else reading.layout
    if layout == "list":
        return list_plan(planner)
    planner = replace(planner, given={i: "label" if role == "row" else role for i, role in given.items()})
    if layout == "choices":
        plan = _choices_plan(replace(planner, reading=replace(reading, layout=layout)))
    elif len(grid := _rank_columns(table)) > 1:
        plan = _row_plan(planner, "matrix", True, dict.fromkeys(grid, "cost"))
    else:
        plan = matrix_plan(planner)
    _check_instances(planner, plan)
    return plan


def _rank_columns(table: Table) -> list[int]:
    """Return the columns with phrases such as `2nd choice`, unless they are headed as a pupil's grade."""
    ranked = [each for each in table.columns(has_header=True) if each.holds_ranks]
    return [
        c.index
        for c in ranked
        if not headings.is_attribute(c.heading, [o.heading for o in ranked if o is not c])
    ]


def _check_instances(planner: Planner, plan: Plan) -> None:
    """Ask if the rows seem to be several instances but are not split, or are split but seem to be one."""
    table, reading = planner.table, planner.reading
    days, labels = (
        [c for c in table.columns(plan.has_header) if plan.roles[c.index] == role]
        for role in ("instance", "label")
    )
    for day, label in product(days, labels):
        # The days on which a survey was answered have no name in common.
        if day.index not in planner.given and len(day.values) > 1 and not label.repeats and table.complete:
            raise planner.role_question(day, "ignore", "instance")
    if plan.layout != "matrix" or reading.layout != "auto" or "label" in planner.given.values():
        return
    for label in labels:
        if 1 < len(label.values) <= distinct_rows(label, *days) <= len(label.cells) / 2:
            cause = f"{label.title} repeats its labels, as if it held several instances without their dates."
            raise planner.question(cause, [{"layout": "matrix"}])
    # Lines that follow each other have the same difference from their index.
    blocks = Counter(line - index for index, line in enumerate(table.lines[plan.has_header :]))
    sizes = list(blocks.values())[: None if table.complete else -1]
    if not labels and len(blocks) > 1 and min(sizes) == max(sizes) > 1:
        cause = (
            "Empty lines part the numbers, as if they were several instances. Each needs a file of its own."
        )
        raise planner.question(cause, [{"layout": "matrix"}])


def _layout(planner: Planner) -> Layout:
    """Return the layout that the given roles or the table itself show, or ask."""
    table, roles = planner.table, list(planner.given.values())
    if "column" in roles or ("row" in roles and roles.count("cost") == 1):
        return "choices" if roles.count("column") > 1 else "list"
    if len(_rank_columns(table)) > 1:
        return "matrix"
    choices = _choice_columns(planner)
    if len(choices) > 1 and all(headings.rank_in(each.heading) for each in choices) and choices[0].is_text:
        return "choices"
    layouts: list[Layout] = ["choices"] * _look_like_choices(planner, choices)
    if any(is_number(cell) for row in table.sample for cell in row) or not table.complete:
        has_labels = "label" in roles or planner.reading.labels in ("rows", "both")
        others: list[Layout] = ["matrix"] if has_labels else list_or_matrix(planner)
        layouts = others if others == ["list"] or planner.reading.labels == "both" else layouts + others
    elif not layouts and is_text(last := max(table.sample[-1][1:] or table.sample[-1])):
        hint = f" A cost is a plain number, without units or a colon, unlike {quoted(last)}."
        cause = "There is no data: the table has words but no numbers." + hint * last[0].isdigit()
        raise InputError(cause, line=table.lines[0])
    if len(layouts) < 2 and "choices" not in layouts:
        return layouts[0] if layouts else "matrix"
    cause = f"This could be {' or '.join(LAYOUT_NAMES[each] for each in layouts)}."
    # Labels on both sides also choose a matrix, and leave its columns open to further questions.
    is_labelled = all_text(table.header) and table.columns(has_header=True)[0].is_text
    answers = [
        labelled(True, True) if each == "matrix" and is_labelled else {"layout": each} for each in layouts
    ]
    raise planner.question(cause, answers)


def _refuse_lone_places(planner: Planner) -> None:
    """Ask for a second table if this has coordinates. A matrix with x and y has a corner, z or two rows."""
    table, reading, header = planner.table, planner.reading, planner.table.header
    is_stated = bool({*COORDINATES} & {*planner.given.values()})
    if not is_stated:
        if reading.layout != "auto" or "cost" in planner.given.values() or reading.labels in ("rows", "both"):
            return
        axes = headings.coordinates(header).values()
        is_matrix = not header[0] or len(table.sample) <= 3 or "z" in map(str.lower, header)
        if not axes or (is_matrix and "lat" not in axes):
            return
    is_list = not is_stated and "list" in list_or_matrix(planner)
    if is_list and any(map(headings.MEASURE.search, header)):
        return
    cause = "These look like places, which are matched to a second such table."
    answers = [{"layout": "list"}] * is_list + [{"layout": "matrix"}] * (not is_stated)
    error = MissingSecondTableError(cause, planner.question(cause, answers).offers, table.lines[0])
    error.noun = next(filter(headings.names_side, header), "")
    error.has_capacities = any(map(headings.CAPACITY.fullmatch, header))
    raise error


def _row_plan(planner: Planner, layout: Layout, has_header: bool, core: Roles) -> Plan:
    """Return the plan for a table with one line for each row, where the roles of the `core` are known."""
    others = [each for each in planner.free_columns(has_header) if each.index not in core]
    ids = [each for each in others[:1] if each.can_name and not each.is_period]
    names = [each for each in others if any(each.label_merit)] or ids
    label = max(names * ("label" not in planner.given.values()), key=lambda c: c.label_merit, default=None)
    roles: Roles = {each.index: "label" if each is label else planner.extra_role(each) for each in others}
    return planner.plan(layout, has_header, {**core, **roles})


def _choice_columns(planner: Planner) -> list[Column]:
    """Return the columns that are headed by ranks, or else the columns of words beside the rows' names."""
    given, columns = planner.given, planner.table.columns(has_header=True)
    columns = [each for each in columns if given.get(each.index, "column") == "column"]
    ranked = [each for each in columns if headings.rank_in(each.heading)]
    words = [each for each in columns if each.holds_words and not (each.is_date or each.is_description)]
    return ranked if len(ranked) > 1 else [each for each in words if each.index or "label" in given.values()]


def _look_like_choices(planner: Planner, choices: list[Column]) -> bool:
    """Return whether each line has a name of its own, and chooses nothing twice."""
    rows = zip(*(each.cells for each in choices), strict=True)
    wishes = [[cell for cell in row if cell and cell not in headings.MISSING] for row in rows]
    names = [each for each in planner.table.columns(has_header=True)[:2] if each not in choices]
    has_names = any(each.values and is_key(each) for each in names)
    return len(choices) > 1 and has_names and all(len({*row}) == len(row) for row in wishes)


def _choices_plan(planner: Planner) -> Plan:
    """Return the plan in which each line has a name and what it wants, the best first."""
    free = planner.free_columns(has_header=True)
    choices = _choice_columns(planner) or free[1:]
    ranks = [headings.rank_in(each.heading) for each in choices]
    recurs = any(one.heading in other.values for one, other in product(choices, choices))
    has_header = planner.has_header(YES if any(ranks) else NO if recurs else LIKELY)
    for each in free:
        # A column that repeats a rank, or has some of the choices without a rank, could hold remarks.
        if each in choices:
            is_doubtful = bool(rank := headings.rank_in(each.heading)) and ranks.count(rank) > 1
        else:
            is_doubtful = each.index > 0 and not each.is_description and any(map(each.overlap, choices))
        if is_doubtful and each.holds_words:
            raise planner.role_question(each, "column", "ignore")
    return _row_plan(planner, "choices", has_header, {each.index: "column" for each in choices})


def _places_plan(planner: Planner) -> Plan:
    """Return the plan in which each line is a place. Without headings, degrees look like any numbers."""
    has_header = not any(map(is_number, planner.table.header[1:]))
    if {*COORDINATES} & {*planner.given.values()}:
        return _row_plan(planner, "places", has_header, {})
    if named := headings.coordinates(planner.table.header):
        return _row_plan(planner, "places", has_header, named)
    numbers = [each for each in planner.free_columns(has_header) if each.is_numeric and not each.is_period]
    if len(numbers) < 2:
        raise InputError("A table of places needs the columns x and y, or lat and lon.")
    has_ids = len(numbers) > 2 and numbers[0].index == 0 and numbers[0].is_whole
    first, second = (each.index for each in numbers[has_ids : has_ids + 2])
    axes: tuple[tuple[ColumnRole, ColumnRole], ...] = ("x", "y"), ("lat", "lon"), ("lon", "lat")
    answers = [planner.answer({first: one, second: other}, has_header) for one, other in axes]
    raise planner.question("The coordinates could be x and y, or degrees.", answers)
