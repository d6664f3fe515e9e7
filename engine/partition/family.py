"""What a parameterised algorithm must offer to be drawn, tuned and bounded."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Generic, Protocol, TypeVar

from engine.arrays import Floats
from engine.work import Work

Instance = TypeVar("Instance", contravariant=True)
Outcome = TypeVar("Outcome")

Point = tuple[float, ...]
"""One value for each axis."""


@dataclass(frozen=True)
class Axis:
    """A parameter and the range in which it is explored. Only a lone axis may have `high` = inf."""

    name: str
    low: float
    high: float
    binary: bool = False
    """Whether a value that is recommended should be a multiple of 1/2ᵏ rather than a short decimal."""
    plus: tuple[str, float | None] | None = None
    """What its users count into it: a name, and a value or else None for that of the other axis."""

    @property
    def title(self) -> str:
        """What the coordinate is, in its users' terms."""
        return f"{self.name} − {self.plus[0]}" if self.plus else self.name


@dataclass(frozen=True, eq=False)
class Piece(Generic[Outcome]):
    """A maximal range of one parameter with one outcome. A single point has `low` = `high`."""

    low: float
    high: float
    outcome: Outcome
    closed: tuple[bool, bool] | None = None
    """Whether `low` and `high` themselves belong to it. None if only running the algorithm would tell."""


@dataclass(frozen=True, eq=False)
class Region(Generic[Outcome]):
    """The part of a plane with one outcome. It speaks for the interiors of its cells, not their edges."""

    cells: tuple[Floats, ...]
    """Convex polygons, each an array of (x, y) corners in anticlockwise order."""
    outcome: Outcome


@dataclass(frozen=True, eq=False)
class Partition(Generic[Outcome]):
    """One instance's parameter space: `pieces` in order along one axis, or `regions` over two."""

    axes: tuple[Axis, ...]
    pieces: tuple[Piece[Outcome], ...] = ()
    regions: tuple[Region[Outcome], ...] = ()
    exact: bool = True
    """False where it was sampled on a grid, which misses whatever lies between the samples."""
    finished: bool = True
    """False for a result so far, which may leave holes or change."""

    @property
    def outcomes(self) -> list[Outcome]:
        """One for each piece or region, in their order."""
        return [piece.outcome for piece in self.pieces] + [region.outcome for region in self.regions]

    def mapped(self, change: Callable[[Outcome], Outcome]) -> "Partition[Outcome]":
        """The same parts with other outcomes, which must stay distinct."""
        pieces = tuple(replace(piece, outcome=change(piece.outcome)) for piece in self.pieces)
        regions = tuple(replace(region, outcome=change(region.outcome)) for region in self.regions)
        return replace(self, pieces=pieces, regions=regions)


class Family(Protocol[Instance, Outcome]):
    """An algorithm with one or two free parameters, and the measure by which it is judged.

    Outcomes are hashable, and equal when the algorithm's answers are the same.
    """

    @property
    def axes(self) -> tuple[Axis, ...]: ...

    @property
    def defaults(self) -> Mapping[str, Point]:
        """Well-known settings by name. Tuning is compared with the first."""

    @property
    def utility_name(self) -> str: ...

    def utility_limit(self) -> float | None:
        """H such that every utility lies in [0, H] whatever the data, or None if there is none."""

    def run(self, instance: Instance, point: Point, work: Work) -> Outcome:
        """The algorithm itself, right also on a boundary."""

    def utility(self, instance: Instance, outcome: Outcome) -> float | None:
        """Larger is better. None where it is undefined for this instance. Called once for every piece."""

    def boundary_count(self, instances: Sequence[Instance]) -> int | None:
        """The worst-case number k of linear boundaries, for instances no larger than these, if known."""

    def partition_key(self, instance: Instance) -> Hashable:
        """The instance's digest and just the settings that `partition` reads, to cache it under."""

    def partition(self, instance: Instance, work: Work) -> Partition[Outcome] | None:
        """The exact partition, or None if it is unknown or over budget, and must be sampled."""

    def boundaries(self, instance: Instance, work: Work) -> Floats | None:
        """Rows (a, b, c) of the boundary functions [a·x + b·y ≥ c] that cross the axes' ranges.

        These include the ones hidden inside a piece, and b is 0 with one axis. None if they are
        unknown, or too many to draw.
        """
