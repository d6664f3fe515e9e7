"""A user's own algorithm in the window."""

import json
import re

import pytest
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QMessageBox, QPushButton

from ddad_gui.figure.theme import LIGHT, Role
from ddad_gui.panels.block_views import Inspection
from ddad_gui.shell.consent import TrustDialog
from ddad_gui.studies.blocks import SourceLine
from ddad_gui.studies.own import script as scripts
from ddad_gui.studies.own.settings import EXPLORE
from tests.ddad_gui.helpers import write_graph

Answer = QMessageBox.StandardButton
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


def regions(user):
    """The number of outcomes that the headline counts."""
    found = re.search(r"(\d+) (region|piece)", user.headline)
    return found and int(found[1])


def retype(user, old, new):
    """Replace a text in the editor, as typing does, and wait for the pause that follows."""
    code = user.window.editor.code
    code.moveCursor(QTextCursor.MoveOperation.Start)
    assert code.find(old)
    code.insertPlainText(new)
    user.settle()


def test_saving_elsewhere_redraws_and_an_error_is_marked_on_its_line(user, files):
    user.open(*files)
    editor = user.window.editor
    assert (regions(user), editor.isVisible(), editor.code.text) == (6, True, STEPS)
    save(user, files[0], STEPS.replace("x > limit", "x > limt"), lambda: editor.error.messages)
    assert ("NameError" in editor.error.messages[0], editor.code.marks) == (True, {3: Role.BAD})
    assert user.stage.figure.prepared
    save(user, files[0], STEPS + "(", lambda: editor.code.marks == {6: Role.BAD})
    save(user, files[0], STEPS.replace("y > 0.25", "0"), lambda: regions(user) == 3)
    assert not any([editor.error.messages, editor.code.marks, user.problems, user.session.unsaved])


def test_typing_redraws_is_undone_and_reaches_the_file_only_on_save(user, files):
    files[0].write_bytes(STEPS.replace("\n", "\r\n").encode())
    user.open(*files)
    editor = user.window.editor
    retype(user, "y > 0.25", "(")
    assert (regions(user), list(editor.code.marks.values())) == (6, [Role.BAD])
    user.window.presenter.resume()
    user.settle()
    assert "SyntaxError" in editor.error.messages[0]  # The old figure does not pass for the new code's.
    retype(user, "(, z >", "0, z >")
    assert (regions(user), editor.code.marks, files[0].read_text()) == (3, {}, STEPS)
    for _ in range(2):
        user.menu("Undo")
    assert (regions(user), editor.code.text, editor.code.marks) == (6, STEPS, {})
    retype(user, "y > 0.25", "0")
    editor.save.click()
    user.settle()
    assert files[0].read_bytes() == STEPS.replace("y > 0.25", "0").replace("\n", "\r\n").encode()
    assert not user.session.unsaved


def test_a_change_on_disk_loses_neither_text(user, files, prompt):
    user.open(*files)
    retype(user, "y > 0.25", "0")
    typed, theirs, banner = user.window.editor.code.text, STEPS + "# theirs\n", user.window.about_files
    save(user, files[0], theirs, lambda: banner.messages)
    prompt.answer = Answer.Cancel
    user.window.editor.save.click()
    user.settle()
    assert (user.window.editor.code.text, files[0].read_text(), prompt.asked) == (typed, theirs, 1)
    press(banner, "Use the file")
    user.settle()
    assert (user.window.editor.code.text, regions(user), banner.messages) == (theirs, 6, [])
    user.menu("Undo")
    assert user.window.editor.code.text == typed


def test_quitting_offers_to_save_code_that_does_not_even_run(user, files, prompt):
    user.open(*files)
    retype(user, "return sum(outcome)", "return sum(")
    prompt.answer = Answer.Save
    user.window.close()
    user.qtbot.waitUntil(lambda: not user.window.isVisible())
    assert (files[0].read_text().endswith("return sum(\n"), prompt.asked) == (True, 1)


def test_code_typed_into_an_example_outlasts_leaving_it_and_a_crash(launch, prompt):
    crashed = launch()
    crashed.example("knapsack")
    retype(crashed, "def run", "def (mine")
    crashed.window.guide.close()
    crashed.window.recovery.autosave()
    crashed.example("knapsack")
    assert "def (mine" in crashed.window.editor.code.text
    for copy in crashed.window.recovery.copies.values():
        copy.lock.unlock()
    user = launch()
    press(user.window.recovered, "Recover")
    user.settle()
    # The script is trusted here, but the edits of it are not.
    dialog = user.window.findChild(TrustDialog)
    assert ("def (mine" in dialog.code.text, user.window.editor.error.messages) == (True, ())
    press(dialog, "Run it")
    user.settle()
    assert "def (mine" in user.window.editor.code.text
    assert "SyntaxError" in user.window.editor.error.messages[0]


def test_a_file_with_an_error_opens_in_the_editor_to_be_mended(user, files):
    files[0].write_text(STEPS + "oops(")
    user.open(*files)
    assert user.window.editor.code.marks == {6: Role.BAD}
    retype(user, "oops(", "")
    assert regions(user) == 6


def test_the_line_that_the_inspector_names_is_shown_in_its_module_which_can_be_edited(user, files):
    (helper := files[0].with_name("my_limits.py")).write_text("def over(y):\n    return y > 0.25\n")
    files[0].write_text("from my_limits import over\n" + STEPS.replace("y > 0.25", "over(y)"))
    user.open(*files)
    editor = user.window.editor
    user.window.workbench.inspector.show_blocks(Inspection.of([SourceLine(str(helper), 2, "")], LIGHT))
    assert (editor.file, editor.code.marks) == (str(helper), {2: Role.SELECTED})
    retype(user, "y > 0.25", "False")
    assert (regions(user), "0.25" in helper.read_text()) == (3, True)


def test_a_module_beside_it_is_followed_too(user, files):
    helper = files[0].with_name("my_limits.py")
    helper.write_text("def over(y):\n    return y > 0.25\n")
    files[0].write_text("from my_limits import over\n" + STEPS.replace("y > 0.25", "over(y)"))
    user.open(*files)
    save(user, helper, "def over(y):\n    return False\n", lambda: regions(user) == 3)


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
    user.menu("Save")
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
    assert regions(user) == 6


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
    assert re.search(r"utility\D*12\b", user.headline)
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
    user.menu("Cancel")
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
    user.menu("Save")
    constants.write_text("LIMIT = 2\n")
    monkeypatch.setattr(scripts, "_agreed", set())
    user = launch()
    user.open(tmp_path / "mine.ddad")
    dialog = user.window.findChild(TrustDialog)
    assert "LIMIT = 0.25" in dialog.code.toPlainText()
    press(dialog, "Run it")
    user.settle()
    assert regions(user) == 6
    assert "constants.py" in user.window.about_files.messages[0]
    press(user.window.about_files, "Use the file")
    user.qtbot.waitUntil(lambda: regions(user) == 3, timeout=30_000)
    assert not user.window.about_files.messages
    save(user, constants, "LIMIT = 0.5\n", lambda: regions(user) == 6)
