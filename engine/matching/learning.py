"""Duals learned from past instances."""

from collections.abc import Iterable, Sequence

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.matching.costs import CostsLike
from engine.matching.duals import Duals, comparable, stack
from engine.matching.solver import Solution, solve
from engine.work import INLINE, Work


def learn(past: Iterable[CostsLike], *, maximize: bool = False, work: Work = INLINE) -> Duals:
    """The prediction with the least mean ℓ1 distance to the instances' canonical duals."""
    solutions = work.map(
        lambda costs, inner: solve(costs, maximize=maximize, work=inner), list(past), "Solving"
    )
    return median_duals(solutions)


def median_duals(solutions: Sequence[Solution]) -> Duals:
    """Each label's median over the instances that have it, rounded if all costs are whole."""
    if not solutions:
        raise InputError("There is no instance to learn from")
    layout, table = stack(comparable(solutions))
    return layout.with_vector(column_medians(table, all(solution.whole for solution in solutions)))


def column_medians(table: Floats, whole: bool) -> Floats:
    """The median of each column's known values, or NaN where it has none."""
    counts = np.count_nonzero(~np.isnan(table), axis=0)
    ordered, every = np.sort(table, axis=0), np.arange(table.shape[1])
    medians: Floats = (ordered[(counts - 1) // 2, every] + ordered[counts // 2, every]) / 2
    return np.rint(medians) + 0.0 if whole else medians
