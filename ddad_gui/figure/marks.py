"""The closed set of marks that both renderers draw.

Positions are in data coordinates. Widths, sizes and offsets are in pixels beside 13-pixel type, and grow
with the type. A mark with a `label` is in the legend. Text is never read as markup, except in Formulas.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ddad_gui.figure.theme import DARK, Role, Theme
from engine.arrays import Floats

BASE_TYPE_PIXELS = 13

Dash = Literal["solid", "dashed", "dotted", "dash-dot"]
Symbol = Literal["circle", "square", "diamond", "triangle", "star", "cross"]
ColourMap = Literal["viridis", "viridis_r", "cividis", "RdBu", "Blues", "tab20", "mist", "terrain"]
Anchor = tuple[float, float]
"""The point of a text's box that lies at its place: (0, 0) is bottom left and (1, 1) top right."""

DASHES: dict[Dash, tuple[float, ...]] = {
    "solid": (),
    "dashed": (4.5, 2.5),
    "dotted": (1.2, 2.0),
    "dash-dot": (5.0, 2.0, 1.2, 2.0),
}
"""Lengths on and off, in line widths."""

# The ends of these maps glare over a large area, or hide the lines drawn on them.
_USED_PARTS = {
    "viridis": (0.14, 0.94),
    "viridis_r": (0.06, 0.86),
    "RdBu": (0.13, 0.87),
    "Blues": (0.2, 0.9),
}


def floats(values: ArrayLike) -> Floats:
    """Return a number or numbers as an array of floats, of at least one dimension."""
    return np.atleast_1d(np.asarray(values, np.float64))


@dataclass(frozen=True)
class Scale:
    """Colours for values from `low` to `high`. With a label it gets a colour bar. NaN is left unpainted."""

    low: float
    high: float
    label: str = ""
    colours: ColourMap = "viridis"
    """Two maps are translucent, as a background for other marks in either theme: "mist" is grey at its low
    end, and "terrain" is ochre at its high end, in bands like contours."""
    integer: bool = False
    """Its colour bar has ticks at whole numbers only."""
    clipped: bool = False
    """There are values above `high`, so the top of its colour bar says "≥ high"."""
    clipped_low: bool = False

    @property
    def span(self) -> tuple[float, float]:
        """Return the range, widened where it is a single value."""
        if self.high > self.low:
            return self.low, self.high
        margin = abs(self.low) * 0.05 or 0.5
        return self.low - margin, self.low + margin

    def rgba(self, values: ArrayLike) -> NDArray[np.uint8]:
        """Return the colour of each value as four bytes."""
        from matplotlib import colormaps

        low, high = self.span
        first, last = _USED_PARTS.get(self.colours, (0, 1))
        shares = np.clip((floats(values) - low) / (high - low), 0, 1)
        if self.colours in ("mist", "terrain"):
            misty = self.colours == "mist"
            tint = np.broadcast_to([107, 120, 145] if misty else [176, 136, 72], (*shares.shape, 3))
            opacity = np.nan_to_num(158 - 140 * shares if misty else 4 + 15 * np.floor(11.999 * shares))
            return np.concatenate([tint, opacity[..., None]], axis=-1).astype(np.uint8)
        return np.asarray(colormaps[self.colours](first + (last - first) * shares, bytes=True))


@dataclass(frozen=True, eq=False)
class Line:
    """A polyline, which NaN breaks."""

    x: ArrayLike
    y: ArrayLike
    colour: Role = Role.PRIMARY
    _: KW_ONLY
    width: float = 2
    dash: Dash = "solid"
    opacity: float = 1
    label: str = ""


@dataclass(frozen=True, eq=False)
class Rule:
    """Lines right across the plot, at some x or some y. They do not count towards its range."""

    axis: Literal["x", "y"]
    at: ArrayLike
    colour: Role = Role.MUTED
    _: KW_ONLY
    width: float = 1.2
    dash: Dash = "solid"
    opacity: float = 1
    label: str = ""


@dataclass(frozen=True, eq=False)
class Arrows:
    """Arrows from (x, y) to (to_x, to_y)."""

    x: ArrayLike
    y: ArrayLike
    to_x: ArrayLike
    to_y: ArrayLike
    colour: Role = Role.INK
    _: KW_ONLY
    width: float = 1.8
    dash: Dash = "solid"
    opacity: float = 1
    label: str = ""


@dataclass(frozen=True, eq=False)
class Points:
    """Symbols, in one colour or by their values on a scale."""

    x: ArrayLike
    y: ArrayLike
    colour: Role = Role.PRIMARY
    _: KW_ONLY
    size: ArrayLike = 8
    """The diameter, for all or for each."""
    symbol: Symbol = "circle"
    outline: Role | None = None
    """For a hollow point, give Role.PAPER as its colour and an outline."""
    values: ArrayLike | None = None
    scale: Scale | None = None
    opacity: float = 1
    on_top: bool = False
    """Drawn after all marks that are not, also those that are added later."""
    label: str = ""


@dataclass(frozen=True, eq=False)
class Polygons:
    """Filled shapes, each an array of (x, y) corners, in one colour or by their values on a scale."""

    shapes: Sequence[Floats]
    colour: Role = Role.PRIMARY
    _: KW_ONLY
    values: ArrayLike | None = None
    scale: Scale | None = None
    opacity: float = 1
    label: str = ""


@dataclass(frozen=True, eq=False)
class Image:
    """values[row, column] over (x from, x to, y from, y to), with row 0 at "y from"."""

    values: Floats
    box: tuple[float, float, float, float]
    scale: Scale | None
    """None for a picture on white, whose values are RGBA bytes."""
    label: str = ""

    def colours(self, theme: Theme) -> NDArray[np.uint8]:
        """Return the RGBA bytes of each cell. The dark theme reverses a picture's lightness."""
        if self.scale:
            return self.scale.rgba(self.values)
        pixels = np.array(self.values, np.uint8)
        if theme is DARK:
            rgb, paper = pixels[..., :3] / np.float32(255), np.array([*bytes.fromhex(theme[Role.PAPER][1:])])
            rgb += 1 - rgb.max(axis=-1, keepdims=True) - rgb.min(axis=-1, keepdims=True)
            pixels[..., :3] = np.rint(paper + rgb * (255 - paper))
        return pixels


@dataclass(frozen=True, eq=False)
class Text:
    """One line of plain text at each place."""

    x: ArrayLike
    y: ArrayLike
    texts: Sequence[str]
    colour: Role = Role.INK
    _: KW_ONLY
    anchor: Anchor = (0.5, 0.5)
    offset: tuple[float, float] = (0, 0)
    """Rightwards and upwards."""
    size: float = 12
    fit: tuple[float, float] | None = None
    """A width and height in axis coordinates, such as a table's cell. The type shrinks until each text fits
    in that, and is left out where it would be too small to read."""
    bold: bool = False
    mono: bool = False
    backed: bool = False
    """On a patch of the background colour, to be readable over a map."""
    declutter: bool = False
    """A text that would overlap an earlier one of this mark is left out."""
    clear_of: ArrayLike | None = None
    """Rows of (x, y). If given, each text stands on the side of its place where it hides least."""
    on_top: bool = False
    label: str = ""


@dataclass(frozen=True, eq=False)
class Formulas:
    """Typeset lines, with mathematics between dollar signs. `typeset.sheet` lays them out.

    A place is the left end of a baseline, and `height` is the type size in data units.
    """

    x: ArrayLike
    y: ArrayLike
    texts: Sequence[str]
    colour: Role = Role.INK
    _: KW_ONLY
    height: float = 1
    bold: bool = False
    label: str = ""


Mark = Line | Rule | Arrows | Points | Polygons | Image | Text | Formulas


def segments(x: ArrayLike, y: ArrayLike, to_x: ArrayLike, to_y: ArrayLike) -> tuple[Floats, Floats]:
    """Return the x and y of a Line that draws separate segments."""
    x, y, to_x, to_y, gap = np.broadcast_arrays(*map(floats, (x, y, to_x, to_y, np.nan)))
    return np.column_stack([x, to_x, gap]).ravel(), np.column_stack([y, to_y, gap]).ravel()


def rectangles(x: ArrayLike, y: ArrayLike, to_x: ArrayLike, to_y: ArrayLike) -> list[Floats]:
    """Return the shapes of Polygons that draw bars or cells."""
    x, y, to_x, to_y = np.broadcast_arrays(*map(floats, (x, y, to_x, to_y)))
    return list(np.column_stack([x, y, to_x, y, to_x, to_y, x, to_y]).reshape(-1, 4, 2))


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> list[Floats]:
    """Return the shape of Polygons that fill between two curves."""
    x, low, high = np.broadcast_arrays(*map(floats, (x, low, high)))
    return [np.concatenate([np.column_stack([x, low]), np.column_stack([x, high])[::-1]])]


def shaded(shapes: Sequence[Floats], values: Sequence[Floats], scale: Scale, bands: int = 96) -> Polygons:
    """Return polygons coloured by a function that is linear on each, given its `values` at their corners.

    Each polygon is cut along the function's contours into bands of one colour, so it stays sharp at any zoom.
    """
    levels = np.linspace(*scale.span, bands + 1)[1:-1]
    parts, part_values = [], []
    for corners, heights in zip(shapes, values, strict=True):
        inner = levels[(levels > heights.min()) & (levels < heights.max())]
        # Add a corner wherever an edge crosses a level. A band is then the corners between two levels.
        points = np.column_stack([corners, heights])
        walk = []
        for start, end in zip(points, np.roll(points, -1, axis=0), strict=True):
            rise = end[2] - start[2]
            crossed = inner[(inner - start[2]) * (inner - end[2]) < 0][:: 1 if rise > 0 else -1]
            crossings = start + np.outer((crossed - start[2]) / (rise or 1), end - start)
            crossings[:, 2] = crossed
            walk += [start[None], crossings]
        outline = np.concatenate(walk)
        for low, high in pairwise([heights.min(), *inner, heights.max()]):
            parts.append(outline[(outline[:, 2] >= low) & (outline[:, 2] <= high), :2])
            part_values.append((low + high) / 2)
    return Polygons(parts, values=part_values, scale=scale)


def places(mark: Mark) -> tuple[Floats, Floats]:
    """Return the x and y of every point that a mark covers."""
    match mark:
        case Rule():
            return np.empty(0), np.empty(0)
        case Arrows():
            return segments(mark.x, mark.y, mark.to_x, mark.to_y)
        case Polygons():
            corners = np.concatenate([np.empty((0, 2)), *mark.shapes])
            return corners[:, 0], corners[:, 1]
        case Image():
            return floats(mark.box[:2]), floats(mark.box[2:])
    x, y = np.broadcast_arrays(floats(mark.x), floats(mark.y))
    return x, y
