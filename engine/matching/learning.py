"""Duals learned from past instances."""

import warnings
from collections.abc import Iterable, Sequence

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.matching.costs import CostsLike
from engine.matching.duals import Duals, comparable, stack
from engine.matching.hall import Infeasible
from engine.matching.solver import Solution, solve
from engine.work import INLINE, Work


def learn(past: Iterable[CostsLike], *, maximize: bool = False, work: Work = INLINE) -> Duals:
    """The prediction with the least mean ℓ1 distance to the instances' canonical duals.

    An infeasible instance is skipped with a warning.
    """

    def attempt(costs: CostsLike, inner: Work) -> Solution | Infeasible:
        try:
            return solve(costs, maximize=maximize, work=inner)
        except Infeasible as infeasible:
            return infeasible

    answers = work.map(attempt, list(past), "Solving")
    for place, answer in enumerate(answers):
        if isinstance(answer, Infeasible):
            warnings.warn(f"Skipped instance {place}. {answer}", stacklevel=2)
    return median_duals([answer for answer in answers if isinstance(answer, Solution)])


def median_duals(solutions: Sequence[Solution]) -> Duals:
    """Each label's median over the instances that have it, rounded if all costs are whole."""
    if not solutions:
        raise InputError("There is no feasible instance to learn from")
    layout, table = stack(comparable(solutions))
    return layout.with_vector(column_medians(table, all(solution.whole for solution in solutions)))


def column_medians(table: Floats, whole: bool) -> Floats:
    """The median of each column's known values, or NaN where it has none."""
    counts = np.count_nonzero(~np.isnan(table), axis=0)
    ordered, every = np.sort(table, axis=0), np.arange(table.shape[1])
    medians: Floats = (ordered[(counts - 1) // 2, every] + ordered[counts // 2, every]) / 2
    return np.rint(medians) + 0.0 if whole else medians
