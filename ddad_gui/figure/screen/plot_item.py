"""One plot on screen: its title, axes, grid and colour bar around its canvas."""

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QLinearGradient, QPainter, QPen
from PySide6.QtWidgets import QGraphicsWidget, QStyleOptionGraphicsItem, QWidget

from ddad_gui.figure.marks import BASE_TYPE_PIXELS
from ddad_gui.figure.model import NO_AXIS, Plot, PlotAxis, Pointer
from ddad_gui.figure.placing import Viewport, to_axis_coordinates
from ddad_gui.figure.screen.canvas import Canvas
from ddad_gui.figure.screen.drawings import colour
from ddad_gui.figure.screen.prepared import Prepared
from ddad_gui.figure.theme import Role
from ddad_gui.figure.ticks import Tick, ticks
from ddad_gui.workspace.state import Box

_TICK_FONT_SHARE = 0.88


class PlotItem(QGraphicsWidget):
    """Throughout, `size` is the font size in pixels."""

    def __init__(self, plot: Plot, prepared: Prepared) -> None:
        super().__init__()
        self.plot, self._prepared = plot, prepared
        self.area = QRectF(0, 0, 1, 1)
        """Where the data is drawn, in the item's coordinates."""
        self.viewport = Viewport(0, 1, 0, 1, 1, 1)
        self._size: float = BASE_TYPE_PIXELS
        self._box = plot.home
        self._ticks: dict[str, list[Tick]] = {}
        self._arranged: object = None
        self._measured: tuple[object, tuple[float, float]] = None, (0, 0)
        self._label_room = (0.0, 0.0)
        self._canvas = Canvas(self)
        self._axes: dict[str, pg.AxisItem] = {}

    def show_plot(self, plot: Plot, prepared: Prepared) -> None:
        self.plot, self._prepared = plot, prepared
        self._canvas.show_layers([prepared.drawings[plot.key, mark] for mark in plot.layers.values()])

    def margins(self, box: Box, height: float, size: float) -> tuple[float, float]:
        """Return the left and right margins, in steps of the font size so that they seldom change."""
        plot = self.plot
        state = box[2:], height, size, plot.x.shown, plot.y, plot.colour_bar, self.vertical_margins
        if state != self._measured[0]:
            self._measured = state, self._measure_margins(box, height, size)
        return self._measured[1]

    def _measure_margins(self, box: Box, height: float, size: float) -> tuple[float, float]:
        """Measure the tick labels and axis labels on the left, and the colour bar on the right."""
        plot, metrics = self.plot, QFontMetricsF(self._font(size * _TICK_FONT_SHARE))

        def width(axis: PlotAxis, low: float, high: float) -> float:
            length = (height / size - sum(self.vertical_margins)) / _TICK_FONT_SHARE
            texts = [text for _, text in ticks(axis, low, high, length, vertical=True)]
            widest = min(max(map(metrics.horizontalAdvance, texts), default=0), 12 * size)
            return size * (widest // size + (2 if axis.numbered else 0.5) + 1.7 * bool(axis.label))

        left = (
            width(plot.y, *plot.y.forward(box[2:]))
            if plot.y.shown
            else size * (1.4 * bool(plot.y.label) + 0.5)
        )
        if bar := plot.colour_bar:
            return left, width(PlotAxis.of(bar), *bar.span) + 1.8 * size
        return left, size * (1.4 if plot.x.shown else 0.5)

    def arrange(self, cell: QRectF, box: Box, margins: tuple[float, float], size: float) -> None:
        """Lay out the plot in a cell of the scene, showing the data in `box`."""
        plot, theme = self.plot, self._prepared.theme
        state = (
            cell,
            box,
            margins,
            size,
            plot.x,
            plot.y,
            plot.title,
            plot.colour_bar,
            plot.equal_aspect,
            theme,
        )
        if state == self._arranged:
            return
        self._arranged, self._size = state, size
        self.setGeometry(cell)
        above, below = self.vertical_margins
        area = self.rect().adjusted(margins[0], above * size, -margins[1], -below * size)
        area.setSize(area.size().expandedTo(QRectF(0, 0, 10, 10).size()))
        (left, bottom), (right, top) = to_axis_coordinates(plot, box[:2], box[2:]).tolist()
        if plot.equal_aspect:
            per_unit = min(area.width() / (right - left), area.height() / (top - bottom))
            spare_x, spare_y = (
                area.width() / per_unit - (right - left),
                area.height() / per_unit - (top - bottom),
            )
            if plot.x.shown or plot.colour_bar:
                across, down = spare_x * per_unit / 2, spare_y * per_unit / 2
                area.adjust(across, down, -across, -down)
            else:
                left, right, bottom, top = (
                    left - spare_x / 2,
                    right + spare_x / 2,
                    bottom - spare_y / 2,
                    top + spare_y / 2,
                )
        self.area = area = QRectF(area.toRect())
        across_ends = (right, left) if plot.x.inverted else (left, right)
        up_ends = (top, bottom) if plot.y.inverted else (bottom, top)
        unit = size / BASE_TYPE_PIXELS
        self.viewport = Viewport(*across_ends, *up_ends, area.width() / unit, area.height() / unit)
        self._canvas.set_viewport(self.viewport, area)

        self._set_axis(
            "left", plot.y, up_ends, QRectF(area.left() - margins[0], area.top(), margins[0], area.height())
        )
        self._set_axis(
            "bottom", plot.x, across_ends, QRectF(area.left(), area.bottom(), area.width(), 1.8 * size)
        )
        bar = plot.colour_bar
        beside = QRectF(self._bar.right(), area.top(), margins[1] - 1.8 * size, area.height())
        self._set_axis("right", PlotAxis.of(bar) if bar else NO_AXIS, bar.span if bar else (0, 1), beside)
        self._label_room = margins
        self.update()

    def pointer(self, place: QPointF, shift: bool) -> Pointer:
        """Convert a position in the scene to data coordinates."""
        viewport, plot = self.viewport, self.plot
        x, y = self.axis_coordinates_at(place)
        pixel = (abs(1 / viewport.scale)).tolist()
        return Pointer(
            plot.key, plot.x.backward(x), plot.y.backward(y), (pixel[0], pixel[1]), (plot.x, plot.y), shift
        )

    def axis_coordinates_at(self, place: QPointF) -> tuple[float, float]:
        """Convert a position in the scene to axis coordinates, which are log10 on a log axis."""
        viewport, area = self.viewport, self.area.translated(self.pos())
        return (
            viewport.left + (place.x() - area.left()) / area.width() * (viewport.right - viewport.left),
            viewport.bottom + (area.bottom() - place.y()) / area.height() * (viewport.top - viewport.bottom),
        )

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        plot, area, size, theme = self.plot, self.area, self._size, self._prepared.theme
        if self._arranged is None:
            return
        if plot.grid:
            self._paint_grid(painter)
        if plot.colour_bar:
            gradient, colours = (
                QLinearGradient(area.bottomLeft(), area.topLeft()),
                self._prepared.colour_bars[plot.key],
            )
            for index, each in enumerate(colours):
                gradient.setColorAt(index / (len(colours) - 1), each)
            painter.fillRect(self._bar, gradient)
        painter.setPen(colour(theme, Role.INK))
        whole, middle = self.rect(), area.center()
        left, right = self._label_room
        self._write(painter, plot.title, QPointF(middle.x(), area.top() - size), whole.width(), bold=True)
        below = area.bottom() + size * (0.9 + 1.6 * plot.x.shown)
        self._write(painter, plot.x.label, QPointF(middle.x(), below), whole.width())
        self._write(
            painter,
            plot.y.label,
            QPointF(area.left() - left + 0.9 * size, middle.y()),
            whole.height(),
            turn=-90,
        )
        if bar := plot.colour_bar:
            self._write(
                painter,
                bar.label,
                QPointF(area.right() + right - 0.9 * size, middle.y()),
                whole.height(),
                turn=-90,
            )

    @property
    def vertical_margins(self) -> tuple[float, float]:
        """Return the room for the title and for the x axis, in font sizes."""
        plot = self.plot
        return 1.9 if plot.title else 0.7, 0.3 + 1.6 * plot.x.shown + 1.4 * bool(plot.x.label)

    @property
    def _bar(self) -> QRectF:
        """Return the rectangle of the colour bar."""
        return QRectF(self.area.right() + 0.8 * self._size, self.area.top(), self._size, self.area.height())

    @staticmethod
    def _font(size: float, bold: bool = False) -> QFont:
        font = QFont()
        font.setPixelSize(max(round(size), 1))
        font.setBold(bold)
        return font

    def _set_axis(self, side: str, axis: PlotAxis, ends: tuple[float, float], place: QRectF) -> None:
        """Choose the ticks of one side, and show them there unless the axis is hidden."""
        vertical, theme = side != "bottom", self._prepared.theme
        if side in self._axes:
            self._axes[side].setVisible(axis.shown)
        room = (place.height() if vertical else place.width()) / (self._size * _TICK_FONT_SHARE)
        gridded = axis.shown or (not vertical and self.plot.y.shown and self.plot.share_x is not None)
        self._ticks[side] = ticks(axis, min(ends), max(ends), room, vertical) if gridded else []
        if not axis.shown:
            return
        if side not in self._axes:
            self._axes[side] = pg.AxisItem(side, parent=self, maxTickLength=4)
            # It would lay out an unused label again at every change of range.
            self._axes[side].enableAutoSIPrefix(False)
        item, font = self._axes[side], self._font(self._size * _TICK_FONT_SHARE)
        metrics = QFontMetricsF(font)
        shortened = [
            (at, metrics.elidedText(text, Qt.TextElideMode.ElideRight, 12 * self._size))
            for at, text in self._ticks[side]
        ]
        item.setStyle(
            tickFont=font,
            hideOverlappingLabels=False,
            autoExpandTextSpace=False,
            tickAlpha=255,
            textFillLimits=[(0, 9)],
        )
        item.setPen(colour(theme, Role.FAINT))
        item.setTextPen(colour(theme, Role.MUTED))
        item.setWidth(place.width()) if vertical else item.setHeight(place.height())
        item.setGeometry(place)
        item.setRange(*ends)
        item.setTicks([shortened])

    def _paint_grid(self, painter: QPainter) -> None:
        area, viewport = self.area, self.viewport
        painter.setPen(QPen(colour(self._prepared.theme, Role.GRID), 1))
        for at, _ in self._ticks["bottom"]:
            x = area.left() + (at - viewport.left) / (viewport.right - viewport.left) * area.width()
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        for at, _ in self._ticks["left"]:
            y = area.bottom() - (at - viewport.bottom) / (viewport.top - viewport.bottom) * area.height()
            painter.drawLine(QLineF(area.left(), y, area.right(), y))

    def _write(
        self, painter: QPainter, text: str, middle: QPointF, room: float, turn: int = 0, bold: bool = False
    ) -> None:
        """Draw a line of text about a point. If it is too long it shrinks a little, and is then elided."""
        if not text:
            return
        width = QFontMetricsF(self._font(self._size, bold)).horizontalAdvance(text)
        painter.save()
        painter.setFont(self._font(int(self._size * min(max(room / (width + 4), 0.8), 1)), bold))
        metrics = QFontMetricsF(painter.font())
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
        half = metrics.horizontalAdvance(text) / 2
        if turn:
            painter.translate(middle.x(), min(max(middle.y(), half), room - half))
        else:
            painter.translate(min(max(middle.x(), half), room - half), middle.y())
        painter.rotate(turn)
        painter.drawText(QPointF(-half, 0.35 * self._size), text)
        painter.restore()
