"""Shortest augmenting paths on a full matrix.

A row scan is two branch-free loops, which LLVM vectorises. They keep no predecessors: the path is
found afterwards, with one more look at each scanned row. The kernels are generic, so that whole
costs of a modest range run in 16 or 32 bits, with more lanes and less memory traffic.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from engine.arrays import Ints
from engine.compiling import kernel, kernel_with
from engine.matching.state import FREE, Numbers, State, Tree
from engine.work import Work

_ENTRIES_PER_CALL = 1 << 24
_ENTRIES_PER_BLOCK = 1 << 21
_SETTLED = -1


class DenseFrontier(NamedTuple):
    """The columns' distances in a search."""

    distances: Numbers
    """A settled column has −1, which no scan can lower."""
    keys: Numbers
    """The same memory as unsigned integers, which order as the distances do but put −1 last."""
    ranks: Numbers
    """The order among equal distances: free columns first, then by index."""
    spare_costs: Numbers
    unreached: Numbers
    """One entry: the distance of a column that no scanned row has an edge to."""


def row_blocks(shape: tuple[int, int], work: Work) -> Iterator[slice]:
    """The rows in blocks that a kernel finishes before Cancel is missed."""
    height, width = shape
    size = _ENTRIES_PER_BLOCK // width + 1
    for top in range(0, height, size):
        work.check()
        yield slice(top, top + size)


class DenseGraph:
    """A matrix with no more rows than columns, where inf is a forbidden pair."""

    def __init__(self, costs: Numbers) -> None:
        self.costs = costs.view()
        self.costs.flags.writeable = False  # Or numba would compile again for a caller's read-only array.
        self.shape: tuple[int, int] = costs.shape
        self.kind: np.dtype[Any] = costs.dtype
        width = self.shape[1]
        distances, unsigned = np.empty(width, self.kind), f"u{self.kind.itemsize}"
        self._far = np.inf if self.kind == np.float64 else np.iinfo(self.kind).max
        spare_costs = np.zeros(width, self.kind)
        spare_costs.flags.writeable = False
        self._frontier = DenseFrontier(
            distances,
            distances.view(unsigned),
            np.empty(width, unsigned),
            spare_costs,
            np.full(1, self._far, self.kind),
        )
        self._scans_per_call = _ENTRIES_PER_CALL // width + 1

    def row_minima(self, column_duals: Numbers, work: Work) -> Numbers:
        minima = np.empty(self.shape[0], self.kind)
        for block in row_blocks(self.shape, work):
            _row_minima(self.costs[block], column_duals, minima[block])
        return minima

    def column_minima(self, row_duals: Numbers, work: Work) -> Numbers:
        minima = np.full(self.shape[1], self._far, self.kind)
        for block in row_blocks(self.shape, work):
            _column_minima(self.costs[block], row_duals[block], minima)
        return minima

    def match_tight(self, state: State) -> None:
        _match_tight(self.costs, state, self._frontier)

    def augment(self, state: State, tree: Tree, roots: Ints, whole_tree: bool) -> tuple[int, int]:
        return _augment(self.costs, state, self._frontier, tree, roots, self._scans_per_call, whole_tree)

    def headroom(self, state: State) -> Numbers:
        return _headroom(self.costs, state, self._frontier)


def _type_bits(_: Any, number: Any) -> Any:
    """A number's bits as an unsigned integer. LLVM vectorises a minimum of these, but not of doubles."""
    unsigned = types.Integer.from_bitwidth(number.bitwidth, signed=False)

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(unsigned))

    return unsigned(number), emit


_bits: Any = intrinsic(_type_bits)


@kernel_with(fastmath={"nnan", "nsz"})
def _row_minima(costs: Numbers, column_duals: Numbers, minima: Numbers) -> None:
    number, (height, width) = minima.dtype.type, costs.shape
    for row in range(height):
        least = number(costs[row, 0] - column_duals[0])
        for column in range(width):
            least = min(least, number(costs[row, column] - column_duals[column]))
        minima[row] = least


@kernel
def _column_minima(costs: Numbers, row_duals: Numbers, minima: Numbers) -> None:
    number = minima.dtype.type
    for row in range(len(costs)):
        dual = row_duals[row]
        for column in range(len(minima)):
            minima[column] = min(minima[column], number(costs[row, column] - dual))


@kernel_with(inline="always")
def _rank_columns(owners: Ints, ranks: Numbers) -> None:
    for column in range(len(owners)):
        ranks[column] = column if owners[column] == FREE else column + len(owners)


@kernel
def _scan(line: Numbers, column_duals: Numbers, offset: Any, level: Any, frontier: DenseFrontier) -> int:
    """Relax a row's edges and return the nearest column that is not settled.

    No distance falls below `level`, the row's own, whatever rounding does to a slack.
    """
    distances, keys, ranks = frontier.distances, frontier.keys, frontier.ranks
    number, key, width = distances.dtype.type, keys.dtype.type, len(distances)
    least = key(-1)
    for column in range(width):
        through_row = number(line[column] - column_duals[column] + offset)
        through_row = through_row if through_row > level else level
        distance = through_row if through_row < distances[column] else distances[column]
        distances[column] = distance
        least = min(least, _bits(distance))
    rank = key(-1)
    for column in range(width):
        rank = min(rank, key(ranks[column] | key(-(keys[column] != least))))
    return int(np.int64(rank) - (width if rank >= width else 0))


@kernel
def _match_tight(costs: Numbers, state: State, frontier: DenseFrontier) -> None:
    """Give each row, in turn, the first free column that it has a tight edge to."""
    row_duals, column_duals, owners = state
    ranks = frontier.ranks
    number, key, width = row_duals.dtype.type, ranks.dtype.type, len(owners)
    _rank_columns(owners, ranks)
    for row in range(len(costs)):
        dual, rank = row_duals[row], key(-1)
        for column in range(width):
            slack = number(costs[row, column] - column_duals[column]) != dual
            rank = min(rank, key(ranks[column] | key(-slack)))
        if rank < width:
            owners[rank] = row
            ranks[rank] += width


@kernel
def _parent(costs: Numbers, state: State, tree: Tree, node: int) -> int:
    """The latest node whose scan gave this one its distance. It repeats that scan's arithmetic."""
    number, column = tree.levels.dtype.type, tree.columns[node]
    for parent in range(node - 1, 0, -1):
        row = tree.rows[parent]
        cost = costs[row, column] if row < len(costs) else number(0)
        offset = number(tree.levels[parent] - state.row_duals[row])
        if number(cost - state.column_duals[column] + offset) <= tree.levels[node]:
            return parent
    return 0


@kernel
def _augment(
    costs: Numbers,
    state: State,
    frontier: DenseFrontier,
    tree: Tree,
    roots: Ints,
    budget: int,
    whole_tree: bool,
) -> tuple[int, int]:
    """Match the roots in turn, until about `budget` scans are spent. Returns how many, and the scans.

    The count is −1 if a root has no augmenting path. `whole_tree` also finds the parents off the path.
    """
    row_duals, column_duals, owners = state
    distances, number, spare = frontier.distances, frontier.distances.dtype.type, len(costs)
    unreached = frontier.unreached[0]
    _rank_columns(owners, frontier.ranks)
    scans = 0
    for done in range(len(roots)):
        if scans >= budget:
            return done, scans
        distances[:] = unreached
        last, row, level = 0, roots[done], number(0)
        tree.rows[0], tree.levels[0] = row, level
        while row != FREE:
            offset = number(level - row_duals[row])
            if row == spare:
                for column in range(len(owners)):
                    distances[column] = _SETTLED if owners[column] == spare else distances[column]
                column = _scan(frontier.spare_costs, column_duals, offset, level, frontier)
            else:
                column = _scan(costs[row], column_duals, offset, level, frontier)
            row, level = owners[column], distances[column]
            if level == unreached:
                return -1, scans
            distances[column] = _SETTLED
            last += 1
            tree.rows[last], tree.columns[last], tree.levels[last] = row, column, level
        scans += last
        frontier.ranks[tree.columns[last]] = tree.columns[last] + len(owners)

        node = last
        while node:
            parent = tree.parents[node] = _parent(costs, state, tree, node)
            node = node - 1 if whole_tree else parent
        for node in range(last):
            row, rise = tree.rows[node], level - tree.levels[node]
            row_duals[row] += rise
            if row == spare:
                for column in range(len(owners)):
                    column_duals[column] -= rise if owners[column] == spare else 0
            elif node:
                column_duals[tree.columns[node]] -= rise
        node = last
        while node:
            owners[tree.columns[node]] = tree.rows[tree.parents[node]]
            node = tree.parents[node]
    return len(roots), scans


@kernel
def _headroom(costs: Numbers, state: State, frontier: DenseFrontier) -> Numbers:
    """How far each matched column's dual can rise while its row's falls, staying optimal and ≤ 0."""
    row_duals, column_duals, owners = state
    distances, number = frontier.distances, frontier.distances.dtype.type
    rises = np.zeros_like(distances)
    nearest = 0
    for column in range(len(owners)):
        frontier.ranks[column] = column
        distances[column] = _SETTLED if owners[column] == FREE else abs(column_duals[column])
        if frontier.keys[column] < frontier.keys[nearest]:
            nearest = column
    for _ in range(len(costs)):
        row, level = owners[nearest], distances[nearest]
        rises[nearest], distances[nearest] = level, _SETTLED
        nearest = _scan(costs[row], column_duals, number(level - row_duals[row]), level, frontier)
    return rises
