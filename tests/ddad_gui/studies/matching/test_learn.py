import json
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from ddad_gui.cli import main
from ddad_gui.studies.matching import generators
from ddad_gui.studies.matching.learn import verdict
from ddad_gui.studies.matching.learn.result import run
from ddad_gui.studies.matching.settings import LEARN, MATCH
from ddad_gui.workspace.cache import Cache
from engine import matching
from engine.errors import InputError
from engine.instances import Costs
from engine.matching.evaluation import Timing
from engine.matching.generators import drifting_points
from engine.matching.saved import read_duals
from engine.work import INLINE
from tests.ddad_gui.studies.look import Look, example, holding


@pytest.fixture(scope="module")
def days():
    return [replace(day, places=None) for day in islice(drifting_points(60, 60), 10)]


@pytest.fixture(scope="module")
def look(days):
    return Look(holding(LEARN, *days))


def test_the_trials_are_the_solvers_own_runs_on_the_last_instances(days, look):
    learned = matching.learn(days[:7])
    assert look.layer("scans", "cold").x.tolist() == [matching.solve(day).scans for day in days[7:]]
    assert look.layer("scans", "warm").x.tolist() == [
        matching.solve(day, learned, hungarian=True).scans for day in days[7:]
    ]
    for exhibit in look.answer.exhibits:
        assert Look(look.workspace, exhibit.name, look.answer).shown.headline.endswith(".")
    medians = look.at("duals").layer("row", "learned").x[::3]
    optimal = look.at("duals").layer("row", "optimal").x.reshape(7, -1)
    assert medians.tolist() == np.median(optimal, axis=0).tolist()


@pytest.mark.parametrize(
    ("scans", "cold", "warm", "expected"),
    [
        (0.2, 1, (0.5, 0.51, 0.49), "gain"),
        (0.2, 1, (1.0, 1.0, 1.0), "scans only"),
        (0.95, 1, (0.5, 0.5, 0.5), "no gain"),
        (0.2, 1, (0.1, 1.2, 0.9), "no evidence"),
        (0.2, 1, (0.5,), "no evidence"),
        (0.0, 0.002, (0.001, 0.00101, 0.00099), "negligible"),
    ],
)
def test_the_verdict_says_only_what_the_clock_shows(look, scans, cold, warm, expected):
    timings = [Timing(100, 100 * scans, cold, seconds, cold) for seconds in warm]
    trials = [
        replace(trial, timing=timing) for trial, timing in zip(look.result.trials, timings, strict=False)
    ]
    result = replace(look.result, trials=trials)
    assert verdict.verdict(result) == expected
    assert verdict.headline(result).startswith("Learned duals pay") == (expected == "gain")


def test_an_auction_that_beats_the_cold_start_is_mentioned(look):
    trials = [replace(trial, timing=Timing(100, 10, 0.03, 0.005, 0.006)) for trial in look.result.trials]
    assert "6 ms" in verdict.caption(replace(look.result, trials=trials))


def test_a_few_instances_give_no_verdict(days):
    look = Look(holding(LEARN, *days[:3]))
    assert look.shown.headline.startswith("No verdict without held-out")
    assert look.answer.behaviour.json(look.scene)["test"] == []


def test_a_click_opens_the_instance_with_the_learned_start(look):
    opened = Look(look.click("scans", 0, 1))
    assert (opened.workspace.study, opened.scene.chart) == (MATCH.name, "progress")
    assert opened.json["warm_scans"] == look.result.trials[1].timing.warm_scans


def test_a_guarantee_needs_a_bound_that_the_data_keep(look):
    def guarantee(bound):
        return Look(look.workspace.with_settings(LEARN, cost_bound=bound)).result.guarantee

    assert look.result.guarantee.startswith("No guarantee")
    assert "exceeds the cost bound" in guarantee(10.0)
    assert not guarantee(2e6).startswith("No guarantee")


def test_instances_that_need_no_search_are_no_gain():
    look = Look(holding(LEARN, *[np.zeros((2, 2))] * 5))
    assert verdict.verdict(look.result) == "no gain"
    assert all(Look(look.workspace, each.name, look.answer).shown.headline for each in look.answer.exhibits)


@pytest.mark.parametrize(
    ("matrices", "cause"),
    [
        ([np.eye(2)] * 3 + [np.eye(3)], "day 4: The duals are for 2 rows"),
        ([[[np.inf]]] * 2, "Every training instance is infeasible"),
    ],
)
def test_what_cannot_be_learned_from_is_refused(matrices, cause):
    with pytest.raises(InputError, match=cause):
        Look(holding(LEARN, *matrices))


def test_every_day_is_listed_with_who_is_left_out_or_why_it_has_no_matching():
    days = (Costs.dense(matrix, ("a",), ("x", "y")) for matrix in ([[4, 1]], [[np.inf, np.inf]]))
    *solved, failed = Look(holding(LEARN, *days), "assignments").shown.rows
    assert solved == [["day 1", "a", "y", 1, "matched"], ["day 1", None, "x", None, "left out"]]
    assert failed[0] == "day 2"
    assert "“a” has no allowed pair" in failed[-1]


def test_the_command_skips_an_infeasible_day_and_counts_known_labels(tmp_path, capsys):
    texts = [
        ",x,y\na,1,5\nb,4,2\n",
        ",x,y\na,1,inf\nb,4,inf\n",
        ",y,x\nb,2,4\na,5,1\n",
        ",y,x\nb,2,4\na,5,1\n",
        ",x,new\na,1,5\nb,4,2\n",
    ]
    for day, text in enumerate(texts):
        (tmp_path / f"day{day}.csv").write_text(text)
    paths, saved = sorted(map(str, tmp_path.iterdir())), tmp_path / "duals.csv"
    assert main(["learn", *paths, "--json", "--save", str(saved)]) == 0
    out, err = capsys.readouterr()
    answer = json.loads(out)
    assert "Skipped day1.csv" in err
    assert [(day["cost"], day["known"], day["vertices"]) for day in answer["test"]] == [(3, 3, 4)]
    assert read_duals(saved).row_duals.tolist() == answer["prediction"]["row_duals"] == [1, 2]


@pytest.mark.parametrize(
    ("name", "saves_search", "by_place"),
    [
        ("learned-duals", True, False),
        ("changing-roster", True, False),
        ("duals-by-place", True, True),
        ("nothing-to-learn", False, False),
    ],
)
def test_the_examples_make_their_points(name, saves_search, by_place):
    result = run(LEARN.request(example(name)), INLINE, Cache())
    assert (verdict.verdict(result) != "no gain") == saves_search
    assert isinstance(result.duals, matching.SpatialDuals) == by_place


def test_the_generators_make_what_their_settings_say(tmp_path):
    points = tmp_path / "points.csv"
    points.write_text("x,y,class\n" + "".join(f"{k},{k * k % 17},a\n" for k in range(40)))
    for generator in generators.GENERATORS:
        clustered = generator.settings is generators.Clustered
        own = {"points": str(points), "side": 5} if clustered else {"rows": 5, "columns": 5}
        made = generator.make(generator.settings(count=3, **own), INLINE)
        assert [each.data.shape for each in made] == [(5, 5)] * 3
    with pytest.raises(InputError, match="point file"):
        generators.make_clustered(generators.Clustered(), INLINE)
    with pytest.raises(InputError, match="limit"):
        generators.make_uniform(generators.Uniform(rows=10_000, columns=10_000), INLINE)


def test_a_day_whose_labels_do_not_line_up_is_named():
    usual = Costs.dense([[1, 5], [4, 2]], ("Ada", "Bo"), ("x", "y"))
    turned = Costs.dense([[1, 4], [5, 2]], ("x", "y"), ("Ada", "Bo"))
    assert not Look(holding(LEARN, usual, usual)).result.notices
    assert "swapped in day 2," in Look(holding(LEARN, usual, turned, usual)).result.notices[0]
    assert "no row labels in day 2," in Look(holding(LEARN, usual, np.eye(2))).result.notices[0]
    with pytest.raises(InputError, match="no row labels in day 2,"):
        Look(holding(LEARN, usual, np.eye(3)))


def test_the_user_chooses_the_columns_of_a_point_file(tmp_path):
    (path := tmp_path / "points.csv").write_text("x,y,height\n0,0,50\n3,4,900\n")
    settings = generators.Clustered(count=1, points=str(path), coordinates=(1, 2), side=1)
    assert generators.make_clustered(settings, INLINE)[0].data.values.tolist() == [[5]]
