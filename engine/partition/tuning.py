"""The best parameters for some training files, and how they fare on files held out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from math import floor, log
from typing import Any, Generic, TypeVar

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.partition.comparison import Comparison, compare
from engine.partition.family import Point
from engine.partition.geometry import TOLERANCE, Cells
from engine.partition.sampling import nearest_sample
from engine.partition.steps import SAME_VALUE
from engine.partition.survey import Optimum, Survey
from engine.work import INLINE, Work

Instance = TypeVar("Instance")

_WELL_INSIDE = 0.8
"""How much of the way from the centre to the border a recommended value may lie."""

_POINTS_RUN = 8


@dataclass(frozen=True, eq=False)
class Trial:
    """The algorithm run at one point on every instance."""

    point: Point
    by_instance: Floats
    """In the order of the survey's duals."""
    by_file: Floats
    train: float
    test: float | None


@dataclass(frozen=True, eq=False)
class Tuning(Generic[Instance]):
    survey: Survey[Instance]
    train: tuple[int, ...]
    test: tuple[int, ...]
    """Both hold only files that are scored."""
    optimum: Optimum
    recommended: Trial
    defaults: dict[str, Trial]
    comparisons: dict[str, Comparison]
    """The recommended value against each default on the test files, if there are any."""
    notices: tuple[str, ...]


@dataclass(frozen=True)
class Split:
    """Tuning on one random split. The mean utilities are read from the pieces."""

    point: Point
    train: float
    test: float
    held_out: tuple[int, ...]


def tune(
    survey: Survey[Instance], train: Sequence[int], test: Sequence[int] = (), work: Work = INLINE
) -> Tuning[Instance]:
    """Tune on the files `train`. The files `test` are only measured, and play no part in the choice."""
    train, test = ([file for file in files if file in survey.scored] for files in (train, test))
    if not train:
        raise InputError(
            f"There is nothing to tune on: no training file has a defined {survey.family.utility_name}"
        )

    work.report(None, "Searching for the best piece")
    optimum = survey.best(train, work)
    work.report(None, "Checking by running the algorithm")
    tried = []
    for point in _candidates(survey, train, optimum):
        tried.append(try_point(survey, point, train, test, work))
        if tried[-1].train >= optimum.value - SAME_VALUE * survey.scale:
            break
    recommended = max(tried, key=lambda one: one.train)
    defaults = {
        name: try_point(survey, point, train, test, work) for name, point in survey.family.defaults.items()
    }
    comparisons = {
        name: compare(recommended.by_file[test], default.by_file[test])
        for name, default in defaults.items()
        if test
    }
    notices = tuple(_notices(survey, optimum, recommended, defaults))
    return Tuning(survey, tuple(train), tuple(test), optimum, recommended, defaults, comparisons, notices)


def try_point(
    survey: Survey[Any], point: Point, train: Sequence[int], test: Sequence[int], work: Work = INLINE
) -> Trial:
    by_instance = survey.measure(point, work)
    by_file = survey.by_file(by_instance)
    held_out = float(by_file[list(test)].mean()) if test else None
    return Trial(point, by_instance, by_file, float(by_file[list(train)].mean()), held_out)


def repeated_splits(
    survey: Survey[Any], test_count: int, repeats: int, seed: int = 0, work: Work = INLINE
) -> tuple[Split, ...]:
    """Tune again and again, each time holding out `test_count` of the scored files, drawn at random."""
    random = np.random.default_rng(seed)

    def split(files: list[int], inner: Work) -> Split:
        test, train = sorted(files[:test_count]), files[test_count:]
        optimum = survey.best(train, inner)
        held_out = float(survey.utilities(optimum.centre)[test].mean())
        return Split(optimum.centre, optimum.value, held_out, tuple(test))

    orders = [random.permutation(survey.scored).tolist() for _ in range(repeats)]
    return tuple(work.map(split, orders, "Repeating the split"))


def short_decimals(centre: Point, reach: Point, binary: bool = False) -> Iterator[Point]:
    """Points well inside the ellipse with these half-axes, by rising number of digits, then by distance.

    The digits are `binary` for a tool that adds only multiples of 1/2ᵏ exactly.
    """
    if min(reach) <= 0:
        return
    base = Fraction(2 if binary else 10)
    coarsest = -floor(log(max(*reach, *map(abs, centre)), base)) - 1
    seen = set()
    for digits in range(coarsest, coarsest + (54 if binary else 17)):
        unit = base**-digits
        near = [
            {float((round(Fraction(value) / unit) + step) * unit) for step in range(-2, 3)}
            for value in centre
        ]
        offsets = {point: np.linalg.norm(np.subtract(point, centre) / reach) for point in product(*near)}
        for point in sorted(offsets, key=lambda point: (offsets[point], point)):
            if offsets[point] <= _WELL_INSIDE and point not in seen:
                seen.add(point)
                yield point


def _candidates(survey: Survey[Any], train: Sequence[int], optimum: Optimum) -> Iterator[Point]:
    """Points to recommend, in order of preference. Running the algorithm has the last word."""
    inside = short_decimals(optimum.centre, optimum.reach, survey.family.axes[0].binary)
    yield from islice((point for point in inside if not survey.on_boundary(point, train)), _POINTS_RUN)
    yield optimum.centre if survey.exact else nearest_sample(survey.family.axes, optimum.centre)


def _notices(
    survey: Survey[Any], optimum: Optimum, recommended: Trial, defaults: dict[str, Trial]
) -> Iterator[str]:
    family, slack = survey.family, SAME_VALUE * survey.scale
    total = len(survey.duals) + len(survey.undefined)
    if survey.undefined:
        left_out = len(survey.undefined)
        yield f"Left out {left_out} of {total} instances, whose {family.utility_name} is undefined."
    if not survey.exact:
        sampled = sum(not dual.exact for dual in survey.duals)
        yield f"Sampled {sampled} of {total} instances, so a better value may lie between the samples."
    elif abs(recommended.train - optimum.value) > slack:
        yield (
            f"The best piece promises {optimum.value:.6g}, but running the algorithm in it gives "
            f"{recommended.train:.6g}. The figures shown are those of the run."
        )
    for name, default in defaults.items():
        if default.train > recommended.train + slack:
            within = all(
                axis.low <= x <= axis.high for axis, x in zip(family.axes, default.point, strict=True)
            )
            where = "on a boundary" if survey.exact else "between the samples"
            yield (
                f"{name} lies {where if within else 'outside the range searched'} and beats the best piece "
                f"on the training files: {default.train:.6g} against {recommended.train:.6g}."
            )
    if walls := _walls_touched(survey, optimum):
        yield f"The best piece touches the edge of the range at {' and at '.join(walls)}."


def _walls_touched(survey: Survey[Any], optimum: Optimum) -> list[str]:
    """The finite ends of the ranges that cut the best piece off. A mere corner on one is not cut off."""
    axes = survey.family.axes
    if optimum.ranges:
        ends = {axes[0].low, axes[0].high} & set(optimum.ranges[0])
        return [f"{axes[0].name} = {end:g}" for end in sorted(ends) if np.isfinite(end)]
    cells = Cells.of(axes, [optimum.cells])
    real = np.hypot(*(cells.ends - cells.corners).T) > TOLERANCE
    edges = np.stack([cells.corners[real], cells.ends[real]])
    return [
        f"{axis.name} = {end:g}"
        for index, axis in enumerate(axes)
        for wall, end in enumerate((axis.low, axis.high))
        if (np.abs(edges[:, :, index] - wall) <= TOLERANCE).all(axis=0).any()
    ]
