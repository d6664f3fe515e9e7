"""The run as seen in a plane: two duals, or two principal components."""

from dataclasses import dataclass

import numpy as np

from ddad_gui.figure.marks import Arrows, Line, Mark, Points, Text, rectangles
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online import drawing
from ddad_gui.studies.online.ogd.result import OgdResult, OgdScene
from engine.arrays import Floats
from engine.online import components
from engine.online.losses import Manhattan
from engine.words import number, shortened

_LONGEST_NAME = 24
_LEAST_SHARE = 0.3
_MOST_COMPONENT_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Plane:
    labels: tuple[str, str]
    chosen: tuple[int, int] | None
    """The two duals, unless the axes are components."""
    iterates: Floats
    targets: Floats
    best: Floats
    box: Floats


def chosen_duals(scene: OgdScene) -> tuple[int, int]:
    """By default the row's and the column's dual that occur often and have furthest to go."""
    result, view = scene.result, scene.view
    counts = result.history.targets.counts
    rows, sizes = len(result.history.layout.row_duals), np.abs(result.best) * counts / counts.max()
    defaults = int(sizes[:rows].argmax()), rows + int(sizes[rows:].argmax())
    across, up = (
        default if asked is None else min(asked, result.duals - 1)
        for asked, default in zip((view.across, view.up), defaults, strict=True)
    )
    return across, up if up != across else (across + 1) % result.duals


def two_duals(scene: OgdScene) -> Plane:
    chosen = chosen_duals(scene)
    return scene.memo((Plane, chosen), lambda: _two_duals(scene.result, chosen))


def plane_of(scene: OgdScene) -> Plane:
    if scene.view.plane == "duals":
        return two_duals(scene)
    return scene.memo(Plane, lambda: _components(scene.result))


def _two_duals(result: OgdResult, chosen: tuple[int, int]) -> Plane:
    def label(dual: int) -> str:
        name = result.history.dual_name(dual)
        short = shortened(name, _LONGEST_NAME)
        return f"y{drawing.subscript(dual)}: dual of {short}"

    radius, pair = result.learner.radius, np.array(chosen)
    [box] = rectangles(-radius, -radius, radius, radius)
    iterates, targets = result.descent.iterates(pair), result.history.targets.table(pair)
    labels = label(chosen[0]), label(chosen[1])
    return Plane(labels, chosen, iterates, targets, result.best[pair], box)


def _components(result: OgdResult) -> Plane:
    """Of very many duals, only those that occur most often take part."""
    series = result.history.targets
    most = max(_MOST_COMPONENT_CELLS, len(series.values)) // len(series)
    duals = np.sort(np.argsort(-series.counts, kind="stable")[:most])
    table, best = series.table(duals), result.best[duals]
    points = np.vstack([result.descent.iterates(duals), np.where(np.isnan(table), best, table)])
    axes = components.principal_axes(points)
    seen = points @ axes
    first, second = (
        f"{share:.0%} of variance" for share in seen.var(axis=0) / (points.var(axis=0).sum() or 1)
    )
    iterates, seen_targets = np.split(seen, [len(series) + 1])
    box = components.box_shadow(axes, result.learner.radius)
    labels = f"Component 1, {first}", f"Component 2, {second}"
    return Plane(labels, None, iterates, seen_targets, best @ axes, box)


def covering(plane: Plane, extent: str) -> tuple[Floats, float]:
    """The middle and half the side of the square in view."""
    points = np.vstack([plane.iterates, plane.targets])
    spread = (np.nanmax(points, axis=0) - np.nanmin(points, axis=0)).max()
    if extent == "box" or (extent == "auto" and spread > _LEAST_SHARE * np.ptp(plane.box, axis=0).max()):
        points = np.vstack([points, plane.box])
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    return (low + high) / 2, 0.54 * float((high - low).max())


def _crosses(outline: Floats, view: Floats) -> bool:
    """Whether some corner of the view lies outside an anticlockwise outline."""
    (across, up), (x, y) = (
        drawing.xy(np.roll(outline, -1, axis=0) - outline),
        drawing.xy(view[:, None] - outline),
    )
    return bool((across * y <= up * x).any())


def base(plane: Plane, middle: Floats, half: float) -> Plot:
    half = half or 1.0
    x, y = (
        PlotAxis(label, (at - half, at + half))
        for label, at in zip(plane.labels, middle.tolist(), strict=True)
    )
    present = plane.targets[~np.isnan(plane.targets.sum(axis=1))]
    seen = _crosses(plane.box, rectangles(*drawing.xy(middle - half), *drawing.xy(middle + half))[0])
    corner = plane.box[np.argmax(plane.box[:, 1] - plane.box[:, 0])]
    # Where its corner is in view, the box is named there.
    label = "" if np.abs(corner - middle).max() < half else "Box" if seen else "Box, out of view"
    layers: dict[str, Mark] = {
        "box": Line(*drawing.loops([plane.box]), Role.INK, width=1.4, label=label),
        "box name": Text(*drawing.xy(corner), ["Box"], anchor=(0, 1), offset=(6, -4), size=11),
        "targets": Points(
            *drawing.xy(present), Role.SELECTED, size=3.5, opacity=0.3, label="Other rounds' y*"
        ),
        "path": drawing.whole_path(plane.iterates[:-1]),
    }
    return Plot("plane", layers, x, y, equal_aspect=True, grid=False)


def with_round(figure: Figure, plane: Plane, index: int) -> Figure:
    target, iterate = plane.targets[index], plane.iterates[index]
    layers: dict[str, Mark] = {}
    title = f"Round {number(index + 1)}"
    if plane.chosen and not np.isnan(target).any():
        layers |= drawing.contours(Manhattan(plane.targets), index, figure.plot("plane").home)
        title += ", with its loss as contours"
    layers |= {
        "trail": drawing.trail(plane.iterates, index),
        "move": Arrows(*drawing.xy(iterate), *drawing.xy(plane.iterates[index + 1]), Role.PRIMARY),
        "target": drawing.point(target, Role.SELECTED, symbol="diamond", label="Optimal duals y*"),
        "iterate": drawing.point(iterate, Role.PRIMARY, size=10, label="OGD's prediction y"),
        "best": drawing.point(plane.best, Role.INK, symbol="star", size=15, label="Best in hindsight"),
    }
    if np.isnan(target).any():
        del layers["target"]
    return drawing.titled(figure.over("plane", layers), "plane", title)


def round_near(plane: Plane, pointer: Pointer) -> tuple[str, int, Floats] | None:
    """What lies under the pointer, its round and its place."""
    points = np.vstack([plane.iterates[:-1], plane.targets])
    found = pointer.nearest(*points.T)
    if found is None:
        return None
    kind, index = divmod(found, len(plane.targets))
    return ("Prediction", "Optimal duals")[kind], index, points[found]


def describe(plane: Plane, pointer: Pointer) -> str | None:
    named = [("Best in hindsight", plane.best)]
    if near := round_near(plane, pointer):
        named.append((f"{near[0]} of round {number(near[1] + 1)}", near[2]))
    for name, (x, y) in named:
        if pointer.nearest(x, y) is not None:
            return f"{name}: ({number(x)}, {number(y)})"
    return None
