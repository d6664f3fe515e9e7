import json
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ddad_gui import cli
from ddad_gui.studies import running
from ddad_gui.studies.catalogue import STUDIES, reset_stale_views
from ddad_gui.studies.matching.settings import MATCH
from ddad_gui.studies.online.settings import OGD, PATTERNS
from ddad_gui.workspace import project
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance, Workspace
from engine import matching
from engine.errors import InputError
from engine.instances import Costs
from engine.matching import generators, solver
from engine.matching.saved import read_duals
from engine.work import INLINE
from tests.ddad_gui.studies.look import Look

CACHE = Cache()
INF = np.inf
TRY = "Try it as a warm start"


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
    calls, normalise = [], solver.normalise
    monkeypatch.setattr(solver, "normalise", lambda *given: calls.append(None) or normalise(*given))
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
    assert shown.lies_under("regret", "ogd", "bound")
    assert {"zero", "last"} <= shown.shown.plot("regret").layers.keys()
    assert shown.at("horizon").lies_under("horizon", "ogd", "bound")


def test_changing_the_step_box_or_split_solves_no_matching(solves):
    cache, workspace = Cache(), loaded(changing_labels())
    first = Look(workspace, cache=cache).result
    first.count_scans("scaled", INLINE)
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
    return result.trajectory.iterates(np.arange(result.dual_count))


def targets(result):
    return result.sequence.targets.table(np.arange(result.dual_count))


def test_labels_that_never_recur_cost_memory_only_once():
    rng = np.random.default_rng(0)
    days = [
        Costs.dense(rng.integers(0, 99, (2, 40)), ("a", "b"), tuple(f"{day}.{job}" for job in range(40)))
        for day in range(250)
    ]
    shown = Look(loaded(days))
    assert len(shown.result.trajectory.played) == 250 * 42
    answer = shown.answer.behaviour.json(shown.scene)
    assert answer["present"][7].tolist() == [0, 1, *range(2 + 7 * 40, 2 + 8 * 40)]
    assert answer["targets"][7].tolist() == matching.solve(days[7]).vector.tolist()


def test_scans_are_the_solvers_from_each_rounds_prediction():
    days = list(islice(generators.drifting_points(8, 8), 40))
    shown = Look(loaded(days))
    scans = shown.json["scans"]
    assert scans.keys() == {"cold", "theorem", "scaled", "median", "last", "zero"}
    assert scans["cold"].tolist() == [matching.solve(day, hungarian=True).scans for day in days]
    for rule, starts in ("theorem", iterates(shown.result)[1:-1]), ("last", targets(shown.result)[:-1]):
        warm = [
            matching.solve(day, start, hungarian=True).scans
            for day, start in zip(days[1:], starts, strict=True)
        ]
        assert scans[rule].tolist() == [scans["cold"][0], *warm]


def test_the_result_shows_before_its_scans_are_counted():
    workspace = simulated(rounds=70)
    early = running.run(OGD, OGD.request(workspace), INLINE, Cache())
    assert "row scans" not in Look(workspace, answer=early).words
    assert "row scans" in Look(workspace).words


def test_the_headline_names_a_baseline_only_if_it_wins():
    assert "last duals" in Look(loaded([[[50, 50], [50, 50]]] * 30)).shown.headline
    headline = Look(simulated("adversarial", rounds=100)).shown.headline
    assert "last duals" not in headline
    assert "zero" not in headline


def test_duals_follow_their_labels():
    days = changing_labels()
    result = Look(loaded(days)).result
    expected = matching.comparable([matching.solve(day) for day in days])
    for day, target, duals in zip(days, targets(result), expected, strict=True):
        assert (result.sequence.targets.layout.with_vector(target).on(day).vector == duals.vector).all()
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
    assert narrow.lies_under("regret", "ogd", "bound")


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
        {"step": 999},
    ):
        Look(workspace.with_view(OGD, **view), cache=CACHE).visit_everything()


def test_each_pieces_formula_is_the_two_duals_part_of_the_loss():
    shown = Look(simulated().with_view(OGD, step=4, across=1, up=4), "pieces", cache=CACHE)
    x, y = targets(shown.result)[4, [1, 4]]
    for key in "piece -1-1", "piece -1+1", "piece +1-1", "piece +1+1":
        text = shown.layer("plane", key)
        value = eval(text.texts[0].replace("−", "-").replace("y₁", str(text.x)).replace("y₂", str(text.y)))
        assert value == pytest.approx(abs(text.x - x) + abs(text.y - y))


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
        Look(loaded([*days[:-1], last], box=box), "batch").press(TRY).settings(MATCH).start
        for last in (days[-1], days[-1] + 1000)
    ]
    assert starts[0] == starts[1]


def test_the_average_is_tried_on_the_first_held_out_instance():
    shown = Look(loaded(changing_labels()), "batch")
    sent = reset_stale_views(shown.workspace, shown.press(TRY))
    assert sent.study == "match"
    assert sent.selected("costs").name == "day 9"


def test_a_simulated_instance_is_sent_once():
    workspace = simulated()
    for _ in range(2):
        shown = Look(workspace.showing(OGD), "batch", cache=CACHE)
        workspace = reset_stale_views(workspace, shown.press(TRY))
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
    def summary(eta):
        shown = Look(simulated(rounds=100, eta=eta))
        return shown.answer.behaviour.summary(shown.scene)

    assert "vacuous" in summary(0.01)
    assert "95% confidence" in summary(90.0)


def test_a_stored_project_opens_without_the_plane_and_extent_that_it_chose():
    workspace = project.load(Path(__file__).with_name("components.ddad"), STUDIES)
    assert (workspace.settings(OGD).eta, workspace.view(OGD).across) == (20, 2)
    assert Look(workspace).result.rounds == 12
