"""One instance's parameter space, and what an algorithm must say for it to be explored."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from ddad_gui.figure.marks import Mark
from ddad_gui.studies.explorer.region_map import RegionMap
from ddad_gui.studies.explorer.step_plot import StepPlot
from ddad_gui.studies.explorer.wording import range_text
from ddad_gui.studies.study import AnyScene, Scene
from engine.partition.family import Axis, Family, Partition, Piece
from engine.partition.geometry import clamped
from engine.partition.line import ParameterLine, Place
from engine.work import Work

Instance = TypeVar("Instance")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True, eq=False)
class Track:
    """The pieces along a line: the lone axis, or a slice of the plane."""

    line: ParameterLine
    steps: StepPlot

    @property
    def axis(self) -> Axis:
        return self.steps.partition.axes[0]

    @property
    def ends(self) -> tuple[Place, Place] | None:
        """Where it is drawn on the map, if it can be."""
        return self.point(self.axis.low), self.point(self.axis.high)

    def point(self, t: float) -> Place:
        return self.line.point(t)

    def position(self, point: Sequence[float]) -> float | None:
        """Where a point lies on the track, if it does."""
        place = (*point, 0.0)[:2]
        t = place[self.line.axis]
        return t if self.axis.low <= t <= self.axis.high and self.point(t) == place else None


@dataclass(frozen=True, eq=False)
class Space(ABC, Generic[Instance, Outcome]):
    """A study's result. Its view has the fields `boundaries` and `along`, and those in `FIELDS`."""

    FIELDS: ClassVar[Mapping[str, str]] = {"cursor": "cursor", "slice": "slice"}
    """What the view, and so a saved project, calls the cursor and the slice."""
    EXPLAINED: ClassVar[Mapping[str, str]] = {}
    """Longer names for some measures, in the inspector."""

    family: Family[Instance, Outcome]
    instance: Instance
    partition: Partition[Outcome]
    """It has no axes where the user asked for one point only."""
    at_defaults: Mapping[str, Outcome]
    """The outcomes at the well-known settings, from running the algorithm there."""
    notices: Sequence[str]

    @abstractmethod
    def measures(self, outcome: Outcome) -> dict[str, float]:
        """An outcome's numbers, by name."""

    @abstractmethod
    def headline(self, scene: AnyScene) -> str: ...

    @abstractmethod
    def caption(self, scene: AnyScene) -> str: ...

    @abstractmethod
    def finding(self, scene: AnyScene, partition: Partition[Outcome]) -> str:
        """What the whole or a slice shows, as the end of a sentence."""

    @abstractmethod
    def sweep(self, line: ParameterLine, low: float, high: float, work: Work) -> Partition[Outcome]:
        """The pieces along a stretch of a line."""

    def shown_measure(self, scene: AnyScene) -> str:
        """The measure that gives heights and colours."""
        return self.family.utility_name

    def own_track(self, measure: str) -> Track | None:
        """A view in one dimension that serves better than the usual slice."""
        return None

    def usual_slice(self) -> tuple[Place, Place]:
        """The slice until the user draws one: level, through the first default."""
        across, level = self.axes[0], self.clamp(next(iter(self.family.defaults.values())))[1]
        return (across.low, level), (across.high, level)

    def outcome_at(self, scene: AnyScene, point: Place) -> Outcome:
        """The outcome from running the algorithm, since on a boundary it can differ from those beside it."""
        return self.family.run(self.instance, point[: len(self.family.axes)], scene.work)

    def piece_text(self, name: str, piece: Piece[Outcome]) -> str:
        return range_text(name, piece.low, piece.high)

    def default_text(self, name: str) -> str:
        """What a tooltip calls a well-known setting."""
        return name

    def references(self, shown: tuple[float, float]) -> dict[str, Mark]:
        """Layers to go under the pieces, such as an optimum."""
        return {}

    def over_map(self) -> dict[str, Mark]:
        """Layers to go over the regions' colours."""
        return {}

    @property
    def start(self) -> Place | None:
        """Where the cursor is at first. None is in the best part."""
        return None

    @property
    def steep(self) -> float:
        """The slope beyond which a slice is labelled by the second parameter."""
        across, up = (axis.high - axis.low for axis in self.axes)
        return 5 * up / across

    @property
    def slow(self) -> bool:
        """Whether one run takes so long that the map should not wait for it."""
        return False

    @property
    def axes(self) -> tuple[Axis, ...]:
        return self.partition.axes

    @property
    def is_plane(self) -> bool:
        return len(self.axes) == 2

    @cached_property
    def map(self) -> RegionMap:
        return RegionMap.of(self.partition)

    @cached_property
    def region_of(self) -> dict[Outcome, int]:
        return {region.outcome: index for index, region in enumerate(self.partition.regions)}

    def values(self, name: str, partition: Partition[Outcome]) -> list[float]:
        return [self.measures(outcome)[name] for outcome in partition.outcomes]

    def clamp(self, point: Sequence[float]) -> Place:
        """The nearest place within the ranges."""
        x, *y = clamped(self.axes, tuple(point[: len(self.axes)]))
        return x, y[0] if y else 0.0


SpaceScene = Scene[Any, Any, Space[Any, Any]]
