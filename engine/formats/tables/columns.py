"""What the cells of a column or a row show about its role."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, pairwise

import numpy as np

from engine.arrays import Floats
from engine.formats.numerals import PLAIN, is_number, is_text, is_whole
from engine.formats.reading import ColumnRole
from engine.formats.tables import headings
from engine.formats.tables.dates import has_time, is_date
from engine.words import quoted

_JUDGED_CELLS = 200
"""The first cells are enough to tell names from numbers."""
_KNOWN_SERIES = re.compile("(?i)north|south|east|west|(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]*day)?")
_LEADING_DIGITS = re.compile(r"(?m)^[^0-9\n]*([0-9]+)")
_WHOLE = re.compile(r"[0-9]{1,18}(?:\.0)?")
_UNLIKELY = 1e-3


def all_text(cells: Sequence[str]) -> bool:
    """Return whether some cell is filled, and every filled one is a name rather than a number."""
    filled = [cell for cell in cells[:_JUDGED_CELLS] if cell]
    return bool(filled) and all(map(is_text, filled))


def mostly_text(cells: Sequence[str]) -> bool:
    """Return whether there are more names than numbers."""
    judged = cells[:_JUDGED_CELLS]
    if is_whole("".join(judged)):  # This settles most columns of costs at once.
        return False
    others = [*filterfalse(PLAIN.fullmatch, judged)]
    return sum(map(is_text, others)) > len(judged) - len(others) + sum(map(is_number, others))


def whole_numbers(cells: Sequence[str]) -> list[int]:
    """Return the cells as integers if they all are, as 7 and 7.0 are. Otherwise return an empty list."""
    return [int(cell.removesuffix(".0")) for cell in cells] if all(map(_WHOLE.fullmatch, cells)) else []


def steps(cells: Sequence[str]) -> set[int]:
    """Return the differences between neighbouring cells, or an empty set unless all are whole numbers."""
    return {high - low for low, high in pairwise(whole_numbers(cells))}


def counts_up(cells: Sequence[str]) -> bool:
    """Return whether the cells are 0, 1, 2, … or 1, 2, 3, …"""
    return bool(cells) and cells[0] in ("0", "1") and (len(cells) == 1 or steps(cells) == {1})


def stand_apart(cells: Sequence[str], costs: Sequence[str]) -> bool:
    """Return whether the cells are whole numbers of lengths that hardly any cost has, as ids tend to be."""
    lengths = {len(str(number)) for number in whole_numbers(cells)}
    if not lengths or len(cells) < 2:
        return False
    longest = max(map(len, _LEADING_DIGITS.findall("\n".join(costs))), default=0)
    alike = sum(len(cost.removesuffix(".0")) in lengths for cost in filter(_WHOLE.fullmatch, costs))
    share = (alike + 1) / (len(costs) + 2)
    return longest > 0 and (min(lengths) >= longest + 2 or (share < 0.1 and share ** len(cells) < _UNLIKELY))


def are_small(values: Floats, costs: Floats) -> bool:
    """Return whether the values are under 10, as counts are, and so many costs would hardly be."""
    largest, costs = values.max(initial=0), costs[np.isfinite(costs)]
    if not 0 < largest < 10 or values.min() < 0:
        return False
    # One more cost is imagined, drawn evenly from up to the largest.
    small = np.count_nonzero(costs <= largest) + largest / costs.max(initial=largest)
    return bool((small / (costs.size + 1)) ** len(values) < _UNLIKELY)


def whole_parts(cells: Sequence[str]) -> Floats:
    """Return the first run of digits in each cell that has one, whatever its decimal mark."""
    return np.array(_LEADING_DIGITS.findall("\n".join(cells)), float)


def series(label: str) -> str:
    """Return what the labels of one series share: `job *` for `job 1` and `job 2`, `*` for `a` and `b`."""
    return "**" if _KNOWN_SERIES.fullmatch(label) else re.sub(r"\[.*\]|\d+|\b[^\W\d](?![^\W\d])", "*", label)


def in_series(label: str, others: Sequence[str]) -> bool:
    """Return whether a label belongs to the same series as one of the others."""
    return series(label) in map(series, others)


def breaks_series(label: str, others: Sequence[str]) -> bool:
    """Return whether two or more other labels form one series, to which `label` does not belong."""
    shared = set(map(series, others))
    return len(set(others)) > 1 and len(shared) == 1 and series(label) not in shared


@dataclass(frozen=True, eq=False)
class Column:
    """The first cells of one column of a table."""

    index: int
    heading: str
    """Empty where the table has no header."""
    cells: list[str]

    @cached_property
    def values(self) -> set[str]:
        """The distinct cells that are not empty."""
        return set(self.cells) - {""}

    @cached_property
    def is_text(self) -> bool:
        return mostly_text(self.cells)

    @cached_property
    def is_numeric(self) -> bool:
        return not self.is_text and any(map(is_number, self.cells))

    @cached_property
    def is_whole(self) -> bool:
        filled = self.values - headings.MISSING
        return bool(filled) and all(map(_WHOLE.fullmatch, filled))

    @cached_property
    def is_date(self) -> bool:
        return bool(self.values) and all(map(is_date, self.values))

    @cached_property
    def holds_words(self) -> bool:
        """Whether no cell could be a cost. Words that start with a digit, like `12 km`, are bad costs."""
        return self.is_date or (
            self.is_text and not max(self.values)[0].isdigit() and not any(map(is_number, self.values))
        )

    @property
    def holds_ranks(self) -> bool:
        """Whether it has phrases such as `2nd choice`, as in the grid of a survey form."""
        return self.is_text and any(map(headings.rank_in, self.values))

    @property
    def has_times(self) -> bool:
        return any(map(has_time, self.values))

    @cached_property
    def is_constraint(self) -> bool:
        """Whether it holds numbers under a heading such as `max load` or `demand`."""
        return headings.is_constraint(self.heading) and self.is_numeric

    @property
    def can_name(self) -> bool:
        """Whether its cells could be names or ids."""
        return self.is_text or self.is_whole

    @property
    def repeats(self) -> bool:
        return len(self.values) < len(self.cells) - self.cells.count("")

    @property
    def is_index(self) -> bool:
        """Whether it is the running number that pandas, R or a database puts first."""
        return self.is_whole and not self.repeats and bool(headings.INDEX.fullmatch(self.heading))

    @cached_property
    def is_period(self) -> bool:
        """Whether it holds dates, or has a heading such as `week`."""
        is_id = self.is_whole and bool(headings.ID.fullmatch(self.heading))  # 20250101 may number a student.
        return (self.is_date and not is_id) or bool(headings.PERIOD.fullmatch(self.heading))

    @property
    def is_remark(self) -> bool:
        return bool(headings.REMARK.fullmatch(self.heading))

    @property
    def is_measure(self) -> bool:
        return bool(headings.MEASURE.search(self.heading))

    @property
    def is_extra(self) -> bool:
        """Whether it is a remark, a constraint or empty, and so neither a side of a list nor its cost."""
        return self.is_remark or self.is_constraint or not (self.values or headings.names_side(self.heading))

    @cached_property
    def is_description(self) -> bool:
        """Whether it is safely left out: an index, or by its heading a remark, a name or a measure."""
        is_known = self.is_remark or self.is_measure or bool(headings.ID.fullmatch(self.heading))
        return (is_known and not self.is_constraint) or not self.values or (self.is_index and self.index == 0)

    @property
    def label_merit(self) -> tuple[bool, bool, int]:
        """How well it would name the rows: by its words, its heading and its variety. None is (0, 0, 0)."""
        is_headed = headings.names_ids(self.heading)
        is_label = (self.holds_words or is_headed) and not (self.is_period or self.is_remark)
        return is_label and self.is_text, is_label and is_headed, is_label * len(self.values)

    @property
    def extra_roles(self) -> list[ColumnRole]:
        """The roles that it could have if it holds neither names nor costs, the likeliest first."""
        limits: list[ColumnRole] = ["capacity"] if self.is_whole else []
        if self.is_constraint:
            return ["ignore"] if headings.DEMAND.search(self.heading) else [*limits, "ignore"]
        splits: list[ColumnRole] = ["instance"] if self.can_name and self.repeats else []
        if self.is_period:
            return ["instance", "ignore"] if self.repeats and not self.has_times else ["ignore", "instance"]
        return ["ignore", *limits, *splits]

    @property
    def title(self) -> str:
        return f"The column {quoted(self.heading)}" if is_text(self.heading) else f"Column {self.index + 1}"

    @property
    def question(self) -> str:
        """What the user is told if its role is not clear."""
        if self.is_constraint and headings.DEMAND.search(self.heading):
            return f"{self.title} holds demands, but in a matching only rows can take several partners."
        return f"{self.title} {'could hold the capacities' if self.is_constraint else 'has no clear role'}."

    def overlap(self, other: "Column") -> float:
        """Return the share of their values that both columns have."""
        return len(self.values & other.values) / max(len(self.values | other.values), 1)


def distinct_rows(*columns: Column) -> int:
    """Return the number of different rows that these columns make."""
    return len(set(zip(*(column.cells for column in columns), strict=True)))


def is_key(*columns: Column) -> bool:
    """Return whether no two rows agree in all these columns."""
    return all(distinct_rows(*columns) == len(each.cells) for each in columns[:1])
