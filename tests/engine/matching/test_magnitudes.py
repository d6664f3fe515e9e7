"""Costs of very different sizes, against a brute force in exact arithmetic."""

from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from scipy.sparse import coo_array

from engine import matching
from engine.errors import InputError
from engine.formats.load import load
from engine.formats.reading import Reading, Source
from engine.matching import certificate
from engine.matching.scaling import exact_pairs
from engine.matching.steps import record
from tests.engine.matching.helpers import optimum

LARGEST = np.finfo(float).max


def exact_optimum(costs, sign=1):
    wide = costs if len(costs) <= costs.shape[1] else costs.T
    orders = permutations(range(wide.shape[1]), len(wide))
    return sign * min(sign * sum(map(Fraction, wide[range(len(wide)), order])) for order in orders)


def paid(costs, solution):
    return sum(map(Fraction, costs[tuple(solution.pairs.T)]))


@pytest.mark.parametrize("penalties", [[1e9], [1e15], [1e18], [1e20, 3e19], [1e100, 7e60, 1e17]])
@pytest.mark.parametrize("unit", [1, 0.01])
def test_penalties_that_cannot_be_avoided(penalties, unit):
    rng = np.random.default_rng(0)
    for trial in range(60):
        shape, sign = rng.integers(2, 6, 2), (1, -1)[trial % 2]
        costs = sign * np.where(
            rng.random(shape) < 0.7, rng.choice(penalties, shape), rng.integers(1, 20, shape) * unit
        )
        given = coo_array(costs) if trial % 3 == 0 else costs
        solution = matching.solve(given, maximize=sign < 0)
        assert abs(paid(costs, solution) - exact_optimum(costs, sign)) < unit / 1000
        assert unit < 1 or solution.cost == exact_optimum(costs, sign)


def test_the_edges_of_a_gate_stay_out_of_the_exact_solve(monkeypatch):
    near = np.random.default_rng(0).random((40, 40))
    costs, sizes = np.where(near < 0.03, near, 1e12), []
    monkeypatch.setattr(
        certificate, "exact_pairs", lambda *given: sizes.append(len(given[1])) or exact_pairs(*given)
    )
    chosen = costs[tuple(matching.solve(costs).pairs.T)]
    assert np.minimum(chosen, 10).sum() == pytest.approx(optimum(np.minimum(costs, 10)), abs=1e-12)
    assert sizes[0] <= 40 + np.count_nonzero(near < 0.03)


def test_rounded_duals_are_not_called_a_proof():
    solution = record([[9, 1e20, 2], [4, 1e20, 9], [1e20] * 3]).solution
    assert (solution.pairs.tolist(), solution.duals_prove) == ([[0, 2], [1, 0], [2, 1]], False)


@pytest.mark.parametrize("stand_in", [1e20, 1e300, LARGEST])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_stand_in_that_is_avoided(stand_in, sign):
    rng = np.random.default_rng(1)
    for _ in range(30):
        shape = rng.integers(2, 6, 2)
        forbidden = (rng.random(shape) < 0.5) & ~np.eye(*shape, dtype=bool)
        costs = sign * np.where(forbidden, stand_in, rng.integers(0, 20, shape))
        for start in None, rng.normal(0, 9, sum(shape)):
            solution = matching.solve(costs, start, maximize=sign < 0, hungarian=True)
            assert (solution.cost, solution.tolerance, solution.duals_prove) == (
                exact_optimum(costs, sign),
                0,
                True,
            )


@pytest.mark.parametrize("costs", [[[1e300, 1e300], [1, 2]], [[-1e300, 1], [1, 2]]])
def test_a_cost_too_large_to_add_is_refused_when_it_is_needed(costs):
    with pytest.raises(InputError, match="too large to add") as refusal:
        matching.solve(costs)
    assert not isinstance(refusal.value, matching.Infeasible)


@pytest.fixture(params=["list", "array", "csv", "grouped", "npy", "mtx"])
def given_as(request, tmp_path):
    def convert(rows):
        if request.param in ("list", "array"):
            return rows if request.param == "list" else np.array(rows, np.int64)
        path = tmp_path / "costs.npy"
        texts = {
            "csv": "\n".join(",".join(map(str, row)) for row in rows),
            "grouped": "\n".join("\t".join(f"{cost:,}" for cost in row) for row in rows),
            "mtx": "%%MatrixMarket matrix array integer general\n2 2\n"
            + "\n".join(map(str, np.ravel(rows, "F"))),
        }
        path.write_text(texts[request.param]) if request.param in texts else np.save(path, rows)
        return load([Source(str(path))], Reading("costs")).parsed[0].data

    return convert


def test_whole_costs_that_lose_digits_are_refused(given_as):
    with pytest.raises(InputError, match="past 2⁵³"):
        matching.solve(given_as([[2**53 + 1, 2**53], [2**53, 2**53 + 1]]))


def test_the_largest_integer_can_stand_in(given_as):
    assert matching.solve(given_as([[2**63 - 1, 5], [3, 1]])).cost == 8
