"""The item that paints a plot's layers, and caches them as pixmaps."""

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
    """Some layers as they were painted for a viewport, and how long that took."""

    pixmap: QPixmap
    drawings: tuple[Drawing, ...]
    viewport: Viewport
    seconds: float


class Canvas(QGraphicsWidget):
    """Keeps one pixmap of the bottom layers, which seldom change, and another of those above them."""

    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self._drawings: tuple[Drawing, ...] = ()
        self._static_count = 0
        self._viewport = Viewport(0, 1, 0, 1, 1, 1)
        self._pictures: dict[int, _Picture] = {}
        self._zoom_timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._zoom_timer.timeout.connect(self.update)

    def show_layers(self, drawings: Sequence[Drawing]) -> None:
        """Show these layers. Those at the bottom that are the same objects as before stay cached."""
        old, self._drawings = self._drawings, tuple(drawings)
        if old != self._drawings:
            same = 0
            while same < min(len(old), len(drawings)) and old[same] is drawings[same]:
                same += 1
            self._static_count = min(self._static_count, same) if same else len(drawings)
            self.update()

    def set_viewport(self, viewport: Viewport, area: QRectF) -> None:
        if viewport != self._viewport or area != self.geometry():
            self._viewport = viewport
            self.setGeometry(area)
            self._zoom_timer.start()
            self.update()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setClipRect(self.rect(), Qt.ClipOperation.IntersectClip)
        for level, drawings in enumerate(
            (self._drawings[: self._static_count], self._drawings[self._static_count :])
        ):
            if not drawings:
                continue
            picture = self._pictures.get(level)
            # While the zoom is moving, a picture that is slow to paint is stretched instead.
            if (
                picture is None
                or picture.drawings != drawings
                or (
                    picture.viewport != self._viewport
                    and not (picture.seconds > _SLOW_SECONDS and self._zoom_timer.isActive())
                )
            ):
                picture = self._pictures[level] = self._render(drawings, painter.device().devicePixelRatioF())
            if picture.viewport == self._viewport:
                painter.drawPixmap(0, 0, picture.pixmap)
            else:
                painter.drawPixmap(
                    self._rect_of(picture.viewport), picture.pixmap, QRectF(picture.pixmap.rect())
                )

    def _rect_of(self, old: Viewport) -> QRectF:
        """Return where the area of an earlier viewport lies in the present one."""
        unit, height = self.rect().width() / self._viewport.width, self.rect().height()
        corners = self._viewport.pixels(np.array([[old.left, old.top], [old.right, old.bottom]])) * unit
        return QRectF(*(QPointF(x, height - y) for x, y in corners.tolist()))

    def _render(self, drawings: tuple[Drawing, ...], pixel_ratio: float) -> _Picture:
        """Paint layers into a new pixmap."""
        started, size = perf_counter(), self.rect().size()
        pixmap = QPixmap((size * pixel_ratio).toSize())
        pixmap.fill(Qt.GlobalColor.transparent)
        unit = pixel_ratio * size.width() / self._viewport.width
        with QPainter(pixmap) as painter:
            painter.translate(0, size.height() * pixel_ratio)
            painter.scale(unit, -unit)
            for draw in drawings:
                painter.save()
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                draw(painter, self._viewport)
                painter.restore()
        pixmap.setDevicePixelRatio(pixel_ratio)
        return _Picture(pixmap, drawings, self._viewport, perf_counter() - started)
