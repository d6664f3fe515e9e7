"""The pieces or regions as a table, and as lines of a summary."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ddad_gui.figure.model import Cell, Table
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.exploration import Exploration, ExplorerScene
from ddad_gui.studies.explorer.wording import measure_text
from ddad_gui.studies.study import Listing
from ddad_gui.workspace.state import Edit
from engine.partition.space import Parameter
from engine.words import capital, count

_PIECES_LISTED = 12


def piece_lines(scene: ExplorerScene) -> list[str]:
    """Return a summary's list of the best pieces of the line, or of one that the user drew on the plane."""
    result = scene.result
    if not result.axes or (result.is_plane and not scene.view.slice):
        return []
    view = cursor.line_view(scene)
    pieces, values = view.plot.partition.pieces, view.plot.values
    listed = np.sort(np.argsort(-result.family.sign * values, kind="stable")[:_PIECES_LISTED])
    ranges = [result.piece_text(view.axis, pieces[index]) for index in listed]
    width = max(map(len, ranges))
    best = "" if view.plot.function.is_constant else "at best "
    rows = (
        f"  {text:{width}}  {result.measure} {best}{measure_text(values[index])}"
        for text, index in zip(ranges, listed, strict=True)
    )
    some = "The" if len(listed) == len(pieces) else f"The {len(listed)} best of the"
    return ["", f"{some} {count(len(pieces), 'piece')}{' of the slice' * result.is_plane}:", *rows]


def _row_order(result: Exploration[Any, Any]) -> list[int]:
    """Return the part in each row. Pieces go along their line, and regions from the largest down."""
    if result.is_plane:
        return list(np.argsort(-result.map.area_shares, kind="stable").tolist())
    return list(range(len(result.partition.pieces)))


def _cell(axis: Parameter, x: float) -> Cell:
    """Return a coordinate as a choice's name, a whole number or a float."""
    return axis.text(x) if axis.kind == "choice" else int(axis.nearest(x)) if axis.discrete else x


def _table(result: Exploration[Any, Any], outcome_text: Callable[[Any], str] | None) -> Table:
    """Return a row for each part: where it lies, its measures, and perhaps its outcome."""
    partition, outcomes, names = result.partition, result.partition.outcomes, result.slice.names
    rows: list[list[Cell]] = []
    for rank, part in enumerate(_row_order(result), 1):
        if result.is_plane:
            middle = partition.regions[part].cells[0].mean(axis=0).tolist()
            place: list[Cell] = [100 * float(result.map.area_shares[part]), *map(_cell, result.axes, middle)]
        else:
            piece, [axis] = partition.pieces[part], result.axes
            place = [_cell(axis, end) for end in axis.inner_range(piece.low, piece.high)]
        measures = result.measures(outcomes[part])
        if not result.function.is_constant:
            measures[result.measure] = float(result.values[part])
        rows.append(
            [rank, *place, *measures.values(), *([outcome_text(outcomes[part])] if outcome_text else [])]
        )
    where = (
        ["Region", "Area (%)", *names] if result.is_plane else ["Piece", f"{names[0]} from", f"{names[0]} to"]
    )
    best = "" if result.function.is_constant else " at best"
    columns = [*where, *(capital(name) + best for name in result.measures(outcomes[0]))]
    return Table(columns + ["Outcome"] * bool(outcome_text), rows, result.headline, result.caption)


def parts_table(name: str, outcome_text: Callable[[Any], str] | None = None) -> Listing[Any, Any, Any]:
    """Return the table of all pieces or regions. Picking a row shows that part in the main figure."""

    def pick(scene: ExplorerScene, row: int) -> Edit:
        move = cursor.move_to(scene, scene.result.inside(_row_order(scene.result)[row]))
        return lambda workspace: move(workspace).showing(scene.study, "")

    return Listing(
        name,
        "Table",
        lambda scene: scene.memo(_table, lambda: _table(scene.result, outcome_text)),
        pick=pick,
        hint="Double-click a row to move the cursor there.",
        when=lambda result: result.axes,
    )
