"""The control for each type of setting."""

import math
from collections.abc import Callable, Hashable, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QSlider, QWidget

from ddad_gui.panels.widgets import ShortLabel, button, described, let_go, row, without_mnemonic
from ddad_gui.workspace.settings import Setting
from engine.errors import InputError
from engine.instances import Data

Submit = Callable[[Callable[[], Any], Hashable], None]
"""Takes a function that gives the value or refuses it, and the gesture."""

_TYPING_PAUSE_MS = 350
_SLIDER_STEPS = 400


def spell(value: Any) -> str:
    if isinstance(value, float):
        return "∞" if value == math.inf else f"{value:.12g}"
    return "" if value is None else str(value)


def parse(text: str, kind: type) -> Any:
    if kind is str:
        return text
    try:
        number = Decimal(text.replace("∞", "inf").replace("−", "-"))
        if kind is float and math.isinf(number) and number.is_finite():
            raise InputError(f"“{text}” is too large a number.")
        if kind is float:
            return float(number)
    except (InvalidOperation, ValueError):
        advice = " Use a point for decimals, and no other separator." if "," in text else ""
        raise InputError(
            f"“{text}” is not a number.{advice}" if text else "A number is needed here."
        ) from None
    if not number.is_finite() or number.adjusted() > 300 or number != number.to_integral_value():
        raise InputError(f"“{text}” is not a whole number of at most 300 digits.")
    return int(number)


class Field(QLineEdit):
    """A line that reports what was typed after a pause, and on Enter."""

    entered = Signal()

    def __init__(self, live: bool = True) -> None:
        super().__init__()
        self.gesture = object()
        self._unreported = False
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._report)
        self.textEdited.connect(lambda: self._typed(live))
        self.editingFinished.connect(self._finish)
        self.returnPressed.connect(lambda: let_go(self))
        self.setMinimumWidth(30)

    def show_value(self, value: Any) -> None:
        """What the user is in the middle of typing is left alone."""
        if not (self.isModified() and self.hasFocus()) and self.text() != spell(value):
            self.setText(spell(value))
            self.setCursorPosition(0)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0" * 8), super().sizeHint().height())

    def event(self, event: QEvent) -> bool:
        # Undo belongs to the workspace, also while a field has the focus.
        if isinstance(event, QKeyEvent) and any(
            map(event.matches, (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo))
        ):
            self._finish()
            event.ignore()
            return False
        return super().event(event)

    def _typed(self, live: bool) -> None:
        self._unreported = True
        if live:
            self._pause.start()

    def _report(self) -> None:
        self._pause.stop()
        if self._unreported:
            self._unreported = False
            self.entered.emit()

    def _finish(self) -> None:
        self._report()
        self.setModified(False)
        self.gesture = object()


class Slider(QSlider):
    """It leaves the wheel to the pane that it is in."""

    def __init__(self, steps: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(steps)
        self.gesture = object()
        self.sliderPressed.connect(lambda: setattr(self, "gesture", object()))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_position(self, position: int) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(position)
            self.blockSignals(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Dropdown(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()

    def hidePopup(self) -> None:
        was_open = self.view().isVisible()
        super().hidePopup()
        if was_open:
            let_go(self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Editor(QWidget):
    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__()
        self.setting, self.submit = setting, submit
        self.tick: QCheckBox | None = None
        """A box that stands where the label would."""

    def show_value(self, value: Any, data: Data | None) -> None:
        raise NotImplementedError

    def _box(self, on: Any, off: Any) -> QCheckBox:
        box = described(
            QCheckBox(without_mnemonic(self.setting.label)), self.setting.label, self.setting.help
        )
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.clicked.connect(lambda ticked: self.submit(lambda: on if ticked else off, None))
        return box


class TickBox(Editor):
    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__(setting, submit)
        self.box = self._box(True, False)
        self.setLayout(row(self.box))

    def show_value(self, value: Any, data: Data | None) -> None:
        self.box.setChecked(bool(value))


class Choice(Editor):
    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__(setting, submit)
        self.box = described(Dropdown(), setting.label, setting.help)
        self._choices: dict[Any, str] = {}
        self.box.activated.connect(lambda index: submit(lambda: list(self._choices)[index], None))
        self.setLayout(row(self.box))

    def show_value(self, value: Any, data: Data | None) -> None:
        source = self.setting.choices
        offered = source if isinstance(source, Mapping) else source(data) if source and data else {}
        choices = {**({None: self.setting.unset} if self.setting.optional else {}), **offered}
        if choices != self._choices:
            self._choices = choices
            self.box.clear()
            self.box.addItems(list(choices.values()))
        self.box.setCurrentIndex(list(choices).index(value) if value in choices else -1)


class TextField(Editor):
    """A number or a text, perhaps with a slider."""

    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__(setting, submit)
        self.field = described(Field(), setting.label, setting.help)
        self.field.setPlaceholderText(setting.unset if setting.optional else "")
        self.field.entered.connect(lambda: submit(self._typed, self.field.gesture))
        self.slider: Slider | None = None
        self._warp: Callable[[float], float] = math.log if setting.slider == "log" else float
        if setting.slider:
            steps = setting.maximum - setting.minimum if setting.type is int else math.inf
            self.slider = slider = described(
                Slider(int(min(steps, _SLIDER_STEPS))), setting.label, setting.help
            )
            slider.valueChanged.connect(
                lambda position: submit(lambda: self._slid(position / slider.maximum()), slider.gesture)
            )
            self.field.setMaximumWidth(self.field.sizeHint().width() - 6)
        self.setLayout(row(*filter(None, (self.slider, self.field))))

    def show_value(self, value: Any, data: Data | None) -> None:
        self.field.show_value(value)
        if self.slider and value is not None:
            low, high = self._warp(self.setting.minimum), self._warp(self.setting.maximum)
            self.slider.show_position(round((self._warp(value) - low) / (high - low) * self.slider.maximum()))

    def _typed(self) -> Any:
        text = self.field.text().strip()
        return None if self.setting.optional and not text else parse(text, self.setting.type)

    def _slid(self, share: float) -> float:
        setting = self.setting
        low, high = self._warp(setting.minimum), self._warp(setting.maximum)
        value = low + share * (high - low)
        value = math.exp(value) if setting.slider == "log" else value
        value = min(max(float(f"{value:.3g}"), setting.minimum), setting.maximum)
        return round(value) if setting.type is int else float(value)


class NumberRow(Editor):
    """A tuple, two numbers a line. An optional one is switched on by a tick."""

    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__(setting, submit)
        self.fields = [Field() for _ in setting.parts]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for index, field in enumerate(self.fields):
            part = ("from", "to")[index % 2] if setting.ordered else str(index + 1)
            grid.addWidget(described(field, f"{setting.label}, {part}", setting.help), *divmod(index, 2))
            field.entered.connect(lambda field=field: submit(self._typed, field.gesture))
        if setting.optional:
            self.tick = self._box(setting.suggested, None)

    def show_value(self, value: Any, data: Data | None) -> None:
        if self.tick:
            self.tick.setChecked(value is not None)
        for field, part in zip(self.fields, value or self.setting.suggested, strict=True):
            field.setEnabled(value is not None)
            field.show_value(part)

    def _typed(self) -> tuple[Any, ...]:
        return tuple(
            parse(field.text().strip(), kind)
            for field, kind in zip(self.fields, self.setting.parts, strict=True)
        )


class FileValue(Editor):
    def __init__(self, setting: Setting, submit: Submit, browse: Callable[[], None]) -> None:
        super().__init__(setting, submit)
        self.summary = ShortLabel("MUTED")
        self.load = described(button("Load…", "", browse), f"Load {setting.label}", setting.help)
        self.clear = button(
            "Clear", f"Go back to {setting.unset}.", lambda: submit(lambda: setting.default, None)
        )
        layout = row(self.summary, self.load, self.clear)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_value(self, value: Any, data: Data | None) -> None:
        loaded = value != self.setting.default
        self.summary.say(
            self.setting.file.describe(value) if loaded and self.setting.file else self.setting.unset
        )
        self.load.setVisible(not loaded)
        self.clear.setVisible(loaded)
