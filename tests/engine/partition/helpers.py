"""A Family whose every answer can be had by brute force: the utility is a table of a few lines' signs."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, pairwise, product

import numpy as np

from engine.partition.dataset import Dataset
from engine.partition.family import Family
from engine.partition.geometry import UNIT_SQUARE, area, clip
from engine.partition.pieces import Partition, Piece, Region
from engine.partition.slices import Slice
from engine.partition.space import Parameter, ParameterSpace, from_unit
from engine.partition.survey import survey
from engine.partition.tuning import tune

PLANE = (Parameter("x", 0, 4), Parameter("y", 0, 2))
LINE = (Parameter("x", 0, 4),)


def whole(family):
    """The slice on which every parameter varies."""
    return Slice.through(
        family.space, family.space.point({}, (0,) * len(family.space.names)), family.space.names
    )


def surveyed(family, files, **options):
    return survey(Dataset.as_given(family, files), whole(family), **options)


def tuned(family, files, test=(), **options):
    return tune(Dataset.as_given(family, files), whole(family), test, **options)


@dataclass(frozen=True)
class Formula(Family):
    """An instance is a function of the parameters that returns (decisions, utility)."""

    axes: tuple
    cost: bool = False

    space = property(lambda self: ParameterSpace(self.axes))
    defaults = property(lambda self: {"usual": self.space.point({})})
    minimize = property(lambda self: self.cost)

    def run(self, instance, point, work=None):
        return instance(*self.space.values(point).values())

    def utility(self, instance, outcome):
        return float(outcome[1])

    def decisions(self, outcome):
        return outcome[0]

    def content_key(self, instance):
        return repr(instance)


@dataclass(frozen=True)
class Table:
    lines: tuple
    """Rows (a, b, c) of whole numbers, so that instances often share boundaries."""
    utility: object
    """Of the signs of a·x + b·y − c, of which 0 is one."""


@dataclass(frozen=True)
class Signs(Family):
    axes: tuple = PLANE
    named: dict = field(default_factory=dict, hash=False)
    known: bool = True
    utility_name = "score"
    utility_range = 0, 1

    space = property(lambda self: ParameterSpace(self.axes))
    defaults = property(lambda self: self.named or {"usual": (1.0,) * len(self.axes)})

    def run(self, instance, point, work=None):
        x, y = (*point, 0)[:2]
        return tuple(int(np.sign(a * x + b * y - c)) for a, b, c in instance.lines)

    def has_utility(self, instance):
        return instance.utility is not None

    def utility(self, instance, outcome):
        return instance.utility(outcome)

    def boundary_count(self, instances, slice):
        return 2 * max(len(instance.lines) for instance in instances)

    def content_key(self, instance):
        signs = product((-1, 1), repeat=len(instance.lines))
        return repr((instance.lines, list(map(instance.utility, signs))))

    def cache_key(self, instance):
        return instance, self.known

    def boundaries(self, instance, slice, work=None):
        return np.array(instance.lines, float)

    def partition(self, instance, slice, work=None):
        if not self.known or slice.axes != self.axes:
            return "Unknown."
        if len(self.axes) == 2:
            cells = arrangement(instance.lines, self.axes)
            regions = (Region((cell,), self.run(instance, cell.mean(axis=0), work)) for cell in cells)
            return Partition(slice, regions=tuple(regions))
        pieces = []
        for low, high in pairwise(breaks([instance], self.axes)):
            inside = low + 1 if high == np.inf else (low + high) / 2
            pieces.append(Piece(float(low), float(low), self.run(instance, (low,), work)))
            pieces.append(Piece(float(low), float(high), self.run(instance, (inside,), work)))
        if high < np.inf:
            pieces.append(Piece(high, high, self.run(instance, (high,), work)))
        return Partition(slice, pieces=tuple(pieces))


def box(axes):
    return from_unit(UNIT_SQUARE, axes)


def arrangement(lines, axes=PLANE):
    cells = [box(axes)]
    for line in lines:
        halves = [clip(cell, np.multiply(line, side)) for cell in cells for side in (1, -1)]
        cells = [half for half in halves if len(half) > 2 and area(half) > 1e-12]
    return cells


def breaks(instances, axes):
    [axis] = axes
    roots = {Fraction(c, a) for instance in instances for a, _, c in instance.lines}
    return [Fraction(axis.low), *sorted(root for root in roots if axis.low < root < axis.high), axis.high]


def witnesses(instances, axes):
    """A point in every cell that has length or area, in exact arithmetic and without the code under test."""

    def between(places, axis):
        ends = [axis.low, *sorted(place for place in places if axis.low < place < axis.high), axis.high]
        return [
            Fraction(low) + 1 if high == np.inf else (Fraction(low) + high) / 2
            for low, high in pairwise(ends)
        ]

    lines = {line for instance in instances for line in instance.lines}
    if len(axes) == 1:
        return [(x,) for x in between({Fraction(c, a) for a, _, c in lines}, axes[0])]
    walled = [*lines, (0, 1, axes[1].low), (0, 1, axes[1].high)]
    crossings = {
        Fraction(c * e - f * b, a * e - d * b)
        for (a, b, c), (d, e, f) in combinations(walled, 2)
        if a * e != d * b
    }
    return [
        (x, y)
        for x in between(crossings, axes[0])
        for y in between({(c - a * x) / b for a, b, c in lines if b}, axes[1])
    ]


def tables(seed, count, axes=PLANE, lines=3, levels=4):
    random = np.random.default_rng(seed)

    def table():
        scores = random.integers(0, levels + 1, (3,) * lines) / levels
        slopes = [
            (
                int(random.integers(1, 4)),
                int(random.integers(-2, 3)) * (len(axes) - 1),
                int(random.integers(0, 8)),
            )
            for _ in range(lines)
        ]
        return Table(tuple(slopes), lambda signs: float(scores[signs]))

    return [table() for _ in range(count)]


def by_file(family, files, point):
    return [np.mean([family.utility(each, family.run(each, point, None)) for each in file]) for file in files]
