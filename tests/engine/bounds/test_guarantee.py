import math

import numpy as np
import pytest

from ddad_gui.studies.guarantees import guarantee_text
from engine.bounds import classes, gaps
from engine.bounds.gaps import Spread
from engine.bounds.growth import Count
from engine.bounds.guarantee import DualsBox, for_duals, for_mean
from engine.matching import Duals, DualSeries
from engine.words import at_least, at_most, confidence, count_at_most


def for_tuning(train, test, spread=None, limit=1.0):
    return for_mean(classes.mwis(100), limit, train, test, spread)


def line(guarantee, **options):
    return guarantee_text(guarantee, "utility", ("file", "files"), **options)


def test_no_limit_means_no_guarantee():
    result = for_tuning([3.0] * 500, [3.0] * 500, limit=None)
    assert (result.gap, result.obstacle) == (None, "no limit")


def test_a_utility_outside_its_range_voids_it():
    assert for_tuning([0.5, 1.5], []).obstacle == "out of range"


def test_a_vacuous_bound_says_so_and_what_would_do():
    result = for_tuning([0.5] * 3, [])
    assert result.vacuous
    assert line(result).endswith("nothing of the utility.")
    assert result.instances_needed == 7323


def test_an_interval_that_covers_the_whole_range_is_vacuous():
    result = for_tuning([0.5] * 14, [0.5] * 6)
    assert result.gap < 1
    assert result.vacuous
    assert result.instances_needed == 185


def test_a_bound_that_cannot_win_takes_no_share_of_delta():
    result = for_tuning([0.9] * 14, [0.9] * 6)
    assert (result.bound, result.gap) == ("Hoeffding", gaps.hoeffding(6, 0.05))


def test_the_sentence_gives_only_the_useful_direction():
    high, low = (for_tuning([value] * 14, [value] * 6) for value in (0.9, 0.1))
    assert line(high).endswith("new files is at least 0.345.")
    assert "guarantees nothing" in line(low)
    assert "at most 0.655" in line(low, is_loss=True)


def test_it_never_asks_for_fewer_files_than_it_has():
    result = for_tuning([0.5] * 400, [0.0, 1.0] * 100)
    assert result.gap > 0.1
    assert "would take" not in line(result)


def test_rival_bounds_split_delta():
    steady = for_tuning([0.9] * 400, [0.9] * 200)
    assert (steady.bound, steady.gap) == ("empirical Bernstein", gaps.bernstein(0, 200, 0.025))
    erratic = for_tuning([0.9] * 400, [0.0, 1.0] * 100)
    assert (erratic.bound, erratic.gap) == ("Hoeffding", gaps.hoeffding(200, 0.025))
    measured = for_tuning([0.9] * 200, [], spread=Spread(500, 0.5))
    assert (measured.bound, measured.gap) == (
        "data-dependent",
        gaps.by_spread(Spread(500, 0.5), 200, 0.025),
    )


@pytest.mark.parametrize(
    ("labels", "stated", "obstacle"),
    [("aa", 5, None), ("aa", None, "not in advance"), ("aa", 2, "beyond bound"), ("ab", 5, "labels change")],
)
def test_the_bounds_on_duals_need_fixed_labels_and_a_bound_known_in_advance(labels, stated, obstacle):
    box = DualsBox.of(
        DualSeries.of([Duals(np.array([3.0]), np.zeros(1), (label,)) for label in labels]), stated
    )
    result = for_duals([1.0] * 500, [1.0] * 500, box)
    assert (result.obstacle, result.gap is None) == (obstacle, obstacle is not None)


def test_a_stated_radius_sets_the_range():
    result = for_duals([1.0] * 5, [1.0] * 8, DualsBox(4, 10, None))
    assert result.gap == pytest.approx(80 * math.sqrt(math.log(40) / 16))


def test_numbers_round_to_the_safe_side():
    assert [at_most(0.1), at_most(0.12301), at_least(0.12399)] == ["0.1", "0.124", "0.123"]
    assert [count_at_most(7323), count_at_most(1_234_000_001), count_at_most(Count(1000.5 * np.log(10)))] == [
        "7,323",
        "1.24 × 10⁹",
        "3.17 × 10¹⁰⁰⁰",
    ]
    assert [confidence(0.05), confidence(0.5), confidence(0.0001)] == ["95%", "50%", "99.99%"]
