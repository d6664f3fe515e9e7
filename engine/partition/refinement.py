"""The common refinement of several files' partitions, and the utility vectors on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.partition.line_function import LineFunction, common_breaks
from engine.partition.pieces import finite_end
from engine.partition.plane_function import PlaneFunction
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
    """Return the refinement with a column for each of `files`. The budget limits the cells of a plane.

    It is complete only for functions that are constant on their pieces.
    """
    meant = np.flatnonzero(survey.data.weights(files)).tolist()
    exact = survey.is_constant and all(survey.utility_functions[index].exact for index in meant)
    mean = survey.mean(files)
    if not isinstance(mean, PlaneFunction):
        return _along_line(survey, meant, files, exact, work)
    cells, complete = mean.common_refinement(budget, work)
    points = np.array([cell.mean(axis=0) for cell in cells])
    utilities = survey.data.by_file(survey.read(points))[list(files)].T
    return Refinement(points, utilities, exact and complete, cells=tuple(cells))


def _along_line(
    survey: Survey[Any], meant: list[int], files: Sequence[int], exact: bool, work: Work
) -> Refinement:
    data = survey.data
    functions = [cast(LineFunction, survey.utility_functions[index].function) for index in meant]
    breaks, places = common_breaks(functions)
    ends = np.append(breaks[:-1], finite_end(breaks[-2], breaks[-1]))
    middles = np.append((ends[:-1] + ends[1:]) / 2, np.nan)
    # Row 2i is break i, and row 2i + 1 the interval after it. Infinity is no point.
    count = 2 * len(breaks) - (2 if np.isinf(breaks[-1]) else 1)
    rows = np.arange(0, count, -(-count * len(files) // _ENTRY_BUDGET) | 1)
    points = np.column_stack([breaks, middles]).ravel()[rows]
    sums = {file: np.zeros(len(rows)) for file in files}
    for index, function, place in zip(meant, functions, places, strict=True):
        own = np.searchsorted(2 * place, rows, side="right") - 1
        between = function.curve.on_intervals(np.minimum(own, len(place) - 2), points)
        values = np.where(2 * place[own] == rows, function.at_breaks[own], between)
        for row in np.flatnonzero(np.isnan(values)):
            work.check()
            try:
                point = survey.slice.points_at([[points[row]]])
                [values[row]] = data.family.utilities(data.instances[index], point, work)
            except InputError:
                # A user's rule may divide by zero at the very end of a range. That point adds no vector.
                values[row] = between[row]
        sums[int(data.files[index])] += values
        work.check()
    sizes = np.bincount(data.files)
    utilities = np.column_stack([sums[file] / sizes[file] for file in files])
    return Refinement(points[:, None], utilities, exact and len(rows) == count, breaks)
