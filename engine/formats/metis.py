"""METIS graphs: `n m [fmt [ncon]]`, then one line a vertex, which may be blank."""

import re
from array import array
from collections.abc import Iterator

import numpy as np

from engine.arrays import Ints
from engine.errors import InputError
from engine.formats import graphs, limits
from engine.formats.content import Content
from engine.formats.numerals import real, whole_number
from engine.formats.reading import Found, Reading
from engine.formats.sorting import sort
from engine.instances import Graph
from engine.words import count
from engine.work import Work

HEADER = re.compile(r"\s*[0-9]+\s+[0-9]+(?:\s+0*[01]{1,3}(?:\s+[0-9]+)?)?\s*")


def _lines(content: Content) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and the words of each line that is no comment, blank lines included."""
    return (
        (number, line.split()) for number, line in content.lines() if not line.lstrip().startswith(("%", "#"))
    )


def read(content: Content, reading: Reading) -> list[Found]:
    """Read a METIS graph, and check it against its header."""
    lines = _lines(content)
    header_line, header = next(((number, tokens) for number, tokens in lines if tokens), (1, []))
    if not HEADER.fullmatch(" ".join(header)):
        raise InputError(
            "Expected a METIS header: vertices, edges and perhaps fmt and ncon.", line=header_line
        )
    vertex_count, promised, form, constraints = (
        whole_number(token, "a count", header_line) for token in [*header, "0", "0"][:4]
    )
    limits.check_count(promised, limits.EDGES, "edges", header_line)
    weights = graphs.unset_weights(vertex_count, header_line)
    has_size, has_weights, has_edge_weights = form // 100, form // 10 % 10, form % 10
    lead = has_size + has_weights * max(constraints, 1)
    heads, degrees, numbers = array("q"), array("q"), array("q")
    weighs_edges = False
    for line, tokens in lines:
        # A blank line is a vertex, unless every vertex must have a weight or a size.
        if not tokens and (lead or len(degrees) == vertex_count):
            continue
        if len(degrees) == vertex_count:
            raise InputError(
                f"The header promises {count(vertex_count, 'vertex', 'vertices')}, but here is another.",
                line=line,
            )
        if len(tokens) < lead or (has_edge_weights and (len(tokens) - lead) % 2):
            raise InputError(f"A weight is missing: the header's fmt is {header[2]}.", line=line)
        if has_weights:
            weights[len(degrees)] = graphs.checked_weight(real(tokens[has_size], line), line)
        neighbours = tokens[lead :: 1 + has_edge_weights]
        if has_edge_weights and not weighs_edges:
            # Some files have a 0 on every edge, whose loss needs no notice.
            weighs_edges = any(token != "0" for token in tokens[lead + 1 :: 2])
        heads.extend(_indices(neighbours, vertex_count, line))
        limits.check_count(len(heads) // 2, limits.EDGES, "edges", line)
        degrees.append(len(neighbours))
        numbers.append(line)
    # Editors drop the blank lines at the end of a file. The checks on the edges tell that from a cut.
    if len(degrees) < vertex_count and (lead or len(heads) != 2 * promised):
        found = f"the file ends after {len(degrees):,}"
        raise InputError(
            f"The header promises {count(vertex_count, 'vertex', 'vertices')}, but {found}.", line=header_line
        )
    arcs = np.column_stack([np.repeat(np.arange(len(degrees)), degrees), np.frombuffer(heads, np.int64)])
    _check_symmetry(arcs, vertex_count, numbers, content.work)
    notices = [graphs.EDGE_WEIGHTS_IGNORED] if weighs_edges else []
    if has_weights and constraints > 1:
        notices.append(f"Took the first of each vertex's {constraints} weights.")
    if len(degrees) < vertex_count:
        notices.append(
            f"Took {count(vertex_count - len(degrees), 'missing line')} at the end as isolated vertices."
        )
    edges = arcs.compress(arcs[:, 0] <= arcs[:, 1], axis=0)
    graph = graphs.build_graph(f"METIS graph, fmt {form}", weights, edges, content.work, notices)
    assert isinstance(graph.data, Graph)
    if promised not in (len(edges), len(arcs), len(arcs) // 2, graph.data.edge_count):
        raise InputError(
            f"The header promises {count(promised, 'edge')}, but the file lists {len(edges):,}.",
            line=header_line,
        )
    return [graph]


def _indices(tokens: list[str], vertex_count: int, line: int) -> list[int]:
    """Return the indices of a line's neighbours, which the file numbers from 1."""
    joined = "".join(tokens)
    if joined.isascii() and joined.isdigit() and max(map(len, tokens)) < 10:
        indices = [int(token) - 1 for token in tokens]
        if min(indices) >= 0 and max(indices) < vertex_count:
            return indices
    return [graphs.vertex(token, vertex_count, line) for token in tokens]


def _check_symmetry(arcs: Ints, vertex_count: int, lines: "array[int]", work: Work) -> None:
    """Refuse an edge that is listed at only one end, which exposes a lost or an added blank line."""
    tails, heads = arcs.T
    work.check()
    forward, backward = sort(tails * vertex_count + heads, work), sort(heads * vertex_count + tails, work)
    if np.array_equal(forward, backward):
        return
    answered = backward[np.minimum(np.searchsorted(backward, forward), len(backward) - 1)] == forward
    for key in forward[~answered][:1]:
        tail, head = divmod(int(key), vertex_count)
        raise InputError(
            f"Vertex {tail + 1} lists {head + 1}, but {head + 1} does not list {tail + 1}. "
            "In METIS a blank line is a vertex: was one added or lost?",
            line=lines[tail],
        )
