"""The legend, as rows of keys under the plots, where it covers no data."""

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontInfo, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ddad_gui.figure.marks import BASE_TYPE_PIXELS, Arrows, Image, Line, Mark, Points, Polygons, Rule, floats
from ddad_gui.figure.screen.drawings import colour, paint_symbol, pen_of
from ddad_gui.figure.screen.prepared import Prepared
from ddad_gui.figure.theme import LIGHT, Role


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Legend")
        self._entries: dict[str, Mark] = {}
        self._widths: dict[str, float] = {}
        self._theme = LIGHT
        self._least_rows = 0
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_figure(self, prepared: Prepared | None, steady: bool = False) -> None:
        """Show a figure's keys. With `steady` it never shrinks, so that plots keep still during steps."""
        self._least_rows = max(self._least_rows, len(self._rows(self.width()))) if steady else 0
        self._entries = prepared.figure.legend if prepared else {}
        self._theme = prepared.theme if prepared else self._theme
        if not steady or list(self._entries) != list(self._widths):
            self._measure()
        self.update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._measure()

    def _measure(self) -> None:
        """Find the width of each entry."""
        key = 3.1 * QFontInfo(self.font()).pixelSize()
        self._widths = {label: self.fontMetrics().horizontalAdvance(label) + key for label in self._entries}
        self.setAccessibleDescription(", ".join(self._entries))
        self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        return max(len(self._rows(width)), self._least_rows) * self._row_height

    def sizeHint(self) -> QSize:
        return QSize(100, self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        unit = QFontInfo(self.font()).pixelSize() / BASE_TYPE_PIXELS
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, row in enumerate(self._rows(self.width())):
                x = max((self.width() - sum(self._widths[label] for label in row)) / 2, 0)
                for label in row:
                    place = QRectF(x, index * self._row_height, self._widths[label], self._row_height)
                    painter.save()
                    painter.translate(QPointF(x + 17 * unit, place.center().y()))
                    painter.scale(unit, -unit)
                    self._paint_key(painter, self._entries[label])
                    painter.restore()
                    painter.setPen(colour(self._theme, Role.INK))
                    painter.drawText(place.adjusted(33 * unit, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, label)
                    x += place.width()

    @property
    def _row_height(self) -> int:
        return round(1.25 * self.fontMetrics().height())

    def _rows(self, width: int) -> list[list[str]]:
        """Break the labels into rows that fit a width."""
        rows: list[list[str]] = []
        room = 0.0
        for label, needed in self._widths.items():
            if not rows or needed > room:
                rows.append([])
                room = width
            rows[-1].append(label)
            room -= needed
        return rows

    def _paint_key(self, painter: QPainter, mark: Mark) -> None:
        """Paint the sample of a mark at the origin."""
        theme = self._theme
        if isinstance(mark, Line | Rule | Arrows):
            painter.setPen(pen_of(mark, theme))
            painter.drawLine(QLineF(-11, 0, 11, 0))
        elif isinstance(mark, Points):
            size = min(max(float(floats(mark.size).max(initial=0)), 6), 11)
            outline = colour(theme, mark.outline) if mark.outline else None
            paint_symbol(painter, mark.symbol, size, colour(theme, mark.colour), outline)
        else:
            role = Role.MUTED if isinstance(mark, Image) else mark.colour
            painter.fillRect(
                QRectF(-9, -5, 18, 10), colour(theme, role, mark.opacity if isinstance(mark, Polygons) else 1)
            )
