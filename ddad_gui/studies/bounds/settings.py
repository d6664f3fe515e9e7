"""The studies of the Sample complexity panel, and their settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, cast

from ddad_gui.studies.alignment.settings import ALIGNMENT
from ddad_gui.studies.matching.settings import LEARN
from ddad_gui.studies.mwis.settings import GREEDY_MWIS
from ddad_gui.studies.own.settings import OWN, script_in
from ddad_gui.studies.study import Study
from ddad_gui.workspace.settings import setting
from ddad_gui.workspace.state import Json, Workspace
from engine.instances import Kind

MOST_STACKED = 8
DUALS = "duals"
FAMILIES = {"mwis": GREEDY_MWIS, "alignment": ALIGNMENT, "own": OWN}
"""Every parameterised algorithm, by the name that projects save."""
_TITLES = {name: tunable.study.subject for name, tunable in FAMILIES.items()}

_MOST_DIMENSIONS = 10**7
_MOST_LETTERS = 10**9
_MOST_RANGE = 1e30
_WITH_ERROR = ("gap", "working")
"""The calculator's figures that depend on the range, the error and the risk."""


def _only(*names: str) -> Callable[["CalculatorSettings"], bool]:
    return lambda settings: settings.algorithm in names


def _delta() -> float:
    return setting(
        0.05,
        "Risk δ",
        "The chance that a bound may fail.",
        minimum=1e-30,
        maximum=1,
        exclusive=True,
        figures=_WITH_ERROR,
    )


@dataclass(frozen=True)
class CalculatorSettings:
    algorithm: Literal["general", "mwis", "alignment", "duals"] = setting(
        "mwis",
        "Class",
        "The class of algorithms to bound.",
        choices={
            "mwis": "Greedy MWIS",
            "alignment": "Sequence alignment",
            "duals": "ℓ₁ loss on duals",
            "general": "General piecewise",
        },
        flag="class",
    )
    piece_dimension: int = setting(
        0,
        "Piece dimension",
        "d_F, the pseudo-dimension of the pieces' dual class: 0 for constants, d for linear functions of d "
        "parameters.",
        minimum=0,
        maximum=_MOST_DIMENSIONS,
        flag="--df",
        when=_only("general"),
    )
    boundary_dimension: int = setting(
        1,
        "Boundary dimension",
        "d_G, the VC dimension of the boundaries' dual class: d for hyperplanes in d parameters.",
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
        "The most letters in one sequence of a pair.",
        minimum=1,
        maximum=_MOST_LETTERS,
        flag="--m",
        when=_only("alignment"),
    )
    second_length: int = setting(
        100,
        "Length n₂",
        "The most letters in the other sequence of a pair.",
        minimum=1,
        maximum=_MOST_LETTERS,
        flag="--n",
        when=_only("alignment"),
    )
    weights: int = setting(
        2,
        "Weights d",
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
    delta: float = _delta()
    instances: int | None = setting(
        None,
        "Instances m",
        "How many instances you have, to find their error. Leave it empty to find how many ε needs.",
        minimum=1,
        maximum=1e30,
        unset="solve for it",
        figures=_WITH_ERROR,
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


CALCULATOR = Study(
    "bounds",
    CalculatorSettings,
    CalculatorView,
    subject="Calculator",
    help="How many instances tuning needs in the worst case, and how the bound is worked out.",
    panel="Sample complexity",
    command="bounds",
    migrate=_migrate_calculator,
)


def kind_of(family: str, workspace: Workspace) -> Kind:
    return "costs" if family == DUALS else cast(Kind, FAMILIES[family].study.kind_in(workspace))


def _borrowed(settings: "ProofSettings | CurveSettings") -> Sequence[Study[Any, Any]]:
    return (LEARN,) if settings.family == DUALS else FAMILIES[settings.family].borrows


def _follow(study: Study[Any, Any], families: Sequence[str], workspace: Workspace) -> Workspace:
    """A study whose own class has no instances turns to one that has."""
    usable = (name for name in families if name != "own" or script_in(workspace))
    loaded = [name for name in usable if workspace.of_kind(kind_of(name, workspace))]
    if not loaded or workspace.settings(study).family in loaded:
        return workspace
    return workspace.with_settings(study, family=loaded[0])


@dataclass(frozen=True)
class ProofSettings:
    family: str = setting("mwis", "Class", "The algorithm whose dual functions are stacked.", choices=_TITLES)
    stacked: int = setting(
        3, "Instances m", "How many instances to stack.", minimum=1, maximum=MOST_STACKED, slider="linear"
    )
    first: int = setting(
        1,
        "Start at",
        "The place in the list of the first instance to stack.",
        minimum=1,
        advanced=True,
        per_instance=True,
    )
    searched: int = setting(
        40,
        "Search among",
        "How many of the instances to search for a shattered set.",
        minimum=1,
        maximum=500,
        advanced=True,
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


PROOF: Study[ProofSettings, ProofView] = Study(
    "proof",
    ProofSettings,
    ProofView,
    subject="The proof",
    help="Count the cells and sign patterns of your instances, and search them for a shattered set.",
    panel="Sample complexity",
    kind=lambda workspace: kind_of(workspace.settings(PROOF).family, workspace),
    scope="all",
    borrows=_borrowed,
    follow=lambda workspace: _follow(PROOF, list(FAMILIES), workspace),
)


@dataclass(frozen=True)
class CurveSettings:
    family: str = setting(
        "mwis", "Class", "What is tuned or learned.", choices={**_TITLES, DUALS: "ℓ₁ loss on duals"}
    )
    splits: int = setting(
        30,
        "Splits",
        "How many seeded splits to measure at each size.",
        minimum=2,
        maximum=1000,
        advanced=True,
    )


@dataclass(frozen=True)
class CurveView:
    delta: float = _delta()


CURVE: Study[CurveSettings, CurveView] = Study(
    "curve",
    CurveSettings,
    CurveView,
    subject="Learning curve",
    help="The gap between training and test that your instances really show, under each bound.",
    panel="Sample complexity",
    kind=lambda workspace: kind_of(workspace.settings(CURVE).family, workspace),
    scope="all",
    borrows=_borrowed,
    follow=lambda workspace: _follow(CURVE, [*FAMILIES, DUALS], workspace),
)
