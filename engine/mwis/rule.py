"""The greedy rule: take the vertex with the largest w / ((d + 1)^α · W^β), delete it and its neighbours.

d is its degree and W the weight of it and its neighbours, in the graph that remains. Ties go to the
lowest index.
"""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.errors import InputError
from engine.instances import Graph
from engine.mwis import line_kernels
from engine.mwis.graphs import as_graph, whole_weights
from engine.work import INLINE, Work

Yielded = TypeVar("Yielded")
Arrays = tuple[Ints, Ints, Floats, line_kernels.Logs]

LARGEST_PARAMETER = 1e9

_ARRAYS: WeakKeyDictionary[Graph, Arrays] = WeakKeyDictionary()


@dataclass(frozen=True)
class IndependentSet:
    """What the rule returns. Equal sets of one graph compare and hash as equal."""

    bits: bytes
    """One bit a vertex, the lowest first, since a partition holds thousands of sets."""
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
        return IndependentSet(bits[: (count + 7) // 8], math.fsum(graph.weights[members].tolist()))

    @property
    def vertices(self) -> Ints:
        return np.flatnonzero(np.unpackbits(np.frombuffer(self.bits, np.uint8), bitorder="little"))


@dataclass(frozen=True)
class Line:
    """The parameters (α, β) = origin + t · direction. By default t is α, and β is 0."""

    origin: tuple[Fraction, Fraction] = (Fraction(0), Fraction(0))
    direction: tuple[Fraction, Fraction] = (Fraction(1), Fraction(0))

    @staticmethod
    def at_beta(beta: float) -> "Line":
        return Line((Fraction(0), _as_written(beta)))

    @staticmethod
    def through(one: tuple[float, float], other: tuple[float, float]) -> "Line":
        """The line through two points. Its t is α, or β if it is steeper than the diagonal."""
        (alpha, beta), (other_alpha, other_beta) = (map(_as_written, point) for point in (one, other))
        across, up = other_alpha - alpha, other_beta - beta
        if across == up == 0:
            raise InputError("A slice needs two different points.")
        if abs(across) >= abs(up):
            return Line((Fraction(0), beta - alpha * up / across), (Fraction(1), up / across))
        return Line((alpha - beta * across / up, Fraction(0)), (across / up, Fraction(1)))

    @property
    def axis(self) -> int:
        """0 if t is α, and 1 if it is β."""
        return 0 if self.direction[0] == 1 else 1

    def point(self, t: float) -> tuple[float, float]:
        alpha, beta = (
            start + _as_written(t) * step for start, step in zip(self.origin, self.direction, strict=True)
        )
        return float(alpha), float(beta)

    @cached_property
    def course(self) -> line_kernels.Course:
        a, b, c, d = (
            (float(part), float(part - Fraction(float(part)))) for part in self.origin + self.direction
        )
        return a, b, c, d


def _as_written(value: float) -> Fraction:
    return Fraction(repr(float(value)))


ALPHA_AXIS = Line()


def check_parameter(name: str, value: float) -> None:
    if not 0 <= value <= LARGEST_PARAMETER:
        raise InputError(f"{name} must lie between 0 and {LARGEST_PARAMETER:,.0f}, not at {value:g}.")


def kernel_arrays(graph: Graph) -> Arrays:
    """Kept for as long as the graph lives, since sampling runs the rule on it many times."""
    if graph not in _ARRAYS:
        weights = np.require(whole_weights(graph.weights), np.float64, ["C", "W"])
        distinct, index = np.unique(weights, return_inverse=True)
        log_weights = np.ascontiguousarray(line_kernels.wide_logs(distinct)[:, index])
        log_degrees = line_kernels.wide_logs(np.arange(1.0, graph.degrees.max(initial=0) + 2))
        starts, neighbours = (
            np.require(part, np.int64, ["C", "W"]) for part in (graph.starts, graph.neighbours)
        )
        _ARRAYS[graph] = starts, neighbours, weights, (log_weights, log_degrees)
    return _ARRAYS[graph]


def drive(start: Callable[[Bools], Iterator[Yielded]], work: Work) -> Generator[Yielded, None, None]:
    """Pass on what a kernel yields, heeding Cancel. It is always run to its end, which frees its arrays."""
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


def pick_order(graph: Graph, line: Line, t: float, *, after: bool = False, work: Work = INLINE) -> Ints:
    """The picks in order, at a position on a line or just after it."""
    order = np.empty(graph.vertex_count, np.int64)
    position = (float(t), line_kernels.AFTER if after else line_kernels.AT)
    *_, count = drive(
        lambda stop: line_kernels.run(*kernel_arrays(graph), line.course, position, order, stop), work
    )
    return order[:count]


def run_on(graph: Graph, line: Line, t: float, work: Work = INLINE) -> IndependentSet:
    return IndependentSet.of(graph, pick_order(graph, line, t, work=work))


def greedy(graph: Any, alpha: float = 1.0, beta: float = 0.0, work: Work = INLINE) -> IndependentSet:
    """Run the rule once. The double nearest to an irrational breakpoint stands for that breakpoint."""
    check_parameter("α", alpha)
    check_parameter("β", beta)
    return run_on(as_graph(graph), Line.at_beta(beta) if beta else ALPHA_AXIS, alpha, work)
