"""Counting, shattering and learning curves, against runs of the algorithms themselves."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pytest

from engine.bounds import classes, curve, stars
from engine.bounds.counting import stack, structure_of
from engine.bounds.shattering import shatter
from engine.errors import InputError
from engine.mwis import GreedyFamily
from engine.partition.family import Axis, Partition, Piece, Region
from engine.partition.geometry import area, box, clip
from engine.partition.survey import survey
from engine.work import INLINE
from tests.engine.matching.helpers import series_of


class Toy:
    """The part of a Family in which the outcome is the utility."""

    utility_name = "score"

    def utility(self, instance, outcome):
        return outcome

    def partition_key(self, instance):
        return instance


class Staircases(Toy):
    """An instance lists its utilities on equal steps of [0, 1]. A step holds its left end."""

    axes = (Axis("x", 0, 1),)

    def run(self, instance, point, work):
        return instance[min(int(point[0] * len(instance)), len(instance) - 1)]

    def boundary_count(self, instances):
        return max(map(len, instances)) - 1

    def partition(self, instance, work):
        steps = len(instance)
        pieces = (Piece(at / steps, (at + 1) / steps, value) for at, value in enumerate(instance))
        return Partition(self.axes, tuple(pieces))


@dataclass
class Lying(Staircases):
    """Its partitions are wrong about one part of the range."""

    lie: tuple

    def run(self, instance, point, work):
        return 0.0 if self.lie[0] <= point[0] <= self.lie[1] else super().run(instance, point, work)


class HalfPlanes(Toy):
    axes = (Axis("x", -1, 1), Axis("y", -1, 1))

    def run(self, instance, point, work):
        return float(np.dot(instance[:2], point) >= instance[2])

    def boundary_count(self, instances):
        return 1

    def partition(self, instance, work):
        sides = [(clip(box(self.axes), sign * np.array(instance)), float(sign > 0)) for sign in (1, -1)]
        return Partition(
            self.axes, regions=tuple(Region((cell,), value) for cell, value in sides if area(cell))
        )


LINES = [(1, 0, 0.1), (0, 1, 0.1), (1, 1, -0.2), (1, -1, 0.35)]


def surveyed(family, instances):
    return survey(family, [[each] for each in instances])


def staircases(seed, count, steps=16):
    return [tuple(row) for row in np.random.default_rng(seed).random((count, steps)).round(1).tolist()]


def assert_shatters(family, instances, shattered):
    """By fresh runs, which use nothing but the thresholds and the witnesses."""
    chosen = [instances[file] for file in shattered.files]
    seen = [
        "".join(
            str(int(family.utility(each, family.run(each, point, INLINE)) > level))
            for each, level in zip(chosen, shattered.thresholds, strict=True)
        )
        for point in shattered.witnesses
    ]
    assert seen == [f"{code:0{len(chosen)}b}" for code in range(2 ** len(chosen))]


@pytest.mark.parametrize("seed", range(4))
def test_counts_along_a_line(seed):
    instances, levels = staircases(seed, 2, 4) + staircases(seed, 2, 8), [0.45, 0.25, 0.65, 0.55]
    stacked = stack(surveyed(Staircases(), instances), range(4))
    table = np.array(
        [[Staircases().run(each, (x,), None) for each in instances] for x in np.linspace(0, 1, 99)]
    )
    for size in range(1, 5):
        assert stacked.cell_counts[size - 1] == len(list(groupby(table[:, :size].tolist())))
        assert stacked.pattern_counts(levels)[size - 1] == len({tuple(row[:size]) for row in table > levels})


def test_lines_in_general_position_meet_sauers_bound():
    stacked = stack(surveyed(HalfPlanes(), LINES), range(4))
    assert stacked.cell_counts == stacked.pattern_counts(stacked.middle_thresholds) == [2, 4, 7, 11]
    assert np.exp(stacked.structure.log_cells(4)) == pytest.approx(11)


def test_a_file_of_several_instances_has_all_their_boundaries():
    assert structure_of(survey(HalfPlanes(), [LINES[:3], LINES[3:]])).boundaries.exact == 3


def test_half_planes_shatter_two_and_no_more():
    shattered = shatter(surveyed(HalfPlanes(), LINES))
    assert (len(shattered.files), shattered.largest) == (2, True)
    assert_shatters(HalfPlanes(), LINES, shattered)


def test_constant_functions_shatter_nothing():
    assert shatter(surveyed(Staircases(), [(0.5, 0.5), (0.2,)])).files == ()


@pytest.mark.parametrize("lie", [(0.0, 0.3), (0.1, 0.95)])
def test_a_run_overrules_a_wrong_partition(lie):
    instances = staircases(0, 12)
    shattered = shatter(surveyed(Lying(lie), instances))
    assert not shattered.largest
    assert_shatters(Lying(lie), instances, shattered)


@pytest.mark.parametrize("count", range(1, 8))
def test_the_stars_are_shattered(count):
    graphs, family = stars.shattered_graphs(count), GreedyFamily(measure="weight")
    vertices = max(graph.vertex_count for graph in graphs)
    assert vertices <= 7 * 2 ** (count - 2)
    assert stars.lower_bound(vertices) == count == stars.lower_bound(vertices - 1) + 1
    assert count <= classes.mwis(vertices, 3).pseudo_dimension()
    shattered = shatter(surveyed(family, graphs))
    assert len(shattered.files) == count
    assert np.ptp(shattered.utilities, axis=0) == pytest.approx(1)
    assert_shatters(family, graphs, shattered)


def test_the_curve_tunes_on_the_training_files_alone():
    table = np.random.default_rng(0).random((12, 16))
    found = curve.of_tuning(surveyed(Staircases(), [tuple(row) for row in table.tolist()]), repeats=3, seed=5)
    random = np.random.default_rng(5)
    for split in range(3):
        order = random.permutation(12)
        for row, size in enumerate(found.sizes):
            train, test = table[order[:size]], table[order[size:]]
            best = train.mean(axis=0).argmax()
            assert found.train[row, split] == pytest.approx(train[:, best].mean())
            assert found.test[row, split] == pytest.approx(test[:, best].mean())
            assert found.spreads[row][split].count == 16
    assert found.spreads_complete
    assert (found.gaps.max(axis=1) < found.measured(1, 0.05)).all()


def test_a_plane_gives_only_an_estimate():
    assert not curve.of_tuning(surveyed(HalfPlanes(), LINES), repeats=2).spreads_complete


def test_the_curve_of_duals_closes():
    targets = np.random.default_rng(0).normal(size=(200, 30))
    targets[::7, 0] = np.nan
    found = curve.of_duals(series_of(targets), repeats=4)
    assert (found.train[0] == 0).all()
    assert found.test[0].mean() == pytest.approx(30 * 2 / np.sqrt(np.pi), rel=0.1)
    assert found.test[-1].mean() == pytest.approx(30 * np.sqrt(2 / np.pi), rel=0.03)


def test_too_few_files_are_refused():
    with pytest.raises(InputError, match="at least 4"):
        curve.of_duals(series_of(np.zeros((3, 2))), repeats=2)
