"""Numbers as they stand in a sentence. Bounds are rounded to their safe side."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal

from engine.bounds.growth import Count

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _rounded(value: Decimal, rounding: str, digits: int) -> str:
    short = Context(digits, rounding).normalize(value)
    if short.is_zero() or -5 < short.adjusted() < 9:
        return f"{short:,f}"
    return _scientific(f"{short.scaleb(-short.adjusted()):f}", short.adjusted())


def _scientific(leading: str, exponent: int) -> str:
    power = "10" + str(exponent).translate(_RAISED)
    return power if leading == "1" else f"{leading} × {power}"


def _decimal(value: float) -> Decimal:
    # Twelve digits first, lest the binary 0.1 round up to 0.101.
    return Decimal(f"{value:.12g}")


def about(value: float, digits: int = 3) -> str:
    return _rounded(_decimal(value), ROUND_HALF_EVEN, digits)


def at_most(value: float) -> str:
    """Three digits, rounded up."""
    return "∞" if value == math.inf else _rounded(_decimal(value), ROUND_CEILING, 3)


def at_least(value: float) -> str:
    """Three digits, rounded down."""
    return _rounded(_decimal(value), ROUND_FLOOR, 3)


def whole(value: int | Count) -> str:
    """In full below a billion, and else to three digits, rounded up."""
    count = value if isinstance(value, Count) else Count.of(value)
    if count.exact is not None:
        return f"{count.exact:,}" if count.exact < 10**9 else _rounded(Decimal(count.exact), ROUND_CEILING, 3)
    exponent = math.floor(count.log10)
    return _scientific(at_most(10 ** (count.log10 - exponent)), exponent)


def counted(count: int, noun: str) -> str:
    return f"{whole(count)} {noun}{'' if count == 1 else 's'}"


def confidence(delta: float) -> str:
    return f"{((1 - _decimal(delta)) * 100).normalize():f}%" if delta >= 1e-8 else f"1 − {about(delta)}"
