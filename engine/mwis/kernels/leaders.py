"""Finding the sweep kernel's next pick in a span, and the position at which another vertex overtakes it.

Vertices are grouped into blocks of BLOCK. A span keeps an upper bound on each block's log scores at the two
ends of the whole sweep. Log scores are linear in t, so the line between the bounds is a bound too.
"""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiling import helper
from engine.mwis.kernels.adjacency import Adjacency, Sizes, neighbourhood_weight
from engine.mwis.kernels.double_double import LOG_OF_ZERO
from engine.mwis.kernels.scores import AFTER, AT, Candidate, Line, Logs, Position, beats, crossing, uses_beta

BLOCK = 32
LOW_END, HIGH_END = 0, 1
EMPTY_BOUND = 3 * LOG_OF_ZERO
"""The bound of a block without vertices. It is below the score of a weight of 0."""


class EndScores(NamedTuple):
    """The terms of the log scores at the LOW_END and the HIGH_END of the sweep."""

    log_weights: Floats
    size_terms: Floats
    """α·ln size as [size, end]. It is inf for a deleted vertex, which saves the loops a branch."""
    betas: tuple[float, float]
    margin: float
    """Log scores that are closer than this are compared exactly."""


@helper
def _scores_at_ends(terms: EndScores, sizes: Sizes, log_totals: Floats, vertex: int) -> tuple[float, float]:
    """Return a vertex's two log scores. `log_totals` has each ln W, or is empty where β = 0."""
    low = terms.log_weights[vertex] - terms.size_terms[sizes[vertex], LOW_END]
    high = terms.log_weights[vertex] - terms.size_terms[sizes[vertex], HIGH_END]
    if len(log_totals):
        low -= terms.betas[LOW_END] * log_totals[vertex]
        high -= terms.betas[HIGH_END] * log_totals[vertex]
    return low, high


@helper
def raise_bounds(
    graph: Adjacency, terms: EndScores, sizes: Sizes, log_totals: Floats, bounds: Floats, changed: Ints
) -> int:
    """Update ln W and the bounds for vertices that lost neighbours, and return the work done."""
    work = 0
    for vertex in changed:
        if len(log_totals):
            scored = graph.weights[vertex] > 0
            log_totals[vertex] = math.log(neighbourhood_weight(graph, sizes, vertex)) if scored else 0.0
            work += 5 * (graph.starts[vertex + 1] - graph.starts[vertex])
        (low, high), block = _scores_at_ends(terms, sizes, log_totals, vertex), vertex // BLOCK
        bounds[LOW_END, block] = max(bounds[LOW_END, block], low)
        bounds[HIGH_END, block] = max(bounds[HIGH_END, block], high)
    return work


@helper
def tighten_bounds(terms: EndScores, sizes: Sizes, log_totals: Floats, bounds: Floats, block: int) -> None:
    """Lower a block's bounds to its highest scores."""
    top_low = top_high = EMPTY_BOUND
    for vertex in range(block * BLOCK, min((block + 1) * BLOCK, len(sizes))):
        low, high = _scores_at_ends(terms, sizes, log_totals, vertex)
        top_low, top_high = max(top_low, low), max(top_high, high)
    bounds[LOW_END, block], bounds[HIGH_END, block] = top_low, top_high


@helper
def _highest_block(bounds: Floats, share: float) -> int:
    """Return the block with the highest bound at a share of the way along the sweep."""
    best, highest = 0, -np.inf
    for block in range(bounds.shape[1]):
        bound = bounds[LOW_END, block] + share * (bounds[HIGH_END, block] - bounds[LOW_END, block])
        best, highest = block if bound > highest else best, max(highest, bound)
    return best


@helper
def list_candidates(
    terms: EndScores,
    sizes: Sizes,
    log_totals: Floats,
    bounds: Floats,
    shares: tuple[float, float],
    candidates: Ints,
    scores: Floats,
) -> int:
    """List the vertices that may lead somewhere in a span, and return their number.

    The span starts and ends at `shares` of the way along the sweep. `scores` receives the candidates' log
    scores at those two places. A block that has to be searched gets tight bounds.
    """
    (start, end), first_block = shares, _highest_block(bounds, shares[0])
    # These are the scores of the best vertex so far, less the margin.
    count, needed_at_start, needed_at_end = 0, 2 * LOG_OF_ZERO, 2 * LOG_OF_ZERO
    for turn in range(-1, bounds.shape[1]):
        block = first_block if turn < 0 else turn
        base, rise = bounds[LOW_END, block], bounds[HIGH_END, block] - bounds[LOW_END, block]
        if ((base + start * rise < needed_at_start) & (base + end * rise < needed_at_end)) | (
            turn == first_block
        ):
            continue
        top_low = top_high = EMPTY_BOUND
        for vertex in range(block * BLOCK, min((block + 1) * BLOCK, len(sizes))):
            low, high = _scores_at_ends(terms, sizes, log_totals, vertex)
            top_low, top_high = max(top_low, low), max(top_high, high)
            at_start, at_end = low + start * (high - low), low + end * (high - low)
            if (at_start >= needed_at_start) | (at_end >= needed_at_end):
                if at_start - terms.margin > needed_at_start:
                    needed_at_start, needed_at_end = at_start - terms.margin, at_end - terms.margin
                candidates[count], scores[count, 0], scores[count, 1] = vertex, at_start, at_end
                count += 1
        bounds[LOW_END, block], bounds[HIGH_END, block] = top_low, top_high
    kept = 0
    for index in range(count):
        at_start, at_end = scores[index, 0], scores[index, 1]
        candidates[kept], scores[kept, 0], scores[kept, 1] = candidates[index], at_start, at_end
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
        lead = scores[index, 0] - scores[best, 0]
        if lead >= -margin:
            rival = _candidate(graph, line, sizes, candidates[index])
            if lead > margin or beats(logs, line, rival, leader, start):
                best, leader = index, rival
    for index in range(len(candidates)):
        if index != best:
            position, rising = crossing(logs, line, _candidate(graph, line, sizes, candidates[index]), leader)
            if rising and start < position < end:
                end = position
            elif rising == (position <= start) and start[1] == AT:
                # Crossings that are merely rounded to one double can beat each other in a circle there.
                end = (start[0], AFTER)
    return leader.vertex, end
