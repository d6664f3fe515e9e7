"""Graphs from a table: an edge list, an adjacency list or an adjacency matrix."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from engine.errors import InputError
from engine.formats import graphs, limits
from engine.formats.cells import Row, cell_at
from engine.formats.labels import Names, similar_names_notice
from engine.formats.numerals import is_text
from engine.formats.reading import Ambiguous, Found, Offer, Plan, Reading, Source
from engine.formats.tables import matrix
from engine.formats.tables.graph_plan import edge_length, has_colons, stated_vertex_count
from engine.formats.tables.records import Records, batches, collect_records, find_missing, in_batches
from engine.formats.tables.table import Table
from engine.formats.tables.totals import without_totals
from engine.formats.tables.weight_files import weight_file_beside, with_weight_file
from engine.instances import Costs
from engine.words import quoted
from engine.work import Work

_FRACTION = re.compile(r"^[-+]?[0-9]+\.[0-9]+(?:[eE][-+]?[0-9]+)?$", re.MULTILINE)
_FRAGMENT = re.compile(r"^(?:[(\[{][^)\]}\n]*|\{\}|[^ \n]*,)$", re.MULTILINE)
"""What is left where a tuple, a list or a dictionary was split as if it were cells."""


def read(table: Table, plan: Plan, reading: Reading, work: Work, source: Source) -> list[Found]:
    """Return a graph for each value of the instance columns, with the weights of any weight file."""
    if plan.layout == "matrix":
        matrices = matrix.read(table, plan, reading, work, "Adjacency matrix")
        return [_from_matrix(each, reading, work) for each in matrices]
    is_list, groups, notices = plan.layout == "list", len(plan.indices("instance")), list[str]()
    if is_list:
        records = _edge_records(table, plan, notices)
    else:
        records = collect_records(in_batches(_neighbour_rows(table, plan)), 2 + groups)
    work.check()
    records = without_totals(records, 1 + is_list, reading, notices)
    ends = records.names[:2]
    records.refuse(ends[0].where([""]) | (ends[1].where([""]) & is_list), "An edge needs two vertices.")
    for end, wrong in product(ends, [_FRACTION, *[_FRAGMENT] * (table.cells.separator in (" ", ","))]):
        work.check()
        for name in wrong.findall("\n".join(end.distinct))[:1]:
            records.refuse(end.where([name]), f"{quoted(name)} is not the name or number of a vertex.")
    is_absent = np.column_stack(
        [find_missing(records, i, reading, notices) | ends[i].where([""]) for i in (0, 1)]
    )
    work.check()
    layout = "Edge list" if is_list else "Adjacency list"
    header = "a header" if plan.has_header else "no header"
    description, vertices = table.description(layout, False, header), Names.interleave(*ends)
    weight_file, found = reading.weights or weight_file_beside(source), []
    for part, rows in records.instances(2, groups, reading).items():
        work.check()
        present = ~is_absent[rows]
        names = vertices.select(np.column_stack([2 * rows, 2 * rows + 1])[present])
        edges = names.codes[np.repeat(present.all(axis=1), present.sum(axis=1))].reshape(-1, 2)
        if not is_list:  # It may have each edge at both ends, which is no repeat.
            edges = np.unique(np.sort(edges, axis=1), axis=0)
        labels = _with_isolated(table, names) if plan.has_header else tuple(names.distinct)
        weights, said = graphs.unset_weights(len(labels)), [*notices, *similar_names_notice(labels)]
        graph = graphs.build_graph(description, weights, edges, work, said, labels=labels)
        graph = with_weight_file(graph, weight_file, reading, work, may_grow=True) if weight_file else graph
        found.append(replace(graph, part=part))
    return found


def _edge_records(table: Table, plan: Plan, notices: list[str]) -> Records:
    """Return the ends and the instance columns of an edge list, and its first column, which may say Total."""
    indices, last = plan.indices("from", "to", "instance"), table.sample[-1]
    indices += [0] * (0 not in indices)
    if not plan.has_header and (edge_length(last) > max(indices) + 1 or "weight" in "".join(last[2:])):
        notices.append(graphs.EDGE_WEIGHTS_IGNORED)
    # Among numbered vertices, # can only start a comment. Among names it may start a hashtag.
    comments = ("%",) if table.columns(plan.has_header)[0].is_text else ("%", "#")
    records = collect_records(batches(table, plan.has_header, indices, comments, edge_length), len(indices))
    tail, head = (cell_at(table.header, index) for index in indices[:2])
    if plan.has_header and is_text(tail):
        records.refuse(records.names[0].where([tail]) & records.names[1].where([head]), "The header repeats.")
    return records


def _neighbour_rows(table: Table, plan: Plan) -> Iterator[Row]:
    """Yield an adjacency list as rows of a vertex, one neighbour or "", and the instance columns."""
    first, groups = plan.indices("from")[0], plan.indices("instance")
    skipped = {index for index, role in enumerate(plan.roles) if role != "to"}
    is_written = has_colons(table) and table.cells.separator in (" ", ",")
    for line, cells in table.rows(plan.has_header):
        if first < len(cells) and not cells[0].startswith("#"):
            vertex, *others = re.split(r":(?:\s+|$)", cells[first].strip(), maxsplit=1)
            others += [cell for index, cell in enumerate(cells) if index not in skipped and cell != ":"]
            if is_written:
                others = re.split(r"[,;\[\]{}]", ",".join(others))
            for other in [name for name in others if name.strip()] or [""]:
                yield Row(line, [vertex, other, *(cell_at(cells, index) for index in groups)])


def _with_isolated(table: Table, names: Names) -> tuple[str, ...]:
    """Return the vertices' names, and those without an edge if the first line gives their number."""
    total = stated_vertex_count(table) or 0
    limits.check_count(total, limits.VERTICES, "vertices", table.lines[0])
    start = "0" not in names.distinct
    return tuple(dict.fromkeys([*names.distinct, *map(str, range(start, start + total))]))


def _from_matrix(found: Found, reading: Reading, work: Work) -> Found:
    """Return the graph with an edge for each cell that is not 0. Ask unless it is symmetric 0 and 1."""
    costs = found.data
    assert isinstance(costs, Costs)
    is_edge = (costs.values != 0) & np.isfinite(costs.values)
    labels = costs.row_labels or costs.column_labels
    if costs.shape[0] != costs.shape[1] or (costs.column_labels or labels) != labels:
        raise InputError("This table is neither a list of edges nor a square adjacency matrix.")
    is_plain = np.array_equal(is_edge, is_edge.T) and (costs.values[is_edge] == 1).all()
    if reading.layout == "auto" and not is_plain:
        offer = Offer(replace(reading, layout="matrix"), "an edge for each cell that is not 0")
        raise Ambiguous("This table is neither a list of edges nor a symmetric matrix of 0 and 1.", [offer])
    edges, weights = np.argwhere(np.triu(is_edge | is_edge.T)), graphs.unset_weights(len(is_edge))
    graph = graphs.build_graph(found.description, weights, edges, work, found.notices, labels=labels)
    return replace(graph, part=found.part)
