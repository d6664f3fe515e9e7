"""Sampling a plane: marching squares on a quadtree, with the crossings located by bisection.

All samples lie on one fine lattice. Where the labels change along a square's side, the place is found by
bisection, and chords join those crossings. A square that chords cannot divide, because regions meet or end
in it, is split in four. So boundaries come out smooth, and the runs are spent along them.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Generic, NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.partition.family import Instance, Outcome
from engine.partition.geometry import Corner
from engine.partition.pieces import Partition, Region
from engine.partition.samples import Samples, typical_span
from engine.partition.space import from_unit

_SIDE = 1024
"""The lattice has so many steps along each axis. All lengths here are in those steps."""
_FIRST_SQUARE, _LARGEST_SQUARE = 128, 32
_STAGES = ((16, 32), (8, 16), (4, 16), (4, 8), (2, 8), (1, 8), (1, 4))
"""The length to which crossings are bisected, and the smallest square, stage by stage."""
_OFFSET = np.array([0.0137, 0.0291])
"""Ties lie on round numbers and diagonals, so no sample does."""
_END_MARGIN = np.array([1.3e-8, 1.7e-8])
_MAX_BEND = 0.003
"""A varying utility is sampled until it strays from a plane by less than this share of its span."""
_UNKNOWN = -1


class Square(NamedTuple):
    x: int
    y: int
    size: int

    def at(self, position: float) -> Corner:
        """Return the point at this distance round the perimeter, anticlockwise from the bottom left."""
        side, along = divmod(position % (4 * self.size), self.size)
        back = self.size - along
        x, y = ((along, 0), (self.size, along), (back, self.size), (0, back))[int(side)]
        return self.x + x, self.y + y

    def arc(self, start: float, end: float) -> list[Corner]:
        """Return the path round the perimeter between two positions."""
        end += 4 * self.size * (end <= start)
        corners = (at for at in range(0, 8 * self.size, self.size) if start < at < end)
        return [self.at(position) for position in (start, *corners, end)]


Crossings = list[tuple[float, int]]
"""Positions on a square's perimeter where the label changes, in order, each with the label that follows."""
Patch = tuple[list[Corner], int]
"""A convex polygon with its label."""


class PlaneSamples(Generic[Instance, Outcome]):
    """The lattice's labels and utilities, indexed [x, y], and the squares that tile it."""

    def __init__(self, samples: Samples[Instance, Outcome]) -> None:
        self.samples = samples
        self.labels = np.full((_SIDE + 1, _SIDE + 1), _UNKNOWN, np.int32)
        self.values = np.zeros(self.labels.shape)
        self.known = np.empty((0, 2), np.int64)
        self.squares: list[Square] = []

    def start(self) -> None:
        starts = range(0, _SIDE, _FIRST_SQUARE)
        self.squares = [Square(x, y, _FIRST_SQUARE) for y in starts for x in starts]
        self._run(_corners(self.squares), np.inf)

    def refine(self, run_budget: int) -> Iterator[None]:
        """Go through the stages for as long as the budget allows. It yields after each step."""
        while self.squares[0].size > _LARGEST_SQUARE and self._split(self.squares, 0.8 * run_budget):
            yield
        for gap, smallest in _STAGES:
            while True:
                if not self._bisect(gap, run_budget):
                    return
                unresolved = [each for each in self._unresolved(run_budget) if each.size > smallest]
                if not unresolved:
                    break
                if not self._split(unresolved, run_budget):
                    return
            yield

    def partition(self) -> Partition[Outcome]:
        """Return a region for each label."""
        crossings = self._crossings()
        polygons: dict[int, list[list[Corner]]] = defaultdict(list)
        planes: dict[int, list[Floats]] = defaultdict(list)
        row: list[Corner] = []
        for square in sorted(self.squares, key=lambda each: (each.size, each.y, each.x)):
            if square in crossings:
                patches = _chord_patches(square, crossings[square]) or _fan(square, crossings[square])
            else:
                label, outline = int(self.labels[square.x, square.y]), square.arc(0, 0)[:4]
                extends = polygons[label][-1:] == [row] and row[1:3] == [outline[0], outline[3]]
                if extends and label not in self.samples.varying:
                    row[1:3] = outline[1:3]
                    continue
                patches = [(row := outline, label)]
            for polygon, label in patches:
                polygons[label].append(polygon)
                if label in self.samples.varying:
                    planes[label].append(self._fit_plane(square, label))
        axes, regions = self.samples.slice.axes, []
        for label, own in sorted(polygons.items()):
            corners = from_unit(np.array([corner for each in own for corner in each]) / _SIDE, axes)
            cells = np.split(corners, np.cumsum(list(map(len, own[:-1])), dtype=np.int64))
            fits = np.array(planes[label]) if label in planes else None
            regions.append(Region(tuple(cells), self.samples.outcomes[label], planes=fits))
        return Partition(self.samples.slice, regions=tuple(regions))

    def _run(self, points: Ints, run_budget: float) -> bool:
        """Run those lattice points that are new, and return True, unless that would exceed the budget."""
        points = np.unique(points[self.labels[tuple(points.T)] == _UNKNOWN], axis=0)
        if self.samples.run_count + len(points) > run_budget:
            return False
        shares = np.clip((points + _OFFSET) / _SIDE, _END_MARGIN, 1 - _END_MARGIN)
        self.labels[tuple(points.T)], self.values[tuple(points.T)] = self.samples.run(shares)
        self.known = np.concatenate([self.known, points])
        return True

    def _split(self, squares: list[Square], run_budget: float) -> bool:
        """Replace each square by its quarters, unless that would exceed the budget."""
        quarters = [
            Square(x + right, y + up, size // 2)
            for x, y, size in squares
            for up in (0, size // 2)
            for right in (0, size // 2)
        ]
        if affordable := self._run(_corners(quarters), run_budget):
            self.squares = sorted({*self.squares} - {*squares}) + quarters
        return affordable

    def _bisect(self, longest: int, run_budget: float) -> bool:
        """Locate every crossing to within a length, unless that would exceed the budget."""
        owners = self._owners()
        while True:
            starts, ends = np.concatenate([self._changes(axis, owners) for axis in (0, 1)], axis=1)
            long = (ends - starts).sum(axis=1) > longest
            if not long.any():
                return True
            if not self._run((starts[long] + ends[long]) // 2, run_budget):
                return False

    def _owners(self) -> Ints:
        """Return the index of the square over each lattice cell, at [x + 1, y + 1], with −1 all round."""
        owners = np.full((_SIDE + 2, _SIDE + 2), -1, np.int32)
        for index, (x, y, size) in enumerate(self.squares):
            owners[x + 1 : x + size + 1, y + 1 : y + size + 1] = index
        return owners  # type: ignore[return-value]

    def _changes(self, axis: int, owners: Ints) -> Ints:
        """Return the neighbouring samples along an axis that differ and share a side: [end, pair, axis]."""
        points = self.known[np.lexsort((self.known[:, axis], self.known[:, 1 - axis]))]
        starts, ends, labels = points[:-1], points[1:], self.labels[tuple(points.T)]
        before, after = _beside(starts, axis, owners)
        wanted = (starts[:, 1 - axis] == ends[:, 1 - axis]) & (labels[:-1] != labels[1:]) & (before != after)
        return np.stack([starts[wanted], ends[wanted]])

    def _crossings(self) -> dict[Square, Crossings]:
        """Return the crossings of each square that has any."""
        owners, found = self._owners(), defaultdict(list)
        for axis in 0, 1:
            starts, ends = self._changes(axis, owners)
            middles = ((starts + ends)[:, axis] / 2).tolist()
            labels = [self.labels[tuple(points.T)].tolist() for points in (starts, ends)]
            for is_after, indices in enumerate(_beside(starts, axis, owners)):
                # The perimeter runs forwards along the bottom and the right, and backwards along the rest.
                side = ((2, 0), (1, 3))[axis][is_after]
                for index, middle, label in zip(indices.tolist(), middles, labels[side < 2], strict=True):
                    if index >= 0:
                        square = self.squares[index]
                        along = middle - square[axis]
                        position = side * square.size + (along if side < 2 else square.size - along)
                        found[square].append((position, label))
        return {square: sorted(own) for square, own in found.items()}

    def _unresolved(self, run_budget: float) -> list[Square]:
        """Return the squares that chords cannot divide, and those on which a varying utility bends."""
        crossings = self._crossings()
        unresolved = [square for square, own in crossings.items() if not _chord_patches(square, own)]
        smooth = [
            square
            for square in self.squares
            if square not in crossings and self.labels[square.x, square.y] in self.samples.varying
        ]
        centres = np.array([(x + size // 2, y + size // 2) for x, y, size in smooth], np.int64).reshape(-1, 2)
        if not smooth or not self._run(centres, run_budget):
            return unresolved
        corners = self.values[tuple(_corners(smooth).T)].reshape(-1, 4)
        bend = np.abs(self.values[tuple(centres.T)] - corners.mean(axis=1))
        twist = np.abs(corners @ (1, -1, -1, 1)) / 4
        limit = _MAX_BEND * typical_span(self.values[tuple(self.known.T)])
        return unresolved + [each for each, bent in zip(smooth, bend + twist > limit, strict=True) if bent]

    def _fit_plane(self, square: Square, label: int) -> Floats:
        """Fit a plane in unit coordinates to the samples with this label in the square, or else near it."""
        for margin in 0, square.size:
            left, bottom = max(square.x - margin, 0), max(square.y - margin, 0)
            window = np.s_[
                left : square.x + square.size + margin + 1, bottom : square.y + square.size + margin + 1
            ]
            x, y = np.nonzero(self.labels[window] == label)
            if np.ptp(x) and np.ptp(y) and len(x) > 2:
                break
        points, values = (
            (np.column_stack([x + left, y + bottom]) + _OFFSET) / _SIDE,
            self.values[window][x, y],
        )
        slopes = np.linalg.lstsq(points - points.mean(axis=0), values - values.mean(), rcond=1e-6)[0]
        return np.array([values.mean() - slopes @ points.mean(axis=0), *slopes])


def _corners(squares: list[Square]) -> Ints:
    """Return the four corners of each square in turn."""
    table = np.array(squares, np.int64)
    return np.reshape(table[:, None, :2] + table[:, None, 2:] * [(0, 0), (1, 0), (0, 1), (1, 1)], (-1, 2))


def _beside(starts: Ints, axis: int, owners: Ints) -> tuple[Ints, Ints]:
    """Return the squares on the lower and on the higher side of a step along an axis from each point."""
    x, y = starts.T
    return owners[x + 1 - axis, y + axis], owners[x + 1, y + 1]


def _chord_patches(square: Square, crossings: Crossings) -> list[Patch]:
    """Divide a square by chords that do not cross. Return nothing if there is no one way to do it."""
    ends = [position for position, _ in crossings[1:] + crossings[:1]]
    arcs = [(square.arc(start, end), label) for (start, label), end in zip(crossings, ends, strict=True)]
    patches = []
    while len(arcs) > 2:
        # Cut off an arc whose label occurs once, between two arcs of one label, which then join.
        labels = [label for _, label in arcs]
        ears = (at for at in range(len(arcs)) if labels[at - 1] == labels[(at + 1) % len(arcs)])
        ear = next((at for at in ears if labels.count(labels[at]) == 1), None)
        if ear is None:
            return []
        before, cut, after, *arcs = arcs[ear - 1 :] + arcs[: ear - 1]
        patches.append(cut)
        arcs.append((before[0] + after[0], before[1]))
    patches += arcs
    # A chord along a side belongs to a region that ends inside the square.
    return patches if all(len(polygon) > 2 for polygon, _ in patches) else []


def _fan(square: Square, crossings: Crossings) -> list[Patch]:
    """Divide a square into triangles round a point near its crossings, where the regions may meet."""
    half = square.size / 2
    near = [square.at(position) for position, _ in crossings] + [(square.x + half, square.y + half)]
    x, y = (sum(column) / len(near) for column in zip(*near, strict=True))
    ends = [position for position, _ in crossings[1:] + crossings[:1]]
    return [
        ([(x, y), *path[at : at + 2]], label)
        for (start, label), end in zip(crossings, ends, strict=True)
        for path in [square.arc(start, end)]
        for at in range(len(path) - 1)
    ]
