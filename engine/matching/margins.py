"""What the optimum would lose by forcing a pair, or by forbidding one.

Any other matching differs from the optimal one by alternating cycles, and costs more by their slacks. So
the loss is the length of the shortest cycle through the pair. The cycles run over *groups*: the rows, where
the equal seats of one holder count once, and a last, spare group for whoever is left out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiling import kernel
from engine.errors import InputError
from engine.instances import Costs
from engine.matching.costs import as_typed, costs_at, edges, total
from engine.matching.solver import Solution
from engine.work import INLINE, Work

NOBODY = -1
_MOST_MARGINS = 50_000_000
_TOLL = 1e-13
_LIMIT_OVER_FIRST = 1.8


@dataclass(frozen=True, eq=False)
class Swap:
    """The way from the optimum to another matching, as [row, column] pairs in the order of the chain."""

    loss: float
    entering: Ints
    leaving: Ints


class _Network(NamedTuple):
    values: Floats
    starts: Ints
    """Where each row's costs begin among the values."""
    seats: Ints
    """One row of each group."""
    row_duals: Floats
    column_duals: Floats
    owners: Ints
    """Each column's group."""
    releases: Floats
    """For each group, the slack of leaving one of its seats empty, or inf where none may be."""
    vacant: Ints
    """The groups with an empty seat."""
    has_free_columns: bool


class _Paths(NamedTuple):
    """The shortest alternating paths from one group."""

    distances: Floats
    """To each group."""
    parents: Ints
    given_up: Ints
    """The column that each group loses to its parent."""
    takers: Ints
    """For each column, the group other than its owner that reaches it first."""
    reaches: Floats
    """The distance at which it does."""


class Margins:
    """An optimum's alternatives. `groups` numbers the rows from 0, alike only where they are equal seats."""

    def __init__(self, costs: Costs, solution: Solution, groups: Ints | None = None) -> None:
        if not solution.duals_prove:
            raise InputError("The costs span too many orders of magnitude for margins to be worked out")
        self._costs, self._solution = costs, solution
        _, seats, self._groups = np.unique(
            costs.holders if groups is None else groups, return_index=True, return_inverse=True
        )
        (height, width), self._spare = costs.shape, len(seats)
        rows, columns = solution.pairs.T
        self._sitters = np.full(width, NOBODY)
        self._sitters[columns] = rows
        self._idle = np.setdiff1d(np.arange(height), rows)
        row_duals = solution.row_duals[seats]
        self._network = _Network(
            np.require(costs.values.reshape(-1), requirements="W"),
            np.arange(height + 1) * width if costs.starts is None else costs.starts,
            seats,
            row_duals,
            solution.column_duals,
            np.append(self._groups, self._spare)[self._sitters],
            np.abs(row_duals) if height > width else np.full(len(seats), np.inf),
            np.unique(self._groups[self._idle]),
            height < width,
        )
        self._scale = float(np.abs(solution.vector).max())
        # A toll on each swap, too small to change a cost, makes the shortest of equal chains win.
        self._toll = min(_TOLL * (self._scale or 1), 0.25 / height if solution.integral else np.inf)
        if not self._scale:
            self._toll *= min(np.abs(costs.values).min(initial=1, where=costs.values != 0), 1)

    def is_matched(self, row: int, column: int) -> bool:
        return bool(self._network.owners[column] == self._groups[row])

    def swap(self, row: int, column: int) -> Swap | None:
        """The cheapest way to forbid a matched pair, or to force another. None if there is no matching then.

        A forbidden pair is taken to cost 0 here, so that its loss tells what it would have to cost.
        """
        return self._swap(self._search(self._network.owners[column], self._toll), row, column)

    def runners_up(self, work: Work = INLINE) -> tuple[list[Swap | None], dict[int, tuple[int, float]]]:
        """The swap that forbids each matched pair; and each idle row's best column, with the loss of that."""
        swaps: dict[int, Swap | None] = {}
        to_spare = np.full(self._spare + 1, np.inf)
        for source, columns, paths in self._from_each_owner(self._toll, work, spare=False):
            swaps |= {each: self._swap(paths, self._sitters[each], each) for each in columns.tolist()}
            to_spare[source] = paths.distances[self._spare]
        nearest = {}
        every = np.arange(self._costs.shape[1])
        for row in self._idle.tolist():
            work.check()
            losses = self._slacks(costs_at(self._costs, row, every), row, every)
            losses += to_spare[self._network.owners]
            losses[self._network.owners == self._groups[row]] = np.inf
            if np.isfinite(losses.min()) and (swap := self.swap(row, column := int(losses.argmin()))):
                nearest[row] = column, swap.loss
        return [swaps[column] for column in self._solution.pairs[:, 1].tolist()], nearest

    def matrix(self, work: Work = INLINE) -> Floats:
        """Every pair's margin, in the rows of the user's table. It is inf where no matching would be left."""
        costs, network = self._costs, self._network
        if costs.given_height * costs.shape[1] > _MOST_MARGINS:
            raise InputError(f"A matrix of margins may have at most {_MOST_MARGINS:,} cells")
        by_column = np.full((costs.shape[1], self._spare), np.inf)
        rows, columns, values = edges(costs)
        by_column[columns, self._groups[rows]] = self._slacks(values, rows, columns)
        for source, owned, paths in self._from_each_owner(0, work, spare=True):
            by_column[owned] += paths.distances[:-1]
            if source != self._spare:
                by_column[owned, source] = np.inf
                dropped = paths.distances[-1] + np.abs(network.column_duals[owned])
                least = by_column[owned].min(axis=1)
                by_column[owned, source] = np.minimum(least, dropped) if network.has_free_columns else least
        margins = np.full((costs.given_height, costs.shape[1]), np.inf)
        for holder, line in zip(costs.holders[network.seats], by_column.T, strict=True):
            np.minimum(margins[holder], line, out=margins[holder])
        return as_typed(margins, self._scale)

    def _slacks(self, values: Floats, rows: Ints | int, columns: Ints) -> Floats:
        return np.asarray(
            np.abs(values - self._solution.row_duals[rows] - self._solution.column_duals[columns])
        )

    def _search(self, source: int, toll: float) -> _Paths:
        return _Paths(*_shortest_paths(self._network, self._costs.columns, int(source), float(toll)))

    def _from_each_owner(self, toll: float, work: Work, spare: bool) -> Iterator[tuple[int, Ints, _Paths]]:
        order = np.argsort(self._network.owners, kind="stable")
        sources, firsts = np.unique(self._network.owners[order], return_index=True)
        # Paths are short, so most edges can be left out. A search that reaches every column within the limit
        # would have had no use for them.
        limit = _LIMIT_OVER_FIRST * self._search(sources[0], toll).reaches.max()
        short = self._within(limit)
        for done, (source, columns) in enumerate(zip(sources, np.split(order, firsts[1:]), strict=True)):
            work.report(done / len(sources), "Working out the margins")
            if spare or source != self._spare:
                paths = short and _Paths(*_shortest_paths(*short, int(source), float(toll)))
                if not (paths and paths.reaches.max() < limit):
                    paths = self._search(source, toll)
                yield int(source), columns, paths

    def _within(self, limit: float) -> tuple[_Network, Ints] | None:
        """The network with only the slacks up to a limit, and its edges' columns, if it is much smaller."""
        if self._costs.starts is not None or self._costs.values.size > _MOST_MARGINS:
            return None
        height, width = self._costs.shape
        kept = self._slacks(self._costs.values, np.arange(height)[:, None], np.arange(width)) <= limit
        if 4 * np.count_nonzero(kept) > kept.size:
            return None
        starts = np.append(0, np.cumsum(kept.sum(axis=1)))
        network = self._network._replace(values=self._costs.values[kept], starts=starts)
        return network, np.ascontiguousarray(np.nonzero(kept)[1])

    def _swap(self, paths: _Paths, row: int, column: int) -> Swap | None:
        source = self._network.owners[column]
        group = paths.takers[column] if self.is_matched(row, column) else self._groups[row]
        if group == NOBODY or paths.distances[group] == np.inf:
            return None
        moves = [(group, column)]
        while group != source:
            moves.append((paths.parents[group], paths.given_up[group]))
            group = paths.parents[group]
        entering, leaving = [], []
        # Each group takes a column, and sits where it gives one up. The first of `moves` closes the cycle.
        for (group, taken), (_, lost) in zip(moves, [*moves[1:], moves[0]], strict=True):
            if group == self._spare:
                continue
            seat = self._sitters[lost] if lost != NOBODY else self._idle[self._groups[self._idle] == group][0]
            entering += [(seat, taken)] * bool(taken != NOBODY)
            leaving += [(seat, lost)] * bool(lost != NOBODY)
        if self.is_matched(row, column):  # Begin with the row that loses the pair.
            entering, leaving = entering[::-1], leaving[::-1]
        pairs = np.array(entering + leaving, np.int64)
        paid = np.nan_to_num(costs_at(self._costs, *pairs.T), posinf=0)
        paid[len(entering) :] *= -1
        change = total(paid)
        loss = abs(change) if np.isfinite(costs_at(self._costs, row, column)) else change
        return Swap(0.0 if abs(loss) <= self._toll else loss, pairs[: len(entering)], pairs[len(entering) :])


@kernel
def _shortest_paths(
    network: _Network, heads: Ints | None, source: int, toll: float
) -> tuple[Floats, Ints, Ints, Ints, Floats]:
    """Dijkstra's algorithm. `heads` has the column of each value, or is None for a full matrix.

    The queue is the least distance of each block of groups, so that lowering a distance is one write.
    """
    owners, column_duals, spare = network.owners, network.column_duals, len(network.seats)
    distances, waiting = np.full(spare + 1, np.inf), np.full(spare + 1, np.inf)
    parents, given_up = np.full(spare + 1, NOBODY), np.full(spare + 1, NOBODY)
    reaches, takers = np.full(len(owners), np.inf), np.full(len(owners), NOBODY)
    shift = int(np.log2(spare + 1)) // 2
    least = np.full((spare >> shift) + 1, np.inf)
    nearer = np.zeros(8 * (len(owners) // 8 + 1), np.uint8)
    any_nearer = nearer.view(np.uint64)

    def offer(group: int, distance: float, parent: int, column: int) -> None:
        if distance < distances[group]:
            distances[group] = waiting[group] = distance
            parents[group], given_up[group] = parent, column
            least[group >> shift] = min(least[group >> shift], distance)

    offer(source, 0.0, NOBODY, NOBODY)
    while True:
        block = 0
        for other in range(len(least)):
            block = other if least[other] < least[block] else block
        level = least[block]
        if level == np.inf:
            return distances, parents, given_up, takers, reaches
        group, least[block] = NOBODY, np.inf
        for other in range(block << shift, min((block + 1) << shift, spare + 1)):
            if group == NOBODY and waiting[other] == level:
                group, waiting[other] = other, np.inf
            least[block] = min(least[block], waiting[other])

        level += toll
        if group == spare:
            for other in network.vacant:
                offer(other, level, spare, NOBODY)
            for column in range(len(owners) if network.has_free_columns else 0):
                distance = level + abs(column_duals[column])
                if distance < reaches[column] and owners[column] != spare:
                    reaches[column], takers[column] = distance, spare
                    offer(owners[column], distance, spare, column)
            continue
        offer(spare, level + network.releases[group], group, NOBODY)
        first, dual = network.starts[network.seats[group]], network.row_duals[group]
        line = network.values[first : network.starts[network.seats[group] + 1]]
        # Few columns come nearer. One vectorised loop flags them, and the next skips the rest by eights.
        for place in range(len(line)):
            column = place if heads is None else heads[first + place]
            nearer[place] = level + abs(line[place] - dual - column_duals[column]) < reaches[column]
        for eight in range(len(line) // 8 + 1):
            if not any_nearer[eight]:
                continue
            for place in range(8 * eight, min(8 * eight + 8, len(line))):
                column = place if heads is None else heads[first + place]
                if nearer[place] and owners[column] != group:
                    distance = level + abs(line[place] - dual - column_duals[column])
                    reaches[column], takers[column] = distance, group
                    offer(owners[column], distance, group, column)
