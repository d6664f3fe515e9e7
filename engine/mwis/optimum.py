"""The true optimum, as an integer program with a time limit."""

import math
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.instances import Graph
from engine.mwis.graphs import whole_weights
from engine.mwis.rule import IndependentSet
from engine.work import INLINE, THREADS, Work

SECONDS = 10.0
MOST_EDGES = 200_000
"""HiGHS is not tried on more, since it overruns its time limit while it sets such a problem up."""

_LARGEST_COST = 1e7
_GRAPHS_A_PROCESS = 8


@dataclass(frozen=True)
class Optimum:
    found: IndependentSet
    """The heaviest set found in time."""
    bound: float
    """No independent set weighs more."""

    @property
    def proven(self) -> bool:
        return self.found.weight >= self.bound


def optima(graphs: Sequence[Graph], seconds: float = SECONDS, work: Work = INLINE) -> list[Optimum]:
    """Solve each graph for at most so many seconds. Cancel ends the solver at once."""
    answers = {graph: _untried(graph) for graph in graphs}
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
    with TemporaryDirectory() as folder:
        Path(folder, "problems").write_bytes(
            pickle.dumps(list(zip(costs, (each.edges for each in graphs), strict=True)))
        )
        command = [sys.executable, "-P", str(Path(__file__).with_name("highs.py")), folder, str(seconds)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                while process.returncode is None:
                    work.check()
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(0.03)
            finally:
                process.kill()
        if process.returncode:
            return [_untried(graph) for graph in graphs]
        answers = pickle.loads(Path(folder, "answers").read_bytes())
    solved = []
    for graph, cost, (vertices, proven, bound) in zip(graphs, costs, answers, strict=True):
        found = IndependentSet.of(graph, vertices)
        limit = min(float(bound / cost.max() * graph.weights.max()), _untried(graph).bound)
        solved.append(Optimum(found, found.weight if proven else limit))
    return solved
