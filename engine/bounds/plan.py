"""From a class and a wish, such as a gap of 0.1, to the instances that it takes."""

import math
from dataclasses import dataclass, replace

from engine.bounds import gaps
from engine.bounds.gaps import WorstCase
from engine.bounds.growth import Count, Structure
from engine.errors import InputError

_SMALLEST = 1e-60
"""Below this the sample size would overflow a float."""


@dataclass(frozen=True)
class SamplePlan:
    """Gaps are in the utility's own units, and each method takes a number of instances."""

    tight: WorstCase
    lecture: Structure
    limit: float
    epsilon: float
    delta: float

    def __post_init__(self) -> None:
        if not min(self.epsilon / self.limit, self.delta) >= _SMALLEST:
            raise InputError(f"Both ε / H and δ must be at least {_SMALLEST:g}.")

    @property
    def lecture_dimension(self) -> int:
        """The lecture proves only the closed form, in which k = 0 has to count as 1."""
        structure = (
            self.lecture
            if self.lecture.boundaries.exact != 0
            else replace(self.lecture, boundaries=Count.of(1))
        )
        return math.floor(structure.closed_form() or 0)

    def uniform(self, instances: int) -> float:
        return self.limit * self.tight.gap(instances, self.delta)

    def counting(self, instances: int) -> float:
        return self.limit * gaps.by_counting(self.tight.structure, instances, self.delta)

    def by_dimension(self, instances: int) -> float:
        return self.limit * gaps.by_pseudo_dimension(self.tight.dimension, instances, self.delta)

    def in_lecture(self, instances: int) -> float:
        return self.limit * gaps.by_pseudo_dimension(self.lecture_dimension, instances, self.delta)

    def held_out(self, instances: int) -> float:
        return self.limit * gaps.hoeffding(instances, self.delta)

    def online_to_batch(self, rounds: int) -> float:
        """An excess over the best loss, and only for the ℓ1 loss on duals."""
        return self.limit * gaps.online_to_batch(rounds, self.delta)
