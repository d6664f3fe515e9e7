"""The loops of projected online gradient descent: x ← Π(x − η·g).

A call handles a few million numbers in a few milliseconds, so none needs to be resumable.
"""

import math

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.online.domains import Domain
from engine.online.names import LossKind

_LINEAR, _L1, _QUADRATIC = range(3)
_CODES: dict[LossKind, int] = {"linear": _LINEAR, "l1": _L1, "quadratic": _QUADRATIC}


def project(domain: Domain, point: ArrayLike) -> Floats:
    """The domain's nearest point."""
    x, y = np.asarray(point, np.float64)
    return np.array(_project(domain.corners, x, y))


def in_plane(
    domain: Domain, kind: LossKind, data: Floats, start: ArrayLike, step: float
) -> tuple[Floats, Floats]:
    """The T + 1 iterates and the T gradients. A row of `data` is a linear loss's gradient, or a target."""
    points, gradients = np.empty((len(data) + 1, 2)), np.empty((len(data), 2))
    points[0] = project(domain, start)
    _in_plane(domain.corners, _CODES[kind], np.ascontiguousarray(data), float(step), points, gradients)
    return points, gradients


def in_box(targets: Floats, radius: float, start: float, step: float) -> tuple[Floats, Floats]:
    """The T + 1 iterates in [−radius, radius]ⁿ and their T ℓ1 losses. A NaN target is ignored."""
    iterates, losses = np.empty((len(targets) + 1, targets.shape[1])), np.empty(len(targets))
    iterates[0] = start
    _in_box(np.ascontiguousarray(targets), float(radius), float(step), iterates, losses)
    return iterates, losses


@njit(nogil=True, cache=True)
def _project(corners: Floats, x: float, y: float) -> tuple[float, float]:
    """Onto an anticlockwise polygon, or onto the unit disc if there are no corners."""
    if len(corners) == 0:
        length = max(math.sqrt(x * x + y * y), 1.0)
        return x / length, y / length
    nearest_x, nearest_y, least = x, y, math.inf
    for corner in range(len(corners)):
        from_x, from_y = corners[corner - 1, 0], corners[corner - 1, 1]
        across, up = corners[corner, 0] - from_x, corners[corner, 1] - from_y
        # The nearest point of an outside point lies on an edge that faces it.
        if across * (y - from_y) < up * (x - from_x):
            along = ((x - from_x) * across + (y - from_y) * up) / (across * across + up * up)
            along = min(max(along, 0.0), 1.0)
            foot_x, foot_y = from_x + along * across, from_y + along * up
            squared = (x - foot_x) * (x - foot_x) + (y - foot_y) * (y - foot_y)
            if squared < least:
                nearest_x, nearest_y, least = foot_x, foot_y, squared
    return nearest_x, nearest_y


@njit(nogil=True, cache=True)
def _in_plane(
    corners: Floats, kind: int, data: Floats, step: float, points: Floats, gradients: Floats
) -> None:
    for now in range(len(data)):
        for axis in range(2):
            offset = points[now, axis] - data[now, axis]
            if kind == _LINEAR:
                gradients[now, axis] = data[now, axis]
            elif kind == _L1:
                gradients[now, axis] = (offset > 0) - (offset < 0)
            else:
                gradients[now, axis] = offset
        points[now + 1, 0], points[now + 1, 1] = _project(
            corners, points[now, 0] - step * gradients[now, 0], points[now, 1] - step * gradients[now, 1]
        )


@njit(nogil=True, cache=True, fastmath={"reassoc"})
def _in_box(targets: Floats, radius: float, step: float, iterates: Floats, losses: Floats) -> None:
    """The inner loop has no branch, so that it vectorises."""
    for now in range(len(targets)):
        target, current, following = targets[now], iterates[now], iterates[now + 1]
        loss = 0.0
        for dual in range(len(target)):
            offset = current[dual] - target[dual]
            offset = 0.0 if np.isnan(offset) else offset
            loss += abs(offset)
            moved = current[dual] - (math.copysign(step, offset) if offset != 0 else 0.0)
            moved = radius if moved > radius else moved
            following[dual] = -radius if moved < -radius else moved
        losses[now] = loss
