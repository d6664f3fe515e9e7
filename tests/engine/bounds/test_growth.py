import math
from itertools import count

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.bounds import classes
from engine.bounds.growth import Count, Structure, log_sauer, sauer


def plain_sauer(dimension, points):
    return sum(math.comb(points, size) for size in range(dimension + 1))


def plain_pseudo_dimension(pieces, boundaries, k):
    return next(m for m in count(1) if 2**m > plain_sauer(boundaries, k * m) * plain_sauer(pieces, m)) - 1


def test_boundaries_of_mwis():
    assert classes.mwis(100).boundaries.exact == 24_502_500
    assert classes.mwis(100, 5).boundaries.exact == 74_250
    assert classes.mwis(100, 5, parameters=2).boundaries.exact == 4950 * 4**5
    assert classes.mwis(100, 1000) == classes.mwis(100)


@pytest.mark.parametrize(("vertices", "expected"), [(10, 14), (100, 29), (1000, 43), (10**6, 84)])
def test_pseudo_dimension_of_mwis(vertices, expected):
    assert classes.mwis(vertices).pseudo_dimension() == expected


def test_a_small_degree_lowers_it():
    assert classes.mwis(100, 5).pseudo_dimension() == 20


def test_the_lecture_pays_for_constant_pieces():
    lecture = classes.mwis_in_lecture(100)
    assert (lecture.pseudo_dimension(), math.floor(lecture.closed_form())) == (34, 92)


@pytest.mark.parametrize("k", range(4))
def test_few_thresholds(k):
    assert Structure(0, 1, Count.of(k)).pseudo_dimension() == k


def test_duals():
    structure = classes.duals(10)
    assert (structure.pseudo_dimension(), math.floor(structure.closed_form())) == (129, 332)


def test_short_alignments():
    assert classes.alignment_count(10, 10).exact == 8_097_453
    assert classes.alignment(10, 10, 2).pseudo_dimension() == 102


def test_alignment_counts_follow_the_recurrence():
    row = [1] * 701
    for first in range(1, 501):
        above, row = row, [1]
        for second in range(1, 701):
            row.append(row[-1] + above[second] + above[second - 1])
        if first in (1, 7, 204, 500):
            for second in (1, 30, 700):
                found = classes.alignment_count(first, second)
                assert found.log == pytest.approx(math.log(row[second]), rel=1e-12)
                assert found.exact in (None, row[second])
                assert row[second] <= int(found) <= row[second] + (row[second] >> 30)


def test_the_lecture_counts_too_few_alignments_of_one_letter():
    assert classes.alignment_count_in_lecture(1, 5).exact < classes.alignment_count(1, 5).exact


def test_long_sequences_work_in_logarithms():
    structure = classes.alignment(10_000, 10_000, 2)
    assert structure.boundaries.log10 == pytest.approx(15306.24, abs=0.01)
    assert structure.pseudo_dimension() == 101_724


@given(st.integers(0, 400), st.one_of(st.integers(0, 3000), st.integers(0, 10**40), st.just(10**400)))
def test_sauer_and_its_logarithm(dimension, points):
    dimension = min(dimension, 30) if points > 10**40 else dimension
    expected = plain_sauer(dimension, points)
    assert sauer(dimension, points) == expected
    assert log_sauer(dimension, Count.of(points)) == pytest.approx(math.log(expected), rel=1e-11)


def test_sauer_of_a_million_dimensions():
    dimension, points = 10**6, 10**14
    with mpmath.workdps(40):
        expected = mpmath.log(sum(mpmath.binomial(points, dimension - step) for step in range(6)))
    assert log_sauer(dimension, Count.of(points)) == pytest.approx(float(expected), rel=1e-13)


@given(st.integers(0, 12), st.integers(0, 12), st.one_of(st.integers(0, 5), st.integers(0, 10**6)))
def test_pseudo_dimension_agrees_with_a_scan_in_integers(pieces, boundaries, k):
    structure = Structure(pieces, boundaries, Count.of(k))
    assert structure.pseudo_dimension() == plain_pseudo_dimension(pieces, boundaries, k)
    assert (
        structure.closed_form() is None if k == 0 else structure.pseudo_dimension() <= structure.closed_form()
    )


def test_a_shortfall_of_one_pattern_is_seen():
    assert Structure(5000, 3, Count.of(0)).pseudo_dimension() == 5000
    assert Structure(0, 5000, Count.of(1)).pseudo_dimension() == 5000
