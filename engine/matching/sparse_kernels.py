"""The loops of the shortest augmenting path method on adjacency lists, with no more rows than columns.

They run as they stand on small problems, and through `engine.compiling.compiled` on others. A search uses
a binary heap, and costs only what it touches.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.matching.state import FREE, State, Tree, finish_search

EDGES_PER_CALL = 1 << 19
_SETTLED = -1.0


class Edges(NamedTuple):
    """Row i has the edges `starts[i]:starts[i + 1]`. The last row is the dummy row, of zero costs."""

    starts: Ints
    columns: Ints
    costs: Floats


class Frontier(NamedTuple):
    """Scratch arrays for one search, with an entry for each column."""

    distances: Floats
    """From the root. Between searches all are inf."""
    parents: Ints
    heap: Ints
    positions: Ints
    """Each queued column's index in the heap."""
    touched: Ints
    """The columns whose distances must be reset."""


def sift_up(frontier: Frontier, column: int, position: np.int64) -> None:
    """Put a column in the heap at `position`, or nearer the top if it belongs there."""
    distances, heap, positions = frontier.distances, frontier.heap, frontier.positions
    while position:
        above = (position - 1) >> 1
        if distances[heap[above]] <= distances[column]:
            break
        heap[position], positions[heap[above]] = heap[above], position
        position = above
    heap[position], positions[column] = column, position


def pop_nearest(frontier: Frontier, size: np.int64) -> int:
    """Remove and return the nearest column of a heap of `size`."""
    distances, heap, positions = frontier.distances, frontier.heap, frontier.positions
    nearest, column = heap[0], heap[size - 1]
    position, below = 0, 1
    while below < size - 1:
        if below + 2 < size and distances[heap[below + 1]] < distances[heap[below]]:
            below += 1
        if distances[column] <= distances[heap[below]]:
            break
        heap[position], positions[heap[below]] = heap[below], position
        position, below = below, 2 * below + 1
    heap[position], positions[column] = column, position
    return int(nearest)


def match_greedily(edges: Edges, state: State) -> None:
    """Give each row, in turn, the first free column whose edge is tight. The rows' duals must be set."""
    row_duals, column_duals, row_of = state
    for row in range(len(row_duals) - 1):
        for edge in range(edges.starts[row], edges.starts[row + 1]):
            column = edges.columns[edge]
            if row_of[column] == FREE and edges.costs[edge] - column_duals[column] == row_duals[row]:
                row_of[column] = row
                break


def search(edges: Edges, state: State, frontier: Frontier, tree: Tree, root: int) -> tuple[int, int]:
    """Grow the tree to a free column. Return its node, or −1 if there is none, and the edges read.

    Free columns stay out of the heap: only the nearest matters, and nothing as far need be queued.
    """
    row_duals, column_duals, row_of = state
    distances, dummy = frontier.distances, len(row_duals) - 1
    last = queued = touched = read = np.int64(0)
    row, reached, goal, goal_distance, dummy_seen = root, 0.0, FREE, np.inf, False
    tree.rows[0], tree.distances[0] = root, reached
    while row != FREE:
        dummy_seen |= row == dummy
        offset = reached - row_duals[row]
        read += edges.starts[row + 1] - edges.starts[row]
        for edge in range(edges.starts[row], edges.starts[row + 1]):
            column = edges.columns[edge]
            distance = max(edges.costs[edge] - column_duals[column] + offset, reached)
            if distance >= min(goal_distance, distances[column]) or (dummy_seen and row_of[column] == dummy):
                continue
            frontier.parents[column] = last
            if row_of[column] == FREE:
                goal, goal_distance = column, distance
                continue
            if distances[column] == np.inf:
                frontier.touched[touched], frontier.positions[column] = column, queued
                touched += 1
                queued += 1
            distances[column] = distance
            sift_up(frontier, column, frontier.positions[column])

        column, reached = goal, goal_distance
        while queued and distances[frontier.heap[0]] < goal_distance:
            nearest = pop_nearest(frontier, queued)
            queued -= 1
            if not (dummy_seen and row_of[nearest] == dummy):
                column, reached = nearest, distances[nearest]
                distances[nearest] = _SETTLED
                break
        if column == FREE:
            last = np.int64(-1)
            break
        last += 1
        row = row_of[column]
        tree.rows[last], tree.columns[last], tree.distances[last] = row, column, reached
        tree.parents[last] = frontier.parents[column]
    for position in range(touched):
        distances[frontier.touched[position]] = np.inf
    return int(last), int(read)


def augment(
    edges: Edges, state: State, frontier: Frontier, tree: Tree, roots: Ints, budget: int
) -> tuple[int, int]:
    """Match free rows for up to about `budget` scans. Return how many, or −1 for no path, and the scans."""
    scans = spent = 0
    for done in range(len(roots)):
        if spent >= EDGES_PER_CALL or scans >= budget:
            return done, scans
        last, read = search(edges, state, frontier, tree, roots[done])
        if last < 0:
            return -1, scans
        scans += last
        spent += read
        finish_search(state, tree, last)
    return len(roots), scans


def greatest_increases(edges: Edges, state: State, frontier: Frontier) -> Floats:
    """Return how far each matched column's dual can rise while its row's falls, staying optimal and ≤ 0."""
    row_duals, column_duals, row_of = state
    distances, increases = frontier.distances, np.zeros(len(row_of))
    queued = np.int64(0)
    for column in range(len(row_of)):
        distances[column] = _SETTLED
        if row_of[column] != FREE:
            distances[column] = abs(column_duals[column])
            sift_up(frontier, column, queued)
            queued += 1
    while queued:
        nearest = pop_nearest(frontier, queued)
        queued -= 1
        row, reached = row_of[nearest], distances[nearest]
        increases[nearest], distances[nearest] = reached, _SETTLED
        for edge in range(edges.starts[row], edges.starts[row + 1]):
            column = edges.columns[edge]
            distance = max(edges.costs[edge] - column_duals[column] + (reached - row_duals[row]), reached)
            if distance < distances[column]:
                distances[column] = distance
                sift_up(frontier, column, frontier.positions[column])
    distances[:] = np.inf
    return increases
