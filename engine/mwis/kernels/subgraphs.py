"""The graph that remains in one polygon of the plane: its components, its scores and picking from it.

`within` is the set of remaining vertices. `terms` has a row for each vertex, with the terms of its score.
*Steps* are the kernel's measure of work.
"""

import math

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiling import helper
from engine.mwis.kernels.adjacency import Adjacency, rounding_error
from engine.mwis.kernels.bitsets import Bits, contains, toggle
from engine.mwis.kernels.polygons import HalfPlane, X, Y, extremes

LOG_WEIGHT, LOG_SIZE, LOG_TOTAL, SIZE, TOTAL, LEAST_SIZE, LEAST_TOTAL, TERM_COLUMNS = range(8)
"""A vertex's size is d + 1, and its total is W. The two least values are scratch for `find_conflict`."""
ARCS_PER_STEP = 6


@helper
def reset_terms(weights: Floats, terms: Floats) -> None:
    """Fill in the logarithms of the weights, and mark the other terms as not computed."""
    for vertex in range(len(weights)):
        terms[vertex, LOG_WEIGHT] = math.log(weights[vertex]) if weights[vertex] > 0 else -np.inf
        terms[vertex, LOG_SIZE] = terms[vertex, LOG_TOTAL] = terms[vertex, SIZE] = 0.0


@helper
def update_terms(graph: Adjacency, within: Bits, vertex: int, terms: Floats) -> int:
    """Compute a vertex's terms, and return the steps. W is rounded once, whatever the neighbours' order."""
    starts, neighbours, weights = graph
    size, total, error = 1.0, weights[vertex], 0.0
    for arc in range(starts[vertex], starts[vertex + 1]):
        if contains(within, neighbours[arc]):
            weight = weights[neighbours[arc]]
            size, total, error = size + 1, total + weight, error + rounding_error(total, weight)
    total += error
    if weights[vertex] > 0 and (size != terms[vertex, SIZE] or total != terms[vertex, TOTAL]):
        terms[vertex, LOG_SIZE], terms[vertex, LOG_TOTAL] = math.log(size), math.log(total)
    terms[vertex, SIZE], terms[vertex, TOTAL] = size, total
    return int(1 + (starts[vertex + 1] - starts[vertex]) // ARCS_PER_STEP)


@helper
def pop_component(graph: Adjacency, unseen: Bits, root: int, members: Ints, component: Bits) -> int:
    """Remove the root's connected component from `unseen`, and return its number of vertices.

    `members` receives them in breadth-first order, and `component` as a set.
    """
    starts, neighbours, _ = graph
    for word in range(len(unseen)):
        component[word] = unseen[word]
    members[0], count, index = root, 1, 0
    toggle(unseen, root)
    while index < count:
        for arc in range(starts[members[index]], starts[members[index] + 1]):
            if contains(unseen, neighbours[arc]):
                toggle(unseen, neighbours[arc])
                members[count] = neighbours[arc]
                count += 1
        index += 1
    for word in range(len(unseen)):
        component[word] ^= unseen[word]
    return count


@helper
def pick(graph: Adjacency, within: Bits, chosen: Bits, terms: Floats, leader: int, changed: Ints) -> int:
    """Add a vertex to `chosen`, with all that its pick leaves without neighbours. Return the steps."""
    starts, neighbours, _ = graph
    toggle(within, leader)
    toggle(chosen, leader)
    count, steps = 0, 1
    for arc in range(starts[leader], starts[leader + 1]):
        if contains(within, neighbours[arc]):
            toggle(within, neighbours[arc])
            changed[count] = neighbours[arc]
            count += 1
    deleted = count
    for index in range(deleted):
        steps += (starts[changed[index] + 1] - starts[changed[index]]) // ARCS_PER_STEP
        for arc in range(starts[changed[index]], starts[changed[index] + 1]):
            vertex = neighbours[arc]
            # A size of 0 marks a vertex that is listed already.
            if contains(within, vertex) and terms[vertex, SIZE]:
                changed[count], terms[vertex, SIZE] = vertex, 0
                count += 1
    for index in range(deleted, count):
        vertex = changed[index]
        steps += update_terms(graph, within, vertex, terms)
        if terms[vertex, SIZE] == 1:
            toggle(within, vertex)
            toggle(chosen, vertex)
    return steps


@helper
def _log_ratio(one: float, other: float) -> float:
    """Return ln(one / other), accurately also where they are close, and exactly negated if swapped."""
    low, high = min(one, other), max(one, other)
    magnitude = math.log1p((high - low) / low) if high < 2 * low else math.log(high) - math.log(low)
    return magnitude if one > other else -magnitude


@helper
def winning_side(weights: Floats, terms: Floats, one: int, other: int) -> HalfPlane:
    """Return the half-plane in which `one` beats `other`. Its edge is at infinity if either always wins."""
    if terms[one, SIZE] == terms[other, SIZE] and terms[one, TOTAL] == terms[other, TOTAL]:
        return 0.0, 0.0, -np.inf if (weights[one], other) > (weights[other], one) else np.inf
    a = _log_ratio(terms[other, SIZE], terms[one, SIZE])
    b = _log_ratio(terms[other, TOTAL], terms[one, TOTAL])
    length = math.sqrt(a * a + b * b)
    return a / length, b / length, _log_ratio(weights[other], weights[one]) / length


@helper
def _leader_at(terms: Floats, members: Ints, alpha: float, beta: float) -> int:
    """Return the member with the highest score in doubles, and of several the lowest."""
    leader, best = members[0], -np.inf
    for vertex in members:
        score = terms[vertex, LOG_WEIGHT] - alpha * terms[vertex, LOG_SIZE] - beta * terms[vertex, LOG_TOTAL]
        if score > best or (score == best and vertex < leader):
            leader, best = vertex, score
    return int(leader)


@helper
def list_leader_and_rivals(
    weights: Floats,
    terms: Floats,
    members: Ints,
    polygon: Floats,
    corners: int,
    tolerance: float,
    found: Ints,
) -> int:
    """List the member that leads in a polygon's middle, then all that beat it somewhere. Return how many."""
    left, right = extremes(polygon, corners, (1.0, 0.0, 0.0))
    bottom, top = extremes(polygon, corners, (0.0, 1.0, 0.0))
    x, y = (polygon[0, X] + polygon[corners // 2, X]) / 2, (polygon[0, Y] + polygon[corners // 2, Y]) / 2
    leader = _leader_at(terms, members, x, y)
    count, index, restarts, margin = 1, 0, 0, 1e-11 * (1 + right + top)
    while index < len(members) and weights[leader] > 0:
        vertex, index = members[index], index + 1
        a = terms[leader, LOG_SIZE] - terms[vertex, LOG_SIZE]
        b = terms[leader, LOG_TOTAL] - terms[vertex, LOG_TOTAL]
        c = terms[leader, LOG_WEIGHT] - terms[vertex, LOG_WEIGHT] - margin
        if max(a * left, a * right) + max(b * bottom, b * top) > c and vertex != leader:
            least, greatest = extremes(polygon, corners, winning_side(weights, terms, vertex, leader))
            if greatest > tolerance and least < -tolerance:
                found[count] = vertex
                count += 1
            elif greatest > tolerance and restarts < len(members):
                # Rounding had hidden that this one is better throughout.
                leader, count, index, restarts = vertex, 1, 0, restarts + 1
    found[0] = leader
    return count
