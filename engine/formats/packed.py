"""Columns of short cells as arrays of bytes, so that a long list is read without a Python object per cell."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints
from engine.formats.sorting import sort_with_order
from engine.work import INLINE

Packed = NDArray[np.bytes_]
"""Cells in UTF-8, padded with zeros to a multiple of 8 bytes."""
Strings = Sequence[str] | Packed

_LONGEST = 64
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], "<u8")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def split_columns(text: str, separator: str, width: int, indices: Sequence[int]) -> list[Packed] | None:
    """Return some columns of a block of lines, or None unless each line is just `width` plain cells."""
    is_special = (
        any(mark in text for mark in "#%`{(")
        or "//" in text
        or "---" in text
        or (separator == " " and "\t" in text)
    )
    if not text or separator == "|" or is_special:
        return None
    data = text.encode()
    codes = np.frombuffer(data + bytes(_LONGEST + 8), np.uint8)
    is_break = codes == ord("\n")
    ends = np.flatnonzero(is_break | (codes == ord(separator)))
    if len(ends) != width * np.count_nonzero(is_break) or not is_break[ends[width - 1 :: width]].all():
        return None
    starts = np.append(0, ends[:-1] + 1)
    if '"' in text:
        is_quoted = (codes[starts] == ord('"')) & (codes[ends - 1] == ord('"')) & (ends - starts > 1)
        if 2 * np.count_nonzero(is_quoted) != text.count('"'):
            return None
        starts, ends = starts + is_quoted, ends - is_quoted
    lengths = ends - starts
    if separator == " " and not lengths.all():
        return None
    if any(lengths[index::width].max() > _LONGEST for index in indices):
        return None
    # The 8 bytes that start at each position.
    words = np.ndarray(len(codes) - 8, "<u8", codes, strides=1)
    return [_cut(words, starts[index::width], lengths[index::width]) for index in indices]


def _cut(words: NDArray[np.uint64], starts: Ints, lengths: Ints) -> Packed:
    """Return the cells of these starts and lengths, copied 8 bytes at a time."""
    offsets = range(0, max(int(lengths.max()), 1), 8)
    parts = [words[starts + offset] & _MASKS.take(lengths - offset, mode="clip") for offset in offsets]
    return np.column_stack(parts).view(f"S{8 * len(parts)}").ravel()


def pack(cells: Strings, long_cells: dict[str, str]) -> Packed:
    """Return the cells packed. A long one gets a short stand-in, which is recorded in `long_cells`."""
    if isinstance(cells, np.ndarray):
        return cells
    short = [
        cell.replace("\0", "")
        if len(cell) <= _LONGEST
        else long_cells.setdefault(cell, f"\1{len(long_cells)}")
        for cell in cells
    ]
    packed = np.array([cell.encode(errors="replace") for cell in short], np.bytes_)
    return packed.astype(f"S{-(-packed.itemsize // 8) * 8}")


def unpack(cells: Strings) -> Sequence[str]:
    """Return the cells as strings."""
    return b"\0".join(cells.tolist()).decode().split("\0") if isinstance(cells, np.ndarray) else cells


def joined(cells: Strings) -> str:
    """Return the cells as one text, each followed by a semicolon."""
    if not isinstance(cells, np.ndarray):
        return ";".join(cells) + ";"
    padded = cells.astype(f"S{cells.itemsize + 1}")
    padded.view(np.uint8)[cells.itemsize :: padded.itemsize] = ord(";")
    return padded.tobytes().translate(None, b"\0").decode()


def factorise(cells: Packed) -> tuple[Ints, Packed]:
    """Return a code for each cell, and the distinct cells that they index, in order of first appearance."""
    words = cells.view("<u8").reshape(len(cells), -1)
    hashes = np.zeros(len(cells), np.uint64)
    for column in words.T:
        hashes ^= column
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(32)
    hashes *= _MIXER
    keys, order = sort_with_order((hashes >> np.uint64(len(cells).bit_length() + 1)).view(np.int64), INLINE)
    # For each cell, the first that has the same hash.
    starts, first = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])), np.empty_like(order)
    first[order] = np.repeat(order[starts], np.diff(starts, append=len(keys)))
    if not np.array_equal(words, words.take(first, axis=0)):  # Two different cells share a hash.
        _, index, inverse = np.unique(cells, return_index=True, return_inverse=True)
        first = index[inverse]
    firsts = np.flatnonzero(first == np.arange(len(cells)))
    order[firsts] = np.arange(len(firsts))
    return order[first], cells[firsts]
