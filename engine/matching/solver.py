"""The minimum-cost matching that covers the smaller side, with the duals that prove it.

The method is Jonker and Volgenant's: match each free row along a shortest augmenting path, measured
in slacks. It departs from theirs in starting from any duals, and in ending on canonical ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.instances import WHOLE_LIMIT, Costs
from engine.matching.costs import CostsLike, as_costs, as_typed, costs_at, total
from engine.matching.duals import Duals, near_edges
from engine.matching.hall import Infeasible, hall_violator
from engine.matching.problem import NormalisedCosts, beyond_limit, normalise
from engine.matching.scaling import exact_pairs
from engine.matching.start import Start, begin
from engine.matching.state import FREE, State, Tree
from engine.work import INLINE, Work

_ROUNDING = 1e-11
_WIDEST_RATIO = 1e6
"""Duals so many times the smallest cost leave too few of its digits to decide by."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Solution(Duals):
    """An optimal matching and its canonical duals, which add up to its cost.

    Canonical duals depend on the costs alone. The larger side's, or the columns' in a square, are the
    greatest optimal ones that are ≤ 0; a square's are then shifted until their lower median is 0.
    Maximising negates the costs, and then the duals, so that u_i + v_j ≥ c_ij.
    """

    cost: float
    pairs: Ints
    """One [row, column] for each matched pair, by rising row."""
    scans: int
    """The rows scanned in path searches. Reduction, repair and the canonical form are not counted."""
    tolerance: float
    """A slack within this is tight. It is 0 on whole costs, unless the duals pass 2⁵²."""
    duals_prove: bool
    """False where the duals dwarf the smallest costs. The pairs were then found in exact arithmetic."""
    integral: bool
    """Whether all costs are whole numbers."""


def solve(
    costs: CostsLike, start: Duals | ArrayLike | None = None, *, maximize: bool = False, work: Work = INLINE
) -> Solution:
    """Match every vertex of the smaller side at the least cost, or raise `Infeasible`.

    `costs` is a matrix, dense or sparse, in which inf forbids a pair. `start` is a prediction: `Duals`, such
    as `learn` returns or an earlier `Solution`, or one vector of the rows' duals and then the columns'. It
    need not be feasible, and changes only the work done.

    >>> solve([[4, 1], [2, 6]]).pairs.tolist()
    [[0, 1], [1, 0]]
    """
    problem = normalise(as_costs(costs), maximize, work)
    return solve_with(problem, as_prediction(start, problem), _augment_all, work)


def as_prediction(start: Duals | ArrayLike | None, problem: NormalisedCosts) -> Duals | None:
    costs = problem.costs
    if start is None or isinstance(start, Duals):
        return start and start.on(costs, problem.maximize)
    vector = np.asarray(start, np.float64)
    if vector.shape != (sum(costs.shape),):
        raise InputError(f"A start needs {sum(costs.shape)} duals: the rows', then the columns'")
    return Duals(vector[: costs.shape[0]], vector[costs.shape[0] :]).on(costs)


def solve_with(
    problem: NormalisedCosts,
    prediction: Duals | None,
    augment_all: Callable[[NormalisedCosts, Start, Work], int],
    work: Work,
    from_zero: bool = False,
) -> Solution:
    """Start, let `augment_all` finish the matching and count its scans, then certify the answer."""
    scans = 0
    # A prediction that dwarfs the optimal duals can round their digits away. The cold start cannot.
    first_try = [] if prediction is None and not from_zero else [(prediction, from_zero)]
    for predicted, at_zero in [*first_try, (None, False)]:
        start = begin(problem, predicted, work, at_zero)
        scans += augment_all(problem, start, work)
        if solution := _certified(problem, start.state, scans, work):
            return solution
    if problem.stand_ins:
        raise beyond_limit()
    raise InputError("The costs span too many orders of magnitude for the optimum to be proved")


def refuse_unmatchable(problem: NormalisedCosts, work: Work) -> NoReturn:
    """For a search that found no path. Perhaps it lacked only the stand-ins, which the solver forbids."""
    violator = hall_violator(problem.costs, work)
    raise Infeasible(violator, problem.costs) if violator else beyond_limit()


def free_rows(state: State) -> Ints:
    free = np.ones(len(state.row_duals), bool)
    free[state.owners] = False
    return np.flatnonzero(free[:-1])


def _augment_all(problem: NormalisedCosts, start: Start, work: Work) -> int:
    graph = problem.graph
    tree, roots, scans = Tree.empty(graph.shape[0], graph.kind), free_rows(start.state), 0
    while len(roots):
        work.report(1 - len(roots) / graph.shape[0], "Matching")
        done, spent = graph.augment(start.state, tree, roots, False)
        if done < 0:
            refuse_unmatchable(problem, work)
        roots, scans = roots[done:], scans + spent
    return scans


def _certified(problem: NormalisedCosts, state: State, scans: int, work: Work) -> Solution | None:
    """The finished run as a solution, unless its canonical duals fail to prove it on the costs as given."""
    height, width = problem.graph.shape
    owners = np.where(state.owners == height, FREE, state.owners)
    columns = np.flatnonzero(owners != FREE)
    rows = owners[columns]
    pairs = np.column_stack([columns, rows] if problem.transposed else [rows, columns])
    paid = costs_at(problem.costs, *pairs.T)
    matched = -paid if problem.maximize else paid

    column_duals = _greatest_column_duals(problem, State(state.row_duals, state.column_duals, owners))
    if height == width:
        column_duals -= np.partition(column_duals, (width - 1) // 2)[(width - 1) // 2]
    row_duals = np.empty(height)
    row_duals[rows] = matched - column_duals[columns]

    # Matched edges are tight and unmatched columns are at 0, so the duals add up to the cost.
    scale = max(np.abs(row_duals).max(), np.abs(column_duals).max())
    exact = problem.integral and scale <= WHOLE_LIMIT / 2
    tolerance = 0.0 if exact else float(_ROUNDING * scale)
    if not problem.integral:
        row_duals, column_duals = as_typed(row_duals, scale), as_typed(column_duals, scale)
    with np.errstate(over="ignore"):
        if not (problem.original.row_minima(column_duals, work) >= row_duals - tolerance).all():
            return None
    if problem.costs.rounded and 4 * scale >= problem.costs.rounded:
        raise InputError(
            "The optimum depends on whole costs past 2⁵³, whose last digits a double cannot hold. Take a "
            "constant off them, or write inf for a pair that is forbidden"
        )
    duals_prove = exact or not (problem.integral or scale > _WIDEST_RATIO * problem.smallest)
    if not duals_prove:
        pairs = _settled_exactly(problem, row_duals, column_duals, 2 * height * tolerance, work)
        paid = costs_at(problem.costs, *pairs.T)
        duals_prove = not problem.integral and tolerance < np.abs(paid).min(initial=np.inf, where=paid != 0)
    return Solution(
        *problem.flip(row_duals, column_duals),
        problem.costs.row_labels,
        problem.costs.column_labels,
        cost=total(paid),
        duals_prove=bool(duals_prove),
        pairs=pairs[np.argsort(pairs[:, 0])],
        scans=scans,
        tolerance=tolerance,
        integral=problem.integral,
    )


def _settled_exactly(
    problem: NormalisedCosts, row_duals: Floats, column_duals: Floats, reach: float, work: Work
) -> Ints:
    """The optimal pairs, among the edges whose slack is within `reach`."""
    rows, columns = near_edges(problem.costs, Duals(*problem.flip(row_duals, column_duals)), reach, work)
    values = costs_at(problem.costs, rows, columns)
    rows, columns = (columns, rows) if problem.transposed else (rows, columns)
    values = -values if problem.maximize else values

    def solve_whole(costs: Costs) -> tuple[Ints, Floats, Floats]:
        solution = solve(costs, work=work)
        return solution.pairs, solution.row_duals, solution.column_duals

    pairs = exact_pairs(problem.graph.shape, rows, columns, values, solve_whole, work)
    return pairs[:, ::-1] if problem.transposed else pairs


def _greatest_column_duals(problem: NormalisedCosts, state: State) -> Floats:
    top = state.column_duals.max()
    lowered = State(state.row_duals + top, state.column_duals - top, state.owners)
    greatest = lowered.column_duals + problem.graph.headroom(lowered)
    return np.where(state.owners == FREE, 0.0, np.minimum(greatest, 0, dtype=np.float64))
