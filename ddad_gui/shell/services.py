"""The objects that the parts of the window share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from ddad_gui.shell.dialogs import Paths
from ddad_gui.shell.jobs import Jobs
from ddad_gui.shell.problems import Problems
from ddad_gui.shell.session import Session
from ddad_gui.shell.status import StatusLine
from ddad_gui.shell.writing import Writer
from ddad_gui.workspace.settings import Setting
from engine.errors import InputError


@dataclass(frozen=True)
class Services:
    window: QWidget
    preferences: QSettings
    session: Session
    jobs: Jobs
    writer: Writer
    paths: Paths
    problems: Problems
    status: StatusLine

    def browse(self, setting: Setting, loaded: Callable[[Any], None], refused: Callable[[str], None]) -> None:
        """Ask for a setting's file, and read it on a worker."""
        chosen, file = self.paths.to_open(setting.label), setting.file

        def fail(error: Exception) -> None:
            refused(str(error)) if isinstance(error, InputError) else self.problems.report(error)

        if chosen and file:
            self.jobs.start(lambda _: file.read(str(chosen[0])), loaded, "Reading", failed=fail)
