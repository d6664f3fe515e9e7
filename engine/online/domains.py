"""Convex sets in the plane. Projection onto them is in `kernels`, beside the loop that calls it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.online.choices import DomainName


def circle(sides: int = 96) -> Floats:
    """Return the corners of a regular polygon on the unit circle."""
    angles = np.linspace(0, 2 * math.pi, sides, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


@dataclass(frozen=True, eq=False)
class Polygon:
    """A convex polygon."""

    corners: Floats
    """Anticlockwise."""

    @property
    def outline(self) -> Floats:
        return self.corners

    @property
    def diameter(self) -> float:
        return float(np.linalg.norm(self.corners[:, None] - self.corners, axis=2).max())

    def extreme(self, direction: ArrayLike) -> Floats:
        """Return a point that lies furthest in a direction."""
        return np.array(self.corners[np.argmax(self.corners @ np.asarray(direction))])

    def furthest_from(self, point: ArrayLike) -> Floats:
        """Return the corner that is furthest from a point."""
        return np.array(self.corners[np.linalg.norm(self.corners - np.asarray(point), axis=1).argmax()])

    def y_range(self, x: Floats) -> tuple[Floats, Floats]:
        """Return the least and greatest y at each x."""
        (from_x, from_y), (dx, dy) = self.corners.T, (np.roll(self.corners, -1, axis=0) - self.corners).T
        heights = from_y + (x[:, None] - from_x) * dy / np.where(dx, dx, 1)
        return heights[:, dx > 0].max(axis=1), heights[:, dx < 0].min(axis=1)


class Ball:
    """The unit disc, with the methods of a `Polygon`."""

    corners: Floats = np.empty((0, 2))
    outline = circle()
    diameter = 2.0

    def extreme(self, direction: ArrayLike) -> Floats:
        dx, dy = np.asarray(direction, np.float64)
        angle = math.atan2(dy, dx)
        return np.array([math.cos(angle), math.sin(angle)])

    def furthest_from(self, point: ArrayLike) -> Floats:
        return -self.extreme(point)

    def y_range(self, x: Floats) -> tuple[Floats, Floats]:
        height = np.sqrt(1 - x * x)
        return -height, height


Domain = Polygon | Ball

DOMAINS: dict[DomainName, Domain] = {
    "box": Polygon(np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])),
    "ball": Ball(),
    "triangle": Polygon(np.array([[-1.0, -1], [1, -1], [0, 1]])),
}
"""Each reaches from x = −1 to x = 1."""
