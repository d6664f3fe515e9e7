"""Graphs of stars on which greedy MWIS steps at chosen α. They show that its pseudo-dimension is Ω(log n)."""

import itertools
import math
from collections.abc import Iterable

import numpy as np

from engine.arrays import Floats
from engine.instances import Graph

ALPHA_RANGE = (math.log(3) / math.log(2), math.log(2) / math.log(1.5))
"""The α at which a star with two leaves steps up and one with three leaves steps down."""


def breakpoints(count: int) -> Floats:
    """Return the 2^count − 1 values of α at which one of `count` graphs changes its set."""
    return np.linspace(*ALPHA_RANGE, 2**count + 1)[1:-1]


def graph_with_steps(steps: Iterable[tuple[float, float]]) -> Graph:
    """Return disjoint stars whose greedy weight changes by each `jump` at each `alpha` of some pairs.

    Greedy takes a star's centre below its α, and its leaves above. A rise needs 0 < α < 1.709, and a
    fall α > 1.
    """
    weights: list[float] = []
    edges: list[tuple[int, int]] = []
    for alpha, jump in steps:
        leaves = 2 if jump > 0 else next(n for n in itertools.count(2) if ((n + 1) / 2) ** alpha > n)
        ratio = ((leaves + 1) / 2) ** alpha
        leaf_weight = jump / (leaves - ratio)
        centre = len(weights)
        weights += [ratio * leaf_weight] + [leaf_weight] * leaves
        edges += [(centre, centre + leaf) for leaf in range(1, leaves + 1)]
    return Graph.from_edges(weights, edges)


def shattered_graphs(count: int) -> list[Graph]:
    """Return shattered graphs: graph i is heavy or light by bit i of a Gray code that counts the steps."""
    flips: list[list[float]] = [[] for _ in range(count)]
    for step, alpha in enumerate(breakpoints(count).tolist(), 1):
        flips[(step & -step).bit_length() - 1].append(alpha)
    return [graph_with_steps(zip(alphas, itertools.cycle((1, -1)))) for alphas in flips]


def lower_bound(vertices: int) -> int:
    """Return how many graphs of this size the construction shatters: m of them need 7·2^(m−2) vertices."""
    return 1 + (vertices // 7).bit_length() if vertices >= 3 else 0
