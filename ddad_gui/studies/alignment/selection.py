"""The point that the user chose, and the alignment there."""

from dataclasses import dataclass
from itertools import pairwise

from ddad_gui.studies.alignment.result import PairScene
from ddad_gui.workspace.state import Edit
from engine.alignment import Alignment, ExactRegion
from engine.alignment.scoring import exact
from engine.alignment.table import CoOptimals, co_optimals
from engine.partition.family import Point


@dataclass(frozen=True, eq=False)
class Selection:
    point: Point
    alignment: Alignment
    region: int | None
    """The region that has this alignment. On a boundary, the tie rule may pick one that has none."""
    inside: bool
    """Whether the point is strictly inside that region."""


def chosen_point(scene: PairScene) -> Point:
    """Always within the box, unless it is the one point that was asked for."""
    result = scene.result
    return scene.settings.at or result.map.clamp(
        scene.view.point or next(iter(result.family.defaults.values()))
    )


def selected(scene: PairScene) -> Selection:
    """On a boundary this runs the algorithm, so call it on a worker."""
    result, point = scene.result, chosen_point(scene)

    def select() -> Selection:
        near = result.plane.region_at(point) if result.plane else None
        if near is not None and (holds(result.regions[near], point) or not result.finished):
            return Selection(point, result.regions[near].outcome, near, inside=True)
        alignment = result.family.run(result.pair, point, scene.work)
        owners = (index for index, region in enumerate(result.regions) if region.outcome == alignment)
        return Selection(point, alignment, next(owners, None), inside=False)

    return scene.memo((Selection, point), select)


def rivals(scene: PairScene) -> CoOptimals:
    result, point = scene.result, chosen_point(scene)
    return scene.memo(
        (CoOptimals, point), lambda: co_optimals(result.pair, result.scoring, point, scene.work)
    )


def holds(region: ExactRegion, point: Point) -> bool:
    """Whether the point is strictly inside, in exact arithmetic."""
    x, y = map(exact, point)
    around = [(corner_x - x, corner_y - y) for corner_x, corner_y in region.corners]
    return all(a * d > b * c for (a, b), (c, d) in pairwise([*around, around[0]]))


def select_region(scene: PairScene, index: int, near: Point | None = None) -> Edit:
    """Select a short decimal strictly inside a region: by `near` if possible, else by its middle."""
    region = scene.result.regions[index]
    spans = [axis.high - axis.low for axis in scene.result.family.axes]
    for target in filter(None, (near, tuple(region.cells[0].mean(axis=0).tolist()))):
        for digits in range(14):
            point = tuple(round(value, digits) + 0.0 for value in target)
            offsets = zip(point, target, spans, strict=True)
            close = target is not near or all(abs(new - old) < span / 250 for new, old, span in offsets)
            if close and holds(region, point):
                return scene.set_view(point=point)
    return scene.set_view(point=tuple(map(float, region.interior)))
