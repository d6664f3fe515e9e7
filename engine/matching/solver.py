"""The minimum-cost matching that covers the smaller side, with the duals that prove it.

The method is the Hungarian method in Jonker and Volgenant's form: match each free row along a shortest
augmenting path, measured in slacks. It can start from any duals. On a large dense problem that proves
hard, an auction supplies those.
"""

from collections.abc import Callable
from functools import partial
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import InputError
from engine.matching.certificate import certify
from engine.matching.costs import CostsLike, as_costs
from engine.matching.duals import Duals
from engine.matching.graphs import DenseGraph
from engine.matching.hall import Infeasible, hall_violator, isolated_vertex
from engine.matching.problem import Problem, normalise, too_large_error
from engine.matching.solution import Solution
from engine.matching.start import cold_start, warm_start, zero_start
from engine.matching.state import State, Tree
from engine.work import INLINE, Work

AUCTION_FROM_SIDE = 250
"""With fewer rows or columns than this, neither an auction nor a prediction reliably repays its own time."""
_TRIAL_SCANS_PER_ROW = 2
# The share of rows that a trial leaves free tells how much work is left. Below the first share a square is
# done sooner than a prediction is repaired and tried. Above the second, an auction is faster.
_EASY_SQUARE = 0.1
_HARD = 0.2
_WIDEST_AUCTION = 1.3
_GATED_SHARE = 0.25

Method = Callable[[Problem, Duals | None, Work], tuple[State, int]]
"""Finds an optimal matching from a prediction or none, and counts its row scans."""


def solve(
    costs: CostsLike,
    start: Duals | ArrayLike | None = None,
    *,
    maximize: bool = False,
    hungarian: bool = False,
    work: Work = INLINE,
) -> Solution:
    """Match every vertex of the smaller side at the least cost, or raise `Infeasible`.

    `costs` is a matrix, dense or sparse, in which inf forbids a pair. `start` is a prediction: `Duals`, such
    as `learn` returns or an earlier `Solution`, or one vector of the rows' duals and then the columns'. It
    need not be feasible. It never changes the cost, but may lead to another of several cheapest matchings.

    The solver ignores `start`, or on a large dense problem uses an auction, where that is faster. With
    `hungarian` it does neither, so that `scans` measures the Hungarian method from that start.

    >>> solve([[4, 1], [2, 6]]).pairs.tolist()
    [[0, 1], [1, 0]]
    """
    instance = as_costs(costs)
    if instance.starts is not None and (violator := isolated_vertex(instance)):
        raise Infeasible(violator, instance)
    problem = normalise(instance, maximize, work)
    method = hungarian_method if hungarian else fastest_method
    return solve_by(method, problem, as_prediction(start, problem), work)


def as_prediction(start: Duals | ArrayLike | None, problem: Problem) -> Duals | None:
    """Return a start as duals in the instance's order, or None if it knows none of them."""
    costs = problem.costs
    if start is None:
        return None
    if not isinstance(start, Duals):
        vector = np.asarray(start, np.float64)
        if vector.shape != (sum(costs.shape),):
            raise InputError(f"A start needs {sum(costs.shape)} duals: the rows', then the columns'")
        start = Duals(vector[: costs.shape[0]], vector[costs.shape[0] :])
    prediction = start.on(costs, problem.maximize)
    return prediction if np.isfinite(prediction.vector).any() else None


def solve_by(method: Method, problem: Problem, prediction: Duals | None, work: Work) -> Solution:
    """Run a method, and certify its answer."""
    state, scans = method(problem, prediction, work)
    solve_exactly = partial(solve, hungarian=True, work=work)
    if solution := certify(problem, state, scans, solve_exactly, work):
        return solution
    # A start that dwarfs the optimal duals can round their digits away. The cold start cannot.
    state, more_scans = hungarian_method(problem, None, work)
    if solution := certify(problem, state, scans + more_scans, solve_exactly, work):
        return solution
    if problem.has_huge_costs:
        raise too_large_error()
    raise InputError("The costs span too many orders of magnitude for the optimum to be proved")


def hungarian_method(problem: Problem, prediction: Duals | None, work: Work) -> tuple[State, int]:
    """Return the optimal state from a prediction or a cold start, and the row scans that it took."""
    state = (warm_start(problem, prediction, work) if prediction else cold_start(problem, work)).state
    return state, _augment(problem, state, work)


def fastest_method(problem: Problem, prediction: Duals | None, work: Work) -> tuple[State, int]:
    """Return the optimal state and the row scans, moving on to a better start while a run proves hard.

    A short trial runs from a cold start, and another from the prediction. If neither comes near the end,
    an auction gives the start.
    """
    height, width = problem.graph.shape
    is_dense = isinstance(problem.graph, DenseGraph)
    if height < AUCTION_FROM_SIDE or not (is_dense or prediction):
        return hungarian_method(problem, None, work)
    # Where a penalty fills much of the matrix, column reduction makes it tight and the searches long.
    is_gated = is_dense and np.mean(problem.sample == problem.range.high) > _GATED_SHARE
    state, trial = (
        (zero_start if is_gated else cold_start)(problem, work).state,
        _TRIAL_SCANS_PER_ROW * height,
    )
    scans = _augment(problem, state, work, trial)
    free, easy = len(state.free_rows()) / height, _EASY_SQUARE if height == width else _HARD
    # A scan of doubles takes twice as long as a bid, so the auction pays sooner on them.
    hard = easy if problem.graph.dtype.kind == "f" else _HARD
    if prediction and free > easy:
        warm = warm_start(problem, _better_known_side(prediction), work).state
        # A prediction worth keeping gets further than the cold start did, in half the scans.
        scans += _augment(problem, warm, work, trial / 2)
        if len(warm.free_rows()) / height < free:
            state, scans, hard = warm, scans + _augment(problem, warm, work, 1.5 * trial), _HARD
    if is_dense and width <= _WIDEST_AUCTION * height and len(state.free_rows()) / height > hard:
        from engine.matching.auction import auction_duals

        duals, bids = auction_duals(problem, work)
        state, scans = warm_start(problem, duals, work).state, scans + bids
    return state, scans + _augment(problem, state, work)


def _better_known_side(prediction: Duals) -> Duals:
    """Return a prediction with only the side of which more is known, which halves the time of its repair."""
    rows, columns = prediction.row_duals, prediction.column_duals
    if np.isnan(rows).mean() < np.isnan(columns).mean():
        return Duals(rows, np.full_like(columns, np.nan))
    return Duals(np.full_like(rows, np.nan), columns)


def _augment(problem: Problem, state: State, work: Work, max_scans: float = np.inf) -> int:
    """Match free rows until none is left or about `max_scans` are spent. Return the scans."""
    graph = problem.graph
    tree, roots, scans = Tree.empty(graph.shape[0], graph.dtype), state.free_rows(), 0
    while len(roots) and scans < max_scans:
        work.report(1 - len(roots) / graph.shape[0], "Matching")
        done, spent = graph.augment(state, tree, roots, max_scans=max_scans - scans + 1)
        if done < 0:
            raise_infeasible(problem, work)
        roots, scans = roots[done:], scans + spent
    return scans


def raise_infeasible(problem: Problem, work: Work) -> NoReturn:
    """Raise the reason why a search found no path: a Hall violator, or else a cost too large to use."""
    violator = hall_violator(problem.costs, work)
    raise Infeasible(violator, problem.costs) if violator else too_large_error()
