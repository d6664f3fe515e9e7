"""Who moves from one matching to another, and what that does to the total."""

from dataclasses import dataclass

import numpy as np

from ddad_gui.studies.blocks import Facts
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, Matched, amount
from engine.arrays import Ints
from engine.words import count, shortened

_LISTED = 8


@dataclass(frozen=True, eq=False)
class Contrast:
    """Two sets of pairs to draw over the optimum, with their names for the legend."""

    entering: Ints
    leaving: Ints
    entering_label: str
    leaving_label: str
    headline: str


def without(pairs: Ints, others: Ints) -> Ints:
    """Which of the pairs are not among the others."""
    keys = np.array([1 << 32, 1])
    return np.flatnonzero(~np.isin(pairs @ keys, others @ keys))


def moves(result: Matched, entering: Ints, leaving: Ints) -> list[tuple[str, str]]:
    """A name and "from → to" for each row that moves. The pairs count as in the user's table."""
    ends: dict[int, tuple[list[str], list[str]]] = {row: ([], []) for row, _ in [*entering, *leaving]}
    for side, pairs in enumerate((leaving, entering)):
        for row, column in pairs.tolist():
            ends[row][side].append(shortened(result.given_name(COLUMNS, column), 16))
    return [
        (shortened(result.given_name(ROWS, row), 18), " → ".join(", ".join(end) or "nothing" for end in both))
        for row, both in ends.items()
    ]


def listed(moved: list[tuple[str, str]]) -> list[Facts]:
    more = [("and", f"{len(moved) - _LISTED:,} more")] * (len(moved) > _LISTED)
    return [Facts([*moved[:_LISTED], *more])] * bool(moved)


def who_moves(result: Matched, amount_moved: int, tense: str) -> str:
    """Such as "3 vans would move". `tense` is the verb."""
    return f"{count(amount_moved, result.noun(ROWS)) if amount_moved else 'nobody'} {tense}"


def difference(change: float) -> str:
    return f"{amount(abs(change))} {'more' if change > 0 else 'less'}"
