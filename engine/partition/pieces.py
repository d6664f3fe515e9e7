"""A partition: the parts of a slice on each of which an algorithm has one outcome."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from math import isinf
from typing import Generic, TypeVar

import numpy as np
from numpy.polynomial.chebyshev import chebval
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.partition.geometry import area
from engine.partition.slices import Slice
from engine.partition.space import Parameter, to_unit

Outcome = TypeVar("Outcome")


@dataclass(frozen=True, eq=False)
class Curve:
    """A function of one parameter, as a Chebyshev series on each of some consecutive intervals."""

    breaks: Floats
    coefficients: Floats
    """Row i is the series between `breaks[i]` and `breaks[i + 1]`, with those ends mapped to −1 and 1."""

    @staticmethod
    def through(x: Floats, values: Floats) -> "Curve":
        """Return the polygonal line through some points."""
        return Curve(x, np.column_stack([values[1:] + values[:-1], np.diff(values)]) / 2)

    def __call__(self, x: ArrayLike) -> Floats:
        x = np.asarray(x, np.float64)
        return self.on_intervals(np.searchsorted(self.breaks[1:-1], x, side="right"), x)

    def on_intervals(self, intervals: ArrayLike, x: ArrayLike) -> Floats:
        """Evaluate the series of the given intervals, which settles the side on a break."""
        at = np.asarray(intervals)
        if self.coefficients.shape[1] == 1:
            return np.asarray(self.coefficients[at, 0] + np.zeros(np.shape(x)))
        low, high = self.breaks[at], self.breaks[at + 1]
        t = np.clip(((x - low) - (high - x)) / (high - low), -1, 1)
        return np.asarray(chebval(t, np.moveaxis(self.coefficients[at], -1, 0), tensor=False))


@dataclass(frozen=True, eq=False)
class Piece(Generic[Outcome]):
    """A maximal range of one parameter with one outcome. A single point has `low` = `high`."""

    low: float
    high: float
    outcome: Outcome
    """Where the outcome holds numbers that vary, it is the one at some point inside."""
    closed: tuple[bool, bool] | None = None
    """Whether `low` and `high` themselves belong to it. None if only running the algorithm would tell."""
    _: KW_ONLY
    curve: Curve | None = None
    """The utility from `low` to `high`, if it is not constant."""


@dataclass(frozen=True, eq=False)
class Region(Generic[Outcome]):
    """The part of a plane with one outcome. It speaks for the interiors of its cells, not their edges."""

    cells: tuple[Floats, ...]
    """Convex polygons, as arrays of (x, y) corners. Their edges are straight on the axes' scales."""
    outcome: Outcome
    _: KW_ONLY
    planes: Floats | None = None
    """If the utility is not constant, (c, a, b) for each cell: it is c + a·u + b·v at the unit
    coordinates (u, v) that `space.to_unit` gives."""


@dataclass(frozen=True, eq=False)
class Partition(Generic[Outcome]):
    """One instance's `pieces` in order along a line, or its `regions` of a plane."""

    slice: Slice
    pieces: tuple[Piece[Outcome], ...] = ()
    regions: tuple[Region[Outcome], ...] = ()
    _: KW_ONLY
    exact: bool = True
    """False where it was sampled, which misses whatever lies between the samples."""
    finished: bool = True
    """False for a result so far, which may leave holes or change."""
    reason: str = ""
    """Why it was sampled, as sentences for the user."""
    error_share: float | None = None
    """If it was sampled, the share of fresh random points at which it is wrong."""

    @property
    def axes(self) -> tuple[Parameter, ...]:
        return self.slice.axes

    @property
    def outcomes(self) -> list[Outcome]:
        """One for each piece or region, in their order."""
        return [piece.outcome for piece in self.pieces] + [region.outcome for region in self.regions]

    def shares(self) -> Floats:
        """Return each part's share of the length or the area, as drawn."""
        if self.regions:
            sizes = [sum(area(to_unit(cell, self.axes)) for cell in each.cells) for each in self.regions]
        else:
            ends = np.array([(piece.low, finite_end(piece.low, piece.high)) for piece in self.pieces])
            sizes = np.diff(np.log(ends) if self.axes[0].kind == "log" else ends).ravel().tolist()
        return np.asarray(np.array(sizes) / sum(sizes))

    def map_outcomes(self, change: Callable[[Outcome], Outcome]) -> "Partition[Outcome]":
        """Return the same parts with other outcomes, which must stay distinct."""
        pieces = tuple(replace(piece, outcome=change(piece.outcome)) for piece in self.pieces)
        regions = tuple(replace(region, outcome=change(region.outcome)) for region in self.regions)
        return replace(self, pieces=pieces, regions=regions)


def finite_end(low: float, high: float) -> float:
    """Return the upper end of a range, or for inf a stand-in on the scale of the lower end."""
    return low + max(abs(low), 2.0) if isinf(high) else high
