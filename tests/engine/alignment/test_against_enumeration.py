from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from engine.alignment import AlignmentFamily
from engine.alignment.census import census
from engine.alignment.stability import Stability
from engine.alignment.table import co_optimals, table
from tests.engine.alignment.helpers import (
    MODES,
    area,
    every_alignment,
    optimal,
    plane_of,
    points,
    run_at,
    scorings,
    short_pairs,
    worth,
)

pytestmark = pytest.mark.parametrize("mode", MODES)


def assert_same(found, listed):
    assert (found.start, found.moves.decode()) == (listed.start, listed.moves)
    assert found.features._replace(matrix=listed.features[2]) == listed.features
    assert found.features.matrix in (0, listed.features[2])  # 0 where there is no matrix
    assert found.correct == len(listed.pairs & set(enumerate(found.pair.partners.tolist())))


@settings(max_examples=30)
@given(short_pairs(), st.data())
def test_a_run_picks_by_the_tie_rule_and_counts_its_rivals(mode, pair, data):
    scoring = data.draw(scorings(mode))
    listed, reference = every_alignment(pair, mode), set(enumerate(pair.partners.tolist()))
    for point in data.draw(st.lists(points(scoring), min_size=3, max_size=3)):
        tied = optimal(listed, scoring, point)
        assert_same(run_at(scoring, pair, point), tied[0])
        counted = co_optimals(pair, scoring, point)
        assert counted.count == len(tied)
        if pair.reference_pairs:
            accuracies = [len(one.pairs & reference) / pair.reference_pairs for one in tied]
            assert counted.accuracy == (min(accuracies), max(accuracies))
        else:
            assert counted.accuracy is None


@settings(max_examples=30)
@given(short_pairs(), st.data())
def test_regions_tile_the_box_with_the_tie_rules_alignments(mode, pair, data):
    scoring = data.draw(scorings(mode))
    listed = every_alignment(pair, mode)
    features = {one.features for one in listed}
    found = plane_of(scoring, pair).regions
    for region in found:
        assert area(region.corners) > 0
        assert region.cells[0] == pytest.approx(np.array(region.corners, float))
        assert_same(region.outcome, optimal(listed, scoring, region.interior)[0])
        for weights in map(scoring.weights, region.corners):
            assert worth(region.outcome.features, weights) == max(worth(one, weights) for one in features)
    x_low, x_high, y_low, y_high = scoring.box
    assert sum(area(region.corners) for region in found) == (x_high - x_low) * (y_high - y_low)
    assert len({region.outcome for region in found}) == len(found)


@settings(max_examples=30)
@given(short_pairs(), st.data())
def test_a_slice_is_exact_also_along_a_boundary(mode, pair, data):
    scoring = data.draw(scorings(mode))
    start, end = data.draw(points(scoring)), data.draw(points(scoring))
    assume(start != end)
    listed, family = every_alignment(pair, mode), AlignmentFamily(scoring)
    line = family.slice.line(start, end)
    lead, pieces = family.slice.names.index(line.names[0]), family.partition(pair, line).pieces
    assert [pieces[0].ends[0], pieces[-1].ends[1]] == sorted((start[lead], end[lead]))
    for left, right in pairwise(pieces):
        assert left.ends[1] == right.ends[0]
        assert left.outcome != right.outcome
    for piece in pieces:
        low, high = piece.ends
        for place in (low + (high - low) * Fraction(part, 1000) for part in (1, 999)):
            share = (place - start[lead]) / (end[lead] - start[lead])
            point = [one + share * (other - one) for one, other in zip(start, end, strict=True)]
            assert_same(piece.outcome, optimal(listed, scoring, point)[0])


@settings(max_examples=30)
@given(short_pairs(), st.data())
def test_the_census_counts_every_alignment(mode, pair, data):
    counts = census(pair, data.draw(scorings(mode)))
    expected = Counter((one.features[1], one.features[4]) for one in every_alignment(pair, mode))
    assert {place: count for place, count in np.ndenumerate(counts) if count} == expected


@settings(max_examples=30)
@given(short_pairs(), st.data())
def test_the_table_holds_the_optimum_and_every_winning_case(mode, pair, data):
    scoring = data.draw(scorings(mode))
    point = data.draw(points(scoring))
    tied = optimal(every_alignment(pair, mode), scoring, point)
    filled = table(pair, scoring, point)
    value = filled.values.max() if mode == "local" else filled.values[-1, -1]
    assert value == pytest.approx(float(scoring.score(tied[0].features, point)))
    if mode != "local":
        winners = {move for move, wins in zip("MDI", filled.winners[-1, -1], strict=True) if wins}
        assert winners == {one.moves[-1] for one in tied if one.moves}


def fates(listed):
    """Each column as the letters that it holds, with None for a space."""
    row, column = listed.start
    for move in listed.moves:
        yield (None if move == "I" else row), (None if move == "D" else column)
        row, column = row + (move != "I"), column + (move != "D")


@settings(max_examples=80)
@given(short_pairs(), st.data())
def test_a_column_is_marked_just_if_a_co_optimal_lacks_it(mode, pair, data):
    scoring, listed = data.draw(scorings(mode)), every_alignment(pair, mode)
    for point in data.draw(st.lists(points(scoring), min_size=3, max_size=3)):
        tied = [list(fates(each)) for each in optimal(listed, scoring, point)]
        marked = co_optimals(pair, scoring, point).changed_columns(run_at(scoring, pair, point))
        assert marked.tolist() == [any(column not in other for other in tied) for column in tied[0]]


@settings(max_examples=10)
@given(short_pairs(), st.data())
def test_stability_is_the_share_of_the_points_that_align_a_pair(mode, pair, data):
    scoring, listed = data.draw(scorings(mode)), every_alignment(pair, mode)
    partition = plane_of(scoring, pair)
    whole, shares = sum(area(region.corners) for region in partition.regions), Counter()
    for region in partition.regions:
        shares.update(
            dict.fromkeys(optimal(listed, scoring, region.interior)[0].pairs, area(region.corners) / whole)
        )
    chosen = optimal(listed, scoring, scoring.box[::2])[0]
    expected = [np.nan if None in column else float(shares[column]) for column in fates(chosen)]
    found = Stability.of(partition).along(run_at(scoring, pair, scoring.box[::2]))
    assert found == pytest.approx(expected, nan_ok=True)
