"""The exact regions of the greedy rule in the (α, β) plane, within a budget."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial

import numpy as np

from engine.arrays import Floats
from engine.instances import Graph
from engine.mwis.kernels import plane_search
from engine.mwis.kernels.polygons import COLUMNS, MAX_CORNERS
from engine.mwis.kernels.tilings import Cells
from engine.mwis.rule import IndependentSet, kernel_arrays, run_kernel
from engine.partition.geometry import UNIT_SQUARE
from engine.partition.pieces import Partition, Region
from engine.partition.slices import Slice
from engine.partition.space import Parameter, from_unit
from engine.work import Work

BUDGET = 500_000_000
"""Steps, each about one visit to a vertex or a cell. Counting them gives one answer on every machine."""
MAX_CELLS = 100_000

_TOLERANCE = 1e-13
"""The share of the largest coordinate within which a corner counts as lying on a line."""
_STEPS_BEFORE_PREVIEW = 75_000_000
_MAX_PROJECTED_BUDGETS = 30
"""The search stops early if, at its pace so far, it would take this many budgets."""


def plane(
    graph: Graph,
    slice: Slice,
    budget: int,
    work: Work,
    preview: Callable[[], Partition[IndependentSet]],
) -> Partition[IndependentSet] | None:
    """Return the regions, or None if they would take more than `budget` steps or need too many cells.

    Once the search proves long, `preview` is offered as the result so far.
    """
    count, order = graph.vertex_count, 1 if slice.names == ["α", "β"] else -1
    alpha, beta = slice.axes[::order]
    tasks, cells = _first_task(count, alpha, beta), _empty_cells(MAX_CELLS, count)
    (adjacency, _), tolerance = kernel_arrays(graph), _TOLERANCE * max(alpha.high, beta.high)
    preview_once = cache(preview)
    with closing(
        run_kernel(partial(plane_search.search, adjacency, tasks, cells, tolerance), work)
    ) as search:
        for progress in search:
            steps, done, _, failed = progress
            too_slow = steps > budget / 8 and steps > _MAX_PROJECTED_BUDGETS * budget * done
            if failed or steps > budget or too_slow:
                return None
            work.report(max(done, steps / budget), "Finding the exact regions")
            if steps > _STEPS_BEFORE_PREVIEW and not preview_once.cache_info().currsize:
                work.partial(preview_once)
    polygons: dict[bytes, list[Floats]] = defaultdict(list)
    for polygon, corners, bits in zip(*(part[: progress.cells] for part in cells), strict=True):
        # Swapping the axes mirrors a polygon, so its corners are reversed to stay anticlockwise.
        polygons[bits.tobytes()].append(polygon[:corners, :2][::order, ::order].copy())
    regions = (Region(tuple(own), IndependentSet.from_bits(graph, bits)) for bits, own in polygons.items())
    return Partition(slice, regions=tuple(regions))


def _first_task(vertices: int, alpha: Parameter, beta: Parameter) -> Cells:
    """Return a stack of tasks whose first holds the whole box and every vertex."""
    tasks = _empty_cells(vertices + 2000, vertices)
    edges = [(0, 1, beta.low), (-1, 0, -alpha.high), (0, -1, -beta.high), (1, 0, alpha.low)]
    tasks.polygons[0, :4], tasks.corners[0] = np.hstack([from_unit(UNIT_SQUARE, (alpha, beta)), edges]), 4
    members = np.arange(64 * tasks.sets.shape[1]) < vertices
    tasks.sets[0] = np.packbits(members, bitorder="little").view(np.uint64)
    return tasks


def _empty_cells(count: int, vertices: int) -> Cells:
    """Allocate cells. Pages that are never written cost no memory."""
    sets = np.empty((count, vertices // 64 + 1), np.uint64)
    return Cells(np.empty((count, MAX_CORNERS, COLUMNS)), np.empty(count, np.int64), sets)
