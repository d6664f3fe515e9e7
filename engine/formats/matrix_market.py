"""Matrix Market, as costs or as a graph. SciPy parses the entries."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.formats import graphs, limits
from engine.formats.content import Content, library_errors, numbered_lines
from engine.formats.cost_lists import listed_costs
from engine.formats.numerals import real, whole_number
from engine.formats.reading import Found, Reading, costs_or_graph
from engine.formats.sorting import sort
from engine.instances import Costs
from engine.words import count
from engine.work import Work

_BANNER = re.compile(
    r"%+\s*matrixmarket\s+matrix\s+(coordinate|array)\s+(real|double|integer|unsigned-integer|pattern)\s+"
    r"(general|symmetric|skew-symmetric)"
)
_BLOCK = 1 << 17
_LINE_END = b" 7e19\n"
"""The sentinel. It is short, and no number that a file is likely to hold."""


@dataclass(frozen=True)
class _Header:
    layout: str
    field: str
    symmetry: str
    sizes: list[int]
    """The rows, the columns and, for coordinates, the entries."""
    line: int
    """That of the sizes, which the entries follow."""

    @property
    def entry_count(self) -> int:
        height, width = self.sizes[:2]
        if self.layout == "coordinate":
            return self.sizes[2]
        triangle = height * (height - 1) // 2
        return {"general": height * width, "symmetric": triangle + height}.get(self.symmetry, triangle)


class _BlockStream(io.RawIOBase):
    """A stream of some blocks, which ends on Cancel. Each read also lets other threads have the GIL."""

    def __init__(self, blocks: Iterator[bytes], work: Work) -> None:
        self._blocks, self._rest, self._cancelled = filter(None, blocks), b"", work.progress.cancelled

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = b"" if self._cancelled() else self._rest or next(self._blocks, b"")
        size = min(len(block), len(buffer))
        buffer[:size], self._rest = block[:size], block[size:]
        return size


def read(content: Content, reading: Reading) -> list[Found]:
    """Return the matrix as costs or as a graph. A square one could be either, so `reading` must say."""
    header = _read_header(content)
    height, width = header.sizes[:2]
    if height != width and (reading.kind == "graph" or header.symmetry != "general"):
        what = "a graph" if reading.kind == "graph" else header.symmetry
        raise InputError(
            f"A {height:,} × {width:,} matrix is not square, so it cannot be {what}.", line=header.line
        )
    if height == width and reading.kind is None:
        raise costs_or_graph("A square Matrix Market matrix", reading)
    matrix = None
    if 2 * header.entry_count < content.size:  # SciPy allocates as many entries as the header claims.
        with suppress(InputError):
            matrix = _parse(header, _raw_entries(content, header), content.work, is_checked=False)
    if matrix is None:
        matrix = _parse(header, list(_checked_entries(content, header)), content.work, is_checked=True)
    description = f"Matrix Market, {header.layout}, {header.field}, {header.symmetry}"
    if reading.kind == "graph":
        return [_as_graph(matrix, description, header.field != "pattern", content.work)]
    if header.layout == "array":
        return [Found(Costs.dense(matrix).without_minus_infinity(), description)]
    costs, notices = listed_costs((height, width), matrix.row, matrix.col, matrix.data, content.work)
    if header.field == "pattern":
        notices.append("A pattern has no values, so each listed pair costs 1.")
    return [Found(costs, description, tuple(notices))]


def _read_header(content: Content) -> _Header:
    """Read the banner and the sizes, and hold those to the limits."""
    lines = ((number, line.strip().lower()) for number, line in content.lines() if line.strip())
    line, text = next(lines)
    banner = _BANNER.fullmatch(text)
    if not banner or banner.group(1, 2) == ("array", "pattern"):
        raise InputError(
            "Only Matrix Market matrices of real, integer or pattern entries are read.", line=line
        )
    layout, field, symmetry = banner.groups()
    line, text = next((each for each in lines if not each[1].startswith(("%", "#"))), (line, ""))
    sizes = [whole_number(token, "a size", line) for token in text.split()]
    if len(sizes) != (3 if layout == "coordinate" else 2) or not min(sizes[:2]):
        raise InputError(
            "Expected the numbers of rows, of columns and, for coordinates, of entries.", line=line
        )
    limits.check_count(max(sizes[:2]), limits.VERTICES, "rows or columns", line)
    if layout == "coordinate":
        limits.check_count(sizes[2], limits.EDGES, "entries", line)
    else:
        limits.check_count(sizes[0] * sizes[1], limits.CELLS, "cells", line)
    return _Header(layout, field, symmetry, sizes, line)


def _parse(header: _Header, entries: Iterable[bytes], work: Work, is_checked: bool) -> Any:
    """Return SciPy's matrix for some blocks of entries. Unless they were checked, each must be finite.

    SciPy ignores the rest of a line, so it reads `1,5` as 1. Therefore a sentinel is added to each line, as
    one more number to read. It comes back unchanged only if the line was read to its end.
    """
    from scipy.io import mmread

    is_pattern, sizes = header.field == "pattern", " ".join(map(str, header.sizes))
    banner = f"%%MatrixMarket matrix {header.layout} {'real' if is_pattern else 'complex'} {header.symmetry}"
    blocks = chain([f"{banner}\n{sizes}\n".encode()], (each.replace(b"\n", _LINE_END) for each in entries))
    try:
        with library_errors("Matrix Market"):
            matrix = mmread(io.BufferedReader(_BlockStream(blocks, work), 4 * _BLOCK), spmatrix=False)
    finally:
        work.check()
    data = matrix if header.layout == "array" else matrix.data
    values, sentinels = (np.ones(len(data)), data) if is_pattern else (data.real, data.imag)
    if not is_checked and not (np.isfinite(values).all() and (np.abs(sentinels) == float(_LINE_END)).all()):
        raise InputError("The entries need checking.")
    if header.layout == "array":
        return np.ascontiguousarray(values)
    matrix.data = values
    return matrix


def _raw_entries(content: Content, header: _Header) -> Iterator[bytes]:
    """Yield the bytes after the header in blocks, without decoding or checking them."""
    with content.binary() as stream:
        for _ in range(header.line):
            stream.readline(_BLOCK)
        end = b"\n"
        while block := stream.read(_BLOCK):
            yield (end := block.replace(b"\r", b""))
        yield b"" if end.endswith(b"\n") else b"\n"


def _checked_entries(content: Content, header: _Header) -> Iterator[bytes]:
    """Yield blocks of entries in any spacing, rewritten plainly. Refuse a bad one, and name its line."""
    sizes = header.sizes[:2] if header.layout == "coordinate" else []
    expected = len(sizes) + (header.field != "pattern")
    listed = 0
    for first, block in content.blocks():
        entries = []
        for line, text in numbered_lines(first, block):
            tokens = text.split()
            if line <= header.line or not tokens or tokens[0].startswith(("%", "#")):
                continue
            if len(tokens) != expected:
                raise InputError(f"Expected {count(expected, 'number')} on the line.", line=line)
            for token, side, size in zip(tokens, ("Row", "Column"), sizes, strict=False):
                if not 1 <= whole_number(token, "an index", line) <= size:
                    raise InputError(f"{side} {token} is outside 1..{size}.", line=line)
            values = [repr(real(token, line)) for token in tokens[len(sizes) :]]
            entries.append(" ".join(tokens[: len(sizes)] + values) + "\n")
        listed += len(entries)
        yield "".join(entries).encode()
    if listed != header.entry_count:
        promised = count(header.entry_count, "entry", "entries")
        raise InputError(f"The size line promises {promised}, but the file has {listed:,}.", line=header.line)


def _as_graph(matrix: Any, description: str, valued: bool, work: Work) -> Found:
    """Return the graph with an edge for each stored entry, or for each entry of an array that is not 0."""
    rows, columns = np.nonzero(matrix) if isinstance(matrix, np.ndarray) else (matrix.row, matrix.col)
    # A symmetric matrix has each edge on both sides of the diagonal, which is no repeat.
    size = matrix.shape[0]
    keys = np.minimum(rows, columns).astype(np.int64) * size + np.maximum(rows, columns)
    upper, lower = sort(keys[rows <= columns], work), sort(keys[rows > columns], work)
    mirrored = np.searchsorted(upper, lower, "right") > np.searchsorted(upper, lower)
    edges = np.column_stack(np.divmod(np.concatenate([upper, lower[~mirrored]]), size))
    return graphs.build_graph(
        description, graphs.unset_weights(size), edges, work, [graphs.EDGE_WEIGHTS_IGNORED] * valued
    )
