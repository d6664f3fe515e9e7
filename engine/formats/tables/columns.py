"""What the cells of one column show of its role."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise

from engine.formats.numerals import is_number, is_text, is_whole
from engine.formats.tables import headings
from engine.formats.tables.dates import is_date
from engine.words import quoted

_JUDGED_CELLS = 200
"""The first cells are enough to tell names from numbers."""
_WHOLE = re.compile(r"[0-9]{1,18}(?:\.0)?")


def all_text(cells: list[str]) -> bool:
    filled = [cell for cell in cells[:_JUDGED_CELLS] if cell]
    return bool(filled) and all(map(is_text, filled))


def mostly_text(cells: list[str]) -> bool:
    judged = cells[:_JUDGED_CELLS]
    return 2 * sum(map(is_text, judged)) > sum(map(bool, judged))


def counts_up(cells: list[str]) -> bool:
    """From 0 or from 1."""
    first = int(cells[0] == "1") if cells else 0
    return bool(cells) and all(cell == str(number) for number, cell in enumerate(cells, first))


def rises(cells: list[str], strictly: bool = True) -> bool:
    if len(cells) < 2 or not all(is_whole(cell) and len(cell) < 19 for cell in cells):
        return False
    numbers = list(map(int, cells))
    return numbers[0] < numbers[-1] and all(low + strictly <= high for low, high in pairwise(numbers))


def pattern(label: str) -> str:
    """Labels of one series share it: `job 1` and `job 2`, or `a` and `b`."""
    return re.sub(r"\d+|\b[^\W\d](?![^\W\d])", "*", label)


@dataclass(frozen=True, eq=False)
class Column:
    place: int
    heading: str
    """Empty where the table has no header."""
    cells: list[str]
    """Those under the header, or of a long table the first of them."""
    combinations: dict[tuple[int, ...], int] = field(default_factory=dict)
    """What `combinations_in` has counted, since every reading that is tried asks again."""

    @property
    def title(self) -> str:
        return quoted(self.heading) if self.heading else f"column {self.place + 1}"

    @property
    def subject(self) -> str:
        """Its title at the start of a sentence."""
        return f"The column {self.title}" if self.heading else self.title.capitalize()

    @cached_property
    def names(self) -> set[str]:
        return set(self.cells) - {""}

    @cached_property
    def is_text(self) -> bool:
        return mostly_text(self.cells)

    @cached_property
    def is_whole(self) -> bool:
        return bool(self.names) and all(map(_WHOLE.fullmatch, self.names))

    @cached_property
    def is_date(self) -> bool:
        return bool(self.names) and all(map(is_date, filter(None, self.cells[:_JUDGED_CELLS])))

    @cached_property
    def is_numeric(self) -> bool:
        return not self.is_text and any(map(is_number, self.cells[:_JUDGED_CELLS]))

    @property
    def can_name(self) -> bool:
        """Whether its cells could be names or ids."""
        return self.is_text or self.is_whole

    @property
    def repeats(self) -> bool:
        return len(self.names) < len(self.cells) - self.cells.count("")

    @cached_property
    def counts_rows(self) -> bool:
        return counts_up(self.cells)

    @property
    def is_index(self) -> bool:
        """Whether it is the running number that pandas, R or a database puts first."""
        known = headings.INDEX.fullmatch(self.heading) and self.heading.lower() not in ("x", "v1")
        return self.is_whole and not self.repeats and bool(known)

    @property
    def is_period(self) -> bool:
        return self.is_date or bool(headings.PERIOD.fullmatch(self.heading))

    @cached_property
    def is_grouped(self) -> bool:
        """Whether equal cells stand together, as the first key of a sorted list does."""
        return self.repeats and sum(1 for _ in groupby(self.cells)) <= len(self.names)

    @cached_property
    def chance_of_equals(self) -> float:
        """That two of its cells, drawn at random, are equal."""
        pairs = sum(math.comb(count, 2) for count in Counter(self.cells).values())
        return pairs / max(math.comb(len(self.cells), 2), 1)

    @cached_property
    def span(self) -> tuple[float, float]:
        """The least and the greatest of its plain numbers."""
        numbers = [float(name) for name in self.names if re.fullmatch(r"-?[0-9]+(\.[0-9]*)?", name)]
        return min(numbers, default=math.nan), max(numbers, default=math.nan)

    def overlap(self, other: "Column") -> float:
        """The share of their names that both have."""
        return len(self.names & other.names) / max(len(self.names | other.names), 1)


def combinations_in(*columns: Column) -> int:
    """How many different rows these columns make."""
    known, key = columns[0].combinations, tuple(column.place for column in columns)
    if key not in known:
        known[key] = len(set(zip(*(column.cells for column in columns), strict=True)))
    return known[key]
