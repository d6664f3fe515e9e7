"""The studies of the Sample complexity panel, and their settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ddad_gui.studies.blocks import Button
from ddad_gui.studies.families import DUALS, FAMILIES, FAMILY_TITLES, follow_instances, kind_of
from ddad_gui.studies.matching.settings import LEARN
from ddad_gui.studies.own.settings import OWN, script_in
from ddad_gui.studies.study import Study
from ddad_gui.workspace.migration import drop_fields
from ddad_gui.workspace.settings import setting
from ddad_gui.workspace.state import Json, Workspace
from engine.instances import Kind

MOST_STACKED = 8

_MOST_DIMENSIONS = 10**7
_MOST_LETTERS = 10**9
_MOST_RANGE = 1e30
_WITH_ERROR = ("gap", "excess", "working")
"""The calculator's figures that depend on the range, the error and the risk."""


def _only(*names: str) -> Callable[["CalculatorSettings"], bool]:
    return lambda settings: settings.algorithm in names


def _stated(label: str, help: str, **options: Any) -> Any:
    """Declare a number that is read from the user's algorithm unless the user states it."""
    return setting(None, label, help, minimum=0, unset="auto", flag="", when=_only("own"), **options)


@dataclass(frozen=True)
class CalculatorSettings:
    algorithm: Literal["general", "mwis", "alignment", "duals", "own"] = setting(
        "mwis",
        "Class",
        "The class of algorithms to bound.",
        choices={**FAMILY_TITLES, DUALS: "ℓ₁ loss on duals", "general": "General piecewise"},
        flag="class",
    )
    piece_dimension: int = setting(
        0,
        "Piece dimension dꜰ",
        "The pseudo-dimension of the pieces' dual class: 0 for constants, d for linear functions of d "
        "parameters.",
        minimum=0,
        maximum=_MOST_DIMENSIONS,
        flag="--df",
        when=_only("general"),
    )
    boundary_dimension: int = setting(
        1,
        "Boundary dimension dɢ",
        "The VC dimension of the boundaries' dual class: d for hyperplanes in d parameters.",
        minimum=0,
        maximum=_MOST_DIMENSIONS,
        flag="--dg",
        when=_only("general"),
    )
    boundaries: int = setting(
        1000,
        "Boundaries k",
        "The most boundaries that any one instance's dual function has. You can write 2^50 or 1e400.",
        minimum=0,
        flag="--k",
        when=_only("general"),
    )
    own_piece_dimension: int | None = _stated(
        "Piece dimension dꜰ", "It is read for constant and for linear pieces.", maximum=_MOST_DIMENSIONS
    )
    own_boundary_dimension: int | None = _stated(
        "Boundary dimension dɢ", "It is read for thresholds and straight lines.", maximum=_MOST_DIMENSIONS
    )
    own_boundaries: int | None = _stated("Boundaries k", "The most on one instance, instead of BOUNDARIES.")
    own_limit: float | None = _stated(
        "Range H",
        "The width of the utility's range, instead of UTILITY_RANGE.",
        maximum=_MOST_RANGE,
        exclusive=True,
    )
    parameters: Literal[1, 2] = setting(
        1, "Parameters", "Whether β is tuned too.", choices={1: "α", 2: "α and β"}, when=_only("mwis")
    )
    vertices: int = setting(
        100,
        "Vertices n",
        "The most vertices that a graph has.",
        minimum=1,
        flag="--n",
        when=_only("mwis"),
    )
    degree: int | None = setting(
        None,
        "Degree Δ",
        "The largest degree, if it is known to be below n − 1.",
        minimum=0,
        unset="n − 1",
        advanced=True,
        when=_only("mwis"),
    )
    first_length: int = setting(
        100,
        "Length n₁",
        "The most letters in one sequence of a pair: the lecture's m.",
        minimum=1,
        maximum=_MOST_LETTERS,
        flag="--m",
        when=_only("alignment"),
    )
    second_length: int = setting(
        100,
        "Length n₂",
        "The most letters in the other sequence: the lecture's n.",
        minimum=1,
        maximum=_MOST_LETTERS,
        flag="--n",
        when=_only("alignment"),
    )
    weights: int = setting(
        2,
        "Parameters d",
        "How many of the scoring weights are tuned.",
        minimum=1,
        maximum=1000,
        flag="--d",
        when=_only("alignment"),
    )
    duals: int = setting(
        10,
        "Duals n",
        "The vertices on both sides together.",
        minimum=1,
        maximum=_MOST_DIMENSIONS,
        flag="--n",
        when=_only("duals"),
    )
    cost_bound: float = setting(
        1.0,
        "Cost bound C",
        "Costs lie in [0, C], so duals lie in [−C, C] and the loss is at most H = 2nC.",
        minimum=0,
        maximum=_MOST_RANGE,
        exclusive=True,
        when=_only("duals"),
        figures=_WITH_ERROR,
    )
    limit: float = setting(
        1.0,
        "Range H",
        "Every utility lies in [0, H]. It is 1 for a share of the weight and for accuracy.",
        minimum=0,
        maximum=_MOST_RANGE,
        exclusive=True,
        flag="--range",
        figures=_WITH_ERROR,
        when=_only("general", "mwis", "alignment"),
    )
    epsilon: float = setting(
        0.1,
        "Error ε",
        "How far a parameter's average on the instances may be from its true mean, in the utility's units.",
        minimum=0,
        exclusive=True,
        figures=_WITH_ERROR,
    )
    delta: float = setting(
        0.05,
        "Failure chance δ",
        "The chance that a bound may fail.",
        minimum=1e-30,
        maximum=1,
        exclusive=True,
        figures=_WITH_ERROR,
    )
    instances: int | None = setting(
        None,
        "Instances m",
        "How many instances you have, to find their error. Leave it empty to find how many ε needs.",
        minimum=1,
        maximum=1e30,
        unset="solve for it",
        figures=("gap", "working"),
    )


@dataclass(frozen=True)
class CalculatorView:
    lecture: bool = setting(
        False,
        "Lecture's constants too",
        "Add the looser bounds that the lecture's own counts give.",
        advanced=True,
    )
    step: int = -1


def _migrate_calculator(page: Json, workspace: Json) -> None:
    """Convert an ε that was a share of the range to the utility's units, and merge the figure "size"."""
    saved = page["settings"]
    if saved.pop("units", "own") == "share":
        values = vars(CalculatorSettings()) | saved
        limit = (
            2 * values["duals"] * values["cost_bound"] if values["algorithm"] == "duals" else values["limit"]
        )
        saved["epsilon"] = values["epsilon"] * limit
    if page.get("chart") == "size":
        page["chart"] = "growth"


def _calculator_kind(workspace: Workspace) -> Kind | None:
    """Return the kind of instance that the calculator reads, which it does only for an open algorithm."""
    own = workspace.settings(CALCULATOR).algorithm == "own" and script_in(workspace)
    return kind_of("own", workspace) if own else None


def _back_to_mwis(workspace: Workspace) -> Workspace:
    return workspace.with_settings(CALCULATOR, algorithm="mwis")


CALCULATOR: Study[CalculatorSettings, CalculatorView] = Study(
    "bounds",
    CalculatorSettings,
    CalculatorView,
    subject="Calculator",
    help="How many instances tuning needs in the worst case, and how the bound is worked out.",
    panel="Sample complexity",
    kind=_calculator_kind,
    scope="all",
    holds_out=False,
    borrows=lambda settings: OWN.borrows if settings.algorithm == "own" else (),
    command="bounds",
    instead=(
        Button(
            "Choose another class", "Your algorithm has no instances to read its pieces from.", _back_to_mwis
        ),
    ),
    migrate=_migrate_calculator,
)


def _borrowed(settings: "ProofSettings | CurveSettings") -> Sequence[Study[Any, Any]]:
    """Return the studies whose settings describe the chosen family."""
    return (LEARN,) if settings.family == DUALS else FAMILIES[settings.family].borrows


@dataclass(frozen=True)
class ProofSettings:
    family: str = setting(
        "mwis", "Algorithm", "The algorithm whose utilities are stacked.", choices=FAMILY_TITLES
    )
    stacked: int = setting(
        3,
        "Instances m",
        "How many instances to stack.",
        minimum=1,
        maximum=MOST_STACKED,
        slider="linear",
        figures=("counting",),
    )
    first: int = setting(
        1,
        "Start at",
        "The place in the list of the first instance to stack.",
        minimum=1,
        advanced=True,
        per_instance=True,
        figures=("counting",),
    )
    chosen: tuple[int, ...] = setting(
        (),
        "Chosen",
        "Instances that are moved to the head of the list.",
        control=False,
        flag="",
        per_instance=True,
    )


@dataclass(frozen=True)
class ProofView:
    thresholds: tuple[tuple[int, float], ...] = ()
    """Those that the user moved, each with its instance's place in the list."""


def _migrate_proof(page: Json, workspace: Json) -> None:
    """Drop the size of the search. The table of witnesses takes the place of their figure."""
    drop_fields(page["settings"], "searched")
    if page.get("chart") == "shattering":
        page["chart"] = "witnesses"


PROOF: Study[ProofSettings, ProofView] = Study(
    "proof",
    ProofSettings,
    ProofView,
    subject="The proof",
    help="Count the cells and sign patterns of your instances, and search them for a shattered set.",
    panel="Sample complexity",
    kind=lambda workspace: kind_of(workspace.settings(PROOF).family, workspace),
    scope="all",
    holds_out=False,
    borrows=_borrowed,
    follow=lambda workspace: follow_instances(PROOF, list(FAMILIES), workspace),
    migrate=_migrate_proof,
)


@dataclass(frozen=True)
class CurveSettings:
    family: str = setting(
        "mwis", "Algorithm", "What is tuned or learned.", choices={**FAMILY_TITLES, DUALS: "ℓ₁ loss on duals"}
    )
    splits: int = setting(
        30, "Splits", "How many random splits to average over.", minimum=2, maximum=1000, advanced=True
    )


@dataclass(frozen=True)
class CurveView:
    """The learning curve has nothing to choose but its settings."""


CURVE: Study[CurveSettings, CurveView] = Study(
    "curve",
    CurveSettings,
    CurveView,
    subject="Learning curve",
    help="The gap between training and held-out instances that your data shows, under the bounds.",
    panel="Sample complexity",
    kind=lambda workspace: kind_of(workspace.settings(CURVE).family, workspace),
    scope="all",
    holds_out=False,
    borrows=_borrowed,
    follow=lambda workspace: follow_instances(CURVE, [*FAMILIES, DUALS], workspace),
    migrate=lambda page, workspace: drop_fields(page["view"], "delta"),
)
