"""The widget that shows a figure's plots in their grid."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFontInfo, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QGraphicsView

from ddad_gui.figure.marks import BASE_TYPE_PIXELS
from ddad_gui.figure.model import Plot
from ddad_gui.figure.screen.drawings import colour
from ddad_gui.figure.screen.plot_item import PlotItem
from ddad_gui.figure.screen.prepared import Prepared
from ddad_gui.figure.theme import Role
from ddad_gui.workspace.state import Box

_ROOMY = (90, 55)
"""Beyond this width and height in font sizes, a figure's text and marks grow with it."""
_MOST_GROWTH = 1.4
_UPRIGHT, _UPRIGHT_IF_NARROW = 1.25, 1.5
"""A view whose width is less than this times its height has no room for two plots side by side."""
_NARROW = 48
"""A narrow view is at most so many times as wide as its font is high."""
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
        figure, size = self.prepared.figure, self._font_size()
        heights, widths = figure.shares
        plots = {plot.key: plot for plot in figure.plots}
        if (
            len(plots) == len(widths) == 2
            and whole.width()
            < (_UPRIGHT if whole.width() > _NARROW * size else _UPRIGHT_IF_NARROW) * whole.height()
            and not figure.shared_y
        ):
            # Two plots side by side would be slivers, as beside the code editor, so they are stacked.
            first, second = figure.plots
            if first.home[2:] != second.home[2:]:
                heights, widths = widths, [1]
                plots = {key: replace(plot, row=plot.column, column=0, rows=1) for key, plot in plots.items()}
        tops = _edges(heights, whole.height(), self._row_margins(plots, len(heights), size))
        margins = {
            key: self.plots[key].margins(
                self.plots[key].plot.in_view(zoom), tops[plot.row + plot.rows] - tops[plot.row], size
            )
            for key, plot in plots.items()
        }
        start, reserved = 0, [0.0] * len(widths)
        if figure.shared_y:
            # Small multiples are equally wide, though only the first column has numbers.
            start = round(1.5 * size) if figure.shared_y.label else 0
            for key, plot in plots.items():
                reserved[plot.column] = sum(margins[key])
            self.viewport().update()
        lefts = [start + edge for edge in _edges(widths, whole.width() - start, reserved)]
        for key, plot in plots.items():
            corner = QPointF(lefts[plot.column + plot.columns], tops[plot.row + plot.rows])
            # Plots with y axes that stand above each other line up.
            aligned = [
                margins[other.key]
                for other in plots.values()
                if other is plot
                or (
                    plot.y.shown
                    and other.y.shown
                    and (other.column, other.columns) == (plot.column, plot.columns)
                )
            ]
            room = max(left for left, _ in aligned), max(right for _, right in aligned)
            cell = QRectF(QPointF(lefts[plot.column], tops[plot.row]), corner)
            self.plots[key].arrange(cell, self.plots[key].plot.in_view(zoom), room, size)

    def _font_size(self) -> int:
        """Return the window's font size in pixels, or more in a roomy view and less in a cramped one."""
        normal, width, height = (
            QFontInfo(self.font()).pixelSize(),
            self.viewport().width(),
            self.viewport().height(),
        )
        roomy, fitting = (int(min(width / across, height / down)) for across, down in (_ROOMY, _CRAMPED))
        return min(max(normal, roomy), round(_MOST_GROWTH * normal), max(fitting, BASE_TYPE_PIXELS))

    def _row_margins(self, plots: Mapping[str, Plot], rows: int, size: float) -> list[float]:
        """Return the height that titles and x axes take from each row."""
        above, below = [0.0] * rows, [0.0] * rows
        for key, plot in plots.items():
            first, last = plot.row, plot.row + plot.rows - 1
            above[first] = max(above[first], self.plots[key].vertical_margins[0])
            below[last] = max(below[last], self.plots[key].vertical_margins[1])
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
            font.setPixelSize(self._font_size())
            painter.save()
            painter.setFont(font)
            painter.setPen(colour(self.prepared.theme, Role.INK))
            painter.rotate(-90)
            place = QRectF(-height, 0, height, 1.6 * font.pixelSize())
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, shared_y.label)
            painter.restore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_zoom(self.zoom)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and hasattr(self, "plots"):
            self.show_zoom(self.zoom)
