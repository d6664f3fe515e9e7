"""The settings and views of the two MWIS studies: one graph, and tuning on a set."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ddad_gui.studies.blocks import Output
from ddad_gui.studies.study import Study
from ddad_gui.studies.tuning.settings import Tunable, TuningSettings, TuningView, migrate_tuning
from ddad_gui.workspace.migration import drop_fields, rename_fields
from ddad_gui.workspace.settings import Numbers, setting
from ddad_gui.workspace.state import Edit, Json
from engine.instances import Data, Graph

MAX_EDITED_VERTICES = 24


def is_editable(data: Data) -> bool:
    return isinstance(data, Graph) and data.vertex_count <= MAX_EDITED_VERTICES


@dataclass(frozen=True)
class MwisSettings:
    alpha: tuple[float, float] = setting(
        (0.0, 4.0),
        "α range",
        "The exponent of degree + 1 in the score. Without β it may run to inf.",
        minimum=0,
        infinite=True,
        ordered=True,
    )
    beta: tuple[float, float] | None = setting(
        None,
        "β range",
        "With β, the score is also divided by Wᵝ, where W is the weight of a vertex and its neighbours.",
        minimum=0,
        ordered=True,
        suggested=(0.0, 4.0),
        switch=("Explore", "α alone: a line", "α and β: a plane"),
    )
    utility: Literal["share", "weight", "optimum"] | None = setting(
        None,
        "Utility",
        "What a set is judged by: its weight for one graph, and its share of the total weight for several, "
        "unless you choose. The ratio to the optimum waits for the solver.",
        choices={"weight": "weight", "share": "share of total", "optimum": "ratio to optimum"},
        advanced=True,
    )
    complement: bool = setting(
        False,
        "Complement",
        "Use the complement of each graph, whose independent sets are its cliques.",
        advanced=True,
    )
    solver_seconds: float = setting(
        10.0,
        "Solver seconds",
        "How long HiGHS may search for each graph's optimum. At 0 it is not run.",
        minimum=0,
        maximum=86_400,
        advanced=True,
    )
    budget: int = setting(
        500,
        "Plane budget",
        "The millions of steps that an exact plane may take. Past them it is sampled.",
        minimum=0,
        maximum=1_000_000,
        advanced=True,
        when=lambda settings: settings.beta is not None,
    )
    at: tuple[float, float] | None = setting(
        None, "Point", "Run the rule at this α and β only.", minimum=0, control=False, per_instance=True
    )


@dataclass(frozen=True)
class MwisView:
    editing: bool = setting(
        False,
        "Edit the graph",
        "Add, move, join and delete vertices, and change their weights.",
        figures=("pieces", "plane"),
        needs=is_editable,
        flag="",
        per_instance=True,
    )
    selected_vertex: int | None = None
    """It counts only while the graph is edited."""
    boundaries: bool = setting(
        False,
        "Show boundaries",
        "Draw a small graph's boundary functions, also those inside a piece.",
        figures=("pieces", "plane", "slice"),
        needs=is_editable,
        per_instance=True,
    )
    stability: bool = setting(
        False,
        "Shade by stability",
        "Colour each vertex by the share of the range on which it is chosen.",
        figures=("pieces", "plane", "graph"),
        advanced=True,
    )
    cursor: Numbers | None = setting(
        None, "Cursor", "The α and β whose set is shown. By default it is in the best piece.", control=False
    )
    slice: tuple[float, float, float, float] | None = setting(
        None, "Slice", "The α and β at each end of a line across the plane.", control=False
    )
    along: float | None = None
    """Puts the cursor on the slice instead, where α and β as two doubles might miss a tie."""
    step: int = -1


def _open_graph(file: int, _: object, values: Mapping[str, float]) -> Edit:
    """Return the edit that opens a graph with the cursor at these values."""
    point = values["α"], values["β"]
    # Choosing another graph resets the view, so the cursor is set afterwards.
    return lambda workspace: (
        workspace.selecting(file).reset_page(MWIS).with_view(MWIS, cursor=point).showing(MWIS, "")
    )


def _migrate(page: Json, _: Json) -> None:
    """Format 1 could hide the graph, and had figures of a breakpoint and of the picks."""
    rename_fields(page["view"], held="selected_vertex")
    drop_fields(page["view"], "hide_graph")
    page["chart"] = {"breakpoint": "", "picks": "graph"}.get(page["chart"], page["chart"])


SAVE = Output("save", "Save the set…", "The set at the cursor as CSV, in order of picking.", ".csv")
MWIS = Study(
    "mwis",
    MwisSettings,
    MwisView,
    subject="Greedy MWIS",
    title="This graph",
    help="Every set that the greedy rule for a heavy independent set can return, and where.",
    panel="Parameter space",
    kind="graph",
    command="mwis",
    outputs=(SAVE,),
    migrate=_migrate,
)
TUNE = Study(
    "mwis-tune",
    TuningSettings,
    TuningView,
    subject="Greedy MWIS",
    title="Tune on all",
    help="The greedy rule's best parameters for a set of graphs, and whether they pay.",
    panel="Parameter space",
    kind="graph",
    scope="all",
    command="mwis",
    borrows=lambda _: (MWIS,),
    migrate=migrate_tuning,
)
RULES = {"GWMIN": "the usual rule", "GWMIN2": "the β = 1 rule", "heaviest-first": "heaviest first"}
GREEDY_MWIS = Tunable(
    TUNE,
    file_noun=("graph", "graphs"),
    instance_noun=("graph", "graphs"),
    default_phrase=RULES.__getitem__,
    comparatives=("heavier", "lighter"),
    show=_open_graph,
)
