"""Graphs from a table: edges between named vertices, an adjacency list or an adjacency matrix."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.errors import InputError
from engine.formats import graphs, limits
from engine.formats.cells import filled_length
from engine.formats.content import Content
from engine.formats.labels import near_twins, vertex_name
from engine.formats.reading import Ambiguous, Found, Offer, Reading
from engine.formats.tables import matrix
from engine.formats.tables.columns import mostly_text
from engine.formats.tables.graph_plans import counts_line, edge_cells
from engine.formats.tables.outline import Outline
from engine.formats.tables.parts import Parts
from engine.formats.tables.plan import Plan
from engine.formats.tables.weight_files import weight_file_beside, weighted
from engine.formats.tables.wording import described, table_notices
from engine.instances import Costs
from engine.words import count
from engine.work import Work

NeighbourLine = tuple[int, int, list[str]]
"""An instance's number, a line, and on it a vertex followed by its neighbours."""


def read(table: Outline, plan: Plan, reading: Reading, content: Content) -> list[Found]:
    if plan.layout == "matrix":
        found = matrix.read(table, plan, reading, content.work, "Adjacency matrix")
        return [_from_matrix(one, reading, content.work) for one in found]
    parts, notices = Parts(table, plan, reading), dict.fromkeys(table_notices(table, plan))
    indices: list[dict[str, int]] = [{} for _ in parts.names]
    ends = [array("q") for _ in parts.names]
    lines = _edges(table, plan, parts, notices) if plan.layout == "list" else _neighbours(plan, parts)
    for part, line, (tail, *heads) in lines:
        index, own = indices[part], ends[part]
        vertex = index.setdefault(vertex_name(tail, line), len(index))
        for head in heads:
            own.append(vertex)
            own.append(index.setdefault(vertex_name(head, line), len(index)))
        if not line % 4096:
            limits.at_most(len(index), limits.VERTICES, "vertices", line)
            limits.at_most(len(own) // 2, limits.EDGES, "edges", line)
    if not any(indices):
        raise InputError("There is no data: the list has no edges.")
    if plan.headed and (count := counts_line(table)):
        limits.at_most(count, limits.VERTICES, "vertices", table.first_line)
        for number in range(count) if "0" in indices[0] else range(1, count + 1):
            indices[0].setdefault(str(number), len(indices[0]))
    name = "Edge list" if plan.layout == "list" else "Adjacency list"
    description = described(name, table, None, "a header" if plan.headed else "no header")
    path, found = reading.weights or weight_file_beside(content.source), []
    for part_name, index, own in zip(parts.names, indices, ends, strict=True):
        pairs = np.frombuffer(own, np.int64).reshape(-1, 2)
        if plan.layout == "adjacency":  # It may have each edge at both ends, which is no repeat.
            pairs = np.unique(np.sort(pairs, axis=1), axis=0)
        said = [*notices, *near_twins(index)]
        one = graphs.found_graph(
            description, graphs.no_weights(len(index)), pairs, content.work, said, labels=tuple(index)
        )
        found.append(
            replace(
                weighted(one, path, reading, content.work, may_grow=True) if path else one, part=part_name
            )
        )
    return found


def _edges(table: Outline, plan: Plan, parts: Parts, notices: dict[str, None]) -> Iterator[NeighbourLine]:
    [tail], [head] = plan.places("from")[:1], plan.places("to")[:1]
    last, expected = max(tail, head), 0
    # Among numbered vertices, # can only start a comment. Among names it may start a hashtag.
    comments = ("%",) if mostly_text(table.column(tail)) else ("%", "#")
    for part, line, cells in parts.rows():
        if cells[0].startswith(comments):
            continue
        length = filled_length(cells) if plan.headed else edge_cells(cells)
        expected = expected or length
        if length <= last or not (cells[tail].strip() and cells[head].strip()):
            raise InputError("An edge needs two vertices.", line=line)
        if length != expected and not plan.headed:
            raise InputError(
                f"This row has {count(length, 'cell')}, but the first edge has {expected}.", line=line
            )
        if len(cells) > 2 and not plan.headed and (length > last + 1 or "weight" in "".join(cells[length:])):
            notices[graphs.EDGE_WEIGHTS_IGNORED] = None
        yield part, line, [cells[tail], cells[head]]


def _neighbours(plan: Plan, parts: Parts) -> Iterator[NeighbourLine]:
    """A colon may follow the vertex."""
    first = plan.places("from")[0]
    for part, line, cells in parts.rows():
        if first < len(cells) and not cells[0].startswith("#"):
            names = re.split(r":(?:\s+|$)", cells[first].strip(), maxsplit=1)
            names += [
                cell for at, cell in enumerate(cells) if plan.roles.get(at, "to") == "to" and cell != ":"
            ]
            if not names[0]:
                raise InputError("This line does not start with a vertex.", line=line)
            yield part, line, [name for name in names if name.strip()]


def _from_matrix(found: Found, reading: Reading, work: Work) -> Found:
    costs = found.data
    assert isinstance(costs, Costs)
    joined = (costs.values != 0) & np.isfinite(costs.values)
    labels = costs.row_labels or costs.column_labels
    if costs.shape[0] != costs.shape[1] or (costs.column_labels or labels) != labels:
        raise InputError("This table is neither a list of edges nor a square adjacency matrix.")
    if reading.layout == "auto" and not (
        np.array_equal(joined, joined.T) and np.isin(costs.values[joined], 1).all()
    ):
        offer = Offer(replace(reading, layout="matrix"), "an edge for each cell that is not 0")
        raise Ambiguous("This table is neither a list of edges nor a symmetric matrix of 0 and 1.", [offer])
    edges, weights = np.argwhere(np.triu(joined | joined.T)), graphs.no_weights(len(joined))
    return replace(
        graphs.found_graph(found.description, weights, edges, work, found.notices, labels=labels),
        part=found.part,
    )
