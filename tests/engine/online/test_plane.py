import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.online import descent, sequences
from engine.online.domains import DOMAINS
from engine.online.losses import LOSSES
from engine.online.plane import play, theorem

shapes, kinds = st.sampled_from(list(DOMAINS)), st.sampled_from(list(LOSSES))
points = st.tuples(st.floats(-3, 3), st.floats(-3, 3))
steps = st.floats(-4, 2).map(lambda exponent: 10**exponent)
pull = st.tuples(st.floats(0, 1), st.floats(0, 7)).map(
    lambda p: (p[0] * math.cos(p[1]), p[0] * math.sin(p[1]))
)
pulls = st.lists(pull, min_size=1, max_size=40).map(np.array)

INSIDE = {
    "box": lambda x, y: np.maximum(abs(x), abs(y)) <= 1 + 1e-9,
    "ball": lambda x, y: np.hypot(x, y) <= 1 + 1e-9,
    "triangle": lambda x, y: (y >= -1 - 1e-9) & (y <= 1 - 2 * abs(x) + 1e-9),
}
LOSS = {
    "linear": lambda point, pull: -(point * pull).sum(-1),
    "l1": lambda point, pull: abs(point - 1.5 * pull).sum(-1),
    "quadratic": lambda point, pull: ((point - 1.5 * pull) ** 2).sum(-1) / 2,
}


def grid(shape):
    x, y = np.meshgrid(*[np.linspace(-1, 1, 41)] * 2)
    return np.vstack(
        [np.column_stack([x.ravel(), y.ravel()])[INSIDE[shape](x, y).ravel()], DOMAINS[shape].outline]
    )


@given(shapes, points)
def test_a_projection_is_inside_and_makes_an_obtuse_angle_with_the_whole_domain(shape, point):
    nearest = descent.project(DOMAINS[shape], point)
    assert INSIDE[shape](*nearest)
    assert ((grid(shape) - nearest) @ (point - nearest)).max() <= 1e-9


@pytest.mark.parametrize(("shape", "diameter"), [("box", 8**0.5), ("ball", 2), ("triangle", 5**0.5)])
def test_diameters(shape, diameter):
    assert DOMAINS[shape].diameter == pytest.approx(diameter)


@given(shapes, kinds, pulls)
def test_no_point_beats_the_best_in_hindsight(shape, kind, pulls):
    best = LOSSES[kind].pulling(pulls).best(DOMAINS[shape])
    assert INSIDE[shape](*best)
    assert LOSS[kind](best, pulls).sum() <= LOSS[kind](grid(shape)[:, None], pulls).sum(1).min() + 1e-9


@given(shapes, kinds, pulls, points, steps)
def test_each_move_is_a_projected_subgradient_step(shape, kind, pulls, start, step):
    game = play(DOMAINS[shape], LOSSES[kind].pulling(pulls), start, step)
    others = grid(shape)[::7]
    for index, (point, gradient) in enumerate(zip(game.points, game.gradients, strict=False)):
        tangent = LOSS[kind](point, pulls[index]) + (others - point) @ gradient
        assert (LOSS[kind](others, pulls[index]) >= tangent - 1e-9).all()
        assert np.hypot(*gradient) <= game.bound.lipschitz + 1e-9
        assert game.points[index + 1] == pytest.approx(descent.project(game.domain, point - step * gradient))


@given(shapes, kinds, pulls, points, steps, st.none() | points)
def test_every_line_of_the_proof_holds_for_any_start_step_and_sequence(
    shape, kind, pulls, start, step, rival
):
    game = play(DOMAINS[shape], LOSSES[kind].pulling(pulls), start, step, rival)
    rounds, slack = np.arange(1.0, len(pulls) + 1), 1e-9
    assert game.excess == pytest.approx(
        LOSS[kind](game.points[:-1], pulls) - LOSS[kind](game.comparator, pulls)
    )
    assert (game.excess <= game.linearised() + slack).all()
    assert (game.linearised() <= game.allowances() + slack).all()
    assert (np.cumsum(game.allowances()) <= game.own_bound.after(step, rounds) + slack).all()
    assert (game.own_bound.after(step, rounds) <= game.bound.after(step, rounds) + slack).all()


@pytest.mark.parametrize("step", [0.004, 0.02, 0.25, 1])
def test_the_adversary_takes_the_whole_bound(step):
    ball, rounds = DOMAINS["ball"], 1000
    worst = sequences.worst_pulls(ball, (-1, 0), step, rounds)
    game = play(ball, LOSSES["linear"].pulling(worst), (-1, 0), step)
    assert game.regret == pytest.approx(game.bound.after(step, rounds))


def test_the_best_step_minimises_the_bound():
    bound = theorem(DOMAINS["box"], LOSSES["l1"])
    best = bound.best_step(100)
    assert bound.after(best, 100) == pytest.approx(8**0.5 * 2**0.5 * 10)
    assert bound.after(0.99 * best, 100) > bound.after(best, 100) < bound.after(1.01 * best, 100)


@given(kinds, pull.filter(lambda p: math.hypot(*p) > 0.01), st.floats(0.01, 2))
def test_contours_lie_on_their_level(kind, pull, level):
    corners = LOSSES[kind].pulling(np.array([pull])).sublevel(0, level)
    assert LOSS[kind](corners[:2] if kind == "linear" else corners, np.array(pull)) == pytest.approx(level)


@pytest.mark.parametrize(
    ("pattern", "moves"), [("independent", False), ("drifting", True), ("switching", True)]
)
def test_pulls_stay_in_the_disc_and_move_as_named(pattern, moves):
    drawn = sequences.pulls(pattern, 900, seed=1)
    assert np.hypot(*drawn.T).max() <= 1
    assert (np.hypot(*(drawn[:200].mean(0) - drawn[-200:].mean(0))) > 0.5) == moves
    assert (drawn == sequences.pulls(pattern, 900, seed=1)).all()
