import json
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest

from ddad_gui.cli import main
from ddad_gui.figure.model import Pointer
from ddad_gui.studies.blocks import Button, Entry
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.studies.matching.match import heat_map
from ddad_gui.studies.matching.match.result import amount
from ddad_gui.studies.matching.match.step import current_step, step_at, tight_and_violated
from ddad_gui.studies.matching.settings import LEARN, MATCH, StoredDuals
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
    steps = len(outcome.result.recording(INLINE))
    for step in range(0, steps, steps // 20 + 1):
        at = workspace.with_view(MATCH, step=step, row=0, column=99)
        for chart in "graph", "matrix":
            look = Look(at, chart, outcome)
            assert look.shown.caption.endswith(".")
            assert "undefined" not in look.shown.headline + look.shown.caption + look.words
        assert not (step and tight_and_violated(look.scene, current_step(look.scene))[2])
    Look(workspace, answer=outcome).visit_everything()


@pytest.mark.parametrize("sparse", [False, True])
def test_a_large_heat_map_shows_slacks_and_every_tight_edge(monkeypatch, sparse):
    monkeypatch.setattr(heat_map, "_PIXELS", 10)
    matrix = random_matrix(np.random.default_rng(0), (30, 50), "whole", 0.8)
    look = Look(holding(MATCH, as_sparse(matrix) if sparse else matrix))
    rows, columns = current_step(look.scene).duals
    slack = matrix - rows[:, None] - columns
    shown = slack.reshape(10, 3, 10, 5).min(axis=(1, 3)) if sparse else slack[1::3, 2::5]
    np.testing.assert_equal(look.layer("matrix", "slack").values, np.where(np.isinf(shown), np.nan, shown))
    dots = [
        (y, x)
        for key in ("tight", "matched")
        for y, x in zip(*attrgetter("y", "x")(look.layer("matrix", key)), strict=True)
    ]
    np.testing.assert_equal(sorted(dots), np.argwhere(slack == 0))


@pytest.mark.parametrize(("shape", "sparse"), [((70, 80), False), ((80, 70), True)])
def test_a_large_matrix_is_grouped_with_its_matching_on_the_diagonal(shape, sparse):
    matrix = random_matrix(np.random.default_rng(0), shape, "whole", 0.1)
    look = Look(holding(MATCH, as_sparse(matrix) if sparse else matrix))
    matched, (rows, columns) = look.layer("matrix", "matched"), current_step(look.scene).duals
    assert sorted(matched.x) == list(range(70))
    np.testing.assert_equal(matched.x, matched.y)

    view = Look(look.click("matrix", 5, 9)).scene.view
    slack = matrix - rows[:, None] - columns
    assert look.layer("matrix", "slack").values[9, 5] == slack[view.row, view.column]
    zoomed = Look(look.workspace.with_zoom(MATCH, "matrix", {"matrix": (4.6, 5.4, 8.6, 9.4)}))
    assert zoomed.layer("matrix", "costs").texts == [amount(matrix[view.row, view.column], 4)]
    assert zoomed.shown.plot("matrix").y.ticks == {9: str(view.row)}


def test_zooming_in_shows_the_costs():
    matrix = np.arange(400.0).reshape(20, 20) % 37
    workspace = holding(MATCH, matrix).with_zoom(MATCH, "matrix", {"matrix": (2.6, 4.4, 9.6, 10.4)})
    assert Look(workspace).layer("matrix", "costs").texts == [f"{cost:.0f}" for cost in matrix[10, 3:5]]


def test_an_edited_cost_is_solved_and_its_repair_can_be_watched():
    selected = Look(Look(example("hungarian-method")).click("graph", 0.08, 3.5 - 0.08 * 3))
    assert (selected.scene.view.row, selected.scene.view.column) == (3, 0)
    solved = Look(selected.blocks(Entry)[0].edit(1)(selected.workspace))
    assert f"least cost is {optimum(solved.result.costs.values):.0f}" in solved.shown.headline
    edited = Look(solved.press("Watch the repair"), "matrix")
    assert edited.layer("matrix", "words").texts.index("violated") == 18
    repaired = edited.after(edited.workspace.with_view(MATCH, step=1))
    assert "violated" not in repaired.layer("matrix", "words").texts
    with pytest.raises(InputError, match="finite"):
        selected.blocks(Entry)[0].edit(-np.inf)


@pytest.mark.parametrize("side", ["row", "column"])
def test_a_dragged_dual_follows_the_pointer(side):
    look = Look(example("hungarian-method"))
    handles = look.layer("graph", f"{side} duals")
    x, y = handles.x[1], handles.y[1]
    drag = look.exhibit.grab(look.scene, Pointer("graph", x, y))
    dragged = Look(drag(Pointer("graph", x + 0.05, y))(look.workspace))
    moved = dragged.layer("graph", f"{side} duals").x - handles.x
    assert moved == pytest.approx([0, 0.05, 0, 0, 0, 0], abs=0.006)
    assert len(dragged.layer("graph", "violated").x)
    assert look.exhibit.grab(look.scene, Pointer("graph", 0.5, y)) is None


def test_a_warm_start_survives_a_project(tmp_path):
    start = StoredDuals((1.5, None), (0.0, 2.0), ("=a", "b"))
    project.save(holding(MATCH, np.eye(2)).with_settings(MATCH, start=start), tmp_path / "a.ddad", INLINE)
    assert project.load(tmp_path / "a.ddad", STUDIES, INLINE).settings(MATCH).start == start


def test_an_infeasible_instance_offers_its_largest_matching():
    look = Look(example("hall-violator"))
    assert "3 vans (Van B, Van C, Van D) can only be matched to 2 sites" in look.shown.caption
    assert [len(look.layer("graph", f"violator {side}").x) for side in ("rows", "columns")] == [3, 2]
    table = Look(look.blocks(Button)[0].edit(look.workspace), "assignment").shown
    assert [row[-1] for row in table.rows] == ["matched"] * 5 + ["left out"] * 2


def test_the_programs_follow_the_shape_and_the_sense():
    look = Look(holding(MATCH, np.ones((3, 2))).with_settings(MATCH, maximize=True), "programs")
    primal, dual = (" ".join(mark.texts[0] for mark in plot.layers.values()) for plot in look.shown.plots)
    assert r"x_e \leq 1$   for each row" in primal
    assert r"y_u + y_v \geq c_{uv}" in dual
    assert r"y_v \geq 0$   for each row" in dual


def test_the_steps_end_on_the_methods_duals_and_the_canonical_ones_are_one_more():
    look = Look(holding(MATCH, [[9, 2, 7, 8], [6, 4, 3, 7], [5, 8, 1, 8], [7, 6, 9, 4]]))
    steps, last = look.answer.steps(look.scene), current_step(look.scene)
    np.testing.assert_equal(last.duals, step_at(look.scene, steps - 2).duals)
    canonical = look.after(look.press("Canonical duals"))
    assert canonical.answer.steps(canonical.scene) == steps + 1
    np.testing.assert_equal(np.concatenate(current_step(canonical.scene).duals), look.result.solution.vector)
    assert "Canonical duals" not in [
        each.label for each in Look(holding(MATCH, np.zeros((2, 2)))).blocks(Button)
    ]


def test_the_small_examples_make_their_points():
    assert len(Look(example("hungarian-method")).result.recording(INLINE).history.steps) == 3
    repair = Look(example("repair"), "progress")
    ended = current_step(Look(example("hungarian-method")).scene).step.duals
    assert repair.scene.settings.start.duals().vector.tolist() == ended.vector.tolist()
    assert 0 < 2 * repair.layer("progress", "warm").x[-1] < repair.layer("progress", "cold").x[-1]


def test_a_project_of_format_1_opens_on_the_figures_that_replace_its_own():
    workspace = project.load(Path(__file__).with_name("format-1.ddad"), STUDIES, INLINE)
    look = Look(workspace)
    assert (look.scene.chart, workspace.page(LEARN).chart, look.scene.view.column) == ("progress", "duals", 3)
    assert look.json["cost"] == 4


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


def test_the_repair_starts_from_the_optimal_duals_of_the_six_vans():
    solved, start = Look(example("hungarian-method")).json, example("repair").page(MATCH).settings.start
    sums = np.add.outer(solved["row_duals"], solved["column_duals"])
    assert np.array_equal(np.add.outer(start.rows, start.columns), sums)
