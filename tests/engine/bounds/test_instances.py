"""Counting, shattering and learning curves, against runs of the algorithms themselves."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pytest

from engine.bounds import classes, curve, stars
from engine.bounds.counting import CellCounts
from engine.bounds.growth import Count, Structure
from engine.bounds.shattering import shatter
from engine.errors import InputError
from engine.mwis import GreedyFamily, greedy
from engine.partition.candidates import CandidateTable
from engine.partition.dataset import Dataset
from engine.partition.refinement import refine
from engine.partition.survey import survey
from engine.work import INLINE
from tests.engine.bounds.helpers import LINES, HalfPlanes, Staircases
from tests.engine.matching.helpers import series_of
from tests.engine.partition.helpers import whole


@dataclass(frozen=True)
class Lying(Staircases):
    """Its partitions are wrong about one part of the range."""

    lie: tuple

    def run(self, instance, point, work=None):
        return 0.0 if self.lie[0] <= point[0] <= self.lie[1] else super().run(instance, point, work)


def surveyed(family, instances, slice=None):
    return survey(Dataset.as_given(family, [[each] for each in instances]), slice or whole(family))


def counted(family, instances):
    return CellCounts(refine(surveyed(family, instances), range(len(instances))))


def staircases(seed, count, steps=16):
    return [tuple(row) for row in np.random.default_rng(seed).random((count, steps)).round(1).tolist()]


def assert_shatters(family, instances, shattered):
    """By fresh runs, which use nothing but the thresholds and the witnesses."""
    chosen = [instances[file] for file in shattered.files]
    seen = [
        "".join(
            str(
                int(
                    family.utility(each, family.run(each, (*point, 0.0)[: len(family.space.names)], INLINE))
                    > level
                )
            )
            for each, level in zip(chosen, shattered.thresholds, strict=True)
        )
        for point in shattered.witnesses
    ]
    assert seen == [f"{code:0{len(chosen)}b}" for code in range(2 ** len(chosen))]


@pytest.mark.parametrize("seed", range(4))
def test_counts_along_a_line(seed):
    instances, levels = staircases(seed, 2, 4) + staircases(seed, 2, 8), [0.45, 0.25, 0.65, 0.55]
    table = np.array([[Staircases().run(each, (x,)) for each in instances] for x in np.linspace(0, 1, 99)])
    for size in range(1, 5):
        counts = counted(Staircases(), instances[:size])
        assert counts.cell_count == len(list(groupby(table[:, :size].tolist())))
        assert counts.pattern_count(levels[:size]) == len({tuple(row[:size]) for row in table > levels})


@pytest.mark.parametrize(("size", "cells"), [(1, 2), (2, 4), (3, 7), (4, 11)])
def test_lines_in_general_position_meet_sauers_bound(size, cells):
    counts = counted(HalfPlanes(), LINES[:size])
    assert counts.cell_count == counts.pattern_count(counts.middle_thresholds) == cells
    assert Structure(0, 2, Count.of(1)).most_cells(size).exact == cells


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
    shattered = shatter(surveyed(family, graphs, family.slice))
    assert len(shattered.files) == count
    assert np.ptp(shattered.utilities, axis=0) == pytest.approx(1)
    assert_shatters(family, graphs, shattered)


def test_a_graph_steps_where_it_is_told_to():
    graph = stars.graph_with_steps([(0.3, 2), (1.2, -0.5), (1.7, 1), (2.5, -3)])
    weights = [greedy(graph, alpha).weight for alpha in (0.29, 0.31, 1.19, 1.21, 1.69, 1.705, 2.49, 2.51)]
    assert np.diff(weights) == pytest.approx([2, 0, -0.5, 0, 1, 0, -3])


@pytest.mark.parametrize("sign", [1, -1])
def test_the_curve_chooses_on_the_training_files_alone(sign):
    values = np.random.default_rng(0).random((12, 16))
    found = curve.of_table(CandidateTable(np.arange(16.0)[:, None], values, sign), range(12), splits=3)
    random, difficulty = np.random.default_rng(0), values.mean(axis=1) - values.mean()
    assert found.sizes[[0, -1]].tolist() == [1, 10]
    for split in range(3):
        order = random.permutation(12)
        for row, size in enumerate(found.sizes):
            train, test = order[:size], order[size:]
            chosen = values[:, (sign * values[train].mean(axis=0)).argmax()]
            assert found.gaps[row, split] == pytest.approx(abs(chosen[train].mean() - chosen[test].mean()))
            assert found.held_out[row, split] == pytest.approx((chosen - difficulty)[test].mean())


def test_adjusting_for_difficulty_leaves_the_curve_where_it_is():
    random = np.random.default_rng(0)
    values = random.random((30, 4)) + 50 * random.random((30, 1))
    found = curve.of_table(CandidateTable(np.arange(4.0)[:, None], values, 1), range(30), splits=200)
    assert found.train[0].mean() == pytest.approx(values.max(axis=1).mean(), abs=0.03)
    assert found.train[0].std() < 0.2 < 5 < found.gaps[0].mean()


def test_the_curve_of_duals_closes():
    targets = np.random.default_rng(0).normal(size=(200, 30))
    targets[::7, 0] = np.nan
    found = curve.of_duals(series_of(targets), splits=8)
    assert found.held_out[0].mean() == pytest.approx(30 * 2 / np.sqrt(np.pi), rel=0.1)
    assert found.held_out[-1].mean() == pytest.approx(30 * np.sqrt(2 / np.pi), rel=0.03)
    assert found.train[0].mean() == pytest.approx(0, abs=1e-9)


def test_too_few_files_are_refused():
    with pytest.raises(InputError, match="at least 4"):
        curve.of_duals(series_of(np.zeros((3, 2))), splits=2)
