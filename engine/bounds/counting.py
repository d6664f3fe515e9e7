"""The proof's two counts on real instances: cells, and the sign patterns that thresholds give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.bounds.shattering_search import value_ranks
from engine.partition.refinement import Refinement
from engine.partition.rounding import short_decimals


def sign_patterns(utilities: Floats, thresholds: Sequence[float]) -> Ints:
    """Return which columns of each row exceed their thresholds, as a binary number led by the first's bit."""
    patterns: Ints = (utilities > np.array(thresholds)) @ (1 << np.arange(len(thresholds)))[::-1]
    return patterns


def short_threshold(threshold: float, values: Floats) -> float:
    """Return a short decimal near a threshold, such that the same values lie above it."""
    distance = float(np.abs(values - threshold).min())
    return next(short_decimals((threshold,), (distance / 4,)), (threshold,))[0]


@dataclass(frozen=True, eq=False)
class CellCounts:
    """Counts on the common refinement of a few piecewise-constant utility functions."""

    refinement: Refinement

    @cached_property
    def _ranks(self) -> list[tuple[Ints, Floats]]:
        return [value_ranks(column) for column in self.refinement.utilities.T]

    @cached_property
    def cell_count(self) -> int:
        """Count the parts on which all the functions are constant.

        Along a line these are ranges and single points. In a plane, all the area with the same values is one.
        """
        ranks = np.column_stack([rank for rank, _ in self._ranks])
        if self.refinement.breaks is None:
            return len(np.unique(ranks, axis=0))
        return 1 + int(np.diff(ranks, axis=0).any(axis=1).sum())

    @cached_property
    def middle_thresholds(self) -> tuple[float, ...]:
        """Return for each function the threshold that splits the cells most evenly."""
        found = []
        for (ranks, midpoints), column in zip(self._ranks, self.refinement.utilities.T, strict=True):
            imbalance = np.abs(2 * np.bincount(ranks).cumsum()[:-1] - len(ranks))
            middle = (
                short_threshold(float(midpoints[imbalance.argmin()]), column)
                if len(midpoints)
                else column.max()
            )
            found.append(float(middle))
        return tuple(found)

    def pattern_count(self, thresholds: Sequence[float]) -> int:
        """Count the distinct sign patterns that these thresholds give."""
        return len(np.unique(sign_patterns(self.refinement.utilities, thresholds)))
