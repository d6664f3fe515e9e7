"""A user's own algorithm in the window."""

import json

import pytest
from PySide6.QtWidgets import QPushButton

from ddad_gui.shell.algorithms import TrustDialog
from ddad_gui.studies.own import script as scripts
from ddad_gui.studies.own.settings import EXPLORE
from tests.ddad_gui.helpers import write_graph

STEPS = """\
PARAMETERS = {"x": (0, 1), "y": (0, 1), "z": (0, 1)}
def run(limits, x, y, z):
    return sum(x > limit for limit in limits), y > 0.25, z > 0.75
def utility(limits, outcome):
    return sum(outcome)
"""


@pytest.fixture
def files(tmp_path):
    (tmp_path / "mine.py").write_text(STEPS)
    (tmp_path / "limits.json").write_text(json.dumps([0.2, 0.6]))
    return tmp_path / "mine.py", tmp_path / "limits.json"


def press(parent, text):
    next(
        each for each in parent.findChildren(QPushButton) if each.text() == text and each.isVisible()
    ).click()


def save(user, path, text, until):
    path.write_text(text)
    user.qtbot.waitUntil(lambda: bool(until()), timeout=30_000)
    user.settle()


def test_saving_redraws_and_an_error_keeps_the_last_figure(user, files):
    user.open(*files)
    assert "6 regions" in user.headline
    save(user, files[0], STEPS.replace("y > 0.25", "0"), lambda: "3 regions" in user.headline)
    save(user, files[0], STEPS.replace("x > limit", "x > limt"), lambda: user.stage.fault.messages)
    assert "mine.py, line 3: NameError" in user.stage.fault.messages[0]
    assert user.stage.figure.prepared
    save(user, files[0], STEPS + "(", lambda: user.problems)
    assert "line 6: SyntaxError" in user.problems[0]
    save(user, files[0], STEPS, lambda: "6 regions" in user.headline)
    assert not user.problems + list(user.stage.fault.messages)


def test_a_module_beside_it_is_followed_too(user, files):
    helper = files[0].with_name("my_limits.py")
    helper.write_text("def over(y):\n    return y > 0.25\n")
    files[0].write_text("from my_limits import over\n" + STEPS.replace("y > 0.25", "over(y)"))
    user.open(*files)
    save(user, helper, "def over(y):\n    return False\n", lambda: "3 regions" in user.headline)


def test_the_user_picks_two_parameters_and_fixes_the_rest(user, files):
    user.open(*files)
    form = user.window.workbench.controls.form
    rows = form.editors["parameters"]
    rows.ticks[2].click()
    assert form.has_errors
    assert not rows.ticks[2].isChecked()
    rows.ticks[1].click()
    user.settle()
    assert "3 pieces as x varies" in user.headline
    user.type(rows.fields[0]["high"], "0.5")
    user.type(rows.fields[2]["value"], "1")
    assert "2 pieces as x varies; the best utility is 3" in user.headline


def test_a_folder_runs_no_code(user, tmp_path):
    (folder := tmp_path / "graphs").mkdir()
    write_graph(folder / "one.col")
    (folder / "trap.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    user.open(folder)
    assert (user.window.workspace.study, user.problems, (tmp_path / "ran").exists()) == ("mwis", [], False)


def test_a_project_shows_its_code_and_asks(launch, user, files, tmp_path, monkeypatch):
    mark = tmp_path / "ran"
    files[0].write_text(STEPS + f"open({str(mark)!r}, 'w')\n")
    user.open(*files)
    user.answer_with(tmp_path / "mine.ddad")
    user.menu("Save project")
    user = launch()
    for path in mark, *files:
        path.unlink()
    monkeypatch.setattr(scripts, "_agreed", set())
    user.open(tmp_path / "mine.ddad")
    dialog = user.window.findChild(TrustDialog)
    assert STEPS in dialog.code.toPlainText()
    dialog.reject()
    for study in "explore-tune", "proof", "curve", "explore":
        user.show(study)
        assert user.stage.frame is None
    assert not mark.exists()
    press(user.window.about_code, "Show the code…")
    press(user.window.findChildren(TrustDialog)[-1], "Run it")
    user.settle()
    assert "6 regions" in user.headline


def test_the_starter_is_exact_and_can_be_tuned(user, tmp_path):
    user.answer_with(tmp_path / "new.py")
    user.menu("New algorithm")
    assert user.stage.frame.answer.result.partition.exact
    for study in "explore-tune", "proof", "curve":
        user.show(study)
        assert user.headline
        assert user.stage.frame.answer.study.name == study


def test_an_algorithm_takes_the_graphs_that_are_open(user, tmp_path):
    user.open(write_graph(tmp_path / "one.col"))
    (tmp_path / "heavy.py").write_text(
        'PARAMETERS = {"least": (0.5, 40)}\nutility = lambda graph, count: count\n'
        'run = lambda graph, least: sum(weight > least for _, weight in graph.nodes(data="weight"))\n'
    )
    user.open(tmp_path / "heavy.py")
    assert "the best utility is 12" in user.headline
    user.open(write_graph(tmp_path / "two.col", seed=1))
    assert (user.window.workspace.study, user.window.workspace.settings(EXPLORE).reads) == (
        "explore",
        "graph",
    )


def test_stop_ends_an_endless_loop(user, files):
    files[0].write_text(STEPS.replace("    return sum(x", "    while True: pass\n    return sum(x"))
    user.window.opener.open_paths(files)
    user.qtbot.waitUntil(lambda: bool(user.window.workspace.instances), timeout=30_000)
    user.qtbot.wait(300)
    user.menu("Stop the work")
    user.qtbot.waitUntil(lambda: not user.window.services.jobs.running, timeout=10_000)
    assert user.window.stopped.messages


def test_a_project_holds_its_modules_and_offers_files_that_differ(launch, user, files, tmp_path, monkeypatch):
    constants = tmp_path / "constants.py"
    constants.write_text("LIMIT = 0.25\n")
    files[0].write_text(
        STEPS.replace("    return sum(x", "    from constants import LIMIT\n    return sum(x")
    )
    files[0].write_text(files[0].read_text().replace("0.25", "LIMIT"))
    user.open(*files)
    user.answer_with(tmp_path / "mine.ddad")
    user.menu("Save project")
    constants.write_text("LIMIT = 2\n")
    monkeypatch.setattr(scripts, "_agreed", set())
    user = launch()
    user.open(tmp_path / "mine.ddad")
    dialog = user.window.findChild(TrustDialog)
    assert "LIMIT = 0.25" in dialog.code.toPlainText()
    press(dialog, "Run it")
    user.settle()
    assert "6 regions" in user.headline
    assert "constants.py" in user.window.about_code.messages[0]
    press(user.window.about_code, "Use the file")
    user.qtbot.waitUntil(lambda: "3 regions" in user.headline, timeout=30_000)
    assert not user.window.about_code.messages
    save(user, constants, "LIMIT = 0.5\n", lambda: "6 regions" in user.headline)
