"""Compiled greedy runs along a line of parameters: at one position, and at all positions at once.

Along (α, β) = origin + t·direction a vertex's log score is linear in t. Doubles settle the clear
comparisons. For the rest, the t at which two scores cross is computed to about 30 digits and rounded
once, so that crossings that are equal as real numbers are equal as doubles.

Both kernels are generators that pause every few milliseconds, and return once `stop[0]` is set.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import int64
from numpy.typing import NDArray

from engine.arrays import Bools, Floats, Ints
from engine.compiling import helper, kernel_with


class DoubleDouble(NamedTuple):
    """A number of about 32 digits, as the sum of a double and a far smaller correction (Dekker, 1971)."""

    high: float
    low: float


class LineCoefficients(NamedTuple):
    """α and β at t = 0, and their changes for each unit of t."""

    alpha: DoubleDouble
    beta: DoubleDouble
    alpha_step: DoubleDouble
    beta_step: DoubleDouble


class Logs(NamedTuple):
    """Precise logarithms, each as a row of doubles and a row of corrections."""

    of_weights: Floats
    of_sizes: Floats
    """By degree d, of d + 1."""


class Contender(NamedTuple):
    """A vertex in the graph that remains."""

    vertex: int
    degree: np.int64
    around: float
    """The weight W of it and its neighbours."""


class Adjacency(NamedTuple):
    starts: Ints
    neighbours: Ints
    weights: Floats


Range = tuple[float, float]
Position = tuple[float, float]
"""(t, AT) or (t, AFTER). They sort as tuples, so that a range from one to the next is a single point."""

AT, AFTER = 0.0, 1.0
GONE = -1
"""The degree of a deleted vertex."""

_LOG_OF_ZERO = -1e100
_SPLITTER = 2.0**27 + 1
_HIGH, _LOW = 0, 1
_LOG_OF_TWO = DoubleDouble(0.6931471805599453, 2.3190468138462996e-17)
_NOISE = 1e-27
_WORK_BETWEEN_PAUSES = 2_000_000
_BLOCK = 32

kernel = kernel_with(error_model="numpy")


@helper
def _exactly(value: float) -> DoubleDouble:
    return DoubleDouble(value, 0.0)


@helper
def _add(a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    """Add by Knuth's two-sum, which recovers the rounding error of an addition."""
    total = a.high + b.high
    share = total - a.high
    error = (a.high - (total - share)) + (b.high - share) + a.low + b.low
    rounded = total + error
    return DoubleDouble(rounded, error - (rounded - total))


@helper
def _subtract(a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    return _add(a, DoubleDouble(-b.high, -b.low))


@helper
def _multiply(a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    """Multiply by Veltkamp's split of each double into halves of 26 bits, whose products are exact."""
    a_spread, b_spread = _SPLITTER * a.high, _SPLITTER * b.high
    a_top, b_top = a_spread - (a_spread - a.high), b_spread - (b_spread - b.high)
    a_rest, b_rest = a.high - a_top, b.high - b_top
    product = a.high * b.high
    error = ((a_top * b_top - product) + a_top * b_rest + a_rest * b_top) + a_rest * b_rest
    return _add(_exactly(product), _exactly(error + a.high * b.low + a.low * b.high))


@helper
def _divide(a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    first = _exactly(a.high / b.high)
    return _add(first, _exactly(_subtract(a, _multiply(first, b)).high / b.high))


@helper
def _log(value: float) -> DoubleDouble:
    """Sum the series ln m = 2(z + z³/3 + ...) with z = (m − 1)/(m + 1), for the mantissa m nearest to 1."""
    mantissa, exponent = math.frexp(value)
    if mantissa < 0.7:
        mantissa, exponent = 2 * mantissa, exponent - 1
    power = _divide(_exactly(mantissa - 1), _add(_exactly(mantissa), _exactly(1.0)))
    square, total, odd = _multiply(power, power), power, 1.0
    while abs(power.high) > 1e-32:
        power, odd = _multiply(power, square), odd + 2
        total = _add(total, _divide(power, _exactly(odd)))
    return _add(_add(total, total), _multiply(_exactly(float(exponent)), _LOG_OF_TWO))


@kernel
def precise_logs(values: Floats) -> Floats:
    logs = np.empty((2, len(values)))
    for index, value in enumerate(values):
        logs[_HIGH, index], logs[_LOW, index] = _log(value) if value > 0 else _exactly(_LOG_OF_ZERO)
    return logs


@helper
def _entry(logs: Floats, index: int | np.int64) -> DoubleDouble:
    return DoubleDouble(logs[_HIGH, index], logs[_LOW, index])


@helper
def _overtakes(logs: Logs, line: LineCoefficients, one: Contender, other: Contender) -> tuple[Position, bool]:
    """Give (position, rising): `one` beats `other` from the position on if rising, and else before it."""
    own, others = _entry(logs.of_weights, one.vertex), _entry(logs.of_weights, other.vertex)
    lead, gain = _subtract(own, others), _exactly(0.0)
    if min(own.high, others.high) > _LOG_OF_ZERO:
        if one.degree != other.degree:
            gap = _subtract(_entry(logs.of_sizes, other.degree), _entry(logs.of_sizes, one.degree))
            lead, gain = _add(lead, _multiply(line.alpha, gap)), _multiply(line.alpha_step, gap)
        if one.around != other.around:
            gap = _subtract(_log(other.around), _log(one.around))
            lead, gain = _add(lead, _multiply(line.beta, gap)), _add(gain, _multiply(line.beta_step, gap))
    level, wins_ties = abs(lead.high) < _NOISE, one.vertex < other.vertex
    if abs(gain.high) < _NOISE:
        return (-np.inf if (wins_ties if level else lead.high > 0) else np.inf, AT), True
    crossing = 0.0 if level else -_divide(lead, gain).high
    return (crossing, AT if wins_ties == (gain.high > 0) else AFTER), gain.high > 0


@helper
def _beats(logs: Logs, line: LineCoefficients, one: Contender, other: Contender, position: Position) -> bool:
    turn, rising = _overtakes(logs, line, one, other)
    return bool(rising == (turn <= position))


@helper
def _weight_around(
    starts: Ints, neighbours: Ints, weights: Floats, degree: NDArray[np.int32], vertex: int
) -> float:
    """Sum by Neumaier's compensation, so that equal sums are equal whatever the order of their terms."""
    total, error = weights[vertex], 0.0
    for edge in range(starts[vertex], starts[vertex + 1]):
        weight = weights[neighbours[edge]] * (degree[neighbours[edge]] != GONE)
        error += min(total, weight) - (total + weight - max(total, weight))
        total += weight
    return float(total + error)


@helper
def _delete(
    starts: Ints, neighbours: Ints, degree: NDArray[np.int32], pick: int, changed: Ints, listed: Bools
) -> tuple[int, int]:
    """Delete a pick and its neighbours. `changed` lists them, then the vertices whose degree fell."""
    changed[0], degree[pick], deleted = pick, GONE, 1
    for edge in range(starts[pick], starts[pick + 1]):
        if degree[neighbours[edge]] != GONE:
            changed[deleted], degree[neighbours[edge]] = neighbours[edge], GONE
            deleted += 1
    count = deleted
    for index in range(1, deleted):
        for edge in range(starts[changed[index]], starts[changed[index] + 1]):
            vertex = neighbours[edge]
            if degree[vertex] != GONE:
                degree[vertex] -= 1
                if not listed[vertex]:
                    changed[count], listed[vertex] = vertex, True
                    count += 1
    for index in range(deleted, count):
        listed[changed[index]] = False
    return deleted, count


@helper
def _parameters(line: LineCoefficients, t: float) -> tuple[float, float]:
    return line.alpha.high + t * line.alpha_step.high, line.beta.high + t * line.beta_step.high


@helper
def _uses_beta(line: LineCoefficients) -> bool:
    return line.beta.high != 0 or line.beta_step.high != 0


@helper
def _doubt(line: LineCoefficients, t: float) -> float:
    """Give a margin far above a log score's rounding error. No logarithm of a double exceeds 745."""
    return 1e-11 * (
        1
        + abs(line.alpha.high)
        + abs(line.beta.high)
        + t * (abs(line.alpha_step.high) + abs(line.beta_step.high))
    )


@kernel
def run(
    starts: Ints,
    neighbours: Ints,
    weights: Floats,
    logs: Logs,
    line: LineCoefficients,
    position: Position,
    order: Ints,
    stop: Bools,
) -> Iterator[int]:
    """Write the picks into `order`, and yield how many there are so far.

    In a tournament tree, each node holds the better of its children's vertices.
    """
    count = len(weights)
    alpha, beta = _parameters(line, position[0])
    doubt, uses_beta = _doubt(line, position[0]), _uses_beta(line)
    log_weight, log_degree = logs.of_weights[_HIGH], logs.of_sizes[_HIGH]
    degree, changed, listed = np.empty(count, np.int32), np.empty(count, np.int64), np.empty(count, np.bool_)
    score, around, winner = np.empty(count), np.empty(count), np.empty(2 * count, np.int64)
    for vertex in range(count):
        degree[vertex], around[vertex] = starts[vertex + 1] - starts[vertex], 1.0
        changed[vertex], listed[vertex] = vertex, False
        winner[vertex], winner[count + vertex] = GONE, GONE
    picks, changes, work = 0, count, 0
    while True:
        for index in range(changes):
            vertex = changed[index]
            best = GONE if degree[vertex] == GONE else vertex
            if best != GONE:
                score[vertex] = log_weight[vertex] - alpha * log_degree[degree[vertex]]
                if uses_beta and weights[vertex] > 0:
                    around[vertex] = _weight_around(starts, neighbours, weights, degree, vertex)
                    score[vertex] -= beta * math.log(around[vertex])
            node = count + vertex
            winner[node] = best
            while node > 1:
                rival, node = winner[node ^ 1], node >> 1
                if best == GONE or (rival != GONE and score[rival] > score[best] + doubt):
                    best = rival
                elif rival != GONE and score[rival] >= score[best] - doubt:
                    one, other = (
                        Contender(rival, np.int64(degree[rival]), around[rival]),
                        Contender(best, np.int64(degree[best]), around[best]),
                    )
                    work += 20
                    if _beats(logs, line, one, other, position):
                        best = rival
                if winner[node] == best and best != vertex:
                    break
                winner[node] = best
            work += 50 + starts[vertex + 1] - starts[vertex]
            if work > _WORK_BETWEEN_PAUSES:
                work = 0
                yield picks
                if stop[0]:
                    return
        if count == 0 or winner[1] == GONE:
            break
        order[picks] = winner[1]
        changes = _delete(starts, neighbours, degree, order[picks], changed, listed)[1]
        picks += 1
    yield picks


@helper
def _flip(bits: NDArray[np.uint64], row: int, vertex: int) -> None:
    bits[row, vertex >> 6] ^= np.uint64(1) << np.uint64(vertex & 63)


@helper
def _any(bits: NDArray[np.uint64], row: int) -> bool:
    seen = np.uint64(0)
    for word in range(bits.shape[1]):
        seen |= bits[row, word]
    return bool(seen)


@helper
def _contenders(
    logs: Logs,
    line: LineCoefficients,
    degree: NDArray[np.int32],
    log_around: Floats,
    ceilings: Floats,
    stretch: Range,
    part: Range,
    found: Ints,
    scores: Floats,
) -> int:
    """List the vertices that may lead somewhere in a part of the whole range of t, and count them.

    `ceilings` bounds the scores in each block of vertices at the two ends of the whole range, and so
    between them too. Most blocks are passed over on that bound; the others have it tightened.
    """
    log_weight, log_degree = logs.of_weights[_HIGH], logs.of_sizes[_HIGH]
    (alpha_low, beta_low), (alpha_high, beta_high) = (
        _parameters(line, stretch[0]),
        _parameters(line, stretch[1]),
    )
    width, doubt = max(stretch[1] - stretch[0], 1e-300), _doubt(line, stretch[1])
    near, far = (part[0] - stretch[0]) / width, (part[1] - stretch[0]) / width
    blocks, likeliest, highest = ceilings.shape[1], 0, -np.inf
    for block in range(blocks):
        ceiling = ceilings[0, block] + near * (ceilings[1, block] - ceilings[0, block])
        if ceiling > highest:
            likeliest, highest = block, ceiling
    count, lead_near, lead_far = 0, 2 * _LOG_OF_ZERO, 2 * _LOG_OF_ZERO
    for turn in range(-1, blocks):
        block = likeliest if turn < 0 else turn
        base, rise = ceilings[0, block] + doubt, ceilings[1, block] - ceilings[0, block]
        if (base + near * rise < lead_near and base + far * rise < lead_far) or turn == likeliest:
            continue
        top_low = top_high = 3 * _LOG_OF_ZERO
        for vertex in range(block * _BLOCK, min((block + 1) * _BLOCK, len(degree))):
            if degree[vertex] == GONE:
                continue
            low = log_weight[vertex] - alpha_low * log_degree[degree[vertex]]
            high = log_weight[vertex] - alpha_high * log_degree[degree[vertex]]
            if len(log_around):
                low, high = low - beta_low * log_around[vertex], high - beta_high * log_around[vertex]
            top_low, top_high = max(top_low, low), max(top_high, high)
            at_near, at_far = low + near * (high - low), low + far * (high - low)
            if at_near + doubt >= lead_near or at_far + doubt >= lead_far:
                if at_near > lead_near:
                    lead_near, lead_far = at_near, at_far
                found[count], scores[count, 0], scores[count, 1] = vertex, at_near, at_far
                count += 1
        ceilings[0, block], ceilings[1, block] = top_low, top_high
    kept = 0
    for index in range(count):
        if scores[index, 0] + doubt >= lead_near or scores[index, 1] + doubt >= lead_far:
            found[kept] = found[index]
            kept += 1
    return kept


class _Spans(NamedTuple):
    """Consecutive ranges of positions, each with the graph that remains there, in a slot of these arrays."""

    slots: Ints
    """The spans' slots from left to right, then the free ones."""
    ends: Floats
    remaining: Ints
    degrees: NDArray[np.int32]
    logs_around: Floats
    ceilings: Floats
    gone: NDArray[np.uint64]
    """The deleted vertices, as bits."""
    differences: NDArray[np.uint64]
    """How the picks differ from those of the span before, as bits."""


@helper
def _end(spans: _Spans, place: int) -> Position:
    return spans.ends[spans.slots[place], 0], spans.ends[spans.slots[place], 1]


@helper
def _reset(spans: _Spans, starts: Ints, end: Floats, changed: Ints, listed: Bools) -> None:
    """Make one span with the whole graph, and list every vertex as changed."""
    for slot in range(len(spans.slots)):
        spans.slots[slot] = slot
    for vertex in range(len(changed)):
        spans.degrees[0, vertex] = starts[vertex + 1] - starts[vertex]
        changed[vertex], listed[vertex] = vertex, False
        spans.ceilings[0, 0, vertex // _BLOCK] = spans.ceilings[0, 1, vertex // _BLOCK] = 3 * _LOG_OF_ZERO
        spans.gone[0, vertex >> 6] = spans.differences[0, vertex >> 6] = 0
    spans.remaining[0], spans.ends[0, 0], spans.ends[0, 1] = len(changed), end[0], end[1]


@helper
def _remove(spans: _Spans, place: int, span_count: int, changed: Ints, deleted: int, changes: int) -> None:
    """Note what a pick deleted. A vertex left alone is picked too, since its turn is immaterial."""
    slot = spans.slots[place]
    for index in range(changes):
        vertex = changed[index]
        if index < deleted or spans.degrees[slot, vertex] == 0:
            spans.degrees[slot, vertex] = GONE
            spans.remaining[slot] -= 1
            _flip(spans.gone, slot, vertex)
            if index == 0 or index >= deleted:
                for affected in range(place, min(place + 2, span_count)):
                    _flip(spans.differences, spans.slots[affected], vertex)


@helper
def _rescore(
    graph: Adjacency,
    logs: Logs,
    line: LineCoefficients,
    stretch: Range,
    spans: _Spans,
    slot: int,
    changed: Ints,
) -> int:
    """Raise the ceilings over vertices whose neighbourhoods have changed. Gives the work done."""
    (starts, neighbours, weights), degree, ceilings = graph, spans.degrees[slot], spans.ceilings[slot]
    work = 0
    for vertex in changed:
        if degree[vertex] == GONE:
            continue
        log_around = 0.0
        if spans.logs_around.shape[1]:
            if weights[vertex] > 0:
                log_around = math.log(_weight_around(starts, neighbours, weights, degree, vertex))
            spans.logs_around[slot, vertex] = log_around
            work += 5 * (starts[vertex + 1] - starts[vertex])
        for side in range(2):
            alpha, beta = _parameters(line, stretch[side])
            score = (
                logs.of_weights[_HIGH, vertex]
                - alpha * logs.of_sizes[_HIGH, degree[vertex]]
                - beta * log_around
            )
            ceilings[side, vertex // _BLOCK] = max(ceilings[side, vertex // _BLOCK], score)
    return work


@helper
def _merge(spans: _Spans, left: int, span_count: int) -> int:
    """If a span and the next have the same graph left, join them and give the slot that is freed, or GONE."""
    slot, following = spans.slots[left], spans.slots[left + 1]
    if spans.remaining[slot] != spans.remaining[following]:
        return GONE
    for word in range(spans.gone.shape[1]):
        if spans.gone[slot, word] != spans.gone[following, word]:
            return GONE
    spans.ends[slot, 0], spans.ends[slot, 1] = spans.ends[following, 0], spans.ends[following, 1]
    for index in range(left + 1, span_count - 1):
        spans.slots[index] = spans.slots[index + 1]
    spans.slots[span_count - 1] = following
    return int(following)


@helper
def _split(spans: _Spans, place: int, span_count: int, at: Position) -> None:
    slot, copy = spans.slots[place], spans.slots[span_count]
    for index in range(span_count, place + 1, -1):
        spans.slots[index] = spans.slots[index - 1]
    spans.slots[place + 1] = copy
    for vertex in range(spans.degrees.shape[1]):
        spans.degrees[copy, vertex] = spans.degrees[slot, vertex]
    for vertex in range(spans.logs_around.shape[1]):
        spans.logs_around[copy, vertex] = spans.logs_around[slot, vertex]
    for side in range(2):
        for block in range(spans.ceilings.shape[2]):
            spans.ceilings[copy, side, block] = spans.ceilings[slot, side, block]
        spans.ends[copy, side], spans.ends[slot, side] = spans.ends[slot, side], at[side]
    for word in range(spans.gone.shape[1]):
        spans.gone[copy, word], spans.differences[copy, word] = spans.gone[slot, word], 0
    spans.remaining[copy] = spans.remaining[slot]


@helper
def _fullest(spans: _Spans, span_count: int) -> int:
    place = 0
    for index in range(span_count):
        if spans.remaining[spans.slots[index]] > spans.remaining[spans.slots[place]]:
            place = index
    return place


@helper
def _lead(
    graph: Adjacency,
    logs: Logs,
    line: LineCoefficients,
    degree: NDArray[np.int32],
    rivals: Ints,
    first: Position,
    last: Position,
) -> tuple[int, Position]:
    """Which of the rivals leads at the first position, and until where."""
    count, leader = len(rivals), Contender(rivals[0], np.int64(0), 1.0)
    # Once round to find the leader, and once more to see who overtakes it.
    for index in range(2 * count if count > 1 else 0):
        vertex = rivals[index if index < count else index - count]
        around = (
            _weight_around(graph.starts, graph.neighbours, graph.weights, degree, vertex)
            if _uses_beta(line)
            else 1.0
        )
        rival = Contender(vertex, np.int64(degree[vertex]), around)
        turn, rising = _overtakes(logs, line, rival, leader) if index else (first, True)
        if index < count and rising == (turn <= first):
            leader = rival
        elif index >= count and rising and first < turn < last:
            last = turn
        elif index >= count and rising == (turn <= first) and first[1] == AT:
            # Crossings that are merely rounded to one double can beat each other in a circle there.
            last = (first[0], AFTER)
    return leader.vertex, last


# Typed, since the literals that they start from would have their callees compiled twice.
@kernel_with(
    error_model="numpy",
    locals={"span_count": int64, "place": int64, "deleted": int64},
)
def sweep(
    starts: Ints,
    neighbours: Ints,
    weights: Floats,
    logs: Logs,
    line: LineCoefficients,
    begin: Position,
    end: Floats,
    capacity: int,
    stop: Bools,
) -> Iterator[tuple[Position, NDArray[np.uint64]]]:
    """Run the rule at every position from `begin` up to `end`, and yield (position, vertices as bits).

    The set at a position is the exclusive or of all that is yielded up to there. This is a parametric
    sweep that shares subproblems. The range is held as spans, each with its remaining graph. A span splits
    where its next pick changes, and neighbours merge when they have the same graph left. The fullest graph
    goes first, so that none runs past a merger. With more than `capacity` spans the last is given up,
    and `end` moves down to show it.
    """
    graph, count, stretch = Adjacency(starts, neighbours, weights), len(weights), (begin[0], end[0])
    slots, words, uses_beta = capacity + 1, (count + 63) // 64, _uses_beta(line)
    spans = _Spans(
        np.empty(slots, np.int64),
        np.empty((slots, 2)),
        np.empty(slots, np.int64),
        np.empty((slots, count), np.int32),
        np.empty((slots, count if uses_beta else 0)),
        np.empty((slots, 2, (count + _BLOCK - 1) // _BLOCK)),
        np.empty((slots, words), np.uint64),
        np.empty((slots, words), np.uint64),
    )
    changed, listed, found = np.empty(count, np.int64), np.empty(count, np.bool_), np.empty(count, np.int64)
    scores = np.empty((count, 2))
    _reset(spans, starts, end, changed, listed)
    span_count, place, deleted, changes, work = 1, 0, 0, count, 0
    while True:
        _remove(spans, place, span_count, changed, deleted, changes)
        work += _rescore(graph, logs, line, stretch, spans, spans.slots[place], changed[deleted:changes])
        for left in range(min(place, span_count - 2), max(place - 2, -1), -1):
            seam, freed = _end(spans, left), _merge(spans, left, span_count)
            if freed != GONE:
                span_count -= 1
                if _any(spans.differences, freed):
                    yield seam, spans.differences[freed]

        place = _fullest(spans, span_count)
        slot = spans.slots[place]
        if spans.remaining[slot] == 0:
            break
        first, limit, degree = (
            _end(spans, place - 1) if place else begin,
            _end(spans, place),
            spans.degrees[slot],
        )
        logs_around, ceilings, part = spans.logs_around[slot], spans.ceilings[slot], (first[0], limit[0])
        rivals = _contenders(logs, line, degree, logs_around, ceilings, stretch, part, found, scores)
        leader, last = _lead(graph, logs, line, degree, found[:rivals], first, limit)
        if last < limit:
            _split(spans, place, span_count, last)
            span_count = min(span_count + 1, capacity)
            end[0], end[1] = _end(spans, span_count - 1)

        deleted, changes = _delete(starts, neighbours, degree, leader, changed, listed)
        work += 100 + count // 16 + 20 * changes + (500 if uses_beta else 20) * rivals
        if work > _WORK_BETWEEN_PAUSES:
            work = 0
            yield begin, spans.gone[0, :0]
            if stop[0]:
                return
    yield begin, spans.differences[0]
