"""Sequences of convex losses in the plane: linear, ℓ1 and quadratic."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Floats
from engine.online.choices import LossKind
from engine.online.domains import Domain, circle
from engine.online.kernels import project

TARGET_RADIUS = 1.5
"""Targets lie within this distance of the origin, and so can lie outside the domain."""

_GRID_POINTS = 33
_REFINEMENTS = 11


@dataclass(frozen=True, eq=False)
class Losses(ABC):
    """One convex loss for each round."""

    kind: ClassVar[LossKind]
    scale: ClassVar[float] = TARGET_RADIUS

    data: Floats
    """One row a round: the gradient of a linear loss, or else the target."""

    @classmethod
    def towards(cls, directions: Floats) -> "Losses":
        """Return losses that fall from the origin towards these points of the unit disc, one a round."""
        return cls(cls.scale * directions)

    def only(self, index: int) -> "Losses":
        """Return the loss of one round."""
        return type(self)(self.data[index : index + 1])

    def _summed(self, term: Callable[[Floats, Floats], Floats], points: Floats) -> Floats:
        """Add up a term of each coordinate. NumPy is several times slower along an axis of length two."""
        return term(self.data[:, 0], points[..., 0]) + term(self.data[:, 1], points[..., 1])

    @staticmethod
    @abstractmethod
    def lipschitz(domain: Domain) -> float:
        """Return the greatest length that the gradient of any such loss can have in the domain."""

    @abstractmethod
    def at(self, points: Floats) -> Floats:
        """Return each round's loss, at one point or at a point for each round."""

    @abstractmethod
    def best(self, domain: Domain) -> Floats:
        """Return a point of the domain with the least total loss."""

    @abstractmethod
    def sublevel_set(self, index: int, level: float) -> Floats:
        """Return the polygon where a round's loss is at most `level`. A half-plane is cut off far away."""


class Linear(Losses):
    """f(x) = ⟨g, x⟩."""

    kind = "linear"
    scale = -1.0

    @staticmethod
    def lipschitz(domain: Domain) -> float:
        return 1.0

    def at(self, points: Floats) -> Floats:
        return self._summed(np.multiply, points)

    def best(self, domain: Domain) -> Floats:
        return domain.extreme(-self.data.sum(axis=0))

    def sublevel_set(self, index: int, level: float) -> Floats:
        length = math.hypot(*self.data[index])
        if not length:
            return np.empty((0, 2))
        cos, sin = self.data[index] / length
        edge, far = level / length, 12
        corners = np.array([[edge, -far], [edge, far], [edge - 2 * far, far], [edge - 2 * far, -far]])
        return np.asarray(corners @ np.array([[cos, sin], [-sin, cos]]))


class L1(Losses):
    """f(x) = ‖x − z‖₁."""

    kind = "l1"

    @staticmethod
    def lipschitz(domain: Domain) -> float:
        return math.sqrt(2)

    def at(self, points: Floats) -> Floats:
        return self._summed(lambda target, x: np.abs(x - target), points)

    def best(self, domain: Domain) -> Floats:
        """Search ever finer grids in x. At each x the best y is the median, clipped to the domain."""
        xs, ys = (np.sort(values) for values in self.data.T)
        sums = [np.append(0, np.cumsum(values)) for values in (xs, ys)]
        middle_x, middle_y = (np.median(values[(len(ys) - 1) // 2 : len(ys) // 2 + 1]) for values in (xs, ys))
        x = np.clip([middle_x], -1, 1)
        if (bounds := domain.y_range(x))[0] <= middle_y <= bounds[1]:
            return np.append(x, middle_y)
        low, high = -1.0, 1.0
        for _ in range(_REFINEMENTS):
            x = np.linspace(low, high, _GRID_POINTS)
            y = np.clip(middle_y, *domain.y_range(x))
            least = int(np.argmin(_distance_sums(xs, sums[0], x) + _distance_sums(ys, sums[1], y)))
            low, high = x[max(least - 1, 0)], x[min(least + 1, _GRID_POINTS - 1)]
        return np.array([x[least], y[least]])

    def sublevel_set(self, index: int, level: float) -> Floats:
        return np.asarray(self.data[index] + level * np.rint(circle(4)))


class Quadratic(Losses):
    """f(x) = ½‖x − z‖²."""

    kind = "quadratic"

    @staticmethod
    def lipschitz(domain: Domain) -> float:
        return TARGET_RADIUS + math.hypot(*domain.furthest_from((0, 0)))

    def at(self, points: Floats) -> Floats:
        return self._summed(lambda target, x: (x - target) ** 2, points) / 2

    def best(self, domain: Domain) -> Floats:
        return project(domain, self.data.mean(axis=0))

    def sublevel_set(self, index: int, level: float) -> Floats:
        return np.asarray(self.data[index] + math.sqrt(2 * level) * circle())


LOSSES: dict[LossKind, type[Losses]] = {"linear": Linear, "l1": L1, "quadratic": Quadratic}


def _distance_sums(ordered: Floats, sums: Floats, places: Floats) -> Floats:
    """Return Σ|place − value| for each place, from the sorted values and their running sums."""
    below = np.searchsorted(ordered, places)
    return np.asarray((2 * below - len(ordered)) * places + sums[-1] - 2 * sums[below])
