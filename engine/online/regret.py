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

    def distance_term(self, step: float) -> float:
        """Return D²/(2η), the cost of reaching the comparator. It is 0 if D is, even with a step of 0."""
        return self.distance / step * self.distance / 2 if self.distance else 0.0

    def step_term(self, step: float, rounds: Rounds) -> Rounds:
        """Return ηL²t/2, the cost of moving in every round."""
        return step * self.lipschitz**2 / 2 * rounds

    def after(self, step: float, rounds: Rounds) -> Rounds:
        """Return the bound after so many rounds."""
        return self.distance_term(step) + self.step_term(step, rounds)

    def best_step(self, rounds: int) -> float:
        """Return D/(L√T), the step that makes both terms equal and the bound DL√T."""
        return self.distance / (self.lipschitz * math.sqrt(rounds))
