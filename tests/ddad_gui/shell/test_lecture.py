"""Tours, the clicker, and instances that are made on the spot."""

import re

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from ddad_gui.cli import main
from ddad_gui.studies import precompile
from ddad_gui.studies.alignment.settings import ALIGN
from ddad_gui.studies.catalogue import EXAMPLES, FEATURED
from ddad_gui.studies.mwis.settings import MWIS
from ddad_gui.studies.tours import LECTURES
from tests.engine.matching.helpers import optimum

Key = Qt.Key


@pytest.fixture
def lecturer(user):
    return user.activate()


def numbers_in(text):
    return re.findall(r"\d+", text)


def data(user):
    return user.session.workspace.instances[-1].data


def stop_of(tour, name):
    return [each.example.name for each in tour.stops].index(name)


def test_a_clicker_goes_through_steps_and_then_stops_with_an_honest_counter(lecturer, prompt):
    user, bar, index = lecturer, lecturer.window.example_bar, stop_of(LECTURES[1], "mwis-picks")
    user.window.open_tour(LECTURES[1], index)
    user.settle()
    counters, places = [], set()
    while user.session.visit.index == index:
        counters.append(bar.counter.text())
        places.add(bar.next.mapTo(user.window, bar.next.rect().center()).toTuple())
        user.press(Key.Key_PageDown)
    assert (len(counters), len(set(counters)), len(places)) == (4, 4, 1)
    user.press(Key.Key_PageUp)
    assert user.stage.timeline.place == (3, 0)
    field = user.window.workbench.controls.form.editors["alpha"].fields[1]
    field.setFocus()
    field.selectAll()
    user.press("3", Key.Key_PageDown)
    assert (user.session.visit.index, prompt.asked) == (index + 1, 0)
    assert user.session.workspace.settings(MWIS).alpha != (0, 3)
    user.press(Key.Key_PageUp)
    assert user.session.workspace.settings(MWIS).alpha == (0, 3)


def test_a_tour_has_a_list_of_stops_and_can_be_skipped_and_left(lecturer):
    user, window, index = lecturer, lecturer.window, stop_of(LECTURES[0], "hungarian-method")
    window.open_tour(LECTURES[0])
    user.settle()
    stops = window.sidebar.stops
    assert (stops.isVisible(), stops.count()) == (True, len(LECTURES[0].stops))
    stops.itemClicked.emit(stops.item(index))
    user.settle()
    assert user.stage.timeline.place[1] > 5
    window.example_bar.skip.click()
    user.settle()
    assert stops.currentRow() == user.session.visit.index == index + 1
    window.example_bar.exit.click()
    assert (user.session.visit, window.example_bar.isVisible(), window.workspace.study) == (None, False, "")


def test_the_right_arrow_reaches_the_last_stop_where_next_finishes_the_tour(lecturer):
    user, bar, last = lecturer, lecturer.window.example_bar, len(LECTURES[1].stops) - 1
    user.window.open_tour(LECTURES[1], last - 1)
    user.settle()
    user.press(Key.Key_Right, Key.Key_Right)
    assert (user.session.visit.index, bar.next.text()) == (last, "Finish")
    bar.next.click()
    assert user.session.visit is None


def test_full_screen_shows_the_figure_alone_and_keeps_the_clicker(lecturer):
    user, window = lecturer, lecturer.window
    window.open_tour(LECTURES[0], stop_of(LECTURES[0], "hungarian-method"))
    user.settle()
    panes = window.sidebar, window.workbench.side, window.workbench.tabs, window.example_bar, window.menuBar()
    user.press(Key.Key_F11, Key.Key_PageDown)
    assert (window.isFullScreen(), user.stage.timeline.place[0]) == (True, 1)
    assert not any(each.isVisible() for each in panes)
    (status := window.services.status).refresh()
    assert (status.isVisible(), numbers_in(status.words.text())[:3]) == (True, ["3", "14", "2"])
    user.press(Key.Key_Escape)
    assert all(each.isVisible() for each in panes[1:])


def test_the_first_screen_has_a_dozen_cards_that_the_keyboard_can_open(lecturer):
    user, page = lecturer, lecturer.window.workbench.start_page
    cards = [page.gallery.cards[each] for each in FEATURED]
    assert len(cards) == sum(card.isVisible() for card in page.gallery.cards.values()) == 12
    reached = []
    while user.window.focusWidget() is not cards[0]:
        user.press(Key.Key_Tab)
        reached.append(user.window.focusWidget().accessibleName())
    assert reached[:2] == [tour.title for tour in LECTURES]
    user.press(Key.Key_Down)
    below = user.window.focusWidget()
    assert (below.x(), below.y() > cards[0].y()) == (cards[0].x(), True)
    page.show_all.click()
    assert all(card.isVisible() for card in page.gallery.cards.values())
    user.press(Key.Key_Return)
    assert user.session.visit.example is below.example


def test_the_keys_come_back_after_an_edit_but_not_after_an_invalid_one(lecturer):
    user = lecturer
    user.example("step-and-project")
    field = user.window.workbench.controls.form.editors["rounds"].field
    field.setFocus()
    field.selectAll()
    user.press("x", Key.Key_Return)
    assert field.hasFocus()
    user.press(Key.Key_Backspace, "9", Key.Key_Return, Key.Key_Right, Key.Key_Right)
    assert user.stage.timeline.place[0] == 2


def test_a_matrix_that_is_typed_during_a_tour_pauses_it_and_is_kept(lecturer, prompt):
    user, bar = lecturer, lecturer.window.example_bar
    user.window.open_tour(LECTURES[0], 1)
    user.settle()
    user.menu("Type a matrix")
    user.press("7", Key.Key_Return)
    bar.resume.click()
    user.settle()
    assert (user.session.at_stop, user.session.visit.index) == (True, 1)
    bar.exit.click()
    assert (data(user).values[0, 0], prompt.asked) == (7, 0)


def test_a_matrix_is_typed_into_the_grid_and_undone(lecturer):
    user, area = lecturer, lecturer.window.workbench.typing
    user.menu("Type a matrix")
    user.press("9", Key.Key_Return, "1", "2", Key.Key_Tab, Key.Key_Delete, Key.Key_Right, "x", Key.Key_Return)
    assert data(user).values[0].tolist() == [9, 12, float("inf"), 6]
    assert "“x”" in area.error.text()
    assert user.stage.timeline.place[1] == 0
    area.sizes[1, 1].click()
    user.settle()
    assert data(user).shape == (4, 5)
    assert f"{optimum(data(user).values):.0f}" in numbers_in(user.headline)
    for _ in range(3):
        user.menu("Undo")
    assert [area.grid.item(1, across).text() for across in range(5)] == ["A", "9", "1", "3", "6"]


def test_two_pasted_words_open_in_the_edit_model(lecturer):
    user = lecturer
    QGuiApplication.clipboard().setText("kitten\nsitting")
    user.menu("Paste a table or sequences")
    assert (data(user).rows, user.session.workspace.settings(ALIGN).model) == (("kitten", "sitting"), "edit")
    user.press(*"sit", Key.Key_Return)
    assert data(user).rows == ("sit", "sitting")
    assert "SIT " in user.headline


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
    user.press(Key.Key_Delete)
    assert (data(user).labels, data(user).edge_count) == (tuple("BCDE"), 0)
    user.menu("Undo")
    assert data(user).edge_count == 4


@pytest.mark.parametrize("name", ["alignment-boundaries", "bounds-growth"])
def test_large_text_leaves_room_for_the_plot_and_cuts_no_control(user, name):
    try:
        for _ in range(5):
            user.menu("Larger text")
        user.example(name)
        user.qtbot.wait(20)
        assert user.window.appearance.shown_scale > 1.25
        assert (user.window.size().toTuple(), user.stage.figure.height() > 250) == ((1280, 720), True)
        side = user.window.workbench.side
        assert side.widget().width() <= side.viewport().width()
        texts = [
            *side.findChildren(QAbstractButton),
            *(each for each in side.findChildren(QLabel) if type(each) is QLabel and not each.wordWrap()),
        ]
        assert not [
            each.text() for each in texts if each.isVisible() and each.width() < each.sizeHint().width()
        ]
    finally:
        user.menu("Normal text")


def test_a_timeline_becomes_an_animation_and_a_plot_stands_alone(tmp_path, capsys):
    assert not main(["example", "mwis-picks", "--dpi", "40", "--plot", str(tmp_path / "picks.gif")])
    assert Image.open(tmp_path / "picks.gif").n_frames == 4
    alone = ["example", "mwis-boundaries", "--plot", str(tmp_path / "one.svg"), "--serif", "--only"]
    assert not main([*alone, "graph"])
    drawn = (tmp_path / "one.svg").read_text("utf-8")
    assert (drawn.count('id="axes_'), "STIXGeneral" in drawn) == (1, True)
    assert main([*alone, "nothing"]) == 1
    assert "Choose from pieces, graph" in capsys.readouterr().err


def test_precompiling_finds_its_examples_and_the_cache():
    assert precompile._stamp().parent.is_dir()
    assert {*precompile.LIKELIEST_FIRST} <= {each.name for each in EXAMPLES}
