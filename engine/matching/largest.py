"""The best matching of an instance in which the smaller side cannot be covered."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Ints
from engine.instances import Costs
from engine.matching.costs import CostsLike, as_costs, costs_at, edges, total
from engine.matching.hall import overfull_part
from engine.matching.solver import solve
from engine.work import INLINE, Work


@dataclass(frozen=True, eq=False)
class PartialMatching:
    cost: float
    pairs: Ints
    """One [row, column] for each matched pair, by rising row."""


def cheapest_largest(costs: CostsLike, *, maximize: bool = False, work: Work = INLINE) -> PartialMatching:
    """Find the cheapest of the matchings with the most pairs, in `costs` that may be infeasible.

    It falls into two problems that are both feasible, so no large penalty has to stand in for a missing edge.

    >>> cheapest_largest([[4, np.inf], [2, np.inf]]).pairs.tolist()
    [[1, 0]]
    """
    given = instance = as_costs(costs)
    if given.starts is None:
        kept_rows, kept_columns = map(np.arange, given.shape)
    else:  # Vertices without an edge may be nearly all, and play no part.
        *ends, values = edges(given)
        (kept_rows, rows), (kept_columns, columns) = (np.unique(each, return_inverse=True) for each in ends)
        instance = Costs.sparse((len(kept_rows), len(kept_columns)), rows, columns, values)
        instance = replace(instance, rounded=given.rounded, minus_infinity=given.minus_infinity)
    overfull = overfull_part(instance, work)
    rest = [np.delete(np.arange(size), part) for size, part in zip(instance.shape, overfull, strict=True)]
    found = [np.empty((0, 2), np.int64)]
    for rows, columns in (overfull, rest):
        if len(rows) and len(columns):
            pairs = solve(instance.submatrix(rows, columns), maximize=maximize, work=work).pairs
            found.append(np.column_stack([kept_rows[rows[pairs[:, 0]]], kept_columns[columns[pairs[:, 1]]]]))
    pairs = np.concatenate(found)
    return PartialMatching(total(costs_at(given, *pairs.T)), pairs[np.argsort(pairs[:, 0])])
