"""Points, ranges and partitions in words."""

from collections.abc import Sequence
from math import floor, log10
from typing import Any

from engine.partition.pieces import Partition
from engine.partition.slices import Slice
from engine.partition.space import Parameter
from engine.words import count, number, percent

_PLAIN_NAMES = {"GWMIN": "usual rule", "GWMIN2": "β = 1 rule", "heaviest-first": "heaviest first"}


def shown_name(default: str) -> str:
    """Return a default's name on screen. JSON keeps the literature's name."""
    return _PLAIN_NAMES.get(default, default)


def decimals(size: float, digits: int) -> int:
    """Return the decimal places at which a number of this size shows so many significant digits."""
    return max(digits - 1 - floor(log10(abs(size) or 1)), 0)


def point_text(axes: Sequence[Parameter], point: Sequence[float], digits: int | None = None) -> str:
    """Write a point such as "α = 0.2, β = 1.2": exactly, or to so many significant digits."""
    return ", ".join(f"{axis.name} = {axis.text(x, digits)}" for axis, x in zip(axes, point, strict=True))


def fixed_text(slice: Slice) -> str:
    """Write the values of the parameters that do not vary on a slice."""
    return point_text(list(slice.fixed), list(slice.fixed.values()))


def range_text(axis: Parameter, low: float, high: float) -> str:
    """Write a range such as "α from 1.585 to 1.709", with enough digits to tell the ends apart."""
    low, high = axis.inner_range(low, high)
    if axis.kind == "choice":
        return f"{axis.name} = {' or '.join(map(str, axis.choices[int(low) : int(high) + 1]))}"
    if low == high:
        return f"{axis.name} = {number(low, 6)}"
    digits = next((each for each in range(4, 17) if number(low, each - 1) != number(high, each - 1)), 17)
    return f"{axis.name} from {number(low, digits)} to {number(high, digits)}"


def status(exact: bool, finished: bool) -> str:
    """Return what must be said of a picture that is not the whole truth, or "" if it is."""
    return ", ".join(word for word, holds in (("sampled", not exact), ("unfinished", not finished)) if holds)


def partition_status(partition: Partition[Any]) -> str:
    """Return `status`, with the measured error of a sampled partition."""
    if partition.error_share is None:
        return status(partition.exact, partition.finished)
    if not partition.error_share:
        return "sampled, and right at every test point"
    return f"sampled, and wrong at {percent(partition.error_share)} of test points"


def size_text(partition: Partition[Any]) -> str:
    """Write a size such as "54 pieces" or "at least 700 regions (sampled)"."""
    size = count(len(partition.outcomes), "piece" if len(partition.axes) == 1 else "region")
    if not partition.finished:
        return f"{size} so far (unfinished)"
    return size if partition.exact else f"at least {size} (sampled)"


def measure_text(value: float) -> str:
    """Write a share to four digits, and a count or a weight in full."""
    return number(value, 4 if abs(value) < 1 else 7)


def told_apart(first: float, second: float) -> tuple[str, str]:
    """Write two numbers to four digits, or to as many as it takes to show that they differ."""
    digits = next((each for each in range(4, 10) if number(first, each) != number(second, each)), 4)
    return number(first, digits), number(second, digits)


def change_text(before: float, after: float) -> str:
    """Write a change such as "18 → 16", or "stays 18"."""
    old, new = told_apart(before, after)
    return f"stays {old}" if old == new else f"{old} → {new}"
