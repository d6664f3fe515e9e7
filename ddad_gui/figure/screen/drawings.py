"""Each mark as a function that paints it.

`drawing` runs on a worker and does what does not depend on the zoom. The function that it returns paints on
the GUI thread, in pixels, with the origin at the plot's bottom left and y upwards.
"""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPicture,
    QPixmap,
    QPolygonF,
    QTransform,
)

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
    Symbol,
    Text,
    floats,
    segments,
)
from ddad_gui.figure.model import Plot
from ddad_gui.figure.placing import (
    SYMBOLS,
    Viewport,
    arrow_parts,
    axis_places,
    placed_texts,
)
from ddad_gui.figure.screen.strokes import stroke
from ddad_gui.figure.theme import Role, Theme
from engine.arrays import Floats

Drawing = Callable[[QPainter, Viewport], None]

_ANTIALIASING = QPainter.RenderHint.Antialiasing
_MEASURED_AT = 100
_CROWD = 4000


def colour(theme: Theme, role: Role, opacity: float = 1) -> QColor:
    chosen = QColor(theme[role])
    chosen.setAlphaF(opacity)
    return chosen


def pen_of(mark: Line | Rule | Arrows, theme: Theme) -> QPen:
    """Return the pen for a mark's line."""
    pen = QPen(colour(theme, mark.colour, mark.opacity), mark.width, c=Qt.PenCapStyle.FlatCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashes := DASHES[mark.dash]:
        pen.setDashPattern(dashes)
    return pen


def polygon(corners: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in corners.tolist()])


def paint_symbol(
    painter: QPainter, symbol: Symbol, size: float, fill: QColor, outline: QColor | None
) -> None:
    """Paint a symbol at the origin, with y upwards."""
    painter.setBrush(fill)
    painter.setPen(QPen(outline, 1.3) if outline else QPen(Qt.PenStyle.NoPen))
    painter.drawPolygon(polygon(SYMBOLS[symbol] * size))


def glyphs(text: str, bold: bool = False) -> QPainterPath:
    """Return a typeset line at font size 1, with y upwards."""
    from ddad_gui.figure.typeset import outline

    path, glyph_outline = QPainterPath(), outline(text, bold)
    path.setFillRule(Qt.FillRule.WindingFill)
    draw: dict[int, Callable[..., None]] = {1: path.moveTo, 2: path.lineTo, 3: path.quadTo, 4: path.cubicTo}
    for corners, code in glyph_outline.iter_segments(simplify=False):
        if code in draw:
            draw[int(code)](*np.asarray(corners).tolist())
    return path


def drawing(plot: Plot, mark: Mark, theme: Theme) -> Drawing:
    """Return the function that paints a mark."""
    match mark:
        case Line():
            points, pen = axis_places(plot, mark), pen_of(mark, theme)
            return lambda painter, viewport: stroke(
                painter, viewport.pixels(points), pen, viewport.width, viewport.height
            )
        case Rule():
            return _rules(plot, mark, theme)
        case Arrows():
            return _arrows(plot, mark, theme)
        case Points():
            return _points(plot, mark, theme)
        case Polygons():
            return _polygons(plot, mark, theme)
        case Image():
            return _image(plot, mark, theme)
        case Text():
            return _texts(plot, mark, theme)
        case Formulas():
            return _formulas(plot, mark, theme)


def _use_axis_coordinates(painter: QPainter, viewport: Viewport) -> None:
    painter.scale(*viewport.scale.tolist())
    painter.translate(-viewport.left, -viewport.bottom)


def _rules(plot: Plot, mark: Rule, theme: Theme) -> Drawing:
    at, pen = getattr(plot, mark.axis).forward(mark.at), pen_of(mark, theme)

    def paint(painter: QPainter, viewport: Viewport) -> None:
        vertical = mark.axis == "x"
        ends = (
            (at, viewport.bottom, at, viewport.top) if vertical else (viewport.left, at, viewport.right, at)
        )
        stroke(
            painter, viewport.pixels(np.column_stack(segments(*ends))), pen, viewport.width, viewport.height
        )

    return paint


def _arrows(plot: Plot, mark: Arrows, theme: Theme) -> Drawing:
    pen = pen_of(mark, theme)

    def paint(painter: QPainter, viewport: Viewport) -> None:
        shafts, heads = arrow_parts(plot, mark, viewport)
        stroke(
            painter, np.column_stack(segments(*shafts.reshape(-1, 4).T)), pen, viewport.width, viewport.height
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(pen.color())
        for head in heads[viewport.holds(heads[:, 0], 20)]:
            painter.drawPolygon(polygon(head))

    return paint


def _fills(mark: Points | Polygons, theme: Theme, count: int) -> np.ndarray:
    """Return one colour, as 0xAARRGGBB, for each point or shape."""
    if mark.scale is None or mark.values is None:
        return np.full(count, colour(theme, mark.colour, mark.opacity).rgba(), np.int64)
    red, green, blue, alpha = mark.scale.rgba(mark.values).astype(np.int64).T
    return np.asarray((alpha * mark.opacity).astype(np.int64) << 24 | red << 16 | green << 8 | blue)


@lru_cache(maxsize=2048)
def _sprite(symbol: Symbol, size: float, fill: int, outline: str | None, pixel_ratio: float) -> QPixmap:
    """Return a symbol as a small pixmap, with an odd side so that it has a middle pixel."""
    side = int((1.5 * size + 4) * pixel_ratio) | 1
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(_ANTIALIASING)
        painter.translate(side / 2, side / 2)
        painter.scale(pixel_ratio, -pixel_ratio)
        paint_symbol(painter, symbol, size, QColor.fromRgba(fill), QColor(outline) if outline else None)
    return sprite


def _points(plot: Plot, mark: Points, theme: Theme) -> Drawing:
    """Group the points by size and colour, so that each group is painted with one sprite."""
    points = axis_places(plot, mark)
    sizes = np.broadcast_to(np.rint(2 * np.nan_to_num(floats(mark.size))).astype(np.int64), len(points))
    styles, style_of = np.unique(sizes << 32 | _fills(mark, theme, len(points)), return_inverse=True)
    order = np.argsort(style_of, kind="stable")
    groups = np.split(points[order], np.searchsorted(style_of[order], np.arange(1, len(styles))))
    outline = theme[mark.outline] if mark.outline else None

    def paint(painter: QPainter, viewport: Viewport) -> None:
        # Sprites are stamped in the device's own pixels, where nothing needs scaling.
        device = painter.deviceTransform()
        painter.setWorldTransform(device.inverted()[0], combine=True)
        for style, group in zip(styles.tolist(), groups, strict=False):
            pixels = viewport.pixels(group)
            pixels = pixels[viewport.holds(pixels, 20)] * (device.m11(), device.m22())
            sprite = _sprite(mark.symbol, (style >> 32) / 2, style & 0xFFFFFFFF, outline, device.m11())
            corners = np.floor(np.add(pixels, (device.dx(), device.dy()))).astype(int) - sprite.width() // 2
            if len(corners) > _CROWD:
                # Of the points that almost cover each other, one is enough.
                cells = corners // max(sprite.width() // 4, 2)
                corners = corners[np.unique(cells @ (1, 1 << 16), return_index=True)[1]]
            for x, y in corners.tolist():
                painter.drawPixmap(x, y, sprite)

    return paint


def _polygons(plot: Plot, mark: Polygons, theme: Theme) -> Drawing:
    """Record the polygons in axis coordinates once, to be replayed at any zoom."""
    shapes = np.split(axis_places(plot, mark), np.cumsum([len(shape) for shape in mark.shapes], dtype=int))[
        :-1
    ]
    picture = QPicture()
    with QPainter(picture) as recorder:
        # Smoothed edges would leave seams between shapes that touch.
        recorder.setRenderHint(_ANTIALIASING, len(shapes) == 1)
        recorder.setPen(Qt.PenStyle.NoPen)
        for shape, fill in zip(shapes, _fills(mark, theme, len(shapes)).tolist(), strict=True):
            recorder.setBrush(QColor.fromRgba(fill))
            recorder.drawPolygon(polygon(shape[np.isfinite(shape.sum(1))]))

    def paint(painter: QPainter, viewport: Viewport) -> None:
        _use_axis_coordinates(painter, viewport)
        picture.play(painter)

    return paint


def _image(plot: Plot, mark: Image, theme: Theme) -> Drawing:
    rows, columns = mark.values.shape[:2]
    colours = np.ascontiguousarray(mark.colours(theme))
    image = QImage(colours.data, columns, rows, 4 * columns, QImage.Format.Format_RGBA8888).convertToFormat(
        QImage.Format.Format_ARGB32_Premultiplied
    )
    corners = axis_places(plot, mark)

    def paint(painter: QPainter, viewport: Viewport) -> None:
        start, stop = viewport.pixels(corners)
        cell = (stop - start) / (columns, rows)
        dots = np.abs(stop - start) * painter.device().devicePixelRatioF()
        if mark.scale is None and 1 <= dots[0] < columns:
            # A painter skips pixels when it shrinks an image, which would break up a picture's type.
            size = QSize(*np.ceil(dots).astype(int).tolist())
            shrunk = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(*start, *(stop - start)), shrunk)
            return
        # Only the cells in view are drawn, which keeps a deep zoom within Qt's fixed-point range.
        edges = (np.array([[0, 0], [viewport.width, viewport.height]]) - start) / cell
        first = np.clip(np.floor(edges.min(0)), 0, (columns, rows))
        seen = np.clip(np.ceil(edges.max(0)), 0, (columns, rows)) - first
        if seen.all():
            painter.setRenderHint(_ANTIALIASING, False)
            painter.setTransform(QTransform(cell[0], 0, 0, cell[1], *(start + first * cell)), combine=True)
            painter.drawImage(QRectF(0, 0, *seen), image, QRectF(*first, *seen))

    return paint


@cache
def _font(bold: bool, mono: bool) -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont) if mono else QFont()
    font.setPixelSize(_MEASURED_AT)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@lru_cache(maxsize=8192)
def _text_width(text: str, bold: bool, mono: bool) -> float:
    """Return the width of a text at font size 1."""
    return QFontMetricsF(_font(bold, mono)).horizontalAdvance(text) / _MEASURED_AT


def _texts(plot: Plot, mark: Text, theme: Theme) -> Drawing:
    def paint(painter: QPainter, viewport: Viewport) -> None:
        size, boxes = placed_texts(plot, mark, viewport, lambda text: _text_width(text, mark.bold, mark.mono))
        if mark.backed:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(theme, Role.PAPER, 0.88))
            for box in boxes:
                painter.drawRoundedRect(QRectF(box.left - 2, box.bottom, box.width + 4, box.height), 3, 3)
        shrink = max(round(2 * size), 1) / 2 / _MEASURED_AT
        painter.scale(shrink, -shrink)
        painter.setFont(_font(mark.bold, mark.mono))
        painter.setPen(colour(theme, mark.colour))
        for box in boxes:
            painter.drawText(QPointF(box.left, -box.bottom - 0.26 * size) / shrink, box.text)

    return paint


def _formulas(plot: Plot, mark: Formulas, theme: Theme) -> Drawing:
    lines = [
        QTransform(mark.height, 0, 0, mark.height, x, y).map(glyphs(text, mark.bold))
        for (x, y), text in zip(axis_places(plot, mark).tolist(), mark.texts, strict=True)
    ]

    def paint(painter: QPainter, viewport: Viewport) -> None:
        _use_axis_coordinates(painter, viewport)
        for line in lines:
            painter.fillPath(line, colour(theme, mark.colour))

    return paint
