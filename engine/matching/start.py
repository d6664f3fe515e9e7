"""Where a run begins: feasible duals, by reduction or by repair, and a greedy matching on them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.arrays import Floats
from engine.matching.duals import Duals
from engine.matching.problem import NormalisedCosts
from engine.matching.state import FREE, Numbers, State
from engine.work import Work

Origin = Literal["cold", "rows", "columns"]
"""No prediction, or the side of the prediction that the repair kept to."""


@dataclass(frozen=True, eq=False)
class Start:
    state: State
    shift: float
    """What was moved from the columns' duals to the rows', so that the greatest column dual is 0."""
    origin: Origin


def begin(problem: NormalisedCosts, prediction: Duals | None, work: Work, from_zero: bool = False) -> Start:
    """With `from_zero`, a square's columns start at 0 too, as a rectangle's always do."""
    graph = problem.graph
    height, width = graph.shape
    origin: Origin = "cold"
    if prediction is not None and np.isfinite(prediction.vector).any():
        origin, shift, column_duals = _repair(problem, prediction, work)
    elif height == width and not from_zero:
        shift, column_duals = problem.base, _finite(graph.column_minima(np.zeros(height, graph.kind), work))
    else:
        shift, column_duals = 0.0, np.zeros(width, graph.kind)

    ceiling = _ceiling(column_duals, height)
    column_duals = np.minimum(column_duals, ceiling) - ceiling
    row_duals = np.append(_finite(graph.row_minima(column_duals, work)), graph.kind.type(0))
    state = State(row_duals, column_duals, np.full(width, FREE))
    if origin != "cold" and height < width:
        _match_beside_spares(problem, state)
    else:
        graph.match_tight(state)
    return Start(state, shift + float(ceiling) if height == width else 0.0, origin)


def _repair(problem: NormalisedCosts, prediction: Duals, work: Work) -> tuple[Origin, float, Numbers]:
    """Feasible column duals near a prediction, from whichever side gives the greater dual objective."""
    graph = problem.graph
    height, width = graph.shape
    predicted_rows, predicted_columns = problem.flip(prediction.row_duals, prediction.column_duals)
    candidates: list[tuple[float, Origin, float, Numbers]] = []

    def offer(origin: Origin, shift: float, rows: Numbers, columns: Numbers) -> None:
        ceiling = float(_ceiling(columns, height))
        objective = rows.sum(dtype=float) + np.minimum(columns, ceiling).sum() - (width - height) * ceiling
        candidates.append((objective, origin, shift, columns))

    if np.isfinite(predicted_columns).any():
        top, columns = _working(problem, predicted_columns)
        rows = _finite(graph.row_minima(columns, work))
        offer("columns", top, rows, _finite(graph.column_minima(rows, work)))
    if np.isfinite(predicted_rows).any():
        top, rows = _working(problem, predicted_rows)
        columns = _finite(graph.column_minima(rows, work))
        offer("rows", problem.base - top, _finite(graph.row_minima(columns, work)), columns)
    _, origin, shift, columns = max(candidates, key=lambda candidate: candidate[0])
    if problem.transposed:
        origin = "rows" if origin == "columns" else "columns"
    return origin, shift, columns


def _working(problem: NormalisedCosts, predicted: Floats) -> tuple[float, Numbers]:
    """One side's greatest predicted dual, and the side less that, in the working type.

    An unknown dual is set so low that it decides no minimum, and the repair's second step then
    gives it all that its tightest edge allows.
    """
    values = np.where(np.isfinite(predicted), predicted, -np.inf)
    if problem.integral:
        values = np.rint(values)
    top = float(values.max())
    with np.errstate(over="ignore"):
        return top, np.maximum(values - top, -problem.spread).astype(problem.graph.kind)


def _finite(minima: Numbers) -> Numbers:
    """A vertex with no edge may have any dual, so it takes the greatest of the others'."""
    isolated = np.isinf(minima)
    if isolated.any():
        minima[isolated] = 0 if isolated.all() else minima[~isolated].max()
    return minima


def _ceiling(column_duals: Numbers, height: int) -> np.generic:
    """The dual that unmatched columns share. Capping the others there maximises the dual objective."""
    ceiling: np.generic = np.partition(column_duals, height - 1)[height - 1]
    return ceiling


def _match_beside_spares(problem: NormalisedCosts, state: State) -> None:
    """Match greedily, and give the spare row its columns from those at the ceiling, free ones first."""
    height, width = problem.graph.shape
    problem.graph.match_tight(state)
    at_ceiling = np.flatnonzero(state.column_duals == 0)
    order = np.argsort(state.owners[at_ceiling] != FREE, kind="stable")
    state.owners[at_ceiling[order[: width - height]]] = height
