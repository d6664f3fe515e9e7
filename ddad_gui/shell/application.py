"""Starting the application, and managing memory and compilation in the background."""

import ctypes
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

_IDLE_SECONDS, _FULL_COLLECTION_SECONDS = 20, 300
_TICK_MS, _TICKS_PER_TRIM = 40, 50
_M_ARENA_MAX = -8
_PRECOMPILE_DELAY_MS = 300


def _glibc_with_one_heap() -> ctypes.CDLL | None:
    """Make all threads share one heap, and return the C library, if that is glibc.

    It would give each thread a heap that never shrinks back, and each job is a new thread.
    """
    if sys.platform != "linux" or not hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        return None
    library.mallopt(_M_ARENA_MAX, 1)
    return library


class Collector(QObject):
    """Collects garbage on the GUI thread only, since a QObject must not be finalised on a worker."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._jobs, self._ticks = window.services.jobs, 0
        self._last_busy: float | None = None
        """When a job last ran, if one has since the last full collection."""
        self._last_full = monotonic()
        self._glibc = _glibc_with_one_heap()
        gc.disable()
        timer = QTimer(self, interval=_TICK_MS)
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        """Collect young garbage. A full collection takes several frames, so it waits for a pause."""
        self._ticks, now = self._ticks + 1, monotonic()
        if self._jobs.running:
            self._last_busy = now
        idle = 0 if self._last_busy is None else now - self._last_busy
        if full := idle > (0 if now - self._last_full > _FULL_COLLECTION_SECONDS else _IDLE_SECONDS):
            self._last_busy, self._last_full = None, now
        gc.collect(2 if full else 0 if self._ticks % 3 else 1)
        if self._glibc and (full or (self._last_busy and self._ticks % _TICKS_PER_TRIM == 0)):
            self._glibc.malloc_trim(0)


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
    """Create the application and its window, and begin to open the paths."""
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
    """Run the application until it quits."""
    window = start(paths)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    status = QApplication.exec()
    discard_drafts()
    # Python's own exit would wait for a compiler or a solver that cannot be interrupted.
    os._exit(status)
