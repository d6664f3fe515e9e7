"""The plans in which a table is a matrix: whether it has a header, and which columns hold no costs."""

import re

from engine.formats.cells import cell_at
from engine.formats.numerals import is_number, is_text, is_whole
from engine.formats.reading import Reading
from engine.formats.tables import headings
from engine.formats.tables.columns import Column, breaks_series, in_series, stand_apart, steps, whole_numbers
from engine.formats.tables.plan import Plan, Possible, Roles, best_label, combine, extra_roles, stated_header
from engine.formats.tables.table import Table

Answers = tuple[bool, ...]
"""The plausible answers to one question, the likeliest first."""

_YES, _NO, _LIKELY, _PERHAPS = (True,), (False,), (True, False), (False, True)


def matrix_plans(table: Table, reading: Reading, given: Roles) -> list[Plan]:
    """Return the plausible plans in which the columns have the `given` roles."""
    side = _label_candidate(table.columns(has_header=True), given)
    # Columns left of the labels, such as ids and days, describe the rows. Labels far right have none.
    start = side.index if side.index < min(3, table.width - 1) else 0
    headers, labels = _labelled_sides(table, side, start, given)
    if reading.labels != "auto" or table.cells.has_index or side.index in given:
        labels = (reading.labels not in ("none", "columns") and given.get(side.index, "label") == "label",)
    plans = []
    for has_header in stated_header(table, reading) or headers:
        free = [each for each in table.columns(has_header) if each.index not in given]
        words = [each for each in free if each.holds_words and (has_header or each.index < 2)]
        costs = [each for each in free if start <= each.index != side.index and each not in words]
        costs = [each for each in costs if has_header and not headings.SUMMARY.fullmatch(each.heading)]
        possible: dict[Column, Possible] = {}
        for each in free:
            if each.index == side.index:
                possible[each] = tuple("label" if has_labels else "cost" for has_labels in labels)
            elif each in words or each.index < start:
                first: Possible = ("label",) if labels != _YES and each.can_name and not each.repeats else ()
                last: Possible = () if each in words or each.is_description or each.is_period else ("cost",)
                possible[each] = (*first, *extra_roles(each), *last)
            elif each in costs and len(costs) > 1:
                possible[each] = _number_roles(each, costs, side, is_stated=reading.layout == "matrix")
        plans += combine("matrix", has_header, possible, given)
    return plans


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
        if is_text(heading) and not in_series(heading, others):
            is_noun = headings.ENTITY.fullmatch(heading) or breaks_series(heading, others)
            first = rest[0] if is_noun or len(first.cells) == len(others) else first
    return best_label([first, *rest[:1]]) or first


def _labelled_sides(table: Table, side: Column, start: int, given: Roles) -> tuple[Answers, Answers]:
    """Return whether the first row names the columns, and `side` the rows. Costs lie from `start` on."""
    skipped = {each.index for each in table.columns(has_header=True) if each.holds_words}
    skipped |= {index for index, role in given.items() if role != "cost"}
    indices = [index for index in range(start, table.width) if index not in skipped and index != side.index]
    corner, left = side.heading, side.cells
    top = [table.header[index] for index in indices if not headings.SUMMARY.fullmatch(table.header[index])]
    body = [[row[index] for index in indices[:200] if index < len(row)] for row in table.sample[1:31]]
    costs = [cell for row in body for cell in row[:30] if cell]
    if not top or not left:
        has_header = is_text(corner) and (not top or _are_names(top))
        return (has_header,), (is_text(corner) and table.width > 1 and (bool(left) or not has_header),)
    is_numbered = all(each[0] in ("0", "1") and steps(each) <= {1} for each in (top, left))
    if not corner and (_are_names(top) or _are_names(left) or (is_numbered and whole_numbers(top + left))):
        return _YES, _YES
    if not corner and len(top + left) > 2 and all(len({*whole_numbers(s)}) == len(s) for s in (top, left)):
        return _LIKELY, _LIKELY
    if top == left and not is_text(corner) and not stand_apart(top, costs):
        return _NO, _NO  # A symmetric matrix.
    labels = _are_labels(corner, left, top, [cell_at(row, indices[0]) for row in table.sample[1:]], costs)
    # Under a header of words, nothing shows that a first column of whole numbers holds costs.
    if labels == _NO and is_text(corner) and _are_names(top) and not in_series(corner, top):
        labels = _PERHAPS if side.can_name or whole_numbers(costs) else _NO
    return _are_labels(corner, top, left, body[0], costs), labels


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
        return _LIKELY if has_both or _look_like_ids([corner, *side], [*other[:1], *beside], costs) else _NO
    if in_series(corner, other):
        return _NO
    is_entity, rises = headings.ENTITY.fullmatch(corner), len(side) > 2 and min(steps(side), default=0) > 0
    is_known = headings.names_ids(corner) or headings.MEASURE.fullmatch(corner) or (is_entity and rises)
    if is_known and not any(map(headings.names_side, other)):
        return _YES
    if is_known or is_entity or not _are_names(other):
        return _LIKELY
    # Three rising costs are common, so they are not doubted in a matrix that is square with them.
    is_unlike = rises and (len(side) > 3 or len(side) != len(other) + 1)
    is_unlike = is_unlike or _look_like_ids(side, beside, costs) or breaks_series(corner, other)
    return _LIKELY if is_unlike and all(is_text(cell) or whole_numbers([cell]) for cell in side) else _NO


def _are_names(cells: list[str]) -> bool:
    """Return whether they are mostly words. One word again and again, as in `x, x, 3`, marks costs."""
    words, numbers = list(filter(is_text, cells[:200])), sum(map(is_number, cells[:200]))
    return len(words) >= max(numbers, 1) and not (numbers and len(set(words)) == 1)


def _look_like_ids(numbers: list[str], beside: list[str], costs: list[str]) -> bool:
    """Return whether numbers count, rise or differ in length, as neither those `beside` nor the costs do."""
    if steps(numbers) == {1} and len(numbers) > 2:
        alike = sum(is_whole(cost) and len(cost) == len(numbers[-1]) for cost in costs)
        is_formula = len(steps(beside)) == 1 and min(steps(beside)) > 0 and int(float(numbers[0])) < 2
        return not is_formula and (len(numbers) > 4 or numbers[0] == "0" or 2 * alike < len(costs))
    rises = len(numbers) > 5 and min(steps(numbers), default=0) > 0 > min(steps(beside), default=-1)
    return rises or (2 * len(set(numbers)) > len(numbers) and stand_apart(numbers, costs))


def _number_roles(column: Column, costs: list[Column], side: Column, is_stated: bool) -> Possible:
    """Return the possible roles of one of the columns `costs`. It is doubted if it is unlike the others."""
    others = [each for each in costs if each is not column]
    heading, names = column.heading, [each.heading for each in others]
    if not heading or in_series(heading, names):
        return ("cost",)
    if headings.ID.fullmatch(heading) and "/" not in heading and not any(map(headings.ID.fullmatch, names)):
        return ("ignore",)
    # Beside rows that are people, or in lower case, Max is no person.
    is_bound = heading.lower() in ("min", "max") and (heading.islower() or headings.names_side(side.heading))
    is_attribute = headings.ATTRIBUTE.search(heading) and not all(map(headings.ATTRIBUTE.search, names))
    is_noun = headings.ENTITY.fullmatch(heading) or headings.names_side(heading) or column.is_period
    is_outer = column is costs[0] or column is costs[-1]
    is_doubtful = (
        is_attribute or (is_noun and column is costs[0]) or (is_outer and _is_unlike(column, others))
    )
    if column.is_constraint or is_bound or (is_doubtful and not is_stated):
        return (*extra_roles(column), "cost")
    return ("cost",)


def _is_unlike(column: Column, others: list[Column]) -> bool:
    """Return whether a column has the only heading of its form, or numbers such as hardly any other has."""
    names, values = (
        [each.heading for each in others],
        [cell for each in others for cell in each.cells[:30] if cell],
    )
    is_phrase = [bool(re.search(r"[#?]|[ _][a-z]{2}", name)) for name in (column.heading, *names)]
    if breaks_series(column.heading, names) or (is_phrase[0] and not any(is_phrase[1:])):
        return True
    # Capacities are small counts. This is the share of the costs that are as small.
    largest = max(whole_numbers(column.cells), default=9)
    share = (sum(len(cell) == 1 and cell <= str(largest) for cell in values) + 1) / (len(values) + 1)
    are_counts = largest < 5 and share ** len(column.cells) < 1e-3
    return len(others) > 1 and (are_counts or stand_apart(column.cells, values))
