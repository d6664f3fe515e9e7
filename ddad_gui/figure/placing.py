"""Layout that depends on the size of a plot on the page, shared by both renderers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Arrows, Mark, Symbol, Text, places
from ddad_gui.figure.model import Plot
from engine.arrays import Floats

_SMALLEST_TYPE = 5.0
_MOST_TEXTS = 4000


def _spikes(*radii: float, repeats: int, turn: float = 0.25) -> Floats:
    lengths = np.tile(radii, repeats)
    angles = 2 * np.pi * (turn + np.arange(len(lengths)) / len(lengths))
    return np.column_stack([lengths * np.cos(angles), lengths * np.sin(angles)])


_ARM = np.array([[0.0, 0.17], [0.36, 0.53], [0.53, 0.36]])

SYMBOLS: dict[Symbol, Floats] = {
    "circle": _spikes(0.5, repeats=24),
    "square": _spikes(0.64, repeats=4, turn=0.125),
    "diamond": _spikes(0.64, repeats=4),
    "triangle": _spikes(0.66, repeats=3),
    "star": _spikes(0.72, 0.31, repeats=5),
    "cross": np.concatenate([_ARM @ np.linalg.matrix_power([[0, -1], [1, 0]], turn) for turn in range(4)]),
}
"""Outlines of diameter about 1, with y upwards."""


def even(plot: Plot, x: ArrayLike, y: ArrayLike) -> Floats:
    """Rows of (x, y) in the coordinates that are even on the page."""
    return np.column_stack(np.broadcast_arrays(plot.x.forward(x), plot.y.forward(y)))


def even_places(plot: Plot, mark: Mark) -> Floats:
    return even(plot, *places(mark))


@dataclass(frozen=True)
class Window:
    """A plot's area in the marks' pixels, from its bottom left, and the even coordinates at its edges."""

    left: float
    right: float
    bottom: float
    top: float
    width: float
    height: float

    @property
    def scale(self) -> Floats:
        return np.array([self.width / (self.right - self.left), self.height / (self.top - self.bottom)])

    def pixels(self, points: Floats) -> Floats:
        return np.asarray((points - (self.left, self.bottom)) * self.scale)

    def points(self, pixels: Floats) -> Floats:
        return np.asarray(pixels / self.scale + (self.left, self.bottom))

    def holds(self, pixels: Floats, margin: float) -> np.ndarray:
        x, y = pixels.T
        return np.asarray(
            (x >= -margin) & (x <= self.width + margin) & (y >= -margin) & (y <= self.height + margin)
        )


def arrow_parts(plot: Plot, mark: Arrows, window: Window) -> tuple[Floats, Floats]:
    """In pixels, the two ends of each shaft and the three corners of each head."""
    ends = window.pixels(even_places(plot, mark)).reshape(-1, 3, 2)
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


def placed_texts(
    plot: Plot, mark: Text, window: Window, width_of: Callable[[str], float]
) -> tuple[float, list[PlacedText]]:
    """The type size and the texts to draw. `width_of` measures a text in type of size 1."""
    pixels = window.pixels(even_places(plot, mark))
    shown = np.flatnonzero(window.holds(pixels, 1))
    size = mark.size
    if mark.fit and len(shown):
        across, up = np.abs(window.scale) * mark.fit
        longest = max((mark.texts[index] for index in shown[:_MOST_TEXTS]), key=len)
        size = min(size, 0.85 * up, 0.92 * across / max(width_of(longest), 0.1))
    if size < _SMALLEST_TYPE:
        return size, []
    placed: list[PlacedText] = []
    for index in shown[:_MOST_TEXTS]:
        text = mark.texts[index]
        width, height = size * width_of(text), size * 1.25
        left, bottom = pixels[index] + mark.offset - np.multiply(mark.anchor, (width, height))
        if not mark.fit:
            # A label near the edge changes sides or slides inside, rather than be cut off.
            if mark.anchor == (0, 0.5) and left + width > window.width:
                left -= width + 2 * mark.offset[0]
            left = max(min(left, window.width - width - 2), 2)
            bottom = max(min(bottom, window.height - height - 1), 1)
        elif left < -1 or left + width > window.width + 1:
            # A number with a digit cut off would read as another.
            continue
        box = PlacedText(text, float(left), float(bottom), width, height)
        if text and not (mark.declutter and any(box.overlaps(other) for other in reversed(placed))):
            placed.append(box)
    return size, placed
