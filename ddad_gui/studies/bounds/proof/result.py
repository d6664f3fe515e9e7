"""Running the proof on the loaded instances: first the stack, and then the search for a shattered set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ddad_gui.studies.bounds.problems import borrowed_problem
from ddad_gui.studies.bounds.settings import FAMILIES, ProofSettings, ProofView
from ddad_gui.studies.study import Request, Scene
from ddad_gui.studies.tuning.settings import Tunable, TuningProblem
from ddad_gui.workspace.cache import Cache
from engine.bounds.counting import Stack, stack, structure_of
from engine.bounds.shattering import Shattered, shatter
from engine.errors import InputError
from engine.partition.dataset import Dataset
from engine.partition.space import Parameter
from engine.partition.survey import Survey, survey
from engine.words import count
from engine.work import Work


@dataclass(frozen=True, eq=False)
class Search:
    shattered: Shattered
    """Its files are places in the proof's list of instances."""
    searched: int
    upper_bound: int | None


@dataclass(frozen=True, eq=False)
class Proof:
    """The theorem's instance is one graph or one pair, so each is a file of its own in the surveys."""

    tunable: Tunable
    problem: TuningProblem
    instances: tuple[Any, ...]
    tags: tuple[str, ...]
    """Short names, for axes."""
    names: tuple[str, ...]
    stacked: tuple[int, ...]
    """Places in `instances`, in the order of the stack's columns."""
    survey: Survey[Any]
    stack: Stack
    search: Search | None = None

    @cached_property
    def axes(self) -> tuple[Parameter, ...]:
        return self.problem.domain.axes

    def some(self, amount: int) -> str:
        return count(amount, *self.tunable.instance_noun)


ProofScene = Scene[ProofSettings, ProofView, Proof]


def _listed(request: Request[ProofSettings], problem: TuningProblem) -> list[tuple[Any, str, str]]:
    """Each instance, its short name and its full one. Files take turns, so the first few are unrelated."""
    found = []
    for file, instances in zip(request.instances, problem.files, strict=True):
        for position, instance in enumerate(instances, 1):
            short = f"{file.name} #{position}" if len(instances) > 1 else file.name
            full = f"{file.name}, {problem.label(instance)}" if problem.label else short
            found.append((position, instance, short, full))
    return [each[1:] for each in sorted(found, key=lambda each: each[0])]


def _survey(problem: TuningProblem, instances: Sequence[Any], work: Work, cache: Cache) -> Survey[Any]:
    data = Dataset.as_given(problem.family, [[each] for each in instances])
    if not data.scored:
        raise InputError(f"There is nothing to count: the {problem.family.utility_name} is undefined here.")
    return survey(data, problem.domain, work.wrapping(None), cache.get)


def run(request: Request[ProofSettings], work: Work, cache: Cache) -> Proof:
    settings, tunable = request.settings, FAMILIES[request.settings.family]
    problem = borrowed_problem(request, work, cache)
    listed = _listed(request, problem)
    instances, tags, names = (tuple(each[part] for each in listed) for part in range(3))
    order = list(
        dict.fromkeys([*(at for at in settings.chosen if 0 <= at < len(listed)), *range(len(listed))])
    )
    start = max(min(settings.first - 1, len(order) - settings.stacked), 0)
    places = order[start : start + settings.stacked]
    found = _survey(problem, [instances[at] for at in places], work, cache)
    stacked = tuple(places[file] for file in found.data.scored)
    return Proof(
        tunable, problem, instances, tags, names, stacked, found, stack(found, found.data.scored, work)
    )


def search(request: Request[ProofSettings], proof: Proof, work: Work, cache: Cache) -> Proof:
    pool = proof.instances[: max(request.settings.searched, 1)]

    def look() -> Search:
        found = _survey(proof.problem, pool, work, cache)
        structure = structure_of(found)
        return Search(
            shatter(found, work), len(found.data.scored), structure.pseudo_dimension() if structure else None
        )

    keys = tuple(proof.problem.family.cache_key(each) for each in pool)
    return replace(proof, search=cache.get(("shattered", request.borrowed, keys), look))


def thresholds(scene: ProofScene) -> list[float]:
    """For each stacked instance, the user's threshold if it is near its values, and else the middle one."""
    proof, own = scene.result, dict(scene.view.thresholds)
    found = []
    for place, column, middle in zip(
        proof.stacked, proof.stack.refinement.utilities.T, proof.stack.middle_thresholds, strict=True
    ):
        low, high = float(column.min()), float(column.max())
        slack = (high - low) or abs(high) or 1.0
        found.append(own[place] if place in own and low - slack <= own[place] <= high + slack else middle)
    return found


def bits(code: int, length: int) -> str:
    return f"{code:0{length}b}"
