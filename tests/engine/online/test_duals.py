import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine.online import baselines, duals, horizons
from engine.online.duals import Learner
from engine.online.sequences import CostSequence
from tests.engine.matching.helpers import series_of

values = st.integers(-3, 3).map(float) | st.floats(-20, 20) | st.just(math.nan)
tables = arrays(float, st.tuples(st.integers(1, 30), st.integers(1, 4)), elements=values, fill=st.nothing())
learners = st.builds(
    Learner, st.floats(0.01, 30), st.none() | st.floats(1e-3, 100), st.just(0.0) | st.floats(-1, 1)
)


@given(tables, learners)
def test_a_run_is_the_clipped_sign_step(targets, learner):
    run = learner.run(series_of(targets))
    iterates, losses = run.iterates(np.arange(targets.shape[1])), run.losses
    assert run.averaged() == pytest.approx(iterates[:-1].mean(axis=0), abs=1e-9)
    point = np.full(targets.shape[1], learner.start * learner.radius)
    for index, target in enumerate(targets):
        assert (iterates[index] == point).all()
        assert losses[index] == pytest.approx(np.nansum(abs(point - target)))
        point = point - learner.step(len(targets)) * np.nan_to_num(np.sign(point - target))
        point = np.clip(point, -learner.radius, learner.radius)
    assert (iterates[-1] == point).all()


@given(tables, learners)
def test_regret_keeps_its_bound_after_every_round_for_any_start_step_and_sequence(targets, learner):
    paid, step = np.cumsum(learner.run(series_of(targets)).losses), learner.step(len(targets))
    for rounds in range(1, len(targets) + 1):
        best = duals.best_in_hindsight(series_of(targets[:rounds]), learner.radius)
        regret = paid[rounds - 1] - np.nansum(abs(best - targets[:rounds]))
        assert regret <= learner.bound(targets.shape[1]).after(step, rounds) + 1e-9


@given(tables, st.floats(0.1, 30))
def test_no_point_of_the_box_beats_the_clipped_median(targets, radius):
    best = duals.best_in_hindsight(series_of(targets), radius)
    assert abs(best).max() <= radius
    for column, chosen in zip(targets.T, best, strict=True):
        rivals = np.clip([0, *column[~np.isnan(column)]], -radius, radius)
        assert (
            np.nansum(abs(column - chosen)) <= np.nansum(abs(column - rivals[:, None]), axis=1).min() + 1e-9
        )


def test_the_theorems_constant_needs_the_start_at_zero():
    # The duals of one edge of cost 1 are (1, 0).
    targets = series_of(np.tile([1.0, 0.0], (100, 1)))
    centre, corner = Learner(1), Learner(1, start=-1)
    assert centre.run(targets).losses.sum() <= centre.bound(2).after(0.1, 100) == pytest.approx(1 * 2 * 10)
    assert 20 < corner.run(targets).losses.sum() <= corner.bound(2).after(0.1, 100)


def test_a_box_of_no_size_has_no_regret():
    learner = Learner(0)
    assert not learner.run(series_of(np.zeros((3, 2)))).losses.any()
    assert learner.bound(2).after(learner.step(3), 3) == 0


@given(tables)
def test_baselines_read_only_the_past(targets):
    series = series_of(targets)
    last, median = baselines.last_seen(series), baselines.running_median(series)
    for entry, (index, dual) in enumerate(np.argwhere(~np.isnan(targets))):
        past = [value for value in targets[:index, dual] if not math.isnan(value)]
        assert (series.previous[entry] >= 0) == bool(past)
        assert last[entry] == (past[-1] if past else 0)
        assert median[entry] == (np.median(past) if past else 0)


def test_each_horizon_has_its_own_run_and_the_published_gap():
    train, held_out = np.split(np.random.default_rng(0).uniform(0, 2, (130, 3)), [100])
    curve = horizons.batch_curve(Learner(2), series_of(train), series_of(held_out), 0.05)
    assert curve.horizons[[0, -1]].tolist() == [1, 100]
    for place, rounds in enumerate(curve.horizons):
        point, total = np.zeros(3), np.zeros(3)
        for target in train[:rounds]:
            total += point
            point = np.clip(point - 2 / rounds**0.5 * np.sign(point - target), -2, 2)
        expected = total / rounds, np.median(train[:rounds], axis=0), train[rounds - 1]
        for found, prediction in zip((curve.averaged, curve.median, curve.last), expected, strict=True):
            assert found[place] == pytest.approx(abs(prediction - held_out).sum(1).mean())
        assert curve.gaps[place] == pytest.approx(2 * 3 / rounds**0.5 * (1 + 2 * (2 * math.log(20)) ** 0.5))
    assert curve.floor <= curve.median.min()


@pytest.mark.parametrize("learner", [Learner(1), Learner(1, 1e-4), Learner(1, 0.5), Learner(1, 1e-3, -1)])
def test_the_averaged_iterate_keeps_its_bound_in_expectation(learner):
    # For targets uniform on [0.5, 1] the expected loss is known, and is least at 0.75.
    targets = np.random.default_rng(1).uniform(0.5, 1, (4000, 2))
    offsets = abs(learner.run(series_of(targets)).averaged() - 0.75)
    excess = np.where(offsets < 0.25, 2 * offsets**2, offsets - 0.125).sum()
    assert excess <= horizons.excess_bound(learner, 2, 4000, 0.05)


@pytest.mark.parametrize("learner", [Learner(2), Learner(2, 0.1), Learner(0.5, None, -1)])
def test_each_horizon_has_its_own_regret_under_its_bound(learner):
    targets = np.random.default_rng(0).uniform(0, 2, (100, 3))
    curve = horizons.regret_curve(learner, series_of(targets))
    assert curve.horizons[[0, -1]].tolist() == [1, 100]
    for rounds, regret, zero in zip(curve.horizons, curve.regrets, curve.zero, strict=True):
        radius, past = learner.radius, targets[:rounds]
        point, paid = np.full(3, learner.start * radius), 0
        for target in past:
            paid += abs(point - target).sum()
            point = np.clip(point - learner.step(rounds) * np.sign(point - target), -radius, radius)
        least = abs(np.median(past, axis=0).clip(-radius, radius) - past).sum()
        assert (regret, zero) == pytest.approx((paid - least, past.sum() - least))
    assert (curve.regrets <= curve.bounds).all()
    assert np.allclose(curve.bounds, 2 * 3 * curve.horizons**0.5) == (learner == Learner(2))


@pytest.mark.parametrize(
    ("pattern", "next_differs", "end_differs"),
    [("independent", 0, 0), ("drifting", 0, 1), ("switching", 0, 1), ("adversarial", 1, 0)],
)
def test_cost_sequences_keep_their_limit_and_move_as_named(pattern, next_differs, end_differs):
    sequence = CostSequence(pattern, 60, 30, seed=3)
    costs = np.array([sequence.costs(index).values for index in range(35)])
    assert 0 <= costs.min() <= costs.max() <= sequence.limit
    assert (costs[7] == CostSequence(pattern, 60, 30, seed=3).costs(7).values).all()
    means = costs.mean(axis=(1, 2))
    assert (abs(means[[1, 28]] - means[0]) > 70).tolist() == [next_differs, end_differs]
