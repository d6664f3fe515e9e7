"""Sequences of convex losses in the plane. Each is made from pulls: points of the unit disc, one a round."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Floats
from engine.online.descent import project
from engine.online.domains import Domain, circle
from engine.online.names import LossKind

REACH = 1.5
"""A target is its pull times this, so that it can lie outside the domain."""

_GRID = 33
_NARROWINGS = 11


@dataclass(frozen=True, eq=False)
class Losses(ABC):
    kind: ClassVar[LossKind]
    scale: ClassVar[float] = REACH

    data: Floats
    """One row a round: the gradient of a linear loss, or else the target."""

    @classmethod
    def pulling(cls, pulls: Floats) -> "Losses":
        return cls(cls.scale * pulls)

    def only(self, index: int) -> "Losses":
        return type(self)(self.data[index : index + 1])

    def _summed(self, term: Callable[[Floats, Floats], Floats], points: Floats) -> Floats:
        """One coordinate at a time, since NumPy is several times slower along an axis of length two."""
        return term(self.data[:, 0], points[..., 0]) + term(self.data[:, 1], points[..., 1])

    @staticmethod
    @abstractmethod
    def lipschitz(domain: Domain) -> float:
        """The greatest length that a gradient can have in the domain, whatever the pulls."""

    @abstractmethod
    def at(self, points: Floats) -> Floats:
        """Each round's loss, at one point or at a point for each round."""

    @abstractmethod
    def best(self, domain: Domain) -> Floats:
        """A point of the domain with the least total loss."""

    @abstractmethod
    def sublevel(self, index: int, level: float) -> Floats:
        """The polygon in which a round's loss is at most `level`. A half-plane is cut off far away."""


class Linear(Losses):
    """f(x) = ⟨g, x⟩, which falls in the direction of the pull."""

    kind = "linear"
    scale = -1.0

    @staticmethod
    def lipschitz(domain: Domain) -> float:
        return 1.0

    def at(self, points: Floats) -> Floats:
        return self._summed(np.multiply, points)

    def best(self, domain: Domain) -> Floats:
        return domain.extreme(-self.data.sum(axis=0))

    def sublevel(self, index: int, level: float) -> Floats:
        length = math.hypot(*self.data[index])
        if not length:
            return np.empty((0, 2))
        across, up = self.data[index] / length
        edge, far = level / length, 12
        corners = np.array([[edge, -far], [edge, far], [edge - 2 * far, far], [edge - 2 * far, -far]])
        return np.asarray(corners @ np.array([[across, up], [-up, across]]))


class Manhattan(Losses):
    """f(x) = ‖x − z‖₁."""

    kind = "l1"

    @staticmethod
    def lipschitz(domain: Domain) -> float:
        return math.sqrt(2)

    def at(self, points: Floats) -> Floats:
        return self._summed(lambda target, x: np.abs(x - target), points)

    def best(self, domain: Domain) -> Floats:
        """At each x the best y is the median, clipped. What remains is convex in x, so a grid closes in."""
        across, up = (np.sort(values) for values in self.data.T)
        sums = [np.append(0, np.cumsum(values)) for values in (across, up)]
        middle_x, middle_y = (
            np.median(values[(len(up) - 1) // 2 : len(up) // 2 + 1]) for values in (across, up)
        )
        x = np.clip([middle_x], -1, 1)
        if (bounds := domain.span(x))[0] <= middle_y <= bounds[1]:
            return np.append(x, middle_y)
        low, high = -1.0, 1.0
        for _ in range(_NARROWINGS):
            x = np.linspace(low, high, _GRID)
            y = np.clip(middle_y, *domain.span(x))
            least = int(np.argmin(_distance_sums(across, sums[0], x) + _distance_sums(up, sums[1], y)))
            low, high = x[max(least - 1, 0)], x[min(least + 1, _GRID - 1)]
        return np.array([x[least], y[least]])

    def sublevel(self, index: int, level: float) -> Floats:
        return np.asarray(self.data[index] + level * np.rint(circle(4)))


class Quadratic(Losses):
    """f(x) = ½‖x − z‖²."""

    kind = "quadratic"

    @staticmethod
    def lipschitz(domain: Domain) -> float:
        return REACH + math.hypot(*domain.furthest_from((0, 0)))

    def at(self, points: Floats) -> Floats:
        return self._summed(lambda target, x: (x - target) ** 2, points) / 2

    def best(self, domain: Domain) -> Floats:
        return project(domain, self.data.mean(axis=0))

    def sublevel(self, index: int, level: float) -> Floats:
        return np.asarray(self.data[index] + math.sqrt(2 * level) * circle())


LOSSES: dict[LossKind, type[Losses]] = {"linear": Linear, "l1": Manhattan, "quadratic": Quadratic}


def _distance_sums(ordered: Floats, sums: Floats, places: Floats) -> Floats:
    """Σ|place − value| for each place, from the sorted values and their running sums."""
    below = np.searchsorted(ordered, places)
    return np.asarray((2 * below - len(ordered)) * places + sums[-1] - 2 * sums[below])
