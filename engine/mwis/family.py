"""The greedy rule as a Family, so that it can be drawn, tuned and bounded."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from engine.arrays import Floats
from engine.bounds import classes
from engine.errors import InputError
from engine.instances import Graph
from engine.mwis.boundaries import boundaries
from engine.mwis.graphs import as_graph
from engine.mwis.optimum import Optimum, optima
from engine.mwis.plane import BUDGET, plane
from engine.mwis.rule import IndependentSet, greedy
from engine.mwis.sweep import check_range, sweep
from engine.partition.family import Axis, Partition, Point
from engine.partition.sampling import partition_or_sample, sample
from engine.work import INLINE, Work

Measure = Literal["share", "weight", "optimum"]

CLASSICAL_RULES = {"GWMIN": (1.0, 0.0), "GWMIN2": (0.0, 1.0), "heaviest-first": (0.0, 0.0)}

MOST_VERTICES = 20_000
"""Time grows faster than the square of the size, so a larger graph is sampled."""

_FEW_VERTICES = 2_000
_PREVIEW_SAMPLES = 24 * 24
_UTILITY_NAMES = {"share": "share of total weight", "weight": "weight", "optimum": "ratio to the optimum"}
_NARROWEST = 1e-7
"""The least side of a box, as a share of its largest coordinate. Doubles cannot resolve a narrower one."""


@dataclass(frozen=True)
class GreedyFamily:
    """The rule over a range of α with β = 0, or over a box of (α, β)."""

    alpha: tuple[float, float] = (0.0, 4.0)
    beta: tuple[float, float] | None = None
    measure: Measure = "share"
    budget: int = BUDGET
    """The most steps for an exact plane."""
    optima: dict[str, Optimum] = field(default_factory=dict, compare=False, repr=False)
    """By digest, for the ratio to the optimum. Any that is missing is found when it is first needed."""

    def __post_init__(self) -> None:
        for axis in self.axes:
            check_range(axis.name, axis.low, axis.high)
        if self.beta is not None:
            largest = max(axis.high for axis in self.axes)
            if largest == math.inf:
                raise InputError("The plane needs finite ranges of α and β.")
            if min(axis.high - axis.low for axis in self.axes) <= _NARROWEST * largest:
                raise InputError("The plane needs wider ranges of α and β, or ones closer in size.")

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
        """An unproven optimum counts as its upper bound, so a ratio is never overstated."""
        if self.measure == "weight":
            return outcome.weight
        if self.measure == "optimum" and instance.digest not in self.optima:
            [self.optima[instance.digest]] = optima([instance])
        whole = (
            self.optima[instance.digest].bound if self.measure == "optimum" else float(instance.weights.sum())
        )
        return min(outcome.weight / whole, 1.0) if whole else None

    def boundary_count(self, instances: Sequence[Graph]) -> int:
        vertices = max(graph.vertex_count for graph in instances)
        degree = max(int(graph.degrees.max(initial=0)) for graph in instances)
        return int(classes.mwis(vertices, degree, len(self.axes)).boundaries)

    def partition_key(self, instance: Graph) -> Hashable:
        return "mwis", instance.digest, self.axes, self.beta and self.budget

    def partition(self, instance: Graph, work: Work = INLINE) -> Partition[IndependentSet] | None:
        if instance.vertex_count > _FEW_VERTICES and not instance.degrees.all():
            return self._partition_of_joined(instance, work)
        if instance.vertex_count > MOST_VERTICES:
            return None
        if self.beta is None:
            return sweep(instance, *self.alpha, work=work)

        def preview() -> Partition[IndependentSet]:
            return replace(sample(self, instance, work.wrapping(None), _PREVIEW_SAMPLES), finished=False)

        return plane(instance, self.axes, self.budget, work, preview)

    def _partition_of_joined(self, graph: Graph, work: Work) -> Partition[IndependentSet] | None:
        """An isolated vertex is in every set and changes no score, so the search can leave it out."""
        joined, isolated = np.flatnonzero(graph.degrees), np.flatnonzero(graph.degrees == 0)
        core = Graph.from_edges(graph.weights[joined], np.searchsorted(joined, graph.edges))

        def widened(found: Partition[IndependentSet]) -> Partition[IndependentSet]:
            return found.mapped(
                lambda chosen: IndependentSet.of(graph, np.append(joined[chosen.vertices], isolated))
            )

        found = self.partition(core, work.wrapping(widened))
        return found and widened(found)

    def boundaries(self, instance: Graph, work: Work = INLINE) -> Floats | None:
        return boundaries(instance, self.axes)


def partition(
    graph: Any,
    alpha: tuple[float, float] = (0, 4),
    beta: tuple[float, float] | None = None,
    work: Work = INLINE,
) -> Partition[IndependentSet]:
    """Find the pieces of a Graph or a NetworkX graph in a range of α or, given one of β, its regions.

    Past the budget the result is sampled, and its `exact` is False.

    >>> star = Graph.from_edges([3, 2, 2], [(0, 1), (0, 2)])
    >>> [(piece.low, piece.outcome.weight) for piece in partition(star).pieces]
    [(0.0, 3.0), (1.0, 4.0)]
    """
    return partition_or_sample(GreedyFamily(alpha, beta), as_graph(graph), work)
