import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ddad_gui import cli
from ddad_gui.studies.online.settings import PATTERNS, PLAYGROUND
from ddad_gui.workspace.state import Workspace
from engine.online.domains import DOMAINS
from engine.online.losses import LOSSES
from tests.ddad_gui.studies.look import Look

points = st.tuples(st.floats(-2, 2), st.floats(-2, 2))


def playing(step=-1, **changes):
    return (
        Workspace().with_settings(PLAYGROUND, **changes).with_view(PLAYGROUND, step=step).showing(PLAYGROUND)
    )


@settings(max_examples=30)
@given(
    domain=st.sampled_from(list(DOMAINS)),
    loss=st.sampled_from(list(LOSSES)),
    sequence=st.sampled_from(list(PATTERNS)),
    rounds=st.integers(1, 60),
    eta_ratio=st.floats(-2, 2).map(lambda exponent: 10**exponent),
    start=points,
    comparator=st.none() | points,
)
def test_the_drawn_regret_lies_under_every_drawn_bound(**changes):
    workspace = playing(**changes)
    rounds, proof, step = (Look(workspace, chart) for chart in ("rounds", "proof", "step"))
    assert rounds.lies_under("regret", "regret", "bound")
    lengths = [proof.layer("bars", f"bar {place}").shapes[0][1, 0] for place in (1, 2, 3, 4)]
    assert np.diff(lengths).min() > -1e-8 * lengths[-1]
    assert (lengths[0], lengths[-1]) == pytest.approx((rounds.json["regret"], rounds.json["bound"]), abs=1e-8)
    assert step.lies_under("steps", "regrets", "bound")


@pytest.mark.parametrize(("domain", "loss"), list(product(DOMAINS, LOSSES)))
def test_every_figure_draws(domain, loss):
    Look(playing(99, domain=domain, loss=loss, rounds=1, start=(0, 0), comparator=(0, 0))).visit_everything()
    Look(playing(7, domain=domain, loss=loss, sequence="adversarial", eta_ratio=100)).visit_everything()


@pytest.mark.parametrize("name", ["start", "comparator"])
def test_a_dragged_point_stays_in_the_domain(name):
    shown = Look(playing(domain="box"))
    handle = shown.layer("plane", name)
    drag = shown.exhibit.grab(shown.scene, shown.pointer("plane", handle.x, handle.y))
    after = Look(drag(shown.pointer("plane", 0.25, -9))(shown.workspace))
    assert (after.layer("plane", name).x, after.layer("plane", name).y) == (0.25, -1)
    assert after.result.run.regret != shown.result.run.regret
    assert shown.exhibit.grab(shown.scene, shown.pointer("plane", -1.5, 1.5)) is None


def test_the_step_moves_along_both_curves_and_snaps_to_the_best():
    shown = Look(playing(), "step")
    regrets, bound, best = (shown.layer("steps", key) for key in ("regrets", "bound", "best"))
    assert (best.x, best.y) == pytest.approx((bound.x[bound.y.argmin()], bound.y.min()))
    drag = shown.exhibit.grab(shown.scene, shown.pointer("steps", best.x, 0))
    moved = Look(drag(shown.pointer("steps", regrets.x[16], 0))(shown.workspace), "step")
    assert moved.layer("steps", "chosen").y == pytest.approx(regrets.y[16])
    assert moved.result.bound == pytest.approx(bound.y[16])
    assert drag(shown.pointer("steps", 1.05 * best.x, 0))(moved.workspace).settings(PLAYGROUND).eta_ratio == 1
    assert moved.press("Use the best η").settings(PLAYGROUND).eta_ratio == 1


def test_the_command_prints_the_run(capsys):
    assert cli.main(["playground", "--loss", "linear", "--rounds", "25", "--start", "0", "0", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    gradients = np.array(answer["gradients"])
    best = -np.hypot(*gradients.sum(axis=0))
    assert answer["regret"] == pytest.approx((gradients * answer["iterates"]).sum() - best)
    assert (answer["step"], answer["bound"]) == pytest.approx((0.4, 10))


@pytest.mark.parametrize(("domain", "loss"), list(product(DOMAINS, LOSSES)))
def test_a_step_of_the_best_size_stays_in_view(domain, loss):
    shown = Look(playing(domain=domain, loss=loss, rounds=5))
    reach = max(np.abs(shown.result.run.unprojected(index)).max() for index in range(5))
    assert reach < shown.shown.plot("plane").home[1]
