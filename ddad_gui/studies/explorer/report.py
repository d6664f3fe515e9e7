"""The cursor in the inspector, and the parts as a table."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import partial
from itertools import starmap
from math import inf
from typing import Any

import numpy as np

from ddad_gui.figure.model import Cell, Table
from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Facts, Note
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.axes import parameter_control
from ddad_gui.studies.explorer.exploration import ExplorerScene
from ddad_gui.studies.explorer.wording import measure_text
from ddad_gui.studies.study import Listing
from ddad_gui.workspace.state import Edit
from engine.partition.space import Parameter, Point
from engine.words import capital, count

_PIECES_LISTED = 12


def breakpoint_buttons(scene: ExplorerScene, t: float) -> list[Block]:
    if not (breakpoints := cursor.line_view(scene).plot.breakpoints):
        return []
    before = breakpoints[bisect_left(breakpoints, t) - 1]
    after = breakpoints[bisect_right(breakpoints, t) % len(breakpoints)]
    return [
        Button("Previous breakpoint", "Move the cursor left.", cursor.move_along(scene, before)),
        Button("Next breakpoint", "Move the cursor right.", cursor.move_along(scene, after)),
    ]


def cursor_entries(scene: ExplorerScene) -> list[Block]:
    """Return a control for each parameter."""
    space, at = scene.result, cursor.cursor(scene).coordinates

    def move(index: int, value: float) -> Edit:
        return cursor.move_to(scene, (*at[:index], value, *at[index + 1 :]))

    def control(index: int, axis: Parameter) -> Block:
        # One point alone may lie beyond the ranges.
        unbounded = replace(axis, high=inf) if cursor.only_point(scene) else axis
        return parameter_control(unbounded, at[index], "Move the cursor.", partial(move, index))

    return [*starmap(control, enumerate(space.slice.axes)), *space.other_controls(scene)]


def cursor_blocks(scene: ExplorerScene) -> list[Block]:
    space, at, blocks = scene.result, cursor.cursor(scene), cursor_entries(scene)
    measures = space.measures(cursor.outcome(scene))
    facts = [
        (capital(space.LONG_NAMES.get(name, name)), measure_text(value)) for name, value in measures.items()
    ]
    if at.t is not None and (index := (on := cursor.line_view(scene)).plot.piece_at(at.t)) is not None:
        facts.append((f"Piece {index + 1:,}", space.piece_text(on.axis, on.plot.partition.pieces[index])))
    blocks.append(Facts(facts))
    if only := cursor.only_point(scene):
        return [*blocks, Button("Explore all values", "Find every piece or region.", _exploring(scene, only))]
    if space.is_plane and space.partition.exact and space.partition.finished and cursor.region(scene) is None:
        blocks.append(Note("This point is on a boundary, where a tie decides.", Role.MUTED))
    name = space.shown_measure(scene)
    if (
        name == space.family.utility_name
        and scene.chart != "slice"
        and not np.isclose(
            measures[name],
            cursor.values(scene)[cursor.best_part(scene)],
            1e-3 * (not space.function.is_constant),
            0,
        )
    ):
        best = cursor.move_to(scene, cursor.best_coordinates(scene))
        blocks.append(Button("Go to the best", f"Move the cursor to the best {name}.", best))
    return blocks + (breakpoint_buttons(scene, at.t) if at.t is not None else [])


def _exploring(scene: ExplorerScene, point: Point) -> Edit:
    keeping = scene.set_view(cursor=point)
    return lambda workspace: keeping(scene.set_settings(at=None)(workspace))


def piece_lines(scene: ExplorerScene) -> list[str]:
    """For a summary: the best pieces of the line, or of a slice that the user asked for."""
    space = scene.result
    if not space.axes or (space.is_plane and not scene.view.slice):
        return []
    on = cursor.line_view(scene)
    pieces, listed = (
        on.plot.partition.pieces,
        np.sort(np.argsort(-space.family.sign * on.plot.values, kind="stable")[:_PIECES_LISTED]),
    )
    places = [space.piece_text(on.axis, pieces[index]) for index in listed]
    some = "The" if len(listed) == len(pieces) else f"The {len(listed)} best of the"
    name, width = space.shown_measure(scene), max(map(len, places))
    rows = (
        f"  {place:{width}}  {name} {measure_text(on.plot.values[index])}"
        for place, index in zip(places, listed, strict=True)
    )
    return ["", f"{some} {count(len(pieces), 'piece')}{' of the slice' * space.is_plane}:", *rows]


def _order(scene: ExplorerScene) -> list[int]:
    """Pieces go along their line, and regions from the largest down."""
    space = scene.result
    return (
        np.argsort(-space.map.area_shares, kind="stable").tolist()
        if space.is_plane
        else [*range(len(space.partition.pieces))]
    )


def _cell(axis: Parameter, x: float) -> Cell:
    return axis.text(x) if axis.kind == "choice" else round(x) if axis.discrete else x


def _parts(scene: ExplorerScene) -> Table:
    space, outcomes, rows = scene.result, scene.result.partition.outcomes, []
    names = [axis.name for axis in space.axes]
    for rank, part in enumerate(_order(scene), 1):
        if space.is_plane:
            middle = space.partition.regions[part].cells[0].mean(axis=0).tolist()
            place: list[Cell] = [100 * float(space.map.area_shares[part]), *map(_cell, space.axes, middle)]
        else:
            piece, [axis] = space.partition.pieces[part], space.axes
            place = [_cell(axis, end) for end in axis.inner_range(piece.low, piece.high)]
        measures = {
            **space.measures(outcomes[part]),
            space.shown_measure(scene): float(cursor.values(scene)[part]),
        }
        rows.append(
            [
                rank,
                *place,
                *(space.measures(outcomes[part]) if space.function.is_constant else measures).values(),
            ]
        )
    columns = (
        ["Region", "Area (%)", *names] if space.is_plane else ["Piece", f"{names[0]} from", f"{names[0]} to"]
    )
    columns += [capital(name) for name in space.measures(outcomes[0])]
    return Table(columns, rows, space.headline(scene), space.caption(scene))


def parts_table(name: str, title: str) -> Listing[Any, Any, Any]:
    def pick(scene: ExplorerScene, row: int) -> Edit:
        move = cursor.move_to(scene, cursor.inside(scene, _order(scene)[row]))
        return lambda workspace: move(workspace).showing(scene.study, "")

    hint = "Double-click a row to move the cursor there."
    return Listing(
        name,
        title,
        lambda scene: scene.memo(_parts, lambda: _parts(scene)),
        pick=pick,
        hint=hint,
        when=lambda space: space.axes,
    )
