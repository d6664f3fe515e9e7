"""Plain runs on a slice, each with a label that says which piece it belongs to."""

from collections.abc import Hashable, Sequence
from typing import Generic

import numpy as np

from engine.arrays import Floats, Ints
from engine.partition.family import Family, Instance, Outcome
from engine.partition.slices import Slice
from engine.partition.space import from_unit, nearest
from engine.work import THREADS, Work

_NUDGE = 1e-9
"""The share of the range by which a point is moved, to see whether its result varies continuously."""
_MAX_BATCH = 128


class Samples(Generic[Instance, Outcome]):
    """Runs an algorithm at points in unit coordinates, and labels the results.

    Points with the same outcome and utility share a label. So do points at which the result varies
    continuously, if the decisions are the same there.
    """

    def __init__(self, family: Family[Instance, Outcome], instance: Instance, slice: Slice, work: Work):
        self.family, self.instance, self.slice, self.work = family, instance, slice, work
        self.run_count = 0
        self.outcomes: list[Outcome] = []
        """The first outcome of each label."""
        self.varying: set[int] = set()
        """The labels whose result varies continuously."""
        self._constant_labels: dict[tuple[Outcome, float], int] = {}
        self._varying_labels: dict[Hashable, int] = {}

    def run(self, points: Floats) -> tuple[Ints, Floats]:
        """Return the label and the utility at each row of `points`."""
        results = self.results(points)
        unseen = {
            result: row
            for row, result in enumerate(results)
            if result not in self._constant_labels
            and self.family.decisions(result[0]) not in self._varying_labels
        }
        # A result that differs on both sides of its point varies. On one side only, a boundary is near.
        for direction in 1, -1:
            nudged = points[list(unseen.values())] + direction * _NUDGE * np.sqrt([1, 2])[: points.shape[1]]
            for result, beside in zip(list(unseen), self.results(nudged), strict=True):
                if beside == result:
                    self._constant_labels[result] = self._new_label(result[0])
                    del unseen[result]
        labels = [self._label(result) for result in results]
        return np.array(labels, np.int64), np.array([utility for _, utility in results], np.float64)

    def results(self, points: Floats) -> list[tuple[Outcome, float]]:
        """Return the outcome and the utility at each row of `points`, running batches in parallel."""
        if not len(points):
            return []
        axes = self.slice.axes
        everywhere = self.slice.points_at(nearest(from_unit(points, axes), axes))
        parts = max(min(THREADS, len(points) // 8), -(-len(points) // _MAX_BATCH), 1)

        def run_batch(batch: Floats, work: Work) -> Sequence[Outcome]:
            return self.family.run_many(self.instance, batch, work)

        batches = self.work.map(run_batch, np.array_split(everywhere, parts))
        self.run_count += len(points)
        self.work.report(None, f"Sampling: {self.run_count:,} runs")
        return [(each, self.family.utility(self.instance, each)) for batch in batches for each in batch]

    def _label(self, result: tuple[Outcome, float]) -> int:
        if result in self._constant_labels:
            return self._constant_labels[result]
        decisions = self.family.decisions(result[0])
        if decisions not in self._varying_labels:
            self._varying_labels[decisions] = self._new_label(result[0])
            self.varying.add(self._varying_labels[decisions])
        return self._varying_labels[decisions]

    def _new_label(self, outcome: Outcome) -> int:
        self.outcomes.append(outcome)
        return len(self.outcomes) - 1


def typical_span(values: Floats) -> float:
    """Return the range of some values, without the extremes unless only they differ."""
    return float(np.ptp(np.quantile(values, [0.05, 0.95])) or np.ptp(values))
