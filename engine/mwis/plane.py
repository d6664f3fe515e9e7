"""The exact regions of the rule in the (α, β) plane, within a budget."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial

import numpy as np

from engine.arrays import Floats
from engine.instances import Graph
from engine.mwis import plane_kernels
from engine.mwis.line_kernels import Adjacency
from engine.mwis.plane_kernels import MOST_CORNERS, Tiling
from engine.mwis.rule import IndependentSet, kernel_arrays, run_to_end
from engine.partition.geometry import UNIT_SQUARE
from engine.partition.pieces import Partition, Region
from engine.partition.slices import Slice
from engine.partition.space import from_unit
from engine.work import Work

BUDGET = 500_000_000
"""Steps, each about one visit to a vertex or a cell. Counting them gives one answer on every machine."""
MOST_CELLS = 100_000

_THIN = 1e-13
"""The share of the largest coordinate within which a corner counts as lying on a line."""
_LONG = 75_000_000
_HOPELESS = 30
"""The search stops early if, at its pace so far, it would take this many budgets."""


def plane(
    graph: Graph,
    slice: Slice,
    budget: int,
    work: Work,
    preview: Callable[[], Partition[IndependentSet]],
) -> Partition[IndependentSet] | None:
    """The regions, or None where they would take more than `budget` steps or need too many cells.

    Once the search proves long, `preview` is offered as the result so far.
    """
    count = graph.vertex_count
    tasks, cells = _room(count + 2000, count), _room(MOST_CELLS, count)
    (across, up), (shapes, sizes, vertices) = slice.axes, tasks
    edges = [(0, 1, up.low), (-1, 0, -across.high), (0, -1, -up.high), (1, 0, across.low)]
    shapes[0, :4], sizes[0] = np.hstack([from_unit(UNIT_SQUARE, slice.axes), edges]), 4
    vertices[0] = np.packbits(np.arange(64 * vertices.shape[1]) < count, bitorder="little").view(np.uint64)
    thin = _THIN * max(across.high, up.high)
    start = partial(plane_kernels.search, Adjacency(*kernel_arrays(graph)[:3]), tasks, cells, thin)
    shown = cache(preview)
    with closing(run_to_end(start, work)) as search:
        for progress in search:
            steps, done, _, failed = progress
            hopeless = steps > budget / 8 and steps > _HOPELESS * budget * done
            if failed or steps > budget or hopeless:
                return None
            work.report(max(done, steps / budget), "Finding the exact regions")
            if steps > _LONG and not shown.cache_info().currsize:
                work.partial(shown)
    polygons: dict[bytes, list[Floats]] = defaultdict(list)
    for polygon, size, bits in zip(*(part[: progress.cells] for part in cells), strict=True):
        polygons[bits.tobytes()].append(polygon[:size, :2].copy())
    regions = (Region(tuple(own), IndependentSet.from_bits(graph, bits)) for bits, own in polygons.items())
    return Partition(slice, regions=tuple(regions))


def _room(cells: int, vertices: int) -> Tiling:
    """Make room for cells. Pages that are never written cost no memory."""
    words = vertices // 64 + 1
    return Tiling(
        np.empty((cells, MOST_CORNERS, 5)), np.empty(cells, np.int64), np.empty((cells, words), np.uint64)
    )
