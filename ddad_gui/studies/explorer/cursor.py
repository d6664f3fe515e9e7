"""The cursor: where it is, what the algorithm gives there, and the edits that move it."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from ddad_gui.studies.explorer.exploration import ExplorerScene, LineView
from ddad_gui.workspace.state import Edit
from engine.partition.slices import Slice
from engine.partition.slicing import partition_slice
from engine.partition.space import Point


class Cursor(NamedTuple):
    point: Point
    """In all the parameters."""
    coordinates: Point
    """On the explored slice."""
    t: float | None
    """Its position on the line, if it is on it. As two doubles, a point of an oblique line can miss a tie."""


@dataclass(frozen=True)
class Crossing:
    """The boundary under the cursor, as the place where a line through the cursor crosses it."""

    line: Slice
    t: float
    before: Any
    """The outcome at lower positions on the line."""
    after: Any
    sides: tuple[str, str] = ("Left", "Right")
    """Where those two lie in the figure."""


def only_point(scene: ExplorerScene) -> Point | None:
    """Return the one point at which the user asked for a run, in place of the whole slice."""
    return getattr(scene.settings, "at", None)


def line_view(scene: ExplorerScene) -> LineView:
    """Return the whole slice if it is a line, and in a plane the user's line or else the default one."""
    result = scene.result
    if not result.is_plane:
        return result.line
    drawn = scene.view.slice or (0, 0, 0, 0)
    start, end = result.slice.clamp(drawn[:2]), result.slice.clamp(drawn[2:])

    def across_plane() -> LineView:
        ends = (start, end) if start != end else result.default_line()
        if isinstance(ends, LineView):
            return ends
        line, work = result.slice.line(*ends), scene.work.wrapping(None)
        return LineView(
            result.slice, result.line_plot(partition_slice(result.family, result.instance, line, work))
        )

    return scene.memo((line_view, start, end), across_plane)


def cursor(scene: ExplorerScene) -> Cursor:
    """Return the cursor: where the user put it, or else inside a piece or region."""
    result, slice, t = scene.result, scene.result.slice, scene.view.along
    if only := only_point(scene):
        return Cursor(slice.point_at(only), only, None)
    saved = scene.view.cursor if len(scene.view.cursor or ()) >= len(slice.axes) else ()
    chosen = [axis.parse(value) for axis, value in zip(slice.axes, saved, strict=False)]
    coordinates = slice.clamp(chosen or result.start(scene.chart))
    if not result.is_plane:
        return Cursor(slice.point_at(coordinates), coordinates, coordinates[0])
    if t is None and scene.chart == "slice":
        view = line_view(scene)
        t = view.position(coordinates)
        if t is not None and (chosen or (t not in view.plot.breakpoints and t < view.plot.shown[1])):
            return Cursor(slice.point_at(coordinates), coordinates, t)
        if not chosen:
            piece = None if t is None else view.plot.piece_at(t)
            t = view.plot.inside(view.plot.best if piece is None else piece)
    if t is None:
        return Cursor(slice.point_at(coordinates), coordinates, None)
    view = line_view(scene)
    t = float(view.axis.nearest(t))
    return Cursor(slice.point_at(view.coordinates(t)), view.coordinates(t), t)


def outcome(scene: ExplorerScene) -> Any:
    """Return the algorithm's outcome at the cursor."""
    at = cursor(scene)
    return scene.memo((outcome, at), lambda: scene.result.outcome_at(scene, at.point))


def crossing(scene: ExplorerScene) -> Crossing | None:
    """Return the boundary that the cursor is on, if it is on one."""
    result, at = scene.result, cursor(scene)
    if not (result.axes and result.partition.finished):
        return None
    if at.t is not None and (not result.is_plane or scene.chart == "slice"):
        plot = line_view(scene).plot
        if at.t in plot.breakpoints:
            pieces = [plot.partition.pieces[index] for index in plot.pieces_at(at.t)]
            return Crossing(plot.line, at.t, pieces[0].outcome, pieces[-1].outcome)
        return None
    if (found := result.map.crossing(at.coordinates)) is None:
        return None
    axis, regions = found
    line = result.slice.fixing({1 - axis: at.coordinates[1 - axis]})
    before, after = (result.partition.regions[index].outcome for index in regions)
    return Crossing(
        line, at.coordinates[axis], before, after, ("Below", "Above") if axis else ("Left", "Right")
    )


def is_off_the_map(scene: ExplorerScene) -> bool:
    """Return whether the run at the cursor gives something that the picture does not show there.

    That happens where a tie decides, and where a sampled picture is wrong.
    """
    result, at = scene.result, cursor(scene)
    if result.slow or not (result.axes and result.partition.finished):
        return False
    if result.is_plane:
        regions = [result.partition.regions[index] for index in result.map.regions_at(at.coordinates)]
        shown = [(region.outcome, region.planes is not None) for region in regions]
    else:
        pieces = [result.partition.pieces[index] for index in result.line.plot.pieces_at(at.coordinates[0])]
        shown = [(piece.outcome, piece.curve is not None) for piece in pieces]
    found = outcome(scene)
    value = result.value(found)
    # Where the value varies, so may the outcome, and the one that a part keeps is only an example.
    return math.isnan(value) or not any(
        varies
        or (result.family.decisions(each), result.value(each)) == (result.family.decisions(found), value)
        for each, varies in shown
    )


def _moving(scene: ExplorerScene, **changes: Any) -> Edit:
    """Return the edit that changes the view and rewinds any timeline, which belongs to the old outcome."""
    first = {"step": scene.study.view().step} if hasattr(scene.view, "step") else {}
    return scene.set_view(**changes, **first)


def move_to(scene: ExplorerScene, coordinates: Point) -> Edit:
    """Return the edit that puts the cursor at a point of the slice."""
    if only_point(scene):
        return scene.set_settings(at=coordinates)
    return _moving(scene, cursor=scene.result.saved_cursor(coordinates), along=None)


def move_along(scene: ExplorerScene, t: float) -> Edit:
    """Return the edit that puts the cursor at a position on the line."""
    return _moving(scene, along=t) if scene.result.is_plane else move_to(scene, (t,))


def draw_line(scene: ExplorerScene, start: Point, end: Point) -> Edit:
    """Return the edit that draws another line across the plane."""
    if start == end:
        return scene.set_view()
    return _moving(scene, slice=(*start, *end), cursor=None, along=None)
