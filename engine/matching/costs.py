"""Cost matrices as callers hand them over, and the questions that both layouts answer."""

import math
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.instances import WHOLE_LIMIT, Costs

_DUST = 1e-13

CostsLike = Costs | ArrayLike | Any
"""A `Costs`, a 2-D array where inf is a forbidden pair, or a SciPy sparse matrix."""


def as_costs(costs: CostsLike) -> Costs:
    """In a sparse matrix a stored zero is an edge, and repeated entries add up, as they do in SciPy."""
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
    if (isinstance(given, np.ndarray) and given.dtype.kind == "f") or not instance.may_be_rounded:
        return instance
    return instance.given_as(
        int(each) for each in np.asarray(given, object).flat if isinstance(each, Integral)
    )


def _as_reals(values: Any) -> Floats:
    try:
        given = np.asarray(values)
        reals = given.astype(
            np.float64, casting="unsafe" if given.dtype == object else "same_kind", copy=False
        )
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError("Costs must be real numbers, in rows of equal length") from error
    return np.where(values.mask, np.inf, reals) if np.ma.isMaskedArray(values) else reals


def edges(costs: Costs) -> tuple[Ints, Ints, Floats]:
    """The rows, columns and costs of the allowed pairs, in reading order."""
    if costs.starts is None or costs.columns is None:
        rows, columns = np.nonzero(costs.values != np.inf)
        return rows, columns, costs.values[rows, columns]
    return np.repeat(np.arange(costs.shape[0]), np.diff(costs.starts)), costs.columns, costs.values


def costs_at(costs: Costs, rows: ArrayLike, columns: ArrayLike) -> Floats:
    """The costs of some pairs, with inf where one is forbidden."""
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


def with_cost(costs: Costs, seats: ArrayLike, column: int, cost: float) -> Costs:
    """A copy with one column's cost changed in a row, or in several. A cost of inf forbids the pair."""
    own = np.atleast_1d(np.asarray(seats, np.int64))
    if costs.starts is None:
        matrix = costs.values.copy()
        matrix[own, column] = cost
        return replace(costs, values=matrix)
    rows, columns, values = edges(costs)
    others = ~np.isin(rows, own) | (columns != column)
    return with_edges(
        costs,
        np.append(rows[others], own),
        np.append(columns[others], [column] * len(own)),
        np.append(values[others], [cost] * len(own)),
    )


def with_edges(costs: Costs, rows: Ints, columns: Ints, values: Floats) -> Costs:
    """The same rows and columns, with only these pairs allowed."""
    listed = Costs.sparse(costs.shape, rows, columns, values)
    return replace(costs, values=listed.values, starts=listed.starts, columns=listed.columns)


def as_typed(values: Floats, scale: float) -> Floats:
    """Sums and differences of numbers up to `scale`, without the dust that binary fractions leave."""
    if not 1e-9 < scale < 1e11:
        return values
    short = np.round(values, 11 - math.ceil(math.log10(scale))) + 0.0
    with np.errstate(invalid="ignore"):
        return np.where(np.abs(short - values) <= _DUST * scale, short, values)


def total(paid: Floats) -> float:
    """The sum of some costs, in decimals if they are short. A whole sum that no double holds is an int."""
    if np.abs(paid).sum() < 1e9 and (np.round(paid, 6) == paid).all():
        return float(np.rint(paid * 1e6).sum() / 1e6) + 0.0
    rounded = math.fsum(paid.tolist()) + 0.0
    if abs(rounded) < WHOLE_LIMIT or (paid % 1).any():
        return rounded
    exact = sum(map(int, paid.tolist()))
    return rounded if rounded == exact else exact
