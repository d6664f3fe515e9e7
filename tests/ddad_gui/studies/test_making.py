"""What the edits of a grid, a drawing and two words do to the instance."""

from dataclasses import replace

import numpy as np
import pytest
from Bio.Align import PairwiseAligner

from ddad_gui.studies.alignment import typed_pair
from ddad_gui.studies.alignment.settings import ALIGN
from ddad_gui.studies.catalogue import BLANKS, STUDIES
from ddad_gui.studies.matching import grid
from ddad_gui.studies.matching.settings import MATCH
from ddad_gui.studies.mwis.settings import MWIS
from ddad_gui.studies.tours.stops import at_step
from ddad_gui.workspace import project
from ddad_gui.workspace.state import Workspace
from engine.errors import InputError
from engine.work import INLINE
from tests.ddad_gui.studies.look import Look, example, holding
from tests.engine.matching.helpers import optimum, random_matrix


@pytest.mark.parametrize("blank", BLANKS, ids=lambda blank: blank.title)
def test_what_is_made_here_is_kept_in_a_project(blank, tmp_path):
    made = blank.begin(blank.begin(Workspace()))
    assert len({each.name for each in made.instances}) == 2
    project.save(made, tmp_path / "made.ddad")
    assert Look(project.load(tmp_path / "made.ddad", STUDIES)).summary == Look(made).summary


def test_typing_a_cost_keeps_the_map_and_the_what_ifs():
    forced = Look(example("why-not-nearest")).press("Force it")
    look = Look(grid.setting_cost(0, 0, 1)(forced))
    assert (look.scene.chart, look.result.scenario.given.values[0, 0]) == ("map", 1)
    assert look.shown.headline.startswith("With Brussels – Milan forced")


def test_a_renamed_row_keeps_its_starting_dual():
    before = example("repair")
    assert Look(grid.renaming(0, 0, "Ada")(before)).json["warm_scans"] == Look(before).json["warm_scans"]
    with pytest.raises(InputError, match="name of its own"):
        grid.renaming(0, 0, "Van B")(before)


@pytest.mark.parametrize("seed", range(12))
def test_the_lectures_start_has_one_side_at_0_and_reaches_the_optimum(seed):
    matrix = random_matrix(
        np.random.default_rng(seed), (6, 6), ("whole", "real", "ties")[seed % 3], 0.2 * (seed % 2)
    )
    run = Look(holding(MATCH, matrix).with_settings(MATCH, from_zero=True)).result.recording(INLINE)
    start = run.step(0).duals
    assert not start.column_duals.any()
    assert start.row_duals == pytest.approx(matrix.min(axis=1), abs=1e-9 * np.abs(start.vector).max())
    assert run.solution.cost == pytest.approx(optimum(matrix))


def test_shift_dragging_a_weight_shifts_the_pieces():
    look = Look(BLANKS[1].begin(Workspace()))
    held = replace(look.pointer("graph", 0.5, 0.7), shift=True)
    lifted = look.exhibit.grab(look.scene, held)(replace(held, y=0.7 + 70 * held.pixel[1]))(look.workspace)
    after = Look(lifted)
    assert after.result.instance.weights.tolist() == [10, 2, 3, 2]
    # The centre, of degree 3, ties with the heaviest leaf where 10 / 4^α = 3 / 2^α.
    assert after.json["pieces"][0]["alpha"][1] == pytest.approx(np.log2(10 / 3))


def test_a_graph_can_be_emptied_and_begun_again():
    workspace = BLANKS[1].begin(Workspace())
    for _ in range(4):
        workspace = Look(workspace.with_view(MWIS, selected_vertex=0)).press("Delete it")
    again = Look(Look(workspace).click("graph", 0.3, 0.3))
    assert (again.result.instance.labels, again.json["pieces"][0]["weight"]) == (("A",), 4)


def test_each_step_of_the_table_fills_one_cell_with_the_distance_of_two_prefixes():
    workspace, aligner = (
        typed_pair.with_words("rain", "shine", Workspace()).showing(ALIGN, "table"),
        PairwiseAligner(),
    )
    aligner.match_score, aligner.mismatch_score, aligner.gap_score = 0, -1, -1
    look = Look(workspace)
    for step, (row, column) in enumerate(np.ndindex(4, 5), 1):
        values = look.after(at_step(workspace, step)).layer("table", "values")
        assert len(values.texts) == 10 + step
        [place] = np.flatnonzero((values.y == row + 1) & (values.x == column + 1))
        assert float(values.texts[place]) == -aligner.score("rain"[: row + 1], "shine"[: column + 1])
    with pytest.raises(InputError, match="letters A to Z"):
        typed_pair.replace_words("", "A-C")
