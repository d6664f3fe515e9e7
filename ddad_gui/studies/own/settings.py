"""The settings and views of the two studies of a user's algorithm: one instance, and tuning on a set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ddad_gui.studies.blocks import Output
from ddad_gui.studies.own.script import BUDGET_SECONDS, Script, migrate_script
from ddad_gui.studies.study import Study
from ddad_gui.studies.tuning.settings import Tunable, TuningSettings, TuningView, migrate_tuning
from ddad_gui.workspace.parameters import Parameters
from ddad_gui.workspace.settings import Names, setting
from ddad_gui.workspace.state import Edit, Json, Workspace
from engine.partition.slices import Slice
from engine.partition.space import ParameterSpace


@dataclass(frozen=True)
class OwnSettings:
    script: Script | None = None
    parameters: Parameters = setting(
        (),
        "Parameters",
        "Each parameter's range. Tuning moves those that are ticked.",
        flag="",
        advanced=True,
    )
    axes: Names = setting(
        (),
        "Axes",
        "The one or two parameters that a map shows. By default, the first two that are not fixed.",
        control=False,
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
        "Trace budget",
        "About how many seconds of work one instance may take to trace. Past them it is sampled.",
        minimum=0,
        maximum=86_400,
        exclusive=True,
        advanced=True,
    )

    @property
    def space(self) -> ParameterSpace:
        return ParameterSpace(tuple(each.parameter for each in self.parameters))

    @property
    def free(self) -> list[str]:
        """The names of the parameters that tuning moves."""
        return [each.name for each in self.parameters if not each.fixed]

    def slice(self, names: Sequence[str]) -> Slice:
        """Return the slice on which these parameters vary, and the others have their values."""
        return Slice.through(self.space, [each.value for each in self.parameters], names)

    def with_values(self, values: Mapping[str, float]) -> Parameters:
        """Return the parameters with some of their values changed."""
        return tuple(replace(each, value=values.get(each.name, each.value)) for each in self.parameters)


@dataclass(frozen=True)
class OwnView:
    boundaries: bool = setting(
        False,
        "Show boundaries",
        "Draw where any comparison flips, also inside a piece, if those are few.",
        figures=("pieces", "plane", "slice"),
    )
    cursor: Names | None = setting(
        None, "Cursor", "The number or choice on each axis at which the outcome is shown.", control=False
    )
    slice: tuple[float, float, float, float] | None = setting(
        None, "Slice", "The parameters at each end of a line across the plane.", control=False
    )
    along: float | None = None
    """Puts the cursor on the slice instead."""


def at_values(workspace: Workspace, values: Mapping[str, float]) -> Workspace:
    """Move the slice, and the cursor on it, to these coordinates of all the parameters."""
    settings = workspace.settings(EXPLORE)
    cursor = tuple(axis.text(values[axis.name]) for axis in settings.slice(settings.axes).axes)
    moved = workspace.reset_page(EXPLORE).with_settings(EXPLORE, parameters=settings.with_values(values))
    return moved.with_view(EXPLORE, cursor=cursor)


def _open_instance(file: int, _: object, values: Mapping[str, float]) -> Edit:
    """Return the edit that opens an instance with the cursor at these values."""
    return lambda workspace: at_values(workspace.selecting(file), values).showing(EXPLORE, "")


def _migrate(page: Json, _: Json) -> None:
    """Format 1 had only linear ranges, of which one or two were free and the rest fixed."""
    settings = page["settings"]
    migrate_script(settings.get("script"))
    if cursor := page["view"].get("cursor"):
        page["view"]["cursor"] = list(map(repr, cursor))
    settings["axes"] = [each["name"] for each in settings.get("parameters", ()) if each["free"]]
    for owner in filter(None, [settings, settings.get("script")]):
        owner["parameters"] = [
            {
                "parameter": {field: each[field] for field in ("name", "low", "high")},
                "value": each["value"],
                "fixed": owner is settings and not each["free"],
            }
            for each in owner.get("parameters", ())
        ]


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
    migrate=_migrate,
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
    migrate=migrate_tuning,
)
OWN = Tunable(
    TUNE, file_noun=("instance", "instances"), instance_noun=("instance", "instances"), show=_open_instance
)


def script_in(workspace: Workspace) -> Script | None:
    return workspace.settings(EXPLORE).script


def shows_script(workspace: Workspace) -> bool:
    return workspace.study in (EXPLORE.name, TUNE.name) and script_in(workspace) is not None
