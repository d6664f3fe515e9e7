"""Autosaving unsaved work, and offering it again after a crash."""

import secrets
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDir, QLockFile, QObject, QTimer

from ddad_gui.panels.banner import Banner
from ddad_gui.panels.widgets import button
from ddad_gui.shell.jobs import Job, cancel
from ddad_gui.shell.projects import SUFFIX, Projects
from ddad_gui.shell.services import Services
from ddad_gui.shell.session import Document
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.workspace.autosave import Autosave
from ddad_gui.workspace.files import sweep_drafts
from ddad_gui.workspace.state import Workspace

_INTERVAL_MS = 1500


class _LockedAutosave(Autosave):
    """A running window holds the locks of its copies. Qt frees the locks of a process that has died."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.lock = QLockFile(str(path.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)
        self.workspace: Workspace | None = None
        """What was last written, or tried."""

    def delete(self) -> None:
        super().delete()
        self.lock.unlock()


class Recovery(QObject):
    def __init__(self, services: Services, projects: Projects, banner: Banner, folder: Path) -> None:
        super().__init__(services.window)
        self._services, self._projects, self._banner, self._folder = services, projects, banner, folder
        self.copies: dict[Document, _LockedAutosave] = {}
        self._job: Job | None = None
        self._warned = False
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self.autosave)
        self._timer.start()
        sweep_drafts(folder)
        self._offer()

    def autosave(self) -> None:
        """Write one unsaved document that has changed, and delete the copies that are no longer needed."""
        if self._job:
            return
        unsaved = self._services.session.unsaved
        for document in self.copies.keys() - unsaved:
            self.copies.pop(document).delete()
        for document in unsaved:
            if document not in self.copies:
                QDir().mkpath(str(self._folder))
                self.copies[document] = _LockedAutosave(self._folder / f"{secrets.token_hex(6)}{SUFFIX}")
                self.copies[document].lock.tryLock(0)
            if (copy := self.copies[document]).workspace is not document.workspace:
                copy.workspace = document.workspace
                task = partial(copy.write, document.workspace)
                self._job = self._services.jobs.start(task, self._written, failed=self._failed)
                return

    def close(self) -> None:
        self._timer.stop()
        cancel(self._job)
        for copy in self.copies.values():
            copy.delete()

    def _written(self, _: None) -> None:
        self._job, self._warned = None, False

    def _failed(self, error: Exception) -> None:
        """Warn once of a run of failures. The next change tries again."""
        if not self._warned:
            self._banner.say([f"Autosave failed, so a crash would lose your unsaved work: {error}"])
        self._job, self._warned = None, True

    def _offer(self) -> None:
        """Offer the newest copy that no running window holds."""
        files = sorted(self._folder.glob("[!.]*"), key=lambda path: -path.stat().st_mtime)
        for path in dict.fromkeys(file.with_suffix(SUFFIX) for file in files):
            orphan = _LockedAutosave(path)
            if not orphan.lock.tryLock(0):
                continue
            orphan.lock.unlock()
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

    def _recover(self, orphan: _LockedAutosave) -> None:
        session = self._services.session

        def adopt() -> None:
            # It is still unsaved, and its copy is now this window's.
            session.mark_saved(session.work, Workspace(), None)
            self.copies[session.work], orphan.workspace = orphan, session.workspace
            orphan.lock.tryLock(0)
            self._offer()

        show = partial(self._projects.replace_with, path=None, then=adopt)
        self._services.jobs.start(partial(orphan.read, STUDIES), show, "Recovering")

    def _discard(self, orphan: _LockedAutosave) -> None:
        orphan.delete()
        self._offer()
