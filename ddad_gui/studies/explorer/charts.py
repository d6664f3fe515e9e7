"""The explorer's figures with their one set of gestures: click or drag to move, and Shift-drag to pan."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.studies.explorer import cursor, figures
from ddad_gui.studies.explorer.figures import PIECES, PLANE
from ddad_gui.studies.explorer.wording import measure_text, point_text, shown_name
from ddad_gui.studies.study import AnyScene, Chart, Drag
from ddad_gui.workspace.state import Edit
from engine.partition.function import PiecewiseFunction


@dataclass(frozen=True)
class SidePlot:
    """An algorithm's picture of the outcome at the cursor."""

    base: Callable[[AnyScene], Plot | None]
    overlay: Callable[[AnyScene, Figure], Figure]
    hover: Callable[[AnyScene, Pointer], str | None] = lambda *_: None
    click: Callable[[AnyScene, Pointer], Edit | None] = lambda *_: None
    steps: Callable[[AnyScene], int] | None = None
    grab: Callable[[AnyScene, Pointer], Drag | None] = lambda *_: None
    delete: Callable[[AnyScene], Edit | None] | None = None


_NO_SIDE = SidePlot(lambda _: None, lambda _, figure: figure)


def _hover(scene: AnyScene, pointer: Pointer) -> str | None:
    space, lines = scene.result, figures.boundaries(scene)
    point: tuple[float, ...] = pointer.x, pointer.y
    if pointer.plot == PLANE:
        part, partition = space.map.region_at(point), space.partition
        where = point_text(space.axes, cursor.pointed_coordinates(scene, pointer), 6)
        function: PiecewiseFunction = space.function
    else:
        on, t = cursor.line_view(scene), cursor.pointed_position(scene, pointer)
        part, partition, point = on.plot.piece_at(t), on.plot.partition, (t,)
        function = on.plot.function
        where = "" if part is None else space.piece_text(on.axis, partition.pieces[part])
    if part is None:
        return None
    outcome = (partition.regions or partition.pieces)[part].outcome
    measures = space.measures(outcome)
    if not function.is_constant:
        measures[space.family.utility_name] = float(function([point])[0])
    if pointer.plot == PLANE and (default := cursor.default_under(scene, pointer)):
        where = f"{shown_name(default)}\n{where}"
        measures = space.measures(space.at_defaults[default]) if default in space.at_defaults else measures
    said = [where + " (sampled)" * (not partition.exact)]
    said += [f"{name}: {measure_text(value)}" for name, value in measures.items()]
    if lines and partition is space.partition:
        said.append(lines.hover(point, measures[space.shown_measure(scene)]))
    return "\n".join(filter(None, said))


def _move(scene: AnyScene, pointer: Pointer) -> Edit:
    if pointer.plot == PIECES:
        return cursor.move_along(scene, cursor.pointed_position(scene, pointer))
    return cursor.move_to(scene, cursor.pointed_coordinates(scene, pointer))


def _grab(scene: AnyScene, pointer: Pointer) -> Drag | None:
    if pointer.shift or pointer.plot not in (PLANE, PIECES):
        return None
    if pointer.plot == PIECES or scene.chart != "slice":
        return lambda moved: _move(scene, moved)
    start = cursor.pointed_coordinates(scene, pointer)
    return lambda moved: cursor.draw_slice(scene, start, cursor.pointed_coordinates(scene, moved))


def space_chart(
    name: str, title: str, when: Callable[[Any], object], side: SidePlot = _NO_SIDE
) -> Chart[Any, Any, Any]:
    """The line or the plane, with a picture beside it. Where one point was asked for, the picture alone."""

    def base(scene: AnyScene) -> Figure:
        beside = side.base(scene)
        if not scene.result.axes:
            return Figure([beside] if beside else [], caption=scene.result.caption(scene))
        figure = figures.whole_space(scene)
        return (
            replace(figure, plots=[*figure.plots, replace(beside, column=1)], widths=(1.35, 1))
            if beside
            else figure
        )

    def ours(pointer: Pointer) -> bool:
        return pointer.plot in (PLANE, PIECES)

    return Chart(
        name,
        title,
        base,
        overlay=lambda scene, figure: side.overlay(
            scene, figures.with_cursor(scene, figure) if scene.result.axes else figure
        ),
        hover=lambda scene, pointer: (_hover if ours(pointer) else side.hover)(scene, pointer),
        click=lambda scene, pointer: (_move if ours(pointer) else side.click)(scene, pointer),
        grab=lambda scene, pointer: (_grab if ours(pointer) else side.grab)(scene, pointer),
        delete=side.delete,
        steps=side.steps,
        hint="Click or drag to move the cursor. Shift-drag pans.",
        when=when,
    )


SLICE: Chart[Any, Any, Any] = Chart(
    "slice",
    "Slice",
    figures.sliced,
    overlay=figures.with_slice_cursor,
    hover=_hover,
    click=_move,
    grab=_grab,
    hint="Drag a line across the plane, then the cursor along it. Shift-drag pans.",
    when=lambda space: space.is_plane and space.partition.finished,
)
