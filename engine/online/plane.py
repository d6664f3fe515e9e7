"""A run of OGD in the plane, with every quantity that the proof of its regret bound speaks of."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.online import descent
from engine.online.domains import Domain
from engine.online.losses import Losses
from engine.online.regret import RegretBound


@dataclass(frozen=True, eq=False)
class Game:
    """Rounds count from 0. In each, excess ≤ linearised ≤ allowance, and the allowances telescope."""

    domain: Domain
    losses: Losses
    step: float
    points: Floats
    """The T iterates, and the point after the last."""
    gradients: Floats
    comparator: Floats
    excess: Floats
    """f(x) − f(x*) in each round."""

    @property
    def rounds(self) -> int:
        return len(self.gradients)

    @property
    def regret(self) -> float:
        return float(self.excess.sum())

    @property
    def bound(self) -> RegretBound:
        """The theorem's, which holds for every start and comparator."""
        return theorem(self.domain, type(self.losses))

    @property
    def own_bound(self) -> RegretBound:
        """With the distance from this start to this comparator in place of the diameter."""
        return RegretBound(float(np.linalg.norm(self.points[0] - self.comparator)), self.bound.lipschitz)

    def unprojected(self, index: int) -> Floats:
        return np.asarray(self.points[index] - self.step * self.gradients[index])

    def squared_distances(self) -> Floats:
        """‖x − x*‖² for each of the points."""
        across, up = (self.points[:, axis] - self.comparator[axis] for axis in (0, 1))
        return np.asarray(across * across + up * up)

    def linearised(self) -> Floats:
        """⟨g, x − x*⟩ in each round."""
        return np.asarray(np.einsum("ij,ij->i", self.gradients, self.points[:-1] - self.comparator))

    def allowances(self) -> Floats:
        """(‖x − x*‖² − ‖x′ − x*‖²)/(2η) + ηL²/2 in each round, where x′ is the next point."""
        return -np.diff(self.squared_distances()) / (2 * self.step) + self.bound.overshoot(self.step, 1.0)


def theorem(domain: Domain, losses: type[Losses]) -> RegretBound:
    return RegretBound(domain.diameter, losses.lipschitz(domain))


def play(
    domain: Domain, losses: Losses, start: ArrayLike, step: float, comparator: ArrayLike | None = None
) -> Game:
    """The start and comparator are projected onto the domain. The comparator defaults to the best point."""
    points, gradients = descent.in_plane(domain, losses.kind, losses.data, start, step)
    fixed = losses.best(domain) if comparator is None else descent.project(domain, comparator)
    return Game(domain, losses, step, points, gradients, fixed, losses.at(points[:-1]) - losses.at(fixed))
