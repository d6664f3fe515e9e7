"""Small families whose outcome is their utility, and whose partitions are written out by hand."""

from dataclasses import dataclass

import numpy as np

from engine.partition.family import Family
from engine.partition.geometry import area, clip
from engine.partition.pieces import Partition, Piece, Region
from engine.partition.space import Parameter, ParameterSpace

LINES = [(1, 0, 0.1), (0, 1, 0.1), (1, 1, -0.2), (1, -1, 0.35)]
SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])


@dataclass(frozen=True)
class Toy(Family):
    space = ParameterSpace((Parameter("x", 0, 1),))
    defaults = property(lambda self: {"usual": self.space.point({})})

    def utility(self, instance, outcome):
        return outcome

    def content_key(self, instance):
        return repr(instance)


class Staircases(Toy):
    """An instance lists its utilities on equal steps of [0, 1]. A step holds its left end."""

    def run(self, instance, point, work=None):
        return instance[min(int(point[0] * len(instance)), len(instance) - 1)]

    def boundary_count(self, instances, slice):
        return max(map(len, instances)) - 1

    def partition(self, instance, slice, work=None):
        steps = len(instance)
        return Partition(
            slice, tuple(Piece(at / steps, (at + 1) / steps, value) for at, value in enumerate(instance))
        )


class HalfPlanes(Toy):
    """An instance (a, b, c) has the utility 1 where a·x + b·y ≥ c, and 0 elsewhere."""

    space = ParameterSpace((Parameter("x", -1, 1), Parameter("y", -1, 1)))

    def run(self, instance, point, work=None):
        return float(np.dot(instance[:2], point) >= instance[2])

    def boundary_count(self, instances, slice):
        return 1

    def partition(self, instance, slice, work=None):
        sides = [(clip(SQUARE, sign * np.array(instance)), float(sign > 0)) for sign in (1, -1)]
        return Partition(slice, regions=tuple(Region((cell,), value) for cell, value in sides if area(cell)))
