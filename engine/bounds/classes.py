"""The numbers d_F, d_G and k of each class of algorithms, and the looser ones that the lecture uses."""

import math

import numpy as np

from engine.bounds.growth import EXACT_BITS, LN2, Count, Structure, first_where, log_binomial
from engine.errors import InputError

_MOST_VERTICES_IN_A_PLANE = 10**10
"""Beyond this, the logarithm of k would no longer give its leading digits."""


def _power(base: int, exponent: int) -> Count:
    """Return base to the power of exponent, by its logarithm if it is too long to write out."""
    log = exponent * math.log(base)
    return Count.of(base**exponent) if log < EXACT_BITS * LN2 else Count(log)


def largest_degree(vertices: int, degree: int | None = None) -> int:
    """Return the largest degree that so many vertices, and a stated limit on it, allow."""
    most = max(vertices - 1, 0)
    return most if degree is None else min(degree, most)


def mwis(vertices: int, degree: int | None = None, parameters: int = 1) -> Structure:
    """Return the structure of greedy MWIS in α, or in (α, β), up to this many vertices and this degree.

    A boundary compares two vertices: by their current degrees in α, and with β by which of their
    neighbours remain.
    """
    if parameters > 1 and vertices > _MOST_VERTICES_IN_A_PLANE:
        raise InputError("With two parameters, the number of vertices must be at most 10¹⁰.")
    degree = largest_degree(vertices, degree)
    states = Count.of(math.comb(degree + 1, 2)) if parameters == 1 else _power(4, degree)
    return Structure(0, parameters, Count.of(vertices).pairs().times(states))


def mwis_in_lecture(vertices: int, parameters: int = 1) -> Structure:
    """Return the lecture's version: any degree, d_F = 1 for constants, and d_G = 3 for half-planes."""
    return Structure(1, 1 if parameters == 1 else 3, mwis(vertices, None, parameters).boundaries)


def alignment_count(first: int, second: int) -> Count:
    """Count the alignments of lengths m and n: the Delannoy number, the sum of C(m, i)·C(n, i)·2^i."""
    shorter = min(first, second)
    # Only the terms within a few √m of the largest matter, and each follows from the last by a ratio.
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
    """Return the structure of alignment up to these lengths. Any two alignments tie on one hyperplane."""
    return Structure(0, weights, alignment_count(first, second).pairs())


def alignment_count_in_lecture(first: int, second: int) -> Count:
    """Return the lecture's count, m(m + n)^m for m ≤ n. At m = 1 this is too few."""
    shorter = min(first, second)
    return Count.of(shorter).times(_power(first + second, shorter))


def alignment_in_lecture(first: int, second: int, weights: int) -> Structure:
    """Return the lecture's version: its count of alignments squared, d_F = 1 and d_G = d + 1."""
    alignments = alignment_count_in_lecture(first, second)
    return Structure(1, weights + 1, alignments.times(alignments))


def duals(count: int) -> Structure:
    """Return the structure of the ℓ1 loss on duals, which is linear between one hyperplane for each."""
    return Structure(count, count, Count.of(count))


def duals_in_lecture(count: int) -> Structure:
    """Return the lecture's version, with n + 1 for linear functions and for half-spaces."""
    return Structure(count + 1, count + 1, Count.of(count))
