"""Alignment as a parameterised algorithm, judged by its accuracy against a reference."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.alignment import regions
from engine.alignment.pairs import Pair
from engine.alignment.scoring import EncodedPair, Features, Mode, Number, Scoring
from engine.alignment.table import co_optimals
from engine.alignment.tools import EMBOSS, MODES, Tool, known_defaults
from engine.alignment.tracing import Alignment, trace
from engine.arrays import Floats
from engine.bounds import classes
from engine.partition.family import Axis, Partition, Point
from engine.work import INLINE, Work

_MOST_RIVALS = 40
"""Above this many regions, a boundary for each two of them is too many to draw."""
_MOST_RETRIED_CELLS = 2000 * 2000
_MOST_BOUNDARY_CELLS = 200 * 200


@dataclass(frozen=True)
class AlignmentFamily:
    """Implements `engine.partition.family.Family` over `Pair`s."""

    scoring: Scoring
    tool: Tool = "biopython"
    """The aligner that will use the result. Its own default comes first."""

    @property
    def axes(self) -> tuple[Axis, ...]:
        return tuple(replace(axis, binary=self.tool in EMBOSS) for axis in self.scoring.axes)

    @property
    def defaults(self) -> Mapping[str, Point]:
        return known_defaults(self.scoring, self.tool)

    @property
    def utility_name(self) -> str:
        return "accuracy Q"

    def utility_limit(self) -> float:
        return 1.0

    def run(self, instance: Pair, point: Sequence[Number], work: Work = INLINE) -> Alignment:
        problem = EncodedPair.of(instance, self.scoring)
        weights, _ = problem.integer_weights(self.scoring.weights(point))
        return trace(problem, weights[np.newaxis], work).alignment(0)

    def point_for_tool(self, instance: Pair, point: Point, work: Work = INLINE) -> Point:
        """For EMBOSS, multiples of 1/2ᵏ close by at which the same alignments are optimal. Else the point."""
        if self.tool not in EMBOSS or len(instance.first) * len(instance.second) > _MOST_RETRIED_CELLS:
            return point

        def optima(at: Point) -> object:
            return self.run(instance, at, work), co_optimals(instance, self.scoring, at, work)

        near = [tuple(round(value * parts) / parts for value in point) for parts in (16, 64, 256)]
        wanted = point in near or optima(point)
        return point if point in near else next((each for each in near if optima(each) == wanted), point)

    def in_other_modes(self) -> dict[Mode, "AlignmentFamily"]:
        """The same weights in each other mode that the tool has."""
        modes = MODES[self.tool] if self.scoring.model == "affine" else ()
        others = (mode for mode in modes if mode != self.scoring.mode)
        return {mode: replace(self, scoring=replace(self.scoring, mode=mode)) for mode in others}

    def utility(self, instance: Pair, outcome: Alignment) -> float | None:
        return outcome.accuracy

    def boundary_count(self, instances: Sequence[Pair]) -> int:
        lengths = [sorted((len(pair.first), len(pair.second))) for pair in instances]
        shorter, longer = (max(1, *side) for side in zip(*lengths, strict=True))
        # A local alignment, padded with gaps in one fixed way, is a global one, so the count covers it too.
        return int(classes.alignment(shorter, longer, len(self.axes)).boundaries)

    def partition_key(self, instance: Pair) -> Hashable:
        return instance.digest, self.scoring

    def partition(self, instance: Pair, work: Work = INLINE) -> Partition[Alignment]:
        return regions.plane(EncodedPair.of(instance, self.scoring), self.scoring, work)

    def boundaries(self, instance: Pair, work: Work = INLINE) -> Floats | None:
        """For each two alignments that have a region, the line along which they score the same."""
        if len(instance.first) * len(instance.second) > _MOST_BOUNDARY_CELLS:
            return None
        rivals = [region.outcome.features for region in self.partition(instance, work.wrapping(None)).regions]
        if len(rivals) > _MOST_RIVALS:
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
        along_x, along_y, level = (self.scoring.score(features, at) for at in ((1, 0), (0, 1), (0, 0)))
        return along_x - level, along_y - level, level
