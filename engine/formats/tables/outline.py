"""Where a table starts: below any title, and right of any empty columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from engine.errors import InputError
from engine.formats.cells import CellRows, Row, filled_length
from engine.formats.numerals import is_text
from engine.formats.reading import Reading
from engine.formats.tables.columns import Column, all_text, counts_up, mostly_text, pattern
from engine.formats.tables.headings import PIVOT_TITLE, SUMMARY
from engine.words import quoted

_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 50_000
_TITLE_ROWS = 20
_EVIDENCE_CELLS = 200_000
WIDEST_LIST = 30
"""Of a wider table, only the columns at its two sides are examined."""


@dataclass(frozen=True)
class Outline:
    cells: CellRows
    titles: int
    margin: int
    sample: list[list[str]]
    """The first rows of the table proper, with each cell trimmed."""
    complete: bool
    """Whether the sample is the whole table."""
    first_line: int
    notices: tuple[str, ...]

    def rows(self, skip: int = 0) -> Iterator[Row]:
        rows = islice(self.cells.rows(), self.titles + skip, None)
        return (Row(line, cells[self.margin :]) for line, cells in rows) if self.margin else rows

    @cached_property
    def width(self) -> int:
        return max(map(filled_length, self.sample))

    def column(self, index: int, skip: int = 0) -> list[str]:
        return [row[index] if index < len(row) else "" for row in self.sample[skip:]]

    def columns(self, headed: bool) -> list[Column]:
        """The evidence of each column's role. It leaves out rows of totals."""
        if headed not in self._columns:
            rows, half = self._evidence, WIDEST_LIST // 2
            header, body = rows[0] if headed else [], rows[headed:]
            places = [at for at in range(self.width) if at < half or at >= self.width - half]
            self._columns[headed] = [
                Column(
                    at,
                    header[at] if at < len(header) else "",
                    [row[at] if at < len(row) else "" for row in body],
                )
                for at in places
            ]
        return self._columns[headed]

    def as_read(self, reading: Reading) -> "Outline":
        return (
            self if reading.labels in ("none", "rows") or reading.layout == "adjacency" else self._with_corner
        )

    @cached_property
    def _with_corner(self) -> "Outline":
        """R and pandas can start a header above the second column. This gives it its first cell."""
        first, *rest = self.sample
        if (
            not rest
            or not first[0]
            or filled_length(first) != self.width - 1
            or len(first) != len(rest[0]) - 1
        ):
            return self
        left = self.column(0, skip=1)
        named = mostly_text(first) or (self.cells.separator == " " and counts_up(first))
        # Among names alone, a short first line may as well be a vertex with few neighbours.
        row_names = mostly_text(left) and not all(map(all_text, rest))
        numbered = counts_up(left) or (all(map(str.isdigit, left)) and mostly_text(first))
        return replace(self, sample=[["", *first], *rest]) if named and (row_names or numbered) else self

    @cached_property
    def _columns(self) -> dict[bool, list[Column]]:
        return {}

    @cached_property
    def _evidence(self) -> list[list[str]]:
        """A sorted list shows its repeats only far down, so a narrow table is examined past its sample."""
        rows = self.sample
        if not self.complete and self.width <= WIDEST_LIST:
            later = islice(self.rows(len(rows)), _EVIDENCE_CELLS // self.width)
            rows = rows + [[cell.strip() for cell in cells] for _, cells in later]
        totals = set(
            filter(SUMMARY.fullmatch, {cell for row in rows[1:] for cell in row[:3] if cell[:1].isalpha()})
        )
        return rows[:1] + [row for row in rows[1:] if totals.isdisjoint(row[:3])] if totals else rows


def outline(cells: CellRows) -> Outline:
    sample: list[Row] = []
    prose: list[bool] = []
    size, complete = 0, True
    for line, row in cells.rows():
        if len(sample) == _SAMPLE_ROWS or (size > _SAMPLE_CELLS and len(sample) >= 8):
            complete = False
            break
        sample.append(Row(line, [cell.strip() for cell in row]))
        prose.append(len(row) > 1 and row[1].startswith(" "))
        size += len(row)
    if not sample:
        raise InputError("There is no data: every row is empty or a comment.")
    titles = _title_count([row.cells for row in sample], prose)
    notices = [
        f"Skipped line {line} as a title: {quoted(' '.join(filter(None, row)))}."
        for line, row in sample[:titles]
    ]
    margin = _margin(islice(cells.rows(), titles, None))
    if margin:
        notices.append("Skipped the empty columns left of the table.")
    body = [row.cells[margin:] for row in sample[titles:]]
    return Outline(cells, titles, margin, body, complete, sample[titles].line, tuple(notices))


def _indent(cells: list[str]) -> int:
    return next(index for index, cell in enumerate(cells) if cell.strip())


def _margin(rows: Iterator[Row]) -> int:
    margin = _indent(next(rows).cells)
    while margin and (row := next(rows, None)):
        margin = min(margin, _indent(row.cells))
    return margin


def _title_count(rows: list[list[str]], prose: list[bool]) -> int:
    """`prose` marks the rows with a space after their first separator, as a sentence has."""
    count = 0
    while count < min(_TITLE_ROWS, len(rows) - 1):
        if not _is_title(rows[count], rows[count + 1 :], prose[count] and not prose[-1]):
            break
        count += 1
    return count


def _is_title(row: list[str], below: list[list[str]], is_prose: bool) -> bool:
    """A title starts with a word, and lacks the shape of the rows below or stands above their header."""
    filled = [cell for cell in row if cell]
    if not is_text(filled[0]):
        return False
    if PIVOT_TITLE.fullmatch(filled[-1]):
        return True
    lower = below[len(below) // 2 :]
    # In a table of names, a line whose names come again is a vertex with its neighbours.
    if all(map(all_text, below)) and any(not set(filled).isdisjoint(later) for later in below):
        return False
    margin = min(map(_indent, lower))
    width = max(map(filled_length, lower))
    if len(filled) == 1 and _indent(row) > margin:
        return len(row) >= width > margin + 2
    if len(filled) == 1 and width > margin + 1:
        # Or else it labels a row whose pairs are all forbidden.
        return len(row) < width or pattern(filled[0]) != pattern(lower[-1][margin])
    if not width <= len(row) <= max(map(len, lower)) and len(filled) != width:
        cornerless_header = all_text(row) and len(row) == width - 1
        unlabelled = not any(is_text(later[_indent(later)]) for later in lower)
        if is_prose or (not cornerless_header and (all_text(row) or unlabelled)):
            return True
    if all(all_text(later[margin + 1 :] or later) for later in lower) or not (
        all_text(row) or len(filled) <= 2
    ):
        return False
    for later in below[: min(_TITLE_ROWS, len(below) - 1)]:
        if all_text(later) and len(later) == width - 1 and later[0]:
            return True
        if filled_length(later) >= width and all_text(later[margin + 1 :]) and all(later[margin + 1 : width]):
            # A full row may be the true header, above a row of faulty numbers.
            full = len(row) >= width and all(row[margin + 1 : width])
            return not full or is_prose or bool(row[margin] and not later[margin])
        if not is_text(later[_indent(later)]) or sum(map(bool, later)) > 2:
            break
    return False
