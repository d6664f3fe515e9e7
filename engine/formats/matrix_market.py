"""Matrix Market, as costs or as a graph. SciPy parses it, once each line is known to be sound."""

import io
import re
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.formats import graphs, limits
from engine.formats.content import Content, library_errors, numbered_lines
from engine.formats.cost_lists import listed_costs
from engine.formats.numerals import real, whole_number
from engine.formats.reading import Found, Reading, two_kinds
from engine.formats.sorting import sort
from engine.instances import Costs
from engine.words import count
from engine.work import Work

_BANNER = re.compile(
    r"%+\s*matrixmarket\s+matrix\s+(coordinate|array)\s+(real|double|integer|unsigned-integer|pattern)\s+"
    r"(general|symmetric|skew-symmetric)"
)


class _Entries(io.BytesIO):
    """SciPy holds the GIL as it parses. Each read from Python lets other threads run, and ends on Cancel."""

    def __init__(self, work: Work) -> None:
        super().__init__()
        self._cancelled = work.progress.cancelled

    def read(self, size: int | None = -1) -> bytes:
        return b"" if self._cancelled() else super().read(size)


def read(content: Content, reading: Reading) -> list[Found]:
    lines = ((number, line.strip().lower()) for number, line in content.lines() if line.strip())
    banner_line, text = next(lines)
    banner = _BANNER.fullmatch(text)
    if not banner or banner.group(1, 2) == ("array", "pattern"):
        raise InputError(
            "Only Matrix Market matrices of real, integer or pattern entries are read.", line=banner_line
        )
    layout, field, symmetry = banner.groups()
    size_line, text = next(
        ((number, line) for number, line in lines if not line.startswith(("%", "#"))), (banner_line, "")
    )
    sizes = [whole_number(token, "a size", size_line) for token in text.split()]
    if len(sizes) != (3 if layout == "coordinate" else 2) or not min(sizes[:2]):
        raise InputError(
            "Expected the numbers of rows, of columns and, for coordinates, of entries.", line=size_line
        )
    height, width = sizes[:2]
    limits.at_most(max(height, width), limits.VERTICES, "rows or columns", size_line)
    if height != width and (reading.kind == "graph" or symmetry != "general"):
        what = "a graph" if reading.kind == "graph" else symmetry
        raise InputError(
            f"A {height:,} × {width:,} matrix is not square, so it cannot be {what}.", line=size_line
        )
    if layout == "coordinate":
        promised = sizes[2]
        limits.at_most(promised, limits.EDGES, "entries", size_line)
    else:
        limits.at_most(height * width, limits.CELLS, "cells", size_line)
        triangle = height * (height - 1) // 2
        promised = {"general": height * width, "symmetric": triangle + height}.get(symmetry, triangle)
    if height == width and reading.kind is None:
        raise two_kinds("A square Matrix Market matrix", reading)
    clean = _Entries(content.work)
    kind = "pattern" if field == "pattern" else "real"
    clean.write(f"%%MatrixMarket matrix {layout} {kind} {symmetry}\n{' '.join(map(str, sizes))}\n".encode())
    listed = _copy_entries(
        content, size_line, 2 * (layout == "coordinate"), field != "pattern", (height, width), clean
    )
    if listed != promised:
        found = f"but the file has {listed:,}"
        raise InputError(
            f"The size line promises {count(promised, 'entry', 'entries')}, {found}.", line=size_line
        )
    from scipy.io import mmread

    clean.seek(0)
    try:
        with library_errors("Matrix Market"):
            matrix = mmread(clean, spmatrix=False)
    finally:
        content.work.check()
    description = f"Matrix Market, {layout}, {field}, {symmetry}"
    if reading.kind == "graph":
        return [_as_graph(matrix, description, field != "pattern", content.work)]
    if layout == "array":
        return [Found(Costs.dense(matrix).without_minus_infinity(), description)]
    costs, notices = listed_costs((height, width), matrix.row, matrix.col, matrix.data, content.work)
    if field == "pattern":
        notices.append("A pattern has no values, so each listed pair costs 1.")
    return [Found(costs, description, tuple(notices))]


def _copy_entries(
    content: Content, size_line: int, indices: int, valued: bool, shape: tuple[int, int], clean: io.BytesIO
) -> int:
    """Copy the entries and count them. SciPy alone would read `1,5` as 1, and ignore a further column."""
    finite = r"-?[0-9]{1,99}+(?:\.[0-9]*+)?(?:[eE][-+]?[0-9]{1,2}+)?"
    sound = re.compile(f"(?:{' '.join([r'[0-9]{1,9}'] * indices + [finite] * valued)}\n)*+")
    copied = 0
    for first, block in content.blocks():
        if first <= size_line or not sound.fullmatch(block) or not _in_range(block, indices, valued, shape):
            entries = []
            for line, text in numbered_lines(first, block):
                tokens = text.split()
                if line <= size_line or not tokens or tokens[0].startswith(("%", "#")):
                    continue
                if len(tokens) != indices + valued:
                    raise InputError(f"Expected {count(indices + valued, 'number')} on the line.", line=line)
                for token, side, size in zip(tokens[:indices], ("Row", "Column"), shape, strict=False):
                    if not 1 <= whole_number(token, "an index", line) <= size:
                        raise InputError(f"{side} {token} is outside 1..{size}.", line=line)
                entries.append(
                    " ".join([*tokens[:indices], *(repr(real(token, line)) for token in tokens[indices:])])
                    + "\n"
                )
            block = "".join(entries)
        clean.write(block.encode())
        copied += block.count("\n")
    return copied


def _in_range(block: str, indices: int, valued: bool, shape: tuple[int, int]) -> bool:
    tokens = block.split() if indices else []
    sides = (
        np.fromstring(" ".join(tokens[side :: indices + valued]), np.int64, sep=" ")
        for side in range(indices)
    )
    return all(side.min() >= 1 and side.max() <= size for side, size in zip(sides, shape, strict=False))


def _as_graph(matrix: Any, description: str, valued: bool, work: Work) -> Found:
    rows, columns = np.nonzero(matrix) if isinstance(matrix, np.ndarray) else (matrix.row, matrix.col)
    # A symmetric matrix has each edge on both sides of the diagonal, which is no repeat.
    size = matrix.shape[0]
    keys = np.minimum(rows, columns).astype(np.int64) * size + np.maximum(rows, columns)
    upper, lower = sort(keys[rows <= columns], work), sort(keys[rows > columns], work)
    mirrored = np.searchsorted(upper, lower, "right") > np.searchsorted(upper, lower)
    edges = np.column_stack(np.divmod(np.concatenate([upper, lower[~mirrored]]), size))
    return graphs.found_graph(
        description, graphs.no_weights(size), edges, work, [graphs.EDGE_WEIGHTS_IGNORED] * valued
    )
