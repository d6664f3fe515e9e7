"""Parameters of every kind, and the space that they span.

A point holds one number for each parameter. For a choice, that number is the choice's index.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.errors import InputError
from engine.words import number

Point = tuple[float, ...]
Choice = str | bool | int | float | None
ParameterKind = Literal["linear", "log", "integer", "choice"]

MAX_PARAMETERS = 20
_MAX_WHOLE = 2**52
"""Coordinates are doubles, which hold every whole number and its halves up to here."""
_LOG_RATIO = 1000
"""A positive range whose ends differ by this factor gets a log scale, unless its scale is stated."""


@dataclass(frozen=True)
class Parameter:
    """A named parameter with its range. Only the axis of a line may have `high` = inf."""

    name: str
    low: float
    high: float
    kind: ParameterKind = "linear"
    step: int = 1
    """The distance between the values of an integer parameter."""
    choices: tuple[Choice, ...] = ()
    """A choice that JSON cannot hold, such as a function, is listed by its name."""
    binary: bool = False
    """Whether a recommended value should be a multiple of 1/2ᵏ rather than a short decimal."""

    @staticmethod
    def declared(name: str, declaration: Any) -> "Parameter":
        """Parse one entry of an algorithm's PARAMETERS.

        >>> [Parameter.declared("x", each).kind for each in [(0, 3), (1e-4, 1), range(1, 9), ["a", "b"]]]
        ['linear', 'log', 'integer', 'choice']
        """
        if isinstance(declaration, range) and declaration:
            first, last = sorted((declaration[0], declaration[-1]))
            if max(-first, last) > _MAX_WHOLE:
                raise InputError(f"{name} may take whole numbers up to 2⁵², and {declaration!r} goes beyond.")
            return Parameter(name, float(first), float(last), "integer", abs(declaration.step))
        entries = list(declaration) if isinstance(declaration, tuple | list | np.ndarray) else []
        numeric = len(entries) >= 2 and all(map(_is_number, entries[:2]))
        if numeric and (len(entries) == 2 or (len(entries) == 3 and entries[2] in ("log", "linear"))):
            low, high, *scale = entries
            if scale == ["log"] and low <= 0:
                raise InputError(f"{name} is on a log scale, so its range must start above 0, not at {low}.")
            kind: ParameterKind = "log" if 0 < _LOG_RATIO * low <= high else "linear"
            return Parameter(name, 0, 1, scale[0] if scale else kind).with_range(low, high)
        # A tuple of numbers is more likely a mistyped range than choices.
        if entries and not (numeric and isinstance(declaration, tuple)):
            return Parameter(name, 0, len(entries) - 1, "choice", choices=_as_choices(entries))
        raise InputError(
            f'{name} must be a range such as (0, 3) or (1, 50, "log"), whole numbers such as range(1, 16), '
            f"or a list of choices, not {declaration!r}."
        )

    def with_range(self, low: float, high: float) -> "Parameter":
        """Return it with another range. A log scale becomes linear if the range reaches 0."""
        if self.kind == "choice":
            raise InputError(f"{self.name} is a choice, so it takes no range.")
        if not (math.isfinite(low) and math.isfinite(high) and low < high):
            raise InputError(
                f"The range of {self.name} must be two finite numbers, the lower first, not {low} and {high}."
            )
        if self.kind == "integer":
            low, high = (self.parse(end) for end in (low, high))
            low, high = low + (self.low - low) % self.step, high - (high - self.low) % self.step
            if low > high:
                raise InputError(f"{self.name} goes in steps of {self.step}, and none falls in that range.")
        kind = "linear" if self.kind == "log" and low <= 0 else self.kind
        return replace(self, low=float(low), high=float(high), kind=kind)

    @property
    def discrete(self) -> bool:
        return self.kind in ("integer", "choice")

    @property
    def count(self) -> float:
        """The number of values that it can take."""
        return (self.high - self.low) // self.step + 1 if self.discrete else math.inf

    @property
    def values(self) -> Floats:
        """All the values of a discrete parameter."""
        return np.arange(self.low, self.high + 0.5, self.step)

    def inner_range(self, low: float, high: float) -> tuple[float, float]:
        """Return the first and the last value on a part of its axis, which `extent` describes."""
        if not self.discrete:
            return low, high
        first, last = self.nearest([low + self.step / 2, high - self.step / 2]).tolist()
        return first, last

    @property
    def extent(self) -> tuple[float, float]:
        """The ends of its axis, on which each discrete value has a cell of its own."""
        margin = self.step / 2 if self.discrete else 0
        return self.low - margin, self.high + margin

    @property
    def middle(self) -> float:
        """The middle of its scale, or the first choice."""
        if self.kind == "log":
            return float(f"{self.from_unit(0.5):.2g}") if self.high > 2 * self.low else self.low
        return 0.0 if self.kind == "choice" else float(self.nearest(self.from_unit(0.5)))

    def to_unit(self, values: ArrayLike) -> Floats:
        """Map its extent onto [0, 1], evenly on its scale. An unbounded range is compressed."""
        (low, high), x = self.extent, np.asarray(values, np.float64)
        if math.isinf(high):
            return np.asarray(1 - 1 / (1 + x - low))
        if self.kind == "log":
            return np.asarray(np.log(np.maximum(x, 1e-300) / low) / (math.log(high) - math.log(low)))
        return np.asarray((x - low) / (high - low))

    def from_unit(self, shares: ArrayLike) -> Floats:
        """Invert `to_unit`."""
        (low, high), u = self.extent, np.asarray(shares, np.float64)
        if math.isinf(high):
            with np.errstate(divide="ignore"):
                return np.asarray(low + u / (1 - u))
        return np.asarray(low ** (1 - u) * high**u if self.kind == "log" else low * (1 - u) + high * u)

    def evenly(self, low: float, high: float, count: int) -> Floats:
        """Return numbers from `low` to `high` that are evenly spaced on its scale."""
        return self.from_unit(np.linspace(float(self.to_unit(low)), float(self.to_unit(high)), count))

    def nearest(self, values: ArrayLike) -> Floats:
        """Return the nearest values that it can take."""
        x = np.asarray(values, np.float64)
        if self.discrete:
            x = self.low + np.round((x - self.low) / self.step) * self.step
        return np.asarray(np.clip(x, self.low, self.high))

    def value(self, coordinate: float) -> Choice:
        """Return what the algorithm is given for a coordinate: a float, an int or a choice."""
        if self.kind == "choice":
            return self.choices[int(self.nearest(coordinate))]
        return round(coordinate) if self.kind == "integer" else float(coordinate)

    def parse(self, value: Any) -> float:
        """Return the coordinate of a value, or of its text. A number may lie outside the range."""
        if self.kind == "choice":
            wanted = _as_choice(value)
            for same in (lambda each: each == wanted), (lambda each: str(each) == str(wanted)):
                for index in (index for index, each in enumerate(self.choices) if same(each)):
                    return float(index)
            raise InputError(f"{self.name} must be one of {', '.join(map(str, self.choices))}, not {value}.")
        try:
            coordinate = float(value)
        except (TypeError, ValueError):
            coordinate = math.nan
        if not math.isfinite(coordinate) or (self.kind == "integer" and not coordinate.is_integer()):
            wanted = "whole" if self.kind == "integer" else "finite"
            raise InputError(f"{self.name} must be a {wanted} number, not {value}.")
        return coordinate

    def text(self, coordinate: float, digits: int | None = None) -> str:
        """Write a value to so many significant digits, or else so that typing it gives the same value."""
        if self.discrete:
            return str(self.value(coordinate))
        return number(coordinate, digits) if digits else repr(float(coordinate)).removesuffix(".0")


@dataclass(frozen=True)
class ParameterSpace:
    """All the parameters of an algorithm."""

    parameters: tuple[Parameter, ...]
    at_least: tuple[int, int] | None = None
    """The indices of two parameters of which the first may never be below the second."""

    def __post_init__(self) -> None:
        if len(self.parameters) > MAX_PARAMETERS:
            raise InputError(
                f"The algorithm has {len(self.parameters)} parameters, and DDAD takes up to {MAX_PARAMETERS}."
            )

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.parameters]

    def index(self, name: str) -> int:
        if name not in self.names:
            raise InputError(f"There is no parameter “{name}”. The algorithm has {', '.join(self.names)}.")
        return self.names.index(name)

    def point(self, values: Mapping[str, Any], rest: Point | None = None) -> Point:
        """Return the point with these values by name. The others come from `rest`, or are in the middle."""
        point = list(rest or (each.middle for each in self.parameters))
        for name, value in values.items():
            point[self.index(name)] = self.parameters[self.index(name)].parse(value)
        return tuple(point)

    def values(self, point: Sequence[float]) -> dict[str, Choice]:
        """Return a point's values by name."""
        return {each.name: each.value(x) for each, x in zip(self.parameters, point, strict=True)}


def to_unit(points: ArrayLike, axes: Sequence[Parameter]) -> Floats:
    """Map points, whose last index runs over the axes, into the unit cube."""
    columns = np.moveaxis(np.asarray(points, np.float64), -1, 0)
    return np.stack([axis.to_unit(column) for axis, column in zip(axes, columns, strict=True)], axis=-1)


def from_unit(points: ArrayLike, axes: Sequence[Parameter]) -> Floats:
    """Invert `to_unit`."""
    columns = np.moveaxis(np.asarray(points, np.float64), -1, 0)
    return np.stack([axis.from_unit(column) for axis, column in zip(axes, columns, strict=True)], axis=-1)


def nearest(points: ArrayLike, axes: Sequence[Parameter]) -> Floats:
    """Return the nearest points whose values the axes can take."""
    columns = np.moveaxis(np.asarray(points, np.float64), -1, 0)
    return np.stack([axis.nearest(column) for axis, column in zip(axes, columns, strict=True)], axis=-1)


def as_written(value: float) -> Fraction:
    """Return the decimal that a user would type for this double, so that 0.1 is a tenth."""
    return Fraction(repr(float(value)))


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _as_choices(values: Sequence[Any]) -> tuple[Choice, ...]:
    """Name the choices, and number the names that are not unique, as those of lambdas."""
    names = list(map(_as_choice, values))
    return tuple(
        f"{name} {place}" if isinstance(name, str) and names.count(name) > 1 else name
        for place, name in enumerate(names, 1)
    )


def _as_choice(value: Any) -> Choice:
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or type(value) in (str, bool, int) or (type(value) is float and math.isfinite(value)):
        return value  # type: ignore[no-any-return]
    return str(getattr(value, "__name__", value))
