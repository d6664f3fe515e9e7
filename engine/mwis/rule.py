"""The greedy rule: take the vertex with the largest w / ((d + 1)^α · W^β), delete it and its neighbours.

d is its degree and W the weight of it and its neighbours, in the graph that remains. Ties go to the
lowest index.
"""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from engine.arrays import Bools, Ints
from engine.errors import InputError
from engine.instances import Graph
from engine.mwis.graphs import as_graph, has_small_ratios, whole_weights
from engine.mwis.kernels import tournament
from engine.mwis.kernels.adjacency import Adjacency
from engine.mwis.kernels.double_double import DoubleDouble, precise_logs
from engine.mwis.kernels.scores import AFTER, AT, Line, Logs
from engine.partition.slices import Slice
from engine.partition.space import Parameter, ParameterSpace
from engine.work import INLINE, Work

Yielded = TypeVar("Yielded")

MAX_PARAMETER = 1e9

_ARRAYS: WeakKeyDictionary[Graph, tuple[Adjacency, Logs]] = WeakKeyDictionary()


@dataclass(frozen=True)
class IndependentSet:
    """A set of vertices with its weight. Equal sets of one graph compare and hash as equal."""

    bits: bytes
    """One bit for each vertex, the lowest first, since a partition holds thousands of sets."""
    weight: float

    @staticmethod
    def of(graph: Graph, vertices: Ints) -> "IndependentSet":
        members = np.zeros(graph.vertex_count, bool)
        members[vertices] = True
        return IndependentSet.from_bits(graph, np.packbits(members, bitorder="little").tobytes())

    @staticmethod
    def from_bits(graph: Graph, bits: bytes) -> "IndependentSet":
        count = graph.vertex_count
        members = np.unpackbits(np.frombuffer(bits, np.uint8), count=count, bitorder="little").view(bool)
        return IndependentSet(
            bits[: (count + 7) // 8], math.fsum(graph.weights.take(members.nonzero()[0]).tolist())
        )

    @property
    def vertices(self) -> Ints:
        return np.flatnonzero(np.unpackbits(np.frombuffer(self.bits, np.uint8), bitorder="little"))


@lru_cache(maxsize=64)
def kernel_line(line: Slice) -> Line:
    """Return a line as the kernels take it."""
    exact = line.origin + line.directions[0]
    parts = [DoubleDouble(float(part), float(part - Fraction(float(part)))) for part in exact]
    return Line(*parts)


@lru_cache(maxsize=64)
def alpha_line(low: float = 0, high: float = 4, beta: float = 0) -> Slice:
    """Return the line along which α runs through a range, at a constant β."""
    space = ParameterSpace((Parameter("α", float(low), float(high)), Parameter("β", 0, 4)))
    return Slice.through(space, (0, beta), ["α"])


def has_beta(slice: Slice) -> bool:
    """Return whether β is anything but 0 somewhere on a slice."""
    return any(beta for _, beta in (slice.origin, *slice.directions))


def check_parameter(name: str, value: float) -> None:
    """Raise InputError unless the value is one that α or β may take."""
    if not 0 <= value <= MAX_PARAMETER:
        raise InputError(f"{name} must lie between 0 and {MAX_PARAMETER:,.0f}, not at {value:g}.")


def kernel_arrays(graph: Graph) -> tuple[Adjacency, Logs]:
    """Return a graph as the kernels take it. That is cached, since sampling runs the rule many times."""
    if graph not in _ARRAYS:
        weights = np.require(whole_weights(graph.weights), np.float64, ["C", "W"])
        distinct, index = np.unique(weights, return_inverse=True)
        log_weights = np.ascontiguousarray(precise_logs(distinct)[:, index])
        log_sizes = precise_logs(np.arange(graph.degrees.max(initial=0) + 2.0))
        starts, neighbours = (part.astype(np.uint32) for part in (graph.starts, graph.neighbours))
        logs = Logs(log_weights, log_sizes, has_small_ratios(distinct))
        _ARRAYS[graph] = Adjacency(starts, neighbours, weights), logs
    return _ARRAYS[graph]


def run_kernel(start: Callable[[Bools], Iterator[Yielded]], work: Work) -> Generator[Yielded, None, None]:
    """Yield what the generator `start(stop)` yields, checking for Cancel in between.

    If it is abandoned, its stop flag is set and it is run to its end, since only that frees its arrays.
    """
    stop = np.zeros(1, bool)
    kernel = start(stop)
    try:
        for yielded in kernel:
            work.check()
            yield yielded
    finally:
        stop[0] = True
        for _ in kernel:
            pass


def pick_order(graph: Graph, line: Slice, t: float, *, after: bool = False, work: Work = INLINE) -> Ints:
    """Return the picks in order, at a position on a line or just after it."""
    order = np.empty(graph.vertex_count, np.int64)
    position = (float(t), AFTER if after else AT)
    *_, count = run_kernel(
        lambda stop: tournament.run(*kernel_arrays(graph), kernel_line(line), position, order, stop), work
    )
    return order[:count]


def run_on(graph: Graph, line: Slice, t: float, work: Work = INLINE) -> IndependentSet:
    """Return the set that the rule gives at a position on a line."""
    return IndependentSet.of(graph, pick_order(graph, line, t, work=work))


def greedy(graph: Any, alpha: float = 1.0, beta: float = 0.0, work: Work = INLINE) -> IndependentSet:
    """Run the rule once on a Graph or a NetworkX graph, with these exponents.

    With whole or short decimal weights, the double nearest to an irrational breakpoint stands for it.

    >>> greedy(Graph.from_edges([3, 2, 2], [(0, 1), (0, 2)]), alpha=2).weight
    4.0
    """
    check_parameter("α", alpha)
    check_parameter("β", beta)
    return run_on(as_graph(graph), alpha_line(beta=beta), alpha, work)
