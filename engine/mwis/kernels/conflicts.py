"""A partial-order reduction for the plane's kernel: picks that commute need no cut between them.

The *leader* has the highest score in the middle of a polygon, and its *rivals* beat it elsewhere in it.
A vertex is *early* if it might be picked with a score above the leader's. Picks only raise scores, so order
matters only between early vertices that are adjacent. If no such pair descends from both the leader and a
rival, the leader can be picked first throughout the polygon.
"""

import math
from typing import NamedTuple

from engine.arrays import Floats, Ints
from engine.compiling import helper
from engine.mwis.kernels.adjacency import NONE, Adjacency
from engine.mwis.kernels.bitsets import Bits, contains
from engine.mwis.kernels.polygons import HalfPlane, extremes
from engine.mwis.kernels.subgraphs import (
    ARCS_PER_STEP,
    LEAST_SIZE,
    LEAST_TOTAL,
    LOG_SIZE,
    LOG_TOTAL,
    LOG_WEIGHT,
    SIZE,
    TOTAL,
)

STEPS_BETWEEN_PAUSES = 300_000

_STAMP, _VISIT, _STATE, _SOURCES, _ORIGIN, MARK_COLUMNS = range(6)
"""For a vertex: the search that last reached it, the last visit to it or a neighbour, one of the states
below, the kinds of pick that may raise its score, and the rival from which it descends."""
_WAITING, _EARLY, _DELETED_BY_LEADER = range(3)
_RIVAL, _LEADER, _BOTH = 1, 2, 3


class Marks(NamedTuple):
    """Scratch that is never cleared: an entry is valid only if it bears the stamp of the current search."""

    vertices: Ints
    arcs: Ints
    """The search in which the arc's head last lost its tail as a neighbour."""


@helper
def reset_marks(marks: Marks) -> None:
    for vertex in range(len(marks.vertices)):
        marks.vertices[vertex, _STAMP] = marks.vertices[vertex, _VISIT] = NONE
    for arc in range(len(marks.arcs)):
        marks.arcs[arc] = NONE


@helper
def _has_state(marks: Ints, vertex: int, stamp: int, state: int) -> bool:
    return bool(marks[vertex, _STAMP] == stamp and marks[vertex, _STATE] == state)


@helper
def _visit(graph: Adjacency, marks: Ints, pick: int, leader: int, stamp: int, visit: int) -> int:
    """Mark an early vertex and its neighbours as visited. Return the rival behind any conflict, or NONE."""
    starts, neighbours, _ = graph
    sources, marks[pick, _VISIT] = marks[pick, _SOURCES], visit
    for arc in range(starts[pick], starts[pick + 1]):
        other = neighbours[arc]
        marks[other, _VISIT] = visit
        if _has_state(marks, other, stamp, _EARLY):
            if sources | marks[other, _SOURCES] == _BOTH:
                return int(marks[pick if sources & _RIVAL else other, _ORIGIN])
        elif pick == leader:
            marks[other, _STAMP], marks[other, _STATE] = stamp, _DELETED_BY_LEADER
    return NONE


@helper
def _inherit_sources(marks: Ints, terms: Floats, pick: int, vertex: int, stamp: int) -> bool:
    """Note that a pick may raise a vertex's score, and return whether that gives the vertex a new source."""
    if marks[vertex, _STAMP] != stamp:
        marks[vertex, _STAMP], marks[vertex, _STATE], marks[vertex, _SOURCES] = stamp, _WAITING, 0
        terms[vertex, LEAST_SIZE] = terms[vertex, SIZE]
        terms[vertex, LEAST_TOTAL] = terms[vertex, TOTAL] * (1 - 1e-12)
    new_sources = marks[pick, _SOURCES] & ~marks[vertex, _SOURCES]
    marks[vertex, _SOURCES] |= new_sources
    if new_sources & _RIVAL:
        marks[vertex, _ORIGIN] = marks[pick, _ORIGIN]
    return bool(new_sources)


@helper
def _lose_neighbour(weights: Floats, terms: Floats, vertex: int, lost: int, leader: int) -> HalfPlane:
    """Take a neighbour from a vertex's least terms, and return where it would then beat the leader."""
    terms[vertex, LEAST_SIZE] -= 1
    terms[vertex, LEAST_TOTAL] -= weights[lost]
    a = terms[leader, LOG_SIZE] - math.log(terms[vertex, LEAST_SIZE])
    b = terms[leader, LOG_TOTAL] - math.log(max(terms[vertex, LEAST_TOTAL], weights[vertex]))
    return a, b, terms[leader, LOG_WEIGHT] - terms[vertex, LOG_WEIGHT]


@helper
def find_conflict(
    graph: Adjacency,
    within: Bits,
    terms: Floats,
    polygon: Floats,
    corners: int,
    queue: Ints,
    count: int,
    scratch: Marks,
    stamp: int,
) -> tuple[int, int]:
    """Return a rival whose order with the leader may change the set, or NONE, and the steps of work.

    `queue[:count]` holds the leader and its rivals, and grows to hold every early vertex. Each is assumed
    picked, which raises the scores of vertices two edges away, and may make those early in turn. `stamp`
    must be at least the last call's stamp plus its steps.
    """
    (starts, neighbours, weights), (marks, arc_marks) = graph, scratch
    leader, steps = queue[0], 0
    margin = 1e-11 * (1 + extremes(polygon, corners, (1.0, 1.0, 0.0))[1])
    for index in range(count):
        vertex = queue[index]
        marks[vertex, _STAMP], marks[vertex, _STATE], marks[vertex, _ORIGIN] = stamp, _EARLY, vertex
        marks[vertex, _SOURCES] = _RIVAL if index else _LEADER
    index, leader_waits = 1, True
    while index < count or leader_waits:
        if index < count:
            pick, index = queue[index], index + 1
        else:
            # Only now is it known that none of its neighbours can be picked before it.
            pick, leader_waits = leader, False
        steps += 1
        visit = stamp + steps
        rival = queue[1] if steps > STEPS_BETWEEN_PAUSES else _visit(graph, marks, pick, leader, stamp, visit)
        if rival != NONE:
            return rival, steps
        for lost in neighbours[starts[pick] : starts[pick + 1]]:
            if not contains(within, lost) or (
                pick != leader and _has_state(marks, lost, stamp, _DELETED_BY_LEADER)
            ):
                continue
            steps += (starts[lost + 1] - starts[lost]) // ARCS_PER_STEP
            for arc in range(starts[lost], starts[lost + 1]):
                vertex = neighbours[arc]
                if not contains(within, vertex) or marks[vertex, _VISIT] == visit or vertex == leader:
                    continue
                steps += 1
                enqueue = (
                    _inherit_sources(marks, terms, pick, vertex, stamp) and marks[vertex, _STATE] == _EARLY
                )
                if marks[vertex, _STATE] == _WAITING and arc_marks[arc] != stamp and weights[vertex] > 0:
                    arc_marks[arc] = stamp
                    winning_side = _lose_neighbour(weights, terms, vertex, lost, leader)
                    enqueue = extremes(polygon, corners, winning_side)[1] > -margin
                if enqueue:
                    marks[vertex, _STATE], queue[count] = _EARLY, vertex
                    count += 1
    return NONE, steps
