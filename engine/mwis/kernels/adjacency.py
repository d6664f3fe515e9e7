"""A graph as the kernels take it, and deleting vertices from it.

The graph that remains is an array of sizes: d + 1 for a vertex with d neighbours left, or DELETED.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Bools, Floats, Ints
from engine.compiling import helper

Sizes = NDArray[np.uint32]

DELETED = 0
NONE = -1
"""In place of an index, where there is none."""


class Adjacency(NamedTuple):
    """Vertex v has the neighbours `neighbours[starts[v]:starts[v + 1]]`."""

    starts: NDArray[np.uint32]
    neighbours: NDArray[np.uint32]
    """Unsigned indices spare the loops a test for negative ones."""
    weights: Floats


@helper
def rounding_error(total: float, term: float) -> float:
    """Return what `total + term` loses to rounding, for two numbers that are not negative (Neumaier)."""
    return min(total, term) - (total + term - max(total, term))


@helper
def neighbourhood_weight(graph: Adjacency, sizes: Sizes, vertex: int) -> float:
    """Return the weight of a vertex and its remaining neighbours, rounded once, whatever their order."""
    starts, neighbours, weights = graph
    total, error = weights[vertex], 0.0
    for arc in range(starts[vertex], starts[vertex + 1]):
        weight = weights[neighbours[arc]] * (sizes[neighbours[arc]] != DELETED)
        total, error = total + weight, error + rounding_error(total, weight)
    return float(total + error)


@helper
def restore_all(graph: Adjacency, sizes: Sizes, changed: Ints, listed: Bools) -> None:
    """Set `sizes` to the whole graph, put every vertex in `changed`, and clear `listed`."""
    for vertex in range(len(sizes)):
        sizes[vertex] = graph.starts[vertex + 1] - graph.starts[vertex] + 1
        changed[vertex], listed[vertex] = vertex, False


@helper
def delete_neighbourhood(
    graph: Adjacency, sizes: Sizes, pick: int, changed: Ints, listed: Bools
) -> tuple[int, int]:
    """Delete a pick and its neighbours, and return how many vertices were deleted and how many changed.

    `changed` receives the pick, its neighbours, and then the vertices that lost a neighbour. It needs one
    spare entry, since the loops write before they test: their branches could not be predicted. `listed` is
    scratch, all False before and after.
    """
    starts, neighbours, _ = graph
    changed[0], sizes[pick], deleted = pick, DELETED, 1
    for arc in range(starts[pick], starts[pick + 1]):
        vertex = neighbours[arc]
        changed[deleted] = vertex
        deleted += sizes[vertex] != DELETED
        sizes[vertex] = DELETED
    count = deleted
    for index in range(1, deleted):
        for arc in range(starts[changed[index]], starts[changed[index] + 1]):
            vertex = neighbours[arc]
            remains = sizes[vertex] != DELETED
            sizes[vertex] -= remains
            changed[count] = vertex
            count += remains > listed[vertex]
            listed[vertex] = remains
    for index in range(deleted, count):
        listed[changed[index]] = False
    return deleted, count
