"""The best parameters for some training files, and how they fare on files held out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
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
from engine.partition.survey import BestPiece, Survey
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
    optimum: BestPiece
    recommended: Trial
    defaults: dict[str, Trial]
    comparisons: dict[str, Comparison]
    """The recommended value against each default on the test files, if there are any."""

    def led_by(self, name: str, point: Point, work: Work = INLINE) -> "Tuning[Instance]":
        """With one more default, which comes first."""
        trial, test = try_point(self.survey, point, self.train, self.test, work), list(self.test)
        first = {name: compare(self.recommended.by_file[test], trial.by_file[test])} if test else {}
        return replace(self, defaults={name: trial, **self.defaults}, comparisons=first | self.comparisons)

    @property
    def better_defaults(self) -> list[str]:
        """The defaults that beat the best piece in training, from a boundary or from outside the ranges."""
        least = self.recommended.train + SAME_VALUE * self.survey.scale
        return [name for name, default in self.defaults.items() if default.train > least]

    @property
    def confirmed(self) -> bool:
        """Whether running the algorithm in the best piece gave what the piece promises."""
        return abs(self.recommended.train - self.optimum.value) <= SAME_VALUE * self.survey.scale

    @property
    def walls(self) -> list[tuple[str, float]]:
        """The finite ends of the ranges that cut the best piece off. A mere corner on one is not cut off."""
        axes, optimum = self.survey.family.axes, self.optimum
        if optimum.ranges:
            ends = {axes[0].low, axes[0].high} & set(optimum.ranges[0])
            return [(axes[0].name, end) for end in sorted(ends) if np.isfinite(end)]
        cells = Cells.of(axes, [optimum.cells])
        real = np.hypot(*(cells.ends - cells.corners).T) > TOLERANCE
        edges = np.stack([cells.corners[real], cells.ends[real]])
        return [
            (axis.name, end)
            for index, axis in enumerate(axes)
            for wall, end in enumerate((axis.low, axis.high))
            if (np.abs(edges[:, :, index] - wall) <= TOLERANCE).all(axis=0).any()
        ]


@dataclass(frozen=True)
class RandomSplit:
    """Tuning on one random split. The mean utilities are read from the pieces."""

    point: Point
    train: float
    test: float
    held_out: tuple[int, ...]


def tune(
    survey: Survey[Instance], train: Sequence[int], test: Sequence[int] = (), work: Work = INLINE
) -> Tuning[Instance]:
    """Find the best parameters for some files of a survey, and check them by running the algorithm.

    `train` and `test` are indices of files. Those in `test` play no part in the choice.

    >>> from engine.instances import Graph
    >>> from engine.mwis import GreedyFamily
    >>> from engine.partition.survey import survey
    >>> star = Graph.from_edges([3, 2, 2], [(0, 1), (0, 2)])
    >>> tune(survey(GreedyFamily(measure="weight"), [[star]]), train=[0]).recommended.train
    4.0
    """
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
    return Tuning(survey, tuple(train), tuple(test), optimum, recommended, defaults, comparisons)


def try_point(
    survey: Survey[Any], point: Point, train: Sequence[int], test: Sequence[int], work: Work = INLINE
) -> Trial:
    by_instance = survey.measure(point, work)
    by_file = survey.by_file(by_instance)
    held_out = float(by_file[list(test)].mean()) if test else None
    return Trial(point, by_instance, by_file, float(by_file[list(train)].mean()), held_out)


def repeated_splits(
    survey: Survey[Any], test_count: int, repeats: int, seed: int = 0, work: Work = INLINE
) -> tuple[RandomSplit, ...]:
    """Tune again and again, each time holding out `test_count` of the scored files, drawn at random."""
    random = np.random.default_rng(seed)

    def split(files: list[int], inner: Work) -> RandomSplit:
        test, train = sorted(files[:test_count]), files[test_count:]
        optimum = survey.best(train, inner)
        held_out = float(survey.utilities(optimum.centre)[test].mean())
        return RandomSplit(optimum.centre, optimum.value, held_out, tuple(test))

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


def _candidates(survey: Survey[Any], train: Sequence[int], optimum: BestPiece) -> Iterator[Point]:
    """Points to recommend, in order of preference. Running the algorithm has the last word."""
    inside = short_decimals(optimum.centre, optimum.reach, survey.family.axes[0].binary)
    yield from islice((point for point in inside if not survey.on_boundary(point, train)), _POINTS_RUN)
    if not survey.exact:
        yield nearest_sample(survey.family.axes, optimum.centre)
    yield optimum.centre
