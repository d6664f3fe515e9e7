from contextlib import suppress
from functools import partial
from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given, settings

from engine import matching
from engine.errors import InputError
from engine.formats.capacities import expand_capacities
from engine.instances import Change, Costs
from engine.matching.generators import fresh_points
from engine.matching.spatial import learn_spatial_duals
from engine.matching.what_if import apply_changes, nearest_optimum, with_change
from tests.engine.matching.helpers import as_sparse, cases, optimum


def brute_force(matrix, capacities, sign=1, forced=()):
    """The optimum of a file with these costs and capacities, or None, by trying every assignment."""
    matrix = matrix.copy()
    for row, column in forced:
        matrix[np.arange(len(matrix)) != row, column] = np.inf
    seats = np.minimum(capacities, np.maximum(np.isfinite(matrix).sum(axis=1), 1))
    size, totals = min(seats.sum(), matrix.shape[1]), []
    for takers in product(*([-1, *np.flatnonzero(np.isfinite(line))] for line in matrix.T)):
        pairs = [(row, column) for column, row in enumerate(takers) if row >= 0]
        fits = len(pairs) == size and all(takers.count(row) <= seats[row] for row, _ in pairs)
        if fits and {*forced} <= {*pairs}:
            totals.append(sign * sum(matrix[pair] for pair in pairs))
    return sign * min(totals) if totals else None


def solved(scenario, maximize):
    try:
        return matching.solve(scenario.costs, maximize=maximize)
    except matching.Infeasible:
        return None


def margin_by_resolving(matrix, row, column, matched, maximize):
    changed = matrix.copy()
    changed[row, column] = np.inf
    if not matched:
        changed[row] = changed[:, column] = np.inf
        changed[row, column] = matrix[row, column]
    try:
        return abs(optimum(changed, maximize) - optimum(matrix, maximize))
    except ValueError:
        return np.inf


def assert_margins(scenario, solution, expected_loss, near):
    """`expected_loss` takes a row of the user's table, a column, and whether they are matched."""
    margins, matrix, sign = (
        matching.Margins(scenario, solution),
        scenario.costs.matrix(),
        1 - 2 * solution.maximize,
    )
    table, pairs = margins.matrix(), {*map(tuple, solution.pairs.tolist())}
    for row, column in np.argwhere(np.isfinite(matrix)).tolist():
        if row in scenario.forced[:, 0]:
            continue
        holder, matched = scenario.table_rows[row], margins.is_matched(row, column)
        expected, swap = expected_loss(holder, column, matched), margins.swap(row, column)
        assert [table[holder, column], swap.loss if swap else np.inf] == pytest.approx(
            [expected] * 2, abs=near
        )
        if swap:
            after = np.array([*pairs - {*map(tuple, swap.leaving.tolist())}, *swap.entering.tolist()])
            assert len({*after[:, 0]}) == len({*after[:, 1]}) == len(after) == len(pairs) - swap.pairs_lost
            assert sign * (matrix[*after.T].sum() - solution.cost) == pytest.approx(expected, abs=near)
            assert ([holder, column] in scenario.to_table(after).tolist()) != matched
    partners = dict(pairs)
    for row, swap in margins.runners_up().items():
        others = [each for each in range(matrix.shape[1]) if not margins.is_matched(row, each)]
        others = [each for each in others if each not in scenario.forced[:, 1]]
        least = table[scenario.table_rows[row], partners.get(row, others)].min(initial=np.inf)
        assert (swap.loss if swap else np.inf) == pytest.approx(least, abs=near)


@settings(max_examples=150)
@given(cases(6))
def test_margins_and_chains_agree_with_solving_again(case):
    matrix, costs, maximize, _ = case
    expected = partial(margin_by_resolving, matrix, maximize=maximize)
    near = 1e-9 * np.abs(matrix[np.isfinite(matrix)]).max()
    assert_margins(apply_changes(costs, ()), matching.solve(costs, maximize=maximize), expected, near)


def with_capacities(random):
    """A small table in which capacities often exceed the allowed pairs, and the instance read from it."""
    shape = random.integers(2, 4), random.integers(2, 6)
    matrix = np.where(random.random(shape) < 0.35, np.inf, random.integers(0, 9, shape))
    capacities = np.append(random.integers(2, 4), random.integers(0, 4, shape[0] - 1))
    make = as_sparse if random.random() < 0.5 else Costs.dense
    return matrix, capacities, expand_capacities(make(matrix), capacities.tolist(), [])


@pytest.mark.parametrize("sign", [1, -1])
def test_with_capacities_a_margin_is_what_the_edit_in_the_file_costs(sign):
    random, with_fewer_pairs = np.random.default_rng(sign + 1), 0
    for _ in range(70):
        matrix, capacities, costs = with_capacities(random)
        allowed = np.argwhere(np.isfinite(matrix) & (capacities > 0)[:, None]).tolist()
        forced = [tuple(allowed[0])] if allowed and random.random() < 0.3 else []
        scenario = apply_changes(costs, [Change("force", *pair) for pair in forced])
        if (solution := solved(scenario, sign < 0)) is None:
            continue

        def expected(row, column, matched):
            edited = matrix.copy()  # noqa: B023
            edited[row, column] = np.inf if matched else edited[row, column]
            after = brute_force(edited, capacities, sign, forced + [(row, column)] * (not matched))  # noqa: B023
            return np.inf if after is None else sign * (after - solution.cost)

        assert_margins(scenario, solution, expected, 0)
        with_fewer_pairs += any(
            swap and swap.pairs_lost for swap in matching.Margins(scenario, solution).runners_up().values()
        )
    assert with_fewer_pairs


@pytest.mark.parametrize("has_capacities", [False, True])
def test_changes_give_what_the_same_edits_in_the_file_give(has_capacities):
    random = np.random.default_rng(0)
    for trial in range(250):
        (matrix, capacities, costs), sign, changes = with_capacities(random), (-1) ** trial, ()
        if not has_capacities:
            capacities, costs = np.ones_like(capacities), (as_sparse if trial % 3 else Costs.dense)(matrix)
        before = solved(apply_changes(costs, ()), sign < 0)
        for _ in range(2):
            row, column = (
                int(random.choice(np.flatnonzero(capacities))),
                int(random.integers(matrix.shape[1])),
            )
            options = [
                ("cost", row, column, np.inf),
                ("cost", row, column, 3),
                ("drop", row, None),
                ("drop", None, column),
            ]
            options += [("force", row, column)] * 2 * bool(np.isfinite(matrix[row, column]))
            with suppress(InputError):
                changes = with_change(costs, changes, Change(*options[random.integers(len(options))]))
        for each in changes:
            if each.kind == "cost":
                matrix[each.row, each.column] = each.cost
            elif each.column is None:
                capacities[each.row] = 0
        kept = [column for column in range(matrix.shape[1]) if Change("drop", None, column) not in changes]
        forced = [(each.row, kept.index(each.column)) for each in changes if each.kind == "force"]
        scenario = apply_changes(costs, changes)
        after = solved(scenario, sign < 0)
        assert (after and after.cost) == brute_force(matrix[:, kept], capacities, sign, forced)
        if before and after:
            nearest = nearest_optimum(scenario, after, apply_changes(costs, ()).to_table(before.pairs))
            assert matrix[*scenario.to_table(nearest.pairs).T].sum() == after.cost


@pytest.mark.parametrize("shape", [(90, 90), (88, 91), (91, 88)])
def test_leaving_long_edges_out_changes_no_margin(shape):
    matrix = np.random.default_rng(0).integers(0, 10_000, shape).astype(float)
    costs = Costs.dense(matrix)
    margins = matching.Margins(costs, matching.solve(costs))
    table = margins.matrix()
    for row, column in np.random.default_rng(1).integers(0, 88, (60, 2)).tolist():
        assert table[row, column] == margin_by_resolving(
            matrix, row, column, margins.is_matched(row, column), False
        )


@pytest.mark.parametrize("make", [Costs.dense, as_sparse])
def test_a_tie_moves_nobody(make):
    costs, former = make(np.ones((4, 5))), np.array([[0, 4], [1, 2], [2, 0], [3, 3]])
    assert (
        nearest_optimum(apply_changes(costs, ()), matching.solve(costs), former).pairs.tolist()
        == former.tolist()
    )


@pytest.mark.parametrize("gone", [Change("drop", 1, None), Change("drop", None, 2)])
def test_a_change_to_what_was_taken_out_is_refused(gone):
    costs = Costs.dense(np.ones((3, 3)))
    for changes, late in ((gone,), Change("force", 1, 2)), ((), Change("cost", 3, 0, 5)):
        with pytest.raises(InputError, match="no longer there"):
            with_change(costs, changes, late)


def test_duals_by_place_save_search_on_points_that_never_recur(tmp_path):
    *past, today = islice(fresh_points(200, 200), 9)
    learned = learn_spatial_duals([(day.places, matching.solve(day)) for day in past])
    cold, warm = (matching.solve(today, start, hungarian=True) for start in (None, learned))
    assert warm.cost == optimum(today.values)
    assert warm.scans < cold.scans / 2
    (path := tmp_path / "duals.csv").write_text(matching.duals_text(learned), encoding="utf-8")
    assert matching.solve(today, matching.read_duals(path), hungarian=True).scans == warm.scans
