"""Partitioning a user's algorithm on one instance, and setting up its tuning on several."""

from collections import Counter
from dataclasses import replace
from typing import Any

from ddad_gui.studies.explorer.wording import fixed_text
from ddad_gui.studies.own.exploration import Failure, OwnExploration, try_run
from ddad_gui.studies.own.script import Script
from ddad_gui.studies.own.settings import EXPLORE, OwnSettings
from ddad_gui.studies.study import Request
from ddad_gui.studies.tuning.settings import TuningProblem
from ddad_gui.workspace.cache import Cache
from engine.errors import InputError
from engine.partition.family import defaults_on
from engine.partition.pieces import Partition
from engine.partition.slices import Slice
from engine.partition.slicing import partition_slice
from engine.tracing.family import TracedFamily
from engine.tracing.outcomes import Outcome
from engine.work import Work

_MAX_EQUAL_NAMED = 5


def _family(settings: OwnSettings, request: Request[Any], work: Work) -> tuple[Script, TracedFamily]:
    """Return the algorithm's code, and its family with the ranges that the user chose."""
    if settings.script is None:
        raise InputError("Open an algorithm first.")
    host = settings.script.host(settings.budget)
    fixed = frozenset(settings.space.names) - set(settings.free)
    names = {each.data.digest: each.name for each in request.instances}
    declared = host.ask(work, "declarations")
    return settings.script, TracedFamily(host, declared, settings.space, settings.budget, fixed, names)


def _setup(script: Script, family: TracedFamily, slice: Slice) -> str:
    """Return what the algorithm is, and where the parameters that do not vary stand."""
    summary = family.declarations.summary or (script.name if script.text else "")
    fixed = fixed_text(slice)
    return f"{summary}, with {fixed}" if summary and fixed else summary or (fixed and f"With {fixed}")


def _caption(subject: str, slice: Slice) -> str:
    """Return the subject with the values of the other parameters. Many that are equal are only counted."""
    texts = {parameter.name: parameter.text(value) for parameter, value in slice.fixed.items()}
    if not texts:
        return f"{subject}."
    [(common, times)] = Counter(texts.values()).most_common(1)
    if times <= _MAX_EQUAL_NAMED:
        return f"{subject}, with {fixed_text(slice)}."
    named = "".join(f"{name} = {text}, " for name, text in texts.items() if text != common)
    return f"{subject}, with {named}{'and ' * bool(named)}the other {times} parameters at {common}."


def _stale_code(script: Script) -> list[str]:
    """Return a notice if the files on disk no longer hold the code that the project has."""
    changed = ", ".join(script.changed_files())
    return [f"The code that was run differs from {changed} on disk."] if changed else []


def tuning_problem(request: Request[Any], work: Work, cache: Cache) -> TuningProblem:
    settings = request.settings_of(EXPLORE)
    (script, family), domain = _family(settings, request, work), settings.slice(settings.free)
    files = [[each.data] for each in request.instances]
    setup = _setup(script, family, domain)
    return TuningProblem(family, domain, files, notices=_stale_code(script), setup=setup, preview=True)


def run(request: Request[OwnSettings], work: Work, cache: Cache) -> OwnExploration:
    settings, [instance] = request.settings, request.instances
    if len(settings.axes) not in (1, 2):
        raise InputError(f"A map has one or two axes, not {len(settings.axes)}.")
    script, family = _family(settings, request, work)
    slice = settings.slice(settings.axes)
    family = replace(family, fixed=family.fixed - set(slice.names))
    # The middle of the ranges is something to tune against, but no setting worth marking.
    named = defaults_on(family, slice) if family.declarations.defaults else {}
    usual = {name: try_run(family, instance.data, family.defaults[name], work) for name in named}
    failures = [
        f"“{name}” fails: {each.key}" for name, each in usual.items() if isinstance(each.key, Failure)
    ]
    usual = {name: each for name, each in usual.items() if not isinstance(each.key, Failure)}
    caption, stale = _caption(f"{script.name} on {instance.name}", slice), _stale_code(script)

    def explored(partition: Partition[Outcome]) -> OwnExploration:
        notices = [*stale, *filter(None, [partition.reason]), *failures]
        return OwnExploration(family, instance.data, slice, partition, usual, notices, caption, script)

    return explored(partition_slice(family, instance.data, slice, work.wrapping(explored), cache.get))
