"""The positions and labels of an axis's ticks, the same on screen and in files.

matplotlib.ticker would replace only the choice of a step, and takes 0.15 s to import.
"""

import math
from itertools import count

from ddad_gui.figure.model import PlotAxis
from engine.words import number, power_of_ten, shortened

Tick = tuple[float, str]
"""A position in axis coordinates, and its label."""

_LETTER_WIDTH, _LINE_HEIGHT, _GAP = 0.62, 1.15, 0.8
"""In units of the font size."""
_WIDTHS = dict.fromkeys("ijl", 0.3) | dict.fromkeys(" frt", 0.38) | dict.fromkeys("cs", 0.54) | {"m": 0.97}
"""The letters that are far from `_LETTER_WIDTH`."""
_SQUEEZE = 1.05
"""Names may stand a little closer than numbers."""
_MOST_TICKS = 14


def ticks(axis: PlotAxis, low: float, high: float, length: float, vertical: bool) -> list[Tick]:
    """Return the ticks between two axis coordinates, for an axis that is `length` font sizes long."""
    if not (math.isfinite(high - low) and high > low and length > 0):
        return []
    found = (_numbered if axis.ticks is None else _named)(axis, low, high, length, vertical)
    for is_open, end, sign in zip(axis.open_ends, (low, high), "≤≥", strict=True):
        if is_open:
            clear = [tick for tick in found if abs(tick[0] - end) / (high - low) * length > 1.5]
            found = sorted([*clear, (end, f"{sign} {number(end, 3)}")])
    return found if axis.numbered else [(at, "") for at, _ in found]


def _extent(label: str, vertical: bool) -> float:
    """Return the length of axis that a label takes, in font sizes."""
    return _LINE_HEIGHT if vertical else sum(_WIDTHS.get(each, _LETTER_WIDTH) for each in label) + _GAP


def _named(axis: PlotAxis, low: float, high: float, length: float, vertical: bool) -> list[Tick]:
    """Return as many of the axis's own ticks as fit without overlap."""
    named = sorted((float(axis.forward(at)[0]), label) for at, label in (axis.ticks or {}).items())
    unit = length / (high - low)
    letters = int((unit - _GAP) / _LETTER_WIDTH)

    def clear(one: Tick, after: Tick) -> bool:
        return 2 * (after[0] - one[0]) * unit * _SQUEEZE >= sum(
            _extent(each[1], vertical) for each in (one, after)
        )

    if axis.integer and not vertical and letters >= 4:
        # A name may borrow room from shorter neighbours, so names are cut only as far as they must be.
        for most in range(letters * 3 // 2, 3, -1):
            cut = [(at, shortened(label, most)) for at, label in named]
            if all(map(clear, cut, cut[1:])):
                break
        named = cut
    kept: list[Tick] = []
    for tick in named:
        if low <= tick[0] <= high and (not kept or clear(kept[-1], tick)):
            kept.append(tick)
    return kept


def _numbered(axis: PlotAxis, low: float, high: float, length: float, vertical: bool) -> list[Tick]:
    """Return ticks at round numbers, fewer and fewer until their labels fit."""
    most = min(max(length / (2.8 if vertical else 5), 3), _MOST_TICKS)
    locate = _log_ticks if axis.log else _linear_ticks
    if len(locate(low, high, most, axis.integer)) < 2:  # A lone number gives no scale.
        most *= 1.7
    while True:
        found = locate(low, high, most, axis.integer)
        widest = max((_extent(label, vertical) for _, label in found), default=0)
        if len(found) == 2 and (found[1][0] - found[0][0]) / (high - low) * length < 0.8 * widest:
            return found[1:]
        if len(found) <= 2 or len(found) * widest <= length * 1.1:
            return found
        most *= 0.7


def _linear_ticks(low: float, high: float, most: float, integer: bool) -> list[Tick]:
    """Return about `most` ticks, a step of 1, 2 or 5 times a power of ten apart."""
    least = max((high - low) / most, max(abs(low), abs(high)) * 1e-14, 1 if integer else 1e-300)
    exponent = math.floor(math.log10(least))
    step = next(
        factor * 10.0**exponent for factor in (1, 2, 5, 10) if factor * 10.0**exponent >= least * 0.999
    )
    positions = [
        index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ]
    last_digit = math.floor(math.log10(step) + 1e-9)
    largest = max(abs(low), abs(high))
    if 1e-4 <= largest < 1e7:
        return [(at, f"{at:,.{max(-last_digit, 0)}f}".replace("-", "−")) for at in positions]
    power = math.floor(math.log10(max(map(abs, positions), default=0) or 1))
    decimals = max(power - last_digit, 0)
    return [
        (at, f"{at / 10.0**power:.{decimals}f}×{power_of_ten(power)}".replace("-", "−") if at else "0")
        for at in positions
    ]


def _log_ticks(low: float, high: float, most: float, integer: bool) -> list[Tick]:
    """Return about `most` ticks at powers of ten, and at 2 and 5 times those if there is room."""
    if high - low < 0.8 and abs(high) < 300:
        linear = _linear_ticks(10**low, 10**high, most, integer)
        return [(math.log10(at), text) for at, text in linear if at > 0]
    plain = low >= -4.01 and high <= 5.5 and high - low < 6
    factors = (1, 2, 5) if plain and (high - low) * 3 <= most * 1.2 else (1,)
    stride = math.ceil((high - low) / (most * 1.2))
    if stride > 4:
        stride = next(s for p in count() for s in (10**p, 2 * 10**p, 5 * 10**p) if s >= stride)
    powers = range(math.floor(low / stride) * stride, math.floor(high + 1e-9) + 1, stride)
    if stride > 1 and sum(power >= low for power in powers) < 2:  # A lone number gives no scale.
        first, last = math.ceil(low - 1e-9), math.floor(high + 1e-9)
        powers = range(first, last + 1, max(last - first, 1))
    return [
        (power + math.log10(factor), number(factor * 10.0**power) if plain else power_of_ten(power))
        for power in powers
        for factor in factors
        if low - 1e-9 <= power + math.log10(factor) <= high + 1e-9 and (power >= 0 or not integer)
    ]
