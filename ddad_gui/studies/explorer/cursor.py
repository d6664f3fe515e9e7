"""Where the user is looking: the slice, the cursor, and the outcome there."""

from typing import Any, NamedTuple

import numpy as np

from ddad_gui.figure.model import Pointer, to_pixel
from ddad_gui.studies.explorer.space import SpaceScene, Track
from ddad_gui.studies.explorer.step_plot import StepPlot
from ddad_gui.workspace.state import Edit
from engine.partition.line import ParameterLine, Place

_SNAP_PIXELS = 6


class Cursor(NamedTuple):
    """A position on a line. As two doubles, a point of a slanted slice might miss a tie."""

    line: ParameterLine
    t: float
    point: Place
    on_track: bool


def stored(scene: SpaceScene, name: str) -> Any:
    return getattr(scene.view, scene.result.FIELDS[name])


def only_point(scene: SpaceScene) -> Place | None:
    """The one point at which the user asked for a run, in place of the whole space."""
    return getattr(scene.settings, "at", None)


def values(scene: SpaceScene) -> list[float]:
    """The shown measure, for each piece or region."""
    space, name = scene.result, scene.result.shown_measure(scene)
    return scene.memo((values, name), lambda: space.values(name, space.partition))


def track(scene: SpaceScene) -> Track:
    """The lone axis, or in a plane the user's slice or else the usual one."""
    space = scene.result
    if not space.is_plane:
        return scene.memo(track, lambda: Track(ParameterLine(), StepPlot.of(space.partition, values(scene))))
    given = stored(scene, "slice") or (0, 0, 0, 0)
    start, end = space.clamp(given[:2]), space.clamp(given[2:])

    def sliced() -> Track:
        ends, name = (start, end) if start != end else space.usual_slice(), space.shown_measure(scene)
        if start == end and (own := space.own_track(name)):
            return own
        line = ParameterLine.through(*ends, space.steep)
        low, high = sorted(each[line.axis] for each in ends)
        # Kept apart from the measure, so that another colour runs nothing again.
        partition = scene.memo(ends, lambda: space.sweep(line, low, high, scene.work.wrapping(None)))
        return Track(line, StepPlot.of(partition, space.values(name, partition)))

    return scene.memo((track, start, end), sliced)


def inside(scene: SpaceScene, part: int) -> Place:
    """A place with few digits in a piece or region."""
    space = scene.result
    return space.clamp(space.map.inside(part) if space.is_plane else (track(scene).steps.inside(part),))


def best_place(scene: SpaceScene) -> Place:
    def best() -> int:
        return int(np.argmax(values(scene))) if scene.result.is_plane else track(scene).steps.best

    return scene.memo(best_place, lambda: inside(scene, best()))


def cursor(scene: SpaceScene) -> Cursor:
    space, chosen, t = scene.result, stored(scene, "cursor"), scene.view.along
    if only := only_point(scene):
        return Cursor(ParameterLine.level(only[1]), only[0], only, False)
    place = space.clamp(chosen or space.start or best_place(scene))
    if not space.is_plane:
        t = place[0]
    elif t is None and scene.chart == "slice":
        on = track(scene)
        if (chosen or space.start) and (t := on.position(place)) is not None:
            return Cursor(on.line, t, place, True)
        t = None if chosen else on.steps.inside(on.steps.best)
    if t is None:
        return Cursor(ParameterLine.level(place[1]), place[0], place, False)
    on = track(scene)
    t = min(max(t, on.axis.low), on.axis.high)
    return Cursor(on.line, t, on.point(t), True)


def outcome(scene: SpaceScene) -> Any:
    at = cursor(scene)
    return scene.memo((outcome, at), lambda: scene.result.outcome_at(scene, at.point))


def region(scene: SpaceScene) -> int | None:
    """The region with the cursor's outcome. On a boundary there may be none."""
    space = scene.result
    return space.map.region_at(cursor(scene).point) if space.slow else space.region_of.get(outcome(scene))


def _set(scene: SpaceScene, **changes: Any) -> Edit:
    named = {scene.result.FIELDS.get(name, name): value for name, value in changes.items()}
    first = {"step": scene.study.view().step} if hasattr(scene.view, "step") else {}
    return scene.set_view(**named, **first)


def move_to(scene: SpaceScene, place: Place) -> Edit:
    return scene.set_settings(at=place) if only_point(scene) else _set(scene, cursor=place, along=None)


def move_along(scene: SpaceScene, t: float) -> Edit:
    return _set(scene, along=t) if scene.result.is_plane else move_to(scene, (t, 0.0))


def draw_slice(scene: SpaceScene, start: Place, end: Place) -> Edit:
    return scene.set_view() if start == end else _set(scene, slice=(*start, *end), cursor=None, along=None)


def default_under(scene: SpaceScene, pointer: Pointer) -> str | None:
    defaults = scene.result.family.defaults
    x, y = np.reshape(list(defaults.values()), (-1, 2)).T
    near = pointer.nearest(x, y, within=_SNAP_PIXELS)
    return None if near is None else list(defaults)[near]


def pointed_place(scene: SpaceScene, pointer: Pointer) -> Place:
    """A point of the plane with no more digits than a pixel has, or a well-known setting close by."""
    name = default_under(scene, pointer)
    return scene.result.clamp(scene.result.family.defaults[name] if name else pointer.rounded())


def pointed_position(scene: SpaceScene, pointer: Pointer) -> float:
    """The same on the track, where breakpoints attract the pointer too."""
    on = track(scene)
    for point in scene.result.family.defaults.values():
        if (t := on.position(point)) is not None and pointer.distances(t)[0] <= 2:
            return t
    snapped = on.steps.snap(pointer)
    rounded = min(max(to_pixel(snapped, pointer.pixel[0]), on.axis.low), on.axis.high)
    return rounded if snapped == pointer.x else snapped
