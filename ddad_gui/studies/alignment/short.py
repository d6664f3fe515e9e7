"""Figures for short strings: the whole table, and every alignment as a point."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Arrows, Line, Mark, Points, Polygons, Scale, Text, rectangles, segments
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.alignment import wording
from ddad_gui.studies.alignment.space import PairScene, PairSpace
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.alignment.census import census, is_short
from engine.alignment.table import FilledTable, table
from engine.arrays import Ints
from engine.words import count, number

_CASES = (
    ("pair", (1, 1), Role.PRIMARY),
    ("space in the second", (1, 0), Role.SECONDARY),
    ("space in the first", (0, 1), Role.TERTIARY),
)
"""In the table's order: each case's name, its step in rows and columns, and its colour."""
CLOUD = "alignments"


def fits(space: PairSpace) -> bool:
    return space.partition.finished and is_short(space.instance)


def _table(scene: PairScene) -> FilledTable:
    point = cursor.cursor(scene).point
    return scene.memo((FilledTable, point), lambda: table(scene.result.instance, scene.result.scoring, point))


def table_figure(scene: PairScene) -> Figure:
    result, filled = scene.result, _table(scene)
    height, width = filled.values.shape
    path_rows, path_columns = cursor.outcome(scene).path.T
    across, down = np.arange(width + 1) - 0.5, np.arange(height + 1) - 0.5
    rules = np.hstack(
        [segments(across, down[0], across, down[-1]), segments(across[0], down, across[-1], down)]
    )
    cells = rectangles(path_columns - 0.5, path_rows - 0.5, path_columns + 0.5, path_rows + 0.5)
    layers: dict[str, Mark] = {
        "path": Polygons(cells, Role.SELECTED, opacity=0.2, label="selected alignment"),
        "cells": Line(rules[0], rules[1], Role.GRID, width=1),
    }
    for case, (name, (up, left), role) in enumerate(_CASES):
        rows, columns = np.nonzero(filled.winners[..., case])
        ends = (columns - 0.31 * left, rows - 0.29 * up, columns - 0.69 * left, rows - 0.71 * up)
        if len(rows):
            layers[name] = Arrows(*ends, role, width=1.1, label=name)
    rows, columns = np.indices(filled.values.shape).reshape(2, -1)
    texts = [number(value) for value in filled.values.ravel().tolist()]
    layers["values"] = Text(columns, rows, texts, fit=(0.66, 0.66))
    # Not ticks, which are thinned out on a small page.
    for name, letters, x, y in (
        ("first", result.instance.first, np.full(height, -1), np.arange(height)),
        ("second", result.instance.second, np.arange(width), np.full(width, -1)),
    ):
        layers[name] = Text(x, y, [*f"∅{letters}"], size=13, fit=(0.9, 0.9), bold=True)
    plot = Plot(
        "table",
        layers,
        PlotAxis(range=(-1.5, width - 0.45), shown=False),
        PlotAxis(range=(-1.5, height - 0.45), shown=False, inverted=True),
        grid=False,
    )
    best = "least cost of" if result.scoring.model == "edit" else "best score that ends at"
    caption = (
        f"{result.setup} The first sequence runs down. A cell holds the {best} two prefixes; "
        "its arrows are the cases that reach it."
    )
    return Figure([plot], wording.selection_text(scene), caption=caption)


def table_hover(scene: PairScene, pointer: Pointer) -> str | None:
    filled, pair, row, column = _table(scene), scene.result.instance, round(pointer.y), round(pointer.x)
    if not (0 <= row <= len(pair.first) and 0 <= column <= len(pair.second)):
        return None
    cases = [case[0] for case, wins in zip(_CASES, filled.winners[row, column], strict=True) if wins]
    lines = [
        f"{pair.first[:row] or '∅'} against {pair.second[:column] or '∅'}",
        f"{wording.score_name(scene.result)}: {number(float(filled.values[row, column]), 8)}",
    ]
    return "\n".join([*lines, f"last column: {', or '.join(cases)}"] if cases else lines)


def _census(scene: PairScene) -> Ints:
    return scene.memo(census, lambda: census(scene.result.instance, scene.result.scoring))


def _winners(scene: PairScene) -> Ints:
    """The (mismatches, spaces) of each region's alignment."""
    features = (region.outcome.features for region in scene.result.regions)
    return np.array([(each.mismatches, each.spaces) for each in features])


def census_figure(scene: PairScene) -> Figure:
    result, counts, winners = scene.result, _census(scene), _winners(scene)
    x, y = np.nonzero(counts)
    sizes = np.log10(counts[x, y])
    scale = Scale(0, float(sizes.max()), "log₁₀ of the number of alignments", "cividis")
    layers: dict[str, Mark] = {}
    if result.scoring.model == "edit" and len(winners) > 1:
        hull = winners[np.lexsort(winners.T[::-1])]
        layers["hull"] = Line(hull[:, 0], hull[:, 1], Role.MUTED, width=1.4, label="lower convex hull")
    layers["optimal"] = Points(
        winners[:, 0], winners[:, 1], Role.PAPER, size=19, outline=Role.INK, label="optimal in some region"
    )
    layers["all"] = Points(x, y, size=10, values=sizes, scale=scale, outline=Role.MUTED)
    charged = "spaces that are charged for" if result.scoring.mode == "ends-free" else "spaces"
    across, up = (
        PlotAxis(label, (-0.6 - 0.03 * values.max(), values.max() * 1.03 + 0.6), integer=True)
        for label, values in (("mismatches", x), (charged, y))
    )
    headline = (
        f"{count(int(counts.sum()), 'alignment')} fall on {count(len(x), 'point')}, "
        f"and the plane has only {count(len(winners), 'region')}."
    )
    pair = f"{result.instance.first} against {result.instance.second}."
    return Figure([Plot(CLOUD, layers, across, up)], headline, caption=f"{pair} {result.setup}")


def census_overlay(scene: PairScene, figure: Figure) -> Figure:
    features, plot = cursor.outcome(scene).features, figure.plot(CLOUD)
    mark = Points(features.mismatches, features.spaces, Role.SELECTED, size=19, label="selected alignment")
    return figure.replacing(
        replace(plot, layers={**plot.layers, "selected": mark, "on top": plot.layers["all"]})
    )


def census_hover(scene: PairScene, pointer: Pointer) -> str | None:
    counts = _census(scene)
    x, y = np.nonzero(counts)
    near = pointer.nearest(x, y)
    if near is None:
        return None
    mismatches, spaces = int(x[near]), int(y[near])
    features = f"{count(mismatches, 'mismatch', 'mismatches')} and {count(spaces, 'space')}"
    return f"{count(int(counts[mismatches, spaces]), 'alignment')} with {features}"


def census_click(scene: PairScene, pointer: Pointer) -> Edit | None:
    winners = _winners(scene)
    near = pointer.nearest(winners[:, 0], winners[:, 1], within=12)
    return None if near is None else cursor.move_to(scene, cursor.inside(scene, near))


TABLE = Chart("table", "Table", table_figure, hover=table_hover, when=fits)
CENSUS = Chart(
    "census",
    "All alignments",
    census_figure,
    overlay=census_overlay,
    hover=census_hover,
    click=census_click,
    hint="Click a ringed point to select its region.",
    when=lambda space: space.axes and fits(space),
)
