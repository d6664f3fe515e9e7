"""Graphs from a table: a list of edges between named vertices, or an adjacency matrix."""

import re
from array import array
from dataclasses import replace

import numpy as np

from engine.errors import InputError
from engine.formats import cost_table, graphs, limits
from engine.formats.cells import filled_length, trimmed
from engine.formats.labels import near_twins, vertex_name
from engine.formats.numerals import is_number, is_text, is_whole
from engine.formats.outline import Outline, mostly_text
from engine.formats.phrases import counted
from engine.formats.reading import Found, Reading, Source
from engine.formats.weight_files import weight_file_beside, weighted
from engine.instances import Costs
from engine.work import Work

_END_WORDS = [
    re.compile(rf"#?(?:{words})(?:[ _]?(?:node|vertex|id))*", re.IGNORECASE)
    for words in ("source|src|from|tail|start", "target|dst|dest|destination|to|head|end")
]


def named_ends(header: list[str]) -> tuple[int, int] | None:
    """The columns that a header such as `source, target` gives to the ends of an edge."""
    tails, heads = (
        [at for at, cell in enumerate(header[:20]) if words.fullmatch(cell)] for words in _END_WORDS
    )
    return (tails[0], heads[0]) if len(tails) == len(heads) == 1 else None


def _has_header(table: Outline) -> bool:
    first = table.sample[0]
    below = table.column(0, skip=1) + table.column(1, skip=1)
    if named_ends(first):
        return True
    if not below or not all(map(is_text, first[:2])):
        return False
    if not any(map(is_text, below)):
        return True
    if len(first) > 2 and is_text(first[2]) and all(map(is_number, table.column(2, skip=1))):
        return True
    # As in `node1, node2` above names of another kind.
    stem = first[0][:-1]
    paired = [cell.lower() for cell in first[:2]] in (
        [stem.lower() + end for end in ends] for ends in ("12", "ab")
    )
    return paired and len(stem) > 2 and not any(cell.startswith(stem) for cell in below)


def _check_counts_line(table: Outline) -> None:
    """A first line of `n m` looks like an edge, and nothing else in the file says which it is."""
    first = trimmed(table.sample[0])
    if len(first) != 2 or not all(is_whole(cell) and len(cell) < 10 for cell in first):
        return
    count, promised = map(int, first)
    listed = 0
    for _, cells in table.rows(1):
        listed += 1
        ends = [cell.strip() for cell in cells[:2]]
        if listed > promised or not all(
            is_whole(end) and len(end) < 10 and int(end) <= count for end in ends
        ):
            return
    if listed == promised > 0:
        raise InputError(
            "The first line could be an edge, or the numbers of vertices and edges. "
            "Set the labels to none if it is an edge, or to columns if it is a header.",
            line=table.first_line,
        )


def _adjacency(table: Outline, reading: Reading, work: Work) -> Found:
    found = cost_table.read_costs(table, replace(reading, layout="matrix"), work, "Adjacency matrix")
    costs = found.data
    assert isinstance(costs, Costs)
    joined = (costs.values != 0) & np.isfinite(costs.values)
    labels = costs.row_labels or costs.column_labels
    if costs.shape[0] != costs.shape[1] or (costs.column_labels or labels) != labels:
        raise InputError("This table is neither a list of edges nor a square adjacency matrix.")
    if reading.layout == "auto" and not (
        np.array_equal(joined, joined.T) and np.isin(costs.values[joined], 1).all()
    ):
        raise InputError(
            "This table is neither a list of edges nor a symmetric matrix of 0 and 1. "
            "To take each cell that is not 0 as an edge, set the layout to matrix."
        )
    edges = np.argwhere(np.triu(joined | joined.T))
    weights = graphs.no_weights(len(joined))
    return graphs.found_graph(found.description, weights, edges, work, found.notices, labels=labels)


def _is_matrix(table: Outline) -> bool:
    first = table.sample[0]
    if named_ends(first) or (len(first) > 2 and first[2].startswith("{")) or table.width < 3:
        return False
    square = table.complete and len(table.sample) == table.width
    return (
        table.width > 4
        or not first[0]
        or (square and all(cell in ("0", "1", "") for row in table.sample for cell in row))
    )


def _edges(table: Outline, headed: bool) -> tuple[dict[str, int], "array[int]", list[str]]:
    """Each name's index in order of first use, the ends of the edges, and notices."""
    places = sorted((named_ends(table.sample[0]) if headed else None) or (0, 1))
    # Among numbered vertices, # can only start a comment. Among names it may start a hashtag.
    comments = ("%",) if mostly_text(table.column(places[0])) else ("%", "#")
    index: dict[str, int] = {}
    ends = array("q")
    expected = 0
    has_values = False
    for line, cells in table.rows(headed):
        if cells[0].startswith(comments):
            continue
        length = filled_length(cells)
        if length > 2 and not headed and cells[2].startswith(("{", "#")):
            has_values = has_values or "weight" in "".join(cells)
            length = 2
        expected = expected or length
        if length <= places[1] or not (cells[places[0]].strip() and cells[places[1]].strip()):
            raise InputError("An edge needs two vertices.", line=line)
        if length != expected and not headed:
            found = counted(length, "cell")
            raise InputError(f"This row has {found}, but the first edge has {expected}.", line=line)
        has_values = has_values or length > places[1] + 1
        for place in places:
            name = vertex_name(cells[place], line)
            ends.append(index.setdefault(name, len(index)))
        if not line % 4096:
            limits.at_most(len(index), limits.VERTICES, "vertices", line)
            limits.at_most(len(ends) // 2, limits.EDGES, "edges", line)
    if not ends:
        raise InputError("There is no data: the list has no edges.")
    return index, ends, [graphs.EDGE_WEIGHTS_IGNORED] * has_values + near_twins(index)


def read_graph(table: Outline, reading: Reading, source: Source, work: Work) -> Found:
    if reading.layout == "matrix" or (reading.layout == "auto" and _is_matrix(table)):
        return _adjacency(table, reading, work)
    headed = _has_header(table) if reading.labels == "auto" else reading.labels in ("columns", "both")
    if reading.labels == "auto":
        _check_counts_line(table)
    index, ends, mended = _edges(table, headed)
    notices = [*table.notices, *mended]
    parts = ["Edge list", table.cells.description, "a header" if headed else "no header"]
    description = ", ".join(filter(None, parts))
    found = graphs.found_graph(
        description, graphs.no_weights(len(index)), ends, work, notices, labels=tuple(index)
    )
    path = reading.weights or weight_file_beside(source)
    return weighted(found, path, reading, work, may_grow=True) if path else found
