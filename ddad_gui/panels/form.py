"""A form of controls, derived from declared settings."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLabel, QToolButton, QWidget

from ddad_gui.panels.editors import (
    CheckBox,
    CheckBoxes,
    Choice,
    Editor,
    Field,
    FileValue,
    NumberRow,
    OnOff,
    Submit,
    TextField,
    mark_invalid,
)
from ddad_gui.panels.parameter_rows import ParameterRows
from ddad_gui.panels.widgets import label, styled, tooltip, with_help
from ddad_gui.workspace.parameters import Parameters
from ddad_gui.workspace.settings import Names, Setting, changed, declared
from engine.errors import InputError
from engine.instances import Data

Browse = Callable[[Setting, Callable[[Any], None], Callable[[str], None]], None]
"""Asks for a setting's file, reads it on a worker, and hands on its value or the reason why not."""


@dataclass(frozen=True)
class Binding:
    """A setting, and where its value lives."""

    setting: Setting
    get: Callable[[], Any]
    set: Callable[[Any, Hashable], None]
    """Takes the value and the gesture, and raises InputError to refuse."""
    applies: Callable[[], bool]


def editor_type(setting: Setting) -> Callable[[Setting, Submit], Editor]:
    """Return the class of the control for a setting."""
    by_type: dict[Any, type[Editor]] = {bool: CheckBox, Names: CheckBoxes, Parameters: ParameterRows}
    return by_type.get(setting.type) or (
        Choice if setting.choices else NumberRow if setting.parts else TextField
    )


class Form(QWidget):
    """A control for each binding. Advanced ones are behind a button, and errors appear under them."""

    def __init__(
        self, bindings: Sequence[Binding], browse: Browse | None = None, expanded: bool = False
    ) -> None:
        super().__init__()
        self._browse = browse
        self._data: Data | None = None
        self._layout = QFormLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setVerticalSpacing(5)
        self._layout.setHorizontalSpacing(10)
        self._layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        self.more = styled(
            with_help(QToolButton(), "More settings", "Show or hide the advanced settings."), "fold"
        )
        self.more.setCheckable(True)
        self.more.setChecked(expanded)
        self.more.toggled.connect(lambda: self.refresh(self._data))
        self.editors: dict[str, Editor] = {}
        self._rows: list[tuple[Binding, Editor, QLabel]] = []
        self._invalid: dict[QLabel, Any] = {}
        """The errors on show, each with the value that its setting had then."""
        controls = [binding for binding in bindings if binding.setting.control]
        self._advanced = [binding for binding in controls if binding.setting.advanced]
        self._unbuilt = iter(self._advanced)
        for binding in controls:
            if not binding.setting.advanced:
                self._add(binding)
        self._layout.addRow(self.more)
        self.refresh()

    @property
    def has_errors(self) -> bool:
        return bool(self._invalid)

    def finish_typing(self) -> None:
        """Submit what is being typed, without waiting for the pause."""
        for field in self.findChildren(Field):
            field.editingFinished.emit()

    def refresh(self, data: Data | None = None) -> None:
        """Show the current values. `data` is the instance on which some choices depend."""
        self._data = data
        # The advanced controls are built only when they are wanted, which shortens a change of study.
        for binding in self._unbuilt if self.more.isChecked() else ():
            self._add(binding)
        for binding, editor, error_label in self._rows:
            shown = binding.applies() and (self.more.isChecked() or not binding.setting.advanced)
            # What was refused stays in its field, beside the reason, until the setting changes.
            if error_label in self._invalid and self._invalid[error_label] != binding.get():
                del self._invalid[error_label]
            if shown and not (
                error_label in self._invalid and isinstance(editor, TextField | NumberRow | ParameterRows)
            ):
                editor.show_value(binding.get(), data)
            self._show_row(editor, shown)
            self._show_row(error_label, shown and error_label in self._invalid)
        self._show_row(self.more, any(binding.applies() for binding in self._advanced))
        self.more.setText("▾ Fewer settings" if self.more.isChecked() else "▸ More settings")

    def _show_row(self, widget: QWidget, shown: bool) -> None:
        if self._layout.isRowVisible(widget) != shown:
            self._layout.setRowVisible(widget, shown)

    def _add(self, binding: Binding) -> None:
        """Add a setting's control. A tuple with a switch also has its numbers, while it is on."""
        if binding.setting.switch:
            self._add_row(binding, OnOff)
            applies = binding.applies
            binding = replace(binding, applies=lambda: applies() and binding.get() is not None)
        self._add_row(binding, editor_type(binding.setting))

    def _add_row(self, binding: Binding, kind: Callable[[Setting, Submit], Editor]) -> None:
        """Add the rows of one setting's control and of its error."""
        setting, error_label = binding.setting, label(look="BAD")

        def refuse(reason: str) -> None:
            error_label.setText(reason)
            mark_invalid(self)
            self._invalid[error_label] = binding.get()
            self.refresh(self._data)

        def submit(read: Callable[[], Any], gesture: Hashable) -> None:
            self._invalid.pop(error_label, None)
            try:
                value = read()
                setting.check(value)
                binding.set(value, gesture)
            except InputError as error:
                refuse(str(error))
            else:
                self._show_row(error_label, False)

        editor: Editor
        if setting.file and self._browse:
            browse = partial(self._browse, setting, lambda value: submit(lambda: value, None), refuse)
            editor = FileValue(setting, submit, browse)
        else:
            editor = kind(setting, submit)
        if isinstance(editor, CheckBox | ParameterRows):
            self._layout.addRow(editor)
        else:
            name = editor.check_box or label(editor.setting.label, wrap=False)
            name.setToolTip(tooltip(setting.help))
            self._layout.addRow(name, editor)
        self._layout.addRow(error_label)
        # A new row of a visible form counts as hidden, yet Qt would soon show it.
        for widget in editor, error_label:
            self._layout.setRowVisible(widget, False)
        self.editors[setting.name + " switch" * isinstance(editor, OnOff)] = editor
        self._rows.append((binding, editor, error_label))


def form_of(
    get: Callable[[], Any],
    put: Callable[[Any, Hashable], None],
    browse: Browse | None = None,
    offered: Callable[[Setting], bool] = lambda _: True,
) -> Form:
    """Return a form for one dataclass of settings, which `get` reads and `put` replaces."""

    def bind(setting: Setting) -> Binding:
        def set_value(value: Any, gesture: Hashable) -> None:
            put(changed(get(), **{setting.name: value}), gesture)
            form.refresh()

        return Binding(
            setting,
            lambda: getattr(get(), setting.name),
            set_value,
            lambda: offered(setting) and setting.applies(get()),
        )

    form = Form([bind(setting) for setting in declared(get())], browse)
    return form
