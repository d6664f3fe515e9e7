"""The matching studies, with their settings and views."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ddad_gui.studies.blocks import Output
from ddad_gui.studies.study import Study
from ddad_gui.workspace.migration import drop_fields
from ddad_gui.workspace.settings import FromFile, setting
from ddad_gui.workspace.state import Edit, Json
from engine.instances import Costs, Data
from engine.words import count

if TYPE_CHECKING:
    from engine.matching import Duals


@dataclass(frozen=True)
class StoredDuals:
    """Duals in a form that a setting can hold. None is a dual that is not known."""

    rows: tuple[float | None, ...]
    columns: tuple[float | None, ...]
    row_labels: tuple[str, ...] | None = None
    column_labels: tuple[str, ...] | None = None
    anchors: tuple[tuple[float, ...], ...] = ()
    """Where each row is, for `SpatialDuals`."""
    globe: bool = False

    @staticmethod
    def of(duals: "Duals") -> "StoredDuals":
        from engine.matching import SpatialDuals

        rows, columns = (
            tuple(value if math.isfinite(value) else None for value in side.tolist())
            for side in (duals.row_duals, duals.column_duals)
        )
        if isinstance(duals, SpatialDuals):
            return StoredDuals(rows, (), anchors=tuple(map(tuple, duals.anchors.tolist())), globe=duals.globe)
        return StoredDuals(rows, columns, duals.row_labels, duals.column_labels)

    def duals(self) -> "Duals":
        from engine.matching import Duals, SpatialDuals

        rows, columns = np.array(self.rows, float), np.array(self.columns, float)
        if self.anchors:
            return SpatialDuals(rows, columns, anchors=np.array(self.anchors), globe=self.globe)
        return Duals(rows, columns, self.row_labels, self.column_labels)


def _read_duals(path: str) -> StoredDuals:
    from engine.matching.saved import read_duals

    return StoredDuals.of(read_duals(path))


def _describe_duals(stored: StoredDuals) -> str:
    return count(len(stored.rows) + len(stored.columns), "dual")


def fits_grid(data: Data) -> bool:
    """Return whether an instance can be edited in the grid."""
    return isinstance(data, Costs) and max(data.shape) <= LARGEST_TYPED and data.capacities is None


LARGEST_TYPED = 14
_MAXIMIZE_HELP = "Find the greatest total instead of the least."


@dataclass(frozen=True)
class MatchAllSettings:
    """What a set has of its own. It borrows the other settings of `MatchSettings`."""

    start: StoredDuals | None = setting(
        None,
        "Warm start",
        "Start from saved duals. They need not be feasible. They never change the cost, but may lead to "
        "another of several equally cheap matchings.",
        file=FromFile(_read_duals, _describe_duals),
        unset="cold",
        advanced=True,
        per_instance=True,
    )
    margins: bool = setting(
        False,
        "Margins",
        "Give what the optimum would lose by forcing each unmatched pair, or by forbidding a matched one.",
        control=False,
        per_instance=True,
    )
    force: tuple[tuple[str, str], ...] = setting(
        (), "Force", "Match this row to this column, both by label.", control=False, per_instance=True
    )
    forbid: tuple[tuple[str, str], ...] = setting(
        (), "Forbid", "Do not match this row to this column, both by label.", control=False, per_instance=True
    )


@dataclass(frozen=True)
class MatchSettings(MatchAllSettings):
    maximize: bool = setting(False, "Maximise", _MAXIMIZE_HELP)
    from_zero: bool = setting(
        False,
        "Start with one side at 0",
        "The lecture's start: one side's duals are 0, and the other's as high as that allows. Otherwise each "
        "column first takes its least cost, which leaves less to do.",
        needs=fits_grid,
        when=lambda settings: settings.start is None,
        per_instance=True,
    )
    largest: bool = setting(
        False,
        "Allow a partial matching",
        "If no matching covers the smaller side, give the cheapest of those with the most pairs.",
        advanced=True,
    )


@dataclass(frozen=True)
class MatchView:
    editing: bool = setting(
        False, "Edit the costs", "Type them into a grid.", needs=fits_grid, flag="", per_instance=True
    )
    duals: bool = setting(
        True, "Show the duals", "Shade the map by them, and draw the tight edges.", flag="", figures=("map",)
    )
    step: int = -1
    row: int | None = None
    column: int | None = None
    """With a row, the selected edge. Either one alone is a selected vertex."""
    canonical: bool = False
    """Whether the timeline has one more step, with the canonical duals."""


@dataclass(frozen=True)
class LearnSettings:
    maximize: bool = setting(False, "Maximise", _MAXIMIZE_HELP)
    cost_bound: float | None = setting(
        None,
        "Cost bound",
        "A limit C on the costs, known before seeing the data, so that duals lie within ±C. "
        "A guarantee needs one.",
        minimum=0,
        exclusive=True,
        unset="none",
        advanced=True,
    )


@dataclass(frozen=True)
class LearnView:
    auction: bool = setting(
        True,
        "Compare with an auction",
        "Add the time of the default solver, which needs no prediction, where it beats a cold start.",
        flag="",
        advanced=True,
        figures=("verdict",),
    )


@dataclass(frozen=True)
class NoView:
    """The view of a study that has nothing to select."""


def _migrate_match(page: Json, workspace: Json) -> None:
    drop_fields(page.get("view", {}), "as_given")
    _rename_figure(page, "race", "progress")


def _migrate_learn(page: Json, workspace: Json) -> None:
    _rename_figure(page, "surface", "duals")


def _rename_figure(page: Json, old: str, new: str) -> None:
    """Show the new figure where the old one was on show. The old one's zoom is of no use to it."""
    drop_fields(page.get("zoom", {}), old)
    if page.get("chart") == old:
        page["chart"] = new


SAVE_OPTIMAL = Output("save", "Save duals…", "Save the canonical optimal duals as CSV.", ".csv")
SAVE_LEARNED = Output("save", "Save duals…", "Save the learned duals as CSV.", ".csv")

MATCH = Study(
    "match",
    MatchSettings,
    MatchView,
    subject="Solve",
    help="Solve an assignment problem, and step through the duals that prove the answer.",
    panel="Matching",
    kind="costs",
    command="match",
    outputs=(SAVE_OPTIMAL,),
    migrate=_migrate_match,
)

MATCH_ALL = Study(
    "match-all",
    MatchAllSettings,
    NoView,
    subject="Solve",
    title="Solve all",
    holds_out=False,
    borrows=lambda _: (MATCH,),
    help="Solve every instance of a set, such as each day of a month.",
    panel="Matching",
    kind="costs",
    scope="all",
    command="match",
)

LEARN = Study(
    "learn",
    LearnSettings,
    LearnView,
    subject="Learn duals",
    help="Learn duals from past instances, and measure whether starting from them pays.",
    panel="Matching",
    kind="costs",
    scope="all",
    command="learn",
    outputs=(SAVE_LEARNED,),
    migrate=_migrate_learn,
)


def warm_starting(instance_id: int, duals: "Duals", maximize: bool = False) -> Edit:
    """Return the edit that shows one instance solved from some duals, beside its cold run."""
    start = StoredDuals.of(duals)
    return lambda workspace: (
        workspace.selecting(instance_id)
        .reset_page(MATCH)
        .with_settings(MATCH, start=start, maximize=maximize)
        .showing(MATCH, "progress")
    )
