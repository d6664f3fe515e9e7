from PySide6.QtCore import Qt

from ddad_gui.figure.theme import LIGHT, Role
from ddad_gui.panels.code_view import CodeView


def colours(view, line):
    block = view.document().findBlockByNumber(line)
    return {each.format.foreground().color().name() for each in block.layout().formats()}


def test_a_string_that_is_opened_colours_the_lines_below_it(qtbot):
    qtbot.addWidget(view := CodeView())
    view.setPlainText("x = \n\n\nif y: pass\n")
    qtbot.waitUntil(lambda: colours(view, 3) == {LIGHT[Role.PRIMARY]})
    qtbot.keyClick(view, Qt.Key.Key_End)
    qtbot.keyClicks(view, '"""')
    assert colours(view, 3) == {LIGHT[Role.TERTIARY]}


def test_indentation_follows_the_code_and_other_text_is_kept_as_it_is(qtbot):
    qtbot.addWidget(view := CodeView())
    view.insertPlainText("def f():  # a\u00a0b\n    if x:")
    for key, text in (Qt.Key.Key_Return, "y"), (Qt.Key.Key_Return, "z"), (Qt.Key.Key_Backtab, ""):
        qtbot.keyClick(view, key)
        qtbot.keyClicks(view, text)
    assert view.text == "def f():  # a\u00a0b\n    if x:\n        y\n    z"
