"""Finding families that are near-copies of each other, such as one and its truncated twin."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Ints
from engine.instances import Sequences

_WORD = {False: 12, True: 28}
"""By whether they are nucleotides: so many letters in a row are seldom shared by chance or by descent."""
_SHARED = 0.5
_KEPT = 4
"""One word in so many is enough to judge by."""


def _words(family: Sequences, length: int) -> Ints:
    """A hash of the distinct words in its sequences. The same words are kept in every family."""
    letters = np.frombuffer(" ".join(family.rows).replace("-", "").upper().encode(), np.uint8)
    count = max(len(letters) - length + 1, 0)
    hashes, broken = np.zeros(count, np.int64), np.zeros(count, bool)
    for place in range(length):
        hashes = (hashes + letters[place : place + count]) * 6364136223846793005
        broken |= letters[place : place + count] == ord(" ")
    return np.unique(hashes[~broken & ((hashes >> 40) % _KEPT == 0)])


def near_copies(families: Sequence[Sequences], nucleotide: bool) -> list[tuple[int, int]]:
    """The pairs of families of which one has at least half its words in the other."""
    words = [_words(family, _WORD[nucleotide]) for family in families]
    sizes = np.array(list(map(len, words)))
    distinct, columns = np.unique(np.concatenate(words), return_inverse=True)
    has = csr_array(
        (np.ones(len(columns)), columns, np.append(0, sizes.cumsum())), (len(words), len(distinct))
    )
    shared = (has @ has.T).tocoo()
    alike = (shared.row < shared.col) & (
        shared.data >= _SHARED * np.minimum(sizes[shared.row], sizes[shared.col])
    )
    return list(zip(shared.row[alike].tolist(), shared.col[alike].tolist(), strict=True))
