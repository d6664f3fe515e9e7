"""Why an instance has no matching that covers its smaller side."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from engine.arrays import Ints
from engine.errors import InputError
from engine.instances import Costs
from engine.matching.costs import edges

_VIOLATORS_TRIED = 16
_NAMES_LISTED = 6


@dataclass(frozen=True, eq=False)
class HallViolator:
    """Some vertices of one side that all need a partner, and their neighbours, who are too few."""

    side: Literal["row", "column"]
    vertices: Ints
    neighbours: Ints

    @property
    def rows(self) -> Ints:
        return self.vertices if self.side == "row" else self.neighbours

    @property
    def columns(self) -> Ints:
        return self.neighbours if self.side == "row" else self.vertices

    def describe(self, costs: Costs) -> str:
        rows = _listed(self.rows, costs.row_labels, "row")
        columns = _listed(self.columns, costs.column_labels, "column")
        crowd, few = (rows, columns) if self.side == "row" else (columns, rows)
        return (
            f"{crowd} can only be matched to {few}"
            if len(self.neighbours)
            else f"{crowd} has no allowed pair"
        )


class Infeasible(InputError):
    """No matching covers the smaller side."""

    def __init__(self, violator: HallViolator, costs: Costs) -> None:
        super().__init__(f"Infeasible: {violator.describe(costs)}")
        self.violator = violator


def _listed(vertices: Ints, labels: tuple[str, ...] | None, side: str) -> str:
    names = ", ".join(labels[vertex] if labels else str(vertex) for vertex in vertices[:_NAMES_LISTED])
    if len(vertices) == 1:
        return f"{side} “{names}”" if labels else f"{side} {names}"
    return f"{len(vertices):,} {side}s ({names}{', …' if len(vertices) > _NAMES_LISTED else ''})"


class _Alternating:
    """A largest matching, and where its alternating paths lead from the rows that it leaves out."""

    def __init__(self, adjacency: Any) -> None:
        from scipy.sparse.csgraph import maximum_bipartite_matching

        self._adjacency = adjacency
        self._mates = maximum_bipartite_matching(adjacency, perm_type="column")
        self._owners = np.full(adjacency.shape[1], -1)
        self._owners[self._mates[self._mates >= 0]] = np.flatnonzero(self._mates >= 0)
        self.left_out = np.flatnonzero(self._mates < 0)

    def reached(self, roots: Ints) -> tuple[Ints, Ints]:
        """The rows that the paths from these reach, and their neighbours, all of which are matched."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import breadth_first_order

        height = self._adjacency.shape[0]
        starts = np.append(self._adjacency.indptr, self._adjacency.nnz + len(roots))
        heads = np.append(self._owners[self._adjacency.indices], roots)
        # A free column is never reached, so its arcs may as well lead to the source, which is the last row.
        arcs = csr_array((np.ones(len(heads)), heads % (height + 1), starts), shape=(height + 1, height + 1))
        rows = np.sort(breadth_first_order(arcs, height, return_predecessors=False)[1:]).astype(np.int64)
        mates = self._mates[rows].astype(np.int64)
        return rows, np.sort(mates[mates >= 0])


def _adjacency(costs: Costs) -> Any:
    from scipy.sparse import csr_array  # Only an infeasible instance waits for SciPy to load.

    rows, columns, values = edges(costs)
    allowed = np.isfinite(values)
    return csr_array((np.ones(allowed.sum(), bool), (rows[allowed], columns[allowed])), shape=costs.shape)


def hall_violator(costs: Costs) -> HallViolator:
    """A small violator of an infeasible instance: k vertices that must be matched, with k − 1 neighbours."""
    adjacency = _adjacency(costs)
    height, width = costs.shape
    found: list[HallViolator] = []
    side: Literal["row", "column"]
    for side, must_cover in (("row", height <= width), ("column", width <= height)):
        if must_cover:
            own = adjacency if side == "row" else adjacency.T.tocsr()
            paths = _Alternating(own)
            roots = paths.left_out[np.argsort(np.diff(own.indptr)[paths.left_out], kind="stable")]
            found += [HallViolator(side, *paths.reached(root)) for root in roots[:_VIOLATORS_TRIED, None]]
    return min(found, key=lambda violator: len(violator.vertices))


def crowded_part(costs: Costs) -> tuple[Ints, Ints]:
    """The rows that some largest matching leaves out, and their neighbours.

    Every largest matching gives each of those neighbours one of those rows, and each other row one of
    the other columns (Dulmage and Mendelsohn).
    """
    paths = _Alternating(_adjacency(costs))
    return paths.reached(paths.left_out)
