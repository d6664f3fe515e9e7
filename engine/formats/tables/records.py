"""Reading a table column by column, where each line is a record such as a pair, an edge or a place."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.formats import limits
from engine.formats.cells import Row, filled_length
from engine.formats.labels import Names
from engine.formats.numerals import UNCALCULATED, NumberParser, is_text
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
        return Records(
            self.lines[rows],
            [each.select(rows) for each in self.names],
            [each[rows] for each in self.numbers],
        )

    def refuse(self, rows: NDArray[np.bool_], cause: str) -> None:
        """Refuse the first of the marked rows, if there is one."""
        if rows.any():
            raise InputError(cause, line=int(self.lines[rows.argmax()]))


def batches(
    table: Table,
    headed: bool,
    indices: Sequence[int],
    comments: tuple[str, ...] = (),
    length: Callable[[list[str]], int] = filled_length,
) -> Iterator[Batch]:
    """Yield the wanted columns block by block, without rows that start with one of the `comments`.

    A row is refused if its `length` exceeds that of the first, or if it is too short for the wanted columns.
    """
    margin, start, separator = table.margin, table.lines[0] + headed, table.cells.separator
    most = max(
        length(next((row for row in table.sample if not row[0].startswith(comments)), [])), max(indices) + 1
    )

    def checked(rows: Iterator[Row]) -> Iterator[Row]:
        for line, row in rows:
            if line >= start and not (row := row[margin:])[0].startswith(comments):
                if len(row) <= max(indices) or (len(row) > most and length(row) > most):
                    raise InputError(f"This row has {count(length(row), 'cell')}, not {most}.", line=line)
                yield Row(line, [row[index] for index in indices])

    shifted = [margin + index for index in indices]
    for rows, text, first in table.cells.blocks():
        if first >= start and (columns := split_columns(text, separator, margin + most, shifted)):
            yield range(first, first + len(columns[0])), columns
        else:
            yield from in_batches(checked(rows))


def in_batches(rows: Iterator[Row]) -> Iterator[Batch]:
    """Transpose rows of equal length, some thousands at a time."""
    while some := list(itertools.islice(rows, 4096)):
        yield [row.line for row in some], list(zip(*(row.cells for row in some), strict=True))


def gather(source: Iterable[Batch], name_count: int, parser: NumberParser | None = None) -> Records:
    """Collect batches whose first `name_count` columns hold names. `parser` reads the others."""
    parts, long_cells, total = [], dict[str, str](), 0
    for lines, columns in source:
        total += len(lines)
        limits.at_most(total, limits.EDGES, "rows", lines[-1])
        part = [np.arange(lines.start, lines.stop) if isinstance(lines, range) else np.array(lines)]
        part += [pack(cells, long_cells) for cells in columns[:name_count]]
        parts.append(part + [_parse(parser, lines, each, columns) for each in columns[name_count:] if parser])
    if not parts:
        raise InputError("There is no data: the table has only a header.")
    all_lines, *whole = map(np.concatenate, zip(*parts, strict=True))
    return Records(
        all_lines, [Names.of_cells(each, long_cells) for each in whole[:name_count]], whole[name_count:]
    )


def _parse(parser: NumberParser, lines: Sequence[int], cells: Strings, columns: Sequence[Strings]) -> Floats:
    """Return the cells' numbers. In a row of the `columns` that says Total, a formula may be uncalculated."""
    if (values := parser.parse_plain(cells)) is not None:
        return values
    texts = list(unpack(cells))
    for row in (row for row, text in enumerate(texts) if text == UNCALCULATED):
        texts[row] *= not any(headings.SUMMARY.fullmatch(str(column[row])) for column in columns)
    return np.array(list(map(parser.parse, texts, lines)))


def without_totals(records: Records, sides: int, reading: Reading, notices: list[str]) -> Records:
    """Drop empty rows and totals. A total is asked about if its first `sides` columns are all filled."""
    blank = np.array([each.where([""]) for each in records.names[:sides]])
    named = np.array([each.where(_summary_names(each)) for each in records.names])
    is_total = named.any(axis=0) & (reading.totals != "keep")
    is_empty = blank.all(axis=0) & ~named.any(axis=0) & np.isinf(records.numbers).all(axis=0)
    is_proven = blank.any(axis=0) | (named.sum(axis=0) > 1)
    for row in np.flatnonzero(is_total & ~is_proven)[: reading.totals == "auto"]:
        name = records.names[named[:, row].argmax()][row]
        raise keep_or_drop(
            "totals", f"The row {quoted(name)} could be a summary.", reading, int(records.lines[row])
        )
    if is_total.any():
        first = records.lines[is_total.argmax()]
        notices.append(f"Left out {count(int(is_total.sum()), 'row')} of totals, from line {first}.")
    return records[np.flatnonzero(~is_total & ~is_empty)] if (is_total | is_empty).any() else records


def _summary_names(column: Names) -> list[str]:
    """Return the names that are like Total. In any language, so is a word that ends a column of numbers."""
    *earlier, last = column.distinct
    are_numbers = "".join(earlier).isdigit()
    is_footer = (
        are_numbers and len(earlier) > 1 and is_text(last) and column.codes.argmax() == len(column.codes) - 1
    )
    return (
        [last]
        if is_footer
        else list(filter(headings.SUMMARY.fullmatch, [last] if are_numbers else column.distinct))
    )


def find_missing(records: Records, column: Names, reading: Reading, notices: list[str]) -> NDArray[np.bool_]:
    """Return which rows have a name such as NA that stands for none. Ask, unless the user has said."""
    is_missing = column.where(headings.MISSING if reading.missing != "keep" else ())
    for row in np.flatnonzero(is_missing)[:1]:
        if reading.missing == "auto":
            cause = f"{quoted(column[row])} could be a missing value or a real name."
            raise keep_or_drop("missing", cause, reading, int(records.lines[row]))
        notices.append(f"Took {quoted(column[row])} for a missing value.")
    return is_missing


def split_instances(records: Records, columns: Sequence[Names], reading: Reading) -> dict[str | None, Ints]:
    """Return the rows of each instance by its name, in date order. With no `columns` there is one, None."""
    if not len(records.lines):
        raise InputError("There is no data: the table has only totals or missing values.")
    if not columns:
        return {None: np.arange(len(records.lines))}
    ranks, names = [], []
    for column in columns:
        records.refuse(column.where(["", "NA"]), "This row does not say which instance it belongs to.")
        keys = instance_keys(column.distinct, len(records.lines), reading)
        order = {key: rank for rank, key in enumerate(sorted(set(keys.values())))}
        ranks.append(np.array([order[keys[cell]] for cell in column.distinct])[column.codes])
        names.append([name for _, name in order])
    rows = np.lexsort(ranks[::-1])
    starts = np.flatnonzero(np.diff(np.array(ranks)[:, rows]).any(axis=0)) + 1
    limits.at_most(len(starts) + 1, limits.INSTANCES, "instances")
    return {
        " ".join(name[rank[own[0]]] for name, rank in zip(names, ranks, strict=True)): own
        for own in np.split(rows, starts)
    }
