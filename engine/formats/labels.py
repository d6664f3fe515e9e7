"""Which sides of a table hold labels, and how labels are spelt."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from engine.errors import InputError
from engine.formats import headings
from engine.formats.cells import filled_length
from engine.formats.numerals import is_number, is_text, is_whole
from engine.formats.outline import Outline, all_text, mostly_text, pattern
from engine.formats.phrases import counted, quoted

_UNLIKELY = 1e-3


def spelling(cell: str) -> str:
    """The same name gives the same label, however it was typed."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def _counts_up(cells: list[str]) -> bool:
    return any(cells == [str(start + step) for step in range(len(cells))] for start in (0, 1)) and bool(cells)


def _rises(cells: list[str]) -> bool:
    if len(cells) < 2 or not all(is_whole(cell) and len(cell) < 19 for cell in cells):
        return False
    return all(int(low) < int(high) for low, high in pairwise(cells))


def _stand_apart(numbers: list[str], table: Outline) -> bool:
    """Whether they are distinct whole numbers of lengths that hardly any cost has, as ids tend to be."""
    if len(numbers) < 3 or not all(map(is_whole, numbers)) or len(set(numbers)) < len(numbers):
        return False
    lengths = set(map(len, numbers))
    costs = [cell for row in table.sample[1:] for cell in row[1:200] if cell]
    share = (sum(is_whole(cell) and len(cell) in lengths for cell in costs) + 1) / (len(costs) + 2)
    return share < 0.1 and share ** len(numbers) < _UNLIKELY


def _numbers_are_labels(
    corner: str, numbers: list[str], siblings: list[str], table: Outline, side: str
) -> bool:
    """Whether the numbers that follow a corner of text are labels, and not that corner's own costs.

    `siblings` are the names along the other side, among which the corner would otherwise stand.
    """
    patterns = set(map(pattern, siblings))
    numbers = [cell for cell in numbers if not headings.SUMMARY.fullmatch(cell)]
    if not all(map(is_whole, numbers)) or len(set(numbers)) < len(numbers) or pattern(corner) in patterns:
        return False
    role = headings.names_role(corner) or corner.lower() in ("cost", "costs")
    sure = headings.names_role(corner) and not headings.DOER_OR_LABEL.fullmatch(corner)
    if headings.ID.fullmatch(corner) or (role and _counts_up(numbers)):
        return True
    if sure and not any(map(headings.names_role, siblings)):
        return True
    square_without = table.complete and len(numbers) == len(siblings) + 1
    counting = _counts_up(numbers) and len(numbers) + len(siblings) > 3
    rising = len(numbers) >= 3 and _rises(numbers) and not square_without
    stands_out = len(numbers) >= 3 and len(patterns) == 1 < len(siblings)
    if (counting and stands_out) or (rising and len(numbers) >= 8):
        return True
    if role or counting or rising or (stands_out and len(siblings) >= 3) or _stand_apart(numbers, table):
        other = "rows" if side == "row" else "columns"
        raise InputError(
            f"The first {side} could hold labels, or the costs of {quoted(corner)}. "
            f"Set the labels to both or {other}.",
            line=table.first_line,
        )
    return False


def lacks_corner(table: Outline) -> bool:
    """R and pandas can write a header that starts above the second column."""
    first, *rest = table.sample
    if not rest or not first[0] or filled_length(first) != table.width - 1 or len(first) != len(rest[0]) - 1:
        return False
    left = table.column(0, skip=1)
    named = [mostly_text(cells) for cells in (first, left)]
    if not named[0] and not (table.cells.separator == " " and _counts_up(first)):
        return False
    return named[1] or _counts_up(left)


def _names(cells: list[str]) -> bool:
    """One word again and again among numbers is a mark in a row of costs, as in `x, x, 3`."""
    words = list(filter(is_text, cells[:200]))
    return mostly_text(cells) and not (len(set(words)) == 1 < len(words) and any(map(is_number, cells[:200])))


def labelled_sides(table: Outline) -> tuple[bool, bool]:
    """Whether the rows, and the columns, have labels."""
    if lacks_corner(table):
        return True, True
    corner, *top = table.sample[0][: table.width]
    left = table.column(0, skip=1)
    top_named, left_named = _names(top), mostly_text(left)
    if not top or not left:
        return bool(top) and is_text(corner) and not top_named, not top and is_text(corner)
    if not corner:
        both = top_named or left_named or (_counts_up(top) and _counts_up(left))
        return both, both
    if top_named and left_named:
        return True, True
    if left_named and all(top) and 2 * sum(map(is_text, top)) >= len(top) == len(set(top)):
        return True, True
    if not is_text(corner):
        # A word among numbers is a fault, unless nearly all of its row or column is words.
        return _names(left) and len(left) > 2, top_named and len(top) > 2
    if left_named:
        return True, _numbers_are_labels(corner, top, left, table, "row")
    if top_named:
        return _numbers_are_labels(corner, left, top, table, "column"), True
    headed = headings.ID.fullmatch(corner) or headings.names_role(corner) or headings.names_cost(corner)
    both = bool(headed) or (_counts_up(top) and _counts_up(left))
    return both, both


def second_labels(table: Outline) -> bool:
    """Whether the second column also names the rows, as in `id, driver, North, South`."""
    if table.width < 4 or len(table.sample) < 3 or lacks_corner(table):
        return False
    heading, *cells = table.column(1)
    if all_text(cells):
        names = headings.ID.fullmatch(heading) or headings.names_role(heading)
        return bool(names) and not mostly_text(table.column(2, skip=1))
    return bool(re.fullmatch(r"(.*[ _])?id", heading, re.IGNORECASE))


def doubts(table: Outline) -> list[str]:
    top, left = table.sample[0][: table.width], table.column(0, skip=1)
    sides = top[1:], left
    if not is_text(top[0]) and all(
        _stand_apart(side, table) or (not top[0] and _rises(side)) for side in sides
    ):
        return ["The first row and column were read as costs. If they are labels, set the labels to both."]
    if len(top) > 3 and top[0] == "0" and _counts_up(top):
        return ["The first row was read as costs. If it numbers the columns, set the labels to columns."]
    return []


def distinct(labels: list[str] | None, side: str, notices: list[str]) -> tuple[str, ...] | None:
    """Duals are kept by label, so no two may be equal: a second Smith becomes `Smith (2)`."""
    if labels is None:
        return None
    taken = set(labels)
    seen: Counter[str] = Counter()
    result, renamed = [], []
    for label in labels:
        seen[label] += 1
        if seen[label] > 1 or not label:
            while (name := f"{label or 'unnamed'} ({seen[label]})") in taken:
                seen[label] += 1
            taken.add(name)
            renamed.append(name)
            label = name
        result.append(label)
    if renamed:
        count = counted(len(renamed), f"repeated or missing {side} label")
        notices.append(f"Numbered {count}, such as {quoted(renamed[0])}.")
    return tuple(result)


def near_twins(names: Iterable[str]) -> list[str]:
    """A notice if two names may be one that was typed in two ways. They stay two."""
    seen: dict[str, str] = {}
    for name in names:
        other = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name and len(name) > 1:
            return [f"Kept {quoted(other)} and {quoted(name)} apart, as they are spelt differently."]
    return []


def vertex_name(cell: str, line: int) -> str:
    """A whole number is one vertex however it was saved: 7, 7.0 or 7.000e+00."""
    if is_whole(cell):
        return cell
    name = spelling(cell)
    if is_whole(name) or not re.fullmatch(r"[-+]?[0-9]++(\.[0-9]++([eE][-+][0-9]++)?)?", name):
        return name
    if not float(name).is_integer() or abs(float(name)) > 2**53:
        raise InputError(f"{quoted(name)} is not the name or number of a vertex.", line=line)
    return str(int(float(name)))
