"""Marks and gestures that the panel's figures share."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Polygons, rectangles
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.study import AnyScene, Drag
from ddad_gui.workspace.state import Box, Edit
from engine.arrays import Floats
from engine.online.losses import Losses

NEGATIVE_REGRET = "The regret is negative because OGD follows the losses as they move. No fixed point can."

_MOST_PATH_POINTS = 1500
_CONTOUR_COUNT = 12


def xy(points: Floats) -> tuple[Floats, Floats]:
    """Return the x and the y of one point, or of an array with a row for each point."""
    return points[..., 0], points[..., 1]


def outlines(shapes: Iterable[Floats]) -> tuple[Floats, Floats]:
    """Return the x and y of a Line that goes round each of some polygons."""
    closed = [np.vstack([shape, shape[:1], [np.nan, np.nan]]) for shape in shapes]
    return xy(np.concatenate([np.empty((0, 2)), *closed]))


def contours(losses: Losses, index: int, view: Box) -> dict[str, Mark]:
    """Draw the contours of one round's loss across a view. The shade deepens as the loss falls."""
    loss, (left, right, bottom, top) = losses.only(index), view
    values = loss.at(rectangles(left, bottom, right, top)[0])
    low = values.min() if losses.kind == "linear" else 0.0
    levels = np.linspace(low, values.max(), _CONTOUR_COUNT + 2)[1:-1]
    shapes = [loss.sublevel_set(0, level) for level in levels.tolist()]
    return {
        "shade": Polygons(shapes, Role.MUTED, opacity=0.014),
        "contours": Line(*outlines(shapes), Role.MUTED, width=1, opacity=0.3),
    }


def thinned(points: Floats) -> Floats:
    """Return a short path whole. Of a long one, return its early points and an even sample of the rest."""
    if len(points) <= _MOST_PATH_POINTS:
        return points
    early = np.geomspace(1, len(points), _MOST_PATH_POINTS // 2) - 1
    even = np.linspace(0, len(points) - 1, _MOST_PATH_POINTS // 2)
    return points.take(np.unique(np.rint(np.append(early, even)).astype(int)), axis=0)


def dot(place: Floats | tuple[float, float], colour: Role, **style: Any) -> Points:
    """Draw one point, with a rim that sets it off from the marks beneath."""
    return Points(*xy(np.asarray(place, float)), colour, **{"outline": Role.PAPER, "size": 11, **style})


def bound_line(x: Any, y: Any, label: str = "Bound") -> Line:
    """Draw a bound, in the dashed style that all of the panel's bounds have."""
    return Line(x, y, Role.INK, width=1.6, dash="dashed", label=label)


def regret_plot(layers: dict[str, Mark], rounds: int, low: float, high: float, label: str = "Regret") -> Plot:
    """Return the plot of regret against the round that stands at the right of a timeline figure."""
    x = PlotAxis("Round t", (0, rounds * 1.02), integer=True)
    return Plot("regret", layers, x, PlotAxis(label, padded(low, high)), column=1)


def padded(low: float, high: float) -> tuple[float, float]:
    """Widen a range a little on both sides."""
    margin = (high - low) * 0.06 or 1.0
    return low - margin, high + margin


def with_title(figure: Figure, key: str, title: str) -> Figure:
    """Return the figure with a new title on one of its plots."""
    return figure.replacing(replace(figure.plot(key), title=title))


def round_at(pointer: Pointer, rounds: int) -> int:
    """Return the round under the pointer in the plot of regret, counting from 0."""
    return min(max(round(pointer.x) - 1, 0), rounds - 1)


def seek(scene: AnyScene, pointer: Pointer) -> Edit | None:
    """Move the timeline to the round under the pointer, if that is in the plot of regret."""
    return scene.set_step(round_at(pointer, scene.result.rounds)) if pointer.plot == "regret" else None


def scrub(scene: AnyScene, pointer: Pointer) -> Drag | None:
    """Let a drag along the plot of regret move the timeline. With Shift it pans instead."""
    if pointer.plot != "regret" or pointer.shift:
        return None
    return lambda moved: scene.set_step(round_at(moved, scene.result.rounds))


def three_digits(value: float) -> float:
    """Round to three significant digits."""
    return float(f"{value:.3g}")
