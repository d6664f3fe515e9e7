"""The plan for a matrix: whether it has a header and row labels, and which columns hold no costs."""

import re
from itertools import product

import numpy as np

from engine.formats.numerals import is_number, is_text, is_whole
from engine.formats.reading import ColumnRole, Plan, labelled
from engine.formats.tables import headings
from engine.formats.tables.columns import (
    Column,
    are_small,
    breaks_series,
    in_series,
    stand_apart,
    steps,
    whole_numbers,
    whole_parts,
)
from engine.formats.tables.planner import LIKELY, NO, YES, Answers, Planner, Roles


def matrix_plan(planner: Planner) -> Plan:
    """Return the plan for a matrix, or ask for its labels, and then for each column that is unlike costs."""
    table, reading, given = planner.table, planner.reading, planner.given
    side = _label_candidate(table.columns(has_header=True), given)
    # Columns left of the labels, such as ids and days, describe the rows. Labels far right have none.
    start = side.index if side.index < min(3, table.width - 1) else 0
    headers, labels = _labelled_sides(planner, side, start)
    if reading.labels != "auto" or table.cells.has_index or side.index in given:
        labels = (reading.labels not in ("none", "columns") and given.get(side.index, "label") == "label",)
    if len(labels) > 1:
        answers = [labelled(*each) for each in product(planner.headers(headers), labels)]
        raise planner.question(f"{side.title} could hold the rows' labels or costs.", answers)
    has_header = planner.has_header(headers, labels[0])
    roles: dict[int, ColumnRole] = {side.index: "label"} if labels[0] else {}
    for each in planner.free_columns(has_header):
        is_extra = each.index < start or (each.holds_words and (has_header or each.index < 2))
        if is_extra and each.index != side.index:
            could_name = each.can_name and not (each.repeats or side.is_text or "label" in given.values())
            others: dict[ColumnRole, bool] = {"label": could_name, "cost": each.is_numeric}
            roles[each.index] = planner.extra_role(each, *filter(others.get, others))
    free = [each for each in planner.free_columns(has_header) if each.index not in roles]
    costs = [each for each in free if has_header and not headings.SUMMARY.fullmatch(each.heading)]
    ids = [each for each in costs if headings.ID.fullmatch(each.heading)]
    for each in [each for each in costs if each.index != side.index and (costs[1:] or not each.is_measure)]:
        if ids == [each] != costs and "/" not in each.heading:
            roles[each.index] = "ignore"
        elif possible := _doubt(each, costs, side, is_stated=reading.layout == "matrix"):
            raise planner.role_question(each, *possible)
    return planner.plan("matrix", has_header, roles)


def _label_candidate(columns: list[Column], given: Roles) -> Column:
    """Return the column that holds the row labels, if any does."""
    if labels := [each for each in columns if given.get(each.index) == "label"]:
        return labels[0]
    words = [each for each in columns if each.holds_words and not each.is_period and each.index not in given]
    if words and words[0].index > 1 and headings.names_ids(words[0].heading):
        return words[0]
    free = [each for each in columns[:-1] if given.get(each.index, "cost") == "cost"]
    first, *rest = [each for each in free if not (each.is_period and each.repeats)] or columns
    if first.is_index and not first.heading and rest and rest[0].is_whole and not rest[0].repeats:
        # The index of a data frame does not show whether the next column holds the real labels.
        heading, others = rest[0].heading, [each.heading for each in columns[2:]]
        is_unlike = _stands_out(heading, others) or len(first.cells) == len(others)
        first = rest[0] if is_text(heading) and not in_series(heading, others) and is_unlike else first
    return max([first, *rest[:1]], key=lambda each: each.label_merit)


def _labelled_sides(planner: Planner, side: Column, start: int) -> tuple[Answers, Answers]:
    """Return whether the first row names the columns, and `side` the rows. Costs lie from `start` on."""
    table, corner, left = planner.table, side.heading, side.cells
    skipped = {side.index, *(each.index for each in table.columns(has_header=True) if each.holds_words)}
    indices = [
        i for i in range(start, table.width) if i not in skipped and planner.given.get(i, "cost") == "cost"
    ]
    top = [table.header[index] for index in indices if not headings.SUMMARY.fullmatch(table.header[index])]
    body = [row + [""] * (table.width - len(row)) for row in table.sample[1:]]
    costs = [row[index] for row in body[:30] for index in indices[:30] if row[index]]
    if not top or not left:
        has_header = is_text(corner) and (not top or _are_names(top))
        return (has_header,), (is_text(corner) and table.width > 1 and (side.is_text or not has_header),)
    is_numbered = all(each[0] in ("0", "1") and steps(each) <= {1} for each in (top, left))
    if not corner and (_are_names(top) or _are_names(left) or (is_numbered and whole_numbers(top + left))):
        return YES, YES
    if not corner and len(top + left) > 2 and all(len({*whole_numbers(s)}) == len(s) for s in (top, left)):
        return LIKELY, LIKELY
    if table.complete and len(left) > 2 and table.header == [str(len(left)), str(table.width)]:
        return (False, True), NO  # It may state the size.
    if top == left and not is_text(corner) and not stand_apart(top, costs):
        return NO, NO  # A symmetric matrix.
    labels = _are_labels(corner, left, top, [row[indices[0]] for row in body], costs)
    # Under a header of words, nothing shows that a first column of whole numbers holds costs.
    if labels == NO and is_text(corner) and _are_names(top) and not in_series(corner, top):
        labels = (False, True) if side.can_name or whole_numbers(costs) else NO
    return _are_labels(corner, top, left, [body[0][index] for index in indices[:200]], costs), labels


def _are_labels(
    corner: str, side: list[str], other: list[str], beside: list[str], costs: list[str]
) -> Answers:
    """Return whether the first row or column holds labels. `side` and the `other` one lack their `corner`.

    `beside` is the next row or column, and `costs` are cells that are costs in any case.
    """
    if _are_names(side):
        return (is_text(corner) or _are_names(other) or len(side) > 2,)  # One or two words are faults.
    if not is_text(corner):
        has_both = _look_like_ids(side, beside, costs) and _look_like_ids(other, [], costs)
        leaves_square = len(other) == len(side) + 1
        has_one = _look_like_ids([corner, *side], [*other[:1], *beside], costs, leaves_square)
        return LIKELY if has_both or has_one else NO
    if in_series(corner, other):
        return NO
    is_entity, rises = headings.ENTITY.fullmatch(corner), len(side) > 2 and min(steps(side), default=0) > 0
    is_known = headings.names_ids(corner) or headings.MEASURE.fullmatch(corner) or (is_entity and rises)
    if is_known and not any(map(headings.names_side, other)):
        return YES
    # Three rising costs are common, so they are not doubted in a matrix that is square with them.
    is_unlike = rises and (len(side) > 3 or len(side) != len(other) + 1)
    is_unlike = is_unlike or _look_like_ids(side, beside, costs) or breaks_series(corner, other)
    could_be_ids = is_unlike and all(is_text(cell) or whole_numbers([cell]) for cell in side)
    return LIKELY if is_known or is_entity or could_be_ids or not _are_names(other) else NO


def _are_names(cells: list[str]) -> bool:
    """Return whether they are mostly words. One word again and again, as in `x, x, 3`, marks costs."""
    words, numbers = list(filter(is_text, cells[:200])), sum(map(is_number, cells[:200]))
    return len(words) >= max(numbers, 1) and not (
        len(set(words)) == 1 and (numbers or words[:2] == ["x", "x"])
    )


def _look_like_ids(
    cells: list[str], beside: list[str], costs: list[str], leaves_square: bool = False
) -> bool:
    """Return whether the cells count, rise or differ in length, as neither those `beside` nor the costs do.

    Fewer of them raise a doubt if the matrix is square without them.
    """
    if steps(cells) == {1} and len(cells) > 2:
        is_rare = 2 * sum(is_whole(cost) and len(cost) == len(cells[-1]) for cost in costs) < len(costs)
        is_formula = len(steps(beside)) == 1 and min(steps(beside)) > 0 and int(float(cells[0])) < 2
        return not is_formula and (leaves_square or is_rare or len(cells) > 4 or cells[0] == "0")
    rises = min(steps(cells), default=0) > 0 > min(steps(beside), default=-1)
    is_distinct = 2 * len(set(cells)) > len(cells)
    return (rises and len(cells) > 5 - leaves_square) or (is_distinct and stand_apart(cells, costs))


def _doubt(column: Column, costs: list[Column], side: Column, is_stated: bool) -> list[ColumnRole]:
    """Return the roles to ask about if a column is unlike the other `costs`, and else an empty list.

    If the user `is_stated` that the table is a matrix, only a limit is asked about.
    """
    heading, names = column.heading, [each.heading for each in costs if each is not column]
    if not heading or in_series(heading, names):
        return []
    # Beside rows that are people, or in lower case, Max is no person.
    is_bound = heading.lower() in ("min", "max") and (heading.islower() or headings.names_side(side.heading))
    if column.is_constraint or is_bound or (not is_stated and headings.is_attribute(heading, names)):
        return [*column.extra_roles, "cost"]
    is_first = column is costs[costs[0].index == side.index]
    if is_stated or not (is_first or column is costs[-1]):
        return []
    cells = [cell for each in costs if each is not column for cell in each.cells[:30] if cell]
    is_count = column.is_whole and max(map(len, column.values)) == 1
    own, theirs = whole_parts(column.cells), whole_parts(cells)
    is_large = len(own) > 2 and len(theirs) > 8 and theirs.max() <= 10 and np.median(own) > theirs.max() + 1
    is_odd = stand_apart(column.cells, cells) or (is_count and are_small(own, theirs)) or is_large
    if (is_odd and len(names) > 1) or (is_count and _stands_out(heading, names)):
        return [*column.extra_roles, "cost"]
    # The last of `School, Hospital, Depot` or `Early, Late, Night shift` is no reason to ask.
    is_plain = not is_first and re.fullmatch(r"[^\W\d_a-z][^\W\d_]*(?: [^\W\d_]+)?(?<!s)", heading)
    is_unlike = breaks_series(heading, names) or (_stands_out(heading, names) and not is_plain)
    return [column.extra_roles[0], "cost", *column.extra_roles[1:]] if is_unlike else []


def _stands_out(heading: str, others: list[str]) -> bool:
    """Return whether a heading breaks a series, or is the only known noun, or the only one in lower case."""
    nouns = headings.ENTITY, headings.PERIOD, headings.WORKER, headings.TASK
    tests = *(each.fullmatch for each in nouns), re.compile(r"[#?]|[ _][a-z]{2}|^[a-z]{4}").search
    is_alone = any(test(heading) and not any(map(test, others)) for test in tests)
    return is_alone or breaks_series(heading, others)
