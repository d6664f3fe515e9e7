"""Capacities, which let a row take several columns. Such a row is repeated once for each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Ints
from engine.errors import InputError
from engine.formats import limits
from engine.formats.labels import Names, unique_labels
from engine.instances import Costs
from engine.words import count, quoted


def capacity_in(cell: str, line: int) -> int:
    """Parse a cell as a capacity, which is a whole number from 0."""
    digits = cell.strip().removesuffix(".0").removesuffix(",0")
    if not (digits.isascii() and digits.isdigit()) or len(digits) > 15:
        found = f"not {quoted(cell.strip())}" if cell.strip() else "but this one is missing"
        raise InputError(f"A capacity is a whole number from 0, {found}.", line=line)
    return int(digits)


def listed_capacities(names: Names, cells: Names, lines: Ints) -> list[int]:
    """Return the capacity of each distinct name in a list. Some of its lines may omit it, but none differ."""
    found: dict[str, tuple[int, int]] = {}
    _, firsts = np.unique(names.codes * len(cells.distinct) + cells.codes, return_index=True)
    for row in np.sort(firsts).tolist():
        if cells[row]:
            capacity, line = capacity_in(cells[row], int(lines[row])), int(lines[row])
            known, where = found.setdefault(names[row], (capacity, line))
            if known != capacity:
                cause = f"{quoted(names[row])} has two capacities: {known} on line {where}, then {capacity}."
                raise InputError(cause, line=line)
    for code, name in enumerate(names.distinct):
        if name not in found:
            raise InputError(
                f"{quoted(name)} has no capacity.", line=int(lines[(names.codes == code).argmax()])
            )
    return [found[name][0] for name in names.distinct]


def expand_capacities(costs: Costs, capacities: Sequence[int], notices: list[str]) -> Costs:
    """Repeat each row as often as its capacity says, but no more often than it has allowed pairs."""
    height, width = costs.shape
    wanted = np.array(capacities, np.int64)
    degrees = np.isfinite(costs.values).sum(axis=1) if costs.starts is None else np.diff(costs.starts)
    seats = np.minimum(wanted, np.maximum(degrees, 1))
    if not seats.any():
        raise InputError("There is nothing to match: every capacity is 0.")
    if wanted.max() > width:
        notices.append(
            f"A capacity of {wanted.max():,} is more than the {count(width, costs.nouns[1])}. If it does not "
            "count those, give its column the role “ignore”."
        )
    if (wanted == 1).all():
        return costs
    if costs.starts is None:
        limits.check_count(
            int(seats.sum()) * width, limits.CELLS, "cells, with a row for each unit of capacity"
        )
    else:
        limits.check_count(int(seats @ degrees), limits.EDGES, "pairs, with a row for each unit of capacity")
    names = costs.row_labels or tuple(map(str, range(height)))
    labels = [
        f"{name} #{seat + 1}" if seat else name
        for name, amount in zip(names, seats.tolist(), strict=True)
        for seat in range(amount)
    ]
    return replace(
        costs.submatrix(np.repeat(np.arange(height), seats), np.arange(width)),
        row_labels=unique_labels(labels, "row", []),
        capacities=seats,
        stated_capacities=wanted,
        holder_labels=costs.row_labels,
    )
