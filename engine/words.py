"""Formatting numbers and names for messages, labels and tables."""

import math
import re
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from typing import Protocol

_LONGEST_QUOTE = 40

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_of_ten(exponent: int) -> str:
    """Return a power such as "10⁻³"."""
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def number(value: float, digits: int = 4, in_full: float = 1e15) -> str:
    """Format a number: in full if it is whole and below `in_full`, else to `digits` significant digits."""
    size = abs(value)
    sign = "−" if value < 0 else ""
    if size == math.inf or size != size:
        return f"{sign}∞" if size == math.inf else "undefined"
    if size < in_full and (size == int(size) or size >= 10**digits - 0.5):
        return f"{sign}{size:,.0f}"
    if 1e-4 <= size < in_full:
        return f"{sign}{size:,.{digits}g}"
    # Through the logarithm, since a count can be too large for a float.
    exponent, fraction = divmod(math.log10(size), 1)
    mantissa, _, carry = f"{10**fraction:.{digits - 1}e}".partition("e")
    return f"{sign}{float(mantissa):.{digits}g} × {power_of_ten(int(exponent) + int(carry))}"


def about(value: float, digits: int = 3, rounding: str = ROUND_HALF_EVEN) -> str:
    """Format a number to a few significant digits even if it is whole, as in 123,000."""
    # Rounding to twelve digits first keeps the binary 0.1 from rounding up to 0.101.
    rounded = Context(digits, rounding).normalize(
        Decimal(value if isinstance(value, int) else f"{value:.12g}")
    )
    return number(
        int(rounded) if rounded.is_finite() and abs(rounded) > 1e300 else float(rounded), digits, 1e9
    )


def at_most(value: float) -> str:
    """Format an upper bound, rounded up so that it still holds."""
    return about(value, rounding=ROUND_CEILING)


def at_least(value: float) -> str:
    """Format a lower bound, rounded down so that it still holds."""
    return about(value, rounding=ROUND_FLOOR)


class _LargeCount(Protocol):
    """A count whose logarithm is known, and perhaps its exact value."""

    @property
    def exact(self) -> int | None: ...
    @property
    def log10(self) -> float: ...


def count_at_most(value: int | _LargeCount) -> str:
    """Format a count in full below a billion, and otherwise rounded up."""
    if not isinstance(value, int) and value.exact is None:
        exponent = math.floor(value.log10)
        return f"{at_most(10 ** (value.log10 - exponent))} × {power_of_ten(exponent)}"
    exact = value if isinstance(value, int) else value.exact or 0
    return number(exact) if exact < 10**9 else at_most(exact)


def confidence(delta: float) -> str:
    """Format the probability 1 − δ, as "95%" for δ = 0.05."""
    return f"{number(100 * (1 - delta), 10)}%" if delta >= 1e-8 else f"1 − {about(delta)}"


def percent(share: float) -> str:
    """Format a share in per cent. Nothing but 0 and 1 is shown as 0% or 100%."""
    if 0.9995 <= share < 1:
        return f"{math.floor(share * 1e4) / 100:g}%"
    return f"{100 * share:.1f}%" if 0.01 <= share < 1 else f"{number(100 * share, 2 if share < 1 else 3)}%"


def fixed(value: float, places: int, sign: str = "") -> str:
    """Format a number to fixed decimal places, so that a column lines up. `sign="+"` shows a plus too."""
    return (
        f"{value:{sign},.{places}f}".replace("-", "−") if places < 13 and abs(value) < 1e15 else number(value)
    )


def count(amount: int, noun: str, plural: str = "") -> str:
    """Return an amount with its noun, such as "1 piece" or "2,783 regions"."""
    return f"{number(amount)} {noun if amount == 1 else plural or noun + 's'}"


def capital(text: str) -> str:
    """Capitalise the first letter, and leave the others as they are."""
    return text[:1].upper() + text[1:]


def quoted(text: str) -> str:
    """Return the user's text in quotes, cut short and without unprintable characters."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:_LONGEST_QUOTE])
    return f"“{shown}…”" if len(text) > _LONGEST_QUOTE else f"“{shown}”"


def shortened(name: str, length: int) -> str:
    """Fit a name on one line of `length` characters. Names differ at their ends, so the middle is cut."""
    line, tail = " ".join(name.split()), length // 3
    return line if len(line) <= length else f"{line[: length - tail - 1]}…{line[-tail:]}"


def tags(names: Sequence[str], length: int) -> list[str]:
    """Return short names for instances. If all are parts of one file, its name is left out."""
    parts = [re.fullmatch(r"(.*) \[(.*)\]", name) for name in names]
    of_one_file = len(parts) > 1 and all(parts) and len({part[1] for part in parts if part}) == 1
    return [
        shortened(part[2] if part and of_one_file else name, length)
        for name, part in zip(names, parts, strict=True)
    ]


def natural_key(name: str) -> tuple[str | int, ...]:
    """Return a key that sorts `day2` before `day10`."""
    pieces = re.split(r"([0-9]{1,100})", name.casefold())
    return tuple(int(piece) if place % 2 else piece for place, piece in enumerate(pieces))
