"""The base class of the dialogs, and the file dialogs."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QWidget

from ddad_gui.shell.jobs import Job, cancel


class Dialog(QDialog):
    """It is deleted on closing, and cancels its `job` first, so that no result arrives at a dead widget."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.job: Job | None = None

    def done(self, result: int) -> None:
        cancel(self.job)
        super().done(result)


class Paths:
    """File dialogs that start where the last one ended."""

    def __init__(self, parent: QWidget, preferences: QSettings) -> None:
        self._parent, self._preferences = parent, preferences

    def to_open(self, title: str, several: bool = False, suffix: str = "") -> list[Path]:
        mode = QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile
        return self._ask(title, mode, "", suffix)

    def folder(self, title: str) -> list[Path]:
        return self._ask(title, QFileDialog.FileMode.Directory)

    def to_save(self, title: str, name: str) -> Path | None:
        """Ask for a file to write. `name` is the suggestion, and its suffix the kind of file."""
        return next(iter(self._ask(title, QFileDialog.FileMode.AnyFile, name, Path(name).suffix[1:])), None)

    def _ask(self, title: str, mode: QFileDialog.FileMode, name: str = "", suffix: str = "") -> list[Path]:
        """Run a file dialog, and return what was chosen."""
        parent = QApplication.activeModalWidget() or self._parent
        dialog = QFileDialog(parent, title, str(self._preferences.value("folder", "")))
        dialog.setFileMode(mode)
        if suffix:
            dialog.setNameFilters([f"{suffix.upper()} files (*.{suffix})", "All files (*)"])
        if name:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(suffix)
            dialog.selectFile(name)
        chosen = [Path(each) for each in dialog.selectedFiles()] if dialog.exec() else []
        dialog.deleteLater()
        if chosen:
            self._preferences.setValue("folder", str(chosen[0].parent))
        return chosen
