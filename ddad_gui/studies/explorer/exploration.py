"""One instance's partition, and what an algorithm must say about it to be explored."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic

from ddad_gui.figure.marks import Mark
from ddad_gui.studies.blocks import Block
from ddad_gui.studies.explorer.line_plot import LinePlot
from ddad_gui.studies.explorer.region_map import RegionMap
from ddad_gui.studies.explorer.wording import range_text
from ddad_gui.studies.study import AnyScene, Scene
from engine.errors import InputError
from engine.partition.family import Family, Instance, Outcome, defaults_on
from engine.partition.function import PiecewiseFunction
from engine.partition.pieces import Partition, Piece
from engine.partition.piecewise import piecewise_function
from engine.partition.slices import Slice
from engine.partition.space import Parameter, Point


@dataclass(frozen=True, eq=False)
class LineView:
    """The pieces along a line: the whole slice, or a line across its plane."""

    slice: Slice
    """The explored slice, in whose coordinates points are given."""
    plot: LinePlot

    @property
    def line(self) -> Slice:
        return self.plot.line

    @property
    def axis(self) -> Parameter:
        return self.line.axes[0]

    @property
    def ends(self) -> tuple[Point, Point] | None:
        """Where it is drawn on the map, if it can be."""
        return self.coordinates(self.axis.low), self.coordinates(self.axis.high)

    def coordinates(self, t: float) -> Point:
        """Return the point of the explored slice at a position on the line."""
        return self.slice.coordinates(self.line.point_at((t,)))

    def position(self, coordinates: Sequence[float]) -> float | None:
        """Return where a point of the explored slice lies on the line, if it does."""
        point = self.slice.point_at(coordinates)
        [t] = self.line.coordinates(point)
        return t if self.axis.low <= t <= self.axis.high and self.line.passes_through(point) else None


@dataclass(frozen=True, eq=False)
class Exploration(ABC, Generic[Instance, Outcome]):
    """A study's result. Its view has the fields `boundaries`, `cursor`, `slice` and `along`."""

    LONG_NAMES: ClassVar[Mapping[str, str]] = {}
    """Longer names for some measures, in the inspector."""

    family: Family[Instance, Outcome]
    instance: Instance
    slice: Slice
    """The line or plane. The cursor and the defaults are given in its coordinates."""
    partition: Partition[Outcome]
    """It has no axes where the user asked for one point only."""
    at_defaults: Mapping[str, Outcome]
    """The outcomes at the well-known settings, from running the algorithm there."""
    notices: Sequence[str]

    @abstractmethod
    def measures(self, outcome: Outcome) -> dict[str, float]:
        """Return an outcome's numbers, by name."""

    @abstractmethod
    def headline(self, scene: AnyScene) -> str: ...

    @abstractmethod
    def caption(self, scene: AnyScene) -> str: ...

    @abstractmethod
    def finding(self, scene: AnyScene, partition: Partition[Outcome]) -> str:
        """Return what the whole or a line shows, as the end of a sentence."""

    def shown_measure(self, scene: AnyScene) -> str:
        """Return the measure that gives heights and colours."""
        return self.family.utility_name

    def special_line(self, measure: str) -> LineView | None:
        """Return a view in one dimension that serves better than the default line, if there is one."""
        return None

    def default_line(self) -> tuple[Point, Point]:
        """Return the ends of the line until the user draws one: level, through the first default."""
        level = self.slice.coordinates(next(iter(self.family.defaults.values())))[1]
        return self.slice.clamp((self.axes[0].low, level)), self.slice.clamp((self.axes[0].high, level))

    def outcome_at(self, scene: AnyScene, point: Point) -> Outcome:
        """Run the algorithm at a point of the whole space. On a boundary it can differ from both sides."""
        return self.family.run(self.instance, point, scene.work)

    def piece_text(self, axis: Parameter, piece: Piece[Outcome]) -> str:
        return range_text(axis, piece.low, piece.high)

    def reference_layers(self, shown: tuple[float, float]) -> dict[str, Mark]:
        """Return layers to go under the pieces, such as an optimum."""
        return {}

    def other_controls(self, scene: AnyScene) -> list[Block]:
        """Return controls for the parameters that are not axes, to follow those of the cursor."""
        return []

    @property
    def start(self) -> Point | None:
        """Where the cursor is at first. None is in the best part."""
        return None

    @property
    def slow(self) -> bool:
        """Whether one run takes so long that the map should not wait for it."""
        return False

    @property
    def axes(self) -> tuple[Parameter, ...]:
        return self.partition.axes

    @property
    def is_plane(self) -> bool:
        return len(self.axes) == 2

    @cached_property
    def defaults(self) -> dict[str, Point]:
        """The coordinates of the well-known settings that lie on the slice."""
        return defaults_on(self.family, self.slice)

    @cached_property
    def map(self) -> RegionMap:
        return RegionMap.of(
            self.partition, [self.family.utility(self.instance, each) for each in self.partition.outcomes]
        )

    @cached_property
    def function(self) -> PiecewiseFunction:
        """The utility on the slice."""
        return (
            self.map.function
            if self.is_plane
            else piecewise_function(self.family, self.instance, self.partition)
        )

    def values(self, name: str, partition: Partition[Outcome]) -> list[float]:
        """Return one measure of each part's outcome."""
        return [self.measures(outcome)[name] for outcome in partition.outcomes]

    def value_at(self, values: Mapping[str, Any]) -> float:
        """Read the utility from the map, given the axes' values by name. Others must be as on the slice."""
        if missing := [name for name in self.slice.names if name not in values]:
            raise InputError(f"The map needs a value for {' and '.join(missing)}.")
        point = self.slice.space.point(values, self.slice.point_at([0] * len(self.axes)))
        coordinates = self.slice.coordinates(point)
        if not self.slice.passes_through(point) or coordinates != self.slice.clamp(coordinates):
            raise InputError("That point is not on the map. Partition again, with another range or `fix`.")
        return float(self.function([coordinates])[0])


ExplorerScene = Scene[Any, Any, Exploration[Any, Any]]
