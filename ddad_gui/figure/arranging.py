"""A figure's plots in another arrangement: one alone, or all below each other."""

from dataclasses import replace

from ddad_gui.figure.marks import Image, Points, Polygons
from ddad_gui.figure.model import Figure, Plot
from engine.errors import InputError


def _with_own_names(plot: Plot, figure: Figure) -> Plot:
    """With the axes and names that it left to its neighbours."""
    x, y = plot.x, plot.y
    for other in figure.plots:
        if not x.shown and other.x.shown and y.shown and other.column == plot.column:
            x = replace(x, label=other.x.label, shown=True)
        if other.row == plot.row and other.y.shown and other.home[2:] == plot.home[2:]:
            unnamed = bool(y.ticks) and not any((y.ticks or {}).values())
            y = replace(y, label=y.label or other.y.label, ticks=other.y.ticks if unnamed else y.ticks)
    return replace(plot, x=x, y=y, row=0, column=0, rows=1, columns=1)


def alone(figure: Figure, key: str) -> Figure:
    keys = [plot.key for plot in figure.plots]
    if key not in keys:
        raise InputError(f"This figure has no plot “{key}”. Choose from {', '.join(keys)}.")
    plot = _with_own_names(figure.plot(key), figure)
    bars = [bar for other in figure.plots if (bar := other.colour_bar)]
    layers = dict(plot.layers)
    for name, mark in plot.layers.items():
        if isinstance(mark, Points | Polygons | Image) and mark.scale:
            own = next((bar for bar in bars if replace(bar, label="") == mark.scale), mark.scale)
            layers[name] = replace(mark, scale=own)
    return replace(figure, plots=[replace(plot, layers=layers)], heights=(), widths=())


def stacked(figure: Figure) -> Figure:
    """For a narrow page. The rows' shares then count in heights of a usual plot."""
    heights, widths = figure.shares
    if len(widths) == 1:
        return replace(figure, heights=[height / max(heights) for height in heights])
    plots = sorted(figure.plots, key=lambda plot: (plot.row, plot.column))
    areas = [
        sum(heights[plot.row : plot.row + plot.rows]) * sum(widths[plot.column : plot.column + plot.columns])
        for plot in plots
    ]
    # A square plot can use the page's width only by being higher.
    shares = [
        1.25 if plot.equal_aspect else max(area / max(areas), 0.9)
        for plot, area in zip(plots, areas, strict=True)
    ]
    placed = [replace(_with_own_names(plot, figure), row=row) for row, plot in enumerate(plots)]
    return replace(figure, plots=placed, heights=shares, widths=())
