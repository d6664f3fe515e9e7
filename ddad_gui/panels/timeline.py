"""The bar under a figure that plays it, or moves through its steps."""

from collections.abc import Callable, Hashable
from time import monotonic

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton, QWidget

from ddad_gui.panels.editors import Dropdown, Slider
from ddad_gui.panels.widgets import label, row, with_help

_FRAME_MS = 33
_SPEEDS = (0.25, 0.5, 1, 2, 4, 16)
_STEPS_A_SECOND = 1.5
_LONGEST_SECONDS = 45

IconShape = tuple[tuple[tuple[float, float], ...], ...]


def _bar(left: float) -> tuple[tuple[float, float], ...]:
    return (left, -1), (left + 0.5, -1), (left + 0.5, 1), (left, 1)


def _mirrored(shape: IconShape) -> IconShape:
    return tuple(tuple((-x, y) for x, y in part) for part in shape)


_PLAY: IconShape = (((-0.7, -1.1), (1.1, 0), (-0.7, 1.1)),)
_PAUSE: IconShape = (_bar(-0.75), _bar(0.25))
_NEXT: IconShape = (((-0.6, -1), (-0.2, -1), (0.8, 0), (-0.2, 1), (-0.6, 1), (0.3, 0)),)
_LAST: IconShape = (((-1, -1), (0.5, 0), (-1, 1)), _bar(0.5))


class _IconButton(QToolButton):
    """A button whose icon is drawn from polygons, since fonts differ in which signs they have."""

    def __init__(self, shape: IconShape, name: str, help: str, action: Callable[[], None]) -> None:
        super().__init__()
        self.shape = shape
        self.setText("    ")
        with_help(self, name, help).clicked.connect(lambda: action())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(QRectF(self.rect()).center())
            painter.scale(*[self.fontMetrics().height() / 3.2] * 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.palette().windowText())
            for part in self.shape:
                painter.drawPolygon([QPointF(*corner) for corner in part])


class Timeline(QWidget):
    """It calls `go` with the wanted step, and shows a step only when it is told to."""

    def __init__(self, go: Callable[[int, Hashable], None]) -> None:
        super().__init__()
        self._go = go
        self._step = self._steps = 0
        self._gesture, self._fraction, self._last_tick = object(), 0.0, 0.0
        self._player = QTimer(self, interval=_FRAME_MS)
        self._player.timeout.connect(self._advance)
        self.play = _IconButton(_PLAY, "Play", "Play or pause (Space).", self.toggle)
        self.back = _IconButton(_mirrored(_NEXT), "Step back", "One step back (←).", lambda: self.move_by(-1))
        self.forward = _IconButton(_NEXT, "Step forward", "One step forward (→).", lambda: self.move_by(1))
        first = _IconButton(_mirrored(_LAST), "First step", "To the start (Home).", lambda: self._jump(0))
        last = _IconButton(_LAST, "Last step", "To the end (End).", lambda: self._jump(self._steps))
        self.slider = with_help(Slider(0), "Step", "Drag to move through the steps.")
        self.slider.valueChanged.connect(lambda step: self._jump(step, self.slider.gesture))
        self._counter = label(look="MUTED", wrap=False)
        self._counter.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.speed = with_help(Dropdown(), "Speed", "How fast it plays.")
        self.speed.setMinimumContentsLength(3)
        self.speed.addItems([f"{speed:g}×" for speed in _SPEEDS])
        self.speed.setCurrentIndex(_SPEEDS.index(1))
        self.setLayout(
            row(
                first,
                self.back,
                self.play,
                self.forward,
                last,
                self.slider,
                self._counter,
                self.speed,
                spacing=4,
            )
        )

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    @property
    def place(self) -> tuple[int, int]:
        """Return how many steps lie behind, and how many ahead."""
        return self._step, max(self._steps - 1 - self._step, 0)

    def move_by(self, steps: int) -> None:
        self._jump(self._step + steps)

    def show_step(self, step: int, steps: int) -> None:
        self._step, self._steps = step, steps
        self.setVisible(steps > 1)
        if steps <= 1:
            self.pause()
            return
        if self.slider.maximum() != steps - 1:
            self.slider.blockSignals(True)
            self.slider.setMaximum(steps - 1)
            self.slider.setPageStep(max(steps // 10, 1))
            self.slider.blockSignals(False)
            self._counter.setMinimumWidth(self.fontMetrics().horizontalAdvance(f" {steps:,} / {steps:,} "))
        self.slider.show_position(step)
        self._counter.setText(f"{step + 1:,} / {steps:,}")

    def toggle(self) -> None:
        """Pause, or play: from the start if it is at the end."""
        if self.playing:
            self.pause()
            return
        self._gesture, self._fraction, self._last_tick = object(), 0.0, monotonic()
        if self._step >= self._steps - 1:
            self._go(0, self._gesture)
        self._player.start()
        self.play.shape = _PAUSE
        self.play.update()

    def pause(self) -> None:
        self._player.stop()
        self.play.shape = _PLAY
        self.play.update()

    def handles(self, event: QKeyEvent) -> bool:
        """Act on a key if it is one of the timeline's, and return whether it was."""
        page = self.slider.pageStep()
        moves: dict[int, int] = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Up: -page,
            Qt.Key.Key_Down: page,
            Qt.Key.Key_Home: -self._steps,
            Qt.Key.Key_End: self._steps,
        }
        if self._steps <= 1 or event.key() not in (*moves, Qt.Key.Key_Space):
            return False
        if event.key() in moves:
            self._jump(self._step + moves[event.key()], self._gesture if event.isAutoRepeat() else None)
        else:
            self.toggle()
        return True

    def _jump(self, step: int, gesture: Hashable = None) -> None:
        self.pause()
        self._go(min(max(step, 0), self._steps - 1), gesture)

    def _advance(self) -> None:
        """Move on by as many steps as the time since the last tick is worth."""
        now = monotonic()
        rate = max(_STEPS_A_SECOND, self._steps / _LONGEST_SECONDS) * _SPEEDS[self.speed.currentIndex()]
        whole, self._fraction = divmod(self._fraction + (now - self._last_tick) * rate, 1)
        self._last_tick = now
        if whole:
            self._go(min(self._step + int(whole), self._steps - 1), self._gesture)
        if self._step >= self._steps - 1:
            self.pause()
