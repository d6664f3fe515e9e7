"""Tunings whose best point lies on a tie, at the end of a long range, or between the candidates."""

import random

import ddad
import numpy as np
import pytest

SIZES = [1.0, 1.4, 1.9, 2.2, 2.5, 3.0]


def itself(instance, outcome):
    return outcome


def test_a_long_range_of_whole_numbers_is_searched_to_its_last_digit():
    tuned = ddad.tune(lambda size, n: abs(n - 10 * size), SIZES[:5], {"n": range(1, 10**9)}, cost=itself)
    assert tuned.best_params == {"n": 19}


def test_a_breakpoint_that_beats_every_piece_is_the_best_point():
    def wanted(at_least, x):
        return x >= 1.5 if at_least else x <= 1.5

    tuned = ddad.tune(wanted, [0, 1], {"x": (0, 4)}, itself)
    assert (tuned.exact, tuned.best_params, tuned.best_value) == (True, {"x": 1.5}, 1)


@pytest.mark.parametrize("draw", [random.random, lambda: np.random.default_rng().random()])
def test_trying_every_whole_number_is_not_exact_for_a_random_algorithm(draw):
    def run(size, k):
        return draw()

    assert not ddad.tune(run, SIZES, {"k": range(1, 10)}, itself).exact
    assert not ddad.partition(run, 0, {"k": range(1, 10)}, itself).exact


def test_a_piece_that_no_candidate_is_in_is_tested_on_half_the_instances():
    tuned = ddad.tune(lambda _, x: 0.3001 < x < 0.3002, range(40), {"x": (0, 1)}, itself)
    assert 0.3001 < tuned.advised_params["x"] < 0.3002
    assert len(tuned.to_dict()["advice"]["held_out"]) == 20


def test_narrow_pieces_that_differ_by_instance_are_no_evidence():
    places = np.random.default_rng(0).random(40).tolist()
    tuned = ddad.tune(lambda at, x: at < x < at + 1e-6, places, {"x": (0, 1)}, itself)
    assert tuned.best_value > 0
    assert tuned.advised_params == {"x": 0.5}


def test_the_setting_to_beat_may_be_given_by_name():
    grid = {"x": range(3), "y": range(3)}
    tuned = ddad.tune(lambda size, x, y: x + y, SIZES, grid, itself, compare={"y": 2, "x": 0})
    assert tuned.to_dict()["defaults"][0]["point"] == [0, 2]


def test_lambdas_among_the_choices_are_told_apart():
    rules = [lambda z: z, lambda z: 2 * z, lambda z: -z]
    tuned = ddad.tune(lambda size, f: f(size), SIZES, {"f": rules}, itself)
    assert tuned.best_params == {"f": rules[1]}
    assert "f = <lambda> 2" in str(tuned)


def test_a_new_range_keeps_to_the_declared_steps():
    tuned = ddad.tune(lambda size, n: n, SIZES, {"n": range(1, 40, 3)}, itself, range={"n": (2, 20)})
    assert tuned.best_params == {"n": 19}
