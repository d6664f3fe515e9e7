"""A plain greedy rule in 60 digits, and small graphs full of ties."""

from fractions import Fraction
from functools import cache
from itertools import combinations

import mpmath
import numpy as np
from hypothesis import strategies as st

from engine.instances import Graph
from engine.mwis import GreedyFamily

precise = mpmath.mp.clone()
precise.dps = 60
TIE = precise.mpf(10) ** -45

TIED_WEIGHTS = [(1, 2, 3, 4, 6, 8, 9), (1,), (0, 1, 2, 4), (0.1, 0.2, 0.3, 0.4, 0.6), (1, 3, 9, 27, 2e-6)]


def real(value):
    """A decimal as it is written, or a fraction."""
    if isinstance(value, precise.mpf):
        return value
    exact = value if isinstance(value, Fraction) else Fraction(repr(float(value)))
    return precise.mpf(exact.numerator) / exact.denominator


log = cache(precise.log)


def plain_run(graph, alpha, beta=0, direction=(1, 0)):
    """The picks in order, and how far along the direction they next change."""
    alpha, beta = real(alpha), real(beta)
    weight = [real(each) for each in graph.weights]
    around = [
        set(graph.neighbours[a:b].tolist()) for a, b in zip(graph.starts, graph.starts[1:], strict=False)
    ]
    left, picks, change = set(range(graph.vertex_count)), [], precise.inf
    while left:
        score, slope = {}, {}
        for vertex in (each for each in left if weight[each]):
            near = around[vertex] & left
            size, total = log(len(near) + 1), log(weight[vertex] + sum(weight[each] for each in near))
            score[vertex] = log(weight[vertex]) - alpha * size - beta * total
            slope[vertex] = -real(direction[0]) * size - real(direction[1]) * total
        best = max(score.values(), default=0)
        pick = min([vertex for vertex in score if score[vertex] > best - TIE] or left)
        for vertex in score:
            if slope[vertex] > slope[pick] + TIE:
                change = min(change, (score[pick] - score[vertex]) / (slope[vertex] - slope[pick]))
        picks.append(pick)
        left -= around[pick] | {pick}
    return picks, change


def plain_set(graph, alpha, beta=0):
    return sorted(plain_run(graph, alpha, beta)[0])


def line_between(start, end):
    return GreedyFamily(beta=(0, 4)).slice.line(start, end)


def plain_pieces(graph, line):
    """(from, to, closed ends, set) of every piece, by restarting at each change in the order of picks."""
    [direction], low, high = line.directions, line.axes[0].low, line.axes[0].high

    def run(t):
        point = (real(start) + t * real(step) for start, step in zip(line.origin, direction, strict=True))
        return plain_run(graph, *point, direction)

    t, high, nudge, parts = (
        real(low),
        real(high) if high < np.inf else precise.inf,
        precise.mpf(10) ** -30,
        [],
    )
    while t < precise.inf:
        parts.append((t, t, True, sorted(run(t)[0])))
        if t == high:
            break
        picks, change = run(t + nudge)
        end = t + nudge + change
        end = high if end > high - TIE else end
        parts.append((t, end, False, sorted(picks)))
        t = end
    pieces = []
    for start, end, closed, chosen in parts:
        if pieces and pieces[-1][3] == chosen:
            first = pieces.pop()
            pieces.append((first[0], float(end), (first[2][0], closed), chosen))
        else:
            pieces.append((float(start), float(end), (closed, closed), chosen))
    return pieces


def listed(partition):
    return [(each.low, each.high, each.closed, each.outcome.vertices.tolist()) for each in partition.pieces]


def tied_graph(seed, vertices, degree=3.0, weights=TIED_WEIGHTS[0]):
    rng = np.random.default_rng(seed)
    pairs = np.array(list(combinations(range(vertices), 2)), int).reshape(-1, 2)
    return Graph.from_edges(rng.choice(weights, vertices), pairs[rng.random(len(pairs)) < degree / vertices])


def tied_graphs(most=12):
    return st.builds(
        tied_graph,
        st.integers(0, 10**6),
        st.sampled_from(range(most, 0, -1)),
        st.sampled_from([3.0, 2.0, 5.0]),
        st.sampled_from(TIED_WEIGHTS),
    )


def star(centre, leaves):
    return Graph.from_edges([centre, *leaves], [(0, leaf + 1) for leaf in range(len(leaves))])


SINGLE_POINT = Graph.from_edges([3, 2, 2, 4, 2], [(0, 1), (0, 3), (2, 3), (3, 4)])
"""Its set weighs 7 at exactly α = 1, and 6 on both sides."""
