"""A spare copy of unsaved work, offered again after a crash."""

import secrets
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDir, QLockFile, QObject, QTimer

from ddad_gui.panels.banner import Banner
from ddad_gui.panels.widgets import button
from ddad_gui.shell.jobs import Job, cancel
from ddad_gui.shell.projects import SUFFIX, Projects
from ddad_gui.shell.services import Services
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.workspace.autosave import Autosave
from ddad_gui.workspace.files import sweep_drafts
from ddad_gui.workspace.state import Workspace

_PAUSE_MS = 3000


def _lock_of(copy: Autosave) -> QLockFile:
    """A running window holds the lock of its copy. Qt frees the lock of a process that has died."""
    lock = QLockFile(str(copy.path.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


class Recovery(QObject):
    def __init__(self, services: Services, projects: Projects, banner: Banner, folder: Path) -> None:
        super().__init__(services.window)
        self._services, self._projects, self._banner, self._folder = services, projects, banner, folder
        self._copy = Autosave(folder / f"{secrets.token_hex(6)}{SUFFIX}")
        self._lock = _lock_of(self._copy)
        self._copied: Workspace | None = None
        self._job: Job | None = None
        self._warned = False
        self._timer = QTimer(self, interval=_PAUSE_MS)
        self._timer.timeout.connect(self.keep_copy)
        self._timer.start()
        sweep_drafts(folder)
        self._offer()

    def keep_copy(self) -> None:
        session = self._services.session
        if self._job:
            return
        if not session.unsaved:
            if self._copied:
                self._copy.delete()
            self._copied = None
        elif session.workspace is not self._copied:
            if not self._lock.isLocked():
                QDir().mkpath(str(self._folder))
                self._lock.tryLock(0)
            self._copied = session.workspace
            task = partial(self._copy.write, session.workspace)
            self._job = self._services.jobs.start(task, self._kept, failed=self._failed)

    def close(self) -> None:
        self._timer.stop()
        cancel(self._job)
        self._copy.delete()
        self._lock.unlock()

    def _kept(self, _: None) -> None:
        self._job, self._warned = None, False

    def _failed(self, error: Exception) -> None:
        """The next change tries again, but the user hears of a run of failures only once."""
        if not self._warned:
            self._banner.say([f"A crash would lose your unsaved work, since its spare copy failed: {error}"])
        self._job, self._warned = None, True

    def _offer(self) -> None:
        files = sorted(self._folder.glob("[!.]*"), key=lambda path: -path.stat().st_mtime)
        for path in dict.fromkeys(file.with_suffix(SUFFIX) for file in files):
            orphan = Autosave(path)
            lock = _lock_of(orphan)
            if path == self._copy.path or not lock.tryLock(0):
                continue
            lock.unlock()
            if not path.exists():  # Its window died while it wrote its first copy.
                orphan.delete()
                continue
            self._banner.say(
                ["DDAD did not close properly, and there is unsaved work from then."],
                button("Recover", "Open that work.", partial(self._recover, orphan), "primary"),
                button("Discard", "Delete that work for good.", partial(self._discard, orphan)),
            )
            return
        self._banner.say(())

    def _recover(self, orphan: Autosave) -> None:
        def adopt() -> None:
            # It is still unsaved, and its copy is now this window's.
            self._services.session.mark_saved(Workspace(), None)
            self.close()
            self._copy, self._lock, self._job = orphan, _lock_of(orphan), None
            self._copied = self._services.session.workspace
            self._lock.tryLock(0)
            self._timer.start()
            self._offer()

        def arrive(workspace: Workspace) -> None:
            self._projects.replace_with(workspace, None, adopt)

        self._services.jobs.start(partial(orphan.read, STUDIES), arrive, "Recovering")

    def _discard(self, orphan: Autosave) -> None:
        orphan.delete()
        self._offer()
