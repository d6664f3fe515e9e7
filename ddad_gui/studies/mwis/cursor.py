"""Where the user is looking: the cursor, the slice, and the runs there."""

from dataclasses import dataclass

import numpy as np

from ddad_gui.figure.model import Pointer, to_pixel
from ddad_gui.studies.mwis.result import Explored, MwisScene
from ddad_gui.studies.partition.step_plot import StepPlot
from ddad_gui.workspace.state import Edit
from engine.mwis.explain import Run, Swap, swaps
from engine.mwis.family import CLASSICAL_RULES
from engine.mwis.rule import ALPHA_AXIS, LARGEST_PARAMETER, Line, check_parameter
from engine.mwis.sweep import sweep
from engine.partition.geometry import area, clamped, inner_point
from engine.partition.steps import finite_end
from engine.partition.tuning import short_decimals

Place = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Track:
    """The pieces along a line: the α axis, or the slice of a plane."""

    line: Line
    steps: StepPlot

    @property
    def name(self) -> str:
        return self.steps.partition.axes[0].name

    @property
    def ends(self) -> tuple[float, float]:
        axis = self.steps.partition.axes[0]
        return axis.low, axis.high

    @property
    def breakpoints(self) -> list[float]:
        steps = self.steps
        meets = steps.lows[1:][steps.lows[1:] == steps.highs[:-1]]
        return sorted(set(meets.tolist())) if steps.partition.exact else []

    def inside(self, piece: int) -> float:
        """A short number in a piece, or the piece itself if it is a point."""
        low = float(self.steps.lows[piece])
        high = finite_end(low, float(self.steps.highs[piece]))
        return next(short_decimals(((low + high) / 2,), ((high - low) / 2,)), (low,))[0]

    @property
    def best(self) -> int:
        """The heaviest piece, and of several the longest."""
        return int(np.lexsort((self.steps.highs - self.steps.lows, self.steps.values))[-1])


def slice_ends(scene: MwisScene) -> tuple[Place, Place]:
    """The user's line, or else the one from GWMIN2 to GWMIN, or else the box's diagonal."""
    across, up = scene.result.partition.axes
    if given := scene.view.slice:
        start, end = _clamp(scene.result, given[:2]), _clamp(scene.result, given[2:])
        if start != end:
            return start, end
    usual = CLASSICAL_RULES["GWMIN2"], CLASSICAL_RULES["GWMIN"]
    if all(_clamp(scene.result, end) == end for end in usual):
        return usual
    return (across.low, up.low), (across.high, up.high)


def _clamp(result: Explored, place: Place) -> Place:
    axes = result.partition.axes
    inside = clamped(axes, place[: len(axes)])
    return min(inside[0], LARGEST_PARAMETER), inside[1] if result.is_plane else 0.0


def track(scene: MwisScene) -> Track:
    result = scene.result
    if not result.is_plane:
        return Track(ALPHA_AXIS, result.steps)
    ends = slice_ends(scene)

    def sliced() -> Track:
        line = Line.through(*ends)
        low, high = sorted(end[line.axis] for end in ends)
        partition = sweep(result.graph, low, high, line, scene.work.wrapping(None))
        return Track(line, StepPlot.of(partition, [result.value(each.outcome) for each in partition.pieces]))

    return scene.memo(("slice", ends), sliced)


def inside_region(result: Explored, region: int) -> Place:
    cell = max(result.partition.regions[region].cells, key=area)
    middle = inner_point(cell)
    for point in short_decimals(tuple(middle.tolist()), tuple((np.ptp(cell, axis=0) / 2).tolist())):
        cells, depths = result.regions.cells.holding(point)
        if len(cells) == 1 and depths[0] > 0 and result.regions.cells.owners[cells[0]] == region:
            return point[0], point[1]
    return float(middle[0]), float(middle[1])


def best_place(scene: MwisScene) -> Place:
    def find() -> Place:
        if scene.result.is_plane:
            return inside_region(scene.result, int(np.argmax(scene.result.values)))
        return track(scene).inside(track(scene).best), 0.0

    return scene.memo("best place", find)


def on_track(scene: MwisScene) -> float | None:
    """The cursor's position on the track, if it is on it."""
    result, view = scene.result, scene.view
    if scene.settings.at:
        return None
    if not result.is_plane:
        return _clamp(result, view.cursor or best_place(scene))[0]
    if view.along is not None:
        low, high = track(scene).ends
        return min(max(view.along, low), high)
    return track(scene).inside(track(scene).best) if scene.chart == "slice" else None


def run_at_cursor(scene: MwisScene) -> Run:
    """Always by running the rule, since on a boundary the set can differ from those beside it."""
    t = on_track(scene)
    if t is None:
        t, beta = scene.settings.at or _clamp(scene.result, scene.view.cursor or best_place(scene))
        check_parameter("α", t)
        check_parameter("β", beta)
        line = Line.at_beta(beta)
    else:
        line = track(scene).line
    return run_on(scene, line, t)


def run_on(scene: MwisScene, line: Line, t: float) -> Run:
    return scene.memo(("run", line, t), lambda: Run.of(scene.result.graph, line, t, work=scene.work))


def swaps_at(scene: MwisScene, t: float | None) -> list[Swap]:
    if t is None or t not in (on := track(scene)).breakpoints:
        return []
    return scene.memo(
        ("swaps", on.line, on.ends, t), lambda: swaps(scene.result.graph, on.line, t, on.ends, scene.work)
    )


def move_to(scene: MwisScene, place: Place) -> Edit:
    return scene.set_view(cursor=place, along=None, step=-1)


def move_along(scene: MwisScene, t: float) -> Edit:
    return scene.set_view(along=t, step=-1) if scene.result.is_plane else move_to(scene, (t, 0.0))


def pointed_place(scene: MwisScene, pointer: Pointer) -> Place:
    """A point of the plane with no more digits than a pixel has, or a classical rule close by."""
    rules = list(CLASSICAL_RULES.values())
    near = pointer.nearest([alpha for alpha, _ in rules], [beta for _, beta in rules], within=6)
    rounded = pointer.rounded()
    return _clamp(scene.result, rounded if near is None else rules[near])


def pointed_position(scene: MwisScene, pointer: Pointer) -> float:
    """The same on the track, where breakpoints attract the pointer too."""
    on = track(scene)
    if not scene.result.is_plane and on.ends[0] <= 1 <= on.ends[1] and pointer.distances(1.0)[0] <= 2:
        return 1.0
    snapped = on.steps.snap(pointer)
    return (
        min(max(to_pixel(snapped, pointer.pixel[0]), on.ends[0]), on.ends[1])
        if snapped == pointer.x
        else snapped
    )
