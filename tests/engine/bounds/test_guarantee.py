import math

import numpy as np
import pytest

from engine.bounds import gaps
from engine.bounds.gaps import Spread
from engine.bounds.growth import Count
from engine.bounds.guarantee import for_averaged_iterate, for_duals, for_tuning
from engine.bounds.wording import at_least, at_most, confidence, whole

MWIS = {"limit": 1.0, "parameters": 1, "boundaries": 24_502_500}


def test_no_limit_means_no_guarantee():
    result = for_tuning([3.0] * 500, [3.0] * 500, limit=None, parameters=1, boundaries=5)
    assert result.gap is None
    assert result.line.startswith("No guarantee")


def test_a_utility_outside_its_range_voids_it():
    assert for_tuning([0.5, 1.5], [], **MWIS).gap is None


def test_a_vacuous_bound_says_so_and_what_would_do():
    result = for_tuning([0.5] * 3, [], **MWIS)
    assert result.vacuous
    assert "vacuous" in result.line
    assert result.line.endswith("with 3 training files; ±0.1 needs 7,323.")


def test_an_interval_that_covers_the_whole_range_is_vacuous():
    result = for_tuning([0.5] * 14, [0.5] * 6, **MWIS)
    assert result.gap < 1
    assert result.vacuous
    assert result.instances_needed == 185


def test_a_bound_that_cannot_win_takes_no_share_of_delta():
    result = for_tuning([0.9] * 14, [0.9] * 6, **MWIS)
    assert (result.bound, result.gap) == ("Hoeffding", gaps.hoeffding(6, 0.05))


@pytest.mark.parametrize(
    ("value", "held_out", "claim"),
    [
        (0.9, 6, "true mean utility ≥ 0.345"),
        (0.1, 6, "true mean utility ≤ 0.655"),
        (0.5, 20, "0.196 ≤ true mean utility ≤ 0.804"),
    ],
)
def test_the_line_names_only_the_ends_that_say_something(value, held_out, claim):
    line = for_tuning([value] * 14, [value] * held_out, **MWIS).line
    assert line == f"95% guarantee: {claim} (Hoeffding, {held_out} held-out files); ±0.1 needs 185."


def test_the_remedy_names_its_files_when_they_are_of_the_other_kind():
    assert for_tuning([0.5] * 1000, [0.5], **MWIS).line.endswith(
        "(counting, 1,000 training files); ±0.1 needs 185 held-out files."
    )


def test_it_never_asks_for_fewer_files_than_it_has():
    result = for_tuning([0.5] * 400, [0.0, 1.0] * 100, **MWIS)
    assert result.gap > 0.1
    assert "needs" not in result.line


def test_rival_bounds_split_delta():
    steady = for_tuning([0.9] * 400, [0.9] * 200, **MWIS)
    assert (steady.bound, steady.gap) == ("empirical Bernstein", gaps.bernstein(0, 200, 0.025))
    erratic = for_tuning([0.9] * 400, [0.0, 1.0] * 100, **MWIS)
    assert (erratic.bound, erratic.gap) == ("Hoeffding", gaps.hoeffding(200, 0.025))
    measured = for_tuning([0.9] * 200, [], spread=Spread(500, 0.5), **MWIS)
    assert (measured.bound, measured.gap) == (
        "data-dependent",
        gaps.by_measuring(Spread(500, 0.5), 200, 0.025),
    )


def test_a_radius_from_the_data_guarantees_nothing():
    for result in (
        for_duals([1.0] * 500, [1.0] * 500, duals=4, radius=10, in_advance=False),
        for_averaged_iterate(500, duals=4, radius=10, in_advance=False),
    ):
        assert result.gap is None
        assert result.line.startswith("No guarantee")


def test_a_stated_radius_sets_the_range():
    result = for_duals([1.0] * 5, [1.0] * 8, duals=4, radius=10, in_advance=True)
    assert result.gap == pytest.approx(80 * math.sqrt(math.log(40) / 16))
    assert for_averaged_iterate(3476, duals=10, radius=1, in_advance=True).gap == pytest.approx(1, abs=1e-4)
    assert for_averaged_iterate(8, duals=10, radius=1, in_advance=True).vacuous


def test_numbers_round_to_the_safe_side():
    assert [at_most(0.1), at_most(0.12301), at_least(0.12399)] == ["0.1", "0.124", "0.123"]
    assert [whole(7323), whole(1_234_000_001), whole(Count(1000.5 * np.log(10)))] == [
        "7,323",
        "1.24 × 10⁹",
        "3.17 × 10¹⁰⁰⁰",
    ]
    assert [confidence(0.05), confidence(0.5), confidence(0.0001)] == ["95%", "50%", "99.99%"]
