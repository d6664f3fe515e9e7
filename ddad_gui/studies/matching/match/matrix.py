"""The instance as a matrix: its costs where they can be read, and a heat map of the slacks where not."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Image, Line, Mark, Points, Polygons, Scale, Text, rectangles
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.match import narration, objective, why
from ddad_gui.studies.matching.match.moment import Moment, moment_of, now, real, selection
from ddad_gui.studies.matching.match.order import order_of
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
from ddad_gui.studies.matching.match.slacks import MatrixPart, slacks_at
from ddad_gui.studies.matching.solving import titles
from ddad_gui.studies.study import Chart, Drag
from ddad_gui.workspace.state import Edit
from engine.arrays import Ints
from engine.matching.costs import costs_at
from engine.matching.steps import Event
from engine.words import shortened

KEY = "matrix"
_READABLE_SIDE = 16
_MOST_NAMED = 60
_SHADED_SHARE = 0.2


def _whole_window(result: Matched) -> MatrixPart:
    return range(result.costs.shape[0]), range(result.costs.shape[1])


def _visible(scene: MatchScene) -> MatrixPart:
    rows, columns = _whole_window(scene.result)
    if box := scene.zoom.get(KEY):
        rows, columns = (
            cells[min(max(round(min(ends)), 0), len(cells) - 1) : max(round(max(ends)), 0) + 1]
            for cells, ends in ((rows, box[2:]), (columns, box[:2]))
        )
    return rows, columns


def _readable(window: MatrixPart) -> bool:
    return max(map(len, window)) <= _READABLE_SIDE


def _axis(scene: MatchScene, side: Side, window: MatrixPart, margin: float = 0) -> PlotAxis:
    result, order = scene.result, order_of(scene)
    cells, ticks = window[side], None
    label = titles(result.costs)[side]
    if len(cells) <= (_MOST_NAMED if result.labels(side) or order.grouped else _READABLE_SIDE):
        letters = int(np.clip(56 // len(cells), 5, 14)) if side and len(cells) <= _READABLE_SIDE else 14
        ticks = {float(at): shortened(result.label(side, order.indices[side][at]), letters) for at in cells}
        label = "" if result.labels(side) else label
    elif order.grouped:
        ticks = {}
        label += "s, like ones together" if side == result.smaller else "s, by optimal partner"
    ends = -0.5, result.costs.shape[side] - 0.5 + margin
    return PlotAxis(label, ends, integer=True, ticks=ticks, inverted=side == ROWS)


def _cells(pairs: Ints, colour: Role, label: str = "", inset: float = 0.03, opacity: float = 1) -> Polygons:
    rows, columns, half = pairs[:, 0], pairs[:, 1], 0.5 - inset
    shapes = rectangles(columns - half, rows - half, columns + half, rows + half)
    return Polygons(shapes, colour, opacity=opacity, label=label if len(pairs) else "")


def _frames(pairs: Ints, colour: Role, label: str = "", half: float = 0.43, **style: Any) -> Line:
    x = pairs[:, 1:] + half * np.array([-1, 1, 1, -1, -1, np.nan])
    y = pairs[:, :1] + half * np.array([-1, -1, 1, 1, -1, np.nan])
    return Line(x.ravel(), y.ravel(), colour, label=label if len(pairs) else "", **style)


def _violator_layers(moment: Moment) -> dict[str, Mark]:
    """The violator's lines, and across them those of its neighbours."""
    violator, (height, width) = moment.violator, moment.result.costs.shape
    if violator is None:
        return {}
    rows = rectangles(-0.5, violator.rows - 0.5, width - 0.5, violator.rows + 0.5)
    columns = rectangles(violator.columns - 0.5, -0.5, violator.columns + 0.5, height - 0.5)
    crowd, few = (rows, columns) if violator.side == "row" else (columns, rows)
    return {
        "neighbours": Polygons(few, Role.SECONDARY, opacity=0.15, label="Its neighbours" if few else ""),
        "violator": Polygons(crowd, Role.BAD, opacity=0.22, label="Too few partners"),
    }


def _table_layers(scene: MatchScene, moment: Moment, window: MatrixPart) -> dict[str, Mark]:
    """A few cells, each with its cost and, below that, its slack."""
    result, step = moment.result, moment.step
    rows, columns = (grid.ravel() for grid in np.meshgrid(*window, indexing="ij"))
    order, cells = order_of(scene), np.column_stack([rows, columns])
    ends = order.indices[ROWS][rows], order.indices[COLUMNS][columns]
    costs = costs_at(result.costs, *ends)
    slack = np.full(len(costs), np.inf) if moment.violator else moment.slack(costs, *ends)
    slack_texts = [amount(value, 3) if math.isfinite(value) else "" for value in slack.tolist()]
    tree = order.placed(np.vstack([real(step.tree_edges), real(step.tree_pairs)]))
    path, newly_tight = order.placed(moment.path), order.placed(moment.newly_tight)
    in_tree = np.isin(cells @ (result.costs.shape[1], 1), tree @ (result.costs.shape[1], 1))
    two_lines = not moment.violator and max(map(len, window)) <= 10
    layers: dict[str, Mark] = {
        "cells": _cells(cells[np.isfinite(costs)], Role.GRID),
        **_violator_layers(moment),
        "tight": _cells(cells[(slack == 0) & ~in_tree], Role.PRIMARY, "Tight", opacity=0.22),
        "violated": _cells(cells[slack < 0], Role.BAD, "Violated", opacity=0.5),
        "tree": _cells(tree, Role.SECONDARY, "Alternating tree", opacity=0.4),
        "matched": _frames(order.placed(moment.pairs), Role.PRIMARY, "Matched", width=2.6),
        "newly tight": _frames(newly_tight, Role.SECONDARY, "Newly tight", width=2.4, dash="dashed"),
        "path": _cells(path, Role.TERTIARY, "Just matched", opacity=0.45)
        if step.event == Event.AUGMENT
        else _frames(path, Role.TERTIARY, "Augmenting path", width=2.6, dash="dashed"),
        "costs": Text(
            columns,
            rows - 0.13 * two_lines,
            [amount(cost, 4) if math.isfinite(cost) else "–" for cost in costs.tolist()],
            size=14,
            fit=(0.84, 0.5 if two_lines else 0.8),
        ),
    }
    if two_lines:
        layers["slacks"] = Text(columns, rows + 0.22, slack_texts, Role.MUTED, size=10.5, fit=(0.8, 0.36))
    return layers


def _margin_layers(moment: Moment) -> dict[str, Mark]:
    """The duals, at the ends of their rows and columns."""
    height, width = moment.result.costs.shape
    layers: dict[str, Mark] = {}
    for side in SIDES:
        indices = np.arange(len(moment.duals[side]))
        x, y = (indices, height) if side else (width, indices)
        members = moment.in_tree(side)
        ends = np.column_stack(
            [np.full(len(members), height), members] if side else [members, np.full(len(members), width)]
        )
        layers[f"{NOUNS[side]}s in the tree"] = _cells(ends, Role.SECONDARY, inset=0.12, opacity=0.35)
        for name, colour, texts in narration.dual_texts(moment, side):
            # On the tree's own colour, a dual that moved could not be read.
            layers[name] = Text(
                x, y, texts, Role.INK if len(members) else colour, size=14, fit=(0.9, 0.7), bold=True
            )
    return layers


def _scale(scene: MatchScene) -> Scale:
    """One scale for all steps. It is spent on the small slacks, since those edges may turn tight."""

    def fit() -> Scale:
        image = slacks_at(scene, moment_of(scene, scene.result.cold, len(scene.result.cold))).image
        positive = image[image > 0]
        # A sparse pattern needs all its edges to show.
        share = _SHADED_SHARE if 2 * len(positive) > image.size else 0.9
        high = float(np.quantile(positive, share)) if len(positive) else 1.0
        return Scale(0, high, "How far from tight (palest: that or more)", "mist")

    return scene.memo(Scale, fit)


def heat_layers(
    scene: MatchScene, moment: Moment, window: MatrixPart | None = None, alone: bool = True
) -> dict[str, Mark]:
    """Many cells, in the shade of their slack. Dots fill a cell where they can, and shrink as they crowd.

    A map that is not `alone` has half the room, and no colour bar.
    """
    step, slacks = moment.step, slacks_at(scene, moment, window)
    side = max(map(len, window or _whole_window(moment.result)))
    size = float(np.clip(max((520 if alone else 300) / side, min(120 / side**0.5, 3)), 1, 10))

    def dots(pairs: Ints, colour: Role, label: str, share: float = 1, **style: Any) -> Points:
        y, x = order_of(scene).placed(pairs).T
        return Points(x, y, colour, size=size * share, label=label if len(pairs) else "", **style)

    scale = _scale(scene)
    layers: dict[str, Mark] = {
        "slack": Image(slacks.image, slacks.box, scale if alone else replace(scale, label=""))
    }
    if not moment.violator:
        layers["tight"] = dots(slacks.tight, Role.TERTIARY, "Tight", 0.9)
        layers["violated"] = dots(slacks.violated, Role.BAD, "Violated", 1.3, symbol="cross")
    path, newest = moment.path, real(step.changed[: step.event == Event.GROW])
    return (
        layers
        | _violator_layers(moment)
        | {
            "matched": dots(moment.pairs, Role.PRIMARY, "Matched", 1.1, symbol="square"),
            "tree": dots(real(step.tree_edges), Role.SECONDARY, "Alternating tree", 1.3, symbol="triangle"),
            "newly tight": dots(
                moment.newly_tight, Role.SECONDARY, "Newly tight", 11 / size, symbol="star", outline=Role.INK
            ),
            "newest": dots(newest, Role.SECONDARY, "", max(9 / size, 1), symbol="triangle", outline=Role.INK),
            "path": dots(
                path, Role.TERTIARY, "Augmenting path", max(7 / size, 1), symbol="diamond", outline=Role.INK
            ),
        }
    )


def heat_plot(
    scene: MatchScene, key: str, layers: dict[str, Mark], window: MatrixPart | None = None, **place: Any
) -> Plot:
    window = window or _whole_window(scene.result)
    x, y = _axis(scene, COLUMNS, window), _axis(scene, ROWS, window)
    return Plot(key, layers, x, y, grid=False, **place)


def _table_plot(scene: MatchScene, moment: Moment) -> Plot:
    result, window = scene.result, _whole_window(scene.result)
    layers = _table_layers(scene, moment, window)
    if moment.violator:
        return heat_plot(scene, KEY, layers, title="Costs")
    x, y = (
        replace(axis, ticks={**(axis.ticks or {}), result.costs.shape[side]: SYMBOLS[1 - side]})
        for side in (COLUMNS, ROWS)
        for axis in [_axis(scene, side, window, margin=1)]
    )
    title = "Each cost, above how far it is from tight" if "slacks" in layers else "Costs"
    return Plot(KEY, layers | _margin_layers(moment), x, y, grid=False, title=title)


def _overlay(scene: MatchScene, base: Figure) -> Figure:
    result, moment, window = scene.result, now(scene), _visible(scene)
    if _readable(_whole_window(result)):
        plot = _table_plot(scene, moment)
    else:
        layers = (_table_layers if _readable(window) else heat_layers)(scene, moment, window)
        plot = heat_plot(scene, KEY, layers, window)
    figure = Figure([plot])
    if not moment.violator:
        figure = Figure([plot, objective.objective_plot(scene, moment, column=1)], widths=(2.2, 1))
    half = max(0.5, max(map(len, _visible(scene))) / 90)
    if contrast := why.contrast(scene, moment):
        entering, leaving = (order_of(scene).placed(each) for each in (contrast.entering, contrast.leaving))
        swaps = {
            "leaving": _frames(
                leaving, Role.BAD, contrast.leaving_label, half - 0.15, dash="dotted", width=2.6
            ),
            "entering": _frames(entering, Role.TERTIARY, contrast.entering_label, half - 0.15, width=2.6),
        }
        figure = figure.over(KEY, swaps)
    row, column = selection(scene)
    if row is not None and column is not None:
        cell = order_of(scene).placed(np.array([[row, column]]))
        figure = figure.over(KEY, {"selected": _frames(cell, Role.SELECTED, half=half)})
    return narration.told(scene, moment, figure)


def _under(scene: MatchScene, pointer: Pointer) -> tuple[int | None, int | None]:
    """An edge's row and column, or a vertex's index with None for the other side."""
    (height, width), order = scene.result.costs.shape, order_of(scene)
    row, column = round(pointer.y), round(pointer.x)
    return (
        int(order.indices[ROWS][row]) if 0 <= row < height else None,
        int(order.indices[COLUMNS][column]) if 0 <= column < width else None,
    )


def _hover(scene: MatchScene, pointer: Pointer) -> str | None:
    if pointer.plot == objective.KEY:
        return objective.hover(scene, pointer)
    match _under(scene, pointer):
        case int(row), int(column):
            return narration.edge_facts(now(scene), row, column)
        case int(row), None:
            return narration.vertex_facts(now(scene), ROWS, row)
        case None, int(column):
            return narration.vertex_facts(now(scene), COLUMNS, column)
    return None


def _click(scene: MatchScene, pointer: Pointer) -> Edit:
    if pointer.plot == objective.KEY:
        return objective.scrub(scene, pointer)
    row, column = _under(scene, pointer)
    return scene.set_view(row=row, column=column)


def _grab(scene: MatchScene, pointer: Pointer) -> Drag | None:
    return partial(objective.scrub, scene) if pointer.plot == objective.KEY else None


MATRIX = Chart(
    "matrix",
    "Matrix",
    lambda _: Figure([]),
    overlay=_overlay,
    hover=_hover,
    click=_click,
    grab=_grab,
    steps=lambda scene: len(scene.result.run),
    hint="Click a cell to ask why, or what if. Zoom in to read costs.",
)
