"""Comparing the scores of two vertices exactly, along a line (α, β) = origin + t·direction.

A log score is linear in t. The kernels settle clear comparisons in doubles. For the rest, the t at which
two scores cross is computed to about 30 digits and rounded once, so that crossings that are equal as real
numbers are equal as doubles.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.compiling import helper
from engine.mwis.kernels.double_double import (
    LOG_OF_ZERO,
    DoubleDouble,
    add,
    divide,
    entry,
    from_double,
    log,
    multiply,
    subtract,
)

Position = tuple[float, float]
"""(t, AT) or (t, AFTER). They sort as tuples, so the range from the one to the other is the point t."""
AT, AFTER = 0.0, 1.0

WORK_BETWEEN_PAUSES = 2_000_000
"""In units of about a nanosecond."""

_ZERO_TOLERANCE = 1e-27
_FINEST_STEP = 2.0**-70
"""Near t = 0, doubles lie closer than a crossing is known, so it is rounded up to a multiple of this."""


class Line(NamedTuple):
    """α and β at t = 0, and their changes for each unit of t."""

    alpha: DoubleDouble
    beta: DoubleDouble
    alpha_step: DoubleDouble
    beta_step: DoubleDouble


class Logs(NamedTuple):
    """Logarithms as double-doubles: of each vertex's weight, and of 0, 1, ... up to the largest size."""

    of_weights: Floats
    of_sizes: Floats
    rounds_to_ties: bool
    """Whether the double nearest to a crossing stands for it, and so is a tie. Else it lies to one side."""


class Candidate(NamedTuple):
    """A vertex with the terms of its score in the graph that remains."""

    vertex: int
    size: int
    """Its degree plus 1."""
    neighbourhood_weight: float
    """Any constant will do on a line with β = 0."""


@helper
def parameters_at(line: Line, t: float) -> tuple[float, float]:
    """Return α and β as doubles."""
    return line.alpha.high + t * line.alpha_step.high, line.beta.high + t * line.beta_step.high


@helper
def uses_beta(line: Line) -> bool:
    return line.beta.high != 0 or line.beta_step.high != 0


@helper
def error_margin(line: Line, t: float) -> float:
    """Return a margin far above a log score's rounding error. No logarithm of a double exceeds 745."""
    step = abs(line.alpha_step.high) + abs(line.beta_step.high)
    return 1e-11 * (1 + abs(line.alpha.high) + abs(line.beta.high) + t * step)


@helper
def crossing(logs: Logs, line: Line, one: Candidate, other: Candidate) -> tuple[Position, bool]:
    """Return (position, rising): `one` beats `other` from the position on if rising, and else before it.

    The lower vertex wins a tie. Scores that never cross give an infinite position.
    """
    own_log, other_log = entry(logs.of_weights, one.vertex), entry(logs.of_weights, other.vertex)
    if one.size == other.size and one.neighbourhood_weight == other.neighbourhood_weight:
        always_wins = (own_log.high, own_log.low, other.vertex) > (other_log.high, other_log.low, one.vertex)
        return (-np.inf if always_wins else np.inf, AT), True
    lead, slope = subtract(own_log, other_log), from_double(0.0)
    if min(own_log.high, other_log.high) > LOG_OF_ZERO:
        if one.size != other.size:
            gap = subtract(entry(logs.of_sizes, other.size), entry(logs.of_sizes, one.size))
            lead, slope = add(lead, multiply(line.alpha, gap)), multiply(line.alpha_step, gap)
        if one.neighbourhood_weight != other.neighbourhood_weight:
            gap = subtract(log(other.neighbourhood_weight), log(one.neighbourhood_weight))
            lead, slope = add(lead, multiply(line.beta, gap)), add(slope, multiply(line.beta_step, gap))
    tied_at_zero, wins_ties = abs(lead.high) < _ZERO_TOLERANCE, one.vertex < other.vertex
    if abs(slope.high) < _ZERO_TOLERANCE:
        always_wins = wins_ties if tied_at_zero else lead.high > 0
        return (-np.inf if always_wins else np.inf, AT), True
    root, rising = from_double(0.0) if tied_at_zero else divide(lead, slope), slope.high > 0
    if 0 < abs(root.high) < _FINEST_STEP * 2.0**52 and not logs.rounds_to_ties:
        steps = -np.floor(root.high / _FINEST_STEP)
        return (steps * _FINEST_STEP if steps > 0 else -_FINEST_STEP, AT), rising
    is_tie = logs.rounds_to_ties or abs(root.low * slope.high) < _ZERO_TOLERANCE
    has_crossed = wins_ties == rising if is_tie else root.low > 0
    return (0.0 - root.high, AT if has_crossed else AFTER), rising


@helper
def beats(logs: Logs, line: Line, one: Candidate, other: Candidate, position: Position) -> bool:
    """Return whether the rule prefers `one` to `other` at a position."""
    start, rising = crossing(logs, line, one, other)
    return bool(rising == (start <= position))
