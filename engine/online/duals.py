"""OGD on matching duals, with the loss ‖y − target‖₁ in the box [−B, B]ⁿ.

Targets come as a table with one row a round. NaN marks a vertex that the round's instance lacks.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.matching.learning import column_medians
from engine.online import descent
from engine.online.regret import RegretBound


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

    def run(self, targets: Floats) -> tuple[Floats, Floats]:
        """The T iterates followed by the next, and the T losses."""
        return descent.in_box(targets, self.radius, self.start * self.radius, self.step(len(targets)))


def losses(predictions: Floats | float, targets: Floats) -> Floats:
    """Each round's ℓ1 loss, of one prediction or of one for each round."""
    return np.asarray(np.nansum(np.abs(predictions - targets), axis=1))


def largest_dual(targets: Floats) -> float:
    return float(np.nanmax(np.abs(targets)))


def best_in_hindsight(targets: Floats, radius: float = math.inf) -> Floats:
    """The point of the box with the least total loss: the loss separates, so it is the clipped median."""
    return np.clip(np.nan_to_num(column_medians(targets, whole=False)), -radius, radius)
