"""The regret bound of projected online gradient descent."""

import math
from dataclasses import dataclass
from typing import TypeVar

from engine.arrays import Floats

Rounds = TypeVar("Rounds", float, Floats)


@dataclass(frozen=True)
class RegretBound:
    """D²/(2η) + ηL²t/2. It holds after every round t, for any convex losses and any fixed step η.

    D is at least the distance from the start to the comparator, and L at least every gradient's length.
    """

    distance: float
    lipschitz: float

    def travel(self, step: float) -> float:
        """What it can cost to reach the comparator. A start that is already there needs no step."""
        return self.distance / step * self.distance / 2 if self.distance else 0.0

    def overshoot(self, step: float, rounds: Rounds) -> Rounds:
        """What it can cost to keep moving."""
        return step * self.lipschitz**2 / 2 * rounds

    def after(self, step: float, rounds: Rounds) -> Rounds:
        return self.travel(step) + self.overshoot(step, rounds)

    def best_step(self, rounds: int) -> float:
        """The step that makes both terms equal, and the bound DL√T."""
        return self.distance / (self.lipschitz * math.sqrt(rounds))
