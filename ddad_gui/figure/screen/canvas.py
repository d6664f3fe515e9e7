"""The item that paints a plot's layers, and keeps a picture of those that stay."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsItem, QGraphicsWidget, QStyleOptionGraphicsItem, QWidget

from ddad_gui.figure.placing import Viewport
from ddad_gui.figure.screen.drawings import Drawing

_SLOW_SECONDS = 0.02
_SETTLE_MS = 140


@dataclass(frozen=True)
class _Picture:
    pixmap: QPixmap
    drawings: tuple[Drawing, ...]
    window: Viewport
    seconds: float


class Canvas(QGraphicsWidget):
    """The layers at the bottom that have not changed are one picture, and those above them another."""

    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self._drawings: tuple[Drawing, ...] = ()
        self._still = 0
        self._window = Viewport(0, 1, 0, 1, 1, 1)
        self._pictures: dict[int, _Picture] = {}
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self.update)

    def show_layers(self, drawings: Sequence[Drawing]) -> None:
        old, self._drawings = self._drawings, tuple(drawings)
        if old != self._drawings:
            same = 0
            while same < min(len(old), len(drawings)) and old[same] is drawings[same]:
                same += 1
            self._still = min(self._still, same) if same else len(drawings)
            self.update()

    def look_through(self, window: Viewport, area: QRectF) -> None:
        if window != self._window or area != self.geometry():
            self._window = window
            self.setGeometry(area)
            self._settling.start()
            self.update()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setClipRect(self.rect(), Qt.ClipOperation.IntersectClip)
        for level, drawings in enumerate((self._drawings[: self._still], self._drawings[self._still :])):
            if not drawings:
                continue
            picture = self._pictures.get(level)
            # While the zoom is moving, a picture that is slow to paint is stretched instead.
            if (
                picture is None
                or picture.drawings != drawings
                or (
                    picture.window != self._window
                    and not (picture.seconds > _SLOW_SECONDS and self._settling.isActive())
                )
            ):
                picture = self._pictures[level] = self._painted(
                    drawings, painter.device().devicePixelRatioF()
                )
            if picture.window == self._window:
                painter.drawPixmap(0, 0, picture.pixmap)
            else:
                painter.drawPixmap(
                    self._place_of(picture.window), picture.pixmap, QRectF(picture.pixmap.rect())
                )

    def _place_of(self, old: Viewport) -> QRectF:
        unit, height = self.rect().width() / self._window.width, self.rect().height()
        corners = self._window.pixels(np.array([[old.left, old.top], [old.right, old.bottom]])) * unit
        return QRectF(*(QPointF(x, height - y) for x, y in corners.tolist()))

    def _painted(self, drawings: tuple[Drawing, ...], density: float) -> _Picture:
        started, size = perf_counter(), self.rect().size()
        pixmap = QPixmap((size * density).toSize())
        pixmap.fill(Qt.GlobalColor.transparent)
        unit = density * size.width() / self._window.width
        with QPainter(pixmap) as painter:
            painter.translate(0, size.height() * density)
            painter.scale(unit, -unit)
            for draw in drawings:
                painter.save()
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                draw(painter, self._window)
                painter.restore()
        pixmap.setDevicePixelRatio(density)
        return _Picture(pixmap, drawings, self._window, perf_counter() - started)
