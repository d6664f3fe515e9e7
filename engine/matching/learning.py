"""Duals learned from past instances."""

import warnings
from collections.abc import Iterable, Sequence

import numpy as np

from engine.errors import InputError
from engine.matching.costs import CostsLike, round_off
from engine.matching.duals import Duals, comparable
from engine.matching.hall import Infeasible
from engine.matching.series import DualSeries
from engine.matching.solution import Solution
from engine.matching.solver import solve
from engine.work import INLINE, Work


def learn(past: Iterable[CostsLike], *, maximize: bool = False, work: Work = INLINE) -> Duals:
    """Find the prediction with the least mean ℓ1 distance to the canonical duals of some cost matrices.

    An infeasible instance is skipped with a warning.

    >>> learn([[[1]], [[2]], [[9]]]).row_duals.tolist()
    [2.0]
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
    """Return each label's median over the instances that have it, rounded if all costs are whole."""
    if not solutions:
        raise InputError("There is no feasible instance to learn from")
    series = DualSeries.of(comparable(solutions))
    medians, integral = series.medians(), all(each.integral for each in solutions)
    rounded = np.rint(medians) + 0.0 if integral else round_off(medians, np.abs(medians).max())
    return series.layout.with_vector(rounded)
