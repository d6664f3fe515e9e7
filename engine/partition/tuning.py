"""The best parameters for some training files: exactly where the partitions allow it, else by search."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, product
from typing import Any, Generic

import numpy as np

from engine.arrays import Floats
from engine.errors import AlgorithmError, InputError
from engine.partition.candidates import (
    CandidateTable,
    domain_defaults,
    grid,
    is_exhaustible,
    score_candidates,
    sobol_points,
)
from engine.partition.dataset import Dataset
from engine.partition.family import Instance
from engine.partition.function import SAME_VALUE, Optimum
from engine.partition.rounding import short_decimals
from engine.partition.search import TRIALS_PER_PARAMETER, Search
from engine.partition.slices import Slice
from engine.partition.slicing import Cache, no_cache
from engine.partition.space import Point
from engine.partition.survey import Survey
from engine.work import INLINE, Work

_PREVIEW_SIDE = 10
_FIRST_POPULATION = 32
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
    """The partitions of the domain, or of the line or plane in it that holds the best piece, if any."""
    optimum: Optimum | None
    """That piece, if the partitions are exact."""
    randomness: str = ""
    """A sentence that says so if the algorithm's runs are not repeatable."""

    @property
    def tolerance(self) -> float:
        """Means that are closer than this count as equal."""
        return self.optimum.tolerance if self.optimum else SAME_VALUE * abs(self.best.train)

    def with_baseline(self, name: str, point: Point, work: Work = INLINE) -> "Tuning[Instance]":
        """Return it with one more default, which comes first."""
        trial = _try_point(self.data, self.domain, self.train, self.test, work, point)
        return replace(self, defaults={name: trial, **self.defaults})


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
    (train, test), sign = data.split(test), data.family.sign
    if not train:
        raise InputError(f"There is nothing to tune on: no training file has a {data.family.utility_name}.")
    shown: Survey[Instance] | None = None

    def with_survey(so_far: Survey[Instance]) -> TuningProgress:
        nonlocal shown
        shown = so_far if so_far.slice == domain else None
        return TuningProgress(shown, search.means.copy())

    search = Search(data, domain, train, work.wrapping(lambda means: TuningProgress(shown, means)))
    if preview and len(domain.axes) == 2 and not any(axis.discrete for axis in domain.axes):
        work.report(None, "Trying a coarse grid")
        search.run(grid(domain, _PREVIEW_SIDE))
    # Two searches from different populations share the trials. The first needs no table, so it answers early.
    trials, searches = trials or TRIALS_PER_PARAMETER * len(domain.axes), 1
    if not (is_exhaustible(domain) or start):
        searches = 2
        search.evolve(sobol_points(domain, _FIRST_POPULATION), trials // searches)
    scoring = search.reporting_best(work.wrapping(with_survey))
    table, surveys = score_candidates(data, domain, scoring, cache, start, search.record)

    try_point = partial(_try_point, data, domain, train, test, work)
    best, optimum = try_point(search.best), None
    randomness = data.family.randomness(data.instances[0], domain.point_at(best.point), work)
    exact = is_exhaustible(domain) and all(each.exact for each in surveys) and not randomness
    best_survey = next((each for each in surveys if each.slice == domain), None)
    if optima := [(each, each.optimum(train, work)) for each in surveys if each.exact]:
        work.report(None, "Checking by running the algorithm")
        best_survey, optimum = max(optima, key=lambda each: sign * each[1].value)
        inside = _inside(best_survey, train, optimum, domain, try_point)
        exact &= sign * (optimum.value - inside.train) <= 2 * optimum.tolerance
        # A grid point has many digits, so it must be clearly better.
        best = best if sign * (best.train - inside.train) > optimum.tolerance else inside
        # The built-in rules stay off their breakpoints, since tools break ties differently.
        for each, _ in () if data.family.has_proven_structure else optima:
            if tie := each.best_breakpoint(train, best.train + sign * optimum.tolerance):
                best = try_point(domain.coordinates(each.slice.point_at(tie)))
    if not exact:
        search.record(np.array([best.point]), best.by_instance[:, None])
        best = try_point(search.evolve(np.vstack([table.points, best.point]), trials // searches))

    defaults = {name: try_point(point) for name, point in domain_defaults(data.family, domain).items()}
    for rival in (*defaults.values(), *_at_ends(best.point, domain, try_point)):
        better = sign * (rival.train - best.train) > SAME_VALUE * abs(best.train)
        if better and rival.point == domain.clamp(rival.point):
            best = rival
    optimum = optimum if exact else None
    return Tuning(data, domain, train, test, best, defaults, table, exact, best_survey, optimum, randomness)


def _try_point(
    data: Dataset[Any], domain: Slice, train: Sequence[int], test: Sequence[int], work: Work, point: Point
) -> Trial:
    by_instance = data.run(domain.points_at([point]), work)[:, 0]
    by_file = data.by_file(by_instance)
    held_out = float(by_file[list(test)].mean()) if test else None
    return Trial(point, by_instance, by_file, float(by_file[list(train)].mean()), held_out)


def _inside(
    found: Survey[Any],
    train: Sequence[int],
    optimum: Optimum,
    domain: Slice,
    try_point: Callable[[Point], Trial],
) -> Trial:
    """Return a point with few digits in the best piece, at which plain runs give the piece's value."""
    mean, sign, tried = found.mean(train), found.data.family.sign, []
    short = short_decimals(optimum.centre, optimum.radii, found.slice.axes[0].binary)
    off_boundaries = (point for point in short if not mean.evaluate(point)[1].any())
    for point in chain(islice(off_boundaries, _POINTS_RUN), [optimum.centre]):
        tried.append(try_point(domain.coordinates(found.slice.point_at(point))))
        if sign * (optimum.value - tried[-1].train) <= 2 * optimum.tolerance:
            break
    return max(tried, key=lambda each: sign * each.train)


def _at_ends(point: Point, domain: Slice, try_point: Callable[[Point], Trial]) -> Iterator[Trial]:
    """Try a point with one real coordinate at an end of its range, and in a plane with both."""
    options = [
        [x] if axis.discrete else [x, *filter(math.isfinite, (axis.low, axis.high))]
        for x, axis in zip(point, domain.axes, strict=True)
    ]
    moved = [(*point[:at], end, *point[at + 1 :]) for at, own in enumerate(options) for end in own[1:]]
    for each in product(*options) if len(point) == 2 else moved:
        if each != point and domain.allows(each):
            # A rule may well divide by zero at the very end of a range.
            with suppress(AlgorithmError):
                yield try_point(each)
