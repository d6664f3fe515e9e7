"""Placing arrows and texts, which depends on the size of a plot on the page. Both renderers use it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, product

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Arrows, Mark, Symbol, Text, places
from ddad_gui.figure.model import Plot
from engine.arrays import Floats

_SMALLEST_FONT = 5.0
_MOST_TEXTS = 4000
_DOT = 5.0
"""The radius that a name keeps clear around a point."""


def _star_polygon(*radii: float, repeats: int, turn: float = 0.25) -> Floats:
    """Return corners at equal angles about the origin, whose distances from it cycle through `radii`."""
    lengths = np.tile(radii, repeats)
    angles = 2 * np.pi * (turn + np.arange(len(lengths)) / len(lengths))
    return np.column_stack([lengths * np.cos(angles), lengths * np.sin(angles)])


_CROSS_ARM = np.array([[0.0, 0.17], [0.36, 0.53], [0.53, 0.36]])

SYMBOLS: dict[Symbol, Floats] = {
    "circle": _star_polygon(0.5, repeats=24),
    "square": _star_polygon(0.64, repeats=4, turn=0.125),
    "diamond": _star_polygon(0.64, repeats=4),
    "triangle": _star_polygon(0.66, repeats=3),
    "star": _star_polygon(0.72, 0.31, repeats=5),
    "cross": np.concatenate(
        [_CROSS_ARM @ np.linalg.matrix_power([[0, -1], [1, 0]], turn) for turn in range(4)]
    ),
}
"""Outlines of diameter about 1, with y upwards."""


def to_axis_coordinates(plot: Plot, x: ArrayLike, y: ArrayLike) -> Floats:
    """Return rows of (x, y) in axis coordinates, which are log10 of the data on a log axis."""
    return np.column_stack(np.broadcast_arrays(plot.x.forward(x), plot.y.forward(y)))


def axis_places(plot: Plot, mark: Mark) -> Floats:
    """Return a mark's points in axis coordinates."""
    return to_axis_coordinates(plot, *places(mark))


@dataclass(frozen=True)
class Viewport:
    """The axis coordinates at a plot's four edges, and its size in the pixels that marks are measured in."""

    left: float
    right: float
    bottom: float
    top: float
    width: float
    height: float

    @property
    def scale(self) -> Floats:
        """Return the pixels per unit along x and y."""
        return np.array([self.width / (self.right - self.left), self.height / (self.top - self.bottom)])

    def pixels(self, points: Floats) -> Floats:
        """Convert axis coordinates to pixels from the bottom left."""
        return np.asarray((points - (self.left, self.bottom)) * self.scale)

    def points(self, pixels: Floats) -> Floats:
        """Convert pixels to axis coordinates."""
        return np.asarray(pixels / self.scale + (self.left, self.bottom))

    def holds(self, pixels: Floats, margin: float) -> np.ndarray:
        """Return which pixels lie in the plot, or within a margin of it."""
        x, y = pixels.T
        return np.asarray(
            (x >= -margin) & (x <= self.width + margin) & (y >= -margin) & (y <= self.height + margin)
        )


def arrow_parts(plot: Plot, mark: Arrows, viewport: Viewport) -> tuple[Floats, Floats]:
    """Return the two ends of each shaft and the three corners of each head, in pixels."""
    ends = viewport.pixels(axis_places(plot, mark)).reshape(-1, 3, 2)
    lengths = np.hypot(*(ends[:, 1] - ends[:, 0]).T)
    tails, tips, lengths = ends[lengths > 0, 0], ends[lengths > 0, 1], lengths[lengths > 0, None]
    along = (tips - tails) / lengths * np.minimum(5 + 2.6 * mark.width, lengths)
    across = along[:, ::-1] * (0.4, -0.4)
    heads = np.stack([tips, tips - along + across, tips - along - across], axis=1)
    return np.stack([tails, tips - 0.9 * along], axis=1), heads


@dataclass(frozen=True)
class PlacedText:
    """A text and its box, in pixels."""

    text: str
    left: float
    bottom: float
    width: float
    height: float

    def overlaps(self, other: "PlacedText") -> bool:
        return (
            self.left - 2 < other.left + other.width
            and other.left - 2 < self.left + self.width
            and self.bottom < other.bottom + other.height
            and other.bottom < self.bottom + self.height
        )


def _shared_area(box: Floats, others: Floats) -> float:
    """Return the area that a rectangle shares with others. Each is its lowest and highest corner."""
    sides = np.minimum(box[1], others[..., 1, :]) - np.maximum(box[0], others[..., 0, :])
    return float(np.maximum(sides, 0).prod(axis=-1).sum())


def _label_box(dot: Floats, size: Floats, viewport: Viewport, taken: Floats, avoided: Floats) -> Floats:
    """Return the box for a label beside its dot that hides least of the `taken` and `avoided` boxes.

    It moves a line away only to stay inside the plot and off the `taken` ones, since from there it may
    seem to label something else.
    """
    plot = np.array([(0, 0), (viewport.width, viewport.height)])

    def cost(spot: tuple[int, int, int]) -> tuple[float, int, float]:
        box = box_at(spot)
        outside = size.prod() - _shared_area(box, plot)
        return round(_shared_area(box, taken) + 5 * outside), spot[0], _shared_area(box, avoided)

    def box_at(spot: tuple[int, int, int]) -> Floats:
        near = np.array([_DOT, _DOT + spot[0] * (size[1] + 2)])
        return np.sort(dot + np.array([near, near + size]) * spot[1:], axis=0)

    return box_at(min(product((0, 1, 2), (1, -1), (1, -1)), key=cost))


def _boxes_around(pixels: Floats) -> Floats:
    return np.stack([pixels - _DOT, pixels + _DOT], axis=1)


def placed_texts(
    plot: Plot,
    mark: Text,
    viewport: Viewport,
    width_of: Callable[[str], float],
    earlier: Sequence[PlacedText] = (),
) -> tuple[float, list[PlacedText]]:
    """Return the font size and the texts to draw. `width_of` measures a text at font size 1.

    A mark that declutters also keeps off the `earlier` texts of other marks.
    """
    pixels = viewport.pixels(axis_places(plot, mark))
    shown = np.flatnonzero(viewport.holds(pixels, 1))
    size = mark.size
    if mark.fit and len(shown):
        across, up = np.abs(viewport.scale) * mark.fit
        longest = max((mark.texts[index] for index in shown[:_MOST_TEXTS]), key=len)
        size = min(size, 0.85 * up, 0.92 * across / max(width_of(longest), 0.1))
    elif len(shown):
        # A text that is wider than the plot shrinks, rather than be cut off.
        longest = max((mark.texts[index] for index in shown[:_MOST_TEXTS]), key=len)
        size = min(size, max((viewport.width - 4) / max(width_of(longest), 0.1), _SMALLEST_FONT))
    if size < _SMALLEST_FONT:
        return size, []
    placed: list[PlacedText] = []
    taken = _boxes_around(pixels[shown])
    for index in shown[:_MOST_TEXTS]:
        text = mark.texts[index]
        width, height = size * width_of(text), size * 1.25
        left, bottom = pixels[index] + mark.offset - np.multiply(mark.anchor, (width, height))
        if mark.clear_of is not None:
            avoided = viewport.pixels(to_axis_coordinates(plot, *np.reshape(mark.clear_of, (-1, 2)).T))
            corners = _label_box(
                pixels[index], np.array([width, height]), viewport, taken, _boxes_around(avoided)
            )
            (left, bottom), taken = corners[0], np.concatenate([taken, [corners]])
        if not mark.fit:
            # A label near the edge changes sides or slides inside, rather than be cut off.
            if mark.anchor == (0, 0.5) and left + width > viewport.width:
                left -= width + 2 * mark.offset[0]
            left = max(min(left, viewport.width - width - 2), 2)
            bottom = max(min(bottom, viewport.height - height - 1), 1)
        elif left < -1 or left + width > viewport.width + 1:
            # A number with a digit cut off would read as another.
            continue
        box = PlacedText(text, float(left), float(bottom), width, height)
        if text and not (mark.declutter and any(map(box.overlaps, chain(reversed(placed), earlier)))):
            placed.append(box)
    return size, placed
