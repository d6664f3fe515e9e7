"""Keeping the text in the code editor and the files on disk in step, without losing either."""

import io
import tokenize
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMessageBox

from ddad_gui.panels.banner import Banner
from ddad_gui.panels.widgets import button
from ddad_gui.shell.services import Services
from ddad_gui.studies.own.settings import script_in
from ddad_gui.workspace.files import Stamp, check_targets, stamp_of, write_text
from ddad_gui.workspace.state import EditedFile, Workspace
from engine.errors import InputError
from engine.tracing.modules import read_source
from engine.work import Work

_POLL_MS = 200
"""Polling sees every editor's way of saving, where a watch is lost once the file is renamed over."""


def open_files(workspace: Workspace) -> dict[str, EditedFile]:
    """Return the algorithm's files as the editor has them, by path, with the main file first."""
    script = script_in(workspace)
    texts = script.program.texts if script else {}
    return {file: workspace.edited_files.get(file) or EditedFile(text, text) for file, text in texts.items()}


def read_from_disk(file: str) -> str | None:
    """Return the text of a source file, or None if there is none that can be read."""
    with suppress(OSError, InputError):
        if Path(file).is_absolute() and Path(file).is_file():
            return read_source(Path(file))
    return None


def write_source(path: Path, text: str) -> None:
    """Write Python source in the encoding that it declares, and with the line ends that the file had."""
    if path.is_file() and b"\r\n" in path.read_bytes():
        text = text.replace("\n", "\r\n")
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(text.encode()).readline)
        text.encode(encoding)
    except (SyntaxError, UnicodeError) as error:
        raise InputError(f"could not be written: {error}", file=str(path)) from None
    write_text(path, text, encoding)


class SourceFiles(QObject):
    """A file that changes on disk is followed only if the editor had just what it held. Otherwise it asks."""

    def __init__(self, services: Services, banner: Banner) -> None:
        super().__init__(services.window)
        self._services, self._session, self._banner = services, services.session, banner
        self._on_disk: dict[str, tuple[Stamp | None, str | None]] = {}
        """The stamp and the text of each file when it was last read, for the current document."""
        self._document = self._session.document
        self._differing: list[str] = []
        timer = QTimer(self, interval=_POLL_MS)
        timer.timeout.connect(self.poll)
        timer.start()

    def poll(self) -> None:
        """Read the files that have changed on disk, and follow them or say that they differ."""
        session = self._session
        if self._document is not session.document:
            self._document, self._on_disk = session.document, {}
        for file, held in open_files(session.workspace).items():
            stamp, text = self._on_disk.get(file, (None, None))
            if (now := stamp_of(Path(file))) not in (stamp, None):
                self._on_disk[file] = now, (new := read_from_disk(file))
                followed = held == EditedFile(text or "", text or "") and text is not None
                if new is not None and new != held.saved and (followed or new == held.text):
                    session.apply(partial(Workspace.with_file, path=file, text=new, saved=new))
        self._show_differences()

    def save(self, file: str, then: Callable[[], None] = lambda: None) -> None:
        """Write the editor's text to its file. If the file has changed meanwhile, ask first."""
        services, document = self._services, self._session.document
        held = open_files(document.workspace).get(file) or document.workspace.edited_files[file]
        name, choices = Path(file).name, QMessageBox.StandardButton
        if read_from_disk(file) not in (None, held.saved, held.text):
            question = f"{name} was changed on disk after it was read here. Overwrite those changes?"
            answer = QMessageBox.warning(
                services.window, "Save", question, choices.Yes | choices.Cancel, choices.Cancel
            )
            if answer != choices.Yes:
                return

        def write(_: Work) -> None:
            # A project can name any path, and must not make Save overwrite some other kind of file.
            if Path(file).suffix.lower() != ".py":
                raise InputError("is not a Python file, so it was not written", file=file)
            check_targets([Path(file)], [])
            write_source(Path(file), held.text)

        def written(_: None) -> None:
            text = document.workspace.edited_files.get(file, held).text
            document.history.current = document.workspace.with_file(file, text, saved=held.text)
            self._session.changed.emit()
            services.status.tell(f"Saved {file}")
            then()

        services.writer.write(write, f"Saving {name}", written, services.problems.report)

    def _show_differences(self) -> None:
        """Say which files hold a text that the editor neither has nor started from."""
        files = open_files(self._session.workspace)
        differing = [
            file
            for file, held in files.items()
            if self._on_disk.get(file, (None, None))[1] not in (None, held.saved, held.text)
        ]
        if differing != self._differing:
            self._differing, names = differing, ", ".join(Path(file).name for file in differing)
            self._banner.say(
                [f"The code here differs from {names} on disk."] * bool(differing),
                button(
                    "Use the file",
                    "Read it again, and run it. Undo takes that back.",
                    partial(self._resolve, True),
                ),
                button(
                    "Keep this version", "Save will then overwrite the file.", partial(self._resolve, False)
                ),
            )

    def _resolve(self, use_disk: bool) -> None:
        """Settle each difference in favour of the disk or of the editor."""

        def edit(workspace: Workspace) -> Workspace:
            for file, held in open_files(workspace).items():
                if file in self._differing and (text := self._on_disk[file][1]) is not None:
                    workspace = workspace.with_file(file, text if use_disk else held.text, saved=text)
            return workspace

        self._session.apply(edit)
        self._show_differences()
