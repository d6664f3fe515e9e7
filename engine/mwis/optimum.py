"""The true optimum, as an integer program with a time limit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise

import numpy as np

from engine.child_process import ChildEnded, ChildProcess
from engine.instances import Graph
from engine.mwis.graphs import whole_weights
from engine.mwis.rule import IndependentSet
from engine.work import INLINE, THREADS, Work

SECONDS = 10.0
MOST_EDGES = 200_000
"""HiGHS is not tried on more, since it overruns its time limit while it sets such a problem up."""

SMALL = 24
"""A graph of so many vertices is solved by branching, in less time than HiGHS takes to start."""

_LARGEST_COST = 1e7
_GRAPHS_PER_PROCESS = 8


@dataclass(frozen=True)
class Optimum:
    found: IndependentSet
    """The heaviest set found in time."""
    bound: float
    """No independent set weighs more."""
    failure: str = ""
    """How the solver's process ended, if it crashed. More time would then prove nothing."""

    @property
    def proven(self) -> bool:
        return self.found.weight >= self.bound


def optima(graphs: Sequence[Graph], seconds: float = SECONDS, work: Work = INLINE) -> list[Optimum]:
    """Find each graph's heaviest independent set with HiGHS, in at most so many `seconds` each.

    Cancel ends the solver at once.

    >>> [best.found.weight for best in optima([Graph.from_edges([3, 2], [])])]
    [5.0]
    """
    answers = {
        graph: (_by_branching if graph.vertex_count <= SMALL else _trivial_bounds)(graph) for graph in graphs
    }
    hard = [
        graph for graph, answer in answers.items() if not answer.proven and graph.edge_count <= MOST_EDGES
    ]
    size = min(math.ceil(len(hard) / THREADS) if work.executor else len(hard), _GRAPHS_PER_PROCESS)
    batches = [hard[first : first + size] for first in range(0, len(hard), size or 1)]
    work.report(None, "Finding the optimum")
    for done, (index, solved) in enumerate(work.as_finished(partial(_solve, seconds), batches), 1):
        answers.update(zip(batches[index], solved, strict=True))
        work.report(done / len(batches), "Finding the optimum")
    return [answers[graph] for graph in graphs]


def _by_branching(graph: Graph) -> Optimum:
    """Solve a small graph exactly, by taking or leaving each vertex in turn."""
    weights = list(map(Fraction, graph.weights.tolist()))
    closed = [
        sum(1 << other for other in [vertex, *graph.neighbours[start:end].tolist()])
        for vertex, (start, end) in enumerate(pairwise(graph.starts))
    ]

    @cache
    def best(left: int) -> tuple[Fraction, tuple[int, ...]]:
        """Return the heaviest set among the vertices whose bits are set."""
        if not left:
            return Fraction(0), ()
        vertex = left.bit_length() - 1
        weight, chosen = best(left & ~closed[vertex])
        return max(best(left ^ 1 << vertex), (weight + weights[vertex], (*chosen, vertex)))

    found = IndependentSet.of(graph, np.array(best((1 << graph.vertex_count) - 1)[1], np.int64))
    return Optimum(found, found.weight)


def _trivial_bounds(graph: Graph) -> Optimum:
    """Return what is known without a search: the isolated vertices, and the total weight as a bound."""
    alone = (graph.degrees == 0).nonzero()[0]
    return Optimum(IndependentSet.of(graph, alone), math.fsum(graph.weights.tolist()))


def _solve(seconds: float, graphs: Sequence[Graph], work: Work) -> list[Optimum]:
    """Solve graphs in one child process, since HiGHS cannot be interrupted but a process can be killed."""
    solved: list[Optimum] = []
    with ChildProcess() as child:
        try:
            for graph in graphs:
                solved.append(_by_highs(graph, seconds, child, work))
        except (ChildEnded, MemoryError) as error:
            failure = str(error) if isinstance(error, ChildEnded) else "too little memory"
            solved += [replace(_trivial_bounds(graph), failure=failure) for graph in graphs[len(solved) :]]
    return solved


def _by_highs(graph: Graph, seconds: float, child: ChildProcess, work: Work) -> Optimum:
    """Solve the integer program that allows at most one end of each edge."""
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_array

    # HiGHS has absolute tolerances, and gains much from knowing that a sum is whole.
    costs, edges = whole_weights(graph.weights), graph.edges
    if costs.max() > _LARGEST_COST or (costs % 1).any():
        costs = costs / costs.max() * _LARGEST_COST
    incidence = csr_array(
        (np.ones(edges.size), edges.ravel(), np.arange(0, edges.size + 1, 2)), (len(edges), len(costs))
    )
    solve = partial(
        milp,
        -costs,
        constraints=LinearConstraint(incidence, ub=1),
        integrality=1,
        bounds=Bounds(0, 1),
        options={"time_limit": seconds, "mip_rel_gap": 0},
    )
    result = child.call(work, solve)
    found = IndependentSet.of(graph, np.flatnonzero([] if result.x is None else result.x > 0.5))
    bound = math.inf if result.mip_dual_bound is None else -result.mip_dual_bound
    bound = min(float(bound / costs.max() * graph.weights.max()), _trivial_bounds(graph).bound)
    return Optimum(found, found.weight if result.success else bound)
