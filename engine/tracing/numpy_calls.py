"""Calling a function of NumPy or SciPy in a traced run. One that no rule covers is an escape."""

import sys
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from engine.tracing.array_functions import EXACT_RULES, REORDERED_RULES
from engine.tracing.arrays import (
    TracedArray,
    at_probe,
    box,
    boxes,
    can_wrap,
    elements,
    is_boxed,
    objects,
    unbox,
)
from engine.tracing.call_cache import remembered
from engine.tracing.elementwise import apply_ufunc, has_rule
from engine.tracing.scalars import TRACED, Scalar, rerounded
from engine.tracing.trace import TRACE

_MOVING = frozenset({
    "append", "array", "array_split", "asanyarray", "asarray", "ascontiguousarray", "atleast_1d",
    "atleast_2d", "block", "broadcast_arrays", "broadcast_to", "column_stack", "compress", "concatenate",
    "copy", "delete", "diag", "diagonal", "dstack", "empty_like", "expand_dims", "flatten", "flip", "fliplr",
    "flipud", "fromiter", "full", "full_like", "hsplit", "hstack", "insert", "meshgrid", "moveaxis",
    "ones_like", "ravel", "repeat", "reshape", "roll", "select", "split", "squareform", "squeeze", "stack",
    "swapaxes", "take", "take_along_axis", "tile", "transpose", "tril", "triu", "vsplit", "vstack", "where",
    "zeros_like",
})  # fmt: skip
"""These only move elements about, so boxes pass through them."""
_WRITING = frozenset(["copyto", "fill", "fill_diagonal", "put", "put_along_axis", "putmask"])
"""These move elements into their first argument."""
_SHAPES = frozenset(["shape", "ndim", "size", "isscalar", "triu_indices_from", "diag_indices_from"])
_TRUTH = frozenset(["all", "any", "argwhere", "count_nonzero", "flatnonzero", "nonzero", "where"])
"""These need only know which elements of their first argument are 0."""
_IN_ORDER = frozenset(["cumprod", "cumsum", "diff", "kron", "outer", "polyval", "accumulate"])
"""These work on arrays of objects, by the same steps as on doubles."""
_IN_ANY_ORDER = frozenset(
    [
        "average",
        "convolve",
        "cross",
        "einsum",
        "inner",
        "prod",
        "reduce",
        "tensordot",
        "trace",
        "trapezoid",
        "vdot",
    ]
)
"""These work on arrays of objects, by steps that may be in another order."""
_BY_BLAS = frozenset(["inv", "pinv", "lstsq", "matrix_power"])
"""These may round two equal entries differently, by their places."""
_LIBRARIES = "numpy", "numpy.linalg", "scipy.special", "scipy.linalg", "scipy.spatial.distance"
_NO_NUMBERS = frozenset([int, float, bool, str, type(None), slice, np.float64, np.int64])
GENERATORS = np.random.Generator, np.random.RandomState


class _Arguments:
    """The arguments of one call, with boxes for the traced numbers and with no wrappers."""

    def __init__(self, positional: tuple[Any, ...], named: dict[str, Any]) -> None:
        self.traced = self.wrapped = False
        self.plain_arrays: list[Any] = []
        self.positional = [self._unwrap(each) for each in positional]
        self.named = {name: self._unwrap(each) for name, each in named.items()}

    def _unwrap(self, value: Any) -> Any:
        """Return an argument with boxes and no wrappers, and note what it held."""
        kind = type(value)
        if kind is TracedArray:
            self.wrapped = True
            self.traced = self.traced or bool(is_boxed(value._data).any())
            return value._data
        if kind in TRACED:
            self.traced = True
            return box(value)
        if kind is list or kind is tuple:
            if _NO_NUMBERS.issuperset(map(type, value)):
                return value
            members = list(map(self._unwrap, value))
            return kind(members) if self.traced or self.wrapped else value
        if kind is np.ndarray:
            self.plain_arrays.append(value)
        return value

    def call(self, function: Callable[..., Any], change: Callable[[Any], Any] | None = None) -> Any:
        """Call a function, after changing each argument that holds boxes."""
        if change is None:
            return function(*self.positional, **self.named)
        positional = (change(each) if _has_boxes(each) else each for each in self.positional)
        named = {name: change(each) if _has_boxes(each) else each for name, each in self.named.items()}
        return function(*positional, **named)

    def wrap(self, result: Any) -> Any:
        """Return a result as the user's code should get it."""
        kind = type(result)
        if can_wrap(result):
            # No box may get into the memory of an array that has no wrapper.
            shared = any(np.may_share_memory(result, each) for each in self.plain_arrays)
            wanted = TRACE.wrap_arrays or ((self.traced or self.wrapped) and result.dtype == np.float64)
            return TracedArray(result) if wanted and not shared else result
        if kind is tuple or kind is list:
            return kind(map(self.wrap, result))
        return unbox(result) if kind is np.float64 else result


def _has_boxes(value: Any) -> bool:
    if type(value) in (list, tuple):
        return any(map(_has_boxes, value))
    return isinstance(value, float | np.ndarray) and bool(is_boxed(np.asarray(value)).any())


def _at_probe(value: Any) -> Any:
    """Return an argument with each box replaced by its number's value at the probe."""
    if type(value) in (list, tuple):
        return type(value)(map(_at_probe, value))
    return at_probe(value)[()] if _has_boxes(value) else value


def call_numpy(function: Callable[..., Any], /, *positional: Any, **named: Any) -> Any:
    """Return what a library function returns for arguments that may be traced, or hold traced numbers."""
    if function is np.fromiter and len(positional) + len(named) == 2:
        positional = list(positional[0]), *positional[1:]
    arguments = _Arguments(positional, named)
    if not arguments.traced:
        return arguments.wrap(arguments.call(function))
    name = _rule_name(function)
    compute = partial(_by_rule, function, name, arguments, positional, named)
    shares_memory = name in _MOVING or name in _WRITING or name == "astype" or "out" in named
    try:
        if shares_memory or isinstance(getattr(function, "__self__", None), GENERATORS):
            return compute()
        return remembered([function, *arguments.positional, *arguments.named.items()], compute)
    except Exception:
        # If the fault is the user's, the function itself will raise it.
        TRACE.note_conversion("function", f"{getattr(function, '__name__', 'a function')}()")
        return arguments.call(function, _at_probe)


def _by_rule(
    function: Any, name: str, arguments: _Arguments, positional: tuple[Any, ...], named: dict[str, Any]
) -> Any:
    """Return the traced result of a call, or raise an error if no rule covers it."""
    targets = named.get("out", positional[0] if name in _WRITING else None)
    [target] = targets if type(targets) is tuple else [targets]
    if any(each.dtype == object for each in arguments.plain_arrays):
        return arguments.call(function, objects)
    if target is not None and (type(target) is not TracedArray or target.dtype != np.float64):
        raise TypeError("The target cannot hold traced numbers.")
    if name and isinstance(function, np.ufunc) and has_rule(function) and len(positional) == function.nin:
        result = arguments.wrap(arguments.call(partial(apply_ufunc, function)))
        return result[()] if target is None else target
    if "out" in named and target is not None:
        target[...] = call_numpy(function, *positional, **{key: named[key] for key in named.keys() - {"out"}})
        return target
    if name in _TRUTH and _has_boxes(arguments.positional[0]):
        return call_numpy(function, TracedArray.of(positional[0]) != 0, *positional[1:], **named)
    if name in _SHAPES or name in _WRITING:
        return arguments.call(function)
    if name in _MOVING:
        return _move(function, name, arguments)
    if name in _IN_ORDER or name in _IN_ANY_ORDER:
        found = arguments.call(function, objects)
        result = call_numpy(np.array, found.tolist() if type(found) is np.ndarray else found, np.float64)
        return result[()] if name in _IN_ORDER else _rerounded(result, name, by_place=True)
    if isinstance(owner := getattr(function, "__self__", None), GENERATORS):
        positional = owner, *positional
    if name in EXACT_RULES:
        return EXACT_RULES[name](*positional, **named)
    return _rerounded(REORDERED_RULES[name](*positional, **named), name, by_place=name in _BY_BLAS)


def _move(function: Callable[..., Any], name: str, arguments: _Arguments) -> Any:
    """Call a function that moves elements about, and check that it kept them as doubles."""
    with np.errstate(invalid="raise"):
        result = arguments.call(function)
    if type(result) is np.ndarray and result.dtype == object and set(map(type, result.flat)) <= {float, int}:
        return objects(result.astype(np.float64))
    members = result if isinstance(result, tuple | list) else [result]
    if any(each.dtype != np.float64 for each in members) and name not in ("zeros_like", "ones_like"):
        raise TypeError("Only doubles are traced.")
    return arguments.wrap(result)


def _rerounded(result: Any, name: str, by_place: bool) -> Any:
    """Return a result whose numbers equal the given ones only on paper, as the library takes other steps."""
    if type(result) is tuple:
        return tuple(_rerounded(each, name, by_place) for each in result)
    if type(result) is not TracedArray:
        return rerounded(result, name)
    values = enumerate(elements(result._data))
    changed = [rerounded(each, (name, result.shape, by_place and place)) for place, each in values]
    return TracedArray(boxes(changed).reshape(result.shape))[()]


@lru_cache(1024)
def _rule_name(function: Any) -> str:
    """Return a function's name if the rules mean it by that name, and else an empty text."""
    name, owner = getattr(function, "__name__", ""), getattr(function, "__self__", None)
    if isinstance(owner, np.ufunc):
        return name if owner in (np.add, np.subtract, np.multiply, np.maximum, np.minimum) else ""
    if isinstance(owner, GENERATORS):
        return name if name in ("choice", "normal") else ""
    if owner is np.r_ or owner is np.c_:
        return "concatenate"
    if function is getattr(sys.modules.get("scipy.linalg"), "cholesky", None):
        return ""  # Unlike NumPy's, it gives the upper factor.
    holders = np.ndarray, *map(sys.modules.get, _LIBRARIES)
    return name if any(vars(holder).get(name) is function for holder in holders if holder) else ""


Scalar.call_numpy = staticmethod(call_numpy)
