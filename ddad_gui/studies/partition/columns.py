"""A small table for the inspector."""

from collections.abc import Sequence
from itertools import chain, repeat

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Code


def aligned(rows: Sequence[Sequence[str]]) -> Code:
    """The first row is the header, and the second stands out. The first column holds names."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    gap = " " * (2 if sum(widths) + 2 * len(widths) <= Code.LETTERS else 1)
    lines = [gap.join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in rows]
    colours = chain([Role.MUTED, Role.SELECTED], repeat(Role.INK))
    return Code([[span] for span in zip(lines, colours, strict=False)])
