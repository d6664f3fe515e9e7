"""Searching any number of parameters by plain runs, with SciPy's differential evolution."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.errors import AlgorithmError
from engine.partition.dataset import Dataset
from engine.partition.function import SAME_VALUE
from engine.partition.rounding import to_lattice, trial_points
from engine.partition.slices import Slice
from engine.partition.space import Point, nearest, to_unit
from engine.words import number
from engine.work import Work

TRIALS_PER_PARAMETER = 150
_MIN_TRIALS_TO_REPORT = 20
_LONG_RANGE = 1000


class Search:
    """The mean utility on the training files at every point that was tried. A trial is one such point."""

    def __init__(self, data: Dataset[Any], domain: Slice, train: Sequence[int], work: Work) -> None:
        """It offers a copy of `means` to `work` whenever that grows."""
        self.data, self.domain, self.weights, self._outer = data, domain, data.weights(train), work
        self.means: dict[Point, float] = {}
        """In the order of trying."""
        self.best: Point = ()
        """Of several, the first. A default beyond a range does not count."""

    def reporting_best(self, work: Work) -> Work:
        """Return the work with the best point so far added to its reports."""

        def report(share: float | None, activity: str) -> None:
            if len(self.means) > _MIN_TRIALS_TO_REPORT and self.best:
                values = ", ".join(
                    axis.text(x, 3) for axis, x in zip(self.domain.axes, self.best, strict=True)
                )
                where = f" at {values}" if len(self.best) <= 2 else ""
                activity = f"{activity}. Best so far: {number(self.means[self.best], 5)}{where}"
            work.progress.report(share, activity)

        return replace(work, progress=replace(work.progress, report=report))

    def record(self, points: Floats, utilities: Floats) -> None:
        """Note some points with their utilities, given as [instance, point]."""
        rows, sign = list(map(tuple, points.tolist())), self.data.family.sign
        self.means.update(zip(rows, (self.weights @ utilities).tolist(), strict=True))
        in_range = compress(rows, (nearest(points, self.domain.axes) == points).all(axis=1))
        self.best = max(
            [*filter(None, [self.best]), *in_range], key=lambda row: sign * self.means[row], default=()
        )
        self._outer.partial(self.means.copy)

    def run(self, points: Floats) -> None:
        """Try some points."""
        self.record(points, self.data.run(self.domain.points_at(points), self._outer))

    def evolve(self, starts: Floats, trials: int) -> Point:
        """Evolve the best of some points for about so many trials, and return the best point, shortened."""
        from scipy.optimize import differential_evolution

        axes, size = self.domain.axes, int(np.clip(3 * len(self.domain.axes), 12, 24))
        starts = np.unique(nearest(starts, axes), axis=0)
        population = starts[np.argsort(self._losses(starts), kind="stable")[:size]]
        limit, work = len(self.means) + trials, self.reporting_best(self._outer)

        def losses(shares: Floats) -> Floats:
            work.report(min(1 - (limit - len(self.means)) / max(trials, 1), 1), "Searching")
            return self._losses(trial_points(shares.T, axes))

        differential_evolution(
            losses,
            [(0, 1)] * len(axes),
            init=to_unit(population, axes),
            maxiter=max(trials // size, 1),
            mutation=(0.3, 0.9),
            tol=0,
            polish=False,
            updating="deferred",
            vectorized=True,
            rng=0,
        )
        self._bisect_whole_numbers()
        return self._shortened(self.best)

    def _bisect_whole_numbers(self) -> None:
        """Refine long ranges of whole numbers by compass search, as evolution finds only a few digits."""
        for axis, direction in zip(self.domain.axes, np.eye(len(self.best)), strict=True):
            if axis.kind == "integer" and axis.count > _LONG_RANGE:
                for power in range(int(axis.count).bit_length(), -1, -1):
                    steps = np.outer([-1, 1], direction) * axis.step * 2**power
                    self._losses(nearest(self.best + steps, self.domain.axes))

    def _shortened(self, point: Point) -> Point:
        """Return the point with as few digits as leave it as good."""
        [loss] = self._losses(np.array([point]))
        for digits in 1, 2, 3, 4:
            rounded = to_lattice(np.array([point]), self.domain.axes, digits)
            with suppress(AlgorithmError):  # A round number may be 0, or the end of a range.
                if self._losses(rounded)[0] <= loss + SAME_VALUE * abs(loss):
                    return tuple(rounded[0].tolist())
        return point

    def _losses(self, points: Floats) -> Floats:
        """Return what the optimiser minimises, running only the points that are new and allowed."""
        rows = list(map(tuple, points.tolist()))
        new = {row: None for row in compress(rows, self.domain.allows(points)) if row not in self.means}
        if new:
            self.run(np.array(list(new)))
        sign = self.data.family.sign
        return np.array([-sign * self.means[row] if row in self.means else np.inf for row in rows])
