import math
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from engine import alignment
from engine.alignment import (
    AlignmentFamily,
    Pair,
    Scoring,
    bands,
    checkpoints,
    corner_search,
    table,
    traceback,
)
from engine.alignment.evolution import evolve
from engine.errors import InputError
from engine.work import Cancelled, Progress, Work
from tests.engine.alignment.helpers import MODES, area, biopython_score, plane_of, run_at

PAIR = Pair.of(evolve(1, length=70, divergence=2, gap_rate=0.1))


@pytest.mark.parametrize("mode", MODES)
def test_every_corner_agrees_with_biopython(mode):
    scoring = Scoring.affine(mode=mode)
    found = plane_of(scoring, PAIR).regions
    assert len(found) > 20
    assert sum(area(region.corners) for region in found) == 150
    for region in found:
        for corner in region.corners:
            score = scoring.score(region.outcome.features, corner)
            assert float(score) == pytest.approx(biopython_score(PAIR, scoring, corner))


@pytest.mark.parametrize("mode", MODES)
def test_checkpoints_and_threads_change_nothing(mode, monkeypatch):
    family = AlignmentFamily(Scoring.affine(mode=mode))

    def answers(work):
        found = {
            region.outcome: sorted(region.corners) for region in plane_of(family.scoring, PAIR, work).regions
        }
        return found, [table.co_optimals(PAIR, family.scoring, at, work) for at in ((0, 0), (0, 1), (9, 1))]

    whole = answers(Work())
    for module in (traceback, table, corner_search, bands):
        monkeypatch.setattr(module, "CELLS_PER_CALL", 300)
    monkeypatch.setattr(corner_search, "_MIN_BANDED_CELLS", 0)
    monkeypatch.setattr(checkpoints, "_CHECKPOINT_BYTES", 0)
    with ThreadPoolExecutor(2) as executor:
        assert answers(Work(executor)) == whole


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", range(12))
def test_bands_change_nothing(mode, seed, monkeypatch):
    pair = Pair.of(
        evolve(seed, "dna" if seed % 2 else "protein", length=50, divergence=0.3 * seed, gap_rate=0.1)
    )
    # Cutting off different ends makes paths run along the edges of the table.
    pair = Pair(pair.first[seed % 3 * 9 :], pair.second[: len(pair.second) - seed % 4 * 6])
    free = [("open", "extend"), ("match", "open"), ("extend", "mismatch")][seed % 3]
    scoring = Scoring.affine(nucleotide=seed % 2, mode=mode, free=free, open_includes_extend=seed > 5)

    def regions():
        return [(region.outcome, region.corners) for region in plane_of(scoring, pair).regions]

    whole = regions()
    monkeypatch.setattr(corner_search, "_MIN_BANDED_CELLS", 0)
    monkeypatch.setattr(corner_search, "_MIN_BANDED_PLANES", 0)
    monkeypatch.setattr(bands, "_MIN_STRIP_HEIGHT", [1, 2, 7, 100][seed // 3])
    assert regions() == whole


@pytest.mark.parametrize("point", [(11.000001, 0.999999), (math.pi, math.e / 3), (Fraction(31, 7), 1 / 3)])
def test_weights_with_many_digits_do_not_overflow(point):
    scoring = Scoring.affine()
    found = run_at(scoring, PAIR, point)
    assert float(scoring.score(found.features, point)) == pytest.approx(biopython_score(PAIR, scoring, point))


def test_a_partition_too_fine_for_64_bits_is_refused():
    with pytest.raises(InputError, match="too many digits"):
        plane_of(Scoring.affine(match=math.pi, mismatch=-math.e), PAIR)


def test_counts_outgrow_64_bits():
    counted = table.co_optimals(Pair("A" * 300, "A" * 140), Scoring.affine(match=1, mismatch=-1), (0, 1))
    assert counted.count == math.comb(300, 140)


def test_unfinished_results_are_marked_and_cancel_stops_them():
    seen = []
    progress = Progress(partial=lambda build: seen.append(build()), cancelled=lambda: len(seen) == 2)
    with pytest.raises(Cancelled):
        alignment.partition(PAIR.first, PAIR.second, work=Work(None, progress))
    assert [partial.finished for partial in seen] == [False, False]
    assert len(seen[0].regions) < len(seen[1].regions)
