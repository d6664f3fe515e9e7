"""Instances of every shape, and answers that do not come from the solver."""

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from engine.instances import Costs
from engine.matching import Duals, DualSeries


def optimum(matrix, maximize=False):
    matrix = np.where(np.isinf(matrix), -np.inf if maximize else np.inf, matrix)
    return matrix[linear_sum_assignment(matrix, maximize)].sum()


def as_sparse(matrix):
    rows, columns = np.nonzero(np.isfinite(matrix))
    return Costs.sparse(matrix.shape, rows, columns, matrix[rows, columns])


def random_matrix(random, shape, kind, forbidden=0.0):
    """A feasible matrix: one matching of the smaller side is never forbidden."""
    matrix = {
        "ties": lambda: random.integers(0, 4, shape).astype(float),
        "whole": lambda: random.integers(-1000, 1000, shape).astype(float),
        "real": lambda: random.normal(0, 1, shape) * 10.0 ** random.integers(-12, 12),
        "tenths": lambda: random.integers(0, 8, shape) / 10,
    }[kind]()
    kept = random.permutation(np.eye(*shape, dtype=bool))
    matrix[(random.random(shape) < forbidden) & ~kept] = np.inf
    return matrix


@st.composite
def cases(draw, largest=12):
    """A matrix, the instance made of it, whether to maximise, and a prediction of any quality or None."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    height = draw(st.integers(1, largest))
    shape = (height, height if draw(st.booleans()) else draw(st.integers(1, largest)))
    kind = draw(st.sampled_from(["ties", "whole", "real", "tenths"]))
    matrix = random_matrix(random, shape, kind, draw(st.sampled_from([0, 0.3, 0.9])))
    costs = as_sparse(matrix) if draw(st.booleans()) else Costs.dense(matrix)
    size = draw(st.sampled_from([None, 0, 0.3, 1, 100, 1e200]))
    start = None
    if size is not None:
        start = random.normal(0, size * np.abs(matrix[np.isfinite(matrix)]).max(), sum(shape))
        start[random.random(len(start)) < draw(st.sampled_from([0, 0.4]))] = np.nan
    return matrix, costs, draw(st.booleans()), start


def assert_certified(matrix, solution, maximize=False):
    sign = -1 if maximize else 1
    allowed = np.isfinite(matrix)
    tolerance = 0 if solution.integral else 1e-10 * np.abs(matrix[allowed]).max()
    rows, columns = solution.pairs.T
    u, v = solution.row_duals, solution.column_duals
    assert len(set(rows)) == len(set(columns)) == len(rows) == min(matrix.shape)
    for total in solution.cost, matrix[rows, columns].sum(), u.sum() + v.sum():
        assert abs(total - optimum(matrix, maximize)) <= tolerance * len(rows)
    assert (sign * (matrix - u[:, None] - v))[allowed].min() >= -tolerance
    if len(u) != len(v):
        assert (sign * max(u, v, key=len)).max() <= 0


def series_of(table):
    """From a row for each round, with NaN for a dual that the round lacks."""
    rounds, places = np.nonzero(~np.isnan(table))
    starts = np.searchsorted(rounds, np.arange(len(table) + 1))
    return DualSeries(
        Duals(np.zeros(table.shape[1]), np.zeros(0)), starts, places.copy(), table[rounds, places]
    )
