import csv
import io
import json
import re
from fractions import Fraction

import numpy as np
import pytest
from Bio import AlignIO

from ddad_gui.cli import main
from ddad_gui.studies import running
from ddad_gui.studies.alignment import exploration
from ddad_gui.studies.alignment.settings import ALIGN, MATRICES, SAVE_COLUMNS, SAVE_STOCKHOLM
from ddad_gui.studies.alignment.typed_pair import with_words
from ddad_gui.studies.blocks import Code
from ddad_gui.studies.explorer import cursor
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Workspace
from engine.alignment import Pair, Scoring
from engine.alignment.evolution import evolve
from engine.alignment.matrices import bundled_names
from engine.instances import Sequences
from engine.work import Progress, Work
from tests.ddad_gui.studies.look import Look, example, holding
from tests.engine.alignment.helpers import MODES, area, biopython_score

FAMILY = evolve(4, length=60, divergence=1.8, gap_rate=0.1)


def workspace_of(data=FAMILY, **settings):
    return holding(ALIGN, data).with_settings(ALIGN, **settings)


@pytest.fixture
def align(tmp_path, capsys):
    def run(rows, *flags, status=0):
        path = tmp_path / "pair.fa"
        path.write_text("".join(f">s{index}\n{row}\n" for index, row in enumerate(rows)))
        assert main(["align", str(path), "--json", *map(str, flags)]) == status
        output = capsys.readouterr()
        return output.err if status else json.loads(output.out)

    return run


@pytest.mark.parametrize("mode", MODES)
def test_the_json_has_exact_corners_and_optimal_alignments(align, mode):
    answer = align(FAMILY.rows, "--mode", mode, "--first", 2, "--second", 4)
    pair, scoring, total = Pair.of(FAMILY, 1, 3), Scoring.affine(mode=mode), 0
    for region in answer["regions"]:
        corners, features = [tuple(map(Fraction, corner)) for corner in region["polygon"]], region["features"]
        total += area(corners)
        x, y = corners[0]
        score = features["matrix"] - x * features["gaps"] - y * features["spaces"]
        assert score == pytest.approx(biopython_score(pair, scoring, (x, y)))
        assert pair.second.startswith(region["alignment"][1].replace("-", ""), region.get("start", (0, 0))[1])
    assert total == 150


def test_one_point_gives_the_score_the_count_and_files(align, tmp_path):
    saved = tmp_path / "out.aln"
    answer = align(["AAAA", "AA"], "--match", 3, "--mismatch", -1, "--at", 0, 0.5, "--clustal", saved)
    assert (answer["score"], answer["co_optimal"]) == (5, 6)
    assert [str(record.seq) for record in AlignIO.read(saved, "clustal")] == answer["alignment"]
    assert align(["GATT", "GCT"], "--model", "edit", "--at", 0.25, 1)["score"] == 1.25


def test_a_matrix_file_and_other_axes(align, tmp_path):
    matrix = tmp_path / "own.mat"
    matrix.write_text("  A C\nA 2 -1\nC -1 0.5\n")
    flags = ["--matrix-file", matrix, "--x-axis", "matrix", "--y-axis", "match", "--gap-open", 4]
    answer = align(["AACC", "AAC"], *flags, "--at", 2, 10)
    assert answer["score"] == 2 * 4.5 + 10 * 3 - 4 - 1
    assert answer["axes"] == ["matrix weight", "match score"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--second", 3], "no sequence 3"),
        (["--at", -1, 1], "cannot be negative"),
        (["--x-axis", "extend"], "two different"),
        (["--matrix-file", "absent.mat"], "absent.mat"),
        (["--model", "edit", "--tool", "water"], "edit model is global"),
    ],
)
def test_what_cannot_be_done_is_refused(align, flags, cause):
    assert cause in align(["ACGT", "AGT"], *flags, status=1)


def test_every_matrix_of_biopython_is_on_offer():
    assert sorted(MATRICES) == sorted(bundled_names())


@pytest.mark.parametrize(
    "workspace",
    [
        workspace_of(mode="local", x_axis="mismatch", y_axis="match"),
        workspace_of(model="edit", box=(0.5, 2.0, 0.25, 1.0)),
        workspace_of(at=(3.0, 1.0), tool="needle"),
        workspace_of(Sequences(("a", "b"), ("WWWW", "PP")), mode="local"),
        workspace_of(Sequences(("a", "b"), ("A", "A"), aligned=True), mode="ends-free"),
    ],
)
def test_every_figure_bears_a_stale_view_and_any_pointer(workspace):
    stale = {"cursor": (99.0, -4.0), "step": 50, "boundaries": True}
    Look(workspace.with_view(ALIGN, **stale)).visit_everything()


def test_a_click_or_a_row_selects_its_region():
    table = Look(workspace_of(), "list")
    rows, plane, found = table.shown.rows, table.at("regions"), table.result
    assert [row[1] for row in rows] == sorted((row[1] for row in rows), reverse=True)
    for row, (_, _, x, y, *_) in enumerate(rows):
        index = found.map.region_at((x, y))
        for moved in plane.click("plane", x, y, pixels=1e7), table.pick(row):
            scene = plane.after(moved).scene
            assert found.map.regions_at(cursor.cursor(scene).coordinates) == [index]
            assert (
                found.family.run(found.instance, cursor.cursor(scene).point) == found.regions[index].outcome
            )


def test_two_typed_words_open_on_regions_that_carry_their_alignments():
    look = Look(with_words("ACGTTGACCTAGGA", "TTGCAGTCAGAC", Workspace()))
    layers = look.shown.plot("plane").layers
    for index, region in enumerate(look.result.regions):
        lines = [layers[f"outcome {index + 1}, line {line}"] for line in (1, 2)]
        assert tuple(line.texts[0] for line in lines) == region.outcome.rows
        assert {look.result.map.region_at((line.x, line.y)) for line in lines} == {index}
    letters = sum(len(look.layer("alignment", key).texts) for key in ("row 1", "row 1, matches"))
    assert letters == len(cursor.outcome(look.scene).rows[0])


def test_the_cursor_starts_off_a_tie_and_shows_the_tie_s_own_value_on_it():
    look = Look(with_words("ACGTTGACCTAGGA", "TTGCAGTCAGAC", Workspace()), "slice")
    plot, dot = cursor.line_view(look.scene).plot, look.layer("pieces", "cursor point")
    assert dot.x not in plot.breakpoints
    assert dot.x < plot.shown[1]
    assert dot.y == plot.values[plot.piece_at(dot.x)] == int(look.facts["Spaces"])
    tie = look.after(look.click("pieces", 1, 5))
    assert (tie.layer("pieces", "cursor point").y, tie.facts["Spaces"]) == (4, "8 → 2")
    assert tie.layer("pieces", "cursor text").texts[0].endswith("4")
    assert "ρ₁ = 1, space cost ρ₂ = 1" in look.summary


def test_a_clicked_boundary_is_where_the_two_alignments_score_the_same():
    look = Look(workspace_of())
    middles = look.result.map.edges.mean(axis=1)
    for x, y in middles[((middles > 0.2) & (middles < (29, 4.9))).all(axis=1)][::5]:
        clicked = look.after(look.click("plane", x + 1e-5, y, pixels=1e6))
        crossing, point = cursor.crossing(clicked.scene), cursor.cursor(clicked.scene).coordinates
        assert crossing.before != crossing.after
        best = biopython_score(look.result.instance, look.result.scoring, point)
        for side in crossing.before, crossing.after:
            assert look.result.scoring.score(side.features, point) == pytest.approx(best)
        left, right = re.search(r"where (.*) = (.*?)\. ", clicked.words).groups()
        sides = (
            eval(text.replace("·", "*"), {"open": point[0], "extend": point[1]}) for text in (left, right)
        )
        assert next(sides) == pytest.approx(next(sides))


def test_a_drawn_slice_shows_what_running_the_algorithm_gives():
    look = Look(workspace_of(), "slice")
    drawn = look.after(look.drag("plane", (12.004, 0.1), (-3, 2)))
    assert cursor.line_view(drawn.scene).ends == ((0, 2), (12, 0.1))
    bars = drawn.layer("pieces", "bars")
    assert len(bars.shapes) > 3
    for shape, accuracy in zip(bars.shapes, bars.values, strict=True):
        x = shape[:, 0].mean()
        assert (
            look.result.family.run(
                look.result.instance, look.result.slice.point_at((x, 2 - 1.9 * x / 12))
            ).accuracy
            == accuracy
        )


def test_a_click_on_the_ratio_selects_the_alignment_of_that_piece():
    look = Look(workspace_of(model="edit"), "slice")
    steps = cursor.line_view(look.scene).plot
    for index, piece in enumerate(steps.partition.pieces):
        assert (
            cursor.outcome(look.after(look.click("pieces", steps.inside(index), 0, 1e5)).scene)
            == piece.outcome
        )


def test_the_pages_of_an_alignment_hold_all_of_it():
    look = Look(workspace_of(evolve(1, length=330), at=(11.0, 1.0)), "alignment")
    assert look.answer.steps(look.scene) == 2
    pages = [look.after(look.workspace.with_view(ALIGN, step=step)) for step in range(2)]
    letters = []
    for page in pages:
        marks = page.layer("alignment", "row 2"), page.layer("alignment", "row 2, matches")
        letters += [
            letter
            for *_, letter in sorted(
                place for each in marks for place in zip(each.y, each.x, each.texts, strict=True)
            )
        ]
    assert "".join(letters) == cursor.outcome(look.scene).rows[1]


def so_far(workspace):
    looks = []
    work = Work(None, Progress(partial=lambda build: looks.append(Look(workspace, answer=build()))))
    assert not running.run(ALIGN, ALIGN.request(workspace), work, Cache()).notices
    return looks


def test_regions_so_far_are_marked_as_unfinished():
    looks = so_far(workspace_of())
    assert looks
    assert all("unfinished" in shown.headline for look in looks for shown in look.drawn.values())


def test_a_long_pair_counts_its_co_optimals_only_when_asked(monkeypatch):
    monkeypatch.setattr(exploration, "_SLOW_CELLS", 10)
    look = Look(workspace_of())
    assert "tie for the best" not in look.words
    assert "tie for the best" in look.after(look.press("Align at this point only")).words


def test_a_long_pair_says_that_it_is_slow_and_offers_one_point(monkeypatch):
    monkeypatch.setattr(exploration, "_SLOW_CELLS", 10)
    first = so_far(workspace_of())[0]
    assert "take minutes" in first.answer.notices[0]
    assert (
        Look(first.press("Align at this point only")).scene.settings.at
        == cursor.cursor(first.scene).coordinates
    )


def test_one_point_leads_back_to_the_plane():
    plane = Look(Look(workspace_of(at=(3.0, 2.0))).press("Explore all values"))
    assert plane.result.regions
    assert cursor.cursor(plane.scene).coordinates == (3, 2)


def test_a_protein_against_a_nucleotide_sequence_gets_a_notice():
    look = Look(workspace_of(Sequences(("gene", "product"), ("ATGAAAGTT", "MKV"))))
    assert look.answer.notices == ("product looks like a protein, and gene like DNA or RNA.",)


def test_identical_sequences_with_long_names():
    look = Look(workspace_of(Sequences(("a" * 40, "b" * 40), ("MKVW", "MKVW"), aligned=True)))
    assert "identical" in look.answer.notices[0]
    assert look.at("alignment").shown.plots[0].y.ticks[0] == "aaaaaaaaa…aaaa  1"


def test_counts_get_whole_ticks_and_no_bar_goes_below_zero():
    look = Look(workspace_of(Sequences(("a", "b"), ("GATTACA", "GCATGCT"))))
    assert look.layer("plane", "regions").scale.integer
    steps = look.at("slice").shown.plot("pieces")
    assert steps.y.integer
    assert min(shape[:, 1].min() for shape in steps.layers["bars"].shapes) == 0


def test_a_sliver_with_very_many_gaps_does_not_take_the_colours():
    regions = Look(
        workspace_of(
            Sequences(
                ("a", "b"), tuple(row.replace("-", "") for row in evolve(0, "dna", length=400).rows[:2])
            )
        )
    ).layer("plane", "regions")
    assert regions.scale.high < max(regions.values) / 2
    assert regions.scale.clipped


def test_stability_is_exported_for_each_column():
    look = Look(workspace_of(at=(11.0, 1.0), stability=True))
    shares, outputs = look.json["stability"], look.answer.behaviour.outputs
    read = AlignIO.read(io.StringIO(outputs[SAVE_STOCKHOLM](look.scene)), "stockholm")
    assert tuple(str(record.seq) for record in read) == look.json["alignment"]
    assert [mark == "*" for mark in read.column_annotations["GC:stability"]] == (shares >= 0.95).tolist()
    rows = list(csv.DictReader(io.StringIO(outputs[SAVE_COLUMNS](look.scene))))
    assert [float(row["Stability"] or "nan") for row in rows] == pytest.approx(shares, nan_ok=True)


def test_the_alignment_fits_the_inspector_wherever_it_starts():
    rows = ("P" * 1200 + "WCHM" * 20, "WCHM" * 20)
    code = Look(workspace_of(Sequences(("a", "b"), rows), mode="local", at=(11.0, 1.0)), "path").blocks(Code)[
        0
    ]
    lines = ["".join(text for text, _ in line) for line in code.lines]
    assert lines[0].startswith("1201 WCHM")
    assert max(map(len, lines)) <= Code.LETTERS


def test_the_summary_ends_with_the_command_of_the_target_tool():
    summary = Look(workspace_of(tool="water", at=(8.0, 0.25))).summary
    assert summary.endswith("-gapopen 8 -gapextend 0.25 -outfile aligned.water")


def test_the_examples_show_what_they_say():
    plane = Look(example("alignment-plane"))
    assert len(plane.result.regions) > 100
    assert "Simulated" in plane.shown.caption
    table = Look(example("alignment-table"))
    layers = table.shown.plots[0].layers
    arrows = {
        (round(y), round(x), round(to_y), round(to_x))
        for name in ("case 1", "case 3", "case 2")
        for x, y, to_x, to_y in zip(
            layers[name].x, layers[name].y, layers[name].to_x, layers[name].to_y, strict=True
        )
    }
    path = cursor.outcome(table.scene).path
    assert set(map(tuple, np.hstack([path[1:], path[:-1]]).tolist())) <= arrows
