"""The best parameters for some training files: exactly where the partitions allow it, else by search."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any, Generic

import numpy as np

from engine.arrays import Floats
from engine.errors import AlgorithmError, InputError
from engine.partition.candidates import CandidateTable, grid, sobol_points
from engine.partition.dataset import Dataset
from engine.partition.family import Instance, defaults_on
from engine.partition.function import SAME_VALUE, Optimum
from engine.partition.rounding import short_decimals
from engine.partition.search import TRIALS_PER_PARAMETER, Search
from engine.partition.slices import Slice
from engine.partition.slicing import MAX_DISCRETE_POINTS, MAX_LINES, Cache, no_cache
from engine.partition.space import Point
from engine.partition.survey import Survey, survey
from engine.work import INLINE, Work

_MAX_COMBINATIONS = MAX_DISCRETE_POINTS, MAX_LINES, 8
"""Discrete values are tried in full up to so many combinations, beside no, one or two real parameters."""
_GRID_POINTS, _GRID_POINTS_PER_COMBINATION, _SOBOL_POINTS = 1024, 144, 256
_SOBOL_POINTS_BEFORE_SEARCH = 64
_PREVIEW_SIDE = 10
_POINTS_RUN = 8


@dataclass(frozen=True, eq=False)
class Trial:
    """The algorithm run at one point on every instance."""

    point: Point
    """Its coordinates on the tuning's domain."""
    by_instance: Floats
    by_file: Floats
    train: float
    test: float | None


@dataclass(frozen=True, eq=False)
class TuningProgress:
    """A tuning so far."""

    survey: Survey[Any] | None
    """The partitions so far, if the domain is one line or plane."""
    means: dict[Point, float]
    """The training mean at each point that was tried, in order."""


@dataclass(frozen=True, eq=False)
class Tuning(Generic[Instance]):
    data: Dataset[Instance]
    domain: Slice
    """It has an axis for each parameter that was tuned."""
    train: tuple[int, ...]
    test: tuple[int, ...]
    best: Trial
    defaults: dict[str, Trial]
    table: CandidateTable
    exact: bool
    """Whether `best` is proven the best, rather than the best found."""
    survey: Survey[Instance] | None
    """The partitions of the domain, or of the line or plane in it that holds the best piece."""
    optimum: Optimum | None
    """That piece, if the partitions are exact."""

    @property
    def tolerance(self) -> float:
        """Means that are closer than this count as equal."""
        return self.optimum.tolerance if self.optimum else SAME_VALUE * abs(self.best.train)

    def try_point(self, point: Point, work: Work = INLINE) -> Trial:
        return _trials(self.data, self.domain, self.train, self.test, [point], work)[0]

    def with_baseline(self, name: str, point: Point, work: Work = INLINE) -> "Tuning[Instance]":
        """Return it with one more default, which comes first."""
        return replace(self, defaults={name: self.try_point(point, work), **self.defaults})


def tune(
    data: Dataset[Instance],
    domain: Slice,
    test: Sequence[int] = (),
    work: Work = INLINE,
    cache: Cache = no_cache,
    *,
    trials: int | None = None,
    start: Slice | None = None,
    preview: bool = False,
) -> Tuning[Instance]:
    """Find the best point of `domain` on the files that are not in `test`, and check it by plain runs.

    Up to two real parameters are tuned exactly, for each combination of a few discrete ones. Otherwise a
    search tries about `trials` points, beginning from the best piece of the plane `start`, if one is given.
    With `preview`, a coarse grid gives a first answer before a plane is partitioned.

    >>> from engine.instances import Graph
    >>> from engine.mwis import GreedyFamily
    >>> family, star = GreedyFamily(measure="weight"), Graph.from_edges([3, 2, 2], [(0, 1), (0, 2)])
    >>> tune(Dataset.of(family, [[star]]), family.slice).best.train
    4.0
    """
    held_out = {data.representatives[file] for file in test}
    train, test = (
        tuple(file for file in data.scored if (file in held_out) == side) for side in (False, True)
    )
    if not train:
        raise InputError(f"There is nothing to tune on: no training file has a {data.family.utility_name}.")
    return _Tuner(data, domain, train, test, work, cache).run(trials, start, preview)


class _Tuner(Generic[Instance]):
    """The state of one call of `tune`."""

    def __init__(
        self,
        data: Dataset[Instance],
        domain: Slice,
        train: tuple[int, ...],
        test: tuple[int, ...],
        work: Work,
        cache: Cache,
    ) -> None:
        self.data, self.domain, self.train, self.test = data, domain, train, test
        self.work, self.cache, self.sign = work, cache, data.family.sign
        self.shown: Survey[Instance] | None = None
        self.search = Search(data, domain, train, work.wrapping(None), self._offer)
        self.columns: list[tuple[Floats, Floats]] = []
        """The table so far, as blocks of candidates with their utilities by file."""

    def run(self, trials: int | None, start: Slice | None, preview: bool) -> Tuning[Instance]:
        defaults = self._defaults()
        parts = _exhaustive_parts(self.domain)
        if preview and parts and len(parts[0].axes) == 2:
            self.search.run(grid(self.domain, _PREVIEW_SIDE), "Trying a coarse grid")
        surveys = self._survey(parts if parts is not None else [start] if start else [])
        optima = [(each, each.optimum(self.train, self.work)) for each in surveys if each.exact]
        exact = parts is not None and len(optima) == len(surveys)
        best_survey, optimum = max(optima, key=lambda each: self.sign * each[1].value, default=(None, None))
        found = [self._inside(best_survey, optimum)] if best_survey and optimum else []
        if not exact:
            found = [self._search(found, trials, needs_candidates=parts is None)]
        points, values = (np.concatenate(each) for each in zip(*self.columns, strict=True))
        table = CandidateTable(points, values.T, self.sign)
        found += self._try([tuple(table.points[table.best_for(self.train)].tolist())])
        found += [*defaults.values(), *self._at_ends(found[0].point)]
        tolerance = SAME_VALUE * max(abs(each.train) for each in found[:2])
        best = found[0]
        for each in (each for each in found if each.point == self.domain.clamp(each.point)):
            # A grid point has many digits, so it must be clearly better.
            margin = optimum.tolerance if optimum and each is found[1] else tolerance
            best = each if self.sign * (each.train - best.train) > margin else best
        shown = surveys[0] if parts == [self.domain] else best_survey if exact else None
        return Tuning(
            self.data, self.domain, self.train, self.test, best, defaults, table, exact, shown,
            optimum if exact else None,
        )  # fmt: skip

    def _offer(self) -> None:
        self.work.partial(lambda: TuningProgress(self.shown, dict(self.search.means)))

    def _try(self, points: Sequence[Point]) -> list[Trial]:
        return _trials(self.data, self.domain, self.train, self.test, points, self.work.wrapping(None))

    def _add_candidates(self, points: Floats, utilities: Floats) -> None:
        self.columns.append((points, self.data.by_file(utilities).T))
        self.search.record(points, utilities)

    def _defaults(self) -> dict[str, Trial]:
        """Run the defaults that agree with the fixed values. Where none does, the first stands in."""
        family = self.data.family
        name, point = next(iter(family.defaults.items()))
        points = defaults_on(family, self.domain) or {f"as in {name}": self.domain.coordinates(point)}
        tried = self._try(list(points.values()))
        utilities = np.column_stack([each.by_instance for each in tried])
        self._add_candidates(np.array(list(points.values())), utilities)
        return dict(zip(points, tried, strict=True))

    def _survey(self, parts: list[Slice]) -> list[Survey[Instance]]:
        """Partition some lines or planes of the domain, and add a grid on each to the candidates."""
        if parts and not parts[0].axes:
            points = grid(self.domain, 0)
            self._add_candidates(points, self.search.run(points, "Trying every combination"))
            return []

        def progress(so_far: Survey[Instance]) -> TuningProgress:
            self.shown = so_far if parts == [self.domain] else None
            return TuningProgress(self.shown, dict(self.search.means))

        surveys = []
        for part in parts:
            surveys.append(survey(self.data, part, self.work.wrapping(progress), self.cache))
            progress(surveys[-1])
            count = _GRID_POINTS if len(parts) == 1 else _GRID_POINTS_PER_COMBINATION
            points = grid(part, round(count ** (1 / len(part.axes))))
            in_domain = part.points_at(points)[:, list(map(part.space.index, self.domain.names))]
            self._add_candidates(in_domain, surveys[-1].utilities(points, self.work.wrapping(None)))
        return surveys

    def _inside(self, found: Survey[Instance], optimum: Optimum) -> Trial:
        """Return a point with few digits in the best piece, at which plain runs give the piece's value."""
        self.work.report(None, "Checking by running the algorithm")
        mean, tried = found.mean(self.train), []
        short = short_decimals(optimum.centre, optimum.radii, found.slice.axes[0].binary)
        off_boundaries = (point for point in short if not mean.evaluate(point)[1].any())
        for point in (*islice(off_boundaries, _POINTS_RUN), optimum.centre):
            tried += self._try([self.domain.coordinates(found.slice.point_at(point))])
            if self.sign * (optimum.value - tried[-1].train) <= 2 * optimum.tolerance:
                break
        return max(tried, key=lambda each: self.sign * each.train)

    def _search(self, starts: list[Trial], trials: int | None, needs_candidates: bool) -> Trial:
        """Search from the points tried so far. Most of a Sobol set waits, so that good points come early."""
        for each in starts:
            self.search.record(np.array([each.point]), each.by_instance[:, None])
        points = sobol_points(self.domain, _SOBOL_POINTS) if needs_candidates else np.empty((0, 0))
        first, rest = np.split(points, [_SOBOL_POINTS_BEFORE_SEARCH])
        if len(first):
            self._add_candidates(first, self.search.run(first, "Trying spread-out points"))
        best = self.search.evolve(trials or TRIALS_PER_PARAMETER * len(self.domain.axes))
        if len(rest):
            self._add_candidates(rest, self.search.run(rest, "Scoring the candidates"))
        return self._try([best])[0]

    def _at_ends(self, point: Point) -> Iterator[Trial]:
        """Try the point with one real coordinate at an end of its range, and in a plane with both."""
        options = [
            [x] if axis.discrete else [x, *filter(math.isfinite, (axis.low, axis.high))]
            for x, axis in zip(point, self.domain.axes, strict=True)
        ]
        moved = [(*point[:at], end, *point[at + 1 :]) for at, own in enumerate(options) for end in own[1:]]
        points = [each for each in (product(*options) if len(point) == 2 else moved) if each != point]
        for each in (each for each in points if self.domain.allows(each)):
            try:
                yield from self._try([each])
            except AlgorithmError:
                continue  # A rule may well divide by zero at the very end of a range.


def _exhaustive_parts(domain: Slice) -> list[Slice] | None:
    """Return the slice of real axes at each combination of discrete values, or None if those are too many."""
    discrete = {index: axis for index, axis in enumerate(domain.axes) if axis.discrete}
    real = len(domain.axes) - len(discrete)
    if real > 2 or math.prod(axis.count for axis in discrete.values()) > _MAX_COMBINATIONS[real]:
        return None
    combinations = product(*(axis.values.tolist() for axis in discrete.values()))
    wanted = combinations if real else islice(combinations, 1)
    return [domain.fixing(dict(zip(discrete, values, strict=True))) for values in wanted]


def _trials(
    data: Dataset[Any],
    domain: Slice,
    train: Sequence[int],
    test: Sequence[int],
    points: Sequence[Point],
    work: Work,
) -> list[Trial]:
    utilities = data.run(domain.points_at(points), work)
    return [
        Trial(
            point,
            own,
            by_file,
            float(by_file[list(train)].mean()),
            float(by_file[list(test)].mean()) if test else None,
        )
        for point, own, by_file in zip(points, utilities.T, data.by_file(utilities).T, strict=True)
    ]
