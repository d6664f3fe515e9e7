"""Finding the sweep kernel's next pick in a span, and the position at which another vertex overtakes it.

Vertices are grouped into blocks of BLOCK. A span keeps an upper bound on each block's log scores at its
START and its END. Log scores are linear in t, so a vertex that is behind at both is behind throughout.
"""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiling import helper
from engine.mwis.kernels.adjacency import Adjacency, Sizes, neighbourhood_weight
from engine.mwis.kernels.double_double import LOG_OF_ZERO
from engine.mwis.kernels.scores import AFTER, AT, Candidate, Line, Logs, Position, beats, crossing, uses_beta
from engine.mwis.kernels.spans import END, START

BLOCK = 32
EMPTY_BOUND = 3 * LOG_OF_ZERO
"""The bound of a block without vertices. It is below the score of a weight of 0."""
_PENALTIES = np.array([-np.inf, 0.0])
"""What is added to the score of a deleted vertex, and to that of any other."""


class SpanScores(NamedTuple):
    """All that the log scores at the START and the END of one span depend on."""

    log_weights: Floats
    log_sizes: Floats
    sizes: Sizes
    log_neighbourhood_weights: Floats
    """It is empty on a line with β = 0."""
    start: tuple[float, float]
    """α and β."""
    end: tuple[float, float]


@helper
def _scores(span: SpanScores, vertex: int) -> tuple[float, float]:
    """Return a vertex's log scores at the start and the end. A deleted one gets −inf, without a branch."""
    log_weight = span.log_weights[vertex] + _PENALTIES[min(span.sizes[vertex], 1)]
    log_size = span.log_sizes[span.sizes[vertex]]
    at_start, at_end = log_weight - span.start[0] * log_size, log_weight - span.end[0] * log_size
    if len(span.log_neighbourhood_weights):
        at_start -= span.start[1] * span.log_neighbourhood_weights[vertex]
        at_end -= span.end[1] * span.log_neighbourhood_weights[vertex]
    return at_start, at_end


@helper
def raise_bounds(graph: Adjacency, span: SpanScores, bounds: Floats, changed: Ints) -> int:
    """Update ln W and the bounds for vertices that lost neighbours, and return the work done."""
    work = 0
    for vertex in changed:
        if len(span.log_neighbourhood_weights):
            total = neighbourhood_weight(graph, span.sizes, vertex) if graph.weights[vertex] > 0 else 1.0
            span.log_neighbourhood_weights[vertex] = math.log(total)
            work += 5 * (graph.starts[vertex + 1] - graph.starts[vertex])
        (at_start, at_end), block = _scores(span, vertex), vertex // BLOCK
        bounds[START, block] = max(bounds[START, block], at_start)
        bounds[END, block] = max(bounds[END, block], at_end)
    return work


@helper
def tighten_bounds(span: SpanScores, bounds: Floats, block: int) -> None:
    """Lower a block's bounds to its highest scores."""
    top_at_start = top_at_end = EMPTY_BOUND
    for vertex in range(block * BLOCK, min((block + 1) * BLOCK, len(span.sizes))):
        at_start, at_end = _scores(span, vertex)
        top_at_start, top_at_end = max(top_at_start, at_start), max(top_at_end, at_end)
    bounds[START, block], bounds[END, block] = top_at_start, top_at_end


@helper
def list_candidates(span: SpanScores, bounds: Floats, margin: float, candidates: Ints, scores: Floats) -> int:
    """List the vertices that come within `margin` of the lead somewhere in a span, and return their number.

    `scores` receives their log scores at its two ends. A block that has to be searched gets tight bounds.
    """
    first_block, highest = 0, -np.inf
    for block in range(bounds.shape[1]):
        first_block, highest = (
            block if bounds[START, block] > highest else first_block,
            max(highest, bounds[START, block]),
        )
    # These are the scores of the best vertex so far, less the margin.
    count, needed_at_start, needed_at_end = 0, 2 * LOG_OF_ZERO, 2 * LOG_OF_ZERO
    for turn in range(-1, bounds.shape[1]):
        block = first_block if turn < 0 else turn
        is_behind = (bounds[START, block] < needed_at_start) & (bounds[END, block] < needed_at_end)
        if is_behind | (turn == first_block):
            continue
        top_at_start = top_at_end = EMPTY_BOUND
        for vertex in range(block * BLOCK, min((block + 1) * BLOCK, len(span.sizes))):
            at_start, at_end = _scores(span, vertex)
            top_at_start, top_at_end = max(top_at_start, at_start), max(top_at_end, at_end)
            if (at_start >= needed_at_start) | (at_end >= needed_at_end):
                if at_start - margin > needed_at_start:
                    needed_at_start, needed_at_end = at_start - margin, at_end - margin
                candidates[count], scores[count, START], scores[count, END] = vertex, at_start, at_end
                count += 1
        bounds[START, block], bounds[END, block] = top_at_start, top_at_end
    kept = 0
    for index in range(count):
        at_start, at_end = scores[index, START], scores[index, END]
        candidates[kept], scores[kept, START], scores[kept, END] = candidates[index], at_start, at_end
        kept += (at_start >= needed_at_start) | (at_end >= needed_at_end)
    return kept


@helper
def _candidate(graph: Adjacency, line: Line, sizes: Sizes, vertex: int) -> Candidate:
    total = neighbourhood_weight(graph, sizes, vertex) if uses_beta(line) else 1.0
    return Candidate(vertex, int(sizes[vertex]), total)


@helper
def find_leader(
    graph: Adjacency,
    logs: Logs,
    line: Line,
    sizes: Sizes,
    candidates: Ints,
    scores: Floats,
    margin: float,
    start: Position,
    end: Position,
) -> tuple[int, Position]:
    """Return the candidate that leads at `start`, and the position, at most `end`, where its lead ends.

    `scores` has the candidates' log scores at the two positions, which are right to within `margin`.
    """
    best, leader = 0, _candidate(graph, line, sizes, candidates[0])
    for index in range(1, len(candidates)):
        lead = scores[index, START] - scores[best, START]
        if lead >= -margin:
            rival = _candidate(graph, line, sizes, candidates[index])
            if lead > margin or beats(logs, line, rival, leader, start):
                best, leader = index, rival
    for index in range(len(candidates)):
        lead = max(scores[index, START] - scores[best, START], scores[index, END] - scores[best, END])
        if index != best and lead >= -margin:
            position, rising = crossing(logs, line, _candidate(graph, line, sizes, candidates[index]), leader)
            if rising and start < position < end:
                end = position
            elif rising == (position <= start) and start[1] == AT:
                # Crossings that are merely rounded to one double can beat each other in a circle there.
                end = (start[0], AFTER)
    return leader.vertex, end
