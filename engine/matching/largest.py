"""The best that an infeasible instance allows."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Ints
from engine.matching.costs import CostsLike, as_costs, costs_at, total
from engine.matching.hall import crowded_part
from engine.matching.solver import solve
from engine.work import INLINE, Work


@dataclass(frozen=True, eq=False)
class Largest:
    cost: float
    pairs: Ints
    """One [row, column] for each matched pair, by rising row."""


def cheapest_largest(costs: CostsLike, *, maximize: bool = False, work: Work = INLINE) -> Largest:
    """Find the cheapest of the matchings with the most pairs, in `costs` that may be infeasible.

    It falls into two problems that are both feasible, so no large penalty has to stand in for a missing edge.

    >>> cheapest_largest([[4, np.inf], [2, np.inf]]).pairs.tolist()
    [[1, 0]]
    """
    instance = as_costs(costs)
    crowded = crowded_part(instance, work)
    rest = [np.setdiff1d(np.arange(size), part) for size, part in zip(instance.shape, crowded, strict=True)]
    found = [np.empty((0, 2), np.int64)]
    for rows, columns in (crowded, rest):
        if len(rows) and len(columns):
            pairs = solve(instance.taking(rows, columns), maximize=maximize, work=work).pairs
            found.append(np.column_stack([rows[pairs[:, 0]], columns[pairs[:, 1]]]))
    pairs = np.concatenate(found)
    return Largest(total(costs_at(instance, *pairs.T)), pairs[np.argsort(pairs[:, 0])])
