"""Shortest augmenting paths on adjacency lists, with a heap. A search costs only what it touches."""

from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiling import kernel
from engine.matching.state import FREE, State, Tree
from engine.work import Work

_EDGES_PER_CALL = 1 << 19
_SETTLED = -1.0


class Edges(NamedTuple):
    """Row i has the edges `starts[i]:starts[i + 1]`."""

    starts: Ints
    columns: Ints
    costs: Floats

    @property
    def rows(self) -> Ints:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


class SparseFrontier(NamedTuple):
    """The columns' distances in a search. Between searches all are inf."""

    distances: Floats
    parents: Ints
    heap: Ints
    places: Ints
    """Each queued column's index in the heap."""
    touched: Ints


class SparseGraph:
    """Adjacency lists with no more rows than columns."""

    kind: np.dtype[Any] = np.dtype(np.float64)

    def __init__(self, shape: tuple[int, int], edges: Edges) -> None:
        self.shape = shape
        self._rows = edges.rows
        height, width = shape
        self._real = edges
        self.values = edges.costs
        self._edges = Edges(  # With the spare row.
            np.append(edges.starts, edges.starts[height] + width),
            np.concatenate([edges.columns, np.arange(width)]),
            np.concatenate([edges.costs, np.zeros(width)]),
        )
        self._frontier = SparseFrontier(np.full(width, np.inf), *np.zeros((4, width), np.int64))

    def row_minima(self, column_duals: Floats, work: Work) -> Floats:
        work.check()
        minima = np.full(self.shape[0], np.inf)
        np.minimum.at(minima, self._rows, self._real.costs - column_duals[self._real.columns])
        return minima

    def column_minima(self, row_duals: Floats, work: Work) -> Floats:
        work.check()
        minima = np.full(self.shape[1], np.inf)
        np.minimum.at(minima, self._real.columns, self._real.costs - row_duals[self._rows])
        return minima

    def match_tight(self, state: State) -> None:
        _match_tight(self._edges, state)

    def augment(self, state: State, tree: Tree, roots: Ints, whole_tree: bool) -> tuple[int, int]:
        return _augment(self._edges, state, self._frontier, tree, roots)

    def headroom(self, state: State) -> Floats:
        return _headroom(self._edges, state, self._frontier)


@kernel
def _lift(frontier: SparseFrontier, column: int, place: np.int64) -> None:
    """Put a column in the heap at `place`, or nearer the top if it belongs there."""
    distances, heap, places = frontier.distances, frontier.heap, frontier.places
    while place:
        above = (place - 1) >> 1
        if distances[heap[above]] <= distances[column]:
            break
        heap[place], places[heap[above]] = heap[above], place
        place = above
    heap[place], places[column] = column, place


@kernel
def _pop(frontier: SparseFrontier, size: np.int64) -> int:
    """Take the nearest column from a heap of `size`."""
    distances, heap, places = frontier.distances, frontier.heap, frontier.places
    nearest, column = heap[0], heap[size - 1]
    place, below = 0, 1
    while below < size - 1:
        if below + 2 < size and distances[heap[below + 1]] < distances[heap[below]]:
            below += 1
        if distances[column] <= distances[heap[below]]:
            break
        heap[place], places[heap[below]] = heap[below], place
        place, below = below, 2 * below + 1
    heap[place], places[column] = column, place
    return int(nearest)


@kernel
def _match_tight(edges: Edges, state: State) -> None:
    """Give each row, in turn, the first free column that it has a tight edge to."""
    row_duals, column_duals, owners = state
    for row in range(len(row_duals) - 1):
        for edge in range(edges.starts[row], edges.starts[row + 1]):
            column = edges.columns[edge]
            if owners[column] == FREE and edges.costs[edge] - column_duals[column] == row_duals[row]:
                owners[column] = row
                break


@kernel
def _search(edges: Edges, state: State, frontier: SparseFrontier, tree: Tree, root: int) -> tuple[int, int]:
    """Grow the tree to a free column. Returns its node, or −1 if there is none, and the edges read.

    Free columns stay out of the heap: only the nearest matters, and nothing as far need be queued.
    """
    row_duals, column_duals, owners = state
    distances, spare = frontier.distances, len(row_duals) - 1
    last = queued = touched = read = np.int64(0)
    row, level, goal, goal_level, spare_seen = root, 0.0, FREE, np.inf, False
    tree.rows[0], tree.levels[0] = root, level
    while row != FREE:
        spare_seen |= row == spare
        offset = level - row_duals[row]
        read += edges.starts[row + 1] - edges.starts[row]
        for edge in range(edges.starts[row], edges.starts[row + 1]):
            column = edges.columns[edge]
            distance = max(edges.costs[edge] - column_duals[column] + offset, level)
            if distance >= min(goal_level, distances[column]) or (spare_seen and owners[column] == spare):
                continue
            frontier.parents[column] = last
            if owners[column] == FREE:
                goal, goal_level = column, distance
                continue
            if distances[column] == np.inf:
                frontier.touched[touched], frontier.places[column] = column, queued
                touched += 1
                queued += 1
            distances[column] = distance
            _lift(frontier, column, frontier.places[column])

        column, level = goal, goal_level
        while queued and distances[frontier.heap[0]] < goal_level:
            nearest = _pop(frontier, queued)
            queued -= 1
            if not (spare_seen and owners[nearest] == spare):
                column, level = nearest, distances[nearest]
                distances[nearest] = _SETTLED
                break
        if column == FREE:
            last = np.int64(-1)
            break
        last += 1
        row = owners[column]
        tree.rows[last], tree.columns[last], tree.levels[last] = row, column, level
        tree.parents[last] = frontier.parents[column]
    for place in range(touched):
        distances[frontier.touched[place]] = np.inf
    return int(last), int(read)


@kernel
def _augment(
    edges: Edges, state: State, frontier: SparseFrontier, tree: Tree, roots: Ints
) -> tuple[int, int]:
    """Match the first few roots. Returns how many, or −1 if one has no path, and the scans."""
    row_duals, column_duals, owners = state
    spare = len(row_duals) - 1
    scans = spent = 0
    for done in range(len(roots)):
        if spent >= _EDGES_PER_CALL:
            return done, scans
        last, read = _search(edges, state, frontier, tree, roots[done])
        if last < 0:
            return -1, scans
        scans += last
        spent += read
        for node in range(last):
            row, rise = tree.rows[node], tree.levels[last] - tree.levels[node]
            row_duals[row] += rise
            if row == spare:
                for column in range(len(owners)):
                    column_duals[column] -= rise if owners[column] == spare else 0.0
            elif node:
                column_duals[tree.columns[node]] -= rise
        node = last
        while node:
            owners[tree.columns[node]] = tree.rows[tree.parents[node]]
            node = tree.parents[node]
    return len(roots), scans


@kernel
def _headroom(edges: Edges, state: State, frontier: SparseFrontier) -> Floats:
    """How far each matched column's dual can rise while its row's falls, staying optimal and ≤ 0."""
    row_duals, column_duals, owners = state
    distances, rises = frontier.distances, np.zeros(len(owners))
    queued = np.int64(0)
    for column in range(len(owners)):
        distances[column] = _SETTLED
        if owners[column] != FREE:
            distances[column] = abs(column_duals[column])
            _lift(frontier, column, queued)
            queued += 1
    while queued:
        nearest = _pop(frontier, queued)
        queued -= 1
        row, level = owners[nearest], distances[nearest]
        rises[nearest], distances[nearest] = level, _SETTLED
        for edge in range(edges.starts[row], edges.starts[row + 1]):
            column = edges.columns[edge]
            distance = max(edges.costs[edge] - column_duals[column] + (level - row_duals[row]), level)
            if distance < distances[column]:
                distances[column] = distance
                _lift(frontier, column, frontier.places[column])
    distances[:] = np.inf
    return rises
