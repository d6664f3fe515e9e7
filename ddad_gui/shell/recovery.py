"""A spare copy of unsaved work, offered again after a crash."""

import secrets
from functools import partial
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QDir, QLockFile, QObject, QTimer

from ddad_gui.panels.banner import Banner
from ddad_gui.panels.widgets import button
from ddad_gui.shell.jobs import Job, cancel
from ddad_gui.shell.projects import SUFFIX, Projects, read_project, write_project
from ddad_gui.shell.services import Services
from ddad_gui.workspace.state import Workspace

_PAUSE_MS = 5000
_TIME_SHARE = 0.05


def _lock_of(copy: Path) -> QLockFile:
    """A running window holds the lock of its copy. Qt frees the lock of a process that has died."""
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


class Recovery(QObject):
    def __init__(self, services: Services, projects: Projects, banner: Banner, folder: Path) -> None:
        super().__init__(services.window)
        self._services, self._projects, self._banner = services, projects, banner
        self._copy = folder / f"{secrets.token_hex(6)}{SUFFIX}"
        self._lock = _lock_of(self._copy)
        self._copied: Workspace | None = None
        self._job: Job | None = None
        self._timer = QTimer(self, interval=_PAUSE_MS)
        self._timer.timeout.connect(self.keep_copy)
        self._timer.start()
        self._offer()

    def keep_copy(self) -> None:
        session, started = self._services.session, monotonic()
        workspace = session.workspace
        if self._job or workspace is self._copied:
            return
        self._copied = workspace
        if not session.unsaved:
            self._copy.unlink(missing_ok=True)
            return

        def kept(_: None) -> None:
            self._job = None
            self._timer.setInterval(max(_PAUSE_MS, round(1000 * (monotonic() - started) / _TIME_SHARE)))

        def failed(error: Exception) -> None:
            self._timer.stop()
            self._banner.say(
                [f"Your work could not be recovered after a crash, since its spare copy failed: {error}"]
            )

        if not self._lock.isLocked():
            QDir().mkpath(str(self._copy.parent))
            self._lock.tryLock(0)
        self._job = self._services.jobs.start(
            partial(write_project, workspace, self._copy), kept, failed=failed
        )

    def close(self) -> None:
        self._timer.stop()
        cancel(self._job)
        self._copy.unlink(missing_ok=True)
        self._lock.unlock()

    def _offer(self) -> None:
        for orphan in sorted(self._copy.parent.glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
            lock = _lock_of(orphan)
            if orphan != self._copy and lock.tryLock(0):
                lock.unlock()
                self._banner.say(
                    ["DDAD did not close properly, and there is unsaved work from then."],
                    button("Recover", "Open that work.", partial(self._recover, orphan), "primary"),
                    button("Discard", "Delete that work for good.", partial(self._discard, orphan)),
                )
                return
        self._banner.say(())

    def _recover(self, orphan: Path) -> None:
        def adopt() -> None:
            # It is still unsaved, and its copy is now this window's.
            self._services.session.mark_saved(Workspace(), None)
            self._lock.tryLock(0)
            orphan.replace(self._copy)
            self._offer()

        def arrive(workspace: Workspace) -> None:
            self._projects.replace_with(workspace, None, adopt)

        self._services.jobs.start(partial(read_project, orphan), arrive, "Recovering")

    def _discard(self, orphan: Path) -> None:
        orphan.unlink(missing_ok=True)
        self._offer()
