"""The studies and gallery examples of the Online learning panel."""

from itertools import cycle, islice
from typing import Any

from ddad_gui.studies.mwis.settings import MWIS
from ddad_gui.studies.online.settings import OGD, PLAYGROUND, WEIGHTS
from ddad_gui.studies.study import AnyStudy, Behaviour, Example, Generator, Loader
from ddad_gui.workspace.state import Instance, Workspace


def _playground(chart: str, **settings: Any) -> Workspace:
    return Workspace().with_settings(PLAYGROUND, **settings).showing(PLAYGROUND, chart)


def _simulated(chart: str, **settings: Any) -> Workspace:
    return Workspace().with_settings(OGD, sequence="independent", **settings).showing(OGD, chart)


def _small_duals() -> Workspace:
    """Load matrices of independent uniform costs, whose duals are far smaller than the costs."""
    from engine.matching.generators import uniform

    days = enumerate(islice(uniform(60, 60, largest=1000), 40), 1)
    instances = [
        Instance(f"day {day}", costs, "Simulated uniform costs from 0 to 1,000") for day, costs in days
    ]
    return Workspace().adding(instances, "uniform costs").showing(OGD, "timeline")


def _alternating_graphs() -> Workspace:
    """Load two graphs in turn, each 1 heavier on its own range of α, after one that gives a half lead."""
    from engine.bounds.stars import graph_with_steps

    first, left, right = (
        graph_with_steps([(low, height), (high, -height)])
        for low, high, height in [(0.8, 1.4, 0.5), (0.8, 1.4, 1), (1.62, 1.66, 1)]
    )
    rounds = enumerate([first, *islice(cycle([right, left]), 200)], 1)
    instances = [Instance(f"round {t}", graph, "Made to mislead the leader") for t, graph in rounds]
    workspace = Workspace().adding(instances, "alternating graphs")
    return workspace.with_settings(MWIS, alpha=(0.0, 3.0), utility="weight").showing(WEIGHTS)


def _load_ogd() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.online.ogd.behaviour import BEHAVIOUR

    return BEHAVIOUR


def _load_playground() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.online.playground.behaviour import BEHAVIOUR

    return BEHAVIOUR


def _load_weights() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.online.weights import BEHAVIOUR

    return BEHAVIOUR


STUDIES: dict[AnyStudy, Loader] = {OGD: _load_ogd, PLAYGROUND: _load_playground, WEIGHTS: _load_weights}
GENERATORS: tuple[Generator[Any], ...] = ()
EXAMPLES = (
    Example(
        "step-and-project",
        "Step, then project",
        "Online gradient descent (OGD) plays a point, sees the loss, steps downhill and projects into K.",
        "Online learning",
        lambda: _playground("rounds", domain="triangle", rounds=5, sequence_seed=124),
        stepwise=True,
    ),
    Example(
        "regret-proof",
        "The proof, round by round",
        "A round with much regret must bring OGD closer to x*, which can happen only so often.",
        "Online learning",
        lambda: _playground("proof", loss="quadratic", rounds=4, sequence_seed=2),
        stepwise=True,
    ),
    Example(
        "tight-bound",
        "The bound is tight",
        "Against the worst losses the regret meets its bound, and D/(L√T) is the best step.",
        "Online learning",
        lambda: _playground("step", loss="linear", sequence="adversarial", rounds=400),
    ),
    Example(
        "online-duals",
        "Learning duals online",
        "OGD predicts each new matching's duals, and moves a step towards the true ones.",
        "Online learning",
        lambda: _simulated("timeline"),
    ),
    Example(
        "loss-pieces",
        "The ℓ₁ loss in pieces",
        "Few boundaries give a small pseudo-dimension, which measures how many instances learning needs.",
        "Online learning",
        lambda: _simulated("pieces", rounds=60, side=5),
    ),
    Example(
        "online-to-batch",
        "From online to batch",
        "The average of OGD's predictions is near the best on new instances: within the regret per round.",
        "Online learning",
        lambda: _simulated("batch"),
    ),
    Example(
        "ogd-loses",
        "OGD keeps its bound, and loses",
        "When duals are small beside the costs, the theorem's step is far too long and predicting zero wins.",
        "Online learning",
        _small_duals,
    ),
    Example(
        "exponential-weights",
        "Tuning online, with a guarantee",
        "Two graphs alternate. The best α so far is always wrong for the next, but a random draw keeps up.",
        "Online learning",
        _alternating_graphs,
    ),
)
