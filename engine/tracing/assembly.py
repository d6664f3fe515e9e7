"""From traced executions to a partition, in which a plain run has confirmed every piece or region."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from engine.arrays import Floats
from engine.partition.geometry import Corner
from engine.partition.pieces import Curve, Partition, Piece, Region
from engine.partition.slices import Slice
from engine.tracing.cells import PRECISION, Domain, Part, middle, tolerance
from engine.tracing.executions import SAME_UTILITY, Execution
from engine.tracing.merging import merged
from engine.tracing.outcomes import Outcome, matches

Sample = tuple[Corner, Outcome]
Label = tuple[Hashable, Hashable]
"""What the executions in one piece or region share: the outcome's key, and the utility or its formula."""

_MAX_BOUNDARIES = 400


class Disagreement(Exception):
    """A plain run contradicts the trace."""


@dataclass(frozen=True, eq=False)
class TracedPartition(Partition[Outcome]):
    executions: int = 0
    boundaries: Floats | None = None
    """The half-planes (a, b, c) of all the boundaries that were met, where those are few."""


class Assembly:
    """Groups executions into pieces or regions, and holds them against plain runs."""

    def __init__(
        self,
        slice: Slice,
        executions: list[Execution],
        run: Callable[[Sequence[Corner]], list[Outcome]],
        try_run: Callable[[Sequence[Corner]], list[Outcome | None]],
    ) -> None:
        """Both functions make plain runs at points. `try_run` gives None for one that fails."""
        self._slice, self._domain, self._run, self._try_run = slice, Domain(slice.axes), run, try_run
        self._executions = sorted(executions, key=lambda each: each.part)
        self._labels: dict[Label, Label] = {}
        self._utilities: defaultdict[Hashable, list[float]] = defaultdict(list)
        self._confirmed: dict[Part, Outcome] = {}
        """Plain runs' outcomes, by the parts in which they were made."""
        self._scale = 0.0
        """The size of a typical utility."""

    def partition(self, samples: list[Sample]) -> TracedPartition:
        """Return the partition, or raise a Disagreement if a sample or a new plain run contradicts it."""
        count, boundaries = len(self._executions), self._boundaries()
        self._scale = float(np.median([abs(outcome.utility) for _, outcome in samples] or [0]))
        self._check(self._located(samples))
        self._settle_slivers()
        if not self._domain.is_plane:
            self._add_single_points()
        unconfirmed = [group for group in self._groups() if not self._outcome_of(group)]
        largest = [max(group, key=lambda each: self._domain.share(each.part)) for group in unconfirmed]
        points = [middle(each.part) for each in largest]
        self._check(zip(largest, points, self._run(points), strict=True))
        if self._domain.is_plane:
            regions = tuple(map(self._region, self._groups()))
            return TracedPartition(self._slice, (), regions, count, boundaries)
        return TracedPartition(self._slice, tuple(map(self._piece, self._groups())), (), count, boundaries)

    def _label(self, execution: Execution) -> Label:
        """Return an execution's label. Constant utilities that differ only by rounding share one."""
        if execution.value is None:
            return None, execution.part
        if type(execution.value) is not float:
            return execution.key, (execution.formula,)
        exact = key, value = execution.key, execution.value
        if exact not in self._labels:
            seen = self._utilities[key]
            place = bisect(seen, value)
            near = (
                each
                for each in seen[max(place - 1, 0) : place + 1]
                if math.isclose(each, value, rel_tol=SAME_UTILITY)
            )
            self._labels[exact] = self._labels.get((key, next(near, value)), exact)
            seen.insert(place, value)
        return self._labels[exact]

    def _groups(self) -> list[list[Execution]]:
        """Return the executions of each piece or region."""
        if not self._domain.is_plane:
            return [list(group) for _, group in groupby(self._executions, self._label)]
        groups = defaultdict(list)
        for each in self._executions:
            groups[self._label(each)].append(each)
        return list(groups.values())

    def _outcome_of(self, group: list[Execution]) -> Outcome | None:
        return next((self._confirmed[each.part] for each in group if each.part in self._confirmed), None)

    def _located(self, samples: list[Sample]) -> Iterator[tuple[Execution, Corner, Outcome]]:
        """Yield each sample that lies well inside an execution's cell, after that execution."""
        if not self._domain.is_plane:
            starts = [each.part[0][0] for each in self._executions]
            for (x, y), outcome in samples:
                execution = self._executions[max(bisect(starts, x) - 1, 0)]
                if min(x - execution.part[0][0], execution.part[1][0] - x) > tolerance(
                    self._slice.axes[0], x
                ):
                    yield execution, (x, y), outcome
            return
        points = np.array([(x, y, 1) for (x, y), _ in samples]).reshape(-1, 3).T
        width, height = self._domain.extent
        for execution in self._executions:
            edges = [
                (a, b, -c - PRECISION * (abs(a) * width + abs(b) * height))
                for a, b, c in _edges(execution.part)
            ]
            for at in (np.dot(edges, points) > 0).all(axis=0).nonzero()[0]:
                yield execution, samples[at][0], samples[at][1]

    def _agrees(self, execution: Execution, point: Corner, outcome: Outcome) -> bool:
        """Return whether a plain run at a point gave what an execution predicts there."""
        if (value := execution.value) is None or not matches(execution.key, outcome.key):
            return False
        if isinstance(value, tuple):
            value = value[0] + value[1] * point[0] + value[2] * point[1]
        elif isinstance(value, list):
            value = float(_curve([execution])(point[0]))
        return math.isclose(value, outcome.utility, rel_tol=1e-7, abs_tol=1e-9 * self._scale + 1e-13)

    def _check(self, runs: Iterator[tuple[Execution, Corner, Outcome]]) -> None:
        """Note each plain run as its execution's outcome, or raise a Disagreement."""
        for execution, point, outcome in runs:
            if not self._agrees(execution, point, outcome):
                raise Disagreement
            self._confirmed.setdefault(execution.part, outcome)

    def _settle_slivers(self) -> None:
        """Give each piece or region that rounding may have made the outcome of a plain run in it."""
        groups = [
            group for group in self._groups() if all(self._domain.is_sliver(each.part) for each in group)
        ]
        slivers = [each for group in groups for each in group]
        points = [middle(each.part) for each in slivers]
        changes: dict[Part, Execution | None] = {}
        for sliver, point, outcome in zip(slivers, points, self._try_run(points), strict=True):
            if outcome:
                self._confirmed[sliver.part] = outcome
            if not (outcome and self._agrees(sliver, point, outcome)):
                changes[sliver.part] = (
                    Execution(sliver.part, outcome.key, outcome.utility) if outcome else None
                )
        self._executions = list(filter(None, (changes.get(each.part, each) for each in self._executions)))

    def _move_ends(self) -> list[int]:
        """Close any gaps along a line, and move boundaries that are short decimals but for rounding.

        Return the places of the short decimals, among all the ends.
        """
        axis, executions = self._slice.axes[0], self._executions
        ends = [axis.low, *(each.part[0][0] for each in executions[1:]), axis.high]
        shorts = [float(f"{end:.7g}") + 0.0 for end in ends]
        for at in range(1, len(executions)):
            if (
                abs(shorts[at] - ends[at]) <= 1e-13 * abs(ends[at])
                and ends[at - 1] < shorts[at] < ends[at + 1]
            ):
                ends[at] = shorts[at]
        for at, (low, high) in enumerate(pairwise(ends)):
            if (part := ((low, 0.0), (high, 0.0))) != executions[at].part:
                if outcome := self._confirmed.get(executions[at].part):
                    self._confirmed[part] = outcome
                executions[at] = executions[at]._replace(part=part)
        return [at for at, end in enumerate(ends) if end == shorts[at]]

    def _add_single_points(self) -> None:
        """Run at each boundary that is a short decimal. It can be typed in, and may have its own outcome."""
        places, executions = self._move_ends(), self._executions
        points = [executions[at].part[0] if at < len(executions) else executions[-1].part[1] for at in places]
        singles = []
        for at, point, outcome in zip(places, points, self._try_run(points), strict=True):
            beside = executions[max(at - 1, 0) : at + 1]
            if outcome and not any(self._agrees(each, point, outcome) for each in beside):
                singles.append(Execution((point, point), outcome.key, outcome.utility))
                self._confirmed[point, point] = outcome
        self._executions = sorted([*executions, *singles], key=lambda each: each.part)

    def _piece(self, group: list[Execution]) -> Piece[Outcome]:
        """Return the piece that some consecutive executions make."""
        outcome = self._outcome_of(group)
        assert outcome
        curve = None if type(group[0].value) is float else _curve(group)
        return Piece(group[0].part[0][0], group[-1].part[1][0], outcome, curve=curve)

    def _region(self, group: list[Execution]) -> Region[Outcome]:
        """Return the region that some executions make, with its cells merged."""
        domain, outcome = self._domain, self._outcome_of(group)
        assert outcome
        polygons = merged([each.part for each in group], domain.extent)
        cells = tuple(np.array(list(map(domain.values, polygon))) for polygon in polygons)
        if not isinstance(group[0].value, tuple):
            return Region(cells, outcome)
        (c, a, b), (left, bottom), (width, height) = group[0].value, domain.whole[0], domain.extent
        plane = c + a * left + b * bottom, a * width, b * height
        return Region(cells, outcome, planes=np.tile(plane, (len(cells), 1)))

    def _boundaries(self) -> Floats | None:
        """Return the inner edges of the executions' cells, unless they are many or curved."""
        domain, parts = self._domain, [each.part for each in self._executions]
        if len(parts) > _MAX_BOUNDARIES or any(domain.logarithmic):
            return None
        if not domain.is_plane:
            return np.array([(1, 0, low) for (low, _), _ in parts[1:]], float).reshape(-1, 3)

        def lines(part: Part) -> set[tuple[float, ...]]:
            edges = (
                (edge, edge[0] if abs(edge[0]) >= 0.7 * abs(edge[1]) else edge[1]) for edge in _edges(part)
            )
            least = 1e-7 * max(domain.extent)
            return {
                tuple(round(term / lead, 7) + 0.0 for term in edge)
                for edge, lead in edges
                if abs(lead) > least
            }

        return np.array(sorted(set().union(*map(lines, parts)) - lines(domain.whole)), float).reshape(-1, 3)


def _edges(polygon: Part) -> Iterator[tuple[float, float, float]]:
    """Yield the half-planes (a, b, c) of a polygon's sides."""
    for (x, y), (to_x, to_y) in pairwise([*polygon, polygon[0]]):
        yield y - to_y, to_x - x, (y - to_y) * x + (to_x - x) * y


def _curve(executions: list[Execution]) -> Curve:
    """Return the utility over consecutive executions along a line."""
    segments = [segment for each in executions if isinstance(each.value, list) for segment in each.value]
    series = np.zeros((len(segments), max(len(own) for _, own in segments)))
    for row, (_, own) in zip(series, segments, strict=True):
        row[: len(own)] = own
    length = series.nonzero()[1].max(initial=0) + 1
    breaks = [executions[0].part[0][0], *(start for start, _ in segments[1:]), executions[-1].part[1][0]]
    return Curve(np.array(breaks), series[:, :length])
