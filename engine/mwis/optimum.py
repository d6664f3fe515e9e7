"""The true optimum, as an integer program with a time limit."""

import math
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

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
_GRAPHS_A_PROCESS = 8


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
    answers = {graph: (_by_branching if graph.vertex_count <= SMALL else _untried)(graph) for graph in graphs}
    hard = [
        graph for graph, answer in answers.items() if not answer.proven and graph.edge_count <= MOST_EDGES
    ]
    size = min(math.ceil(len(hard) / THREADS) if work.executor else len(hard), _GRAPHS_A_PROCESS)
    batches = [hard[first : first + size] for first in range(0, len(hard), size or 1)]
    work.report(None, "Finding the optimum")
    for done, (index, solved) in enumerate(work.as_finished(partial(_solve, seconds), batches), 1):
        answers.update(zip(batches[index], solved, strict=True))
        work.report(done / len(batches), "Finding the optimum")
    return [answers[graph] for graph in graphs]


def _by_branching(graph: Graph) -> Optimum:
    weights = list(map(Fraction, graph.weights.tolist()))
    closed = [
        sum(1 << other for other in [vertex, *graph.neighbours[start:end].tolist()])
        for vertex, (start, end) in enumerate(pairwise(graph.starts))
    ]

    @cache
    def best(left: int) -> tuple[Fraction, tuple[int, ...]]:
        """The heaviest set among the vertices whose bits are set."""
        if not left:
            return Fraction(0), ()
        vertex = left.bit_length() - 1
        weight, chosen = best(left & ~closed[vertex])
        return max(best(left ^ 1 << vertex), (weight + weights[vertex], (*chosen, vertex)))

    found = IndependentSet.of(graph, np.array(best((1 << graph.vertex_count) - 1)[1], np.int64))
    return Optimum(found, found.weight)


def _untried(graph: Graph) -> Optimum:
    alone = (graph.degrees == 0).nonzero()[0]
    return Optimum(IndependentSet.of(graph, alone), math.fsum(graph.weights.tolist()))


def _solve(seconds: float, graphs: Sequence[Graph], work: Work) -> list[Optimum]:
    # HiGHS has absolute tolerances, and gains much from knowing that a sum is whole.
    costs = [whole_weights(graph.weights) for graph in graphs]
    costs = [
        each if each.max() <= _LARGEST_COST and not (each % 1).any() else each / each.max() * _LARGEST_COST
        for each in costs
    ]
    problems = list(zip(costs, (each.edges for each in graphs), strict=True))
    command = [sys.executable, "-P", str(Path(__file__).with_name("highs.py"))]
    with TemporaryFile() as output:
        with subprocess.Popen(
            command, 0, stdin=subprocess.PIPE, stdout=output, stderr=subprocess.DEVNULL
        ) as process:
            try:
                assert process.stdin
                unsent = memoryview(pickle.dumps((problems, seconds)))
                with suppress(OSError):  # It has died already, which its status will say.
                    while unsent:
                        work.check()
                        unsent = unsent[process.stdin.write(unsent[: 1 << 16]) :]
                while process.returncode is None:
                    work.check()
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(0.03)
            finally:
                process.kill()
        if status := process.returncode:
            failure = f"signal {-status}" if status < 0 else f"exit status {status}"
            return [replace(_untried(graph), failure=failure) for graph in graphs]
        output.seek(0)
        answers = pickle.load(output)
    solved = []
    for graph, cost, (vertices, proven, bound) in zip(graphs, costs, answers, strict=True):
        found = IndependentSet.of(graph, vertices)
        limit = min(float(bound / cost.max() * graph.weights.max()), _untried(graph).bound)
        solved.append(Optimum(found, found.weight if proven else limit))
    return solved
