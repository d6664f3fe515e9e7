"""Asking the user before the code in a project is run."""

from collections.abc import Callable
from pathlib import Path
from weakref import WeakSet

from PySide6.QtWidgets import QWidget

from ddad_gui.figure.theme import Theme
from ddad_gui.panels.banner import Banner
from ddad_gui.panels.code_view import CodeView
from ddad_gui.panels.widgets import button, column, label, row
from ddad_gui.shell.dialogs import Dialog
from ddad_gui.shell.services import Services
from ddad_gui.shell.session import Document
from ddad_gui.studies.own.script import Script
from ddad_gui.studies.own.settings import script_in
from ddad_gui.workspace.state import Workspace


class TrustDialog(Dialog):
    """Shows all the code that a project holds, and asks whether it may run."""

    def __init__(self, parent: QWidget, workspace: Workspace, script: Script, theme: Theme) -> None:
        super().__init__(parent, "Run this project's code?")
        texts = script.program.texts
        edited = {file: each.text for file, each in workspace.edited_files.items()}
        texts |= {f"{file}, as edited": text for file, text in edited.items() if text != texts.get(file)}
        self.code = CodeView()
        self.code.setReadOnly(True)
        self.code.setLineWrapMode(CodeView.LineWrapMode.WidgetWidth)  # No code may hide beyond the edge.
        self.code.set_theme(theme)
        self.code.setPlainText("\n\n".join(f"# ===== {file} =====\n{text}" for file, text in texts.items()))
        names = ", ".join(dict.fromkeys(Path(file).name for file in [*script.program.texts, *edited]))
        warning = f"This project holds {names}. Python code can do anything that you can on this computer."
        decline = button("Not now", "Keep the project open, and run nothing.", self.reject)
        decline.setDefault(True)
        buttons = row(None, decline, button("Run it", "Run this code.", self.accept, "primary"))
        self.setLayout(column(label(warning), self.code, buttons, spacing=10, margin=14))
        self.resize(54 * self.fontMetrics().height(), round(0.8 * parent.height()))


class Consent:
    """A project needs it for its script, and also for the edits of that script that it holds."""

    def __init__(
        self, services: Services, banner: Banner, theme: Callable[[], Theme], agreed: Callable[[], None]
    ) -> None:
        self._services, self._banner, self._theme, self._agreed = services, banner, theme, agreed
        self._own_edits: WeakSet[Document] = WeakSet()
        """The documents whose edited files the user has typed, or has agreed to."""
        self._asked: Script | None = None

    def check(self) -> bool:
        """Return whether the current document's code may run. If not, ask the user, once."""
        document = self._services.session.document
        if not document.workspace.edited_files and not document.history.can_undo:
            self._own_edits.add(document)
        script = script_in(document.workspace)
        if script is None or (script.trusted and document in self._own_edits):
            if self._asked:
                self._banner.say(())
            self._asked = None
            return True
        if script is not self._asked:
            self._asked = script
            review = button(
                "Show the code…", "Read it, and choose whether it runs.", lambda: self._ask(document, script)
            )
            self._banner.say(
                [f"This project holds Python code, {script.name}, which has not been run."], review
            )
            self._ask(document, script)
        return False

    def _ask(self, document: Document, script: Script) -> None:
        def agree() -> None:
            script.trust()
            self._own_edits.add(document)
            self._agreed()

        dialog = TrustDialog(self._services.window, document.workspace, script, self._theme())
        dialog.accepted.connect(agree)
        dialog.open()
