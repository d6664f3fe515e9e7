"""Candidate points, which are fixed before any data is seen, and the table of their utilities."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.partition.dataset import Dataset
from engine.partition.family import Family, defaults_on
from engine.partition.function import SAME_VALUE
from engine.partition.rounding import trial_points
from engine.partition.slices import Slice
from engine.partition.slicing import MAX_DISCRETE_POINTS, MAX_LINES, Cache, no_cache
from engine.partition.space import Point
from engine.partition.survey import Survey, survey
from engine.work import INLINE, Work

_MAX_COMBINATIONS = MAX_DISCRETE_POINTS, MAX_LINES, 8
"""Discrete values are tried in full up to so many combinations, beside no, one or two real parameters."""
_GRID_POINTS, _GRID_POINTS_PER_COMBINATION, _SOBOL_POINTS = 1024, 144, 128
_RUNS_AT_ONCE = 64
_OFFSETS = 0.4714045207910317, 0.5235987755982988
"""√2/3 and π/6 of a grid cell. Ties lie on round numbers and diagonals, so no grid point does."""


@dataclass(frozen=True, eq=False)
class CandidateTable:
    """The verdict, the learning curve, random search and exponential weights all read this."""

    points: Floats
    """A row of coordinates for each candidate. The defaults come first."""
    values: Floats
    """The utilities as [file, candidate], with the files in the order given. NaN if one is not scored."""
    sign: int
    """−1 if smaller values are better."""

    def leaders(self, totals: Floats) -> Ints:
        """Return the best candidate for each row of total utilities.

        Of several, it is the first default if that is one, and otherwise the middle one, which tends to
        lie deep inside the best piece.
        """
        gains = self.sign * totals
        best = gains.max(axis=-1, keepdims=True)
        tied = gains >= best - SAME_VALUE * np.abs(best)
        ranks = tied.cumsum(axis=-1, dtype=np.int32)
        return np.where(tied[..., 0], 0, (ranks > ranks[..., -1:] // 2).argmax(axis=-1))

    def best_for(self, files: Ints | Sequence[int]) -> int:
        """Return the best candidate on some files."""
        return int(self.leaders(self.values[list(files)].sum(axis=0)))


def score_candidates(
    data: Dataset[Any],
    domain: Slice,
    work: Work = INLINE,
    cache: Cache = no_cache,
    start: Slice | None = None,
    on_scored: Callable[[Floats, Floats], None] = lambda points, utilities: None,
) -> tuple[CandidateTable, list[Survey[Any]]]:
    """Return the table for a domain, and the surveys of the lines or planes that it was read from.

    Where the domain cannot be covered by those, the candidates are a Sobol set and a grid on the plane
    `start`, if one is given. Surveys so far are offered to `work`, and `on_scored` gets each block of
    points with their utilities, as [instance, point].
    """
    blocks: list[tuple[Floats, Floats]] = []

    def add(points: Floats, utilities: Floats) -> None:
        blocks.append((points, data.by_file(utilities)))
        on_scored(points, utilities)

    def run(points: Floats) -> None:
        for first in range(0, len(points), _RUNS_AT_ONCE):
            work.report(first / len(points), "Scoring the candidates")
            block = points[first : first + _RUNS_AT_ONCE]
            add(block, data.run(domain.points_at(block), work))

    run(np.array(list(domain_defaults(data.family, domain).values())))
    parts = _real_slices(domain) if is_exhaustible(domain) else [start] if start else []
    surveys = []
    for part in parts:
        surveys.append(survey(data, part, work, cache))
        count = _GRID_POINTS if len(parts) == 1 else _GRID_POINTS_PER_COMBINATION
        points = grid(part, round(count ** (1 / len(part.axes))))
        in_domain = part.points_at(points)[:, list(map(part.space.index, domain.names))]
        add(in_domain, surveys[-1].utilities(points, work))
    if not is_exhaustible(domain):
        run(sobol_points(domain, _SOBOL_POINTS))
    elif not parts:
        run(grid(domain, 0))
    candidates, values = zip(*blocks, strict=True)
    return CandidateTable(np.vstack(candidates), np.hstack(values), data.family.sign), surveys


def domain_defaults(family: Family[Any, Any], domain: Slice) -> dict[str, Point]:
    """Return the defaults that agree with the fixed values. Where none does, the first stands in."""
    name, point = next(iter(family.defaults.items()))
    return defaults_on(family, domain) or {f"as in {name}": domain.coordinates(point)}


def is_exhaustible(domain: Slice) -> bool:
    """Return whether a few points, lines or planes cover the whole domain."""
    real = sum(not axis.discrete for axis in domain.axes)
    combinations = math.prod(axis.count for axis in domain.axes if axis.discrete)
    return real <= 2 and combinations <= _MAX_COMBINATIONS[real]


def _real_slices(domain: Slice) -> list[Slice]:
    """Return the line or plane of the real axes, if there are any, at each combination of the others."""
    discrete = {index: axis.values.tolist() for index, axis in enumerate(domain.axes) if axis.discrete}
    if len(discrete) == len(domain.axes):
        return []
    return [domain.fixing(dict(zip(discrete, each, strict=True))) for each in product(*discrete.values())]


def grid(slice: Slice, side: int) -> Floats:
    """Return every value of the discrete axes, crossed with `side` even values of at most two real ones."""
    offsets = iter(_OFFSETS)
    columns = [
        axis.values if axis.discrete else axis.from_unit((np.arange(side) + next(offsets)) / side)
        for axis in slice.axes
    ]
    points = np.stack(np.meshgrid(*columns, indexing="ij"), axis=-1).reshape(-1, len(columns))
    return np.asarray(points[slice.allows(points)])


def sobol_points(slice: Slice, count: int) -> Floats:
    """Return a scrambled Sobol set that is the same every time. The count is a power of 2."""
    from scipy.stats import qmc

    shares = qmc.Sobol(len(slice.axes), rng=0).random(count)
    points = trial_points(shares, slice.axes)
    return np.asarray(points[slice.allows(points)])
