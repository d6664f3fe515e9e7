"""The explorer's charts, with their gestures: hover, click or drag to move the cursor, Shift-drag to pan."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.studies.explorer import cursor, figures
from ddad_gui.studies.explorer.exploration import ExplorerScene
from ddad_gui.studies.explorer.figures import PIECES, PLANE
from ddad_gui.studies.explorer.wording import measure_text, point_text, shown_name
from ddad_gui.studies.study import AnyScene, Chart, Drag
from ddad_gui.workspace.state import Edit
from engine.partition.space import Point

_DEFAULT_PIXELS = 6
"""A default setting this close attracts the pointer."""


@dataclass(frozen=True)
class SidePlot:
    """An algorithm's picture of the outcome at the cursor. The fields are as in a Chart."""

    base: Callable[[AnyScene], Plot | None]
    """It goes to the right of the map, or below it if its `row` is 1."""
    overlay: Callable[[AnyScene, Figure], Figure]
    hover: Callable[[AnyScene, Pointer], str | None] = lambda *_: None
    click: Callable[[AnyScene, Pointer], Edit | None] = lambda *_: None
    grab: Callable[[AnyScene, Pointer], Drag | None] = lambda *_: None
    delete: Callable[[AnyScene], Edit | None] | None = None


def _default_under(scene: ExplorerScene, pointer: Pointer) -> str | None:
    """Return the name of a well-known setting close to the pointer in the plane."""
    defaults = scene.result.defaults
    x, y = np.reshape(list(defaults.values()), (-1, 2)).T
    near = pointer.nearest(x, y, within=_DEFAULT_PIXELS)
    return None if near is None else list(defaults)[near]


def _coordinates(scene: ExplorerScene, pointer: Pointer) -> Point:
    """Return the pointer's point in the plane to the digits of a pixel, or a default close by."""
    name = _default_under(scene, pointer)
    return scene.result.slice.clamp(scene.result.defaults[name] if name else pointer.rounded())


def _position(scene: ExplorerScene, pointer: Pointer) -> float:
    """Return the pointer's position on the line to the digits of a pixel, or a default close by."""
    view = cursor.line_view(scene)
    for point in scene.result.defaults.values():
        if (t := view.position(point)) is not None and pointer.distances(t)[0] <= 2:
            return t
    return float(view.axis.nearest(pointer.rounded()[0]))


def _boundary_under(scene: ExplorerScene, pointer: Pointer) -> Edit | None:
    """Return the edit that puts the cursor on a boundary close to the pointer, if there is one."""
    if pointer.plot == PIECES:
        t = cursor.line_view(scene).plot.snap(pointer)
        return None if t is None else cursor.move_along(scene, t)
    point = None if _default_under(scene, pointer) else scene.result.map.snap(pointer)
    return None if point is None else cursor.move_to(scene, point)


def _hover(scene: ExplorerScene, pointer: Pointer) -> str | None:
    """Describe the piece, region or default under the pointer. The algorithm is not run."""
    result, default = scene.result, None
    if pointer.plot == PLANE:
        partition, function = result.partition, result.function
        point, default = _coordinates(scene, pointer), _default_under(scene, pointer)
        part, where = result.map.region_at((pointer.x, pointer.y)), point_text(result.axes, point, 6)
    else:
        view, point = cursor.line_view(scene), (_position(scene, pointer),)
        partition, function, part = view.plot.partition, view.plot.function, view.plot.piece_at(point[0])
        where = "" if part is None else result.piece_text(view.axis, partition.pieces[part])
    if part is None:
        return None
    outcome = (partition.regions or partition.pieces)[part].outcome
    measures = result.measures(result.at_defaults.get(default or "", outcome))
    if not (function.is_constant or default):
        measures[result.measure] = float(function([point])[0])
        where = point_text(partition.axes, point, 6)
    lines = [shown_name(default or ""), where + " (sampled)" * (not partition.exact)]
    lines += [f"{name}: {measure_text(value)}" for name, value in measures.items()]
    if partition is result.partition and (functions := figures.boundary_functions(scene)):
        lines.append(functions.bits_text(point))
    if partition.finished and _boundary_under(scene, pointer):
        lines.append("Click to see what changes at this boundary.")
    return "\n".join(filter(None, lines))


def _move(scene: ExplorerScene, pointer: Pointer) -> Edit:
    if pointer.plot == PIECES:
        return cursor.move_along(scene, _position(scene, pointer))
    return cursor.move_to(scene, _coordinates(scene, pointer))


def _click(scene: ExplorerScene, pointer: Pointer) -> Edit:
    return _boundary_under(scene, pointer) or _move(scene, pointer)


def _grab(scene: ExplorerScene, pointer: Pointer) -> Drag | None:
    """Return a drag that moves the cursor, or that draws a line on the plane of the figure Slice."""
    if pointer.shift:
        return None
    if pointer.plot == PIECES or scene.chart != "slice":
        return lambda moved: _move(scene, moved)
    start = _coordinates(scene, pointer)
    return lambda moved: cursor.draw_line(scene, start, _coordinates(scene, moved))


def partition_chart(
    name: str, title: str, when: Callable[[Any], object], side: SidePlot, side_width: float = 0.65
) -> Chart[Any, Any, Any]:
    """Return the chart of the line or the plane, with a side plot that is so many times as wide.

    Where one point was asked for, it has the side plot alone.
    """

    def base(scene: AnyScene) -> Figure:
        beside = side.base(scene)
        if not scene.result.axes:
            return Figure([beside] if beside else [], caption=scene.result.caption)
        figure = figures.whole_slice(scene)
        if beside is None:
            return figure
        if beside.row:
            return replace(figure, plots=[*figure.plots, beside], heights=(1, 0.27))
        return replace(figure, plots=[*figure.plots, replace(beside, column=1)], widths=(1, side_width))

    def overlay(scene: AnyScene, figure: Figure) -> Figure:
        return side.overlay(scene, figures.with_cursor(scene, figure) if scene.result.axes else figure)

    def by_plot(own: Callable[..., Any], beside: Callable[..., Any]) -> Callable[[AnyScene, Pointer], Any]:
        return lambda scene, pointer: (own if pointer.plot in (PLANE, PIECES) else beside)(scene, pointer)

    return Chart(
        name,
        title,
        base,
        overlay=overlay,
        hover=by_plot(_hover, side.hover),
        click=by_plot(_click, side.click),
        grab=by_plot(_grab, side.grab),
        delete=side.delete,
        hint="Drag the cursor, or click a boundary to see what changes there. Shift-drag pans.",
        when=when,
    )


SLICE: Chart[Any, Any, Any] = Chart(
    "slice",
    "Slice",
    figures.plane_and_line,
    overlay=figures.with_cursor,
    hover=_hover,
    click=_click,
    grab=_grab,
    hint="Drag a line across the plane, then the cursor along it. Shift-drag pans.",
    when=lambda result: result.is_plane and result.partition.finished,
)
