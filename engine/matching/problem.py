"""An instance in the one form that the solver knows: minimise, with no more rows than columns."""

from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiling import kernel
from engine.errors import InputError
from engine.instances import LARGEST_COST, Costs
from engine.matching.costs import edges
from engine.matching.dense import DenseGraph, row_blocks
from engine.matching.sparse import Edges, SparseGraph
from engine.matching.state import Numbers, State, Tree
from engine.work import Work

# Narrow types save nothing that a user could notice on a small matrix, and each is compiled anew.
_NARROW_FROM_ENTRIES = 200 * 200
# With every pair allowed and costs in [0, R], no dual or distance of a run leaves [−5R, 5R].
_GROWTH = 5

_INFINITY = 0x7FF << 52
_MAGNITUDE = (1 << 63) - 1


class CostLayout(Protocol):
    """What the solver asks of a layout."""

    shape: tuple[int, int]
    kind: np.dtype[Any]

    def row_minima(self, column_duals: Numbers, work: Work) -> Numbers:
        """The least c_ij − v_j of each row."""

    def column_minima(self, row_duals: Numbers, work: Work) -> Numbers:
        """The least c_ij − u_i of each column."""

    def match_tight(self, state: State) -> None:
        """Match greedily along tight edges. Each row's dual must be its row minimum."""

    def augment(self, state: State, tree: Tree, roots: Ints, whole_tree: bool) -> tuple[int, int]:
        """Match the first few roots. Returns how many, or −1 if one cannot be matched, and the scans."""

    def headroom(self, state: State) -> Numbers:
        """How far each column's dual is below the greatest optimal one that is ≤ 0."""


@dataclass(frozen=True, eq=False)
class NormalisedCosts:
    costs: Costs
    maximize: bool
    graph: CostLayout
    """What the solver works on: `base` less than `original`, perhaps in a narrower type."""
    original: CostLayout
    base: float
    spread: float
    """No optimal dual need be further than this below the greatest on its side."""
    integral: bool
    """Whether all costs are whole numbers."""
    smallest: float
    """The least magnitude of a cost that is not 0."""
    stand_ins: bool
    """Whether some costs are past `LARGEST_COST`. `graph` forbids those pairs."""

    @property
    def transposed(self) -> bool:
        return self.costs.shape[0] > self.costs.shape[1]

    def flip(self, row_duals: Floats, column_duals: Floats) -> tuple[Floats, Floats]:
        """Carry duals from the instance's terms to the solver's, or back."""
        sign = -1.0 if self.maximize else 1.0
        rows, columns = sign * row_duals + 0.0, sign * column_duals + 0.0  # Adding 0 turns −0 into 0.
        return (columns, rows) if self.transposed else (rows, columns)


def normalise(costs: Costs, maximize: bool, work: Work) -> NormalisedCosts:
    height, width = sorted(costs.shape)
    if height == 0:
        raise InputError("There is nothing to match: the costs have no rows or no columns")
    original = _oriented(costs, maximize, work)
    graph: CostLayout = original
    values = _values_of(original)
    low, high, smallest, whole, complete = _survey(values, work)
    if low < -LARGEST_COST:
        raise beyond_limit()
    if stand_ins := high > LARGEST_COST:
        allowed = np.where(np.abs(costs.values) > LARGEST_COST, np.inf, costs.values)
        graph = _oriented(replace(costs, values=allowed), maximize, work)
        low, high, smallest, whole, complete = _survey(_values_of(graph), work)
    complete &= isinstance(original, DenseGraph)
    reach = 1 if complete else width
    base = 0.0
    if whole and complete and values.size >= _NARROW_FROM_ENTRIES:
        for kind in (np.iinfo(np.int16), np.iinfo(np.int32)):
            if max(_GROWTH * (high - low), width) < kind.max:
                narrow = np.empty(values.shape, kind.dtype)
                for block in row_blocks(values.shape, work):
                    _subtract(values[block], low, narrow[block])
                graph, base = DenseGraph(narrow), low
                break
    return NormalisedCosts(
        costs, maximize, graph, original, base, reach * (high - low), whole, smallest, stand_ins
    )


def beyond_limit() -> InputError:
    return InputError(
        f"The optimum may need a cost beyond ±{LARGEST_COST:g}, which is too large to add up. Write inf for "
        "a pair that is forbidden"
    )


def _values_of(graph: DenseGraph | SparseGraph) -> Floats:
    return graph.costs if isinstance(graph, DenseGraph) else graph.values.reshape(1, -1)


def _oriented(costs: Costs, maximize: bool, work: Work) -> DenseGraph | SparseGraph:
    tall = costs.shape[0] > costs.shape[1]
    if costs.starts is None:
        matrix = costs.values.T if tall else costs.values
        if not maximize and matrix.flags.c_contiguous:
            return DenseGraph(matrix)
        copy = np.empty(matrix.shape)
        for block in row_blocks(matrix.shape, work):
            copy[block] = matrix[block]
            if maximize:
                _negate(copy[block])
        return DenseGraph(copy)
    if tall:
        rows, columns, values = edges(costs)
        costs = Costs.sparse(costs.shape[::-1], columns, rows, values)
    assert costs.starts is not None
    assert costs.columns is not None
    signed = _negate(costs.values.copy()) if maximize else costs.values
    return SparseGraph(costs.shape, Edges(costs.starts, costs.columns, signed))


def _negate(values: Floats) -> Floats:
    """In place. Either infinity marks a forbidden pair, and so becomes inf."""
    np.negative(values, out=values)
    values[values == -np.inf] = np.inf
    return values


def _survey(values: Floats, work: Work) -> tuple[float, float, float, bool, bool]:
    """The least and greatest allowed cost, the least size but 0, and whether all are whole, and allowed."""
    if not values.size:
        return 0.0, 0.0, np.inf, True, False
    values = values.view()
    values.flags.writeable = False
    blocks = np.array([_survey_block(values[block].reshape(-1)) for block in row_blocks(values.shape, work)])
    _, highest, _, largest, fractional = blocks.max(axis=0)
    if largest > _INFINITY:
        raise InputError("A cost is not a number. Write inf for a pair that is forbidden")
    ends = np.array([blocks[:, 0].min(), highest, blocks[:, 2].min()])
    low, high, smallest = (ends ^ ((ends >> 63) & _MAGNITUDE)).view(np.float64).tolist()
    if low > high:
        return 0.0, 0.0, np.inf, True, False
    return low, high, smallest, not fractional, bool(largest < _INFINITY)


@kernel
def _survey_block(values: Floats) -> tuple[int, int, int, int, int]:
    """The least value, the greatest but inf, the extreme magnitudes but 0, and whether any is fractional.

    The first four are bit patterns, made to order as the numbers do, so that the loop vectorises.
    """
    patterns = values.view(np.int64)
    low, high, smallest, largest, fractional = _INFINITY, ~_INFINITY, _INFINITY, 0, 0
    for index in range(len(values)):
        pattern = patterns[index]
        ordered = pattern ^ ((pattern >> 63) & _MAGNITUDE)
        low = min(low, ordered)
        high = max(high, ordered if pattern != _INFINITY else ~_INFINITY)
        smallest = min(smallest, pattern & _MAGNITUDE if pattern & _MAGNITUDE else _INFINITY)
        largest = max(largest, pattern & _MAGNITUDE)
        fractional |= values[index] != np.floor(values[index])
    return low, high, smallest, largest, fractional


@kernel
def _subtract(values: Floats, base: float, narrow: Numbers) -> None:
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            narrow[row, column] = np.int32(values[row, column] - base)
