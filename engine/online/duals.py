"""Online gradient descent on matching duals, with the loss ‖y − target‖₁ in the box [−B, B]ⁿ.

A dual that a round's instance lacks costs nothing in that round, and does not move.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.matching.series import DualSeries
from engine.online import kernels
from engine.online.regret import RegretBound


@dataclass(frozen=True, eq=False)
class Trajectory:
    """A learner's run on a series."""

    targets: DualSeries
    played: Floats
    """The iterate's value at each entry."""
    final: Floats
    """The whole iterate after the last round."""
    losses: Floats

    def iterates(self, duals: Ints) -> Floats:
        """Return some coordinates of the T iterates and of the point after them, a row for each."""
        # A dual that a round lacks has the value at which it is next played.
        table = np.vstack([self.targets.table(duals, self.played), self.final[duals]])
        rounds = np.where(np.isnan(table), len(table), np.arange(len(table))[:, None])
        return np.take_along_axis(table, np.minimum.accumulate(rounds[::-1])[::-1], axis=0)

    def averaged(self) -> Floats:
        """Return the mean of the T points played, which leaves out the point after the last round."""
        targets, previous = self.targets, self.targets.previous
        # Each entry's value was held since its dual last occurred, and the final one in the rounds left.
        held = targets.rounds - np.where(previous < 0, -1, targets.rounds[previous])
        left = len(targets) - np.bincount(targets.places, held, targets.size)
        total = np.bincount(targets.places, held * self.played, targets.size) + left * self.final
        return np.asarray(total / len(targets))


@dataclass(frozen=True)
class Learner:
    """Online gradient descent in the box [−radius, radius]ⁿ."""

    radius: float
    fixed_step: float | None = None
    """None is the theorem's step B/√T."""
    start: float = 0
    """Where every dual starts, as a share of the radius from −1 to 1."""

    def step(self, rounds: int) -> float:
        """Return the step η for a run of so many rounds."""
        return self.radius / math.sqrt(rounds) if self.fixed_step is None else self.fixed_step

    def bound(self, duals: int) -> RegretBound:
        """Return the regret bound, in which D is the distance from the start to the furthest corner."""
        return RegretBound(self.radius * (1 + abs(self.start)) * math.sqrt(duals), math.sqrt(duals))

    def final_bound(self, duals: int, rounds: int) -> float:
        """Return the bound at the end of a run. With the step B/√T it is Bn√T, but only from the start 0."""
        return self.bound(duals).after(self.step(rounds), float(rounds))

    def run(self, targets: DualSeries) -> Trajectory:
        point = np.full(targets.size, float(self.start * self.radius))
        played, losses = np.empty(len(targets.values)), np.empty(len(targets))
        arrays = targets.starts, targets.places, targets.values
        kernels.descend_in_box(
            *arrays, float(self.radius), float(self.step(len(targets))), point, played, losses
        )
        return Trajectory(targets, played, point, losses)


def losses_at(point: Floats, targets: DualSeries) -> Floats:
    """Return each round's ℓ1 loss at one fixed point."""
    return targets.losses(point[targets.places])


def largest_dual(targets: DualSeries) -> float:
    """Return the largest absolute value of any dual."""
    return float(np.abs(targets.values).max(initial=0))


def best_in_hindsight(targets: DualSeries, radius: float = math.inf) -> Floats:
    """Return the point of the box with the least total loss, which is each dual's median, clipped."""
    return np.clip(np.nan_to_num(targets.medians()), -radius, radius)
