"""The optimal pairs where costs are too far apart in size for doubles to add them.

The method is Gabow's cost scaling, on Python's integers. Each round solves the leading bits of the costs
exactly, takes its duals off them, and drops the edges that are then too slack to be in any optimum.
"""

from collections.abc import Callable

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.instances import Costs
from engine.work import Work

_SAFE_BITS = 48
"""A round's costs times the number of vertices stay below 2 to this power, so that no sum is rounded."""

Solver = Callable[[Costs], tuple[Ints, Floats, Floats]]
"""Gives the optimal pairs of whole costs, and the rows' and the columns' duals."""


def exact_pairs(
    shape: tuple[int, int], rows: Ints, columns: Ints, values: Floats, solve: Solver, work: Work
) -> Ints:
    """The cheapest pairs that cover the rows, of which there are no more than columns."""
    (height, width), integers = shape, np.frompyfunc(int, 1, 1)
    mantissas, exponents = np.frexp(values)
    costs = integers(mantissas * 2.0**53) << integers(exponents - exponents.min())
    if 2 * width.bit_length() + 2 > _SAFE_BITS:
        raise InputError("The costs span too many orders of magnitude for so large an instance")
    while True:
        work.check()
        shift = max(int(np.abs(costs).max()).bit_length() - _SAFE_BITS + width.bit_length(), 0)
        pairs, row_duals, column_duals = solve(Costs.sparse(shape, rows, columns, costs >> shift))
        if not shift:
            return pairs
        # The pairs just found are within `height` units of the duals' sum, and so is every optimum.
        slacks = costs - (integers(row_duals[rows] + column_duals[columns]) << shift)
        near = slacks < height << shift
        rows, columns, costs = rows[near], columns[near], slacks[near]
        if height < width:
            # Leaving a column out costs its dual. Beyond `height` units, no optimum pays that.
            costs += integers(np.maximum(column_duals, -height)[columns]) << shift
