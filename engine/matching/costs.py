"""Converting arrays to `Costs`, and reading, editing and adding up costs that are dense or sparse."""

import math
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.instances import WHOLE_LIMIT, Costs

_ROUNDING_ERROR = 1e-13

CostsLike = Costs | ArrayLike | Any
"""A `Costs`, a 2-D array where inf is a forbidden pair, or a SciPy sparse matrix."""


def as_costs(costs: CostsLike) -> Costs:
    """Return a matrix as `Costs`, which may share its memory.

    In a sparse matrix a stored zero is an edge, and repeated entries add up, as they do in SciPy.
    """
    if isinstance(costs, Costs):
        return costs
    if hasattr(costs, "tocoo"):
        entries = costs.tocoo(copy=True)
        entries.sum_duplicates()
        given, instance = (
            entries.data,
            Costs.sparse(entries.shape, entries.row, entries.col, _as_reals(entries.data)),
        )
    else:
        given, matrix = costs, _as_reals(costs)
        if matrix.ndim != 2:
            raise InputError(f"Costs must form a matrix, but these have {matrix.ndim} dimensions")
        instance = Costs.dense(matrix)
    if isinstance(given, np.ndarray) and (given.dtype.kind == "f" or given.dtype.itemsize < 8):
        return instance
    if not instance.may_be_rounded:
        return instance
    return instance.with_rounding_of(
        int(each) for each in np.asarray(given, object).flat if isinstance(each, Integral)
    )


def _as_reals(values: Any) -> Floats:
    """Return the values as doubles, with inf for a masked one."""
    try:
        given = np.asarray(values)
        reals = given.astype(
            np.float64, casting="unsafe" if given.dtype == object else "same_kind", copy=False
        )
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError("Costs must be real numbers, in rows of equal length") from error
    return np.where(values.mask, np.inf, reals) if np.ma.isMaskedArray(values) else reals


def edges(costs: Costs) -> tuple[Ints, Ints, Floats]:
    """Return the rows, columns and costs of the allowed pairs, in reading order."""
    if costs.starts is None or costs.columns is None:
        rows, columns = np.nonzero(costs.values != np.inf)
        return rows, columns, costs.values[rows, columns]
    return np.repeat(np.arange(costs.shape[0]), np.diff(costs.starts)), costs.columns, costs.values


def costs_at(costs: Costs, rows: ArrayLike, columns: ArrayLike) -> Floats:
    """Return the costs of some pairs, with inf where one is forbidden."""
    row, column = np.asarray(rows, np.int64), np.asarray(columns, np.int64)
    if costs.starts is None or costs.columns is None:
        return np.asarray(costs.values[row, column])
    if not len(costs.values):
        return np.full(np.broadcast(row, column).shape, np.inf)
    low, end, last = costs.starts[row], costs.starts[row + 1], len(costs.values) - 1
    high = end
    while (searching := low < high).any():  # Bisect every pair's row at once.
        middle = (low + high) // 2
        before = searching & (costs.columns[np.minimum(middle, last)] < column)
        low, high = np.where(before, middle + 1, low), np.where(before, high, middle)
    place = np.minimum(low, last)
    return np.where((low < end) & (costs.columns[place] == column), costs.values[place], np.inf)


def with_cost(costs: Costs, row: int, column: int, cost: float) -> Costs:
    """Return a copy with one pair's cost changed. A cost of inf forbids the pair."""
    if costs.starts is None:
        matrix = costs.values.copy()
        matrix[row, column] = cost
        return replace(costs, values=matrix)
    rows, columns, values = edges(costs)
    kept = (rows != row) | (columns != column)
    return with_edges(
        costs, np.append(rows[kept], row), np.append(columns[kept], column), np.append(values[kept], cost)
    )


def with_edges(costs: Costs, rows: Ints, columns: Ints, values: Floats) -> Costs:
    """Return a copy, dense or sparse as the costs are, in which only these pairs are allowed."""
    if costs.starts is None:
        matrix = np.full(costs.shape, np.inf)
        matrix[rows, columns] = values
        return replace(costs, values=matrix)
    listed = Costs.sparse(costs.shape, rows, columns, values)
    return replace(costs, values=listed.values, starts=listed.starts, columns=listed.columns)


def round_off(values: Floats, scale: float) -> Floats:
    """Return sums of numbers up to `scale` as short decimals, where only rounding error hides those."""
    if not 1e-9 < scale < 1e11:
        return values
    short = np.round(values, 11 - math.ceil(math.log10(scale))) + 0.0
    with np.errstate(invalid="ignore"):
        return np.where(np.abs(short - values) <= _ROUNDING_ERROR * scale, short, values)


def total(paid: Floats) -> float:
    """Return the sum of some costs, exact for short decimals. A whole sum that no double holds is an int."""
    if np.abs(paid).sum() < 1e9 and (np.round(paid, 6) == paid).all():
        return float(np.rint(paid * 1e6).sum() / 1e6) + 0.0
    rounded = math.fsum(paid.tolist()) + 0.0
    if abs(rounded) < WHOLE_LIMIT or (paid % 1).any():
        return rounded
    exact = sum(map(int, paid.tolist()))
    return rounded if rounded == exact else exact
