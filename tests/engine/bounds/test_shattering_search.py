from itertools import combinations, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.bounds import shattering_search as search


def pattern_count(table, columns, thresholds):
    return len({tuple(row) for row in table[:, list(columns)] > np.array(thresholds)})


def by_brute_force(table):
    return max(
        size
        for size in range(table.shape[1] + 1)
        for columns in combinations(range(table.shape[1]), size)
        for thresholds in product([0.5, 1.5], repeat=size)
        if pattern_count(table, columns, thresholds) == 2**size
    )


@given(st.integers(0, 10**6), st.integers(1, 40), st.integers(1, 5))
def test_it_finds_a_largest_set(seed, rows, columns):
    table = np.random.default_rng(seed).integers(0, 3, (rows, columns)).astype(float)
    found = search.largest_shattered(table)
    assert found.largest
    assert len(found.columns) == by_brute_force(table)
    assert pattern_count(table, found.columns, found.thresholds) == 2 ** len(found.columns)


def test_rounding_is_no_difference():
    assert search.largest_shattered(np.array([[0.1 + 0.2], [0.3]])).columns == ()


def test_a_search_cut_short_does_not_claim_the_largest(monkeypatch):
    monkeypatch.setattr(search, "BUDGET", 400_000)
    table = np.random.default_rng(0).random((300, 20))
    found = search.largest_shattered(table)
    assert not found.largest
    assert pattern_count(table, found.columns, found.thresholds) == 2 ** len(found.columns) > 8
