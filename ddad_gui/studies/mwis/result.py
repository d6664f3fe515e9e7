"""Running the study of one graph, and posing the problem of several."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import cast

import numpy as np

from ddad_gui.figure.words import count
from ddad_gui.studies.mwis.settings import MwisSettings, MwisView
from ddad_gui.studies.partition.region_map import RegionMap
from ddad_gui.studies.partition.step_plot import StepPlot
from ddad_gui.studies.partition.tunable import Problem
from ddad_gui.studies.study import Request, Scene
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance
from engine.errors import InputError
from engine.instances import Graph
from engine.mwis import GreedyFamily, IndependentSet, Optimum, complement, greedy, optima
from engine.mwis.family import CLASSICAL_RULES, MOST_VERTICES, Measure
from engine.mwis.optimum import MOST_EDGES
from engine.mwis.plane import MOST_CELLS
from engine.partition.family import Partition
from engine.partition.sampling import SAMPLES, partition_or_sample
from engine.work import Work

_LARGE = 50_000
"""A graph with more vertices gets fewer samples, since each run takes long."""


@dataclass(frozen=True, eq=False)
class Explored:
    graph: Graph
    """The complement, where that was asked for."""
    family: GreedyFamily
    rules: Mapping[str, IndependentSet]
    """The classical rules' sets, from running them."""
    partition: Partition[IndependentSet]
    """It is empty where only one point was asked for."""
    optimum: Optimum | None
    notices: Sequence[str]

    @property
    def is_plane(self) -> bool:
        return len(self.partition.axes) == 2

    @cached_property
    def sets(self) -> list[IndependentSet]:
        return self.partition.outcomes

    @cached_property
    def values(self) -> list[float]:
        return list(map(self.value, self.sets))

    @cached_property
    def steps(self) -> StepPlot:
        return StepPlot.of(self.partition, self.values)

    @cached_property
    def regions(self) -> RegionMap:
        return RegionMap.of(self.partition)

    def value(self, chosen: IndependentSet) -> float:
        return self.family.utility(self.graph, chosen) or 0.0

    def name(self, vertex: int) -> str:
        return self.graph.labels[vertex] if self.graph.labels else str(vertex)


MwisScene = Scene[MwisSettings, MwisView, Explored]


def _graph(instance: Instance, settings: MwisSettings, work: Work, cache: Cache) -> Graph:
    graph = cast(Graph, instance.data)
    work.check()
    try:
        return (
            cache.get(("complement", graph.digest), partial(complement, graph))
            if settings.complement
            else graph
        )
    except InputError as error:
        raise InputError(error.cause, file=instance.name) from None


def _optima(graphs: Sequence[Graph], seconds: float, work: Work, cache: Cache) -> dict[str, Optimum]:
    """All that are missing are solved in one go. A crash is not kept, so that the next run tries again."""
    known = {graph: cache.peek((Optimum, graph.digest, seconds)) for graph in graphs}
    missing = [graph for graph, found in known.items() if found is None]
    for graph, found in zip(missing, optima(missing, seconds, work), strict=True):
        known[graph] = (
            found if found.failure else cache.get((Optimum, graph.digest, seconds), partial(replace, found))
        )
    return {graph.digest: found for graph, found in known.items()}


def _crash_text(found: Iterable[Optimum]) -> str:
    failure = next((each.failure for each in found if each.failure), "")
    return failure and f"The solver HiGHS crashed with {failure}, perhaps for lack of memory."


def pose(
    settings: MwisSettings, instances: Sequence[Instance], usual: Measure, work: Work, cache: Cache
) -> Problem:
    family = GreedyFamily(settings.alpha, settings.beta, settings.utility or usual, settings.budget * 10**6)
    graphs, notices = [_graph(each, settings, work, cache) for each in instances], []
    if family.measure == "optimum":
        if not settings.solver_seconds:
            raise InputError("The ratio to the optimum needs more than 0 solver seconds.")
        family = replace(family, optima=_optima(graphs, settings.solver_seconds, work, cache))
        if crash := _crash_text(family.optima.values()):
            raise InputError(f"{crash} Without the optimum there is no ratio to it.")
        unproven = sum(not family.optima[graph.digest].proven for graph in graphs)
        if unproven:
            notices.append(
                f"The optimum is unproven for {count(unproven, 'graph')}. An upper bound stands in for it, "
                "so the true ratios are at least those shown. More solver seconds may prove it."
            )
    setup = "Greedy MWIS on complements" if settings.complement else "Greedy MWIS"
    return Problem(
        family,
        [[graph] for graph in graphs],
        notices=notices,
        setup=f"{setup}, with some optima unproven" if notices else setup,
    )


def run(request: Request[MwisSettings], work: Work, cache: Cache) -> Explored:
    settings = request.settings
    problem = pose(settings, request.instances, "weight", work, cache)
    family, [[graph]] = cast(GreedyFamily, problem.family), problem.files
    work.report(None, "Running the greedy rule (the first time, it is compiled)")
    rules = {name: greedy(graph, *point, work) for name, point in CLASSICAL_RULES.items()}

    def explored(partition: Partition[IndependentSet]) -> Explored:
        notices = list(problem.notices)
        if partition.finished and not partition.exact:
            notices.append(_why_sampled(graph, settings))
        return Explored(graph, family, rules, partition, family.optima.get(graph.digest), notices)

    if settings.at:
        return explored(Partition(()))
    samples = SAMPLES if graph.vertex_count <= _LARGE else SAMPLES // 16
    return explored(partition_or_sample(family, graph, work.wrapping(explored), cache.get, samples))


def _why_sampled(graph: Graph, settings: MwisSettings) -> str:
    if np.count_nonzero(graph.degrees) > MOST_VERTICES:
        return (
            f"Past {MOST_VERTICES:,} joined vertices the parameters are sampled, which misses narrow pieces."
        )
    return (
        f"The exact plane is over the budget of {settings.budget:,} million steps or {MOST_CELLS:,} cells, "
        "so it is sampled. Narrow the ranges or raise the budget. Slices are still exact."
    )


def add_optimum(request: Request[MwisSettings], result: Explored, work: Work, cache: Cache) -> Explored:
    seconds, graph = request.settings.solver_seconds, result.graph
    if result.optimum or not seconds or graph.edge_count > MOST_EDGES:
        return result
    optimum = _optima([graph], seconds, work, cache)[graph.digest]
    if crash := _crash_text([optimum]):
        return replace(result, notices=[*result.notices, f"{crash} The optimum is unknown."])
    return replace(result, optimum=optimum)
