"""Greedy knapsack as a Family: pack the items in order of value / size^α, skipping those that do not fit."""

from dataclasses import dataclass
from itertools import combinations, pairwise
from math import comb, log

import numpy as np
from engine.partition.steps import middles

from engine.partition.family import Axis, Partition, Piece


@dataclass(frozen=True)
class Knapsack:
    values: tuple[float, ...]
    sizes: tuple[float, ...]
    capacity: float


@dataclass(frozen=True)
class GreedyKnapsack:
    axes: tuple[Axis, ...] = (Axis("α", 0, 3),)
    utility_name = "share of the value"

    @property
    def defaults(self):
        return {"by density": (1.0,), "by value": (0.0,)}

    def utility_limit(self):
        return 1.0

    def run(self, instance, point, work):
        scores = [
            log(value) - point[0] * log(size)
            for value, size in zip(instance.values, instance.sizes, strict=True)
        ]
        room, packed = instance.capacity, set()
        for item in sorted(range(len(scores)), key=lambda item: -scores[item]):
            if instance.sizes[item] <= room:
                room -= instance.sizes[item]
                packed.add(item)
        return frozenset(packed)

    def utility(self, instance, outcome):
        return sum(instance.values[item] for item in outcome) / sum(instance.values)

    def boundary_count(self, instances):
        return comb(max(len(instance.values) for instance in instances), 2)

    def partition_key(self, instance):
        return "knapsack", instance, self.axes

    def boundaries(self, instance, work):
        """Two items swap places where their scores are equal."""
        [axis] = self.axes
        items = combinations(zip(instance.values, instance.sizes, strict=True), 2)
        swaps = {log(v / w) / log(s / t) for (v, s), (w, t) in items if s != t}
        return np.array([(1, 0, swap) for swap in sorted(swaps) if axis.low < swap < axis.high]).reshape(
            -1, 3
        )

    def partition(self, instance, work):
        [axis] = self.axes
        breaks = np.array([axis.low, *self.boundaries(instance, work)[:, 2], axis.high])
        pieces = []
        for (low, high), middle in zip(pairwise(breaks), middles(breaks), strict=True):
            work.check()
            packed = self.run(instance, (middle,), work)
            if pieces and pieces[-1].outcome == packed:
                low = pieces.pop().low
            pieces.append(Piece(low, high, packed))
        return Partition(self.axes, pieces=tuple(pieces))


def knapsacks(count, seed=0, items=12):
    random = np.random.default_rng(seed)
    sizes = random.uniform(1, 10, (count, items))
    values = sizes * random.uniform(0.6, 1.4, sizes.shape)
    return [Knapsack(tuple(v), tuple(s), 20) for v, s in zip(values.tolist(), sizes.tolist(), strict=True)]
