"""The ways in which a table could be a matrix: which sides hold labels, and which columns no costs."""

import re
from itertools import pairwise, product

from engine.formats.numerals import is_number, is_text, is_whole
from engine.formats.reading import ColumnRole, Reading
from engine.formats.tables import headings
from engine.formats.tables.columns import (
    Column,
    all_text,
    combinations_in,
    counts_up,
    mostly_text,
    pattern,
    rises,
)
from engine.formats.tables.outline import Outline
from engine.formats.tables.plan import Plan, Plans, Roles, stated_header
from engine.words import quoted

_UNLIKELY = 1e-3
_YES, _NO, _LIKELY, _PERHAPS = (True,), (False,), (True, False), (False, True)

Answers = tuple[bool, ...]
"""The plausible answers to one question, the likeliest first."""


def matrix_plans(table: Outline, reading: Reading, given: Roles) -> Plans:
    stated = stated_header(table, reading)
    sides = _labelled_sides(table)
    if reading.labels != "auto":
        sides = [(reading.labels in ("rows", "both"), bool(stated))]
    elif given:
        labelled = {"label"} & {*given.values()} or given.get(0) == "cost"
        fitted = [(given.get(0) != "cost" if labelled else rows, stated or top) for rows, top in sides]
        sides = list(dict.fromkeys(fitted))
    plans, questions = [], []
    for has_rows, headed in sides:
        found = _with_roles(table, has_rows, headed, given)
        plans += [plan for plan in found.plans if plan not in plans]
        questions.append(found.question)
    if len({plan.headed for plan in plans}) > 1:
        corner = table.sample[0][0]
        start = f", from {quoted(corner)} on," if is_text(corner) else ""
        questions.insert(0, f"The first line{start} could name the columns or hold costs.")
    elif len(sides) > 1 and len(plans) > 1:
        questions.insert(
            0, f"The first column, {quoted(table.sample[0][0])}, could name the rows or hold costs."
        )
    return Plans(plans, next(filter(None, questions), ""))


def _with_roles(table: Outline, has_rows: bool, headed: bool, given: Roles) -> Plans:
    """A column of words holds labels, instances or remarks, since it cannot hold costs."""
    roles: dict[int, ColumnRole] = dict(given)
    columns = [column for column in table.columns(headed) if column.place not in given]
    wordy = [column for column in columns if all_text(column.cells) and (headed or column.place < 2)]
    periods = [
        column for column in columns[:3] if column.is_period and column.repeats and (headed or column.is_date)
    ]
    if "label" not in roles.values():
        leading = [column for column in columns if column not in periods][:2]
        distinct = [column for column in wordy if not column.repeats and column not in periods]
        if has_rows and leading:
            label = leading[0]
            if headed and len(leading) > 1 and _also_names(leading[1], table):
                # Names outlast a running number from one day to the next.
                label, other = leading[::-1] if not label.is_text and leading[1].is_text else leading
                roles[other.place] = "ignore"
            roles[label.place] = "label"
        elif headed and len(distinct) == 1 and not headings.REMARK.fullmatch(distinct[0].heading):
            roles[distinct[0].place] = "label"
    label_column = next((each for each in table.columns(headed) if roles.get(each.place) == "label"), None)
    if "instance" not in roles.values():
        # A weekday can also head a column of costs, so numbers split a matrix only where its labels repeat.
        splitting = [
            each
            for each in periods
            if each.is_text or each.is_date or (label_column and label_column.repeats)
        ]
        roles |= {each.place: "instance" for each in splitting[:1]}
    # Words that start with a digit, such as `12 km`, are faulty costs, and reading them says so.
    unexplained = [
        column
        for column in wordy
        if column.place not in roles and (column.is_date or not max(column.names)[0].isdigit())
    ]
    roles |= {column.place: "ignore" for column in unexplained}
    plan = Plan("matrix", headed, roles)
    if (
        label_column
        and 2 * len(label_column.names) <= len(label_column.cells)
        and not plan.places("instance")
    ):
        for group in columns[:3]:
            keyed = group.can_name and combinations_in(group, label_column) == len(group.cells)
            if keyed and group is not label_column and 2 * len(group.names) <= len(group.cells):
                split = Plan("matrix", headed, {**roles, group.place: "instance"})
                whole = Plan("matrix", headed, {group.place: "cost", **roles})
                return Plans([split, whole], f"The rows' names repeat, once for each value of {group.title}.")
    doubtful = [column for column in unexplained if not headings.REMARK.fullmatch(column.heading)]
    if not doubtful:
        return Plans([plan])
    if label_column and label_column.repeats and not doubtful[0].repeats:
        swapped: Roles = {**roles, label_column.place: "ignore", doubtful[0].place: "label"}
        return Plans([Plan("matrix", headed, swapped), plan], "Two columns could name the rows.")
    return Plans([plan], f"{doubtful[0].subject} holds words, not costs.")


def _also_names(second: Column, table: Outline) -> bool:
    """Whether the second column names the rows too, as in `id, driver, North, South`."""
    if table.width < 4 or len(second.cells) < 2:
        return False
    if all_text(second.cells):
        return bool(headings.ID.fullmatch(second.heading) or headings.names_party(second.heading))
    return second.heading.lower() == "id" or second.heading.lower().endswith(("_id", " id"))


def _labelled_sides(table: Outline) -> list[tuple[bool, bool]]:
    """The plausible answers to whether the rows, and the columns, have labels."""
    corner, *top = table.sample[0][: table.width]
    left = table.column(0, skip=1)
    top_named, left_named = _are_names(top), mostly_text(left)
    if not top or not left:
        return [(bool(top) and is_text(corner) and not top_named, not top and is_text(corner))]
    if not corner:
        if top_named or left_named or (counts_up(top) and counts_up(left)):
            return [(True, True)]
        apart = all(counts_up(side) or _stand_apart(side, table) for side in (top, left))
        return [(each, each) for each in (_LIKELY if apart else _NO)]
    if left_named and (top_named or (all(top) and 2 * sum(map(is_text, top)) >= len(top) == len(set(top)))):
        return [(True, True)]
    if not is_text(corner):
        if not top_named and not _are_names(left):
            return _sides_of_numbers(table)
        # A word among numbers is a fault, unless nearly all of its row or column is words.
        return [(_are_names(left) and len(left) > 2, top_named and len(top) > 2)]
    if left_named:
        return list(product(_YES, _numbers_are_labels(corner, top, left, table)))
    if top_named:
        return list(product(_numbers_are_labels(corner, left, top, table), _YES))
    known = headings.ID.fullmatch(corner) or headings.names_party(corner) or headings.COST.search(corner)
    both = bool(known) or (counts_up(top) and counts_up(left))
    return [(both, both)]


def _sides_of_numbers(table: Outline) -> list[tuple[bool, bool]]:
    """Numbers alone are costs, unless the first line or column is unlike the rest."""
    first, left = table.sample[0][: table.width], table.column(0)
    below = [cell for row in table.sample[1:] for cell in row[:200]]
    if len(first) >= 3 and first[0] == "0" and counts_up(first) and first[: len(left)] != left[: len(first)]:
        square = table.complete and len(left) == len(first)
        if not square or 2 * sum(cell in first for cell in below) < len(below):
            return [(False, True), (False, False)]
    if len(left) >= 5 and counts_up(left) and not rises(table.column(1), strictly=False):
        return [(True, False), (False, False)]
    if _stand_apart(first[1:], table) and _stand_apart(left[1:], table):
        return [(True, True), (False, False)]
    mirrored = first[: len(left)] == left[: len(first)]
    if _stand_apart(left, table) or (not mirrored and _lone_count(left, table.column(1), table)):
        return [(True, False), (False, False)]
    if _stand_apart(first, table) or (not mirrored and _lone_count(first, table.sample[1], table)):
        return [(False, True), (False, False)]
    return [(False, False)]


def _lone_count(numbers: list[str], beside: list[str], table: Outline) -> bool:
    """Whether they count up, among costs that neither keep step with them nor tend to be so small."""
    if len(numbers) < 3 or not counts_up(numbers):
        return False
    if rises(beside) and len({int(high) - int(low) for low, high in pairwise(beside)}) == 1:
        return False
    costs = _inner_costs(table)
    return 2 * sum(is_whole(cell) and len(cell) <= len(numbers[-1]) for cell in costs) < len(costs)


def _inner_costs(table: Outline) -> list[str]:
    """The cells that are costs whichever sides have labels."""
    return [cell for row in table.sample[1:] for cell in row[1:200] if cell]


def _are_names(cells: list[str]) -> bool:
    """One word again and again among numbers is a mark in a row of costs, as in `x, x, 3`."""
    words = list(filter(is_text, cells[:200]))
    return mostly_text(cells) and not (len(set(words)) == 1 < len(words) and any(map(is_number, cells[:200])))


def _stand_apart(numbers: list[str], table: Outline) -> bool:
    """Whether they are whole numbers of lengths that hardly any cost has, as ids tend to be."""
    if not all(map(is_whole, numbers)) or 2 * len(set(numbers)) <= len(numbers) or len(numbers) < 2:
        return False
    lengths, costs = set(map(len, numbers)), _inner_costs(table)
    longest = max((len(digits[0]) for cell in costs if (digits := re.search("[0-9]+", cell))), default=0)
    if longest and min(lengths) >= longest + 2:
        return True
    share = (sum(is_whole(cell) and len(cell) in lengths for cell in costs) + 1) / (len(costs) + 2)
    return len(numbers) > 2 and share < 0.1 and share ** len(numbers) < _UNLIKELY


def _numbers_are_labels(corner: str, numbers: list[str], siblings: list[str], table: Outline) -> Answers:
    """Whether the numbers that follow a corner of text are labels, and not that corner's own costs.

    `siblings` are the names along the other side, among which the corner would otherwise stand.
    """
    patterns = set(map(pattern, siblings))
    numbers = [cell for cell in numbers if not headings.SUMMARY.fullmatch(cell)]
    if not all(is_whole(cell.removesuffix(".0")) for cell in numbers) or pattern(corner) in patterns:
        return _NO
    party = headings.names_party(corner)
    role = party or corner.lower() in ("cost", "costs")
    if headings.ID.fullmatch(corner) or (role and counts_up(numbers)):
        return _YES
    if party and not headings.VEHICLE.fullmatch(corner) and not any(map(headings.names_party, siblings)):
        return _YES
    square_without = table.complete and len(numbers) == len(siblings) + 1
    counting = counts_up(numbers) and len(numbers) + len(siblings) > 3
    rising = len(numbers) >= 3 and rises(numbers, strictly=len(numbers) < 5) and not square_without
    distinct = len(set(numbers)) == len(numbers)
    stands_out = len(numbers) >= 3 and len(patterns) == 1 < len(siblings)
    if (counting and stands_out) or (rising and distinct and len(numbers) >= 8):
        return _YES
    if counting or rising or _stand_apart(numbers, table) or (stands_out and len(siblings) >= 3):
        return _LIKELY
    return _PERHAPS if role and distinct else _NO
