"""A drop-in replacement for `scipy.optimize.linear_sum_assignment`."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Ints
from engine.compiling import should_compile
from engine.errors import InputError
from engine.instances import Costs
from engine.matching.certificate import matched_pairs
from engine.matching.problem import normalise
from engine.matching.solver import AUCTION_FROM_SIDE, fastest_method
from engine.work import INLINE

_WIDEST_RATIO = 1000


@cache
def _scipy_solver() -> Callable[[ArrayLike, bool], tuple[Ints, Ints]]:
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment  # type: ignore[no-any-return]


def linear_sum_assignment(cost_matrix: ArrayLike, maximize: bool = False) -> tuple[Ints, Ints]:
    """Solve an assignment problem as SciPy's function of this name does, but faster on large matrices.

    `cost_matrix` is a 2-D array, in which inf forbids a pair, or -inf if `maximize` is true. Return the
    matched rows in rising order, and their columns. Among equally cheap matchings the choice may differ from
    SciPy's. Invalid or infeasible costs raise SciPy's `ValueError`.

    >>> linear_sum_assignment([[4, 1], [2, 6]])
    (array([0, 1]), array([1, 0]))
    """
    matrix = np.asarray(cost_matrix)
    if matrix.size >= AUCTION_FROM_SIDE**2 and (pairs := _own_pairs(matrix, bool(maximize))) is not None:
        return pairs[:, 0].copy(), pairs[:, 1].copy()
    return _scipy_solver()(cost_matrix, maximize)


def _own_pairs(matrix: np.ndarray, maximize: bool) -> Ints | None:
    """Return the optimal pairs, or None for a matrix that SciPy solves as fast, or has an error for."""
    if matrix.ndim != 2 or min(matrix.shape) < AUCTION_FROM_SIDE or not np.can_cast(matrix.dtype, np.float64):
        return None
    # SciPy has solved a few matrices by the time numba would be loaded.
    if not should_compile(matrix.size / 3):
        return None
    if maximize and not matrix.max() < np.inf:
        return None
    try:
        problem = normalise(Costs.dense(matrix), maximize, INLINE)
        state, _ = fastest_method(problem, None, INLINE)
    except InputError:
        return None
    pairs = matched_pairs(state, problem.transposed)
    # Duals that dwarf the costs paid may have rounded away the digits that decide.
    paid = float(np.abs(matrix[pairs[:, 0], pairs[:, 1]], dtype=float).max())
    is_precise = problem.graph.dtype.kind == "i" or -state.column_duals.min() <= _WIDEST_RATIO * paid
    return pairs if is_precise and not problem.has_huge_costs else None
