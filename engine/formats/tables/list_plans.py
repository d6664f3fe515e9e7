"""The ways in which a table could list one pair a line, or each row's choices in order."""

import math
from collections.abc import Sequence
from itertools import combinations, product

from engine.errors import InputError
from engine.formats.numerals import is_text
from engine.formats.reading import ColumnRole, Reading
from engine.formats.tables import headings
from engine.formats.tables.columns import Column, combinations_in, counts_up, pattern
from engine.formats.tables.dates import has_time
from engine.formats.tables.outline import WIDEST_LIST, Outline
from engine.formats.tables.plan import Plan, Plans, Roles, stated_header

_MOST_ENDS = 3
_MOST_KEYS = 7
_CHANCE = 1e-3
_TELLING_ROWS = 100

Ends = tuple[Column, Column]


def has_header(table: Outline, reading: Reading) -> bool:
    """A header has words above numbers. A first line whose names come again is a pair with a faulty cost."""
    if (stated := stated_header(table, reading)) is not None:
        return stated
    columns = table.columns(headed=True)
    if counts_up([each.heading for each in columns if each.heading]) and any(
        each.is_text for each in columns
    ):
        return True
    above_numbers = any(is_text(each.heading) and each.names and not each.is_text for each in columns)
    return above_numbers and not any(each.heading in each.names for each in columns if each.is_text)


def list_plans(table: Outline, reading: Reading, given: Roles, asked: bool) -> tuple[Plans, bool]:
    """The plans, and whether the table is surely a list. If the user `asked` for one, any will do."""
    if table.width < 3 or (table.width > WIDEST_LIST and not asked):
        return Plans([]), False
    headed = has_header(table, reading)
    every = table.columns(headed)
    taken = {role: each for each in every if (role := given.get(each.place))}
    free = [
        each
        for each in every
        if each.place not in given and (each.names or headings.names_party(each.heading))
    ]
    indices = [each for each in free[:2] if headed and each.is_index and len(every) > 3]
    periods = [each for each in free if each.is_period]
    if len(free) - len(periods) < len({"row", "column", "cost"} - taken.keys()):
        periods = []  # A day can be one of the two sides.
    remarks = [each for each in free[3:] if headings.REMARK.fullmatch(each.heading) or _has_gaps(each)]
    usable = [each for each in free if each not in (*indices, *periods, *remarks)]
    groups = [each for each in every if given.get(each.place) == "instance"] or periods
    pairs, sure = _ends(usable, taken, groups, headed, asked)
    plans, question = (
        [],
        "This could be a list of pairs." if not sure else "Several columns could name the pair.",
    )
    for ends in pairs:
        others = [each for each in usable if each not in ends]
        costs = [taken["cost"]] if "cost" in taken else _costs(others)
        for cost in costs:
            rest = [each for each in others if each is not cost]
            splits = [{}] if "instance" in taken else _splits(ends, cost, periods, rest)
            core: Roles = {ends[0].place: "row", ends[1].place: "column", cost.place: "cost"}
            plans += [Plan("list", headed, {**given, **core, **split}) for split in splits]
            if sure and len(pairs) == 1:
                splitter = next((each for each in every for split in splits if each.place in split), cost)
                question = (
                    "Several columns could be the cost."
                    if len(costs) > 1
                    else f"{splitter.subject} could split the list into instances."
                )
    if asked and not plans:
        raise InputError("A list needs columns for a row, a column and a cost. Give each its role.")
    return Plans(plans, question if len(plans) > 1 or not sure else ""), sure


def _ends(
    usable: list[Column], taken: dict[ColumnRole, Column], groups: list[Column], headed: bool, asked: bool
) -> tuple[list[Ends], bool]:
    """The pairs of columns that could name a pair, and whether that is beyond doubt."""
    if "row" in taken and "column" in taken:
        return [(taken["row"], taken["column"])], True
    keys = [each for each in usable if each.can_name and not headings.MEASURE.search(each.heading)][
        :_MOST_KEYS
    ]
    if "row" in taken or "column" in taken:
        known = [each for each in keys if headings.names_party(each.heading)] or keys[:1]
        return [(taken.get("row", each), taken.get("column", each)) for each in known], True
    doers, tasks = (
        [each for each in usable if role.fullmatch(each.heading)] for role in (headings.DOER, headings.TASK)
    )
    if doers and tasks:
        named = max(product(doers, tasks), key=lambda ends: combinations_in(*ends))
        return [named if named[0].place < named[1].place else (named[1], named[0])], True
    if len(keys) < 2:
        return ([(usable[0], usable[1])] if asked and len(usable) > 1 else []), asked
    first, second = keys[:2]
    if headed and first.heading and not second.heading and second.is_text and not asked:
        return [], False  # A matrix whose column of labels, under its empty corner, has been moved.
    leading = (second, first) if second.heading.lower() == "row" else (first, second)
    others = [each for each in usable if each not in leading]
    named_cost = "cost" in taken or (
        len(_costs(others)) == 1 and headings.MEASURE.search(_costs(others)[0].heading)
    )
    named_pair = headings.PAIR.fullmatch(f"{first.heading},{second.heading}")
    alone = len(others) + ("cost" in taken) == 1
    distinct = [ends for ends in combinations(keys, 2) if _distinct(*ends, *groups)]
    # In a matrix every row has a name of its own, and only numbers follow it.
    worded = second.is_text and (alone or named_cost or (first.repeats and bool(_costs(others))))
    if (worded or asked) and not (alone or named_cost):
        texts = [ends for ends in distinct if ends[0].repeats and (asked or ends[1].is_text)]
        return texts[:_MOST_ENDS] or [leading], True
    if worded or asked or (named_cost and named_pair) or (alone and (named_cost or named_pair)):
        others_fit = [ends for ends in distinct if not {*ends} & {*_costs(others)} and ends[0].repeats]
        fits = _distinct(*leading, *groups) or not others_fit or alone
        return [leading] if fits else others_fit[:_MOST_ENDS], True
    if first.is_text and not first.repeats and len(first.cells) < 10 and not named_cost:
        return [], False
    likely = [ends for ends in distinct if _look_like_keys(ends, usable, groups, alone, headed)]
    costed = any(headings.COST.search(each.heading) for each in _costs(others)[:1])
    if not likely and named_cost and costed and first.heading:
        likely = [leading]
    if not likely and headed and len(keys) > 2:
        likely = [
            (one, other)
            for group, one, other in combinations(keys[:4], 3)
            if len(usable) > 3
            and _distinct(group, one, other)
            and _look_like_keys((one, other), usable, [group], False, headed)
        ]
    # No matrix has hundreds of rows in which two columns keep repeating, yet never in the same pair.
    telling = headed and likely and likely[0] in distinct and len(first.cells) >= _TELLING_ROWS
    sure = telling and all(4 * len(each.names) <= len(each.cells) for each in likely[0])
    return likely[:1], bool(sure and _by_chance(likely[0], groups) < _CHANCE**3)


def _has_gaps(column: Column) -> bool:
    """Words on only some lines are remarks, since every pair needs its names."""
    return column.is_text and "" in column.cells


def _distinct(*columns: Column) -> bool:
    return combinations_in(*columns) == len(columns[0].cells)


def _by_chance(ends: Ends, groups: Sequence[Column]) -> float:
    """The chance that independent columns would have no pair twice."""
    equal = math.prod(each.chance_of_equals for each in (*ends, *groups))
    return math.exp(-math.comb(len(ends[0].cells), 2) * equal)


def _look_like_keys(
    ends: Ends, usable: list[Column], groups: Sequence[Column], alone: bool, headed: bool
) -> bool:
    """Whether two columns with no pair twice behave as a list's keys do, and as costs seldom would."""
    first, second = ends
    count = len(first.cells)
    if not (first.repeats or second.repeats) or (
        headed and pattern(first.heading) == pattern(second.heading) and not alone
    ):
        return False
    if not any(each.is_numeric for each in usable if each not in ends) and len(usable) > 2:
        return False
    both = first.repeats and second.repeats
    long_ids = all(each.span[0] > 10 * usable[-1].span[1] for each in ends)
    if alone and both and (headed or groups or long_ids or first.is_text or not usable[-1].is_whole):
        return True
    if not headed and not first.is_text and (count < 6 or not alone):
        return False
    grouped = any(each.is_grouped and 1 < len(each.names) <= count / 2 for each in ends)
    grid = count >= 4 and count == len(first.names) * len(second.names)
    apart = all(
        one.span[1] < other.span[0] or other.span[1] < one.span[0]
        for one, other in combinations([*ends, *[each for each in usable if each not in ends][-1:]], 2)
    )
    return (
        (grouped and (grid or count >= (6 if both else 10)))
        or _by_chance(ends, groups) < _CHANCE
        or (apart and both and count >= 4)
    )


def _costs(columns: list[Column]) -> list[Column]:
    """Those that could be the cost. A heading picks one only if no other has as good a one."""
    numeric = [each for each in columns if each.is_numeric] or [
        each for each in columns if headings.MEASURE.search(each.heading) or len(columns) == 1
    ]
    numeric = [each for each in numeric if not headings.ID.fullmatch(each.heading)] or numeric
    for words in headings.MEASURE, headings.COST:
        named = [each for each in numeric if words.search(each.heading)]
        if len(named) == 1:
            return named
    return sorted(
        numeric, key=lambda each: (not headings.MEASURE.search(each.heading), each.is_whole, -each.place)
    )


def _splits(ends: Ends, cost: Column, periods: list[Column], rest: list[Column]) -> list[Roles]:
    """The ways of splitting the list into instances. Merging days is never the only one."""
    before_pair = min(each.place for each in ends)

    def clash(*groups: Column) -> bool:
        return combinations_in(*ends, *groups) < combinations_in(*ends, *groups, cost)

    ranked = sorted(periods, key=lambda each: (not headings.PERIOD.fullmatch(each.heading), not each.is_date))
    ranked.sort(key=lambda each: clash(each) and not each.is_date)
    chosen = ranked[:1]
    split: dict[int, ColumnRole] = {each.place: "instance" for each in chosen}
    if clash(*chosen):
        others = [
            each for each in (*ranked[1:], *rest) if each.can_name and 2 * len(each.names) <= len(each.cells)
        ]
        return [{**split, each.place: "instance"} for each in others if not clash(*chosen, each)] or [split]
    if chosen:
        [period] = chosen
        batches = any(map(has_time, period.names)) and 4 * len(period.names) <= len(period.cells)
        plain = (headings.PERIOD.fullmatch(period.heading) or period.place < before_pair) and not batches
        return [split] if plain or len(period.names) == 1 or clash() else [split, {period.place: "ignore"}]
    for each in rest:
        few = each.place < before_pair and each.can_name and 1 < len(each.names) <= len(each.cells) / 2
        # Groups that share no row and no column have the same optimum apart as together.
        if few and any(combinations_in(each, end) > len(end.names) for end in ends):
            return [{each.place: "instance"}, {each.place: "ignore"}]
    return [{}]


def choice_plans(table: Outline, reading: Reading, given: Roles, asked: bool) -> Plans:
    """Each line is a row and the columns that it wants, the best first. Its names recur across columns."""
    columns = [each for each in table.columns(headed=True) if each.place not in given]
    named = [each for each in columns if headings.CHOICE.search(each.heading) and each.can_name]
    worded = [each for each in columns if each.is_text and not each.is_date]
    shared = [each for each in worded if any(each.overlap(other) for other in worded if other is not each)]
    choices = named if len(named) > 1 else shared or (columns[1:] if asked else [])
    rest = [each for each in columns if each not in choices]
    labels = [each for each in rest if not each.is_date and not each.repeats and each.can_name]
    labels = [each for each in labels if not each.is_index] or labels or (rest if asked else [])
    once = all(
        len(wanted) == len(set(wanted))
        for cells in zip(*(each.cells for each in choices), strict=True)
        for wanted in [[*filter(None, cells)]]
    )
    priced = len(named) < 2 and any(each.is_numeric and each.place for each in rest)
    if not asked and (len(choices) < 2 or not labels or not once or priced):
        return Plans([])
    headed = stated_header(table, reading)
    if headed is None:
        wanted = {name for each in choices for name in each.names}
        headed = not any(each.heading in wanted for each in choices)
    roles: dict[int, ColumnRole] = {each.place: "ignore" for each in rest}
    if "label" not in given.values():
        roles[labels[0].place if labels else 0] = "label"
    plan = Plan("choices", headed, {**roles, **given})
    numbered = not asked and not choices[0].is_text
    return Plans([plan], "The numbers could be choices in order of preference, or costs." if numbered else "")
