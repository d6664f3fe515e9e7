"""Stacking a few instances' utility functions, and then searching many for a shattered set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ddad_gui.studies.bounds.settings import ProofSettings, ProofView
from ddad_gui.studies.families import FAMILIES
from ddad_gui.studies.problems import borrowed_problem
from ddad_gui.studies.study import Request, Scene
from ddad_gui.studies.tuning.settings import TuningProblem
from ddad_gui.workspace.cache import Cache
from engine.bounds.counting import CellCounts
from engine.bounds.growth import KnownStructure
from engine.bounds.shattering import ShatteredSet, shatter
from engine.bounds.structure import known_structure
from engine.errors import InputError
from engine.partition.dataset import Dataset
from engine.partition.refinement import refine
from engine.partition.space import Parameter
from engine.partition.survey import Survey, survey
from engine.work import Work

SEARCHED = 40
"""So many instances, from the head of the list, are searched for a shattered set."""


class Listed(NamedTuple):
    """One graph, pair of sequences or other instance. A file may hold several."""

    instance: Any
    short_name: str
    name: str


@dataclass(frozen=True, eq=False)
class SearchResult:
    shattered: ShatteredSet
    """Its files are indices of `Proof.listed`."""
    searched: int
    upper_bound: int | None
    """On the pseudo-dimension, for instances of the size of those searched."""


@dataclass(frozen=True, eq=False)
class Proof:
    problem: TuningProblem
    noun: tuple[str, str]
    """What an instance is, singular and plural."""
    listed: tuple[Listed, ...]
    stacked: tuple[int, ...]
    """The indices in `listed` of the instances on show, from the top down."""
    survey: Survey[Any]
    counts: CellCounts
    structure: KnownStructure
    search: SearchResult | None = None

    @property
    def axes(self) -> tuple[Parameter, ...]:
        return self.problem.domain.axes

    @property
    def short_names(self) -> list[str]:
        """Return the names of the stacked instances."""
        return [self.listed[index].short_name for index in self.stacked]


ProofScene = Scene[ProofSettings, ProofView, Proof]


def _list_instances(request: Request[ProofSettings], problem: TuningProblem) -> tuple[Listed, ...]:
    """List every file's instances. Files take turns, so that the first few are unrelated."""
    found = []
    for file, instances in zip(request.instances, problem.files, strict=True):
        for position, instance in enumerate(instances, 1):
            short = f"{file.name} #{position}" if len(instances) > 1 else file.name
            name = f"{file.name}, {problem.label(instance)}" if problem.label else short
            found.append((position, Listed(instance, short, name)))
    return tuple(listed for _, listed in sorted(found, key=lambda each: each[0]))


def _survey(problem: TuningProblem, listed: Sequence[Listed], work: Work, cache: Cache) -> Survey[Any]:
    """Partition some instances, each as a file of its own."""
    data = Dataset.as_given(problem.family, [[each.instance] for each in listed])
    if not data.scored:
        raise InputError(f"There is nothing to count: the {problem.family.utility_name} is undefined here.")
    return survey(data, problem.domain, work.wrapping(None), cache.get)


def run(request: Request[ProofSettings], work: Work, cache: Cache) -> Proof:
    """Stack the instances. Refuse an algorithm whose cells cannot be drawn, or do not settle the pattern."""
    settings, problem = request.settings, borrowed_problem(request.settings.family, request, work, cache)
    if (tuned := len(problem.domain.axes)) > 2:
        raise InputError(
            f"The proof is drawn for one or two parameters, and {tuned} are tuned. Fix the others."
        )
    listed = _list_instances(request, problem)
    chosen = [index for index in settings.chosen if 0 <= index < len(listed)]
    order = list(dict.fromkeys([*chosen, *range(len(listed))]))
    start = max(min(settings.first - 1, len(order) - settings.stacked), 0)
    indices = order[start : start + settings.stacked]
    found = _survey(problem, [listed[index] for index in indices], work, cache)
    if not found.is_constant:
        raise InputError(
            f"The {problem.family.utility_name} varies within a piece, so one cell can hold several sign "
            "patterns. The proof is drawn only for constant pieces. The Calculator bounds the others too."
        )
    return Proof(
        problem,
        FAMILIES[settings.family].instance_noun,
        listed,
        tuple(indices[file] for file in found.data.scored),
        found,
        CellCounts(refine(found, found.data.scored, work)),
        known_structure(found.data, problem.domain, found),
    )


def with_search(request: Request[ProofSettings], proof: Proof, work: Work, cache: Cache) -> Proof:
    """Add the largest shattered set that a search finds."""
    problem, pool = proof.problem, proof.listed[:SEARCHED]

    def search() -> SearchResult:
        found = _survey(problem, pool, work, cache)
        structure = known_structure(found.data, problem.domain, found).complete
        upper_bound = structure.pseudo_dimension() if structure else None
        return SearchResult(shatter(found, work), len(found.data.scored), upper_bound)

    keys = tuple(problem.family.cache_key(each.instance) for each in pool)
    return replace(proof, search=cache.get((SearchResult, request.borrowed, keys), search))


def thresholds(scene: ProofScene) -> list[float]:
    """Return each stacked instance's threshold: the user's if it is near its values, else the middle one."""
    counts, moved, found = scene.result.counts, dict(scene.view.thresholds), []
    columns = counts.refinement.utilities.T
    for index, column, middle in zip(scene.result.stacked, columns, counts.middle_thresholds, strict=True):
        low, high = float(column.min()), float(column.max())
        margin = (high - low) or abs(high) or 1.0
        found.append(
            moved[index] if index in moved and low - margin <= moved[index] <= high + margin else middle
        )
    return found
