"""The exact regions of a plane of two weights, and the exact pieces along a line."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

import numpy as np

from engine.alignment.corner_search import CornerSearch
from engine.alignment.scoring import EncodedPair, Scoring, common_denominator, exact
from engine.alignment.traceback import Alignment
from engine.arrays import Ints
from engine.partition.pieces import Partition, Piece, Region
from engine.partition.slices import Slice
from engine.partition.space import Parameter
from engine.work import Work

ExactPoint = tuple[Fraction, Fraction]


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


def plane(problem: EncodedPair, scoring: Scoring, slice: Slice, work: Work) -> Partition[Alignment]:
    """Return every region of a plane as an `ExactRegion`, with the alignment of the tie rule."""
    basis, box, scales = _whole_plane(scoring, slice)
    search = CornerSearch(problem, basis, box)

    def build(finished: bool = False) -> Partition[Alignment]:
        whole = search.corners[:, :3].copy()
        points = whole[:, :2] / (whole[:, 2:] * np.array(scales, np.float64))
        spans = zip(search.alignments(), pairwise(search.starts.tolist()), strict=True)
        regions = tuple(
            ExactRegion((points[start:end],), alignment, whole[start:end], scales)
            for alignment, (start, end) in spans
        )
        return Partition(slice, regions=regions, finished=finished)

    search.search_box(work, build)
    return build(finished=True)


@lru_cache(maxsize=16)
def _whole_plane(scoring: Scoring, slice: Slice) -> tuple[list[list[int]], list[int], tuple[int, int]]:
    """Return a plane in whole numbers: the basis and the box for `CornerSearch`, and each axis's scale."""
    scoring = scoring.on(slice)
    origin = scoring.unchecked_weights((0, 0))
    slopes = [_difference(scoring.unchecked_weights(unit), origin) for unit in ((1, 0), (0, 1))]
    # Each axis is stretched until one step along it adds 1 to a whole weight, which keeps the planes small.
    units = [max(map(abs, slope)) for slope in slopes]
    at_corners = [*scoring.unchecked_weights(scoring.box[::2]), *scoring.unchecked_weights(scoring.box[1::2])]
    scale = common_denominator([*origin, *at_corners, *units])
    x_scale, y_scale = (int(scale * unit) for unit in units)
    basis = [[int(weight / unit) for weight in slope] for slope, unit in zip(slopes, units, strict=True)]
    box = [int(end * own) for end, own in zip(scoring.box, (x_scale, x_scale, y_scale, y_scale), strict=True)]
    return [*basis, [int(scale * weight) for weight in origin]], box, (x_scale, y_scale)


def line(problem: EncodedPair, scoring: Scoring, slice: Slice, work: Work) -> Partition[Alignment]:
    """Return every piece of a line as an `ExactPiece`. Where two meet, both alignments are optimal."""
    [axis] = slice.axes
    origin, end = (scoring.through(slice.point_at((t,))).weights() for t in (axis.low, axis.high))
    low, length = exact(axis.low), exact(axis.high) - exact(axis.low)
    slope = _difference(end, origin)
    scale = common_denominator([*origin, *slope])
    basis = [[int(scale * weight) for weight in row] for row in (slope, [Fraction(0)] * len(slope), origin)]
    search = CornerSearch(problem, basis, (0, 1, 0, 1))

    def build(finished: bool = False) -> Partition[Alignment]:
        places = [low + length * Fraction(x, w) for x, _, w in search.corners[:, :3].tolist()]
        spans = [places[first:last] for first, last in pairwise(search.starts.tolist())]
        pieces = _sorted_pieces([(min(span), max(span)) for span in spans], search.alignments())
        return Partition(slice, pieces, finished=finished)

    search.search_line(work, build)
    return build(finished=True)


def ratios(plane: Partition[Alignment]) -> Partition[Alignment]:
    """Return the edit model's plane as `ExactPiece`s in ρ₂/ρ₁, which alone decides its alignments."""
    spans: list[tuple[Fraction, Fraction | None]] = []
    for region in plane.regions:
        assert isinstance(region, ExactRegion)
        finite = [y / x for x, y in region.corners if x]
        spans.append((min(finite), None if any(y and not x for x, y in region.corners) else max(finite)))
    pieces = _sorted_pieces(spans, [region.outcome for region in plane.regions])
    axis = Parameter("ρ₂/ρ₁", pieces[0].low, pieces[-1].high)
    return Partition(replace(plane.slice.fixing({0: 1}), axes=(axis,)), pieces, finished=plane.finished)


def _sorted_pieces(
    spans: Sequence[tuple[Fraction, Fraction | None]], alignments: Sequence[Alignment]
) -> tuple[ExactPiece, ...]:
    pieces = (
        ExactPiece(float(low), math.inf if high is None else float(high), alignment, ends=(low, high))
        for (low, high), alignment in zip(spans, alignments, strict=True)
    )
    return tuple(sorted(pieces, key=lambda piece: piece.ends[0]))


def _difference(left: Sequence[Fraction], right: Sequence[Fraction]) -> list[Fraction]:
    return [one - other for one, other in zip(left, right, strict=True)]
