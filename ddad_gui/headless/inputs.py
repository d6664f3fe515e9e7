"""Reading the training and test instances of a command from paths, wildcards and objects."""

import glob
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from ddad_gui.figure.page import FORMATS
from ddad_gui.headless.questions import AmbiguousInputError
from ddad_gui.headless.session import Session
from ddad_gui.studies.own.opening import sources_for
from ddad_gui.studies.own.script import Script
from ddad_gui.workspace.state import Instance, Split, Workspace, notices_of, size_of
from engine.errors import InputError, UsageError
from engine.formats.reading import Ambiguous, Offer, Reading, Source
from engine.work import Work

Input = str | Source | Instance
"""A path or wildcard, a source for the readers, or an instance that needs no reading."""


@dataclass(frozen=True)
class Inputs:
    """What a command works on. Without `test`, the study splits the instances as `split` says."""

    train: Sequence[Input] = ()
    test: Sequence[Input] = ()
    reading: Reading = field(default_factory=Reading)
    split: Split = field(default_factory=Split)

    def files(self, work: Work) -> set[Path]:
        """Return the files that are named or lie in the named folders, which no output may replace."""
        given = _as_sources([*self.train, *self.test, *filter(None, [self.reading.to])])
        named = [each for each in given if isinstance(each, Source) and each.path]
        # A figure from an earlier run is no instance, so it may be drawn again.
        return {
            Path(each.path)
            for each in _files_in(named, work)
            if each.path and (each in named or Path(each.path).suffix.lstrip(".") not in FORMATS)
        }


def expand_wildcard(path: str) -> list[str]:
    """Return the paths that a pattern such as days/*.csv matches. Windows's shells leave this to us.

    A path that exists, or matches nothing, is returned as it is.
    """
    if os.path.lexists(path):
        return [path]
    pattern = os.path.expanduser(path)  # noqa: PTH111
    # Brackets are usually part of a name, as in "week [2]/*.csv".
    for attempt in pattern.replace("[", "[[]"), pattern:
        if matches := glob.glob(attempt, recursive=True):  # noqa: PTH207
            return sorted(matches)
    return [path]


def _as_sources(inputs: Iterable[Input]) -> list[Source | Instance]:
    """Replace each path or wildcard by the sources that it names."""
    sources: list[Source | Instance] = []
    for each in inputs:
        if not isinstance(each, str):
            sources.append(each)
            continue
        paths = expand_wildcard(each)
        if set(each) & set("*?") and not os.path.lexists(paths[0]):
            raise InputError("No file matches this wildcard.", file=each)
        sources += map(Source, paths)
    return sources


def _files_in(sources: Sequence[Source], work: Work) -> list[Source]:
    """Return the sources with each folder replaced by its files."""
    from engine.formats.load import expand

    return expand(sources, [], work)


def _file_identity(path: str | None) -> tuple[int, int] | None:
    """Return what is equal for all spellings of a file's path and all links to it, or None for no file."""
    if path is None or not Path(path).is_file():
        return None
    status = Path(path).stat()
    return status.st_dev, status.st_ino


@dataclass(frozen=True)
class Loader:
    """Reads inputs into a workspace. `single` says that the command takes only one instance."""

    reading: Reading
    session: Session
    script: Script | None
    single: bool

    def add_instances(self, workspace: Workspace, inputs: Inputs) -> Workspace:
        """Return the workspace with the instances in it. A test file is never among the training ones."""
        test = self._instances(_as_sources(inputs.test), set())
        paths = [source.path for each in test for source in each.sources] + [e.weight_file for e in test]
        train = self._instances(_as_sources(inputs.train), set(filter(None, map(_file_identity, paths))))
        if not train:
            raise InputError("Every input is also a test file, so nothing is left to train on.")
        for notice in notices_of([*train, *test]):
            self.session.notify(notice)
        workspace = workspace.with_split(inputs.split).adding([*train, *test])
        if not test:
            return workspace
        ids = [each.id for each in workspace.instances]
        return workspace.marking(ids[: len(train)], test=False).marking(ids[len(train) :], test=True)

    def _instances(self, given: Sequence[Source | Instance], skip: set[tuple[int, int]]) -> list[Instance]:
        """Read the sources among `given`, except the files whose identity is in `skip`."""
        instances: list[Instance] = []
        for _, group in groupby(given, key=lambda each: isinstance(each, Source)):
            members = list(group)
            named = [each for each in members if isinstance(each, Source)]
            files = _files_in(named, self.session.work) if named and skip else []
            kept = [each for each in files if _file_identity(each.path) not in skip]
            if sources := kept if kept != files else named:
                instances += self._read(sources, named)
            instances += [each for each in members if isinstance(each, Instance)]
        return instances

    def _read(self, sources: Sequence[Source], named: Sequence[Source]) -> list[Instance]:
        """Read sources. A bad one is an error if the user `named` it, and is skipped if it is in a folder."""
        from engine.formats.load import load

        reading, work = self.reading, self.session.work
        if self.script:
            sources, reading = sources_for(self.script, sources, reading, work)
        batch = load(sources, reading, work, pair_places=not self.script)
        for _, error in batch.failures:
            if isinstance(error, Ambiguous):
                raise AmbiguousInputError(error, reading, self.single)
        fatal = [error for source, error in batch.failures if source in named or not batch.parsed]
        for _, error in batch.failures:
            if error not in fatal[-1:]:
                self.session.notify(str(error) if fatal else f"skipped {error}")
        if fatal:
            raise fatal[-1]
        if not batch.parsed:
            raise InputError("holds no instance", file=", ".join(each.path or "" for each in named))
        if self.single and len(batch.parsed) > 1 and len({each.source for each in batch.parsed}) == 1:
            offers = [Offer(replace(reading, instance=e.part), size_of(e.data)) for e in batch.parsed]
            question = Ambiguous(f"It holds {len(offers):,} instances, and this command takes one.", offers)
            question.file = batch.parsed[0].source.path
            raise AmbiguousInputError(question, reading, self.single)
        if reading.squared and not any(each.reading.to for each in batch.parsed):
            raise UsageError("`squared` is for two tables of places")
        return list(map(Instance.of, batch.parsed))
