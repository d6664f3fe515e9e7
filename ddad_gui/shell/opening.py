"""The ways in which instances come in: files, folders, the clipboard and generators."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from ddad_gui.panels.widgets import button
from ddad_gui.shell.algorithms import Algorithms
from ddad_gui.shell.generate_dialog import GenerateDialog
from ddad_gui.shell.projects import SUFFIX, Projects
from ddad_gui.shell.reading_dialog import ReadingDialog
from ddad_gui.shell.services import Services
from ddad_gui.studies.alignment.words import are_words, with_words
from ddad_gui.studies.catalogue import opening, study_for
from ddad_gui.studies.own.opening import sources_for
from ddad_gui.studies.own.settings import script_in, shows_script
from ddad_gui.studies.study import Blank, Generator
from ddad_gui.workspace.state import Instance, Workspace
from engine.errors import InputError
from engine.formats.reading import Ambiguous, Batch, Reading, Source, Unpartnered
from engine.work import Work


def local_paths(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]


def _read_alike(instance: Instance, workspace: Workspace) -> list[Source]:
    """The other files of which every instance was read as this one was, and has not been edited."""
    same: dict[Source, bool] = {}
    for each in workspace.instances:
        if each.origin and each.sources != instance.sources and each.data.kind != "sequences":
            agrees = (each.description, each.reading) == (instance.description, instance.reading)
            same[each.sources[0]] = same.get(each.sources[0], True) and agrees
    return [
        source for source, agrees in same.items() if agrees and not instance.description.endswith("edited")
    ]


def _sort_of(error: InputError) -> str:
    """Its cause, without what is particular to one file."""
    return re.sub(r"“[^”]*”|[0-9]+", "", error.cause)


class Opener:
    def __init__(self, services: Services, projects: Projects, algorithms: Algorithms) -> None:
        self._services, self._projects, self._algorithms = services, projects, algorithms

    def choose(self) -> None:
        self.open_paths(self._services.paths.to_open("Open instances or a project", several=True))

    def open_paths(self, paths: Sequence[Path]) -> None:
        """A project comes first, then an algorithm, and any other files are added to them."""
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
        self.take(QGuiApplication.clipboard().mimeData())

    def take(self, content: QMimeData | None) -> None:
        if content and (paths := local_paths(content)):
            self.open_paths(paths)
        elif content and are_words(words := content.text().split()):
            self._services.session.bring(partial(with_words, words[0], words[1]), aside=True)
        elif content and content.text().strip():
            self.read([Source(text=content.text())])
        else:
            self._services.problems.say(["There is no text or file to paste."])

    def read(
        self,
        sources: Sequence[Source],
        reading: Reading = Reading(),
        answers: Mapping[str, Reading] | None = None,
    ) -> None:
        """`answers` add to those that the project has."""
        workspace = self._services.session.workspace
        known = {**workspace.answers, **(answers or {})}
        script = script_in(workspace) if shows_script(workspace) else None

        def task(work: Work) -> Batch:
            from engine.formats.load import load

            chosen, how = sources_for(script, sources, reading, work) if script else (sources, reading)
            return load(chosen, how, work, known, pair_places=not script)

        def arrive(batch: Batch) -> None:
            def add() -> None:
                self._add(list(map(Instance.of, batch.parsed)), known)
                self._show_failures(reading, batch.failures)

            doubts = [(source, error) for source, error in batch.failures if isinstance(error, Ambiguous)]
            if not doubts or doubts[0][1].likeness in (answers or {}):
                add()
                return
            source, question = doubts[0]
            alike = sum(error.likeness == question.likeness for _, error in doubts) - 1
            dialog = self._dialog(
                [source], question.offers[0].reading if question.offers else reading, alike, question
            )

            def answered(chosen: Reading, _: Batch) -> None:
                if chosen.to and isinstance(question, Unpartnered):
                    self._add(list(map(Instance.of, batch.parsed)), known)
                    self.read([each for each, error in doubts if isinstance(error, Unpartnered)], chosen)
                else:  # All are read again, so that the files keep their order.
                    self.read(sources, reading, {**(answers or {}), question.likeness: chosen})

            dialog.used.connect(answered)
            dialog.rejected.connect(add)

        self._services.jobs.start(task, arrive, "Reading")

    def begin(self, blank: Blank) -> None:
        self._services.session.bring(blank.begin, aside=True)

    def generate(self, generator: Generator[Any]) -> None:
        services = self._services
        GenerateDialog(services.window, services.jobs, services.browse, generator, self._add).open()

    def reread(self, instance: Instance) -> None:
        def swap(instances: Sequence[Instance], workspace: Workspace) -> Workspace:
            old = [each for each in workspace.instances if each.sources == instance.sources]
            if len(old) != len(instances):
                return opening(workspace.removing({each.id for each in old}), instances)
            for before, after in zip(old, instances, strict=True):
                fields = ("name", "data", "description", "notices", "sources", "reading")
                workspace = workspace.editing(
                    before.id, changes=(), **{name: getattr(after, name) for name in fields}
                )
            return workspace.selecting(instance.id).showing(
                study_for(workspace, instances[0].data.kind, False)
            )

        session = self._services.session
        alike = _read_alike(instance, session.workspace)
        self._overrule(
            instance.sources[:1] if instance.reading.to else instance.sources,
            instance.reading,
            lambda read: session.apply(partial(swap, read)),
            alike,
        )

    def _dialog(
        self, sources: Sequence[Source], reading: Reading, alike: int, question: Ambiguous | None = None
    ) -> ReadingDialog:
        dialog = ReadingDialog(self._services, sources, reading, alike, question)
        dialog.open()
        return dialog

    def _overrule(
        self,
        sources: Sequence[Source],
        reading: Reading,
        accepted: Callable[[list[Instance]], None],
        alike: Sequence[Source],
    ) -> None:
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
            accepted(list(map(Instance.of, batch.parsed)))
            if dialog.also.isChecked():
                self.read(alike, replace(chosen, weights=None))

        dialog = self._dialog(sources, reading, len(alike))
        dialog.used.connect(use)

    def _add(self, instances: Sequence[Instance], answers: Mapping[str, Reading] | None = None) -> None:
        if instances:
            self._services.window.setFocus()
            self._services.session.add(instances, answers)

    def _show_failures(self, reading: Reading, failures: Sequence[tuple[Source, InputError]]) -> None:
        buttons = []
        if failures and (failures[0][0].path is None or Path(failures[0][0].path).is_file()):
            (source, cause), *others = failures

            def mended(instances: Sequence[Instance]) -> None:
                self._add(instances)
                self._show_failures(reading, others)

            alike = [other for other, error in others if _sort_of(error) == _sort_of(cause)]
            ask = partial(self._overrule, [source], reading, mended, alike)
            buttons.append(button("Read as…", "Say how this file is to be read.", ask))
        self._services.problems.say([str(error) for _, error in failures], *buttons)
