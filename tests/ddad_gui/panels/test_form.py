from dataclasses import dataclass

from PySide6.QtWidgets import QLabel

from ddad_gui.panels.form import form_of
from ddad_gui.workspace.settings import Names, setting


@dataclass(frozen=True)
class Settings:
    beta: tuple[float, float] | None = setting(
        None, "β", "", suggested=(0.0, 2.0), ordered=True, switch=("Explore", "a line", "a plane")
    )
    tuned: Names = setting(("open",), "Tune", "", choices={"open": "Open", "extend": "Extend"})


def test_a_switch_shows_its_numbers_only_while_it_is_on_and_names_are_checked(qtbot):
    values = [Settings()]
    qtbot.addWidget(form := form_of(lambda: values[-1], lambda new, _: values.append(new)))
    form.show()
    assert not form.editors["beta"].isVisible()
    form.editors["beta switch"].box.activated.emit(1)
    form.editors["tuned"].boxes["extend"].click()
    assert (values[-1], form.editors["beta"].isVisible()) == (Settings((0, 2), ("open", "extend")), True)


@dataclass(frozen=True)
class Weights:
    match: float | None = setting(None, "Match", "", slider="linear", span=(0, 10), suggested=1)


def test_a_slider_with_a_span_of_its_own_does_not_limit_what_is_typed(qtbot):
    values = [Weights()]
    qtbot.addWidget(form := form_of(lambda: values[-1], lambda new, _: values.append(new)))
    editor = form.editors["match"]
    assert editor.slider.value() == editor.slider.maximum() / 10
    editor.slider.setValue(editor.slider.maximum() // 4)
    editor.field.setText("25")
    editor.field.entered.emit()
    assert [each.match for each in values] == [None, 2.5, 25]


@dataclass(frozen=True)
class Advanced:
    used: int = setting(1, "Used", "", advanced=True)
    unused: int = setting(1, "Unused", "", advanced=True, when=lambda _: False)


def test_more_settings_shows_only_those_that_apply(qtbot):
    qtbot.addWidget(form := form_of(Advanced, lambda *_: None))
    form.show()
    form.more.click()
    qtbot.wait(1)
    assert [each.text() for each in form.findChildren(QLabel) if each.isVisible()] == ["Used"]
