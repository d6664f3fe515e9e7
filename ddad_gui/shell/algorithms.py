"""A user's algorithm in the window: opening it, following its file, and asking before a project's is run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from ddad_gui.panels.banner import Banner
from ddad_gui.panels.widgets import button, column, described, label, row
from ddad_gui.resources import FOLDER
from ddad_gui.shell.dialogs import Dialog
from ddad_gui.shell.jobs import Job, cancel
from ddad_gui.shell.services import Services
from ddad_gui.studies.own.opening import opening_script, with_script
from ddad_gui.studies.own.script import Script
from ddad_gui.studies.own.settings import script_in
from ddad_gui.workspace.files import Stamp, check_targets, stamp_of, write_text
from engine.words import count
from engine.work import Work

_POLL_MS = 200
"""Polling sees every editor's way of saving, where a watch is lost once the file is renamed over."""


class TrustDialog(Dialog):
    """Shows all the code that a project holds, and asks whether it may run."""

    def __init__(self, parent: QWidget, script: Script) -> None:
        super().__init__(parent, "Run this project's code?")
        self.code = described(QPlainTextEdit(readOnly=True), "Code", "")
        texts = script.program.texts
        self.code.setPlainText(
            "\n\n".join(f"# ===== {file} =====\n{text}" for file, text in texts.items())
            if script.modules
            else script.text
        )
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.code.setStyleSheet(f'font-family: "{family}";')
        held = script.name + f" and {count(len(script.modules), 'module')}" * bool(script.modules)
        warning = f"This project holds {held}. Python code can do anything that you can on this computer."
        decline = button("Not now", "Keep the project open, and run nothing.", self.reject)
        decline.setDefault(True)
        buttons = row(None, decline, button("Run it", "Run this code.", self.accept, "primary"))
        self.setLayout(column(label(warning), self.code, buttons, spacing=10, margin=14))
        self.resize(54 * self.fontMetrics().height(), round(0.8 * parent.height()))


class Algorithms(QObject):
    """Opens algorithms, and reads them again when their files change."""

    def __init__(self, services: Services, banner: Banner, run_again: Callable[[], None]) -> None:
        super().__init__(services.window)
        self._services, self._banner, self._run_again = services, banner, run_again
        self._job: Job | None = None
        self._asked: Script | None = None
        self._on_save: Callable[[], None] | None = None
        self._stamps: dict[Path, Stamp | None] = {}
        """The algorithm's file, and those of its own that it imports."""
        self._history: object = None
        self._offer: list[str] = []
        """The banner's message while the files differ from the project's code."""
        timer = QTimer(self, interval=_POLL_MS)
        timer.timeout.connect(self._poll)
        timer.start()
        services.session.changed.connect(self._ask_if_untrusted)

    def choose(self) -> None:
        for path in self._services.paths.to_open("Open an algorithm", suffix="py"):
            self.open(path)

    def write_starter(self) -> None:
        services = self._services
        if path := services.paths.to_save("New algorithm", "my_algorithm.py"):

            def write(_: Work) -> None:
                check_targets([path], services.session.workspace.files)
                write_text(path, (FOLDER / "algorithms" / "starter.py").read_text("utf-8"))

            def written(_: None) -> None:
                self.open(path)
                show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(str(path.parent)))
                advice = f"Change {path} in any editor. It is drawn again whenever you save it."
                self._banner.say([advice], button("Show its folder", "Open it in the file manager.", show))

            services.writer.write(write, f"Writing {path.name}", written, services.problems.report)

    def open(self, path: Path, then: Callable[[], None] | None = None) -> None:
        """Open an algorithm, and call `then` to read the instances that came with it."""
        session = self._services.session

        def arrive(script: Script) -> None:
            session.bring(lambda workspace: opening_script(workspace, script, files_follow=bool(then)))
            self._on_save = partial(self._reload, path)
            if then:
                then()

        self._on_save = partial(self.open, path, then)
        self._read(path, arrive)

    def _reload(self, path: Path) -> None:
        session = self._services.session
        if (old := script_in(session.workspace)) and old.path == str(path.absolute()):
            self._read(
                path, lambda script: session.apply(partial(with_script, script=script), repeatable=True)
            )

    def _read(self, path: Path, arrive: Callable[[Script], None]) -> None:
        """Read and run a file on a worker, and watch it and its modules even if it fails."""
        stamps = {path: stamp_of(path)}

        def add_stamps(script: Script) -> Script:
            stamps.update({file: stamp_of(file) for file in map(Path, script.files) if file not in stamps})
            return script

        def done(script: Script) -> None:
            self._stamps = stamps
            self._services.problems.say(())
            self._withdraw_offer()
            arrive(script)

        def failed(error: Exception) -> None:
            self._stamps |= stamps
            self._services.jobs.failed.emit(error)

        cancel(self._job)
        self._stamps |= stamps
        self._history = self._services.session.history
        self._job = self._services.jobs.start(
            lambda work: add_stamps(add_stamps(Script.read(path)).started(work)),
            done,
            f"Reading {path.name}",
            failed=failed,
        )

    def _poll(self) -> None:
        # Another project has other code, and is not the place for this file's.
        if self._history is not self._services.session.history:
            self._stamps = {}
            self._withdraw_offer()
        stamps = {path: stamp_of(path) or old for path, old in self._stamps.items()}
        if stamps != self._stamps and self._on_save:
            self._stamps = stamps
            self._on_save()

    def _ask_if_untrusted(self) -> None:
        script = script_in(self._services.session.workspace)
        if script is None or script.trusted:
            if self._asked:
                self._banner.say(())
            self._asked = None
            if script and self._history is not self._services.session.history:
                self._watch_project_files(script)
        elif script is not self._asked:
            self._asked = script
            review = button(
                "Show the code…", "Read it, and choose whether it runs.", partial(self._review, script)
            )
            self._banner.say(
                [f"This project holds Python code, {script.name}, which has not been run."], review
            )
            self._review(script)

    def _review(self, script: Script) -> None:
        def agree() -> None:
            script.trust()
            self._ask_if_untrusted()
            self._run_again()

        dialog = TrustDialog(self._services.window, script)
        dialog.accepted.connect(agree)
        dialog.open()

    def _watch_project_files(self, script: Script) -> None:
        """Watch the files of a project's algorithm, which has just been opened."""
        self._history = self._services.session.history
        self._stamps = {file: stamp_of(file) for file in map(Path, script.files)}
        self._follow_or_offer(script)

    def _follow_or_offer(self, script: Script) -> None:
        """Follow the files if they hold the project's code. The user has agreed to no other, so else ask."""
        path = Path(script.path)
        self._withdraw_offer()
        self._on_save = partial(self._reload, path)
        if not (changed := script.changed_files()):
            return

        def take() -> None:
            self._on_save = partial(self._reload, path)
            self._on_save()

        self._on_save = partial(self._follow_or_offer, script)
        self._offer = [
            f"This project runs its own copy of the code, which differs from {', '.join(changed)}."
        ]
        self._banner.say(self._offer, button("Use the file", f"Read {path} again, and run it.", take))

    def _withdraw_offer(self) -> None:
        if self._banner.messages is self._offer:
            self._banner.say(())
