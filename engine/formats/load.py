"""The entry point of the readers: files, folders and pasted text become instances."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.formats import limits, recognise
from engine.formats.content import errors_from, unpacked_name
from engine.formats.frames import TableSource
from engine.formats.reading import Ambiguous, Batch, Found, MissingSecondTableError, Parsed, Reading, Source
from engine.instances import Sequences
from engine.words import natural_key
from engine.work import INLINE, Progress, Work

Failures = list[tuple[Source, InputError]]

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx", "__pycache__")


def load(
    sources: Sequence[Source],
    reading: Reading = Reading(),
    work: Work = INLINE,
    answers: Mapping[str, Reading] | None = None,
    pair_places: bool = True,
) -> Batch:
    """Read every instance in the sources, files in natural order and then pasted text.

    A source that cannot be read is one of the batch's failures, and the rest still load. One that is
    `Ambiguous` is read as `answers` says for its key, if they do. Two tables of places, or two
    series of them, are matched to each other, unless each is wanted as the matrix of its own numbers.

    >>> load([Source(text="4,1,7")]).parsed[0].data.shape
    (1, 3)
    """
    failures: Failures = []
    files, known = expand(sources, failures, work), answers or {}
    if reading.to:
        partners = expand([reading.to], failures, work)
        own = [each for each in files if each not in partners] or files
        return Batch(tuple(_pair_places(own, partners, reading, work, known, failures)), tuple(failures))
    parsed = _join_lone_sequences(_read_each(files, reading, work, known, failures), failures)
    lone = {source: error for source, error in failures if isinstance(error, MissingSecondTableError)}
    if lone and not pair_places:
        plain = {error.answer_key: error.offers[0].reading for error in lone.values() if error.offers}
        if plain.keys() - known.keys():
            return load(sources, reading, work, {**known, **plain}, pair_places)
    elif len(lone) > 1:
        from engine.formats.pairing import two_sides

        if sides := two_sides(lone):
            failures = [each for each in failures if each[0] not in lone]
            parsed += _pair_places(
                sides[0], sides[1], replace(reading, to=sides[1][0]), work, known, failures
            )
    return Batch(tuple(parsed), tuple(failures))


def _pair_places(
    rows: list[Source],
    columns: list[Source],
    reading: Reading,
    work: Work,
    answers: Mapping[str, Reading],
    failures: Failures,
) -> list[Parsed]:
    """Read two groups of files as places, and return the distances from the `rows` to the `columns`."""
    from engine.formats.pairing import distance_matrices

    first = replace(reading, kind="costs", layout="places", instance=None)
    theirs: Failures = []
    sides = (
        _read_each(rows, first, work, answers, failures),
        _read_each(columns, replace(first, to=None), work, answers, theirs),
    )
    for source, error in [*failures, *theirs]:
        if isinstance(error, Ambiguous):
            said: dict[str, Any] = {"layout": reading.layout, "to": reading.to, "instance": reading.instance}
            error.offers = tuple(
                replace(each, reading=replace(each.reading, **said), first_part=None) for each in error.offers
            )
        if (source, error) in theirs:
            failures.append((rows[0] if rows and len(columns) == 1 else source, error))
    if not all(sides):
        return []
    try:
        with errors_from(rows[0]):
            if reading.instance is not None:
                named = [
                    recognise.select_instance(reading.instance, side) if side[0].part else side
                    for side in sides
                ]
                sides = named[0], named[1]
            found = distance_matrices(*sides, work)
            found = found if reading.instance is None else recognise.select_instance(reading.instance, found)
    except InputError as error:
        failures.append((rows[0], error))
        return []
    return [replace(each, reading=replace(each.reading, instance=reading.instance)) for each in found]


def _read_each(
    files: list[Source], reading: Reading, work: Work, answers: Mapping[str, Reading], failures: Failures
) -> list[Parsed]:
    """Read each file, and add those that fail to `failures`. A graph's weight file is no instance."""
    outcomes: dict[Source, list[Found] | InputError] = {}
    readings = dict.fromkeys(files, reading)
    for done, source in enumerate(files):
        try:
            with errors_from(source):
                share = _file_progress(work, source, done, len(files))
                readings[source], outcomes[source] = _read(source, reading, share, answers)
        except InputError as error:
            outcomes[source] = error
    found = [one for outcome in outcomes.values() if isinstance(outcome, list) for one in outcome]
    weight_files = {Path(one.weight_file).resolve() for one in found if one.weight_file}
    parsed: list[Parsed] = []
    for source, outcome in outcomes.items():
        if weight_files and source.path and Path(source.path).resolve() in weight_files:
            continue
        if isinstance(outcome, InputError):
            failures.append((source, outcome))
        else:
            parsed += _named(source, readings[source], outcome)
            refused = [error for one in outcome for error in one.refused_parts]
            failures += [(source, InputError(error.cause, file=source.path)) for error in refused]
    return parsed


def _read(
    source: Source, reading: Reading, work: Work, answers: Mapping[str, Reading]
) -> tuple[Reading, list[Found]]:
    """Return a source's instances and the options used, which are an earlier answer's if it asks."""
    try:
        return reading, recognise.read(source, reading, work)
    except Ambiguous as question:
        if answers.get(question.answer_key, reading) == reading:
            raise
        others = {key: answer for key, answer in answers.items() if key != question.answer_key}
        # An answer tells how to read a table, and never which other table it goes with.
        answer = replace(answers[question.answer_key], to=reading.to)
        if reading.layout == "places":
            answer = replace(answer, layout="places", instance=None)
        return _read(source, answer, work, others)


def expand(sources: Sequence[Source], failures: Failures, work: Work) -> list[Source]:
    """Return the sources with each folder replaced by its files. A refused folder joins `failures`."""
    paths: set[str] = set()
    for source in sources:
        if source.path is None:
            continue
        try:
            with errors_from(source):
                paths.update(
                    _folder_files(source.path, work) if Path(source.path).is_dir() else [source.path]
                )
        except InputError as error:
            failures.append((source, error))
    ordered = sorted(paths, key=lambda path: ([*map(natural_key, Path(path).parts)], path))
    return [*map(Source, ordered), *(source for source in sources if source.path is None)]


def _is_wanted(name: str) -> bool:
    """Return whether a name in a folder could be an instance, unlike a hidden file or a project."""
    # `~$` starts the lock that Excel keeps beside an open workbook.
    return not (
        name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES or name.endswith((".ddad", ".py"))
    )


def _folder_files(folder: str, work: Work) -> list[str]:
    """Return the files in a folder and below. A folder that cannot be listed is among them, to fail later."""
    files: list[str] = []
    walk = os.walk(folder, onerror=lambda error: files.append(error.filename))
    for parent, folders, names in walk:
        work.check()
        folders[:] = filter(_is_wanted, folders)
        files += [str(Path(parent, name)) for name in names if _is_wanted(name)]
        limits.check_count(len(files), limits.INSTANCES, "files in the folder")
    if not files:
        raise InputError("There is no data: the folder is empty.")
    return files


def _file_progress(work: Work, source: Source, done: int, total: int) -> Work:
    """Return a `Work` that turns progress through one file into progress through all `total`."""
    activity = f"Reading {_name(source)}"
    work.report(done / total, activity)

    def report(share: float | None, _: str) -> None:
        work.report((done + (share or 0)) / total, activity)

    return Work(None, Progress(report, cancelled=work.progress.cancelled))


def _name(source: Source) -> str:
    """Return what a source is called on screen."""
    if isinstance(source, TableSource):
        return source.name
    return unpacked_name(source.path) if source.path else "Pasted text"


def _named(source: Source, reading: Reading, found: list[Found]) -> Iterator[Parsed]:
    """Give a source's instances their names, such as `month.csv [2025-03-02]`."""
    for one in found:
        name = _name(source) if len(found) == 1 and not reading.instance else f"{_name(source)} [{one.part}]"
        told = one.description, one.notices
        yield Parsed(name, one.data, source, *told, (), one.weight_file, reading, one.part, one.plan)


def _join_lone_sequences(parsed: list[Parsed], failures: Failures) -> list[Parsed]:
    """Join the files of one sequence each into one family, which takes the position of the first."""
    lone = {one: one.data for one in parsed if isinstance(one.data, Sequences) and len(one.data.rows) == 1}
    if not lone:
        return parsed
    first, *others = lone
    if not others:
        cause = "There is only one sequence, and an alignment takes two. Open it together with another."
        failures.append((first.source, InputError(cause, file=first.source.path)))
        return [one for one in parsed if one is not first]
    family = replace(
        first,
        name=f"{first.name} + {others[0].name if len(others) == 1 else f'{len(others)} more'}",
        data=Sequences(
            tuple(data.names[0] for data in lone.values()), tuple(data.rows[0] for data in lone.values())
        ),
        description=f"{len(lone)} files of one sequence each",
        notices=tuple(dict.fromkeys(notice for one in lone for notice in one.notices)),
        partners=tuple(one.source for one in others),
    )
    return [family if one is first else one for one in parsed if one is first or one not in lone]
