"""A user's algorithm as a Family, so that it can be drawn, tuned and bounded."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.arrays import Floats
from engine.instances import Data
from engine.partition.family import Axis, Point
from engine.partition.line import ParameterLine
from engine.tracing.algorithm import Declarations, checked_range
from engine.tracing.hosts import Host
from engine.tracing.outcomes import Outcome
from engine.tracing.runner import Binding, Canvas, Flip
from engine.tracing.search import Search, TracedPartition
from engine.work import INLINE, Work

MIDDLE = "the middle"
"""The default of an algorithm that names none."""
BUDGET_SECONDS = 30.0


@dataclass(frozen=True)
class TracedFamily:
    host: Host
    declarations: Declarations = field(compare=False)
    axes: tuple[Axis, ...]
    fixed: tuple[tuple[str, float], ...]
    seconds: float
    """How long one instance is traced before the rest of its range is sampled."""

    @staticmethod
    def of(
        host: Host,
        ranges: Mapping[str, tuple[float, float]] | None = None,
        fixed: Mapping[str, float] | None = None,
        seconds: float = BUDGET_SECONDS,
        work: Work = INLINE,
    ) -> "TracedFamily":
        """The first two parameters that are not `fixed` are the axes. The others stay at their first default.

        >>> from engine.instances import LiveData
        >>> from engine.tracing.algorithm import Algorithm
        >>> from engine.tracing.hosts import InPlace
        >>> names = {"PARAMETERS": {"x": (0, 1)}, "run": lambda at, x: x > at, "utility": lambda _, y: y}
        >>> family = TracedFamily.of(InPlace(Algorithm.of(names)))
        >>> [piece.high for piece in family.partition(LiveData.of(0.3)).pieces]
        [0.3, 1.0]
        """
        declared: Declarations = host.ask(work, "declarations")
        ranges, fixed = ranges or {}, fixed or {}
        spans = {**declared.ranges, **{name: checked_range(name, ends) for name, ends in ranges.items()}}
        free = [name for name in spans if name not in fixed][:2]
        usual = {name: sum(ends) / 2 for name, ends in spans.items()}
        usual.update(next(iter(declared.defaults.values()), {}))
        held = {name: float(fixed.get(name, usual[name])) for name in spans if name not in free}
        # A whole number goes in as it would be typed, so that it can count and index.
        rest = tuple((name, int(value) if value.is_integer() else value) for name, value in held.items())
        return TracedFamily(host, declared, tuple(Axis(name, *spans[name]) for name in free), rest, seconds)

    @property
    def defaults(self) -> Mapping[str, Point]:
        """Those that agree with the fixed values. Where none does, the first stands for its free ones."""
        middle = {axis.name: (axis.low + axis.high) / 2 for axis in self.axes}
        given = list(self.declarations.defaults.items()) or [(MIDDLE, middle)]
        agreeing = [
            each for each in given if all(each[1].get(name, value) == value for name, value in self.fixed)
        ]
        first = {**middle, **given[0][1]}
        return {
            title: tuple(float(values.get(axis.name, first[axis.name])) for axis in self.axes)
            for title, values in agreeing or [(f"as in {given[0][0]}", given[0][1])]
        }

    @property
    def utility_name(self) -> str:
        return self.declarations.utility_name

    @property
    def utility_floor(self) -> float:
        return (self.declarations.utility_range or (0, 0))[0]

    def utility_limit(self) -> float | None:
        limits = self.declarations.utility_range
        return limits[1] - limits[0] if limits else None

    def run(self, instance: Data, point: Point, work: Work = INLINE) -> Outcome:
        outcomes: list[Outcome] = self._ask(instance, None, work, "plain", [(*point, 0.0)[:2]], 0, False)
        return outcomes[0]

    def utility(self, instance: Data, outcome: Outcome) -> float:
        return outcome.utility

    def boundary_count(self, instances: Sequence[Data]) -> int | None:
        """Only what the user declared. The comparisons seen in a trace are no worst case."""
        counts = []
        for instance in instances:
            counts.append(self.host.ask(INLINE, "boundary_count", instance))
            if counts[-1] is None:
                return None
        return int(max(counts))

    def partition_key(self, instance: Data) -> Hashable:
        return self, instance.digest

    def partition(self, instance: Data, work: Work = INLINE) -> TracedPartition:
        return Search(lambda *asked: self._ask(instance, None, *asked), self.axes, self.seconds, work).run()

    def sweep(
        self, instance: Data, line: ParameterLine, low: float, high: float, work: Work
    ) -> TracedPartition:
        """The pieces along a line across the plane."""
        axis = Axis(self.axes[line.axis].name, low, high)
        return Search(lambda *asked: self._ask(instance, line, *asked), (axis,), self.seconds, work).run()

    def boundaries(self, instance: Data, work: Work = INLINE) -> Floats | None:
        return self.partition(instance, work.wrapping(None)).lines

    def flip(self, instance: Data, line: ParameterLine, t: float, reach: float, work: Work) -> Flip | None:
        """The comparison whose answer changes within `reach` of a position on a line."""
        flip: Flip | None = self._ask(instance, line, work, "flip", ((t - reach, 0.0), (t + reach, 0.0)))
        return flip

    def picture(self, instance: Data, point: Point, canvas: Canvas, work: Work) -> Any:
        return self._ask(instance, None, work, "picture", (*point, 0.0)[:2], canvas)

    def _ask(
        self, instance: Data, line: ParameterLine | None, work: Work, method: str, *arguments: Any
    ) -> Any:
        forms = [(0.0, 1.0, 0.0), (0.0, 0.0, 1.0)]
        if line:
            forms = [
                (float(start), float(step), 0.0)
                for start, step in zip(line.origin, line.direction, strict=True)
            ]
        binding: Binding = (
            *((axis.name, *form) for axis, form in zip(self.axes, forms, strict=False)),
            *((name, value, 0.0, 0.0) for name, value in self.fixed),
        )
        return self.host.ask(work, method, instance, binding, *arguments)
