"""Rows and columns that a spreadsheet has among its costs, but that are not to be matched."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.formats.labels import Names
from engine.formats.numerals import is_text
from engine.formats.reading import Reading, keep_or_drop
from engine.formats.tables import headings
from engine.formats.tables.columns import in_series
from engine.formats.tables.records import Records
from engine.words import count, quoted

_STATISTICS = "sum", "mean", "median", "min", "max"


def without_totals(records: Records, sides: int, reading: Reading, notices: list[str]) -> Records:
    """Drop a list's empty rows and totals. A total is asked about if its first `sides` columns are filled."""
    blank = np.array([each.where([""]) for each in records.names[:sides]])
    named = np.array([each.where(_summary_names(each)) for each in records.names])
    is_total = named.any(axis=0) & (reading.totals != "keep")
    is_empty = blank.all(axis=0) & ~named.any(axis=0) & np.isinf(records.numbers).all(axis=0)
    is_proven = blank.any(axis=0) | (named.sum(axis=0) > 1)
    for row in np.flatnonzero(is_total & ~is_proven)[: reading.totals == "auto"]:
        cause = f"The row {quoted(records.names[named[:, row].argmax()][row])} could be a summary."
        raise keep_or_drop("totals", cause, reading, int(records.lines[row]))
    for first in records.lines[is_total][:1]:
        notices.append(f"Left out {count(int(is_total.sum()), 'row')} of totals, from line {first}.")
    return records[np.flatnonzero(~is_total & ~is_empty)] if (is_total | is_empty).any() else records


def _summary_names(column: Names) -> list[str]:
    """Return the names that are like Total. In any language, so is a word that ends a column of numbers."""
    *earlier, last = column.distinct
    if not "".join(earlier).isdigit():
        return list(filter(headings.SUMMARY.fullmatch, column.distinct))
    is_footer = len(earlier) > 1 and is_text(last) and column.codes.argmax() == len(column.codes) - 1
    return [last] if is_footer or headings.SUMMARY.fullmatch(last) else []


def without_summaries(
    matrix: Floats, labels: list[str], side: str, reading: Reading, notices: list[str]
) -> tuple[Floats, Ints]:
    """Return the real rows of `matrix` and their indices. `side` says whether they are rows or columns.

    A row is dropped unasked only if both its name and its numbers show a summary. One alone is asked about.
    """
    is_empty = matrix.min(axis=1) == np.inf
    real = ~is_empty | np.array([bool(label) for label in labels]) | is_empty.all()
    if reading.totals != "keep":
        summaries = _find_summaries(matrix, labels, side)
        for index, doubt in summaries.items():
            if doubt and not is_empty[index] and reading.totals == "auto":
                raise keep_or_drop("totals", f"The {side} {quoted(labels[index])} {doubt}.", reading)
        real[list(summaries)] = False
    if dropped := [labels[index] or "unnamed" for index in np.flatnonzero(~real & ~is_empty)]:
        notices.append(f"Left out {_listed(dropped, side)}. Set the totals to keep if it is a real one.")
    if idle := [labels[index] for index in np.flatnonzero(real & is_empty)]:
        notices.append(f"No pair is allowed in {_listed(idle, side)}.")
    return matrix if real.all() else matrix[real], np.flatnonzero(real)


def _find_summaries(matrix: Floats, labels: list[str], side: str) -> dict[int, str]:
    """Return the rows that may not be real, each with the reason to ask, or "" if there is no doubt."""
    named = [index for index, label in enumerate(labels) if headings.SUMMARY.fullmatch(label)]
    limits = _constraint_rows(labels) if side == "row" else []
    # These labels may also be a person's name, or a lost one.
    unsure = [index for index, label in enumerate(labels) if label.lower() in ("min", "max", "")][-3:]
    plain = np.delete(np.arange(len(labels)), named + limits + unsure)
    if not len(plain):
        return {}
    if not (named or limits or len(labels) - 1 in unsure) and not in_series(labels[-1], labels[:-1][:50]):
        # A row of few values, or a copy of another, is often a minimum or a maximum by chance.
        is_telling = len(np.unique(matrix[-1])) > 2 and not (matrix[:-1, :50] == matrix[-1, :50]).all(1).any()
        names = ("sum", "min", "max", "mean") if is_telling else ("sum",)
        if any(_is_exactly(name, matrix[-1], matrix[:-1]) for name in names):
            return {len(labels) - 1: "could be a summary"}
    if len(plain) == len(labels):
        return {}
    fitting = []
    for index in unsure:
        scopes = matrix[plain], np.delete(matrix, [*named, *limits, index], 0)  # Min may count a driver Max.
        fitting += [index] * any(_is_exactly(labels[index].lower(), matrix[index], each) for each in scopes)
    # A total that counts a row named Max shows that it is a real one.
    if named and not any(_is_statistic(matrix[index], matrix[plain]) for index in named):
        fitting = []
    others = np.delete(matrix, named + limits + fitting, axis=0)
    found = {index: "" if _is_statistic(matrix[index], others) else "could be a summary" for index in named}
    doubt = "could be a summary" if len(named + fitting) < 2 else ""
    found |= {index: doubt if labels[index] else "" for index in fitting}
    return found | dict.fromkeys(limits, "holds capacities or demands, which only rows can have")


def _constraint_rows(labels: list[str]) -> list[int]:
    """Return which of the first and last rows have a name such as Demand, and belong to no series."""
    ends = sorted({*range(len(labels))[:2], *range(len(labels))[-3:]})
    named = [index for index in ends if headings.is_constraint(labels[index])]
    return [index for index in named if not in_series(labels[index], [labels[i] for i in ends if i != index])]


def _statistic(name: str, rows: Floats) -> Floats:
    """Return the "min", "max", "mean", "median" or else the sum of each column, without forbidden pairs."""
    operation = getattr(np.ma, name if name in _STATISTICS else "sum")
    return np.asarray(operation(np.ma.masked_invalid(rows), axis=0).filled(np.inf))


def _is_statistic(row: Floats, others: Floats) -> bool:
    """Return whether most of a row is one statistic of the others, to the few digits that a total shows."""
    with np.errstate(invalid="ignore"):
        close = [
            np.isclose(row, _statistic(name, others), 0.01, 0.51 * (row % 1 == 0)) for name in _STATISTICS
        ]
    return any(2 * each.sum() > len(row) for each in close)


def _is_exactly(name: str, row: Floats, others: Floats) -> bool:
    """Return whether a row is this statistic of two or more others. A mean may be rounded."""
    # The first few cells settle nearly every case, so a large matrix is seldom gone through.
    return (
        len(others) > 1
        and bool(row.any())
        and all(
            np.allclose(row[:end], _statistic(name, others[:, :end]), 1e-9, 0.051 * (name == "mean"))
            for end in (8, None)
        )
    )


def _listed(labels: list[str], side: str) -> str:
    """Return words such as "the row “Total” and 2 others"."""
    others = f" and {count(len(labels) - 1, 'other')}" if len(labels) > 1 else ""
    return f"the {side} {quoted(labels[0])}{others}"
