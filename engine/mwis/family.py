"""The greedy rule as a Family, so that it can be drawn, tuned and bounded."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from engine.arrays import Floats
from engine.bounds import classes
from engine.errors import InputError
from engine.instances import Graph
from engine.mwis.graphs import as_graph
from engine.mwis.rule import IndependentSet, greedy
from engine.mwis.sweep import check_range, sweep
from engine.partition.family import Axis, Partition, Point
from engine.work import INLINE, Work

Utility = Literal["share", "weight", "optimum"]

CLASSICAL_RULES = {"GWMIN": (1.0, 0.0), "GWMIN2": (0.0, 1.0), "heaviest-first": (0.0, 0.0)}
_UTILITY_NAMES = {"share": "share of total weight", "weight": "weight", "optimum": "ratio to the optimum"}


@dataclass(frozen=True)
class GreedyFamily:
    """The rule over a range of α with β = 0, or over a box of (α, β)."""

    alpha: tuple[float, float] = (0.0, 4.0)
    beta: tuple[float, float] | None = None
    measure: Utility = "share"

    def __post_init__(self) -> None:
        for axis in self.axes:
            check_range(axis.name, axis.low, axis.high)
            if self.beta is not None and not axis.low < axis.high < math.inf:
                raise InputError(f"the plane needs a finite range of {axis.name} that is more than a point")

    @property
    def axes(self) -> tuple[Axis, ...]:
        ranges = {"α": self.alpha, "β": self.beta}
        return tuple(
            Axis(name, float(ends[0]), float(ends[1])) for name, ends in ranges.items() if ends is not None
        )

    @property
    def defaults(self) -> Mapping[str, Point]:
        if self.beta is not None:
            return CLASSICAL_RULES
        return {name: (alpha,) for name, (alpha, beta) in CLASSICAL_RULES.items() if beta == 0}

    @property
    def utility_name(self) -> str:
        return _UTILITY_NAMES[self.measure]

    def utility_limit(self) -> float | None:
        return None if self.measure == "weight" else 1.0

    def run(self, instance: Graph, point: Point, work: Work = INLINE) -> IndependentSet:
        return greedy(instance, point[0], point[1] if len(point) > 1 else 0.0, work)

    def utility(self, instance: Graph, outcome: IndependentSet) -> float | None:
        if self.measure == "weight":
            return outcome.weight
        whole = float(instance.weights.sum())
        return min(outcome.weight / whole, 1.0) if whole else None

    def boundary_count(self, instances: Sequence[Graph]) -> int:
        vertices = max(graph.vertex_count for graph in instances)
        degree = max(int(graph.degrees.max(initial=0)) for graph in instances)
        return int(classes.mwis(vertices, degree, len(self.axes)).boundaries)

    def partition_key(self, instance: Graph) -> Hashable:
        return "mwis", instance.digest, self.axes

    def partition(self, instance: Graph, work: Work = INLINE) -> Partition[IndependentSet] | None:
        return sweep(instance, *self.alpha, work=work) if self.beta is None else None

    def boundaries(self, instance: Graph, work: Work = INLINE) -> Floats | None:
        return None


def partition(
    graph: Any,
    alpha: tuple[float, float] = (0, 4),
    beta: tuple[float, float] | None = None,
    work: Work = INLINE,
) -> Partition[IndependentSet]:
    """The pieces of a Graph or a NetworkX graph in α or, given `beta`, its regions in the plane."""
    found = GreedyFamily(alpha, beta).partition(as_graph(graph), work)
    assert found is not None
    return found
