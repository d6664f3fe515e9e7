import json
from dataclasses import replace

import numpy as np
import pytest

from ddad_gui.cli import main
from ddad_gui.studies import running
from ddad_gui.studies.alignment.catalogue import EXAMPLES
from ddad_gui.studies.alignment.settings import ALIGN, TUNE
from ddad_gui.studies.blocks import Copy
from ddad_gui.studies.explorer import cursor
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance, Split, Workspace
from engine.alignment import AlignmentFamily, Scoring, draw_pairs
from engine.alignment.evolution import evolve
from engine.errors import InputError
from engine.instances import Sequences
from engine.work import INLINE
from tests.ddad_gui.studies.look import Look

FAMILIES = [evolve(seed, length=40, gap_rate=0.15) for seed in range(5)]
UNALIGNED = Sequences(("a", "b"), ("MKLV", "MKV"))


def tuned(workspace):
    return running.run(TUNE, TUNE.request(workspace), INLINE, Cache())


def workspace_of(families):
    instances = [Instance(f"family {number}", data) for number, data in enumerate(families)]
    return Workspace().adding(instances).with_settings(TUNE, pairs=2)


@pytest.mark.parametrize(
    ("flags", "mode", "baseline"),
    [
        ([], "global", "BLAST"),
        (["--tool", "needle"], "ends-free", "EMBOSS"),
        (["--tool", "needle", "--mode", "global"], "global", "EMBOSS"),
        (["--tool", "water"], "local", "EMBOSS"),
        (["--tool", "parasail", "--mode", "local"], "local", "parasail"),
    ],
)
def test_the_tool_sets_the_mode_that_is_tuned(tmp_path, capsys, flags, mode, baseline):
    for number, family in enumerate(FAMILIES):
        records = zip(family.names, family.rows, strict=True)
        (tmp_path / f"{number}.fa").write_text("".join(f">{name}\n{row}\n" for name, row in records))
    assert main(["align", str(tmp_path), "--holdout", "0", "--pairs", "2", "--json", *flags]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["mode"], answer["defaults"][0]["name"]) == (mode, baseline)
    algorithm = AlignmentFamily(Scoring.affine(mode=mode, open_includes_extend=bool(flags)))
    pairs = [pair for family in FAMILIES for pair in draw_pairs(family, 2)]

    def mean(point):
        return np.mean([algorithm.run(pair, algorithm.slice.point_at(point)).accuracy for pair in pairs])

    assert answer["best"]["train"] == pytest.approx(mean(answer["best"]["point"]))
    others = np.random.default_rng(0).uniform((5, 0), (30, 5), (8, 2)).round(3).tolist()
    assert max(map(mean, others)) <= answer["best"]["train"] + 1e-12


def test_a_row_opens_its_pair_at_the_tuned_point():
    workspace = workspace_of(FAMILIES).with_settings(ALIGN, tool="water")
    outcome = tuned(workspace)
    opened = outcome.exhibit("instances").pick(outcome.scene(workspace), 7)(workspace)
    alignment = cursor.outcome(running.solve(ALIGN, opened).scene(opened))
    assert opened.study == "align"
    assert alignment.pair == draw_pairs(FAMILIES[3], 2)[1]
    assert alignment.accuracy == outcome.draw(outcome.scene(workspace, chart="instances")).rows[7][2]


def test_files_without_a_reference_are_left_out_by_name():
    assert "no reference pair to score: family 1." in tuned(workspace_of([FAMILIES[0], UNALIGNED])).notices[0]
    with pytest.raises(InputError, match="needs reference alignments"):
        tuned(workspace_of([UNALIGNED, UNALIGNED]))


def test_proteins_and_nucleotides_are_not_tuned_together():
    with pytest.raises(InputError, match="family 0 holds proteins and family 1 holds DNA"):
        tuned(workspace_of([FAMILIES[0], evolve(0, "dna")]))


def test_the_examples_show_what_they_say():
    proteins, rna = (each.build() for each in EXAMPLES[-2:])
    assert tuned(proteins).result.advice.tuned
    outcome = tuned(rna)
    [copy] = [block for block in outcome.behaviour.inspect(outcome.scene(rna)) if isinstance(block, Copy)]
    assert copy.text.startswith("needle ")
    assert outcome.result.problem.setup.startswith("Simulated sequences. Ends-free")


@pytest.mark.parametrize("tool", [None, "biopython"])
def test_the_advice_is_printed_as_it_would_be_typed(tool):
    workspace = (
        workspace_of(FAMILIES).with_settings(ALIGN, tool=tool).with_view(TUNE, best=True).showing(TUNE)
    )
    look = Look(workspace)
    opening, extending = look.json["best"]["point"]
    assert f"gap open = {opening:g}, gap extend = {extending:g}: " in look.summary
    assert f"open_gap_score = -{round(opening + extending * (not tool), 9):g}\n" in look.summary
    typed = Look(workspace.with_view(TUNE, point=(f"{opening:g}", f"{extending:g}"))).json["defaults"][0]
    assert (typed["point"], typed["train"]) == ([opening, extending], look.json["best"]["train"])


def test_more_weights_start_from_the_exact_best_of_two():
    workspace, weights = (
        workspace_of(FAMILIES[:3]).with_settings(TUNE, trials=40),
        ("match", "open", "extend"),
    )
    look = Look(
        workspace.with_settings(ALIGN, tune=weights).with_view(TUNE, axes=("open", "match")).showing(TUNE)
    )
    match, opening, extending = look.json["best"]["point"]
    family = AlignmentFamily(Scoring.affine())
    point = family.scoring.point(match=match, open=opening, extend=extending)
    accuracies = [family.run(pair, point).accuracy for each in FAMILIES[:3] for pair in draw_pairs(each, 2)]
    assert look.json["best"]["train"] == pytest.approx(np.mean(accuracies))
    assert look.json["best"]["train"] >= Look(workspace.showing(TUNE)).json["best"]["train"]
    plane = look.shown.plot("train")
    assert (plane.x.label, plane.y.label, "sampled" in plane.title) == ("gap open", "match score", False)


def test_the_command_follows_the_advice_and_the_best_point_is_one_click_away():
    look = Look(workspace_of(FAMILIES[:3]).showing(TUNE))
    assert "open_gap_score = -12\n" in look.json["command"]
    best = look.after(look.press("Show the best on these files"))
    assert f"extend_gap_score = -{look.result.point[1]:g}\n" in best.json["command"] != look.json["command"]


def test_a_clearly_better_mode_is_named_and_offered():
    families = [evolve(seed, length=60, divergence=2) for seed in range(10)]
    look = Look(workspace_of(families).with_settings(ALIGN, mode="local").showing(TUNE))
    scores = {
        mode: [
            np.mean(
                [
                    AlignmentFamily(Scoring.affine(mode=mode)).run(pair, Scoring.affine().point()).accuracy
                    for pair in draw_pairs(each, 2)
                ]
            )
            for each in families
        ]
        for mode in ("global", "local")
    }
    assert look.json["modes"]["global"]["gain"] == pytest.approx(
        np.mean(scores["global"]) - np.mean(scores["local"])
    )
    assert "Switch to global mode" in look.summary
    assert look.press("Switch to global mode").settings(ALIGN).mode == "global"


@pytest.mark.parametrize("seed", range(2))
def test_a_truncated_twin_counts_once_and_a_file_with_nothing_to_score_not_at_all(seed):
    families = [evolve(each, length=90) for each in range(7)]
    twin = replace(families[2], rows=tuple(row[10:80] for row in families[2].rows))
    workspace = workspace_of([UNALIGNED, *families, twin]).with_split(Split(0.3, seed))
    answer = Look(workspace.showing(TUNE)).json
    tests = [file["test"] for file in answer["files"]]
    assert sorted(answer["online"]["order"]) == [1, 2, 3, 4, 5, 6, 7]
    assert (tests[0], sum(tests[1:8]), tests[8]) == (False, 2, tests[3])
    assert answer["files"][8]["utility"] is not None


def test_stable_pairs_are_more_often_right():
    families = [evolve(seed, length=80, divergence=1.8) for seed in range(6)]
    bars = Look(workspace_of(families).showing(TUNE), "stability").layer("stability", "counts")
    assert bars.y[-1] > bars.y[0] + 0.2
