"""Duals as a value of their own, and how they follow labels from one instance to the next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.instances import Costs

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
        return int(np.count_nonzero(~np.isnan(self.vector)))

    def with_vector(self, vector: Floats) -> "Duals":
        """Other values for the same rows and columns."""
        rows, columns = np.split(np.array(vector, np.float64), [len(self.row_duals)])
        return Duals(rows, columns, self.row_labels, self.column_labels)

    def centred(self) -> "Duals":
        """Shifted until the columns' lower median is 0, as in a square. No slack changes."""
        shift = np.sort(self.column_duals)[(len(self.column_duals) - 1) // 2]
        return Duals(self.row_duals + shift, self.column_duals - shift, self.row_labels, self.column_labels)

    def on(self, costs: Costs) -> "Duals":
        """These duals in an instance's order, with NaN for a label that they lack.

        A side goes by label if both have labels, and by position if not.
        """
        return Duals(
            _arranged(self.row_duals, self.row_labels, costs.row_labels, costs.shape[0], "row"),
            _arranged(self.column_duals, self.column_labels, costs.column_labels, costs.shape[1], "column"),
            costs.row_labels,
            costs.column_labels,
        )


def shapes_differ(duals: Sequence[Duals]) -> bool:
    """Whether they come from more than one of wide, square and tall instances."""
    return len({np.sign(len(each.row_duals) - len(each.column_duals)) for each in duals}) > 1


def comparable(duals: Sequence[Duals]) -> Sequence[Duals]:
    """Canonical duals, centred if their shapes differ.

    Wide, square and tall instances put 0 in different places. One absent driver can then shift every
    dual by more than their spread, and a label's median would depend on which days it missed.
    """
    return [each.centred() for each in duals] if shapes_differ(duals) else duals


def stack(duals: Sequence[Duals]) -> tuple[Duals, Floats]:
    """Line up several instances' duals.

    Returns zero duals over every label that occurs, in order of first appearance, and a table with
    one such `vector` for each instance, holding NaN where the instance lacks the label.
    """
    row_labels, rows = _stacked([(each.row_duals, each.row_labels) for each in duals], "row")
    column_labels, columns = _stacked([(each.column_duals, each.column_labels) for each in duals], "column")
    layout = Duals(np.zeros(rows.shape[1]), np.zeros(columns.shape[1]), row_labels, column_labels)
    return layout, np.hstack([rows, columns])


def _stacked(sides: list[tuple[Floats, Labels]], side: str) -> tuple[Labels, Floats]:
    if all(labels is not None for _, labels in sides):
        union = tuple(dict.fromkeys(label for _, labels in sides for label in labels or ()))
        return union, np.array([_arranged(*each, union, len(union), side) for each in sides])
    sizes = sorted({len(values) for values, _ in sides})
    if len(sizes) > 1:
        raise InputError(
            f"The instances have from {sizes[0]} to {sizes[-1]} {side}s. "
            f"Sizes may differ only if every instance has {side} labels"
        )
    return None, np.array([values for values, _ in sides])


def _arranged(values: Floats, labels: Labels, wanted: Labels, count: int, side: str) -> Floats:
    values = np.asarray(values, np.float64)
    if not values.size:
        return np.full(count, np.nan)
    if labels is None or wanted is None or labels == wanted:
        if values.shape != (count,):
            raise InputError(
                f"The duals are for {values.size} {side}s, but the instance has {count}. "
                f"Sizes may differ only if both have {side} labels"
            )
        return values
    places = {label: place for place, label in enumerate(labels)}
    if len(places) < len(labels):
        label = Counter(labels).most_common(1)[0][0]
        raise InputError(f"The {side} label “{label}” occurs twice, so a dual cannot follow it")
    return np.append(values, np.nan)[[places.get(label, -1) for label in wanted]]
