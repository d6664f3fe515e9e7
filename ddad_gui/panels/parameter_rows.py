"""The control for an algorithm's parameters: the ranges of those to tune, and the values of the rest."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from ddad_gui.panels.editors import Dropdown, Editor, Field, Submit
from ddad_gui.panels.widgets import discard, styled, with_help, without_mnemonic
from ddad_gui.workspace.parameters import Parameters, ParameterSetting
from ddad_gui.workspace.settings import Setting, parse_number
from engine.instances import Data

Change = Callable[[Callable[[ParameterSetting], ParameterSetting], Hashable], None]
"""Submits a function that changes one parameter, with the gesture that it belongs to."""


class _Row:
    """One parameter's widgets: a check box, then the ends of its range or else its fixed value."""

    def __init__(self, setting: ParameterSetting, help: str, change: Change) -> None:
        name, self._change = setting.name, change
        self.tuned = with_help(QCheckBox(without_mnemonic(name)), name, help)
        self.tuned.clicked.connect(lambda tuned: change(lambda old: replace(old, fixed=not tuned), None))
        self.low, self.high, self.value = (
            with_help(Field(), f"{name}, {part}", f"{name} {part}…") for part in ("from", "to", "fixed at")
        )
        for field in self.low, self.high:
            field.entered.connect(partial(self._set_range, field))
        self.value.entered.connect(self._set_value)
        self.choice = with_help(Dropdown(), f"{name}, fixed at", f"{name} fixed at…")
        self.choice.addItems(list(map(str, setting.parameter.choices)))
        self.choice.activated.connect(lambda at: change(lambda old: replace(old, value=float(at)), None))
        self.widgets: tuple[QWidget, ...] = self.tuned, self.low, self.high, self.value, self.choice

    def show(self, setting: ParameterSetting) -> None:
        parameter = setting.parameter
        self.tuned.setChecked(not setting.fixed)
        for field, number in (
            (self.low, parameter.low),
            (self.high, parameter.high),
            (self.value, setting.value),
        ):
            field.setVisible(not parameter.choices and setting.fixed == (field is self.value))
            field.show_value(number)
        self.choice.setVisible(bool(parameter.choices) and setting.fixed)
        if parameter.choices:
            self.choice.setCurrentIndex(int(setting.value))

    def _set_range(self, typed: Field) -> None:
        texts = self.low.text(), self.high.text()
        self._change(
            lambda old: old.with_range(*(parse_number(text, float) for text in texts)), typed.gesture
        )

    def _set_value(self) -> None:
        text = self.value.text()
        self._change(
            lambda old: replace(old, value=old.parameter.parse(parse_number(text, float))), self.value.gesture
        )


class ParameterRows(Editor):
    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__(setting, submit)
        self._value: Parameters = ()
        self.rows: list[_Row] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        for column in 1, 2:
            self._grid.setColumnStretch(column, 1)

    def show_value(self, value: Any, data: Data | None) -> None:
        old, self._value = self._value, value
        if [(each.name, each.parameter.choices) for each in old] != [
            (each.name, each.parameter.choices) for each in value
        ]:
            self._build()
        for row, setting in zip(self.rows, self._value, strict=True):
            row.show(setting)

    def _build(self) -> None:
        """Replace the rows with one for each parameter."""
        for widget in (widget for row in self.rows for widget in row.widgets):
            discard(widget)
        self.rows = [
            _Row(each, self.setting.help, partial(self._change, at)) for at, each in enumerate(self._value)
        ]
        for at, row in enumerate(self.rows):
            # The only parameter cannot be fixed, so its box is styled as a plain name.
            styled(row.tuned, "" if len(self.rows) > 1 else "name").setEnabled(len(self.rows) > 1)
            for widget, column, span in zip(row.widgets, (0, 1, 2, 1, 1), (1, 1, 1, 2, 2), strict=True):
                self._grid.addWidget(widget, at, column, 1, span)

    def _change(
        self, index: int, change: Callable[[ParameterSetting], ParameterSetting], gesture: Hashable
    ) -> None:
        self.submit(
            lambda: tuple(change(each) if at == index else each for at, each in enumerate(self._value)),
            gesture,
        )
        # A refused click must not leave the box unticked.
        self.rows[index].tuned.setChecked(not self._value[index].fixed)
