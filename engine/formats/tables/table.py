"""Finding a table in a file, below any title and right of any empty columns, and sampling its rows."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from engine.errors import InputError
from engine.formats.cells import Cells, Row, cell_at, filled_length
from engine.formats.numerals import is_text
from engine.formats.reading import ColumnRole, Reading
from engine.formats.tables import headings
from engine.formats.tables.columns import Column, all_text, counts_up, mostly_text, series
from engine.words import quoted

_SAMPLE_ROWS = 300
_SAMPLE_CELLS = 50_000
_TITLE_ROWS = 20
_EDGE_COLUMNS = 25
"""Only so many columns at each side of a wide table are examined."""


@dataclass(frozen=True)
class Table:
    cells: Cells
    margin: int
    """The number of empty columns to its left."""
    sample: list[list[str]]
    """Its first rows, with each cell trimmed."""
    lines: list[int]
    """The line of each row of the sample."""
    complete: bool
    """Whether the sample is the whole table."""
    notices: tuple[str, ...]
    end: float = math.inf
    """The line on which a footer starts."""

    @cached_property
    def width(self) -> int:
        return max(map(filled_length, self.sample))

    @cached_property
    def header(self) -> list[str]:
        """The first row, with one cell for each column. It need not be a header."""
        return [cell_at(self.sample[0], index) for index in range(self.width)]

    def description(self, name: str, has_decimal_commas: bool, *details: str) -> str:
        """Return how it was read, as in "Table, semicolons, decimal commas, row labels"."""
        words = name, self.cells.description, "decimal commas" * has_decimal_commas, *details
        return ", ".join(filter(None, words))

    def given_roles(self, reading: Reading) -> dict[int, ColumnRole]:
        """Return the roles that the user gave, by the column's index."""
        roles: dict[int, ColumnRole] = {}
        for role, reference in reading.roles:
            if (index := self.find(reference)) is None:
                known = ", ".join(map(quoted, self.header[:12])) + ", …" * (self.width > 12)
                raise InputError(f"There is no column {quoted(reference)}. The columns start with {known}.")
            if roles.setdefault(index, role) != role:
                raise InputError(f"The column {quoted(reference)} cannot have two roles.")
        return roles

    def find(self, reference: str) -> int | None:
        """Return the index of the column with this position from 1, or else with this heading."""
        if reference.isdecimal() and 1 <= int(reference) <= self.width:
            return int(reference) - 1
        matches = [index for index, name in enumerate(self.header) if name.casefold() == reference.casefold()]
        return max(matches, key=lambda index: self.header[index] == reference, default=None)

    def reference(self, index: int, has_header: bool) -> str:
        """Return a column's heading if it is short, unique and easy to type, and else its position from 1."""
        name = cell_at(self.header, index) if has_header else ""
        is_plain = name.isprintable() and "  " not in name and not name.isdecimal() and 0 < len(name) <= 30
        return name if is_plain and self.header.count(name) == 1 else str(index + 1)

    def rows(self, has_header: bool) -> Iterator[Row]:
        """Yield every row, but the first if it is a header."""
        rows = (row for row in self.cells.rows() if self.lines[0] + has_header <= row.line < self.end)
        return (Row(line, cells[self.margin :]) for line, cells in rows) if self.margin else rows

    def columns(self, has_header: bool) -> list[Column]:
        """Return the columns of the sample, without any rows of totals."""
        return self._headed_columns if has_header else self._plain_columns

    @cached_property
    def _headed_columns(self) -> list[Column]:
        return [Column(each.index, each.cells[0], each.cells[1:]) for each in self._plain_columns]

    @cached_property
    def _plain_columns(self) -> list[Column]:
        first, *rest = self.sample
        rows = [first, *([row for row in rest if not any(map(headings.SUMMARY.fullmatch, row[:2]))] or rest)]
        indices = sorted({*range(self.width)[:_EDGE_COLUMNS], *range(self.width)[-_EDGE_COLUMNS:]})
        rows = [row + [""] * (self.width - len(row)) for row in rows]
        return [Column(index, "", [row[index] for row in rows]) for index in indices]

    def with_corner(self, reading: Reading) -> "Table":
        """Add an empty first heading where the header starts above the second column, as R writes it."""
        first, *rest = self.sample
        is_short = (
            rest and first[0] and filled_length(first) == len(first) == self.width - 1 == len(rest[0]) - 1
        )
        if not is_short or reading.labels in ("none", "rows") or reading.layout == "adjacency":
            return self
        left = [row[0] for row in rest]
        if mostly_text(left):
            # Under `driver`, the rows are too long. Among names alone, a vertex may have few neighbours.
            has_labels = not headings.names_ids(first[0]) and not all(map(all_text, rest))
            # They are also too long where a comma that groups thousands has split a number on each.
            is_split = all(re.search(r",[0-9]{1,3},[0-9]{3}\b", ",".join(row)) for row in rest)
            has_labels &= not (is_split and self.cells.separator == ",")
        else:
            has_labels = counts_up(left) or (all(map(str.isdigit, left)) and mostly_text(first))
        is_header = mostly_text(first) or (self.cells.separator == " " and counts_up(first))
        return replace(self, sample=[["", *first], *rest]) if is_header and has_labels else self


def find_table(cells: Cells) -> Table:
    """Return the table without its titles, its footer and its margin, each of which gets a notice."""
    sample: list[Row] = []
    size, complete = 0, True
    for row in cells.rows():
        if len(sample) == _SAMPLE_ROWS or (size > _SAMPLE_CELLS and len(sample) >= 8):
            complete = False
            break
        sample.append(row)
        size += len(row.cells)
    if not sample:
        raise InputError("There is no data: every row is empty or a comment.")
    footer: list[Row] = []
    while complete and len(sample) > 2 and _is_footer(sample[-1], sample[-2], sample[len(sample) // 2 - 1]):
        footer.insert(0, sample.pop())
    rows = [[*map(str.strip, row.cells)] for row in sample]
    # A sentence has a space after its comma, where the table's last row has none.
    spaced = [cell_at(row.cells, 1).startswith(" ") for row in sample]
    titles, most = 0, 0 if cells.has_header else min(_TITLE_ROWS, len(rows) - 1)
    while titles < most and _is_title(rows[titles], rows[titles + 1 :], spaced[titles] and not spaced[-1]):
        titles += 1
    notices = [
        f"Skipped line {sample[index].line} as a title: {quoted(' '.join(filter(None, row)))}."
        for index, row in enumerate(rows[:titles])
    ]
    notices += [f"Skipped line {line} as a footer: {quoted(''.join(row).strip())}." for line, row in footer]
    margin = min(map(_indent, rows[titles:]))
    if margin:
        margin = min(_indent(row.cells) for row in islice(cells.rows(), titles, None))
        notices += ["Skipped the empty columns left of the table."] * bool(margin)
    body, lines = [row[margin:] for row in rows[titles:]], [row.line for row in sample[titles:]]
    return Table(cells, margin, body, lines, complete, tuple(notices), footer[0].line if footer else math.inf)


def _indent(cells: list[str]) -> int:
    """Return the number of empty cells at the start of a row."""
    return next(index for index, cell in enumerate(cells) if cell.strip())


def _is_footer(row: Row, above: Row, inner: Row) -> bool:
    """Return whether a row is just a phrase after an empty line, where an `inner` row has several cells."""
    filled = [cell.strip() for cell in row.cells if cell.strip()]
    is_phrase = len(filled) == 1 and " " in filled[0] and series(filled[0]) != series(above.cells[0].strip())
    return is_phrase and row.line > above.line + 1 and filled_length(inner.cells) > 1


def _is_title(row: list[str], below: list[list[str]], is_sentence: bool) -> bool:
    """Return whether a row starts with a word, and lacks the shape of the rows below or tops their header."""
    filled = [cell for cell in row if cell]
    if not is_text(filled[0]) or all(re.match(r"\S+:\s", " ".join(each)) for each in (row, *below[:9])):
        return False
    if headings.PIVOT_TITLE.fullmatch(filled[-1]):
        return True
    # In a table of names, a line whose names come again is a vertex with its neighbours.
    if all(map(all_text, below)) and any(not set(filled).isdisjoint(later) for later in below):
        return False
    lower = below[len(below) // 2 :]
    margin, width = min(map(_indent, lower)), max(map(filled_length, lower))
    if len(filled) == 1 and _indent(row) > margin:
        return len(row) >= width > margin + 2
    if len(filled) == 1 and width > margin + 1:
        # Or else it labels a row whose pairs are all forbidden.
        return len(row) < width or series(filled[0]) != series(lower[-1][margin])
    if not width <= len(row) <= max(map(len, lower)) and len(filled) != width:
        lacks_corner = all_text(row) and len(row) == width - 1
        unlabelled = not any(is_text(later[_indent(later)]) for later in lower)
        if is_sentence or (not lacks_corner and (all_text(row) or unlabelled)):
            return True
    has_numbers = not all(all_text(later[margin + 1 :] or later) for later in lower)
    if not has_numbers or not (all_text(row) or len(filled) <= 2):
        return False
    for later in below[: min(_TITLE_ROWS, len(below) - 1)]:
        if all_text(later) and len(later) == width - 1 and later[0]:
            return True
        if filled_length(later) >= width and all_text(later[margin + 1 :]) and all(later[margin + 1 : width]):
            # A full row may be the true header, above a row of faulty numbers.
            is_full = len(row) >= width and all(row[margin + 1 : width])
            return not is_full or is_sentence or bool(row[margin] and not later[margin])
        if not is_text(later[_indent(later)]) or sum(map(bool, later)) > 2:
            break
    return False
