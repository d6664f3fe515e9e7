"""Starting the window, and keeping Python from getting in its way."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from time import monotonic
from typing import NoReturn

from PySide6.QtCore import QObject, QSettings, QStandardPaths, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from ddad_gui.shell.desktop import ICON
from ddad_gui.shell.window import MainWindow
from ddad_gui.studies.precompile import start_precompiling
from ddad_gui.workspace.files import discard_drafts

_FULL_COLLECTION_SECONDS = 20
_PRECOMPILE_DELAY_MS = 300


class Collector(QObject):
    """Collects garbage on the window's thread only, since a QObject must not be finalised on a worker."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._jobs, self._ticks = window.services.jobs, 0
        self._last_busy: float | None = None
        gc.disable()
        timer = QTimer(self, interval=40)
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        """A full collection takes several frames, so it waits until nothing has happened for a while."""
        self._ticks += 1
        if self._jobs.running:
            self._last_busy = monotonic()
        if self._last_busy and monotonic() - self._last_busy > _FULL_COLLECTION_SECONDS:
            self._last_busy = None
            gc.collect()
        else:
            gc.collect(0 if self._ticks % 3 else 1)


class Precompiler(QObject):
    """Holds the process that compiles ahead. It starts once the window is up, and is killed with it."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        QTimer.singleShot(_PRECOMPILE_DELAY_MS, self, self._begin)

    def _begin(self) -> None:
        self.process = start_precompiling()
        application = QApplication.instance()
        assert application
        application.aboutToQuit.connect(self.process.kill)


def start(paths: Sequence[str]) -> MainWindow:
    application = QApplication(["DDAD"])
    application.setApplicationName("DDAD")
    application.setDesktopFileName("ddad")
    application.setWindowIcon(QIcon(str(ICON)))
    application.setStyle("Fusion")
    # By default a worker in pure Python keeps the window waiting 5 ms for each of its many calls.
    sys.setswitchinterval(0.0005)
    data = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    window = MainWindow(QSettings("DDAD", "DDAD"), data / "recovery")
    Collector(window)
    Precompiler(window)
    sys.excepthook = lambda _, error, __: window.services.problems.report(error)
    window.show()
    window.opener.open_paths([Path(path) for path in paths])
    return window


def launch(paths: Sequence[str]) -> NoReturn:
    window = start(paths)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    status = QApplication.exec()
    discard_drafts()
    # Python's own exit would wait for a compiler or a solver that cannot be interrupted.
    os._exit(status)
