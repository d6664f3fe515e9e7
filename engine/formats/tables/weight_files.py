"""Vertex weights kept in a file of their own: lines of vertex and weight, or one weight a line."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.formats import graphs
from engine.formats.cells import text_cells, trimmed
from engine.formats.content import Content, blaming, unpacked_name
from engine.formats.labels import normalised_name
from engine.formats.numerals import NumberParser, is_text
from engine.formats.reading import Found, Reading, Source
from engine.formats.tables.table import find_table
from engine.instances import Graph
from engine.words import count, quoted
from engine.work import Work

_ENDINGS = ".weights .weight .w .col.w .weights.txt .weights.csv _weights.txt _weights.csv"


def weight_file_beside(source: Source) -> str | None:
    """Return the path of a file such as `net.weights` beside `net.txt`, if there is one."""
    if source.path is None:
        return None
    path = Path(source.path)
    name = path.stem if path.suffix.lower() in (".gz", ".xz") else path.name
    candidates = (
        path.with_name(stem + ending + packing)
        for stem in (name, Path(name).stem)
        for ending in _ENDINGS.split()
        for packing in ("", ".gz", ".xz")
    )
    return next((str(each) for each in candidates if each != path and each.is_file()), None)


def with_weight_file(found: Found, path: str, reading: Reading, work: Work, *, may_grow: bool) -> Found:
    """Return the graph with the file's weights. If it `may_grow`, further names are isolated vertices."""
    graph = found.data
    assert isinstance(graph, Graph)
    names = graph.labels or tuple(str(number + 1) for number in range(graph.vertex_count))
    index = {name: place for place, name in enumerate(names)}
    if len(index) < len(names):
        raise InputError("Some vertices share a name, so a weight file cannot tell them apart.")
    with blaming(Source(path)):
        weights = _read(Content(Source(path), work), index, reading, may_grow)
    notices = [notice for notice in found.notices if not notice.startswith(graphs.WEIGHT_NOTICES)]
    if added := len(index) - len(names):
        notices.append(
            f"Added {count(added, 'isolated vertex', 'isolated vertices')} that only the weight file has."
        )
        graph = replace(graph, starts=np.pad(graph.starts, (0, added), "edge"), labels=tuple(index))
    filled, weight_notice = graphs.filled_weights(weights)
    return replace(
        found,
        data=replace(graph, weights=filled),
        description=f"{found.description}, weights from {unpacked_name(path)}",
        notices=(*notices, *weight_notice),
        weight_file=path,
    )


def _read(content: Content, index: dict[str, int], reading: Reading, may_grow: bool) -> Floats:
    """Return the weights in the order of `index`, which numbers the vertices and gains any new ones."""
    cells = text_cells(content, Reading())
    table = find_table(cells)
    headings = [cell.lower() for cell in table.sample[0]]
    named = [place for place, cell in enumerate(headings) if place and cell in ("weight", "weights", "w")]
    at = named[0] if named else table.width - 1
    if table.width > 2 and not named:
        raise InputError("Expected a vertex and its weight, or only the weight.", line=table.lines[0])
    width = table.width
    rows = [(line, trimmed(row)) for line, row in table.rows(is_text(table.header[at]))]
    for line, row in rows:
        if not at < len(row) <= width or not row[0] or not row[at]:
            raise InputError("Expected one vertex and one weight.", line=line)
    names = [normalised_name(row[0]) for _, row in rows] if at else _names_by_position(index, len(rows))
    if not any(name in index for name in names):
        raise InputError("None of these vertices is in the graph.")
    parser = NumberParser(
        reading, cells.separator, lambda: (([line], row[at : at + 1]) for line, row in rows)
    )
    weights = graphs.unset_weights(len(index.keys() | names))
    for name, (line, row) in zip(names, rows, strict=True):
        content.work.check()
        if name not in index and not may_grow:
            raise InputError(f"The graph has no vertex {quoted(name)}.", line=line)
        graphs.set_weight(weights, index.setdefault(name, len(index)), parser.parse(row[at], line), line)
    return weights


def _names_by_position(index: dict[str, int], count: int) -> list[str]:
    """Return the vertices that a file of so many bare weights is for: 0, 1, … or 1, 2, …"""
    fitting = [
        names for start in (0, 1) if index.keys() <= set(names := list(map(str, range(start, start + count))))
    ]
    if len(fitting) != 1:
        cause = (
            "could count from 0 or from 1" if fitting else f"are not numbered 0..{count - 1} or 1..{count}"
        )
        raise InputError(f"The graph's vertices {cause}. Put each vertex before its weight.")
    return fitting[0]
