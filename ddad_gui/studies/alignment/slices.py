"""The view in one dimension: the edit model's ratio, or a slice along a line across the plane."""

import math
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Polygons, rectangles, segments
from ddad_gui.figure.model import Figure, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.figure.words import number
from ddad_gui.studies.alignment import plane, wording
from ddad_gui.studies.alignment.result import PairScene
from ddad_gui.studies.alignment.selection import chosen_point, select_region
from ddad_gui.studies.alignment.settings import ALIGN
from ddad_gui.studies.partition.region_map import slice_layers
from ddad_gui.studies.partition.step_plot import StepPlot
from ddad_gui.studies.partition.wording import size_text
from ddad_gui.studies.study import Drag
from ddad_gui.workspace.state import Edit
from engine.alignment import Alignment, ExactPiece, regions
from engine.alignment.scoring import Problem, exact
from engine.partition.family import Axis, Partition, Point

STEPS = "slice"


@dataclass(frozen=True, eq=False)
class Slice:
    steps: StepPlot
    ends: tuple[Point, Point] | None
    """None for the edit model's ratio."""
    along: int
    """The axis of the plane whose values label the slice."""

    def point_at(self, place: float) -> Point:
        assert self.ends
        start, end = self.ends
        share = (place - start[self.along]) / (end[self.along] - start[self.along])
        return tuple(round(one + share * (other - one), 9) for one, other in zip(start, end, strict=True))

    def place_of(self, point: Point) -> float | None:
        """Where a point of the plane is on the slice, if it is on it."""
        if self.ends is None:
            return point[1] / point[0] if point[0] else None
        on_it = math.dist(self.point_at(point[self.along]), point) < 1e-6
        return point[self.along] if on_it else None


def _along(scene: PairScene, start: Point, end: Point) -> int:
    """The x axis labels a slice, unless the line is nearly upright."""
    axes = scene.result.family.axes
    across, up = (abs(b - a) / (axis.high - axis.low) for a, b, axis in zip(start, end, axes, strict=True))
    return int(up > 5 * across)


def _ends(scene: PairScene) -> tuple[Point, Point] | None:
    """The user's line. Without one, the edit model has its ratio, and the other a level line."""
    result, line = scene.result, scene.view.line
    if line and (start := result.map.clamp(line[:2])) != (end := result.map.clamp(line[2:])):
        along = _along(scene, start, end)
        return (start, end) if start[along] < end[along] else (end, start)
    if result.scoring.model == "edit":
        return None
    across, level = result.family.axes[0], result.map.clamp(next(iter(result.family.defaults.values())))[1]
    return (across.low, level), (across.high, level)


def _pieces(scene: PairScene, ends: tuple[Point, Point] | None, along: int) -> Partition[Alignment]:
    result = scene.result
    if ends is None:
        return regions.ratios(result.map.partition)
    start, end = ends
    problem = Problem.of(result.pair, result.scoring)
    found = regions.line(problem, result.scoring, start, end, scene.work.wrapping(None))
    low, length = exact(start[along]), exact(end[along]) - exact(start[along])
    pieces = []
    for piece in cast(tuple[ExactPiece, ...], found.pieces):
        first, last = (low + length * (share or 0) for share in piece.ends)
        pieces.append(ExactPiece(float(first), float(last), piece.outcome, ends=(first, last)))
    axis = Axis(f"{result.family.axes[along].name}, along the slice", start[along], end[along])
    return replace(found, axes=(axis,), pieces=tuple(pieces))


def sliced(scene: PairScene) -> Slice:
    ends, name = _ends(scene), wording.shown_measure(scene)

    def cut() -> Slice:
        along = _along(scene, *ends) if ends else 0
        # Kept apart from the measure, so that another colour aligns nothing again.
        partition = scene.memo((_pieces, ends), lambda: _pieces(scene, ends, along))
        values = [wording.measures(scene.result, piece.outcome)[name] for piece in partition.pieces]
        return Slice(StepPlot.of(partition, values), ends, along)

    return scene.memo((Slice, ends, name), cut)


def base(scene: PairScene) -> Figure:
    cut, label = sliced(scene), wording.MEASURES[wording.shown_measure(scene)]
    steps, scale = cut.steps, replace(plane.colour_scale(scene), label="")
    # The map is the same object for every line, so that a drag does not draw it again.
    regions_plot = scene.memo(
        (base, label), lambda: plane.map_plot(scene, scale, title=f"Regions, by {label}")
    )
    # Bars in the map's colours are its key, in place of a colour bar.
    low, high = min(scale.span[0], float(steps.values.min())), max(scale.span[1], float(steps.values.max()))
    room = (high - low) / 20
    floor = max(low - room, 0) if low >= 0 else low - room
    bars = rectangles(steps.lows, floor, np.minimum(steps.highs, steps.shown[1]), steps.values)
    seams = segments(steps.lows[1:], floor, steps.lows[1:], np.minimum(steps.values[1:], steps.values[:-1]))
    under: dict[str, Mark] = {
        "bars": Polygons(bars, values=steps.values, scale=scale),
        "seams": Line(*seams, Role.BLACK, width=1, opacity=0.35),
    }
    steps_plot = steps.plot(
        STEPS, label, under=under, column=1, title="The slice" if cut.ends else "The ratio"
    )
    heights = replace(steps_plot.y, range=(floor - room / 4, high + room), integer=scale.integer)
    figure = Figure([regions_plot, replace(steps_plot, y=heights)], caption=scene.result.setup)
    size = size_text(steps.partition)
    if len(steps.values) > 1:
        size += ", each with an optimal alignment of its own"
    if cut.ends is None:
        return replace(figure, headline=f"Only the ratio ρ₂/ρ₁ matters. It has {size}.")
    start, end = (f"({number(x, 6)}, {number(y, 6)})" for x, y in cut.ends)
    headline = f"The line from {start} to {end} has {size}."
    return replace(figure.over(plane.MAP, slice_layers(*cut.ends)), headline=headline)


def overlay(scene: PairScene, figure: Figure) -> Figure:
    cut, figure = sliced(scene), plane.overlay(scene, figure)
    place = cut.place_of(chosen_point(scene))
    low, high = cut.steps.shown
    return (
        figure.over(STEPS, cut.steps.cursor(place)) if place is not None and low <= place <= high else figure
    )


def hover(scene: PairScene, pointer: Pointer) -> str | None:
    if pointer.plot == plane.MAP:
        return plane.hover(scene, pointer)
    steps = sliced(scene).steps
    index = steps.piece_at(pointer.x)
    if index is None:
        return None
    piece = cast(ExactPiece, steps.partition.pieces[index])
    low, high = map(wording.fraction_text, piece.ends)
    return f"from {low} to {high}\n{wording.features_text(scene.result, piece.outcome)}"


def click(scene: PairScene, pointer: Pointer) -> Edit | None:
    if pointer.plot == plane.MAP:
        return plane.click(scene, pointer)
    cut = sliced(scene)
    place = pointer.rounded(pixels=3)[0]
    index = cut.steps.piece_at(place)
    if index is None:
        return None
    if cut.ends:
        return scene.set_view(point=cut.point_at(place))
    outcomes = [region.outcome for region in scene.result.regions]
    reach = 0.8 / max(1 / scene.result.family.axes[0].high, place / scene.result.family.axes[1].high)
    return select_region(
        scene, outcomes.index(cut.steps.partition.pieces[index].outcome), (reach, reach * place)
    )


def grab(scene: PairScene, pointer: Pointer) -> Drag | None:
    """Shift and drag across the map draws a line."""
    if pointer.plot != plane.MAP or not pointer.shift:
        return None

    def place(at: Pointer) -> Point:
        return scene.result.map.clamp(at.rounded(pixels=3))

    def drag(to: Pointer) -> Edit:
        line = (*place(pointer), *place(to))
        return lambda workspace: workspace.with_view(ALIGN, line=line).showing(ALIGN, "slice")

    return drag
