"""What a parameterised algorithm must offer to be drawn, tuned and bounded."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import Generic, TypeVar

from engine.arrays import Floats
from engine.partition.pieces import Partition
from engine.partition.slices import Slice
from engine.partition.space import ParameterSpace, Point
from engine.work import INLINE, Work

Instance = TypeVar("Instance")
Outcome = TypeVar("Outcome")


class Family(ABC, Generic[Instance, Outcome]):
    """An algorithm with parameters, and the measure by which it is judged.

    Outcomes are hashable, and equal when the algorithm's answers are the same. Points hold all the
    parameters of `space`.
    """

    @property
    @abstractmethod
    def space(self) -> ParameterSpace: ...

    @property
    @abstractmethod
    def defaults(self) -> Mapping[str, Point]:
        """Well-known settings by name, at least one. Tuning is compared with the first."""

    @abstractmethod
    def run(self, instance: Instance, point: Point, work: Work = INLINE) -> Outcome:
        """Run the algorithm itself, which is right on a boundary too."""

    @abstractmethod
    def utility(self, instance: Instance, outcome: Outcome) -> float:
        """Return how good an outcome is, or its cost if `minimize` is true."""

    @abstractmethod
    def content_key(self, instance: Instance) -> str:
        """Return a text that is equal for instances of equal content, in every process."""

    def cache_key(self, instance: Instance) -> Hashable:
        """Return all that the instance's partition of a slice depends on."""
        return self, self.content_key(instance)

    @property
    def utility_name(self) -> str:
        return "utility"

    @property
    def minimize(self) -> bool:
        """Whether the utility is a cost, so that smaller is better."""
        return False

    @property
    def sign(self) -> int:
        """The factor that makes a larger utility the better one."""
        return -1 if self.minimize else 1

    @property
    def utility_range(self) -> tuple[float, float] | None:
        """Limits that the utility keeps whatever the data, if any are known."""
        return None

    @property
    def has_proven_structure(self) -> bool:
        """Whether the utility is proven constant between hyperplanes, so that no partition need show it."""
        return False

    def has_utility(self, instance: Instance) -> bool:
        """Return whether the utility is defined on an instance. Tuning leaves the others out."""
        return True

    def randomness(self, instance: Instance, point: Point, work: Work = INLINE) -> str:
        """Return a sentence that says so if runs at a point are not repeatable, and otherwise nothing."""
        return ""

    def run_many(self, instance: Instance, points: Floats, work: Work = INLINE) -> list[Outcome]:
        """Run the algorithm at each row of `points`. Override it where a batch is quicker."""
        outcomes = []
        for point in points.tolist():
            work.check()
            outcomes.append(self.run(instance, tuple(point), work))
        return outcomes

    def utilities(self, instance: Instance, points: Floats, work: Work = INLINE) -> Sequence[float]:
        """Return the utility at each row of `points`. Override it where the outcomes are costly to keep."""
        return [self.utility(instance, outcome) for outcome in self.run_many(instance, points, work)]

    def decisions(self, outcome: Outcome) -> Hashable:
        """Return an outcome without any numbers that may vary continuously with the parameters."""
        return outcome

    def partition(self, instance: Instance, slice: Slice, work: Work = INLINE) -> Partition[Outcome] | str:
        """Return the exact partition of a slice with one or two real axes, or the reason for declining.

        A slice that is declined gets sampled.
        """
        return "The algorithm offers no exact partition."

    def boundaries(self, instance: Instance, slice: Slice, work: Work = INLINE) -> Floats | None:
        """Return the half-planes (a, b, c) whose edges cross the slice, also those inside a piece.

        On a line, b is 0. It is None if they are unknown, or too many to draw.
        """
        return None

    def boundary_count(self, instances: Sequence[Instance], slice: Slice) -> int | None:
        """Return the worst-case number k of linear boundaries on instances of these sizes, if known."""
        return None


def defaults_on(family: Family[Instance, Outcome], slice: Slice) -> dict[str, Point]:
    """Return the coordinates of those defaults that lie on a slice, if perhaps beyond its ranges."""
    defaults = family.defaults.items()
    return {name: slice.coordinates(point) for name, point in defaults if slice.passes_through(point)}
