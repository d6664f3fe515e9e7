"""The compiled loops of projected online gradient descent: x ← Π(x − η·g).

A call handles a few million numbers in a few milliseconds, so none needs to be resumable.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.compiling import kernel
from engine.online.choices import LossKind
from engine.online.domains import Domain

_LINEAR, _L1, _QUADRATIC = range(3)
_CODES: dict[LossKind, int] = {"linear": _LINEAR, "l1": _L1, "quadratic": _QUADRATIC}


def project(domain: Domain, point: ArrayLike) -> Floats:
    """Return the domain's nearest point."""
    x, y = np.asarray(point, np.float64)
    return np.array(_project(domain.corners, x, y))


def descend_in_plane(
    domain: Domain, kind: LossKind, data: Floats, start: ArrayLike, step: float
) -> tuple[Floats, Floats]:
    """Return the T + 1 iterates and T gradients. A row of `data` is a linear loss's gradient, or a target."""
    points, gradients = np.empty((len(data) + 1, 2)), np.empty((len(data), 2))
    points[0] = project(domain, start)
    _fill_iterates(domain.corners, _CODES[kind], np.ascontiguousarray(data), float(step), points, gradients)
    return points, gradients


@kernel
def _project(corners: Floats, x: float, y: float) -> tuple[float, float]:
    """Project onto an anticlockwise polygon, or onto the unit disc if there are no corners."""
    if len(corners) == 0:
        length = max(math.sqrt(x * x + y * y), 1.0)
        return x / length, y / length
    nearest_x, nearest_y, least = x, y, math.inf
    for corner in range(len(corners)):
        from_x, from_y = corners[corner - 1, 0], corners[corner - 1, 1]
        dx, dy = corners[corner, 0] - from_x, corners[corner, 1] - from_y
        # The nearest point of an outside point lies on an edge that faces it.
        if dx * (y - from_y) < dy * (x - from_x):
            along = ((x - from_x) * dx + (y - from_y) * dy) / (dx * dx + dy * dy)
            along = min(max(along, 0.0), 1.0)
            foot_x, foot_y = from_x + along * dx, from_y + along * dy
            squared = (x - foot_x) * (x - foot_x) + (y - foot_y) * (y - foot_y)
            if squared < least:
                nearest_x, nearest_y, least = foot_x, foot_y, squared
    return nearest_x, nearest_y


@kernel
def _fill_iterates(
    corners: Floats, kind: int, data: Floats, step: float, points: Floats, gradients: Floats
) -> None:
    """Fill `points` from its first row on, and `gradients`."""
    for t in range(len(data)):
        for axis in range(2):
            offset = points[t, axis] - data[t, axis]
            if kind == _LINEAR:
                gradients[t, axis] = data[t, axis]
            elif kind == _L1:
                gradients[t, axis] = (offset > 0) - (offset < 0)
            else:
                gradients[t, axis] = offset
        points[t + 1, 0], points[t + 1, 1] = _project(
            corners, points[t, 0] - step * gradients[t, 0], points[t, 1] - step * gradients[t, 1]
        )


@kernel
def descend_in_box(
    starts: Ints,
    places: Ints,
    targets: Floats,
    radius: float,
    step: float,
    point: Floats,
    played: Floats,
    losses: Floats,
) -> None:
    """Run the ℓ1 descent from `point`, which is changed in place, and fill `played` and `losses`.

    Round t has the entries `starts[t]:starts[t + 1]`, each with its coordinate in `places` and its target.
    """
    for t in range(len(losses)):
        loss = 0.0
        for entry in range(starts[t], starts[t + 1]):
            played[entry] = current = point[places[entry]]
            offset = current - targets[entry]
            loss += abs(offset)
            moved = current - (math.copysign(step, offset) if offset != 0 else 0.0)
            point[places[entry]] = max(min(moved, radius), -radius)
        losses[t] = loss
