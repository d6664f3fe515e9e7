"""The one dialog that generates instances."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ddad_gui.panels.form import Form, form_of
from ddad_gui.panels.widgets import (
    button,
    column,
    discard,
    label,
    row,
    scrolling,
    styled,
    widget_with,
    with_help,
)
from ddad_gui.shell.dialogs import Dialog
from ddad_gui.shell.jobs import cancel
from ddad_gui.shell.services import Services
from ddad_gui.studies.catalogue import GENERATORS, STUDIES
from ddad_gui.studies.study import Generator
from ddad_gui.workspace.state import Instance
from engine.errors import InputError

_KINDS = {"costs": "Cost matrices", "graph": "Graphs", "sequences": "Sequences", "own": "Your algorithm"}


class GenerateDialog(Dialog):
    """A list of generators beside the settings of the chosen one. It opens on one for the current study."""

    def __init__(self, services: Services, made: Callable[[Sequence[Instance], str], None]) -> None:
        super().__init__(services.window, "Generate instances")
        self._services, self._made = services, made
        workspace = services.session.workspace
        self.list = with_help(QListWidget(), "Generators", "")
        self._rows: dict[int, Generator[Any]] = {}
        for kind, title in _KINDS.items():
            offered = [each for each in GENERATORS if each.kind == kind and each.when(workspace)]
            if offered:
                heading = QListWidgetItem(title, self.list)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
            for generator in offered:
                self._rows[self.list.count()] = generator
                self.list.addItem(f"   {generator.title}")
        self._settings = {generator.title: generator.settings() for generator in self._rows.values()}
        self.form, self._purpose, self.status = Form([]), label(look="MUTED"), label()
        self.generate = button("Generate", "Add the instances as a new set.", self._start, "primary")
        self.generate.setDefault(True)

        line = self.fontMetrics().height()
        self.list.setFixedWidth(13 * line)
        self._right = column(self._purpose, self.form, None, spacing=10)
        buttons = row(
            self.status, button("Cancel", "Close without adding anything.", self.reject), self.generate
        )
        buttons.setStretch(0, 1)
        self.setLayout(
            column(row(self.list, scrolling(widget_with(self._right)), spacing=14), buttons, margin=14)
        )
        self.resize(min(42 * line, services.window.width()), min(28 * line, services.window.height()))
        self.list.currentRowChanged.connect(self._show_form)
        study = STUDIES.get(workspace.study)
        wanted = study.kind_in(workspace) if study else None
        self.list.setCurrentRow(next((at for at, each in self._rows.items() if each.kind == wanted), 1))

    @property
    def generator(self) -> Generator[Any]:
        return self._rows[self.list.currentRow()]

    def _show_form(self) -> None:
        title = self.generator.title

        def change(settings: Any, gesture: Hashable) -> None:
            self._settings[title] = settings

        cancel(self.job)
        discard(self.form)
        self.form = form_of(lambda: self._settings[title], change, self._services.browse)
        self._right.insertWidget(1, self.form)
        self._purpose.setText(self.generator.help)
        self.status.clear()
        self.generate.setEnabled(True)

    def _start(self) -> None:
        self.form.finish_typing()
        if self.form.has_errors:
            return
        self.generate.setEnabled(False)
        styled(self.status, "MUTED").setText("Generating…")
        task = partial(self.generator.make, self._settings[self.generator.title])
        self.job = self._services.jobs.start(
            task, self._finish, "Generating", failed=self._fail, stopped=self.reject
        )

    def _finish(self, instances: Sequence[Instance]) -> None:
        set_name = self.generator.title
        self.accept()
        self._made(instances, set_name)

    def _fail(self, error: Exception) -> None:
        self.generate.setEnabled(True)
        styled(self.status, "BAD").setText(str(error))
        if not isinstance(error, InputError):
            self._services.problems.report(error)
