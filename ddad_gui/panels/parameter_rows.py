"""The control for an algorithm's parameters: a range for each, or a value where it is fixed."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from ddad_gui.panels.editors import Editor, Field, Submit
from ddad_gui.panels.widgets import described, discard, label, without_mnemonic
from ddad_gui.workspace.parameters import Parameters, ParameterSetting
from ddad_gui.workspace.settings import Setting, parse_number
from engine.instances import Data


class ParameterRows(Editor):
    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__(setting, submit)
        self._value: Parameters = ()
        self.ticks: list[QWidget] = []
        self.fields: list[dict[str, Field]] = []
        """For each parameter, the boxes "low", "high" and "value"."""
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        for column in 1, 2:
            self._grid.setColumnStretch(column, 1)

    def show_value(self, value: Any, data: Data | None) -> None:
        old, self._value = self._value, value
        if [each.name for each in old] != [each.name for each in value]:
            self._build()
        for each, tick, fields in zip(self._value, self.ticks, self.fields, strict=True):
            if isinstance(tick, QCheckBox):
                tick.setChecked(not each.fixed)
            for end in "low", "high":
                fields[end].setVisible(not each.fixed and not each.parameter.choices)
                fields[end].show_value(getattr(each.parameter, end))
            fields["value"].setVisible(each.fixed)
            if not fields["value"].hasFocus():
                QLineEdit.setText(fields["value"], each.parameter.text(each.value))

    def _build(self) -> None:
        for widget in (*self.ticks, *(field for fields in self.fields for field in fields.values())):
            discard(widget)
        self.ticks, self.fields = [], []
        for row, name in enumerate(each.name for each in self._value):
            tick: QWidget = label(f"{name} range", wrap=False)
            if len(self._value) > 1:
                tick = box = described(QCheckBox(without_mnemonic(name)), name, self.setting.help)
                box.clicked.connect(lambda free, row=row: self._tick(row, free))
            self._grid.addWidget(tick, row, 0)
            self.ticks.append(tick)
            self.fields.append({})
            for part, words, column, span in (
                ("low", "from", 1, 1),
                ("high", "to", 2, 1),
                ("value", "fixed at", 1, 2),
            ):
                self.fields[-1][part] = field = described(Field(), f"{name}, {words}", f"{name} {words}…")
                field.entered.connect(lambda row=row, field=field: self._type(row, field.gesture))
                self._grid.addWidget(field, row, column, 1, span)

    def _change(
        self, row: int, change: Callable[[ParameterSetting], ParameterSetting], gesture: Hashable
    ) -> None:
        self.submit(
            lambda: tuple(change(each) if at == row else each for at, each in enumerate(self._value)), gesture
        )

    def _tick(self, row: int, free: bool) -> None:
        self._change(row, lambda each: replace(each, fixed=not free), None)
        self.show_value(self._value, None)

    def _type(self, row: int, gesture: Hashable) -> None:
        texts = {part: field.text().strip() for part, field in self.fields[row].items()}

        def typed(each: ParameterSetting) -> ParameterSetting:
            if each.fixed:
                return replace(each, value=each.parameter.parse(texts["value"]))
            ends = (parse_number(texts[end], float) for end in ("low", "high"))
            return replace(each, parameter=each.parameter.with_range(*ends))

        self._change(row, typed, gesture)
