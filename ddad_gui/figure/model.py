"""A figure: a grid of plots, each made of keyed layers, under a headline."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Image, Mark, Points, Polygons, Scale, floats, places
from ddad_gui.workspace.state import Box
from engine.arrays import Floats

_MARGIN = 0.04


@dataclass(frozen=True)
class PlotAxis:
    label: str = ""
    range: tuple[float, float] | None = None
    """From low to high. By default the layers' own, with a margin."""
    _: KW_ONLY
    log: bool = False
    """Lines and the edges of polygons are straight as drawn, and the cells of an Image are equally wide."""
    integer: bool = False
    """Ticks, and `Pointer.rounded`, are at whole numbers only."""
    ticks: Mapping[float, str] | None = None
    """Labels by position, instead of numbers. Those that would overlap are left out, but on an `integer`
    axis, as for choices, they are shortened first."""
    inverted: bool = False
    shown: bool = True
    numbered: bool = True
    """Otherwise its ticks have no labels, as where the plot beside it has them."""
    open_ends: tuple[bool, bool] = (False, False)
    """Whether its low end is labelled with ≤, and its high end with ≥."""

    @staticmethod
    def of(scale: Scale) -> "PlotAxis":
        """Return the axis of a colour bar."""
        return PlotAxis(scale.label, integer=scale.integer, open_ends=(scale.clipped_low, scale.clipped))

    def forward(self, values: ArrayLike) -> Floats:
        """Convert data to axis coordinates, which are linear on the page: log10 on a log axis."""
        numbers = floats(values)
        return np.log10(np.where(numbers > 0, numbers, np.nan)) if self.log else numbers

    def backward(self, value: float) -> float:
        """Convert an axis coordinate back to data."""
        return float(10 ** min(value, 308) if self.log else value)

    def rounded(self, value: float, pixel: float) -> float:
        """Round a value to the digits that a pixel can tell. On a log axis, `pixel` is in decades."""
        if self.log:
            pixel *= value * math.log(10)
        value = round_to_pixel(value, min(pixel, value) if self.log else pixel)
        return float(max(round(value), 1) if self.log else round(value)) if self.integer else value

    def around(self, values: Floats) -> tuple[float, float]:
        """Return its range, or else one that holds the values with a margin."""
        scaled = self.forward(values if self.range is None else self.range)
        scaled = scaled[np.isfinite(scaled)]
        low, high = (float(scaled.min()), float(scaled.max())) if len(scaled) else (0.0, 1.0)
        if self.range and high > low:
            return self.range
        margin = (high - low) * _MARGIN or abs(low) * _MARGIN or 0.5
        return self.backward(low - margin), self.backward(high + margin)


NO_AXIS = PlotAxis(shown=False)


@dataclass(frozen=True, eq=False)
class Plot:
    """One pair of axes with its layers, and its cell in the grid of the figure."""

    key: str
    layers: Mapping[str, Mark]
    """Drawn in order. The screen redraws a layer only when it is another object."""
    x: PlotAxis = field(default_factory=PlotAxis)
    y: PlotAxis = field(default_factory=PlotAxis)
    _: KW_ONLY
    title: str = ""
    row: int = 0
    column: int = 0
    rows: int = 1
    columns: int = 1
    equal_aspect: bool = False
    grid: bool = True
    share_x: str | None = None
    """The key of a plot with which it zooms and pans along x. In one row, equal ranges share y too."""

    def __post_init__(self) -> None:
        ordered = sorted(self.layers.items(), key=lambda layer: getattr(layer[1], "on_top", False))
        object.__setattr__(self, "layers", dict(ordered))

    @cached_property
    def home(self) -> Box:
        """Return what is in view before any zoom: x from, x to, y from, y to."""
        covered = [] if self.x.range and self.y.range else [places(mark) for mark in self.layers.values()]
        x, y = (np.concatenate([np.empty(0), *(pair[side] for pair in covered)]) for side in (0, 1))
        return (*self.x.around(x), *self.y.around(y))

    def in_view(self, zoom: Mapping[str, Box]) -> Box:
        """Return the visible box. A zoom that a log axis cannot show is ignored."""
        box = zoom.get(self.key, self.home)
        return self.home if (self.x.log and box[0] <= 0) or (self.y.log and box[2] <= 0) else box

    @property
    def colour_bar(self) -> Scale | None:
        """Return the first colour scale that has a label."""
        scales = (mark.scale for mark in self.layers.values() if isinstance(mark, Points | Polygons | Image))
        return next((scale for scale in scales if scale and scale.label), None)


@dataclass(frozen=True, eq=False)
class Figure:
    plots: Sequence[Plot]
    headline: str = ""
    """The finding, in about a dozen words that name its measure."""
    _: KW_ONLY
    caption: str = ""
    """One grey line under it, such as what happened in this step."""
    heights: Sequence[float] = ()
    """The rows' shares. By default they are equal."""
    widths: Sequence[float] = ()
    shared_y: PlotAxis | None = None
    """The y axis of all the plots, whose label is written once. `arranging.small_multiples` sets it."""

    def over(self, key: str, layers: Mapping[str, Mark]) -> "Figure":
        """Add layers on top of one plot. If it had layers it keeps its range, so that it does not jump."""

        def extended(plot: Plot) -> Plot:
            x, y = plot.x, plot.y
            if plot.layers:
                x, y = replace(x, range=plot.home[:2]), replace(y, range=plot.home[2:])
            return replace(plot, layers={**plot.layers, **layers}, x=x, y=y)

        return self.replacing(extended(self.plot(key)))

    def replacing(self, plot: Plot) -> "Figure":
        """Put `plot` in place of the one that has its key."""
        return replace(self, plots=[plot if each.key == plot.key else each for each in self.plots])

    def plot(self, key: str) -> Plot:
        return {plot.key: plot for plot in self.plots}[key]

    @property
    def shares(self) -> tuple[Sequence[float], Sequence[float]]:
        """Return the relative heights of all rows and widths of all columns."""
        rows = max((plot.row + plot.rows for plot in self.plots), default=1)
        columns = max((plot.column + plot.columns for plot in self.plots), default=1)
        return self.heights or [1] * rows, self.widths or [1] * columns

    @property
    def legend(self) -> dict[str, Mark]:
        """Return the first mark of each label. One legend serves all plots."""
        entries: dict[str, Mark] = {}
        for plot in self.plots:
            for mark in plot.layers.values():
                if mark.label:
                    entries.setdefault(mark.label, mark)
        return entries


Cell = str | int | float | None


@dataclass(frozen=True, eq=False)
class Table:
    """Rows that can be sorted and saved. Give numbers as numbers."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    headline: str = ""
    caption: str = ""


def round_to_pixel(value: float, pixel: float) -> float:
    """Round away the digits that are finer than a pixel of this size. The result is never −0."""
    return round(value, -math.floor(math.log10(abs(pixel)))) + 0.0


@dataclass(frozen=True)
class Pointer:
    """Where the pointer is on a plot, in data coordinates."""

    plot: str
    x: float
    y: float
    pixel: tuple[float, float] = (0.01, 0.01)
    """The width and height of a pixel: in data units, or in decades on a log axis."""
    axes: tuple[PlotAxis, PlotAxis] = (NO_AXIS, NO_AXIS)
    shift: bool = False

    def rounded(self, pixels: float = 1) -> tuple[float, float]:
        """Return its position without the digits that are finer than so many pixels."""
        x, y = (
            axis.rounded(value, pixel * pixels)
            for axis, value, pixel in zip(self.axes, (self.x, self.y), self.pixel, strict=True)
        )
        return x, y

    def distances(self, x: ArrayLike | None = None, y: ArrayLike | None = None) -> Floats:
        """Return the distance in pixels to each point. Leave x or y out to measure along the other."""
        across, up = (
            0.0 if given is None else (axis.forward(given) - axis.forward(own)) / pixel
            for given, own, axis, pixel in zip((x, y), (self.x, self.y), self.axes, self.pixel, strict=True)
        )
        return np.nan_to_num(floats(np.hypot(across, up)), nan=np.inf)

    def nearest(
        self, x: ArrayLike | None = None, y: ArrayLike | None = None, within: float = 9
    ) -> int | None:
        """Return the index of the closest point, if one is within so many pixels."""
        distances = self.distances(x, y)
        return int(distances.argmin()) if len(distances) and distances.min() <= within else None
