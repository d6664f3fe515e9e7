"""A partition from plain runs, refined along its boundaries, with its error measured on fresh points.

Every decision goes by counts of runs, so a busy machine gives the same result.
"""

from dataclasses import replace
from functools import partial
from typing import Generic

import numpy as np
from numpy.typing import ArrayLike

from engine.partition.family import Family, Instance, Outcome
from engine.partition.pieces import Partition
from engine.partition.piecewise import piecewise_function
from engine.partition.sample_line import LineSamples
from engine.partition.sample_plane import PlaneSamples
from engine.partition.samples import Samples, typical_span
from engine.partition.slices import Slice
from engine.partition.space import from_unit, to_unit
from engine.work import INLINE, Work

RUN_BUDGET = 16_000
_TEST_POINTS = 500
_VALUE_TOLERANCE = 0.01
"""Where the utility varies, a map is wrong if it is off by this share of the utility's span."""


class Sampler(Generic[Instance, Outcome]):
    """Samples a slice in two stages, so that an exact method can be tried between them."""

    def __init__(self, family: Family[Instance, Outcome], instance: Instance, slice: Slice, work: Work):
        self.samples = Samples(family, instance, slice, work)
        self.grid = (LineSamples if len(slice.axes) == 1 else PlaneSamples)(self.samples)

    def start(self) -> None:
        """Run a coarse grid, and offer its picture as the result so far."""
        self.grid.start()
        self.samples.work.partial(partial(self.partition, finished=False))

    def finish(self, run_budget: int = RUN_BUDGET, hints: ArrayLike = ()) -> Partition[Outcome]:
        """Refine within the budget, and measure the error. On a line, the `hints` are sampled too."""
        samples, test_count = self.samples, min(_TEST_POINTS, run_budget // 8)
        if isinstance(self.grid, LineSamples) and np.size(hints):
            self.grid.add(to_unit(np.reshape(hints, (-1, 1)), samples.slice.axes).ravel())
        for _ in self.grid.refine(run_budget - test_count):
            samples.work.partial(partial(self.partition, finished=False))
        found = self.partition(finished=True)
        return replace(found, error_share=self._error_share(found, test_count))

    def partition(self, finished: bool) -> Partition[Outcome]:
        """Return the picture that the runs so far give."""
        return replace(self.grid.partition(), exact=False, finished=finished)

    def _error_share(self, found: Partition[Outcome], count: int) -> float:
        samples = self.samples
        shares = np.random.default_rng(0).random((count, len(found.axes)))
        outcomes, utilities = zip(*samples.results(shares), strict=True)
        function = piecewise_function(samples.family, samples.instance, found)
        points = from_unit(shares, found.axes)
        varying = [piece.curve is not None for piece in found.pieces]
        varying += [region.planes is not None for region in found.regions]
        errors, claimed = np.abs(function(points) - utilities), found.outcomes
        tolerance = _VALUE_TOLERANCE * typical_span(np.array(utilities))
        wrong = [
            error > tolerance if varying[part] else error > 0 or claimed[part] != outcome
            for part, error, outcome in zip(function.part_at(points), errors, outcomes, strict=True)
        ]
        return float(np.mean(wrong))


def sample(
    family: Family[Instance, Outcome],
    instance: Instance,
    slice: Slice,
    work: Work = INLINE,
    run_budget: int = RUN_BUDGET,
) -> Partition[Outcome]:
    """Sample a slice with one or two axes, in about `run_budget` runs at most."""
    sampler = Sampler(family, instance, slice, work)
    sampler.start()
    return sampler.finish(run_budget)
