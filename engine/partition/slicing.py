"""Partitioning any slice: by the family where it can, by trying every discrete value, or by sampling."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.partition.family import Family, Instance, Outcome
from engine.partition.pieces import Partition, Piece, Region
from engine.partition.sampling import RUN_BUDGET, sample
from engine.partition.slices import Slice
from engine.work import INLINE, Work

Cache = Callable[[Hashable, Callable[[], Any]], Any]
"""Returns the value kept under a key, calling the function for it if there is none."""

MAX_DISCRETE_POINTS = 10_000
MAX_LINES = 64
"""A plane of a discrete and a real axis is one line for each discrete value."""


def no_cache(key: Hashable, compute: Callable[[], Any]) -> Any:
    return compute()


def partition_slice(
    family: Family[Instance, Outcome],
    instance: Instance,
    slice: Slice,
    work: Work = INLINE,
    cache: Cache = no_cache,
    run_budget: int = RUN_BUDGET,
) -> Partition[Outcome]:
    """Return an instance's partition of a slice with one or two axes. `run_budget` limits any sampling."""
    key = family.cache_key(instance), slice
    counts = [axis.count for axis in slice.axes if axis.discrete]

    def exact() -> Partition[Outcome] | str:
        if not counts:
            return family.partition(instance, slice, work)
        if len(counts) == len(slice.axes) and math.prod(counts) <= MAX_DISCRETE_POINTS:
            corner = slice.point_at([axis.low for axis in slice.axes])
            return family.randomness(instance, corner, work) or _try_every_point(
                family, instance, slice, work
            )
        if len(counts) < len(slice.axes) and counts[0] <= MAX_LINES:
            return _try_every_line(family, instance, slice, work, cache)
        return "There are too many whole numbers or choices to try them all."

    def sampled() -> Partition[Outcome]:
        return replace(sample(family, instance, slice, work, run_budget), reason=str(found))

    # The two are cached apart, so that asking for more samples does not repeat a failed exact attempt.
    found: Partition[Outcome] | str = cache(("exact", key), exact)
    return cache(("sampled", run_budget, key), sampled) if isinstance(found, str) else found


def _try_every_point(
    family: Family[Instance, Outcome], instance: Instance, slice: Slice, work: Work
) -> Partition[Outcome]:
    """Run the algorithm at every point of a slice whose axes are all discrete."""
    along, *others = slice.axes
    half = along.step / 2

    def pieces_at(rest: tuple[float, ...], inner: Work) -> list[Piece[Outcome]]:
        points = slice.points_at([(x, *rest) for x in along.values])
        results = zip(along.values.tolist(), family.run_many(instance, points, inner), strict=True)
        runs = groupby(results, key=lambda result: (result[1], family.utility(instance, result[1])))
        spans = ((outcome, [x for x, _ in run]) for (outcome, _), run in runs)
        return [Piece(values[0] - half, values[-1] + half, outcome) for outcome, values in spans]

    if not others:
        return Partition(slice, tuple(pieces_at((), work)))
    lines = work.map(pieces_at, [(y,) for y in others[0].values.tolist()], "Trying every value")
    return Partition(slice, regions=_strips(family, instance, slice, 1, lines))


def _try_every_line(
    family: Family[Instance, Outcome], instance: Instance, slice: Slice, work: Work, cache: Cache
) -> Partition[Outcome]:
    """Partition the real axis of a plane at each value of its discrete axis."""
    discrete = int(slice.axes[1].discrete)

    def line_at(value: float, inner: Work) -> Partition[Outcome]:
        return partition_slice(family, instance, slice.fixing({discrete: value}), inner, cache)

    lines = work.map(line_at, slice.axes[discrete].values.tolist(), "Trying every value")
    regions = _strips(family, instance, slice, discrete, [list(line.pieces) for line in lines])
    if sampled := [line for line in lines if not line.exact]:
        error = sum(line.error_share or 0 for line in sampled) / len(lines)
        return Partition(slice, regions=regions, exact=False, reason=sampled[0].reason, error_share=error)
    curves = [piece.curve for line in lines for piece in line.pieces if piece.curve]
    if curves and (
        slice.axes[1 - discrete].kind == "log" or any(curve.coefficients[:, 2:].any() for curve in curves)
    ):
        reason = "The value is curved, so a plane only approximates it. Each line is exact."
        return Partition(slice, regions=regions, exact=False, reason=reason)
    return Partition(slice, regions=regions)


def _strips(
    family: Family[Instance, Outcome],
    instance: Instance,
    slice: Slice,
    discrete: int,
    lines: list[list[Piece[Outcome]]],
) -> tuple[Region[Outcome], ...]:
    """Widen the pieces at each value of the discrete axis into rectangles, and group those by outcome."""
    across, along = slice.axes[discrete], slice.axes[1 - discrete]
    cells: dict[tuple[Outcome, float | None], list[Floats]] = defaultdict(list)
    planes: dict[tuple[Outcome, float | None], list[Floats]] = defaultdict(list)
    for value, pieces in zip(across.values.tolist(), lines, strict=True):
        sides = value - across.step / 2, value + across.step / 2
        for piece in (piece for piece in pieces if piece.low < piece.high):
            key = piece.outcome, None if piece.curve else family.utility(instance, piece.outcome)
            ends = np.array([piece.low, piece.high])
            if piece.curve:
                even = along.from_unit(np.linspace(0, 1, 129))
                ends = np.union1d(piece.curve.breaks, even[(piece.low < even) & (even < piece.high)])
                shares, values = along.to_unit(ends), piece.curve(ends)
                slopes = np.diff(values) / np.maximum(np.diff(shares), 1e-300)
                rows = np.zeros((len(slopes), 3))
                rows[:, 0], rows[:, 2 - discrete] = values[:-1] - slopes * shares[:-1], slopes
                planes[key].append(rows)
            for span in pairwise(ends.tolist()):
                (left, right), (bottom, top) = (span, sides) if discrete else (sides, span)
                cells[key].append(np.array([(left, bottom), (right, bottom), (right, top), (left, top)]))
    return tuple(
        Region(tuple(own), key[0], planes=np.concatenate(planes[key]) if key in planes else None)
        for key, own in cells.items()
    )
