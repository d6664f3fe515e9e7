"""A slice: a point of a parameter space, and some directions through it.

A map shows a slice with one or two axes. Tuning searches a slice with an axis for each free parameter.
Coordinates on a slice are the values of its axes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Bools, Floats
from engine.errors import InputError
from engine.partition.geometry import UNIT_SQUARE, clip
from engine.partition.space import Parameter, ParameterSpace, Point, as_written, from_unit, nearest


@dataclass(frozen=True)
class Slice:
    """The points origin + Σ coordinate · direction. Fractions keep a point on an oblique line exact."""

    space: ParameterSpace
    axes: tuple[Parameter, ...]
    """The parameters whose values are the coordinates, each with the range that the slice covers."""
    origin: tuple[Fraction, ...]
    directions: tuple[tuple[Fraction, ...], ...]

    @staticmethod
    def through(space: ParameterSpace, point: Sequence[float], names: Sequence[str]) -> "Slice":
        """Return the slice on which the named parameters vary, and the others are as at the point.

        >>> space = ParameterSpace((Parameter("a", 0, 1), Parameter("b", 0, 9)))
        >>> Slice.through(space, (0.5, 3), ["b"]).point_at((7,))
        (0.5, 7.0)
        """
        indices = [space.index(name) for name in names]
        if len(set(indices)) < len(indices):
            raise InputError(f"Name each parameter once, unlike {', '.join(names)}.")
        origin = tuple(Fraction(0) if at in indices else as_written(x) for at, x in enumerate(point))
        directions = tuple(tuple(Fraction(at == index) for at in range(len(point))) for index in indices)
        return Slice(space, tuple(space.parameters[at] for at in indices), origin, directions)._constrained()

    def line(self, start: Sequence[float], end: Sequence[float]) -> "Slice":
        """Return the line between two points of this plane.

        Its axis is the plane's first, unless the line is steep. Only linear axes allow an oblique line,
        so on any others the line runs through `start` along the nearer axis.
        """
        across, up = (
            abs(float(axis.to_unit(last) - axis.to_unit(first)))
            for axis, first, last in zip(self.axes, start, end, strict=True)
        )
        if across == up == 0:
            raise InputError("A slice needs two different points.")
        oblique = all(axis.kind == "linear" for axis in self.axes)
        lead = int(up > across * (5 if oblique else 1))
        first, last = ([as_written(x) for x in point] for point in (start, end))
        slope = (last[1 - lead] - first[1 - lead]) / (last[lead] - first[lead]) if oblique else Fraction(0)
        offset = first[1 - lead] - slope * first[lead]
        leading, following = self.directions[lead], self.directions[1 - lead]
        origin = tuple(x + offset * step for x, step in zip(self.origin, following, strict=True))
        direction = tuple(own + slope * step for own, step in zip(leading, following, strict=True))
        low, high = sorted((float(start[lead]), float(end[lead])))
        return Slice(self.space, (replace(self.axes[lead], low=low, high=high),), origin, (direction,))

    def fixing(self, values: dict[int, float]) -> "Slice":
        """Return the slice that is left when some axes, given by index, are held at these values."""
        start = [as_written(values.get(index, 0)) for index in range(len(self.axes))]
        kept = [index for index in range(len(self.axes)) if index not in values]
        axes, directions = (tuple(part[index] for index in kept) for part in (self.axes, self.directions))
        return Slice(self.space, axes, self._exact_point(start), directions)._constrained()  # type: ignore[arg-type]

    def with_ranges(self, *ranges: tuple[float, float]) -> "Slice":
        """Return the same slice over other ranges, one for each axis."""
        pairs = zip(self.axes, ranges, strict=True)
        return replace(self, axes=tuple(replace(axis, low=low, high=high) for axis, (low, high) in pairs))

    @property
    def names(self) -> list[str]:
        return [axis.name for axis in self.axes]

    @property
    def fixed(self) -> dict[Parameter, float]:
        """The parameters that do not vary on it, with their values."""
        return {
            parameter: float(self.origin[index])
            for index, parameter in enumerate(self.space.parameters)
            if not any(direction[index] for direction in self.directions)
        }

    def point_at(self, coordinates: Sequence[float]) -> Point:
        """Return the point in all the parameters, rounded once."""
        return tuple(map(float, self._exact_point(list(map(as_written, coordinates)))))

    def points_at(self, coordinates: ArrayLike) -> Floats:
        """Return a point for each row of coordinates. On an oblique line it may be off by rounding."""
        origin, directions = self._float_basis
        return np.asarray(origin + np.asarray(coordinates, np.float64) @ directions)

    def coordinates(self, point: Sequence[float]) -> Point:
        """Return the values of the axes at a point of the whole space."""
        return tuple(float(point[self.space.index(name)]) for name in self.names)

    def passes_through(self, point: Sequence[float]) -> bool:
        """Return whether a point of the whole space lies on the slice, or on it beyond its ranges."""
        return self.point_at(self.coordinates(point)) == tuple(point)

    def allows(self, coordinates: ArrayLike) -> Bools:
        """Return for each row of coordinates whether it obeys the space's constraint."""
        points = self.points_at(coordinates)
        larger, smaller = self.space.at_least or (0, 0)
        return np.asarray(points[..., larger] >= points[..., smaller])

    def clamp(self, coordinates: Sequence[float]) -> Point:
        """Return nearby coordinates that are within the ranges, and obey the constraint."""
        point = list(self.point_at(nearest(coordinates, self.axes).tolist()))
        if self.space.at_least:
            larger, smaller = self.space.at_least
            point[larger] = max(point[larger], point[smaller])
        return self.coordinates(point)

    @cached_property
    def outline(self) -> Floats:
        """The part of a plane that obeys the constraint, as a polygon in unit coordinates."""
        constant, slopes = self._constraint
        if not all(slopes):
            return UNIT_SQUARE
        low, high = from_unit([(0, 0), (1, 1)], self.axes)
        a, b = np.array(slopes, np.float64) * (high - low)
        return clip(UNIT_SQUARE, (a, b, -float(constant) - low @ np.array(slopes, np.float64)))

    def _exact_point(self, coordinates: Sequence[Fraction]) -> tuple[Fraction, ...]:
        steps = list(zip(coordinates, self.directions, strict=True))
        return tuple(
            x + sum(t * each[at] for t, each in steps if each[at]) for at, x in enumerate(self.origin)
        )

    @cached_property
    def _float_basis(self) -> tuple[Floats, Floats]:
        shape = len(self.axes), len(self.origin)
        return np.array(self.origin, np.float64), np.array(self.directions, np.float64).reshape(shape)

    @property
    def _constraint(self) -> tuple[Fraction, list[Fraction]]:
        """The constraint as constant + slopes · coordinates ≥ 0."""
        larger, smaller = self.space.at_least or (0, 0)
        slopes = [direction[larger] - direction[smaller] for direction in self.directions]
        return self.origin[larger] - self.origin[smaller], slopes

    def _constrained(self) -> "Slice":
        """Narrow an axis that the constraint limits on its own."""
        constant, slopes = self._constraint
        if sum(map(bool, slopes)) != 1:
            return self
        ranges = [
            (max(axis.low, float(-constant)), axis.high)
            if slope > 0
            else (axis.low, min(axis.high, float(constant)) if slope else axis.high)
            for axis, slope in zip(self.axes, slopes, strict=True)
        ]
        if any(low >= high for low, high in ranges):
            larger, smaller = (self.space.names[index] for index in self.space.at_least or ())
            raise InputError(f"The {larger} must be at least the {smaller}, which leaves no range here.")
        return self.with_ranges(*ranges)
