"""The compiled search for the rule's regions in the (α, β) plane.

A polygon is an array of rows (x, y, a, b, c): a corner, and the edge that leaves it anticlockwise, with
a·x + b·y − c the distance inwards. Edges keep the lines that made them, so a short edge is as accurate
as a long one. A set of vertices is an array of bits.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import int64
from numpy.typing import NDArray

from engine.arrays import Bools, Floats, Ints
from engine.compiling import helper, kernel_with
from engine.mwis.line_kernels import Adjacency

Bits = NDArray[np.uint64]


class Tiling(NamedTuple):
    """Room for convex cells, each with a set of vertices."""

    polygons: Floats
    sizes: Ints
    """Each polygon's number of corners."""
    sets: Bits


MOST_CORNERS = 24
FAILED = -1

_NONE = -1
_VERTICES_A_PICK = 32
"""A component is searched for parts again after one pick for so many of its vertices."""

# The columns of a polygon, a row a corner.
_X, _Y, _A, _B, _C, _POLYGON_COLUMNS = range(6)
# The columns of `terms`, a row a vertex. Its size is d + 1, and "around" is W.
_LOG_WEIGHT, _LOG_SIZE, _LOG_AROUND, _SIZE, _AROUND, _LEAST_SIZE, _LEAST_AROUND = range(7)
# The columns of `_obstacle`'s notes, then the states and the sources that they hold.
_SEEN, _NEAR, _STATE, _SOURCES, _ORIGIN = range(5)
_IDLE, _EARLY, _GONE = range(3)
_RIVAL, _LEADER, _BOTH = 1, 2, 3
_STEPS_BETWEEN_PAUSES = 300_000
_ARCS_A_STEP = 6


@helper
def _has(bits: Bits, vertex: int) -> bool:
    return bool((bits[vertex >> 6] >> np.uint64(vertex & 63)) & np.uint64(1))


@helper
def _flip(bits: Bits, vertex: int) -> None:
    bits[vertex >> 6] ^= np.uint64(1) << np.uint64(vertex & 63)


@helper
def _copy(source: Tiling, one: int, target: Tiling, other: int) -> None:
    target.sizes[other] = source.sizes[one]
    for corner in range(source.sizes[one]):
        for column in range(_POLYGON_COLUMNS):
            target.polygons[other, corner, column] = source.polygons[one, corner, column]
    for word in range(source.sets.shape[1]):
        target.sets[other, word] = source.sets[one, word]


@helper
def _edge(polygon: Floats, corner: int) -> tuple[float, float, float]:
    return polygon[corner, _A], polygon[corner, _B], polygon[corner, _C]


@helper
def _reach(polygon: Floats, size: int, a: float, b: float, c: float) -> tuple[float, float]:
    """Give the least and the greatest over the corners of a·x + b·y − c."""
    least, greatest = np.inf, -np.inf
    for corner in range(size):
        side = a * polygon[corner, _X] + b * polygon[corner, _Y] - c
        least, greatest = min(least, side), max(greatest, side)
    return least, greatest


@helper
def _area(polygon: Floats, size: int) -> float:
    """Measure a polygon by the shoelace formula."""
    twice, x, y = 0.0, polygon[0, _X], polygon[0, _Y]
    for corner in range(2, size):
        twice += (polygon[corner - 1, _X] - x) * (polygon[corner, _Y] - y)
        twice -= (polygon[corner, _X] - x) * (polygon[corner - 1, _Y] - y)
    return twice / 2


@helper
def _clip(polygon: Floats, size: int, a: float, b: float, c: float, thin: float, spare: Floats) -> int:
    """Keep where a·x + b·y ≥ c, by Sutherland and Hodgman's method, and count the corners left.

    Corners within `thin` of the line are on it. FAILED means too many corners.
    """
    least, greatest = _reach(polygon, size, a, b, c)
    if greatest <= thin:
        return 0
    if least >= -thin:
        return size
    kept = 0
    for corner in range(size):
        following = corner + 1 if corner + 1 < size else 0
        x, y = polygon[corner, _X], polygon[corner, _Y]
        next_x, next_y = polygon[following, _X], polygon[following, _Y]
        side, next_side = a * x + b * y - c, a * next_x + b * next_y - c
        edge = _edge(polygon, corner)
        if side >= -thin:
            spare[kept, _X], spare[kept, _Y] = x, y
            spare[kept, _A], spare[kept, _B], spare[kept, _C] = (
                (a, b, c) if side <= thin < -next_side else edge
            )
            kept += 1
        if min(side, next_side) < -thin and max(side, next_side) > thin:
            share = side / (side - next_side)
            spare[kept, _X], spare[kept, _Y] = x + share * (next_x - x), y + share * (next_y - y)
            spare[kept, _A], spare[kept, _B], spare[kept, _C] = (a, b, c) if side > 0 else edge
            kept += 1
    if kept > MOST_CORNERS:
        return FAILED
    for corner in range(kept):
        for column in range(_POLYGON_COLUMNS):
            polygon[corner, column] = spare[corner, column]
    return kept


@helper
def _log_ratio(one: float, other: float) -> float:
    """Give ln(one / other), accurately also where they are close, and exactly negated if swapped."""
    low, high = min(one, other), max(one, other)
    size = math.log1p((high - low) / low) if high < 2 * low else math.log(high) - math.log(low)
    return size if one > other else -size


@helper
def _measure(graph: Adjacency, within: Bits, vertex: int, terms: Floats) -> int:
    """Update a vertex's terms, and give the steps. W is rounded once, so its terms' order is immaterial."""
    starts, neighbours, weights = graph
    size, total, error = 1.0, weights[vertex], 0.0
    for edge in range(starts[vertex], starts[vertex + 1]):
        if _has(within, neighbours[edge]):
            weight = weights[neighbours[edge]]
            error += min(total, weight) - (total + weight - max(total, weight))
            size, total = size + 1, total + weight
    if weights[vertex] > 0 and (size != terms[vertex, _SIZE] or total + error != terms[vertex, _AROUND]):
        terms[vertex, _LOG_SIZE], terms[vertex, _LOG_AROUND] = math.log(size), math.log(total + error)
    terms[vertex, _SIZE], terms[vertex, _AROUND] = size, total + error
    return int(1 + (starts[vertex + 1] - starts[vertex]) // _ARCS_A_STEP)


@helper
def _component(graph: Adjacency, unseen: Bits, root: int, members: Ints) -> int:
    """List the root's component breadth first, take it out of `unseen`, and count it."""
    starts, neighbours, _ = graph
    members[0], count, index = root, 1, 0
    _flip(unseen, root)
    while index < count:
        for edge in range(starts[members[index]], starts[members[index] + 1]):
            if _has(unseen, neighbours[edge]):
                _flip(unseen, neighbours[edge])
                members[count] = neighbours[edge]
                count += 1
        index += 1
    return count


@helper
def _tie_line(weights: Floats, terms: Floats, one: int, other: int) -> tuple[float, float, float]:
    """The line on whose inner side `one` beats `other`. It is at infinity if one of them always wins."""
    if terms[one, _SIZE] == terms[other, _SIZE] and terms[one, _AROUND] == terms[other, _AROUND]:
        return 0.0, 0.0, -np.inf if (weights[one], other) > (weights[other], one) else np.inf
    a = _log_ratio(terms[other, _SIZE], terms[one, _SIZE])
    b = _log_ratio(terms[other, _AROUND], terms[one, _AROUND])
    length = math.sqrt(a * a + b * b)
    return a / length, b / length, _log_ratio(weights[other], weights[one]) / length


@helper
def _contenders(
    weights: Floats,
    terms: Floats,
    members: Ints,
    count: int,
    polygon: Floats,
    size: int,
    thin: float,
    found: Ints,
) -> int:
    """List a vertex that leads in the polygon's middle, then all that beat it somewhere, and count them."""
    (left, right), (bottom, top) = _reach(polygon, size, 1.0, 0.0, 0.0), _reach(polygon, size, 0.0, 1.0, 0.0)
    x, y = (polygon[0, _X] + polygon[size // 2, _X]) / 2, (polygon[0, _Y] + polygon[size // 2, _Y]) / 2
    leader, best = members[0], -np.inf
    for index in range(count):
        vertex = members[index]
        score = terms[vertex, _LOG_WEIGHT] - x * terms[vertex, _LOG_SIZE] - y * terms[vertex, _LOG_AROUND]
        if score > best or (score == best and vertex < leader):
            leader, best = vertex, score
    kept, index, changes, doubt = 1, 0, 0, 1e-11 * (1 + right + top)
    while index < count and best > -np.inf:
        vertex = members[index]
        index += 1
        a, b = (
            terms[leader, _LOG_SIZE] - terms[vertex, _LOG_SIZE],
            terms[leader, _LOG_AROUND] - terms[vertex, _LOG_AROUND],
        )
        c = terms[leader, _LOG_WEIGHT] - terms[vertex, _LOG_WEIGHT] - doubt
        if max(a * left, a * right) + max(b * bottom, b * top) > c and vertex != leader:
            a, b, c = _tie_line(weights, terms, vertex, leader)
            least, greatest = _reach(polygon, size, a, b, c)
            if greatest > thin and least < -thin:
                found[kept] = vertex
                kept += 1
            elif greatest > thin and changes < count:
                # Rounding had hidden that this one is better throughout.
                leader, kept, index, changes = vertex, 1, 0, changes + 1
    found[0] = leader
    return kept


@helper
def _obstacle(
    graph: Adjacency,
    within: Bits,
    terms: Floats,
    polygon: Floats,
    size: int,
    queue: Ints,
    count: int,
    notes: Ints,
    counted: Ints,
    stamp: int,
) -> tuple[int, int]:
    """Find a rival whose order with the leader may change the set, or _NONE, and count the steps.

    This is a partial-order reduction: picks that commute need no cut between them.
    `queue` holds the leader and its rivals, and grows to hold every *early* vertex: one that might be
    picked with a score above the leader's. Each is assumed picked, which thins the neighbourhoods of
    vertices two edges away, and may make them early in turn. Picks only raise scores, so order matters
    only between early vertices that are adjacent. If no such pair descends from both the leader and
    a rival, the leader can be picked first throughout the polygon.

    A note, or an arc's mark in `counted`, is this call's if it bears its stamp.
    """
    starts, neighbours, weights = graph
    leader, steps = queue[0], 0
    doubt = 1e-11 * (1 + _reach(polygon, size, 1.0, 1.0, 0.0)[1])
    for index in range(count):
        vertex = queue[index]
        notes[vertex, _SEEN], notes[vertex, _STATE], notes[vertex, _ORIGIN] = stamp, _EARLY, vertex
        notes[vertex, _SOURCES] = _RIVAL if index else _LEADER
    index, leader_due = 1, True
    while index < count or leader_due:
        if index < count:
            pick, index = queue[index], index + 1
        else:
            # Only now is it known that none of its neighbours can be picked before it.
            pick, leader_due = leader, False
        steps += 1
        if steps > _STEPS_BETWEEN_PAUSES:
            return queue[1], steps
        visit, sources = stamp + steps, notes[pick, _SOURCES]
        notes[pick, _NEAR] = visit
        for edge in range(starts[pick], starts[pick + 1]):
            other = neighbours[edge]
            notes[other, _NEAR] = visit
            if notes[other, _SEEN] == stamp and notes[other, _STATE] == _EARLY:
                if sources | notes[other, _SOURCES] == _BOTH:
                    return notes[pick if sources & _RIVAL else other, _ORIGIN], steps
            elif pick == leader:
                notes[other, _SEEN], notes[other, _STATE] = stamp, _GONE
        for edge in range(starts[pick], starts[pick + 1]):
            doomed = neighbours[edge]
            if not _has(within, doomed) or (
                pick != leader and notes[doomed, _SEEN] == stamp and notes[doomed, _STATE] == _GONE
            ):
                continue
            steps += (starts[doomed + 1] - starts[doomed]) // _ARCS_A_STEP
            for arc in range(starts[doomed], starts[doomed + 1]):
                vertex = neighbours[arc]
                if not _has(within, vertex) or notes[vertex, _NEAR] == visit or vertex == leader:
                    continue
                steps += 1
                if notes[vertex, _SEEN] != stamp:
                    notes[vertex, _SEEN], notes[vertex, _STATE], notes[vertex, _SOURCES] = stamp, _IDLE, 0
                    terms[vertex, _LEAST_SIZE] = terms[vertex, _SIZE]
                    terms[vertex, _LEAST_AROUND] = terms[vertex, _AROUND] * (1 - 1e-12)
                news = sources & ~notes[vertex, _SOURCES]
                notes[vertex, _SOURCES] |= sources
                if news & _RIVAL:
                    notes[vertex, _ORIGIN] = notes[pick, _ORIGIN]
                due = notes[vertex, _STATE] == _EARLY and news != 0
                if notes[vertex, _STATE] == _IDLE and counted[arc] != stamp and weights[vertex] > 0:
                    counted[arc] = stamp
                    terms[vertex, _LEAST_SIZE] -= 1
                    terms[vertex, _LEAST_AROUND] -= weights[doomed]
                    a = terms[leader, _LOG_SIZE] - math.log(terms[vertex, _LEAST_SIZE])
                    b = terms[leader, _LOG_AROUND] - math.log(
                        max(terms[vertex, _LEAST_AROUND], weights[vertex])
                    )
                    c = terms[leader, _LOG_WEIGHT] - terms[vertex, _LOG_WEIGHT]
                    due = _reach(polygon, size, a, b, c)[1] > -doubt
                if due:
                    notes[vertex, _STATE], queue[count] = _EARLY, vertex
                    count += 1
    return _NONE, steps


@helper
def _fuse(cells: Tiling, group: Ints, count: int, bound: int, thin: float, spare: Floats) -> bool:
    """If a group of cells has a convex union, put it in the first one's place, and empty the others.

    The edges that have the whole group on their inner side enclose the union, and no more if it is convex.
    They are applied to the cell at `bound`, which must hold the group, in the place after it.
    """
    polygons, sizes, _ = cells
    _copy(cells, bound, cells, bound + 1)
    union, size, area = polygons[bound + 1], sizes[bound], 0.0
    for index in range(count):
        polygon = polygons[group[index]]
        area += _area(polygon, sizes[group[index]])
        for edge in range(sizes[group[index]]):
            a, b, c = _edge(polygon, edge)
            for other in range(count):
                if (
                    other != index
                    and _reach(polygons[group[other]], sizes[group[other]], a, b, c)[0] < -2 * thin
                ):
                    break
            else:
                size = _clip(union, size, a, b, c, thin, spare)
                if size <= 0:
                    return False
    left, right = _reach(union, size, 1.0, 1.0, 0.0)
    bottom, top = _reach(union, size, -1.0, 1.0, 0.0)
    if _area(union, size) - area > thin * (right - left + top - bottom):
        return False
    for index in range(count):
        sizes[group[index]] = 0
    sizes[bound + 1] = size
    for word in range(cells.sets.shape[1]):
        cells.sets[bound + 1, word] = cells.sets[group[0], word]
    _copy(cells, bound + 1, cells, group[0])
    return True


@helper
def _touch(polygons: Floats, sizes: Ints, one: int, other: int, thin: float) -> bool:
    """Whether two cells have edges that face each other across one line."""
    for edge in range(sizes[one]):
        a, b, c = _edge(polygons[one], edge)
        for facing in range(sizes[other]):
            gap = abs(a + polygons[other, facing, _A]) + abs(b + polygons[other, facing, _B])
            if gap < 1e-9 and abs(c + polygons[other, facing, _C]) < 100 * thin:
                return True
    return False


@helper
def _unite(cells: Tiling, first: int, last: int, thin: float, spare: Floats, room: Ints) -> tuple[int, int]:
    """Fuse cells that hold one set, inside the polygon at `last`. Gives their new end and the steps."""
    polygons, sizes, sets = cells
    count = last - first
    pair, group, chain = room[:2], room[2:], room[2 + count :]
    # A hash table: the head of each bucket, then each cell's successor in its bucket.
    for index in range(2 * count):
        chain[index] = _NONE
    for cell in range(first, last):
        code = np.uint64(0)
        for word in range(sets.shape[1]):
            code = (code ^ (code >> np.uint64(29)) ^ sets[cell, word]) * np.uint64(0x9E3779B97F4A7C15)
        bucket = int(code >> np.uint64(33)) % (2 * count)
        chain[2 * count + cell - first], chain[bucket] = chain[bucket], cell
    steps = 3 * count
    for bucket in range(2 * count):
        while chain[bucket] != _NONE:
            model, link, members = chain[bucket], bucket, 0
            while chain[link] != _NONE:
                cell, same = chain[link], True
                for word in range(sets.shape[1]):
                    same &= sets[cell, word] == sets[model, word]
                if same:
                    group[members], chain[link] = cell, chain[2 * count + cell - first]
                    members += 1
                else:
                    link = 2 * count + cell - first
            steps += members * members
            if members < 2 or _fuse(cells, group, members, last, thin, spare) or members == 2:
                continue
            for one in range(members):
                other = 0
                while other < members and sizes[group[one]]:
                    pair[0], pair[1] = group[one], group[other]
                    other += 1
                    if pair[0] != pair[1] and _touch(polygons, sizes, pair[0], pair[1], thin):
                        steps += 10
                        other = 0 if _fuse(cells, pair, len(pair), last, thin, spare) else other
    kept = first
    for cell in range(first, last):
        if sizes[cell]:
            if kept < cell:
                _copy(cells, cell, cells, kept)
            kept += 1
    return kept, steps


@helper
def _overlay(cells: Tiling, one: int, first: int, last: int, made: int, thin: float, spare: Floats) -> int:
    """Add at `made` the overlaps of one cell with a range of others, and give the new end, or FAILED."""
    polygons, sizes, sets = cells
    for other in range(first, last):
        for edge in range(sizes[other]):
            a, b, c = _edge(polygons[other], edge)
            if _reach(polygons[one], sizes[one], a, b, c)[1] <= thin:
                break
        else:
            _copy(cells, one, cells, made)
            for edge in range(sizes[other]):
                a, b, c = _edge(polygons[other], edge)
                sizes[made] = _clip(polygons[made], sizes[made], a, b, c, thin, spare)
                if sizes[made] == FAILED:
                    return FAILED
            for word in range(sets.shape[1]):
                sets[made, word] |= sets[other, word]
            made += sizes[made] > 0
    return made


@helper
def _pick(graph: Adjacency, within: Bits, chosen: Bits, terms: Floats, pick: int, changed: Ints) -> int:
    """Take a vertex, and with it all that it leaves without neighbours. Gives the steps taken."""
    starts, neighbours, _ = graph
    _flip(within, pick)
    _flip(chosen, pick)
    count, steps = 0, 1
    for edge in range(starts[pick], starts[pick + 1]):
        if _has(within, neighbours[edge]):
            _flip(within, neighbours[edge])
            changed[count] = neighbours[edge]
            count += 1
    deleted = count
    for index in range(deleted):
        steps += (starts[changed[index] + 1] - starts[changed[index]]) // _ARCS_A_STEP
        for edge in range(starts[changed[index]], starts[changed[index] + 1]):
            vertex = neighbours[edge]
            # A size of 0 marks a vertex that is listed already.
            if _has(within, vertex) and terms[vertex, _SIZE]:
                changed[count], terms[vertex, _SIZE] = vertex, 0
                count += 1
    for index in range(deleted, count):
        vertex = changed[index]
        steps += _measure(graph, within, vertex, terms)
        if terms[vertex, _SIZE] == 1:
            _flip(within, vertex)
            _flip(chosen, vertex)
    return steps


class _Room(NamedTuple):
    """Room to work on one component."""

    members: Ints
    terms: Floats
    queue: Ints
    notes: Ints
    counted: Ints


class _Plans(NamedTuple):
    """What each task on the stack is for."""

    finishers: Ints
    """For a task to solve, the place of the task that will finish it. A task to finish has _NONE."""
    firsts: Ints
    middles: Ints
    """The cells of a task to finish start at its middle, and the other components' at its first."""
    shares: Floats
    """Each task's estimated part of the whole search."""


@helper
def _advance(
    graph: Adjacency,
    within: Bits,
    chosen: Bits,
    polygon: Floats,
    size: int,
    thin: float,
    room: _Room,
    vertices: int,
    steps: int,
) -> tuple[int, int, int]:
    """Pick from a component while there is no obstacle, or until it may have fallen apart.

    Gives the leader and the rival that prevented even one pick, or else _NONE twice, and the steps so far.
    """
    members, terms, queue, notes, counted = room
    left = vertices
    for picked in range(1 + vertices // _VERTICES_A_PICK):
        rivals = _contenders(graph.weights, terms, members, left, polygon, size, thin, queue)
        leader, steps = queue[0], steps + 1 + left // 4
        if rivals > 1:
            rival, taken = _obstacle(
                graph, within, terms, polygon, size, queue, rivals, notes, counted, steps
            )
            steps += taken
            if rival != _NONE:
                return (_NONE, _NONE, steps) if picked else (leader, rival, steps)
        steps += _pick(graph, within, chosen, terms, leader, queue)
        kept = 0
        for index in range(left):
            members[kept] = members[index]
            kept += _has(within, members[index])
        left = kept
        if not left:
            break
    return _NONE, _NONE, steps


@helper
def _branch(
    tasks: Tiling,
    plans: _Plans,
    waiting: int,
    made: int,
    line: tuple[float, float, float],
    component: Bits,
    vertices: int,
    thin: float,
    spare: Floats,
) -> bool:
    """Cut the task in hand along a line: push a task to finish, then one for each half. Gives success."""
    (shapes, sizes, sets), (a, b, c), held = tasks, line, len(tasks.sizes) - 1
    if waiting + 3 >= held:
        return False
    _copy(tasks, held, tasks, waiting)
    plans.finishers[waiting], plans.shares[waiting] = _NONE, 0.0
    plans.firsts[waiting], plans.middles[waiting] = made, _NONE
    for half in range(waiting + 1, waiting + 3):
        _copy(tasks, held, tasks, half)
        sizes[half] = _clip(shapes[half], sizes[held], a, b, c, thin, spare)
        if sizes[half] == FAILED:
            return False
        plans.finishers[half], plans.shares[half] = (
            waiting,
            vertices * vertices * _area(shapes[half], sizes[half]),
        )
        for word in range(len(component)):
            sets[half, word] = component[word]
        a, b, c = -a, -b, -c
    return True


@helper
def _take_up(graph: Adjacency, within: Bits, unseen: Bits, chosen: Bits, terms: Floats) -> int:
    """Start on a task's vertices, with none seen or chosen. Gives the steps taken."""
    steps = 0
    for word in range(len(within)):
        unseen[word], chosen[word] = within[word], 0
    for vertex in range(len(terms)):
        if _has(within, vertex):
            steps += _measure(graph, within, vertex, terms)
    return steps


@helper
def _share_out(shares: Floats, first: int, last: int, share: float) -> None:
    total = 0.0
    for task in range(first, last):
        total += shares[task]
    for task in range(first, last):
        shares[task] *= share / total


@helper
def _clear(room: _Room, weights: Floats) -> None:
    _, terms, _, notes, counted = room
    for vertex in range(len(weights)):
        terms[vertex, _LOG_WEIGHT] = math.log(weights[vertex]) if weights[vertex] > 0 else -np.inf
        terms[vertex, _LOG_SIZE] = terms[vertex, _LOG_AROUND] = terms[vertex, _SIZE] = 0.0
        notes[vertex, _SEEN] = notes[vertex, _NEAR] = _NONE
    for arc in range(len(counted)):
        counted[arc] = _NONE


class SearchProgress(NamedTuple):
    steps: int
    share_done: float
    cells: int
    failed: bool
    """A stack is full, or a polygon has too many corners."""


# Typed, since the literal 0 that they start from would have their callees compiled twice.
@kernel_with(
    error_model="numpy",
    locals=dict.fromkeys(("made", "root", "steps", "waiting"), int64),
)
def search(
    graph: Adjacency, tasks: Tiling, cells: Tiling, thin: float, stop: Bools
) -> Iterator[SearchProgress]:
    """Tile the first task's polygon with cells of one set each, by divide and conquer.

    To solve a set of vertices on a polygon, take each component on its own, and pick for as long as
    there is no obstacle. At an obstacle, cut the polygon where the two vertices tie, and solve the
    component on each half. Then finish: unite the halves' tilings, which undoes a cut that changed
    nothing, and overlay the result on the other components' tiling.

    The recursion is kept on two stacks, of tasks and of cells, so that it can pause.
    """
    _, neighbours, weights = graph
    count, words, held = len(weights), tasks.sets.shape[1], len(tasks.sizes) - 1
    (shapes, shape_sizes, vertex_sets), (_, sizes, sets) = tasks, cells
    plans = _Plans(
        np.empty(held, np.int64), np.empty(held, np.int64), np.empty(held, np.int64), np.empty(held)
    )
    members, terms, queue = np.empty(count, np.int64), np.empty((count, 7)), np.empty(3 * count, np.int64)
    room = _Room(members, terms, queue, np.empty((count, 5), np.int64), np.empty(len(neighbours), np.int64))
    unseen, component = np.empty(words, np.uint64), np.empty(words, np.uint64)
    spare, buckets = np.empty((2 * MOST_CORNERS, _POLYGON_COLUMNS)), np.empty(4 * len(sizes), np.int64)
    finishers, firsts, middles, shares = plans
    _clear(room, weights)
    finishers[0], shares[0] = 0, 1.0
    waiting, made, steps, pause, done, failed = 1, 0, 0, 0, 0.0, False
    # The task in hand is moved to the last place, since its own is soon reused.
    within, shape = vertex_sets[held], shapes[held]
    while waiting and not failed and not stop[0]:
        waiting -= 1
        if made + 2 >= len(sizes):
            failed = True
        elif finishers[waiting] == _NONE:
            first, middle = firsts[waiting], middles[waiting]
            _copy(tasks, waiting, cells, made)
            last, taken = _unite(cells, middle, made, thin, spare, buckets)
            made, steps = last, steps + taken
            for one in range(first, middle):
                roomy = not failed and made + last - middle < len(sizes)
                end = _overlay(cells, one, middle, last, made, thin, spare) if roomy else FAILED
                failed = failed or end == FAILED
                made, steps = max(made, end), steps + last - middle
                if steps > pause:
                    pause = steps + _STEPS_BETWEEN_PAUSES
                    yield SearchProgress(steps, done, made, failed)
            for cell in range(last, made):
                _copy(cells, cell, cells, first + cell - last)
            made = first + made - last
        else:
            _copy(tasks, waiting, tasks, held)
            _copy(tasks, waiting, cells, made)
            if middles[finishers[waiting]] == _NONE:
                middles[finishers[waiting]] = made
            size, share, chosen = shape_sizes[held], shares[waiting], sets[made]
            steps += _take_up(graph, within, unseen, chosen, terms)
            base, root = waiting, 0
            while root < count and not failed:
                if not _has(unseen, root):
                    root += 1 if unseen[root >> 6] else 64 - (root & 63)
                    continue
                for word in range(words):
                    component[word] = unseen[word]
                vertices = _component(graph, unseen, root, members)
                for word in range(words):
                    component[word] ^= unseen[word]
                steps += vertices * (1 + len(neighbours) // (2 * _ARCS_A_STEP * count))
                leader, rival, steps = _advance(
                    graph, within, chosen, shape, size, thin, room, vertices, steps
                )
                if rival == _NONE:
                    for word in range(words):
                        unseen[word] |= component[word] & within[word]
                else:
                    line = _tie_line(weights, terms, leader, rival)
                    failed = not _branch(tasks, plans, waiting, made, line, component, vertices, thin, spare)
                    waiting += 0 if failed else 3
                if steps > pause:
                    pause = steps + _STEPS_BETWEEN_PAUSES
                    yield SearchProgress(steps, done, made, failed)
                    root = count if stop[0] else root
            _share_out(shares, base, waiting, share)
            done += 0.0 if waiting > base else share
            made += 1
    yield SearchProgress(steps, done, made, failed)
