"""Numbers as they stand in sentences, labels and tables."""

import math

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def number(value: float, digits: int = 4) -> str:
    """Whole numbers in full up to 10¹⁵, and the rest to so many significant digits."""
    size = abs(value)
    sign = "−" if value < 0 else ""
    if size == math.inf or size != size:
        return f"{sign}∞" if size == math.inf else "undefined"
    if size < 1e15 and (size == int(size) or size >= 10**digits - 0.5):
        return f"{sign}{size:,.0f}"
    if 1e-4 <= size < 1e15:
        return f"{sign}{size:,.{digits}g}"
    # Through the logarithm, since a count can be too large for a float.
    exponent, fraction = divmod(math.log10(size), 1)
    mantissa, _, carry = f"{10**fraction:.{digits - 1}e}".partition("e")
    return f"{sign}{float(mantissa):.{digits}g} × {power_of_ten(int(exponent) + int(carry))}"


def fixed(value: float, places: int, sign: str = "") -> str:
    """With trailing zeros, so that numbers line up. Give the sign "+" to have it written too."""
    return (
        f"{value:{sign},.{places}f}".replace("-", "−") if places < 13 and abs(value) < 1e15 else number(value)
    )


def count(amount: int, noun: str, plural: str = "") -> str:
    """Such as "1 piece" or "2,783 regions"."""
    return f"{number(amount)} {noun if amount == 1 else plural or noun + 's'}"


def capital(text: str) -> str:
    """With its first letter a capital, and the others as they are."""
    return text[:1].upper() + text[1:]
