"""A user's algorithm as a Family, so that it can be drawn, tuned and bounded."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any

from engine.arrays import Floats
from engine.errors import AlgorithmError
from engine.instances import Data, OwnData
from engine.partition.family import Family
from engine.partition.geometry import Corner
from engine.partition.sampling import Sampler
from engine.partition.slices import Slice
from engine.partition.space import ParameterSpace, Point
from engine.tracing.algorithm import Declarations
from engine.tracing.assembly import Assembly, Disagreement, TracedPartition
from engine.tracing.cells import Domain, middle
from engine.tracing.escapes import Escape
from engine.tracing.hosts import Host
from engine.tracing.outcomes import Outcome, without_floats
from engine.tracing.runner import Canvas, Request
from engine.tracing.search import Escaped, Search
from engine.tracing.trace import Flip
from engine.work import INLINE, Work

MIDDLE = "the middle"
"""The default of an algorithm that names none."""
BUDGET_SECONDS = 30.0


@dataclass(frozen=True)
class TracedFamily(Family[Data, Outcome]):
    """An algorithm whose partitions are found by tracing it.

    >>> from engine.instances import LiveData
    >>> from engine.tracing.algorithm import Algorithm
    >>> from engine.tracing.hosts import InPlace
    >>> names = {"PARAMETERS": {"x": (0, 1)}, "run": lambda at, x: x * x > at, "utility": lambda _, y: y}
    >>> family = TracedFamily.of(InPlace(Algorithm.of(names)))
    >>> line = Slice.through(family.space, (0,), ["x"])
    >>> [piece.high for piece in family.partition(LiveData.of(0.09), line).pieces]
    [0.3, 1.0]
    """

    host: Host
    declarations: Declarations = field(compare=False)
    space: ParameterSpace = ParameterSpace(())  # noqa: RUF009
    """The declared parameters, with the ranges that the user chose."""
    seconds: float = BUDGET_SECONDS
    """About how long one slice may be traced."""
    fixed: frozenset[str] = frozenset()
    """The parameters that the user holds still. Their whole values are passed as ints."""
    names: Mapping[str, str] = field(default_factory=dict, compare=False)
    """What errors call the instances, by their digests."""
    run_log: list[tuple[list[float], Outcome]] | None = field(default=None, compare=False)
    """If it is a list, `run_many` adds each point and its outcome to it."""

    @staticmethod
    def of(host: Host, seconds: float = BUDGET_SECONDS, work: Work = INLINE) -> "TracedFamily":
        """Return the family with the ranges that the algorithm declares."""
        declared: Declarations = host.ask(work, "declarations")
        return TracedFamily(host, declared, declared.space, seconds)

    @property
    def defaults(self) -> Mapping[str, Point]:
        return self.declarations.defaults or {MIDDLE: self.space.point({})}

    @property
    def utility_name(self) -> str:
        return self.declarations.utility_name

    @property
    def utility_range(self) -> tuple[float, float] | None:
        return self.declarations.utility_range

    @property
    def minimize(self) -> bool:
        return self.declarations.minimize

    def run(self, instance: Data, point: Point, work: Work = INLINE) -> Outcome:
        outcomes: list[Outcome] = self._ask(instance, work, "outcomes", [point])
        return outcomes[0]

    def run_many(self, instance: Data, points: Floats, work: Work = INLINE) -> list[Outcome]:
        outcomes = self._in_batches(instance, work, "outcomes", rows := points.tolist())
        if self.run_log is not None:
            self.run_log.extend(zip(rows, outcomes, strict=True))
        return outcomes

    def utilities(self, instance: Data, points: Floats, work: Work = INLINE) -> Sequence[float]:
        return self._in_batches(instance, work, "utilities", points.tolist())

    def utility(self, instance: Data, outcome: Outcome) -> float:
        return outcome.utility

    def decisions(self, outcome: Outcome) -> Hashable:
        key: Hashable = without_floats(outcome.key)
        return key

    def content_key(self, instance: Data) -> str:
        if not isinstance(instance, OwnData):
            return instance.digest
        if instance.digest not in (known := _content_keys(self.host)):
            known[instance.digest] = self._ask(instance, INLINE, "content_key")
        return known[instance.digest]

    def cache_key(self, instance: Data) -> Hashable:
        return self, instance.digest

    def boundary_count(self, instances: Sequence[Data], slice: Slice) -> int | None:
        """Return only what the user declared. The comparisons seen in a trace are no worst case."""
        counts = []
        for instance in instances:
            counts.append(self._ask(instance, INLINE, "boundary_count"))
            if counts[-1] is None:
                return None
        return int(max(counts))

    def randomness(self, instance: Data, point: Point, work: Work = INLINE) -> str:
        if self._ask(instance, work, "draws_random_numbers", point):
            return Escape("random").reason
        first, second = self._ask(instance, work, "outcomes", [point, point])
        return "" if first.utility == second.utility else Escape("unrepeatable").reason

    def partition(self, instance: Data, slice: Slice, work: Work = INLINE) -> TracedPartition | str:
        """Sample a first picture, trace the slice, and hold the trace against plain runs."""
        domain, log = Domain(slice.axes), list[tuple[list[float], Outcome]]()
        sampler = Sampler(replace(self, run_log=log), instance, slice, work.wrapping(None))
        sampler.start()

        def run(points: Sequence[Corner]) -> list[Outcome]:
            rows = [slice.point_at(domain.values(point)) for point in points]
            return self._in_batches(instance, work, "outcomes", rows)

        def try_run(points: Sequence[Corner]) -> list[Outcome | None]:
            with suppress(AlgorithmError):
                return [*run(points)]
            half = len(points) // 2
            return try_run(points[:half]) + try_run(points[half:]) if half else [None]

        try:
            if reason := self.randomness(instance, slice.point_at(domain.values(middle(domain.whole))), work):
                return reason
            search = Search(partial(self._ask, instance), slice, self.seconds, work)
            executions = search.executions(partial(sampler.partition, finished=False))
            work.report(None, "Checking by plain runs")
            samples = [
                (domain.point(slice.coordinates(point)), outcome)
                for point, outcome in sorted(log, key=lambda run: run[0])
            ]
            return Assembly(slice, executions, run, try_run).partition(samples)
        except Disagreement:
            return Escape("unrepeatable").reason
        except Escaped as escaped:
            if escaped.probe:
                run([escaped.probe])  # This raises the error if it is the user's own.
            return escaped.escape.reason + self._remedy(instance, slice, escaped.escape, work)

    def _remedy(self, instance: Data, slice: Slice, escape: Escape, work: Work) -> str:
        """Suggest fixing a parameter of a plane, if a trial shows that the other's line can be traced."""
        if len(slice.axes) == 2 and escape.cause in ("curved", "curved value", "executions"):
            for index in 1, 0:
                line = slice.fixing({index: slice.axes[index].middle})
                with suppress(Escaped):
                    Search(partial(self._ask, instance), line, self.seconds, work).execution_limit()
                    return f" Fix {slice.names[index]} for an exact line."
        return ""

    def boundaries(self, instance: Data, slice: Slice, work: Work = INLINE) -> Floats | None:
        found = self.partition(instance, slice, work.wrapping(None))
        return None if isinstance(found, str) else found.boundaries

    def flip(self, instance: Data, line: Slice, t: float, reach: float, work: Work) -> Flip | None:
        """Return the comparison that changes the result within `reach` of a position on a line."""
        [axis] = line.axes
        low, high = min(axis.low, t - reach), max(axis.high, t + reach)
        if axis.kind == "log":
            low = max(low, axis.low / 2)
        found: Flip | None = self._ask(
            instance, work, "flip", line.with_ranges((low, high)), max(low, t - reach), t + reach
        )
        return found

    def picture(self, instance: Data, point: Point, canvas: Canvas, work: Work) -> Any:
        """Return the user's own drawing of the outcome at a point."""
        return self._ask(instance, work, "picture", point, canvas)

    def _in_batches(
        self, instance: Data, work: Work, method: str, points: Sequence[Sequence[float]]
    ) -> list[Any]:
        """Call a method that answers for as many points as it has time for, until all are answered."""
        answers: list[Any] = []
        while len(answers) < len(points):
            answers += self._ask(instance, work, method, points[len(answers) : len(answers) + 4096])
        return answers

    def _ask(self, instance: Data, work: Work, method: str, *arguments: Any) -> Any:
        """Call a method of the algorithm's Runner about an instance."""
        # A traced run is given up before the host would take it for an endless loop.
        request = Request(
            instance, self.names.get(instance.digest, ""), self.fixed, max(self.seconds, 10) / 3
        )
        return self.host.ask(work, method, request, *arguments)


@lru_cache(4)
def _content_keys(host: Host) -> dict[str, str]:
    """Return the content keys that are known for a host's instances, by their digests."""
    return {}
