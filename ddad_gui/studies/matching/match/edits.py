"""The edits that the user makes in a figure: what-if changes, and duals to start from."""

import math

import numpy as np

from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, SIDES, MatchScene, Side, all_changes
from ddad_gui.studies.matching.match.step import ShownStep
from ddad_gui.studies.matching.settings import MATCH, StoredDuals
from ddad_gui.studies.matching.solving import costs_of
from ddad_gui.workspace.state import Edit, Workspace
from engine.errors import InputError
from engine.instances import LARGEST_COST, Change
from engine.matching import Duals
from engine.matching.what_if import with_change


def changing(scene: MatchScene, new: Change | None, undone: tuple[Change, ...] = ()) -> Edit:
    """Return the edit that adds a what-if change to the instance on show, or takes some back."""
    if new and not (abs(new.cost) <= LARGEST_COST or new.cost == math.inf):
        raise InputError("A cost must be a finite number, or inf to forbid the pair.")

    def edit(workspace: Workspace) -> Workspace:
        # The workspace may hold a change that the figure does not show yet.
        instance = workspace.selected("costs")
        if instance is None or instance.id != scene.request.instances[0].id:
            return workspace
        changes = tuple(
            each for each in all_changes(instance, workspace.settings(MATCH))[0] if each not in undone
        )
        changes = with_change(costs_of(instance), changes, new) if new else changes
        # With capacities, any change may add or remove a seat.
        renumbered = costs_of(instance).capacities is not None
        if renumbered or any(each and each.kind == "drop" for each in (new, *undone)):
            workspace = workspace.with_view(MATCH, row=None, column=None)
        workspace = workspace.editing(instance.id, changes=changes).with_settings(MATCH, force=(), forbid=())
        return workspace.with_view(MATCH, step=-1, canonical=False)

    return edit


def starting_from(duals: Duals) -> Edit:
    """Return the edit that makes some duals the warm start, and goes to the first step."""
    start = StoredDuals.of(duals)
    return lambda workspace: workspace.with_settings(MATCH, start=start).with_view(MATCH, step=0)


def setting_dual(scene: MatchScene, shown: ShownStep, side: Side, index: int, value: float) -> Edit:
    """Return the edit that starts from the duals on show, with one of them changed and selected."""
    if not abs(value) <= LARGEST_COST:
        raise InputError("A dual must be a finite number.")
    # A start is for the instance as given, which may have rows and columns that are now removed.
    scenario = scene.result.scenario
    given, kept = scenario.given, (scenario.rows, scenario.columns)
    duals = [np.full(size, np.nan) for size in given.shape]
    for each in SIDES:
        duals[each][kept[each]] = shown.duals[each]
    duals[side][kept[side][index]] = value
    start = starting_from(Duals(duals[ROWS], duals[COLUMNS], given.row_labels, given.column_labels))
    select = scene.set_view(row=None if side else index, column=index if side else None)
    return lambda workspace: select(start(workspace))
