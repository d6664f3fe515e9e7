"""The widget that shows a figure's plots in their grid."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFontInfo, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QGraphicsView

from ddad_gui.figure.marks import BASE_TYPE_PIXELS
from ddad_gui.figure.screen.drawings import colour
from ddad_gui.figure.screen.plot_item import PlotItem
from ddad_gui.figure.screen.prepared import Prepared
from ddad_gui.figure.theme import Role
from ddad_gui.workspace.state import Box

_ROOMY = (90, 55)
"""Beyond this width and height in font sizes, a figure's text and marks grow with it."""
_MOST_GROWTH = 1.4
_CRAMPED = (42, 20)
"""Below this, large text shrinks back towards the normal size, so that it does not crowd out the plots."""


def _edges(shares: Sequence[float], length: float, reserved: Sequence[float]) -> list[int]:
    """Return the edges of rows or columns. Each gets what is reserved for it, and its share of the rest."""
    unit = max(length - sum(reserved), 0) / sum(shares)
    parts = (fixed + share * unit for share, fixed in zip(shares, reserved, strict=True))
    return [round(edge) for edge in accumulate(parts, initial=0.0)]


class FigureView(QGraphicsView):
    """It shows what it is given and keeps no state of its own, not even the zoom."""

    def __init__(self) -> None:
        super().__init__()
        self._scene = pg.GraphicsScene(parent=self)
        self.setScene(self._scene)
        self.setInteractive(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.prepared: Prepared | None = None
        self.zoom: Mapping[str, Box] = {}
        self.plots: dict[str, PlotItem] = {}
        self._label_size = 0

    def show_figure(self, prepared: Prepared | None, zoom: Mapping[str, Box]) -> None:
        """Show a figure, reusing the items of the plots that keep their keys."""
        plots = {plot.key: plot for plot in prepared.figure.plots} if prepared else {}
        for key in self.plots.keys() - plots.keys():
            item = self.plots.pop(key)
            self._scene.removeItem(item)
            item.deleteLater()
        if prepared:
            if self.prepared is None or self.prepared.theme is not prepared.theme:
                self.setBackgroundBrush(colour(prepared.theme, Role.PAPER))
            for key, plot in plots.items():
                if key not in self.plots:
                    self.plots[key] = PlotItem(plot, prepared)
                    self._scene.addItem(self.plots[key])
                self.plots[key].show_plot(plot, prepared)
            self.setAccessibleDescription(prepared.figure.headline)
        self.prepared = prepared
        self.show_zoom(zoom)

    def show_zoom(self, zoom: Mapping[str, Box]) -> None:
        """Lay out all the plots for the present size, with these boxes in view."""
        self.zoom = zoom
        whole = QRectF(self.viewport().rect())
        self.setSceneRect(whole)
        if self.prepared is None:
            return
        normal_size = QFontInfo(self.font()).pixelSize()
        roomy = int(min(whole.width() / _ROOMY[0], whole.height() / _ROOMY[1]))
        size = min(max(normal_size, roomy), round(_MOST_GROWTH * normal_size))
        fitting = int(min(whole.width() / _CRAMPED[0], whole.height() / _CRAMPED[1]))
        size = min(size, max(fitting, BASE_TYPE_PIXELS))
        heights, widths = self.prepared.figure.shares
        tops = _edges(heights, whole.height(), self._row_margins(len(heights), size))
        margins = {
            key: item.margins(
                item.plot.in_view(zoom), tops[item.plot.row + item.plot.rows] - tops[item.plot.row], size
            )
            for key, item in self.plots.items()
        }
        start, reserved = 0, [0.0] * len(widths)
        if shared_y := self.prepared.figure.shared_y:
            # Small multiples are equally wide, though only the first column has numbers.
            start = round(1.5 * size) if shared_y.label else 0
            for key, item in self.plots.items():
                reserved[item.plot.column] = sum(margins[key])
            self._label_size = size
            self.viewport().update()
        lefts = [start + edge for edge in _edges(widths, whole.width() - start, reserved)]
        cells = {}
        for key, item in self.plots.items():
            plot = item.plot
            corner = QPointF(lefts[plot.column + plot.columns], tops[plot.row + plot.rows])
            cells[key] = QRectF(QPointF(lefts[plot.column], tops[plot.row]), corner)
        for key, item in self.plots.items():
            # Plots with axes that stand above each other line up.
            stack = [
                margins[other]
                for other, cell in cells.items()
                if other == key
                or (
                    item.plot.y.shown
                    and self.plots[other].plot.y.shown
                    and (cell.x(), cell.width()) == (cells[key].x(), cells[key].width())
                )
            ]
            room = max(left for left, _ in stack), max(right for _, right in stack)
            item.arrange(cells[key], item.plot.in_view(zoom), room, size)

    def _row_margins(self, rows: int, size: float) -> list[float]:
        """Return the height that titles and x axes take from each row."""
        above, below = [0.0] * rows, [0.0] * rows
        for item in self.plots.values():
            first, last = item.plot.row, item.plot.row + item.plot.rows - 1
            above[first] = max(above[first], item.vertical_margins[0])
            below[last] = max(below[last], item.vertical_margins[1])
        return [size * sum(pair) for pair in zip(above, below, strict=True)]

    def plot_at(self, place: QPointF) -> PlotItem | None:
        """Return the plot whose data area is at a position, or within a few pixels of it."""
        areas = (
            (item, item.area.translated(item.pos()).adjusted(-6, -6, 6, 6)) for item in self.plots.values()
        )
        return next((item for item, area in areas if area.contains(place)), None)

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        """Fill the background, and write the label of a y axis that all the plots share."""
        super().drawBackground(painter, rect)
        if self.prepared and (shared_y := self.prepared.figure.shared_y):
            font, height = self.font(), self.viewport().height()
            font.setPixelSize(self._label_size)
            painter.save()
            painter.setFont(font)
            painter.setPen(colour(self.prepared.theme, Role.INK))
            painter.rotate(-90)
            place = QRectF(-height, 0, height, 1.6 * self._label_size)
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, shared_y.label)
            painter.restore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_zoom(self.zoom)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and hasattr(self, "plots"):
            self.show_zoom(self.zoom)
