"""Running a command, an example or a saved project, and writing the files that it asks for."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

from ddad_gui.figure.page import PageSetup
from ddad_gui.headless.inputs import Input, Inputs, Loader, expand_wildcard
from ddad_gui.headless.options import (
    COMMANDS,
    PAGE_OPTIONS,
    READING_OPTIONS,
    keyword_of,
    settings_of,
)
from ddad_gui.headless.outputs import Outputs
from ddad_gui.headless.session import Session
from ddad_gui.studies import running
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.studies.own.opening import generated_instances
from ddad_gui.studies.own.script import Script
from ddad_gui.studies.own.settings import EXPLORE, script_in
from ddad_gui.studies.running import Answer
from ddad_gui.studies.study import AnyStudy
from ddad_gui.workspace.files import Stamp, check_targets, stamp_of, write_text
from ddad_gui.workspace.settings import Setting, changed, declared, validated
from ddad_gui.workspace.state import Split, Workspace
from engine.errors import InputError, NoSolutionError, UsageError
from engine.formats.reading import ColumnRole, Reading, Source
from engine.instances import Kind

MOST_INSTANCES = 100_000
"""The most that are generated, or taken from an iterator."""


@dataclass(frozen=True)
class Job:
    """One run of a command that has studies, such as "match"."""

    command: str
    inputs: Inputs = field(default_factory=Inputs)
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The studies' settings that the user gave, by keyword. A `Path` is a file to read the value from."""
    outputs: Outputs = field(default_factory=Outputs)
    algorithm: Workspace | None = None
    """For "explore", a workspace that holds the user's algorithm and the ranges of its parameters."""
    generate: int | None = None
    """How many instances the user's algorithm is to generate, in place of inputs."""
    always_tune: bool = False
    """Whether to tune even on a single instance."""

    @staticmethod
    def of(
        command: str,
        options: Mapping[str, Any],
        train: Sequence[Input] = (),
        test: Sequence[Input] = (),
        reads: Kind | None = None,
    ) -> "Job":
        """Sort options, given by keyword, into inputs, settings and outputs."""
        studies = COMMANDS[command]
        if not options:
            return Job(command, Inputs(train, test, Reading(reads)))
        with as_usage_error():
            split = validated(Split(**_pick(options, declared(Split))))
        keywords = {keyword_of(each) for study in studies for each in settings_of(study)}
        settings = {keyword: value for keyword, value in options.items() if keyword in keywords}
        inputs = Inputs(train, test, _reading_from(options, reads), split)
        return Job(command, inputs, settings, outputs_from(options, studies))


@dataclass(frozen=True)
class Finished:
    """A study's answer, the workspace that shows the requested figure, and the page to draw it on."""

    answer: Answer
    workspace: Workspace
    page: PageSetup


@contextmanager
def as_usage_error() -> Iterator[None]:
    """Turn an InputError into a UsageError, for code that only checks the values of options."""
    try:
        yield
    except InputError as error:
        raise UsageError(str(error)) from None


def _pick(options: Mapping[str, Any], settings: Iterable[Setting]) -> dict[str, Any]:
    """Return the values that the options give to some settings, by field name."""
    return {each.name: options[keyword] for each in settings if (keyword := keyword_of(each)) in options}


def _reading_from(options: Mapping[str, Any], kind: Kind | None) -> Reading:
    """Collect the options that say how to read the files."""
    reading = _pick(options, READING_OPTIONS["own"])
    with as_usage_error():
        for each in READING_OPTIONS["own"]:
            each.check(reading.get(each.name))
    if isinstance(to := reading.get("to"), Path):
        first, *others = expand_wildcard(str(to))
        if others:
            raise UsageError(f"`to` takes one file or folder, and {to} matches {len(others) + 1}")
        reading["to"] = Source(first)
    for role, _ in reading.get("roles", ()):
        if role not in get_args(ColumnRole):
            raise UsageError(f"there is no role “{role}”; choose from {', '.join(get_args(ColumnRole))}")
    if "weights" in reading:
        reading["weights"] = str(reading["weights"])
    return Reading(kind, **reading)


def outputs_from(options: Mapping[str, Any], studies: Sequence[AnyStudy] = ()) -> Outputs:
    """Collect the options that say what to write. `studies` may have text outputs of their own."""
    texts = {each.name: options[each.name] for s in studies for each in s.outputs if each.name in options}
    values = _pick(options, declared(Outputs))
    with as_usage_error():
        page = changed(PageSetup(show_cursor="cursor" in options), **_pick(options, PAGE_OPTIONS))
        return validated(Outputs(**values, texts=texts, page=page))


def run_job(job: Job, session: Session) -> Finished:
    """Read a job's inputs, run the study that suits them, and write its outputs."""
    studies, workspace = COMMANDS[job.command], job.algorithm or Workspace()
    for study in studies if job.settings else ():
        settings, view = (_applicable(job.settings, owner) for owner in (study.settings, study.view))
        with as_usage_error():
            workspace = workspace.with_settings(study, **settings).with_view(study, **view)
    workspace = _with_instances(job, workspace, session)

    def input_files() -> set[Path]:
        return job.inputs.files(session.work) | {v for v in job.settings.values() if isinstance(v, Path)}

    return _run(workspace.showing(_choose_study(job, workspace)), job.outputs, session, input_files)


def run_example(name: str, outputs: Outputs, session: Session) -> Finished:
    """Run an example of the gallery."""
    examples = {each.name: each for each in EXAMPLES}
    if name not in examples:
        raise UsageError(f"there is no example “{name}”; choose from {', '.join(examples)}")
    return _run(examples[name].build(), outputs, session)


def run_project(path: Path, trust: bool, study: str | None, outputs: Outputs, session: Session) -> Finished:
    """Run the study that a saved project shows, or another. Its code is run only with `trust`."""
    from ddad_gui.workspace.project import load

    if study and study not in STUDIES:
        raise UsageError(f"there is no study “{study}”; choose from {', '.join(STUDIES)}")
    # Saving a project onto itself must not discard what another program saves there meanwhile.
    stamp = stamp_of(path) if outputs.project and outputs.project.resolve() == path.resolve() else None
    workspace = load(path, STUDIES, session.work)
    if script := script_in(workspace):
        if not trust:
            cause = f"holds Python code, {script.name}. Read it in the window, or add `trust` to run it"
            raise InputError(cause, file=str(path))
        script.trust()
    if not (study or workspace.study):
        raise InputError("shows no study; name one with `study`", file=str(path))
    shown = STUDIES[study or workspace.study]
    check_targets(outputs.export_paths(shown), [path])
    return _run(workspace.showing(shown), outputs, session, stamp=stamp)


def _applicable(options: Mapping[str, Any], owner: type) -> dict[str, Any]:
    """Return the values for the fields of a settings class. Refuse an option that would have no effect."""
    values = _pick(options, declared(owner))
    given = [each for each in declared(owner) if each.name in values]
    for each in given:
        if each.file and isinstance(values[each.name], Path):
            values[each.name] = each.file.read(str(values[each.name]))
    # Where settings share an option, the other settings decide which of them it is meant for.
    uses = Counter(map(keyword_of, given))
    with as_usage_error():
        others = changed(owner(), **{e.name: values[e.name] for e in given if uses[keyword_of(e)] == 1})
    applicable = [
        each
        for each in given
        if each.applies(others) or (each.implied and each.implied(others) == values[each.name])
    ]
    for keyword in uses.keys() - set(map(keyword_of, applicable)):
        raise UsageError(f"`{keyword}` does not apply with these settings")
    return {each.name: values[each.name] for each in applicable}


def _with_instances(job: Job, workspace: Workspace, session: Session) -> Workspace:
    """Return the workspace with the job's instances read or generated."""
    studies, inputs = COMMANDS[job.command], job.inputs
    script = script_in(workspace) if job.algorithm else None
    if script:
        inputs = _own_inputs(job, script)
    elif kind := studies[0].kind_in(workspace):
        inputs = replace(inputs, reading=replace(inputs.reading, kind=kind))
        if not inputs.train:
            raise UsageError("no instances were given")
    elif inputs.train or inputs.test:
        raise UsageError("with these settings no file is read")
    else:
        return workspace
    single = all(study.scope == "one" for study in studies)
    workspace = Loader(inputs.reading, session, script, single).add_instances(workspace, inputs)
    if not script:
        return workspace
    first, *others = dict.fromkeys(each.data.kind for each in workspace.instances)
    if others:
        raise InputError("The files hold instances of different kinds. Name those of one, or add `reads`.")
    return workspace.with_settings(EXPLORE, reads=first)


def _own_inputs(job: Job, script: Script) -> Inputs:
    """Return the inputs of a user's algorithm, which generates its instances if none were given."""
    if job.inputs.train:
        if job.generate is not None:
            raise UsageError("`generate` makes the instances, so no others can be given")
        return job.inputs
    if job.generate is None and "generate" not in script.functions:
        raise UsageError("a PATH is required, since the algorithm has no generate(rng)")
    count = 1 if job.generate is None else job.generate
    if not 1 <= count <= MOST_INSTANCES:
        raise UsageError(f"`generate` takes a number from 1 to {MOST_INSTANCES:,}, not {count:,}")
    return replace(job.inputs, train=generated_instances(count, job.inputs.split.seed))


def _choose_study(job: Job, workspace: Workspace) -> AnyStudy:
    """Return the command's study for one instance or for several. Refuse an option of the other one."""
    studies, count = COMMANDS[job.command], len(workspace.instances)
    several = count > 1 or job.always_tune
    study = next((each for each in studies if (each.scope == "all") == several), studies[0])
    if study.scope == "one" and count > 1:
        raise InputError(f"The input holds {count:,} instances, and this command takes one.")
    if given := {*job.settings, *job.outputs.texts}:
        used = {*map(keyword_of, settings_of(study)), *(output.name for output in study.outputs)}
        for other in study.borrows(workspace.settings(study)):
            used |= {keyword_of(each) for each in declared(other.settings) if not each.per_instance}
        for keyword in given - used:
            raise UsageError(f"`{keyword}` needs {'one instance' if several else 'several instances'}")
    return study


def _run(
    workspace: Workspace,
    outputs: Outputs,
    session: Session,
    input_files: Callable[[], set[Path]] = set,
    stamp: Stamp | None = None,
) -> Finished:
    """Run the study on show, and write the outputs. Their names are checked before the long computing."""
    study, work = STUDIES[workspace.study], session.work
    if targets := [*outputs.export_paths(study), *filter(None, [outputs.project])]:
        check_targets(targets, workspace.files | input_files())
    answer = running.run(study, running.request_in(study, workspace), work, session.cache)
    if outputs.plot or outputs.data:
        answer = running.refined(answer, work, session.cache)
    for notice in answer.notices:
        session.notify(notice)
    scene = answer.scene(outputs.select_figure(answer, workspace), work)
    outputs.write_figures(answer, scene, session.notify)
    if outputs.project:
        from ddad_gui.workspace.project import save

        save(scene.workspace, outputs.project, work, stamp)
    if cause := answer.behaviour.no_solution(answer.result):
        raise NoSolutionError(cause)
    for output in study.outputs:
        if path := outputs.texts.get(output.name):
            write_text(path, answer.behaviour.outputs[output](scene))
    return Finished(answer, scene.workspace, outputs.page)
