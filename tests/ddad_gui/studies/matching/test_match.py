import json

import numpy as np
import pytest

from ddad_gui.cli import main
from ddad_gui.figure.model import Pointer
from ddad_gui.studies.blocks import Button, Entry, Facts, Formula
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.studies.matching.match import slacks
from ddad_gui.studies.matching.match.moment import now
from ddad_gui.studies.matching.match.result import amount
from ddad_gui.studies.matching.settings import MATCH, StoredDuals
from ddad_gui.workspace import project
from engine.errors import InputError
from engine.matching import Duals
from engine.work import INLINE
from tests.ddad_gui.studies.look import Look, example, holding
from tests.engine.matching.helpers import as_sparse, optimum, random_matrix


@pytest.mark.parametrize(
    ("shape", "kind", "sparse", "maximize"),
    [
        ((1, 1), "whole", False, False),
        ((5, 5), "ties", True, False),
        ((4, 7), "tenths", False, True),
        ((7, 4), "real", True, True),
        ((17, 19), "whole", False, False),
    ],
)
def test_every_step_of_a_warm_run_is_drawn_and_told(shape, kind, sparse, maximize):
    random = np.random.default_rng(1)
    matrix = random_matrix(random, shape, kind, 0.2)
    start = Duals(*(random.normal(0, np.abs(matrix[np.isfinite(matrix)]).max(), size) for size in shape))
    start.row_duals[0] = np.nan
    workspace = holding(MATCH, as_sparse(matrix) if sparse else matrix)
    workspace = workspace.with_settings(MATCH, maximize=maximize, start=StoredDuals.of(start))
    outcome = Look(workspace).answer
    assert outcome.result.answer.cost == pytest.approx(optimum(matrix, maximize))
    steps = len(outcome.result.run)
    for step in range(0, steps, steps // 30 + 1):
        at = workspace.with_view(MATCH, step=step, row=0, column=99)
        for chart in "graph", "matrix", "race":
            look = Look(at, chart, outcome)
            assert look.shown.caption.endswith(".")
            assert "undefined" not in look.shown.headline + look.shown.caption
            assert look.blocks(Facts)
        assert not (step and slacks.slacks_at(look.scene, now(look.scene)).violated_count)


@pytest.mark.parametrize("sparse", [False, True])
def test_a_large_heat_map_keeps_each_blocks_least_slack(monkeypatch, sparse):
    monkeypatch.setattr(slacks, "_PIXELS", 10)
    monkeypatch.setattr(slacks, "_ENTRIES_PER_BLOCK", 100)
    matrix = random_matrix(np.random.default_rng(0), (30, 40), "whole", 0.8)
    look = Look(holding(MATCH, as_sparse(matrix) if sparse else matrix).with_view(MATCH, as_given=True))
    duals = look.result.solution
    slack = matrix - duals.row_duals[:, None] - duals.column_duals
    least = slack.reshape(10, 3, 10, 4).min(axis=(1, 3))
    np.testing.assert_equal(look.layer("matrix", "slack").values, np.where(np.isinf(least), np.nan, least))
    tight = look.layer("matrix", "tight")
    np.testing.assert_equal((tight.y, tight.x), np.nonzero(slack == 0))


@pytest.mark.parametrize(("shape", "sparse"), [((70, 80), False), ((80, 70), True)])
def test_a_large_matrix_is_grouped_with_its_matching_on_the_diagonal(shape, sparse):
    matrix = random_matrix(np.random.default_rng(0), shape, "whole", 0.1)
    look = Look(holding(MATCH, as_sparse(matrix) if sparse else matrix))
    matched, duals = look.layer("matrix", "matched"), look.result.solution
    assert sorted(matched.x) == list(range(70))
    np.testing.assert_equal(matched.x, matched.y)

    view = Look(look.click("matrix", 5, 9)).scene.view
    slack = matrix - duals.row_duals[:, None] - duals.column_duals
    assert look.layer("matrix", "slack").values[9, 5] == slack[view.row, view.column]
    zoomed = Look(look.workspace.with_zoom(MATCH, "matrix", {"matrix": (4.6, 5.4, 8.6, 9.4)}))
    assert zoomed.layer("matrix", "costs").texts == [amount(matrix[view.row, view.column], 4)]
    assert zoomed.shown.plot("matrix").y.ticks == {9: str(view.row)}

    button = next(each for each in look.blocks(Button) if "order given" in each.label)
    given = Look(button.edit(look.workspace)).layer("matrix", "matched")
    np.testing.assert_equal(np.column_stack([given.y, given.x]), duals.pairs)


def test_a_large_objective_is_plotted_in_millions():
    plot = Look(holding(MATCH, 1e6 * np.array([[1, 5], [2, 9]]))).shown.plot("objective")
    assert (plot.y.label, plot.layers["now"].y) == ("Sum of duals, millions", 7)


def test_zooming_in_shows_the_costs():
    matrix = np.arange(400.0).reshape(20, 20) % 37
    workspace = holding(MATCH, matrix).with_zoom(MATCH, "matrix", {"matrix": (2.6, 4.4, 9.6, 10.4)})
    assert Look(workspace).layer("matrix", "costs").texts == [f"{cost:.0f}" for cost in matrix[10, 3:5]]


def test_an_edited_cost_is_solved_and_its_repair_can_be_watched():
    selected = Look(Look(example("hungarian-method")).click("graph", 0.08, 3.5 - 0.08 * 3))
    assert (selected.scene.view.row, selected.scene.view.column) == (3, 0)
    at_start = selected.after(selected.workspace.with_view(MATCH, step=0))
    assert at_start.blocks(Formula)[0].text.endswith("< 18$")

    solved = Look(selected.blocks(Entry)[0].edit(1)(selected.workspace))
    assert f"least cost is {optimum(solved.result.costs.values):.0f}, which is" in solved.shown.headline
    edited = Look(solved.press("Watch the repair"))
    assert "violate 1 edge" in edited.shown.headline
    assert edited.layer("graph", "violated").label == "Violated"
    assert selected.result.cost(3, 0) == 18

    repaired = Look(edited.blocks(Button)[0].edit(edited.workspace))
    assert "→" in repaired.blocks(Facts)[0].rows[0][1]
    with pytest.raises(InputError, match="finite"):
        selected.blocks(Entry)[0].edit(-np.inf)


@pytest.mark.parametrize("side", ["row", "column"])
def test_a_dragged_dual_follows_the_pointer(side):
    look = Look(example("hungarian-method"))
    handles = look.layer("graph", f"{side} duals")
    x, y = handles.x[1], handles.y[1]
    drag = look.exhibit.grab(look.scene, Pointer("graph", x, y))
    dragged = Look(drag(Pointer("graph", x + 0.1, y))(look.workspace))
    moved = dragged.layer("graph", f"{side} duals").x - handles.x
    assert moved == pytest.approx([0, 0.1, 0, 0, 0, 0], abs=0.006)
    assert dragged.layer("graph", "violated").label
    assert look.exhibit.grab(look.scene, Pointer("graph", 0.5, y)) is None


def test_a_warm_start_survives_a_project(tmp_path):
    start = StoredDuals((1.5, None), (0.0, 2.0), ("=a", "b"))
    project.save(holding(MATCH, np.eye(2)).with_settings(MATCH, start=start), tmp_path / "a.ddad", INLINE)
    assert project.load(tmp_path / "a.ddad", STUDIES, INLINE).settings(MATCH).start == start


def test_an_infeasible_instance_offers_its_largest_matching():
    look = Look(example("hall-violator"))
    assert "3 vans (Van B, Van C, Van D) can only be matched to 2 stops" in look.shown.headline
    assert [len(look.layer("graph", f"violator {side}").x) for side in ("rows", "columns")] == [3, 2]
    table = Look(look.blocks(Button)[0].edit(look.workspace), "assignment").shown
    assert [row[-1] for row in table.rows] == ["matched"] * 5 + ["left out"] * 2


def test_the_programs_follow_the_shape_and_the_sense():
    look = Look(holding(MATCH, np.ones((3, 2))).with_settings(MATCH, maximize=True), "programs")
    primal, dual = (" ".join(mark.texts[0] for mark in plot.layers.values()) for plot in look.shown.plots)
    assert r"\sum_j\, x_{ij} \leq 1" in primal
    assert r"u_i + v_j \geq c_{ij}" in dual
    assert r"u_i \geq 0" in dual


def test_the_last_step_says_whether_the_duals_move():
    assert "standard set" in Look(example("hungarian-method")).shown.caption
    assert "standard set" not in Look(holding(MATCH, np.zeros((2, 2)))).shown.caption


def test_the_small_examples_make_their_points():
    assert Look(example("hungarian-method")).result.run.searches == 2
    repair = Look(example("repair")).result
    assert 0 < 2 * repair.run.scans < repair.cold.scans


def test_the_command_saves_duals_and_starts_from_them(tmp_path, capsys):
    costs, duals = tmp_path / "costs.csv", tmp_path / "duals.csv"
    costs.write_text(",x,y,z\n=1+1,7,2,9\nb,3,1,8\n")
    assert main(["match", str(costs), "--save", str(duals)]) == 0
    assert "Left out: z." in capsys.readouterr().out
    assert main(["match", str(costs), "--start", str(duals), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["cost"], answer["pairs"], answer["row_labels"]) == (5, [[0, 1], [1, 0]], ["=1+1", "b"])
    assert answer["warm_scans"] < answer["cold_scans"]


def test_the_command_fails_on_an_infeasible_instance_unless_fewer_will_do(tmp_path, capsys):
    costs = tmp_path / "costs.csv"
    costs.write_text("2,inf\n5,inf\n")
    assert main(["match", str(costs)]) == 1
    assert "Infeasible" in capsys.readouterr().err
    assert main(["match", str(costs), "--largest", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["cost"], answer["feasible"], answer["row_duals"]) == (2, False, None)
