"""Searching any number of parameters by plain runs, with SciPy's differential evolution."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.partition.dataset import Dataset
from engine.partition.function import SAME_VALUE
from engine.partition.rounding import to_lattice
from engine.partition.slices import Slice
from engine.partition.space import Point, from_unit, to_unit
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

    @property
    def best(self) -> Point:
        """The best point so far, and of several the first."""
        return max(self.means, key=lambda point: self.data.family.sign * self.means[point])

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
        known = np.array(list(self.means))
        known = known[(to_unit(known, axes).clip(0, 1) == to_unit(known, axes)).all(axis=1)]
        population = known[np.argsort(self._losses(known), kind="stable")[:size]]

        def losses(shares: Floats) -> Floats:
            best = f"best {self.data.family.utility_name} so far {number(self.means[self.best], 6)}"
            self.work.report(min(1 - (limit - len(self.means)) / trials, 1), f"Searching: {best}")
            return self._losses(to_lattice(from_unit(shares.T, axes), axes))

        if len(population) >= 5:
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
        within = np.array([point for point in self.means if point == self.domain.clamp(point)])
        best = within[self._losses(within).argmin()]
        shorter = np.concatenate([*(to_lattice(best[None], axes, digits) for digits in (1, 2, 3)), [best]])
        found = self._losses(shorter)
        return tuple(shorter[(found <= found[-1] + SAME_VALUE * abs(found[-1])).argmax()].tolist())

    def _losses(self, points: Floats) -> Floats:
        """Return what the optimiser minimises, running only the points that are new and allowed."""
        rows = list(map(tuple, points.tolist()))
        allowed = self.domain.allows(points)
        if new := {row: None for row, ok in zip(rows, allowed, strict=True) if ok and row not in self.means}:
            self.run(np.array(list(new)))
        sign = self.data.family.sign
        return np.array([-sign * self.means[row] if row in self.means else np.inf for row in rows])
