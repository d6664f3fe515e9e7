"""The duals of a sequence of instances, stored sparsely since each instance may have other labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.errors import InputError
from engine.matching.duals import Duals, Labels, label_indices


@dataclass(frozen=True, eq=False)
class DualSeries:
    """One *entry* for each row and column of each instance. An instance is also called a round.

    Round t has the entries `starts[t]:starts[t + 1]`, in the order of its own `Duals.vector`.
    """

    layout: Duals
    """Zero duals over every label that occurs, in order of first appearance."""
    starts: Ints
    places: Ints
    """Each entry's index in the layout's vector."""
    values: Floats

    @staticmethod
    def of(duals: Sequence[Duals]) -> "DualSeries":
        """Return the series of some duals, aligned by label, or by position on a side without labels."""
        row_labels, height, rows = _aligned([(each.row_duals, each.row_labels) for each in duals], "row")
        column_labels, width, columns = _aligned(
            [(each.column_duals, each.column_labels) for each in duals], "column"
        )
        places = [np.append(down, height + across) for down, across in zip(rows, columns, strict=True)]
        return DualSeries(
            Duals(np.zeros(height), np.zeros(width), row_labels, column_labels),
            np.cumsum([0, *map(len, places)]),
            np.concatenate(places),
            np.concatenate([each.vector for each in duals]),
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def size(self) -> int:
        """The number of duals in the layout."""
        return len(self.layout.row_duals) + len(self.layout.column_duals)

    @cached_property
    def rounds(self) -> Ints:
        """Each entry's round."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @cached_property
    def counts(self) -> Ints:
        """In how many rounds each dual occurs."""
        return np.bincount(self.places, minlength=self.size)

    @cached_property
    def by_dual(self) -> Ints:
        """The entries in order of dual, and then of round."""
        return np.argsort(self.places, kind="stable")

    @cached_property
    def previous(self) -> Ints:
        """For each entry, the last one before it of the same dual, or −1."""
        order, previous = self.by_dual, np.full(len(self.places), -1)
        follows = np.diff(self.places[order]) == 0
        previous[order[1:][follows]] = order[:-1][follows]
        return previous

    @cached_property
    def by_value(self) -> Ints:
        """The entries in order of dual, and then of value."""
        return np.lexsort((self.values, self.places))

    def entries(self, index: int) -> slice:
        """Return the entries of one round."""
        return slice(self.starts[index], self.starts[index + 1])

    def only(self, rounds: Bools) -> "DualSeries":
        """Return some of the rounds, in the same layout."""
        kept = rounds[self.rounds]
        starts = np.append(0, np.cumsum(np.diff(self.starts)[rounds]))
        return DualSeries(self.layout, starts, self.places[kept], self.values[kept])

    def losses(self, predicted: Floats | float) -> Floats:
        """Return each round's ℓ1 distance from a prediction for each entry."""
        return np.bincount(self.rounds, np.abs(self.values - predicted), len(self)).astype(float)

    def medians(self, rounds: Bools | None = None) -> Floats:
        """Return each dual's median over all rounds or some, or NaN where those lack it."""
        order = self.by_value if rounds is None else self.by_value[rounds[self.rounds[self.by_value]]]
        counts = np.bincount(self.places[order], minlength=self.size)
        firsts, ordered = np.cumsum(counts) - counts, np.append(self.values[order], np.nan)
        middle = (ordered[firsts + (counts - 1) // 2] + ordered[firsts + counts // 2]) / 2
        return np.where(counts > 0, middle, np.nan)

    def table(self, duals: Ints, values: Floats | None = None) -> Floats:
        """Return a row for each round and a column for each of some duals, with NaN where one is absent."""
        columns, table = np.full(self.size, -1), np.full((len(self), len(duals)), np.nan)
        columns[duals] = np.arange(len(duals))
        wanted = np.flatnonzero(columns[self.places] >= 0)
        entries = (self.values if values is None else values)[wanted]
        table[self.rounds[wanted], columns[self.places[wanted]]] = entries
        return table


def _aligned(sides: list[tuple[Floats, Labels]], side: str) -> tuple[Labels, int, list[Ints]]:
    """Return one side's labels and size over all instances, and the indices of each instance's own."""
    if all(labels is not None for _, labels in sides):
        union: dict[str, int] = {}
        places = [
            np.array(
                [union.setdefault(label, len(union)) for label in label_indices(labels or (), side)], np.int64
            )
            for _, labels in sides
        ]
        return tuple(union), len(union), places
    sizes = sorted({len(values) for values, _ in sides})
    if len(sizes) > 1:
        raise InputError(
            f"The instances have from {sizes[0]} to {sizes[-1]} {side}s. "
            f"Sizes may differ only if every instance has {side} labels"
        )
    return None, sizes[0], [np.arange(sizes[0])] * len(sides)
