"""Rows of secondary structure, which tools write among the sequences that they describe."""

import re
from collections.abc import Sequence
from itertools import pairwise

from engine.formats.reading import Reading, keep_or_drop
from engine.words import count, quoted

_HH_SUITE = re.compile(r"(ss|sa|aa)_(dssp|pred|conf|cons)\b")
_NAME = re.compile(
    r"(?<![a-z])(ss[38]?|sse|sec[ _.-]?str\w*|secondary|2d|struct(ure)?|dssp|stride|disorder"
    r"|psipred|pred|j(net|pred)\w*|topology|rf)(?![a-z])",
    re.IGNORECASE,
)
_STATES = re.compile(r"[HGIEBTSPCLXDMO*-]*", re.IGNORECASE)
"""The states of DSSP, with C or L for a loop, X or D for disorder, and I, M and O for a membrane's sides."""
_FEWEST_STATES = 8
_DOUBT = "looks like secondary structure rather than residues"


def without_structure(
    titles: Sequence[str], rows: Sequence[str], reading: Reading
) -> tuple[list[str], list[str], tuple[str, ...]]:
    """Return the titles and the rows that are sequences, and a notice if any other was left out.

    A row is left out unasked if both its title and its letters show structure. Letters alone are asked about.
    """
    pairs = list(zip(titles, rows, strict=True))
    named = [
        bool(_HH_SUITE.match(title) or (_STATES.fullmatch(row) and _NAME.search(title)))
        for title, row in pairs
    ]
    alike = [is_named or _looks_like_structure(row) for is_named, row in zip(named, rows, strict=True)]
    dropped = [False] * len(rows) if reading.totals == "keep" else named if all(alike) else alike
    for title, is_named, is_dropped in zip(titles, named, dropped, strict=True):
        if is_dropped and not is_named and reading.totals == "auto":
            raise keep_or_drop("totals", f"the row {quoted(title)}", _DOUBT, reading)
    kept = [pair for pair, is_dropped in zip(pairs, dropped, strict=True) if not is_dropped]
    notice = f"Left out {count(sum(dropped), 'row')} of secondary structure."
    return [title for title, _ in kept], [row for _, row in kept], (notice,) * any(dropped)


def without_structure_lines(records: list[list[str]], reading: Reading) -> tuple[list[str], tuple[str, ...]]:
    """Join each record's lines. Ask first if each record is a sequence above a line of its structure."""
    is_annotated = all(
        len(lines) == 2
        and len(lines[0]) == len(lines[1])
        and [*map(_looks_like_structure, lines)] == [False, True]
        for lines in records
    )
    if not is_annotated or reading.totals == "keep":
        return ["".join(lines) for lines in records], ()
    if reading.totals == "auto":
        raise keep_or_drop("totals", "the second line of each record", _DOUBT, reading)
    return [lines[0] for lines in records], ("Left out the second line of each record.",)


def _looks_like_structure(row: str) -> bool:
    """Return whether the row has only the letters of structure, helices or strands among them, in runs."""
    if not _STATES.fullmatch(row):
        return False
    letters = row.replace("-", "").upper()
    repeats = sum(one == other for one, other in pairwise(letters))
    return (
        len(letters) >= _FEWEST_STATES
        and any(run in letters for run in ("HH", "EE", "MMMM"))
        and 5 * repeats >= 2 * len(letters)
    )
