"""One greedy run, on a tournament tree.

With n vertices, node n + v is the leaf of vertex v, and node i holds the winner of nodes 2i and 2i + 1.
So node 1 holds the next pick. A node without a remaining vertex holds NONE.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.compiling import helper, kernel_with
from engine.mwis.kernels.adjacency import (
    DELETED,
    NONE,
    Adjacency,
    Sizes,
    delete_neighbourhood,
    neighbourhood_weight,
    restore_all,
)
from engine.mwis.kernels.double_double import HIGH
from engine.mwis.kernels.scores import (
    WORK_BETWEEN_PAUSES,
    Candidate,
    Line,
    Logs,
    Position,
    beats,
    error_margin,
    parameters_at,
    uses_beta,
)

_VERTICES_PER_UPDATE = 1000


class _Tree(NamedTuple):
    """The winner at each node, and each vertex's terms."""

    winners: Ints
    sizes: Sizes
    neighbourhood_weights: Floats
    log_scores: Floats


@helper
def _update(graph: Adjacency, logs: Logs, line: Line, position: Position, tree: _Tree, changed: Ints) -> int:
    """Score the changed vertices, replay their matches towards the root, and return the work done."""
    (winners, sizes, totals, scores), work = tree, 0
    (alpha, beta), margin = parameters_at(line, position[0]), error_margin(line, position[0])
    for vertex in changed:
        best, node = NONE if sizes[vertex] == DELETED else vertex, len(sizes) + vertex
        if best != NONE:
            scores[vertex] = logs.of_weights[HIGH, vertex] - alpha * logs.of_sizes[HIGH, sizes[vertex]]
            if uses_beta(line) and graph.weights[vertex] > 0:
                totals[vertex] = neighbourhood_weight(graph, sizes, vertex)
                scores[vertex] -= beta * math.log(totals[vertex])
        winners[node] = best
        while node > 1:
            rival, node = winners[node ^ 1], node >> 1
            if best == NONE or (rival != NONE and scores[rival] > scores[best] + margin):
                best = rival
            elif rival != NONE and scores[rival] >= scores[best] - margin:
                one = Candidate(rival, int(sizes[rival]), totals[rival])
                if beats(logs, line, one, Candidate(best, int(sizes[best]), totals[best]), position):
                    best = rival
                work += 20
            if winners[node] == best and best != vertex:
                break
            winners[node] = best
        work += 50 + graph.starts[vertex + 1] - graph.starts[vertex]
    return work


@kernel_with(error_model="numpy")
def run(
    graph: Adjacency, logs: Logs, line: Line, position: Position, order: Ints, stop: Bools
) -> Iterator[int]:
    """Write the picks at a position into `order`, and yield how many there are so far."""
    count = len(graph.weights)
    winners, sizes = np.empty(2 * count, np.int64), np.empty(count, np.uint32)
    tree = _Tree(winners, sizes, np.empty(count), np.empty(count))
    changed, listed = np.empty(count + 1, np.int64), np.empty(count, np.bool_)
    restore_all(graph, sizes, changed, listed)
    for vertex in range(count):
        winners[vertex], winners[count + vertex], tree.neighbourhood_weights[vertex] = NONE, NONE, 1.0
    picks, changes, work = 0, count, 0
    while True:
        for start in range(0, changes, _VERTICES_PER_UPDATE):
            end = min(start + _VERTICES_PER_UPDATE, changes)
            work += _update(graph, logs, line, position, tree, changed[start:end])
            if work > WORK_BETWEEN_PAUSES:
                work = 0
                yield picks
                if stop[0]:
                    return
        if count == 0 or winners[1] == NONE:
            break
        order[picks] = winners[1]
        _, changes = delete_neighbourhood(graph, sizes, order[picks], changed, listed)
        picks += 1
    yield picks
