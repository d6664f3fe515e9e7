"""The part of a line or plane on which one execution stays the same.

A run starts with a convex part and a probe inside it. Each comparison is answered as at the probe, and cuts
away whatever lies on the other side of its boundary. What is cut away waits for another run.

Along a line the coordinate x is the parameter's value, and y is 0. In a plane, a log axis has the logarithm
as its coordinate, so that edges are straight as drawn.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import pairwise

from engine.partition.geometry import Corner, split
from engine.partition.space import Parameter

Part = tuple[Corner, ...]
"""The two ends of an interval, or the corners of a polygon in anticlockwise order."""

PRECISION = 1e-8
"""A boundary that rounding could move by a larger share of its axis is treated as a band of ties."""

_OFF_CENTRE = math.sqrt(2) / 3
"""Ties lie on round numbers, so no probe does."""
_ROUNDING = 1.5e-14
"""Coordinates that differ by a smaller share of their size are not told apart."""


class Domain:
    """The whole line or plane, in the coordinates of cells."""

    def __init__(self, axes: tuple[Parameter, ...]) -> None:
        self.axes, self.is_plane = axes, len(axes) == 2
        self.logarithmic = [self.is_plane and axis.kind == "log" for axis in axes]
        left, right = self.coordinate(0, axes[0].low), self.coordinate(0, axes[0].high)
        self.whole: Part = (left, 0.0), (right, 0.0)
        if self.is_plane:
            bottom, top = self.coordinate(1, axes[1].low), self.coordinate(1, axes[1].high)
            self.whole = (left, bottom), (right, bottom), (right, top), (left, top)
        self.reach = tuple(max(map(abs, values)) for values in zip(*self.whole, strict=True))
        """The largest size of each coordinate."""
        self.extent = extent(self.whole)
        self.least_tolerance = tolerance(axes[0], max(axes[0].low, 0))

    def coordinate(self, axis: int, value: float) -> float:
        return math.log(value) if self.logarithmic[axis] else float(value)

    def value(self, axis: int, coordinate: float) -> float:
        """Invert `coordinate`. The ends of the range come back exactly."""
        if not self.logarithmic[axis]:
            return coordinate
        ends = {math.log(end): end for end in (self.axes[axis].low, self.axes[axis].high)}
        return ends.get(coordinate) or math.exp(coordinate)

    def point(self, values: Sequence[float]) -> Corner:
        """Return the point at which the axes have these values."""
        return self.coordinate(0, values[0]), self.coordinate(1, values[1]) if self.is_plane else 0.0

    def values(self, point: Corner) -> tuple[float, ...]:
        """Return the values of the axes at a point."""
        return tuple(self.value(axis, point[axis]) for axis in range(len(self.axes)))

    def share(self, part: Part) -> float:
        """Return a part's share of the length or the area, as drawn."""
        if not self.is_plane and (axis := self.axes[0]).kind == "log":
            return math.log(part[1][0] / part[0][0]) / (math.log(axis.high) - math.log(axis.low))
        return size(part) / size(self.whole)

    def is_sliver(self, part: Part) -> bool:
        """Return whether a part is so thin that rounding may decide a plain run in it."""
        if not self.is_plane:
            return size(part) <= tolerance(self.axes[0], part[1][0])
        length = max(own / whole for own, whole in zip(extent(part), self.extent, strict=True))
        return self.share(part) <= PRECISION * length

    def cell(self, part: Part, probe: Corner | None = None) -> "Cell":
        return (Polygon if self.is_plane else Interval)(self, part, probe or middle(part))


def tolerance(axis: Parameter, value: float) -> float:
    """Return how far rounding may move a boundary near a value of an axis."""
    scale = abs(value) * math.log(axis.high / axis.low) if axis.kind == "log" else axis.high - axis.low
    return PRECISION * scale + _ROUNDING * abs(value)


def size(part: Part) -> float:
    """Return the length or the area."""
    x, y = part[0]
    if len(part) == 2:
        return part[1][0] - x
    return sum((a - x) * (d - y) - (b - y) * (c - x) for (a, b), (c, d) in pairwise(part[1:])) / 2


def extent(part: Part) -> Corner:
    """Return the width and the height."""
    across, up = zip(*part, strict=True)
    return max(across) - min(across), max(up) - min(up)


def middle(part: Part) -> Corner:
    """Return a point well inside, and off the round numbers."""
    x, y = part[0]
    if len(part) == 2:
        return x + _OFF_CENTRE * (part[1][0] - x), 0.0
    weights = [math.sqrt(30 + place) for place in range(len(part))]
    across = sum(weight * (corner[0] - x) for weight, corner in zip(weights, part, strict=True))
    up = sum(weight * (corner[1] - y) for weight, corner in zip(weights, part, strict=True))
    return x + across / sum(weights), y + up / sum(weights)


class Cell(ABC):
    """A convex part that shrinks around its probe (x, y) as a run makes comparisons."""

    def __init__(self, domain: Domain, part: Part, probe: Corner) -> None:
        self.domain, self.part, self._before_cuts = domain, part, part
        self.x, self.y = probe

    @abstractmethod
    def sign(
        self, c: float, a: float, b: float, error_c: float, error_a: float, error_b: float
    ) -> int | None:
        """Return the sign of c + a·x + b·y at the probe, and shrink to where it has that sign.

        It is None for a tie, where the error, error_c + error_a·|x| + error_b·|y|, could change the sign.
        """

    @abstractmethod
    def limit(self, axis: int, value: float, slack: float) -> None:
        """Shrink to the probe's side of a value of an axis, unless that cuts off no more than `slack`."""

    @abstractmethod
    def span(self, axis: int) -> tuple[float, float, float]:
        """Return an axis's lowest value on the cell, its value at the probe, and its highest."""

    @abstractmethod
    def take_unexplored(self, in_order: bool = True) -> list[Part]:
        """Return all that has been cut away since the last call.

        Cuts `in_order` follow the program's own decisions, so they divide no other execution's cell.
        Otherwise only those that bound this cell are made.
        """


class Interval(Cell):
    """A cell of a line. `on_cut` hears where each cut is made."""

    on_cut: Callable[[float], None] | None = None

    def sign(
        self, c: float, a: float, b: float, error_c: float, error_a: float, error_b: float
    ) -> int | None:
        (low, _), (high, _) = self.part
        at_low, at_high = c + a * low, c + a * high
        error_low, error_high = error_c + error_a * abs(low), error_c + error_a * abs(high)
        if at_low > error_low and at_high > error_high:
            return 1
        if at_low < -error_low and at_high < -error_high:
            return -1
        if abs(a) <= 2 * error_a:
            return None
        root = -c / a
        slack = (error_c + error_a * abs(root)) / abs(a)
        if slack <= self.domain.least_tolerance or slack <= tolerance(
            self.domain.axes[0], min(max(root, low), high)
        ):
            self.limit(0, root, slack)
        else:
            self.limit(0, root - 2 * slack, slack / 1000)
            self.limit(0, root + 2 * slack, slack / 1000)
            if abs(self.x - root) < 2 * slack:
                return None
        return 1 if (a > 0) == (root < self.x) else -1

    def limit(self, axis: int, value: float, slack: float) -> None:
        low, high = self.part
        if low[0] + slack < value < high[0] - slack:
            self.part = ((value, 0.0), high) if value < self.x else (low, (value, 0.0))
            if self.on_cut:
                self.on_cut(value)

    def span(self, axis: int) -> tuple[float, float, float]:
        return self.part[0][0], self.x, self.part[1][0]

    def take_unexplored(self, in_order: bool = True) -> list[Part]:
        if self.part is self._before_cuts:
            return []
        (low, high), (old_low, old_high), self._before_cuts = self.part, self._before_cuts, self.part
        return [part for part in ((high, old_high), (old_low, low)) if part[0] != part[1]]


class Polygon(Cell):
    """A cell of a plane."""

    def __init__(self, domain: Domain, part: Part, probe: Corner) -> None:
        super().__init__(domain, part, probe)
        self._cuts: list[tuple[tuple[float, float, float], float]] = []
        """Half-planes, each with the tolerance within which a corner lies on its edge."""

    def sign(
        self, c: float, a: float, b: float, error_c: float, error_a: float, error_b: float
    ) -> int | None:
        (reach_x, reach_y), value = self.domain.reach, c + a * self.x + b * self.y
        sign, error = 1, error_c + error_a * reach_x + error_b * reach_y
        if value < 0:
            sign, c, a, b = -1, -c, -a, -b
        for x, y in self.part:
            if c + a * x + b * y <= error:
                break
        else:
            return sign
        (width, height), rounding = self.domain.extent, _ROUNDING * (abs(a) * reach_x + abs(b) * reach_y)
        if error <= PRECISION * (abs(a) * width + abs(b) * height) + rounding:
            self._cut((a, b, -c), error + rounding)
            return sign
        if abs(value) > 2 * error:
            self._cut((a, b, 2 * error - c), error / 1000)
            return sign
        self._cut((a, b, -2 * error - c), error / 1000)
        self._cut((-a, -b, c - 2 * error), error / 1000)
        return None

    def limit(self, axis: int, value: float, slack: float) -> None:
        edge = self.domain.coordinate(axis, value)
        slack = self.domain.coordinate(axis, value + slack) - edge + _ROUNDING * self.domain.reach[axis]
        side = 1.0 if (self.x, self.y)[axis] > edge else -1.0
        self._cut((side * (1 - axis), side * axis, side * edge), slack)

    def span(self, axis: int) -> tuple[float, float, float]:
        ends, value = [corner[axis] for corner in self.part], self.domain.value
        return value(axis, min(ends)), value(axis, (self.x, self.y)[axis]), value(axis, max(ends))

    def take_unexplored(self, in_order: bool = True) -> list[Part]:
        corners, unexplored = self._before_cuts, []
        # Cuts that miss the cell come last, and then cut only where rounding hid that they bound it.
        for half_plane, slack in self._cuts if in_order else sorted(self._cuts, key=self._misses):
            inside, outside = split(corners, half_plane, slack)
            if inside and outside:
                corners = inside
                unexplored.append(outside)
        self.part, self._before_cuts, self._cuts = corners, corners, []
        return unexplored

    def _misses(self, cut: tuple[tuple[float, float, float], float]) -> bool:
        """Return whether a cut's edge is no side of the cell."""
        (a, b, c), slack = cut
        return sum(a * x + b * y - c <= 4 * slack for x, y in self.part) < 2

    def _cut(self, half_plane: tuple[float, float, float], slack: float) -> None:
        """Keep only what lies in a half-plane, unless that leaves all or nothing."""
        inside, outside = split(self.part, half_plane, slack)
        if inside and outside:
            self.part = inside
            self._cuts.append((half_plane, slack))
