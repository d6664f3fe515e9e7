"""Rows and columns that a spreadsheet has among its costs, but that are no vertices."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.formats.reading import Ambiguous, Offer, Reading
from engine.formats.tables.headings import SUMMARY
from engine.words import count, quoted

_STATISTICS: dict[str, tuple[np.ufunc, float]] = {
    "min": (np.minimum, np.inf),
    "max": (np.maximum, -np.inf),
    "": (np.add, 0.0),
}
"""These labels may also be a person's name, or a lost one, so their numbers decide."""


def without_totals(matrix: Floats, labels: list[str], side: str, reading: Reading) -> tuple[Ints, list[str]]:
    """Which rows of `matrix` are neither summaries nor spacers, and notices."""
    empty = matrix.min(axis=1) == np.inf
    plain = np.array([reading.totals == "keep" or not SUMMARY.fullmatch(label) for label in labels])
    for at in np.flatnonzero(~plain & ~empty & plain.any()).tolist():
        if not is_statistic(matrix[at], matrix[plain]):
            ask_if_total(labels[at], side, reading)
    kept = plain & ~(empty & np.array([not label for label in labels]))
    doubtful = [at for at, label in enumerate(labels) if kept[at] and label.lower() in _STATISTICS]
    doubtful = [] if reading.totals == "keep" else doubtful
    plain[doubtful] = False
    for at in doubtful[-len(_STATISTICS) :]:
        kept[at] = not _summarises(matrix[at], matrix[plain], labels[at].lower())
    if not kept.any():
        return np.arange(len(labels)), []
    notices = []
    if dropped := [labels[at] or "unnamed" for at in np.flatnonzero(~kept & ~empty)]:
        notices.append(
            f"Left out {_named(dropped, side)} as a summary. Set the totals to keep if it is none."
        )
    if idle := [labels[at] for at in np.flatnonzero(kept & empty)]:
        notices.append(f"No pair is allowed in {_named(idle, side)}.")
    return np.flatnonzero(kept), notices


def is_statistic(row: Floats, others: Floats) -> bool:
    """Whether most of a row is the others' sum, mean or extreme, to the few digits that a total shows."""
    known = np.ma.masked_invalid(others)
    with np.errstate(invalid="ignore"):
        statistics = (
            operation(known, axis=0).filled(np.inf)
            for operation in (np.ma.sum, np.ma.mean, np.ma.min, np.ma.max)
        )
        return any(
            2 * np.isclose(row, each, rtol=0.01, atol=0.51 * (row % 1 == 0)).sum() > len(row)
            for each in statistics
        )


def ask_if_total(label: str, side: str, reading: Reading) -> None:
    """For numbers that are no summary. A phrase such as `North total` is one all the same."""
    if reading.totals == "auto" and " " not in label:
        offers = (
            Offer(replace(reading, totals="keep"), f"a real {side}"),
            Offer(replace(reading, totals="drop"), "a summary, which is left out"),
        )
        raise Ambiguous(
            f"The {side} {quoted(label)} is named like a summary, but its numbers are none.", offers
        )


def _summarises(row: Floats, others: Floats, label: str) -> bool:
    """As a spreadsheet computes it, which passes over empty cells."""
    if len(others) < 2:
        return False
    operation, neutral = _STATISTICS[label]
    statistic = operation.reduce(others, axis=0, where=others != np.inf, initial=neutral)
    return bool(np.allclose(row, statistic, rtol=1e-9, atol=0))


def _named(labels: list[str], side: str) -> str:
    others = f" and {count(len(labels) - 1, 'other')}" if len(labels) > 1 else ""
    return f"the {side} {quoted(labels[0])}{others}"
