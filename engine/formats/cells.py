"""Text as a table of cells. `read_table` is the way in for any reader of a user's table."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.errors import InputError
from engine.formats.content import Content, blaming
from engine.formats.numerals import Numerals, is_number
from engine.formats.reading import Reading, Source
from engine.work import INLINE, Work

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}
_COMMENTS = ("# ", "% ", "##", "%%", "```")
"""A lone # can start a label or head a column. The last is the fence around a pasted table."""
_QUOTED = re.compile(r'"[^"]*"|{.*|^\([^()]*\)\s+\([^()]*\)')
"""A quoted cell, or the attributes that NetworkX writes after an edge."""
_TUPLE = r"\([^()]{0,200}\)"
_TUPLE_NAMES = re.compile(rf"{_TUPLE}\s+{_TUPLE}")
"""An edge between vertices that NetworkX names by their coordinates."""
_RULE = re.compile(r"[|:\s]*+-{3}[-|:\s]*+")
"""The line under the header of a Markdown table."""


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class CellRows:
    """The rows of a text table or a sheet, without those that are empty."""

    rows: Callable[[], Iterator[Row]]
    """Starts from the top at each call. Cells may have spaces around them."""
    separator: str
    """Empty for a sheet."""
    commented_rows: set[int] = field(default_factory=set)
    """The lines passed so far that are marked as comments but hold a row of numbers."""

    @property
    def description(self) -> str:
        names = {mark: f"{name}s" for name, mark in _SEPARATORS.items()}
        return names.get(self.separator, "")


@dataclass(frozen=True)
class NumberTable:
    rows: list[Row]
    """Every row that is not empty, with its cells trimmed and any empty ones at its end dropped."""
    number: Callable[[str, int], float]
    """Takes a cell and its line. An empty cell is inf, and what is no number raises InputError."""


def read_table(
    source: Source, reading: Reading = Reading(), work: Work = INLINE, *, numbers: slice = slice(None)
) -> NumberTable:
    """A small text table, whole. The decimal mark is judged from the columns that `numbers` picks."""
    with blaming(source):
        cells = text_cells(Content(source, work), reading)
        rows = [Row(line, trimmed(row)) for line, row in cells.rows()]
    numerals = Numerals(reading, cells.separator, lambda: ((n, row[numbers]) for n, row in rows))

    def number(cell: str, line: int) -> float:
        with blaming(source):
            return numerals.one(cell, line)

    return NumberTable(rows, number)


def filled_length(cells: Sequence[str]) -> int:
    """The length of a row up to its last cell that is not empty."""
    length = len(cells)
    while length and not cells[length - 1].strip():
        length -= 1
    return length


def trimmed(cells: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in cells[: filled_length(cells)]]


def text_cells(
    content: Content,
    reading: Reading,
) -> CellRows:
    automatic = reading.separator == "auto"
    separator = _separator(content.head(_COMMENTS)) if automatic else _SEPARATORS[reading.separator]
    commented: set[int] = set()
    return CellRows(lambda: _rows(content, separator, commented), separator, commented)


def _separator(head: list[str]) -> str:
    """The one on most lines, so that a title has no say. Commas come late: they also mark decimals."""
    lines = [
        _QUOTED.sub(lambda part: "q q" if part[0][0] == "(" else "q", line[:2000]).rstrip("\t;, ") or line
        for line in head
    ]
    for separator in "\t;|,":
        having = [line for line in lines if separator in line]
        if not having or 2 * len(having) + (separator in lines[-1]) <= len(lines):
            continue
        if separator == "\t" and all(",\t" in line or ";\t" in line for line in having):
            continue
        if separator == "," and _spaced_decimals(having[-1]):
            continue
        return separator
    # What is left is separated by spaces, or has a few rows with marks among many of one cell.
    if any(len(line.split()) > 1 for line in lines[-1:]) and head[-1].rstrip()[-1] not in ";,":
        return " "
    return next((mark for mark in ";," if any(mark in line for line in head)), " ")


def _spaced_decimals(line: str) -> bool:
    """As in `1,5 2,5`."""
    tokens = line[:2000].split(" ")[:50]
    tokens = [token for token in tokens if token]
    return len(tokens) > 1 and all(is_number(token) and not token.startswith(",") for token in tokens)


def _rows(content: Content, separator: str, commented: set[int]) -> Iterator[Row]:
    lines = content.lines()
    for number, line in lines:
        if line.lstrip().startswith(_COMMENTS) or line.strip() in ("#", "%"):
            marked = line.split(separator)
            if separator != " " and len(marked) > 1 and all(map(is_number, marked[1:4])):
                commented.add(number)
            continue
        if separator == "|" and _RULE.fullmatch(line):
            continue
        if separator == "|":
            line = line.strip().removeprefix("|").removesuffix("|")
        if separator == " " and _TUPLE_NAMES.match(line):
            cells = re.findall(rf"{_TUPLE}|\S+", line)
        elif '"' in line:
            cells = _quoted_cells(number, line, lines, separator)
        else:
            cells = line.split(None if separator == " " else separator)
        if any(map(str.strip, cells)):
            yield Row(number, cells)


def _quoted_cells(number: int, line: str, later: Iterator[tuple[int, str]], separator: str) -> list[str]:
    """One record, which takes more lines from `later` while a quotation is open."""

    def record() -> Iterator[str]:
        yield " ".join(line.split()) + "\n" if separator == " " else line + "\n"
        for _, text in later:
            yield text + "\n"
        raise InputError("A quotation mark is never closed.", line=number)

    try:
        return next(csv.reader(record(), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError("A quotation mark is never closed, or a cell is too long.", line=number) from error
