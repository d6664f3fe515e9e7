"""Dual variables, and how they are carried by label from one instance to another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.instances import Costs
from engine.matching.costs import edges
from engine.work import Work

_ENTRIES_PER_BLOCK = 1 << 15

Labels = tuple[str, ...] | None


@dataclass(frozen=True, eq=False)
class Duals:
    """A value for each row and each column. In a prediction, NaN says that nothing is known."""

    row_duals: Floats
    column_duals: Floats
    row_labels: Labels = None
    column_labels: Labels = None

    @property
    def vector(self) -> Floats:
        """The rows' duals, then the columns'."""
        return np.concatenate([self.row_duals, self.column_duals])

    @property
    def known(self) -> int:
        """The number of duals that are not NaN."""
        return int(np.count_nonzero(~np.isnan(self.vector)))

    def with_vector(self, vector: Floats) -> "Duals":
        """Return other values for the same rows and columns."""
        rows, columns = np.split(np.array(vector, np.float64), [len(self.row_duals)])
        return Duals(rows, columns, self.row_labels, self.column_labels)

    def centred(self) -> "Duals":
        """Return the duals shifted until the columns' lower median is 0, as in a square. No slack changes."""
        shift = np.sort(self.column_duals)[(len(self.column_duals) - 1) // 2]
        return Duals(self.row_duals + shift, self.column_duals - shift, self.row_labels, self.column_labels)

    def on(self, costs: Costs, maximize: bool = False) -> "Duals":
        """Return these duals in an instance's order, with NaN for a label that they lack.

        A side goes by label if both have labels, and by position if not. Only `SpatialDuals`
        need to know whether to `maximize`.
        """
        return Duals(
            self._arranged(0, costs.row_labels, costs.shape[0]),
            self._arranged(1, costs.column_labels, costs.shape[1]),
            costs.row_labels,
            costs.column_labels,
        )

    @cached_property
    def _indices(self) -> tuple[dict[str, int], dict[str, int]]:
        return label_indices(self.row_labels or (), "row"), label_indices(self.column_labels or (), "column")

    def _arranged(self, axis: int, wanted: Labels, count: int) -> Floats:
        """Return one side's duals in the order of the wanted labels, or of `count` positions."""
        values = np.asarray((self.row_duals, self.column_duals)[axis], np.float64)
        labels, side = (self.row_labels, self.column_labels)[axis], ("row", "column")[axis]
        if not values.size:
            return np.full(count, np.nan)
        if labels is None or wanted is None or labels == wanted:
            if values.shape != (count,):
                raise InputError(
                    f"The duals are for {values.size} {side}s, but the instance has {count}. "
                    f"Sizes may differ only if both have {side} labels"
                )
            return values
        indices = np.array([self._indices[axis].get(label, -1) for label in wanted])
        return np.where(indices < 0, np.nan, values[indices])


def near_tight_edges(
    costs: Costs, duals: Duals, limit: float, work: Work, skipped_cost: float = np.inf
) -> tuple[Ints, Ints]:
    """Return the rows and columns of the pairs whose slack under some feasible duals is within `limit`.

    Those that cost `skipped_cost` are left out of a dense matrix.
    """
    if costs.starts is not None:
        rows, columns, values = edges(costs)
        near = np.abs(values - duals.column_duals[columns] - duals.row_duals[rows]) <= limit
        return rows[near], columns[near]
    height, width = costs.shape
    size, found = _ENTRIES_PER_BLOCK // width + 1, []
    for top in range(0, height, size):
        work.check()
        slacks = costs.values[top : top + size] - duals.column_duals
        slacks -= duals.row_duals[top : top + size, None]
        near = (np.abs(slacks, out=slacks) <= limit) & (costs.values[top : top + size] != skipped_cost)
        found.append(top * width + np.flatnonzero(near))
    return np.divmod(np.concatenate(found), width)


def label_indices(labels: tuple[str, ...], side: str) -> dict[str, int]:
    """Return each label's index, and refuse a label that occurs twice."""
    indices = {label: index for index, label in enumerate(labels)}
    if len(indices) < len(labels):
        label = Counter(labels).most_common(1)[0][0]
        raise InputError(f"The {side} label “{label}” occurs twice, so a dual cannot follow it")
    return indices


def shapes_differ(duals: Sequence[Duals]) -> bool:
    """Return whether the duals come from more than one of wide, square and tall instances."""
    return len({np.sign(len(each.row_duals) - len(each.column_duals)) for each in duals}) > 1


def comparable(duals: Sequence[Duals]) -> Sequence[Duals]:
    """Return canonical duals that can be compared: centred, if their instances' shapes differ.

    Wide, square and tall instances put 0 in different indices. One absent driver can then shift every
    dual by more than their spread, and a label's median would depend on which days it missed.
    """
    return [each.centred() for each in duals] if shapes_differ(duals) else duals
