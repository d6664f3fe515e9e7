"""The MWIS studies, generators and examples."""

from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any, Literal

import numpy as np

from ddad_gui.studies.mwis.settings import GREEDY_MWIS, MWIS, TUNE
from ddad_gui.studies.study import AnyStudy, Behaviour, Blank, Example, Generator, Loader
from ddad_gui.workspace.settings import setting
from ddad_gui.workspace.state import HANDMADE, Instance, Workspace
from engine.arrays import Floats
from engine.errors import InputError
from engine.instances import Graph
from engine.work import INLINE, Work

_MAX_SIZE = 50_000_000
_PAIR_VERTICES, _PAIR_EDGES = 23, 66
"""The size of one pair of stars in a graph with decoys."""
_MODELS = {"erdos-renyi": "Erdős–Rényi", "geometric": "geometric", "preferential": "preferential attachment"}
_DISTRIBUTIONS = {
    "uniform": "uniform, 1 to 200",
    "exponential": "exponential",
    "lognormal": "log-normal",
    "pareto": "Pareto (heavy tail)",
    "degree": "rising with degree",
    "equal": "all 1",
}


@dataclass(frozen=True)
class RandomGraphs:
    graphs: int = setting(20, "Graphs", "How many graphs to make.", minimum=1, maximum=2_000)
    model: Literal["erdos-renyi", "geometric", "preferential"] = setting(
        "geometric", "Model", "How the edges are drawn.", choices=_MODELS
    )
    vertices: int = setting(100, "Vertices", "The size of each graph.", minimum=2, maximum=100_000)
    degree: float = setting(
        5.0,
        "Mean degree",
        "Roughly. Preferential attachment rounds it to an even number.",
        minimum=0,
        exclusive=True,
    )
    weights: Literal["uniform", "exponential", "lognormal", "pareto", "degree", "equal"] = setting(
        "uniform",
        "Weights",
        "The distribution of the weights, which are rounded up to whole numbers.",
        choices=_DISTRIBUTIONS,
    )
    seed: int = setting(0, "Seed", "The same seed makes the same graphs.", minimum=0)


@dataclass(frozen=True)
class Decoys:
    graphs: int = setting(20, "Graphs", "How many graphs to make.", minimum=1, maximum=2_000)
    pairs: int = setting(
        3,
        "Pairs of stars",
        "One of each pair punishes a low α, and the other a high one.",
        minimum=1,
        maximum=400,
    )
    seed: int = setting(0, "Seed", "The same seed makes the same graphs.", minimum=0)


def _check_size(graphs: int, vertices: int, degree: float) -> None:
    """Refuse at once a set of graphs that would fill the memory."""
    if (size := graphs * vertices * (1 + degree)) > _MAX_SIZE:
        raise InputError(
            f"That is too much to make: graphs × vertices × (1 + mean degree) is {size:,.0f}, "
            f"and the limit is {_MAX_SIZE:,}."
        )


def _make_graphs(
    name: str,
    description: str,
    count: int,
    seed: int,
    make: Callable[[np.random.Generator], Graph],
    work: Work,
) -> list[Instance]:
    """Return so many numbered graphs. Each has its own seed, so asking for more keeps the first ones."""
    made = []
    for index in range(count):
        work.report(index / count, "Making graphs")
        graph = make(np.random.default_rng((seed, index)))
        made.append(Instance(f"{name} {index + 1}", graph, f"Simulated: {description}, seed {seed}"))
    return made


def _random_graphs(settings: RandomGraphs, work: Work = INLINE) -> list[Instance]:
    from engine.mwis.generators import random_graph

    _check_size(settings.graphs, settings.vertices, settings.degree)
    model = _MODELS[settings.model]
    return _make_graphs(
        model.removesuffix(" attachment"),
        f"{model}, mean degree {settings.degree:g}, weights {_DISTRIBUTIONS[settings.weights]}",
        settings.graphs,
        settings.seed,
        lambda rng: random_graph(settings.model, settings.vertices, settings.degree, settings.weights, rng),
        work,
    )


def _decoy_graphs(settings: Decoys, work: Work = INLINE) -> list[Instance]:
    from engine.mwis.generators import decoys

    _check_size(settings.graphs, settings.pairs * _PAIR_VERTICES, 2 * _PAIR_EDGES / _PAIR_VERTICES)
    description = "stars whose centres are decoys unless α is near 0.5"
    return _make_graphs(
        "decoys", description, settings.graphs, settings.seed, lambda rng: decoys(settings.pairs, rng), work
    )


def _small_example(
    name: str, weights: list[int], edges: list[tuple[int, int]], places: Floats | None = None
) -> Workspace:
    graph = Graph.from_edges(weights, edges, tuple(ascii_uppercase[: len(weights)]), places)
    return Workspace().adding([Instance(name, graph, "A made-up example")]).showing(MWIS)


def _random_example(settings: RandomGraphs) -> Workspace:
    return Workspace().adding(_random_graphs(settings)).showing(MWIS)


def _six_vertices() -> Workspace:
    edges = [(0, 1), (1, 5), (2, 4), (2, 5), (3, 4), (4, 5)]
    places = np.array([(0, 0), (0, 1), (1.3, 2.4), (2.2, 0.5), (1.8, 1.5), (0.8, 1.5)])
    return _small_example("six vertices", [4, 3, 5, 6, 9, 8], edges, places)


def _three_vertices() -> Workspace:
    """Return a path that has few enough boundaries to count, with the cursor on the one that matters."""
    places = np.array([(1, 1.2), (0, 0), (2, 0)])
    path = _small_example("three vertices", [9, 6, 5], [(0, 1), (0, 2)], places)
    return path.with_settings(MWIS, alpha=(0.0, 2.0)).with_view(MWIS, boundaries=True, cursor=(1.0, 0.0))


def _new_drawing(workspace: Workspace) -> Workspace:
    """Add a small star, and open it for editing."""
    places = np.array([(0.5, 0.7), (0.25, 1.05), (0.75, 1.05), (0.5, 0.3)])
    star = Graph.from_edges([5, 2, 3, 2], [(0, 1), (0, 2), (0, 3)], tuple("ABCD"), places)
    drawn = Instance(workspace.unused_name("drawn graph"), star, HANDMADE)
    added = workspace.adding([drawn]).reset_page(MWIS)
    return added.with_settings(MWIS, complement=False).with_view(MWIS, editing=True).showing(MWIS, "")


def _les_miserables() -> Workspace:
    import networkx as nx

    novel = nx.les_miserables_graph()
    weights = [weight for _, weight in novel.degree(weight="weight")]
    graph = Graph.from_edges(weights, [*nx.convert_node_labels_to_integers(novel).edges], tuple(novel))
    credit = "Characters, weighted by their encounters. From Knuth's Stanford GraphBase, as NetworkX ships it"
    return Workspace().adding([Instance("Les Misérables", graph, credit)]).showing(MWIS)


def _explorer() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.mwis.behaviour import BEHAVIOUR

    return BEHAVIOUR


def _tuning() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.mwis.result import tuning_problem
    from ddad_gui.studies.tuning.behaviour import behaviour

    return behaviour(GREEDY_MWIS, tuning_problem)


STUDIES: dict[AnyStudy, Loader] = {MWIS: _explorer, TUNE: _tuning}
BLANK = Blank("Draw a graph", "Add vertices and edges, and see the pieces shift.", _new_drawing)
GENERATORS: tuple[Generator[Any], ...] = (
    Generator(
        "Random graphs",
        "Three models of edges, and six distributions of weights.",
        "graph",
        RandomGraphs,
        _random_graphs,
    ),
    Generator(
        "Graphs with decoys", "Graphs on which α matters a great deal.", "graph", Decoys, _decoy_graphs
    ),
)
EXAMPLES: tuple[Example, ...] = (
    Example(
        "mwis-pieces",
        "Every set that a greedy rule can pick",
        "At most O(n⁴) pieces give a pseudo-dimension of O(log n). A random graph has far fewer.",
        "Parameter space",
        lambda: _random_example(RandomGraphs(1, vertices=150, degree=7, seed=7)),
    ),
    Example(
        "mwis-picks",
        "The greedy rule, pick by pick",
        "Maximum-weight independent set (MWIS): find heavy vertices with no edge between them.",
        "Parameter space",
        lambda: _six_vertices().with_view(MWIS, cursor=(1.0, 0.0)).showing(MWIS, "graph"),
        stepwise=True,
    ),
    Example(
        "les-miserables",
        "Strangers in Les Misérables",
        "Choose busy characters of the novel of whom no two ever meet.",
        "Parameter space",
        _les_miserables,
    ),
    Example(
        "mwis-boundaries",
        "Boundaries cut α into pieces",
        "A greedy rule changes its picks only where two scores tie. In between, its value is constant.",
        "Parameter space",
        _three_vertices,
    ),
    Example(
        "mwis-point",
        "A piece that is a single point",
        "The best set is found at exactly α = 1 and on neither side of it, so a grid can miss it.",
        "Parameter space",
        lambda: _small_example("five vertices", [3, 2, 2, 4, 2], [(0, 1), (0, 3), (2, 3), (3, 4)]),
    ),
    Example(
        "mwis-plane",
        "A second parameter",
        "In the exact (α, β) plane of a random graph, the best region beats all three classical rules.",
        "Parameter space",
        lambda: _random_example(RandomGraphs(1, vertices=150, degree=7, seed=2)).with_settings(
            MWIS, beta=(0.0, 4.0)
        ),
    ),
    Example(
        "mwis-decoys",
        "Where α matters a great deal",
        "On graphs with decoys, a tuned α finds sets over 1.5 times as heavy as the usual rule's.",
        "Parameter space",
        lambda: (
            Workspace().adding(_decoy_graphs(Decoys())).with_settings(MWIS, alpha=(0.0, 1.5)).showing(TUNE)
        ),
    ),
    Example(
        "mwis-tuning",
        "When tuning does not pay",
        "On random graphs, the best (α, β) shows no clear gain on the usual rule on unseen ones.",
        "Parameter space",
        lambda: (
            Workspace()
            .adding(_random_graphs(RandomGraphs(40, vertices=80, degree=7)))
            .with_settings(MWIS, alpha=(0.0, 2.0), beta=(0.0, 2.0))
            .showing(TUNE)
        ),
    ),
)
