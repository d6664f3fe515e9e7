"""Remembering calls to NumPy along a line. A run repeats those of the run that cut its interval away."""

from collections.abc import Callable, Hashable
from copy import copy
from struct import pack
from typing import Any

import numpy as np

from engine.tracing.trace import TRACE

_MAX_ELEMENTS = 5_000_000
_ELEMENTS_PER_ENTRY = 100
_RESULTS = TRACE.new_table()
"""For each call: the interval on which its result holds, the steps that it took, and the result."""


def remembered(call: Any, compute: Callable[[], Any]) -> Any:
    """Return the result of an equal call if it holds on all of the present interval, or else compute it.

    `call` is the function and its arguments, with boxes. It must have no side effects, and return no view.
    """
    trace, ends = TRACE, TRACE.cell.part
    if len(ends) > 2 or not trace.recording:
        return compute()
    known = _RESULTS.get(key := _key(call))
    if known and known[0][0] <= ends[0] and ends[1] <= known[0][1]:
        trace.steps += known[1]
        return copy(known[2])
    steps, result = trace.steps, compute()
    if not (trace.ties or trace.conversions) and hasattr(result, "size") and result.dtype != object:
        if len(_RESULTS) * (_ELEMENTS_PER_ENTRY + result.size) > _MAX_ELEMENTS:
            _RESULTS.clear()
        _RESULTS[key] = trace.cell.part, trace.steps - steps, copy(result)
    return result


def _key(value: Any) -> Hashable:
    """Return a key for an argument, which tells boxes apart by their bits."""
    kind = type(value)
    if kind is np.ndarray and value.dtype != object:
        return value.dtype, value.shape, value.strides, hash(value.tobytes())
    if kind is list or kind is tuple:
        return kind, *map(_key, value)
    if kind is float or kind is np.float64:
        return pack("d", value)
    known = value is None or callable(value) or isinstance(value, int | str | np.integer)
    return (kind, value) if known else object()
