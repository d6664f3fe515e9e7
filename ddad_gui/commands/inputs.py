"""From a command's arguments to the workspace that the window would hold."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from ddad_gui.commands.algorithm import script_of, with_algorithm
from ddad_gui.commands.flags import flag_of, given, shell_line
from ddad_gui.commands.parser import COMMANDS
from ddad_gui.commands.terminal import notify
from ddad_gui.figure.page import FORMATS
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.studies.own.opening import generated, sources_for
from ddad_gui.studies.own.script import Script
from ddad_gui.studies.own.settings import EXPLORE, script_in
from ddad_gui.studies.study import AnyStudy
from ddad_gui.workspace.settings import changed, declared
from ddad_gui.workspace.state import Instance, Split, Workspace, notices_of, size_of
from engine.errors import InputError
from engine.formats.reading import Ambiguous, Offer, Reading, Source, Unpartnered
from engine.instances import Kind
from engine.work import Work

_MOST_OFFERS = 12


@contextmanager
def usage(arguments: Namespace) -> Iterator[None]:
    """A value refused in here is wrong usage."""
    try:
        yield
    except InputError as error:
        arguments.refuse(str(error))


def workspace_for(arguments: Namespace, work: Work) -> Workspace:
    if arguments.command == "example":
        [example] = (each for each in EXAMPLES if each.name == arguments.name)
        return example.build()
    if arguments.command == "plot":
        from ddad_gui.workspace.project import load

        workspace = load(arguments.project, STUDIES, work)
        if script := script_in(workspace):
            if not arguments.trust:
                cause = f"holds Python code, {script.name}. Read it in the window, or add --trust to run it"
                raise InputError(cause, file=str(arguments.project))
            script.trust()
        if not (arguments.study or workspace.study):
            raise InputError("shows no study; name one with --study", file=str(arguments.project))
        return workspace.showing(STUDIES[arguments.study or workspace.study])

    studies = COMMANDS[arguments.command]
    workspace = Workspace()
    for study in studies:
        settings, view = (_values(arguments, owner) for owner in (study.settings, study.view))
        with usage(arguments):
            workspace = workspace.with_settings(study, **settings).with_view(study, **view)
    if arguments.command == "explore":
        workspace = _with_own_instances(workspace, arguments, work)
        return workspace.showing(_chosen(studies, workspace, arguments))
    kind = studies[0].kind_in(workspace)
    if kind is None:
        if getattr(arguments, "paths", None):
            arguments.refuse("with these settings no file is read")
        return workspace.showing(studies[0])
    if not arguments.paths:
        arguments.refuse("a PATH is required")
    workspace = _with_files(workspace, arguments, kind, work)
    return workspace.showing(_chosen(studies, workspace, arguments))


def _with_own_instances(workspace: Workspace, arguments: Namespace, work: Work) -> Workspace:
    script = script_of(arguments, work)
    with usage(arguments):
        workspace = with_algorithm(workspace, script, arguments)
    count = arguments.generate
    if count is not None and (count < 1 or arguments.paths):
        arguments.refuse("--generate takes a number from 1, and stands instead of the PATHs")
    if not arguments.paths and count is None and "generate" not in script.functions:
        arguments.refuse("a PATH is required, since the algorithm has no generate(rng)")
    if not arguments.paths:
        arguments.paths = generated(count or 1, given(arguments, Split).get("seed", 0))
    workspace = _with_files(workspace, arguments, arguments.reads, work)
    kind, *others = dict.fromkeys(each.data.kind for each in workspace.instances)
    if others:
        raise InputError("The files hold instances of different kinds. Name those of one, or add --reads.")
    return workspace.with_settings(EXPLORE, reads=kind)


def files_read(arguments: Namespace, work: Work) -> set[Path]:
    """The files that the command line names, and those in the folders that it names."""
    from engine.formats.load import expand

    paths = [*(getattr(arguments, "paths", None) or ()), *(getattr(arguments, "test", None) or ())]
    paths.append(getattr(arguments, "to", None))
    for study in COMMANDS.get(arguments.command, ()):
        values = given(arguments, study.settings)
        paths += [values[each.name] for each in declared(study.settings) if each.file and each.name in values]
    paths = [str(path) for path in paths if isinstance(path, str | Path)]
    files = (Path(source.path or "") for source in expand([Source(path) for path in paths], [], work))
    # A figure from an earlier run is no instance, so it may be drawn again.
    return {file for file in files if file.suffix.lstrip(".") not in FORMATS or str(file) in paths}


def _values(arguments: Namespace, owner: type) -> dict[str, Any]:
    values = given(arguments, owner)
    settings = [each for each in declared(owner) if each.name in values]
    uses = Counter(map(flag_of, settings))
    for each in settings:
        if each.file and isinstance(values[each.name], str):
            values[each.name] = each.file.read(values[each.name])
    # A flag that several settings share is meant for those that apply.
    plain = {each.name: values[each.name] for each in settings if uses[flag_of(each)] == 1}
    with usage(arguments):
        rest = changed(owner(), **plain)
    meant = [
        each
        for each in settings
        if each.applies(rest) or (each.implied and each.implied(rest) == values[each.name])
    ]
    for flag in uses.keys() - set(map(flag_of, meant)):
        arguments.refuse(f"{flag} does not apply with these settings")
    return {each.name: values[each.name] for each in meant}


def _with_files(workspace: Workspace, arguments: Namespace, kind: Kind | None, work: Work) -> Workspace:
    overruled = {
        each.name: value for each in fields(Reading) if (value := getattr(arguments, each.name, None))
    }
    if isinstance(overruled.get("to"), str):
        overruled["to"] = Source(overruled["to"])
    reading = Reading(kind, **{**overruled, "roles": tuple(overruled.get("roles", ()))})
    alone = all(study.scope == "one" for study in COMMANDS[arguments.command])
    with usage(arguments):
        workspace = workspace.with_split(changed(Split(), **given(arguments, Split)))

    def instances(given: Sequence[str | Source | Instance]) -> list[Instance]:
        """From Python, they may come as objects."""
        paths = [
            Source(each) if isinstance(each, str) else each
            for each in given
            if not isinstance(each, Instance)
        ]
        read = _read(paths, reading, work, alone, script_in(workspace)) if paths else []
        return read + [each for each in given if isinstance(each, Instance)]

    train = instances(arguments.paths)
    if not getattr(arguments, "test", None):
        return workspace.adding(train)
    workspace = workspace.adding([*train, *instances(arguments.test)])
    ids = [each.id for each in workspace.instances]
    return workspace.marking(ids[: len(train)], test=False).marking(ids[len(train) :], test=True)


def _asking(question: Ambiguous, reading: Reading, alone: bool) -> InputError:
    """The question, then a line for each answer with the flags that give it."""
    request = f" Add {'one of' if len(question.offers) > 1 else 'this if so'}:"
    if isinstance(question, Unpartnered):
        request = " Name it with --to." + " If they are costs, add:" * bool(question.offers)
    lines = [question.cause + request]
    for offer in question.offers[:_MOST_OFFERS]:
        chosen = (
            replace(offer.reading, instance=offer.first_part) if alone and offer.first_part else offer.reading
        )
        kind = ["--reads", chosen.kind] if chosen.kind and not reading.kind else []
        lines.append(f"  {shell_line([*kind, *chosen.flags(reading)])}  {offer.gives}")
    if more := question.offers[_MOST_OFFERS:]:
        lines.append(f"  and {len(more):,} more, up to {more[-1].reading.instance}")
    return InputError("\n".join(lines), file=question.file, line=question.line)


def _read(
    named: Sequence[Source], reading: Reading, work: Work, alone: bool, script: Script | None
) -> list[Instance]:
    """`alone` is for a command that takes one instance."""
    from engine.formats.load import load

    sources = named
    if script:
        sources, reading = sources_for(script, sources, reading, work)
    batch = load(sources, reading, work, pair_places=not script)
    # A bad file in a folder is passed over. One that was asked for by name, or is only in doubt, is not.
    for _, error in batch.failures:
        if isinstance(error, Ambiguous):
            raise _asking(error, reading, alone)
    fatal = [error for source, error in batch.failures if source in named or not batch.parsed]
    for _, error in batch.failures:
        if error not in fatal[-1:]:
            notify(str(error) if fatal else f"skipped {error}")
    if fatal:
        raise fatal[-1]
    if not batch.parsed:
        raise InputError("holds no instance", file=", ".join(each.path or "" for each in named))
    if alone and len(batch.parsed) > 1 and len({parsed.source for parsed in batch.parsed}) == 1:
        offers = [Offer(replace(reading, instance=each.part), size_of(each.data)) for each in batch.parsed]
        question = Ambiguous(f"It holds {len(offers):,} instances, and this command takes one.", offers)
        question.file = batch.parsed[0].source.path
        raise _asking(question, reading, alone)
    if reading.squared and not any(parsed.reading.to for parsed in batch.parsed):
        raise InputError("--squared is for two tables of places.")
    instances = list(map(Instance.of, batch.parsed))
    for notice in notices_of(instances):
        notify(notice)
    return instances


def _chosen(studies: Sequence[AnyStudy], workspace: Workspace, arguments: Namespace) -> AnyStudy:
    """The study of one instance or that of several, once it is clear that no flag would go unheeded."""
    count = len(workspace.instances)
    several = count > 1 or getattr(arguments, "tunes", False)
    study = next((each for each in studies if (each.scope == "all") == several), studies[0])
    if study.scope == "one" and count > 1:
        raise InputError(f"holds {count} instances, and this command takes one", file=str(arguments.paths[0]))
    heeded = {flag_of(each) for owner in (study.settings, study.view) for each in declared(owner)}
    heeded |= {f"--{output.name}" for output in study.outputs}
    for other in study.borrows(workspace.settings(study)):
        heeded |= {flag_of(each) for each in declared(other.settings) if not each.per_instance}
    for other in studies:
        flags = [flag_of(each) for owner in (other.settings, other.view) for each in declared(owner)]
        for flag in {*flags, *(f"--{output.name}" for output in other.outputs)} - heeded:
            if getattr(arguments, flag, None) is not None:
                arguments.refuse(f"{flag} needs {'one file' if count > 1 else 'several files'}")
    return study
