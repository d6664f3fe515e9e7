from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor

from ddad_gui.figure.theme import LIGHT
from ddad_gui.panels.block_views import Inspection
from ddad_gui.panels.inspector import Inspector
from ddad_gui.panels.widgets import column, scrolling, widget_with
from ddad_gui.studies.blocks import Button, Choice, Code, Facts, Formula, Note, Slider

BLOCKS = [
    Code(["ACGT" * 8] * 12),
    Formula(r"$R_T \leq \frac{D^2}{2\eta} + \frac{\eta L^2 T}{2} = \frac{1}{2} + \frac{3}{4} + 5$"),
    Facts([("A rather long name", "1,234,567"), ("Short", "a value that has to wrap")]),
    Note("Some words that wrap. " * 4),
]


def test_the_need_to_scroll_does_not_change_the_width(qtbot):
    """A change of width can undo that need, and Qt would then recurse until it crashed."""
    inspector = Inspector(None)
    qtbot.addWidget(pane := scrolling(widget_with(column(inspector, None))))
    inspector.show_blocks(Inspection.of(BLOCKS, LIGHT))
    pane.show()
    seen = set()
    for height in range(150, 900, 5):
        pane.resize(260, height)
        qtbot.wait(1)
        seen.add((inspector.width(), pane.verticalScrollBar().isEnabled()))
    assert seen == {(inspector.width(), True), (inspector.width(), False)}


class Recorder:
    """A host for blocks whose edit is the value itself."""

    def __init__(self):
        self.values, self.gestures = [], set()

    def apply(self, value, gesture):
        self.values.append(value)
        self.gestures.add(gesture)


def showing(qtbot, block):
    qtbot.addWidget(inspector := Inspector(host := Recorder()))
    inspector.show_blocks(Inspection.of([block], LIGHT))
    inspector.show()
    return inspector, host, inspector.views[0].editor


@pytest.mark.parametrize(
    ("low", "high", "kind", "middle"),
    [(100, 101, {}, 100.5), (1e-4, 1e4, {"log": True}, 1), (1, 15, {"integer": True}, 8)],
)
def test_a_drag_gives_round_values_in_one_gesture_while_the_inspector_is_redrawn(
    qtbot, low, high, kind, middle
):
    def block(value):
        return Slider("x", "", value, low, high, lambda new: new, **kind)

    inspector, host, editor = showing(qtbot, block(low))
    editor.slider.setSliderDown(True)
    for halves in 1, 2, 0:
        editor.slider.setValue(halves * editor.slider.maximum() // 2)
        inspector.grey_out()
        assert editor.slider.isEnabled()
        inspector.show_blocks(Inspection.of([block(host.values[-1])], LIGHT))
    assert (host.values, len(host.gestures)) == ([middle, high, low], 1)


def test_a_number_out_of_range_is_refused_and_keeps_the_focus(qtbot):
    inspector, host, editor = showing(qtbot, Slider("x", "", 1, 0, 3, lambda new: new))
    editor.field.setFocus()
    qtbot.keyClicks(editor.field, "7")
    qtbot.keyClick(editor.field, Qt.Key.Key_Return)
    assert (host.values, inspector.focusWidget()) == ([], editor.field)
    assert "at most 3" in inspector.views[0].error.text()


def test_a_choice_gives_its_index(qtbot):
    _, host, editor = showing(qtbot, Choice("metric", "", ["a", "b"], 0, lambda new: new))
    qtbot.keyClick(editor.box, Qt.Key.Key_Down)
    assert host.values == [1]


def test_a_clicked_button_stays_under_the_pointer_while_the_text_above_it_changes(qtbot):
    def show(words):
        inspector.show_blocks(Inspection.of([Note("word " * words), Button("Next", "", None)], LIGHT))
        qtbot.wait(5)
        return inspector.views[1].button.mapTo(pane, QPoint())

    inspector = Inspector(SimpleNamespace(attempt=lambda _: None))
    qtbot.addWidget(pane := scrolling(widget_with(column(inspector, None))))
    inspector.pane = pane
    pane.resize(260, 400)
    pane.show()
    place = show(20)
    QCursor.setPos(pane.mapToGlobal(place + QPoint(5, 5)))
    inspector.views[1].button.click()
    assert [show(words) for words in (2, 60, 20, 5)] == [place] * 4
