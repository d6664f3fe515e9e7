"""Partitioning one graph's parameters, and setting up the tuning on several."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

from ddad_gui.studies.mwis.exploration import GraphExploration
from ddad_gui.studies.mwis.settings import MWIS, MwisSettings
from ddad_gui.studies.mwis.wording import rule_text
from ddad_gui.studies.study import Request
from ddad_gui.studies.tuning.settings import TuningProblem
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance
from engine.errors import InputError
from engine.instances import Graph
from engine.mwis import GreedyFamily, IndependentSet, Optimum, complement, greedy, optima
from engine.mwis.family import CLASSICAL_RULES, Measure
from engine.mwis.optimum import MOST_EDGES, SMALL
from engine.partition.pieces import Partition
from engine.partition.sampling import RUN_BUDGET
from engine.partition.slices import Slice
from engine.partition.slicing import partition_slice
from engine.words import count
from engine.work import Work

_LARGE_GRAPH = 50_000
"""A graph with more vertices gets fewer samples, since each run takes long."""


def _graph(instance: Instance, settings: MwisSettings, work: Work, cache: Cache) -> Graph:
    """Return the instance's graph, or its complement if the settings ask for that."""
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
    """Return each graph's optimum by its digest. A crash is not cached, so the next run tries again."""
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


def tuning_problem(request: Request[Any], work: Work, cache: Cache) -> TuningProblem:
    return _problem(request.settings_of(MWIS), request.instances, "share", work, cache)


def _problem(
    settings: MwisSettings, instances: Sequence[Instance], usual: Measure, work: Work, cache: Cache
) -> TuningProblem:
    """Return the family and its graphs. The utility is `usual` unless the user chose another."""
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
    return TuningProblem(
        family,
        family.slice,
        [[graph] for graph in graphs],
        notices=notices,
        setup=f"{setup}, with some optima unproven" if notices else setup,
    )


def run(request: Request[MwisSettings], work: Work, cache: Cache) -> GraphExploration:
    settings = request.settings
    problem = _problem(settings, request.instances, "weight", work, cache)
    family, [[graph]] = cast(GreedyFamily, problem.family), problem.files
    work.report(None, "Running the greedy rule")
    rules = {name: greedy(graph, *point, work) for name, point in CLASSICAL_RULES.items()}
    caption = rule_text(bool(settings.at[1] if settings.at else settings.beta), settings.complement)
    noun = "clique" if settings.complement else "set"
    slice = Slice.through(family.space, (0, 0), "αβ") if settings.at else family.slice

    def explored(partition: Partition[IndependentSet]) -> GraphExploration:
        notices = [*problem.notices, *filter(None, [partition.reason])]
        optimum = family.optima.get(graph.digest)
        return GraphExploration(family, graph, slice, partition, rules, notices, caption, noun, optimum)

    if settings.at:
        return explored(Partition(Slice.through(family.space, settings.at, ())))
    runs = RUN_BUDGET // (3 if graph.vertex_count <= _LARGE_GRAPH else 60)
    result = explored(partition_slice(family, graph, slice, work.wrapping(explored), cache.get, runs))
    # An optimum that came later would make the figure flicker while a graph is drawn.
    return add_optimum(request, result, work, cache) if graph.vertex_count <= SMALL else result


def add_optimum(
    request: Request[MwisSettings], result: GraphExploration, work: Work, cache: Cache
) -> GraphExploration:
    """Return the result with the graph's optimum, unless the solver is off or the graph is too large."""
    seconds, graph = request.settings.solver_seconds, result.instance
    if result.optimum or not seconds or graph.edge_count > MOST_EDGES:
        return result
    optimum = _optima([graph], seconds, work, cache)[graph.digest]
    if crash := _crash_text([optimum]):
        return replace(result, notices=[*result.notices, f"{crash} The optimum is unknown."])
    return replace(result, optimum=optimum)
