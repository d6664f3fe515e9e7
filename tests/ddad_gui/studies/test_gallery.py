"""Every example is a test of its study, from the workspace to the saved project and the page."""

import json
import re
from math import comb, log

import pytest

from ddad_gui.figure.data import as_table
from ddad_gui.figure.page import PageSetup
from ddad_gui.headless.outputs import jsonable
from ddad_gui.resources import FOLDER
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.studies.tours import LECTURES
from ddad_gui.studies.tours.stops import at_step
from ddad_gui.workspace import project
from tests.ddad_gui.figure.legibility import faults
from tests.ddad_gui.studies.look import Look


def keeps_its_bound(look):
    return look.json["regret"] <= look.json["bound"] * (1 + 1e-9)


def counts_cells(look):
    return look.json.get("patterns", 1) <= look.json.get("cells", 0)


EVIDENCE = {
    "Duals lecture, Definition 1": lambda look: look.json["cost"] == sum(look.result.solution.vector),
    "Duals lecture, Theorem 1": lambda look: "pseudo-dimension" in look.shown.headline + look.words,
    "Duals lecture, Theorem 2": keeps_its_bound,
    "Duals lecture, Theorem 3": keeps_its_bound,
    "Piecewise lecture, Definition 1": lambda look: "boundary function" in look.shown.legend,
    "Piecewise lecture, Theorem 1": lambda look: "pseudo-dimension at most" in look.shown.headline,
    "Piecewise lecture, Lemma 1": counts_cells,
    "Piecewise lecture, Theorem 2": lambda look: (
        1 < len(look.json.get("pieces", ())) < look.json["vertex_count"] ** 4
    ),
    "Piecewise lecture, Theorem 3": lambda look: len(look.json.get("regions", ())) > 1,
    "Piecewise lecture, Lemma 2": lambda look: look.shown.headline.startswith(
        f"{delannoy(10, 10):,} alignments"
    ),
}


def delannoy(first, second):
    return sum(comb(first, pairs) * comb(second, pairs) * 2**pairs for pairs in range(first + 1))


@pytest.mark.parametrize("result", EVIDENCE)
def test_each_result_of_the_lectures_can_be_seen_at_its_stop(result):
    stops = (stop for tour in LECTURES for stop in tour.stops if f"{tour.title}, {stop.result}" == result)
    assert any(EVIDENCE[result](Look(stop.example.build())) for stop in stops)


def test_both_sample_sizes_for_duals_bring_the_loss_within_epsilon_of_the_best():
    look = Look(next(each for each in EXAMPLES if each.name == "bounds-duals").build())
    size = int(look.layer("gap", "uniform at ε").x)
    assert look.result.uniform.error(size) <= 1 / 2 < look.result.uniform.error(size - 1)
    assert look.layer("gap", "online-to-batch at ε").x == look.json["bounds"]["online-to-batch"]["samples"]


def test_the_numbers_in_the_knapsack_stops_are_those_of_their_figures():
    pieces, cells = (Look(stop.example.build()) for stop in LECTURES[1].stops[1:3])
    assert (len(pieces.json["pieces"]), len(pieces.shown.plots[0].layers["boundaries"].at)) == (3, 4)
    assert cells.json["cells"] == 7
    assert "up to 19 cells" in cells.words
    assert len(cells.layer("lanes", "bits").texts) == 3 * 7
    assert Look(LECTURES[1].stops[3].example.build()).json["pseudo_dimension"] == 4


def test_the_stop_on_ties_has_few_boundaries_and_its_cursor_on_the_one_that_changes_the_set():
    look = Look(LECTURES[1].stops[5].example.build())
    assert [(*each["alpha"], each["weight"]) for each in look.json["pieces"]] == [(0, 1, 9), (1, 2, 11)]
    assert len(look.layer("pieces", "boundaries").at) == 7
    assert "overtakes" in look.words


def test_the_last_stop_gives_the_lectures_own_bound_for_alignment():
    headline = Look(LECTURES[1].stops[-1].example.build()).shown.headline
    assert f" {int(4 * (3 * (3 + 2 * log(10 * 20**10)) + 3))}." in headline


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("hungarian-method", "37"),
        ("mwis-picks", "18"),
        ("alignment-table", "cost is 2"),
        ("bounds-alignment", "443,011"),
        ("step-and-project", "within its bound"),
    ],
)
def test_the_first_step_keeps_the_answer_back(name, answer):
    [example] = (each for each in EXAMPLES if each.name == name and each.stepwise)

    def said(look):
        titles = [plot.title for plot in look.shown.plots]
        return " ".join([look.shown.headline, look.shown.caption, look.words, *titles])

    last = Look(example.build())
    assert answer in said(last)
    assert answer not in said(last.after(at_step(last.workspace, 0)))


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
        assert json.dumps(jsonable(first.json), allow_nan=False)
    assert sum(not plot.share_x for plot in first.shown.plots) <= 2 or first.shown.shared_y
    for size in "one-column", "two-columns", "slide":
        assert not faults(first.shown, PageSetup(size=size))

    for look in map(first.at, first.drawn):
        assert look.shown.headline
        assert as_table(look.shown).columns
        assert not re.search(r"\^[α-ω]", look.shown.headline + look.shown.caption)
        for poked in look.pokes():
            moved = Look(poked, look.scene.chart, first.answer)
            assert moved.shown.headline
            assert moved.blocks()
            project.save(poked, tmp_path / "example.ddad")
            assert project.load(tmp_path / "example.ddad", STUDIES).pages == poked.pages
