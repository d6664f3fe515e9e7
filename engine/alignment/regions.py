"""The exact regions of the parameter plane, and the exact pieces along a line across it.

An alignment's score is a plane over the two free weights, and the optimal score is the highest of them.
Take the cells of the planes known so far and align at every new corner. Once no corner yields a new plane,
each known alignment is optimal at all corners of its cell, and so, by convexity, throughout it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from operator import itemgetter

import numpy as np

from engine.alignment.checkpoints import CELLS_PER_CALL
from engine.alignment.envelope import add_planes, box_outline, clip_outline
from engine.alignment.lanes import LANES
from engine.alignment.scoring import SCORE_LIMIT, EncodedPair, Features, Scoring, common_denominator, exact
from engine.alignment.tracing import Alignment, Traces, trace
from engine.arrays import Ints
from engine.errors import InputError
from engine.partition.pieces import Partition, Piece, Region
from engine.partition.slices import Slice
from engine.partition.space import Parameter
from engine.work import THREADS, Work

ExactPoint = tuple[Fraction, Fraction]
Corner = tuple[int, int, int]

_GAPS = Features._fields.index("gaps")
_MOST_PER_ROUND = 512
_MOST_LONG_TASKS = 4
"""Each holds over 100 MB of a long pair's table."""
_FIRST_SHARES = (0, 2, 6, 24)
"""In 24ths of each axis. Regions crowd where costs are low, and the first batch has lanes to spare."""


@dataclass(frozen=True, eq=False)
class ExactRegion(Region[Alignment]):
    """A convex region that also knows its corners as fractions."""

    whole_corners: Ints
    """A row (X, Y, W) for each corner, which is at (X / (W·scales[0]), Y / (W·scales[1]))."""
    scales: tuple[int, int]

    @property
    def corners(self) -> list[ExactPoint]:
        return [self._point(*corner) for corner in self.whole_corners.tolist()]

    @property
    def interior(self) -> ExactPoint:
        """The mediant of three corners: strictly inside, with far smaller numbers than the centroid."""
        return self._point(*self.whole_corners[np.argsort(self.whole_corners[:, 2])[:3]].sum(axis=0).tolist())

    def _point(self, x: int, y: int, w: int) -> ExactPoint:
        return Fraction(x, w * self.scales[0]), Fraction(y, w * self.scales[1])


@dataclass(frozen=True, eq=False)
class ExactPiece(Piece[Alignment]):
    """A range along a line that also knows its ends as fractions. No upper end is None."""

    ends: tuple[Fraction, Fraction | None] = field(kw_only=True)


class _Envelope:
    """The highest of the planes found so far. At the corner (X, Y, W) the weights are `corner @ basis`."""

    def __init__(self, problem: EncodedPair, basis: Sequence[Sequence[int]], box: Sequence[int]) -> None:
        self.problem = problem
        length = len(problem.first) + len(problem.second) + 2
        extent = (max(map(abs, box[:2])), max(map(abs, box[2:])), 1)
        self.largest_score = sum(
            abs(weight) * far * max(reach, length)
            for row, far in zip(basis, extent, strict=True)
            for weight, reach in zip(row, problem.reach, strict=True)
        )
        self._require_room(_FIRST_SHARES[-1])
        self.basis = np.array(basis, np.int64)
        # Opening a gap is never a reward.
        self.box = clip_outline(box_outline(*box), -self.basis[:, _GAPS])
        if not len(self.box):
            raise InputError("The gap open must be at least the gap extend, which leaves no range here.")
        self.alignments: list[Alignment] = []
        self.planes = np.empty((0, 3), np.int64)
        self.starts, self.corners = np.zeros(1, np.int64), self.box[:0]
        self.seen: set[tuple[int, ...]] = set()

    def _require_room(self, denominator: int) -> None:
        if denominator * self.largest_score > SCORE_LIMIT:
            raise InputError(
                "These weights have too many digits for exact arithmetic on sequences this long. "
                "Round the weights, the ranges or the matrix."
            )

    def add(self, found: list[Traces]) -> None:
        fresh: dict[tuple[int, ...], Alignment] = {}
        for traces in found:
            for index, plane in enumerate(zip(*(self.basis @ traces.features.T).tolist(), strict=True)):
                if plane not in self.seen:
                    self.seen.add(plane)
                    fresh[plane] = traces.alignment(index)
        if not fresh:
            return
        planes = np.concatenate([self.planes, list(fresh)])
        x_spread, y_spread, _ = np.ptp(planes, axis=0).tolist()
        self._require_room(2 * max(x_spread, 1) * max(y_spread, 1))
        starts, self.corners = add_planes(planes, self.starts, self.corners, self.box)
        alive = np.flatnonzero(np.diff(starts))
        alignments = self.alignments + list(fresh.values())
        self.alignments = [alignments[index] for index in alive.tolist()]
        self.planes, self.starts = planes[alive], np.append(starts[alive], starts[-1])

    def _guesses(self, corners: list[Corner]) -> list[Corner]:
        """Points for the spare lanes, on the edges that meet at these corners: more regions may be there."""
        following = np.arange(1, len(self.corners) + 1)
        following[self.starts[1:] - 1] = self.starts[:-1]
        ends = self.corners[:, :3]
        open_ended = (ends[:, np.newaxis] == corners).all(axis=2).any(axis=1)
        return _lowest_terms((ends + ends[following])[open_ended | open_ended[following]])

    def complete(self, pending: list[Corner], work: Work, offer: Callable[[], object]) -> None:
        """Align at these corners, and at all that follow from them."""
        per_task = LANES * max(1, 2 * CELLS_PER_CALL // self.problem.cells)
        long = self.problem.cells > CELLS_PER_CALL
        per_round = LANES * min(THREADS, _MOST_LONG_TASKS) if long else _MOST_PER_ROUND
        on_a_line = not self.basis[1].any()
        asked: set[Corner] = set()
        share = 0.0
        while pending:
            work.report(
                share, f"Regions so far: {len(self.alignments):,}; corners to check: {len(pending):,}"
            )
            # A part-filled batch costs as much as a full one, and the next round may fill it.
            corners = pending[: min(per_round, len(pending) // LANES * LANES or LANES)]
            if long and self.alignments:
                corners += [guess for guess in self._guesses(corners) if guess not in asked][
                    : -len(corners) % LANES
                ]
            asked.update(corners)
            weights = np.array(corners) @ self.basis
            tasks = [weights[start : start + per_task] for start in range(0, len(weights), per_task)]
            self.add(work.map(lambda task, inner: trace(self.problem, task, inner), tasks))
            work.partial(offer)
            points = self.corners[self.corners[:, 1] == 0] if on_a_line else self.corners
            pending = sorted(set(zip(*points.T[:3].tolist(), strict=True)) - asked, key=itemgetter(2, 1, 0))
            # A guess. Checked corners keep bringing new ones, so the plain share runs far ahead.
            share = max(share, (len(asked) / (len(asked) + len(pending))) ** 4)


def plane(problem: EncodedPair, scoring: Scoring, slice: Slice, work: Work) -> Partition[Alignment]:
    """Return every region of a plane as an `ExactRegion`, with the alignment of the tie rule."""
    scoring = scoring.on(slice)
    x_low, x_high, y_low, y_high = scoring.box
    origin = scoring.unchecked_weights((0, 0))
    slopes = [_difference(scoring.unchecked_weights(unit), origin) for unit in ((1, 0), (0, 1))]
    scale = common_denominator(
        [*origin, *scoring.unchecked_weights((x_low, y_low)), *scoring.unchecked_weights((x_high, y_high))]
    )
    # Each axis is stretched until one step along it adds 1 to a whole weight, which keeps the planes small.
    units = [max(map(abs, slope)) for slope in slopes]
    scale = math.lcm(scale, common_denominator(units))
    x_scale, y_scale = (int(scale * unit) for unit in units)
    basis = [[int(weight / unit) for weight in slope] for slope, unit in zip(slopes, units, strict=True)]
    left, right = int(x_low * x_scale), int(x_high * x_scale)
    low, high = int(y_low * y_scale), int(y_high * y_scale)
    envelope = _Envelope(
        problem, [*basis, [int(scale * weight) for weight in origin]], (left, right, low, high)
    )

    def build(finished: bool = False) -> Partition[Alignment]:
        whole = envelope.corners[:, :3].copy()
        points = whole[:, :2] / (whole[:, 2:] * [float(x_scale), float(y_scale)])
        spans = zip(envelope.alignments, pairwise(envelope.starts.tolist()), strict=True)
        regions = tuple(
            ExactRegion((points[start:end],), alignment, whole[start:end], (x_scale, y_scale))
            for alignment, (start, end) in spans
        )
        return Partition(slice, regions=regions, finished=finished)

    parts = _FIRST_SHARES[-1]
    first = [
        (left * parts + (right - left) * across, low * parts + (high - low) * up, parts)
        for across in _FIRST_SHARES
        for up in _FIRST_SHARES
    ]
    allowed = np.array(first) @ envelope.basis[:, _GAPS] <= 0
    envelope.complete(_lowest_terms(np.array(first)[allowed]), work, build)
    return build(finished=True)


def line(problem: EncodedPair, scoring: Scoring, slice: Slice, work: Work) -> Partition[Alignment]:
    """Return every piece of a line as an `ExactPiece`. Where two meet, both alignments are optimal."""
    [axis] = slice.axes
    origin, end = (scoring.through(slice.point_at((t,))).weights() for t in (axis.low, axis.high))
    low, length = exact(axis.low), exact(axis.high) - exact(axis.low)
    slope = _difference(end, origin)
    scale = common_denominator([*origin, *slope])
    basis = [[int(scale * weight) for weight in row] for row in (slope, [Fraction(0)] * len(slope), origin)]
    envelope = _Envelope(problem, basis, (0, 1, 0, 1))

    def build(finished: bool = False) -> Partition[Alignment]:
        places = [low + length * Fraction(x, w) for x, _, w in envelope.corners[:, :3].tolist()]
        spans = [places[first:last] for first, last in pairwise(envelope.starts.tolist())]
        pieces = _in_order([(min(span), max(span)) for span in spans], envelope.alignments)
        return Partition(slice, pieces, finished=finished)

    envelope.complete([(0, 0, 1), *((1, 0, parts) for parts in range(1, LANES))], work, build)
    return build(finished=True)


def ratios(fan: Partition[Alignment]) -> Partition[Alignment]:
    """The edit model's plane as `ExactPiece`s in ρ₂/ρ₁, which is all that its alignments depend on."""
    spans: list[tuple[Fraction, Fraction | None]] = []
    for region in fan.regions:
        assert isinstance(region, ExactRegion)
        finite = [y / x for x, y in region.corners if x]
        spans.append((min(finite), None if any(y and not x for x, y in region.corners) else max(finite)))
    pieces = _in_order(spans, [region.outcome for region in fan.regions])
    axis = Parameter("ρ₂/ρ₁", pieces[0].low, pieces[-1].high)
    return Partition(replace(fan.slice.fixing({0: 1}), axes=(axis,)), pieces, finished=fan.finished)


def _in_order(
    spans: Sequence[tuple[Fraction, Fraction | None]], alignments: Sequence[Alignment]
) -> tuple[ExactPiece, ...]:
    pieces = (
        ExactPiece(float(low), math.inf if high is None else float(high), alignment, ends=(low, high))
        for (low, high), alignment in zip(spans, alignments, strict=True)
    )
    return tuple(sorted(pieces, key=lambda piece: piece.ends[0]))


def _lowest_terms(points: Ints) -> list[Corner]:
    reduced = points // np.gcd.reduce(points, axis=1, keepdims=True)
    return list(dict.fromkeys(zip(*reduced.T.tolist(), strict=True)))


def _difference(left: Sequence[Fraction], right: Sequence[Fraction]) -> list[Fraction]:
    return [one - other for one, other in zip(left, right, strict=True)]
