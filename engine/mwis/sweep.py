"""The exact pieces of the greedy rule along a line of parameters."""

import math
from collections import defaultdict
from functools import partial
from itertools import pairwise

import numpy as np

from engine.errors import InputError
from engine.instances import Graph
from engine.mwis.kernels import line_sweep
from engine.mwis.kernels.adjacency import Adjacency
from engine.mwis.kernels.scores import AFTER, AT, Line, Logs, Position
from engine.mwis.rule import (
    IndependentSet,
    check_parameter,
    has_beta,
    kernel_arrays,
    kernel_line,
    run_kernel,
)
from engine.partition.pieces import Partition, Piece
from engine.partition.slices import Slice
from engine.work import INLINE, Work

Interval = tuple[Position, Position]
"""From the first position up to the second, which is excluded."""

_VERTICES_PER_INTERVAL = 180
_MAX_SPANS = 96


def check_range(name: str, low: float, high: float) -> None:
    """Raise InputError unless this is a range that α or β may take. It may have no upper end."""
    check_parameter(name, low)
    if high != math.inf:
        check_parameter(name, high)
    if low > high:
        raise InputError(f"The range of {name} runs backwards, from {low:g} to {high:g}.")


def last_breakpoint_bound(graph: Graph) -> float:
    """Return an α past which, with β = 0, a lower degree outweighs any ratio of weights."""
    positive, largest = graph.weights[graph.weights > 0], graph.degrees.max(initial=0)
    if not len(positive) or not largest:
        return 0.0
    return (math.log(positive.max()) - math.log(positive.min())) / math.log1p(1 / largest)


def sweep(graph: Graph, line: Slice, work: Work = INLINE) -> Partition[IndependentSet]:
    """Return every piece of a line. Only the α axis may have no upper end.

    The range is cut into intervals that are swept in parallel. A result so far is offered after each.
    """
    [axis], is_alpha_axis = line.axes, not has_beta(line)
    check_range(axis.name, axis.low, axis.high)
    if axis.high == math.inf and not is_alpha_axis:
        raise InputError("Only α alone, with β = 0, can be swept without an upper end.")
    if not graph.vertex_count:
        return Partition(line, (_piece(graph, (axis.low, AT), (axis.high, AFTER), 0),))
    top = min(axis.high, max(axis.low, last_breakpoint_bound(graph)) + 1) if is_alpha_axis else axis.high
    intervals = _split_range(float(axis.low), float(top), 1 + graph.vertex_count // _VERTICES_PER_INTERVAL)
    found: dict[int, list[tuple[Position, int]]] = {}

    def assemble() -> Partition[IndependentSet]:
        """Join the intervals that are done, merging equal sets where two meet."""
        ranges: list[tuple[Position, Position, int]] = []
        for index in sorted(found):
            last = (axis.high, AFTER) if index == len(intervals) - 1 else intervals[index][1]
            ends = [position for position, _ in found[index][1:]] + [last]
            for (start, bits), end in zip(found[index], ends, strict=True):
                joins = ranges and ranges[-1][1:] == (start, bits)
                ranges.append((ranges.pop()[0] if joins else start, end, bits))
        pieces = tuple(_piece(graph, *span) for span in ranges)
        return Partition(line, pieces, finished=len(found) == len(intervals))

    arguments = *kernel_arrays(graph), kernel_line(line)
    for index, sets in work.as_finished(partial(_sweep_interval, arguments), intervals):
        found[index] = sets
        work.report(len(found) / len(intervals), f"Sweeping {axis.name}")
        if len(found) < len(intervals):
            work.partial(assemble)
    return assemble()


def _piece(graph: Graph, start: Position, end: Position, bits: int) -> Piece[IndependentSet]:
    """Return the piece from `start` up to `end` whose set is the bits of an integer."""
    chosen = IndependentSet.from_bits(graph, bits.to_bytes((graph.vertex_count + 7) // 8, "little"))
    return Piece(start[0], end[0], chosen, (start[1] == AT, end[1] == AFTER and end[0] < math.inf))


def _split_range(low: float, high: float, count: int) -> list[Interval]:
    """Cut a range into intervals, which are narrower near 0, where the order of picks changes most often."""
    inner = np.unique(np.geomspace(low + 0.5, high + 0.5, count + 1)[1:-1] - 0.5).tolist()
    return list(pairwise([(low, AT), *((t, AT) for t in inner if low < t < high), (high, AFTER)]))


def _sweep_interval(
    arguments: tuple[Adjacency, Logs, Line], interval: Interval, work: Work
) -> list[tuple[Position, int]]:
    """Return the position at which each set starts, with the set as the bits of an integer."""
    begin, goal = interval
    sets = []
    while begin < goal:
        end = np.array(goal)
        changes: dict[Position, int] = defaultdict(int)
        start = partial(line_sweep.sweep, *arguments, begin, end, _MAX_SPANS)
        for position, words in run_kernel(start, work):
            changes[position] ^= int.from_bytes(words.tobytes(), "little")
        begin, bits = (float(end[0]), float(end[1])), 0
        for position in sorted(changes):
            if position < begin and changes[position]:
                bits ^= changes[position]
                sets.append((position, bits))
    return sets
