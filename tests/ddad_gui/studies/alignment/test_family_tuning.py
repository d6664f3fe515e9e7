import json

import numpy as np
import pytest

from ddad_gui.cli import main
from ddad_gui.studies import running
from ddad_gui.studies.alignment.catalogue import EXAMPLES
from ddad_gui.studies.alignment.settings import ALIGN, TUNE
from ddad_gui.studies.blocks import Copy
from ddad_gui.studies.explorer import cursor
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance, Workspace
from engine.alignment import AlignmentFamily, Scoring, draw_pairs
from engine.alignment.evolution import evolve
from engine.errors import InputError
from engine.instances import Sequences
from engine.work import INLINE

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
    algorithm = AlignmentFamily(Scoring.affine(mode=mode))
    pairs = [pair for family in FAMILIES for pair in draw_pairs(family, 2)]

    def mean(point):
        return np.mean([algorithm.run(pair, point).accuracy for pair in pairs])

    assert answer["best"]["train"] == pytest.approx(mean(answer["best"]["point"]))
    others = np.random.default_rng(0).uniform(0, (30, 5), (8, 2)).round(3).tolist()
    assert max(map(mean, others)) <= answer["best"]["train"] + 1e-12


def test_a_row_opens_its_pair_at_the_tuned_point():
    workspace = workspace_of(FAMILIES).with_settings(ALIGN, tool="water")
    outcome = tuned(workspace)
    opened = outcome.exhibit("instances").pick(outcome.scene(workspace), 7)(workspace)
    alignment = cursor.outcome(running.solve(ALIGN, opened).scene(opened))
    assert opened.study == "align"
    assert alignment.pair == draw_pairs(FAMILIES[3], 2)[1]
    assert alignment.accuracy == outcome.result.tuning.recommended.by_instance[7]


def test_files_without_a_reference_are_left_out_by_name():
    assert "no reference pair to score: family 1." in tuned(workspace_of([FAMILIES[0], UNALIGNED])).notices[0]
    with pytest.raises(InputError, match="needs reference alignments"):
        tuned(workspace_of([UNALIGNED, UNALIGNED]))


def test_proteins_and_nucleotides_are_not_tuned_together():
    with pytest.raises(InputError, match="family 0 holds proteins and family 1 holds DNA"):
        tuned(workspace_of([FAMILIES[0], evolve(0, "dna")]))


def test_the_examples_show_what_they_say():
    proteins, rna = (each.build() for each in EXAMPLES[-2:])
    assert tuned(proteins).result.tuning.comparisons["BLAST"].verdict == "gain"
    outcome = tuned(rna)
    [copy] = [block for block in outcome.behaviour.inspect(outcome.scene(rna)) if isinstance(block, Copy)]
    assert copy.text.startswith("needle ")
    assert outcome.result.problem.setup.startswith("Simulated sequences. Ends-free")
