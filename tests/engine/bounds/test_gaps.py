import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.bounds import classes, gaps
from engine.bounds.gaps import Spread, WorstCase
from engine.bounds.growth import Count, Structure

DELTA = 0.05


def close(value):
    return pytest.approx(value, abs=1e-12)


def test_pseudo_dimension_bound():
    assert gaps.by_pseudo_dimension(29, 1000, DELTA) == close(0.556120057864)
    assert gaps.instances_for(lambda m: gaps.by_pseudo_dimension(29, m, DELTA), 0.1) == 55_911
    assert gaps.by_pseudo_dimension(29, 28, DELTA) == math.inf


def test_counting_bound():
    assert gaps.by_counting(classes.mwis(100), 1000, DELTA) == close(0.261679841836)
    assert WorstCase(classes.mwis(100)).instances(0.1, DELTA) == 7323


def test_counting_needs_constant_pieces():
    assert gaps.by_counting(classes.duals(10), 1000, DELTA) == math.inf
    assert WorstCase(classes.duals(10)).name(10, DELTA) == "pseudo-dimension"


def test_measured_bound():
    assert gaps.by_measuring(Spread(500, 0.5), 200, DELTA) == close(0.331626908675)
    assert gaps.by_measuring(Spread(500, 5.0), 200, DELTA, limit=10) == close(0.331626908675)


def test_held_out_bounds():
    assert gaps.instances_for(lambda m: gaps.hoeffding(m, DELTA), 0.1) == 185
    assert gaps.bernstein(0.0025, 200, DELTA) == close(0.061847192202)


def test_online_to_batch():
    assert gaps.instances_for(lambda rounds: 2 * 10 * gaps.online_to_batch(rounds, DELTA), 1) == 3476


@given(st.integers(0, 3), st.integers(0, 3), st.integers(0, 50), st.floats(0.6, 3))
def test_the_sample_size_is_the_fewest(pieces, boundaries, k, target):
    worst = WorstCase(Structure(pieces, boundaries, Count.of(k)))
    needed = worst.instances(target, DELTA)
    assert worst.gap(needed, DELTA) <= target
    assert all(worst.gap(fewer, DELTA) > target for fewer in range(1, needed))


def test_spread_counts_distinct_vectors():
    assert Spread.of(np.array([[0.0, 0], [0, 0], [6, 8]])) == Spread(2, 5.0)
