"""The panel's studies and gallery examples. Its sequences are simulated in place, by no generator."""

from itertools import islice
from typing import Any

from ddad_gui.studies.online.settings import OGD, PLAYGROUND
from ddad_gui.studies.study import AnyStudy, Behaviour, Example, Generator, Loader
from ddad_gui.workspace.state import Instance, Workspace


def _playground(chart: str, **settings: Any) -> Workspace:
    return Workspace().with_settings(PLAYGROUND, **settings).showing(PLAYGROUND, chart)


def _simulated(chart: str, **settings: Any) -> Workspace:
    return Workspace().with_settings(OGD, sequence="independent", **settings).showing(OGD, chart)


def _small_duals() -> Workspace:
    from engine.matching.generators import uniform

    days = enumerate(islice(uniform(60, 60, largest=1000), 40), 1)
    instances = [
        Instance(f"day {day}", costs, "Simulated uniform costs from 0 to 1,000") for day, costs in days
    ]
    return Workspace().adding(instances).with_view(OGD, extent="box").showing(OGD, "timeline")


def _ogd() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.online.ogd.behaviour import BEHAVIOUR

    return BEHAVIOUR


def _in_plane() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.online.playground.behaviour import BEHAVIOUR

    return BEHAVIOUR


STUDIES: dict[AnyStudy, Loader] = {OGD: _ogd, PLAYGROUND: _in_plane}
GENERATORS: tuple[Generator[Any], ...] = ()
EXAMPLES = (
    Example(
        "step-and-project",
        "Step, then project",
        "Online gradient descent (OGD) plays a point, sees the loss, steps downhill and projects into K.",
        "Online learning",
        lambda: _playground("rounds", domain="triangle", rounds=6),
        stepwise=True,
    ),
    Example(
        "regret-proof",
        "The proof, round by round",
        "A round with much regret must bring OGD closer to x*, and it can only come so much closer.",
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
        "OGD predicts each new matching's duals. Its step is fixed for all T rounds, so the bound is a line "
        "that ends at Cn√T.",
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
        "Averaging OGD's predictions gives one that works on new instances. A median needs fewer.",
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
)
