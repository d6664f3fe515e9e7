"""The dialog that shows how a file was read, and lets the user overrule it."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from ddad_gui.panels.widgets import column, label
from ddad_gui.shell.dialogs import Dialog, Paths
from ddad_gui.shell.jobs import Jobs
from ddad_gui.workspace.state import Instance
from engine.formats.reading import Reading, Source


class ReadingDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        paths: Paths,
        sources: Sequence[Source],
        reading: Reading,
        accepted: Callable[[list[Instance]], None],
    ) -> None:
        super().__init__(parent, "How it was read")
        self.setLayout(column(label(str(reading)), margin=12))
