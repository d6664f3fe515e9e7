"""One instance's partition of a slice, and what an algorithm's study must say about it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar, Generic

import numpy as np

from ddad_gui.figure.marks import Mark
from ddad_gui.studies.explorer.line_plot import LinePlot
from ddad_gui.studies.explorer.region_map import RegionMap
from ddad_gui.studies.explorer.wording import range_text
from ddad_gui.studies.study import AnyScene, Scene
from engine.arrays import Floats
from engine.errors import AlgorithmError, InputError
from engine.partition.family import Family, Instance, Outcome, defaults_on
from engine.partition.function import PiecewiseFunction
from engine.partition.pieces import Partition, Piece
from engine.partition.slices import Slice
from engine.partition.space import Parameter, Point
from engine.words import capital, number
from engine.work import Work

_POINTS_TRIED = 6


@dataclass(frozen=True, eq=False)
class LineView:
    """The pieces along a line, which is the whole explored slice or a line across its plane."""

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
    """The result of a study whose view has the fields `boundaries`, `cursor`, `slice` and `along`.

    A part is a piece of a line or a region of a plane, and is given by its index in the partition.
    """

    FIGURE_WIDTH: ClassVar[int] = 680
    """The pixels that its figure has in a small window, which decide what labels fit."""

    family: Family[Instance, Outcome]
    instance: Instance
    slice: Slice
    """The line or plane. The cursor and the defaults are given in its coordinates."""
    partition: Partition[Outcome]
    """It has no axes where the user asked for one point only."""
    at_defaults: Mapping[str, Outcome]
    """The outcomes at the well-known settings, from running the algorithm there."""
    notices: Sequence[str]
    caption: str
    """One line that says what was run, and where any parameters off the slice stand."""

    def fact_name(self, measure: str) -> str:
        """Return what the inspector calls a measure."""
        return capital(measure)

    @abstractmethod
    def measures(self, outcome: Outcome) -> dict[str, float]:
        """Return an outcome's numbers, by name."""

    @abstractmethod
    def finding(self, partition: Partition[Outcome]) -> str:
        """Return the size and the main result of its partition, or of a line's, without a full stop."""

    @abstractmethod
    def outcome_label(self, outcome: Outcome) -> Sequence[str]:
        """Return an outcome as a few short lines to write on its part, or none if it is too long."""

    def value_label(self, value: float, named: bool) -> str:
        """Return a value to write on its region, with the measure's name if it is to be `named`."""
        return f"{self.measure} {number(value)}" if named else number(value)

    @property
    def headline(self) -> str:
        return f"{capital(self.finding(self.partition))}."

    @property
    def measure(self) -> str:
        """The name of the measure that gives heights and colours."""
        return self.family.utility_name

    @property
    def slow(self) -> bool:
        """Whether one run takes so long that a figure should not wait for it."""
        return False

    def start(self, figure: str) -> Point:
        """Return where the cursor is in a figure until the user moves it."""
        return self.best_coordinates

    def saved_cursor(self, coordinates: Point) -> tuple[Any, ...]:
        """Return coordinates in the form that the view's `cursor` holds, which `Parameter.parse` reads."""
        return coordinates

    def default_line(self) -> tuple[Point, Point] | LineView:
        """Return the line across the plane until the user draws one: level, through the cursor's start."""
        across, level = self.axes[0], self.start("slice")[1]
        return self.slice.clamp((across.low, level)), self.slice.clamp((across.high, level))

    def outcome_at(self, scene: AnyScene, point: Point) -> Outcome:
        """Run the algorithm at a point of the whole space. On a boundary it can differ from both sides."""
        return self.family.run(self.instance, point, scene.work)

    def boundary_functions(self, work: Work) -> Floats | None:
        """Return the half-planes of the instance's boundary functions, or None if they are unknown."""
        return self.family.boundaries(self.instance, self.slice, work)

    def piece_text(self, axis: Parameter, piece: Piece[Outcome]) -> str:
        return range_text(axis, piece.low, piece.high)

    def reference_layers(self, shown: tuple[float, float]) -> dict[str, Mark]:
        """Return layers to go under the pieces, such as an optimum."""
        return {}

    @property
    def axes(self) -> tuple[Parameter, ...]:
        return self.partition.axes

    @property
    def is_plane(self) -> bool:
        return len(self.axes) == 2

    @property
    def shows_utility(self) -> bool:
        """Whether the shown measure is the utility, so that some part is the best."""
        return self.measure == self.family.utility_name

    @cached_property
    def defaults(self) -> dict[str, Point]:
        """The coordinates of the well-known settings that lie on the slice."""
        return defaults_on(self.family, self.slice)

    def value(self, outcome: Outcome) -> float:
        """Return the shown measure of an outcome."""
        return self.measures(outcome)[self.measure]

    def line_plot(self, partition: Partition[Outcome]) -> LinePlot:
        """Return the plot of the shown measure on the partition of some line."""
        return LinePlot.of(partition, list(map(self.value, partition.outcomes)), self.family.sign)

    @cached_property
    def line(self) -> LineView:
        """The whole slice, if it is a line."""
        return LineView(self.slice, self.line_plot(self.partition))

    @cached_property
    def map(self) -> RegionMap:
        """The whole slice, if it is a plane."""
        return RegionMap.of(self.partition, list(map(self.value, self.partition.outcomes)))

    @property
    def function(self) -> PiecewiseFunction:
        """The shown measure on the slice."""
        return self.map.function if self.is_plane else self.line.plot.function

    @cached_property
    def values(self) -> Floats:
        """The shown measure on each part, or its best where it varies."""
        return self.function.part_optima(self.family.sign)

    @cached_property
    def best_part(self) -> int:
        """The part with the best value, and of several the largest."""
        if not self.is_plane:
            return self.line.plot.best
        return int(np.lexsort((self.map.area_shares, self.family.sign * self.values))[-1])

    @cached_property
    def best_coordinates(self) -> Point:
        """A point with few digits in the best part. Ties lie at round numbers, so a run must confirm it."""
        points = list(islice(self._points_inside(self.best_part), _POINTS_TRIED))
        for point in points if self.partition.finished and not self.slow else ():
            with suppress(AlgorithmError):
                value = self.value(self.family.run(self.instance, self.slice.point_at(point)))
                if np.isclose(value, self.function([point])[0], rtol=1e-6, atol=0):
                    return point
        return points[0]

    def inside(self, part: int) -> Point:
        """Return coordinates with few digits inside a part, and near its best if its value varies."""
        return next(self._points_inside(part))

    def _points_inside(self, part: int) -> Iterator[Point]:
        if self.is_plane:
            return self.map.points_inside(part, self.family.sign)
        return ((x,) for x in self.line.plot.positions_inside(part))

    def value_at(self, values: Mapping[str, Any]) -> float:
        """Read the value from the map, given the axes' values by name. Others must be as on the slice."""
        if missing := [name for name in self.slice.names if name not in values]:
            raise InputError(f"The map needs a value for {' and '.join(missing)}.")
        point = self.slice.space.point(values, self.slice.point_at([0] * len(self.axes)))
        coordinates = self.slice.coordinates(point)
        if not self.slice.passes_through(point) or coordinates != self.slice.clamp(coordinates):
            raise InputError("That point is not on the map. Partition again, with another range or `fix`.")
        return float(self.function([coordinates])[0])


ExplorerScene = Scene[Any, Any, Exploration[Any, Any]]
