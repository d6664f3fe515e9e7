"""A shattered set among real instances, checked by running the algorithm: a lower bound."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.bounds.counting import patterns, shortened
from engine.bounds.search import ShatteredColumns, largest_shattered
from engine.partition.dataset import Dataset
from engine.partition.geometry import area
from engine.partition.refinement import Refinement, refine
from engine.partition.rounding import short_decimals
from engine.partition.space import Point
from engine.partition.survey import Survey
from engine.work import INLINE, Work

_CELLS = 6000
"""Of a plane. More would leave the search's budget too few visits."""
_ROWS_TRIED = 4
_SEARCHES = 3


@dataclass(frozen=True, eq=False)
class Shattered:
    files: tuple[int, ...]
    thresholds: tuple[float, ...]
    witnesses: tuple[Point, ...]
    """A parameter for each pattern, in the order of the patterns as binary numbers."""
    utilities: Floats
    """What the algorithm gave: a row for each witness and a column for each file."""
    largest: bool
    """Whether no larger set of the files searched is shattered by cells with length or area."""


def _reaches(refinement: Refinement) -> Floats:
    """Roughly how far each row's cell extends from its point along each axis. It is 0 on a break."""
    if refinement.breaks is None:
        extents = np.array([np.ptp(cell, axis=0) for cell in refinement.cells])
        fullness = np.array([area(cell) for cell in refinement.cells]) / extents.prod(axis=1)
        return np.asarray(extents * fullness[:, None] / 4)
    places = refinement.points[:, 0]
    return np.asarray(places - refinement.breaks[np.searchsorted(refinement.breaks, places, "right") - 1])[
        :, None
    ]


class _Witnesses:
    """Finds a parameter for each pattern, and remembers the cells in which a run belied the table."""

    def __init__(self, survey: Survey[Any], refinement: Refinement, work: Work) -> None:
        self.survey, self.refinement, self.work = survey, refinement, work
        self.reaches = _reaches(refinement)
        sizes = self.reaches.prod(axis=1)
        self.rows = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 0)]

    def search(self) -> ShatteredColumns:
        table = self.refinement.utilities[self.rows]
        found = largest_shattered(table, self.work)
        cuts = zip(found.thresholds, found.columns, strict=True)
        return replace(found, thresholds=tuple(shortened(level, table[:, column]) for level, column in cuts))

    def check(self, found: ShatteredColumns) -> Shattered | None:
        files = [self.survey.data.scored[column] for column in found.columns]
        data = self.survey.data
        members = [[data.instances[at] for at in np.flatnonzero(data.files == file)] for file in files]
        chosen = Dataset.as_given(data.family, members)
        rows = self.rows
        codes = patterns(self.refinement.utilities[np.ix_(rows, np.array(found.columns))], found.thresholds)
        witnesses, utilities = [], []
        for code in range(1 << len(files)):
            self.work.report(code / (1 << len(files)), "Checking by running the algorithm")
            tried = rows[codes == code][:_ROWS_TRIED]
            for point in (point for row in tried for point in self._points(row)):
                measured = chosen.by_file(chosen.run(self.survey.slice.points_at([point]), self.work))[:, 0]
                if patterns(measured, found.thresholds) == code:
                    witnesses.append(point)
                    utilities.append(measured)
                    break
            else:
                self.rows = self.rows[~np.isin(self.rows, tried)]
        if len(witnesses) < 1 << len(files):
            return None
        return Shattered(tuple(files), found.thresholds, tuple(witnesses), np.array(utilities), found.largest)

    def _points(self, row: int) -> list[Point]:
        centre = tuple(self.refinement.points[row].tolist())
        return [next(short_decimals(centre, tuple(self.reaches[row].tolist())), centre), centre]


def shatter(survey: Survey[Any], work: Work = INLINE) -> Shattered:
    """The largest set found. Where a run belies the partitions, as it can if they were sampled, it wins."""
    refinement = refine(survey, survey.data.scored, work, _CELLS)
    witnesses = _Witnesses(survey, refinement, work)
    found = witnesses.search()
    found = replace(found, largest=found.largest and refinement.complete)
    searches = 1
    while found.columns:
        if shattered := witnesses.check(found):
            return shattered
        if searches < _SEARCHES and len(witnesses.rows):
            found, searches = replace(witnesses.search(), largest=False), searches + 1
        else:
            found = ShatteredColumns(found.columns[:-1], found.thresholds[:-1], False)
    return Shattered((), (), (), np.empty((0, 0)), found.largest)
