"""Which column of a table holds capacities, and whose they are."""

from collections.abc import Callable
from dataclasses import replace

from engine.formats.reading import Reading
from engine.formats.tables import headings
from engine.formats.tables.columns import combinations_in
from engine.formats.tables.outline import Outline
from engine.formats.tables.plan import Plan, Plans, Roles


def with_capacities(table: Outline, reading: Reading, given: Roles, plans: Callable[[Roles], Plans]) -> Plans:
    """`plans` finds the readings in which some columns have these roles."""
    headed = reading.labels not in ("none", "rows") and "capacity" not in given.values()
    free = [each for each in table.columns(headed=True) if each.place not in given] if headed else []
    named = [each for each in free if headings.CAPACITY.fullmatch(each.heading)]
    like = [each for each in free if headings.LIKE_CAPACITY.search(each.heading) and each.is_whole]
    found = plans({**given, named[0].place: "capacity"} if named else given)
    if like and not named:
        taken, left = (plans({**given, like[0].place: role}).plans for role in ("capacity", "ignore"))
        costs = [replace(each, roles={**each.roles, like[0].place: "cost"}) for each in found.plans[:1]]
        options = [*taken, *left, *(each for each in costs if each.layout == "matrix")]
        found = Plans(options, f"{like[0].subject} could say how many each row may take.")
    if {"row", "column"} & {*given.values()}:
        return found
    return replace(found, plans=[_holders_first(table, each) for each in found.plans])


def _holders_first(table: Outline, plan: Plan) -> Plan:
    """Of the two sides of a list, the one that the capacities belong to is the rows."""
    if plan.layout != "list" or not plan.places("capacity"):
        return plan
    columns = {each.place: each for each in table.columns(plan.headed)}
    row, column, capacity = (columns[plan.places(role)[0]] for role in ("row", "column", "capacity"))
    days = [columns[at] for at in plan.places("instance")]
    claims = [
        (
            combinations_in(side, *days) == combinations_in(side, *days, capacity),
            bool(headings.DOER.fullmatch(side.heading)) - bool(headings.TASK.fullmatch(side.heading)),
        )
        for side in (row, column)
    ]
    if claims[1] > claims[0]:
        return replace(plan, roles={**plan.roles, row.place: "column", column.place: "row"})
    return plan
