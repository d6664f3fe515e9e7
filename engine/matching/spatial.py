"""Duals learned as a function of position, for instances of points in which no row or column recurs.

A past instance gives any point p the dual that it would have as one more row: the least c(p, j) − v_j over
its columns j. Those duals are averaged at a few hundred *anchors*, which give a new instance's columns
their duals in the same way.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.instances import Costs, Places
from engine.matching.duals import Duals
from engine.work import INLINE, Work

_ANCHORS = 400
_ENTRIES_PER_BLOCK = 1 << 16


def duals_at(
    places: Places, points: Floats, others: Floats, duals: Floats, maximize: bool, work: Work = INLINE
) -> Floats:
    """Return the best feasible dual of a vertex at each point, given the other side's points and duals."""
    size, found = _ENTRIES_PER_BLOCK // len(others) + 1, []
    for top in range(0, len(points), size):
        work.check()
        reduced = places.costs(points[top : top + size], others)
        reduced -= duals
        found.append(reduced.max(axis=1) if maximize else reduced.min(axis=1))
    return np.concatenate(found)


@dataclass(frozen=True, eq=False, kw_only=True)
class SpatialDuals(Duals):
    """The duals of rows at some anchors. They predict the columns' duals of any instance that has places."""

    anchors: Floats
    globe: bool

    def on(self, costs: Costs, maximize: bool = False) -> Duals:
        places = costs.places
        if places is None or places.rule[:2] != (self.anchors.shape[1], self.globe):
            kind = "latitudes and longitudes" if self.globe else f"{self.anchors.shape[1]} coordinates"
            raise InputError(f"These duals go by position, and need an instance whose places have {kind}")
        columns = duals_at(places, places.columns, self.anchors, self.row_duals, maximize)
        return Duals(np.full(costs.shape[0], np.nan), columns, costs.row_labels, costs.column_labels)


def share_coordinates(instances: Sequence[Costs]) -> bool:
    """Return whether all the instances' costs come from points, in the same way."""
    rules = {costs.places and costs.places.rule for costs in instances}
    return len(rules) == 1 and None not in rules


def learn_spatial_duals(
    past: Sequence[tuple[Places, Duals]], maximize: bool = False, work: Work = INLINE
) -> SpatialDuals:
    """Learn duals at anchors from the points and the optimal duals of some instances."""
    seen = np.unique(np.vstack([places.rows for places, _ in past]), axis=0)
    anchors = np.random.default_rng(0).permutation(seen)[:_ANCHORS]
    summed = np.zeros(len(anchors))
    for done, (places, duals) in enumerate(past):
        work.report(done / len(past), "Learning duals by position")
        summed += duals_at(places, anchors, places.columns, duals.centred().column_duals, maximize, work)
    return SpatialDuals(summed / len(past), np.empty(0), anchors=anchors, globe=past[0][0].globe)
