"""Nearly optimal duals from Bertsekas's auction with ε-scaling, as a start for the exact solver.

A free row bids for its cheapest column: it lowers that column's dual by its lead over the second cheapest
plus ε, and displaces the row that had it. A phase ends when all rows are matched, and the next starts
again with a smaller ε. The costs are rounded to 32-bit integers, so the duals are only a prediction.
"""

import numpy as np

from engine.arrays import Ints
from engine.compiling import compiled, kernel
from engine.matching import dense_kernels
from engine.matching.duals import Duals
from engine.matching.graphs import read_only, row_blocks
from engine.matching.problem import Problem
from engine.matching.state import FREE, Numbers
from engine.work import Work

_LEVELS = 2**28
_FIRST_EPSILON = _LEVELS // 32
_EPSILON_RATIO = 6
_FINAL_LEAD = 3
"""The last phase is one in which the mean lead of a bid is so many times ε."""
_ENTRIES_PER_CALL = 1 << 25
_LEAST_RANGE = 1e-290
_INT32_MAX = 2**31 - 1


def auction_duals(problem: Problem, work: Work) -> tuple[Duals, int]:
    """Return nearly optimal duals for the larger side of a dense problem, and the number of bids."""
    height, width = problem.graph.shape
    costs, scale = _rounded_costs(problem, work)
    duals, epsilon, total_bids = costs[: height + (height < width)].min(axis=0), _FIRST_EPSILON, 0
    # On whole costs, rounding the duals would undo whatever an ε far below one unit gains.
    least_epsilon = max(1, scale / 2 * problem.range.integral)
    while True:
        bids, mean_lead = _run_phase(costs, duals, epsilon, work)
        total_bids += bids
        if epsilon <= least_epsilon or mean_lead > _FINAL_LEAD * epsilon:
            return Duals(*problem.flip(np.full(height, np.nan), duals / scale)), total_bids
        epsilon = max(epsilon // _EPSILON_RATIO, 1)


def _run_phase(costs: Numbers, duals: Numbers, epsilon: int, work: Work) -> tuple[int, float]:
    """Match all rows anew, lowering `duals` in place. Return the number of bids and their mean lead."""
    duals -= duals.max()
    # Zero-cost rows make a rectangle square. The last row of `costs` stands for each of them.
    waiting, row_of = np.minimum(np.arange(len(duals)), len(costs) - 1), np.full(len(duals), FREE)
    bids = leads = 0
    while len(waiting):
        work.report(None, "Matching")
        left, more_bids, more_leads = _bid(costs, duals, row_of, waiting, epsilon)
        waiting, bids, leads = waiting[:left], bids + more_bids, leads + more_leads
    return bids, leads / bids


def _rounded_costs(problem: Problem, work: Work) -> tuple[Numbers, float]:
    """Return the costs as integers from 0 to `_LEVELS`, above a row of zeros, and the scale applied.

    Forbidden pairs and a penalty far above all other costs are capped, to leave the levels to the others.
    """
    values, (low, high) = problem.original.values, problem.range[:2]
    usual = float(problem.sample.max(where=problem.sample < high, initial=low))
    cap = low + 16 * (usual - low) if usual > low else high + (high - low or 1.0)
    cap = min(cap, high) if problem.range.complete and high > low else cap
    scale, costs = (
        _LEVELS / max(cap - low, _LEAST_RANGE),
        np.empty((len(values) + 1, values.shape[1]), np.int32),
    )
    costs[-1] = 0
    for block in row_blocks(values.shape, work):
        compiled(dense_kernels).to_integers(values[block], low, cap, scale, costs[block])
    return read_only(costs), scale


@kernel
def _bid(costs: Numbers, duals: Numbers, row_of: Ints, waiting: Ints, epsilon: int) -> tuple[int, int, int]:
    """Let the rows on the stack `waiting` bid for a while.

    Return how many rows still wait, the number of bids, and the sum of their leads.
    """
    width, left, bids, leads = len(duals), len(waiting), 0, 0
    reduced = np.empty(width, np.int32)
    while left and bids * width < _ENTRIES_PER_CALL:
        row = waiting[left - 1]
        line, least = costs[row], np.int32(_INT32_MAX)
        for column in range(width):
            value = np.int32(line[column] - duals[column])
            reduced[column] = value
            least = min(least, value)
        best = np.uint32(_INT32_MAX)
        for column in range(width):
            best = min(best, np.uint32(column) if reduced[column] == least else np.uint32(_INT32_MAX))
        reduced[best] = _INT32_MAX
        second = np.int32(_INT32_MAX)
        for column in range(width):
            second = min(second, reduced[column])
        duals[best] -= second - least + epsilon
        waiting[left - 1], row_of[best] = row_of[best], row
        left -= waiting[left - 1] == FREE
        bids += 1
        leads += int(second - least)
    return left, bids, leads
