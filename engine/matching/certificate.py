"""Turning a finished run into a solution: canonical duals, checked against the costs as given."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.instances import WHOLE_LIMIT, Costs
from engine.matching.costs import costs_at, round_off, total
from engine.matching.duals import Duals, near_tight_edges
from engine.matching.problem import Problem
from engine.matching.scaling import exact_pairs
from engine.matching.solution import Solution
from engine.matching.state import FREE, State
from engine.work import Work

RELATIVE_TOLERANCE = 1e-11
"""On real costs, a slack counts as 0 within this share of the largest dual."""
_WIDEST_RATIO = 1e8
"""Duals so many times the smallest cost leave too few of its digits to decide by."""


def matched_pairs(state: State, transposed: bool) -> Ints:
    """Return a state's matching as the instance's [row, column] pairs, by rising row."""
    columns = np.flatnonzero((state.row_of != FREE) & (state.row_of != len(state.row_duals) - 1))
    rows = state.row_of[columns]
    return (
        np.column_stack([columns, rows]) if transposed else np.column_stack([rows, columns])[rows.argsort()]
    )


def certify(
    problem: Problem, state: State, scans: int, solve: Callable[[Costs], Solution], work: Work
) -> Solution | None:
    """Return a finished run as a solution, or None if its canonical duals are not feasible.

    `solve` is called on whole costs, where doubles cannot tell which matching is the cheapest.
    """
    costs, (height, width) = problem.costs, problem.graph.shape
    pairs = matched_pairs(state, problem.transposed)
    rows, columns = pairs.T[::-1] if problem.transposed else pairs.T
    paid = costs_at(costs, *pairs.T)
    column_duals, row_duals = _greatest_column_duals(problem, state), np.empty(height)
    if height == width:
        column_duals -= np.partition(column_duals, (width - 1) // 2)[(width - 1) // 2]
    # Matched edges are tight and unmatched columns are at 0, so the duals add up to the cost.
    row_duals[rows] = (-paid if problem.maximize else paid) - column_duals[columns]

    scale, integral = max(np.abs(row_duals).max(), np.abs(column_duals).max()), problem.range.integral
    exact = integral and scale <= WHOLE_LIMIT / 2
    tolerance = 0.0 if exact else float(RELATIVE_TOLERANCE * scale)
    # A copy in a narrow type has exactly the given costs less `base`, and is quicker to read.
    checked = problem.original if problem.graph.dtype.kind == "f" else problem.graph
    with np.errstate(over="ignore"):
        minima = checked.row_minima(column_duals.astype(checked.dtype), work) + problem.base
        violation = max((row_duals - minima).max(), 0.0)
    if not violation <= tolerance:
        return None
    if costs.rounded and 4 * scale >= costs.rounded:
        raise InputError(
            "The optimum depends on whole costs past 2⁵³, whose last digits a double cannot hold. Take a "
            "constant off them, or write inf for a pair that is forbidden"
        )
    duals = Duals(*problem.flip(row_duals, column_duals))
    duals_prove = exact or not (integral or scale > _WIDEST_RATIO * problem.range.smallest)
    if not duals_prove:
        # The slacks of an optimum add up to 0, and none is below −error, so none is far above 0.
        error = violation + 4 * np.spacing(scale)
        pairs = _pairs_by_scaling(problem, duals, 2 * height * error, solve, work)
        paid = costs_at(costs, *pairs.T)
        duals_prove = not integral and tolerance < np.abs(paid).min(initial=np.inf, where=paid != 0)
    return Solution(
        duals.row_duals if integral else round_off(duals.row_duals, scale),
        duals.column_duals if integral else round_off(duals.column_duals, scale),
        costs.row_labels,
        costs.column_labels,
        cost=total(paid),
        pairs=pairs,
        scans=scans,
        tolerance=tolerance,
        duals_prove=bool(duals_prove),
        integral=integral,
        maximize=problem.maximize,
    )


def _greatest_column_duals(problem: Problem, state: State) -> Floats:
    """Return the greatest optimal column duals that are ≤ 0."""
    top = state.column_duals.max()
    row_of = np.where(state.row_of == problem.graph.shape[0], FREE, state.row_of)
    lowered = State(state.row_duals + top, state.column_duals - top, row_of)
    greatest = lowered.column_duals + problem.graph.greatest_increases(lowered)
    return np.where(row_of == FREE, 0.0, np.minimum(greatest, 0, dtype=np.float64))


def _pairs_by_scaling(
    problem: Problem, duals: Duals, limit: float, solve: Callable[[Costs], Solution], work: Work
) -> Ints:
    """Return the optimal pairs in exact arithmetic, from the edges whose slack is within `limit`.

    The largest cost is often a penalty on most pairs, very many of them tight. If all pairs are allowed, a
    column of its own for each row stands for those, and the rows that take theirs are paired up afterwards.
    """
    (height, width), sign = problem.graph.shape, -1 if problem.maximize else 1
    penalty = problem.range.high if problem.range.complete else np.inf
    ends = near_tight_edges(problem.costs, duals, limit, work, skipped_cost=sign * penalty)
    own = np.arange(height * problem.range.complete)
    rows, columns = ends[::-1] if problem.transposed else ends
    values = np.append(sign * costs_at(problem.costs, *ends), np.full(len(own), penalty))
    shape = height, width + len(own)
    pairs = exact_pairs(shape, np.append(rows, own), np.append(columns, width + own), values, solve, work)
    left_out = pairs[:, 1] >= width
    pairs[left_out, 1] = np.setdiff1d(np.arange(width), pairs[:, 1])[: np.count_nonzero(left_out)]
    return pairs[pairs[:, 1].argsort(), ::-1] if problem.transposed else pairs
