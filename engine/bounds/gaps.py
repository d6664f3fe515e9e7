"""Bounds on the gap between a sample mean and the true mean, and the sample sizes that they ask for.

Every gap is a share of H, for utilities in [0, H], and holds with probability 1 − δ over independent
instances. docs/mathematics/bounds.md derives them.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats
from engine.bounds.growth import Structure, first_where

DELTA = 0.05
"""The risk at which guarantees are stated."""
USEFUL_SHARE = 0.1
"""The error, as a share of the range, for which sample sizes are quoted."""


def hoeffding(instances: int, delta: float) -> float:
    """Bound the gap at one parameter, fixed before the instances are seen."""
    return math.sqrt(math.log(2 / delta) / (2 * instances))


def bernstein(variance: float, instances: int, delta: float) -> float:
    """Bound the gap at one fixed parameter, from the unbiased sample variance of utility / H."""
    if instances < 2:
        return math.inf
    log_term = math.log(4 / delta)
    return math.sqrt(2 * variance * log_term / instances) + 7 * log_term / (3 * (instances - 1))


def by_pseudo_dimension(dimension: int, instances: int, delta: float) -> float:
    """Bound the gap at every parameter. It needs at least as many instances as the pseudo-dimension."""
    if instances < dimension:
        return math.inf
    log_patterns = dimension * (1 + math.log(instances / dimension)) if dimension else 0.0
    return math.sqrt(2 * log_patterns / instances) + hoeffding(instances, delta)


def by_counting(structure: Structure, instances: int, delta: float) -> float:
    """Bound the gap at every parameter. It needs constant pieces, so that a cell has one utility vector."""
    if structure.piece_dimension:
        return math.inf
    return math.sqrt(2 * structure.log_cells(instances) / instances) + hoeffding(instances, delta)


@dataclass(frozen=True)
class Spread:
    """The utility vectors that the parameters give on a sample: at most `count`, all in one ball."""

    count: int
    radius: float

    @staticmethod
    def of(vectors: Floats) -> "Spread":
        """Measure a table with a row for each parameter and a column for each instance."""
        distinct = vectors[list({vector.tobytes(): row for row, vector in enumerate(vectors)}.values())]
        centres = (distinct.mean(axis=0), (distinct.min(axis=0) + distinct.max(axis=0)) / 2)
        radius = min(float(np.linalg.norm(distinct - centre, axis=1).max()) for centre in centres)
        return Spread(len(distinct), radius)


def by_spread(spread: Spread, instances: int, delta: float, limit: float = 1.0) -> float:
    """Bound the gap at every parameter, if `spread` covers those on boundaries too. `limit` is H."""
    complexity = 2 * spread.radius / limit * math.sqrt(2 * math.log(spread.count)) / instances
    return complexity + 3 * hoeffding(instances, delta / 2)


def online_to_batch(rounds: int, delta: float) -> float:
    """Bound the excess ℓ1 loss of OGD's averaged iterate, from the start 0, as a share of H = 2nB."""
    return (1 + 2 * math.sqrt(2 * math.log(1 / delta))) / (2 * math.sqrt(rounds))


def instances_for(gap: Callable[[int], float], target: float) -> int:
    """Return the fewest instances at which a falling bound is at most `target`."""
    return first_where(lambda instances: gap(instances) <= target)


@dataclass(frozen=True)
class WorstCase:
    """The better of the two uniform bounds that need no data. Choosing between them costs no δ."""

    structure: Structure

    @cached_property
    def dimension(self) -> int:
        return self.structure.pseudo_dimension()

    def gap(self, instances: int, delta: float) -> float:
        """Return the smaller of the counting and pseudo-dimension bounds."""
        counted = by_counting(self.structure, instances, delta)
        return min(counted, by_pseudo_dimension(self.dimension, instances, delta))

    def name(self, instances: int, delta: float) -> str:
        """Return which of the two bounds is the smaller."""
        counted = by_counting(self.structure, instances, delta)
        return "counting" if math.inf > counted == self.gap(instances, delta) else "pseudo-dimension"

    def instances(self, target: float, delta: float) -> int:
        """Return the fewest instances at which the gap is at most `target`."""
        return instances_for(lambda instances: self.gap(instances, delta), target)
