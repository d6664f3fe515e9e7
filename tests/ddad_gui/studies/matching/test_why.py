import ddad
import numpy as np
import pytest

from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.studies.matching.settings import MATCH
from ddad_gui.workspace import project
from engine.formats.capacities import expand_capacities
from engine.instances import Costs
from engine.work import INLINE
from tests.ddad_gui.studies.look import Look, example, holding

COSTS = Costs.dense([[1, 2, 8], [2, 2, 6], [9, 7, 3]], ("Ada", "Bo", "Cy"), ("P", "Q", "R"))


def selecting(row, column, costs=COSTS):
    return Look(holding(MATCH, costs).with_view(MATCH, row=row, column=column))


def test_a_pair_tells_its_margin_its_chain_and_its_range():
    out, kept = selecting(1, 2), selecting(0, 0)
    assert "8 more" in out.shown.headline
    assert "−2 or more" in out.shown.caption
    assert "Cy: R → Q" in out.words
    assert "1 more" in kept.shown.headline
    assert "2 or less" in kept.shown.caption
    assert out.at("matrix").layer("matrix", "words").texts[3:] == [
        "",
        "leaves",
        "enters",
        "",
        "enters",
        "leaves",
    ]


def test_the_table_has_each_rows_runner_up_and_owns_up_to_a_tie():
    table = Look(holding(MATCH, COSTS), "assignment").shown
    at = [table.columns.index(name) for name in ("Runner-up", "Margin")]
    assert [[row[place] for place in at] for row in table.rows] == [["Q", 1], ["P", 1], ["Q", 8]]
    tied = Look(holding(MATCH, np.ones((2, 2))), "assignment").shown
    assert "not unique" in tied.headline + tied.caption
    assert "not unique" not in table.headline + table.caption


def test_a_change_names_who_moved_is_kept_in_a_project_and_can_be_dropped(tmp_path):
    forced = selecting(1, 2).press("Force it")
    project.save(forced, tmp_path / "a.ddad", INLINE)
    look = Look(project.load(tmp_path / "a.ddad", STUDIES, INLINE))
    assert "14: 8 more" in look.shown.headline
    assert "Bo: Q → R" in look.words
    assert Look(look.press("Drop the changes")).json["cost"] == 6


def test_a_row_can_be_taken_out():
    look = Look(selecting(0, None).press("Take it out"))
    assert "5: 1 less, for 1 pair fewer" in look.shown.headline


def test_a_row_whose_column_is_taken_out_counts_as_moved():
    assert "Cy: R → none" in Look(selecting(None, 2).press("Take it out")).words


def test_with_capacities_forbidding_a_pair_gives_what_the_edit_in_the_file_gives():
    costs = expand_capacities(Costs.dense([[4, 1, np.inf, 2], [np.inf, 2, 3, np.inf]]), [1, 2], [])
    selected = selecting(1, 1, costs)
    assert "3 less, for 1 pair fewer" in selected.shown.headline
    forbidden = Look(selected.press("Forbid it"))
    assert forbidden.json["cost"] == 4
    forbidden.visit_everything()


@pytest.mark.parametrize("name", ["why-not-nearest", "duals-by-place"])
def test_the_maps_can_be_poked(name):
    look = Look(example(name))
    assert "dual" in " ".join(plot.colour_bar.label for plot in look.shown.plots if plot.colour_bar).lower()
    assert all(look.after(each).shown.headline for each in look.pokes())


def test_duals_read_as_the_costs_were_typed():
    cents = np.random.default_rng(0).integers(100, 10_000, (300, 300)) / 100
    answer = ddad.match(cents).to_dict()
    assert all(
        round(each, 2) == each for each in [answer["cost"], *answer["row_duals"], *answer["column_duals"]]
    )


def test_python_matches_two_arrays_of_points():
    answer = ddad.match(np.array([[0, 0], [10, 0]]), to=np.array([[10, 1], [3, 4]])).to_dict()
    assert (answer["cost"], answer["pairs"]) == (6, [[0, 1], [1, 0]])
