"""A worst-case bound is claimed only where d_F, d_G and k are all known."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from engine.bounds.growth import KnownStructure
from engine.bounds.guarantee import for_mean
from engine.bounds.structure import known_structure
from engine.errors import InputError
from engine.instances import Graph
from engine.mwis import GreedyFamily
from engine.partition.dataset import Dataset
from engine.partition.pieces import Curve, Partition, Piece
from tests.engine.bounds.helpers import LINES, HalfPlanes, Staircases, Toy
from tests.engine.partition.helpers import surveyed, whole


@dataclass(frozen=True)
class Series(Toy):
    """An instance lists Chebyshev series on equal parts of [0, 1], all with one outcome."""

    boundaries: int | None

    def run(self, instance, point, work=None):
        return 0.0

    def boundary_count(self, instances, slice):
        return self.boundaries

    def partition(self, instance, slice, work=None):
        curve = Curve(np.linspace(0, 1, len(instance) + 1), np.array(instance, float))
        return Partition(slice, (Piece(0, 1, 0.0, curve=curve),))


class Sloping(HalfPlanes):
    def partition(self, instance, slice, work=None):
        flat = super().partition(instance, slice)
        regions = (replace(each, planes=np.array([[0, each.outcome, 1]])) for each in flat.regions)
        return replace(flat, regions=tuple(regions))


class Sampled(HalfPlanes):
    def partition(self, instance, slice, work=None):
        return replace(super().partition(instance, slice), exact=False)


class Undercounted(Staircases):
    def boundary_count(self, instances, slice):
        return 1


def known(family, *files):
    found = surveyed(family, files)
    return known_structure(found.data, found.slice, found)


@pytest.mark.parametrize(
    ("family", "instance", "expected"),
    [
        (Staircases(), (0.1, 0.5, 0.2), (0, 1, 2)),
        (HalfPlanes(), LINES[0], (0, 2, 1)),
        (Sloping(), LINES[0], (2, 2, 1)),
        (Sampled(), LINES[0], (0, None, 1)),
        (Series(0), ((1, 2, 0),), (1, 1, 0)),
        (Series(0), ((1, 1), (3, 1)), (1, 1, 0)),
        (Series(0), ((1, 1), (2, 0)), (None, 1, 0)),
        (Series(1), ((1, 1), (2, 0)), (1, 1, 1)),
        (Series(None), ((1, 1), (2, 0)), (1, 1, None)),
        (Series(5), ((1, 2, 1e-6),), (None, 1, 5)),
    ],
)
def test_each_number_is_known_only_where_the_partitions_show_it(family, instance, expected):
    found = known(family, [instance])
    assert found == KnownStructure(*expected)
    assert (found.complete is None) == (None in expected)


def test_a_file_of_several_instances_has_all_their_boundaries():
    assert known(HalfPlanes(), LINES[:3], LINES[3:]).boundaries == 3


def test_too_few_declared_boundaries_are_refused():
    with pytest.raises(InputError, match="BOUNDARIES"):
        known(Undercounted(), [tuple(range(9))])


def test_without_partitions_only_a_proven_structure_is_known():
    toy, greedy = HalfPlanes(), GreedyFamily(beta=(0, 1))
    assert known_structure(Dataset.of(toy, [LINES[:1]]), whole(toy), None) == KnownStructure(None, None, 1)
    path = Dataset.of(greedy, [[Graph.from_edges([1, 2, 3], [(0, 1), (1, 2)])]])
    assert known_structure(path, greedy.slice, None) == KnownStructure(0, 2, 3 * 4**2)


def test_counting_does_not_bound_linear_pieces():
    constant, linear = (known(family, LINES[:1]).complete for family in (HalfPlanes(), Sloping()))
    bounds = [for_mean(each, 1.0, [0.5] * 5000, []).bound for each in (constant, linear)]
    assert bounds == ["counting", "pseudo-dimension"]
