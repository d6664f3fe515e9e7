"""The frame's promises, on a study whose runs the test holds up and lets go."""

import threading
from dataclasses import dataclass, field

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from ddad_gui.figure.marks import Points
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from ddad_gui.shell import jobs
from ddad_gui.studies import catalogue
from ddad_gui.studies.blocks import Note
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.studies.study import Behaviour, Chart, Study
from ddad_gui.workspace.settings import setting
from engine.errors import InputError


@dataclass(frozen=True)
class Settings:
    value: float = setting(1.0, "Value", "A number.", minimum=0)


@dataclass(frozen=True)
class View:
    step: int = -1
    cursor: float = 0


@dataclass
class Script:
    held: dict = field(default_factory=dict)
    runs: list = field(default_factory=list)
    threads: set = field(default_factory=set)
    bases: int = 0

    def run(self, request, work, cache):
        value = request.settings.value
        self.runs.append(value)
        self.threads.add(threading.current_thread())
        if value == 13:
            raise InputError("Thirteen is refused.")
        if value == 666:
            raise ZeroDivisionError("a bug")
        if gate := self.held.get(value):
            work.partial(lambda: -value)
            gate.wait(20)
        return value

    def base(self, scene):
        self.bases += 1
        self.threads.add(threading.current_thread())
        plot = Plot("plot", {"dot": Points([5], [5])}, PlotAxis("x", (0, 10)), PlotAxis("y", (0, 10)))
        return Figure([plot], f"{scene.result:g}")


@pytest.fixture
def script(monkeypatch, user):
    script = Script()
    chart = Chart(
        "main",
        "Main",
        script.base,
        hover=lambda scene, pointer: f"<b>{pointer.x:.0f}",
        click=lambda scene, pointer: scene.set_view(cursor=round(pointer.x)),
        grab=lambda scene, pointer: (
            (lambda to: scene.set_settings(value=round(to.x))) if pointer.y > 8 else None
        ),
        steps=lambda scene: 10,
    )
    behaviour = Behaviour(script.run, [chart], lambda scene: [Note(str(scene.view.cursor))], str, vars)
    monkeypatch.setitem(
        STUDIES,
        "toy",
        Study("toy", Settings, View, subject="Toy", help="", panel="Matching"),
    )
    monkeypatch.setitem(catalogue._LOADERS, STUDIES["toy"], lambda: behaviour)
    monkeypatch.setattr(jobs, "_FIRST_PARTIAL_SECONDS", 0)
    user.show("toy")
    yield script
    for gate in script.held.values():
        gate.set()
    user.session.begin(type(user.session.workspace)(), None)


def ask(user, value):
    user.window.apply(lambda workspace: workspace.with_settings(STUDIES["toy"], value=value))


def view(user):
    return user.session.workspace.view(STUDIES["toy"])


def test_work_stays_off_the_windows_thread(script):
    assert script.threads
    assert threading.main_thread() not in script.threads


def test_two_jobs_never_import_their_studies_at_once(user, script, qtbot, monkeypatch):
    behaviour, loads, gate = catalogue.behaviour_of(STUDIES["toy"]), [], threading.Event()

    def load():
        loads.append(gate.is_set())
        gate.wait(20)
        return behaviour

    monkeypatch.setitem(catalogue._LOADERS, STUDIES["toy"], load)
    ask(user, 2)
    qtbot.waitUntil(lambda: bool(loads))
    ask(user, 3)
    qtbot.wait(100)
    gate.set()
    user.settle()
    assert (loads.count(False), user.headline) == (1, "3")


def test_an_empty_stage_says_that_the_compiler_is_why_it_waits(user, script, qtbot, monkeypatch):
    from numba.core.event import trigger_event

    monkeypatch.setattr(jobs, "_FIRST_PARTIAL_SECONDS", 100)
    ask(user, 13)  # The refusal empties the stage.
    user.settle()
    script.held[2] = threading.Event()
    ask(user, 2)
    qtbot.waitUntil(lambda: 2 in script.runs)
    with trigger_event("numba:compile"):
        qtbot.waitUntil(lambda: "Compiling" in user.stage.message.text())
    qtbot.waitUntil(lambda: "Compiling" not in user.window.services.status.words.text())


def test_a_result_that_is_overtaken_never_shows(user, script, qtbot):
    script.held[2] = threading.Event()
    ask(user, 2)
    qtbot.waitUntil(lambda: 2 in script.runs)
    ask(user, 3)
    user.settle()
    script.held[2].set()
    qtbot.waitUntil(lambda: not user.window.services.jobs.running)
    assert user.headline == "3"


def test_a_drag_lets_a_slow_run_reach_its_first_picture_and_then_takes_the_latest_value(
    user, script, qtbot, monkeypatch
):
    monkeypatch.setattr(jobs, "_FIRST_PARTIAL_SECONDS", 100)
    script.held[2], drag = threading.Event(), object()
    for value in 2, 3, 4:
        user.window.apply(
            lambda workspace, value=value: workspace.with_settings(STUDIES["toy"], value=value), drag
        )
        qtbot.wait(130)
    script.held[2].set()
    user.settle()
    assert (script.runs, user.headline) == ([1, 2, 4], "4")


def test_cancel_keeps_the_result_so_far_and_resume_finishes(user, script, qtbot):
    script.held[2] = threading.Event()
    ask(user, 2)
    qtbot.waitUntil(lambda: user.headline == "-2" and user.window.services.status.cancel.isVisible())
    user.window.services.status.cancel.click()
    user.settle()
    script.held[2].set()
    qtbot.waitUntil(lambda: not user.window.services.jobs.running)
    assert user.headline == "-2"
    user.window.stopped.buttons[0].click()
    user.settle()
    assert user.headline == "2"


def test_undo_and_a_change_of_view_compute_nothing(user, script):
    QTest.mouseClick(
        user.stage.figure.viewport(), Qt.MouseButton.LeftButton, pos=user.place("plot", 0.7, 0.5)
    )
    user.settle()
    assert (view(user).cursor, user.window.workbench.inspector.views[0].text.text(), script.bases) == (
        7,
        "7",
        1,
    )
    ask(user, 2)
    user.settle()
    user.menu("Undo")
    assert (user.headline, script.runs) == ("1", [1, 2])


def test_a_drag_ends_where_the_pointer_did_and_is_one_undo(user, script):
    user.drag(user.place("plot", 0.2, 0.9), user.place("plot", 0.9, 0.9))
    assert user.headline == "9"
    user.menu("Undo")
    assert user.headline == "1"


def test_pan_zoom_and_reset(user, script):
    figure = user.stage.figure
    user.drag(user.place("plot", 0.5, 0.5), user.place("plot", 0.3, 0.5))
    assert figure.zoom["plot"] == pytest.approx((2, 12, 0, 10), abs=0.05)
    QTest.keyClick(figure, Qt.Key.Key_Plus)
    assert figure.zoom["plot"] == pytest.approx((3, 11, 1, 9), abs=0.05)
    QTest.mouseDClick(figure.viewport(), Qt.MouseButton.LeftButton, pos=user.place("plot", 0.5, 0.5))
    assert not figure.zoom


def test_the_keyboard_points_clicks_and_steps(user, script):
    figure = user.stage.figure
    for _ in range(18):
        QTest.keyClick(figure, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert (figure.tip.text(), figure.tip.textFormat()) == ("<b>7", Qt.TextFormat.PlainText)
    QTest.keyClick(figure, Qt.Key.Key_Return)
    for key in (Qt.Key.Key_Home, Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Left):
        QTest.keyClick(figure, key)
    user.settle()
    assert view(user) == View(step=2, cursor=7)


def test_play_runs_from_the_start_to_the_end(user, script, qtbot):
    timeline = user.stage.timeline
    timeline.speed.setCurrentIndex(timeline.speed.count() - 1)
    timeline.play.click()
    assert view(user).step == 0
    qtbot.waitUntil(lambda: not timeline.playing)
    assert view(user).step == -1


def test_a_refused_value_is_explained_beside_its_control_and_changes_nothing(user, script):
    form = user.window.workbench.controls.form
    for text, cause in (("-1", "at least 0"), ("0,5", "point for decimals")):
        user.type(form.editors["value"].field, text)
        assert any(cause in each.text() and each.isVisible() for each in form.findChildren(QLabel))
    assert user.headline == "1"
    user.type(form.editors["value"].field, "4")
    assert (user.headline, form.has_errors) == ("4", False)


def test_a_refusal_replaces_the_figure(user, script):
    ask(user, 13)
    user.settle()
    assert (user.stage.message.text(), user.window.exports()) == ("Thirteen is refused.", None)


def test_an_unexpected_error_gives_a_report_and_the_app_goes_on(user, script):
    ask(user, 666)
    user.settle()
    problems = user.window.services.problems
    problems.buttons[0].click()
    assert "ZeroDivisionError: a bug" in QGuiApplication.clipboard().text()
    problems.unexpected -= 1
    ask(user, 5)
    user.settle()
    assert user.headline == "5"
