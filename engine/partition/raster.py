"""Cells as an image."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.partition.family import Axis
from engine.partition.geometry import Cells, box, to_unit
from engine.partition.kernels import add_edges
from engine.work import INLINE, Work

_EDGES_AT_ONCE = 50_000

_CENTRE = 0.5 + np.array([np.sqrt(2), np.e]) * 1e-5
"""Where a pixel is read. Boundaries often pass through the true centre, and rounding would then decide."""


def rasterise(
    cells: Cells,
    values: Floats,
    shape: tuple[int, int],
    window: Sequence[Axis] | None = None,
    work: Work = INLINE,
) -> Floats:
    """At each pixel's centre, the sum of the values of the cells there. Row 0 is the lowest.

    The image of `shape` (rows, columns) covers `window`, or else the cells' whole box.
    """
    low, high = to_unit(box(window or cells.axes)[[0, 2]], cells.axes)
    scale = shape[::-1] / (high - low)
    edge_values = np.repeat(values.astype(np.float64), np.diff(cells.starts))
    changes = np.zeros(shape)
    for first in range(0, len(edge_values), _EDGES_AT_ONCE):
        work.check()
        part = slice(first, first + _EDGES_AT_ONCE)
        corners, ends = ((points[part] - low) * scale - _CENTRE for points in (cells.corners, cells.ends))
        add_edges(corners, ends, edge_values[part], changes)
    return changes.cumsum(axis=1)
