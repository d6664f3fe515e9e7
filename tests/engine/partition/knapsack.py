"""Greedy knapsack as a Family: pack the items in order of value / size^α, skipping those that do not fit."""

from dataclasses import dataclass
from itertools import combinations, pairwise
from math import comb, log

import numpy as np

from engine.partition.family import Family
from engine.partition.pieces import Partition, Piece, finite_end
from engine.partition.space import Parameter, ParameterSpace


@dataclass(frozen=True)
class Knapsack:
    values: tuple[float, ...]
    sizes: tuple[float, ...]
    capacity: float


@dataclass(frozen=True)
class GreedyKnapsack(Family):
    high: float = 3
    utility_range = 0, 1
    utility_name = "share of the value"

    @property
    def defaults(self):
        return {"by density": (1.0,), "by value": (0.0,)}

    @property
    def space(self):
        return ParameterSpace((Parameter("α", 0, self.high),))

    def run(self, instance, point, work=None):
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

    def boundary_count(self, instances, slice):
        return comb(max(len(instance.values) for instance in instances), 2)

    def content_key(self, instance):
        return repr(instance)

    def boundaries(self, instance, slice, work):
        """Two items swap places where their scores are equal."""
        [axis] = slice.axes
        items = combinations(zip(instance.values, instance.sizes, strict=True), 2)
        swaps = {log(v / w) / log(s / t) for (v, s), (w, t) in items if s != t}
        return np.array([(1, 0, swap) for swap in sorted(swaps) if axis.low < swap < axis.high]).reshape(
            -1, 3
        )

    def partition(self, instance, slice, work):
        [axis] = slice.axes
        breaks = np.array([axis.low, *self.boundaries(instance, slice, work)[:, 2], axis.high])
        pieces = []
        for low, high in pairwise(breaks):
            work.check()
            packed = self.run(instance, ((low + finite_end(low, high)) / 2,), work)
            if pieces and pieces[-1].outcome == packed:
                low = pieces.pop().low
            pieces.append(Piece(low, high, packed))
        return Partition(slice, pieces=tuple(pieces))


def knapsacks(count, seed=0, items=12):
    random = np.random.default_rng(seed)
    sizes = random.uniform(1, 10, (count, items))
    values = sizes * random.uniform(0.6, 1.4, sizes.shape)
    return [Knapsack(tuple(v), tuple(s), 20) for v, s in zip(values.tolist(), sizes.tolist(), strict=True)]
