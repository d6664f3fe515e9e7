"""Changing a dual. The duals on show become the warm start, so that the run goes on from them."""

import math

import numpy as np

from ddad_gui.studies.matching.match.moment import Moment
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, MatchScene, Side
from ddad_gui.studies.matching.settings import MATCH, StoredDuals
from ddad_gui.workspace.state import Edit
from engine.errors import InputError
from engine.instances import LARGEST_COST
from engine.matching import Duals


def selecting_vertex(scene: MatchScene, side: Side, index: int) -> Edit:
    return scene.set_view(row=None if side else index, column=index if side else None)


def setting_dual(scene: MatchScene, moment: Moment, side: Side, index: int, value: float) -> Edit:
    if not abs(value) <= LARGEST_COST:
        raise InputError("A dual must be a finite number.")
    # A start is for the instance as given, which may have rows and columns that are now taken out.
    given, kept = scene.result.given, (scene.result.scenario.rows, scene.result.scenario.columns)
    sides = [np.full(size, np.nan) for size in given.shape]
    for each in ROWS, COLUMNS:
        sides[each][kept[each]] = moment.duals[each]
    sides[side][kept[side][index]] = value
    start = StoredDuals.of(Duals(sides[ROWS], sides[COLUMNS], given.row_labels, given.column_labels))
    selecting = selecting_vertex(scene, side, index)
    return lambda workspace: selecting(workspace.with_settings(MATCH, start=start).with_view(MATCH, step=0))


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
