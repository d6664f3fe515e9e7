import json
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ddad_gui import cli
from ddad_gui.studies import running
from ddad_gui.studies.catalogue import reset_stale_views
from ddad_gui.studies.matching.settings import MATCH
from ddad_gui.studies.online.settings import OGD, PATTERNS
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance, Workspace
from engine import matching
from engine.errors import InputError
from engine.instances import Costs
from engine.matching import generators, solver
from engine.matching.saved import read_duals
from engine.work import Progress, Work
from tests.ddad_gui.studies.look import Look

CACHE = Cache()
INF = np.inf


def simulated(sequence="independent", **changes):
    return (
        Workspace()
        .with_settings(OGD, **{"sequence": sequence, "rounds": 20, "side": 3, **changes})
        .showing(OGD)
    )


def loaded(matrices, **changes):
    instances = [Instance(f"day {day}", matching.as_costs(each)) for day, each in enumerate(matrices, 1)]
    return Workspace().adding(instances).with_settings(OGD, **changes).showing(OGD)


def changing_labels(days=12):
    return list(islice(generators.with_absences(generators.drifting_points(5, 6, scale=100), 0.3), days))


@pytest.fixture
def solves(monkeypatch):
    calls, begin = [], solver.begin
    monkeypatch.setattr(solver, "begin", lambda *given: calls.append(None) or begin(*given))
    return calls


def test_with_nothing_loaded_one_button_gives_a_result():
    empty = Workspace().showing(OGD)
    assert OGD.request(empty) is None
    assert "Simulated" in Look(OGD.instead[0].edit(empty), cache=CACHE).shown.caption


@settings(max_examples=25)
@given(
    st.sampled_from(list(PATTERNS)),
    st.sampled_from(["theorem", "scaled"]),
    st.none() | st.floats(-3, 4).map(lambda exponent: 10**exponent),
    st.sampled_from([0, -1, 0.5, 1]),
)
def test_the_drawn_regret_lies_under_the_drawn_bound(sequence, box, eta, start):
    shown = Look(simulated(sequence, box=box, eta=eta, start=start), cache=CACHE)
    assert shown.lies_under("regret", "own" if eta else box, "bound")
    assert {"zero", "last"} <= shown.at("compare").shown.plot("regret").layers.keys()


def test_changing_the_step_box_or_split_solves_no_matching(solves):
    cache, workspace = Cache(), loaded(changing_labels())
    first = Look(workspace, cache=cache).result
    assert solves
    solves.clear()
    for changes in {"eta": 0.5}, {"eta": 3.0}, {"box": "scaled"}:
        shown = Look(workspace.with_settings(OGD, **changes), cache=cache)
        shown.visit_everything()
        assert shown.result.regret != first.regret
    Look(workspace.marking([1], test=True), cache=cache)
    assert not solves
    counted = Look(workspace.with_settings(OGD, eta=3.0, own_scans=True), cache=cache)
    assert len(solves) == len(counted.json["scans"]["own"]) == 12


def iterates(result):
    return result.descent.iterates(np.arange(result.duals))


def targets(result):
    return result.history.targets.table(np.arange(result.duals))


def test_labels_that_never_recur_cost_memory_only_once():
    rng = np.random.default_rng(0)
    days = [
        Costs.dense(rng.integers(0, 99, (2, 40)), ("a", "b"), tuple(f"{day}.{job}" for job in range(40)))
        for day in range(250)
    ]
    shown = Look(loaded(days))
    assert len(shown.result.descent.played) == 250 * 42
    answer = shown.answer.behaviour.json(shown.scene)
    assert answer["present"][7].tolist() == [0, 1, *range(2 + 7 * 40, 2 + 8 * 40)]
    assert answer["targets"][7].tolist() == matching.solve(days[7]).vector.tolist()


def test_scans_are_the_solvers_from_each_rounds_prediction():
    days = list(islice(generators.drifting_points(8, 8), 40))
    result = Look(loaded(days)).result
    assert result.scans["cold"].tolist() == [matching.solve(day).scans for day in days]
    for who, starts in ("theorem", iterates(result)[1:-1]), ("last", targets(result)[:-1]):
        warm = [matching.solve(day, start).scans for day, start in zip(days[1:], starts, strict=True)]
        assert result.scans[who].tolist() == [result.scans["cold"][0], *warm]


def test_a_result_so_far_claims_nothing_about_the_search():
    workspace, offered = simulated(rounds=70), []
    running.run(
        OGD,
        OGD.request(workspace),
        Work(None, Progress(partial=lambda build: offered.append(build()))),
        Cache(),
    )
    for early, counted in zip(offered, (0, 32, 64), strict=False):
        assert len(early.result.scans.get("theorem", ())) == counted
        assert "solver's search" not in Look(workspace, answer=early).words
    assert "solver's search" in Look(workspace).words
    assert offered


def test_the_headline_names_only_the_baselines_that_win():
    steady = Look(loaded([[[50, 50], [50, 50]]] * 30)).shown.headline
    assert "OGD loses" in steady
    assert "last round's duals" in steady
    assert "zero" not in steady
    assert "OGD loses" not in Look(simulated("adversarial", rounds=100)).shown.headline


def test_duals_follow_their_labels():
    days = changing_labels()
    result = Look(loaded(days)).result
    history = result.history
    expected = matching.comparable([matching.solve(day) for day in days])
    for day, target, duals in zip(days, targets(result), expected, strict=True):
        assert (history.layout.with_vector(target).on(day).vector == duals.vector).all()
    assert np.isnan(targets(result)).any()


def test_the_box_grows_to_hold_duals_beyond_the_largest_cost():
    path = np.full((8, 8), INF)
    path[range(8), range(8)], path[range(1, 8), range(7)] = 10, 0
    shown = Look(loaded([path, path]))
    assert shown.result.learner.radius == np.abs(targets(shown.result)).max() > 10
    assert "widened" in shown.answer.notices[0]


def test_a_stated_bound_is_the_box_and_gives_a_guarantee():
    days = list(islice(generators.uniform(3, 3, largest=50), 40))
    assert "No guarantee" in str(Look(loaded(days), "batch").blocks())
    assert "95% confidence" in str(Look(loaded(days, cost_bound=60), "batch").blocks())
    narrow = Look(loaded(days, cost_bound=5))
    assert np.abs(narrow.result.best).max() == 5
    assert "outside ±5" in narrow.answer.notices[0]
    assert narrow.lies_under("regret", "theorem", "bound")


def test_an_infeasible_instance_is_skipped_and_named():
    good, bad = [[1, 2], [3, 1]], [[1, INF], [2, INF]]
    shown = Look(loaded([good, bad, good]))
    assert shown.result.rounds == 2
    assert "day 2" in shown.answer.notices[0]
    with pytest.raises(InputError, match="No instance has a matching"):
        Look(loaded([bad]))


def test_unlabelled_instances_of_different_sizes_are_refused():
    with pytest.raises(InputError, match="labels"):
        Look(loaded([np.ones((2, 2)), np.ones((3, 3))]))


@pytest.mark.parametrize(
    "workspace",
    [
        loaded([[[7]]]),
        loaded([np.zeros((2, 2))] * 5),
        loaded([np.zeros((2, 2))] * 5, eta=1.0),
        loaded(np.random.default_rng(0).normal(size=(6, 2, 4)) * 1e-9, maximize=True),
        loaded(np.random.default_rng(0).random((6, 4, 2)) * 1e14, box="scaled"),
        loaded([Costs.sparse((2, 2), [0, 1], [1, 0], [3, 4])] * 4),
        loaded(changing_labels()),
        loaded(changing_labels()).marking(range(1, 13), test=True),
        simulated(rounds=2, side=1, eta=1e-30),
        simulated("switching", rounds=100, eta=1e30, start=1),
    ],
)
def test_every_figure_copes_with_odd_input(workspace):
    for view in (
        {"step": 0, "across": 99, "up": 99},
        {"step": 999, "plane": "components"},
        {"step": 3, "extent": "points"},
    ):
        Look(workspace.with_view(OGD, **view), cache=CACHE).visit_everything()


@pytest.mark.parametrize("plane", ["duals", "components"])
def test_a_box_that_would_dwarf_the_points_is_said_to_be_out_of_view(plane):
    workspace = loaded(islice(generators.uniform(2, 2, largest=9), 5), cost_bound=1000, eta=1).with_view(
        OGD, plane=plane
    )
    assert "Box, out of view" in Look(workspace).shown.legend
    assert "Box, out of view" not in Look(workspace.with_view(OGD, extent="box")).shown.legend


def test_each_pieces_formula_is_the_loss_there():
    shown = Look(simulated().with_view(OGD, step=4, across=1, up=4), "pieces", cache=CACHE)
    target = targets(shown.result)[4]
    for key in "piece -1-1", "piece -1+1", "piece +1-1", "piece +1+1":
        text, point = shown.layer("plane", key), iterates(shown.result)[4].copy()
        point[[1, 4]] = text.x, text.y
        constant, first_sign, _, second_sign, _ = text.texts[0].replace("−", "-").replace(",", "").split()
        value = float(constant) + float(f"{first_sign}1") * text.x + float(f"{second_sign}1") * text.y
        assert value == pytest.approx(np.abs(point - target).sum(), abs=0.5)


def test_clicking_in_the_sweep_tries_that_step():
    shown = Look(simulated(), "compare", cache=CACHE)
    sweep = shown.layer("steps", "sweep")
    edit = shown.exhibit.click(shown.scene, shown.pointer("steps", sweep.x[5], 0))
    own = Look(edit(shown.workspace), "compare", cache=CACHE)
    assert own.layer("steps", "own").y == pytest.approx(sweep.y[5], rel=0.01)


@pytest.mark.parametrize("box", ["theorem", "scaled"])
def test_the_averaged_iterate_owes_nothing_to_the_held_out_instances(box):
    days = np.random.default_rng(0).integers(0, 30, (10, 3, 3))
    starts = [
        Look(loaded([*days[:-1], last], box=box), "batch").press("Try the average").settings(MATCH).start
        for last in (days[-1], days[-1] + 1000)
    ]
    assert starts[0] == starts[1]


def test_the_training_median_is_tried_on_the_first_held_out_instance():
    days = changing_labels()
    shown = Look(loaded(days), "batch")
    sent = reset_stale_views(shown.workspace, shown.press("Try the median"))
    assert sent.study == "match"
    assert sent.selected("costs").name == "day 9"
    median = np.nanmedian(targets(shown.result)[:8], axis=0)
    assert sent.settings(MATCH).start.duals().vector == pytest.approx(median)


def test_a_simulated_instance_is_sent_once():
    workspace = simulated()
    for label in "Try the average", "Try the median", "Try the average":
        shown = Look(workspace.showing(OGD), "batch", cache=CACHE)
        workspace = reset_stale_views(workspace, shown.press(label))
    assert [each.name for each in workspace.instances] == ["round 21"]
    assert workspace.settings(MATCH).start.duals().vector == pytest.approx(
        iterates(shown.result)[:-1].mean(axis=0)
    )


def test_the_command_runs_the_theorem_on_files(tmp_path, capsys):
    folder = tmp_path / "days"
    folder.mkdir()
    days = np.random.default_rng(0).integers(0, 30, (11, 3, 3))
    for day, costs in enumerate(days):
        np.savetxt(folder / f"day{day}.csv", costs, delimiter=",")
    assert cli.main(["ogd", str(folder), "--json", "--save", str(tmp_path / "duals.csv")]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["targets"] == [matching.solve(costs).vector.tolist() for costs in days]
    assert answer["radius"] == days.max()
    assert answer["regret"] <= answer["bound"] == pytest.approx(days.max() * 6 * 11**0.5)
    assert read_duals(tmp_path / "duals.csv").known == 6


def test_the_batch_bound_of_an_own_step_is_called_vacuous_when_it_is():
    assert "vacuous" in str(Look(simulated(rounds=100, eta=0.01), "batch").blocks())
    assert "95% confidence" in str(Look(simulated(rounds=100, eta=90.0), "batch").blocks())


def test_a_bound_that_would_flatten_the_compared_regrets_is_said_to_be_out_of_view():
    shown = Look(simulated(eta=0.01), "compare")
    top = shown.shown.plot("regret").home[3]
    assert max(shown.result.regrets(who).max() for who in shown.result.losses) < top < shown.result.bound(0)
    assert "Bound, own step, out of view" in shown.shown.legend
    assert "Bound, theorem's step" in Look(simulated(), "compare").shown.legend
