import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from engine import matching
from engine.instances import Costs
from tests.engine.matching.helpers import as_sparse


@settings(max_examples=200)
@given(st.integers(0, 2**32), st.booleans(), st.booleans(), st.booleans())
def test_an_infeasible_instance_has_a_violator_and_a_cheapest_largest_matching(seed, sparse, maximize, warm):
    random = np.random.default_rng(seed)
    matrix = random.integers(-9, 10, random.integers(1, 9, 2)).astype(float)
    allowed = random.random(matrix.shape) < 0.3
    matrix[~allowed] = np.inf
    costs = as_sparse(matrix) if sparse else matrix

    penalised = linear_sum_assignment(np.where(allowed, -matrix if maximize else matrix, 1000))
    best = matrix[penalised][allowed[penalised]]
    largest = matching.cheapest_largest(costs, maximize=maximize)
    assert (len(largest.pairs), largest.cost) == (len(best), best.sum())
    assert all(len(set(side)) == len(best) for side in largest.pairs.T)

    if len(best) < min(matrix.shape):
        start = random.normal(0, 9, sum(matrix.shape)) if warm else None
        with pytest.raises(matching.Infeasible) as raised:
            matching.solve(costs, start, maximize=maximize, hungarian=True)
        violator = raised.value.violator
        own = allowed if violator.side == "row" else allowed.T
        assert len(own) == min(matrix.shape)
        assert np.flatnonzero(own[violator.vertices].any(axis=0)).tolist() == violator.neighbours.tolist()
        assert len(violator.neighbours) < len(violator.vertices)


def test_the_message_names_the_smaller_violator():
    costs = Costs.dense([[1, 2, np.inf]] * 3, ("a", "b", "c"), ("x", "y", "z"))
    with pytest.raises(matching.Infeasible, match="column “z” has no allowed pair"):
        matching.solve(costs)
