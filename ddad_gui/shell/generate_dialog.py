"""The dialog of "New…"."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLayout, QWidget

from ddad_gui.panels.form import Browse, form_of
from ddad_gui.panels.widgets import button, column, label, row, styled
from ddad_gui.shell.dialogs import Dialog
from ddad_gui.shell.jobs import Jobs
from ddad_gui.studies.study import Generator
from ddad_gui.workspace.state import Instance
from engine.errors import InputError


class GenerateDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        browse: Browse,
        generator: Generator[Any],
        made: Callable[[Sequence[Instance]], None],
    ) -> None:
        super().__init__(parent, generator.title)
        self._jobs, self._generator, self._made = jobs, generator, made
        self._settings = generator.settings()
        self.form = form_of(lambda: self._settings, self._change, browse)
        self.status = label()
        self.generate = button("Generate", "Add the instances to the list.", self._start, "primary")
        self.generate.setDefault(True)
        purpose = label(generator.help, "MUTED")
        purpose.setFixedWidth(24 * self.fontMetrics().height())
        buttons = row(None, button("Cancel", "Close without adding anything.", self.reject), self.generate)
        layout = column(purpose, self.form, self.status, buttons, spacing=10, margin=14)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)

    def _change(self, settings: Any, gesture: Hashable) -> None:
        self._settings = settings

    def _start(self) -> None:
        if self.form.has_errors:
            return
        self.generate.setEnabled(False)
        styled(self.status, "MUTED").setText("Generating…")
        task = partial(self._generator.make, self._settings)
        self.job = self._jobs.start(
            task, self._finish, "Generating", failed=self._refuse, stopped=self.reject
        )

    def _finish(self, instances: Sequence[Instance]) -> None:
        self.accept()
        self._made(instances)

    def _refuse(self, error: Exception) -> None:
        self.generate.setEnabled(True)
        styled(self.status, "BAD").setText(str(error))
        if not isinstance(error, InputError):
            self._jobs.failed.emit(error)
