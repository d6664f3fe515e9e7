"""The optimal pairs where costs differ too much in size for doubles to add them exactly.

The method is Gabow's cost scaling. Each round solves the leading bits of the costs, subtracts its duals
from them, and drops the edges whose slack is then too large for any optimum. A cost is held as a whole
number of the round's unit, a power of two, plus a remainder. Both are exact in doubles.
"""

import math
from collections.abc import Callable

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.instances import Costs
from engine.matching.solution import Solution
from engine.work import Work

_SAFE_BITS = 48
"""A round's costs times the number of vertices stay below 2 to this power, so that no sum is rounded."""
_LEAST_EXPONENT = -1074


def exact_pairs(
    shape: tuple[int, int],
    rows: Ints,
    columns: Ints,
    values: Floats,
    solve: Callable[[Costs], Solution],
    work: Work,
) -> Ints:
    """Return the cheapest pairs that cover the rows, of which there are no more than columns.

    `solve` is the solver, which is exact on the whole costs that it gets here.
    """
    height, width = shape
    bits = _SAFE_BITS - width.bit_length()
    if bits < width.bit_length() + 4:
        raise InputError("The costs span too many orders of magnitude for so large an instance")
    leading, remainders = np.zeros(len(values)), values
    while True:
        work.check()
        largest = max(np.abs(leading).max(), np.abs(remainders).max())
        unit = math.ldexp(1, max(math.frexp(largest)[1] - bits, _LEAST_EXPONENT))
        digits = np.rint(remainders / unit)
        whole, remainders = leading / unit + digits, remainders - digits * unit
        solution = solve(Costs.sparse(shape, rows, columns, whole))
        if not remainders.any():
            return solution.pairs
        # No remainder is over half a unit, so every optimum is within `height` units of the duals' sum.
        slacks = whole - solution.row_duals[rows] - solution.column_duals[columns]
        near = slacks <= height
        rows, columns, remainders, slacks = rows[near], columns[near], remainders[near], slacks[near]
        if height < width:
            # Leaving a column out costs its dual. Beyond `height` units, no optimum pays that.
            slacks += np.maximum(solution.column_duals, -height - 1)[columns]
        leading = slacks * unit
