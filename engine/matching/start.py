"""Where a run starts: feasible duals, by reduction or by repair of a prediction, and a greedy matching."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.arrays import Floats
from engine.matching.duals import Duals
from engine.matching.problem import Problem
from engine.matching.state import FREE, Numbers, State
from engine.work import Work

StartKind = Literal["zero", "reduced", "warm"]
"""The columns' duals start at 0, or at their least costs, or come from a prediction."""


@dataclass(frozen=True, eq=False)
class Start:
    state: State
    shift: float
    """What was moved from the columns' duals to the rows', so that the greatest column dual is 0."""
    kind: StartKind


def zero_start(problem: Problem, work: Work) -> Start:
    """Start each column's dual at 0."""
    graph = problem.graph
    return Start(_greedy_state(problem, np.zeros(graph.shape[1], graph.dtype), work), 0.0, "zero")


def cold_start(problem: Problem, work: Work) -> Start:
    """Start each column's dual at its least cost in a square, and at 0 in a rectangle."""
    graph = problem.graph
    if graph.shape[0] < graph.shape[1]:
        return zero_start(problem, work)
    minima = _fill_isolated(graph.column_minima(np.zeros(graph.shape[0], graph.dtype), work))
    top = minima.max()
    return Start(_greedy_state(problem, minima - top, work), problem.base + float(top), "reduced")


def warm_start(problem: Problem, prediction: Duals, work: Work) -> Start:
    """Start from a prediction in the instance's order, of which at least one dual is known."""
    height, width = problem.graph.shape
    shift, column_duals = _repair(problem, prediction, work)
    cap = _cap(column_duals, height)
    state = _greedy_state(problem, np.minimum(column_duals, cap) - cap, work)
    if height == width:
        return Start(state, shift + float(cap), "warm")
    # The dummy row takes its columns from those at the cap, free ones first.
    capped = np.flatnonzero(state.column_duals == 0)
    order = np.argsort(state.row_of[capped] != FREE, kind="stable")
    state.row_of[capped[order[: width - height]]] = height
    return Start(state, 0.0, "warm")


def _greedy_state(problem: Problem, column_duals: Numbers, work: Work) -> State:
    """Return the greatest row duals that these column duals allow, with a matching on their tight edges."""
    height, width = problem.graph.shape
    state = State(np.zeros(height + 1, column_duals.dtype), column_duals, np.full(width, FREE))
    problem.graph.match_greedily(state, work)
    _fill_isolated(state.row_duals[:-1])
    return state


def _repair(problem: Problem, prediction: Duals, work: Work) -> tuple[float, Numbers]:
    """Return column duals near a prediction, as a shift and the duals less that.

    Either side of the prediction can be kept, and the other fitted to it. The greater dual objective wins.
    """
    graph = problem.graph
    height, width = graph.shape
    predicted_rows, predicted_columns = problem.flip(prediction.row_duals, prediction.column_duals)
    candidates: list[tuple[float, Numbers | None, Numbers]] = []
    if np.isfinite(predicted_columns).any():
        top, columns = _in_working_type(problem, predicted_columns)
        rows = _fill_isolated(graph.row_minima(columns, work))
        candidates.append((top, rows, _fill_isolated(graph.column_minima(rows, work))))
    if np.isfinite(predicted_rows).any():
        top, rows = _in_working_type(problem, predicted_rows)
        candidates.append((problem.base - top, None, _fill_isolated(graph.column_minima(rows, work))))

    def objective(candidate: tuple[float, Numbers | None, Numbers]) -> float:
        _, rows, columns = candidate
        rows = _fill_isolated(graph.row_minima(columns, work)) if rows is None else rows
        cap = float(_cap(columns, height))
        return float(rows.sum(dtype=float) + np.minimum(columns, cap).sum() - (width - height) * cap)

    shift, _, columns = max(candidates, key=objective) if len(candidates) > 1 else candidates[0]
    return shift, columns


def _in_working_type(problem: Problem, predicted: Floats) -> tuple[float, Numbers]:
    """Return one side's greatest predicted dual, and the side less that, in the solver's working type.

    An unknown dual is set so low that it decides no minimum. The repair's second step then gives it all
    that its tightest edge allows.
    """
    values = np.where(np.isfinite(predicted), predicted, -np.inf)
    if problem.range.integral:
        values = np.rint(values)
    top = float(values.max())
    with np.errstate(over="ignore"):
        return top, np.maximum(values - top, -problem.dual_spread).astype(problem.graph.dtype)


def _fill_isolated(minima: Numbers) -> Numbers:
    """Give each vertex with no edge, whose minimum is inf, the greatest of the other duals, in place."""
    isolated = np.isinf(minima)
    if isolated.any():
        minima[isolated] = 0 if isolated.all() else minima[~isolated].max()
    return minima


def _cap(column_duals: Numbers, height: int) -> np.generic:
    """Return the dual that unmatched columns share. Capping the others there maximises the dual objective."""
    cap: np.generic = np.partition(column_duals, height - 1)[height - 1]
    return cap
