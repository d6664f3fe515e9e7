"""The kernel that runs the greedy rule at every position of a range at once.

It is a parametric sweep that shares subproblems. The range is held as spans, each with its remaining graph.
A span splits where its next pick changes, and neighbours merge when they have the same graph left. The
fullest span goes first, so that none runs past a merger.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numba import int64

from engine.arrays import Bools, Floats, Ints
from engine.compiling import helper, kernel_with
from engine.mwis.kernels.adjacency import DELETED, NONE, Adjacency, delete_neighbourhood, restore_all
from engine.mwis.kernels.bitsets import Bits, clear_bits, is_empty, toggle
from engine.mwis.kernels.double_double import HIGH
from engine.mwis.kernels.leaders import (
    BLOCK,
    EMPTY_BOUND,
    SpanScores,
    find_leader,
    list_candidates,
    raise_bounds,
    tighten_bounds,
)
from engine.mwis.kernels.scores import (
    WORK_BETWEEN_PAUSES,
    Line,
    Logs,
    Position,
    error_margin,
    parameters_at,
    uses_beta,
)
from engine.mwis.kernels.spans import END, START, Spans, end_of, fullest, merge, record_pick, split


class _Scratch(NamedTuple):
    """Arrays with an entry for each vertex, which hold nothing between two picks."""

    changed: Ints
    listed: Bools
    candidates: Ints
    scores: Floats


@helper
def _record_deletions(spans: Spans, place: int, span_count: int, changed: Ints, deleted: int) -> int:
    """Update a span in which the first `deleted` of `changed` were deleted and the rest lost neighbours.

    A vertex without neighbours is picked at once, since its turn changes nothing. Such vertices are moved
    forwards in `changed`, and the index of the first vertex that remains is returned.
    """
    slot = spans.slots[place]
    sizes, removed = spans.sizes[slot], deleted
    for index in range(deleted, len(changed)):
        vertex = changed[index]
        changed[index], changed[removed] = changed[removed], vertex
        removed += sizes[vertex] == 1
    for index in range(removed):
        sizes[changed[index]] = DELETED
        toggle(spans.deleted[slot], changed[index])
        if index >= deleted:
            record_pick(spans, place, span_count, changed[index])
    spans.remaining[slot] -= removed
    return removed


@helper
def _pick_isolated_edges(graph: Adjacency, spans: Spans, place: int, span_count: int, changed: Ints) -> None:
    """Where a changed vertex and one neighbour form a component, pick the heavier, which always wins."""
    (starts, neighbours, weights), slot = graph, spans.slots[place]
    sizes = spans.sizes[slot]
    for vertex in changed:
        if sizes[vertex] == 2:
            other = vertex
            for arc in range(starts[vertex], starts[vertex + 1]):
                other = neighbours[arc] if sizes[neighbours[arc]] != DELETED else other
            if sizes[other] == 2:
                wins = (weights[vertex], other) > (weights[other], vertex)
                record_pick(spans, place, span_count, vertex if wins else other)
                sizes[vertex] = sizes[other] = DELETED
                toggle(spans.deleted[slot], vertex)
                toggle(spans.deleted[slot], other)
                spans.remaining[slot] -= 2


@helper
def _span_scores(
    logs: Logs, line: Line, spans: Spans, slot: int, start: Position, end: Position
) -> SpanScores:
    """Return the terms of the scores in the span with this slot and these ends."""
    arrays = (
        logs.of_weights[HIGH],
        logs.of_sizes[HIGH],
        spans.sizes[slot],
        spans.log_neighbourhood_weights[slot],
    )
    return SpanScores(*arrays, parameters_at(line, start[0]), parameters_at(line, end[0]))


@helper
def _start(
    graph: Adjacency, logs: Logs, line: Line, spans: Spans, scratch: _Scratch, begin: Position, end: Position
) -> None:
    """Make one span with the whole graph."""
    changed = scratch.changed[: len(graph.weights)]
    for slot in range(len(spans.slots)):
        spans.slots[slot] = slot
    slot = spans.slots[0]
    for block in range(spans.bounds.shape[2]):
        spans.bounds[slot, START, block] = spans.bounds[slot, END, block] = EMPTY_BOUND
    spans.remaining[slot], (spans.ends[slot, 0], spans.ends[slot, 1]) = len(changed), end
    clear_bits(spans.deleted[slot])
    clear_bits(spans.differences[slot])
    restore_all(graph, spans.sizes[slot], changed, scratch.listed)
    zero: Any = int64(0)  # With a literal, the callee would be compiled twice.
    removed = _record_deletions(spans, zero, zero + 1, changed, zero)
    raise_bounds(
        graph, _span_scores(logs, line, spans, slot, begin, end), spans.bounds[slot], changed[removed:]
    )


@helper
def _advance(
    graph: Adjacency,
    logs: Logs,
    line: Line,
    spans: Spans,
    scratch: _Scratch,
    begin: Position,
    margin: float,
    span_count: int,
    place: int,
) -> tuple[int, int, Position, int]:
    """Pick and merge until two spans with different picks merge, a pause is due, or no vertex is left.

    The sweep starts at `begin`, and `place` is that of the span that picked last.
    Returns the new `span_count` and `place`, then the position of such a merger and its freed slot, or NONE.
    """
    (changed, listed, candidates, scores), work = scratch, 0
    while True:
        for left in range(min(place, span_count - 2), max(place - 2, -1), -1):
            seam, freed = end_of(spans, left), merge(spans, left, span_count)
            if freed != NONE:
                span_count -= 1
                if not is_empty(spans.differences[freed]):
                    return span_count, place, seam, freed
        place = fullest(spans, span_count)
        slot = spans.slots[place]
        if spans.remaining[slot] == 0 or work > WORK_BETWEEN_PAUSES:
            return span_count, place, begin, NONE

        start, end = end_of(spans, place - 1) if place else begin, end_of(spans, place)
        span, bounds = _span_scores(logs, line, spans, slot, start, end), spans.bounds[slot]
        count = list_candidates(span, bounds, margin, candidates, scores)
        leader, last = candidates[0], end
        if count > 1:
            leader, last = find_leader(
                graph, logs, line, span.sizes, candidates[:count], scores, margin, start, end
            )
        if last < end:
            split(
                spans, place, span_count, last, (last[0] - start[0]) / max(end[0] - start[0], 1e-300), margin
            )
            span_count = min(span_count + 1, len(spans.slots) - 1)
            span = _span_scores(logs, line, spans, slot, start, last)

        record_pick(spans, place, span_count, leader)
        deleted, changes = delete_neighbourhood(graph, span.sizes, leader, changed, listed)
        removed = _record_deletions(spans, place, span_count, changed[:changes], deleted)
        _pick_isolated_edges(graph, spans, place, span_count, changed[removed:changes])
        work += raise_bounds(graph, span, bounds, changed[removed:changes])
        tighten_bounds(span, bounds, leader // BLOCK)
        work += 100 + len(span.sizes) // 16 + 20 * changes + (500 if uses_beta(line) else 20) * count


# Without a stated type, the literal that a variable starts from has its callees compiled twice.
@kernel_with(error_model="numpy", locals={"span_count": int64, "place": int64})
def sweep(
    graph: Adjacency, logs: Logs, line: Line, begin: Position, end: Floats, capacity: int, stop: Bools
) -> Iterator[tuple[Position, Bits]]:
    """Run the rule at every position from `begin` up to `end`, and yield pairs (position, vertices).

    The set at a position is the exclusive or of all the vertices that are yielded for positions up to it.
    With more than `capacity` spans the last is given up, and `end` is lowered to show it.
    """
    count, slots, margin = len(graph.weights), capacity + 1, error_margin(line, end[0])
    spans = Spans(
        np.empty(slots, np.int64),
        np.empty((slots, 2)),
        np.empty(slots, np.int64),
        np.empty((slots, count), np.uint32),
        np.empty((slots, count if uses_beta(line) else 0)),
        np.empty((slots, 2, (count + BLOCK - 1) // BLOCK)),
        np.empty((slots, (count + 63) // 64), np.uint64),
        np.empty((slots, (count + 63) // 64), np.uint64),
    )
    scratch = _Scratch(
        np.empty(count + 1, np.int64),
        np.empty(count, np.bool_),
        np.empty(count, np.int64),
        np.empty((count, 2)),
    )
    _start(graph, logs, line, spans, scratch, begin, (end[0], end[1]))
    span_count, place = 1, 0
    while span_count > 1 or spans.remaining[spans.slots[0]]:
        span_count, place, seam, freed = _advance(
            graph, logs, line, spans, scratch, begin, margin, span_count, place
        )
        yield seam, spans.deleted[0, :0] if freed == NONE else spans.differences[freed]
        if stop[0]:
            return
    end[0], end[1] = end_of(spans, span_count - 1)
    yield begin, spans.differences[0]
