"""The ways in which instances come in: files, folders, the clipboard and generators."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData

from ddad_gui.panels.widgets import button
from ddad_gui.shell.generate_dialog import GenerateDialog
from ddad_gui.shell.reading_dialog import ReadingDialog
from ddad_gui.shell.services import Services
from ddad_gui.studies.catalogue import opening, study_for
from ddad_gui.studies.study import Generator
from ddad_gui.workspace.state import Instance, Workspace
from engine.errors import InputError
from engine.formats.reading import AmbiguousKind, Batch, Reading, Source
from engine.instances import Kind
from engine.work import Work

_AS_KIND: dict[Kind, str] = {"costs": "costs", "graph": "a graph", "sequences": "sequences"}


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
    def __init__(self, services: Services) -> None:
        self._services = services

    def read(
        self, sources: Sequence[Source], reading: Reading = Reading(), unsettled: Batch = Batch()
    ) -> None:
        """`unsettled` holds the earlier failures that are still to be shown."""

        def task(work: Work) -> Batch:
            from engine.formats.load import load

            batch = load(sources, reading, work)
            return replace(batch, failures=(*batch.failures, *unsettled.failures))

        self._services.jobs.start(task, partial(self._arrive, reading), "Reading")

    def generate(self, generator: Generator[Any]) -> None:
        services = self._services
        GenerateDialog(services.window, services.jobs, services.browse, generator, self._add).open()

    def reread(self, instance: Instance) -> None:
        def swap(instances: Sequence[Instance], workspace: Workspace) -> Workspace:
            old = [each for each in workspace.instances if each.sources == instance.sources]
            if len(old) != len(instances):
                return opening(workspace.removing({each.id for each in old}), instances)
            for before, after in zip(old, instances, strict=True):
                fields = ("name", "data", "description", "notices", "reading")
                workspace = workspace.editing(before.id, **{name: getattr(after, name) for name in fields})
            return workspace.selecting(instance.id).showing(study_for(instances[0].data.kind, several=False))

        session = self._services.session
        alike = _read_alike(instance, session.workspace)
        self._ask(instance.sources, instance.reading, lambda read: session.apply(partial(swap, read)), alike)

    def _ask(
        self,
        sources: Sequence[Source],
        reading: Reading,
        accepted: Callable[[list[Instance]], None],
        alike: Sequence[Source],
        unsettled: Batch = Batch(),
    ) -> None:
        services = self._services
        dialog = ReadingDialog(
            services.window, services.jobs, services.paths, sources, reading, accepted, len(alike)
        )
        dialog.spread.connect(lambda chosen: self.read(alike, chosen, unsettled))
        dialog.open()

    def _add(self, instances: Sequence[Instance]) -> None:
        if instances:
            self._services.window.setFocus()
            self._services.session.add(instances)

    def _arrive(self, reading: Reading, batch: Batch) -> None:
        self._add([Instance.of(parsed, reading) for parsed in batch.parsed])
        self._show_failures(reading, batch)

    def _show_failures(self, reading: Reading, batch: Batch) -> None:
        failures = sorted(batch.failures, key=lambda failure: not isinstance(failure[1], AmbiguousKind))
        buttons = []
        if failures and isinstance(first := failures[0][1], AmbiguousKind):
            alike = [
                source
                for source, error in failures
                if isinstance(error, AmbiguousKind) and error.kinds == first.kinds
            ]
            rest = Batch(failures=tuple(failure for failure in failures if failure[0] not in alike))
            for kind in first.kinds:
                choose = partial(self.read, alike, replace(reading, kind=kind), rest)
                buttons.append(
                    button(f"Open as {_AS_KIND[kind]}", "Also for the other files of this sort.", choose)
                )
        elif failures and (failures[0][0].path is None or Path(failures[0][0].path).is_file()):

            def mended(instances: Sequence[Instance]) -> None:
                self._add(instances)
                self._show_failures(reading, Batch(failures=tuple(failures[1:])))

            alike = [source for source, error in failures[1:] if _sort_of(error) == _sort_of(failures[0][1])]
            rest = Batch(failures=tuple(failure for failure in failures[1:] if failure[0] not in alike))
            ask = partial(self._ask, [failures[0][0]], reading, mended, alike, rest)
            buttons.append(button("Read as…", "Say how this file is to be read.", ask))
        self._services.problems.say([str(error) for _, error in failures], *buttons)
