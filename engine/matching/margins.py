"""Margins: what the optimum would lose by forcing a pair, or by forbidding a matched one.

Any other matching differs from the optimal one by alternating cycles, and costs more by their slacks. So
a margin is the length of the shortest cycle through the pair. The cycles run over *groups*: a row of
capacity k stands in the costs as k equal rows, its seats, which make one group.

A row has no more seats than allowed pairs, so forbidding or forcing a pair can take a seat away. Where
that leaves fewer pairs to make, the changed instance is solved again, and the margin may be negative.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.compiling import compiled, should_compile
from engine.errors import InputError
from engine.instances import Change, Costs
from engine.matching import margin_kernels
from engine.matching.costs import costs_at, edges, round_off, total
from engine.matching.hall import Infeasible
from engine.matching.margin_kernels import NONE, Paths, ResidualGraph
from engine.matching.solution import Solution
from engine.matching.solver import solve
from engine.matching.what_if import Scenario, apply_changes, nearest_optimum
from engine.work import INLINE, Work

_MOST_MARGINS = 50_000_000
_RELATIVE_STEP_COST = 1e-13
_PRUNING_FACTOR = 1.8


@dataclass(frozen=True, eq=False)
class Swap:
    """The way from the optimum to another matching, as [row, column] pairs in the order of the chain."""

    loss: float
    entering: Ints
    leaving: Ints

    @property
    def pairs_lost(self) -> int:
        return len(self.leaving) - len(self.entering)


class Margins:
    """The alternatives to an optimal solution of some costs, or of a what-if scenario."""

    def __init__(self, costs: Costs | Scenario, solution: Solution) -> None:
        if not solution.duals_prove:
            raise InputError("The costs span too many orders of magnitude for margins to be worked out")
        self._scenario = costs if isinstance(costs, Scenario) else apply_changes(costs, ())
        self._costs, self._solution = (costs := self._scenario.costs), solution
        keys = self._scenario.table_rows.copy()
        keys[self._scenario.forced[:, 0]] = -1 - np.arange(len(self._scenario.forced))
        _, first_rows, self._groups = np.unique(keys, return_index=True, return_inverse=True)
        (height, width), self._dummy = costs.shape, len(first_rows)
        self._row_of = np.full(width, NONE)
        self._row_of[solution.pairs[:, 1]] = solution.pairs[:, 0]
        self._unmatched_rows = np.setdiff1d(np.arange(height), solution.pairs[:, 0])
        self._graph = ResidualGraph(
            np.require(costs.values.reshape(-1), requirements="W"),
            np.arange(height + 1) * width if costs.starts is None else costs.starts,
            first_rows,
            solution.row_duals[first_rows],
            solution.column_duals,
            np.append(self._groups, self._dummy)[self._row_of],
            np.abs(solution.row_duals[first_rows]) if height > width else np.full(self._dummy, np.inf),
            np.unique(self._groups[self._unmatched_rows]),
            height < width,
        )
        self._scale = float(np.abs(solution.vector).max())
        # A cost on each step, too small to change a total, makes the shortest of equal chains win.
        scale = self._scale or min(np.abs(costs.values).min(initial=1, where=costs.values != 0), 1)
        self._step_cost = min(_RELATIVE_STEP_COST * scale, 0.25 / height if solution.integral else np.inf)

    def is_matched(self, row: int, column: int) -> bool:
        """Return whether the column is matched to this row, or to another seat of it."""
        return bool(self._graph.group_of[column] == self._groups[row])

    def swap(self, row: int, column: int, work: Work = INLINE) -> Swap | None:
        """Return the cheapest way to forbid a matched pair or force another, or None if no matching is left.

        A forbidden pair is taken to cost 0 here, so that its loss tells what it would have to cost.
        """
        if self._loses_pairs(row)[column]:
            return self._swap_by_solving(row, column, work)
        return self._swap_along(self._search(self._graph.group_of[column], self._step_cost), row, column)

    def runners_up(self, work: Work = INLINE) -> dict[int, Swap | None]:
        """Return for each row the cheapest swap that takes its column away, or else gives it one."""
        swaps: dict[int, Swap | None] = {}
        to_dummy = np.full(self._dummy + 1, np.inf)
        for source, columns, paths in self._search_from_each(self._step_cost, work):
            to_dummy[source] = paths.distances[self._dummy]
            for column in columns.tolist() if source != self._dummy else ():
                row = int(self._row_of[column])
                solving = self._loses_pairs(row)[column]
                swaps[row] = self.swap(row, column, work) if solving else self._swap_along(paths, row, column)
        every = np.arange(self._costs.shape[1])
        for row in self._unmatched_rows.tolist():
            work.check()
            losses = (
                self._slacks(costs_at(self._costs, row, every), row, every) + to_dummy[self._graph.group_of]
            )
            self._correct(losses, row, work)
            losses[self._graph.group_of == self._groups[row]] = np.inf
            swaps[row] = self.swap(row, int(losses.argmin()), work) if losses.min() < np.inf else None
        return swaps

    def matrix(self, work: Work = INLINE) -> Floats:
        """Return every pair's margin, laid out as the user's table. It is inf where no matching is left."""
        given, graph = self._scenario.given, self._graph
        if given.given_height * given.shape[1] > _MOST_MARGINS:
            raise InputError(f"A matrix of margins may have at most {_MOST_MARGINS:,} cells")
        by_column = np.full((self._costs.shape[1], self._dummy), np.inf)
        rows, columns, values = edges(self._costs)
        by_column[columns, self._groups[rows]] = self._slacks(values, rows, columns)
        for source, matched, paths in self._search_from_each(0, work):
            by_column[matched] += paths.distances[:-1]
            if source != self._dummy:
                by_column[matched, source] = np.inf
                left_out = paths.distances[-1] + np.abs(graph.column_duals[matched])
                least = by_column[matched].min(axis=1)
                by_column[matched, source] = np.minimum(least, left_out) if graph.has_free_columns else least
        margins = np.full((given.given_height, given.shape[1]), np.inf)
        for row, losses in zip(graph.first_rows.tolist(), by_column.T, strict=True):
            self._correct(losses, row, work)
            cells = self._scenario.table_rows[row], self._scenario.columns
            margins[cells] = np.minimum(margins[cells], losses)
        return round_off(margins, self._scale)

    def _slacks(self, values: Floats, rows: Ints | int, columns: Ints) -> Floats:
        duals = self._solution
        return np.asarray(np.abs(values - duals.row_duals[rows] - duals.column_duals[columns]))

    def _search(
        self, source: int, step_cost: float, pruned: tuple[ResidualGraph, Ints] | None = None
    ) -> Paths:
        graph, edge_columns = pruned or (self._graph, self._costs.columns)
        kernels = compiled(margin_kernels) if should_compile(len(graph.costs)) else margin_kernels
        paths: Paths = kernels.shortest_paths(graph, edge_columns, int(source), float(step_cost))
        return paths

    def _search_from_each(self, step_cost: float, work: Work) -> Iterator[tuple[int, Ints, Paths]]:
        """Yield each group that has columns, with those columns and the shortest paths from it."""
        order = np.argsort(self._graph.group_of, kind="stable")
        sources, firsts = np.unique(self._graph.group_of[order], return_index=True)
        # Paths are short, so most edges can be left out. A search that reaches every column within the limit
        # would have had no use for them.
        limit = _PRUNING_FACTOR * self._search(sources[0], step_cost).column_distances.max()
        pruned = self._pruned(limit)
        for done, (source, columns) in enumerate(zip(sources, np.split(order, firsts[1:]), strict=True)):
            work.report(done / len(sources), "Working out the margins")
            paths = self._search(source, step_cost, pruned)
            if pruned and not paths.column_distances.max() < limit:
                paths = self._search(source, step_cost)
            yield int(source), columns, paths

    def _pruned(self, limit: float) -> tuple[ResidualGraph, Ints] | None:
        """Return the graph with only the slacks up to a limit, and its edges' columns, if that is small."""
        if self._costs.starts is not None or self._costs.values.size > _MOST_MARGINS:
            return None
        height, width = self._costs.shape
        kept = self._slacks(self._costs.values, np.arange(height)[:, None], np.arange(width)) <= limit
        if 4 * np.count_nonzero(kept) > kept.size:
            return None
        graph = self._graph._replace(
            costs=self._costs.values[kept], starts=np.append(0, kept.sum(1).cumsum())
        )
        return graph, np.ascontiguousarray(np.nonzero(kept)[1])

    def _swap_along(self, paths: Paths, row: int, column: int) -> Swap | None:
        """Return the swap on the shortest cycle through a pair, given the paths from the column's group."""
        source, matched = self._graph.group_of[column], self.is_matched(row, column)
        group = paths.column_parents[column] if matched else self._groups[row]
        if group == NONE or paths.distances[group] == np.inf:
            return None
        moves = [(group, column)]
        while group != source:
            moves.append((paths.parents[group], paths.lost_columns[group]))
            group = paths.parents[group]
        entering, leaving = [], []
        # Each group takes a column, in the seat where it loses one. The first move closes the cycle.
        for (group, taken), (_, lost) in zip(moves, [*moves[1:], moves[0]], strict=True):
            if group == self._dummy:
                continue
            if lost == NONE:
                seat = self._unmatched_rows[self._groups[self._unmatched_rows] == group][0]
            else:
                leaving.append((seat := self._row_of[lost], lost))
            if taken != NONE:
                entering.append((seat, taken))
        if matched:  # Begin with the row that loses the pair.
            entering, leaving = entering[::-1], leaving[::-1]
        pairs = np.array(entering + leaving, np.int64)
        paid = np.nan_to_num(costs_at(self._costs, *pairs.T), posinf=0, neginf=0)
        paid[len(entering) :] *= -1
        change = total(paid)
        loss = abs(change) if np.isfinite(costs_at(self._costs, row, column)) else change
        return Swap(0.0 if abs(loss) <= self._step_cost else loss, *np.split(pairs, [len(entering)]))

    @cached_property
    def _saturated(self) -> tuple[Bools, Ints]:
        """Which groups would lose a seat with any allowed pair, and how many of them allow each column."""
        rows, columns, _ = edges(self._costs)
        first_rows, table_rows = self._graph.first_rows, self._scenario.table_rows
        saturated = np.bincount(self._groups) == np.bincount(rows, minlength=len(table_rows))[first_rows]
        saturated &= np.bincount(table_rows)[table_rows[first_rows]] > 1  # A row keeps its last seat.
        counted = np.isin(rows, first_rows[saturated])
        return saturated, np.bincount(columns[counted], minlength=self._costs.shape[1])

    def _loses_pairs(self, row: int) -> Bools:
        """Return for each column whether forbidding or forcing it with this row leaves fewer pairs."""
        (height, width), group = self._costs.shape, self._groups[row]
        if self._costs.capacities is None or row in self._scenario.forced[:, 0]:
            return np.zeros(width, bool)
        saturated, counts = self._saturated
        seats_lost = np.where(self._graph.group_of == group, saturated[group], counts - saturated[group])
        allowed = np.isfinite(costs_at(self._costs, row, np.arange(width)))
        return np.asarray(allowed & (height - seats_lost < min(height, width)))

    def _correct(self, losses: Floats, row: int, work: Work) -> None:
        """Overwrite those of a row's margins that no cycle gives."""
        for column in np.flatnonzero(self._loses_pairs(row)).tolist():
            swap = self._swap_by_solving(row, column, work)
            losses[column] = swap.loss if swap else np.inf

    def _swap_by_solving(self, row: int, column: int, work: Work) -> Swap | None:
        """Return the swap to the optimum of the instance with a pair forbidden, or forced if unmatched."""
        scenario, before = self._scenario, self._solution
        pair = int(scenario.table_rows[row]), int(scenario.columns[column])
        change = Change("cost", *pair, np.inf) if self.is_matched(row, column) else Change("force", *pair)
        changed = apply_changes(scenario.given, (*scenario.changes, change))
        try:
            after = solve(changed.costs, maximize=before.maximize, work=work)
        except Infeasible:
            return None
        after = nearest_optimum(changed, after, scenario.to_table(before.pairs), work)
        leaving, entering = scenario.difference(before.pairs, changed.to_table(after.pairs))
        loss = total(np.array([after.cost, -before.cost], float) * (-1 if before.maximize else 1))
        return Swap(loss, entering, leaving)
