"""An alignment as the text of a file."""

from engine.alignment.tracing import Alignment

_WIDTH = 60


def fasta(alignment: Alignment) -> str:
    lines = []
    for name, row in zip(_names(alignment), alignment.rows, strict=True):
        lines += [f">{name}", *(row[start : start + _WIDTH] for start in range(0, len(row), _WIDTH))]
    return "\n".join(lines) + "\n"


def clustal(alignment: Alignment) -> str:
    names = ["_".join(name.split()) for name in _names(alignment)]
    if names[0] == names[1]:  # readers of this format take equal names for one sequence
        names = [f"{name}_{number}" for number, name in enumerate(names, 1)]
    margin = max(map(len, names)) + 6
    top, bottom = alignment.rows
    marks = "".join("*" if upper == lower else " " for upper, lower in zip(top, bottom, strict=True))
    lines = ["CLUSTAL multiple sequence alignment", ""]
    for start in range(0, len(top), _WIDTH):
        rows = zip([*names, ""], (top, bottom, marks), strict=True)
        lines += ["", *(name.ljust(margin) + row[start : start + _WIDTH] for name, row in rows)]
    return "\n".join(lines) + "\n"


def _names(alignment: Alignment) -> list[str]:
    """The sequences' names. That of one which is only partly aligned says which part, counting from 1."""
    pair, ends = alignment.pair, alignment.path[-1].tolist()
    parts = zip(pair.names, (pair.first, pair.second), alignment.start, ends, strict=True)
    return [
        (name or "unnamed") + (f"/{start + 1}-{end}" if 0 < end - start < len(sequence) else "")
        for name, sequence, start, end in parts
    ]
