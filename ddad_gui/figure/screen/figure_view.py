"""A figure's plots in their grid."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFontInfo, QResizeEvent
from PySide6.QtWidgets import QFrame, QGraphicsView

from ddad_gui.figure.screen.drawings import colour
from ddad_gui.figure.screen.plot_item import PlotItem
from ddad_gui.figure.screen.prepared import Prepared
from ddad_gui.figure.theme import Role
from ddad_gui.workspace.state import Box

_ROOMY = (90, 55)
"""Beyond this width and height in type sizes, a figure's type and marks grow with it."""
_MOST_GROWTH = 1.4


def _edges(shares: Sequence[float], length: float, reserved: Sequence[float]) -> list[int]:
    """Each part gets what is reserved for it, and its share of the rest."""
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
        self.zoom = zoom
        whole = QRectF(self.viewport().rect())
        self.setSceneRect(whole)
        if self.prepared is None:
            return
        usual = QFontInfo(self.font()).pixelSize()
        roomy = int(min(whole.width() / _ROOMY[0], whole.height() / _ROOMY[1]))
        size = min(max(usual, roomy), round(_MOST_GROWTH * usual))
        heights, widths = self.prepared.figure.shares
        tops = _edges(heights, whole.height(), self._words_in_rows(len(heights), size))
        lefts = _edges(widths, whole.width(), [0] * len(widths))
        cells, margins = {}, {}
        for key, item in self.plots.items():
            plot = item.plot
            corner = QPointF(lefts[plot.column + plot.columns], tops[plot.row + plot.rows])
            cells[key] = QRectF(QPointF(lefts[plot.column], tops[plot.row]), corner)
            margins[key] = item.margins(plot.in_view(zoom), cells[key].height(), size)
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

    def _words_in_rows(self, rows: int, size: float) -> list[float]:
        """The height that titles and x axes take from each row."""
        above, below = [0.0] * rows, [0.0] * rows
        for item in self.plots.values():
            first, last = item.plot.row, item.plot.row + item.plot.rows - 1
            above[first] = max(above[first], item.above_and_below[0])
            below[last] = max(below[last], item.above_and_below[1])
        return [size * sum(pair) for pair in zip(above, below, strict=True)]

    def plot_at(self, place: QPointF) -> PlotItem | None:
        areas = (
            (item, item.area.translated(item.pos()).adjusted(-6, -6, 6, 6)) for item in self.plots.values()
        )
        return next((item for item, area in areas if area.contains(place)), None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_zoom(self.zoom)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and hasattr(self, "plots"):
            self.show_zoom(self.zoom)
