"""The control that sets which parameters are tuned, and over what ranges."""

from PySide6.QtTest import QTest

from ddad_gui.panels.form import form_of
from ddad_gui.studies.own.settings import OwnSettings
from ddad_gui.workspace.parameters import ParameterSetting
from engine.partition.space import Parameter


def test_ranges_are_typed_and_parameters_are_fixed(qtbot):
    declared = {"k": range(1, 9), "metric": ["a", "b"]}
    history = [
        OwnSettings(
            parameters=tuple(ParameterSetting(Parameter.declared(*each), 1) for each in declared.items())
        )
    ]
    form = form_of(lambda: history[-1], lambda settings, _: history.append(settings))
    qtbot.addWidget(form)
    form.more.setChecked(True)
    whole, choice = form.editors["parameters"].rows

    def type_into(field, text):
        field.selectAll()
        QTest.keyClicks(field, text)
        field.editingFinished.emit()

    type_into(whole.low, "4")
    assert (history[-1].space.parameters[0].low, history[-1].parameters[0].value) == (4, 6)
    type_into(whole.low, "4.5")
    assert form.has_errors
    choice.tuned.click()
    choice.choice.activated.emit(0)
    assert (history[-1].free, history[-1].parameters[1].value) == (["k"], 0)
    whole.tuned.click()
    assert form.has_errors
    assert whole.tuned.isChecked()
