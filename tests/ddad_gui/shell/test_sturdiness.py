import gc

import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication

from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.studies.running import Answer
from ddad_gui.workspace import project
from ddad_gui.workspace.state import Workspace
from tests.ddad_gui.monkey import Monkey


def held(user):
    """The widgets and results that outlive the work that made them."""
    user.menu("New project")
    user.qtbot.waitUntil(lambda: not user.window.services.jobs.running, timeout=100_000)
    user.window.recovery.autosave()  # It lets go of the last project only now.
    user.session.changed_examples.clear()  # An example keeps its edits and their history on purpose.
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    results = sum(type(each) in (Answer, Workspace) for each in gc.get_objects())
    return len(QApplication.allWidgets()), results


@pytest.mark.timeout(240)
def test_random_actions_raise_nothing_and_leak_nothing(user, tmp_path):
    """The fixture adds that no unexpected error was shown, and that closing mid-job leaks no thread."""
    monkey, levels = Monkey(user.window, tmp_path, seed=1), []
    for _ in range(4):
        levels.append(held(user))
        for _ in range(150):
            monkey.act()
        project.save(user.session.workspace, tmp_path / "work.ddad")
        assert project.load(tmp_path / "work.ddad", STUDIES).pages == user.session.workspace.pages
    user.window.opener.open_paths(monkey.files)
    assert user.window.close()
    assert monkey.stale == []
    (widgets, results), (later_widgets, later_results) = levels[1], levels[-1]
    assert later_widgets < widgets + 300  # The panel that was last on show makes up to 200 of a difference.
    assert later_results < results + 10
