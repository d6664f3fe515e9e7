"""Where an axis has ticks and what they say, the same on screen and in files."""

import math
from itertools import count

from ddad_gui.figure.model import PlotAxis
from engine.words import number, power_of_ten

Tick = tuple[float, str]

_LETTER_WIDTH = 0.62
_MOST_TICKS = 14


def ticks(axis: PlotAxis, low: float, high: float, room: float, upright: bool) -> list[Tick]:
    """The ticks between `low` and `high`, in even coordinates, for an axis `room` type sizes long."""
    if not (math.isfinite(high - low) and high > low and room > 0):
        return []

    def size(text: str) -> float:
        return 1.15 if upright else len(text) * _LETTER_WIDTH + 0.8

    if axis.ticks is not None:
        named = sorted((float(axis.forward(at)[0]), text) for at, text in axis.ticks.items())
        kept: list[Tick] = []
        for at, text in (tick for tick in named if low <= tick[0] <= high):
            if not kept or (at - kept[-1][0]) / (high - low) * room >= (size(text) + size(kept[-1][1])) / 2:
                kept.append((at, text))
        return kept
    most = min(max(room / (2.8 if upright else 5), 3), _MOST_TICKS)
    # A lone number gives no scale.
    if not axis.log and len(_steps(low, high, most, axis.integer)) < 2:
        most *= 1.7
    while True:
        found = _decades(low, high, most) if axis.log else _steps(low, high, most, axis.integer)
        if len(found) == 2 and (found[1][0] - found[0][0]) / (high - low) * room < size(found[1][1]) * 0.8:
            return found[1:]
        if len(found) <= 2 or len(found) * max(size(text) for _, text in found) <= room * 1.1:
            return found
        most *= 0.7


def _steps(low: float, high: float, most: float, integer: bool) -> list[Tick]:
    least = max((high - low) / most, max(abs(low), abs(high)) * 1e-14, 1 if integer else 1e-300)
    exponent = math.floor(math.log10(least))
    step = next(
        factor * 10.0**exponent for factor in (1, 2, 5, 10) if factor * 10.0**exponent >= least * 0.999
    )
    places = [
        index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ]
    last_digit = math.floor(math.log10(step) + 1e-9)
    largest = max(abs(low), abs(high))
    if 1e-4 <= largest < 1e7:
        return [(at, f"{at:,.{max(-last_digit, 0)}f}".replace("-", "−")) for at in places]
    power = math.floor(math.log10(max(map(abs, places), default=0) or 1))
    decimals = max(power - last_digit, 0)
    return [
        (at, f"{at / 10.0**power:.{decimals}f}×{power_of_ten(power)}".replace("-", "−") if at else "0")
        for at in places
    ]


def _decades(low: float, high: float, most: float) -> list[Tick]:
    if high - low < 0.8 and abs(high) < 300:
        return [(math.log10(at), text) for at, text in _steps(10**low, 10**high, most, False) if at > 0]
    plain = low >= -4.01 and high <= 5.5
    factors = (1, 2, 5) if plain and (high - low) * 3 <= most * 1.2 else (1,)
    stride = next(s for p in count() for s in (10**p, 2 * 10**p, 5 * 10**p) if (high - low) / s <= most * 1.2)
    return [
        (power + math.log10(factor), number(factor * 10.0**power) if plain else power_of_ten(power))
        for power in range(math.floor(low / stride) * stride, math.floor(high + 1e-9) + 1, stride)
        for factor in factors
        if low - 1e-9 <= power + math.log10(factor) <= high + 1e-9
    ]
