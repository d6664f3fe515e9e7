"""Alignment as a parameterised algorithm, judged by its accuracy against a reference."""

import hashlib
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from engine.alignment import regions
from engine.alignment.lanes import CORRECT
from engine.alignment.pairs import Pair
from engine.alignment.scoring import (
    EncodedPair,
    Features,
    Mode,
    Number,
    Scoring,
    common_denominator,
)
from engine.alignment.table import co_optimals
from engine.alignment.tools import EMBOSS, MODES, Tool, known_defaults
from engine.alignment.traceback import Alignment, Tracebacks, align
from engine.arrays import Floats
from engine.bounds import classes
from engine.instances import WHOLE_LIMIT
from engine.partition.family import Family
from engine.partition.pieces import Partition
from engine.partition.slices import Slice
from engine.partition.space import ParameterSpace, Point
from engine.work import INLINE, Work

_MAX_BOUNDARY_REGIONS = 40
"""Above this many regions, a boundary for each two of them is too many to draw."""
_MAX_ROUNDING_CELLS = 2000 * 2000
"""On a larger table, checking that a rounded point has the same optima takes too long."""
_MAX_BOUNDARY_CELLS = 200 * 200


@dataclass(frozen=True)
class AlignmentFamily(Family[Pair, Alignment]):
    """Its parameters are all the scoring's weights."""

    scoring: Scoring
    tool: Tool = "biopython"
    """The aligner that will use the result. Its own default comes first."""

    @cached_property
    def space(self) -> ParameterSpace:
        space = self.scoring.space
        return replace(
            space, parameters=tuple(replace(each, binary=self.tool in EMBOSS) for each in space.parameters)
        )

    @cached_property
    def slice(self) -> Slice:
        """The plane of the scoring's two free weights."""
        return self.slice_of(self.scoring.free)

    def slice_of(self, weights: Sequence[str]) -> Slice:
        """Return the slice on which some weights vary, given by short names such as "open"."""
        return Slice.through(self.space, self.scoring.point(), list(map(self.scoring.label, weights)))

    @property
    def defaults(self) -> Mapping[str, Point]:
        return known_defaults(self.scoring, self.tool)

    @property
    def has_proven_structure(self) -> bool:
        return True

    @property
    def utility_name(self) -> str:
        return "accuracy Q"

    @property
    def utility_range(self) -> tuple[float, float]:
        return 0, 1

    def run(self, instance: Pair, point: Point, work: Work = INLINE) -> Alignment:
        return self.run_many(instance, np.array([point], np.float64), work)[0]

    def run_many(self, instance: Pair, points: Floats, work: Work = INLINE) -> list[Alignment]:
        problem = EncodedPair.of(instance, self.scoring)
        return self._align(problem, points, work).alignments(problem)

    def utilities(self, instance: Pair, points: Floats, work: Work = INLINE) -> Sequence[float]:
        correct = self._align(EncodedPair.of(instance, self.scoring), points, work).paths[:, CORRECT]
        return list((correct / max(instance.reference_pairs, 1)).tolist())

    def _align(self, problem: EncodedPair, points: Floats, work: Work) -> Tracebacks:
        """Align at many points at once, which shares the vector lanes."""
        fractions, whole = _weights_at(self.scoring, np.asarray(points, np.float64).tobytes())
        weights = np.empty(whole.shape, np.int64)
        fits = np.abs(whole) @ problem.feature_bounds <= WHOLE_LIMIT
        weights[fits] = whole[fits]
        for row in np.flatnonzero(~fits):
            weights[row], _ = problem.integer_weights(fractions[row])
        return align(problem, weights, work)

    def point_for_tool(self, instance: Pair, point: Point, work: Work = INLINE) -> Point:
        """For EMBOSS, return multiples of 1/2ᵏ near a point of the plane, with the same optima."""
        if self.tool not in EMBOSS or len(instance.first) * len(instance.second) > _MAX_ROUNDING_CELLS:
            return point

        def optima(at: Point) -> object:
            return self.run(instance, self.slice.point_at(at), work), co_optimals(
                instance, self.scoring, at, work
            )

        near = [tuple(round(value * parts) / parts for value in point) for parts in (16, 64, 256)]
        wanted = point in near or optima(point)
        return point if point in near else next((each for each in near if optima(each) == wanted), point)

    def in_other_modes(self) -> dict[Mode, "AlignmentFamily"]:
        """Return the family with the same weights in each other mode that the tool has."""
        modes = MODES[self.tool] if self.scoring.model == "affine" else ()
        others = (mode for mode in modes if mode != self.scoring.mode)
        return {mode: replace(self, scoring=replace(self.scoring, mode=mode)) for mode in others}

    def has_utility(self, instance: Pair) -> bool:
        return bool(instance.reference_pairs)

    def utility(self, instance: Pair, outcome: Alignment) -> float:
        return outcome.accuracy or 0.0

    def boundary_count(self, instances: Sequence[Pair], slice: Slice) -> int:
        lengths = [sorted((len(pair.first), len(pair.second))) for pair in instances]
        shorter, longer = (max(1, *side) for side in zip(*lengths, strict=True))
        # A local alignment, padded with gaps in one fixed way, is a global one, so the count covers it too.
        return int(classes.alignment(shorter, longer, len(slice.axes)).boundaries)

    def content_key(self, instance: Pair) -> str:
        """Return a hash of the sequences and their reference, without their names."""
        return hashlib.sha256(
            repr((instance.first, instance.second, instance.reference)).encode()
        ).hexdigest()

    def cache_key(self, instance: Pair) -> Hashable:
        return instance.digest, self.scoring

    def partition(self, instance: Pair, slice: Slice, work: Work = INLINE) -> Partition[Alignment]:
        find = regions.line if len(slice.axes) == 1 else regions.plane
        return find(EncodedPair.of(instance, self.scoring), self.scoring, slice, work)

    def boundaries(self, instance: Pair, slice: Slice, work: Work = INLINE) -> Floats | None:
        """Return, for each two alignments that have a region, the line along which they score the same."""
        if len(instance.first) * len(instance.second) > _MAX_BOUNDARY_CELLS or slice != self.slice:
            return None
        rivals = [each.features for each in self.partition(instance, slice, work.wrapping(None)).outcomes]
        if len(rivals) > _MAX_BOUNDARY_REGIONS:
            return None
        box = [(x, y) for x in self.scoring.box[:2] for y in self.scoring.box[2:]]
        planes = [self._plane(features) for features in rivals]
        lines = set()
        for index, (a, b, c) in enumerate(planes):
            for rival_a, rival_b, rival_c in planes[:index]:
                line = (a - rival_a, b - rival_b, rival_c - c)
                sides = [line[0] * x + line[1] * y for x, y in box]
                if min(sides) < line[2] < max(sides):
                    lines.add(tuple(term / (line[0] or line[1]) for term in line))
        return np.array(sorted(lines), np.float64).reshape(-1, 3)

    def _plane(self, features: Features) -> tuple[Number, Number, Number]:
        """Return (a, b, c) such that an alignment scores a·x + b·y + c on the plane of the free weights."""
        along_x, along_y, level = (self.scoring.score(features, at) for at in ((1, 0), (0, 1), (0, 0)))
        return along_x - level, along_y - level, level


@lru_cache(maxsize=8)
def _weights_at(scoring: Scoring, points: bytes) -> tuple[list[list[Fraction]], Floats]:
    """Return the features' weights at each point, as fractions and scaled to whole numbers.

    Tuning asks for the same points on every pair, and fractions are slow.
    """
    rows = np.frombuffer(points).reshape(-1, len(scoring.base_values)).tolist()
    fractions = [scoring.through(point).weights() for point in rows]
    return fractions, np.array(
        [[each * common_denominator(row) for each in row] for row in fractions], np.float64
    ).reshape(-1, len(Features._fields))
