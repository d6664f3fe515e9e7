"""Opening instances from files, folders, the clipboard and generators."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from ddad_gui.panels.widgets import button
from ddad_gui.shell.algorithms import Algorithms
from ddad_gui.shell.generate_dialog import GenerateDialog
from ddad_gui.shell.projects import SUFFIX, Projects
from ddad_gui.shell.reading_dialog import ReadingDialog
from ddad_gui.shell.services import Services
from ddad_gui.studies.alignment.typed_pair import are_words, with_words
from ddad_gui.studies.own.opening import sources_for
from ddad_gui.studies.own.settings import script_in, shows_script
from ddad_gui.studies.study import Blank
from ddad_gui.workspace.sets import Placement, with_opened, with_reread
from ddad_gui.workspace.state import Instance, Workspace
from engine.errors import InputError
from engine.formats.reading import Ambiguous, Batch, MissingSecondTableError, Reading, Source
from engine.work import Work


def local_paths(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]


def _read_alike(instance: Instance, workspace: Workspace) -> list[Source]:
    """Return the other files whose instances were all read as this one was, and not edited since."""
    same: dict[Source, bool] = {}
    for each in workspace.instances:
        if each.origin and each.sources != instance.sources and each.data.kind != "sequences":
            agrees = (each.description, each.reading) == (instance.description, instance.reading)
            same[each.sources[0]] = same.get(each.sources[0], True) and agrees
    return [
        source for source, agrees in same.items() if agrees and not instance.description.endswith("edited")
    ]


def _error_pattern(error: InputError) -> str:
    """Return an error's cause without the names and numbers that are particular to one file."""
    return re.sub(r"“[^”]*”|[0-9]+", "", error.cause)


class Opener:
    def __init__(self, services: Services, projects: Projects, algorithms: Algorithms) -> None:
        self._services, self._projects, self._algorithms = services, projects, algorithms

    def choose(self) -> None:
        self.open_paths(self._services.paths.to_open("Open instances or a project", several=True))

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Open a project first, then an algorithm, and add any other files to them."""
        projects, scripts = (
            [path.absolute() for path in paths if path.suffix.lower() == end] for end in (SUFFIX, ".py")
        )
        files = [path.absolute() for path in paths if path.absolute() not in (*projects, *scripts)]

        def read_files() -> None:
            self.read([Source(str(path)) for path in files])

        def read_the_rest() -> None:
            if scripts:
                self._algorithms.open(scripts[0], read_files if files else None)
            elif files:
                read_files()
            self._projects.remember([*scripts, *files[:3]])

        if len(projects) > 1 or len(scripts) > 1:
            self._services.problems.say(
                [f"Only one {'algorithm' if scripts[1:] else 'project'} can be open at a time."]
            )
        elif projects:
            self._projects.open(projects[0], read_the_rest)
        else:
            read_the_rest()

    def paste(self) -> None:
        self.open_content(QGuiApplication.clipboard().mimeData())

    def open_content(self, content: QMimeData | None) -> None:
        """Open what was pasted or dropped: files, two words, or the text of a table."""
        if content and (paths := local_paths(content)):
            self.open_paths(paths)
        elif content and are_words(words := content.text().split()):
            self._services.session.apply_to_work(partial(with_words, words[0], words[1]))
        elif content and content.text().strip():
            self.read([Source(text=content.text())])
        else:
            self._services.problems.say(["There is no text or file to paste."])

    def read(
        self,
        sources: Sequence[Source],
        reading: Reading = Reading(),
        answers: Mapping[str, Reading] | None = None,
        place: Placement = with_opened,
    ) -> None:
        """Read sources on a worker and put them into sets by `place`, asking about ambiguous ones.

        `answers` add to those that the project has.
        """
        workspace = self._services.session.workspace
        known = {**self._services.session.work.workspace.answers, **(answers or {})}
        script = script_in(workspace) if shows_script(workspace) else None

        def task(work: Work) -> Batch:
            from engine.formats.load import load

            chosen, how = sources_for(script, sources, reading, work) if script else (sources, reading)
            return load(chosen, how, work, known, pair_places=not script)

        def arrive(batch: Batch) -> None:
            def add() -> None:
                self._add(list(map(Instance.of, batch.parsed)), known, place)
                self._show_failures(reading, batch.failures)

            questions = [(source, error) for source, error in batch.failures if isinstance(error, Ambiguous)]
            if not questions or questions[0][1].answer_key in (answers or {}):
                add()
                return
            source, question = questions[0]
            alike = sum(error.answer_key == question.answer_key for _, error in questions) - 1
            dialog = self._dialog(
                [source], question.offers[0].reading if question.offers else reading, alike, question
            )

            def answered(chosen: Reading, _: Batch) -> None:
                if chosen.to and isinstance(question, MissingSecondTableError):
                    self._add(list(map(Instance.of, batch.parsed)), known, place)
                    self.read(
                        [each for each, error in questions if isinstance(error, MissingSecondTableError)],
                        chosen,
                    )
                else:  # All are read again, so that the files keep their order.
                    self.read(sources, reading, {**(answers or {}), question.answer_key: chosen}, place)

            dialog.used.connect(answered)
            dialog.rejected.connect(add)

        self._services.jobs.start(task, arrive, "Reading")

    def start_blank(self, blank: Blank) -> None:
        self._services.session.apply_to_work(blank.begin)

    def generate(self) -> None:
        def add(instances: Sequence[Instance], set_name: str) -> None:
            self._add(instances, place=partial(with_opened, set_name=set_name))

        GenerateDialog(self._services, add).open()

    def reread(self, instance: Instance) -> None:
        """Ask how an open file is to be read, and replace its instances."""
        sources = instance.sources[:1] if instance.reading.to else instance.sources
        self._ask_how_to_read(
            sources, instance.reading, _read_alike(instance, self._services.session.workspace)
        )

    def _dialog(
        self, sources: Sequence[Source], reading: Reading, alike: int, question: Ambiguous | None = None
    ) -> ReadingDialog:
        dialog = ReadingDialog(self._services, sources, reading, alike, question)
        dialog.open()
        return dialog

    def _ask_how_to_read(
        self,
        sources: Sequence[Source],
        reading: Reading,
        alike: Sequence[Source],
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """Open the reading dialog. The user may apply the answer to the files that are `alike` too."""

        def use(chosen: Reading, batch: Batch) -> None:
            # A remembered answer that the user has just overruled must not serve the next file.
            self._services.session.apply(
                lambda workspace: replace(
                    workspace,
                    answers={
                        key: chosen if old == reading else old for key, old in workspace.answers.items()
                    },
                )
            )
            self._add(list(map(Instance.of, batch.parsed)), place=with_reread)
            then()
            if dialog.also.isChecked():
                self.read(alike, replace(chosen, weights=None), place=with_reread)

        dialog = self._dialog(sources, reading, len(alike))
        dialog.used.connect(use)

    def _add(
        self,
        instances: Sequence[Instance],
        answers: Mapping[str, Reading] | None = None,
        place: Placement = with_opened,
    ) -> None:
        if instances:
            self._services.window.setFocus()
            self._services.session.add(instances, answers, place)

    def _show_failures(self, reading: Reading, failures: Sequence[tuple[Source, InputError]]) -> None:
        """Report the files that could not be read, and offer to read the first another way."""
        buttons = []
        if failures and (failures[0][0].path is None or Path(failures[0][0].path).is_file()):
            (source, cause), *others = failures
            alike = [other for other, error in others if _error_pattern(error) == _error_pattern(cause)]
            ask = partial(
                self._ask_how_to_read, [source], reading, alike, lambda: self._show_failures(reading, others)
            )
            buttons.append(button("Read as…", "Say how this file is to be read.", ask))
        self._services.problems.say([str(error) for _, error in failures], *buttons)
