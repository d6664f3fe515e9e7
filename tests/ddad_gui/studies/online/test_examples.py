"""Each example's point is true of its result."""

import numpy as np
import pytest

from ddad_gui.studies.online.catalogue import EXAMPLES
from ddad_gui.workspace.cache import Cache
from tests.ddad_gui.studies.look import Look

CACHE = Cache()


def example(name):
    return Look(next(each for each in EXAMPLES if each.name == name).build(), cache=CACHE)


def test_the_first_round_on_show_needs_its_projection():
    shown = example("step-and-project")
    assert len(shown.layer("plane", "projection").x) == 1
    assert shown.lies_under("regret", "regret", "bound")


def test_the_proofs_bars_rise_and_their_sums_telescope():
    shown = example("regret-proof")
    game = shown.result.game
    first, second, third = (shown.layer("bars", f"bar {place}").shapes[0][1, 0] for place in (1, 2, 3))
    assert first < second < third
    ends = ((game.points[[0, -1]] - game.comparator) ** 2).sum(axis=1)
    telescoped = (ends[0] - ends[1]) / (2 * game.step) + game.step * game.bound.lipschitz**2 * game.rounds / 2
    assert third == pytest.approx(telescoped)


def test_the_adversary_meets_the_bound_and_no_step_does_better():
    shown = example("tight-bound")
    assert shown.result.game.regret == pytest.approx(shown.result.bound)
    assert shown.layer("steps", "regrets").y.min() == pytest.approx(shown.result.bound)


def test_online_duals_keep_the_theorem_and_save_scans():
    result = example("online-duals").result
    assert 0 < result.regret < 1000 * 20 * 300**0.5
    assert result.scans["theorem"].sum() < 0.8 * result.scans["cold"].sum()


def test_the_pieces_meet_at_the_target():
    shown = example("loss-pieces")
    target = shown.layer("plane", "target")
    assert (shown.layer("plane", "boundary x").at, shown.layer("plane", "boundary y").at) == (
        target.x,
        target.y,
    )
    assert "at most 129" in shown.shown.headline


def test_the_median_gets_there_sooner():
    shown = example("online-to-batch")
    averaged, median = (shown.layer("held-out", key).y for key in ("averaged", "median"))
    near = 1.05 * shown.layer("held-out", "floor").at
    assert averaged[-1] < near
    assert np.argmax(median < near) < np.argmax(averaged < near)


def test_ogd_keeps_its_bound_and_loses_to_zero():
    shown = example("ogd-loses")
    assert shown.lies_under("regret", "theorem", "bound")
    assert shown.result.total("theorem") > 3 * shown.result.total("zero")
    assert "OGD loses" in shown.shown.headline
