"""The cursor in the inspector, and the parts as a table."""

from bisect import bisect_left, bisect_right
from functools import partial
from typing import Any

import numpy as np

from ddad_gui.figure.model import Cell, Table
from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Entry, Facts, Heading, Note
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.space import SpaceScene
from ddad_gui.studies.explorer.wording import measure_text, retyped, spoken
from ddad_gui.studies.study import Listing
from ddad_gui.workspace.state import Edit
from engine.words import capital, count

_PIECES_LISTED = 12


def breakpoint_buttons(scene: SpaceScene, t: float) -> list[Block]:
    if not (breakpoints := cursor.track(scene).steps.breakpoints):
        return []
    before = breakpoints[bisect_left(breakpoints, t) - 1]
    after = breakpoints[bisect_right(breakpoints, t) % len(breakpoints)]
    return [
        Button("Previous breakpoint", "Move the cursor left.", cursor.move_along(scene, before)),
        Button("Next breakpoint", "Move the cursor right.", cursor.move_along(scene, after)),
    ]


def cursor_entries(scene: SpaceScene) -> list[Block]:
    space, at, axes = scene.result, cursor.cursor(scene), scene.result.family.axes

    def move(index: int, value: float) -> Edit:
        x, y, *_ = *retyped(axes, at.point, index, value), 0.0
        return cursor.move_to(scene, (x, y))

    entries = [
        Entry(axis.name, "Move the cursor.", value, partial(move, index))
        for index, (axis, value) in enumerate(zip(axes, spoken(axes, at.point), strict=True))
    ]
    return [Heading("At the cursor" + " (unfinished)" * (not space.partition.finished)), *entries]


def cursor_blocks(scene: SpaceScene) -> list[Block]:
    space, at, blocks = scene.result, cursor.cursor(scene), cursor_entries(scene)
    measures = space.measures(cursor.outcome(scene))
    facts = [
        (capital(space.EXPLAINED.get(name, name)), measure_text(value)) for name, value in measures.items()
    ]
    if at.on_track and (index := (on := cursor.track(scene)).steps.piece_at(at.t)) is not None:
        facts.append(
            (f"Piece {index + 1:,}", space.piece_text(on.axis.title, on.steps.partition.pieces[index]))
        )
    blocks.append(Facts(facts))
    if only := cursor.only_point(scene):
        return [*blocks, Button("Explore all values", "Find every piece or region.", _exploring(scene, only))]
    if space.is_plane and space.partition.exact and space.partition.finished and cursor.region(scene) is None:
        blocks.append(Note("This point is on a boundary, and its outcome is that of no region.", Role.MUTED))
    name = space.shown_measure(scene)
    if (
        name == space.family.utility_name
        and scene.chart != "slice"
        and measures[name] < max(cursor.values(scene))
    ):
        best = cursor.move_to(scene, cursor.best_place(scene))
        blocks.append(Button("Go to the best", f"Move the cursor to the greatest {name}.", best))
    return blocks + (breakpoint_buttons(scene, at.t) if at.on_track else [])


def _exploring(scene: SpaceScene, point: tuple[float, float]) -> Edit:
    keeping = scene.set_view(**{scene.result.FIELDS["cursor"]: point})
    return lambda workspace: keeping(scene.set_settings(at=None)(workspace))


def piece_lines(scene: SpaceScene) -> list[str]:
    """For a summary: the best pieces of the line, or of a slice that the user asked for."""
    space = scene.result
    if not space.axes or (space.is_plane and not cursor.stored(scene, "slice")):
        return []
    on = cursor.track(scene)
    pieces, listed = (
        on.steps.partition.pieces,
        np.sort(np.argsort(-on.steps.values, kind="stable")[:_PIECES_LISTED]),
    )
    places = [space.piece_text(on.axis.title, pieces[index]) for index in listed]
    some = "The" if len(listed) == len(pieces) else f"The {len(listed)} highest of the"
    name, width = space.shown_measure(scene), max(map(len, places))
    rows = (
        f"  {place:{width}}  {name} {measure_text(on.steps.values[index])}"
        for place, index in zip(places, listed, strict=True)
    )
    return ["", f"{some} {count(len(pieces), 'piece')}{' of the slice' * space.is_plane}:", *rows]


def _order(scene: SpaceScene) -> list[int]:
    """Pieces go along their line, and regions from the largest down."""
    space = scene.result
    return (
        np.argsort(-space.map.area_shares, kind="stable").tolist()
        if space.is_plane
        else [*range(len(space.partition.pieces))]
    )


def _parts(scene: SpaceScene) -> Table:
    space, outcomes, rows = scene.result, scene.result.partition.outcomes, []
    names = [axis.title for axis in space.axes]
    for rank, part in enumerate(_order(scene), 1):
        if space.is_plane:
            middle = space.partition.regions[part].cells[0].mean(axis=0).tolist()
            place: list[Cell] = [100 * float(space.map.area_shares[part]), *middle]
        else:
            place = [space.partition.pieces[part].low, space.partition.pieces[part].high]
        rows.append([rank, *place, *space.measures(outcomes[part]).values()])
    columns = (
        ["Region", "Area (%)", *names] if space.is_plane else ["Piece", f"{names[0]} from", f"{names[0]} to"]
    )
    columns += [capital(name) for name in space.measures(outcomes[0])]
    return Table(columns, rows, space.headline(scene), space.caption(scene))


def parts_table(name: str, title: str) -> Listing[Any, Any, Any]:
    def pick(scene: SpaceScene, row: int) -> Edit:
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
