"""The window loses no file: not by quitting, not to another window, and not to an export."""

from threading import Event

import pytest
from PySide6.QtWidgets import QMessageBox

from ddad_gui.figure.page import PageSetup
from ddad_gui.studies import exporting
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.workspace import project
from ddad_gui.workspace.autosave import Autosave
from ddad_gui.workspace.state import Workspace
from engine.work import INLINE
from tests.ddad_gui.helpers import costs, write_costs


def hold_back(monkeypatch, module, name):
    """Makes a writer wait for the event that is returned."""
    go, write = Event(), getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: go.wait(20) and write(*arguments))
    return go


def names_in(path):
    return [each.name for each in project.load(path, STUDIES).instances]


@pytest.mark.parametrize("exported", [False, True])
def test_quitting_waits_for_the_file(user, tmp_path, monkeypatch, prompt, exported):
    user.open(write_costs(tmp_path / "costs.csv"))
    go = hold_back(monkeypatch, *((exporting, "write_figure") if exported else (project, "save")))
    user.answer_with(target := tmp_path / ("figure.pdf" if exported else "work.ddad"))
    user.window.exports().figure(PageSetup(), "pdf") if exported else user.window.projects.save()
    user.window.close()
    assert user.window.isVisible()
    go.set()
    user.qtbot.waitUntil(lambda: not user.window.isVisible(), timeout=30_000)
    assert (target.stat().st_size > 500, prompt.asked) == (True, 0)


@pytest.mark.parametrize("stopped", [False, True])
def test_a_save_that_does_not_finish_keeps_the_window_open_and_says_so(user, tmp_path, monkeypatch, stopped):
    user.open(write_costs(tmp_path / "costs.csv"))
    go = hold_back(monkeypatch, project, "save")
    user.answer_with(tmp_path / ("work.ddad" if stopped else "absent/work.ddad"))
    user.window.projects.save()
    user.window.close()
    if stopped:
        user.menu("Cancel")
    go.set()
    user.settle()
    assert user.window.isVisible()
    assert ("cancelled" if stopped else "could not be written") in user.problems[0]


@pytest.mark.parametrize("choice", ["Cancel", "Overwrite", "Save as…"])
def test_a_project_that_changed_on_disk_is_asked_about(launch, tmp_path, choice):
    path, other = tmp_path / "work.ddad", tmp_path / "other.ddad"
    project.save(Workspace(), path)
    first, second = launch(), launch()
    for user in first, second:
        user.open(path)
    for user, name in (first, "a"), (first, "b"), (second, "c"):
        user.session.add([costs(name=name)])
        user.menu("Save")
    assert (names_in(path), first.window.findChild(QMessageBox)) == (["a", "b"], None)
    second.answer_with(other)
    [button] = [each for each in second.window.findChild(QMessageBox).buttons() if choice in each.text()]
    button.click()
    second.settle()
    assert names_in(path) == (["c"] if choice == "Overwrite" else ["a", "b"])
    assert (other.exists(), bool(second.session.unsaved)) == (choice == "Save as…", choice == "Cancel")


@pytest.mark.parametrize("action", ["Export data", "Save"])
def test_an_open_file_is_not_written_over(user, tmp_path, action):
    user.open(path := write_costs(tmp_path / "costs.csv"))
    before = path.read_bytes()
    user.answer_with(path)
    user.menu(action)
    assert (path.read_bytes(), "one of the inputs" in user.problems[0]) == (before, True)


def test_an_autosave_writes_each_instance_once(tmp_path):
    def stored():
        return {(path.name, path.stat().st_mtime_ns) for path in tmp_path.rglob("*.npy")}

    copy, workspace = Autosave(tmp_path / "copy.ddad"), Workspace().adding([costs(0), costs(1)])
    copy.write(workspace, INLINE)
    before, changed = stored(), workspace.removing({1}).adding([costs(2)])
    copy.write(changed, INLINE)
    assert (len(stored() & before), len(stored())) == (1, 2)
    read = Autosave(copy.path).read(STUDIES, INLINE)
    assert [each.data.digest for each in read.instances] == [each.data.digest for each in changed.instances]
