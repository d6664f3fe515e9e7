"""Laying out a figure on a matplotlib page. Lengths called `room` are in units of the font size."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure as Sheet
from matplotlib.layout_engine import ConstrainedLayoutEngine

from ddad_gui.figure.arranging import stacked
from ddad_gui.figure.marks import BASE_TYPE_PIXELS, Mark, Text
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from ddad_gui.figure.page import PageSetup
from ddad_gui.figure.paper.artists import Pen, text_width
from ddad_gui.figure.placing import PlacedText, Viewport
from ddad_gui.figure.theme import Role, Theme
from ddad_gui.figure.ticks import ticks
from ddad_gui.workspace.state import Box

_POINTS_PER_INCH = 72
_CM_PER_INCH = 2.54
_NARROW = 42
"""A page of fewer font sizes across has no room for two plots side by side."""
_STACKED_SHAPE = 0.6
"""A stacked plot's height over the page's width."""
_SMALL_PLOT_HEIGHT = 9
"""The least height of a row of small multiples, in font sizes."""
_LINE_HEIGHT = 1.32


def style(theme: Theme, size: float, families: list[str]) -> dict[str, Any]:
    """Return the matplotlib settings under which a page is both laid out and saved."""
    return {
        "font.size": size,
        "font.family": families,
        "text.parse_math": False,
        "text.usetex": False,
        "text.hinting": "no_hinting",
        "text.color": theme[Role.INK],
        "figure.facecolor": theme[Role.PAPER],
        "savefig.facecolor": theme[Role.PAPER],
        "savefig.bbox": "standard",
        "axes.facecolor": theme[Role.PAPER],
        "axes.edgecolor": theme[Role.MUTED],
        "axes.labelcolor": theme[Role.INK],
        "axes.linewidth": size / 14,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.titlesize": size,
        "axes.titlelocation": "left",
        "grid.color": theme[Role.GRID],
        "grid.linewidth": size / 14,
        **{f"{axis}tick.color": theme[Role.MUTED] for axis in "xy"},
        **{f"{axis}tick.labelsize": size * 0.9 for axis in "xy"},
        **{f"{axis}tick.major.size": size * 0.3 for axis in "xy"},
        **{f"{axis}tick.major.width": size / 14 for axis in "xy"},
        "agg.path.chunksize": 2000,
        "pdf.fonttype": 42,
        "svg.hashsalt": "ddad",
        "svg.fonttype": "none",
    }


def wrapped(text: str, room: float, bold: bool = False) -> list[str]:
    """Break a text into lines no wider than `room` font sizes."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", bold) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def laid_out(
    figure: Figure,
    zoom: Mapping[str, Box],
    setup: PageSetup,
    theme: Theme,
    pixels: float = 0,
    kind: type[Sheet] = Sheet,
    all_frames: Sequence[Figure] = (),
) -> Sheet:
    """Return the figure drawn on a page. Call it under `style`, holding the matplotlib lock.

    `pixels` counts those of a PNG. In an animation, `all_frames` get the same room for their headline and
    legend, so that the plots keep still.
    """
    room = np.array(setup.centimetres) / _CM_PER_INCH * _POINTS_PER_INCH / setup.points
    figures = all_frames or [figure]
    depth = max(sum(_LINE_HEIGHT * size for _, size, _ in _headline_lines(each, room[0])) for each in figures)
    legend = {label: mark for each in figures for label, mark in each.legend.items()}
    legend_columns = _legend_columns(list(legend), room[0])
    if room[0] < _NARROW and figure.plots and (setup.height is None or room[1] > 1.2 * room[0]):
        figure = stacked(figure)
        needed = _STACKED_SHAPE * room[0] * sum(figure.shares[0])
        words = depth + 1.2 * -(-len(legend) // legend_columns) + 1
        room[1] = room[1] if setup.height else max(room[1], np.ceil(needed + words))
    elif figure.shared_y and setup.height is None and setup.size != "slide":
        room[1] = max(room[1], _SMALL_PLOT_HEIGHT * len(figure.shares[0]) + depth + 3)
    sheet = kind(tuple(room * setup.points / _POINTS_PER_INCH), dpi=_POINTS_PER_INCH)
    FigureCanvasAgg(sheet)
    pen = Pen(theme, setup.points / BASE_TYPE_PIXELS, pixels)
    _write_headline(sheet, figure, room, setup.points, theme)
    top = float(max(1 - (depth + 0.7) / room[1], 0.3)) if depth else 1.0
    if not figure.plots:
        return sheet
    pad = setup.points * 0.4 / _POINTS_PER_INCH
    engine = ConstrainedLayoutEngine(rect=(0, 0, 1, top), w_pad=pad, h_pad=pad, wspace=0.03, hspace=0.03)
    sheet.set_layout_engine(engine)
    _add_legend(sheet, legend, pen, legend_columns)
    if figure.shared_y and figure.shared_y.label:
        sheet.supylabel(figure.shared_y.label, y=top / 2, size=setup.points)

    heights, widths = figure.shares
    grid = sheet.add_gridspec(len(heights), len(widths), height_ratios=heights, width_ratios=widths)
    plots_and_axes = []
    for plot in figure.plots:
        rows, columns = slice(plot.row, plot.row + plot.rows), slice(plot.column, plot.column + plot.columns)
        axes = sheet.add_subplot(grid[rows, columns])
        share = (sum(widths[columns]) / sum(widths), top * sum(heights[rows]) / sum(heights))
        _set_up_axes(axes, plot, plot.in_view(zoom), room * share * 0.8)
        plots_and_axes.append((plot, axes))
    engine.execute(sheet)
    # The ticks were chosen for a guessed size. Now the real one is known.
    for plot, axes in plots_and_axes:
        axes.apply_aspect()
        _label_axes(axes, plot, np.divide(axes.bbox.size, setup.points))
    engine.execute(sheet)
    sheet.set_layout_engine("none")

    for plot, axes in plots_and_axes:
        axes.apply_aspect()
        width, height = np.divide(axes.bbox.size, pen.unit).tolist()
        (left, right), (bottom, top) = plot.x.forward(axes.get_xlim()), plot.y.forward(axes.get_ylim())
        viewport = Viewport(left, right, bottom, top, width, height)
        written: list[PlacedText] = []
        for order, mark in enumerate(plot.layers.values(), 1):
            if isinstance(mark, Text):
                written += pen.write(axes, plot, mark, viewport, order, written)
            else:
                pen.draw(axes, plot, mark, viewport, order)
    return sheet


def _headline_lines(figure: Figure, width: float) -> list[tuple[str, float, bool]]:
    """Return the lines of the headline and the caption, each with its size and whether it is bold."""
    parts = (figure.headline, 1.05, True), (figure.caption, 0.92, False)
    return [
        (line, size, bold) for text, size, bold in parts for line in wrapped(text, (width - 1.2) / size, bold)
    ]


def _write_headline(sheet: Sheet, figure: Figure, room: np.ndarray, points: float, theme: Theme) -> None:
    depth = 0.2
    for line, size, bold in _headline_lines(figure, room[0]):
        depth += size * _LINE_HEIGHT
        weight, colour = ("bold", theme[Role.INK]) if bold else ("normal", theme[Role.MUTED])
        sheet.text(0.5 / room[0], 1 - depth / room[1], line, size=points * size, weight=weight, color=colour)


def _legend_columns(labels: Sequence[str], room: float) -> int:
    """Return the fewest columns that give the legend its fewest rows."""
    widths = np.array([0.9 * (text_width(label) + 3.6) for label in labels] or [0])

    def fits(columns: int) -> bool:
        return bool(sum(part.max() for part in np.array_split(widths, columns)) <= room)

    most = next((columns for columns in range(len(widths), 1, -1) if fits(columns)), 1)
    rows = -(-len(widths) // most)
    return next(each for each in range(-(-len(widths) // rows), most + 1) if each == most or fits(each))


def _add_legend(sheet: Sheet, entries: Mapping[str, Mark], pen: Pen, columns: int) -> None:
    if not entries:
        return
    sheet.legend(
        [pen.legend_key(mark) for mark in entries.values()],
        list(entries),
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=0.9 * BASE_TYPE_PIXELS * pen.unit,
        handlelength=1.8,
        handletextpad=0.5,
        columnspacing=1.2,
        labelspacing=0.3,
        borderpad=0.1,
    )


def _set_up_axes(axes: Axes, plot: Plot, box: Box, room: np.ndarray) -> None:
    """Give matplotlib axes the scales, range, grid, labels and colour bar of a plot."""
    x, y = box[:2], box[2:]
    for axis, set_scale in (plot.x, axes.set_xscale), (plot.y, axes.set_yscale):
        if axis.log:
            set_scale("log", nonpositive="mask")
    axes.minorticks_off()
    axes.set_xlim(*(x[::-1] if plot.x.inverted else x))
    axes.set_ylim(*(y[::-1] if plot.y.inverted else y))
    axes.set_autoscale_on(False)
    if plot.equal_aspect:
        axes.set_aspect("equal", anchor="C" if plot.x.shown or plot.title else "N")
    axes.spines["bottom"].set_visible(plot.x.shown)
    axes.spines["left"].set_visible(plot.y.shown)
    axes.grid(plot.grid)
    _label_axes(axes, plot, room)
    if scale := plot.colour_bar:
        colours = ScalarMappable(
            Normalize(*scale.span), ListedColormap(scale.rgba(np.linspace(*scale.span, 256)) / 255)
        )
        place = axes.inset_axes((1.03, 0, 0.9 / room[0], 1))
        bar = axes.figure.colorbar(colours, cax=place)
        bar.set_label("\n".join(wrapped(scale.label, room[1] * 1.1)))
        bar.outline.set_visible(False)
        # As pixels, which is the default, the bar would cost a buffer of the whole page.
        assert bar.solids
        bar.solids.set(rasterized=False, edgecolor="face", linewidth=0.3)
        _set_ticks(place.yaxis, PlotAxis.of(scale), scale.span, room[1], vertical=True)


def _label_axes(axes: Axes, plot: Plot, room: np.ndarray) -> None:
    """Set the title, ticks and axis labels, wrapped for axes of the size `room`."""
    axes.set_title("\n".join(wrapped(plot.title, room[0] * 1.05)))
    sides = ((axes.xaxis, plot.x, axes.get_xlim()), (axes.yaxis, plot.y, axes.get_ylim()))
    for vertical, (side, axis, limits) in enumerate(sides):
        _set_ticks(side, axis, limits, room[vertical], bool(vertical))
        side.set_label_text("\n".join(wrapped(axis.label, room[vertical] + (3 if vertical else 0))))
    if plot.share_x and plot.y.shown and not plot.x.shown:
        _set_ticks(axes.xaxis, replace(plot.x, shown=True), axes.get_xlim(), room[0], vertical=False)
        axes.tick_params("x", bottom=False, labelbottom=False)


def _set_ticks(side: Any, axis: PlotAxis, limits: tuple[float, float], room: float, vertical: bool) -> None:
    low, high = sorted(limits)
    first, last = axis.forward((low, high)).tolist()
    found = ticks(axis, first, last, room / 0.9, vertical) if axis.shown else []
    side.set_ticks([min(max(axis.backward(at), low), high) for at, _ in found], [text for _, text in found])
