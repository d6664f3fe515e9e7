import io
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from Bio import AlignIO

from engine import alignment
from engine.alignment import AlignmentFamily, Pair, Scoring, draw_pairs, looks_nucleotide, regions, writing
from engine.alignment.evolution import evolve
from engine.alignment.matrices import parse_matrix
from engine.errors import InputError
from engine.instances import Sequences
from tests.engine.alignment.helpers import paths, plane_of, run_at


def aligned(*rows):
    return Sequences(tuple(f"s{index}" for index in range(len(rows))), rows, aligned=True)


def test_the_edit_model_depends_only_on_the_ratio():
    family, pair = AlignmentFamily(Scoring.edit()), Pair("GATTACAGGTCA", "CTGAACTTGCAT")
    pieces = regions.ratios(plane_of(family.scoring, pair)).pieces
    assert (pieces[0].low, pieces[-1].high) == (0, np.inf)
    assert len(pieces) > 2
    for left, right in pairwise(pieces):
        ratio = left.ends[1]
        assert ratio == right.ends[0]
        assert run_at(family.scoring, pair, (7, 7 * ratio - Fraction(1, 999))) == left.outcome
        assert run_at(family.scoring, pair, (7, 7 * ratio + Fraction(1, 999))) == right.outcome


def test_boundaries_hold_every_inner_edge_and_some_that_are_hidden():
    family, pair = AlignmentFamily(Scoring.affine()), Pair("HEAGAWGHEE", "PAWHEAE")
    lines = family.boundaries(pair, family.slice)
    used = set()
    for region in plane_of(family.scoring, pair).regions:
        cell = region.cells[0]
        for edge in zip(cell, np.roll(cell, 1, axis=0), strict=True):
            x, y = np.mean(edge, axis=0)
            if 0 < x < 30 and 0 < y < 5:
                (holder,) = np.flatnonzero(
                    np.isclose(np.array(edge) @ lines[:, :2].T, lines[:, 2]).all(axis=0)
                )
                used.add(holder)
    assert 0 < len(used) < len(lines)
    assert family.boundaries(Pair.of(evolve(0, length=300)), family.slice) is None


def test_the_boundary_count_is_that_of_all_pairs_of_alignments():
    count = len(paths(3, 5))
    pairs = [Pair("ACGTA", "AC"), Pair("ACG", "ACGT")]
    family = AlignmentFamily(Scoring.edit())
    assert family.boundary_count(pairs, family.slice) == count * (count - 1) // 2


def test_only_upper_case_pairs_count_where_there_are_both_cases():
    assert Pair.of(aligned("AC-gT", "ACGg-")).partners.tolist() == [0, 1, -1, -1]
    assert Pair.of(aligned("ac-gt", "acgg-")).partners.tolist() == [0, 1, 3, -1]
    unreliable = Pair.of(aligned("ac", "ac", "AC"))
    assert run_at(Scoring.edit(), unreliable, (1, 1)).accuracy is None


def test_columns_are_judged_against_the_reference():
    pair = Pair.of(aligned("WAAKc-", "W-AKcc"))
    found = run_at(Scoring.affine(), pair, (20, 1))
    assert found.rows == ("WAAKC", "WAKCC")
    assert found.correctness.tolist() == [1, -1, -1, -1, 0]
    assert found.accuracy == 1 / 3


def test_drawn_pairs_differ_and_follow_the_seed():
    family = evolve(3, count=9, length=30)
    drawn = draw_pairs(family, 10, seed=1)
    assert len(set(drawn)) == 10
    assert drawn[:4] == draw_pairs(family, 4, seed=1) != draw_pairs(family, 4, seed=2)
    assert [pair.names for pair in draw_pairs(aligned("AC-", "A-C", "ACG", "aaa"), 10)] == [("s0", "s2")]
    assert draw_pairs(Sequences(("a", "b"), ("AC", "AG")), 10) == ()


def test_what_is_not_a_letter_is_refused():
    with pytest.raises(InputError, match="“É”"):
        alignment.partition("café", "CAFE")


def test_the_alphabet_sets_the_defaults():
    assert looks_nucleotide(["ACGU-NRacgt"])
    assert not looks_nucleotide(["HEAGAWGHEE"])
    assert [axis.high for axis in alignment.partition("ACGT", "ACGU").axes] == [60, 10]
    assert alignment.partition("ACGT", "ACGU").regions[0].outcome.features.matches == 4


@pytest.mark.parametrize(
    ("matrix", "score", "treatment"), [("BLOSUM62", 4, "as X"), ("GONNET1992", 4.3, "as 0")]
)
def test_a_letter_that_the_matrix_lacks_gets_a_notice(matrix, score, treatment):
    scoring, pair = Scoring.affine(matrix=matrix), Pair("MU", "MU")
    assert float(scoring.score(run_at(scoring, pair, (9, 1)).features, (9, 1))) == score
    assert treatment in scoring.notices([pair])[0]


def test_a_matrix_file_may_be_asymmetric_and_have_decimals():
    scoring = Scoring.affine(matrix=parse_matrix("# a comment\n\n  A U\nA 1.25 -2\n\nu -3 0.5\n", "own.mat"))
    found = run_at(scoring, Pair("AAT", "AUU"), (9, 9))
    assert scoring.score(found.features, (9, 9)) == Fraction(-1, 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a substitution matrix"),
        ("hello there", "not a substitution matrix"),
        (" A C\nA 1 x\nC 1 1\n", "not a number"),
        (" A C\nA 1 nan\nC 1 1\n", "must be numbers"),
        (" A C G\nA 1\nC 2 1\nG 3 2 1\n", "“A” is missing or incomplete"),
        (" A C\nA 1 2\n", "“C” is missing"),
        (" A C\nC 1 2\nA 2 1\n", "“A” is missing"),
        (" A C\nA 1 2\nC 2 1\nG 0 0\n", "“G” has no column"),
        (" A A\nA 1 2\nA 2 1\n", "single letters"),
    ],
)
def test_a_bad_matrix_file_is_refused(text, cause):
    with pytest.raises(InputError, match=rf"bad\.mat.*{cause}"):
        parse_matrix(text, "bad.mat")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"box": (-1, 5, 0, 1)}, "negative"),
        ({"box": (5, 5, 0, 1)}, "low to high"),
        ({"box": (0, float("inf"), 0, 1)}, "must be a number"),
        ({"free": ("open", "open")}, "two different"),
        ({"matrix": "BLOSUM63"}, "no matrix"),
    ],
)
def test_bad_settings_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        Scoring.affine(**options)


def test_simulated_families_have_the_rates_asked_for():
    family = evolve(0, "dna", count=2, length=20000, divergence=0.05, gap_rate=0.01, gap_length=4)
    assert family.rows == evolve(0, "dna", 2, 20000, 0.05, 0.01, 4).rows
    columns = list(zip(*family.rows, strict=True))
    assert ("-", "-") not in columns
    assert sum(a != b and "-" not in (a, b) for a, b in columns) == pytest.approx(20000 * 0.05, rel=0.15)
    assert sum("-" in column for column in columns) == pytest.approx(20000 * 0.01 * 4, rel=0.25)


@pytest.mark.parametrize("form", ["fasta", "clustal"])
@pytest.mark.parametrize("mode", ["global", "local"])
def test_biopython_reads_what_is_written(form, mode):
    pair = Pair.of(evolve(2, length=150))
    pair = Pair("WWW" + pair.first, pair.second, ("the same name", "the same name"))
    found = run_at(Scoring.affine(mode=mode), pair, (11, 1))
    records = AlignIO.read(io.StringIO(getattr(writing, form)(found)), form)
    assert tuple(str(record.seq) for record in records) == found.rows
    assert (f"/{found.start[0] + 1}-" in records[0].description) == (mode == "local")
