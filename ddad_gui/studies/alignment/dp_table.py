"""The dynamic program's table for two short strings, filled in cell by cell."""

from collections.abc import Sequence

import numpy as np

from ddad_gui.figure.marks import Arrows, Line, Mark, Polygons, Text, rectangles, segments
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.alignment import wording
from ddad_gui.studies.alignment.exploration import PairScene
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.alignment.table import FilledTable, table
from engine.arrays import Bools, Ints
from engine.words import number

_CASES = (
    ("pair the letters", (1, 1), Role.PRIMARY),
    ("space in {second}", (1, 0), Role.SECONDARY),
    ("space in {first}", (0, 1), Role.TERTIARY),
)
"""In the table's order: each case's name, its step in rows and columns, and its colour."""


def _table(scene: PairScene) -> FilledTable:
    """Return the table for the weights at the cursor."""
    point = cursor.cursor(scene).coordinates
    return scene.memo((FilledTable, point), lambda: table(scene.result.instance, scene.result.scoring, point))


def _steps(scene: PairScene) -> int:
    """Return the timeline's length: the empty prefixes, then each other cell, then the traceback."""
    return len(scene.result.instance.first) * len(scene.result.instance.second) + 2


def is_complete(scene: PairScene) -> bool:
    return scene.step(_steps(scene)) == _steps(scene) - 1


def _fill_steps(filled: FilledTable) -> Ints:
    """Return the step at which each cell is filled."""
    height, width = np.subtract(filled.values.shape, 1)
    return np.pad(1 + np.arange(height * width).reshape(height, width), (1, 0))


def _step_text(scene: PairScene, row: int, column: int) -> str:
    """Write how one cell is filled."""
    result, values = scene.result, _table(scene).values
    own, other, value = (
        result.instance.first[row - 1],
        result.instance.second[column - 1],
        values[row, column],
    )
    if result.scoring.model != "edit":
        return f"{own} against {other}: the best score that ends here is {number(value)}."
    if own == other:
        return f"{own} matches {other}, which is free: copy {number(value)} from the diagonal."
    mismatch, gap = cursor.cursor(scene).coordinates
    first, second, third = (
        f"{number(values[row - up, column - left])} + {number(mismatch if up == left else gap)}"
        for _, (up, left), _ in _CASES
    )
    cases = f"{first} (diagonal), {second} (above) and {third} (left)"
    return f"{own} ≠ {other}: the least of {cases} is {number(value)}."


def _cells(rows: Ints, columns: Ints, colour: Role, opacity: float, label: str = "") -> Polygons:
    shapes = rectangles(columns - 0.5, rows - 0.5, columns + 0.5, rows + 0.5)
    return Polygons(shapes, colour, opacity=opacity, label=label)


def _contents(scene: PairScene, known: Bools) -> dict[str, Mark]:
    """Return the grid, the letters, and the values and arrows of the cells that are known."""
    filled, pair = _table(scene), scene.result.instance
    height, width = filled.values.shape
    across, down = np.arange(width + 1) - 0.5, np.arange(height + 1) - 0.5
    rules = np.hstack(
        [segments(across, down[0], across, down[-1]), segments(across[0], down, across[-1], down)]
    )
    layers: dict[str, Mark] = {"cells": Line(rules[0], rules[1], Role.FAINT, width=1, opacity=0.6)}
    for case, (name, (up, left), role) in enumerate(_CASES):
        rows, columns = np.nonzero(filled.winners[..., case] & known)
        ends = (columns - 0.31 * left, rows - 0.29 * up, columns - 0.69 * left, rows - 0.71 * up)
        label = name.format(first=pair.first, second=pair.second)
        layers[f"case {case + 1}"] = Arrows(*ends, role, width=1.2, label=label)
    rows, columns = np.nonzero(known)
    texts = [number(value) for value in filled.values[known].tolist()]
    layers["values"] = Text(columns, rows, texts, size=16, fit=(0.66, 0.66))
    # Not ticks, which are thinned out on a small page.
    for name, letters, x, y in (
        ("first", pair.first, np.full(height, -1), np.arange(height)),
        ("second", pair.second, np.arange(width), np.full(width, -1)),
    ):
        layers[name] = Text(x, y, [*f"∅{letters}"], size=17, fit=(0.9, 0.9), bold=True)
    return layers


def _figure(scene: PairScene) -> Figure:
    result, fill_steps, step = scene.result, _fill_steps(_table(scene)), scene.step(_steps(scene))
    rows, columns = np.nonzero(fill_steps == step)
    sources: dict[str, Mark] = {}
    if is_complete(scene):
        rows, columns = cursor.outcome(scene).path.T
        shaded, headline = (
            _cells(rows, columns, Role.SELECTED, 0.2, "best alignment"),
            wording.cursor_headline(scene),
        )
    else:
        shaded = _cells(rows, columns, Role.QUINARY, 0.35)
        price = "costs one space" if result.scoring.model == "edit" else "is unpaired"
        start = f"Start with the empty prefix ∅: against it, every letter {price}."
        headline = _step_text(scene, rows[0], columns[0]) if step else start
        if step:
            pair, row, column = result.instance, rows[0], columns[0]
            free = result.scoring.model == "edit" and pair.first[row - 1] == pair.second[column - 1]
            ups, lefts = np.transpose([case[1] for case in _CASES[: 1 if free else None]])
            sources["sources"] = _cells(row - ups, column - lefts, Role.MUTED, 0.15)
    plot = Plot(
        "table",
        {"path": shaded, **sources, **_contents(scene, fill_steps <= step)},
        PlotAxis(range=(-1.5, fill_steps.shape[1] - 0.45), shown=False),
        PlotAxis(range=(-1.5, fill_steps.shape[0] - 0.45), shown=False, inverted=True),
        grid=False,
    )
    first, second = map(number, cursor.cursor(scene).coordinates)
    caption = (
        f"A cell is the least cost of aligning two prefixes. A mismatch costs {first}, and a space {second}."
        if result.scoring.model == "edit"
        else result.caption
    )
    return Figure([plot], headline, caption=caption)


def _cell_under(scene: PairScene, pointer: Pointer) -> Sequence[int]:
    cell, shape = (round(pointer.y), round(pointer.x)), _table(scene).values.shape
    return cell if all(0 <= at < size for at, size in zip(cell, shape, strict=True)) else ()


def _hover(scene: PairScene, pointer: Pointer) -> str | None:
    filled, pair, cell = _table(scene), scene.result.instance, _cell_under(scene, pointer)
    if not cell or _fill_steps(filled)[*cell] > scene.step(_steps(scene)):
        return None
    cases = [case[0] for case, wins in zip(_CASES, filled.winners[*cell], strict=True) if wins]
    lines = [
        f"{pair.first[: cell[0]] or '∅'} against {pair.second[: cell[1]] or '∅'}",
        f"{wording.score_name(scene.result)}: {number(float(filled.values[*cell]), 8)}",
    ]
    return "\n".join([*lines, f"last column: {', or '.join(cases)}"] if cases else lines)


def _click(scene: PairScene, pointer: Pointer) -> Edit | None:
    cell = _cell_under(scene, pointer)
    return scene.set_step(int(_fill_steps(_table(scene))[*cell])) if cell else None


DP_TABLE = Chart(
    "table",
    "Dynamic program",
    _figure,
    hover=_hover,
    click=_click,
    steps=_steps,
    hint="Step through the cells, or click one to see how it is filled.",
    when=lambda result: result.is_short and result.partition.finished,
)
