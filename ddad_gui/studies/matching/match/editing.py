"""Changing a cost or a dual. The duals on show become the warm start, so that the run goes on from them."""

import math

import numpy as np

from ddad_gui.studies.matching.match.moment import Moment
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, MatchScene, Side
from ddad_gui.studies.matching.settings import MATCH, StoredDuals
from ddad_gui.studies.matching.solving import costs_of
from ddad_gui.workspace.state import Edit, Workspace
from engine.errors import InputError
from engine.instances import LARGEST_COST
from engine.matching import Duals
from engine.matching.costs import with_cost


def selecting_vertex(scene: MatchScene, side: Side, index: int) -> Edit:
    return scene.set_view(row=None if side else index, column=index if side else None)


def _starting_from(moment: Moment, change: tuple[Side, int, float] | None = None) -> Edit:
    sides, costs = [side.copy() for side in moment.duals], moment.result.costs
    if change:
        side, index, value = change
        sides[side][index] = value
    start = StoredDuals.of(Duals(sides[ROWS], sides[COLUMNS], costs.row_labels, costs.column_labels))
    return lambda workspace: workspace.with_settings(MATCH, start=start).with_view(MATCH, step=0)


def setting_dual(scene: MatchScene, moment: Moment, side: Side, index: int, value: float) -> Edit:
    if not abs(value) <= LARGEST_COST:
        raise InputError("A dual must be a finite number.")
    starting, selecting = _starting_from(moment, (side, index, value)), selecting_vertex(scene, side, index)
    return lambda workspace: selecting(starting(workspace))


def setting_cost(scene: MatchScene, moment: Moment, row: int, column: int, cost: float) -> Edit:
    if not (abs(cost) <= LARGEST_COST or cost == math.inf):
        raise InputError("A cost must be a finite number, or inf to forbid the pair.")

    def edit(workspace: Workspace) -> Workspace:
        # The workspace may hold an edit that the figure does not show yet.
        instance = workspace.selected("costs") or scene.request.instances[0]
        if instance.id != scene.request.instances[0].id:
            return workspace
        description = f"{instance.description.removesuffix('; edited')}; edited"
        data = with_cost(costs_of(instance), row, column, cost)
        return _starting_from(moment)(workspace).editing(instance.id, data=data, description=description)

    return edit


def dual_range(scene: MatchScene) -> tuple[float, float]:
    """That of the cold run's first and last duals. It ignores the warm start, so it holds still in a drag."""

    def measure() -> tuple[float, float]:
        cold = scene.result.cold
        duals = np.array([cold.step(index).duals.vector for index in (0, len(cold) - 2, len(cold) - 1)])
        return float(duals.min()), float(duals.max())

    return scene.memo(dual_range, measure)


def dual_reach(scene: MatchScene) -> float:
    """How far a slider goes either way."""
    return 1.25 * max(map(abs, dual_range(scene))) or 1.0


def snapped(scene: MatchScene, value: float) -> float:
    """A dragged dual, as a short number."""
    digits = 0 if scene.result.run.integral else 2 - math.floor(math.log10(dual_reach(scene)))
    return round(value, digits) + 0.0
