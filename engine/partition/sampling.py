"""One instance's partition: exact if its Family can give it, else sampled on a grid."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import groupby, product
from math import isinf
from typing import Any, TypeVar

import numpy as np

from engine.arrays import Floats
from engine.partition.family import Axis, Family, Partition, Piece, Point, Region
from engine.work import INLINE, Work

Instance = TypeVar("Instance")
Outcome = TypeVar("Outcome")

Remember = Callable[[Hashable, Callable[[], Any]], Any]
"""Gives the value kept under a key, calling the function for it if there is none."""

SAMPLES = 4096
"""Runs of the algorithm in a sampled partition: 64 × 64 in a plane."""

_FIRST_SIDE = 8
_BATCH = 32


def no_cache(key: Hashable, compute: Callable[[], Any]) -> Any:
    return compute()


def partition_or_sample(
    family: Family[Instance, Outcome],
    instance: Instance,
    work: Work = INLINE,
    cache: Remember = no_cache,
    samples: int = SAMPLES,
) -> Partition[Outcome]:
    # The two are kept apart, so that asking for more samples does not repeat a failed exact attempt.
    key = family.partition_key(instance)
    found: Partition[Outcome] | None = cache(("partition", key), lambda: family.partition(instance, work))
    return found or cache(("sampled", samples, key), lambda: sample(family, instance, work, samples))


def sample(
    family: Family[Instance, Outcome], instance: Instance, work: Work = INLINE, samples: int = SAMPLES
) -> Partition[Outcome]:
    """Run the algorithm at the centres of a grid's cells, coarsely at first, offering each stage."""
    axes = family.axes
    centres = [values.tolist() for values in _centres(axes, samples)]
    side = len(centres[0])
    numbers: dict[Outcome, int] = {}
    grid = np.full((side,) * len(axes), -1)

    def run_batch(batch: Sequence[tuple[int, ...]], inner: Work) -> list[Outcome]:
        outcomes = []
        for place in batch:
            inner.check()
            point = tuple(values[index] for values, index in zip(centres, place, strict=True))
            outcomes.append(family.run(instance, point, inner))
        return outcomes

    def so_far(stride: int) -> Partition[Outcome]:
        edges = [_spread(axis, np.append(np.arange(0, side, stride), side) / side) for axis in axes]
        known = grid[(slice(None, None, stride),) * len(axes)]
        return _from_grid(axes, edges, known.tolist(), list(numbers), finished=stride == 1)

    done, complete = 0, None
    for halvings in reversed(range(max(side // _FIRST_SIDE, 1).bit_length())):
        stride = 1 << halvings
        places = [place for place in product(range(0, side, stride), repeat=len(axes)) if grid[place] < 0]
        batches = [places[first : first + _BATCH] for first in range(0, len(places), _BATCH)]
        for index, outcomes in work.as_finished(run_batch, batches):
            for place, outcome in zip(batches[index], outcomes, strict=True):
                grid[place] = numbers.setdefault(outcome, len(numbers))
            done += len(outcomes)
            work.report(done / grid.size, f"Sampling: {done:,} of {grid.size:,} points")
            if complete:
                work.partial(partial(so_far, complete))
        complete = stride
    return so_far(1)


def nearest_sample(axes: tuple[Axis, ...], point: Point) -> Point:
    """The nearest point at which `sample` runs the algorithm by default."""
    centres = _centres(axes, SAMPLES)
    return tuple(float(values[np.abs(values - x).argmin()]) for values, x in zip(centres, point, strict=True))


def _centres(axes: tuple[Axis, ...], samples: int) -> list[Floats]:
    side = round(samples ** (1 / len(axes)))
    return [_spread(axis, (np.arange(side) + 0.5) / side) for axis in axes]


def _spread(axis: Axis, shares: Floats) -> Floats:
    """Spread [0, 1] over an axis: evenly, or ever more thinly where it has no upper end."""
    if isinf(axis.high):
        with np.errstate(divide="ignore"):
            return axis.low + shares / (1 - shares)
    return axis.low * (1 - shares) + axis.high * shares


def _runs(numbers: Sequence[int], edges: Floats) -> list[tuple[int, float, float]]:
    runs, first = [], 0
    for number, run in groupby(numbers):
        last = first + len(list(run))
        runs.append((number, float(edges[first]), float(edges[last])))
        first = last
    return runs


def _from_grid(
    axes: tuple[Axis, ...], edges: list[Floats], grid: list[Any], outcomes: list[Outcome], finished: bool
) -> Partition[Outcome]:
    if len(axes) == 1:
        pieces = tuple(Piece(low, high, outcomes[number]) for number, low, high in _runs(grid, edges[0]))
        return Partition(axes, pieces=pieces, exact=False, finished=finished)
    cells: dict[int, list[Floats]] = {}
    for column, left, right in zip(grid, edges[0], edges[0][1:], strict=False):
        for number, low, high in _runs(column, edges[1]):
            cells.setdefault(number, []).append(
                np.array([(left, low), (right, low), (right, high), (left, high)])
            )
    regions = tuple(Region(tuple(polygons), outcomes[number]) for number, polygons in cells.items())
    return Partition(axes, regions=regions, exact=False, finished=finished)
