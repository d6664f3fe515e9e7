"""Sorting in steps that are short enough to check for Cancel between them."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Ints
from engine.work import Work

_RUN = 1 << 17


def sort(keys: Ints, work: Work) -> Ints:
    """Sort the keys in place, checking for Cancel."""
    _halve(keys, lambda part: part.partition(len(part) // 2), np.ndarray.sort, work)
    return keys


def sorting_order(keys: Ints, work: Work) -> Ints:
    order = np.arange(len(keys))

    def split(part: Ints) -> None:
        part[:] = part[np.argpartition(keys[part], len(part) // 2)]

    def finish(part: Ints) -> None:
        part[:] = part[np.argsort(keys[part])]

    if (keys[1:] < keys[:-1]).any():
        _halve(order, split, finish, work)
    return order


def _halve(part: Ints, split: Callable[[Ints], None], finish: Callable[[Ints], None], work: Work) -> None:
    work.check()
    if len(part) <= _RUN:
        finish(part)
        return
    split(part)
    for half in np.split(part, [len(part) // 2]):
        _halve(half, split, finish, work)
