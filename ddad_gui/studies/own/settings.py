"""The two studies of a user's algorithm, as the window first sees them."""

from dataclasses import dataclass
from typing import Literal

from ddad_gui.studies.blocks import Output
from ddad_gui.studies.own.script import BUDGET_SECONDS, Script
from ddad_gui.studies.study import Study
from ddad_gui.studies.tuning.settings import Tunable, TuningSettings, TuningView
from ddad_gui.workspace.parameters import Parameters
from ddad_gui.workspace.settings import setting
from ddad_gui.workspace.state import Edit, Workspace
from engine.partition.family import Point


@dataclass(frozen=True)
class OwnSettings:
    script: Script | None = None
    parameters: Parameters = setting(
        (), "Parameters", "A ticked parameter is explored in its range. The others are fixed.", flag=""
    )
    reads: Literal["own", "graph", "costs", "sequences"] = setting(
        "own",
        "Works on",
        "The kind of instance that the algorithm is given.",
        choices={
            "own": "its own instances",
            "graph": "graphs",
            "costs": "matrices",
            "sequences": "sequences",
        },
        advanced=True,
        flag="",
    )
    budget: float = setting(
        BUDGET_SECONDS,
        "Budget, s",
        "The seconds for which one instance is traced. What is left of its range is then sampled.",
        minimum=0,
        maximum=86_400,
        exclusive=True,
        advanced=True,
    )

    @property
    def source_file(self) -> str | None:
        return self.script.path if self.script and self.script.opened else None


@dataclass(frozen=True)
class OwnView:
    boundaries: bool = setting(
        False, "Show boundaries", "Draw where any comparison flips, also inside a piece, if those are few."
    )
    cursor: tuple[float, float] | None = setting(
        None, "Cursor", "The parameters whose outcome is shown. With one, Y is ignored.", control=False
    )
    slice: tuple[float, float, float, float] | None = setting(
        None, "Slice", "The parameters at each end of a line across the plane.", control=False
    )
    along: float | None = None


def _show(file: int, _: object, point: Point) -> Edit:
    return lambda workspace: (
        workspace.selecting(file)
        .afresh(EXPLORE)
        .with_view(EXPLORE, cursor=(*point, 0.0)[:2])
        .showing(EXPLORE, "")
    )


SAVE_CODE = Output("save", "Save the code…", "The algorithm as a Python file, to change and open.", ".py")
EXPLORE: Study[OwnSettings, OwnView] = Study(
    "explore",
    OwnSettings,
    OwnView,
    subject="Your algorithm",
    title="This one",
    help="Every outcome that your own algorithm can return, and where.",
    panel="Parameter space",
    kind=lambda workspace: workspace.settings(EXPLORE).reads,
    command="explore",
    outputs=(SAVE_CODE,),
)
TUNE = Study(
    "explore-tune",
    TuningSettings,
    TuningView,
    subject=EXPLORE.subject,
    title="Tune on all",
    help="Your own algorithm's best parameters for a set of instances, and whether they pay.",
    panel="Parameter space",
    kind=EXPLORE.kind,
    scope="all",
    command="explore",
    borrows=lambda _: (EXPLORE,),
)
OWN = Tunable(TUNE, file_noun=("instance", "instances"), instance_noun=("instance", "instances"), show=_show)


def script_in(workspace: Workspace) -> Script | None:
    return workspace.settings(EXPLORE).script


def shows_script(workspace: Workspace) -> bool:
    return workspace.study in (EXPLORE.name, TUNE.name) and script_in(workspace) is not None
