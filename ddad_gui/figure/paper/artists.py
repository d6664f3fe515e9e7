"""Each mark as matplotlib artists."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from ddad_gui.figure import typeset
from ddad_gui.figure.marks import (
    DASHES,
    Arrows,
    Formulas,
    Image,
    Line,
    Mark,
    Points,
    Polygons,
    Rule,
    Text,
    floats,
    places,
)
from ddad_gui.figure.model import Plot
from ddad_gui.figure.paper.fonts import MONO
from ddad_gui.figure.placing import (
    SYMBOLS,
    PlacedText,
    Viewport,
    arrow_parts,
    axis_places,
    placed_texts,
)
from ddad_gui.figure.theme import Role, Theme
from engine.arrays import Floats

_MOST_RESAMPLED = 4_000_000
"""Resampling an image takes some 40 bytes a pixel, so a larger PNG draws each value as a tile instead."""


def _font(size: float, bold: bool, mono: bool) -> FontProperties:
    families = [MONO, "monospace", *rcParams["font.family"]] if mono else rcParams["font.family"]
    return FontProperties(family=families, weight="bold" if bold else "normal", size=size)


def text_width(text: str, bold: bool = False, mono: bool = False) -> float:
    """Return the width of a text at font size 1."""
    return _width_in(rcParams["font.family"][0], text, bold, mono)


@lru_cache(maxsize=4096)
def _width_in(family: str, text: str, bold: bool, mono: bool) -> float:
    """Measure a text. The current font family is an argument only as a key of the cache."""
    return float(text_to_path.get_text_width_height_descent(text, _font(100, bold, mono), False)[0]) / 100


@dataclass(frozen=True)
class Pen:
    """Draws marks on matplotlib axes, in a theme and at the page's scale."""

    theme: Theme
    unit: float
    """The typographic points in one of the pixels that marks are measured in."""
    pixels: float = 0
    """The number of pixels on the page if it will be a PNG, and otherwise 0."""

    def stroke(self, mark: Line | Rule | Arrows) -> dict[str, Any]:
        """Return matplotlib's keywords for a mark's line."""
        dashes = DASHES[mark.dash]
        return {
            "color": self.theme[mark.colour],
            "linewidth": mark.width * self.unit,
            "linestyle": (0, dashes) if dashes else "solid",
            "alpha": mark.opacity,
        }

    def fill(self, mark: Points | Polygons) -> Any:
        """Return a mark's one colour, or one for each of its values."""
        if mark.scale is None or mark.values is None:
            return self.theme[mark.colour]
        return mark.scale.rgba(mark.values) / 255 * (1, 1, 1, mark.opacity)

    def legend_key(self, mark: Mark) -> Artist:
        """Return the sample of a mark that stands in the legend."""
        if isinstance(mark, Line | Rule | Arrows):
            return Line2D([], [], **self.stroke(mark), solid_capstyle="butt")
        if isinstance(mark, Points):
            marker, factor = _marker(mark)
            return Line2D(
                [],
                [],
                linestyle="none",
                marker=marker,
                markersize=min(max(float(floats(mark.size).max(initial=0)), 6), 11) * factor * self.unit,
                markerfacecolor=self.theme[mark.colour],
                markeredgecolor=self.theme[mark.outline] if mark.outline else "none",
                markeredgewidth=1.3 * self.unit,
            )
        opacity = mark.opacity if isinstance(mark, Polygons) else 1
        return Patch(
            facecolor=self.theme[Role.MUTED if isinstance(mark, Image) else mark.colour], alpha=opacity
        )

    def draw(self, axes: Axes, plot: Plot, mark: Mark, viewport: Viewport, order: int) -> None:
        """Draw any mark but a Text. The axes must have their final size and range, as in `viewport`."""
        match mark:
            case Line():
                axes.plot(*places(mark), **self.stroke(mark), solid_capstyle="butt", zorder=order)
            case Rule():
                across = axes.axvline if mark.axis == "x" else axes.axhline
                for at in floats(mark.at):
                    across(at, **self.stroke(mark), zorder=order)
            case Arrows():
                shafts, heads = (
                    list(_to_data(plot, viewport, part)) for part in arrow_parts(plot, mark, viewport)
                )
                colour = self.theme[mark.colour]
                axes.add_collection(LineCollection(shafts, **self.stroke(mark), zorder=order))
                axes.add_collection(
                    PolyCollection(heads, facecolors=colour, alpha=mark.opacity, zorder=order)
                )
            case Points():
                self._points(axes, mark, order)
            case Polygons():
                self._polygons(axes, mark, order)
            case Image():
                self._image(axes, plot, mark, viewport, order)
            case Formulas():
                font = typeset.font(mark.bold)
                font.set_size(mark.height * abs(viewport.scale[1]) * self.unit)
                for x, y, text in zip(*places(mark), mark.texts, strict=True):
                    colour = self.theme[mark.colour]
                    axes.text(x, y, text, fontproperties=font, color=colour, parse_math=True, clip_on=True)

    def _image(self, axes: Axes, plot: Plot, mark: Image, viewport: Viewport, order: int) -> None:
        colours, (rows, columns) = mark.colours(self.theme), mark.values.shape[:2]
        if self.pixels > _MOST_RESAMPLED:
            x = (np.geomspace if plot.x.log else np.linspace)(*mark.box[:2], columns + 1)
            y = (np.geomspace if plot.y.log else np.linspace)(*mark.box[2:], rows + 1)
            axes.pcolormesh(x, y, colours / 255, zorder=order)
            return
        # The image is placed by its share of the axes, in which its cells are equal on a log axis too.
        shares = viewport.pixels(axis_places(plot, mark)) / (viewport.width, viewport.height)
        # "none" embeds the pixels as they are in a vector file, but is coarse for a picture in a PNG.
        axes.imshow(
            colours,
            extent=(shares[0, 0], shares[1, 0], shares[0, 1], shares[1, 1]),
            transform=axes.transAxes,
            origin="lower",
            aspect=cast(Any, axes.get_aspect()),
            interpolation="auto" if mark.scale is None and self.pixels else "none",
            zorder=order,
        )

    def _points(self, axes: Axes, mark: Points, order: int) -> None:
        marker, factor = _marker(mark)
        x, y = places(mark)
        axes.scatter(
            x,
            y,
            s=(floats(mark.size) * factor * self.unit) ** 2,
            marker=marker,
            facecolors=self.fill(mark),
            edgecolors=self.theme[mark.outline] if mark.outline else "none",
            linewidths=1.3 * self.unit,
            alpha=None if mark.scale else mark.opacity,
            zorder=order,
        )

    def _polygons(self, axes: Axes, mark: Polygons, order: int) -> None:
        colours = self.fill(mark)
        # A hairline in the fill's colour closes the seams that viewers draw between touching shapes.
        edges = colours if mark.opacity == 1 else "none"
        width = max(0.25, 72 / axes.figure.dpi) if self.pixels else 0.25  # At least one pixel.
        opacity = None if mark.scale else mark.opacity
        axes.add_collection(
            PolyCollection(
                mark.shapes,
                facecolors=colours,
                edgecolors=edges,
                linewidths=width,
                alpha=opacity,
                zorder=order,
            )
        )

    def write(
        self,
        axes: Axes,
        plot: Plot,
        mark: Text,
        viewport: Viewport,
        order: int,
        earlier: Sequence[PlacedText],
    ) -> list[PlacedText]:
        """Draw a Text, and return where each of its texts was put."""
        size, boxes = placed_texts(
            plot, mark, viewport, lambda text: text_width(text, mark.bold, mark.mono), earlier
        )
        patch = {
            "boxstyle": "round,pad=0.15",
            "facecolor": self.theme[Role.PAPER],
            "linewidth": 0,
            "alpha": 0.88,
        }
        for box in boxes:
            x, y = _to_data(plot, viewport, np.array([box.left, box.bottom + 0.26 * size]))
            axes.text(
                x,
                y,
                box.text,
                fontproperties=_font(size * self.unit, mark.bold, mark.mono),
                color=self.theme[mark.colour],
                bbox=patch if mark.backed else None,
                clip_on=True,
                zorder=order,
            )
        return boxes


def _to_data(plot: Plot, viewport: Viewport, pixels: Floats) -> Floats:
    """Convert pixels to data coordinates."""
    points, logarithmic = viewport.points(pixels), np.array([plot.x.log, plot.y.log])
    points[..., logarithmic] = 10 ** points[..., logarithmic]
    return points


def _marker(mark: Points) -> tuple[MarkerStyle, float]:
    """Return a marker, and the factor that undoes matplotlib's scaling of it to a unit box."""
    corners = SYMBOLS[mark.symbol]
    path = Path(np.vstack([corners, corners[:1]]), closed=True)
    return MarkerStyle("o" if mark.symbol == "circle" else path), 2 * float(np.abs(corners).max())
