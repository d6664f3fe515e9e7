from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings

from engine import matching
from engine.matching import generators
from engine.matching.steps import DUMMY, Event, record
from tests.engine.matching.helpers import cases


def as_set(pairs):
    return {tuple(pair) for pair in pairs.tolist() if DUMMY not in pair}


@settings(max_examples=150)
@given(cases(largest=8))
def test_every_step_keeps_the_methods_invariants(case):
    matrix, costs, maximize, start = case
    if start is not None and np.nanmax(np.abs(start), initial=0) > 1e100:
        start = None  # Its duals are shown as they are, and so have no digits left for slacks.
    run, solution = (
        record(costs, start, maximize=maximize),
        matching.solve(costs, start, maximize=maximize, hungarian=True),
    )
    assert run.scans == run.solution.scans
    np.testing.assert_equal((run.solution.pairs, run.solution.scans), (solution.pairs, solution.scans))

    sign, allowed = (-1 if maximize else 1), np.isfinite(matrix)
    dust = 1e-9 * np.abs(matrix[allowed]).max()
    steps = [run.step(index) for index in range(run.prediction is not None, len(run))]
    assert steps[-1].scans == solution.scans
    for step in steps:
        slack = sign * (matrix - step.duals.row_duals[:, None] - step.duals.column_duals)
        assert slack[allowed].min() >= -dust
        assert abs(step.duals.vector.sum() - step.objective) <= dust
        for edge in as_set(np.vstack([step.pairs, step.tree_edges, step.tree_pairs, step.changed])):
            assert abs(slack[edge]) <= dust
        assert as_set(step.tree_pairs) <= as_set(step.pairs)
    for before, after in pairwise(steps):
        gain = sign * (after.duals.vector.sum() - before.duals.vector.sum())
        assert abs(gain - after.delta) <= dust
        assert (after.delta > 0) == (after.event == Event.UPDATE)
        if after.event == Event.AUGMENT:
            assert len(after.pairs) == len(before.pairs) + 1
            assert as_set(after.pairs) - as_set(before.pairs) == as_set(before.changed)
    assert abs(steps[-1].objective - solution.cost) <= dust
    assert as_set(steps[-2].pairs) == as_set(solution.pairs)
    np.testing.assert_equal(steps[-1].duals.vector, steps[-2].duals.vector)


def test_a_long_run_replays_from_its_checkpoints():
    costs = next(generators.drifting_points(210, 210))
    run = record(costs)
    assert len(run.history.steps) > 64
    assert run.step(run.history.steps[70]).objective == run.history.objectives[70]
    for index in np.random.default_rng(0).integers(0, len(run), 25):
        step = run.step(index)
        slack = costs.values - step.duals.row_duals[:, None] - step.duals.column_duals
        assert slack.min() == 0
        assert not slack[tuple(np.vstack([step.pairs, step.tree_edges]).T)].any()
        assert step.duals.vector.sum() == step.objective


@pytest.mark.parametrize("transposed", [False, True])
def test_the_repair_leaves_optimal_duals_where_they_are(transposed):
    matrix = np.random.default_rng(0).integers(0, 99, (5, 5 + 2 * transposed))
    matrix = matrix.T if transposed else matrix
    optimal = matching.solve(matrix)
    shift = 0 if transposed else 7
    start = matching.Duals(optimal.row_duals + shift, optimal.column_duals - shift)
    assert record(matrix, start).step(1).duals.vector.tolist() == start.vector.tolist()


def test_an_infeasible_run_ends_on_its_violator():
    run = record([[2, np.inf, np.inf], [5, np.inf, np.inf], [1, 3, 4]])
    assert run.solution is None
    assert run.step(len(run) - 1).event == Event.INFEASIBLE
    assert len(run.violator.vertices) == 2
