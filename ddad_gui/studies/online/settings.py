"""The studies of the Online learning panel, and their settings."""

from dataclasses import dataclass
from typing import Literal

from ddad_gui.studies.blocks import Button, Output
from ddad_gui.studies.families import FAMILIES, FAMILY_TITLES, follow_instances, kind_of
from ddad_gui.studies.study import Study
from ddad_gui.workspace.migration import drop_fields
from ddad_gui.workspace.settings import setting
from ddad_gui.workspace.state import Json, Workspace
from engine.online.choices import DomainName, LossKind, Pattern

PATTERNS = {
    "independent": "Independent",
    "drifting": "Drifting",
    "switching": "Switching",
    "adversarial": "Adversarial",
}
STEP_RATIOS = (0.01, 100.0)
"""The least and greatest step in the plane, as multiples of the best one."""


def _simulated(settings: "OgdSettings") -> bool:
    return settings.sequence != "files"


_WITH_LEARNER = ("timeline", "horizon", "compare", "batch")
"""The figures that depend on the box, the start and the step."""


@dataclass(frozen=True)
class OgdSettings:
    sequence: Literal["files", Pattern] = setting(
        "files",
        "Sequence",
        "The cost matrices, one a round: the loaded files in order, or a simulated sequence.",
        choices={"files": "Loaded files", **PATTERNS},
    )
    rounds: int = setting(
        300, "Rounds T", "The length of a simulated sequence.", minimum=2, maximum=10_000, when=_simulated
    )
    side: int = setting(
        10,
        "Matrix size",
        "The number of rows, and of columns, of each simulated matrix. There are twice as many duals.",
        minimum=1,
        maximum=1000,
        advanced=True,
        when=_simulated,
    )
    box: Literal["theorem", "scaled"] = setting(
        "theorem",
        "Box radius",
        "The radius B of the box that holds the predictions, which also sets the step B/√T. The theorem "
        "takes the cost bound C. The largest dual is often far smaller, but looks ahead.",
        choices={"theorem": "Cost bound C", "scaled": "Largest dual"},
        advanced=True,
        figures=_WITH_LEARNER,
    )
    eta: float | None = setting(
        None,
        "Step η",
        "A step of your own, in the units of the costs, instead of the box's radius divided by √T.",
        minimum=1e-30,
        maximum=1e30,
        figures=_WITH_LEARNER,
    )
    own_scans: bool = setting(
        False,
        "Count row scans",
        "With a step of your own, also count the solver's row scans. Each change of η then solves every "
        "matching again.",
        advanced=True,
        when=lambda settings: settings.eta is not None,
        figures=("timeline",),
    )
    start: float = setting(
        0.0,
        "Start ÷ radius",
        "Where every dual starts, from −1 to 1 times the radius. Only from 0 is the bound Bn√T.",
        minimum=-1,
        maximum=1,
        advanced=True,
        figures=_WITH_LEARNER,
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
        figures=_WITH_LEARNER,
    )
    maximize: bool = setting(
        False, "Maximise", "Learn the duals of the greatest total instead of the least.", advanced=True
    )
    sequence_seed: int = setting(
        0, "Seed", "Seeds a simulated sequence.", minimum=0, advanced=True, when=_simulated
    )


def _drawn_dual(axis: str) -> int | None:
    """Declare the setting that chooses the dual on one axis."""
    return setting(
        None,
        f"Dual on {axis}",
        f"The dual on the {axis} axis, counting from 0: first the rows', then the columns'.",
        minimum=0,
        figures=("timeline", "pieces"),
        advanced=True,
        per_instance=True,
    )


@dataclass(frozen=True)
class OgdView:
    step: int = -1
    across: int | None = _drawn_dual("x")
    up: int | None = _drawn_dual("y")


@dataclass(frozen=True)
class PlaygroundSettings:
    domain: DomainName = setting(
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
    rounds: int = setting(16, "Rounds T", "The number of rounds.", minimum=1, maximum=200_000)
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
class WeightsSettings:
    family: str = setting("mwis", "Algorithm", "The algorithm to tune online.", choices=FAMILY_TITLES)


@dataclass(frozen=True)
class TimelineView:
    step: int = -1


def _simulate(workspace: Workspace) -> Workspace:
    return workspace.with_settings(OGD, sequence="independent")


def _migrate_ogd(page: Json, workspace: Json) -> None:
    """Drop the choice of plane and extent, and the zoom that belonged to them."""
    drop_fields(page["view"], "plane", "extent")
    drop_fields(page.get("zoom", {}).get("timeline", {}), "plane")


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
    instead=(Button("Simulate a sequence", "Run OGD on simulated cost matrices.", _simulate),),
    migrate=_migrate_ogd,
)

PLAYGROUND = Study(
    "playground",
    PlaygroundSettings,
    TimelineView,
    subject="OGD in the plane",
    help="Play online gradient descent in the plane, and follow the proof of its regret bound.",
    panel="Online learning",
    command="playground",
)

WEIGHTS: Study[WeightsSettings, TimelineView] = Study(
    "weights",
    WeightsSettings,
    TimelineView,
    subject="Exponential weights",
    help="Tune an algorithm's parameters online, one instance a round, with a bound on the regret.",
    panel="Online learning",
    kind=lambda workspace: kind_of(workspace.settings(WEIGHTS).family, workspace),
    scope="all",
    holds_out=False,
    borrows=lambda settings: FAMILIES[settings.family].borrows,
    follow=lambda workspace: follow_instances(WEIGHTS, list(FAMILIES), workspace),
)
