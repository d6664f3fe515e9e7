"""Finding families that are near-copies of each other, such as one and a truncated version of it."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Ints
from engine.instances import Sequences

_KMER_LENGTH = {False: 12, True: 28}
"""By whether they are nucleotides: so many letters in a row are seldom shared by chance or by descent."""
_MIN_SHARED = 0.5
_SAMPLING_INTERVAL = 4
"""One k-mer in so many is kept."""


def _kmers(family: Sequences, length: int) -> Ints:
    """Return the hashes of a sample of a family's k-mers. Every family samples the same k-mers."""
    letters = np.frombuffer(" ".join(family.rows).replace("-", "").upper().encode(), np.uint8)
    count = max(len(letters) - length + 1, 0)
    hashes, spans_two_rows = np.zeros(count, np.int64), np.zeros(count, bool)
    for place in range(length):
        hashes = (hashes + letters[place : place + count]) * 6364136223846793005
        spans_two_rows |= letters[place : place + count] == ord(" ")
    return np.unique(hashes[~spans_two_rows & ((hashes >> 40) % _SAMPLING_INTERVAL == 0)])


def near_copies(families: Sequence[Sequences], nucleotide: bool) -> list[tuple[int, int]]:
    """Return the pairs of families of which one has at least half its k-mers in the other."""
    kmers = [_kmers(family, _KMER_LENGTH[nucleotide]) for family in families]
    sizes = np.array(list(map(len, kmers)))
    distinct, columns = np.unique(np.concatenate(kmers), return_inverse=True)
    incidence = csr_array(
        (np.ones(len(columns)), columns, np.append(0, sizes.cumsum())), (len(kmers), len(distinct))
    )
    shared = (incidence @ incidence.T).tocoo()
    alike = (shared.row < shared.col) & (
        shared.data >= _MIN_SHARED * np.minimum(sizes[shared.row], sizes[shared.col])
    )
    return list(zip(shared.row[alike].tolist(), shared.col[alike].tolist(), strict=True))
