"""A run of online gradient descent in the plane, with every quantity in the proof of its regret bound."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.online import kernels
from engine.online.domains import Domain
from engine.online.losses import Losses
from engine.online.regret import RegretBound


@dataclass(frozen=True, eq=False)
class PlaneRun:
    """Rounds count from 0. In each, `round_regrets` ≤ `linearised_regrets()` ≤ `round_bounds()`."""

    domain: Domain
    losses: Losses
    step: float
    points: Floats
    """The T iterates, and the point after the last round."""
    gradients: Floats
    comparator: Floats
    """The fixed point x* that regret is measured against."""
    round_regrets: Floats
    """f(x) − f(x*) in each round."""

    @property
    def rounds(self) -> int:
        return len(self.gradients)

    @property
    def regret(self) -> float:
        return float(self.round_regrets.sum())

    @property
    def bound(self) -> RegretBound:
        """Return the bound that holds for every start and comparator."""
        return regret_bound(self.domain, type(self.losses))

    def unprojected(self, index: int) -> Floats:
        """Return where a round's gradient step ends, before it is projected onto the domain."""
        return np.asarray(self.points[index] - self.step * self.gradients[index])

    def linearised_regrets(self) -> Floats:
        """Return ⟨g, x − x*⟩ for each round."""
        return np.asarray(np.einsum("ij,ij->i", self.gradients, self.points[:-1] - self.comparator))

    def round_bounds(self) -> Floats:
        """Return (‖x − x*‖² − ‖x′ − x*‖²)/(2η) + ηL²/2 for each round, where x′ is the next point."""
        squared_distances = ((self.points - self.comparator) ** 2).sum(axis=1)
        progress: Floats = -np.diff(squared_distances) / (2 * self.step)
        return progress + self.bound.step_term(self.step, 1.0)


def regret_bound(domain: Domain, losses: type[Losses]) -> RegretBound:
    """Return the bound with the domain's diameter as D, and the longest possible gradient as L."""
    return RegretBound(domain.diameter, losses.lipschitz(domain))


def run(
    domain: Domain, losses: Losses, start: ArrayLike, step: float, comparator: ArrayLike | None = None
) -> PlaneRun:
    """Run the descent. The start and comparator are projected first; the comparator defaults to the best."""
    points, gradients = kernels.descend_in_plane(domain, losses.kind, losses.data, start, step)
    fixed = losses.best(domain) if comparator is None else kernels.project(domain, comparator)
    return PlaneRun(domain, losses, step, points, gradients, fixed, losses.at(points[:-1]) - losses.at(fixed))
