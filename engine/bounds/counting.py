"""The proof's two counts on real instances: cells, and the sign patterns that thresholds give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.bounds.growth import Count, Structure
from engine.bounds.search import levels
from engine.errors import InputError
from engine.partition.refinement import Refinement, refine
from engine.partition.rounding import short_decimals
from engine.partition.survey import Survey
from engine.work import INLINE, Work


def structure_of(survey: Survey[Any]) -> Structure | None:
    """For files no larger than the survey's. A mean over p instances has the boundaries of them all."""
    data, axes = survey.data, len(survey.slice.axes)
    most, boundaries = (
        int(np.bincount(data.files).max()),
        data.family.boundary_count(data.instances, survey.slice),
    )
    if boundaries is None or not survey.is_constant:
        return None
    found = max(each.piece_count for each in survey.utility_functions.values())
    # Along a line, each boundary and each end can be a piece of its own.
    if found > (2 * boundaries + 3 if axes == 1 else 1 + boundaries * (boundaries + 1) // 2):
        raise InputError(f"BOUNDARIES says {boundaries:,}, too few for an instance with {found:,} pieces.")
    return Structure(0, axes, Count.of(most * boundaries))


def patterns(utilities: Floats, thresholds: Sequence[float]) -> Ints:
    """Each row's sign pattern as a binary number, whose leading bit is the first column's."""
    codes: Ints = (utilities > np.array(thresholds)) @ (1 << np.arange(len(thresholds)))[::-1]
    return codes


def shortened(threshold: float, values: Floats) -> float:
    """A short decimal near a threshold that lies midway between two values, with the same ones above it."""
    room = float(np.abs(values - threshold).min())
    return next(short_decimals((threshold,), (room / 4,)), (threshold,))[0]


@dataclass(frozen=True, eq=False)
class Stack:
    """A few files' dual functions over their common refinement."""

    refinement: Refinement
    structure: Structure | None

    @cached_property
    def _levels(self) -> list[tuple[Ints, Floats]]:
        return [levels(column) for column in self.refinement.utilities.T]

    @cached_property
    def cell_counts(self) -> list[int]:
        """For the first file, the first two, and so on: the parts on which all of them are constant.

        Along a line these are ranges and single points. In a plane, all the area with one vector is one.
        """
        ranks = np.column_stack([rank for rank, _ in self._levels])
        if self.refinement.breaks is None:
            return [len(np.unique(ranks[:, :size], axis=0)) for size in range(1, ranks.shape[1] + 1)]
        changes = np.logical_or.accumulate(np.diff(ranks, axis=0) != 0, axis=1)
        return [int(count) + 1 for count in changes.sum(axis=0)]

    @cached_property
    def middle_thresholds(self) -> tuple[float, ...]:
        """For each file, the threshold between two of its values that parts the cells most evenly."""
        found = []
        for (ranks, cuts), column in zip(self._levels, self.refinement.utilities.T, strict=True):
            nearest = np.abs(2 * np.bincount(ranks).cumsum()[:-1] - len(ranks))
            found.append(
                shortened(float(cuts[nearest.argmin()]), column) if len(cuts) else float(column.max())
            )
        return tuple(found)

    def pattern_counts(self, thresholds: Sequence[float]) -> list[int]:
        """For the first file, the first two, and so on."""
        codes = np.unique(patterns(self.refinement.utilities, thresholds))
        return [len(np.unique(codes >> dropped)) for dropped in reversed(range(len(thresholds)))]


def stack(survey: Survey[Any], files: Sequence[int], work: Work = INLINE) -> Stack:
    return Stack(refine(survey, files, work), structure_of(survey))
