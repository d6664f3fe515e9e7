"""Hall violators, which show why no matching covers the smaller side of an instance."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from engine.arrays import Ints
from engine.errors import InputError
from engine.instances import Costs
from engine.work import Work

SideName = Literal["row", "column"]

_VIOLATORS_TRIED = 8
_NAMES_LISTED = 6


@dataclass(frozen=True, eq=False)
class HallViolator:
    """Some vertices of one side that all need a partner, and their neighbours, who are too few."""

    side: SideName
    vertices: Ints
    neighbours: Ints

    @property
    def rows(self) -> Ints:
        return self.vertices if self.side == "row" else self.neighbours

    @property
    def columns(self) -> Ints:
        return self.neighbours if self.side == "row" else self.vertices

    def describe(self, costs: Costs) -> str:
        """Return a phrase that names the vertices and their neighbours."""
        rows = _listed(self.rows, costs.row_labels, costs.nouns[0])
        columns = _listed(self.columns, costs.column_labels, costs.nouns[1])
        many, few = (rows, columns) if self.side == "row" else (columns, rows)
        return (
            f"{many} can only be matched to {few}" if len(self.neighbours) else f"{many} has no allowed pair"
        )


class Infeasible(InputError):
    """No matching covers the smaller side."""

    def __init__(self, violator: HallViolator, costs: Costs) -> None:
        super().__init__(f"Infeasible: {violator.describe(costs)}")
        self.violator = violator


def _listed(vertices: Ints, labels: tuple[str, ...] | None, side: str) -> str:
    """Return a phrase such as "3 vans (A, B, C)"."""
    names = ", ".join(labels[vertex] if labels else str(vertex) for vertex in vertices[:_NAMES_LISTED])
    if len(vertices) == 1:
        return f"{side} {names}" if names.isdigit() else f"{side} “{names}”"
    return f"{len(vertices):,} {side}s ({names}{', …' if len(vertices) > _NAMES_LISTED else ''})"


class _MaximumMatching:
    """A matching with the most pairs, and the alternating paths from one side's unmatched vertices."""

    def __init__(self, costs: Costs, side: SideName, work: Work) -> None:
        from scipy.sparse.csgraph import maximum_bipartite_matching

        self._adjacency, self._work = _adjacency(costs, side, work), work
        mates = maximum_bipartite_matching(self._adjacency, perm_type="column")
        self._partners = np.full(self._adjacency.shape[1], -1)
        self._partners[mates[mates >= 0]] = np.flatnonzero(mates >= 0)
        unmatched = np.flatnonzero(mates < 0)
        self.unmatched = unmatched[np.argsort(np.diff(self._adjacency.indptr)[unmatched], kind="stable")]
        """Those with the fewest edges first."""

    def reached(self, roots: Ints) -> tuple[Ints, Ints]:
        """Return the vertices that alternating paths from the roots reach, and their neighbours."""
        starts, heads = self._adjacency.indptr, self._adjacency.indices
        seen, queue = np.zeros(len(self._partners), bool), roots.tolist()
        for vertex in queue:
            self._work.check()
            neighbours = heads[starts[vertex] : starts[vertex + 1]]
            neighbours = neighbours[~seen[neighbours]]
            seen[neighbours] = True
            queue += self._partners[neighbours].tolist()
        return np.sort(np.array(queue, np.int64)), np.flatnonzero(seen)


def _adjacency(costs: Costs, side: SideName, work: Work) -> Any:
    """Return the allowed pairs as a CSR array, with a row for each vertex of one side."""
    from scipy.sparse import csr_array

    if costs.starts is not None:
        lists = csr_array((np.isfinite(costs.values), costs.columns, costs.starts), costs.shape, copy=True)
        lists.eliminate_zeros()
        return lists if side == "row" else lists.T.tocsr()
    degrees, heads = [0], []
    for line in costs.values if side == "row" else costs.values.T:
        work.check()
        heads.append(np.flatnonzero(np.isfinite(line)).astype(np.int32))
        degrees.append(len(heads[-1]))
    starts = np.cumsum(degrees, dtype=np.int32)
    return csr_array((np.ones(starts[-1], bool), np.concatenate(heads), starts), (len(heads), len(line)))


def isolated_vertex(costs: Costs) -> HallViolator | None:
    """Return the first vertex that must be matched and has no allowed pair, as a violator, if any."""
    for axis, side in enumerate(get_args(SideName)):
        if 0 < costs.shape[axis] == min(costs.shape):
            if costs.starts is None or costs.columns is None:
                has_edge = np.isfinite(costs.values).any(axis=1 - axis)
            elif axis:
                has_edge = np.bincount(costs.columns, minlength=costs.shape[1]) > 0
            else:
                has_edge = costs.starts[1:] > costs.starts[:-1]
            if not has_edge.all():
                return HallViolator(side, np.array([has_edge.argmin()]), np.empty(0, np.int64))
    return None


def hall_violator(costs: Costs, work: Work) -> HallViolator | None:
    """Return a small violator, if there is any: k vertices that must be matched, with k − 1 neighbours."""
    if isolated := isolated_vertex(costs):
        return isolated
    found: list[HallViolator] = []
    for side, size in zip(get_args(SideName), costs.shape, strict=True):
        if size == min(costs.shape):
            paths = _MaximumMatching(costs, side, work)
            roots = paths.unmatched[:_VIOLATORS_TRIED, None]
            found += [HallViolator(side, *paths.reached(root)) for root in roots]
    return min(found, key=lambda violator: len(violator.vertices), default=None)


def overfull_part(costs: Costs, work: Work) -> tuple[Ints, Ints]:
    """Return the rows that some largest matching leaves out, and their neighbours.

    Every largest matching gives each of those neighbours one of those rows, and each other row one of
    the other columns (Dulmage and Mendelsohn).
    """
    paths = _MaximumMatching(costs, "row", work)
    return paths.reached(paths.unmatched)
