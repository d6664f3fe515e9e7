"""Building costs from a list of pairs, and checking their values."""

import math
import re
from array import array
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.formats import limits
from engine.formats.reading import Found
from engine.formats.sorting import sort_with_order
from engine.instances import Costs
from engine.words import count
from engine.work import Work

_LONG_NUMBERS = (
    re.compile(r"(?<![0-9])[0-9]{16,308}"),
    re.compile(r"[0-9]{1,3}(?:[,.' ’\u202f][0-9]{3}){5,100}"),
)


def with_rounding_noted(found: Found, texts: Callable[[], Iterable[str]]) -> Found:
    """Record in the costs whether a whole number in the file's `texts` was too long for a double."""
    if not (isinstance(found.data, Costs) and found.data.may_be_rounded):
        return found
    spelt = {digits for text in texts() for pattern in _LONG_NUMBERS for digits in pattern.findall(text)}
    return replace(found, data=found.data.with_rounding_of(int(re.sub("[^0-9]", "", each)) for each in spelt))


def refuse_nan(values: Floats) -> None:
    """Refuse an array of costs that holds NaN, and name the entry."""
    if math.isnan(values.min(initial=0.0)):
        index = ", ".join(map(str, np.unravel_index(np.isnan(values).argmax(), values.shape)))
        raise InputError(f"The entry [{index}] is NaN. To forbid a pair write inf.")


class Pairs:
    """Collects the pairs of a list one at a time."""

    def __init__(self) -> None:
        self._places = array("q")
        self._costs = array("d")

    def add(self, row: int, column: int, cost: float, line: int) -> None:
        self._places.extend((row, column, line))
        self._costs.append(cost)
        limits.check_count(len(self._costs), limits.EDGES, "pairs", line)

    def columns(self) -> tuple[Ints, Ints, Floats, Ints]:
        """Return the rows, columns, costs and lines as arrays."""
        rows, columns, lines = np.frombuffer(self._places, np.int64).reshape(-1, 3).T
        return rows, columns, np.frombuffer(self._costs), lines

    def costs(
        self,
        shape: tuple[int, int],
        work: Work,
        row_labels: tuple[str, ...] | None = None,
        column_labels: tuple[str, ...] | None = None,
    ) -> tuple[Costs, list[str]]:
        """Return the instance and any notices."""
        rows, columns, values, lines = self.columns()
        return listed_costs(shape, rows, columns, values, work, lines, row_labels, column_labels)


def listed_costs(
    shape: tuple[int, int],
    rows: Ints,
    columns: Ints,
    values: Floats,
    work: Work,
    lines: Ints | None = None,
    row_labels: tuple[str, ...] | None = None,
    column_labels: tuple[str, ...] | None = None,
) -> tuple[Costs, list[str]]:
    """Return the instance and any notices. A pair may be listed again only at the same cost."""
    if not min(shape):
        raise InputError("There is no data: the costs have no rows or no columns.")
    limits.check_count(max(shape), limits.VERTICES, "rows or columns")
    refuse_nan(values)
    bits = shape[1].bit_length()
    keys, order = sort_with_order(np.left_shift(rows, bits, dtype=np.int64) | columns, work)
    repeats = np.flatnonzero(keys[1:] == keys[:-1])
    for clash in repeats[values[order[repeats]] != values[order[repeats + 1]]][:1]:
        first, second = order[clash : clash + 2]
        pair = "This pair" if lines is not None else f"The pair ({rows[first] + 1}, {columns[first] + 1})"
        where = "" if lines is None else f" on line {lines[first]}"
        raise InputError(
            f"{pair} has two costs: {values[first]:g}{where}, then {values[second]:g}.",
            line=None if lines is None else int(lines[second]),
        )
    notices = [f"Counted {count(len(repeats), 'repeated pair')} once."] if len(repeats) else []
    values = values[order]
    work.check()
    if len(repeats):
        keys, values = np.delete(keys, repeats), np.delete(values, repeats)
    if len(keys) == shape[0] * shape[1]:
        costs = Costs.dense(values.reshape(shape), row_labels, column_labels)
    else:
        # They are in order already, so `Costs.sparse` would sort them a second time.
        if values.max(initial=0) == np.inf:
            keys, values = keys[values != np.inf], values[values != np.inf]
        starts = np.searchsorted(keys, np.arange(shape[0] + 1) << bits)
        keys &= (1 << bits) - 1
        costs = Costs(shape, values, starts, keys, row_labels, column_labels)
    return costs.without_minus_infinity(), notices
