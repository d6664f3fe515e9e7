"""A gap of length k costs open + k·extend, or with a target tool what that tool charges."""

import json
import re
from fractions import Fraction

import pytest
from Bio.Align import PairwiseAligner, substitution_matrices

from ddad_gui.cli import main
from ddad_gui.studies.alignment.settings import ALIGN
from ddad_gui.studies.blocks import Slider
from engine.instances import Sequences
from tests.ddad_gui.studies.look import Look, holding

FIRST, SECOND = "MKVWHEAGAWGHEECCWPLMK", "MKVWPAWHEAECWLMK"
TOOLS = [None, "biopython", "needle", "water", "parasail"]


def biopython_score(tool, gap_open, gap_extend):
    aligner = PairwiseAligner(mode="local" if tool == "water" else "global")
    aligner.substitution_matrix = substitution_matrices.load("BLOSUM62")
    aligner.open_gap_score = -gap_open - (0 if tool else gap_extend)
    aligner.extend_gap_score = -gap_extend
    if tool == "needle":
        aligner.end_gap_score = 0
    return aligner.score(FIRST, SECOND)


@pytest.fixture(params=TOOLS)
def tool(request):
    return request.param


@pytest.fixture
def align(tool, tmp_path, capsys):
    path = tmp_path / "pair.fa"
    path.write_text(f">a\n{FIRST}\n>b\n{SECOND}\n")

    def run(*flags):
        assert main(["align", str(path), *(["--tool", tool] if tool else []), *map(str, flags)]) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in flags else printed

    return run


def test_a_typed_point_is_scored_and_printed_as_it_was_typed(align, tool):
    answer, summary = align("--at", 10, 2, "--json"), align("--at", 10, 2)
    assert answer["score"] == biopython_score(tool, 10, 2)
    assert "gap open = 10, gap extend = 2" in summary
    assert ("open + (k − 1)·extend" if tool else "open + k·extend") in summary
    given = re.search(r"open_gap_score = -(\d+)|-gapopen (\d+)|\*pair, (\d+)", answer["command"])
    assert int(given[given.lastindex]) == (10 if tool else 12)


def test_penalties_that_are_no_axes_count_the_same(align, tool):
    flags = ["--x-axis", "matrix", "--y-axis", "match", "--gap-open", 7, "--gap-extend", 3, "--at", 1, 0]
    assert align(*flags, "--json")["score"] == biopython_score(tool, 7, 3)
    assert re.search("gap open (= )?7, gap extend (= )?3", align(*flags))


def test_the_corners_of_the_regions_count_the_same(align, tool):
    for region in align("--json")["regions"]:
        features = region["features"]
        extensions = features["spaces"] - (features["gaps"] if tool else 0)
        for x, y in (map(Fraction, corner) for corner in region["polygon"]):
            score = features["matrix"] - x * features["gaps"] - y * extensions
            assert score == pytest.approx(biopython_score(tool, float(x), float(y)))


def test_the_screen_counts_the_same(tool):
    workspace = holding(ALIGN, Sequences(("a", "b"), (FIRST, SECOND))).with_settings(ALIGN, tool=tool)
    look = Look(workspace)
    assert look.result.defaults["EMBOSS"] == (10 if tool else 9.5, 0.5)
    assert look.result.defaults["BLAST"] == (12 if tool else 11, 1)
    for index, value in enumerate((9, 2)):
        look = look.after(look.blocks(Slider)[index].edit(value)(look.workspace))
    assert [slider.value for slider in look.blocks(Slider)][:2] == [9, 2]
    assert float(look.at("alignment").facts["Score"]) == biopython_score(tool, 9, 2)
