"""Each guarantee is tried on distributions whose true means are known, and may fail at most δ of the time."""

import numpy as np
import pytest

from engine.bounds import classes, gaps
from engine.bounds.gaps import Spread
from engine.bounds.growth import Count, Structure
from engine.bounds.guarantee import DualsBox, for_duals, for_mean

TRIALS = 300
CELLS = 32
STRUCTURE = Structure(0, 1, Count.of(CELLS - 1))

deltas = pytest.mark.parametrize("delta", [0.05, 0.3])


def coin_duals(rng, instances):
    """Dual functions with an independent fair coin on every cell: as easy to overfit as k allows."""
    return rng.integers(0, 2, (CELLS, instances)).astype(float)


@deltas
@pytest.mark.parametrize("instances", [100, 400])
def test_uniform_bounds(delta, instances):
    rng = np.random.default_rng(1)
    tables = [coin_duals(rng, instances) for _ in range(TRIALS)]
    worst = np.array([np.abs(table.mean(axis=1) - 0.5).max() for table in tables])
    measured = [gaps.by_spread(Spread.of(table), instances, delta) for table in tables]
    by_dimension = gaps.by_pseudo_dimension(STRUCTURE.pseudo_dimension(), instances, delta)
    for bound in (by_dimension, gaps.by_counting(STRUCTURE, instances, delta), measured):
        assert np.mean(worst > bound) <= delta
    assert gaps.by_counting(STRUCTURE, instances, delta) < 0.55


def test_the_simulation_catches_a_held_out_bound_used_on_training_data():
    rng = np.random.default_rng(2)
    tuned = np.array([coin_duals(rng, 100).mean(axis=1).max() for _ in range(TRIALS)])
    assert np.mean(tuned - 0.5 > gaps.hoeffding(100, 0.3)) > 0.3


@deltas
@pytest.mark.parametrize("chance", [0.5, 0.02])
def test_held_out_bounds(delta, chance):
    samples = np.random.default_rng(3).random((10 * TRIALS, 150)) < chance
    errors = np.abs(samples.mean(axis=1) - chance)
    assert np.mean(errors > gaps.hoeffding(150, delta)) <= delta
    assert (
        np.mean(errors > [gaps.bernstein(each, 150, delta) for each in samples.var(axis=1, ddof=1)]) <= delta
    )


@deltas
@pytest.mark.parametrize(("trained", "held_out"), [(200, 0), (40, 20), (100, 150)])
def test_the_best_of_several_bounds(delta, trained, held_out):
    rng = np.random.default_rng(4)
    failures = 0
    for _ in range(TRIALS):
        train, test = coin_duals(rng, trained), coin_duals(rng, held_out)
        best = train.mean(axis=1).argmax()
        result = for_mean(
            STRUCTURE,
            1,
            train[best],
            test[best],
            spread=Spread.of(train),
            delta=delta,
        )
        failures += not result.interval[0] <= 0.5 <= result.interval[1]
    assert not result.vacuous
    assert failures <= delta * TRIALS


def true_error(prediction, chance):
    """The expected ℓ1 error when each dual is 1 with this chance, and else −1."""
    return (chance * (1 - prediction) + (1 - chance) * (1 + prediction)).sum(axis=-1)


@deltas
@pytest.mark.parametrize(("trained", "held_out"), [(3000, 0), (10, 40)])
def test_learned_duals(delta, trained, held_out):
    rng = np.random.default_rng(5)
    failures = 0
    for _ in range(TRIALS // 3):
        duals = np.where(rng.random((trained + held_out, 2)) < 0.55, 1.0, -1.0)
        prediction = np.median(duals[:trained], axis=0)
        errors = np.abs(duals - prediction).sum(axis=1)
        result = for_duals(errors[:trained], errors[trained:], DualsBox(2, 1, None), delta=delta)
        failures += not result.interval[0] <= true_error(prediction, 0.55) <= result.interval[1]
    assert not result.vacuous
    assert held_out or result.gap == 4 * gaps.WorstCase(classes.duals(2)).gap(trained, delta)
    assert failures <= delta * (TRIALS // 3)


@deltas
def test_online_to_batch(delta):
    rng, rounds, chance = np.random.default_rng(6), 400, 0.7
    iterate, total = np.zeros((TRIALS, 3)), np.zeros((TRIALS, 3))
    for _ in range(rounds):
        total += iterate
        target = np.where(rng.random(iterate.shape) < chance, 1.0, -1.0)
        iterate = np.clip(iterate - np.sign(iterate - target) / np.sqrt(rounds), -1, 1)
    excess = true_error(total / rounds, chance) - true_error(np.ones(3), chance)
    share = gaps.online_to_batch(rounds, delta)
    assert share < 1
    assert np.mean(excess > share * DualsBox(3, 1, None).limit) <= delta
