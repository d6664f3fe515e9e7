"""Finding a shattered set among real instances, and checking it by running the algorithm."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.bounds.counting import short_threshold, sign_patterns
from engine.bounds.shattering_search import ShatteredColumns, largest_shattered
from engine.partition.dataset import Dataset
from engine.partition.geometry import area
from engine.partition.refinement import Refinement, refine
from engine.partition.rounding import short_decimals
from engine.partition.space import Point, nearest
from engine.partition.survey import Survey
from engine.work import INLINE, Work

_MAX_PLANE_CELLS = 6000
"""More would leave the search's budget too few visits."""
_CELLS_TRIED = 4
"""For each pattern, before it is given up."""
_MAX_SEARCHES = 3


@dataclass(frozen=True, eq=False)
class ShatteredSet:
    """Its size is a lower bound on the pseudo-dimension."""

    files: tuple[int, ...]
    thresholds: tuple[float, ...]
    witnesses: tuple[Point, ...]
    """A parameter for each pattern, in the order of the patterns as binary numbers."""
    utilities: Floats
    """What the algorithm gave: a row for each witness and a column for each file."""
    largest: bool
    """Whether no larger set of the files searched is shattered by cells with length or area."""


def _cell_radii(refinement: Refinement) -> Floats:
    """Return roughly how far each row's cell extends from its point along each axis. It is 0 on a break."""
    if refinement.breaks is None:
        extents = np.array([np.ptp(cell, axis=0) for cell in refinement.cells])
        filled_share = np.array([area(cell) for cell in refinement.cells]) / extents.prod(axis=1)
        return np.asarray(extents * filled_share[:, None] / 4)
    x = refinement.points
    return np.asarray(x - refinement.breaks[np.searchsorted(refinement.breaks, x, "right") - 1])


class _WitnessSearch:
    """Finds a parameter for each pattern, and drops the cells in which a run contradicts the partitions."""

    def __init__(self, survey: Survey[Any], refinement: Refinement, work: Work) -> None:
        self.survey, self.refinement, self.work = survey, refinement, work
        self.radii = _cell_radii(refinement)
        sizes = self.radii.prod(axis=1)
        self.rows = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 0)]
        """The refinement's rows that are still trusted, the largest cell first."""

    def propose(self) -> ShatteredColumns:
        """Return the largest set that the trusted cells are found to shatter, with short thresholds."""
        table = self.refinement.utilities[self.rows]
        found = largest_shattered(table, self.work)
        pairs = zip(found.thresholds, found.columns, strict=True)
        return replace(
            found, thresholds=tuple(short_threshold(level, table[:, column]) for level, column in pairs)
        )

    def confirm(self, found: ShatteredColumns) -> ShatteredSet | None:
        """Run the algorithm in cells of each pattern. Return None if some pattern is never seen."""
        data, rows = self.survey.data, self.rows
        files = [data.scored[column] for column in found.columns]
        members = [[data.instances[index] for index in np.flatnonzero(data.files == file)] for file in files]
        chosen, total = Dataset.as_given(data.family, members), 1 << len(files)
        patterns = sign_patterns(
            self.refinement.utilities[np.ix_(rows, np.array(found.columns))], found.thresholds
        )
        witnesses, utilities = [], []
        for pattern in range(total):
            self.work.report(pattern / total, "Checking by running the algorithm")
            tried = rows[patterns == pattern][:_CELLS_TRIED]
            for point in (point for row in tried for point in self._points_in(row)):
                measured = chosen.by_file(chosen.run(self.survey.slice.points_at([point]), self.work))[:, 0]
                if sign_patterns(measured, found.thresholds) == pattern:
                    witnesses.append(point)
                    utilities.append(measured)
                    break
            else:
                self.rows = self.rows[~np.isin(self.rows, tried)]
        if len(witnesses) < total:
            return None
        return ShatteredSet(
            tuple(files), found.thresholds, tuple(witnesses), np.array(utilities), found.largest
        )

    def _points_in(self, row: int) -> list[Point]:
        """Return a point of a cell that has few digits, and then the cell's centre."""
        centre = tuple(self.refinement.points[row].tolist())
        short = next(short_decimals(centre, tuple(self.radii[row].tolist())), centre)
        return list(map(tuple, nearest([short, centre], self.survey.slice.axes).tolist()))


def shatter(survey: Survey[Any], work: Work = INLINE) -> ShatteredSet:
    """Return the largest shattered set found. Runs overrule the partitions, which may have been sampled."""
    refinement = refine(survey, survey.data.scored, work, _MAX_PLANE_CELLS)
    search = _WitnessSearch(survey, refinement, work)
    found, searches = search.propose(), 1
    found = replace(found, largest=found.largest and refinement.complete)
    while found.columns:
        if shattered := search.confirm(found):
            return shattered
        if searches < _MAX_SEARCHES and len(search.rows):
            found, searches = replace(search.propose(), largest=False), searches + 1
        else:
            found = ShatteredColumns(found.columns[:-1], found.thresholds[:-1], False)
    return ShatteredSet((), (), (), np.empty((0, 0)), found.largest)
