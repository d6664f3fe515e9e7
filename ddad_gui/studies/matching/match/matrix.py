"""The instance as a matrix: costs and slacks in cells where they can be read, and a heat map where not."""

import math
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Polygons, Symbol, Text, rectangles
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.match import wording
from ddad_gui.studies.matching.match.edges import edge_groups, pair_keys
from ddad_gui.studies.matching.match.heat_map import MOST_NAMED, Window, order_of, slack_image
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, SIDES, MatchScene, Side, amount
from ddad_gui.studies.matching.match.step import ShownStep, current_step, selection, step_count
from ddad_gui.studies.matching.solving import headings
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.arrays import Ints
from engine.matching.costs import costs_at
from engine.words import capital, shortened

KEY = "matrix"
_READABLE_SIDE = 16
_SPACIOUS_SIDE = 10
_CELL_OPACITIES = {"tight": 0.2, "leaving": 0.25}
_SYMBOLS: dict[str, Symbol] = {
    "tight": "circle",
    "matched": "square",
    "violated": "cross",
    "leaving": "cross",
}


def _visible(scene: MatchScene) -> Window:
    """Return the positions that the zoom leaves in view."""
    rows, columns = map(range, scene.result.costs.shape)
    if box := scene.zoom.get(KEY):
        rows, columns = (
            cells[min(max(round(min(ends)), 0), len(cells) - 1) : max(round(max(ends)), 0) + 1]
            for cells, ends in ((rows, box[2:]), (columns, box[:2]))
        )
    return rows, columns


def _axis(scene: MatchScene, side: Side, cells: range, with_duals: bool) -> PlotAxis:
    """Return the axis of the rows or of the columns, with one more position for the other side's duals."""
    result, order, count = scene.result, order_of(scene), scene.result.costs.shape[side]
    label, ticks = headings(result.costs)[side], None
    if len(cells) <= MOST_NAMED:
        ticks = {float(at): shortened(result.label(side, order.indices[side][at]), 14) for at in cells}
        ticks |= (
            {count: "Dual " * (count <= _SPACIOUS_SIDE) + wording.DUAL_SYMBOLS[1 - side]}
            if with_duals
            else {}
        )
        label = "" if (result.costs.column_labels if side else result.costs.row_labels) else label
    elif order.is_sorted:
        label, ticks = label + ("s, similar ones together" if side == result.smaller else "s, by partner"), {}
    is_short = (
        len(cells) <= _READABLE_SIDE
    )  # On an integer axis, crowded labels are cut rather than left out.
    return PlotAxis(
        label, (-0.5, count - 0.5 + with_duals), integer=is_short or not ticks, ticks=ticks, inverted=not side
    )


def _cells(positions: Ints, colour: Role, opacity: float = 1) -> Polygons:
    y, x = positions.T
    return Polygons(rectangles(x - 0.47, y - 0.47, x + 0.47, y + 0.47), colour, opacity=opacity)


def _texts(positions: Ints, texts: list[str], is_note: bool = False, **style: Any) -> Text:
    """Return a number for each of some cells, or a smaller note to stand below that."""
    y, x = positions.T
    if is_note:
        return Text(x, y + 0.24, texts, size=11.5, fit=(0.9, 0.38), **style)
    return Text(x, y - 0.13, texts, size=16, fit=(0.86, 0.52), **style)


def _cell_layers(scene: MatchScene, shown: ShownStep, window: Window) -> dict[str, Mark]:
    """Return a few cells, each with its cost and, below that, its part in the step or its slack."""
    order, groups = order_of(scene), edge_groups(scene, shown)
    cells = np.stack(np.meshgrid(*window, indexing="ij"), axis=-1).reshape(-1, 2)
    rows, columns = (order.indices[side][cells[:, side]] for side in SIDES)
    costs = costs_at(scene.result.costs, rows, columns)
    layers: dict[str, Mark] = {"cells": _cells(cells[np.isfinite(costs)], Role.GRID, 0.6)}
    slacks = shown.slack(costs, rows, columns) if "tight" in groups else np.full(len(costs), np.nan)
    prefix = "slack " * (len(window[COLUMNS]) <= _SPACIOUS_SIDE)
    notes = [prefix + amount(slack, 3) if math.isfinite(slack) else "" for slack in slacks.tolist()]
    words = [""] * len(cells)
    for key, group in groups.items():
        inside = np.flatnonzero(np.isin(pair_keys(np.column_stack([rows, columns])), pair_keys(group.pairs)))
        layers[key] = _cells(cells[inside], group.colour, _CELL_OPACITIES.get(key, 0.45) * group.opacity)
        for cell in inside.tolist():
            notes[cell], words[cell] = "", group.word
    return layers | {
        "costs": _texts(cells, [amount(cost, 4) if math.isfinite(cost) else "–" for cost in costs.tolist()]),
        "slacks": _texts(cells, notes, is_note=True, colour=Role.MUTED),
        "words": _texts(cells, words, is_note=True),
    }


def _dual_layers(shown: ShownStep, side: Side) -> dict[str, Mark]:
    """Return a side's duals at the ends of their rows or columns, shaded where they are in the tree."""
    shape, name, (values, changes) = (
        shown.result.costs.shape,
        ("row", "column")[side],
        wording.dual_texts(shown, side),
    )
    cells = np.insert(np.arange(shape[side])[:, None], 1 - side, shape[1 - side], axis=1)
    return {
        f"tree {name}s": _cells(cells[shown.tree_vertices(side)], Role.SECONDARY, 0.15),
        f"{name} duals": _texts(cells, values, bold=True),
        f"{name} changes": _texts(cells, changes, is_note=True),
    }


def _heat_layers(scene: MatchScene, shown: ShownStep, window: Window) -> dict[str, Mark]:
    """Return many cells in the shade of their slack, with a dot on each edge that has a part in the step."""
    count = max(map(len, window))
    size = float(np.clip(max(520 / count, min(120 / count**0.5, 3)), 1, 10))
    layers: dict[str, Mark] = {"slack": slack_image(scene, shown, window)}
    for key, group in edge_groups(scene, shown).items():
        y, x = order_of(scene).positions(group.pairs).T
        layers[key] = Points(
            x,
            y,
            Role.INK if key == "tight" else group.colour,
            size=size if key in ("tight", "matched", "violated", "tree") else max(size, 8),
            symbol=_SYMBOLS.get(key, "diamond"),
            label=capital(group.word) if len(x) else "",
        )
    return layers


def _overlay(scene: MatchScene, base: Figure) -> Figure:
    shown, window, (height, width) = current_step(scene), _visible(scene), scene.result.costs.shape
    most = max(map(len, window))
    layers = (_cell_layers if most <= _READABLE_SIDE else _heat_layers)(scene, shown, window)
    if with_duals := max(height, width) <= _READABLE_SIDE and not shown.violator:
        layers |= _dual_layers(shown, ROWS) | _dual_layers(shown, COLUMNS)
    if violator := shown.violator:
        rows = rectangles(-0.5, violator.rows - 0.5, width - 0.5, violator.rows + 0.5)
        columns = rectangles(violator.columns - 0.5, -0.5, violator.columns + 0.5, height - 0.5)
        shapes = rows if violator.side == "row" else columns
        layers = {"violator": Polygons(shapes, Role.BAD, opacity=0.25)} | layers
    if None not in (pair := selection(scene)):
        (y, x), half = order_of(scene).positions(np.array([pair]))[0], max(0.47, most / 90)
        corners = half * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
        layers["selected"] = Line(x + corners[0], y + corners[1], Role.SELECTED, width=2.4)
    x_axis, y_axis = (_axis(scene, side, window[side], with_duals) for side in (COLUMNS, ROWS))
    is_terse = "tight" in layers and len(window[COLUMNS]) > _SPACIOUS_SIDE and most <= _READABLE_SIDE
    plot = Plot(KEY, layers, x_axis, y_axis, title="Each cost, with its slack below" * is_terse, grid=False)
    return wording.with_sentences(scene, shown, Figure([plot]))


def _under(scene: MatchScene, pointer: Pointer) -> tuple[int | None, int | None]:
    """Return the row and the column under the pointer. Over a dual, one of them is None."""
    row, column = (
        int(indices[position]) if 0 <= position < len(indices) else None
        for indices, position in zip(
            order_of(scene).indices, (round(pointer.y), round(pointer.x)), strict=True
        )
    )
    return row, column


def _click(scene: MatchScene, pointer: Pointer) -> Edit:
    row, column = _under(scene, pointer)
    return scene.set_view(row=row, column=column)


MATRIX = Chart(
    KEY,
    "Matrix",
    lambda _: Figure([]),
    overlay=_overlay,
    hover=lambda scene, pointer: wording.tooltip(scene, *_under(scene, pointer)),
    click=_click,
    steps=step_count,
    hint="Click a cell to ask why, or what if. Zoom in to read the costs.",
)
