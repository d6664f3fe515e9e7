"""The bipartite graph, with each vertex's dual on a slider beside it.

The rows stand at x = 0 and the columns at x = 1. Outwards from each come its name, its dual and its slider.
"""

import math
from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Text, segments
from ddad_gui.figure.model import NO_AXIS, Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.match import wording
from ddad_gui.studies.matching.match.edits import setting_dual
from ddad_gui.studies.matching.match.network import Network, allowed_pairs
from ddad_gui.studies.matching.match.result import (
    COLUMNS,
    NO_PAIRS,
    ROWS,
    SIDES,
    MatchResult,
    MatchScene,
    Side,
)
from ddad_gui.studies.matching.match.step import ShownStep, current_step, step_count
from ddad_gui.studies.study import Chart, Drag
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats, Ints
from engine.words import shortened

KEY = "graph"
READABLE_SIDE = 14
_LARGEST_SIDE = 120
_MOST_FAINT_EDGES = 900
_GAP, _VALUE_WIDTH, _HALF_TRACK = 0.05, 0.15, 0.12


def _outwards(side: Side, distance: float) -> float:
    """Return the x at a distance from a side's vertices, away from the other side."""
    return 1 + distance if side else -distance


def _heights(result: MatchResult, side: Side) -> Floats:
    """Return the y of a side's vertices. Both span one height, and the larger side's are 1 apart."""
    count = result.costs.shape[side]
    return (np.arange(count) + 0.5) * max(result.costs.shape) / count


def _name_width(result: MatchResult) -> float:
    labels = (*(result.costs.row_labels or ()), *(result.costs.column_labels or ()))
    return min(0.03 * max(map(len, labels), default=3) + 0.03, 0.34)


def _slider_centre(result: MatchResult, side: Side) -> float:
    """Return the x of a dual of 0."""
    return _outwards(side, 2 * _GAP + _name_width(result) + _VALUE_WIDTH + _HALF_TRACK)


def _slider_limit(scene: MatchScene) -> float:
    """Return the dual at a slider's end. It ignores the warm start, so that it holds still in a drag."""

    def measure() -> float:
        cold = scene.result.recording(scene.work, cold=True)
        ends = cold.step(0).duals, cold.step(len(cold) - 1).duals, cold.solution
        return 1.25 * max(float(np.abs(duals.vector).max()) for duals in ends if duals) or 1.0

    return scene.memo(_slider_limit, measure)


def _network(result: MatchResult) -> Network:
    rows, columns = (np.insert(_heights(result, side)[:, None], 0, side, axis=1) for side in SIDES)
    most = max(result.costs.shape)
    return Network((rows, columns), float(np.clip(150 / most, 2.5, 12)), float(np.clip(24 / most, 0.4, 1)))


def _faint_edges(scene: MatchScene) -> Ints:
    return allowed_pairs(scene) if len(allowed_pairs(scene)) <= _MOST_FAINT_EDGES else NO_PAIRS


def _base(scene: MatchScene) -> Figure:
    result, faint, most = scene.result, _faint_edges(scene), max(scene.result.costs.shape)
    opacity = float(np.clip(4 / np.sqrt(len(faint) + 1), 0.25, 1))
    layers: dict[str, Mark] = {"edges": _network(result).lines(faint, Role.FAINT, width=1, opacity=opacity)}
    for side, name in zip(SIDES, ("row", "column"), strict=True):
        y, box = _heights(result, side), (_name_width(result), 1)
        names = [shortened(result.label(side, index), 14) for index in range(len(y))]
        layers[f"{name} names"] = Text(
            _outwards(side, _GAP), y, names, anchor=(1 - side, 0.5), size=14, fit=box
        )
    if most <= READABLE_SIDE:
        title = f"{'Value' if scene.settings.maximize else 'Cost'} cᵤᵥ"
        layers["costs title"] = Text(0.5, -0.02 * most, [title], Role.MUTED, size=14)
    left, right = (_slider_centre(result, side) + (2 * side - 1) * (_HALF_TRACK + 0.03) for side in SIDES)
    y_axis = PlotAxis(range=(-0.06 * most, most), inverted=True, shown=False)
    return Figure([Plot(KEY, layers, replace(NO_AXIS, range=(left, right)), y_axis, grid=False)])


def _dual_layers(scene: MatchScene, shown: ShownStep, side: Side) -> dict[str, Mark]:
    """Return a side's duals as numbers and as sliders, with what this step added to them."""
    result, name, most = scene.result, ("row", "column")[side], max(scene.result.costs.shape)
    centre, y, size = _slider_centre(result, side), _heights(result, side), float(np.clip(120 / most, 2.5, 9))
    x = centre + _HALF_TRACK * np.clip(shown.duals[side] / _slider_limit(scene), -1, 1)
    value_x = _outwards(side, _GAP + _name_width(result) + _VALUE_WIDTH / 2 + 0.02)
    (values, changes), box = wording.dual_texts(shown, side), (_VALUE_WIDTH, 1)
    track, title = (
        segments(centre - _HALF_TRACK, y, centre + _HALF_TRACK, y),
        f"Dual {wording.DUAL_SYMBOLS[side]}",
    )
    return {
        f"{name} title": Text((centre + value_x) / 2, -0.02 * most, [title], Role.MUTED, size=14),
        f"{name} tracks": Line(*track, Role.FAINT, width=1, opacity=min(READABLE_SIDE / len(y), 1) ** 1.5),
        f"{name} bars": Line(*segments(centre, y, x, y), Role.MUTED, width=size / 3),
        f"{name} duals": Points(x, y, Role.INK, size=size, symbol="diamond"),
        f"{name} values": Text(value_x, y, values, size=14, fit=box, bold=True),
        f"{name} changes": Text(x, y - 0.27, changes, Role.SECONDARY, size=13, fit=(0.2, 0.4), bold=True),
    }


def _overlay(scene: MatchScene, base: Figure) -> Figure:
    shown = current_step(scene)
    layers = _network(scene.result).layers(scene, shown)
    if not shown.violator:
        layers |= _dual_layers(scene, shown, ROWS) | _dual_layers(scene, shown, COLUMNS)
    return wording.with_sentences(scene, shown, base.over(KEY, layers))


def _under(scene: MatchScene, pointer: Pointer) -> tuple[int | None, int | None]:
    """Return the pair under the pointer, or a vertex, which takes in its name, its dual and its slider."""
    if min(pointer.x, 1 - pointer.x) > 8 * pointer.pixel[0]:
        return _network(scene.result).edge_under(scene, pointer, _faint_edges(scene))
    side = COLUMNS if pointer.x > 0.5 else ROWS
    index = pointer.nearest(y=_heights(scene.result, side), within=14)
    return (None, index) if side else (index, None)


def _click(scene: MatchScene, pointer: Pointer) -> Edit:
    row, column = _under(scene, pointer)
    return scene.set_view(row=row, column=column)


def _grab(scene: MatchScene, pointer: Pointer) -> Drag | None:
    """Start to drag the slider under the pointer, if there is one."""
    side, shown, limit = COLUMNS if pointer.x > 0.5 else ROWS, current_step(scene), _slider_limit(scene)
    index, centre = _under(scene, pointer)[side], _slider_centre(scene.result, side)
    if index is None or shown.violator or abs(pointer.x - centre) > _HALF_TRACK + 8 * pointer.pixel[0]:
        return None
    solution = scene.result.solution
    digits = 0 if solution and solution.integral else 2 - math.floor(math.log10(limit))
    return lambda to: setting_dual(
        scene, shown, side, index, round((to.x - centre) / _HALF_TRACK * limit, digits)
    )


GRAPH = Chart(
    KEY,
    "Graph",
    _base,
    overlay=_overlay,
    hover=lambda scene, pointer: wording.tooltip(scene, *_under(scene, pointer)),
    click=_click,
    grab=_grab,
    steps=step_count,
    hint="Click an edge to ask why, or what if. Drag a ◆ to change a dual.",
    when=lambda result: max(result.costs.shape) <= _LARGEST_SIDE,
)
