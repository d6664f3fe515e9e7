"""The arrays that the dense and the sparse kernels work on."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints

Numbers = NDArray[Any]
"""Costs, duals or distances in the solver's working type: int16, int32 or float64."""

FREE = -1
"""The owner of a column that is not matched."""


class State(NamedTuple):
    """Feasible duals and a matching on tight edges, for a problem with no more rows than columns.

    A warm start on a rectangle adds zero-cost rows until it is square. They are all alike, so one
    *spare row*, with the index after the last, stands for them and owns all of their columns.
    """

    row_duals: Numbers
    column_duals: Numbers
    owners: Ints


class Tree(NamedTuple):
    """The latest search. Node 0 is its root, and the last node is the free column that it reached.

    Node k is reached from node `parents[k]` by an edge to `columns[k]`, at distance `levels[k]`, and
    holds that column's owner `rows[k]`. Every node but the last costs one row scan.
    """

    rows: Ints
    columns: Ints
    parents: Ints
    levels: Numbers

    @staticmethod
    def empty(height: int, kind: np.dtype[Any]) -> "Tree":
        rows, columns, parents = np.zeros((3, height + 2), np.int64)
        return Tree(rows, columns, parents, np.zeros(height + 2, kind))
