"""Every instance's utility as a function of the parameters, and exact optima over any subset of files."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Generic, TypeVar

import numpy as np

from engine.arrays import Floats, Ints
from engine.partition.family import Axis, Family, Partition, Point
from engine.partition.geometry import TOLERANCE, Cells, area, distances, from_unit, inner_point, to_unit
from engine.partition.overlay import Overlay, Surface
from engine.partition.raster import rasterise
from engine.partition.sampling import Remember, no_cache, partition_or_sample
from engine.partition.steps import Steps, finite_end, weighted_sum
from engine.work import INLINE, Work

Instance = TypeVar("Instance")

_CENTRES_TRIED = 24
_GROWTH_BETWEEN_OFFERS = 1.15


@dataclass(frozen=True, eq=False)
class DualFunction(Generic[Instance]):
    """One instance's dual function: its utility as the parameters vary."""

    instance: Instance
    file: int
    position: int
    """Among the instances of its file."""
    function: Steps | Surface
    piece_count: int
    exact: bool


@dataclass(frozen=True, eq=False)
class BestPiece:
    """The greatest mean utility on any piece with length or area, and where it is reached."""

    value: float
    centre: Point
    """A point deep inside."""
    reach: Point
    """The half-axes of an ellipse about the centre, or half the length of an interval, that lies inside."""
    ranges: tuple[tuple[float, float], ...] = ()
    """With one axis, all the ranges that tie for the best. The first is the widest, and holds the centre."""
    cells: tuple[Floats, ...] = ()
    """With two axes, convex polygons that make up all the area that ties for the best."""


@dataclass(frozen=True, eq=False)
class Survey(Generic[Instance]):
    """The dual functions of the instances of some files.

    A file's utility is the mean over its instances, and a mean over files weights them equally. Methods
    take the indices of the files meant, which must be among `scored`. A file given twice counts twice.
    """

    family: Family[Instance, Any]
    file_count: int
    duals: tuple[DualFunction[Instance], ...]
    undefined: tuple[tuple[int, int], ...]
    """The (file, position) of each instance left out because its utility is undefined."""
    finished: bool = True

    @cached_property
    def scored(self) -> tuple[int, ...]:
        """The files that have an instance with a utility."""
        return tuple(sorted({dual.file for dual in self.duals}))

    @property
    def exact(self) -> bool:
        return all(dual.exact for dual in self.duals)

    @cached_property
    def scale(self) -> float:
        """The size of the largest utility, against which rounding is judged."""
        return max(float(np.abs(dual.function.values).max()) for dual in self.duals)

    @cached_property
    def steps(self) -> list[Steps]:
        return [dual.function for dual in self.duals if isinstance(dual.function, Steps)]

    @cached_property
    def overlay(self) -> Overlay:
        return Overlay([dual.function for dual in self.duals if isinstance(dual.function, Surface)])

    @cached_property
    def _files(self) -> Ints:
        return np.array([dual.file for dual in self.duals], np.int64)

    def weights(self, files: Sequence[int]) -> Floats:
        """Each dual's part in the mean over these files."""
        shares = np.bincount(files, minlength=self.file_count) / len(files)
        return shares[self._files] / np.bincount(self._files)[self._files]

    def by_file(self, utilities: Floats) -> Floats:
        """From one utility a dual to one a file, which is NaN for a file that is not scored."""
        with np.errstate(invalid="ignore"):
            return np.bincount(self._files, utilities, self.file_count) / np.bincount(
                self._files, minlength=self.file_count
            )

    def utilities(self, point: Point) -> Floats:
        """Each file's utility, read from the pieces. On a boundary it is that of a piece beside it."""
        if self.steps:
            return self.by_file(np.array([steps.values[steps.interval_at(point[0])] for steps in self.steps]))
        return self.by_file(self.overlay.at(point)[0])

    def measure(self, point: Point, work: Work = INLINE) -> Floats:
        """Each dual's utility, from running the algorithm. This is right on a boundary too."""
        if point not in self._measured:
            self._measured[point] = np.array(work.map(partial(self._run, point), self.duals), np.float64)
        return self._measured[point]

    def score(self, point: Point, files: Sequence[int], work: Work = INLINE) -> Floats:
        """These files' utilities, with the algorithm run only where the pieces do not settle them."""
        values = np.zeros(len(self.duals))
        read, depths = (values, values) if self.steps else self.overlay.at(point)
        for index in np.flatnonzero(self.weights(files)).tolist():
            dual = self.duals[index]
            if isinstance(steps := dual.function, Steps):
                value, settled = steps.values[steps.interval_at(point[0])], not steps.on_break(point[0])
            else:
                value, settled = read[index], depths[index] > TOLERANCE
            values[index] = value if settled and dual.exact else self._run(point, dual, work)
        return self.by_file(values)[list(files)]

    @cached_property
    def _measured(self) -> dict[Point, Floats]:
        return {}

    def _run(self, point: Point, dual: DualFunction[Instance], work: Work) -> float | None:
        return self.family.utility(dual.instance, self.family.run(dual.instance, point, work))

    def on_boundary(self, point: Point, files: Sequence[int]) -> bool:
        """Whether the point lies on a boundary that an exact partition of one of these files has."""
        meant = np.flatnonzero(self.weights(files) * [dual.exact for dual in self.duals])
        if self.steps:
            return any(self.steps[index].on_break(point[0]) for index in meant)
        return bool((self.overlay.at(point)[1][meant] <= TOLERANCE).any())

    def curve(self, files: Sequence[int]) -> Steps:
        """The mean utility along the one axis."""
        weights = self.weights(files)
        return weighted_sum([self.steps[index] for index in np.flatnonzero(weights)], weights[weights > 0])

    def image(
        self,
        files: Sequence[int],
        shape: tuple[int, int],
        window: Sequence[Axis] | None = None,
        work: Work = INLINE,
    ) -> Floats:
        """The mean utility at each pixel of the plane, or of a window on it. Row 0 is the lowest."""
        cells = self.overlay.cells
        return rasterise(cells, self.overlay.values * self.weights(files)[cells.owners], shape, window, work)

    def best(self, files: Sequence[int], work: Work = INLINE) -> BestPiece:
        """Exact empirical risk minimisation on these files. It runs the algorithm nowhere."""
        if self.steps:
            value, ranges = self.curve(files).highest(self.scale)
            ranges.sort(key=lambda ends: ends[0] - ends[1])
            low, high = ranges[0][0], finite_end(*ranges[0])
            return BestPiece(value, ((low + high) / 2,), ((high - low) / 2,), ranges=tuple(ranges))
        value, cells = self.overlay.highest(self.weights(files), self.scale, work)
        return BestPiece(value, *_deep_inside(cells, self.family.axes), cells=tuple(cells))


def _deep_inside(cells: list[Floats], axes: tuple[Axis, ...]) -> tuple[Point, Point]:
    """Of the middles of the largest cells, the farthest from the border of their union, and how far it is."""
    border = to_unit(Cells.of(axes, [cells]).outlines()[0], axes)
    largest = sorted(cells, key=area, reverse=True)[:_CENTRES_TRIED]
    middles = [to_unit(inner_point(cell), axes) for cell in largest]
    depths = [float(distances(middle, border).min()) if len(border) else 0.0 for middle in middles]
    centre = from_unit(middles[int(np.argmax(depths))], axes)
    return tuple(centre.tolist()), tuple(max(depths) * (axis.high - axis.low) for axis in axes)


def dual_function(
    family: Family[Instance, Any], instance: Instance, partition: Partition[Any]
) -> Steps | Surface | None:
    """The utility on each part of a finished partition, or None if it is undefined on any."""
    values = []
    for outcome in partition.outcomes:
        value = family.utility(instance, outcome)
        if value is None:
            return None
        values.append(value)
    if partition.pieces:
        return Steps.of(partition.pieces, values)
    cells = Cells.of_regions(partition)
    return Surface(cells, np.array(values, np.float64)[cells.owners])


def survey(
    family: Family[Instance, Any],
    files: Sequence[Sequence[Instance]],
    work: Work = INLINE,
    cache: Remember = no_cache,
) -> Survey[Instance]:
    """Partition a Family's instances in parallel, offering the survey so far as they finish.

    `files` holds a list of instances for each file, and `cache` keeps partitions from call to call.

    >>> from engine.instances import Graph
    >>> from engine.mwis import GreedyFamily
    >>> star = Graph.from_edges([3, 2, 2], [(0, 1), (0, 2)])
    >>> survey(GreedyFamily(measure="weight"), [[star]]).curve([0]).values.tolist()
    [3.0, 4.0]
    """
    # Files take turns, so that an early result already speaks for many of them.
    places = sorted(
        ((file, position) for file, instances in enumerate(files) for position in range(len(instances))),
        key=lambda place: place[::-1],
    )

    def explore(place: tuple[int, int], inner: Work) -> DualFunction[Instance] | None:
        instance = files[place[0]][place[1]]
        partition = partition_or_sample(family, instance, inner, cache)
        function = dual_function(family, instance, partition)
        count = len(partition.pieces) + len(partition.regions)
        return DualFunction(instance, *place, function, count, partition.exact) if function else None

    found: dict[tuple[int, int], DualFunction[Instance] | None] = {}

    def so_far() -> Survey[Instance]:
        duals = tuple(dual for place in sorted(found) if (dual := found[place]))
        undefined = tuple(place for place in sorted(found) if not found[place])
        return Survey(family, len(files), duals, undefined, len(found) == len(places))

    work.report(None, f"Partitioning instances: 0 of {len(places)}")
    due = 0.0
    for index, dual in work.as_finished(explore, places, "Partitioning instances"):
        found[places[index]] = dual
        # Drawing a survey takes time in proportion to its size, so offers thin out as it grows.
        if len(found) >= due:
            due = len(found) * _GROWTH_BETWEEN_OFFERS
            work.partial(so_far)
    return so_far()
