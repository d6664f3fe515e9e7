from dataclasses import replace

import numpy as np
import pytest

from ddad_gui.figure.model import Pointer
from ddad_gui.studies import catalogue, running
from ddad_gui.studies.study import Study
from ddad_gui.studies.tuning.behaviour import behaviour
from ddad_gui.studies.tuning.settings import Tunable, TuningProblem, TuningSettings, TuningView
from ddad_gui.studies.tuning.wording import gain_text
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance, Split, Workspace
from engine.instances import Costs
from engine.partition.comparison import compare
from engine.partition.family import Axis
from engine.work import INLINE, Progress, Work
from tests.engine.partition.helpers import LINE, PLANE, Signs, Table, by_file, tables
from tests.engine.partition.knapsack import GreedyKnapsack, knapsacks

USUAL = {"usual": (1.0, 1.0), "other": (9.0, 0.0)}


def opened(family, files):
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
    family = family if family.defaults else replace(family, defaults={"usual": (1.0,) * len(family.axes)})
    problem = TuningProblem(family, files, label=lambda _: "one")
    stand_ins = [Instance(f"file {index}", Costs.dense([[index]])) for index in range(len(files))]
    workspace = Workspace().adding(stand_ins).with_settings(study, repeats=4)
    return study, workspace.marking({1 + at for at in Split().held_out("costs", len(files))}, test=True)


def drawn(outcome, workspace):
    return {each.name: outcome.draw(outcome.scene(workspace, chart=each.name)) for each in outcome.exhibits}


def step(gain):
    return Table(((1, 0, 2),), lambda signs: 0.5 + gain * (signs[0] > 0))


@pytest.mark.parametrize(
    ("family", "instances"),
    [
        (GreedyKnapsack(), knapsacks(7)),
        (GreedyKnapsack((Axis("α", 0, np.inf),)), knapsacks(7)),
        (Signs(PLANE, USUAL), tables(0, 7)),
        (Signs(LINE), tables(0, 7, LINE)),
        (Signs(PLANE), [step(0)] * 7),
    ],
    ids=["knapsack", "unbounded", "plane", "line", "flat"],
)
def test_every_figure_and_report_agrees_with_running_the_algorithm(family, instances):
    files = [[each] for each in instances]
    study, workspace = opened(family, files)
    outcome = running.solve(study, workspace)
    scene = outcome.scene(workspace)
    answer = outcome.behaviour.json(scene)
    utilities = by_file(family, files, answer["best"]["point"])
    assert (answer["best"]["train"], answer["best"]["test"]) == pytest.approx(
        (np.mean(utilities[:5]), np.mean(utilities[5:]))
    )
    assert len(answer["splits"]) == 4

    figures = drawn(outcome, workspace)
    assert all(figure.headline for figure in figures.values())
    assert len(outcome.behaviour.summary(scene).splitlines()) <= 5
    table = figures["instances"]
    assert [row[table.columns.index("Tuned")] for row in table.rows] == pytest.approx(utilities)


@pytest.mark.parametrize(
    ("held_out", "finding"),
    [
        ((0.2, 0.21, 0.22), "Use x = 3: score is 0.21 higher than with usual (0.19 to 0.23)."),
        ((0.4, 0.3, -0.1), "Keep usual (x = 1): 3 held-out boxes show no clear gain from tuning."),
        ((0.1, -0.3, 0.1), "Keep usual (x = 1): 3 held-out boxes show no gain from tuning."),
        (
            (-0.2, -0.21, -0.22),
            "Keep usual (x = 1): tuning is a loss on 3 held-out boxes. "
            "When tuned, score is 0.21 lower than with usual (0.19 to 0.23).",
        ),
    ],
)
def test_the_advice_claims_only_what_the_test_files_show(held_out, finding):
    study, workspace = opened(Signs(LINE), [[step(gain)] for gain in [0.3] * 7 + [*held_out]])
    assert drawn(running.solve(study, workspace), workspace)["mean"].headline == finding


def test_a_gain_is_qualified_when_another_default_does_as_well():
    files = [[step(0.3 + index / 100)] for index in range(10)]
    study, workspace = opened(Signs(LINE, {"usual": (1,), "wise": (3.5,)}), files)
    assert (
        drawn(running.solve(study, workspace), workspace)["mean"].caption
        == "There is no clear gain over wise."
    )


def test_the_user_s_setting_is_the_first_default_of_every_comparison():
    study, workspace = opened(Signs(LINE), [[step(0.3 + index / 100)] for index in range(10)])
    outcome, own = running.solve(study, workspace), workspace.with_view(study, point=(2.5,))
    answer = outcome.behaviour.json(outcome.scene(own))
    assert [each["name"] for each in answer["defaults"]] == ["your setting", "usual"]
    assert (answer["online"]["gain"], answer["advice"]["point"]) == (0, (2.5,))
    assert drawn(outcome, own)["mean"].headline.startswith("Keep your setting (x = 2.5)")
    assert drawn(outcome, workspace)["mean"].headline.startswith("Use x = 3")
    assert own.afresh(study).view(study).point == (2.5,)


@pytest.mark.parametrize("axes", [LINE, PLANE], ids=["line", "plane"])
def test_the_timeline_adds_up_to_the_verdict(axes):
    study, workspace = opened(Signs(axes), [[each] for each in tables(1, 8, axes)])
    outcome = running.solve(study, workspace)
    online = outcome.behaviour.json(outcome.scene(workspace))["online"]
    frames = [
        outcome.draw(outcome.scene(workspace.with_view(study, step=at), chart="online")) for at in range(7)
    ]
    assert [frame.headline.split(" arrives")[0] for frame in frames[:6]] == [
        f"file {at}" for at in online["order"][2:]
    ]
    sums = frames[6].plot("sums").layers
    assert (sums["gain"].y[-1], sums["regret"].y[-1]) == pytest.approx((6 * online["gain"], online["regret"]))


@pytest.mark.parametrize(
    ("gains", "text"),
    [
        ((0.362, 0.363, 0.364), "+0.3630 (95% interval +0.3605 to +0.3655)"),
        ((1.485, 2.485, 3.485), "+2.4850 (95% interval +0.0009 to +4.9691)"),
        ((0.1, 0.1, 0.1), "+0.1 on every file"),
        ((0, 0), "level on every file"),
        ((-0.2,), "−0.2 (one file gives no interval)"),
    ],
)
def test_an_interval_has_the_digits_to_show_its_width_and_its_side_of_zero(gains, text):
    assert gain_text(compare(np.add(gains, 1.0), np.ones(len(gains))), in_full=True) == text


def test_training_and_held_out_files_are_drawn_to_one_scale():
    files = [[step(0.1)]] * 7 + [[Table(((1, 0, 2),), lambda signs: 5 + 0.3 * (signs[0] > 0))]] * 3
    study, workspace = opened(Signs(PLANE, USUAL), files)
    train, test = drawn(running.solve(study, workspace), workspace)["mean"].plots
    assert train.layers["mean"].scale.span == test.colour_bar.span == pytest.approx((-0.45, 0.45))
    assert (train.colour_bar, test.colour_bar.label) == (None, "gain in score")

    study, workspace = opened(Signs(LINE), files)
    train, test = drawn(running.solve(study, workspace), workspace)["mean"].plots
    assert np.ptp(train.y.range) == pytest.approx(np.ptp(test.y.range))


def test_three_files_are_too_few_to_advise_on():
    study, workspace = opened(Signs(LINE, {"usual": (1,)}), [[step(0.3)]] * 3)
    outcome = running.solve(study, workspace)
    figures = drawn(outcome, workspace)
    assert list(figures) == ["mean", "best", "search", "instances"]
    assert "3 boxes are too few" in figures["mean"].headline
    assert outcome.behaviour.json(outcome.scene(workspace))["best"]["test"] is None


def test_sampling_and_left_out_instances_are_declared():
    blank = Table(((1, 0, 1),), lambda _: None)
    study, workspace = opened(Signs(LINE, known=False), [[step(0.1), blank], [step(0.2)]])
    outcome = running.solve(study, workspace)
    figures = drawn(outcome, workspace)
    assert "sampled" in figures["mean"].plots[0].title
    assert "sampled" in figures["best"].headline
    assert [row[-1] for row in figures["instances"].rows] == ["sampled", "sampled", "left out"]
    assert outcome.behaviour.json(outcome.scene(workspace))["exact"] is False


def test_reports_have_the_repeated_splits_without_any_figure():
    study, workspace = opened(Signs(LINE), [[step(0.3)]] * 4)
    outcome = running.run(study, study.request(workspace), INLINE, Cache())
    assert len(outcome.behaviour.json(outcome.scene(workspace))["splits"]) == 4


@pytest.mark.parametrize("axes", [LINE, PLANE], ids=["line", "plane"])
def test_results_so_far_can_be_drawn_and_are_called_unfinished(axes):
    study, workspace = opened(Signs(axes), [[], [Table(((1, 0, 1),), lambda _: None)], *[[step(0.1)]] * 3])
    seen = []
    running.solve(study, workspace, Work(None, Progress(partial=lambda build: seen.append(build()))))
    headlines = [drawn(outcome, workspace)["mean"].headline for outcome in seen]
    assert headlines == [f"Unfinished: the mean score on {done} of 4 cases." for done in (1, 2, 3, 4)]


def test_another_split_partitions_nothing_again():
    calls = []

    class Counting(GreedyKnapsack):
        def partition(self, instance, work):
            calls.append(instance)
            return super().partition(instance, work)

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
    assert "mean on 2 boxes: 0.5" in chart.hover(scene, pointer)
    assert chart.hover(scene, replace(pointer, x=7)) is None

    clicked = chart.click(scene, pointer)(workspace)
    assert clicked.view(study).point == (1.23, 0.5)

    zoomed = workspace.with_zoom(study, "mean", {"train": (3, 9, -1, 1)})
    image = drawn(outcome, zoomed)["mean"].plot("train").layers["mean"]
    assert (image.box, np.unique(image.values).tolist()) == ((3, 4, 0, 1), [0.25])
