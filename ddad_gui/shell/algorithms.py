"""A user's algorithm in the window: opening it, and running it again whenever its text changes."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from ddad_gui.panels.code_editor import CodeEditor
from ddad_gui.resources import FOLDER
from ddad_gui.shell.consent import Consent
from ddad_gui.shell.jobs import Job, cancel
from ddad_gui.shell.services import Services
from ddad_gui.shell.source_files import SourceFiles, open_files, read_from_disk, write_source
from ddad_gui.studies.own.opening import show_script, with_script
from ddad_gui.studies.own.script import Script
from ddad_gui.studies.own.settings import script_in
from ddad_gui.workspace.files import check_targets
from ddad_gui.workspace.state import Workspace
from engine.errors import AlgorithmError, InputError
from engine.tracing.modules import find_modules
from engine.work import Work

_TYPING_PAUSE_MS = 600


def _with_texts(script: Script, texts: Mapping[str, str], work: Work) -> Script:
    """Return the script started with other texts of its files. Only new imports are read from the disk."""
    if all(read_from_disk(file) == text for file, text in texts.items()):
        return Script.open(Path(script.path), work)
    modules = {each.name: replace(each, text=texts[each.path]) for each in script.modules}
    for text in texts.values() if script.opened else ():
        modules = {each.name: each for each in find_modules(script.path, text)} | modules
    edited = replace(
        script, text=texts[script.path], modules=tuple(modules[name] for name in sorted(modules))
    )
    # A script that has a file would read all its modules from the disk again as it starts.
    return replace(replace(edited, opened=0).started(work), opened=script.opened)


class Algorithms(QObject):
    """Makes the workspace's script, which is the last that started, follow the texts in the editor."""

    error_changed = Signal()

    def __init__(self, services: Services, editor: CodeEditor, files: SourceFiles, consent: Consent) -> None:
        super().__init__(services.window)
        self._services, self._session = services, services.session
        self._editor, self._files, self._consent = editor, files, consent
        self.error: InputError | None = None
        """Why the text in the editor did not start."""
        self._job: Job | None = None
        self._wanted: object = None
        """The document and the texts that are being started, or that failed."""
        self._read_instances: Callable[[], None] | None = None
        """Reads the files that came with an algorithm which has not started yet."""
        self._gesture = object()
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._start_edited)
        editor.edited.connect(self._typed)
        editor.save_requested.connect(self._save)
        self._session.changed.connect(self.refresh)

    @property
    def busy(self) -> bool:
        return self._pause.isActive()

    def close(self) -> None:
        self._pause.stop()

    def choose(self) -> None:
        for path in self._services.paths.to_open("Open an algorithm", suffix="py"):
            self.open(path)

    def write_starter(self) -> None:
        """Ask for a path, write a small algorithm there, and open it."""
        self._save_as("my_algorithm.py", (FOLDER / "algorithms" / "starter.py").read_text("utf-8"), self.open)

    def open(self, path: Path, then: Callable[[], None] | None = None) -> None:
        """Open an algorithm, and call `then` to read the instances that came with it."""

        def read(work: Work) -> Script:
            script = Script.read(path)
            with suppress(AlgorithmError):
                return script.started(work)
            return script  # It is opened all the same, and `refresh` then shows its error in the editor.

        def show(script: Script) -> None:
            def edit(workspace: Workspace) -> Workspace:
                # Unsaved edits of the file outlast opening it again. Saved ones would hide what was read.
                unsaved = {file: workspace.edited_files[file] for file in workspace.unsaved_code}
                return show_script(replace(workspace, edited_files=unsaved), script, files_follow=bool(then))

            script.trust()
            self._services.problems.say(())
            self._session.apply_to_work(edit)
            self._read_instances = None if script.functions else then
            if then and script.functions:
                then()

        self._services.jobs.start(read, show, f"Reading {path.name}")

    def refresh(self) -> None:
        """Show the workspace's texts in the editor, and start them after a pause if they are new."""
        workspace, may_run = self._session.workspace, self._consent.check()
        script, files = script_in(workspace), open_files(workspace)
        texts = {file: each.text for file, each in files.items()}
        if script:
            self._editor.show_files(texts, set(workspace.unsaved_code), read_only=not may_run)
        is_new = script and may_run and (texts != script.program.texts or not script.functions)
        wanted = (self._session.document, texts) if is_new else None
        if wanted != self._wanted:
            cancel(self._job)
            self._wanted = wanted
            if wanted:
                self._pause.start(_TYPING_PAUSE_MS if self._editor.code.hasFocus() else 0)
            else:
                self._pause.stop()
                self._set_error(None)
        self._files.poll()

    def _typed(self, file: str, text: str) -> None:
        saved = open_files(self._session.workspace)[file].saved
        self._session.apply(lambda workspace: workspace.with_file(file, text, saved), self._gesture)

    def _start_edited(self) -> None:
        """Run the editor's texts on a worker, and make them the workspace's script if they start."""
        workspace, self._gesture = self._session.workspace, object()
        old = script_in(workspace)
        assert old

        def show(script: Script) -> None:
            if old.functions:
                self._session.amend(partial(with_script, script=script))
                return
            # It starts for the first time, so it has no instances yet.
            then, self._read_instances = self._read_instances, None
            self._session.amend(partial(show_script, script=script, files_follow=bool(then)))
            if then:
                then()

        task = partial(_with_texts, old, {file: each.text for file, each in open_files(workspace).items()})
        cancelled = partial(self._set_error, InputError("Cancelled before the edited code had run."))
        self._job = self._services.jobs.start(
            task, show, f"Running {old.name}", failed=self._fail, stopped=cancelled
        )

    def _fail(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self._set_error(error)
        else:
            self._services.problems.report(error)

    def _set_error(self, error: InputError | None) -> None:
        if error is not self.error:
            self.error = error
            self.error_changed.emit()

    def _save(self, file: str) -> None:
        """Save a file of the editor. Ask for a path if it has no folder here, as an example has none."""
        if Path(file).is_absolute() and Path(file).parent.is_dir():
            self._files.save(file)
            return
        document, files = self._session.document, open_files(self._session.workspace)

        def saved(path: Path) -> None:
            typed = open_files(document.workspace)[file].text
            document.history.current = document.workspace.with_file(file, typed, saved=files[file].text)
            self._session.changed.emit()
            if len(files) == 1:
                self.open(path)

        self._save_as(Path(file).name, files[file].text, saved)

    def _save_as(self, name: str, text: str, saved: Callable[[Path], None]) -> None:
        """Ask for a path, and write code there."""
        services = self._services
        if path := services.paths.to_save("Save the algorithm", name):

            def write(_: Work) -> None:
                check_targets([path], services.session.work.workspace.files)
                write_source(path, text)

            services.writer.write(
                write, f"Writing {path.name}", lambda _: saved(path), services.problems.report
            )
