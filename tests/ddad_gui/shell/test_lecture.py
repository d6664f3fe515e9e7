"""Tours, the clicker, and instances that are made on the spot."""

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QMessageBox

from ddad_gui.cli import main
from ddad_gui.studies import precompile
from ddad_gui.studies.catalogue import EXAMPLES
from ddad_gui.studies.mwis.settings import MWIS
from ddad_gui.studies.tours import LECTURES
from tests.ddad_gui.helpers import write_costs
from tests.engine.matching.helpers import optimum

Key = Qt.Key


@pytest.fixture
def lecturer(user):
    user.window.activateWindow()
    user.qtbot.waitUntil(user.window.isActiveWindow)
    return user


def press(user, *keys, held=Qt.KeyboardModifier.NoModifier):
    """As from the keyboard: shortcuts come first, and then whatever has the focus."""
    for key in keys:
        QTest.keyClick(user.window.windowHandle(), key, held)
        QTest.qWait(1)
        user.settle()


def data(user):
    return user.session.workspace.instances[-1].data


def test_a_clicker_goes_through_steps_and_then_examples(lecturer, prompt):
    user, bar = lecturer, lecturer.window.example_bar
    user.window.guide.open_tour(LECTURES[1], 4)
    user.settle()
    assert (bar.title.text(), user.headline[:6]) == ("Section 2.1: The greedy rule, pick by pick", "Pick 1")
    press(user, *[Key.Key_PageDown] * 3)
    assert "weighs 18" in user.headline
    field = user.window.workbench.controls.form.editors["alpha"].fields[1]
    field.setFocus()
    field.selectAll()
    press(user, "3", Key.Key_PageDown)
    assert bar.title.text().startswith("Theorem 2")
    assert (user.session.workspace.settings(MWIS).alpha, prompt.asked) == ((0, 2), 0)
    press(user, Key.Key_PageUp)
    assert user.session.workspace.settings(MWIS).alpha == (0, 3)
    press(user, Key.Key_PageUp)
    assert user.headline.startswith("Pick 3")


def test_the_keys_come_back_after_an_edit(lecturer):
    user = lecturer
    user.example("step-and-project")
    field = user.window.workbench.controls.form.editors["rounds"].field
    field.setFocus()
    field.selectAll()
    press(user, "9", Key.Key_Return, Key.Key_Right, Key.Key_Right)
    assert user.stage.timeline.place == (2, 7)


def test_only_the_users_own_work_is_asked_about(lecturer, prompt, tmp_path):
    user, prompt.answer = lecturer, QMessageBox.StandardButton.Cancel
    user.window.open_tour(LECTURES[0])
    user.settle()
    user.menu("Type a matrix")
    press(user, "7", Key.Key_PageDown)
    assert (data(user).values[0, 0], prompt.asked) == (7, 1)
    prompt.answer = QMessageBox.StandardButton.Discard
    press(user, Key.Key_PageDown)
    assert user.session.visit.index == 1
    user.open(write_costs(tmp_path / "mine.csv"))
    assert user.window.example_bar.isHidden()


def test_a_matrix_is_typed_into_the_grid_and_undone(lecturer):
    user, area = lecturer, lecturer.window.workbench.typing
    user.menu("Type a matrix")
    press(
        user, "9", Key.Key_Return, "1", "2", Key.Key_Tab, Key.Key_Delete, Key.Key_Right, "x", Key.Key_Return
    )
    assert data(user).values[0].tolist() == [9, 12, float("inf"), 6]
    assert area.refusal.text() == "“x” is not a number."
    assert user.stage.timeline.place[1] == 0
    area.sizes[1, 1].click()
    user.settle()
    assert data(user).shape == (4, 5)
    assert f"least cost is {optimum(data(user).values):.0f}," in user.headline
    for _ in range(3):
        user.menu("Undo")
    assert [area.grid.item(1, across).text() for across in range(5)] == ["A", "9", "1", "3", "6"]


def test_two_pasted_words_open_in_the_edit_model(lecturer):
    user = lecturer
    QGuiApplication.clipboard().setText("kitten\nsitting")
    user.menu("Paste a table or sequences")
    assert "the cost is 3," in user.headline
    press(user, *"sit", Key.Key_Return)
    assert "the cost is 4," in user.headline
    press(user, Key.Key_Home, Key.Key_Right)
    assert user.headline == "S matches S, which is free: copy 0 from the diagonal."


def test_a_graph_is_drawn_with_the_mouse(lecturer):
    user = lecturer
    user.menu("Draw a graph")

    def click(across, up):
        QTest.mouseClick(
            user.stage.figure.viewport(), Qt.MouseButton.LeftButton, pos=user.place("graph", across, up)
        )
        user.settle()

    for place in (0.2, 0.15), (0.2, 0.15), (0.5, 0.5):
        click(*place)
    assert (data(user).labels, data(user).edges.tolist()[-1]) == (tuple("ABCDE"), [0, 4])
    user.drag(user.place("graph", 0.2, 0.15), user.place("graph", 0.8, 0.15))
    assert data(user).positions[4, 0] > 0.8
    click(0.5, 0.5)
    press(user, Key.Key_Delete)
    assert (data(user).labels, data(user).edge_count) == (tuple("BCDE"), 0)
    user.menu("Undo")
    assert data(user).edge_count == 4


@pytest.mark.parametrize("name", ["globins", "online-duals", "bounds-growth"])
def test_large_type_widens_the_side_pane(user, name):
    user.window.resize(1440, 900)
    try:
        for _ in range(5):
            user.menu("Larger type")
        user.example(name)
        side = user.window.workbench.side
        assert side.widget().width() <= side.viewport().width()
        texts = [
            *side.findChildren(QAbstractButton),
            *(each for each in side.findChildren(QLabel) if not each.wordWrap()),
        ]
        assert not [
            each.text() for each in texts if each.isVisible() and each.width() < each.sizeHint().width()
        ]
    finally:
        user.menu("Normal type")


def test_a_timeline_becomes_an_animation_and_a_plot_stands_alone(tmp_path, capsys):
    assert not main(["example", "mwis-picks", "--dpi", "40", "--plot", str(tmp_path / "picks.gif")])
    assert Image.open(tmp_path / "picks.gif").n_frames == 4
    alone = ["example", "mwis-boundaries", "--plot", str(tmp_path / "one.svg"), "--serif", "--only"]
    assert not main([*alone, "graph"])
    drawn = (tmp_path / "one.svg").read_text("utf-8")
    assert (drawn.count('id="axes_'), "STIXGeneral" in drawn) == (1, True)
    assert main([*alone, "nothing"]) == 1
    assert "Choose from pieces, graph" in capsys.readouterr().err


def test_the_examples_that_are_compiled_first_exist():
    assert {*precompile.LIKELIEST_FIRST} <= {each.name for each in EXAMPLES}
