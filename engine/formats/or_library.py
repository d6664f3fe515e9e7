"""OR-Library assignment problems: n, then either n² costs or lines of row, column and cost."""

from array import array
from collections.abc import Iterator

import numpy as np

from engine.errors import InputError
from engine.formats import limits
from engine.formats.content import Content
from engine.formats.cost_lists import Pairs
from engine.formats.numerals import NumberParser, is_whole, real, whole_number
from engine.formats.reading import Found, Reading
from engine.instances import Costs


def _lines(content: Content) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and the words of each line that is neither blank nor a comment."""
    for number, line in content.lines():
        if (tokens := line.split()) and not tokens[0].startswith(("#", "%")):
            yield number, tokens


def read(content: Content, reading: Reading) -> list[Found]:
    """Read the size, then the dense costs or the list of pairs."""
    lines = _lines(content)
    line, (token, *_) = next(lines)
    size = whole_number(token, "the number of rows", line)
    limits.check_count(size, limits.VERTICES, "rows", line)
    if _lists_pairs(content, size):
        pairs = Pairs()
        for line, (row, column, cost) in lines:
            pairs.add(int(row) - 1, int(column) - 1, real(cost, line), line)
        costs, notices = pairs.costs((size, size), content.work)
        return [Found(costs, "OR-Library, a list of pairs", tuple(notices))]
    limits.check_count(size * size, limits.CELLS, "cells", line)
    parser = NumberParser(reading, " ", lambda: (([line] * len(row), row) for line, row in _lines(content)))
    store = array("d")
    for line, tokens in _runs(lines):
        try:
            values = parser.parse_row(tokens, line)
        except InputError:
            for line, tokens in _lines(content):
                parser.parse_row(tokens, line)
            raise
        store.frombytes(values.tobytes())
        if len(store) > size * size:
            break
    if len(store) != size * size or not size:
        found = "more" if len(store) > size * size else f"{len(store):,}"
        raise InputError(
            f"A size of {size:,} calls for {size * size:,} costs, but there are {found}.", line=line
        )
    return [
        Found(Costs.dense(np.frombuffer(store).reshape(size, size)).without_minus_infinity(), "OR-Library")
    ]


def _runs(lines: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """Join short lines, which are parsed faster together. Each run has the number of its last line."""
    run: list[str] = []
    for line, tokens in lines:
        run += tokens
        if len(run) > 4000:
            yield line, run
            run = []
    if run:
        yield line, run


def _lists_pairs(content: Content, size: int) -> bool:
    """Return whether every line is a row, a column and a cost. Three such lines of size 3 are dense."""
    lines = _lines(content)
    next(lines)
    count = 0
    for _, tokens in lines:
        if len(tokens) != 3 or not all(
            is_whole(end) and len(end) < 10 and 1 <= int(end) <= size for end in tokens[:2]
        ):
            return False
        count += 1
    return count > 0 and not size == count == 3
