"""Reading a table column by column, where each line is a record such as a pair, an edge or a place."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.formats import limits
from engine.formats.cells import Row, filled_length
from engine.formats.labels import Names
from engine.formats.numerals import UNCALCULATED, NumberCells, NumberParser
from engine.formats.packed import Strings, pack, split_columns, unpack
from engine.formats.reading import Reading, keep_or_drop
from engine.formats.tables import headings
from engine.formats.tables.dates import instance_keys
from engine.formats.tables.table import Table
from engine.words import count, quoted

Batch = tuple[Sequence[int], Sequence[Strings]]
"""The lines of some rows, and for each wanted column its cells in those rows."""


@dataclass(frozen=True)
class Records:
    """Some columns of a table, with the line of each row."""

    lines: Ints
    names: list[Names]
    numbers: list[Floats]

    def __getitem__(self, rows: Ints | NDArray[np.bool_]) -> "Records":
        names = [each.select(rows) for each in self.names]
        return Records(self.lines[rows], names, [each[rows] for each in self.numbers])

    def instances(self, first: int, amount: int, reading: Reading) -> dict[str | None, Ints]:
        """Return each instance's rows by its name, in date order. So many columns from `first` name them."""
        if not len(self.lines):
            raise InputError("There is no data: the table has only totals or missing values.")
        if not amount:
            return {None: np.arange(len(self.lines))}
        ranks, names = [], []
        for column in self.names[first : first + amount]:
            self.refuse(column.where(["", "NA"]), "This row does not say which instance it belongs to.")
            keys = instance_keys(column.distinct, len(self.lines), reading)
            order = {key: rank for rank, key in enumerate(sorted(set(keys.values())))}
            ranks.append(np.array([order[keys[cell]] for cell in column.distinct])[column.codes])
            names.append(np.array([name for _, name in order], object)[ranks[-1]])
        rows = np.lexsort(ranks[::-1])
        starts = np.flatnonzero(np.diff(np.array(ranks)[:, rows]).any(axis=0)) + 1
        limits.check_count(len(starts) + 1, limits.INSTANCES, "instances")
        return {" ".join(name[own[0]] for name in names): own for own in np.split(rows, starts)}

    def refuse(self, rows: NDArray[np.bool_], cause: str) -> None:
        """Refuse the first of the marked rows, if there is one."""
        if rows.any():
            raise InputError(cause, line=int(self.lines[rows.argmax()]))


def batches(
    table: Table,
    has_header: bool,
    indices: Sequence[int],
    comments: tuple[str, ...] = (),
    length: Callable[[list[str]], int] = filled_length,
) -> Iterator[Batch]:
    """Yield the wanted columns block by block, without rows that start with one of the `comments`.

    A row is refused if its `length` exceeds that of the first, or if it is too short for the wanted columns.
    """
    margin, start, separator = table.margin, table.lines[0] + has_header, table.cells.separator
    first_row = next((row for row in table.sample if not row[0].startswith(comments)), [])
    most = max(length(first_row), max(indices) + 1)

    def checked(rows: Iterator[Row]) -> Iterator[Row]:
        for line, row in rows:
            if start <= line < table.end and not (row := row[margin:])[0].startswith(comments):
                if len(row) <= max(indices) or (len(row) > most and length(row) > most):
                    raise InputError(f"This row has {count(length(row), 'cell')}, not {most}.", line=line)
                yield Row(line, [row[index] for index in indices])

    shifted = [margin + index for index in indices]
    for rows, text, first in table.cells.blocks():
        if (
            first >= start
            and table.end == math.inf
            and (columns := split_columns(text, separator, margin + most, shifted))
        ):
            yield range(first, first + len(columns[0])), columns
        else:
            yield from in_batches(checked(rows))


def in_batches(rows: Iterator[Row]) -> Iterator[Batch]:
    """Transpose rows of equal length, some thousands at a time."""
    while some := list(itertools.islice(rows, 4096)):
        yield [row.line for row in some], list(zip(*(row.cells for row in some), strict=True))


def number_parser(
    table: Table,
    reading: Reading,
    source: Callable[[], Iterator[Batch]],
    last: int,
    trust_separator: bool = False,
) -> NumberParser:
    """Return the parser for the `last` so many columns of the batches that `source` yields."""

    def cells() -> Iterator[NumberCells]:
        return ((lines, each) for lines, columns in source() for each in columns[-last:])

    return NumberParser(reading, table.cells.separator, cells, trust_separator=trust_separator)


def collect_records(source: Iterable[Batch], name_count: int, parser: NumberParser | None = None) -> Records:
    """Collect batches whose first `name_count` columns hold names. `parser` reads the others."""
    parts, long_cells, total = [], dict[str, str](), 0
    for lines, columns in source:
        total += len(lines)
        limits.check_count(total, limits.EDGES, "rows", lines[-1])
        part = [np.arange(lines.start, lines.stop) if isinstance(lines, range) else np.array(lines)]
        part += [pack(cells, long_cells) for cells in columns[:name_count]]
        parts.append(part + [_parse(parser, lines, each, columns) for each in columns[name_count:] if parser])
    if not parts:
        raise InputError("There is no data: the table has only a header.")
    all_lines, *whole = map(np.concatenate, zip(*parts, strict=True))
    names = [Names.of_cells(each, long_cells) for each in whole[:name_count]]
    return Records(all_lines, names, whole[name_count:])


def _parse(parser: NumberParser, lines: Sequence[int], cells: Strings, columns: Sequence[Strings]) -> Floats:
    """Return the cells' numbers. In a row of the `columns` that says Total, a formula may be uncalculated."""
    if (values := parser.parse_plain(cells)) is not None:
        return values
    texts = list(unpack(cells))
    for row in (row for row, text in enumerate(texts) if text == UNCALCULATED):
        texts[row] *= not any(headings.SUMMARY.fullmatch(str(column[row])) for column in columns)
    return np.array(list(map(parser.parse, texts, lines)))


def find_missing(records: Records, index: int, reading: Reading, notices: list[str]) -> NDArray[np.bool_]:
    """Return in which rows a column has a name such as NA for none. Ask, unless the user has said."""
    is_missing = records.names[index].where(headings.MISSING if reading.missing != "keep" else ())
    for row in np.flatnonzero(is_missing)[:1]:
        name, line = quoted(records.names[index][row]), int(records.lines[row])
        if reading.missing == "auto":
            raise keep_or_drop("missing", name, "could be a missing value or a real name", reading, line)
        notices.append(f"Took {name} for a missing value, from line {line}.")
    return is_missing
