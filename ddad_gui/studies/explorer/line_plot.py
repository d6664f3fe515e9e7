"""The plot of a piecewise function of one parameter."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Arrows, Dash, Line, Mark, Points, Rule, segments
from ddad_gui.figure.model import Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.axes import heights, named_points, parameter_axis, shown_range, value_axis
from ddad_gui.studies.explorer.wording import partition_status
from engine.arrays import Floats, Ints
from engine.partition.function import SAME_VALUE
from engine.partition.line_function import LineFunction
from engine.partition.pieces import Partition
from engine.partition.rounding import short_decimals
from engine.partition.slices import Slice
from engine.partition.space import Point

_CURVE_POINTS = 600
_POINTS_TO_AVOID = 100
_DENSE_PIECES = 80
_MAX_BREAKPOINT_DOTS = 400
_SNAP_PIXELS = 5


def graph_of(function: LineFunction, end: float, intervals: Ints | None = None) -> tuple[Floats, Floats]:
    """Return the x and y of a Line along some intervals, broken between them. It stops at `end`."""
    [axis], breaks = function.slice.axes, np.minimum(function.breaks, end)
    at = np.arange(len(breaks) - 1) if intervals is None else intervals
    low, high = axis.to_unit(breaks[at]), axis.to_unit(breaks[at + 1])
    varies = function.curve.coefficients[at, 1:].any(axis=1)
    counts = 3 + np.where(varies, (high - low) * _CURVE_POINTS + 2, 0).astype(np.int64)
    rows = np.repeat(np.arange(len(at)), counts)
    steps = (np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)) / (counts[rows] - 2)
    x = np.where(steps > 1, np.nan, axis.from_unit(low[rows] + (high - low)[rows] * np.minimum(steps, 1)))
    return x, function.curve.on_intervals(at[rows], x) + 0 * x


def function_layers(
    key: str,
    function: LineFunction,
    end: float,
    colour: Role = Role.PRIMARY,
    label: str = "",
    dash: Dash = "solid",
) -> dict[str, Mark]:
    """Return a function's pieces joined by thin jumps, and any break that differs from both sides."""
    breaks, curve, at = function.breaks, function.curve, np.arange(len(function.breaks) - 1)
    starts, ends = curve.on_intervals(at, breaks[:-1]), curve.on_intervals(at, np.minimum(breaks[1:], end))
    # Where pieces are a pixel or two long, the jumps are the curve.
    dense = len(at) > _DENSE_PIECES
    jumps = segments(breaks[1:-1], ends[:-1], breaks[1:-1], starts[1:])
    layers: dict[str, Mark] = {
        f"{key} steps": Line(*jumps, colour, width=1.3 if dense else 1, opacity=1 if dense else 0.55),
        key: Line(*graph_of(function, end), colour, width=2.2, dash=dash, label=label),
    }
    if np.isinf(breaks[-1]):
        layers[f"{key} to infinity"] = Arrows(end - (end - breaks[-2]) / 4, ends[-1], end, ends[-1], colour)
    sides = np.array([np.append(starts[0], ends), np.append(starts, ends[-1])])
    single = np.abs(function.at_breaks - sides).min(axis=0) > SAME_VALUE * np.abs(np.nan_to_num(sides)).max()
    single |= (function.break_parts >= 0) & ~np.isin(function.break_parts, function.interval_parts)
    if single.any():
        layers[f"{key} single points"] = Points(
            breaks[single],
            function.at_breaks[single],
            colour,
            size=7,
            symbol="diamond",
            label="single-point piece",
        )
    return layers


def default_layers(
    defaults: Mapping[str, Point],
    function: LineFunction,
    shown: tuple[float, float],
    avoid: Sequence[Point] = (),
) -> dict[str, Mark]:
    """Return dots for named settings, given as (x, value), with their names clear of the function."""
    [axis] = function.slice.axes
    x = axis.evenly(*shown, _POINTS_TO_AVOID)
    on_curve = [(at, value) for at, value in zip(x, function(x), strict=True) if value == value]
    seen = {name: point for name, point in defaults.items() if shown[0] <= point[0] <= shown[1]}
    return named_points(seen, [*on_curve, *avoid], Role.PAPER, Role.INK)


@dataclass(frozen=True, eq=False)
class LinePlot:
    """A partition of a line, with a value on each piece. Build it once, and ask it on any thread."""

    partition: Partition[Any]
    function: LineFunction
    sign: int
    """−1 if the lowest value is the best."""
    lows: Floats
    highs: Floats
    values: Floats
    """The best on each piece."""
    reach: float = -np.inf
    """An axis that has no end is drawn at least this far."""

    @staticmethod
    def of(partition: Partition[Any], values: Sequence[float], sign: int = 1) -> "LinePlot":
        """Build it from a value for each piece, which a piece with a curve ignores."""
        lows, highs = np.array([(piece.low, piece.high) for piece in partition.pieces]).reshape(-1, 2).T
        function = LineFunction.of(partition, values)
        return LinePlot(partition, function, sign, lows, highs, function.part_optima(sign))

    @property
    def line(self) -> Slice:
        return self.partition.slice

    @property
    def shown(self) -> tuple[float, float]:
        """The part of the axis that is drawn, which is finite."""
        return shown_range(self.line.axes[0], [*self.lows, self.reach])

    def plot(
        self, key: str, value_label: str, defaults: Mapping[str, Point], under: Mapping[str, Mark]
    ) -> Plot:
        """Return the plot, with the caller's own layers `under` the pieces."""
        layers = {**under, **function_layers("pieces", self.function, self.shown[1])}
        starts = self.lows[self.lows < self.highs][1:]
        if self.partition.exact and self.breakpoints and 0 < len(starts) <= _MAX_BREAKPOINT_DOTS:
            # Without these, two pieces of equal value would look like one.
            layers["breakpoints"] = Points(starts, self.function.curve(starts), size=4)
        layers |= default_layers(defaults, self.function, self.shown)
        x, y = parameter_axis(self.line.axes[0], self.shown), value_axis(value_label, heights(layers))
        return Plot(key, layers, x, y, title=partition_status(self.partition))

    def piece_at(self, x: float) -> int | None:
        """Return the piece that holds x. On a break, it is the one known to hold it, or else the later."""
        [part] = self.function.part_at([x]).tolist()
        return None if part < 0 else int(part)

    def pieces_at(self, x: float) -> list[int]:
        """Return the pieces that hold x or end at it, in order."""
        return list(np.flatnonzero((self.lows <= x) & (x <= self.highs)).tolist())

    @cached_property
    def breakpoints(self) -> list[float]:
        """Where pieces meet, on an axis that can take those values."""
        meets = self.lows[1:][self.lows[1:] == self.highs[:-1]]
        return [] if self.line.axes[0].discrete else sorted(set(meets.tolist()))

    @property
    def best(self) -> int:
        """The piece with the best value, and of several the longest."""
        return int(np.lexsort((self.highs - self.lows, self.sign * self.values))[-1])

    def positions_inside(self, index: int) -> Iterator[float]:
        """Yield numbers in a piece, the shortest first, and near its best if the value varies."""
        piece, [axis] = self.partition.pieces[index], self.line.axes
        if piece.low == piece.high or axis.discrete:
            yield float(axis.nearest((piece.low + piece.high) / 2))
            return
        piece = replace(piece, high=min(piece.high, self.shown[1]))
        alone = Partition(self.line.with_ranges((piece.low, piece.high)), (piece,))
        value = float(self.values[index])
        best = LineFunction.of(alone, [value]).optimum(self.sign, abs(value))
        yield from (x for (x,) in short_decimals(best.centre, best.radii))
        yield best.centre[0]

    def inside(self, index: int) -> float:
        """Return a short number in a piece."""
        return next(self.positions_inside(index))

    def snap(self, pointer: Pointer) -> float | None:
        """Return a breakpoint close to the pointer, if there is one. Single points come first."""
        if not self.breakpoints:
            return None
        for breaks in self.lows[self.lows == self.highs], np.array(self.breakpoints):
            if (near := pointer.nearest(breaks, within=_SNAP_PIXELS)) is not None:
                return float(breaks[near])
        return None

    def cursor(self, x: float) -> dict[str, Mark]:
        """Return layers for `Figure.over`: a rule at x, and of several pieces those there highlighted."""
        pieces = self.pieces_at(x) if len(self.lows) > 1 else []
        intervals = np.flatnonzero(np.isin(self.function.interval_parts, pieces))
        graph = graph_of(self.function, self.shown[1], intervals)
        return {
            "cursor": Rule("x", x, Role.SELECTED, width=1.4),
            "cursor piece": Line(*graph, Role.SELECTED, width=3.4),
        }
