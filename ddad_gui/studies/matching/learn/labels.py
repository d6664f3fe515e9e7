"""Notices of instances whose labels do not line up with the others'."""

from collections import Counter

from engine.matching import Duals
from engine.words import count


def misfits(named: list[tuple[str, Duals]]) -> list[str]:
    notices = []
    rows, columns = [duals.row_labels for _, duals in named], [duals.column_labels for _, duals in named]
    for noun, sides in ("row", rows), ("column", columns):
        bare = [name for (name, _), labels in zip(named, sides, strict=True) if labels is None]
        if 0 < len(bare) < len(named):
            notices.append(f"There are no {noun} labels in {_some(bare)}, so {noun}s go by position.")
    # How much more often each label names a row than a column.
    lean = Counter(label for labels in rows for label in labels or ())
    lean.subtract(label for labels in columns for label in labels or ())
    turned = [
        name
        for (name, _), down, across in zip(named, rows, columns, strict=True)
        if down and across and sum(lean[each] for each in down) < 0 < sum(lean[each] for each in across)
    ]
    if turned:
        notices.append(f"Rows and columns seem swapped in {_some(turned)}, whose duals then match no others.")
    return notices


def _some(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} and {count(len(names) - 1, 'other')}"
