"""Dense and sparse costs behind one interface, which hands the solver's work to the right kernels.

Both have no more rows than columns. The duals are u for the rows and v for the columns.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiling import compiled
from engine.matching import dense_kernels, sparse_kernels
from engine.matching.state import Numbers, State, Tree
from engine.work import Work

_ENTRIES_PER_CALL = 1 << 24
_ENTRIES_PER_BLOCK = 1 << 21


def row_blocks(shape: tuple[int, ...], work: Work) -> Iterator[slice]:
    """Yield the rows in blocks, and check for cancellation between them."""
    height, width = shape
    size = _ENTRIES_PER_BLOCK // width + 1
    for top in range(0, height, size):
        work.check()
        yield slice(top, min(top + size, height))


def read_only(values: Numbers) -> Numbers:
    """Return a read-only view. Kernels get only those, or numba would compile them twice."""
    view = values.view()
    view.flags.writeable = False
    return view


class DenseGraph:
    """A matrix, in which inf is a forbidden pair."""

    def __init__(self, costs: Numbers, is_compiled: bool) -> None:
        self.values = read_only(costs)
        self.shape: tuple[int, int] = costs.shape
        self.dtype: np.dtype[Any] = costs.dtype
        self._kernels = compiled(dense_kernels) if is_compiled else dense_kernels
        self._infinity = np.inf if self.dtype.kind == "f" else np.iinfo(self.dtype).max
        distances, unsigned = np.empty(self.shape[1], self.dtype), f"u{self.dtype.itemsize}"
        self._frontier = dense_kernels.Frontier(
            distances,
            distances.view(unsigned),
            np.empty_like(distances, unsigned),
            read_only(np.zeros_like(distances)),
            np.full(1, self._infinity, self.dtype),
        )

    def row_minima(self, column_duals: Numbers, work: Work) -> Numbers:
        """Return each row's least c_ij − v_j."""
        minima = np.empty(self.shape[0], self.dtype)
        for block in row_blocks(self.shape, work):
            self._kernels.row_minima(self.values[block], column_duals, minima[block])
        return minima

    def column_minima(self, row_duals: Numbers, work: Work) -> Numbers:
        """Return each column's least c_ij − u_i."""
        minima = np.full(self.shape[1], self._infinity, self.dtype)
        for block in row_blocks(self.shape, work):
            self._kernels.column_minima(self.values[block], row_duals[block], minima)
        return minima

    def match_greedily(self, state: State, work: Work) -> None:
        """Set each row's dual to its least c_ij − v_j, and match rows to free columns on tight edges."""
        ranks = self._frontier.ranks
        ranks[:] = np.arange(len(ranks))
        for block in row_blocks(self.shape, work):
            self._kernels.match_greedily(self.values, state, ranks, block.start, block.stop)

    def augment(
        self, state: State, tree: Tree, roots: Ints, whole_tree: bool = False, max_scans: float = np.inf
    ) -> tuple[int, int]:
        """Match the first few free rows. Return how many, or −1 if one cannot be matched, and the scans."""
        budget = int(min(max_scans, _ENTRIES_PER_CALL // self.shape[1] + 1))
        done, scans = self._kernels.augment(
            self.values, state, self._frontier, tree, roots, budget, whole_tree
        )
        return done, scans

    def greatest_increases(self, state: State) -> Numbers:
        """Return how far each column's dual is below the greatest optimal one that is ≤ 0."""
        increases = np.zeros(self.shape[1], self.dtype)
        self._kernels.greatest_increases(self.values, state, self._frontier, increases)
        return increases


class SparseGraph:
    """Adjacency lists, as in `Costs`. Its methods do what those of `DenseGraph` do."""

    dtype: np.dtype[Any] = np.dtype(np.float64)

    def __init__(self, width: int, starts: Ints, columns: Ints, costs: Floats, is_compiled: bool) -> None:
        self.shape, self.values = (len(starts) - 1, width), read_only(costs)
        self._rows, self._columns = np.repeat(np.arange(self.shape[0]), np.diff(starts)), columns
        self._kernels = compiled(sparse_kernels) if is_compiled else sparse_kernels
        self._edges = sparse_kernels.Edges(
            np.append(starts, starts[-1] + width),
            np.concatenate([columns, np.arange(width)]),
            np.concatenate([costs, np.zeros(width)]),
        )
        self._frontier = sparse_kernels.Frontier(np.full(width, np.inf), *np.zeros((4, width), np.int64))

    def row_minima(self, column_duals: Floats, work: Work) -> Floats:
        work.check()
        minima = np.full(self.shape[0], np.inf)
        np.minimum.at(minima, self._rows, self.values - column_duals[self._columns])
        return minima

    def column_minima(self, row_duals: Floats, work: Work) -> Floats:
        work.check()
        minima = np.full(self.shape[1], np.inf)
        np.minimum.at(minima, self._columns, self.values - row_duals[self._rows])
        return minima

    def match_greedily(self, state: State, work: Work) -> None:
        state.row_duals[:-1] = self.row_minima(state.column_duals, work)
        self._kernels.match_greedily(self._edges, state)

    def augment(
        self, state: State, tree: Tree, roots: Ints, whole_tree: bool = False, max_scans: float = np.inf
    ) -> tuple[int, int]:
        budget = int(min(max_scans, sparse_kernels.EDGES_PER_CALL))
        done, scans = self._kernels.augment(self._edges, state, self._frontier, tree, roots, budget)
        return done, scans

    def greatest_increases(self, state: State) -> Floats:
        return np.asarray(self._kernels.greatest_increases(self._edges, state, self._frontier))


CostGraph = DenseGraph | SparseGraph
