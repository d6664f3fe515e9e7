"""Drawing points, paths and losses in a plane, for both studies of online gradient descent."""

from collections.abc import Iterable

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Polygons, rectangles
from ddad_gui.figure.theme import Role
from ddad_gui.workspace.state import Box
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


def three_digits(value: float) -> float:
    """Round to three significant digits."""
    return float(f"{value:.3g}")
