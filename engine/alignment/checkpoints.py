"""Checkpointing: going backwards through a table that is too large to keep, by filling its rows again."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from numpy.typing import NDArray

_CHECKPOINT_BYTES = 48 << 20
CELLS_PER_CALL = 1 << 22
"""Few enough that a kernel returns, and Cancel is seen, within a few hundredths of a second."""


def blocks_backwards(
    frontier: NDArray[Any],
    top: int,
    bottom: int,
    height: int,
    advance: Callable[[NDArray[Any], int, int], None],
) -> Iterator[tuple[NDArray[Any], int, int]]:
    """Yield (frontier, top, bottom) for blocks of at most `height` rows, from the last block to the first.

    `frontier` is the state needed to continue from row `top`, and `advance(frontier, top, bottom)` moves
    it down in place. Where the copies would take too much memory, fewer are kept and the parts recurse.
    """
    if bottom - top <= height:
        yield frontier, top, bottom
        return
    blocks = -((top - bottom) // height)
    parts = min(blocks, max(_CHECKPOINT_BYTES // frontier.nbytes, 4))
    step = height * -(-blocks // parts)
    spans = list(pairwise([*range(top, bottom, step), bottom]))
    saved = [frontier]
    for start, end in spans[:-1]:
        saved.append(saved[-1].copy())
        for row in range(start, end, height):
            advance(saved[-1], row, row + height)
    for start, end in reversed(spans):
        yield from blocks_backwards(saved.pop(), start, end, height, advance)
