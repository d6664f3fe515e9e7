"""Rows and columns that a spreadsheet has among its costs, but that are no vertices."""

import numpy as np

from engine.arrays import Floats
from engine.formats.headings import SUMMARY
from engine.formats.phrases import counted, quoted

_STATISTICS: dict[str, tuple[np.ufunc, float]] = {
    "min": (np.minimum, np.inf),
    "max": (np.maximum, -np.inf),
    "": (np.add, 0.0),
}
"""These labels may also be a person's name, or a lost one, so their numbers decide."""


def without_margins(matrix: Floats, labels: list[str], side: str) -> tuple[Floats, list[str], list[str]]:
    """The rows of `matrix` that are neither summaries nor spacers, their labels, and notices."""
    empty = matrix.min(axis=1) == np.inf
    plain = np.array([not SUMMARY.fullmatch(label) for label in labels])
    kept = plain & ~(empty & np.array([not label for label in labels]))
    doubtful = [at for at, label in enumerate(labels) if kept[at] and label.lower() in _STATISTICS]
    plain[doubtful] = False
    for at in doubtful[-len(_STATISTICS) :]:
        kept[at] = not _summarises(matrix[at], matrix[plain], labels[at].lower())
    if not kept.any():
        return matrix, labels, []
    notices = []
    if dropped := [labels[at] or "unnamed" for at in np.flatnonzero(~kept & ~empty)]:
        notices.append(f"Left out {_named(dropped, side)} as a summary. To keep one, rename it.")
    if idle := [labels[at] for at in np.flatnonzero(kept & empty)]:
        notices.append(f"No pair is allowed in {_named(idle, side)}.")
    if kept.all():
        return matrix, labels, notices
    return matrix[kept], [labels[at] for at in np.flatnonzero(kept)], notices


def _summarises(row: Floats, others: Floats, label: str) -> bool:
    """As a spreadsheet computes it, which passes over empty cells."""
    if len(others) < 2:
        return False
    operation, neutral = _STATISTICS[label]
    statistic = operation.reduce(others, axis=0, where=others != np.inf, initial=neutral)
    return bool(np.allclose(row, statistic, rtol=1e-9, atol=0))


def _named(labels: list[str], side: str) -> str:
    others = f" and {counted(len(labels) - 1, 'other')}" if len(labels) > 1 else ""
    return f"the {side} {quoted(labels[0])}{others}"
