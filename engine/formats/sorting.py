"""Sorting in steps that are short enough to check for Cancel between them."""

import numpy as np

from engine.arrays import Ints
from engine.work import Work

_LONGEST_STEP = 1 << 21


def sort(keys: Ints, work: Work) -> Ints:
    """Sort the keys in place and return them. A long array is first split at its median."""
    work.check()
    if len(keys) <= _LONGEST_STEP:
        keys.sort()
    else:
        keys.partition(len(keys) // 2)
        for half in np.split(keys, [len(keys) // 2]):
            sort(half, work)
    return keys


def sort_with_order(keys: Ints, work: Work) -> tuple[Ints, Ints]:
    """Return the keys sorted, and the index that each had. They must be 0 or more, and are overwritten."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    # With its index in the low bits of each key, a plain sort does, which is several times faster.
    keys <<= bits
    keys |= np.arange(len(keys))
    order = sort(keys, work) & ((1 << bits) - 1)
    keys >>= bits
    return keys, order
