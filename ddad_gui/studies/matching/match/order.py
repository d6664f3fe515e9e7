"""The order in which a large matrix is drawn. In the order given, its slacks would look like noise."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, SIDES, Matched, MatchScene
from engine.arrays import Floats, Ints
from engine.matching.costs import costs_at
from engine.work import Work

_SMALLEST_GROUPED = 30
_PROBES = 32


@dataclass(frozen=True, eq=False)
class Order:
    indices: tuple[Ints, Ints]
    """Which row, and which column, stands at each place."""
    grouped: bool = False

    @cached_property
    def places(self) -> tuple[Ints, Ints]:
        """Where each row, and each column, stands."""
        return np.argsort(self.indices[ROWS]), np.argsort(self.indices[COLUMNS])

    def placed(self, pairs: Ints) -> Ints:
        return np.column_stack([self.places[side][pairs[:, side]] for side in SIDES])


def can_group(result: Matched) -> bool:
    """A sparse matrix keeps its order, in which its pattern shows."""
    height, width = result.costs.shape
    full = 2 * result.costs.edge_count > height * width
    return full and min(height, width) >= _SMALLEST_GROUPED and result.cold.solution is not None


def order_of(scene: MatchScene) -> Order:
    result = scene.result
    if scene.view.as_given or not can_group(result):
        height, width = result.costs.shape
        return scene.memo((Order, False), lambda: Order((np.arange(height), np.arange(width))))
    return scene.memo((Order, True), lambda: _grouped(result, scene.work))


def _grouped(result: Matched, work: Work) -> Order:
    """Like vertices of the smaller side together, and the others by their optimal partners."""
    assert result.cold.solution
    own, shape, pairs = result.smaller, result.costs.shape, result.cold.solution.pairs
    grid = np.meshgrid(np.arange(shape[own]), np.linspace(0, shape[1 - own] - 1, _PROBES), indexing="ij")
    costs = costs_at(result.costs, grid[own], grid[1 - own])
    allowed = np.isfinite(costs)
    # Ranks, so that a few prohibitive costs do not decide. A forbidden pair says nothing.
    ranks = np.searchsorted(np.sort(costs[allowed]), costs) * allowed
    means = ranks.sum(axis=1, keepdims=True) / np.maximum(allowed.sum(axis=1, keepdims=True), 1)
    first = _like_together((ranks - means) * allowed, np.arange(shape[own]), work)
    partners = pairs[np.argsort(pairs[:, own]), 1 - own][first]
    second = np.append(partners, np.setdiff1d(np.arange(shape[1 - own]), partners))
    return Order((second, first) if own else (first, second), grouped=True)


def _like_together(profiles: Floats, members: Ints, work: Work) -> Ints:
    """Halve the members along the direction in which their profiles differ most, again and again."""
    work.check()
    centred = profiles[members] - profiles[members].mean(axis=0)
    direction = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    # An eigenvector's sign is arbitrary, and an edit should not flip the picture.
    along = centred @ direction * np.sign(direction[np.abs(direction).argmax()])
    members = members[np.argsort(along, kind="stable")]
    if len(members) <= 8:
        return members
    return np.concatenate([_like_together(profiles, half, work) for half in np.array_split(members, 2)])
