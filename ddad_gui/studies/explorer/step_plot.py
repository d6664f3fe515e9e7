"""The step plot of a partition of one parameter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Arrows, Dash, Line, Mark, Points, Rule, places, segments
from ddad_gui.figure.model import Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.region_map import named_points
from ddad_gui.studies.explorer.wording import status
from engine.arrays import Floats
from engine.partition.family import Axis, Partition, Point
from engine.partition.steps import finite_end
from engine.partition.tuning import short_decimals

_CURVE_DOTS = 100
_DENSE = 80
_MOST_TICKS = 400
_SNAP_PIXELS = 4


def shown_range(axis: Axis, breaks: ArrayLike) -> tuple[float, float]:
    """An axis's range. Without an upper end, it stops a little after the last of the breaks."""
    if np.isfinite(axis.high):
        return axis.low, axis.high
    finite = np.asarray(breaks, np.float64)
    last = float(finite[np.isfinite(finite)].max(initial=axis.low))
    return axis.low, last + ((last - axis.low) * 0.2 or 2)


def parameter_axis(axis: Axis, shown: tuple[float, float]) -> PlotAxis:
    """With a little room at the ends, where a single point may be a piece."""
    room = (shown[1] - shown[0]) * 0.015
    label = axis.title if np.isfinite(axis.high) else f"{axis.title} (the last piece runs on to ∞)"
    return PlotAxis(label, (shown[0] - room, shown[1] + room))


def step_layers(
    key: str,
    lows: Floats,
    highs: Floats,
    values: Floats,
    end: float,
    colour: Role = Role.PRIMARY,
    label: str = "",
    dash: Dash = "solid",
) -> dict[str, Mark]:
    """Pieces in order, as treads joined by thin risers. A piece that runs on to ∞ stops at `end`."""
    single = lows == highs
    low, high, value = lows[~single], np.minimum(highs[~single], end), values[~single]
    joined = np.flatnonzero(high[:-1] == low[1:])
    risers = segments(high[joined], value[joined], high[joined], value[joined + 1])
    # Where treads are a pixel or two long, the risers are the curve.
    dense = len(low) > _DENSE
    layers: dict[str, Mark] = {
        f"{key} steps": Line(*risers, colour, width=1.3 if dense else 1, opacity=1 if dense else 0.55),
        key: Line(*segments(low, value, high, value), colour, width=2.2, dash=dash, label=label),
    }
    if len(highs) and np.isinf(highs[-1]):
        layers[f"{key} to infinity"] = Arrows(end - (end - low[-1]) / 4, value[-1], end, value[-1], colour)
    if single.any():
        layers[f"{key} single points"] = Points(
            lows[single], values[single], colour, size=7, symbol="diamond", label="single-point piece"
        )
    return layers


def default_layers(
    defaults: Mapping[str, tuple[Point, float]],
    shown: tuple[float, float],
    curve: Mark,
    avoid: Sequence[Point] = (),
) -> dict[str, Mark]:
    """Named settings at the values that running the algorithm gave, with their names clear of the curve."""
    seen = {name: (x, value) for name, ((x,), value) in defaults.items() if shown[0] <= x <= shown[1]}
    if not seen:
        return {}
    treads = np.column_stack(places(curve))
    treads = treads[~np.isnan(treads).any(axis=1)] if len(treads) else np.array(list(seen.values()))
    along = np.linspace(*shown, _CURVE_DOTS)
    dots = [*zip(along, np.interp(along, *treads.T), strict=True), *avoid]
    return named_points(seen, dots, Role.PAPER, Role.INK)


def heights(layers: Mapping[str, Mark]) -> Floats:
    return np.concatenate([np.empty(0), *(places(mark)[1] for mark in layers.values())])


def value_axis(label: str, values: Floats) -> PlotAxis:
    """With room above and below for the names of defaults."""
    low, high = PlotAxis().around(values)
    room, whole = (high - low) * 0.06, high > 2 and not np.nan_to_num(values % 1).any()
    return PlotAxis(label, (low - room, high + room), integer=whole)


@dataclass(frozen=True, eq=False)
class StepPlot:
    """A partition of one axis, with a value for each piece. Build it once, and ask it on any thread."""

    partition: Partition[Any]
    lows: Floats
    highs: Floats
    values: Floats

    @staticmethod
    def of(partition: Partition[Any], values: Sequence[float | None]) -> "StepPlot":
        lows, highs = np.array([(piece.low, piece.high) for piece in partition.pieces]).reshape(-1, 2).T
        return StepPlot(partition, lows, highs, np.array(values, np.float64))

    @property
    def shown(self) -> tuple[float, float]:
        return shown_range(self.partition.axes[0], self.lows)

    def plot(
        self,
        key: str,
        value_label: str,
        defaults: Mapping[str, tuple[Point, float]] | None = None,
        under: Mapping[str, Mark] | None = None,
        **placement: Any,
    ) -> Plot:
        """`under` holds the caller's own layers, which count towards the range. `placement` goes to Plot."""
        partition = self.partition
        layers = dict(under or {})
        layers |= step_layers("pieces", self.lows, self.highs, self.values, self.shown[1], label=value_label)
        starts = np.flatnonzero(self.lows < self.highs)[1:]
        if partition.exact and 0 < len(starts) <= _MOST_TICKS:
            # Without these, two pieces of equal value would look like one.
            layers["breakpoints"] = Points(self.lows[starts], self.values[starts], size=4)
        layers |= default_layers(defaults or {}, self.shown, layers["pieces"])
        title = ", ".join(
            filter(None, [placement.pop("title", ""), status(partition.exact, partition.finished)])
        )
        x = parameter_axis(partition.axes[0], self.shown)
        y = value_axis(value_label, heights(layers))
        return Plot(key, layers, x, y, title=title, **placement)

    def piece_at(self, x: float) -> int | None:
        """The piece that holds x. Of several that end there, the one known to hold it, or else the last."""
        touching = np.flatnonzero((self.lows <= x) & (x <= self.highs)).tolist()
        for index in touching:
            piece = self.partition.pieces[index]
            if piece.low == piece.high or (piece.closed and piece.closed[x == piece.high]):
                return int(index)
        return touching[-1] if touching else None

    @property
    def breakpoints(self) -> list[float]:
        meets = self.lows[1:][self.lows[1:] == self.highs[:-1]]
        return sorted(set(meets.tolist())) if self.partition.exact else []

    @property
    def best(self) -> int:
        """The highest piece, and of several the longest."""
        return int(np.lexsort((self.highs - self.lows, np.nan_to_num(self.values, nan=-np.inf)))[-1])

    def inside(self, piece: int) -> float:
        """A short number in a piece, or the piece itself if it is a point."""
        low = float(self.lows[piece])
        high = finite_end(low, float(self.highs[piece]))
        return next(short_decimals(((low + high) / 2,), ((high - low) / 2,)), (low,))[0]

    def snap(self, pointer: Pointer) -> float:
        """The pointer's x within the range, or a breakpoint close to it. Single points come first."""
        for breaks in self.lows[self.lows == self.highs], self.lows:
            near = pointer.nearest(breaks, within=_SNAP_PIXELS)
            if near is not None:
                return float(breaks[near])
        axis = self.partition.axes[0]
        return min(max(pointer.x, axis.low), axis.high)

    def cursor(self, x: float) -> dict[str, Mark]:
        """Layers for `Figure.over`: a cursor at x, and the piece there."""
        layers: dict[str, Mark] = {"cursor": Rule("x", x, Role.SELECTED, width=1.4)}
        index = self.piece_at(x)
        if index is not None:
            ends, value = [self.lows[index], min(self.highs[index], self.shown[1])], self.values[index]
            layers["selected piece"] = Line(ends, [value, value], Role.SELECTED, width=4)
            layers["selected point"] = Points(
                x, value, Role.SELECTED, size=9, outline=Role.PAPER, on_top=True
            )
        return layers
