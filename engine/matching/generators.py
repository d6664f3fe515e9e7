"""Seeded families of related instances. Each is an endless sequence of whole costs."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.instances import Costs, Places
from engine.work import INLINE, Work

_MEAN_COST = 250
_SUBURBS = np.array([[2, 2], [8, 3], [4.5, 8]])
_LLOYD_ROUNDS = 5
_DISTANCES_PER_BLOCK = 1 << 20


def uniform(rows: int, columns: int, *, largest: int = 1_000_000, seed: int = 0) -> Iterator[Costs]:
    """Yield independent costs from 0 to `largest`, from which nothing can be learned."""
    random = np.random.default_rng(seed)
    while True:
        yield Costs.dense(random.integers(0, largest + 1, (rows, columns)))


def type_model(
    rows: int, columns: int, *, groups: int = 50, variance: float = 200, seed: int = 0
) -> Iterator[Costs]:
    """Yield the model of Dinitz et al.: a geometric mean cost for each pair of groups, plus noise."""
    random = np.random.default_rng(seed)
    row_groups, column_groups = (np.arange(count) * min(groups, count) // count for count in (rows, columns))
    means = random.geometric(1 / _MEAN_COST, (row_groups[-1] + 1, column_groups[-1] + 1))
    expected = means[np.ix_(row_groups, column_groups)]
    while True:
        yield Costs.dense(np.maximum(np.rint(random.normal(expected, variance**0.5)), 1))


def drifting_points(
    rows: int, columns: int, *, jitter: float = 0.01, drift: float = 0, scale: float = 1e6, seed: int = 0
) -> Iterator[Costs]:
    """Yield squared distances, times `scale`, between two overlapping clouds in the unit square.

    Each instance scatters the points about their places by `jitter`, and the places then take a random
    step of size `drift`. Without drift the instances are independent draws from one distribution.
    """
    random = np.random.default_rng(seed)
    centres = np.vstack([random.uniform(0, 1, (rows, 2)), random.uniform(0.3, 1, (columns, 2))])
    while True:
        points = random.normal(centres, jitter)
        yield _rounded_distances(Places(points[:rows], points[rows:], squared=True, scale=scale), np.rint)
        centres = random.normal(centres, drift)


def fresh_points(rows: int, columns: int, *, seed: int = 0) -> Iterator[Costs]:
    """Yield metres from vans in three suburbs to stops all over a town of 10 km. No point comes twice."""
    random = np.random.default_rng(seed)
    while True:
        starts = random.normal(_SUBURBS[random.integers(len(_SUBURBS), size=rows)], 0.8)
        costs = _rounded_distances(Places(starts, random.uniform(0, 10, (columns, 2)), scale=1000), np.rint)
        yield replace(costs, headings=("van", "stop", "metres"))


def clustered_points(
    points: Floats, side: int, *, scale: float = 1, seed: int = 0, work: Work = INLINE
) -> Iterator[Costs]:
    """Yield distances, times `scale` and rounded down, between points from 2·`side` k-means clusters."""
    random = np.random.default_rng(seed)
    distinct = np.unique(np.asarray(points, np.float64), axis=0)
    if len(distinct) < 2 * side:
        raise InputError(
            f"{side:,} a side needs {2 * side:,} distinct points, but there are {len(distinct):,}"
        )
    clusters = _k_means(distinct, 2 * side, random, work)
    members, sizes = np.argsort(clusters, kind="stable"), np.bincount(clusters)
    firsts = np.cumsum(sizes) - sizes
    while True:
        drawn = distinct[members[firsts + random.integers(sizes)]]
        yield _rounded_distances(Places(drawn[:side], drawn[side:], scale=scale), np.floor)


def with_absences(instances: Iterator[Costs], share: float, *, seed: int = 0) -> Iterator[Costs]:
    """Name the vertices of dense instances, and leave each out of an instance with probability `share`."""
    random = np.random.default_rng([seed, 1])
    for costs in instances:
        draws = [random.random(count) for count in costs.shape]
        rows, columns = (np.flatnonzero(draw >= min(share, draw.max())) for draw in draws)
        yield replace(
            costs.submatrix(rows, columns),
            row_labels=tuple(f"driver {row + 1}" for row in rows),
            column_labels=tuple(f"job {column + 1}" for column in columns),
        )


def _rounded_distances(places: Places, rounding: np.ufunc) -> Costs:
    return replace(Costs.dense(rounding(places.costs(places.rows, places.columns))), places=places)


def _k_means(points: Floats, count: int, random: np.random.Generator, work: Work) -> Ints:
    """Return each point's cluster. Lloyd's algorithm stops before a round that would empty one."""
    from scipy.spatial import KDTree

    seeds = random.choice(len(points), count, replace=False)
    centres, clusters = points[seeds], np.empty(0, np.int64)
    for round_ in range(_LLOYD_ROUNDS):
        tree, nearest = KDTree(centres), []
        for block in np.array_split(points, len(points) * count // _DISTANCES_PER_BLOCK + 1):
            work.report(round_ / _LLOYD_ROUNDS, "Clustering the points")
            nearest.append(tree.query(block)[1])
        proposed = np.concatenate(nearest)
        sizes = np.bincount(proposed, minlength=count)
        if not sizes.all():
            break
        clusters = proposed
        centres = np.column_stack([np.bincount(clusters, axis) for axis in points.T]) / sizes[:, None]
    return clusters
