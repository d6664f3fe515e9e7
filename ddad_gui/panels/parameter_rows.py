"""The control for an algorithm's parameters: a range for each free one, and a value for the rest."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from ddad_gui.panels.editors import Editor, Field, Submit, parse
from ddad_gui.panels.widgets import described, discard, label, without_mnemonic
from ddad_gui.workspace.parameters import Parameters
from ddad_gui.workspace.settings import Setting
from engine.instances import Data

_FIELDS = {"low": ("from", 1, 1), "high": ("to", 2, 1), "value": ("fixed at", 1, 2)}
"""Each one's name, column and span."""


class ParameterRows(Editor):
    def __init__(self, setting: Setting, submit: Submit) -> None:
        super().__init__(setting, submit)
        self._value: Parameters = ()
        self.ticks: list[QWidget] = []
        self.fields: list[dict[str, Field]] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        for place in 1, 2:
            self._grid.setColumnStretch(place, 1)

    def show_value(self, value: Any, data: Data | None) -> None:
        old, self._value = self._value, value
        if [each.name for each in old] != [each.name for each in value]:
            self._build()
        for parameter, tick, fields in zip(value, self.ticks, self.fields, strict=True):
            if isinstance(tick, QCheckBox):
                tick.setChecked(parameter.free)
            for part, field in fields.items():
                field.setVisible(parameter.free == (part != "value"))
                field.show_value(getattr(parameter, part))

    def _build(self) -> None:
        for widget in (*self.ticks, *(field for fields in self.fields for field in fields.values())):
            discard(widget)
        self.ticks, self.fields = [], []
        for line, name in enumerate(each.name for each in self._value):
            tick: QWidget = label(f"{name} range", wrap=False)
            if len(self._value) > 1:
                tick = box = described(QCheckBox(without_mnemonic(name)), name, self.setting.help)
                box.clicked.connect(lambda free, line=line: self._tick(line, free))
            self._grid.addWidget(tick, line, 0)
            self.ticks.append(tick)
            self.fields.append({})
            for part, (words, place, span) in _FIELDS.items():
                self.fields[-1][part] = field = described(Field(), f"{name}, {words}", f"{name} {words}…")
                field.entered.connect(lambda line=line, field=field: self._type(line, field.gesture))
                self._grid.addWidget(field, line, place, 1, span)

    def _with(self, line: int, **changes: Any) -> Parameters:
        return tuple(replace(each, **changes) if at == line else each for at, each in enumerate(self._value))

    def _tick(self, line: int, free: bool) -> None:
        self.submit(lambda: self._with(line, free=free), None)
        self.show_value(self._value, None)

    def _type(self, line: int, gesture: Hashable) -> None:
        fields = {part: field for part, field in self.fields[line].items() if not field.isHidden()}
        self.submit(
            lambda: self._with(
                line, **{part: parse(field.text().strip(), float) for part, field in fields.items()}
            ),
            gesture,
        )
