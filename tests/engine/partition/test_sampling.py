"""Sampled partitions against plain runs at fresh points."""

import math

import numpy as np
import pytest

from engine.partition.geometry import area
from engine.partition.piecewise import piecewise_function
from engine.partition.sampling import Sampler, sample
from engine.partition.slicing import partition_slice
from engine.partition.space import Parameter, from_unit, nearest, to_unit
from engine.work import Cancelled, Progress, Work
from tests.engine.partition.helpers import LINE, PLANE, Formula, whole

SITES = np.random.default_rng(0).uniform(0, (4, 2), (40, 2)).tolist()
WIDE = Parameter.declared("x", (1e-6, 1e3))
WHOLE = Parameter.declared("k", range(1, 5000))


def label(number):
    return number, float(number)


def voronoi(x, y):
    return label(min(range(40), key=lambda at: math.dist((x, y), SITES[at])))


def errors(family, rule, found, count=2000):
    """How far the map is from plain runs at random points."""
    points = from_unit(np.random.default_rng(1).random((count, len(family.axes))), family.axes)
    truth = family.utilities(rule, nearest(points, family.axes))
    return np.abs(piecewise_function(family, rule, found)(points) - truth)


@pytest.mark.parametrize(
    ("axes", "rule"),
    [
        (PLANE, voronoi),
        (PLANE, lambda x, y: label(int(3 * math.hypot(x - 1.3, y - 0.4)))),
        (PLANE, lambda x, y: label(x > y)),
        (PLANE, lambda x, y: label((y > x / 2) + 2 * (y > x / 2 + x / 150))),
        ((WIDE, PLANE[1]), lambda x, y: label(x * (y + 0.1) ** 4 > 1e-3)),
        ((WHOLE, PLANE[1]), lambda k, y: label(k > 2000 * y)),
    ],
    ids=["voronoi", "rings", "diagonal", "thin wedge", "log", "whole"],
)
def test_a_plane_is_tiled_by_convex_cells_and_seldom_wrong(axes, rule):
    family = Formula(axes)
    found = sample(family, rule, whole(family), run_budget=8000)
    cells = [to_unit(cell, axes) for region in found.regions for cell in region.cells]
    assert sum(map(area, cells)) == pytest.approx(1)
    for cell in cells:
        (a, b), (c, d) = (cell - np.roll(cell, 1, axis=0)).T, (np.roll(cell, -1, axis=0) - cell).T
        assert (a * d - b * c >= -1e-12).all()
    wrong = np.mean(errors(family, rule, found) > 0)
    assert not found.exact
    assert wrong < 0.01
    assert found.error_share == pytest.approx(wrong, abs=0.01)


@pytest.mark.parametrize("axis", [*LINE, WIDE, Parameter("x", 0, np.inf)], ids=["linear", "log", "ray"])
def test_breakpoints_are_found_to_many_digits(axis):
    family, cuts = Formula((axis,)), [0.003, 0.7, 0.7001, math.pi]
    found = sample(family, lambda x: label(sum(x > cut for cut in cuts)), whole(family))
    assert [piece.high for piece in found.pieces] == pytest.approx([*cuts, axis.high], rel=1e-6)


def test_whole_numbers_change_between_two_values():
    family = Formula((Parameter.declared("k", range(100_000)),))
    found = partition_slice(family, lambda k: label(k // 30_000), whole(family))
    assert [piece.high for piece in found.pieces] == [29_999.5, 59_999.5, 89_999.5, 99_999.5]


def test_a_varying_value_makes_one_piece_with_a_curve():
    def auction(reserve):
        return reserve < 3, max(reserve, 1) ** 2 * (reserve < 3)

    family = Formula(LINE)
    found = sample(family, auction, whole(family))
    assert [piece.curve is not None for piece in found.pieces] == [False, True, False]
    assert errors(family, auction, found).max() < 1e-3


def test_a_varying_value_is_interpolated_over_a_plane():
    def surface(x, y):
        return x + y < 3, math.sin(x) * y if x + y < 3 else 0

    family = Formula(PLANE)
    found = sample(family, surface, whole(family), run_budget=6000)
    assert len(found.regions) == 2
    assert np.quantile(errors(family, surface, found), 0.99) < 0.01
    assert found.error_share < 0.01


@pytest.mark.parametrize("axes", [LINE, PLANE], ids=["line", "plane"])
def test_noise_keeps_to_the_budget_and_admits_its_error(axes):
    family, rng = Formula(axes), np.random.default_rng(0)
    sampler = Sampler(family, lambda *_: label(int(rng.integers(5))), whole(family), Work())
    sampler.start()
    assert sampler.finish(1500).error_share > 0.5
    assert sampler.samples.run_count < 1600


def test_pictures_come_coarse_first_and_cancel_is_heeded():
    family, seen = Formula(PLANE), []
    work = Work(None, Progress(partial=lambda build: seen.append(build()), cancelled=lambda: len(seen) > 3))
    with pytest.raises(Cancelled):
        sample(family, voronoi, whole(family), work)
    assert not any(each.finished for each in seen)
    assert np.mean(errors(family, voronoi, seen[0], 300) > 0) > np.mean(
        errors(family, voronoi, seen[-1], 300) > 0
    )
