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
from engine.compiling import helper, kernel, kernel_with
from engine.mwis.kernels.adjacency import DELETED, NONE, Adjacency, delete_neighbourhood, restore_all
from engine.mwis.kernels.bitsets import Bits, clear_bits, is_empty, toggle
from engine.mwis.kernels.double_double import HIGH
from engine.mwis.kernels.leaders import (
    BLOCK,
    EMPTY_BOUND,
    HIGH_END,
    LOW_END,
    EndScores,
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
from engine.mwis.kernels.spans import Spans, end_of, fullest, merge, record_pick, split


class _Scratch(NamedTuple):
    """Arrays with an entry for each vertex, which hold nothing between two picks."""

    changed: Ints
    listed: Bools
    candidates: Ints
    scores: Floats


@kernel
def _end_scores(logs: Logs, line: Line, low: float, high: float) -> EndScores:
    """Return the terms of the log scores at t = `low` and t = `high`."""
    (low_alpha, low_beta), (high_alpha, high_beta) = parameters_at(line, low), parameters_at(line, high)
    size_terms = np.empty((logs.of_sizes.shape[1], 2))
    for size in range(len(size_terms)):
        size_terms[size, LOW_END] = np.inf if size == DELETED else low_alpha * logs.of_sizes[HIGH, size]
        size_terms[size, HIGH_END] = np.inf if size == DELETED else high_alpha * logs.of_sizes[HIGH, size]
    return EndScores(logs.of_weights[HIGH], size_terms, (low_beta, high_beta), error_margin(line, high))


@helper
def _record_changes(
    graph: Adjacency, terms: EndScores, spans: Spans, place: int, span_count: int, changed: Ints, deleted: int
) -> int:
    """Update a span in which the first `deleted` of `changed` were deleted and the rest lost neighbours.

    A vertex without neighbours is picked at once, since its turn changes nothing. Returns the work done.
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
    log_totals = spans.log_neighbourhood_weights[slot]
    return raise_bounds(graph, terms, sizes, log_totals, spans.bounds[slot], changed[removed:])


@helper
def _start(graph: Adjacency, terms: EndScores, spans: Spans, scratch: _Scratch, end: Position) -> None:
    """Make one span with the whole graph."""
    count = len(graph.weights)
    for slot in range(len(spans.slots)):
        spans.slots[slot] = slot
    for block in range(spans.bounds.shape[2]):
        spans.bounds[0, LOW_END, block] = spans.bounds[0, HIGH_END, block] = EMPTY_BOUND
    spans.remaining[0], (spans.ends[0, 0], spans.ends[0, 1]) = count, end
    clear_bits(spans.deleted[0])
    clear_bits(spans.differences[0])
    restore_all(graph, spans.sizes[0], scratch.changed, scratch.listed)
    zero: Any = int64(0)  # With a literal, the callee would be compiled twice.
    _record_changes(graph, terms, spans, zero, zero + 1, scratch.changed[:count], zero)


@helper
def _advance(
    graph: Adjacency,
    logs: Logs,
    line: Line,
    terms: EndScores,
    spans: Spans,
    scratch: _Scratch,
    begin: Position,
    width: float,
    span_count: int,
    place: int,
) -> tuple[int, int, Position, int]:
    """Pick and merge until two spans with different picks merge, a pause is due, or no vertex is left.

    The sweep starts at `begin` and covers `width` units of t. `place` is that of the span that picked last.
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

        sizes, log_totals, bounds = (
            spans.sizes[slot],
            spans.log_neighbourhood_weights[slot],
            spans.bounds[slot],
        )
        start, end = end_of(spans, place - 1) if place else begin, end_of(spans, place)
        shares = (start[0] - begin[0]) / width, (end[0] - begin[0]) / width
        count = list_candidates(terms, sizes, log_totals, bounds, shares, candidates, scores)
        leader, last = candidates[0], end
        if count > 1:
            leader, last = find_leader(
                graph, logs, line, sizes, candidates[:count], scores, terms.margin, start, end
            )
        if last < end:
            split(spans, place, span_count, last)
            span_count = min(span_count + 1, len(spans.slots) - 1)

        record_pick(spans, place, span_count, leader)
        deleted, changes = delete_neighbourhood(graph, sizes, leader, changed, listed)
        work += _record_changes(graph, terms, spans, place, span_count, changed[:changes], deleted)
        tighten_bounds(terms, sizes, log_totals, bounds, leader // BLOCK)
        work += 100 + len(sizes) // 16 + 20 * changes + (500 if len(log_totals) else 20) * count


# Without a stated type, the literal that a variable starts from has its callees compiled twice.
@kernel_with(error_model="numpy", locals={"span_count": int64, "place": int64})
def sweep(
    graph: Adjacency, logs: Logs, line: Line, begin: Position, end: Floats, capacity: int, stop: Bools
) -> Iterator[tuple[Position, Bits]]:
    """Run the rule at every position from `begin` up to `end`, and yield pairs (position, vertices).

    The set at a position is the exclusive or of all the vertices that are yielded for positions up to it.
    With more than `capacity` spans the last is given up, and `end` is lowered to show it.
    """
    count, slots, width = len(graph.weights), capacity + 1, max(end[0] - begin[0], 1e-300)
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
    terms = _end_scores(logs, line, begin[0], end[0])
    _start(graph, terms, spans, scratch, (end[0], end[1]))
    span_count, place = 1, 0
    while span_count > 1 or spans.remaining[spans.slots[0]]:
        span_count, place, seam, freed = _advance(
            graph, logs, line, terms, spans, scratch, begin, width, span_count, place
        )
        yield seam, spans.deleted[0, :0] if freed == NONE else spans.differences[freed]
        if stop[0]:
            return
    end[0], end[1] = end_of(spans, span_count - 1)
    yield begin, spans.differences[0]
