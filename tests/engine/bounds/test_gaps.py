import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq

from engine.bounds import classes, gaps
from engine.bounds.gaps import Spread, WorstCase
from engine.bounds.growth import Count, Structure

DELTA = 0.05


def close(value):
    return pytest.approx(value, abs=1e-12)


def massart_mcdiarmid(log_vectors, m):
    """Twice Massart's bound for so many vectors in [0, 1]ᵐ, plus McDiarmid's term."""
    return math.sqrt(2 * log_vectors / m) + hoeffding(m)


def hoeffding(m, delta=DELTA):
    """The gap at which Hoeffding's two tails, 2·exp(−2m·gap²), add up to δ."""
    return brentq(lambda gap: 2 * math.exp(-2 * m * gap**2) - delta, 0, 9, xtol=1e-15)


def is_fewest(m, gap, target):
    return gap(m) <= target < gap(m - 1)


def test_pseudo_dimension_bound():
    def sauer(m):
        return massart_mcdiarmid(29 * math.log(math.e * m / 29), m)

    assert gaps.by_pseudo_dimension(29, 1000, DELTA) == close(sauer(1000))
    assert is_fewest(gaps.instances_for(lambda m: gaps.by_pseudo_dimension(29, m, DELTA), 0.1), sauer, 0.1)
    assert gaps.by_pseudo_dimension(29, 28, DELTA) == math.inf


def test_counting_bound():
    def cut_line(m):
        """Each instance cuts the line once for every two vertices and two of their degrees."""
        return massart_mcdiarmid(math.log(1 + m * math.comb(100, 2) ** 2), m)

    assert gaps.by_counting(classes.mwis(100), 1000, DELTA) == close(cut_line(1000))
    assert is_fewest(WorstCase(classes.mwis(100)).instances(0.1, DELTA), cut_line, 0.1)


def test_counting_needs_constant_pieces():
    assert gaps.by_counting(classes.duals(10), 1000, DELTA) == math.inf
    assert WorstCase(classes.duals(10)).name(10, DELTA) == "pseudo-dimension"


def test_measured_bound():
    """Massart's lemma for 500 vectors within 0.5 of a centre, and McDiarmid three times at δ/2."""
    expected = 2 * 0.5 * math.sqrt(2 * math.log(500)) / 200 + 3 * hoeffding(200, DELTA / 2)
    assert gaps.by_spread(Spread(500, 0.5), 200, DELTA) == close(expected)
    assert gaps.by_spread(Spread(500, 5.0), 200, DELTA, limit=10) == close(expected)


def test_held_out_bounds():
    assert is_fewest(gaps.instances_for(lambda m: gaps.hoeffding(m, DELTA), 0.1), hoeffding, 0.1)
    # Maurer and Pontil's one-sided bound has ln(2/δ), and each side gets δ/2.
    log = math.log(2 / (DELTA / 2))
    assert gaps.bernstein(0.0025, 200, DELTA) == close(
        math.sqrt(2 * 0.0025 * log / 200) + 7 * log / (3 * 199)
    )


def test_online_to_batch():
    def excess(rounds):
        """The regret Bn√T a round, and Azuma's inequality for losses in [0, 2Bn], with Bn = 10."""
        return 10 / math.sqrt(rounds) + 20 * math.sqrt(2 * math.log(1 / DELTA) / rounds)

    assert is_fewest(
        gaps.instances_for(lambda rounds: 20 * gaps.online_to_batch(rounds, DELTA), 1), excess, 1
    )


@given(st.integers(0, 3), st.integers(0, 3), st.integers(0, 50), st.floats(0.6, 3))
def test_the_sample_size_is_the_fewest(pieces, boundaries, k, target):
    worst = WorstCase(Structure(pieces, boundaries, Count.of(k)))
    needed = worst.instances(target, DELTA)
    assert worst.gap(needed, DELTA) <= target
    assert all(worst.gap(fewer, DELTA) > target for fewer in range(1, needed))


def test_spread_counts_distinct_vectors():
    assert Spread.of(np.array([[0.0, 0], [0, 0], [6, 8]])) == Spread(2, 5.0)
