"""Sets of vertices for the kernels: vertex v is bit v % 64 of word v // 64."""

import numpy as np
from numpy.typing import NDArray

from engine.compiling import helper

Bits = NDArray[np.uint64]


@helper
def contains(bits: Bits, vertex: int) -> bool:
    return bool((bits[vertex >> 6] >> np.uint64(vertex & 63)) & np.uint64(1))


@helper
def toggle(bits: Bits, vertex: int) -> None:
    bits[vertex >> 6] ^= np.uint64(1) << np.uint64(vertex & 63)


@helper
def is_empty(bits: Bits) -> bool:
    union = np.uint64(0)
    for word in range(len(bits)):
        union |= bits[word]
    return not union


@helper
def are_equal(one: Bits, other: Bits) -> bool:
    difference = np.uint64(0)
    for word in range(len(one)):
        difference |= one[word] ^ other[word]
    return not difference


@helper
def copy_bits(source: Bits, target: Bits) -> None:
    for word in range(len(source)):
        target[word] = source[word]


@helper
def clear_bits(bits: Bits) -> None:
    for word in range(len(bits)):
        bits[word] = 0
