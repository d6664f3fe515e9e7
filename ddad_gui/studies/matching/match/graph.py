"""The bipartite graph, with each vertex's dual on a slider beside it."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Text, segments
from ddad_gui.figure.model import NO_AXIS, Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.match import editing, narration, objective, why
from ddad_gui.studies.matching.match.moment import Moment, now
from ddad_gui.studies.matching.match.network import Network, allowed_pairs, selected_pair
from ddad_gui.studies.matching.match.result import (
    COLUMNS,
    NOUNS,
    ROWS,
    SIDES,
    SYMBOLS,
    Matched,
    MatchScene,
    Side,
    amount,
)
from ddad_gui.studies.matching.match.slacks import slacks_at
from ddad_gui.studies.study import Chart, Drag
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats, Ints
from engine.matching.costs import costs_at
from engine.words import shortened

KEY = "graph"
READABLE_SIDE = 14
LARGEST_SIDE = 120

# Rows stand at x = 0 and columns at x = 1. Outwards from each come its name, its dual and its slider.
_NAME, _NAME_WIDTH = 0.07, 0.34
_VALUE_WIDTH = 0.17
_HALF_TRACK = 0.17
_MOST_FAINT_EDGES = 900
_MOST_COSTS_SHOWN = 60


def _outwards(side: Side, distance: float) -> float:
    return 1 + distance if side else -distance


def _heights(result: Matched, side: Side, indices: Ints | int) -> Floats:
    """Both sides span the same height, in which the larger one's vertices are 1 apart."""
    return np.asarray((indices + 0.5) * max(result.costs.shape) / result.costs.shape[side])


def _name_width(result: Matched) -> float:
    longest = max(len(label) for side in SIDES for label in result.labels(side) or ("000",))
    return min(0.036 * longest + 0.02, _NAME_WIDTH)


def _track(result: Matched, side: Side) -> float:
    """The x of a dual of 0."""
    return _outwards(side, _NAME + _name_width(result) + _VALUE_WIDTH + 0.06 + _HALF_TRACK)


def _on_track(scene: MatchScene, side: Side, duals: Floats) -> Floats:
    shares = np.clip(duals / editing.dual_reach(scene), -1, 1)
    return np.asarray(_track(scene.result, side) + _HALF_TRACK * shares)


def network_of(result: Matched) -> Network:
    rows, columns = (
        np.column_stack([np.full(count, side), _heights(result, side, np.arange(count))])
        for side, count in zip(SIDES, result.costs.shape, strict=True)
    )
    largest = max(result.costs.shape)
    return Network(
        (rows, columns), float(np.clip(150 / largest, 2.5, 12)), float(np.clip(24 / largest, 0.4, 1))
    )


def bare_plot(scene: MatchScene, key: str, *, sliders: bool, faint: bool = True, **place: Any) -> Plot:
    """What no step changes."""
    result, allowed = scene.result, allowed_pairs(scene)
    name_width = _name_width(result) * (1 if sliders else 1.6)
    layers: dict[str, Mark] = {}
    if faint and len(allowed) <= _MOST_FAINT_EDGES:
        opacity = float(np.clip(8 / np.sqrt(len(allowed) + 1), 0.3, 0.8))
        layers["edges"] = network_of(result).lines(allowed, Role.FAINT, "Allowed", opacity=opacity)
    for side in SIDES:
        count = result.costs.shape[side]
        y = _heights(result, side, np.arange(count))
        layers[f"{NOUNS[side]} names"] = Text(
            _outwards(side, _NAME),
            y,
            [shortened(result.label(side, index), 14) for index in range(count)],
            anchor=(1 - side, 0.5),
            size=13,
            fit=(name_width, 1),
        )
        if sliders:
            track = _track(result, side)
            ends = segments(track - _HALF_TRACK, y, track + _HALF_TRACK, y)
            strength = min(READABLE_SIDE / count, 1) ** 1.5
            layers[f"{NOUNS[side]} tracks"] = Line(*ends, Role.FAINT, width=1, opacity=strength)
            layers[f"{NOUNS[side]} zero"] = Line(
                [track, track], y[[0, -1]] + (-0.3, 0.3), Role.FAINT, width=1
            )
    largest = max(result.costs.shape)
    reach = -_track(result, ROWS) + _HALF_TRACK + 0.04 if sliders else _NAME + name_width + 0.06
    if sliders:
        titles = [f"Duals {SYMBOLS[side]}" for side in SIDES]
        across = [_track(result, side) for side in SIDES]
        layers["titles"] = Text(across, -0.035 * largest, titles, Role.MUTED)
    x = replace(NO_AXIS, range=(-reach, 1 + reach))
    y_axis = PlotAxis(range=(-0.08 * largest if sliders else 0, largest), inverted=True, shown=False)
    return Plot(key, layers, x, y_axis, grid=False, **place)


def _dual_layers(scene: MatchScene, moment: Moment, side: Side) -> dict[str, Mark]:
    result, duals, noun = moment.result, moment.duals[side], NOUNS[side]
    y, x = _heights(result, side, np.arange(len(duals))), _on_track(scene, side, duals)
    moved, old = moment.moved(side)
    was, size = _on_track(scene, side, old), float(np.clip(120 / max(result.costs.shape), 2.5, 9))
    value_at = _outwards(side, _NAME + _name_width(result) + 0.02 + _VALUE_WIDTH * side)
    layers: dict[str, Mark] = {
        f"{noun} bars": Line(*segments(_track(result, side), y, x, y), Role.MUTED, width=size / 3),
        f"{noun} duals before": Points(
            was,
            y[moved],
            Role.PAPER,
            size=size,
            symbol="diamond",
            outline=Role.SECONDARY,
            label="Old dual" if np.isfinite(old).any() else "",
        ),
        f"{noun} duals": Points(x, y, Role.INK, size=size, symbol="diamond"),
    }
    for name, colour, texts in narration.dual_texts(moment, side):
        bold = colour != Role.INK
        layers[name] = Text(
            value_at, y, texts, colour, anchor=(1, 0.5), size=13, fit=(_VALUE_WIDTH, 1), bold=bold
        )
    return layers


def _cost_labels(scene: MatchScene, moment: Moment, selected: Ints) -> Text:
    """The costs of the edges that matter most, each where it is clearest of the other edges."""
    result, slacks = moment.result, slacks_at(scene, moment)
    drawn = [selected, moment.newly_tight, slacks.violated, moment.pairs]
    drawn.append(allowed_pairs(scene) if moment.violator else slacks.tight)
    if contrast := why.contrast(scene, moment):
        drawn = [selected, contrast.entering, contrast.leaving, moment.pairs]
    pairs = np.array(list(dict.fromkeys(map(tuple, np.vstack(drawn).tolist()))), np.int64).reshape(-1, 2)
    if len(pairs) > _MOST_COSTS_SHOWN or max(result.costs.shape) > 2 * READABLE_SIDE:
        pairs = selected
    along = np.array([0.14, 0.22, 0.3, 0.7, 0.78, 0.86])
    left, right = (_heights(result, side, pairs[:, side])[:, None] for side in SIDES)
    y = left + along * (right - left)
    gaps = np.abs(y[:, None] - y) + np.where(np.eye(len(pairs)), np.inf, 0)[:, :, None]
    best = np.minimum(gaps.min(axis=1, initial=np.inf), 0.45).argmax(axis=1)
    texts = [amount(cost, 4) for cost in costs_at(result.costs, *pairs.T).tolist()]
    return Text(along[best], y[np.arange(len(pairs)), best], texts, size=11.5, backed=True, declutter=True)


def _base(scene: MatchScene) -> Figure:
    return Figure([bare_plot(scene, KEY, sliders=True)], heights=(3, 1))


def _overlay(scene: MatchScene, base: Figure) -> Figure:
    result, moment = scene.result, now(scene)
    layers = network_of(result).with_selection(scene, moment)
    layers["costs"] = _cost_labels(scene, moment, selected_pair(scene))
    if moment.violator:
        base = Figure([bare_plot(scene, KEY, sliders=False, faint=False)])
    else:
        layers |= _dual_layers(scene, moment, ROWS) | _dual_layers(scene, moment, COLUMNS)
        base = replace(base, plots=[*base.plots, objective.objective_plot(scene, moment, row=1)])
    return narration.told(scene, moment, base.over(KEY, layers))


def _vertex_under(scene: MatchScene, pointer: Pointer) -> tuple[Side, int] | None:
    """A vertex answers for its whole line: its name, its dual and its slider."""
    side = COLUMNS if pointer.x > 0.5 else ROWS
    if min(pointer.x, 1 - pointer.x) > 8 * pointer.pixel[0]:
        return None
    index = pointer.nearest(
        y=_heights(scene.result, side, np.arange(scene.result.costs.shape[side])), within=14
    )
    return None if index is None else (side, index)


def _edge_under(scene: MatchScene, pointer: Pointer) -> tuple[int, int] | None:
    """The nearest edge, where those that stand out count as nearer."""
    result, allowed = scene.result, allowed_pairs(scene)
    if not 0 < pointer.x < 1 or not len(allowed):
        return None
    left, right = (_heights(result, side, allowed[:, side]) for side in SIDES)
    slope = (right - left) * pointer.pixel[0] / pointer.pixel[1]
    pixels = np.abs(left + pointer.x * (right - left) - pointer.y) / pointer.pixel[1] / np.hypot(1, slope)
    faint = ~(now(scene).slack(costs_at(result.costs, *allowed.T), *allowed.T) <= 0)
    pixels += faint * (2.5 if len(allowed) <= _MOST_FAINT_EDGES else 99)
    row, column = allowed[pixels.argmin()].tolist()
    return (row, column) if pixels.min() <= 8 else None


def _hover(scene: MatchScene, pointer: Pointer) -> str | None:
    if pointer.plot == objective.KEY:
        return objective.hover(scene, pointer)
    if vertex := _vertex_under(scene, pointer):
        return narration.vertex_facts(now(scene), *vertex)
    edge = _edge_under(scene, pointer)
    return edge and narration.edge_facts(now(scene), *edge)


def _click(scene: MatchScene, pointer: Pointer) -> Edit:
    if pointer.plot == objective.KEY:
        return objective.scrub(scene, pointer)
    if vertex := _vertex_under(scene, pointer):
        return editing.selecting_vertex(scene, *vertex)
    row, column = _edge_under(scene, pointer) or (None, None)
    return scene.set_view(row=row, column=column)


def _grab(scene: MatchScene, pointer: Pointer) -> Drag | None:
    if pointer.plot == objective.KEY:
        return partial(objective.scrub, scene)
    vertex, moment = _vertex_under(scene, pointer), now(scene)
    if vertex is None or moment.violator:
        return None
    side, index = vertex
    track = _track(scene.result, side)
    if abs(pointer.x - track) > _HALF_TRACK + 8 * pointer.pixel[0]:
        return None

    def drag(to: Pointer) -> Edit:
        value = editing.snapped(scene, (to.x - track) / _HALF_TRACK * editing.dual_reach(scene))
        return editing.setting_dual(scene, moment, side, index, value)

    return drag


GRAPH = Chart(
    "graph",
    "Graph",
    _base,
    overlay=_overlay,
    hover=_hover,
    click=_click,
    grab=_grab,
    steps=lambda scene: len(scene.result.run),
    hint="Click an edge to ask why, or what if. Drag a ◆ to change a dual.",
    when=lambda result: max(result.costs.shape) <= LARGEST_SIDE,
)
