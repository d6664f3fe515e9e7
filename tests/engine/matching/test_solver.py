import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from scipy import sparse
from scipy.optimize import linear_sum_assignment, linprog

from engine import compiling, matching
from engine.errors import InputError
from engine.instances import Costs
from engine.matching import auction, generators, problem, solver
from engine.work import INLINE, Cancelled, Progress, Work
from tests.engine.matching.helpers import as_sparse, assert_certified, cases, optimum, random_matrix


@settings(max_examples=400)
@given(cases())
def test_any_start_gives_the_optimum_and_the_same_duals(case):
    matrix, costs, maximize, start = case
    before = costs.values.copy(), None if start is None else start.copy()
    solution = matching.solve(costs, start, maximize=maximize, hungarian=True)
    assert_certified(matrix, matching.solve(costs, start, maximize=maximize), maximize)
    assert_certified(matrix, solution, maximize)
    cold = matching.solve(matrix, maximize=maximize)
    assert solution.vector == pytest.approx(cold.vector, abs=cold.tolerance + solution.tolerance, rel=0)
    np.testing.assert_equal((costs.values, start), before)


@pytest.mark.parametrize("shape", [(6, 6), (7, 7), (4, 7)])
@pytest.mark.parametrize("forbidden", [0, 0.6])
def test_canonical_duals_are_those_of_the_linear_program(shape, forbidden):
    matrix = random_matrix(np.random.default_rng(3), shape, "whole", forbidden)
    height, width = shape
    rows, columns = np.nonzero(np.isfinite(matrix))
    greatest = linprog(
        np.r_[np.zeros(height), -np.ones(width)],
        np.hstack([np.eye(height)[rows], np.eye(width)[columns]]),
        matrix[rows, columns],
        np.ones((1, height + width)),
        [optimum(matrix)],
        [(None, None)] * height + [(None, 0)] * width,
    ).x[height:]
    if height == width:
        greatest -= np.sort(greatest)[(width - 1) // 2]
    else:
        assert matching.solve(matrix.T).row_duals == pytest.approx(greatest)
    assert matching.solve(matrix).column_duals == pytest.approx(greatest)


@pytest.mark.parametrize(("spread", "kind"), [(6553, np.int16), (6554, np.int32), (429_496_729, np.int32)])
@pytest.mark.parametrize("shape", [(9, 9), (6, 9)])
def test_narrow_types_run_as_doubles_do_at_the_edge_of_their_range(monkeypatch, spread, kind, shape):
    random = np.random.default_rng(spread)
    for _ in range(60):
        matrix = spread * (
            random.random(shape) < random.random((shape[0], 1)) + random.random(shape[1]) - 0.3
        )
        matrix = np.clip(matrix + random.integers(-2, 3, shape), 0, spread) - 12_345_678_901
        matrix.flat[:2] = -12_345_678_901, spread - 12_345_678_901
        for start in None, random.choice([-3 * spread, 0, spread], sum(shape)):
            wide = matching.solve(matrix, start, hungarian=True)
            with monkeypatch.context() as patch:
                patch.setattr(problem, "_NARROW_FROM_ENTRIES", 0)
                assert problem.normalise(Costs.dense(matrix), False, INLINE).graph.dtype == kind
                narrow = matching.solve(matrix, start, hungarian=True)
            assert_certified(matrix, narrow)
            np.testing.assert_equal((narrow.scans, narrow.pairs), (wide.scans, wide.pairs))


@pytest.mark.parametrize("shape", [(260, 260), (250, 270), (270, 250)])
def test_learned_duals_save_scans(shape):
    *past, today = islice(generators.drifting_points(*shape), 8)
    warm = matching.solve(today, matching.learn(past))
    assert_certified(today.values, warm)
    assert warm.scans < 0.6 * matching.solve(today).scans


@pytest.mark.parametrize("make", [Costs.dense, as_sparse])
@pytest.mark.parametrize("shape", [(250, 600), (250, 300), (260, 260)])
def test_a_useless_prediction_costs_only_its_trial(make, shape):
    random = np.random.default_rng(0)
    costs, start = make(hard_matrix(random, shape, "real")), random.normal(size=sum(shape))
    assert matching.solve(costs, start).scans <= matching.solve(costs).scans + 3 * shape[0]


def test_a_small_problem_ignores_its_prediction():
    today = next(generators.drifting_points(60, 60))
    cold = matching.solve(today)
    assert matching.solve(today, cold).scans == cold.scans > matching.solve(today, cold, hungarian=True).scans


def test_a_prediction_that_dwarfs_the_costs_loses_no_digits():
    random = np.random.default_rng(0)
    for _ in range(40):
        matrix = random_matrix(random, (8, 8), "tenths", 0.6) + random.random((8, 8))
        expected = optimum(matrix)
        matrix[np.isinf(matrix)] = 1e20
        assert matching.solve(matrix, random.normal(0, 1e20, 16), hungarian=True).cost == pytest.approx(
            expected, abs=1e-9
        )


def test_a_stored_zero_is_an_edge():
    costs = sparse.csr_array(([0.0, 9, 0, 9, 9, 0], ([0, 0, 1, 1, 2, 2], [0, 1, 1, 2, 0, 2])))
    assert matching.solve(costs).cost == 0


def test_a_large_sparse_instance_stays_sparse():
    random, side = np.random.default_rng(0), 100_000
    rows = np.repeat(np.arange(side), 2)
    columns = (rows + np.tile([0, 1], side)) % side
    values = random.integers(1, 100, 2 * side)
    solution = matching.solve(sparse.coo_array((values, (rows, columns))))
    assert solution.cost == min(values[::2].sum(), values[1::2].sum())  # A cycle has two perfect matchings.


@pytest.mark.parametrize(
    ("costs", "cause"),
    [
        ([[1, np.nan]], "not a number"),
        (Costs.sparse((1, 1), [0], [0], [np.nan]), "not a number"),
        ([[1, -np.inf]], "only when maximising"),
        ([[1e308, 1e308]], "too large"),
        ([[2**60 + 1, 2**60]], "last digits"),
        ([1, 2], "matrix"),
        ([[1, 2], [3]], "equal length"),
        ([["a"]], "real numbers"),
        ([[1j]], "real numbers"),
        (np.zeros((0, 3)), "nothing to match"),
    ],
)
def test_bad_costs_are_refused(costs, cause):
    with pytest.raises(InputError, match=cause):
        matching.solve(costs)


def test_either_infinity_is_forbidden_when_maximising():
    assert matching.solve([[-np.inf, 1, np.inf], [2, 9, 1]], maximize=True).cost == 3


def test_a_start_of_the_wrong_size_is_refused():
    with pytest.raises(InputError, match="needs 4 duals"):
        matching.solve(np.eye(2), [0, 0, 0])


def test_cancel_stops_a_run():
    with pytest.raises(Cancelled):
        matching.solve(np.ones((3, 3)), work=Work(None, Progress(cancelled=lambda: True)))


@pytest.mark.parametrize("make", [Costs.dense, as_sparse])
def test_the_interpreter_and_the_compiler_run_alike(monkeypatch, make):
    random = np.random.default_rng(0)
    for shape, kind in ((7, 7), "ties"), ((5, 8), "real"), ((8, 5), "whole"), ((6, 6), "tenths"):
        costs, start, runs = make(random_matrix(random, shape, kind, 0.3)), random.normal(size=sum(shape)), []
        for budget in np.inf, 0:
            monkeypatch.setattr(compiling, "_interpreter_budget", budget)
            solution = matching.solve(costs, start, hungarian=True)
            runs.append(
                (solution.pairs, solution.vector, solution.scans, matching.Margins(costs, solution).matrix())
            )
        np.testing.assert_equal(*runs)


def test_a_small_problem_loads_no_heavy_library():
    script = (
        "import sys, ddad; ddad.match([[4, 1, 3], [2, 6, 5]], margins=True).to_dict();"
        "print(*{'numba', 'scipy', 'matplotlib'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def hard_matrix(random, shape, kind):
    """Costs on which a cold start leaves most rows free."""
    points = random.random((shape[0], 1, 2)) - 0.3 - 0.7 * random.random((shape[1], 2))
    matrix = (points**2).sum(axis=2)
    far = (matrix > np.quantile(matrix, 0.7)) & ~np.eye(*shape, dtype=bool)
    return {
        "real": matrix - 0.5,
        "whole": np.rint(1e6 * matrix),
        "coarse": np.rint(300 * matrix),
        "tiny": matrix * 1e-300,
        "forbidden": np.where(far, np.inf, matrix),
        "gated": np.where(matrix > 0.02, 1e5, matrix),
        "penalties": np.where(far, 1e18 * (1 + random.random(shape)), matrix),
    }[kind]


@pytest.mark.parametrize("kind", ["real", "whole", "coarse", "tiny", "forbidden", "gated", "penalties"])
def test_the_auction_and_the_choice_of_start_keep_the_optimum(monkeypatch, kind):
    monkeypatch.setattr(solver, "AUCTION_FROM_SIDE", 10)
    random = np.random.default_rng(0)
    for shape in (60, 60), (55, 62), (62, 55), (30, 70):
        matrix = hard_matrix(random, shape, kind)
        plain = matching.solve(matrix, hungarian=True)
        for start in None, plain, random.normal(size=sum(shape)):
            solution = matching.solve(matrix, start)
            assert solution.cost == pytest.approx(optimum(matrix), rel=1e-12, abs=0)
            assert solution.vector == pytest.approx(plain.vector, abs=2 * plain.tolerance, rel=0)


def test_the_auction_leaves_the_hungarian_method_little_to_do():
    costs = next(generators.drifting_points(260, 260))
    duals, bids = auction.auction_duals(problem.normalise(costs, False, INLINE), INLINE)
    cold, warm = (matching.solve(costs, start, hungarian=True).scans for start in (None, duals))
    assert 10 * warm < cold
    assert bids < matching.solve(costs).scans < cold


@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize("kind", ["real", "coarse", "forbidden", "gated", "penalties"])
def test_linear_sum_assignment_agrees_with_scipy(kind, maximize):
    compiling.should_compile(np.inf)
    for shape in (0, 3), (4, 3), (270, 255):
        matrix = hard_matrix(np.random.default_rng(0), shape, kind) if min(shape) else np.empty(shape)
        matrix = np.asfortranarray(-matrix if maximize else matrix, np.float32)
        rows, columns = matching.linear_sum_assignment(matrix, maximize)
        assert len(set(columns)) == min(shape)
        assert (np.diff(rows) > 0).all()
        best = matrix[linear_sum_assignment(matrix, maximize)].sum(dtype=float)
        assert matrix[rows, columns].sum(dtype=float) == pytest.approx(best, rel=1e-12)


@pytest.mark.parametrize("side", [3, 250])
@pytest.mark.parametrize(
    ("entry", "maximize"), [(np.nan, False), (-np.inf, False), (np.inf, False), (np.inf, True)]
)
def test_linear_sum_assignment_refuses_as_scipy_does(side, entry, maximize):
    compiling.should_compile(np.inf)
    matrix = np.ones((side, side))
    matrix[1] = entry
    with pytest.raises(ValueError, match="matrix") as theirs:
        linear_sum_assignment(matrix, maximize)
    with pytest.raises(ValueError, match=str(theirs.value)):
        matching.linear_sum_assignment(matrix, maximize)


def test_a_vast_matrix_with_one_entry_is_refused_before_it_is_normalised(monkeypatch):
    costs = Costs.sparse((9_000_000, 9_000_000), [5], [7], [2.0])
    assert matching.cheapest_largest(costs).pairs.tolist() == [[5, 7]]
    monkeypatch.delattr(solver, "normalise")
    with pytest.raises(matching.Infeasible, match="row 0 has no allowed pair"):
        matching.solve(costs)
