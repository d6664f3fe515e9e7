"""A user's algorithm as a Family, so that it can be drawn, tuned and bounded."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from engine.arrays import Floats
from engine.instances import Data
from engine.partition.family import Family
from engine.partition.slices import Slice
from engine.partition.space import ParameterSpace, Point
from engine.tracing.algorithm import Declarations
from engine.tracing.hosts import Host
from engine.tracing.outcomes import Outcome
from engine.tracing.reasons import reason
from engine.tracing.runner import Binding, Canvas, Flip
from engine.tracing.search import Search, TracedPartition
from engine.work import INLINE, Work

MIDDLE = "the middle"
"""The default of an algorithm that names none."""
BUDGET_SECONDS = 30.0
_NO_PARAMETERS = ParameterSpace(())


@dataclass(frozen=True)
class TracedFamily(Family[Data, Outcome]):
    host: Host
    declarations: Declarations = field(compare=False)
    space: ParameterSpace = _NO_PARAMETERS
    seconds: float = BUDGET_SECONDS
    """How long one instance is traced before the rest of its range is sampled."""

    @property
    def defaults(self) -> Mapping[str, Point]:
        return self.declarations.defaults or {MIDDLE: self.space.point({})}

    @property
    def utility_name(self) -> str:
        return self.declarations.utility_name

    @property
    def utility_range(self) -> tuple[float, float] | None:
        return self.declarations.utility_range

    def run(self, instance: Data, point: Point, work: Work = INLINE) -> Outcome:
        outcomes: list[Outcome] = self._ask(instance, self._at(point), work, "plain", [(0.0, 0.0)], 0, False)
        return outcomes[0]

    def utility(self, instance: Data, outcome: Outcome) -> float:
        return outcome.utility

    def boundary_count(self, instances: Sequence[Data], slice: Slice) -> int | None:
        """Only what the user declared. The comparisons seen in a trace are no worst case."""
        counts = []
        for instance in instances:
            counts.append(self.host.ask(INLINE, "boundary_count", instance))
            if counts[-1] is None:
                return None
        return int(max(counts))

    def content_key(self, instance: Data) -> str:
        return instance.digest

    def cache_key(self, instance: Data) -> Hashable:
        return self, instance.digest

    def partition(self, instance: Data, slice: Slice, work: Work = INLINE) -> TracedPartition:
        found = Search(lambda *asked: self._ask(instance, slice, *asked), slice, self.seconds, work).run()
        return replace(found, reason=reason(found) or "")

    def boundaries(self, instance: Data, slice: Slice, work: Work = INLINE) -> Floats | None:
        return self.partition(instance, slice, work.wrapping(None)).lines

    def flip(self, instance: Data, line: Slice, t: float, reach: float, work: Work) -> Flip | None:
        """The comparison whose answer changes within `reach` of a position on a line."""
        flip: Flip | None = self._ask(instance, line, work, "flip", ((t - reach, 0.0), (t + reach, 0.0)))
        return flip

    def picture(self, instance: Data, point: Point, canvas: Canvas, work: Work) -> Any:
        return self._ask(instance, self._at(point), work, "picture", (0.0, 0.0), canvas)

    def _at(self, point: Point) -> Slice:
        return Slice.through(self.space, point, ())

    def _ask(self, instance: Data, slice: Slice, work: Work, method: str, *arguments: Any) -> Any:
        zero = (0,) * len(slice.origin)
        rows = zip(self.space.names, slice.origin, *(*slice.directions, zero, zero)[:2], strict=True)
        binding: Binding = tuple(
            (name, int(c) if c.denominator == 1 and not (a or b) else float(c), float(a), float(b))
            for name, c, a, b in rows
        )
        return self.host.ask(work, method, instance, binding, *arguments)
