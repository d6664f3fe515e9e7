"""What grid search and random search would have found, read from the pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.partition.geometry import area, box
from engine.partition.steps import finite_end
from engine.partition.survey import BestPiece, Survey
from engine.work import INLINE, Work

_SIDES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 23, 32, 45, 64, 100])
_PIXELS = 1000
"""A plane's values are weighed on so many pixels a side, a hundred for each run of the longest search."""
QUANTILES = (0.1, 0.5, 0.9)


@dataclass(frozen=True, eq=False)
class BlindSearch:
    """A run is one setting tried on every file."""

    runs: Ints
    grid: Floats
    """The best mean utility at the centres of so many equal cells."""
    random: Floats
    """For each of `QUANTILES`, that quantile of the best of so many uniform draws."""
    even_odds: float
    """The draws that give an even chance of landing in the best piece."""


def search_blindly(
    survey: Survey[Any], files: Sequence[int], best: BestPiece, work: Work = INLINE
) -> BlindSearch:
    """A range with no upper end is searched to a little past its last breakpoint."""
    if survey.steps:
        curve = survey.curve(files)
        ends = np.append(curve.breaks[:-1], finite_end(*curve.breaks[-2:]))
        span, values, weights = ends[-1] - ends[0], curve.values, np.diff(ends)
        grids = [values[curve.interval_at(ends[0] + span * (np.arange(n) + 0.5) / n)] for n in _SIDES**2]
        share = sum(min(high, ends[-1]) - low for low, high in best.ranges) / span
    else:
        values = survey.image(files, (_PIXELS, _PIXELS), work=work).ravel()
        weights = np.ones(len(values))
        grids = [survey.image(files, (side, side), work=work) for side in _SIDES.tolist()]
        share = sum(map(area, best.cells)) / area(box(survey.family.axes))
    order = np.argsort(values)
    below = np.cumsum(weights[order]) / weights.sum()
    # The best of n draws is at most v with probability F(v)ⁿ.
    places = np.searchsorted(below[:-1], np.power.outer(QUANTILES, 1 / _SIDES**2))
    return BlindSearch(
        _SIDES**2,
        np.minimum([each.max() for each in grids], best.value),
        np.minimum(values[order[places]], best.value),
        float(np.ceil(np.log(0.5) / np.log1p(-share))) if share < 0.5 else 1,
    )
