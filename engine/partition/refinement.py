"""The common refinement of several files' partitions, and the utility vectors on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.partition.steps import common_breaks, middles
from engine.partition.survey import Survey
from engine.work import INLINE, Work

CELL_BUDGET = 20_000
_ENTRY_BUDGET = 20_000_000


@dataclass(frozen=True, eq=False)
class Refinement:
    """One row for each cell of the refinement: a point in it, and each file's utility there.

    With one axis the rows are in order along it, and every break is a cell of its own. With two, the
    cells are convex, several may make up one piece, and their edges and corners are not counted.
    """

    points: Floats
    utilities: Floats
    complete: bool
    """False if a partition was sampled or the budget ran out. The rows are then only some of the cells."""
    breaks: Floats | None = None
    """With one axis, where any utility may change, the ends of the range included."""
    cells: tuple[Floats, ...] = ()
    """With two axes, each row's polygon."""

    def distinct(self) -> tuple[Floats, Floats]:
        """The distinct utility vectors, and a point for each: off the breaks, if it is found off them too."""
        on_break = np.isin(self.points[:, 0], () if self.breaks is None else self.breaks)
        firsts: dict[bytes, int] = {}
        for row in np.argsort(on_break, kind="stable").tolist():
            firsts.setdefault(self.utilities[row].tobytes(), row)
        rows = sorted(firsts.values())
        return self.utilities[rows], self.points[rows]


def refine(
    survey: Survey[Any], files: Sequence[int], work: Work = INLINE, budget: int = CELL_BUDGET
) -> Refinement:
    """Columns follow `files`. The budget limits the cells of a plane; along a line only memory does."""
    weights = survey.weights(files)
    exact = all(survey.duals[index].exact for index in np.flatnonzero(weights))
    if survey.steps:
        return _along_line(survey, files, exact, work)
    cells, complete = survey.overlay.refine(weights, budget, work)
    points = np.array([cell.mean(axis=0) for cell in cells])
    utilities = np.empty((len(cells), len(files)))
    for row, point in enumerate(points.tolist()):
        work.check()
        utilities[row] = survey.utilities(point)[list(files)]
    return Refinement(points, utilities, exact and complete, cells=tuple(cells))


def _along_line(survey: Survey[Any], files: Sequence[int], exact: bool, work: Work) -> Refinement:
    meant = np.flatnonzero(survey.weights(files))
    breaks, places = common_breaks([survey.steps[index] for index in meant])
    # Row 2i is break i, and row 2i + 1 the interval after it. Infinity is no point.
    count = 2 * len(breaks) - (2 if np.isinf(breaks[-1]) else 1)
    rows = np.arange(0, count, -(-count * len(files) // _ENTRY_BUDGET) | 1)
    points = np.column_stack([breaks, np.append(middles(breaks), np.nan)]).ravel()[rows]
    sums = {file: np.zeros(len(rows)) for file in files}
    for index, place in zip(meant, places, strict=True):
        dual, steps = survey.duals[index], survey.steps[index]
        own = np.searchsorted(2 * place, rows, side="right") - 1
        on_break = 2 * place[own] == rows
        values = np.where(on_break, steps.at_breaks[own], np.append(steps.values, np.nan)[own])
        for row in np.flatnonzero(np.isnan(values)):
            work.check()
            try:
                outcome = survey.family.run(dual.instance, (float(points[row]),), work)
                values[row] = survey.family.utility(dual.instance, outcome)
            except InputError:
                # A user's rule may divide by zero at the very end of a range. That point adds no vector.
                values[row] = steps.values[steps.interval_at(points[row])]
        sums[dual.file] += values
        work.check()
    sizes = np.bincount([dual.file for dual in survey.duals])
    utilities = np.column_stack([sums[file] / sizes[file] for file in files])
    return Refinement(points[:, None], utilities, exact and len(rows) == count, breaks)
