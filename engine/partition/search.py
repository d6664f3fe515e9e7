"""Searching any number of parameters by plain runs, with SciPy's differential evolution."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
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


@dataclass(eq=False)
class Search:
    """The mean utility on the training files at every point that was tried. A trial is one such point."""

    data: Dataset[Any]
    domain: Slice
    train: Sequence[int]
    work: Work
    on_progress: Callable[[], None]
    means: dict[Point, float] = field(default_factory=dict)
    """In the order of trying."""

    def best_in_range(self) -> Point:
        """Return the best point so far, and of several the first. A default beyond a range does not count."""
        points = self._in_range()
        return tuple(points[self._losses(points).argmin()].tolist())

    def record(self, points: Floats, utilities: Floats) -> None:
        """Note some points with their utilities, given as [instance, point]."""
        means = self.data.weights(self.train) @ utilities
        self.means.update(zip(map(tuple, points.tolist()), means.tolist(), strict=True))
        self.on_progress()

    def run(self, points: Floats, doing: str | None = None) -> Floats:
        """Try some points, and return their utilities as [instance, point]."""
        utilities = self.data.run(self.domain.points_at(points), self.work, doing)
        self.record(points, utilities)
        return utilities

    def evolve(self, trials: int) -> Point:
        """Evolve a population of the best points so far, and return the best point with few digits."""
        from scipy.optimize import differential_evolution

        axes, limit = self.domain.axes, len(self.means) + trials
        size = int(np.clip(3 * len(axes), 12, 40))
        known = self._in_range()
        population = known[np.argsort(self._losses(known), kind="stable")[:size]]

        def losses(shares: Floats) -> Floats:
            best = f"{self.data.family.utility_name} {number(self.means[self.best_in_range()], 6)}"
            self.work.report(
                min(1 - (limit - len(self.means)) / trials, 1), f"Searching. Best so far: {best}"
            )
            return self._losses(trial_points(shares.T, axes))

        differential_evolution(
            losses,
            [(0, 1)] * len(axes),
            init=to_unit(population, axes),
            maxiter=max(trials // size, 1),
            tol=0,
            polish=False,
            updating="deferred",
            vectorized=True,
            rng=0,
        )
        return self._shortened(self.best_in_range())

    def _shortened(self, point: Point) -> Point:
        """Return the point with as few digits as leave it as good."""
        [loss] = self._losses(np.array([point]))
        for digits in 1, 2, 3, 4:
            rounded = to_lattice(np.array([point]), self.domain.axes, digits)
            with suppress(AlgorithmError):  # A round number may be 0, or the end of a range.
                if self._losses(rounded)[0] <= loss + SAME_VALUE * abs(loss):
                    return tuple(rounded[0].tolist())
        return point

    def _in_range(self) -> Floats:
        points = np.array(list(self.means))
        return np.asarray(points[(nearest(points, self.domain.axes) == points).all(axis=1)])

    def _losses(self, points: Floats) -> Floats:
        """Return what the optimiser minimises, running only the points that are new and allowed."""
        rows = list(map(tuple, points.tolist()))
        new = {row: None for row in compress(rows, self.domain.allows(points)) if row not in self.means}
        if new:
            self.run(np.array(list(new)))
        sign = self.data.family.sign
        return np.array([-sign * self.means[row] if row in self.means else np.inf for row in rows])
