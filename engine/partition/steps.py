"""Step functions of one parameter, and their weighted sums."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isinf
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.partition.family import Piece

SAME_BREAK = 1e-13
"""Breaks closer than this share of their size are one number, rounded in two ways."""

SAME_VALUE = 1e-12
"""Means closer than this share of the largest utility are equal."""


@dataclass(frozen=True, eq=False)
class Steps:
    """`values[i]` holds strictly between `breaks[i]` and `breaks[i + 1]`. The range's ends are breaks too."""

    breaks: Floats
    values: Floats
    at_breaks: Floats
    """The value on each break itself, or NaN where only running the algorithm would tell."""

    @staticmethod
    def of(pieces: Sequence[Piece[Any]], values: Sequence[float]) -> "Steps":
        """From the pieces of a finished partition, and a value for each."""
        wide = [index for index, piece in enumerate(pieces) if piece.low < piece.high]
        breaks = np.array([pieces[0].low, *(pieces[index].high for index in wide)], np.float64)
        known: dict[float, float] = {}
        for piece, value in zip(pieces, values, strict=True):
            closed = piece.closed or (piece.low == piece.high,) * 2
            known.update(
                (end, value) for end, held in zip((piece.low, piece.high), closed, strict=True) if held
            )
        at_breaks = np.array([known.get(end, np.nan) for end in breaks.tolist()], np.float64)
        return Steps(breaks, np.array(values, np.float64)[wide], at_breaks)

    def interval_at(self, points: Floats | float) -> Ints:
        return np.searchsorted(self.breaks[1:-1], points, side="right")

    def on_break(self, point: float) -> bool:
        return bool((np.abs(self.breaks - point) <= SAME_BREAK * abs(point)).any())

    def highest(self, scale: float) -> tuple[float, list[tuple[float, float]]]:
        """The greatest value on an interval, and the maximal ranges within rounding of it at this scale."""
        value = float(self.values.max())
        slack = SAME_VALUE * scale
        ranges: list[tuple[float, float]] = []
        for index in np.flatnonzero(self.values >= value - slack):
            low, high = self.breaks[index : index + 2].tolist()
            if ranges and ranges[-1][1] == low and not abs(self.at_breaks[index] - value) > slack:
                low = ranges.pop()[0]
            ranges.append((low, high))
        return value, ranges


def finite_end(low: float, high: float) -> float:
    """A stand-in for an upper end at infinity, on the scale of the lower one."""
    return low + max(abs(low), 2.0) if isinf(high) else high


def middles(breaks: Floats) -> Floats:
    """A point well inside each interval."""
    ends: Floats = np.append(breaks[:-1], finite_end(breaks[-2], breaks[-1]))
    return (ends[:-1] + ends[1:]) / 2


def common_breaks(functions: Sequence[Steps]) -> tuple[Floats, list[Ints]]:
    """All the functions' breaks in order, and where among them each function's own are."""
    every, places = np.unique(np.concatenate([steps.breaks for steps in functions]), return_inverse=True)
    fresh = np.append(True, np.diff(every) > SAME_BREAK * np.abs(every[:-1]))
    splits = np.cumsum([len(steps.breaks) for steps in functions[:-1]], dtype=np.int64)
    return every[fresh], np.split((np.cumsum(fresh) - 1)[places], splits)


def weighted_sum(functions: Sequence[Steps], weights: Floats) -> Steps:
    breaks, places = common_breaks(functions)
    jumps, lifts = np.zeros(len(breaks)), np.zeros(len(breaks))
    for steps, place, weight in zip(functions, places, weights, strict=True):
        before, after = np.append(0, steps.values), np.append(steps.values, 0)
        np.add.at(jumps, place, weight * (after - before))
        np.add.at(lifts, place, weight * (steps.at_breaks - before))
    values = np.cumsum(jumps[:-1])
    return Steps(breaks, values, np.append(0, values) + lifts)
