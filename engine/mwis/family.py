"""The greedy rule as a Family, so that it can be drawn, tuned and bounded."""

import hashlib
import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from engine.arrays import Floats
from engine.bounds import classes
from engine.errors import InputError
from engine.instances import Graph
from engine.mwis.boundaries import boundaries
from engine.mwis.graphs import as_graph
from engine.mwis.optimum import Optimum, optima
from engine.mwis.plane import BUDGET, MAX_CELLS, plane
from engine.mwis.rule import IndependentSet, greedy, has_beta
from engine.mwis.sweep import check_range, sweep
from engine.partition.family import Family
from engine.partition.pieces import Partition
from engine.partition.sampling import sample
from engine.partition.slices import Slice
from engine.partition.slicing import partition_slice
from engine.partition.space import Parameter, ParameterSpace, Point
from engine.work import INLINE, Work

Measure = Literal["share", "weight", "optimum"]

CLASSICAL_RULES = {"GWMIN": (1.0, 0.0), "GWMIN2": (0.0, 1.0), "heaviest-first": (0.0, 0.0)}

MAX_VERTICES = 20_000
"""Time grows faster than the square of the size, so a larger graph is sampled."""

_MAX_VERTICES_WITH_ISOLATED = 2_000
"""A larger graph is partitioned without its isolated vertices."""
_PREVIEW_RUNS = 600
_UTILITY_NAMES = {"share": "share of total weight", "weight": "weight", "optimum": "ratio to the optimum"}
_MIN_SIDE = 1e-7
"""The least side of a box, as a share of its largest coordinate."""


@dataclass(frozen=True)
class GreedyFamily(Family[Graph, IndependentSet]):
    """The rule with the parameters α and β. Its own `slice` has β = 0 unless `beta` gives a range."""

    alpha: tuple[float, float] = (0.0, 4.0)
    beta: tuple[float, float] | None = None
    measure: Measure = "share"
    budget: int = BUDGET
    """The most steps for an exact plane."""
    optima: dict[str, Optimum] = field(default_factory=dict, compare=False, repr=False)
    """By digest, for the ratio to the optimum. Any that is missing is found when it is first needed."""

    def __post_init__(self) -> None:
        axes = self.space.parameters
        for axis in axes:
            check_range(axis.name, axis.low, axis.high)
        if self.beta is not None:
            if any(axis.high == math.inf for axis in axes):
                raise InputError("The plane needs finite ranges of α and β.")
            if _is_too_narrow(axes):
                raise InputError("The plane needs wider ranges of α and β, or ones closer in size.")

    @cached_property
    def space(self) -> ParameterSpace:
        ranges = {"α": self.alpha, "β": self.beta or (0, 4)}
        return ParameterSpace(
            tuple(Parameter(name, float(low), float(high)) for name, (low, high) in ranges.items())
        )

    @cached_property
    def slice(self) -> Slice:
        """The range of α with β = 0, or the box."""
        return Slice.through(self.space, (0, 0), "αβ" if self.beta else "α")

    @property
    def defaults(self) -> Mapping[str, Point]:
        return CLASSICAL_RULES

    @property
    def has_proven_structure(self) -> bool:
        return True

    @property
    def utility_name(self) -> str:
        return _UTILITY_NAMES[self.measure]

    @property
    def utility_range(self) -> tuple[float, float] | None:
        return None if self.measure == "weight" else (0, 1)

    def run(self, instance: Graph, point: Point, work: Work = INLINE) -> IndependentSet:
        return greedy(instance, point[0], point[1], work)

    def has_utility(self, instance: Graph) -> bool:
        return self.measure == "weight" or bool(instance.weights.any())

    def utility(self, instance: Graph, outcome: IndependentSet) -> float:
        """Return the chosen measure. An unproven optimum counts as its bound, so no ratio is overstated."""
        if self.measure == "weight" or not outcome.weight:
            return outcome.weight
        if self.measure == "share":
            return min(outcome.weight / float(instance.weights.sum()), 1.0)
        if instance.digest not in self.optima:
            [self.optima[instance.digest]] = optima([instance])
        return min(outcome.weight / self.optima[instance.digest].bound, 1.0)

    def content_key(self, instance: Graph) -> str:
        """Return a hash of the weights and edges, without labels and positions."""
        parts = instance.weights, instance.starts.astype(np.int64), instance.neighbours.astype(np.int64)
        return hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()

    def cache_key(self, instance: Graph) -> Hashable:
        return "mwis", instance.digest, self.beta and self.budget

    def partition(
        self, instance: Graph, slice: Slice, work: Work = INLINE
    ) -> Partition[IndependentSet] | str:
        if instance.vertex_count > _MAX_VERTICES_WITH_ISOLATED and not instance.degrees.all():
            return self._partition_without_isolated(instance, slice, work)
        if instance.vertex_count > MAX_VERTICES:
            return f"Sampled, since the graph has over {MAX_VERTICES:,} vertices with neighbours."
        if len(slice.axes) == 1:
            return sweep(instance, slice, work)

        if _is_too_narrow(slice.axes):
            return "Sampled, since these ranges are too narrow for an exact plane. Slices are still exact."

        def preview() -> Partition[IndependentSet]:
            return replace(sample(self, instance, slice, work.wrapping(None), _PREVIEW_RUNS), finished=False)

        return plane(instance, slice, self.budget, work, preview) or (
            f"Sampled, since the exact plane is over the budget of {self.budget // 10**6:,} million steps or "
            f"{MAX_CELLS:,} cells. Narrow the ranges or raise the budget. Slices are still exact."
        )

    def _partition_without_isolated(
        self, graph: Graph, slice: Slice, work: Work
    ) -> Partition[IndependentSet] | str:
        """Partition the graph without its isolated vertices, and then add those to every set."""
        connected, isolated = np.flatnonzero(graph.degrees), np.flatnonzero(graph.degrees == 0)
        core = Graph.from_edges(graph.weights[connected], np.searchsorted(connected, graph.edges))

        def with_isolated(found: Partition[IndependentSet]) -> Partition[IndependentSet]:
            return found.map_outcomes(
                lambda chosen: IndependentSet.of(graph, np.append(connected[chosen.vertices], isolated))
            )

        found = self.partition(core, slice, work.wrapping(with_isolated))
        return found if isinstance(found, str) else with_isolated(found)

    def boundaries(self, instance: Graph, slice: Slice, work: Work = INLINE) -> Floats | None:
        return boundaries(instance, slice)

    def boundary_count(self, instances: Sequence[Graph], slice: Slice) -> int:
        vertices = max(graph.vertex_count for graph in instances)
        degree = max(int(graph.degrees.max(initial=0)) for graph in instances)
        return int(classes.mwis(vertices, degree, 2 if has_beta(slice) else 1).boundaries)


def _is_too_narrow(axes: Sequence[Parameter]) -> bool:
    """Return whether doubles cannot resolve a box with these axes."""
    return min(axis.high - axis.low for axis in axes) <= _MIN_SIDE * max(axis.high for axis in axes)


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
    family = GreedyFamily(alpha, beta)
    return partition_slice(family, as_graph(graph), family.slice, work)
