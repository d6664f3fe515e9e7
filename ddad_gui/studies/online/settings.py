"""The two online-learning studies, and what they can be told."""

from dataclasses import dataclass
from typing import Literal

from ddad_gui.studies.blocks import Button, Output
from ddad_gui.studies.study import Study
from ddad_gui.workspace.settings import setting
from ddad_gui.workspace.state import Workspace
from engine.online.names import LossKind, Pattern, Shape

PATTERNS = {
    "independent": "Independent",
    "drifting": "Drifting",
    "switching": "Switching",
    "adversarial": "Adversarial",
}
STEP_RATIOS = (0.01, 100.0)


def _simulated(settings: "OgdSettings") -> bool:
    return settings.sequence != "files"


@dataclass(frozen=True)
class OgdSettings:
    sequence: Literal["files", Pattern] = setting(
        "files",
        "Sequence",
        "The cost matrices, one a round: the loaded files in order, or a simulated sequence.",
        choices={"files": "Loaded files", **PATTERNS},
    )
    rounds: int = setting(
        300, "Rounds", "The length T of a simulated sequence.", minimum=2, maximum=10_000, when=_simulated
    )
    side: int = setting(
        10,
        "Vertices a side",
        "The rows, and the columns, of each simulated matrix. There are twice as many duals.",
        minimum=1,
        maximum=1000,
        advanced=True,
        when=_simulated,
    )
    box: Literal["theorem", "scaled"] = setting(
        "theorem",
        "Box and step",
        "The radius B of the box, which also sets the step B/√T. The theorem takes the largest cost C. "
        "The data-scaled box takes the largest dual, which looks ahead.",
        choices={"theorem": "Theorem's: B = C", "scaled": "Data-scaled"},
        advanced=True,
    )
    eta: float | None = setting(
        None,
        "Own step η",
        "A step of your own, in the costs' units, instead of B/√T.",
        minimum=1e-30,
        maximum=1e30,
        unset="the theorem's",
    )
    own_scans: bool = setting(
        False,
        "Try it on the solver",
        "Also warm-start the solver from the iterates of your own step. "
        "Each change of η then solves every matching again.",
        when=lambda settings: settings.eta is not None,
    )
    start: float = setting(
        0.0,
        "Start ÷ B",
        "Where every dual starts, from −1 to 1 times the radius. Only from 0 is the bound Bn√T.",
        minimum=-1,
        maximum=1,
        advanced=True,
    )
    cost_bound: float | None = setting(
        None,
        "Cost bound C",
        "A limit on the costs, known before seeing the data. The online-to-batch guarantee needs one.",
        minimum=1e-30,
        maximum=1e30,
        unset="largest cost",
        advanced=True,
        when=lambda settings: not _simulated(settings),
    )
    maximize: bool = setting(
        False, "Maximise", "Learn the duals of the greatest total instead of the least.", advanced=True
    )
    sequence_seed: int = setting(
        0, "Seed", "Seeds a simulated sequence.", minimum=0, advanced=True, when=_simulated
    )


@dataclass(frozen=True)
class OgdView:
    step: int = -1
    plane: Literal["duals", "components"] = setting(
        "duals",
        "Plane",
        "Draw the trajectory in two chosen duals, or in its first two principal components.",
        choices={"duals": "Two duals", "components": "Components"},
        figures=("timeline",),
        advanced=True,
    )
    across: int | None = setting(
        None,
        "Dual across",
        "The dual on the horizontal axis, counting from 0: the rows', then the columns'.",
        minimum=0,
        figures=("timeline", "pieces"),
        advanced=True,
        per_instance=True,
    )
    up: int | None = setting(
        None,
        "Dual up",
        "The dual on the vertical axis.",
        minimum=0,
        figures=("timeline", "pieces"),
        advanced=True,
        per_instance=True,
    )
    extent: Literal["auto", "box", "points"] = setting(
        "auto",
        "In view",
        "What the trajectory's plot covers. Auto takes the whole box, unless that would dwarf the points.",
        choices={"auto": "Auto", "box": "Whole box", "points": "The points"},
        figures=("timeline",),
        advanced=True,
    )


@dataclass(frozen=True)
class PlaygroundSettings:
    domain: Shape = setting(
        "ball",
        "Domain K",
        "The convex set in which the learner plays.",
        choices={"box": "Box", "ball": "Ball", "triangle": "Triangle"},
    )
    loss: LossKind = setting(
        "l1",
        "Losses",
        "Each round's loss: ⟨g, x⟩, ‖x − z‖₁ or ½‖x − z‖², for a new gradient g or target z.",
        choices={"linear": "Linear", "l1": "ℓ₁", "quadratic": "Quadratic"},
    )
    sequence: Pattern = setting(
        "independent",
        "Sequence",
        "How the losses change. The adversary knows the start and the step, and wastes the learner's moves.",
        choices=PATTERNS,
    )
    rounds: int = setting(16, "Rounds", "The number of rounds T.", minimum=1, maximum=200_000)
    eta_ratio: float = setting(
        1.0,
        "η ÷ best η",
        "The step η, as a multiple of D/(L√T), which makes the bound least.",
        minimum=STEP_RATIOS[0],
        maximum=STEP_RATIOS[1],
        slider="log",
    )
    start: tuple[float, float] = setting(
        (-0.8, -0.6), "Start", "The first point, projected onto K.", minimum=-100, maximum=100, control=False
    )
    comparator: tuple[float, float] | None = setting(
        None,
        "Comparator",
        "The fixed point x*, projected onto K. By default it is the best in hindsight.",
        minimum=-100,
        maximum=100,
        control=False,
    )
    sequence_seed: int = setting(
        0,
        "Seed",
        "Seeds the losses.",
        minimum=0,
        advanced=True,
        when=lambda settings: settings.sequence != "adversarial",
    )


@dataclass(frozen=True)
class PlaygroundView:
    step: int = -1


def _simulating(workspace: Workspace) -> Workspace:
    return workspace.with_settings(OGD, sequence="independent")


SAVE_AVERAGED = Output(
    "save", "Save the average…", "Save the training rounds' averaged iterate as CSV.", ".csv"
)

OGD: Study[OgdSettings, OgdView] = Study(
    "ogd",
    OgdSettings,
    OgdView,
    subject="OGD on duals",
    help="Learn duals online by gradient descent, and see its regret against the bound.",
    panel="Online learning",
    kind=lambda workspace: None if _simulated(workspace.settings(OGD)) else "costs",
    scope="all",
    command="ogd",
    outputs=(SAVE_AVERAGED,),
    instead=(Button("Simulate a sequence", "Run OGD on simulated cost matrices.", _simulating),),
)

PLAYGROUND = Study(
    "playground",
    PlaygroundSettings,
    PlaygroundView,
    subject="OGD in the plane",
    help="Play online gradient descent in the plane, and follow the proof of its regret bound.",
    panel="Online learning",
    command="playground",
)
