"""The Sample complexity panel's studies, generator and examples."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ddad_gui.studies.bounds.settings import CALCULATOR, CURVE, MOST_STACKED, PROOF
from ddad_gui.studies.mwis.settings import MWIS
from ddad_gui.studies.study import AnyStudy, Behaviour, Example, Generator, Loader
from ddad_gui.workspace.settings import setting
from ddad_gui.workspace.state import Instance, Workspace
from engine.bounds import stars
from engine.work import INLINE, Work

_STAR_RANGE = (1.58, 1.715)


@dataclass(frozen=True)
class StarSettings:
    graphs: int = setting(
        4,
        "Graphs",
        "How many to shatter. Each one more doubles the largest.",
        minimum=1,
        maximum=MOST_STACKED,
    )


def _stars(settings: StarSettings, work: Work = INLINE) -> list[Instance]:
    """Generate graphs of stars that greedy MWIS shatters."""
    description = "Made to be shattered: its weight steps up and down by 1 for α from {:g} to {:g}".format(
        *_STAR_RANGE
    )
    graphs = stars.shattered_graphs(settings.graphs)[::-1]
    return [Instance(f"stars {number}", graph, description) for number, graph in enumerate(graphs, 1)]


def _shattered_stars() -> Workspace:
    """Stack the star graphs, over the range of α in which they step."""
    workspace = (
        Workspace().adding(_stars(StarSettings())).with_settings(MWIS, alpha=_STAR_RANGE, utility="weight")
    )
    return workspace.with_settings(PROOF, stacked=StarSettings().graphs).showing(PROOF)


def _random_graphs(count: int, vertices: int) -> Workspace:
    """Return a workspace of seeded random graphs."""
    from engine.mwis.generators import random_graph

    random, description = np.random.default_rng(0), "Simulated: Erdős–Rényi, mean degree 5, uniform weights"
    return Workspace().adding(
        Instance(f"random {number}", random_graph("erdos-renyi", vertices, 5, "uniform", random), description)
        for number in range(1, count + 1)
    )


def _calculator(chart: str, **inputs: Any) -> Workspace:
    return Workspace().with_settings(CALCULATOR, **inputs).showing(CALCULATOR, chart)


def _load_calculator() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.bounds.calculator.behaviour import BEHAVIOUR

    return BEHAVIOUR


def _load_proof() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.bounds.proof.behaviour import BEHAVIOUR

    return BEHAVIOUR


def _load_curve() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.bounds.curve import BEHAVIOUR

    return BEHAVIOUR


STUDIES: dict[AnyStudy, Loader] = {CALCULATOR: _load_calculator, PROOF: _load_proof, CURVE: _load_curve}
GENERATORS: tuple[Generator[Any], ...] = (
    Generator(
        "Shattered stars",
        "Graphs of which the greedy rule makes any subset heavy, by some α from {:g} to {:g}.".format(
            *_STAR_RANGE
        ),
        "graph",
        StarSettings,
        _stars,
    ),
)
EXAMPLES: tuple[Example, ...] = (
    Example(
        "bounds-growth",
        "Where 2ᵐ outruns the sign patterns",
        "Greedy MWIS on 100 vertices has 24 million boundaries, yet it can shatter no more than 29 graphs.",
        "Sample complexity",
        lambda: _calculator("growth"),
    ),
    Example(
        "bounds-alignment",
        "A bound for alignment, step by step",
        "Two strings of 300 letters have some 10²²⁸ alignments, but only the logarithm matters.",
        "Sample complexity",
        lambda: _calculator("working", algorithm="alignment", first_length=300, second_length=300),
        stepwise=True,
    ),
    Example(
        "bounds-duals",
        "Two ways to bound learned duals",
        "For ten duals, online-to-batch needs thousands of instances, and the pseudo-dimension millions.",
        "Sample complexity",
        lambda: _calculator("excess", algorithm="duals", epsilon=1.0),
    ),
    Example(
        "proof-counting",
        "Cells and sign patterns",
        "Give each instance a threshold. The parameter then picks a pattern: who is above, and who below.",
        "Sample complexity",
        lambda: _random_graphs(12, 40).showing(PROOF),
    ),
    Example(
        "proof-stars",
        "Four graphs that are shattered",
        "These graphs show all 16 patterns. Each doubling of size allows one more, so log n is tight.",
        "Sample complexity",
        _shattered_stars,
    ),
    Example(
        "curve-loose",
        "How loose the bounds are",
        "On 200 random graphs, the gap between training and held-out graphs is under a tenth of every bound.",
        "Sample complexity",
        lambda: _random_graphs(200, 30).showing(CURVE),
    ),
)
