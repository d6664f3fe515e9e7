import re
import shlex

import pytest

from engine.alignment import AlignmentFamily, Pair, Scoring
from engine.alignment.evolution import evolve
from engine.alignment.matrices import parse_matrix
from engine.alignment.tools import command, known_defaults
from engine.errors import InputError
from engine.partition.dataset import Dataset
from engine.partition.tuning import tune
from tests.engine.alignment.helpers import MODES, run_at

PROTEIN, RNA = Pair.of(evolve(5, length=80)), Pair.of(evolve(5, "rna", length=80, divergence=0.4))
CASES = {
    "whole": (PROTEIN, {}, (11, 1)),
    "decimals": (PROTEIN, {}, (8.25, 0.7)),
    "uracil": (RNA, {"nucleotide": True}, (12.5, 2)),
    "foreign letters": (Pair("MKULEJAW", "MKLEOAW"), {}, (4, 1)),
    "no matrix": (RNA, {"nucleotide": True, "match": 2, "mismatch": -1.5}, (3, 0.5)),
    "unshared matrix": (PROTEIN, {"matrix": "GONNET1992"}, (9, 0.5)),
    "other axes": (PROTEIN, {"free": ("matrix", "match")}, (1.5, 2)),
}


def tools_score(tool, scoring, pair, point):
    names = {"first": pair.first.lower(), "second": pair.second}
    text = command(tool, scoring, point)
    exec(text, names)
    if tool == "biopython":
        return names["alignments"].score
    scale = re.search(r"multiplied by (\d+)", text)
    return names["result"].score / int(scale[1] if scale else 1)


def assert_agrees(tool, scoring, pair, point):
    if tool == "parasail":
        pytest.importorskip("parasail")
    ours = scoring.score(run_at(scoring, pair, point).features, point)
    sign = -1 if scoring.model == "edit" else 1
    assert tools_score(tool, scoring, pair, point) == pytest.approx(sign * float(ours))


@pytest.mark.parametrize("tool", ["biopython", "parasail"])
class TestRunningWhatIsPrinted:
    @pytest.mark.parametrize("mode", MODES)
    @pytest.mark.parametrize("case", CASES)
    def test_affine(self, tool, mode, case):
        pair, options, point = CASES[case]
        assert_agrees(tool, Scoring.affine(mode=mode, **options), pair, point)

    @pytest.mark.parametrize("mode", MODES)
    @pytest.mark.parametrize("point", [(11, 1), (8.25, 0.7), (2, 2)])
    def test_an_open_that_includes_the_first_space(self, tool, mode, point):
        assert_agrees(tool, Scoring.affine(mode=mode, open_includes_extend=True), PROTEIN, point)

    def test_edit(self, tool):
        assert_agrees(tool, Scoring.edit(nucleotide=True), RNA, (0.7, 0.9))

    def test_an_asymmetric_matrix_file(self, tool, tmp_path):
        path = tmp_path / "it's mine.mat"
        path.write_text("  A C G U\nA 3 -1 2 -4\nC -3 2.5 -1 0\nG -5 0 4 -1\nU 1 -2 -3 3\n")
        assert_agrees(tool, Scoring.affine(matrix=parse_matrix(path.read_text(), str(path))), RNA, (4, 1))


def test_emboss_gets_its_own_spelling_of_the_penalties():
    words = shlex.split(command("needle", Scoring.affine(mode="ends-free"), (9.5, 0.5)))
    assert words[3:10] == ["-datafile", "EBLOSUM62", "-gapopen", "10", "-gapextend", "0.5", "-noendweight"]
    assert "-endweight -endopen 12 -endextend 1" in command("needle", Scoring.affine(), (11, 1))
    assert "EDNAFULL" in command("water", Scoring.affine(nucleotide=True, mode="local"), (11, 1))


@pytest.mark.parametrize("includes", [False, True])
@pytest.mark.parametrize("point", [(11, 1), (2.5, 0.25), (2, 2)])
def test_printed_penalties_typed_back_give_the_same_alignment(point, includes):
    scoring = Scoring.affine(mode="ends-free", open_includes_extend=includes)
    words = shlex.split(command("needle", scoring, point))
    printed = tuple(float(words[words.index(flag) + 1]) for flag in ("-gapopen", "-gapextend"))
    assert (printed == point) == includes
    typed = Scoring.affine(mode="ends-free", open_includes_extend=True)
    assert run_at(typed, PROTEIN, printed) == run_at(scoring, PROTEIN, point)


def test_penalties_beyond_the_range_of_emboss_shrink_with_the_matrix():
    text = command("water", Scoring.affine(mode="local", matrix="HOXD70"), (400, 30))
    assert "\nA 11.375 -14.25 -3.875 -15.375 -15.375\n" in text
    assert "-gapopen 53.75 -gapextend 3.75 " in text


@pytest.mark.parametrize("point", [(10, 0.7), (8.6108, 0.4776), (1 / 3, 0.1234567891234)])
def test_emboss_gets_only_numbers_that_single_precision_adds_exactly(point):
    text = command("needle", Scoring.affine(mode="ends-free"), point)
    numbers = [float(word) for word in text.split() if re.fullmatch(r"-?\d+\.\d+", word)]
    assert all((number * 2**14).is_integer() for number in numbers)
    opening, extending = numbers[-2:]
    assert extending / opening == pytest.approx(point[1] / sum(point), rel=0.01)


def test_emboss_gets_a_binary_point_with_the_same_alignment():
    family = AlignmentFamily(Scoring.affine(mode="ends-free"), "needle")
    near = family.point_for_tool(PROTEIN, (10, 0.7))
    assert (near, run_at(family.scoring, PROTEIN, near)) == (
        (10, 0.6875),
        run_at(family.scoring, PROTEIN, (10, 0.7)),
    )
    tuned = tune(Dataset.of(family, [[PROTEIN], [Pair.of(evolve(6, length=80))]]), family.slice).best.point
    assert "EBLOSUM62" in command("needle", family.scoring, tuned)


def test_parasail_does_not_overflow_on_long_decimals():
    pytest.importorskip("parasail")
    scoring, point = Scoring.affine(), (8.123456789, 0.987654321)
    ours = scoring.score(run_at(scoring, PROTEIN, point).features, point)
    assert tools_score("parasail", scoring, PROTEIN, point) == pytest.approx(float(ours), abs=0.01)


@pytest.mark.parametrize(("tool", "mode"), [("water", "global"), ("needle", "local")])
def test_a_mode_that_the_tool_lacks_is_refused(tool, mode):
    with pytest.raises(InputError, match=f"no {mode}"):
        command(tool, Scoring.affine(mode=mode), (11, 1))


def test_a_tool_sets_the_default_to_beat():
    plane = AlignmentFamily(Scoring.affine()).slice
    firsts = [
        plane.coordinates(next(iter(known_defaults(Scoring.affine(), tool).values())))
        for tool in ("biopython", "needle", "parasail")
    ]
    assert firsts == [(11, 1), (9.5, 0.5), (9, 1)]
    assert plane.coordinates(known_defaults(Scoring.affine(free=("extend", "open")))["BLAST"]) == (11, 1)
