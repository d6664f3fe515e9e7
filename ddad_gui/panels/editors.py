"""The control for each type of setting."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QSizePolicy, QSlider, QWidget

from ddad_gui.figure.model import round_to_pixel
from ddad_gui.panels.widgets import ElidedLabel, button, release_focus, row, with_help, without_mnemonic
from ddad_gui.workspace.settings import Setting, format_number, parse_number
from engine.instances import Data

Submit = Callable[[Callable[[], Any], Hashable], None]
"""Takes a function that gives the value or refuses it, and the gesture."""

_TYPING_PAUSE_MS = 350
_SLIDER_STEPS = 400


def spell(value: Any) -> str:
    """Return a value as it stands in a field."""
    return "" if value is None else value if isinstance(value, str) else format_number(value)


def parse(text: str, kind: type) -> Any:
    """Read the text of a field as a str, an int or a float, or raise InputError."""
    return text if kind is str else parse_number(text, kind)


class Field(QLineEdit):
    """A line edit that emits `entered` after a pause in typing, on Enter, and on losing the focus."""

    entered = Signal()

    def __init__(self, live: bool = True) -> None:
        super().__init__()
        self.live = live
        """Whether a pause in typing is enough."""
        self.gesture = object()
        self.invalid = False
        """Whether the text was refused. Enter then leaves the focus here, so that it can be corrected."""
        self._unreported = False
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._report)
        self.textEdited.connect(self._typed)
        self.editingFinished.connect(self._finish)
        self.returnPressed.connect(self._return_pressed)
        self.setMinimumWidth(30)

    def show_value(self, value: Any) -> None:
        """Show a value, unless the user is in the middle of typing another."""
        if not (self.isModified() and self.hasFocus()) and self.text() != spell(value):
            self.setText(spell(value))
            self.setCursorPosition(0)
            self.invalid = False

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

    def _typed(self) -> None:
        self._unreported = True
        if self.live:
            self._pause.start()

    def _report(self) -> None:
        self._pause.stop()
        if self._unreported:
            self._unreported = self.invalid = False
            self.entered.emit()

    def _return_pressed(self) -> None:
        self._report()
        if not self.invalid:
            release_focus(self)

    def _finish(self) -> None:
        """Report what was typed, and begin a new step of undo."""
        self._report()
        self.setModified(False)
        self.gesture = object()


class Slider(QSlider):
    """A slider that leaves the wheel to the pane that it is in. Each drag has a `gesture` of its own."""

    def __init__(self, steps: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(steps)
        self.gesture = object()
        self.sliderPressed.connect(lambda: setattr(self, "gesture", object()))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        return QSize(4 * self.fontMetrics().height(), super().sizeHint().height())

    def show_position(self, position: int) -> None:
        """Move the handle without a signal, unless the user is holding it."""
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(position)
            self.blockSignals(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def mark_invalid(widget: QWidget) -> None:
    """Note that what is being typed somewhere in a widget was refused."""
    if isinstance(field := widget.window().focusWidget(), Field) and widget.isAncestorOf(field):
        field.invalid = True


class Dropdown(QComboBox):
    """A combo box that can be narrower than its items, and that ignores the wheel."""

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
            release_focus(self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Editor(QWidget):
    """The control of one setting."""

    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__()
        self.setting, self.submit = setting, submit
        self.check_box: QCheckBox | None = None
        """A check box that stands where the label would."""

    def show_value(self, value: Any, data: Data | None) -> None:
        """Show the present value. `data` is the selected instance, on which some choices depend."""
        raise NotImplementedError

    def _check_box(self, on: Any, off: Any) -> QCheckBox:
        """Return a check box that submits one of two values."""
        box = with_help(
            QCheckBox(without_mnemonic(self.setting.label)), self.setting.label, self.setting.help
        )
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.clicked.connect(lambda checked: self.submit(lambda: on if checked else off, None))
        return box


class CheckBox(Editor):
    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__(setting, submit)
        self.box = self._check_box(True, False)
        self.setLayout(row(self.box))

    def show_value(self, value: Any, data: Data | None) -> None:
        self.box.setChecked(bool(value))


class Choice(Editor):
    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__(setting, submit)
        self.box = with_help(Dropdown(), setting.label, setting.help)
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
            self.box.setMinimumContentsLength(min(max(map(len, choices.values()), default=0) * 2 // 3, 12))
        self.box.setCurrentIndex(list(choices).index(value) if value in choices else -1)


class CheckBoxes(Editor):
    """Any number of the choices, two a line."""

    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__(setting, submit)
        assert isinstance(setting.choices, Mapping)
        self.boxes = {
            name: with_help(QCheckBox(without_mnemonic(title)), title, setting.help)
            for name, title in setting.choices.items()
        }
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 3, 0, 0)
        grid.setSpacing(4)
        for index, box in enumerate(self.boxes.values()):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.clicked.connect(lambda: submit(self._checked, None))
            grid.addWidget(box, *divmod(index, 2))

    def show_value(self, value: Any, data: Data | None) -> None:
        for name, box in self.boxes.items():
            box.setChecked(name in (value or ()))

    def _checked(self) -> tuple[str, ...] | None:
        names = tuple(name for name, box in self.boxes.items() if box.isChecked())
        return names or (None if self.setting.optional else ())


class TextField(Editor):
    """A number or a text, perhaps with a slider."""

    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__(setting, submit)
        self.field = with_help(Field(), setting.label, setting.help)
        self.field.setPlaceholderText(setting.unset if setting.optional else "")
        self.field.entered.connect(lambda: submit(self._typed, self.field.gesture))
        self.slider: Slider | None = None
        self._scale: Callable[[float], float] = math.log if setting.slider == "log" else float
        self._ends = setting.span or (setting.minimum, setting.maximum)
        if setting.slider:
            whole = setting.type is int and setting.slider == "linear"
            steps = self._ends[1] - self._ends[0] if whole else math.inf
            self.slider = slider = with_help(
                Slider(int(min(steps, _SLIDER_STEPS))), setting.label, setting.help
            )
            slider.valueChanged.connect(lambda position: self._slide(position, slider))
            self.field.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setLayout(row(*filter(None, (self.slider, self.field))))

    def show_value(self, value: Any, data: Data | None) -> None:
        self.field.show_value(value)
        value = self.setting.suggested if value is None else value
        if self.slider and value is not None:
            low, high = map(self._scale, self._ends)
            share = (self._scale(max(value, self._ends[0])) - low) / (high - low or 1)
            self.slider.show_position(round(min(share, 1) * self.slider.maximum()))

    def _typed(self) -> Any:
        text = self.field.text().strip()
        return None if self.setting.optional and not text else parse(text, self.setting.type)

    def _slide(self, position: int, slider: Slider) -> None:
        """Submit the shortest number at a position of the slider. Its ends are the range's own."""
        setting, steps = self.setting, slider.maximum()
        (least, most), (low, high) = self._ends, map(self._scale, self._ends)
        step = (high - low) / steps
        value = low + position * step
        if setting.slider == "log":
            value, step = math.exp(value), math.exp(value) * step
        value = {0: least, steps: most}.get(position, round_to_pixel(value, step))
        value = setting.type(min(max(round(value) if setting.type is int else value, least), most))
        self.field.show_value(value)
        self.submit(lambda: value, slider.gesture)


class NumberRow(Editor):
    """A tuple, two numbers a line. An optional one is switched on by a check box."""

    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__(setting, submit)
        self.fields = [Field() for _ in setting.parts]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for index, field in enumerate(self.fields):
            part = ("from", "to")[index % 2] if setting.ordered else str(index + 1)
            grid.addWidget(with_help(field, f"{setting.label}, {part}", setting.help), *divmod(index, 2))
            field.entered.connect(lambda field=field: submit(self._typed, field.gesture))
        if setting.optional and not setting.switch:
            self.check_box = self._check_box(setting.suggested, None)

    def show_value(self, value: Any, data: Data | None) -> None:
        if self.check_box:
            self.check_box.setChecked(value is not None)
        for field, part in zip(self.fields, value or self.setting.suggested, strict=True):
            field.setEnabled(value is not None)
            field.show_value(part)

    def _typed(self) -> tuple[Any, ...]:
        return tuple(
            parse(field.text().strip(), kind)
            for field, kind in zip(self.fields, self.setting.parts, strict=True)
        )


class OnOff(Choice):
    """The two-way list that switches an optional tuple off and on."""

    def __init__(self, setting: Setting, submit: Submit) -> None:
        assert setting.switch
        name, off, on = setting.switch
        super().__init__(
            replace(setting, label=name, optional=False, choices={False: off, True: on}),
            lambda read, gesture: submit(lambda: setting.suggested if read() else None, gesture),
        )

    def show_value(self, value: Any, data: Data | None) -> None:
        super().show_value(value is not None, data)


class FileValue(Editor):
    """A value that is loaded from a file, with a button to load or clear it."""

    def __init__(self, setting: Setting, submit: Submit, browse: Callable[[], None]) -> None:
        super().__init__(setting, submit)
        self.summary = ElidedLabel("MUTED")
        self.load = with_help(button("Load…", "", browse), f"Load {setting.label}", setting.help)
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
