"""Every instance's utility as a piecewise function on one slice, and their means."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Generic

import numpy as np

from engine.arrays import Floats
from engine.errors import AlgorithmError
from engine.partition.dataset import Dataset
from engine.partition.family import Instance
from engine.partition.function import Optimum, PiecewiseFunction
from engine.partition.line_function import LineFunction
from engine.partition.piecewise import piecewise_function
from engine.partition.slices import Slice
from engine.partition.slicing import Cache, no_cache, partition_slice
from engine.partition.space import Point
from engine.work import INLINE, Work

RUN_BUDGET = 2000
"""For each instance that must be sampled. The errors of many instances average out in their mean."""
_GROWTH_BETWEEN_OFFERS = 1.15


@dataclass(frozen=True, eq=False)
class UtilityFunction:
    """One instance's utility as the parameters vary, which the lecture calls its dual function."""

    function: PiecewiseFunction
    piece_count: int
    exact: bool
    reason: str
    """Why it is not exact."""


@dataclass(frozen=True, eq=False)
class Survey(Generic[Instance]):
    """Methods that take files take indices from `data.scored`."""

    data: Dataset[Instance]
    slice: Slice
    utility_functions: dict[int, UtilityFunction]
    """By the instance's index in `data`, in that order. A result so far has only some."""

    @property
    def finished(self) -> bool:
        return len(self.utility_functions) == len(self.data.instances)

    @property
    def exact(self) -> bool:
        return all(each.exact for each in self.utility_functions.values())

    @property
    def is_constant(self) -> bool:
        """Whether every function is constant on each of its pieces."""
        return all(each.function.is_constant for each in self.utility_functions.values())

    @cached_property
    def scale(self) -> float:
        """The size of the largest utility, against which rounding is judged."""
        functions, sign = self.utility_functions.values(), self.data.family.sign
        return max(float(np.abs(each.function.part_optima(sign)).max()) for each in functions)

    def mean(self, files: Sequence[int]) -> PiecewiseFunction:
        """Return the mean utility on some files. In a result so far, it is over the instances done."""
        weights = self.data.weights(files)
        done = [index for index in self.utility_functions if weights[index]]
        functions = [self.utility_functions[index].function for index in done]
        total = 1 if self.finished else weights[done].sum()
        return type(functions[0]).weighted_sum(functions, weights[done] / total)

    def optimum(self, files: Sequence[int], work: Work = INLINE) -> Optimum:
        """Return the best piece of the mean: exact empirical risk minimisation, with no run."""
        return self.mean(files).optimum(self.data.family.sign, self.scale, work)

    def read(self, points: Floats) -> Floats:
        """Return the utilities as [instance, point] from the pieces. On a boundary, a neighbour answers."""
        return np.array([each.function(points) for each in self.utility_functions.values()])

    def best_breakpoint(self, files: Sequence[int], level: float) -> Point | None:
        """Return the best breakpoint of a line among those that can be typed, if its mean beats a level.

        A breakpoint can beat every piece, as where one instance wants x ≥ 1.5 and another x ≤ 1.5.
        """
        lines = [
            f for each in self.utility_functions.values() if isinstance(f := each.function, LineFunction)
        ]
        breaks = {x for line in lines for x in line.breaks[1:-1].tolist()}
        short = np.array(sorted(x for x in breaks if float(f"{x:.6g}") == x))
        if not len(short):
            return None
        sign, weights, best = self.data.family.sign, self.data.weights(files), None
        sides = np.nextafter(short, -np.inf), short, np.nextafter(short, np.inf)
        bounds = weights @ np.max([sign * self.read(side) for side in sides], axis=0)
        for at in np.argsort(-bounds, kind="stable"):
            if bounds[at] <= sign * level:
                break
            with suppress(AlgorithmError):  # A rule may well divide by zero on a tie.
                [mean] = weights @ self.utilities(short[at].reshape(1, 1))
                if sign * mean > sign * level:
                    best, level = (float(short[at]),), mean
        return best

    def utilities(self, points: Floats, work: Work = INLINE) -> Floats:
        """Return the utilities as [instance, point], running the algorithm where the pieces are not sure."""

        def row(index: int, inner: Work) -> Floats:
            own, data = self.utility_functions[index], self.data
            values, on_boundary = own.function.evaluate(points)
            if (unsure := on_boundary | (not own.exact)).any():
                values[unsure] = data.family.utilities(
                    data.instances[index], self.slice.points_at(points[unsure]), inner
                )
            return values

        return np.array(work.map(row, list(self.utility_functions), "Scoring the candidates"))


def survey(
    data: Dataset[Instance], slice: Slice, work: Work = INLINE, cache: Cache = no_cache
) -> Survey[Instance]:
    """Partition a slice for every instance in parallel, offering the survey so far as they finish.

    >>> from engine.instances import Graph
    >>> from engine.mwis import GreedyFamily
    >>> family, star = GreedyFamily(measure="weight"), Graph.from_edges([3, 2, 2], [(0, 1), (0, 2)])
    >>> survey(Dataset.of(family, [[star]]), family.slice).mean([0])([0.5, 2]).tolist()
    [3.0, 4.0]
    """
    # Files take turns, so that an early result already speaks for many of them.
    by_file = [np.flatnonzero(data.files == file).tolist() for file in data.scored]
    order = [index for turn in zip_longest(*by_file) for index in turn if index is not None]

    def utility_function(index: int, inner: Work) -> UtilityFunction:
        instance = data.instances[index]
        found = partition_slice(data.family, instance, slice, inner, cache, RUN_BUDGET)
        function = piecewise_function(data.family, instance, found)
        return UtilityFunction(function, len(found.pieces) + len(found.regions), found.exact, found.reason)

    done: dict[int, UtilityFunction] = {}

    def so_far() -> Survey[Instance]:
        return Survey(data, slice, dict(sorted(done.items())))

    work.report(None, f"Partitioning instances: 0 of {len(order)}")
    due = 0.0
    for turn, function in work.as_finished(utility_function, order, "Partitioning instances"):
        done[order[turn]] = function
        # Drawing a survey takes time in proportion to its size, so offers thin out as it grows.
        if len(done) >= due:
            due = len(done) * _GROWTH_BETWEEN_OFFERS
            work.partial(so_far)
    return so_far()
