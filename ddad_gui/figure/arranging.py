"""Arranging a figure's plots: as small multiples, one alone, or stacked for a narrow page."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Image, Points, Polygons, places
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from engine.errors import InputError


def small_multiples(plots: Sequence[Plot], y: PlotAxis, headline: str = "", caption: str = "") -> Figure:
    """Arrange small plots in a grid, on one y axis. Without a range, that axis holds all their layers."""
    heights = [places(mark)[1] for plot in plots for mark in plot.layers.values()]
    y = replace(y, range=y.around(np.concatenate([np.empty(0), *heights])))
    columns = len(plots) if len(plots) <= 3 else math.ceil(math.sqrt(len(plots)))
    return in_columns(Figure(plots, headline, caption=caption, shared_y=y), columns)


def in_columns(figure: Figure, columns: int) -> Figure:
    """Lay out small multiples in so many columns. Only the first has numbers on its y axis."""
    assert figure.shared_y
    plots = []
    for index, plot in enumerate(figure.plots):
        row, column = divmod(index, columns)
        y = replace(figure.shared_y, label="", numbered=column == 0)
        plots.append(replace(plot, row=row, column=column, y=y))
    return replace(figure, plots=plots)


def _with_own_axes(plot: Plot, figure: Figure) -> Plot:
    """Return the plot with the axes and labels that it left to its neighbours."""
    x, y = plot.x, figure.shared_y or plot.y
    for other in figure.plots:
        if not x.shown and other.x.shown and y.shown and other.column == plot.column:
            x = replace(x, label=other.x.label, shown=True)
        if other.row == plot.row and other.y.shown and other.home[2:] == plot.home[2:]:
            unnamed = bool(y.ticks) and not any((y.ticks or {}).values())
            y = replace(y, label=y.label or other.y.label, ticks=other.y.ticks if unnamed else y.ticks)
    return replace(plot, x=x, y=y, row=0, column=0, rows=1, columns=1)


def alone(figure: Figure, key: str) -> Figure:
    """Return a figure of one of the plots, with its own axes and colour bar."""
    keys = [plot.key for plot in figure.plots]
    if key not in keys:
        raise InputError(f"This figure has no plot “{key}”. Choose from {', '.join(keys)}.")
    plot = _with_own_axes(figure.plot(key), figure)
    bars = [bar for other in figure.plots if (bar := other.colour_bar)]
    layers = dict(plot.layers)
    for name, mark in plot.layers.items():
        if isinstance(mark, Points | Polygons | Image) and mark.scale:
            own = next((bar for bar in bars if replace(bar, label="") == mark.scale), mark.scale)
            layers[name] = replace(mark, scale=own)
    return replace(figure, plots=[replace(plot, layers=layers)], heights=(), widths=(), shared_y=None)


def stacked(figure: Figure) -> Figure:
    """Arrange the plots for a narrow page. The rows' heights are then in units of a usual plot's."""
    heights, widths = figure.shares
    if figure.shared_y:
        columns = min(len(figure.plots), 2)
        return replace(in_columns(figure, columns), heights=[0.55] * math.ceil(len(figure.plots) / columns))
    if len(widths) == 1:
        return replace(figure, heights=[height / max(heights) for height in heights])
    # A tall plot on the right comes after all those that it stands beside.
    plots = sorted(
        figure.plots, key=lambda plot: (plot.row + (plot.rows - 1) * (plot.column > 0), plot.column)
    )
    areas = [
        sum(heights[plot.row : plot.row + plot.rows]) * sum(widths[plot.column : plot.column + plot.columns])
        for plot in plots
    ]
    # A square plot can use the page's width only by being higher.
    shares = [
        1.25 if plot.equal_aspect else max(area / max(areas), 0.9)
        for plot, area in zip(plots, areas, strict=True)
    ]
    placed = [replace(_with_own_axes(plot, figure), row=row) for row, plot in enumerate(plots)]
    return replace(figure, plots=placed, heights=shares, widths=())
