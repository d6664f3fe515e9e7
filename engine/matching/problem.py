"""An instance in the one form that the solver takes: minimise, with no more rows than columns."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.compiling import compiled, should_compile
from engine.errors import InputError
from engine.instances import LARGEST_COST, Costs
from engine.matching import dense_kernels
from engine.matching.costs import edges
from engine.matching.graphs import CostGraph, DenseGraph, SparseGraph, row_blocks
from engine.work import Work

# Narrow types save nothing that a user could notice on a small matrix, and each is compiled anew.
_NARROW_FROM_ENTRIES = 200 * 200
# With every pair allowed and costs in [0, R], no dual or distance of a run leaves [−5R, 5R].
_GROWTH = 5
_SAMPLED_ROWS = 8


class CostRange(NamedTuple):
    """A summary of the allowed costs."""

    low: float = 0.0
    high: float = 0.0
    smallest: float = np.inf
    """The least magnitude that is not 0."""
    integral: bool = True
    complete: bool = False
    """Whether every pair is allowed."""


@dataclass(frozen=True, eq=False)
class Problem:
    """Costs as given, and as the solver sees them: transposed if tall, and negated if maximised."""

    costs: Costs
    maximize: bool
    original: CostGraph
    graph: CostGraph
    """What the solver works on: `original` less `base`, perhaps in a narrower type."""
    base: float
    range: CostRange
    has_huge_costs: bool
    """Whether some costs are past `LARGEST_COST`. `graph` forbids those pairs, and `range` omits them."""

    @property
    def transposed(self) -> bool:
        return self.costs.shape[0] > self.costs.shape[1]

    @property
    def dual_spread(self) -> float:
        """How far below the greatest dual of its side an optimal dual may need to be."""
        return (self.range.high - self.range.low) * (1 if self.range.complete else self.graph.shape[1])

    @property
    def sample(self) -> Floats:
        """A few evenly spaced rows of a dense `original`."""
        return self.original.values[:: self.graph.shape[0] // _SAMPLED_ROWS + 1]

    def flip(self, row_duals: Floats, column_duals: Floats) -> tuple[Floats, Floats]:
        """Convert duals from the instance's orientation and sign to the solver's, or back."""
        sign = -1.0 if self.maximize else 1.0
        rows, columns = sign * row_duals + 0.0, sign * column_duals + 0.0  # Adding 0 turns −0 into 0.
        return (columns, rows) if self.transposed else (rows, columns)


def normalise(costs: Costs, maximize: bool, work: Work) -> Problem:
    """Check the costs, and return them in the solver's form."""
    height, width = sorted(costs.shape)
    if height == 0:
        raise InputError("There is nothing to match: the costs have no rows or no columns")
    is_compiled = should_compile((costs.values.size + width) * (10 + height / 2))
    graph = original = _oriented(costs, maximize, is_compiled, work)
    found = _cost_range(graph, is_compiled, work)
    if not maximize and (costs.minus_infinity or found.low == -np.inf):
        raise InputError("A cost of -inf forbids a pair only when maximising. Maximise, or write inf")
    if found.low < -LARGEST_COST:
        raise too_large_error()
    if has_huge_costs := found.high > LARGEST_COST:
        allowed = np.where(np.abs(costs.values) > LARGEST_COST, np.inf, costs.values)
        graph = _oriented(replace(costs, values=allowed), maximize, is_compiled, work)
        found = _cost_range(graph, is_compiled, work)
    if found.integral and found.complete and costs.values.size >= _NARROW_FROM_ENTRIES:
        for limits in np.iinfo(np.int16), np.iinfo(np.int32):
            if max(_GROWTH * (found.high - found.low), width) < limits.max:
                narrow = np.empty(graph.shape, limits.dtype)
                for block in row_blocks(graph.shape, work):
                    compiled(dense_kernels).to_integers(graph.values[block], *found[:2], 1.0, narrow[block])
                return Problem(costs, maximize, original, DenseGraph(narrow, True), found.low, found, False)
    return Problem(costs, maximize, original, graph, 0.0, found, has_huge_costs)


def too_large_error() -> InputError:
    return InputError(
        f"The optimum may need a cost beyond ±{LARGEST_COST:g}, which is too large to add up. Write inf for "
        "a pair that is forbidden"
    )


def _oriented(costs: Costs, maximize: bool, is_compiled: bool, work: Work) -> CostGraph:
    """Return the costs transposed if they are tall, and negated if they are maximised."""
    tall = costs.shape[0] > costs.shape[1]
    if costs.starts is None:
        matrix = costs.values.T if tall else costs.values
        if not maximize and matrix.flags.c_contiguous:
            return DenseGraph(matrix, is_compiled)
        copy = np.empty(matrix.shape)
        for block in row_blocks(matrix.shape, work):
            if maximize:
                _negate(matrix[block], copy[block])
            else:
                copy[block] = matrix[block]
        return DenseGraph(copy, is_compiled)
    if tall:
        rows, columns, values = edges(costs)
        costs = Costs.sparse(costs.shape[::-1], columns, rows, values)
    assert costs.starts is not None
    assert costs.columns is not None
    signed = _negate(costs.values, np.empty_like(costs.values)) if maximize else costs.values
    return SparseGraph(costs.shape[1], costs.starts, costs.columns, signed, is_compiled)


def _negate(values: Floats, negated: Floats) -> Floats:
    """Fill `negated` and return it. Either infinity marks a forbidden pair, and so becomes inf."""
    np.negative(values, out=negated)
    negated[negated == -np.inf] = np.inf
    return negated


def _cost_range(graph: CostGraph, is_compiled: bool, work: Work) -> CostRange:
    """Summarise the costs in one pass, and refuse NaN."""
    if not graph.values.size:
        return CostRange()
    kernels, values = compiled(dense_kernels) if is_compiled else dense_kernels, np.atleast_2d(graph.values)
    blocks = (kernels.value_range(values[block].reshape(-1)) for block in row_blocks(values.shape, work))
    lows, highs, smallest, largest, fractional = zip(*blocks, strict=True)
    if max(largest) > dense_kernels.INFINITY_BITS:
        raise InputError("A cost is not a number. Write inf for a pair that is forbidden")
    bits = np.array([min(lows), max(highs), min(smallest)])
    low, high, least = dense_kernels.ordered_bits(bits).view(np.float64).tolist()
    complete = isinstance(graph, DenseGraph) and max(largest) < dense_kernels.INFINITY_BITS
    return CostRange(low, high, least, not any(fractional), complete) if low <= high else CostRange()
