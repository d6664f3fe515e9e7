"""Where a table starts: below any title, and right of any empty columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from engine.errors import InputError
from engine.formats.cells import Cells, Row, filled_length
from engine.formats.headings import PIVOT_TITLE
from engine.formats.numerals import is_text
from engine.formats.phrases import quoted

_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 50_000
_TITLE_ROWS = 20
_JUDGED_CELLS = 200
"""A row's first cells are enough to tell names from numbers."""


@dataclass(frozen=True)
class Outline:
    cells: Cells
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

    @property
    def width(self) -> int:
        return max(map(filled_length, self.sample))

    def column(self, index: int, skip: int = 0) -> list[str]:
        return [row[index] if index < len(row) else "" for row in self.sample[skip:]]

    def without_column(self, index: int) -> "Outline":
        at = self.margin + index

        def rows() -> Iterator[Row]:
            return (Row(line, cells[:at] + cells[at + 1 :]) for line, cells in self.cells.rows())

        sample = [row[:index] + row[index + 1 :] for row in self.sample]
        return replace(self, cells=replace(self.cells, rows=rows), sample=sample)


def outline(cells: Cells) -> Outline:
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


def all_text(cells: list[str]) -> bool:
    filled = [cell for cell in cells[:_JUDGED_CELLS] if cell]
    return bool(filled) and all(map(is_text, filled))


def mostly_text(cells: list[str]) -> bool:
    judged = cells[:_JUDGED_CELLS]
    return 2 * sum(map(is_text, judged)) > sum(map(bool, judged))


def _indent(cells: list[str]) -> int:
    return next(index for index, cell in enumerate(cells) if cell.strip())


def _margin(rows: Iterator[Row]) -> int:
    margin = _indent(next(rows).cells)
    while margin and (row := next(rows, None)):
        margin = min(margin, _indent(row.cells))
    return margin


def pattern(label: str) -> str:
    """Labels of one series share it: `job 1` and `job 2`, or `a` and `b`."""
    return re.sub(r"\d+|\b[^\W\d](?![^\W\d])", "*", label)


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
    if all(map(all_text, lower)) or not (all_text(row) or len(filled) <= 2):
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
