"""The arrays that the dense and the sparse kernels work on, and the end of a search, which both share."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints

Numbers = NDArray[Any]
"""Costs, duals or distances in the solver's working type: int16, int32 or float64."""

FREE = -1
"""The row of a column that is not matched."""


class State(NamedTuple):
    """Feasible duals and a matching on tight edges, for a problem with no more rows than columns.

    A warm start on a rectangle adds zero-cost rows until it is square. They are all alike, so one
    *dummy row*, with the index after the last, stands for them and is matched to all of their columns.
    """

    row_duals: Numbers
    """The last is the dummy row's."""
    column_duals: Numbers
    row_of: Ints
    """The row that each column is matched to, or `FREE`."""

    def free_rows(self) -> Ints:
        """Return the rows that are not matched yet."""
        free = np.ones(len(self.row_duals), bool)
        free[self.row_of] = False
        return np.flatnonzero(free[:-1])


class Tree(NamedTuple):
    """The shortest-path tree of one search. Node 0 is its root, and the last node is a free column.

    Node k is reached from node `parents[k]` by an edge to `columns[k]`, at `distances[k]` from the root,
    and `rows[k]` is matched to that column. Every node but the last costs one row scan.
    """

    rows: Ints
    columns: Ints
    parents: Ints
    distances: Numbers

    @staticmethod
    def empty(height: int, dtype: np.dtype[Any]) -> "Tree":
        rows, columns, parents = np.zeros((3, height + 2), np.int64)
        return Tree(rows, columns, parents, np.zeros(height + 2, dtype))


def finish_search(state: State, tree: Tree, last: int) -> None:
    """Update the duals so that the path to the tree's node `last` is tight, and augment along it."""
    row_duals, column_duals, row_of = state
    dummy = len(row_duals) - 1
    for node in range(last):
        row, increase = tree.rows[node], tree.distances[last] - tree.distances[node]
        row_duals[row] += increase
        if row == dummy:
            for column in range(len(row_of)):
                column_duals[column] -= increase if row_of[column] == dummy else 0
        elif node:
            column_duals[tree.columns[node]] -= increase
    node = last
    while node:
        row_of[tree.columns[node]] = tree.rows[tree.parents[node]]
        node = tree.parents[node]
