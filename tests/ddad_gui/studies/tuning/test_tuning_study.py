import re

import numpy as np
import pytest

from ddad_gui.figure.model import Pointer
from ddad_gui.studies import catalogue, running
from ddad_gui.studies.study import Study
from ddad_gui.studies.tuning.behaviour import behaviour
from ddad_gui.studies.tuning.overview import half_gain_range
from ddad_gui.studies.tuning.settings import Tunable, TuningProblem, TuningSettings, TuningView
from ddad_gui.studies.tuning.wording import gain_text
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance, Split, Workspace
from engine.instances import Costs
from engine.partition.comparison import compare
from engine.partition.space import Parameter
from engine.work import INLINE, Progress, Work
from tests.engine.partition.helpers import LINE, PLANE, Formula, Signs, Table, by_file, tables, whole
from tests.engine.partition.knapsack import GreedyKnapsack, knapsacks

USUAL = {"usual": (1.0, 1.0), "other": (9.0, 0.0)}
WIDE, WHOLE = Parameter.declared("x", (1e-3, 1e3)), Parameter.declared("k", range(1, 4))


def opened(family, files, hold_out=True):
    """A tuning study of these files' instances, and a workspace with a stand-in for each file."""
    study = Study(
        "tune",
        TuningSettings,
        TuningView,
        subject="",
        help="",
        panel="Parameter space",
        kind="costs",
        scope="all",
    )
    tunable = Tunable(study, file_noun=("box", "boxes"), instance_noun=("case", "cases"))
    catalogue._LOADERS[study] = lambda: behaviour(tunable, lambda *_: problem)
    problem = TuningProblem(family, whole(family), files, label=lambda _: "one")
    stand_ins = [Instance(f"file {index}", Costs.dense([[index]])) for index in range(len(files))]
    workspace = Workspace().adding(stand_ins).with_settings(study, repeats=4)
    test = {1 + at for at in Split().held_out("costs", len(files))}
    return study, workspace.marking(test, test=True) if hold_out and test else workspace


def drawn(outcome, workspace):
    return {each.name: outcome.draw(outcome.scene(workspace, chart=each.name)) for each in outcome.exhibits}


def valley(shift):
    """A cost that is least near x = 0.01, k = 3 and z = 0.8."""
    return lambda x, k=3, z=0.8, _=0: (
        0,
        shift + (np.log10(x) + 2 + shift / 20) ** 2 + abs(k - 3) + 9 * abs(z - 0.8),
    )


def step(gain):
    return Table(((1, 0, 2),), lambda signs: 0.5 + gain * (signs[0] > 0))


@pytest.mark.parametrize(
    ("family", "instances"),
    [
        (GreedyKnapsack(), knapsacks(7)),
        (GreedyKnapsack(np.inf), knapsacks(7)),
        (Signs(PLANE, USUAL), tables(0, 7)),
        (Signs(LINE), tables(0, 7, LINE)),
        (Formula((WIDE,), cost=True), [valley(at) for at in range(7)]),
        (Formula((WIDE, WHOLE), cost=True), [valley(at) for at in range(7)]),
        (Signs(PLANE), [Table(((1, 0, at),), lambda _: 0.5) for at in range(7)]),
    ],
    ids=["knapsack", "unbounded", "plane", "line", "log cost", "whole cost", "flat"],
)
def test_every_figure_and_report_agrees_with_running_the_algorithm(family, instances):
    files = [[each] for each in instances]
    study, workspace = opened(family, files)
    outcome = running.solve(study, workspace)
    scene = outcome.scene(workspace)
    answer = outcome.behaviour.json(scene)
    utilities = by_file(family, files, answer["best"]["point"])
    assert [each["utility"] for each in answer["files"]] == pytest.approx(utilities)
    assert (answer["best"]["train"], answer["best"]["test"]) == pytest.approx(
        (np.mean(utilities[:5]), np.mean(utilities[5:]))
    )
    assert len(answer["splits"]) == 4

    figures = drawn(outcome, workspace)
    assert all(figure.headline for figure in figures.values())
    assert len(outcome.behaviour.summary(scene).splitlines()) <= 6
    table = figures["instances"]
    assert [row[table.columns.index("Tuned")] for row in table.rows] == pytest.approx(utilities)


def answer_of(study, workspace):
    outcome = running.solve(study, workspace)
    scene = outcome.scene(workspace)
    return outcome.behaviour.json(scene), outcome.behaviour.summary(scene)


@pytest.mark.parametrize(
    ("held_out", "verdict", "counts"),
    [
        ((0.2, 0.21, 0.22), "gain", (3, 0, 0)),
        ((0.4, 0, -0.1), "no evidence", (1, 1, 1)),
        ((-0.2, -0.21, -0.22), "loss", (0, 0, 3)),
    ],
)
def test_the_advice_claims_only_what_the_test_files_show(held_out, verdict, counts):
    gains = [*np.linspace(0.3, 0.31, 7), *held_out]
    answer, summary = answer_of(*opened(Signs(LINE), [[step(gain)] for gain in gains]))
    comparison = answer["defaults"][0]["comparison"]
    assert (comparison["verdict"], comparison["gain"]) == (verdict, pytest.approx(np.mean(held_out)))
    assert answer["advice"]["point"] == ([3] if verdict == "gain" else [1])
    assert f"x = {answer['advice']['point'][0]:g}" in summary.splitlines()[0]
    assert (
        tuple(map(int, re.search(r"better on (\d+).*equal on (\d+).*worse on (\d+)", summary).groups()))
        == counts
    )
    assert ("unseen" in summary) == (verdict == "gain")


def test_nothing_is_held_out_unless_the_user_asks():
    study, workspace = opened(Signs(LINE), [[each] for each in tables(0, 10, LINE)], hold_out=False)
    for split, count in (Split(), 0), (Split(0.3), 3):
        answer, summary = answer_of(study, workspace.with_split(split))
        assert sum(each["test"] for each in answer["files"]) == count
        assert (answer["best"]["test"] is None) == (count == 0)
        assert answer["best"]["point"] == answer["advice"]["best_point"]
        assert f"x = {answer['best']['point'][0]:g}:" in summary


def test_a_gain_is_qualified_when_another_default_does_as_well():
    files = [[step(0.3 + index / 100)] for index in range(10)]
    assert "wise" in answer_of(*opened(Signs(LINE, {"usual": (1,), "wise": (3.5,)}), files))[1]


def test_the_user_s_setting_is_the_first_default_of_every_comparison():
    study, workspace = opened(Signs(LINE), [[step(0.3 + index / 100)] for index in range(10)])
    outcome, own = running.solve(study, workspace), workspace.with_view(study, point=("2.5",))
    answer = outcome.behaviour.json(outcome.scene(own))
    assert [each["name"] for each in answer["defaults"]] == ["your setting", "usual"]
    assert (answer["online"]["gain"], answer["advice"]["point"]) == (0, [2.5])
    assert "x = 2.5" in drawn(outcome, own)["mean"].headline
    assert "x = 3" in drawn(outcome, workspace)["mean"].headline
    assert own.reset_page(study).view(study).point == ("2.5",)


@pytest.mark.parametrize(("count", "stated"), [(20, False), (1200, True)])
def test_one_guarantee_is_stated_and_only_if_it_helps(count, stated):
    files = [[Table(((1, 0, 2),), lambda _, at=at: 0.8 + at / 1e5)] for at in range(count)]
    answer, summary = answer_of(*opened(Signs(LINE), files, hold_out=False))
    assert ("confidence" in summary) == bool(answer["guarantee"]["line"]) == stated
    assert answer["guarantee"]["line"] in summary
    assert answer["guarantee"]["interval"][0] < 0.8


@pytest.mark.parametrize(
    ("gains", "text"),
    [
        ((1.485, 2.485, 3.485), "+2.4850 (+0.0009 to +4.9691)"),
        ((0.362, 0.363, 0.364), "+0.363 (+0.361 to +0.365)"),
        ((-0.2,), "−0.2"),
    ],
)
def test_an_interval_has_the_digits_to_show_its_width_and_its_side_of_zero(gains, text):
    assert gain_text(compare(np.add(gains, 1.0), np.ones(len(gains)))) == text


def test_training_and_held_out_files_are_drawn_to_one_scale():
    def raised(level, gain):
        return [Table(((1, 0, 2),), lambda signs: level + gain * (signs[0] > 0))]

    files = [raised(at / 10, 0.1) for at in range(7)] + [raised(5 + at, 0.3) for at in range(3)]
    study, workspace = opened(Signs(PLANE, USUAL), files)
    train, test = drawn(running.solve(study, workspace), workspace)["mean"].plots
    assert train.layers["mean"].scale.span == test.colour_bar.span == pytest.approx((-0.45, 0.45))
    assert train.colour_bar is None

    study, workspace = opened(Signs(LINE), files)
    train, test = drawn(running.solve(study, workspace), workspace)["mean"].plots
    assert np.ptp(train.y.range) == pytest.approx(np.ptp(test.y.range))


def test_three_files_copied_ten_times_are_too_few_to_advise_on():
    study, workspace = opened(Signs(LINE), [[step(gain)] for gain in (0.1, 0.2, 0.3) * 10], hold_out=False)
    answer, _ = answer_of(study, workspace)
    assert not answer["advice"]["tuned"]
    assert "online" not in answer
    assert "26 more" in running.solve(study, workspace).notices[0]


def test_sampling_and_left_out_instances_are_declared():
    study, workspace = opened(Signs(LINE, known=False), [[step(0.1), Table(((1, 0, 1),), None)], [step(0.2)]])
    outcome = running.solve(study, workspace)
    figures, (answer, summary) = drawn(outcome, workspace), answer_of(study, workspace)
    assert "sampled" in figures["mean"].plots[0].title
    assert [row[-1] for row in figures["instances"].rows] == [pytest.approx(0.1), pytest.approx(0.2), None]
    assert (answer["exact"], "best found" in summary, len(outcome.notices)) == (False, True, 2)


@pytest.mark.parametrize("family", [Signs(LINE), Signs(PLANE)], ids=["line", "plane"])
def test_results_so_far_can_be_drawn_and_are_called_unfinished(family):
    study, workspace = opened(
        family, [[], [Table(((1, 0, 1),), None)], [step(0.1)], [step(0.2)], [step(0.3)]]
    )
    seen = []
    running.solve(study, workspace, Work(None, Progress(partial=lambda build: seen.append(build()))))
    assert len(seen) > 3
    assert all(drawn(outcome, workspace)["mean"].headline.startswith("Unfinished") for outcome in seen)


def test_another_split_partitions_nothing_again():
    calls = []

    class Counting(GreedyKnapsack):
        def partition(self, instance, slice, work):
            calls.append(instance)
            return super().partition(instance, slice, work)

    study, workspace = opened(Counting(), [[each] for each in knapsacks(6)])
    cache = Cache()
    splits = [running.solve(study, workspace.marking({last}, True), INLINE, cache) for last in (5, 4)]
    assert [len(outcome.result.test) for outcome in splits] == [2, 3]
    assert len(calls) == 6


def test_hovering_clicking_and_zooming_on_a_map():
    study, workspace = opened(Signs(PLANE), [[step(0.25)]] * 2)
    outcome = running.solve(study, workspace)
    chart, scene = outcome.exhibits[0], outcome.scene(workspace)
    pointer = Pointer("train", 1.23456, 0.5)
    assert "0.5000" in chart.hover(scene, pointer)
    assert chart.click(scene, pointer)(workspace).view(study).point == ("1.23", "0.5")

    zoomed = workspace.with_zoom(study, "mean", {"train": (3, 9, -1, 1)})
    image = drawn(outcome, zoomed)["mean"].plot("train").layers["mean"]
    assert (image.box, np.unique(image.values).tolist()) == ((3, 4, 0, 1), [0.25])


def test_many_parameters_open_on_an_overview_whose_clicks_open_a_line_and_a_plane():
    family = Formula((WIDE, WHOLE, Parameter("z", 0, 1), Parameter("idle", 0, 1)), cost=True)
    study, workspace = opened(family, [[valley(0)]])
    seen = []
    outcome = running.solve(
        study, workspace, Work(None, Progress(partial=lambda build: seen.append(build())))
    )
    assert drawn(seen[-1], workspace)["overview"].headline.startswith("Unfinished")
    chart, scene = outcome.exhibits[0], outcome.scene(workspace)
    plots = outcome.draw(scene).plots
    assert (chart.name, len({plot.y.range for plot in plots})) == ("overview", 1)
    assert [plot.x.log for plot in plots] == [True, False, False, False]

    # The default costs 4 + 1 + 2.7 more than the best, and half of that is lost at these distances.
    x, _, z, idle = (half_gain_range(scene, index) for index in range(4))
    assert x[1] == pytest.approx(10 ** (3.85**0.5 - 2), rel=0.05)
    assert (z, idle) == (pytest.approx((0.8 - 3.85 / 9, 1), abs=0.01), (0, 1))

    for plot, axes in (plots[2], ["z"]), (plots[1], ["z", "k"]):
        workspace = chart.click(outcome.scene(workspace), Pointer(plot.key, 1, 1))(workspace)
        for name in "overview", "mean":
            large = outcome.draw(outcome.scene(workspace, chart=name)).plot("train")
            assert [large.x.label, large.y.label][: len(axes)] == axes
    assert "x = 0.01" in outcome.draw(outcome.scene(workspace, chart="mean")).caption
