"""Every example is a test of its study, from the workspace to the saved project and the page."""

import io
import json
from math import comb

import pytest

from ddad_gui.commands.answer import plain
from ddad_gui.figure.data import as_table
from ddad_gui.figure.page import PageSetup
from ddad_gui.figure.paper.saving import save
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.workspace import project
from resources import FOLDER
from tests.ddad_gui.studies.look import Look


def keeps_its_bound(look):
    return look.json["regret"] <= look.json["bound"] * (1 + 1e-9)


def counts_cells(look):
    return look.json.get("patterns", 1) <= look.json.get("cells", 0)


EVIDENCE = {
    "Duals lecture, Definition 1": lambda look: look.json["cost"] == sum(look.result.duals.vector),
    "Duals lecture, Theorem 1": lambda look: "pseudo-dimension" in look.shown.headline + look.words,
    "Duals lecture, Theorem 2": keeps_its_bound,
    "Duals lecture, Theorem 3": keeps_its_bound,
    "Piecewise lecture, Definition 1": lambda look: "boundary function" in look.shown.legend,
    "Piecewise lecture, Theorem 1": counts_cells,
    "Piecewise lecture, Lemma 1": counts_cells,
    "Piecewise lecture, Theorem 2": lambda look: (
        1 < len(look.json.get("pieces", ())) < look.json["vertex_count"] ** 4
    ),
    "Piecewise lecture, Theorem 3": lambda look: len(look.json["regions"]) > 1,
    "Piecewise lecture, Lemma 2": lambda look: look.shown.headline.startswith(
        f"{delannoy(10, 10):,} alignments"
    ),
}


def delannoy(first, second):
    return sum(comb(first, pairs) * comb(second, pairs) * 2**pairs for pairs in range(first + 1))


@pytest.mark.parametrize("result", EVIDENCE)
def test_each_result_of_the_lectures_can_be_seen_in_an_example_that_claims_it(result):
    assert any(EVIDENCE[result](Look(each.build())) for each in EXAMPLES if result in each.shows)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_opens_to_a_finished_result(example, tmp_path):
    workspace = example.build()
    study = STUDIES[workspace.study]
    assert study.panel == example.panel
    assert all((FOLDER / "examples" / f"{example.name}-{theme}.png").exists() for theme in ("light", "dark"))
    first = Look(workspace)
    assert workspace.page(study).chart in ("", first.scene.chart)
    if not first.answer.behaviour.no_solution(first.result):
        assert first.summary
        assert json.dumps(plain(first.json), allow_nan=False)
    save(first.shown, {}, PageSetup(dpi=40), io.BytesIO(), "png")

    for look in map(first.at, first.drawn):
        assert look.shown.headline
        assert as_table(look.shown).columns
        for poked in look.pokes():
            moved = Look(poked, look.scene.chart, first.answer)
            assert moved.shown.headline
            assert moved.blocks()
            project.save(poked, tmp_path / "example.ddad")
            assert project.load(tmp_path / "example.ddad", STUDIES).pages == poked.pages
