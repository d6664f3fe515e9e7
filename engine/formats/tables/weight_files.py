"""Vertex weights kept in a file of their own: lines of vertex and weight, or one weight a line."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.formats import graphs
from engine.formats.cells import text_cells
from engine.formats.content import Content, errors_from, unpacked_name
from engine.formats.numerals import is_text
from engine.formats.reading import Found, Reading, Source
from engine.formats.tables.headings import MISSING
from engine.formats.tables.records import batches, collect_records, number_parser
from engine.formats.tables.table import find_table
from engine.formats.tables.totals import without_totals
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
    index = {name: number for number, name in enumerate(names)}
    if len(index) < len(names):
        raise InputError("Some vertices share a name, so a weight file cannot tell them apart.")
    notices = [notice for notice in found.notices if not notice.startswith(graphs.WEIGHT_NOTICES)]
    with errors_from(Source(path)):
        weights = _read(Content(Source(path), work), index, reading, may_grow, notices)
    if added := len(index) - len(names):
        amount = count(added, "isolated vertex", "isolated vertices")
        notices.append(f"Added {amount} that only the weight file has.")
        graph = replace(graph, starts=np.pad(graph.starts, (0, added), "edge"), labels=tuple(index))
    filled, weight_notice = graphs.filled_weights(weights)
    return replace(
        found,
        data=replace(graph, weights=filled),
        description=f"{found.description}, weights from {unpacked_name(path)}",
        notices=(*notices, *weight_notice),
        weight_file=path,
    )


def _read(
    content: Content, index: dict[str, int], reading: Reading, may_grow: bool, notices: list[str]
) -> Floats:
    """Return the weights in the order of `index`, which numbers the vertices and gains any new ones."""
    table = find_table(text_cells(content, Reading()))
    named = [i for i, cell in enumerate(table.header) if i and cell.lower() in ("weight", "weights", "w")]
    if table.width > 2 and not named:
        raise InputError("Expected a vertex and its weight, or only the weight.", line=table.lines[0])
    column = named[0] if named else table.width - 1
    source = partial(batches, table, is_text(table.header[column]), sorted({0, column}))
    records = collect_records(source(), bool(column), number_parser(table, reading, source, 1))
    records = without_totals(records, 1, reading, notices) if column else records
    names = records.names[0].tolist() if column else _names_by_position(index, len(records.lines))
    if index.keys().isdisjoint(names):
        raise InputError("None of these vertices is in the graph.")
    weights = graphs.unset_weights(len(index.keys() | names))
    for name, weight, line in zip(names, records.numbers[0].tolist(), records.lines.tolist(), strict=True):
        content.work.check()
        if name not in index and (not may_grow or name in MISSING):
            raise InputError(f"The graph has no vertex {quoted(name)}.", line=line)
        graphs.set_weight(weights, index.setdefault(name, len(index)), weight, line)
    return weights


def _names_by_position(index: dict[str, int], count: int) -> list[str]:
    """Return the vertices that a file of so many bare weights is for: 0, 1, … or 1, 2, …"""
    numberings = [list(map(str, range(start, start + count))) for start in (0, 1)]
    if len(fitting := [names for names in numberings if index.keys() <= set(names)]) != 1:
        fault = "could count from 0 or from 1" if fitting else f"are not 0..{count - 1} or 1..{count}"
        raise InputError(f"The graph's vertices {fault}. Put each vertex before its weight.")
    return fitting[0]
