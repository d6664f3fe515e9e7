"""Checking the instances of a project file. Compiled kernels trust their arrays, and check no index."""

from collections.abc import Sequence, Sized

import numpy as np

from engine.arrays import Ints
from engine.errors import InputError
from engine.instances import Change, Costs, Data, Graph, OwnData, Sequences


def check_instance(name: str, data: Data, changes: Sequence[Change] = ()) -> None:
    """Raise InputError unless an instance's arrays and what-if changes fit together."""
    if not (_is_consistent(data) and all(isinstance(data, Costs) and _fits(each, data) for each in changes)):
        raise InputError(f"is damaged: the parts of the instance “{name}” do not fit together")


def _is_consistent(data: Data) -> bool:
    """Return whether the arrays have the types, shapes and ranges that their kind requires."""
    match data:
        case OwnData():
            return data.content.dtype == np.uint8 and min(data.seed, default=0) >= 0
        case Sequences():
            return len(data.names) == len(data.rows) and not (
                data.aligned and len(set(map(len, data.rows))) > 1
            )
        case Graph():
            count = data.weights.size
            return (
                data.weights.dtype == np.float64
                and data.weights.ndim == 1
                and bool(np.all((data.weights >= 0) & (data.weights < np.inf)))
                and _has_length(data.labels, count)
                and (data.positions is None or data.positions.shape == (count, 2))
                and _is_csr(data.starts, data.neighbours, count, count)
                and np.array_equal(Graph.from_edges(data.weights, data.edges).neighbours, data.neighbours)
            )
        case Costs():
            rows, columns = data.shape
            if data.starts is None or data.columns is None:
                shaped = data.values.shape == data.shape and data.starts is data.columns
            else:
                shaped = data.values.shape == data.columns.shape and _is_csr(
                    data.starts, data.columns, rows, columns
                )
            labelled = _has_length(data.row_labels, rows) and _has_length(data.column_labels, columns)
            return (
                shaped
                and labelled
                and _has_valid_places_and_capacities(data)
                and data.values.dtype == np.float64
                and bool(np.all(data.values > -np.inf))
            )


def _has_valid_places_and_capacities(costs: Costs) -> bool:
    places, capacities = costs.places, costs.capacities
    if places is not None:
        width = 2 if places.globe else max(places.rows.shape[-1], 1)
        if (places.rows.shape, places.columns.shape) != tuple((count, width) for count in costs.shape):
            return False
    return capacities is None or bool(
        capacities.dtype == np.int64
        and capacities.ndim == 1
        and capacities.min(initial=0) >= 0
        and sum(capacities.tolist()) == costs.shape[0]
        and _has_length(costs.holder_labels, len(capacities))
    )


def _fits(change: Change, costs: Costs) -> bool:
    """Return whether a what-if change names rows and columns that exist."""
    row, column = change.row, change.column
    return (
        (row is None or row in costs.holders)
        and (column is None or 0 <= column < costs.shape[1])
        and [row, column].count(None) == (change.kind == "drop")
    )


def _has_length(labels: Sized | None, length: int) -> bool:
    return labels is None or len(labels) == length


def _is_csr(starts: Ints, members: Ints, count: int, limit: int) -> bool:
    """Return whether `starts` cuts `members` into `count` lists of indices below `limit`."""
    return bool(
        starts.dtype == members.dtype == np.int64
        and starts.shape == (count + 1,)
        and (starts[0], (starts[-1],)) == (0, members.shape)
        and np.all(np.diff(starts) >= 0)
        and np.all((members >= 0) & (members < limit))
    )
