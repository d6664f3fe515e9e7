"""A greedy run pick by pick, and the tie that changes the set at a breakpoint."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.arrays import Floats, Ints
from engine.instances import Graph
from engine.mwis.rule import IndependentSet, pick_order
from engine.partition.slices import Slice
from engine.partition.space import Point
from engine.work import INLINE, Work


@dataclass(frozen=True)
class ScoreTerms:
    """The terms of a vertex's score in the graph that remains at one step."""

    vertex: int
    weight: float
    degree: int
    neighbourhood_weight: float
    """W: the weight of the vertex and its remaining neighbours."""

    def log_score(self, alpha: float, beta: float) -> float:
        if not self.weight:
            return -math.inf
        return (
            math.log(self.weight)
            - alpha * math.log(self.degree + 1)
            - beta * math.log(self.neighbourhood_weight)
        )


@dataclass(frozen=True, eq=False)
class GreedyRun:
    """One run of the rule. Step i picks the vertex `order[i]`."""

    graph: Graph
    point: Point
    order: Ints
    deleted_at: Ints
    """For each vertex, the step at which it or a neighbour is picked."""
    chosen: IndependentSet

    @staticmethod
    def of(graph: Graph, line: Slice, t: float, side: int = 0, work: Work = INLINE) -> "GreedyRun":
        """Run the rule on a line: at t, or just before it (side −1), or just after it (side 1)."""
        order = pick_order(
            graph, line, math.nextafter(t, -math.inf) if side < 0 else t, after=side != 0, work=work
        )
        picked_at = np.full(graph.vertex_count, len(order), np.int64)
        picked_at[order] = np.arange(len(order))
        deleted_at = picked_at.copy()
        np.minimum.at(deleted_at, graph.neighbours, np.repeat(picked_at, graph.degrees))
        return GreedyRun(graph, line.point_at((t,)), order, deleted_at, IndependentSet.of(graph, order))

    def terms(self, vertex: int, step: int) -> ScoreTerms:
        """Return the terms of a vertex's score just before a step."""
        graph = self.graph
        others = graph.neighbours[graph.starts[vertex] : graph.starts[vertex + 1]]
        left = graph.weights[others[self.deleted_at[others] >= step]].tolist()
        weight = float(graph.weights[vertex])
        return ScoreTerms(int(vertex), weight, len(left), math.fsum([weight, *left]))

    def pick(self, step: int) -> ScoreTerms:
        """Return the terms of the vertex that a step picks."""
        return self.terms(self.order[step], step)

    def leaders(self, step: int, count: int) -> list[ScoreTerms]:
        """Return the `count` best vertices at a step, the pick first."""
        others = np.flatnonzero(self.deleted_at >= step)
        others = others[others != self.order[step]]
        ranked = others[np.argsort(-self._log_scores(step)[others].round(11), kind="stable")[: count - 1]]
        return [self.pick(step), *(self.terms(vertex, step) for vertex in ranked)]

    def _log_scores(self, step: int) -> Floats:
        """Return every vertex's log score just before a step."""
        graph, (alpha, beta) = self.graph, self.point
        count, left = graph.vertex_count, np.repeat(self.deleted_at >= step, graph.degrees)
        heads, weights = graph.neighbours[left], np.repeat(graph.weights, graph.degrees)[left]
        totals = np.where(graph.weights > 0, graph.weights + np.bincount(heads, weights, count), 1)
        with np.errstate(divide="ignore"):
            scores: Floats = np.log(graph.weights) - alpha * np.log1p(np.bincount(heads, minlength=count))
        return scores - beta * np.log(totals)


@dataclass(frozen=True, eq=False)
class Swap:
    """Two runs beside a breakpoint, and the two vertices whose tie there makes them differ."""

    sides: tuple[int, int]
    """Where the runs lie: before the breakpoint (−1), on it (0) or after it (1)."""
    before: GreedyRun
    after: GreedyRun
    first: ScoreTerms
    """The vertex that wins in the earlier run."""
    second: ScoreTerms

    @property
    def lost(self) -> Ints:
        """The vertices that only the earlier run picks."""
        return np.setdiff1d(self.before.order, self.after.order)

    @property
    def gained(self) -> Ints:
        """The vertices that only the later run picks."""
        return np.setdiff1d(self.after.order, self.before.order)


def swaps(graph: Graph, line: Slice, t: float, ends: tuple[float, float], work: Work = INLINE) -> list[Swap]:
    """Return what changes at t, in a range with these ends: no swap, one, or two around a single point."""
    runs = {
        side: GreedyRun.of(graph, line, t, side, work) for side in range(-(t > ends[0]), 1 + (t < ends[1]))
    }
    if len(runs) == 3 and runs[0].chosen in (runs[-1].chosen, runs[1].chosen):
        del runs[0]
    return [
        Swap((one, other), runs[one], runs[other], *_tied_vertices(runs[one], runs[other]))
        for one, other in pairwise(runs)
        if runs[one].chosen != runs[other].chosen
    ]


def _tied_vertices(before: GreedyRun, after: GreedyRun) -> tuple[ScoreTerms, ScoreTerms]:
    """Return the two vertices whose tie makes the runs give different sets.

    They are the first picks that the sets do not share, if those tie. Otherwise they are the picks that
    follow the last step at which both runs have picked the same vertices.
    """
    first, second = (
        one.pick(int(np.isin(one.order, other.order).argmin()))
        for one, other in ((before, after), (after, before))
    )
    gap = first.log_score(*before.point) - second.log_score(*before.point)
    if (
        abs(gap) < 1e-12 * (1 + sum(before.point))
        and before.deleted_at[second.vertex] == before.deleted_at[first.vertex]
    ):
        return first, second
    step_in_after = np.full(before.graph.vertex_count, before.graph.vertex_count)
    step_in_after[after.order] = np.arange(len(after.order))
    agreed = np.flatnonzero(
        np.maximum.accumulate(step_in_after[before.order]) == np.arange(len(before.order))
    )
    step = int(agreed.max(initial=-1)) + 1
    return before.pick(step), after.pick(step)
