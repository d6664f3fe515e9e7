"""Seeded sequences to learn from: directions of losses in the plane, and cost matrices."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from engine.arrays import Floats
from engine.instances import Costs
from engine.online.choices import ObliviousPattern, Pattern
from engine.online.domains import Domain
from engine.online.kernels import project

PHASES = 3
"""A switching sequence has so many equal stretches."""

_FIRST_ANGLE = 0.6
_CENTRE_RADIUS, _NOISE_RADIUS = 0.62, 0.3
_POINT_NOISE = 0.07
_CLOUD_WIDTH = 0.35
_CLOUD_OFFSETS = np.array([[0.65, 0.65], [0.55, 0.2], [0.3, 0.65]])


def random_directions(pattern: ObliviousPattern, rounds: int, seed: int) -> Floats:
    """Return a point of the unit disc for each round, near a centre that stays, circles or jumps."""
    index = np.arange(rounds)
    turns = {
        "independent": 0 * index,
        "drifting": index / rounds / 2,
        "switching": index * PHASES // rounds / 4,
    }[pattern]
    draws = np.random.default_rng(seed).random((rounds, 2))
    noise = _NOISE_RADIUS * np.sqrt(draws[:, 0]) * np.exp(2j * math.pi * draws[:, 1])
    places = _CENTRE_RADIUS * np.exp(1j * (_FIRST_ANGLE + 2 * math.pi * turns)) + noise
    return np.column_stack([places.real, places.imag])


def adversarial_directions(domain: Domain, start: tuple[float, float], stride: float, rounds: int) -> Floats:
    """Return unit vectors that attain the regret bound against a learner that moves `stride` = ηL a round.

    They alternate, so that each move is wasted, until just enough rounds are left to cross the domain.
    Then they all face the point furthest from the start, which thereby becomes the best in hindsight.
    """
    origin = project(domain, start)
    way = domain.furthest_from(origin) - origin
    distance = math.hypot(*way)
    crossing = min(max(round(distance / stride), 1), rounds)
    index = np.arange(rounds)
    signs = np.where((index % 2 == 1) & (index < rounds - crossing), -1.0, 1.0)
    return np.outer(signs, way / distance)


@dataclass(frozen=True)
class CostSequence:
    """Squared distances between two clouds of points in the unit square, as whole costs from 0 to `limit`.

    Each round scatters the points about a layout. The layout stays (independent), slides towards another
    (drifting), is replaced twice (switching), or swaps with another in every round (adversarial), which
    defeats any learner that moves towards what it saw last. Any round can be made on its own, past
    the last too, so that a long sequence of large matrices is never held in memory.
    """

    limit: ClassVar[float] = 1000.0

    pattern: Pattern
    side: int
    rounds: int
    seed: int = 0

    def costs(self, index: int) -> Costs:
        """Return the cost matrix of one round."""
        scattered = np.random.default_rng([self.seed, 1, index]).normal(self._layout(index), _POINT_NOISE)
        rows, columns = np.clip(scattered, 0, 1) * math.sqrt(self.limit / 2)
        dx, dy = (np.subtract.outer(rows[:, axis], columns[:, axis]) for axis in (0, 1))
        return Costs.dense(np.rint(dx * dx + dy * dy))

    def _layout(self, index: int) -> Floats:
        """Return the mean positions of a round's points, by side, point and axis."""
        first, second = self._layouts[:2]
        if self.pattern == "drifting":
            return np.asarray(first + (second - first) * min(index / self.rounds, 1))
        phase = {
            "independent": 0,
            "switching": min(index * PHASES // self.rounds, PHASES - 1),
            "adversarial": index % 2,
        }[self.pattern]
        return np.asarray(self._layouts[phase])

    @cached_property
    def _layouts(self) -> Floats:
        """Return one layout for each phase. The two clouds lie far apart, so that the duals are large."""
        places = np.random.default_rng([self.seed, 0]).uniform(0, _CLOUD_WIDTH, (PHASES, 2, self.side, 2))
        places[:, 1] += _CLOUD_OFFSETS[:, None]
        return places
