import threading

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMessageBox

from ddad_gui.shell.window import MainWindow
from tests.ddad_gui.helpers import User


@pytest.fixture
def prompt(monkeypatch):
    """Answers the question about unsaved work, and counts how often it is asked."""

    class Prompt:
        answer, asked = QMessageBox.StandardButton.Discard, 0

    def ask(*_):
        Prompt.asked += 1
        return Prompt.answer

    monkeypatch.setattr(QMessageBox, "warning", ask)
    return Prompt


@pytest.fixture
def launch(qtbot, tmp_path, prompt):
    """Opens windows that share their preferences. It fails the test on a hidden error or a leaked thread."""
    windows = []

    def open_window():
        preferences = QSettings(str(tmp_path / "preferences.ini"), QSettings.Format.IniFormat)
        windows.append(window := MainWindow(preferences, tmp_path / "recovery"))
        window.resize(1280, 720)
        window.show()
        return User(window, qtbot)

    yield open_window
    prompt.answer = QMessageBox.StandardButton.Discard
    unexpected = [
        window.services.problems.messages for window in windows if window.services.problems.unexpected
    ]
    for window in windows:
        window.close()
    qtbot.waitUntil(
        lambda: not any(each.name.startswith("ddad") for each in threading.enumerate()), timeout=60_000
    )
    for window in windows:
        window.deleteLater()
    assert not unexpected, "\n".join(unexpected[0])


@pytest.fixture
def user(launch):
    return launch()
