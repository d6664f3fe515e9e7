"""Running the study of one instance, and posing the problem of several."""

from typing import Any, cast

from ddad_gui.studies.own.script import Script
from ddad_gui.studies.own.settings import EXPLORE, OwnSettings
from ddad_gui.studies.own.space import Failure, OwnSpace, attempt
from ddad_gui.studies.own.wording import reason
from ddad_gui.studies.study import Request
from ddad_gui.studies.tuning.settings import TuningProblem
from ddad_gui.workspace.cache import Cache
from engine.errors import InputError
from engine.partition.sampling import partition_or_sample
from engine.tracing.family import TracedFamily
from engine.tracing.search import TracedPartition
from engine.words import number
from engine.work import Work


def _family(settings: OwnSettings, work: Work) -> tuple[Script, TracedFamily]:
    if settings.script is None:
        raise InputError("Open an algorithm first.")
    ranges = {each.name: (each.low, each.high) for each in settings.parameters if each.free}
    fixed = {each.name: each.value for each in settings.parameters if not each.free}
    host = settings.script.host(settings.budget)
    return settings.script, TracedFamily.of(host, ranges, fixed, settings.budget, work)


def _setup(script: Script, family: TracedFamily) -> str:
    fixed = ", ".join(f"{name} = {number(value, 6)}" for name, value in family.fixed)
    summary = family.declarations.summary or (script.name if script.text else "")
    return ", with ".join(filter(None, [summary, fixed]))


def tuning_problem(request: Request[Any], work: Work, cache: Cache) -> TuningProblem:
    script, family = _family(request.settings_of(EXPLORE), work)
    return TuningProblem(
        family,
        [[each.data] for each in request.instances],
        floor=family.utility_floor,
        setup=_setup(script, family),
        why_sampled=reason,
    )


def run(request: Request[OwnSettings], work: Work, cache: Cache) -> OwnSpace:
    (script, family), [instance] = _family(request.settings, work), request.instances
    # The middle of the ranges is something to tune against, but no setting worth marking.
    named = family.defaults if family.declarations.defaults else {}
    usual = {name: attempt(family, instance.data, point, work) for name, point in named.items()}
    failures = [
        f"“{name}” fails: {each.key}" for name, each in usual.items() if isinstance(each.key, Failure)
    ]
    usual = {name: each for name, each in usual.items() if not isinstance(each.key, Failure)}

    def explored(partition: TracedPartition) -> OwnSpace:
        why = reason(partition) if partition.finished else None
        notices = [why, *failures] if why else failures
        return OwnSpace(
            family, instance.data, partition, usual, notices, script, instance.name, _setup(script, family)
        )

    return explored(
        cast(TracedPartition, partition_or_sample(family, instance.data, work.wrapping(explored), cache.get))
    )
