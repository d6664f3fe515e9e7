"""The pane in which the user edits their algorithm and its modules."""

from collections.abc import Collection, Mapping
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ddad_gui.figure.theme import Role
from ddad_gui.panels.banner import Banner
from ddad_gui.panels.code_view import CodeView
from ddad_gui.panels.editors import Dropdown
from ddad_gui.panels.widgets import button, column, row, with_help
from ddad_gui.studies.blocks import SourceLine
from engine.errors import InputError


class CodeEditor(QWidget):
    """It holds no text of its own: each keystroke is reported, and it shows what it is given."""

    edited = Signal(str, str)
    """The path of a file, and its new text."""
    save_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.file = ""
        """The path of the file on show."""
        self._texts: Mapping[str, str] = {}
        self._unsaved: Collection[str] = ()
        self._marks: dict[Role, tuple[str, int]] = {}
        """The file and line of the error, and of what the inspector names."""
        self.files = with_help(Dropdown(), "File", "The algorithm, or one of the modules that it imports.")
        self.files.activated.connect(lambda index: self._show_file(list(self._texts)[index]))
        self.save = button("Save", "Write this file (Ctrl+S).", lambda: self.save_requested.emit(self.file))
        self.code, self.error = CodeView(), Banner("problem")
        self.code.textChanged.connect(self._report)
        top = row(self.files, self.save)
        top.setStretch(0, 1)
        layout = column(top, self.code, self.error, spacing=4)
        layout.setContentsMargins(8, 0, 2, 0)
        self.setLayout(layout)

    def show_files(self, texts: Mapping[str, str], unsaved: Collection[str], read_only: bool) -> None:
        """Show the texts of an algorithm, by path, with its main file first."""
        self.code.setReadOnly(read_only)
        if (texts, unsaved) != (self._texts, self._unsaved):
            self._texts, self._unsaved = texts, unsaved
            self.files.clear()
            self.files.addItems([Path(file).name + " (unsaved)" * (file in unsaved) for file in texts])
            self._show_file(self.file if self.file in texts else next(iter(texts)))

    def show_error(self, error: InputError | None, note: str) -> None:
        """Show an error and a note under the code, and mark its line. None removes the last."""
        messages = (str(error).partition("\n")[0].rstrip(".") + f".{note}",) if error else ()
        if messages == self.error.messages:
            return
        self.error.say(messages)
        self._mark(Role.BAD, error.file if error else None, error.line if error else None)

    def show_line(self, line: SourceLine | None) -> None:
        self._mark(Role.SELECTED, line.file if line else None, line.number if line else None)

    def _mark(self, role: Role, name: str | None, number: int | None) -> None:
        """Mark a line of the file with this path or name, and go there unless the user is typing."""
        file = next((each for each in self._texts if name in (each, Path(each).name)), None)
        old = self._marks.pop(role, None)
        if file and number:
            self._marks[role] = file, number
            if old != (file, number) and not self.code.hasFocus():
                self._show_file(file)
                self.code.scroll_to(number)
        self._show_marks()

    def _show_marks(self) -> None:
        self.code.mark_lines(
            {number: role for role, (file, number) in self._marks.items() if file == self.file}
        )

    def _show_file(self, file: str) -> None:
        is_new, self.file = file != self.file, file
        self.code.blockSignals(True)
        if is_new:
            self.code.setPlainText(self._texts[file])
        elif self.code.text != self._texts[file]:
            self.code.replace_text(self._texts[file])
        self.code.blockSignals(False)
        self.code.blockCountChanged.emit(self.code.blockCount())
        self.files.setCurrentIndex(list(self._texts).index(file))
        self.save.setText("Save" if Path(file).is_absolute() else "Save as…")
        self.save.setEnabled(file in self._unsaved or not Path(file).is_file())
        self._show_marks()

    def _report(self) -> None:
        if self.file and self.code.text != self._texts[self.file]:
            self.edited.emit(self.file, self.code.text)
