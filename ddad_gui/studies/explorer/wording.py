"""Points, ranges and partitions in words."""

from collections.abc import Sequence
from math import floor, isfinite, log10
from typing import Any

from engine.errors import InputError
from engine.partition.family import Axis, Partition, Point
from engine.partition.line import as_written
from engine.words import count, number

_PLAIN_NAMES = {"GWMIN": "usual rule", "GWMIN2": "β = 1 rule", "heaviest-first": "heaviest first"}


def shown_name(default: str) -> str:
    """JSON keeps the literature's names for well-known settings, and the screen has plainer ones."""
    return _PLAIN_NAMES.get(default, default)


def exact_number(value: float) -> str:
    """With the fewest digits that give this very number back, so that it can be typed in."""
    return repr(float(value)).removesuffix(".0").replace("-", "−")


def decimals(size: float, digits: int) -> int:
    """The decimal places at which a number of this size shows so many significant digits."""
    return max(digits - 1 - floor(log10(abs(size) or 1)), 0)


def spoken(axes: Sequence[Axis], point: Sequence[float], sign: int = 1) -> Point:
    """A point as the parameters' users count them. With the `sign` −1, the way back."""

    def counted(index: int, axis: Axis) -> float:
        if axis.plus is None:
            return point[index]
        added = point[1 - index] if axis.plus[1] is None else axis.plus[1]
        return float(as_written(point[index]) + sign * as_written(added))

    return tuple(counted(index, axis) for index, axis in enumerate(axes))


def retyped(axes: Sequence[Axis], point: Sequence[float], index: int, value: float) -> Point:
    """The point for which the user has typed one parameter anew."""
    if not isfinite(value):
        raise InputError(f"{axes[index].name} must be a finite number.")
    said = spoken(axes, point)
    return spoken(axes, (*said[:index], value, *said[index + 1 :]), -1)


def point_text(axes: Sequence[Axis], point: Point, digits: int | None = None) -> str:
    """Such as "α = 0.2, β = 1.2": exactly, or to so many significant digits."""
    return ", ".join(
        f"{axis.name} = {number(value, digits) if digits else exact_number(value)}"
        for axis, value in zip(axes, spoken(axes, point), strict=True)
    )


def range_text(name: str, low: float, high: float) -> str:
    """Such as "α from 1.585 to 1.709", with enough digits to tell the ends apart."""
    if low == high:
        return f"{name} = {number(low, 6)}"
    digits = next(
        (digits for digits in range(4, 17) if number(low, digits - 1) != number(high, digits - 1)), 17
    )
    return f"{name} from {number(low, digits)} to {number(high, digits)}"


def status(exact: bool, finished: bool) -> str:
    """What must be said of a picture that is not the whole truth, or "" if it is."""
    return ", ".join(word for word, holds in (("sampled", not exact), ("unfinished", not finished)) if holds)


def size_text(partition: Partition[Any]) -> str:
    """Such as "54 pieces", "at least 700 regions (sampled)" or "9 regions so far (unfinished)"."""
    size = (
        count(len(partition.pieces), "piece")
        if len(partition.axes) == 1
        else count(len(partition.regions), "region")
    )
    caveat = status(partition.exact, partition.finished)
    if not partition.finished:
        return f"{size} so far ({caveat})"
    return f"at least {size} ({caveat})" if caveat else size


def measure_text(value: float) -> str:
    """A share to four digits, and a count or a weight in full."""
    return number(value, 4 if abs(value) < 1 else 7)
