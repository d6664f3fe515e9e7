"""The interval, progressive validation, the advice and exponential weights, by formula and by simulation."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, stats

from engine.partition.advice import Advice
from engine.partition.candidates import CandidateTable
from engine.partition.comparison import compare
from engine.partition.dataset import Dataset
from engine.partition.exponential_weights import ExponentialWeights
from engine.partition.tuning import tune
from engine.partition.validation import median_order, progressive_validation, random_splits
from tests.engine.partition.helpers import LINE, PLANE, Signs, by_file, tables, whole
from tests.engine.partition.knapsack import GreedyKnapsack, knapsacks


def table_of(values, sign=1):
    return CandidateTable(np.arange(values.shape[1])[:, None], values, sign)


def claims_gain(values):
    """Each row is a file's utility at some candidates, of which the first is the default."""
    played = progressive_validation(table_of(values), range(len(values)))
    return median_order(played, values[:, 0], 1)[1].verdict == "gain"


def advised(family, files):
    return Advice.of(tune(Dataset.of(family, files), whole(family)))


@pytest.mark.parametrize("seed", range(4))
def test_the_lower_limit_is_students_unless_the_skew_is_negative(seed):
    gains = np.random.default_rng(seed).lognormal(size=16)
    student = stats.ttest_1samp(gains, 0).confidence_interval()
    assert compare(gains + 1, np.ones(16)).interval[0] == pytest.approx(student.low)

    losses, skew = -gains, stats.skew(-gains)

    def hall(mean):
        z = (losses.mean() - mean) / losses.std(ddof=1)
        return 4 * (z + skew * z**2 / 3 + skew**2 * z**3 / 27 + skew / 96) - stats.t.ppf(0.975, 15)

    low, high = compare(losses + 1, np.ones(16)).interval
    assert low == pytest.approx(optimize.brentq(hall, -1e3, 1e3))
    assert (low < -student.high, high) == (True, pytest.approx(-student.low))


@pytest.mark.parametrize("count", range(2, 12))
@pytest.mark.parametrize("gain", [0, 0.3])
def test_equal_differences_have_a_width_and_agree_with_the_sign_test(count, gain):
    comparison = compare(np.full(count, 1 + gain), np.ones(count))
    assert comparison.interval[0] < gain < comparison.interval[1]
    assert (comparison.verdict == "gain") == (gain > 0 and 0.5**count < 0.025)


def test_one_file_or_mere_rounding_is_no_evidence():
    assert compare(np.array([9.0]), np.array([1.0])).verdict == "no evidence"
    rounded = compare(np.full(9, 0.1 + 0.2), np.full(9, 0.3))
    assert (rounded.verdict, rounded.ties) == ("no evidence", 9)


@pytest.mark.parametrize("axes", [LINE, PLANE], ids=["line", "plane"])
@pytest.mark.parametrize("seed", range(2))
def test_each_file_is_scored_at_the_best_candidate_of_those_before_it(axes, seed):
    family, files = Signs(axes), [[each] for each in tables(seed, 9, axes)]
    advice = advised(family, files)
    rounds, points = advice.rounds, advice.tuning.table.points
    others = np.array([by_file(family, files, point) for point in points[::7]])
    assert (sorted(rounds.order), rounds.warm_up) == (list(range(9)), 2)
    for seen, (file, candidate, utility) in enumerate(
        zip(rounds.files, rounds.candidates, rounds.utilities, strict=True), 2
    ):
        here, before = np.array(by_file(family, files, points[candidate])), rounds.order[:seen]
        assert utility == here[file]
        assert here[before].sum() >= others[:, before].sum(axis=1).max() - 1e-12
    limits = [
        compare(each.utilities, advice.baseline.by_file[each.files]).interval[0] for each in advice.orders
    ]
    assert advice.comparison.interval[0] == np.median(limits)


@pytest.mark.parametrize("axes", [LINE, PLANE], ids=["line", "plane"])
def test_the_order_and_copies_of_the_files_change_nothing(axes):
    files = [[each] for each in tables(3, 10, axes)]
    shuffled = [files[at] for at in np.random.default_rng(0).permutation([*range(10), 2, 2, 7])]
    one, other = advised(Signs(axes), files), advised(Signs(axes), shuffled)
    assert (one.tuning.best.point, one.comparison) == (other.tuning.best.point, other.comparison)
    assert other.tuning.table.values.shape[0] == 13


def test_a_copy_of_a_test_file_is_not_trained_on_and_near_copies_are_one_file():
    first, second, third = knapsacks(3)
    data = Dataset.of(GreedyKnapsack(), [[first], [second], [third], [replace(first)]], [(1, 2)])
    assert (data.representatives, data.split([3])) == ((0, 1, 1, 0), ((1,), (0,)))
    assert data.weights([1]).tolist().count(0.5) == 2


@pytest.mark.parametrize(
    ("noise", "limit"),
    [
        (lambda rng: rng.normal(size=(20, 8)), 0.04),
        (lambda rng: np.column_stack([np.zeros(20), np.exp(0.5) - rng.lognormal(size=20)]), 0.1),
    ],
    ids=["normal", "rare large losses"],
)
def test_noise_is_seldom_called_a_gain(noise, limit):
    rng = np.random.default_rng(0)
    assert np.mean([claims_gain(noise(rng)) for _ in range(200)]) <= limit


def test_a_real_gain_is_mostly_found():
    sets = np.random.default_rng(1).normal(size=(60, 20, 8)) + 1.3 * (np.arange(8) > 4)
    assert sum(map(claims_gain, sets)) >= 42


def test_random_splits_train_on_one_part_and_test_on_the_other():
    values = np.random.default_rng(2).normal(size=(9, 30))
    for split in random_splits(table_of(values, -1), range(9), 3, 5, seed=1):
        train = np.delete(values, split.held_out, axis=0).mean(axis=0)
        test = values[list(split.held_out), train.argmin()].mean()
        assert (split.train, split.test) == pytest.approx((train.min(), test))


@pytest.mark.parametrize("sign", [1, -1])
def test_exponential_weights_keep_their_bound_where_the_leader_does_not(sign):
    gains = np.array([(0.5, 0), *[(0, 1), (1, 0)] * 200])
    game = ExponentialWeights(table_of(sign * gains, sign))
    weights, total = np.ones(2), 0.0
    for row in gains:
        total += weights @ row / weights.sum()
        weights *= np.exp(game.eta * row)
    assert game.regret(game.expected)[-1] == pytest.approx(200.5 - total)
    assert 200.5 - total <= game.bound < 0.1 * game.regret(game.following_the_leader)[-1]
