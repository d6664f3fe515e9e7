"""Hover, click, drag, pan and zoom on a figure, by mouse or by keyboard."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from time import monotonic
from typing import Protocol

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen, QWheelEvent
from PySide6.QtWidgets import QApplication, QLabel

from ddad_gui.figure.model import Pointer
from ddad_gui.figure.screen.drawings import colour
from ddad_gui.figure.screen.figure_view import FigureView
from ddad_gui.figure.screen.plot_item import PlotItem
from ddad_gui.figure.theme import Role
from ddad_gui.workspace.state import Box

Dragging = Callable[[Pointer, Hashable], None]
"""Takes the pointer and the gesture."""

_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_WHEEL_PAUSE = 0.6
_DEEPEST, _WIDEST = 1e-9, 50


class Listener(Protocol):
    """Receives what the user does, in data coordinates."""

    def hover(self, pointer: Pointer) -> str | None: ...
    def click(self, pointer: Pointer) -> None: ...
    def start_drag(self, pointer: Pointer) -> Dragging | None: ...
    def zoom(self, boxes: Mapping[str, Box], gesture: Hashable) -> None: ...


@dataclass(eq=False)
class _Press:
    """A press of the mouse or of G, which becomes a drag or a pan once it moves."""

    item: PlotItem
    start: QPointF
    drag: Dragging | None
    last: QPointF
    moved: bool = False
    gesture: object = field(default_factory=object)


class InteractiveFigure(FigureView):
    """A figure that reports to a listener. With the keyboard, a crosshair stands in for the pointer."""

    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self._listener = listener
        self._press: _Press | None = None
        self._crosshair: QPointF | None = None
        self._wheel_gesture, self._wheel_time = object(), 0.0
        self.arrows_move_crosshair = True
        """Whether plain arrow keys move the crosshair. If not they go to the parent, and Shift is needed."""
        self.tip = QLabel(self.viewport(), textFormat=Qt.TextFormat.PlainText)
        self.tip.setObjectName("tip")
        self.tip.hide()
        self.tip.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setMouseTracking(True)
        self.viewport().setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Figure")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        self._show_crosshair(None)
        if event.button() == Qt.MouseButton.LeftButton:
            self._press_at(event.position(), bool(event.modifiers() & _SHIFT))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move(event.position(), bool(event.modifiers() & _SHIFT))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, self._press = self._press, None
        if press and not press.moved:
            self._click(event.position(), bool(event.modifiers() & _SHIFT))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.zoom:
            self._listener.zoom({}, None)
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if monotonic() - self._wheel_time > _WHEEL_PAUSE:
            self._wheel_gesture = object()
        self._wheel_time = monotonic()
        turn = event.angleDelta().y() or event.angleDelta().x()
        self._zoom_at(
            event.position(), 0.82 ** (turn / 120), bool(event.modifiers() & _SHIFT), self._wheel_gesture
        )

    def leaveEvent(self, event: QEvent) -> None:
        self.tip.hide()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self._crosshair is not None:
            self._press = None
            self._show_crosshair(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, shift = event.key(), bool(event.modifiers() & _SHIFT)
        first = next(iter(self.plots.values()), None)
        if first is None:
            event.ignore()
            return
        place = first.pos() + first.area.center() if self._crosshair is None else self._crosshair
        if key in _ARROWS and (self.arrows_move_crosshair or shift):
            place = place + QPointF(*_ARROWS[key]) * (1 if event.modifiers() & _CONTROL else 8)
            whole = self.viewport().rect()
            place = QPointF(min(max(place.x(), 0), whole.width()), min(max(place.y(), 0), whole.height()))
            self._show_crosshair(place)
            self._move(place, False)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._click(place, shift)
        elif key == Qt.Key.Key_G and self._press:
            self._press = None
        elif key == Qt.Key.Key_G:
            self._show_crosshair(place)
            self._press_at(place, shift)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self._zoom_at(place, 1.25 if key == Qt.Key.Key_Minus else 0.8, False, None)
        elif key == Qt.Key.Key_0:
            self._listener.zoom({}, None)
        else:
            event.ignore()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        if self._crosshair is not None and self.prepared:
            for role, width in ((Role.PAPER, 4), (Role.INK, 2)):
                painter.setPen(QPen(colour(self.prepared.theme, role), width))
                for reach in (QPointF(9, 0), QPointF(0, 9)):
                    painter.drawLine(QLineF(self._crosshair - reach, self._crosshair + reach))

    def _show_crosshair(self, place: QPointF | None) -> None:
        self._crosshair = place
        self.tip.hide()
        self.viewport().update()

    def _press_at(self, place: QPointF, shift: bool) -> None:
        """Begin what may become a drag, a pan or a click."""
        if item := self.plot_at(place):
            self._press = _Press(item, place, self._listener.start_drag(item.pointer(place, shift)), place)

    def _click(self, place: QPointF, shift: bool) -> None:
        if item := self.plot_at(place):
            self._listener.click(item.pointer(place, shift))

    def _move(self, place: QPointF, shift: bool) -> None:
        """Hover, or go on with the present drag or pan."""
        press = self._press
        if press is None or press.item not in self.plots.values():
            self._hover(place, shift)
            return
        press.moved |= (place - press.start).manhattanLength() >= QApplication.startDragDistance() / 2
        if not press.moved:
            return
        self.tip.hide()
        if press.drag:
            press.drag(press.item.pointer(place, shift), press.gesture)
        else:
            (old_x, old_y), (x, y) = (
                press.item.axis_coordinates_at(press.last),
                press.item.axis_coordinates_at(place),
            )
            self._move_view(press.item, lambda at: at + old_x - x, lambda at: at + old_y - y, press.gesture)
        press.last = place

    def _hover(self, place: QPointF, shift: bool) -> None:
        """Show the listener's tooltip, and a hand where something can be dragged."""
        item = self.plot_at(place)
        pointer = item.pointer(place, shift) if item else None
        text = self._listener.hover(pointer) if pointer else None
        draggable = pointer is not None and self._listener.start_drag(pointer) is not None
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if draggable else Qt.CursorShape.ArrowCursor)
        if text:
            self.tip.setText(text)
            self.tip.setWordWrap(False)
            self.tip.setWordWrap(self.tip.sizeHint().width() > 0.6 * self.width())
            self.tip.adjustSize()
            self.tip.move(self._tip_position(place.toPoint()))
        self.tip.setVisible(bool(text))

    def _tip_position(self, place: QPoint) -> QPoint:
        """Return where the tooltip fits without covering the pointer."""
        width, height = self.tip.width(), self.tip.height()
        x = place.x() + 14 if place.x() + 14 + width <= self.width() else max(place.x() - 10 - width, 0)
        y = place.y() + 18 if place.y() + 18 + height <= self.height() else max(place.y() - 10 - height, 0)
        return QPoint(x, y)

    def _zoom_at(self, place: QPointF, factor: float, across_only: bool, gesture: Hashable) -> None:
        """Scale the view by a factor about a position, within limits."""
        item = self.plot_at(place)
        if item is None:
            return
        self.tip.hide()
        viewport, (x, y) = item.viewport, item.axis_coordinates_at(place)
        low, high = item.plot.x.forward(item.plot.home[:2])
        share = abs(viewport.right - viewport.left) * factor / (high - low)
        if (share < _DEEPEST and factor < 1) or (share > _WIDEST and factor > 1):
            return
        upward = 1 if across_only and not item.plot.equal_aspect else factor
        self._move_view(item, lambda at: x + (at - x) * factor, lambda at: y + (at - y) * upward, gesture)

    def _move_view(
        self,
        item: PlotItem,
        across: Callable[[float], float],
        up: Callable[[float], float],
        gesture: Hashable,
    ) -> None:
        """Map a plot's edges through two functions, and move the plots that share an axis with it."""
        plot, viewport = item.plot, item.viewport
        left, right = sorted(plot.x.backward(across(at)) for at in (viewport.left, viewport.right))
        bottom, top = sorted(plot.y.backward(up(at)) for at in (viewport.bottom, viewport.top))
        if not (left < right and bottom < top) or (plot.x.log and left <= 0) or (plot.y.log and bottom <= 0):
            return
        boxes = {**self.zoom, plot.key: (left, right, bottom, top)}
        for key, other in self.plots.items():
            if other is not item and (other.plot.share_x or key) == (plot.share_x or plot.key):
                same_range = (other.plot.row, other.plot.home) == (plot.row, plot.home)
                boxes[key] = boxes[plot.key] if same_range else (left, right, *other.plot.in_view(boxes)[2:])
            elif self.prepared and self.prepared.figure.shared_y:
                boxes[key] = (*other.plot.in_view(boxes)[:2], bottom, top)
        self._listener.zoom(boxes, gesture)
