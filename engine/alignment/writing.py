"""An alignment as the text of a file."""

from engine.alignment.traceback import Alignment
from engine.arrays import Bools, Floats

_WIDTH = 60


def fasta(alignment: Alignment) -> str:
    """Return the two gapped rows in FASTA format."""
    lines = []
    for name, row in zip(_names(alignment), alignment.rows, strict=True):
        lines += [f">{name}", *(row[start : start + _WIDTH] for start in range(0, len(row), _WIDTH))]
    return "\n".join(lines) + "\n"


def clustal(alignment: Alignment) -> str:
    """Return it in Clustal format, with a star under each match."""
    names = _single_words(alignment)
    margin = max(map(len, names)) + 6
    top, bottom = alignment.rows
    marks = "".join("*" if upper == lower else " " for upper, lower in zip(top, bottom, strict=True))
    lines = ["CLUSTAL multiple sequence alignment", ""]
    for start in range(0, len(top), _WIDTH):
        rows = zip([*names, ""], (top, bottom, marks), strict=True)
        lines += ["", *(name.ljust(margin) + row[start : start + _WIDTH] for name, row in rows)]
    return "\n".join(lines) + "\n"


def stockholm(alignment: Alignment, stability: Floats, changed: Bools) -> str:
    """Return it in Stockholm format, with each column's stability and whether a co-optimal one differs.

    Stability is written as HMMER's posteriors are: 0 is under 5%, 1 to 9 are tenths, * is 95% or more.
    """
    tenths = "".join("." if share != share else "0123456789*"[int(10 * share + 0.5)] for share in stability)
    ties = "".join("x" if each else "." for each in changed)
    names = [name.lstrip("#") or "unnamed" for name in _single_words(alignment)]
    rows = zip([*names, "#=GC stability", "#=GC co_optimal"], [*alignment.rows, tenths, ties], strict=True)
    margin = max(*map(len, names), len("#=GC co_optimal")) + 2
    return "\n".join(["# STOCKHOLM 1.0", *(name.ljust(margin) + row for name, row in rows), "//"]) + "\n"


def _single_words(alignment: Alignment) -> list[str]:
    """Return two distinct names without spaces. Interleaved formats take equal names for one sequence."""
    names = ["_".join(name.split()) for name in _names(alignment)]
    return names if names[0] != names[1] else [f"{name}_{number}" for number, name in enumerate(names, 1)]


def _names(alignment: Alignment) -> list[str]:
    """Return the sequences' names, with "/start-end", counted from 1, for one that is partly aligned."""
    pair, ends = alignment.pair, alignment.path[-1].tolist()
    parts = zip(pair.names, (pair.first, pair.second), alignment.start, ends, strict=True)
    return [
        (name or "unnamed") + (f"/{start + 1}-{end}" if 0 < end - start < len(sequence) else "")
        for name, sequence, start, end in parts
    ]
