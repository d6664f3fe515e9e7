"""A straight line across a plane of two parameters, held in exact fractions."""

from dataclasses import dataclass
from fractions import Fraction

from engine.errors import InputError

Place = tuple[float, float]
"""A point of the plane. With one parameter, its second coordinate is 0."""


def as_written(value: float) -> Fraction:
    """The decimal that a user would type for this double, so that 0.1 is a tenth."""
    return Fraction(repr(float(value)))


@dataclass(frozen=True)
class ParameterLine:
    """The points origin + t · direction, where t is one of the parameters. By default it is the x axis."""

    origin: tuple[Fraction, Fraction] = (Fraction(0), Fraction(0))
    direction: tuple[Fraction, Fraction] = (Fraction(1), Fraction(0))
    axis: int = 0
    """Which parameter t is."""

    @staticmethod
    def level(y: float) -> "ParameterLine":
        return ParameterLine((Fraction(0), as_written(y)))

    @staticmethod
    def through(one: Place, other: Place, steep: float = 1) -> "ParameterLine":
        """The line through two points. Its t is x, unless its slope is beyond ±`steep`."""
        (x, y), (other_x, other_y) = (map(as_written, point) for point in (one, other))
        across, up = other_x - x, other_y - y
        if across == up == 0:
            raise InputError("A slice needs two different points.")
        if abs(up) <= Fraction(steep) * abs(across):
            return ParameterLine((Fraction(0), y - x * up / across), (Fraction(1), up / across))
        return ParameterLine((x - y * across / up, Fraction(0)), (across / up, Fraction(1)), 1)

    def point(self, t: float) -> Place:
        x, y = (start + as_written(t) * step for start, step in zip(self.origin, self.direction, strict=True))
        return float(x), float(y)
