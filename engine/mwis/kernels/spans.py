"""The state of the sweep kernel: consecutive ranges of positions, each with the graph that remains there.

A span's *place* is its rank from the left. Its *slot* is its row in the arrays, which never moves.
"""

from typing import NamedTuple

from engine.arrays import Floats, Ints
from engine.compiling import helper
from engine.mwis.kernels.adjacency import NONE, Sizes
from engine.mwis.kernels.bitsets import Bits, are_equal, clear_bits, copy_bits, toggle
from engine.mwis.kernels.scores import Position

START, END = 0, 1

_PLACES = 1 << 10
"""More than there are spans, so that a count and a place pack into one key."""


class Spans(NamedTuple):
    """Every array but `slots` has a row for each slot."""

    slots: Ints
    """The spans' slots by place, then the free slots."""
    ends: Floats
    """The position at which the next span starts."""
    remaining: Ints
    """The number of vertices left."""
    sizes: Sizes
    """Each vertex's degree plus 1, or 0 if it is deleted."""
    log_neighbourhood_weights: Floats
    """The rows are empty on a line with β = 0."""
    bounds: Floats
    """Upper bounds on the log scores, as [slot, START or END of the span, block of vertices]."""
    deleted: Bits
    differences: Bits
    """The vertices that are picked in just one of this span and the one before."""


@helper
def end_of(spans: Spans, place: int) -> Position:
    return spans.ends[spans.slots[place], 0], spans.ends[spans.slots[place], 1]


@helper
def fullest(spans: Spans, span_count: int) -> int:
    """Return the place of the first span with the most vertices left."""
    best = 0
    for place in range(span_count):
        best = max(best, (spans.remaining[spans.slots[place]] + 1) * _PLACES - 1 - place)
    return _PLACES - 1 - best % _PLACES


@helper
def record_pick(spans: Spans, place: int, span_count: int, vertex: int) -> None:
    """Note that a span picks a vertex, which changes how it differs from the spans on both sides."""
    toggle(spans.differences[spans.slots[place]], vertex)
    if place + 1 < span_count:
        toggle(spans.differences[spans.slots[place + 1]], vertex)


@helper
def split(spans: Spans, place: int, span_count: int, position: Position, share: float, margin: float) -> None:
    """End a span at a position, a `share` of the way along it, and insert a copy for the rest of its range.

    The bounds at the new end are interpolated, and raised by `margin` to cover the rounding.
    """
    slot, copy = spans.slots[place], spans.slots[span_count]
    for later in range(span_count, place + 1, -1):
        spans.slots[later] = spans.slots[later - 1]
    spans.slots[place + 1] = copy
    for vertex in range(spans.sizes.shape[1]):
        spans.sizes[copy, vertex] = spans.sizes[slot, vertex]
    for vertex in range(spans.log_neighbourhood_weights.shape[1]):
        spans.log_neighbourhood_weights[copy, vertex] = spans.log_neighbourhood_weights[slot, vertex]
    for block in range(spans.bounds.shape[2]):
        at_start, at_end = spans.bounds[slot, START, block], spans.bounds[slot, END, block]
        between = at_start + share * (at_end - at_start) + margin
        spans.bounds[slot, END, block] = spans.bounds[copy, START, block] = between
        spans.bounds[copy, END, block] = at_end
    spans.ends[copy, 0], spans.ends[copy, 1] = end_of(spans, place)
    spans.ends[slot, 0], spans.ends[slot, 1] = position
    spans.remaining[copy] = spans.remaining[slot]
    copy_bits(spans.deleted[slot], spans.deleted[copy])
    clear_bits(spans.differences[copy])


@helper
def merge(spans: Spans, place: int, span_count: int) -> int:
    """Join a span and the next if they have the same graph left, and return the freed slot, or NONE."""
    slot, following = spans.slots[place], spans.slots[place + 1]
    if spans.remaining[slot] != spans.remaining[following]:
        return NONE
    if not are_equal(spans.deleted[slot], spans.deleted[following]):
        return NONE
    spans.ends[slot, 0], spans.ends[slot, 1] = end_of(spans, place + 1)
    for block in range(spans.bounds.shape[2]):
        spans.bounds[slot, END, block] = spans.bounds[following, END, block]
    for later in range(place + 1, span_count - 1):
        spans.slots[later] = spans.slots[later + 1]
    spans.slots[span_count - 1] = following
    return int(following)
