"""A size-bounded cache of results, shared between threads."""

import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import fields, is_dataclass
from itertools import islice
from threading import Lock
from typing import Any, TypeVar, cast

import numpy as np

Value = TypeVar("Value")

_SAMPLE = 8
_DEPTH = 7


def estimate_bytes(value: Any, depth: int = _DEPTH) -> int:
    """Estimate the memory that a value holds, from a few members of each long collection."""
    if isinstance(value, np.ndarray):
        return int(value.nbytes) + 128
    size = sys.getsizeof(value)
    if not depth or isinstance(value, type):
        return size
    if is_dataclass(value):
        return size + sum(estimate_bytes(getattr(value, each.name), depth - 1) for each in fields(value))
    if isinstance(value, Mapping | tuple | list | set | frozenset) and value:
        members = value.values() if isinstance(value, Mapping) else value
        sample = list(islice(members, 0, None, max(len(value) // _SAMPLE, 1)))
        return size + len(value) * sum(estimate_bytes(each, depth - 1) for each in sample) // len(sample)
    return size


class Cache:
    """Evicts the least recently used values once it is over its capacity in bytes, but never the newest."""

    def __init__(self, capacity: int = 512 << 20) -> None:
        self._capacity = capacity
        self._size = 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = Lock()

    def peek(self, key: Hashable) -> Any:
        """Return the value under `key`, or None."""
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key, (None,))[0]

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Return the value under `key`, computing it if it is absent. No thread waits for another's."""
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return cast(Value, self._entries[key][0])
        value = compute()
        size = estimate_bytes(value)
        with self._lock:
            if key not in self._entries:
                self._entries[key] = value, size
                self._size += size
            while self._size > self._capacity and len(self._entries) > 1:
                self._size -= self._entries.popitem(last=False)[1][1]
        return value
