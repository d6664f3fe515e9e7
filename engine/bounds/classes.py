"""The piecewise structure of each class of algorithms: tight, and as the lecture counts it."""

import math

import numpy as np

from engine.bounds.growth import EXACT_BITS, LN2, Count, Structure, first_where, log_binomial


def _power(base: int, exponent: int) -> Count:
    log = exponent * math.log(base)
    return Count.of(base**exponent) if log < EXACT_BITS * LN2 else Count(log)


def mwis(vertices: int, degree: int | None = None, parameters: int = 1) -> Structure:
    """Greedy MWIS in α, or in (α, β), on graphs with at most so many vertices and this largest degree.

    A boundary compares two vertices: by their current degrees in α, and with β by which of their
    neighbours remain.
    """
    most = max(vertices - 1, 0)
    degree = most if degree is None else min(degree, most)
    states = Count.of(math.comb(degree + 1, 2)) if parameters == 1 else _power(4, degree)
    return Structure(0, parameters, Count.of(vertices).pairs().times(states))


def mwis_in_lecture(vertices: int, parameters: int = 1) -> Structure:
    """No use of the degree, d_F = 1 for constants, and d_G = 3 for half-planes."""
    return Structure(1, 1 if parameters == 1 else 3, mwis(vertices, None, parameters).boundaries)


def alignment_count(first: int, second: int) -> Count:
    """The Delannoy number, the sum of C(m, i)·C(n, i)·2^i: the alignments of lengths m and n."""
    shorter = min(first, second)
    peak = first_where(lambda i: i > shorter or 2 * (first - i + 1) * (second - i + 1) < i * i) - 1
    reach = 8 * math.isqrt(shorter) + 60
    start = max(peak - reach, 0)
    steps = np.arange(start, min(peak + reach, shorter), dtype=np.float64)
    ratios = np.log(2 * (first - steps) * (second - steps) / (steps + 1) ** 2)
    log = log_binomial(first, start) + log_binomial(second, start) + start * LN2
    log += float(np.logaddexp.reduce(np.cumsum(ratios), initial=0.0))
    if log >= EXACT_BITS * LN2:
        return Count(log)
    return Count.of(sum(math.comb(first, i) * math.comb(second, i) << i for i in range(shorter + 1)))


def alignment(first: int, second: int, weights: int) -> Structure:
    """Alignment of sequences of at most these lengths. Any two alignments tie on one hyperplane."""
    return Structure(0, weights, alignment_count(first, second).pairs())


def alignment_count_in_lecture(first: int, second: int) -> Count:
    """m(m + n)^m for m ≤ n. At m = 1 this is too few."""
    shorter = min(first, second)
    return Count.of(shorter).times(_power(first + second, shorter))


def alignment_in_lecture(first: int, second: int, weights: int) -> Structure:
    alignments = alignment_count_in_lecture(first, second)
    return Structure(1, weights + 1, alignments.times(alignments))


def duals(count: int) -> Structure:
    """The ℓ1 distance to a vector of `count` duals: linear between one hyperplane a coordinate."""
    return Structure(count, count, Count.of(count))


def duals_in_lecture(count: int) -> Structure:
    return Structure(count + 1, count + 1, Count.of(count))
