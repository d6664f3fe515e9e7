"""OGD on matching duals, with the loss ‖y − target‖₁ in the box [−B, B]ⁿ.

A dual that a round's instance lacks costs nothing in that round, and does not move.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.matching.series import DualSeries
from engine.online import descent
from engine.online.regret import RegretBound


@dataclass(frozen=True, eq=False)
class Descent:
    """A learner's run on a series."""

    targets: DualSeries
    played: Floats
    """The iterate's value at each entry."""
    final: Floats
    """The whole iterate after the last round."""
    losses: Floats

    def iterates(self, duals: Ints) -> Floats:
        """Some duals of the T iterates and of the next. An absent dual waits where it will play."""
        table = np.vstack([self.targets.table(duals, self.played), self.final[duals]])
        rounds = np.where(np.isnan(table), len(table), np.arange(len(table))[:, None])
        return np.take_along_axis(table, np.minimum.accumulate(rounds[::-1])[::-1], axis=0)

    def averaged(self) -> Floats:
        """The mean of the T points played, which leaves out the point after the last round."""
        targets, previous = self.targets, self.targets.previous
        waits = targets.rounds - np.where(previous < 0, -1, targets.rounds[previous])
        left = len(targets) - np.bincount(targets.places, waits, targets.size)
        total = np.bincount(targets.places, waits * self.played, targets.size) + left * self.final
        return np.asarray(total / len(targets))


@dataclass(frozen=True)
class Learner:
    radius: float
    own_step: float | None = None
    """None is the theorem's step B/√T."""
    start: float = 0
    """Where every dual starts, as a share of the radius from −1 to 1."""

    def step(self, rounds: int) -> float:
        return self.radius / math.sqrt(rounds) if self.own_step is None else self.own_step

    def bound(self, duals: int) -> RegretBound:
        """D reaches from the start to the furthest corner. Only from 0 does the step B/√T give Bn√T."""
        return RegretBound(self.radius * (1 + abs(self.start)) * math.sqrt(duals), math.sqrt(duals))

    def run(self, targets: DualSeries) -> Descent:
        point = np.full(targets.size, float(self.start * self.radius))
        played, losses = np.empty(len(targets.values)), np.empty(len(targets))
        arrays = targets.starts, targets.places, targets.values
        descent.in_box(*arrays, float(self.radius), float(self.step(len(targets))), point, played, losses)
        return Descent(targets, played, point, losses)


def losses(point: Floats, targets: DualSeries) -> Floats:
    """Each round's ℓ1 loss at one fixed point."""
    return targets.losses(point[targets.places])


def largest_dual(targets: DualSeries) -> float:
    return float(np.abs(targets.values).max(initial=0))


def best_in_hindsight(targets: DualSeries, radius: float = math.inf) -> Floats:
    """The point of the box with the least total loss: the loss separates, so it is the clipped median."""
    return np.clip(np.nan_to_num(targets.medians()), -radius, radius)
