"""`partition` and `tune` on parameters of every kind, held to plain runs."""

from itertools import product

import ddad
import numpy as np
import pytest

from engine.alignment.evolution import evolve

BIDS = np.random.default_rng(0).random((12, 2)).tolist()


def auction(bids, reserve):
    return max(min(bids), reserve) if max(bids) >= reserve else 0.0


def as_is(_, outcome):
    return outcome


def test_the_map_answers_without_running_and_only_where_it_lies():
    found = ddad.partition(
        lambda b, reserve, tax: auction(b, reserve) - tax,
        [0.2, 0.7],
        {"reserve": (0, 1), "tax": (0, 1)},
        as_is,
        fix={"tax": 0.1},
    )
    assert [found.value_at(reserve=x) for x in (0.1, 0.5, 0.9)] == pytest.approx([0.1, 0.4, -0.1])
    assert found.value_at(reserve=0.5, tax=0.1) == pytest.approx(0.4)
    for point in {"reserve": 2}, {"reserve": 0.5, "tax": 0.3}, {"tax": 0.1}, {"reserve": 0.5, "taxes": 0}:
        with pytest.raises(ddad.InputError):
            found.value_at(**point)


def test_the_best_price_is_just_under_a_bid():
    tuned = ddad.tune(auction, BIDS, {"reserve": (0, 1)}, as_is)
    best = max(np.mean([auction(each, price) for each in BIDS]) for price in np.ravel(BIDS))
    assert tuned.exact
    assert tuned.best_value == pytest.approx(np.mean([auction(each, **tuned.best_params) for each in BIDS]))
    assert best - 1e-5 <= tuned.best_value <= best


def test_the_table_holds_plain_runs_in_the_order_given():
    tuned = ddad.tune(auction, [*BIDS, BIDS[0]], {"reserve": (0, 1)}, as_is)
    plain = [[auction(each, **point) for point in tuned.candidates] for each in [*BIDS, BIDS[0]]]
    assert tuned.values == pytest.approx(np.array(plain))


def test_choices_come_back_as_the_users_own_objects_and_can_be_compared_with():
    def run(numbers, count, pick):
        return pick(numbers[:count])

    parameters, instances = (
        {"count": range(1, 5), "pick": [max, min, sum]},
        np.random.default_rng(1).normal(size=(8, 4)).tolist(),
    )
    tuned = ddad.tune(run, instances, parameters, cost=as_is, compare=[2, "sum"])
    means = {
        point: np.mean([run(each, *point) for each in instances]) for point in product(*parameters.values())
    }
    assert tuple(tuned.best_params.values()) == min(means, key=means.get)
    answer = tuned.to_dict()
    assert (answer["minimize"], answer["defaults"][0]["point"]) == (True, [2, "sum"])
    assert answer["defaults"][0]["train"] == pytest.approx(means[2, sum])
    assert answer["online"]["gain"] > 0


def test_copies_of_an_instance_count_once():
    tuned = ddad.tune(
        lambda _, x: x > 0.5,
        [[1.0], [2.0], [0.5]] * 10,
        {"x": (0, 1)},
        lambda i, o: i[0] * o,
        defaults={"usual": {"x": 0.2}},
    )
    assert tuned.advised_params == {"x": 0.2}


def test_weights_that_were_tuned_together_feed_an_alignment():
    families = [list(evolve(seed, length=30, gap_rate=0.2).rows[:2]) for seed in range(3)]
    tuned = ddad.align(families, tune=["open", "extend", "matrix", "match"], trials=30)
    accuracies = [ddad.align([each], at=tuned.best_params).to_dict()["accuracy"] for each in families]
    assert tuned.best_value == pytest.approx(np.mean(accuracies))
