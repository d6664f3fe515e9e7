"""What-if scenarios: an instance with changed costs, forced pairs, or rows and columns removed.

A scenario equals the same edit in the user's file. A row of capacity k stands in the costs as up to k
equal rows, its seats, so pairs are counted either in the scenario's costs or in the user's *table*.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Ints
from engine.errors import InputError
from engine.instances import Change, Costs
from engine.matching.costs import edges, with_cost, with_edges
from engine.matching.duals import near_tight_edges
from engine.matching.solution import Solution
from engine.matching.solver import solve
from engine.work import INLINE, Work


@dataclass(frozen=True, eq=False)
class Scenario:
    given: Costs
    changes: tuple[Change, ...]
    costs: Costs
    """The given costs with the changes made."""
    rows: Ints
    columns: Ints
    """Like `rows`, the index that each has in the given costs."""
    forced: Ints
    """[row, column] pairs, whose row and column have no other pair left."""

    @cached_property
    def table_rows(self) -> Ints:
        """The row of the user's table that each row stands for."""
        return self.rows if self.given.capacities is None else self.given.holders[self.rows]

    def to_table(self, pairs: Ints) -> Ints:
        """Return pairs as the user's table counts them."""
        return np.column_stack([self.table_rows[pairs[:, 0]], self.columns[pairs[:, 1]]])

    def difference(self, pairs: Ints, table_pairs: Ints) -> tuple[Ints, Ints]:
        """Return the pairs that only the first of two matchings has, and those that only the second has.

        The second is given as the user's table counts it. Its pairs with a removed end are left out.
        """
        own, others = self.to_table(pairs).tolist(), {*map(tuple, table_pairs.tolist())}
        shared = np.array([tuple(pair) in others for pair in own], bool)
        used, only_second = set(pairs[shared, 0].tolist()), []
        for row, column in sorted(others - {*map(tuple, own)}):
            seats = np.flatnonzero(self.table_rows == row).tolist()
            if seats and column in self.columns:
                used.add(seat := min(seats, key=used.__contains__))
                only_second.append((seat, np.searchsorted(self.columns, column)))
        return pairs[~shared], np.array(only_second, np.int64).reshape(-1, 2)


def with_change(costs: Costs, changes: Sequence[Change], new: Change) -> tuple[Change, ...]:
    """Return the changes with one more, and without those that it contradicts."""

    def is_contradicted(old: Change) -> bool:
        same_row, same_column = old.row == new.row, old.column == new.column
        if new.kind == "drop":
            return same_column if new.row is None else same_row
        if same_row and same_column:
            return not (old.kind != new.kind and np.isfinite([old.cost, new.cost]).all())
        return same_column and old.kind == new.kind == "force"

    ends = ((new.row, None), (None, new.column))
    removed = any(old.kind == "drop" and (old.row, old.column) in ends for old in changes)
    if removed or (new.row or 0) >= costs.given_height or (new.column or 0) >= costs.shape[1]:
        raise InputError("That row or column is no longer there.")
    kept = [old for old in changes if not is_contradicted(old)]
    forced = [old for old in kept if old.kind == new.kind == "force" and old.row == new.row]
    if forced and len(forced) >= capacities_of(costs)[new.row]:
        kept.remove(forced[0])
    drops = [each for each in (*kept, new) if each.kind == "drop"]
    rows_left = ~np.isin(costs.holders, [each.row for each in drops if each.row is not None])
    if not rows_left.any() or sum(each.row is None for each in drops) == costs.shape[1]:
        raise InputError("There would be nothing left to match.")
    return *kept, new


def capacities_of(costs: Costs) -> Ints:
    """Return how many columns each row of the user's table may take."""
    known = costs.capacities if costs.stated_capacities is None else costs.stated_capacities
    return np.ones(costs.shape[0], np.int64) if known is None else known


def apply_changes(given: Costs, changes: Sequence[Change]) -> Scenario:
    """Return the scenario that some changes make of an instance."""
    (height, width), forced = given.shape, np.empty((0, 2), np.int64)
    if not changes:
        return Scenario(given, (), given, np.arange(height), np.arange(width), forced)
    dropped_rows = [each.row for each in changes if each.kind == "drop" and each.row is not None]
    columns = np.delete(np.arange(width), [each.column or 0 for each in changes if each.row is None])
    if given.capacities is None:
        rows = np.delete(np.arange(height), dropped_rows)
        # The rows and columns that are left keep their numbers.
        numbered = replace(
            given,
            row_labels=given.row_labels or _numbers(height, len(rows)),
            column_labels=given.column_labels or _numbers(width, len(columns)),
        )
        costs = _with_costs(numbered.submatrix(rows, columns), rows, columns, changes)
    else:
        costs, rows = _with_seats_recounted(given, dropped_rows, columns, changes)
    for each in changes:
        if each.kind == "force":
            seat = np.setdiff1d(np.flatnonzero(given.holders[rows] == each.row), forced[:, 0])[0]
            forced = np.vstack([forced, [seat, np.searchsorted(columns, each.column or 0)]])
    return Scenario(given, tuple(changes), _with_forced(costs, forced), rows, columns, forced)


def _numbers(count: int, kept: int) -> tuple[str, ...] | None:
    return tuple(map(str, range(count))) if kept < count else None


def _with_costs(costs: Costs, table_rows: Ints, columns: Ints, changes: Sequence[Change]) -> Costs:
    """Return costs that have these rows and columns of the user's table, with the changes of cost made."""
    for each in changes:
        if each.kind == "cost":
            row, column = (
                np.searchsorted(table_rows, each.row or 0),
                np.searchsorted(columns, each.column or 0),
            )
            costs = with_cost(costs, int(row), int(column), each.cost)
    return costs


def _with_seats_recounted(
    given: Costs, dropped_rows: list[int], columns: Ints, changes: Sequence[Change]
) -> tuple[Costs, Ints]:
    """Edit the user's table and give its rows their seats again, as reading the edited file would.

    Return the costs, and the index of each of their rows in the given costs.
    """
    from engine.formats.capacities import expand_capacities

    table_rows, labels = np.arange(given.given_height), given.column_labels
    first_seats = np.minimum(np.searchsorted(given.holders, table_rows), given.shape[0] - 1)
    numbered = replace(given, column_labels=labels or _numbers(given.shape[1], len(columns)))
    table = replace(numbered.submatrix(first_seats, columns), capacities=None, row_labels=given.holder_labels)
    table = _with_costs(table, table_rows, columns, changes)
    forced_row = np.full(given.shape[1], -1)
    for each in changes:
        if each.kind == "force":
            forced_row[each.column] = each.row
    rows, heads, values = edges(table)
    allowed = (forced_row[columns[heads]] < 0) | (forced_row[columns[heads]] == rows)
    capacities = np.where(np.isin(table_rows, dropped_rows), 0, capacities_of(given))
    costs = expand_capacities(
        with_edges(table, rows[allowed], heads[allowed], values[allowed]), capacities.tolist(), []
    )
    seat_numbers = np.arange(costs.shape[0]) - np.searchsorted(costs.holders, costs.holders)
    last_seats = np.searchsorted(given.holders, costs.holders, "right") - 1
    return costs, np.minimum(first_seats[costs.holders] + seat_numbers, last_seats)


def _with_forced(costs: Costs, forced: Ints) -> Costs:
    """Return the costs with no other pair allowed at either end of a forced pair."""
    if not len(forced):
        return costs
    rows, columns, values = edges(costs)
    partners = np.full(costs.shape[0], -1)
    partners[forced[:, 0]] = forced[:, 1]
    kept = np.where(partners[rows] < 0, ~np.isin(columns, forced[:, 1]), partners[rows] == columns)
    return with_edges(costs, rows[kept], columns[kept], values[kept])


def nearest_optimum(
    scenario: Scenario, solution: Solution, table_pairs: Ints, work: Work = INLINE
) -> Solution:
    """Return the optimal matching that keeps the most of some earlier pairs, so that a tie moves nobody."""
    if not solution.duals_prove:
        return solution
    costs, tolerance = scenario.costs, solution.tolerance / 50
    tight = np.column_stack(near_tight_edges(costs, solution, tolerance, work))
    rows, columns = np.unique(np.vstack([tight, solution.pairs]), axis=0).T
    earlier_row = np.full(scenario.given.shape[1], -1)
    earlier_row[table_pairs[:, 1]] = table_pairs[:, 0]
    stays = earlier_row[scenario.columns[columns]] == scenario.table_rows[rows]
    # On the larger side, a vertex whose dual is not 0 is matched in every optimum. That outweighs all stays.
    larger = solution.row_duals[rows] if costs.shape[0] > costs.shape[1] else solution.column_duals[columns]
    merit = (len(table_pairs) + 1.0) * (np.abs(larger) > tolerance) + stays
    chosen = solve(Costs.sparse(costs.shape, rows, columns, merit), maximize=True, work=work)
    return replace(solution, pairs=chosen.pairs)
