"""Seeded random graphs with whole weights."""

import math
from typing import Literal

import networkx as nx
import numpy as np
from scipy.spatial import KDTree

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.instances import Graph

GraphModel = Literal["erdos-renyi", "geometric", "preferential"]
Law = Literal["uniform", "exponential", "lognormal", "pareto", "degree", "equal"]

MAX_EDGES = 500_000


def random_graph(
    model: GraphModel, vertices: int, degree: float, law: Law, rng: np.random.Generator
) -> Graph:
    """Return a graph whose mean degree is about `degree`, with weights from the distribution `law`."""
    if not 0 < degree < vertices:
        raise InputError("The mean degree must be above 0 and below the number of vertices.")
    if vertices * degree / 2 > MAX_EDGES:
        raise InputError(f"That graph would have too many edges. The limit is {MAX_EDGES:,}.")
    positions, seed = None, int(rng.integers(1 << 32))
    if model == "geometric":
        positions = rng.random((vertices, 2))
        pairs = KDTree(positions).query_pairs(math.sqrt(degree / (math.pi * vertices)), output_type="ndarray")
    elif model == "preferential":
        pairs = list(nx.barabasi_albert_graph(vertices, max(round(degree / 2), 1), seed).edges)
    else:
        pairs = list(nx.fast_gnp_random_graph(vertices, degree / max(vertices - 1, 1), seed).edges)
    edges = np.array(pairs, np.int64).reshape(-1, 2)
    weights = _weights(law, np.bincount(edges.ravel(), minlength=vertices), rng)
    return Graph.from_edges(np.ceil(weights), edges, positions=positions)


def _weights(law: Law, degrees: Ints, rng: np.random.Generator) -> Floats:
    """Draw a weight for each vertex."""
    count = len(degrees)
    match law:
        case "uniform":
            return rng.uniform(0, 200, count)
        case "exponential":
            return rng.exponential(100, count)
        case "lognormal":
            return rng.lognormal(4, 1, count)
        case "pareto":
            return 30 * (1 + rng.pareto(1.5, count))
        case "degree":
            return (degrees + 1) * rng.uniform(10, 30, count)
        case "equal":
            return np.ones(count)


def decoys(pairs: int, rng: np.random.Generator) -> Graph:
    """Return pairs of stars in which the greedy set loses most of its weight unless α is near a half.

    Each star has six leaves, which together are worth far more than its centre. In one star of a pair the
    centre is the heaviest vertex, so that an α below about 0.4 picks it. In the other, light
    vertices raise the leaves' degrees above the centre's, so that an α above about 0.6 picks it.
    """
    leaves, padding = 6, 9
    weights: list[float] = []
    edges: list[tuple[int, int]] = []
    for star in range(2 * pairs):
        padded, centre = star % 2 == 1, len(weights)
        size_ratio = (leaves + 1) / (2 + padding * padded)
        threshold = rng.normal(0.6 if padded else 0.4, 0.05)
        leaf_weights = rng.integers(970, 1001, leaves)
        weights += [
            round(leaf_weights.max() * size_ratio**threshold),
            *leaf_weights,
            *[1] * (padding * padded),
        ]
        others = [centre, *range(centre + leaves + 1, len(weights))]
        edges += [(centre + 1 + leaf, other) for leaf in range(leaves) for other in others]
    return Graph.from_edges(weights, edges)
