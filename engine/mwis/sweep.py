"""The exact pieces of the rule along a line of parameters."""

import math
from collections import defaultdict
from functools import partial
from itertools import pairwise

import numpy as np

from engine.errors import InputError
from engine.instances import Graph
from engine.mwis import line_kernels
from engine.mwis.line_kernels import AFTER, AT, Position
from engine.mwis.rule import (
    IndependentSet,
    check_parameter,
    coefficients,
    kernel_arrays,
    run_to_end,
)
from engine.partition.pieces import Partition, Piece
from engine.partition.slices import Slice
from engine.work import INLINE, Work

Stretch = tuple[Position, Position]

_VERTICES_A_STRETCH = 60
_MOST_SPANS = 96


def check_range(name: str, low: float, high: float) -> None:
    check_parameter(name, low)
    if high != math.inf:
        check_parameter(name, high)
    if low > high:
        raise InputError(f"The range of {name} runs backwards, from {low:g} to {high:g}.")


def last_breakpoint_bound(graph: Graph) -> float:
    """Past this α, with β = 0, a lower degree outweighs any ratio of weights, and nothing changes."""
    positive, largest = graph.weights[graph.weights > 0], graph.degrees.max(initial=0)
    if not len(positive) or not largest:
        return 0.0
    return (math.log(positive.max()) - math.log(positive.min())) / math.log1p(1 / largest)


def sweep(graph: Graph, line: Slice, work: Work = INLINE) -> Partition[IndependentSet]:
    """Return every piece of a line. Only the α axis may have no upper end.

    The range is cut into stretches that are swept in parallel. A result so far is offered after each.
    """
    [axis], is_alpha_axis = line.axes, line.names == ["α"] and list(line.fixed.values()) == [0]
    check_range(axis.name, axis.low, axis.high)
    if axis.high == math.inf and not is_alpha_axis:
        raise InputError("Only α alone, with β = 0, can be swept without an upper end.")
    if not graph.vertex_count:
        return Partition(line, (_piece(graph, (axis.low, AT), (axis.high, AFTER), 0),))
    top = min(axis.high, max(axis.low, last_breakpoint_bound(graph)) + 1) if is_alpha_axis else axis.high
    stretches = _stretches(float(axis.low), float(top), 1 + graph.vertex_count // _VERTICES_A_STRETCH)
    found: dict[int, list[tuple[Position, int]]] = {}

    def assemble() -> Partition[IndependentSet]:
        spans: list[tuple[Position, Position, int]] = []
        for index in sorted(found):
            last = (axis.high, AFTER) if index == len(stretches) - 1 else stretches[index][1]
            ends = [position for position, _ in found[index][1:]] + [last]
            for (start, bits), end in zip(found[index], ends, strict=True):
                joins = spans and spans[-1][1:] == (start, bits)
                spans.append((spans.pop()[0] if joins else start, end, bits))
        pieces = tuple(_piece(graph, *span) for span in spans)
        return Partition(line, pieces, finished=len(found) == len(stretches))

    kernel_arrays(graph)
    for index, sets in work.as_finished(partial(_sweep_stretch, graph, line), stretches):
        found[index] = sets
        work.report(len(found) / len(stretches), f"Sweeping {axis.name}")
        if len(found) < len(stretches):
            work.partial(assemble)
    return assemble()


def _piece(graph: Graph, start: Position, end: Position, bits: int) -> Piece[IndependentSet]:
    chosen = IndependentSet.from_bits(graph, bits.to_bytes((graph.vertex_count + 7) // 8, "little"))
    return Piece(start[0], end[0], chosen, (start[1] == AT, end[1] == AFTER and end[0] < math.inf))


def _stretches(low: float, high: float, count: int) -> list[Stretch]:
    """Narrower near 0, where the order of picks changes most often."""
    inner = np.unique(np.geomspace(low + 0.5, high + 0.5, count + 1)[1:-1] - 0.5).tolist()
    return list(pairwise([(low, AT), *((t, AT) for t in inner if low < t < high), (high, AFTER)]))


def _sweep_stretch(graph: Graph, line: Slice, stretch: Stretch, work: Work) -> list[tuple[Position, int]]:
    """Where each set starts, with the set as the bits of an integer."""
    begin, goal = stretch
    sets = []
    while begin < goal:
        end = np.array(goal)
        changes: dict[Position, int] = defaultdict(int)
        start = partial(
            line_kernels.sweep, *kernel_arrays(graph), coefficients(line), begin, end, _MOST_SPANS
        )
        for position, words in run_to_end(start, work):
            changes[position] ^= int.from_bytes(words.tobytes(), "little")
        begin, bits = (float(end[0]), float(end[1])), 0
        for position in sorted(changes):
            if position < begin and changes[position]:
                bits ^= changes[position]
                sets.append((position, bits))
    return sets
