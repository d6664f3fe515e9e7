"""Each example's point is true of its result."""

import numpy as np
import pytest

from ddad_gui.studies.online.catalogue import EXAMPLES
from ddad_gui.studies.online.settings import PLAYGROUND
from ddad_gui.workspace.cache import Cache
from tests.ddad_gui.studies.look import Look

CACHE = Cache()


def example(name):
    return Look(next(each for each in EXAMPLES if each.name == name).build(), cache=CACHE)


def test_a_projection_is_drawn_in_the_rounds_that_need_one():
    shown = example("step-and-project")
    run = shown.result.run
    projected = [
        index for index in range(run.rounds) if not np.allclose(run.unprojected(index), run.points[index + 1])
    ]
    assert 0 < len(projected) < run.rounds
    for index in range(run.rounds):
        layers = shown.after(shown.workspace.with_view(PLAYGROUND, step=index)).shown.plot("plane").layers
        assert ("projection" in layers) == (index in projected)
    assert shown.lies_under("regret", "regret", "bound")


def test_the_proofs_bars_rise_and_their_sums_telescope():
    shown = example("regret-proof")
    run = shown.result.run
    first, second, third = (shown.layer("bars", f"bar {place}").shapes[0][1, 0] for place in (1, 2, 3))
    assert first < second < third
    ends = ((run.points[[0, -1]] - run.comparator) ** 2).sum(axis=1)
    telescoped = (ends[0] - ends[1]) / (2 * run.step) + run.step * run.bound.lipschitz**2 * run.rounds / 2
    assert third == pytest.approx(telescoped)


def test_the_adversary_meets_the_bound_and_no_step_does_better():
    shown = example("tight-bound")
    assert shown.result.run.regret == pytest.approx(shown.result.bound)
    assert shown.layer("steps", "regrets").y.min() == pytest.approx(shown.result.bound)


def test_online_duals_keep_the_theorem_and_save_scans():
    result = example("online-duals").result
    assert 0 < result.regret < 1000 * 20 * 300**0.5
    assert result.scans.sum() < 0.8 * result.sequence.cold_scans.sum()


def test_the_regret_on_duals_grows_as_the_root_of_the_horizon():
    shown = example("online-duals").at("horizon")
    assert shown.lies_under("horizon", "ogd", "bound")
    for key, exponent in ("bound", 0.5), ("ogd", 0.5), ("zero", 1):
        line = shown.layer("horizon", key)
        assert np.polyfit(np.log(line.x[5:]), np.log(line.y[5:]), 1)[0] == pytest.approx(exponent, abs=0.06)


def test_the_trajectory_fills_its_plot():
    plot = example("online-duals").shown.plot("plane")
    approach = plot.layers["approach"]
    assert np.ptp(approach.x) > 0.6 * (plot.home[1] - plot.home[0])
    assert (approach.x[0], approach.y[0]) == (0, 0)


def test_the_pieces_meet_at_the_target():
    shown = example("loss-pieces")
    target = shown.layer("plane", "target")
    assert (shown.layer("plane", "boundary x").at, shown.layer("plane", "boundary y").at) == (
        target.x,
        target.y,
    )


def test_the_average_lies_under_the_regret_per_round_and_its_bound():
    shown = example("online-to-batch")
    averaged, regret, bound = (shown.layer("held-out", key) for key in ("averaged", "regret", "bound"))
    assert (averaged.y[1:] < np.interp(averaged.x, regret.x, regret.y)[1:]).all()
    assert bound.y == pytest.approx(1000 * 20 / np.sqrt(bound.x))
    assert averaged.y[-1] < 0.05 * shown.json["batch"]["floor"]


def test_ogd_keeps_its_bound_and_loses_to_zero():
    shown = example("ogd-loses")
    assert shown.lies_under("regret", "ogd", "bound")
    assert shown.result.mean_loss("theorem") > 3 * shown.result.mean_loss("zero")
    assert "predicting zero" in shown.shown.headline
