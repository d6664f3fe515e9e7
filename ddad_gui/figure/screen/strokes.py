"""Drawing lines of any length within a frame's time."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from engine.arrays import Floats

# Qt's cost follows the length drawn, and is many times higher for a joined, wide or smoothed line.
# These are the lengths in pixels up to which each is fast enough.
_JOINED = 7_000
_DASHED = 25_000
_WIDE = 45_000
_SMOOTHED = 160_000
_MOST_WIDE_SEGMENTS = 5_000
_FAR = 20_000


def stroke(painter: QPainter, points: Floats, pen: QPen, width: float, height: float) -> None:
    """Draw a polyline in pixels, broken at NaN. The longer it is, the more plainly it is drawn."""
    points = _thinned(points, width)
    ends = _clipped(points[:-1], points[1:], width, height)
    if not len(ends):
        return
    length = float(np.hypot(*(ends[:, 2:] - ends[:, :2]).T).sum())
    longest_joined = _JOINED if pen.style() == Qt.PenStyle.SolidLine else _DASHED
    pen = QPen(pen)
    if length < longest_joined and len(points) < _MOST_WIDE_SEGMENTS and np.nanmax(np.abs(points)) < _FAR:
        painter.strokePath(pg.arrayToQPath(*points.T, connect="finite"), pen)
        return
    if length > _WIDE or len(ends) > _MOST_WIDE_SEGMENTS:
        pen.setWidthF(min(pen.widthF(), 1))
        pen.setCosmetic(True)
    elif pen.style() == Qt.PenStyle.SolidLine and pen.color().alpha() == 255:
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, length < _SMOOTHED)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPath(pg.arrayToQPath(*ends.reshape(-1, 2).T, connect="pairs", finiteCheck=False))


def _thinned(points: Floats, width: float) -> Floats:
    """Drop the points that change no pixel."""
    if len(points) < 3 * width:
        return points
    x, y = points.T
    if np.all(x[1:] >= x[:-1]) and not np.isnan(y).any():
        # A curve over time: each column of pixels keeps its ends and its extremes.
        columns = np.floor(np.clip(x, -2, width + 2))
        firsts = np.flatnonzero(np.diff(columns, prepend=-3))
        lasts = np.append(firsts[1:], len(x)) - 1
        heights = [y[firsts], np.minimum.reduceat(y, firsts), np.maximum.reduceat(y, firsts), y[lasts]]
        points = np.column_stack(
            [np.column_stack([x[firsts]] * 3 + [x[lasts]]).ravel(), np.column_stack(heights).ravel()]
        )
    cells = np.rint(points)
    moved = (cells[1:, 0] != cells[:-1, 0]) | (cells[1:, 1] != cells[:-1, 1])
    return np.asarray(points[np.append(True, moved)])


def _clipped(starts: Floats, stops: Floats, width: float, height: float) -> Floats:
    """Return the segments' parts in the area as rows of (x, y, to x, to y), by Liang and Barsky's test."""
    steps = stops - starts
    enter, leave = np.zeros(len(steps)), np.ones(len(steps))
    with np.errstate(all="ignore"):
        for side, size in enumerate((width, height)):
            near, far = ((edge - starts[:, side]) / steps[:, side] for edge in (-8.5, size + 8.5))
            enter, leave = np.maximum(enter, np.minimum(near, far)), np.minimum(leave, np.maximum(near, far))
        inside = enter < leave
    starts, steps = starts[inside], steps[inside]
    return np.hstack([starts + enter[inside, None] * steps, starts + leave[inside, None] * steps])
