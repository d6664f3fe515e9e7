"""Planes and lines through any of the five weights, in both conventions for a gap, and batches of runs."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices

from engine.alignment import AlignmentFamily, Pair, Scoring
from engine.alignment.evolution import evolve
from engine.errors import InputError
from tests.engine.alignment.helpers import MODES, area

PAIR = Pair.of(evolve(3, length=40, divergence=1.5, gap_rate=0.1))
WEIGHTS = {"match": 1.5, "mismatch": -0.25, "open": 7.3, "extend": 0.7, "matrix": 1.2}
CONVENTIONS = pytest.mark.parametrize("includes", [False, True], ids=["open + k", "open + (k - 1)"])


def family_of(mode, includes):
    scoring = Scoring.affine(mode=mode, open_includes_extend=includes)
    return AlignmentFamily(scoring.through(scoring.point(**WEIGHTS)))


def biopython_score(scoring, point):
    match, mismatch, gap_open, gap_extend, weight = map(float, point)
    matrix = substitution_matrices.load("BLOSUM62")
    matrix[:] = weight * np.array(matrix) + np.where(np.eye(len(matrix)), match, mismatch)
    aligner = PairwiseAligner(mode="local" if scoring.mode == "local" else "global")
    aligner.substitution_matrix, aligner.extend_gap_score = matrix, -gap_extend
    aligner.open_gap_score = -gap_open - (0 if scoring.open_includes_extend else gap_extend)
    if scoring.mode == "ends-free":
        aligner.end_gap_score = 0
    return aligner.score(PAIR.first, PAIR.second)


def assert_optimal(family, alignment, point):
    matches, mismatches, entries, gaps, spaces = alignment.features
    extensions = spaces - gaps * family.scoring.open_includes_extend
    score = np.dot(point, [matches, mismatches, -gaps, -extensions, entries])
    assert score == pytest.approx(biopython_score(family.scoring, point))


@CONVENTIONS
@pytest.mark.parametrize(("index", "weights"), list(enumerate(combinations(WEIGHTS, 2))))
def test_a_plane_of_any_two_weights_agrees_with_biopython(index, weights, includes):
    family = family_of(MODES[index % 3], includes)
    plane = family.slice_of(weights[:: 1 if index % 2 else -1])
    regions = family.partition(PAIR, plane).regions
    box = np.prod([axis.high - axis.low for axis in plane.axes])
    assert float(sum(area(each.corners) for each in regions)) == pytest.approx(
        box * area(plane.outline.tolist())
    )
    for region in regions:
        assert family.run(PAIR, plane.point_at(region.interior)) == region.outcome
        for corner in region.cells[0]:
            assert_optimal(family, region.outcome, plane.points_at(corner))


@CONVENTIONS
@pytest.mark.parametrize(("index", "weight"), list(enumerate([*WEIGHTS, "oblique"])))
def test_a_line_of_any_weight_agrees_with_biopython(index, weight, includes):
    family = family_of(MODES[index % 3], includes)
    line = family.slice.line((0.3, 0.1), (17, 2.3)) if weight == "oblique" else family.slice_of([weight])
    pieces = family.partition(PAIR, line).pieces
    assert [line.axes[0].low, *(each.high for each in pieces)] == [
        *(each.low for each in pieces),
        line.axes[0].high,
    ]
    for piece in pieces:
        assert family.run(PAIR, line.point_at([sum(piece.ends) / 2])) == piece.outcome
        for end in piece.ends:
            assert_optimal(family, piece.outcome, line.point_at([end]))


@pytest.mark.parametrize("box", [(0, 30, 0, 5), (0, 1, 0.99, 5), (3, 4, 0, 3), (0, 2, 0, 50)])
def test_with_the_first_space_included_the_box_is_cut_to_open_at_least_extend(box):
    family = AlignmentFamily(Scoring.affine(box=box, open_includes_extend=True))
    regions = family.partition(PAIR, family.slice).regions
    assert all(x >= y for region in regions for x, y in region.corners)
    share = sum(area(each.corners) for each in regions) / Fraction((box[1] - box[0]) * (box[3] - box[2]))
    assert float(share) == pytest.approx(area(family.slice.outline.tolist()))


def test_an_open_below_the_extend_is_refused():
    family = AlignmentFamily(Scoring.affine(box=(0, 1, 1, 5), open_includes_extend=True))
    with pytest.raises(InputError, match="at least the gap extend"):
        family.partition(PAIR, family.slice)
    with pytest.raises(InputError, match="at least the gap extend"):
        family.run(PAIR, family.scoring.point(open=1, extend=2))


@CONVENTIONS
@pytest.mark.parametrize("mode", MODES)
def test_a_batch_gives_the_utilities_of_single_runs(mode, includes):
    family, rng = family_of(mode, includes), np.random.default_rng(0)
    points = rng.uniform([0, -5, 3, 0, 0], [5, 0, 12, 3, 2], (45, 5))
    # Short decimals give ties and narrow integers, and long ones need wide integers or rounding.
    points = np.array(
        [point.round(digits) for point, digits in zip(points, [0, 1, 3, 8, 17] * 9, strict=True)]
    )
    expected = [family.run(PAIR, tuple(point)).accuracy for point in points.tolist()]
    assert len(set(expected)) > 3
    for count in (0, 1, 16, 17, 45):
        assert list(family.utilities(PAIR, points[:count])) == expected[:count]
