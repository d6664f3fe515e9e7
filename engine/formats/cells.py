"""Splitting text into rows of cells."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from engine.errors import InputError
from engine.formats.content import Content, errors_from, numbered_lines
from engine.formats.numerals import NumberParser, is_number
from engine.formats.reading import Reading, Source
from engine.work import INLINE, Work

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}
_COMMENTS = ("# ", "% ", "##", "%%", "// ", "```")
"""A lone # can start a label or head a column. The last is the fence around a pasted table."""
_QUOTED = re.compile(r'"[^"]*"|\[[0-9]*,[0-9]*\]|{.*|^\([^()]*\)\s+\([^()]*\)')
"""A quoted cell, an index as R prints it, or the attributes that NetworkX writes after an edge."""
_TUPLE = r"\([^()]{0,200}\)"
_TUPLE_NAMES = re.compile(rf"{_TUPLE}\s+{_TUPLE}")
"""An edge between vertices that NetworkX names by their coordinates."""
_RULE = re.compile(r"[+|:\s]*+-{3}[-+|:,\s]*+|\([0-9]+ rows?(?: affected)?\)\s*|[0-9]+ rows? in set.*")
"""The rules of a table from Markdown or a database, and the database's count of rows."""
_DASH_CELLS = re.compile(r"\s*+-++(?:,|\s++[-,])[-,\s]*+")


_LONGEST_QUOTATION = 1 << 18


class Row(NamedTuple):
    line: int
    cells: list[str]


class Block(NamedTuple):
    """Consecutive rows of a table."""

    rows: Iterator[Row]
    """Empty rows are left out. Cells may have spaces around them."""
    text: str = ""
    """The text of the rows, if they come from text."""
    first_line: int = 0


@dataclass(frozen=True)
class Cells:
    """The cells of a text table, a sheet or a data frame."""

    blocks: Callable[[], Iterator[Block]]
    """Starts from the top at each call."""
    separator: str = ""
    """Empty unless the table is text."""
    commented_rows: set[int] = field(default_factory=set)
    """The lines passed so far that are marked as comments but hold a row of numbers."""
    arrays: Sequence[NDArray[Any]] = ()
    """A data frame's columns, without its header."""
    has_header: bool = False
    """Whether the first row is known to be a header, as a data frame's is."""
    has_index: bool = False
    """Whether the first column is known to hold labels, as a data frame's index does."""

    def rows(self) -> Iterator[Row]:
        return (row for block in self.blocks() for row in block.rows)

    def texts(self) -> Iterator[str]:
        """Yield each row as one text."""
        return (";".join(row.cells) for row in self.rows())

    @property
    def description(self) -> str:
        """The separator in words, such as "commas"."""
        return next((f"{name}s" for name, mark in _SEPARATORS.items() if mark == self.separator), "")


@dataclass(frozen=True)
class NumberTable:
    rows: list[Row]
    """Every row that is not empty, with its cells trimmed and any empty ones at its end dropped."""
    number: Callable[[str, int], float]
    """Takes a cell and its line. An empty cell is inf, and what is no number raises InputError."""


def read_table(
    source: Source, reading: Reading = Reading(), work: Work = INLINE, *, numbers: slice = slice(None)
) -> NumberTable:
    """Read the whole of a small text table. The columns that `numbers` picks decide the decimal mark."""
    with errors_from(source):
        cells = text_cells(Content(source, work), reading)
        rows = [Row(line, trimmed(row)) for line, row in cells.rows()]
    numeric = [([line] * len(row), row[numbers]) for line, row in rows]
    parser = NumberParser(reading, cells.separator, lambda: numeric, trust_separator=True)

    def number(cell: str, line: int) -> float:
        with errors_from(source):
            return parser.parse(cell, line)

    return NumberTable(rows, number)


def filled_length(cells: Sequence[str]) -> int:
    """Return the length of a row up to its last cell that is not empty."""
    length = len(cells)
    while length and not cells[length - 1].strip():
        length -= 1
    return length


def trimmed(cells: Sequence[str]) -> list[str]:
    """Return the cells without their outer spaces, and without the empty ones at the end."""
    return [cell.strip() for cell in cells[: filled_length(cells)]]


def cell_at(cells: Sequence[str], index: int) -> str:
    """Return a cell, or "" if the row is too short to have it."""
    return cells[index] if index < len(cells) else ""


def text_cells(content: Content, reading: Reading) -> Cells:
    """Return the cells of a text table, split at the separator that `reading` names or the text shows."""
    automatic = reading.separator == "auto"
    separator = _detect_separator(content.head(_COMMENTS)) if automatic else _SEPARATORS[reading.separator]
    commented: set[int] = set()

    def blocks() -> Iterator[Block]:
        texts = content.blocks()
        for first, text in texts:
            # A quoted cell may hold line breaks, and must stay in one block.
            end = len(text) + _LONGEST_QUOTATION
            while text.count('"') % 2 and len(text) < end and (more := next(texts, None)):
                text += more[1]
            yield Block(_split_rows(first, text, separator, commented), text, first)

    return Cells(blocks, separator, commented)


def _detect_separator(head: list[str]) -> str:
    """Return the separator that most lines have. Commas come last, since they also mark decimals."""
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
        if separator == "," and _has_spaced_decimals(having[-1]):
            continue
        return separator
    # What is left is separated by spaces, or has a few rows with marks among many of one cell.
    if any(len(line.split()) > 1 for line in lines[-1:]) and head[-1].rstrip()[-1] not in ";,":
        return " "
    return next((mark for mark in ";," if any(mark in line for line in head)), " ")


def _has_spaced_decimals(line: str) -> bool:
    """Return whether the line is numbers with decimal commas between spaces, as in `1,5 2,5`."""
    tokens = line[:2000].split(" ")[:50]
    tokens = [token for token in tokens if token]
    return len(tokens) > 1 and all(is_number(token) and not token.startswith(",") for token in tokens)


def _split_rows(first: int, text: str, separator: str, commented: set[int]) -> Iterator[Row]:
    """Yield the rows of a block, and add to `commented` the comments that look like rows of numbers."""
    lines = numbered_lines(first, text)
    cells: list[str] = []
    for number, line in lines:
        if line.lstrip().startswith(_COMMENTS) or line.strip() in ("#", "%"):
            marked = line.split(separator)
            if separator != " " and len(marked) > 1 and all(map(is_number, marked[1:4])):
                commented.add(number)
            continue
        # Cells of dashes are a rule only under a header. Elsewhere they may stand for missing costs.
        if _RULE.fullmatch(line) and (not _DASH_CELLS.fullmatch(line) or _is_header(cells)):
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


def _is_header(cells: list[str]) -> bool:
    return any(map(str.isalpha, "".join(cells))) and not any(map(is_number, cells))


def _quoted_cells(number: int, line: str, later: Iterator[tuple[int, str]], separator: str) -> list[str]:
    """Split one CSV record, which takes more lines from `later` while a quotation is open."""

    def record() -> Iterator[str]:
        yield " ".join(line.split()) + "\n" if separator == " " else line + "\n"
        for _, text in later:
            yield text + "\n"
        raise InputError("A quotation mark is never closed.", line=number)

    try:
        return next(csv.reader(record(), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError("A quotation mark is never closed, or a cell is too long.", line=number) from error
