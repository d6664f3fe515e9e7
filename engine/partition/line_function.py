"""Piecewise functions of one parameter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import ArrayLike

from engine.arrays import Bools, Floats, Ints
from engine.partition.function import Optimum, PiecewiseFunction
from engine.partition.pieces import Curve, Partition, finite_end
from engine.partition.slices import Slice
from engine.work import INLINE, Work

SAME_BREAK = 1e-13
"""Breaks closer than this share of their size are one number, rounded in two ways."""


@dataclass(frozen=True, eq=False)
class LineFunction(PiecewiseFunction):
    """A curve between the breaks, which include the ends of the range, and a value on each break."""

    slice: Slice
    curve: Curve
    at_breaks: Floats
    """NaN where only running the algorithm would tell."""
    interval_parts: Ints
    """The partition's piece on each interval, or −1 in a hole or in a sum."""
    break_parts: Ints
    """The piece that is known to hold each break, or −1."""

    @staticmethod
    def of(partition: Partition[Any], values: Sequence[float]) -> "LineFunction":
        """Return the function with a value for each piece. It is NaN in the holes of an unfinished one."""
        start, end = partition.axes[0].extent
        breaks, series, parts = [start], list[Any](), list[int]()
        held: dict[float, tuple[int, float]] = {}
        for index, (piece, value) in enumerate(zip(partition.pieces, values, strict=True)):
            closed = piece.closed or (piece.low == piece.high,) * 2
            for x in (x for x, is_held in zip((piece.low, piece.high), closed, strict=True) if is_held):
                held[x] = index, float(piece.curve(x)) if piece.curve else value
            if piece.low > breaks[-1]:
                breaks, series, parts = [*breaks, piece.low], [*series, [np.nan]], [*parts, -1]
            if piece.low < piece.high:
                breaks += [*piece.curve.breaks[1:-1], piece.high] if piece.curve else [piece.high]
                series += list(piece.curve.coefficients) if piece.curve else [[value]]
                parts += [index] * (len(series) - len(parts))
        if breaks[-1] < end or not series:
            breaks, series, parts = [*breaks, end], [*series, [np.nan]], [*parts, -1]
        coefficients = np.zeros((len(series), max(map(len, series))))
        for row, terms in zip(coefficients, series, strict=True):
            row[: len(terms)] = terms
        holders, at_breaks = np.array([held.get(x, (-1, np.nan)) for x in breaks]).T
        curve = Curve(np.array(breaks, np.float64), coefficients)
        return LineFunction(partition.slice, curve, at_breaks, np.array(parts), holders.astype(np.int64))

    @classmethod
    def weighted_sum(cls, functions: Sequence[Self], weights: Floats) -> Self:
        """Constant intervals are added as jumps, and the others by their values at Chebyshev points."""
        breaks, places = common_breaks(functions)
        size = max(function.curve.coefficients.shape[1] for function in functions)
        nodes = chebyshev.chebpts1(size)
        jumps, at_breaks = np.zeros(len(breaks)), np.zeros(len(breaks))
        at_nodes = np.zeros((len(breaks) - 1, size))
        for function, place, weight in zip(functions, places, weights, strict=True):
            varies = np.asarray(function.curve.coefficients[:, 1:].any(axis=1))
            levels = np.where(varies, 0, function.curve.coefficients[:, 0])
            before, after = np.append(0, levels), np.append(levels, 0)
            np.add.at(jumps, place, weight * (after - before))
            np.add.at(at_breaks, place, weight * (function.at_breaks - before))
            if varies.any():
                own = np.repeat(np.arange(len(varies)), np.diff(place))
                rows = np.flatnonzero(varies[own])
                x = breaks[rows, None] + np.diff(breaks)[rows, None] * (nodes + 1) / 2
                at_nodes[rows] += weight * function.curve.on_intervals(own[rows, None], x)
        coefficients = at_nodes @ np.linalg.inv(chebyshev.chebvander(nodes, size - 1)).T
        levels = np.cumsum(jumps[:-1])
        coefficients[:, 0] += levels
        at_breaks = np.append(0, levels) + at_breaks if size == 1 else np.full(len(breaks), np.nan)
        nowhere = np.full(len(breaks), -1)
        return cls(functions[0].slice, Curve(breaks, coefficients), at_breaks, nowhere[1:], nowhere)

    @property
    def breaks(self) -> Floats:
        return self.curve.breaks

    @property
    def is_constant(self) -> bool:
        return not self.curve.coefficients[:, 1:].any()

    def evaluate(self, points: ArrayLike) -> tuple[Floats, Bools]:
        x, near = self._nearest_breaks(points)
        known = (self.breaks[near] == x) & ~np.isnan(self.at_breaks[near])
        on_break = np.abs(self.breaks[near] - x) <= SAME_BREAK * np.abs(x)
        return np.where(known, self.at_breaks[near], self.curve(x)), on_break

    def part_at(self, points: ArrayLike) -> Ints:
        x, near = self._nearest_breaks(points)
        parts = self.interval_parts[np.searchsorted(self.breaks[1:-1], x, side="right")]
        parts = np.where(
            (self.breaks[near] == x) & (self.break_parts[near] >= 0), self.break_parts[near], parts
        )
        return np.where((self.breaks[0] <= x) & (x <= self.breaks[-1]), parts, -1)

    def part_optima(self, sign: int) -> Floats:
        parts = np.append(self.interval_parts, self.break_parts)
        values = np.append(self._peaks(sign, np.arange(len(self.interval_parts)))[1], sign * self.at_breaks)
        best = np.full(parts.max() + 1, -np.inf)
        np.maximum.at(best, parts[parts >= 0], values[parts >= 0])
        return sign * best

    def optimum(self, sign: int, scale: float, work: Work = INLINE) -> Optimum:
        series = sign * self.curve.coefficients
        ceilings = series[:, 0] + np.abs(series[:, 1:]).sum(axis=1)
        floor = (series @ np.ones(series.shape[1])).max()
        intervals = np.flatnonzero(ceilings >= floor - self._tolerance(sign * floor, scale))
        places, peaks = self._peaks(sign, intervals)
        best = float(peaks.max())
        tolerance = self._tolerance(sign * best, scale)
        ranges: list[tuple[float, float]] = []
        for interval, place in zip(
            *(each[peaks >= best - tolerance] for each in (intervals, places)), strict=True
        ):
            low, high = self._range_above(sign, interval, place, best - tolerance)
            if (
                ranges
                and ranges[-1][1] == low
                and not abs(sign * self.at_breaks[interval] - best) > tolerance
            ):
                low = ranges.pop()[0]
            ranges.append((low, high))
        logarithmic = self.slice.axes[0].kind == "log"
        ranges.sort(key=lambda ends: ends[0] / ends[1] if logarithmic else ends[0] - ends[1])
        low, high = ranges[0][0], finite_end(*ranges[0])
        centre = low**0.5 * high**0.5 if logarithmic else (low + high) / 2
        return Optimum(sign * best, tolerance, (centre,), (centre - low,), ranges=tuple(ranges))

    def rasterise(self, shape: Sequence[int], window: Slice | None = None, work: Work = INLINE) -> Floats:
        [axis], [count] = (window or self.slice).axes, shape
        return self.curve(axis.from_unit((np.arange(count) + 0.5) / count))

    def _nearest_breaks(self, points: ArrayLike) -> tuple[Floats, Ints]:
        """Return the points as a flat array, and the index of the break that is nearest to each."""
        x = np.ravel(np.asarray(points, np.float64))
        right = np.searchsorted(self.breaks[1:-1], x) + 1
        return x, right - (x - self.breaks[right - 1] < self.breaks[right] - x)

    def _peaks(self, sign: int, intervals: Ints) -> tuple[Floats, Floats]:
        """Return where on each interval sign · f is greatest, from −1 to 1, and how great it is there."""
        series = sign * self.curve.coefficients[intervals]
        places, peaks = np.zeros(len(series)), series[:, 0].copy()
        for row in np.flatnonzero(series[:, 1:].any(axis=1)):
            terms = chebyshev.chebtrim(series[row], 1e-15 * np.abs(series[row]).max())
            turns = chebyshev.chebroots(chebyshev.chebder(terms)).real if len(terms) > 2 else ()
            tried = np.clip([-1, 1, *turns], -1, 1)
            values = chebyshev.chebval(tried, series[row])
            places[row], peaks[row] = tried[values.argmax()], values.max()
        return places, peaks

    def _range_above(self, sign: int, interval: int, peak: float, level: float) -> tuple[float, float]:
        """Return the part of an interval, round its peak, on which sign · f is at least a level."""
        low, high = self.breaks[interval : interval + 2].tolist()
        series = sign * self.curve.coefficients[interval]
        if not series[1:].any():
            return low, high
        ends = []
        for end, place in (-1, low), (1, high):
            # Geometric steps, since the part can be a millionth of the interval.
            tried = peak + (end - peak) * np.geomspace(1e-15, 1, 300)
            below = np.flatnonzero(chebyshev.chebval(tried, series) < level)
            ends.append(low + (high - low) * (tried[max(below[0] - 1, 0)] + 1) / 2 if len(below) else place)
        return float(ends[0]), float(ends[1])


def common_breaks(functions: Sequence[LineFunction]) -> tuple[Floats, list[Ints]]:
    """Return all the functions' breaks in order, and where among them each function's own are."""
    every, places = np.unique(np.concatenate([each.breaks for each in functions]), return_inverse=True)
    distinct = np.append(True, np.diff(every) > SAME_BREAK * np.abs(every[:-1]))
    splits = np.cumsum([len(each.breaks) for each in functions[:-1]], dtype=np.int64)
    return every[distinct], np.split((np.cumsum(distinct) - 1)[places], splits)
