"""The interface of a piecewise function, which hides whether its slice is a line or a plane."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Bools, Floats, Ints
from engine.partition.slices import Slice
from engine.partition.space import Point
from engine.work import INLINE, Work

SAME_VALUE = 1e-12
"""Means closer than this share of the largest utility are equal."""

_NEAR_BEST = 4e-6
"""Where a function varies on its pieces, values within this share of its span count as the best."""


@dataclass(frozen=True, eq=False)
class Optimum:
    """The best value on any piece with length or area, and the set on which it is reached."""

    value: float
    """If the function varies there, this may be a limit at a boundary."""
    tolerance: float
    """How far the values on the set may fall short of it."""
    centre: Point
    """A point deep inside the set."""
    radii: Point
    """The half-axes of an ellipse about the centre, or half the length of an interval, that lies inside."""
    ranges: tuple[tuple[float, float], ...] = ()
    """On a line, the set. The first range is the widest, and holds the centre."""
    cells: tuple[Floats, ...] = ()
    """In a plane, the set as convex polygons."""


class PiecewiseFunction(ABC):
    """A function on a slice that is constant, or else smooth, on each of its cells.

    Points are rows of coordinates on the slice.
    """

    slice: Slice

    @classmethod
    @abstractmethod
    def weighted_sum(cls, functions: Sequence[Self], weights: Floats) -> Self:
        """Return the weighted sum of some functions on one slice."""

    @property
    @abstractmethod
    def is_constant(self) -> bool:
        """Whether it is constant on every cell."""

    @abstractmethod
    def evaluate(self, points: ArrayLike) -> tuple[Floats, Bools]:
        """Return the values, and whether each point is on a boundary, where only a plain run is sure."""

    @abstractmethod
    def part_at(self, points: ArrayLike) -> Ints:
        """Return the index of the partition's piece or region at each point, or −1 where there is none."""

    @abstractmethod
    def part_optima(self, sign: int) -> Floats:
        """Return the greatest value on each piece or region, or with `sign` −1 the least."""

    @abstractmethod
    def optimum(self, sign: int, scale: float, work: Work = INLINE) -> Optimum:
        """Maximise it, or with `sign` −1 minimise it. Rounding is judged against the size `scale`."""

    @abstractmethod
    def rasterise(self, shape: Sequence[int], window: Slice | None = None, work: Work = INLINE) -> Floats:
        """Return its values at the centres of a grid of pixels over the slice, or over a part of it.

        In a plane, `shape` is (rows, columns), and row 0 is the lowest.
        """

    def __call__(self, points: ArrayLike) -> Floats:
        return self.evaluate(points)[0]

    def _tolerance(self, best: float, scale: float) -> float:
        """Return how far below the best a value may be, and still count as the best."""
        if self.is_constant:
            return SAME_VALUE * scale
        # The median keeps a blow-up in one corner from hiding all detail near the best.
        shortfalls = np.abs(self.rasterise((64,) * len(self.slice.axes)) - best)
        span = float(np.nanmedian(shortfalls) or np.nanmax(shortfalls))
        return max(_NEAR_BEST * span, SAME_VALUE * min(scale, abs(best) + span))
