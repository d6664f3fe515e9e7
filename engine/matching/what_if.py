"""Changes that are tried on an instance, and who moves because of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Ints
from engine.errors import InputError
from engine.instances import Change, Costs
from engine.matching.costs import edges, with_cost, with_edges
from engine.matching.duals import near_edges
from engine.matching.solver import Solution, solve
from engine.work import INLINE, Work


@dataclass(frozen=True, eq=False)
class Scenario:
    """An instance with its changes made."""

    costs: Costs
    rows: Ints
    columns: Ints
    """Like `rows`, the index that each has in the unchanged instance."""
    forced: Ints
    """[row, column] pairs, whose row and column have no other pair left."""

    @property
    def groups(self) -> Ints:
        """A number for each row, which only equal seats share."""
        groups = self.costs.holders.copy()
        groups[self.forced[:, 0]] = -1 - np.arange(len(self.forced))
        return groups

    def remaining(self, pairs: Ints) -> Ints:
        """Those of the unchanged instance's pairs that have both ends left, as they are counted here."""
        rows, columns = pairs[np.isin(pairs[:, 0], self.rows) & np.isin(pairs[:, 1], self.columns)].T
        return np.column_stack([np.searchsorted(self.rows, rows), np.searchsorted(self.columns, columns)])


def with_change(costs: Costs, changes: Sequence[Change], new: Change) -> tuple[Change, ...]:
    """The new change overrules those that contradict it."""

    def overruled(old: Change) -> bool:
        same_row, same_column = old.row == new.row, old.column == new.column
        if new.kind == "drop":
            return same_column if new.row is None else same_row
        if same_row and same_column:
            return not (old.kind != new.kind and np.isfinite([old.cost, new.cost]).all())
        return same_column and old.kind == new.kind == "force"

    ends = ((new.row, None), (None, new.column))
    taken_out = any(old.kind == "drop" and (old.row, old.column) in ends for old in changes)
    if taken_out or (new.row or 0) >= costs.given_height or (new.column or 0) >= costs.shape[1]:
        raise InputError("That row or column is no longer there.")
    kept = [old for old in changes if not overruled(old)]
    rivals = [old for old in kept if old.kind == new.kind == "force" and old.row == new.row]
    if rivals and len(rivals) >= np.count_nonzero(costs.holders == new.row):
        kept.remove(rivals[0])
    gone = [each for each in (*kept, new) if each.kind == "drop"]
    rows_left = ~np.isin(costs.holders, [each.row for each in gone if each.row is not None])
    if not rows_left.any() or sum(each.row is None for each in gone) == costs.shape[1]:
        raise InputError("There would be nothing left to match.")
    return *kept, new


def scenario(costs: Costs, changes: Sequence[Change]) -> Scenario:
    dropped = [each for each in changes if each.kind == "drop"]
    rows = np.flatnonzero(~np.isin(costs.holders, [each.row for each in dropped if each.row is not None]))
    columns = np.setdiff1d(
        np.arange(costs.shape[1]), [each.column or 0 for each in dropped if each.row is None]
    )
    forced = np.empty((0, 2), np.int64)
    if not changes:
        return Scenario(costs, rows, columns, forced)
    # Whoever is left keeps the number that they had.
    named = replace(
        costs,
        row_labels=costs.row_labels or _numbers(costs.shape[0], len(rows)),
        column_labels=costs.column_labels or _numbers(costs.shape[1], len(columns)),
    )
    changed = named.taking(rows, columns)
    for each in sorted((each for each in changes if each.kind != "drop"), key=lambda each: each.kind):
        seats, column = (
            np.flatnonzero(costs.holders[rows] == each.row),
            np.searchsorted(columns, each.column or 0),
        )
        if each.kind == "cost":
            changed = with_cost(changed, seats, int(column), each.cost)
        else:
            forced = np.vstack([forced, [np.setdiff1d(seats, forced[:, 0])[0], column]])
    return Scenario(_forcing(changed, forced), rows, columns, forced)


def _numbers(count: int, kept: int) -> tuple[str, ...] | None:
    return tuple(map(str, range(count))) if kept < count else None


def _forcing(own: Costs, forced: Ints) -> Costs:
    """One end of each pair must be covered, and is left no other choice. A full matrix changes in place."""
    if own.starts is None:
        paid = own.values[*forced.T]
        own.values[forced[:, 0]] = own.values[:, forced[:, 1]] = np.inf
        own.values[*forced.T] = paid
        return own
    rows, columns, values = edges(own)
    partners = np.full(own.shape[0], -1)
    partners[forced[:, 0]] = forced[:, 1]
    kept = np.where(partners[rows] < 0, ~np.isin(columns, forced[:, 1]), partners[rows] == columns)
    return with_edges(own, rows[kept], columns[kept], values[kept])


def nearest_optimum(costs: Costs, solution: Solution, former: Ints, work: Work = INLINE) -> Solution:
    """The optimal matching that keeps the most of the `former` pairs, so that a mere tie moves nobody."""
    if not solution.duals_prove or not len(former):
        return solution
    dust = solution.tolerance / 50
    near = np.column_stack(near_edges(costs, solution, dust, work))
    rows, columns = np.unique(np.vstack([near, solution.pairs]), axis=0).T
    sitters = np.full(costs.shape[1], -1)
    sitters[former[:, 1]] = former[:, 0]
    stays = (sitters[columns] >= 0) & (costs.holders[sitters[columns]] == costs.holders[rows])
    # On the larger side, a vertex whose dual is not 0 is matched in every optimum.
    larger = solution.row_duals[rows] if costs.shape[0] > costs.shape[1] else solution.column_duals[columns]
    # Each aim outweighs the next, however many pairs meet that: be optimal, keep the holder, keep the seat.
    weight = len(former) + 1.0
    merit = weight * (weight * (np.abs(larger) > dust) + stays) + (sitters[columns] == rows)
    chosen = solve(Costs.sparse(costs.shape, rows, columns, merit), maximize=True, work=work)
    return replace(solution, pairs=chosen.pairs)
