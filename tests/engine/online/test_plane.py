import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.online import kernels, sequences
from engine.online.domains import DOMAINS
from engine.online.losses import LOSSES
from engine.online.plane import regret_bound, run

shapes, kinds = st.sampled_from(list(DOMAINS)), st.sampled_from(list(LOSSES))
points = st.tuples(st.floats(-3, 3), st.floats(-3, 3))
steps = st.floats(-4, 2).map(lambda exponent: 10**exponent)
direction = st.tuples(st.floats(0, 1), st.floats(0, 7)).map(
    lambda p: (p[0] * math.cos(p[1]), p[0] * math.sin(p[1]))
)
directions = st.lists(direction, min_size=1, max_size=40).map(np.array)

INSIDE = {
    "box": lambda x, y: np.maximum(abs(x), abs(y)) <= 1 + 1e-9,
    "ball": lambda x, y: np.hypot(x, y) <= 1 + 1e-9,
    "triangle": lambda x, y: (y >= -1 - 1e-9) & (y <= 1 - 2 * abs(x) + 1e-9),
}
LOSS = {
    "linear": lambda point, direction: -(point * direction).sum(-1),
    "l1": lambda point, direction: abs(point - 1.5 * direction).sum(-1),
    "quadratic": lambda point, direction: ((point - 1.5 * direction) ** 2).sum(-1) / 2,
}


def grid(shape):
    x, y = np.meshgrid(*[np.linspace(-1, 1, 41)] * 2)
    return np.vstack(
        [np.column_stack([x.ravel(), y.ravel()])[INSIDE[shape](x, y).ravel()], DOMAINS[shape].outline]
    )


@given(shapes, points)
def test_a_projection_is_inside_and_makes_an_obtuse_angle_with_the_whole_domain(shape, point):
    nearest = kernels.project(DOMAINS[shape], point)
    assert INSIDE[shape](*nearest)
    assert ((grid(shape) - nearest) @ (point - nearest)).max() <= 1e-9


@pytest.mark.parametrize(("shape", "diameter"), [("box", 8**0.5), ("ball", 2), ("triangle", 5**0.5)])
def test_diameters(shape, diameter):
    assert DOMAINS[shape].diameter == pytest.approx(diameter)


@given(shapes, kinds, directions)
def test_no_point_beats_the_best_in_hindsight(shape, kind, directions):
    best = LOSSES[kind].towards(directions).best(DOMAINS[shape])
    assert INSIDE[shape](*best)
    assert (
        LOSS[kind](best, directions).sum() <= LOSS[kind](grid(shape)[:, None], directions).sum(1).min() + 1e-9
    )


@given(shapes, kinds, directions, points, steps)
def test_each_move_is_a_projected_subgradient_step(shape, kind, directions, start, step):
    descent = run(DOMAINS[shape], LOSSES[kind].towards(directions), start, step)
    others = grid(shape)[::7]
    for index, (point, gradient) in enumerate(zip(descent.points, descent.gradients, strict=False)):
        tangent = LOSS[kind](point, directions[index]) + (others - point) @ gradient
        assert (LOSS[kind](others, directions[index]) >= tangent - 1e-9).all()
        assert np.hypot(*gradient) <= descent.bound.lipschitz + 1e-9
        assert descent.points[index + 1] == pytest.approx(
            kernels.project(descent.domain, point - step * gradient)
        )


@given(shapes, kinds, directions, points, steps, st.none() | points)
def test_every_line_of_the_proof_holds_for_any_start_step_and_sequence(
    shape, kind, directions, start, step, rival
):
    descent = run(DOMAINS[shape], LOSSES[kind].towards(directions), start, step, rival)
    rounds, slack = np.arange(1.0, len(directions) + 1), 1e-9
    assert descent.round_regrets == pytest.approx(
        LOSS[kind](descent.points[:-1], directions) - LOSS[kind](descent.comparator, directions)
    )
    assert (descent.round_regrets <= descent.linearised_regrets() + slack).all()
    assert (descent.linearised_regrets() <= descent.round_bounds() + slack).all()
    assert (np.cumsum(descent.round_bounds()) <= descent.bound.after(step, rounds) + slack).all()


@pytest.mark.parametrize("step", [0.004, 0.02, 0.25, 1])
def test_the_adversary_takes_the_whole_bound(step):
    ball, rounds = DOMAINS["ball"], 1000
    worst = sequences.adversarial_directions(ball, (-1, 0), step, rounds)
    descent = run(ball, LOSSES["linear"].towards(worst), (-1, 0), step)
    assert descent.regret == pytest.approx(descent.bound.after(step, rounds))


def test_the_best_step_minimises_the_bound():
    bound = regret_bound(DOMAINS["box"], LOSSES["l1"])
    best = bound.best_step(100)
    assert bound.after(best, 100) == pytest.approx(8**0.5 * 2**0.5 * 10)
    assert bound.after(0.99 * best, 100) > bound.after(best, 100) < bound.after(1.01 * best, 100)


@given(kinds, direction.filter(lambda p: math.hypot(*p) > 0.01), st.floats(0.01, 2))
def test_contours_lie_on_their_level(kind, direction, level):
    corners = LOSSES[kind].towards(np.array([direction])).sublevel_set(0, level)
    assert LOSS[kind](corners[:2] if kind == "linear" else corners, np.array(direction)) == pytest.approx(
        level
    )


@pytest.mark.parametrize(
    ("pattern", "moves"), [("independent", False), ("drifting", True), ("switching", True)]
)
def test_directions_stay_in_the_disc_and_move_as_named(pattern, moves):
    drawn = sequences.random_directions(pattern, 900, seed=1)
    assert np.hypot(*drawn.T).max() <= 1
    assert (np.hypot(*(drawn[:200].mean(0) - drawn[-200:].mean(0))) > 0.5) == moves
    assert (drawn == sequences.random_directions(pattern, 900, seed=1)).all()
