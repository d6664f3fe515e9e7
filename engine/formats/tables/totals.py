"""Rows and columns that a spreadsheet has among its costs, but that are not to be matched."""

from itertools import accumulate
from operator import sub

import numpy as np
from numpy.linalg import matrix_rank

from engine.arrays import Floats, Ints
from engine.formats.labels import Names
from engine.formats.numerals import is_text, is_whole
from engine.formats.reading import Reading, keep_or_drop
from engine.formats.tables import headings
from engine.formats.tables.columns import are_small, in_series
from engine.formats.tables.records import Records
from engine.words import count, quoted

_STATISTICS = "sum", "mean", "median", "min", "max"
_DOUBT = "could be a summary"


def without_totals(records: Records, sides: int, reading: Reading, notices: list[str]) -> Records:
    """Drop a list's empty rows and totals. A total is asked about if its first `sides` columns are filled."""
    blank = np.array([each.where([""]) for each in records.names[:sides]])
    named = np.array([each.where(_summary_names(each)) for each in records.names])
    named[0, -1] |= sides > 1 and len(records.lines) > 3 and all(map(_ends_in_sum, records.names[:sides]))
    is_total = named.any(axis=0) & (reading.totals != "keep")
    is_empty = blank.all(axis=0) & ~named.any(axis=0) & np.isinf(records.numbers).all(axis=0)
    is_proven = blank.any(axis=0) | (named.sum(axis=0) > 1)
    for row in np.flatnonzero(is_total & ~is_proven)[: reading.totals == "auto"]:
        subject = f"the row {quoted(records.names[named[:, row].argmax()][row])}"
        raise keep_or_drop("totals", subject, _DOUBT, reading, int(records.lines[row]))
    for first in records.lines[is_total][:1]:
        notices.append(f"Left out {count(int(is_total.sum()), 'row')} of totals, from line {first}.")
    return records[np.flatnonzero(~is_total & ~is_empty)] if (is_total | is_empty).any() else records


def _ends_in_sum(column: Names) -> bool:
    """Return whether the last name is a number, and the sum of two or more positive ones above it."""
    names = (column.distinct[code] for code in column.codes[::-1])
    # The rest of the sum falls below 0 at once in a long list, so few of its names are converted.
    for rest in accumulate((float(name) if is_whole(name) else np.inf for name in names), sub):
        if not 0 <= rest < np.inf:
            return False
    return bool(rest == 0 and column.codes.argmax() == len(column.codes) - 1)


def _summary_names(column: Names) -> list[str]:
    """Return the names that are like Total. In any language, so is a word that ends a column of numbers."""
    *earlier, last = column.distinct
    if not "".join(earlier).isdigit():
        return list(filter(headings.SUMMARY.fullmatch, column.distinct))
    is_footer = len(earlier) > 1 and is_text(last) and column.codes.argmax() == len(column.codes) - 1
    return [last] if is_footer or headings.SUMMARY.fullmatch(last) else []


def without_summaries(
    matrix: Floats, labels: list[str] | None, lines: Ints | None, reading: Reading, notices: list[str]
) -> tuple[Floats, Ints]:
    """Return the real rows of `matrix` and their indices. They are a table's columns if `lines` is None.

    A row is dropped unasked only if both its name and its numbers show a summary. One alone is asked about.
    """
    side = "column" if lines is None else "row"
    is_empty = matrix.min(axis=1) == np.inf if labels else np.zeros(len(matrix), bool)
    names = labels or [str(number + 1) for number in range(len(matrix))]
    real = ~is_empty | np.array([bool(name) for name in names]) | is_empty.all()
    others = _other_rows(matrix, labels, lines) if labels and lines is not None else {}
    for index, doubt in (
        _find_summaries(matrix, labels or [], others).items() if reading.totals != "keep" else ()
    ):
        if doubt and (index in others or not is_empty[index]) and reading.totals == "auto":
            subject = f"{side} {quoted(labels[index])}" if labels else f"last {side}"
            raise keep_or_drop("totals", f"the {subject}", doubt, reading)
        real[index] = False
    if dropped := [names[i] or "unnamed" for i in np.flatnonzero(~real) if names[i] or not is_empty[i]]:
        notices.append(f"Left out {_listed(dropped, side)}. Set the totals to keep if it is a real one.")
    if idle := [names[index] for index in np.flatnonzero(real & is_empty)]:
        notices.append(f"No pair is allowed in {_listed(idle, side)}.")
    return matrix if real.all() else matrix[real], np.flatnonzero(real)


def _find_summaries(matrix: Floats, labels: list[str], doubts: dict[int, str]) -> dict[int, str]:
    """Return the rows of `doubts` and the summaries, each with the reason to ask, or "" if there is none."""
    named = [index for index, label in enumerate(labels) if headings.SUMMARY.fullmatch(label)]
    limits = list(doubts)
    # These labels may also be a person's name, or a lost one.
    unsure = [index for index, label in enumerate(labels) if label.lower() in ("min", "max", "")][-3:]
    plain, last = np.delete(np.arange(len(matrix)), named + limits + unsure), len(matrix) - 1
    if not (named or limits or last in unsure) and _ends_in_summary(matrix, labels):
        return {last: _DOUBT}
    if len(plain) in (0, len(matrix)):
        return {}
    fitting = []
    # A total that counts a row named Max shows that it is a real one.
    for index in unsure if not named or any(_is_statistic(matrix[i], matrix[plain]) for i in named) else ():
        scopes = matrix[plain], np.delete(matrix, [*named, *limits, index], 0)  # Min may count a driver Max.
        fitting += [index] * any(_is_exactly(labels[index].lower(), matrix[index], each) for each in scopes)
    others = np.delete(matrix, named + limits + fitting, axis=0)
    found = {index: "" if _is_statistic(matrix[index], others) else _DOUBT for index in named}
    found |= {index: _DOUBT if labels[index] and len(named + fitting) < 2 else "" for index in fitting}
    return found | doubts


def _ends_in_summary(matrix: Floats, labels: list[str]) -> bool:
    """Return whether the last row is a statistic of the others, as it would hardly be by chance."""
    if labels and in_series(labels[-1], labels[:-1][:50]):
        return False
    row, others = matrix[-1], matrix[:-1]
    # A row of few values, or a copy of another, is often a minimum or a maximum by chance.
    is_varied = len(np.unique(row[np.isfinite(row)])) > 2
    is_telling = is_varied and not (others[:, :50] == row[:50]).all(axis=1).any()
    names = [
        "sum",
        *["mean"] * (is_telling or bool((row[np.isfinite(row)] % 1).any())),
        *["min", "max"] * (is_telling and bool(labels)),
    ]
    if not any(_is_exactly(name, row, others) for name in names):
        return False
    # In a multiplication table, which is a common example, one row is the sum of others.
    corner = np.nan_to_num(matrix[:9, :9], posinf=0, neginf=0)
    return bool(labels) or (others.size > 5 and len(np.unique(corner)) > 3 and matrix_rank(corner) > 1)


def _other_rows(matrix: Floats, labels: list[str], lines: Ints) -> dict[int, str]:
    """Return those of the first and last rows that may describe the columns, each with the reason to ask."""
    ends = sorted({*range(len(labels))[:2], *range(len(labels))[-9:]})
    gaps = np.flatnonzero(np.diff(lines) > 1) + 1
    doubts = {}
    for index in ends:
        label, row, others = labels[index], matrix[index], [labels[i] for i in ends if i != index]
        if headings.SUMMARY.fullmatch(label) or label.lower() in ("min", "max") or in_series(label, others):
            continue
        is_empty = np.isinf(row)
        # A note, such as `Fuel price,1.85`, has no name, follows an empty line or is just a phrase.
        is_apart = not label or (0 < 2 * len(gaps) < len(labels) and index >= gaps[-1])
        is_apart |= bool(is_empty.all()) and " " in label
        is_count = not is_empty.any() and len(row) > 1 and (row >= 1).all() and not (row % 1).any()
        is_odd = index == len(labels) - 1 and is_count and are_small(row, matrix[:-1][:30, :30])
        if headings.is_constraint(label):
            doubts[index] = "holds limits for the columns, but only rows can have those. Transpose the table"
        elif is_odd or headings.is_attribute(label, others) or (is_apart and is_empty.mean() >= 0.5):
            doubts[index] = "could describe the columns, or be a note"
        elif is_empty.all() and headings.names_ids(label):  # pandas gives the index's name a row of its own.
            doubts[index] = ""
    return doubts


def _statistic(name: str, rows: Floats) -> Floats:
    """Return the "min", "max", "mean", "median" or else the sum of each column, without forbidden pairs."""
    name = name if name in _STATISTICS else "sum"
    if np.isfinite(rows).all():  # Masked arrays are slow.
        return np.asarray(getattr(np, name)(rows, axis=0))
    return np.asarray(getattr(np.ma, name)(np.ma.masked_invalid(rows), axis=0).filled(np.inf))


def _is_statistic(row: Floats, others: Floats) -> bool:
    """Return whether most of a row is one statistic of the others, to the few digits that a total shows."""
    with np.errstate(invalid="ignore"):
        close = [
            np.isclose(row, _statistic(name, others), 0.01, 0.51 * (row % 1 == 0)) for name in _STATISTICS
        ]
    return any(2 * each.sum() > len(row) for each in close)


def _is_exactly(name: str, row: Floats, others: Floats) -> bool:
    """Return whether a row is this statistic of two or more others. A mean may be rounded."""
    if len(others) < 2 or not row.any():
        return False
    start, tolerance = row[np.isfinite(row)][:50], 0.0
    if name == "mean" and len(start):
        # It may be off by half its last decimal, provided that the costs differ by far more.
        half = next((0.51 / 10**digits for digits in range(1, 7) if (start == start.round(digits)).all()), 0)
        tolerance = min(half, 0.01 * np.ptp(np.append(start, others[0][np.isfinite(others[0])][:50])))
    # The first few cells settle nearly every case, so a large matrix is seldom gone through.
    statistics = (_statistic(name, others[:, :end]) for end in (8, None))
    return all(np.allclose(row[: len(each)], each, 1e-9, tolerance) for each in statistics)


def _listed(labels: list[str], side: str) -> str:
    """Return words such as "the row “Total” and 2 others"."""
    others = f" and {count(len(labels) - 1, 'other')}" if len(labels) > 1 else ""
    return f"the {side} {quoted(labels[0])}{others}"
