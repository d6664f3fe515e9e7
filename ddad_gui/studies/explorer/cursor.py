"""Where the user is looking: the line across a plane, the cursor, and the outcome there."""

from typing import Any, NamedTuple

import numpy as np

from ddad_gui.figure.model import Pointer
from ddad_gui.studies.explorer.exploration import ExplorerScene, LineView
from ddad_gui.studies.explorer.line_plot import LinePlot
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats
from engine.partition.slicing import partition_slice
from engine.partition.space import Point

_SNAP_PIXELS = 6


class Cursor(NamedTuple):
    point: Point
    """In all the parameters."""
    coordinates: Point
    """On the explored slice."""
    t: float | None
    """Its position on the line, if it is on it. As two doubles, a point of an oblique line can miss a tie."""


def only_point(scene: ExplorerScene) -> Point | None:
    """Return the one point at which the user asked for a run, in place of the whole slice."""
    return getattr(scene.settings, "at", None)


def values(scene: ExplorerScene) -> Floats:
    """Return the shown measure of each piece or region, or its best where that varies."""
    result, name = scene.result, scene.result.shown_measure(scene)

    def measured() -> Floats:
        if name == result.family.utility_name:
            return result.function.part_optima(result.family.sign)
        return np.array(result.values(name, result.partition), np.float64)

    return scene.memo((values, name), measured)


def line_view(scene: ExplorerScene) -> LineView:
    """Return the whole slice if it is a line, and in a plane the user's line or else the default one."""
    result, name = scene.result, scene.result.shown_measure(scene)

    def view_of(partition: Any) -> LineView:
        return LineView(
            result.slice, LinePlot.of(partition, result.values(name, partition), result.family.sign)
        )

    if not result.is_plane:
        return scene.memo((line_view, name), lambda: view_of(result.partition))
    given = scene.view.slice or (0, 0, 0, 0)
    start, end = result.slice.clamp(given[:2]), result.slice.clamp(given[2:])

    def across_plane() -> LineView:
        if start == end and (special := result.special_line(name)):
            return special
        line = result.slice.line(*((start, end) if start != end else result.default_line()))
        # Kept apart from the measure, so that another colour runs nothing again.
        work = scene.work.wrapping(None)
        return view_of(scene.memo(line, lambda: partition_slice(result.family, result.instance, line, work)))

    return scene.memo((line_view, start, end, name), across_plane)


def inside(scene: ExplorerScene, part: int) -> Point:
    """Return coordinates with few digits in a piece or region."""
    result = scene.result
    return (
        result.map.inside(part, result.family.sign)
        if result.is_plane
        else (line_view(scene).plot.inside(part),)
    )


def best_part(scene: ExplorerScene) -> int:
    result = scene.result
    return (
        int(np.argmax(result.family.sign * values(scene))) if result.is_plane else line_view(scene).plot.best
    )


def best_coordinates(scene: ExplorerScene) -> Point:
    return scene.memo(best_coordinates, lambda: inside(scene, best_part(scene)))


def cursor(scene: ExplorerScene) -> Cursor:
    """Return the cursor: where the user put it, or else at the start or in the best part."""
    result, slice, t = scene.result, scene.result.slice, scene.view.along
    if only := only_point(scene):
        return Cursor(slice.point_at(only), only, None)
    chosen = scene.view.cursor if len(scene.view.cursor or ()) >= len(slice.axes) else None
    coordinates = slice.clamp((chosen or result.start or best_coordinates(scene))[: len(slice.axes)])
    if not result.is_plane:
        t = coordinates[0]
    elif t is None and scene.chart == "slice":
        view = line_view(scene)
        if (chosen or result.start) and (t := view.position(coordinates)) is not None:
            return Cursor(slice.point_at(coordinates), coordinates, t)
        t = None if chosen else view.plot.inside(view.plot.best)
    if t is None:
        return Cursor(slice.point_at(coordinates), coordinates, None)
    view = line_view(scene)
    t = float(view.axis.nearest(t))
    return Cursor(slice.point_at(view.coordinates(t)), view.coordinates(t), t)


def outcome(scene: ExplorerScene) -> Any:
    at = cursor(scene)
    return scene.memo((outcome, at), lambda: scene.result.outcome_at(scene, at.point))


def region(scene: ExplorerScene) -> int | None:
    """Return the region with the cursor's outcome. On a boundary there may be none."""
    result = scene.result
    near = result.map.region_at(cursor(scene).coordinates)
    if result.slow or not result.map.function.evaluate(cursor(scene).coordinates)[1].any():
        return near
    outcomes = result.partition.outcomes
    if near is not None and result.partition.regions[near].planes is not None:
        return near
    return outcomes.index(outcome(scene)) if outcome(scene) in outcomes else None


def _set(scene: ExplorerScene, **changes: Any) -> Edit:
    """Change the view, and rewind any timeline, which belongs to the old outcome."""
    first = {"step": scene.study.view().step} if hasattr(scene.view, "step") else {}
    return scene.set_view(**changes, **first)


def move_to(scene: ExplorerScene, coordinates: Point) -> Edit:
    return (
        scene.set_settings(at=coordinates)
        if only_point(scene)
        else _set(scene, cursor=coordinates, along=None)
    )


def move_along(scene: ExplorerScene, t: float) -> Edit:
    return _set(scene, along=t) if scene.result.is_plane else move_to(scene, (t,))


def draw_slice(scene: ExplorerScene, start: Point, end: Point) -> Edit:
    return scene.set_view() if start == end else _set(scene, slice=(*start, *end), cursor=None, along=None)


def default_under(scene: ExplorerScene, pointer: Pointer) -> str | None:
    """Return the name of a well-known setting close to the pointer in the plane."""
    defaults = scene.result.defaults
    x, y = np.reshape(list(defaults.values()), (-1, 2)).T
    near = pointer.nearest(x, y, within=_SNAP_PIXELS)
    return None if near is None else list(defaults)[near]


def pointed_coordinates(scene: ExplorerScene, pointer: Pointer) -> Point:
    """Return the pointer's point in the plane to the digits of a pixel, or a default close by."""
    name = default_under(scene, pointer)
    return scene.result.slice.clamp(scene.result.defaults[name] if name else pointer.rounded())


def pointed_position(scene: ExplorerScene, pointer: Pointer) -> float:
    """Return the same on the line, where breakpoints attract the pointer too."""
    view = line_view(scene)
    for point in scene.result.defaults.values():
        if (t := view.position(point)) is not None and pointer.distances(t)[0] <= 2:
            return t
    snapped = view.plot.snap(pointer)
    return float(view.axis.nearest(pointer.rounded()[0])) if snapped is None else snapped
