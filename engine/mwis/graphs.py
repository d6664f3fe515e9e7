"""Conversions of graphs and their weights."""

from itertools import chain
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.instances import WHOLE_LIMIT, Graph

MAX_COMPLEMENT_VERTICES = 5_000


def as_graph(graph: Any) -> Graph:
    """Return a Graph. A NetworkX graph's nodes are numbered in its own order, and weigh 1 by default."""
    if isinstance(graph, Graph):
        return graph
    number = {node: index for index, node in enumerate(graph)}
    default = graph.graph.get("node_default", {}).get("weight", 1)  # GraphML can state one.
    try:
        weights = np.array([data.get("weight", default) for _, data in graph.nodes(data=True)], np.float64)
    except (TypeError, ValueError):
        raise InputError("A vertex has a weight that is not a number.") from None
    adjacent = dict(graph.adjacency())
    rows = [adjacent[node] for node in number]
    heads = np.fromiter(map(number.__getitem__, chain.from_iterable(rows)), np.int64)
    edges = np.column_stack([np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), np.int64)), heads])
    return Graph.from_edges(weights, edges, tuple(map(str, graph)))


def complement(graph: Graph) -> Graph:
    """Return the graph whose independent sets are this one's cliques.

    >>> complement(Graph.from_edges([1, 1, 1], [(0, 1)])).edges.tolist()
    [[0, 2], [1, 2]]
    """
    count = graph.vertex_count
    if count > MAX_COMPLEMENT_VERTICES:
        raise InputError(
            f"The complement of a graph with {count:,} vertices is too large. "
            f"The limit is {MAX_COMPLEMENT_VERTICES:,} vertices."
        )
    adjacent = ~np.eye(count, dtype=bool)
    adjacent[np.repeat(np.arange(count), graph.degrees), graph.neighbours] = False
    starts = np.concatenate([[0], np.cumsum(adjacent.sum(axis=1))])
    neighbours = np.flatnonzero(adjacent) % max(count, 1)
    return Graph(starts, neighbours, graph.weights, graph.labels, graph.positions)


def whole_weights(weights: Floats) -> Floats:
    """Return the weights times a power of ten that makes them whole, if one does. No score changes its rank.

    So decimals tie as written: 0.3 / 3 equals 0.1, which it does not in binary.
    """
    with np.errstate(over="ignore"):
        total = weights.sum()
    if (weights < 0).any():
        raise InputError("A vertex has a negative weight.")
    if not total < 1e300:
        raise InputError("The weights must be finite numbers, and their sum below 1e300.")
    for digits in range(23):
        scale = 10.0**digits
        if total >= WHOLE_LIMIT / scale:
            break
        scaled = np.rint(weights * scale)
        if np.array_equal(scaled / scale, weights):
            return scaled
    return weights


def has_small_ratios(weights: Floats) -> bool:
    """Return whether the weights are whole multiples of one number, by factors of at most 2²⁶.

    Two ratios of such weights are equal or differ within 16 digits, so a double tells their crossings apart.
    """
    if weights.max(initial=0) >= 2.0**63 or (weights % 1).any():
        return False
    whole = weights.astype(np.int64)
    return bool(whole.max(initial=0) <= int(np.gcd.reduce(whole)) << 26)
