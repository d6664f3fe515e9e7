import json
from fractions import Fraction

import numpy as np
import pytest
from Bio import AlignIO

from ddad_gui.cli import main
from ddad_gui.figure.model import Pointer
from ddad_gui.studies import running
from ddad_gui.studies.alignment import result, selection
from ddad_gui.studies.alignment.catalogue import EXAMPLES, GENERATORS, Typed
from ddad_gui.studies.alignment.settings import ALIGN, MATRICES
from ddad_gui.studies.blocks import Button, Code, Note
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance, Workspace
from engine.alignment import Pair, Scoring
from engine.alignment.evolution import evolve
from engine.alignment.matrices import bundled_names
from engine.errors import InputError
from engine.instances import Sequences
from engine.work import INLINE, Progress, Work
from tests.engine.alignment.helpers import MODES, area, biopython_score

FAMILY = evolve(4, length=60, divergence=1.8, gap_rate=0.1)


def workspace_of(data=FAMILY, **settings):
    return Workspace().adding([Instance("family", data)]).with_settings(ALIGN, **settings).showing(ALIGN)


def example(name):
    return next(each for each in EXAMPLES if each.name == name).build()


def shown(workspace, chart=None):
    outcome = running.solve(ALIGN, workspace)
    scene = outcome.scene(workspace, chart=chart)
    return outcome, scene, outcome.draw(scene)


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
    workspace = workspace.with_view(ALIGN, point=(99.0, -4.0), step=50, colour="matrix", boundaries=True)
    outcome = running.solve(ALIGN, workspace)
    for chart in outcome.exhibits:
        scene = outcome.scene(workspace, chart=chart.name)
        figure = outcome.draw(scene)
        assert figure.headline
        for plot in getattr(figure, "plots", ()):
            for x, y in np.linspace(plot.home[::2], plot.home[1::2], 7).tolist():
                if chart.hover:
                    chart.hover(scene, Pointer(plot.key, x, y))
                if edit := chart.click and chart.click(scene, Pointer(plot.key, x, y)):
                    assert outcome.behaviour.inspect(outcome.scene(edit(workspace)))
    assert outcome.behaviour.summary(scene)


def test_a_click_or_a_row_selects_a_point_strictly_inside_its_region():
    workspace = workspace_of()
    outcome, scene, _ = shown(workspace)
    rows = shown(workspace, "list")[2].rows
    assert [row[0] for row in rows] == sorted((row[0] for row in rows), reverse=True)
    for row, (_, x, y, *_) in enumerate(rows):
        index = outcome.result.map.region_at((x, y))
        region = outcome.result.regions[index]
        clicked = outcome.exhibit("regions").click(scene, Pointer("plane", x, y, (1e-4, 1e-4)))
        for edit in (clicked, outcome.exhibit("list").pick(scene, row)):
            chosen = selection.selected(outcome.scene(edit(workspace)))
            assert (chosen.region, chosen.inside) == (index, True)
            assert outcome.result.family.run(outcome.result.pair, chosen.point) == region.outcome


def test_another_colour_does_not_align_along_the_slice_again(monkeypatch):
    workspace = workspace_of()
    outcome, _, before = shown(workspace, "slice")
    monkeypatch.setattr("engine.alignment.regions.line", lambda *_: pytest.fail("aligned again"))
    after = outcome.draw(outcome.scene(workspace.with_view(ALIGN, colour="gaps"), chart="slice"))
    assert (before.plot("slice").y.label, after.plot("slice").y.label) == ("accuracy Q", "gaps")
    assert after.headline == before.headline


def test_a_drawn_slice_shows_what_running_the_algorithm_gives():
    workspace = workspace_of()
    outcome, scene, _ = shown(workspace, "slice")
    drag = outcome.exhibit("slice").grab(scene, Pointer("plane", 12.004, 0.1, shift=True))
    _, _, figure = shown(drag(Pointer("plane", -3, 2))(workspace))
    assert "from (0, 2) to (12, 0.1)" in figure.headline
    bars = figure.plot("slice").layers["bars"]
    assert len(bars.shapes) > 3
    for shape, accuracy in zip(bars.shapes, bars.values, strict=True):
        x = shape[:, 0].mean()
        assert outcome.result.family.run(outcome.result.pair, (x, 2 - 1.9 * x / 12)).accuracy == accuracy


def test_the_pages_of_an_alignment_hold_all_of_it():
    workspace = workspace_of(evolve(1, length=330), at=(11.0, 1.0))
    outcome, scene, _ = shown(workspace, "alignment")
    assert outcome.steps(scene) == 2
    pages = [outcome.draw(outcome.scene(workspace.with_view(ALIGN, step=step))) for step in range(2)]
    letters = [letter for page in pages for letter in page.plots[0].layers["row 2"].texts]
    assert "".join(letters) == selection.selected(scene).alignment.rows[1]


def test_regions_so_far_are_marked_as_unfinished():
    workspace, headlines = workspace_of(), []

    def look(build):
        outcome = build()
        scenes = [outcome.scene(workspace, chart=chart.name) for chart in outcome.exhibits]
        headlines.extend(outcome.draw(scene).headline for scene in scenes)
        assert outcome.behaviour.inspect(outcome.scene(workspace))

    running.run(ALIGN, ALIGN.request(workspace), Work(None, Progress(partial=look)), Cache())
    assert headlines
    assert all("unfinished" in headline for headline in headlines)


def test_a_long_pair_counts_its_co_optimals_only_when_asked(monkeypatch):
    monkeypatch.setattr(result, "_LONG_CELLS", 10)
    workspace = workspace_of()
    outcome, scene, _ = shown(workspace)
    [button] = [block for block in outcome.behaviour.inspect(scene) if isinstance(block, Button)]
    blocks = outcome.behaviour.inspect(outcome.scene(button.edit(workspace)))
    assert any(isinstance(block, Note) and "optimal here" in block.text for block in blocks)


def test_a_long_pair_says_that_it_is_slow_and_offers_one_point(monkeypatch):
    monkeypatch.setattr(result, "_LONG_CELLS", 10)
    workspace, partials = workspace_of(), []
    work = Work(None, Progress(partial=lambda build: partials.append(build())))
    assert not running.run(ALIGN, ALIGN.request(workspace), work, Cache()).notices
    first = partials[0]
    assert "take minutes" in first.notices[0]
    blocks = first.behaviour.inspect(first.scene(workspace))
    [button] = [block for block in blocks if isinstance(block, Button)]
    assert shown(button.edit(workspace))[2].headline.startswith(
        "At gap open = 11, gap extend = 1 the score is"
    )


def test_one_point_leads_back_to_the_plane():
    workspace = workspace_of(at=(3.0, 2.0))
    outcome, scene, _ = shown(workspace)
    [button] = [block for block in outcome.behaviour.inspect(scene) if isinstance(block, Button)]
    outcome, scene, _ = shown(button.edit(workspace))
    assert outcome.result.regions
    assert selection.selected(scene).point == (3, 2)


def test_a_protein_against_a_nucleotide_sequence_gets_a_notice():
    outcome, _, _ = shown(workspace_of(Sequences(("gene", "product"), ("ATGAAAGTT", "MKV"))))
    assert outcome.notices == ("product looks like a protein, and gene like DNA or RNA.",)


def test_identical_sequences_with_long_names():
    workspace = workspace_of(Sequences(("a" * 40, "b" * 40), ("MKVW", "MKVW"), aligned=True))
    outcome, _, figure = shown(workspace)
    assert "identical" in outcome.notices[0]
    assert figure.plot("plane").layers["regions"].scale.span == (0, 1)
    assert shown(workspace, "alignment")[2].plots[0].y.ticks[0] == "aaaaaaaaaaa…  1"


def test_counts_get_whole_ticks_and_no_bar_goes_below_zero():
    workspace = workspace_of(Sequences(("a", "b"), ("GATTACA", "GCATGCT")))
    assert shown(workspace)[2].plot("plane").layers["regions"].scale.integer
    steps = shown(workspace, "slice")[2].plot("slice")
    assert steps.y.integer
    assert min(shape[:, 1].min() for shape in steps.layers["bars"].shapes) == 0


def test_a_sliver_with_very_many_gaps_does_not_take_the_colours():
    workspace = workspace_of(evolve(0, "dna", length=400)).with_view(ALIGN, colour="gaps")
    regions = shown(workspace)[2].plot("plane").layers["regions"]
    assert regions.scale.high < max(regions.values) / 2
    assert "that or more" in regions.scale.label


def test_a_marked_default_is_explained_in_its_own_numbers():
    outcome, scene, _ = shown(workspace_of())
    hover = outcome.exhibit("regions").hover
    assert hover(scene, Pointer("plane", 9.5, 0.5, (0.01, 0.01))).endswith("writes as 10 and 0.5")
    assert hover(scene, Pointer("plane", 11, 1, (0.01, 0.01))).endswith("writes as 11 and 1")


def test_the_alignment_fits_the_inspector_wherever_it_starts():
    rows = ("P" * 1200 + "WCHM" * 20, "WCHM" * 20)
    outcome, scene, _ = shown(workspace_of(Sequences(("a", "b"), rows), mode="local", at=(11.0, 1.0)))
    code = next(block for block in outcome.behaviour.inspect(scene) if isinstance(block, Code))
    lines = ["".join(text for text, _ in line) for line in code.lines]
    assert lines[0].startswith("1201 WCHM")
    assert max(map(len, lines)) <= Code.LETTERS


def test_the_summary_ends_with_the_command_of_the_target_tool():
    outcome, scene, _ = shown(workspace_of(tool="water", at=(8.0, 0.25)))
    assert outcome.behaviour.summary(scene).endswith("-gapopen 8.25 -gapextend 0.25 -outfile aligned.water")


def test_typed_sequences_are_letters():
    make = GENERATORS[1].make
    assert make(Typed("ac gt", "AGT"), INLINE)[0].data.rows == ("ACGT", "AGT")
    with pytest.raises(InputError, match="letters"):
        make(Typed("", "A-C"), INLINE)


def test_the_examples_show_what_they_say():
    outcome, _, figure = shown(example("alignment-plane"))
    assert len(outcome.result.regions) > 100
    assert "Simulated" in figure.caption
    assert shown(example("alignment-census"))[2].headline.startswith("8,097,453 alignments")
    assert "boundary function" in shown(example("alignment-boundaries"))[2].legend
    _, scene, figure = shown(example("alignment-table"))
    layers = figure.plots[0].layers
    arrows = {
        (round(y), round(x), round(to_y), round(to_x))
        for name in ("pair", "space in the first", "space in the second")
        for x, y, to_x, to_y in zip(
            layers[name].x, layers[name].y, layers[name].to_x, layers[name].to_y, strict=True
        )
    }
    path = selection.selected(scene).alignment.path
    assert set(map(tuple, np.hstack([path[1:], path[:-1]]).tolist())) <= arrows
