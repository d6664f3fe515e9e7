from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import matching
from engine.errors import InputError
from engine.formats.capacities import seated
from engine.instances import Change, Costs
from engine.matching.by_place import learn_surface
from engine.matching.generators import fresh_points
from engine.matching.what_if import nearest_optimum, scenario, with_change
from tests.engine.matching.helpers import as_sparse, cases, optimum


def best(matrix, maximize):
    try:
        return optimum(matrix, maximize)
    except ValueError:
        return None


def margin_by_resolving(matrix, seats, column, matched, maximize):
    """`seats` are the rows of one holder."""
    changed = matrix.copy()
    if matched:
        changed[seats, column] = np.inf
    else:
        changed[seats[0]] = changed[:, column] = np.inf
        changed[seats[0], column] = matrix[seats[0], column]
    after = best(changed, maximize) if matched or np.isfinite(matrix[seats[0], column]) else None
    return np.inf if after is None else abs(after - optimum(matrix, maximize))


def assert_margins(matrix, costs, maximize):
    solution = matching.solve(costs, maximize=maximize)
    margins, near = matching.Margins(costs, solution), 1e-9 * np.abs(matrix[np.isfinite(matrix)]).max()
    table, pairs = margins.matrix(), {*map(tuple, solution.pairs.tolist())}
    for holder in np.unique(costs.holders):
        seats = np.flatnonzero(costs.holders == holder)
        for column in np.flatnonzero(np.isfinite(matrix[seats[0]])):
            matched = any((seat, column) in pairs for seat in seats)
            expected = margin_by_resolving(matrix, seats, column, matched, maximize)
            assert table[holder, column] == pytest.approx(expected, abs=near)
            swap = margins.swap(seats[0], column)
            assert (swap.loss if swap else np.inf) == pytest.approx(expected, abs=near)
            if swap:
                after = pairs - {*map(tuple, swap.leaving.tolist())} | {*map(tuple, swap.entering.tolist())}
                rows, columns = np.array(sorted(after)).T
                assert len({*rows}) == len({*columns}) == len(after) == len(pairs)
                assert abs(matrix[rows, columns].sum() - solution.cost) == pytest.approx(expected, abs=near)
                assert any((seat, column) in after for seat in seats) != matched
    forbidding, idle = margins.runners_up()
    losses = [swap.loss if swap else np.inf for swap in forbidding]
    assert losses == pytest.approx(table[costs.holders[solution.pairs[:, 0]], solution.pairs[:, 1]], abs=near)
    for row, (column, loss) in idle.items():
        others = [each for each in range(matrix.shape[1]) if not margins.is_matched(row, each)]
        line = table[costs.holders[row]]
        assert loss == pytest.approx(line[column], abs=near) == pytest.approx(line[others].min(), abs=near)


@settings(max_examples=200)
@given(cases(6))
def test_margins_and_chains_agree_with_solving_again(case):
    assert_margins(*case[:3])


@settings(max_examples=150)
@given(cases(5), st.lists(st.integers(0, 3), min_size=5, max_size=5))
def test_the_seats_of_one_row_count_as_one(case, capacities):
    matrix, costs, maximize, _ = case
    costs = seated(costs, [max(capacities[0], 1), *capacities[1 : len(matrix)]], [])
    matrix = matrix[costs.holders]
    if best(matrix, maximize) is not None:
        assert_margins(matrix, costs, maximize)


@settings(max_examples=150)
@given(cases(6), st.data())
def test_a_change_gives_the_optimum_of_the_changed_matrix(case, data):
    matrix, costs, maximize, _ = case
    row, column = data.draw(st.sampled_from(np.argwhere(np.isfinite(matrix)).tolist()))
    kind = data.draw(st.sampled_from(["force", "forbid", "halve", "drop"][: 3 + (len(matrix) > 1)]))
    expected = matrix.copy()
    if kind == "force":
        change = Change("force", row, column)
        expected[row] = expected[:, column] = np.inf
        expected[row, column] = matrix[row, column]
    elif kind == "drop":
        change, expected = Change("drop", row, None), np.delete(matrix, row, axis=0)
    else:
        expected[row, column] = np.inf if kind == "forbid" else matrix[row, column] / 2
        change = Change("cost", row, column, expected[row, column])
    tried = scenario(costs, with_change(costs, (), change))
    if best(expected, maximize) is None:
        with pytest.raises(matching.Infeasible):
            matching.solve(tried.costs, maximize=maximize)
        return
    former = tried.remaining(matching.solve(costs, maximize=maximize).pairs)
    solution = nearest_optimum(tried.costs, matching.solve(tried.costs, maximize=maximize), former)
    near = 1e-9 * np.abs(matrix[np.isfinite(matrix)]).max()
    assert len(solution.pairs) == min(expected.shape)
    assert expected[*solution.pairs.T].sum() == pytest.approx(optimum(expected, maximize), abs=near)


@pytest.mark.parametrize("shape", [(90, 90), (88, 91), (91, 88)])
def test_leaving_long_edges_out_changes_no_margin(shape):
    matrix = np.random.default_rng(0).integers(0, 10_000, shape).astype(float)
    costs = Costs.dense(matrix)
    margins = matching.Margins(costs, matching.solve(costs))
    table = margins.matrix()
    for row, column in np.random.default_rng(1).integers(0, 88, (60, 2)).tolist():
        assert table[row, column] == margin_by_resolving(
            matrix, [row], column, margins.is_matched(row, column), False
        )


@pytest.mark.parametrize("make", [Costs.dense, as_sparse])
def test_a_tie_moves_nobody(make):
    costs, former = make(np.ones((4, 5))), np.array([[0, 4], [1, 2], [2, 0], [3, 3]])
    assert nearest_optimum(costs, matching.solve(costs), former).pairs.tolist() == former.tolist()


@pytest.mark.parametrize("gone", [Change("drop", 1, None), Change("drop", None, 2)])
def test_a_change_to_what_was_taken_out_is_refused(gone):
    costs = Costs.dense(np.ones((3, 3)))
    for changes, late in ((gone,), Change("force", 1, 2)), ((), Change("cost", 3, 0, 5)):
        with pytest.raises(InputError, match="no longer there"):
            with_change(costs, changes, late)


def test_duals_by_place_save_search_on_points_that_never_recur(tmp_path):
    *past, today = islice(fresh_points(200, 200), 9)
    surface = learn_surface([(day.places, matching.solve(day)) for day in past])
    cold, warm = matching.solve(today), matching.solve(today, surface)
    assert warm.cost == optimum(today.values)
    assert warm.scans < cold.scans / 2
    (path := tmp_path / "duals.csv").write_text(matching.duals_text(surface), encoding="utf-8")
    assert matching.solve(today, matching.read_duals(path)).scans == warm.scans
