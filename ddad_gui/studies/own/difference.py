"""How two outcomes of a user's algorithm differ, as a few rows for the inspector."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

from engine.tracing.outcomes import FrozenDict, Outcome, text_of
from engine.words import shortened

_MAX_ROWS = 4
_MAX_LETTERS = 70


def difference_rows(before: Outcome, after: Outcome) -> list[tuple[str, str]]:
    """Return names and texts that say what changes from one outcome to the other.

    >>> difference_rows(Outcome(frozenset([1, 2]), 0), Outcome(frozenset([2, 5, 7]), 0))
    [('Removed', '1'), ('Added', '5, 7')]
    >>> difference_rows(Outcome((4, 1, 2, 3), 0), Outcome((4, 2, 1, 3), 0))
    [('Order', '1, 2 → 2, 1')]
    """
    changes = _changes(before.key, after.key, "")
    rows = list(islice(changes, _MAX_ROWS))
    return rows + ([("…", f"and {more:,} more")] if (more := sum(1 for _ in changes)) else [])


def _changes(before: Any, after: Any, path: str) -> Iterator[tuple[str, str]]:
    """Yield the changes between two frozen values, which are at a path such as "[2]" of the outcomes."""
    place = f" {path}" if path else ""
    if before == after or (
        type(before) is float is type(after) and math.isclose(before, after, rel_tol=1e-5)
    ):
        return
    if type(before) is type(after) and _is_collection(before) and _is_collection(after):
        leaving, joining = frozenset(before) - frozenset(after), frozenset(after) - frozenset(before)
        for title, members in ("Removed", leaving), ("Added", joining):
            if members:
                yield title + place, _members_text(members)
        if not (leaving or joining):
            moved = [at for at, pair in enumerate(zip(before, after, strict=True)) if pair[0] != pair[1]]
            old, new = (_members_text(each[moved[0] : moved[-1] + 1]) for each in (before, after))
            yield f"Order{place}", f"{old} → {new}"
    elif type(before) is tuple is type(after) and len(before) == len(after):
        for index, (old, new) in enumerate(zip(before, after, strict=True)):
            yield from _changes(old, new, f"{path}[{index}]")
    elif type(before) is FrozenDict is type(after):
        olds, news = dict(before.items), dict(after.items)
        for name in olds | news:
            yield from _changes(
                olds.get(name, "absent"), news.get(name, "absent"), f"{path}[{text_of(name)}]"
            )
    elif path:  # Without a path, the two outcomes themselves say it all.
        yield f"At {path}", " → ".join(shortened(text_of(each), _MAX_LETTERS) for each in (before, after))


def _is_collection(value: Any) -> bool:
    """Return whether a value is a set, or a list of distinct names or indices rather than a record."""
    if type(value) is not tuple:
        return type(value) is frozenset
    kinds = {type(member) for member in value}
    return (kinds <= {int} or kinds == {str} or kinds == {tuple}) and len(set(value)) == len(value)


def _members_text(members: tuple[Any, ...] | frozenset[Any]) -> str:
    return shortened(text_of(members)[1:-1], _MAX_LETTERS)
