"""The loops of the shortest augmenting path method on a full matrix, with no more rows than columns.

They run as they stand on small problems, and through `engine.compiling.compiled` on others. A row scan is
two branch-free loops, which LLVM vectorises. It keeps no predecessors: the path is found afterwards, with
one more look at each scanned row. Whole costs of a modest range run in 16 or 32 bits, which is faster.
"""

from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.matching.state import FREE, Numbers, State, Tree, finish_search

INFINITY_BITS = 0x7FF << 52
MAGNITUDE_BITS = (1 << 63) - 1
_SETTLED = -1


class Frontier(NamedTuple):
    """Scratch arrays for one search, with an entry for each column."""

    distances: Numbers
    """From the root. A settled column has −1, which no scan can lower."""
    keys: Numbers
    """The same memory as unsigned integers, which order as the distances do but put −1 last."""
    ranks: Numbers
    """The order among equal distances: a free column's index, or a matched one's plus the width."""
    dummy_costs: Numbers
    unreached: Numbers
    """One entry: the distance of a column that no scanned row has an edge to."""


def ordered_bits(bits: Any) -> Any:
    """Map a double's bits to an integer that orders as the double does, or map that back.

    LLVM vectorises a minimum of integers, but not of doubles.
    """
    return bits ^ ((bits >> 63) & MAGNITUDE_BITS)


def value_range(values: Floats) -> tuple[int, int, int, int, int]:
    """Return the least value, the greatest but inf, the least magnitude but 0, the greatest magnitude,
    and whether any value is fractional.

    The first four are given as `ordered_bits`.
    """
    patterns = values.view(np.int64)
    low, high, smallest, largest, fractional = INFINITY_BITS, ~INFINITY_BITS, INFINITY_BITS, 0, 0
    for index in range(len(values)):
        pattern = patterns[index]
        ordered, magnitude = ordered_bits(pattern), pattern & MAGNITUDE_BITS
        low = min(low, ordered)
        high = max(high, ordered if pattern != INFINITY_BITS else ~INFINITY_BITS)
        smallest = min(smallest, magnitude if magnitude else INFINITY_BITS)
        largest = max(largest, magnitude)
        fractional |= values[index] != np.floor(values[index])
    return low, high, smallest, largest, fractional


def to_integers(values: Numbers, low: float, high: float, scale: float, integers: Numbers) -> None:
    """Fill `integers` with the values, capped at `high`, less `low`, times `scale` and rounded down."""
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            value = values[row, column]
            integers[row, column] = np.int32(((value if value < high else high) - low) * scale)


def row_minimum(costs: Numbers, column_duals: Numbers) -> Any:
    """Return the least c_j − v_j of one row's costs."""
    number = column_duals.dtype.type
    least = number(costs[0] - column_duals[0])
    if isinstance(least, float):
        bits = np.int64(INFINITY_BITS)
        for column in range(len(costs)):
            bits = min(bits, ordered_bits(np.float64(costs[column] - column_duals[column]).view(np.int64)))
        return np.int64(ordered_bits(bits)).view(np.float64)
    for column in range(len(costs)):
        least = min(least, number(costs[column] - column_duals[column]))
    return least


def row_minima(costs: Numbers, column_duals: Numbers, minima: Numbers) -> None:
    """Fill `minima` with each row's least c_ij − v_j."""
    for row in range(len(costs)):
        minima[row] = row_minimum(costs[row], column_duals)


def column_minima(costs: Numbers, row_duals: Numbers, minima: Numbers) -> None:
    """Lower each of `minima` to its column's least c_ij − u_i."""
    number = minima.dtype.type
    for row in range(len(costs)):
        dual = row_duals[row]
        for column in range(len(minima)):
            minima[column] = min(minima[column], number(costs[row, column] - dual))


def match_greedily(costs: Numbers, state: State, ranks: Numbers, first: int, end: int) -> None:
    """Give each of some rows its greatest feasible dual, and the first free column that is then tight.

    `ranks` is as in `Frontier`, and is kept up to date.
    """
    row_duals, column_duals, row_of = state
    number, key, width = row_duals.dtype.type, ranks.dtype.type, len(row_of)
    last_key = key(~key(0))
    for row in range(first, end):
        dual = row_duals[row] = row_minimum(costs[row], column_duals)
        rank = last_key
        for column in range(width):
            is_slack = number(costs[row, column] - column_duals[column]) != dual
            rank = min(rank, key(ranks[column] | (last_key if is_slack else key(0))))
        if rank < width and dual < np.inf:
            row_of[rank] = row
            ranks[rank] += width


def as_key(distance: Any, keys: Numbers) -> Any:
    """Return a distance's bits, as an unsigned integer of the type of `keys`."""
    if isinstance(distance, float):
        return np.float64(distance).view(np.uint64)
    return keys.dtype.type(distance)


def scan_row(costs: Numbers, column_duals: Numbers, offset: Any, floor: Any, frontier: Frontier) -> int:
    """Relax one row's edges, and return the nearest column that is not settled.

    `floor` is the row's own distance, below which none falls, whatever rounding does to a slack.
    `offset` is that less the row's dual.
    """
    distances, keys, ranks = frontier.distances, frontier.keys, frontier.ranks
    number, key, width = distances.dtype.type, keys.dtype.type, len(distances)
    least = rank = last_key = key(~key(0))
    for column in range(width):
        through_row = number(costs[column] - column_duals[column] + offset)
        through_row = through_row if through_row > floor else floor
        distance = through_row if through_row < distances[column] else distances[column]
        distances[column] = distance
        least = min(least, as_key(distance, keys))
    for column in range(width):
        rank = min(rank, key(ranks[column] | (last_key if keys[column] != least else key(0))))
    return int(np.int64(rank) - (width if rank >= width else 0))


def find_parent(costs: Numbers, state: State, tree: Tree, node: int) -> int:
    """Return the latest node whose scan gave this one its distance, by repeating that scan's arithmetic."""
    number, column = tree.distances.dtype.type, tree.columns[node]
    for parent in range(node - 1, 0, -1):
        row = tree.rows[parent]
        cost = costs[row, column] if row < len(costs) else number(0)
        offset = number(tree.distances[parent] - state.row_duals[row])
        if number(cost - state.column_duals[column] + offset) <= tree.distances[node]:
            return parent
    return 0


def augment(
    costs: Numbers, state: State, frontier: Frontier, tree: Tree, roots: Ints, budget: int, whole_tree: bool
) -> tuple[int, int]:
    """Match free rows in turn, until about `budget` scans are spent. Return how many, and the scans.

    The count is −1 if a root has no augmenting path. `whole_tree` also finds the parents off the path.
    """
    row_duals, column_duals, row_of = state
    distances, number, dummy, width = frontier.distances, row_duals.dtype.type, len(costs), len(row_of)
    unreached = frontier.unreached[0]
    for column in range(width):
        frontier.ranks[column] = column if row_of[column] == FREE else column + width
    scans = 0
    for done in range(len(roots)):
        if scans >= budget:
            return done, scans
        distances[:] = unreached
        last, row, distance = 0, roots[done], number(0)
        tree.rows[0], tree.distances[0] = row, distance
        while row != FREE:
            offset = number(distance - row_duals[row])
            if row == dummy:
                for column in range(width):
                    distances[column] = _SETTLED if row_of[column] == dummy else distances[column]
                column = scan_row(frontier.dummy_costs, column_duals, offset, distance, frontier)
            else:
                column = scan_row(costs[row], column_duals, offset, distance, frontier)
            row, distance = row_of[column], distances[column]
            if distance == unreached:
                return -1, scans
            distances[column] = _SETTLED
            last += 1
            tree.rows[last], tree.columns[last], tree.distances[last] = row, column, distance
        scans += last
        frontier.ranks[tree.columns[last]] = tree.columns[last] + width

        node = last
        while node:
            parent = tree.parents[node] = find_parent(costs, state, tree, node)
            node = node - 1 if whole_tree else parent
        finish_search(state, tree, last)
    return len(roots), scans


def greatest_increases(costs: Numbers, state: State, frontier: Frontier, increases: Numbers) -> None:
    """Fill in how far each matched column's dual can rise while its row's falls, staying optimal and ≤ 0."""
    row_duals, column_duals, row_of = state
    distances, number = frontier.distances, frontier.distances.dtype.type
    nearest = 0
    for column in range(len(row_of)):
        frontier.ranks[column] = column
        distances[column] = _SETTLED if row_of[column] == FREE else abs(column_duals[column])
        if frontier.keys[column] < frontier.keys[nearest]:
            nearest = column
    for _ in range(len(costs)):
        row, distance = row_of[nearest], distances[nearest]
        increases[nearest], distances[nearest] = distance, _SETTLED
        nearest = scan_row(costs[row], column_duals, number(distance - row_duals[row]), distance, frontier)
