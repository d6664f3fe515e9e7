"""Convex sets in the plane. Projection onto them is in `descent`, beside the loop that calls it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.online.names import Shape


def circle(sides: int = 96) -> Floats:
    """The corners of a regular polygon on the unit circle."""
    angles = np.linspace(0, 2 * math.pi, sides, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


@dataclass(frozen=True, eq=False)
class Polygon:
    corners: Floats
    """Anticlockwise."""

    @property
    def outline(self) -> Floats:
        return self.corners

    @property
    def diameter(self) -> float:
        return float(np.linalg.norm(self.corners[:, None] - self.corners, axis=2).max())

    def extreme(self, direction: ArrayLike) -> Floats:
        """A point that lies furthest in a direction."""
        return np.array(self.corners[np.argmax(self.corners @ np.asarray(direction))])

    def furthest_from(self, point: ArrayLike) -> Floats:
        return np.array(self.corners[np.linalg.norm(self.corners - np.asarray(point), axis=1).argmax()])

    def span(self, x: Floats) -> tuple[Floats, Floats]:
        """The least and greatest y at each x."""
        (from_x, from_y), (across, up) = self.corners.T, (np.roll(self.corners, -1, axis=0) - self.corners).T
        heights = from_y + (x[:, None] - from_x) * up / np.where(across, across, 1)
        return heights[:, across > 0].max(axis=1), heights[:, across < 0].min(axis=1)


class Ball:
    """The unit disc."""

    corners: Floats = np.empty((0, 2))
    outline = circle()
    diameter = 2.0

    def extreme(self, direction: ArrayLike) -> Floats:
        across, up = np.asarray(direction, np.float64)
        angle = math.atan2(up, across)
        return np.array([math.cos(angle), math.sin(angle)])

    def furthest_from(self, point: ArrayLike) -> Floats:
        return -self.extreme(point)

    def span(self, x: Floats) -> tuple[Floats, Floats]:
        height = np.sqrt(1 - x * x)
        return -height, height


Domain = Polygon | Ball

DOMAINS: dict[Shape, Domain] = {
    "box": Polygon(np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])),
    "ball": Ball(),
    "triangle": Polygon(np.array([[-1.0, -1], [1, -1], [0, 1]])),
}
"""Each reaches from x = −1 to x = 1."""
