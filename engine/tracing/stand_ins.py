"""What takes the place of built-in and library functions in the user's modules during a traced run.

On plain numbers each stand-in acts as the original.
"""

import builtins
import io
import logging
import math
import statistics
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain
from types import ModuleType
from typing import Any

import numpy as np

from engine.tracing.arrays import TracedArray
from engine.tracing.elementwise import smooth
from engine.tracing.numpy_calls import GENERATORS, call_numpy
from engine.tracing.scalars import TRACED, Number, bare, extreme_of_two, rerounded, total
from engine.tracing.selections import traced_max, traced_min, traced_sorted
from engine.tracing.trace import TRACE
from engine.tracing.user_code import UserCode

Namespace = dict[str, Any]
Change = tuple[Namespace, str, Any]
"""A name in a namespace, and its stand-in."""

_ABSENT = object()
_SUM, _IMPORT = builtins.sum, builtins.__import__
_LOGGING_METHODS = "debug", "info", "warning", "error", "exception", "critical", "log"


class _Proxy:
    """Stands for a module, function or random generator of NumPy or SciPy, or for math or statistics."""

    __class__ = property(lambda self: type(self._original))

    def __init__(self, original: Any) -> None:
        self._original = original

    def __getattr__(self, name: str) -> Any:
        found = vars(self)[name] = stand_in(getattr(self._original, name))
        return found

    def __call__(self, /, *positional: Any, **named: Any) -> Any:
        result = call_numpy(self._original, *positional, **named)
        return _Proxy(result) if TRACE.wrap_arrays and type(result) in GENERATORS else result

    def __getitem__(self, index: Any) -> Any:
        return call_numpy(self._original.__getitem__, index)


class _TypeStandIn(type):
    """The class of the stand-ins for `float` and `type`, which pass for them in `isinstance` too."""

    original: type
    function: Callable[..., Any]

    def __call__(cls, *given: Any, **options: Any) -> Any:
        return cls.function(*given, **options)

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, cls.original)

    def __subclasscheck__(cls, kind: type) -> bool:
        return kind is cls or issubclass(kind, cls.original)

    def __eq__(cls, other: object) -> bool:
        return other is cls or other is cls.original

    def __hash__(cls) -> int:
        return hash(cls.original)

    def __getattr__(cls, name: str) -> Any:
        return getattr(cls.original, name)


def _float(value: Any = 0.0, /) -> Any:
    """Return a number as a Python float, which stays traced if it was."""
    if type(value) is TracedArray and not value.ndim:
        return value.item()
    return bare(value)


def _type(value: Any, /, *rest: Any) -> Any:
    """Return a value's type as a plain run would see it."""
    if rest:
        return type(value, *rest)
    kind = value.__class__ if type(value) in (*TRACED, TracedArray, _Proxy) else type(value)
    return _FLOAT if kind is float and sys._getframe(2).f_globals.get("float") is _FLOAT else kind


_FLOAT = _TypeStandIn("float", (float,), {"original": float, "function": _float, "dtype": np.dtype(float)})
_TYPE = _TypeStandIn("type", (), {"original": type, "function": _type})


def _sum(given: Iterable[Any], /, start: Any = 0) -> Any:
    """Add as Python 3.12 does, which corrects for rounding, so that a running total may differ."""
    terms = list(given)
    kinds = {type(start), *map(type, terms)}
    if Number not in kinds:
        return _SUM(terms, start)
    if kinds <= {Number, float, int, bool}:
        return total(map(bare, [start, *terms]), "sum")
    return rerounded(_SUM(terms, start), "sum")


def _note_logging() -> None:
    """Tell the trace that the stand-in which calls this was called to print or log."""
    caller = sys._getframe(2)
    while caller.f_back and caller.f_globals is vars(logging):
        caller = caller.f_back
    TRACE.note_logging(caller)


def _print(*given: Any, file: Any = None, **options: Any) -> None:
    """Drop what would go to the standard streams, and print anything else."""
    if isinstance(sys.stdout if file is None else file, DiscardedOutput):
        _note_logging()
    else:
        print(*given, file=file, **options)


class DiscardedOutput(io.TextIOBase):
    """Takes the place of the standard output."""

    def write(self, text: str) -> int:
        _note_logging()
        return len(text)


def _logging_method(original: Callable[..., None], thread: int) -> Callable[..., None]:
    """Return a method for loggers that drops the messages of one thread."""

    def method(*given: Any, **options: Any) -> None:
        if threading.get_ident() == thread:
            _note_logging()
        else:
            original(*given, **options)

    return method


def _on_numbers(original: Callable[..., Any], traced: Callable[..., Any]) -> Callable[..., Any]:
    """Return a function that is `traced` if any argument is a traced number, and else the original."""

    def function(*given: Any, **options: Any) -> Any:
        if TRACED.isdisjoint(map(type, given)):
            return original(*given, **options)
        return traced(*map(bare, given), **options)

    return function


def _on_sequences(original: Callable[..., Any], traced: Callable[..., Any]) -> Callable[..., Any]:
    """As `_on_numbers`, for a function of sequences of numbers."""

    def function(*given: Any) -> Any:
        sequences = [*map(tuple, given)]
        for member in chain(*sequences):
            if type(member) in TRACED:
                return traced(*(list(map(bare, each)) for each in sequences))
        return original(*sequences)

    return function


def _logarithm(number: Any, *base: Any) -> Any:
    logs = [
        smooth("log", "math", each) if type(each) is Number else math.log(each) for each in (number, *base)
    ]
    return logs[0] / logs[1] if base else logs[0]


def _length(*sides: Any) -> Any:
    return rerounded(smooth("sqrt", "math", total([each * each for each in sides], "hypot")), "hypot")


def _is_close(a: Any, b: Any, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    larger = partial(extreme_of_two, largest=True)
    return bool(abs(a - b) <= larger(rel_tol * larger(abs(a), abs(b)), abs_tol) < math.inf)


_SAME_NAMES = "exp exp2 expm1 log2 log10 log1p sqrt cbrt sin cos tan sinh cosh tanh erf erfc gamma"
_NUMPY_NAMES = {name: name for name in _SAME_NAMES.split()} | {"lgamma": "gammaln"}
_NUMPY_NAMES |= {f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "tanh")}
_OF_NUMBERS: dict[Any, Callable[..., Any]] = {
    **{getattr(math, name): partial(smooth, in_numpy, "math") for name, in_numpy in _NUMPY_NAMES.items()},
    math.log: _logarithm,
    math.pow: pow,
    math.fabs: abs,
    math.hypot: _length,
    math.isclose: _is_close,
    math.copysign: lambda size, sign: -abs(size) if sign < 0 else abs(size),
    # A comparison with infinity checks that the number is finite.
    math.isfinite: lambda number: number < math.inf,
    **dict.fromkeys([math.isnan, math.isinf], lambda number: not number < math.inf),
}
_OF_SEQUENCES: dict[Any, Callable[..., Any]] = {
    # These round once, so the order of the terms does not matter.
    math.fsum: lambda terms: total(sorted(terms, key=lambda each: getattr(each, "seed", each)), "fsum"),
    math.dist: lambda one, other: _length(*(a - b for a, b in zip(one, other, strict=True))),
    statistics.mean: lambda terms: rerounded(total(terms, "mean") / len(terms), "mean"),
}
_BUILTINS: Namespace = {
    **{"max": traced_max, "min": traced_min, "sorted": traced_sorted},
    **{"print": _print, "float": _FLOAT, "type": _TYPE},
    **({"sum": _sum} if sys.version_info >= (3, 12) else {}),
}
_BY_IDENTITY = {
    **{id(original): _on_numbers(original, traced) for original, traced in _OF_NUMBERS.items()},
    **{id(original): _on_sequences(original, traced) for original, traced in _OF_SEQUENCES.items()},
    **{id(getattr(builtins, name)): function for name, function in _BUILTINS.items()},
}


def stand_in(value: Any) -> Any:
    """Return what a traced run should see in place of a global value. Mostly that is the value itself."""
    kind = type(value)
    if id(value) in _BY_IDENTITY:
        return _BY_IDENTITY[id(value)]
    if kind is ModuleType:
        wanted = value.__name__.partition(".")[0] in ("math", "statistics", "numpy", "scipy")
    elif callable(value) and not isinstance(value, type) and kind is not _Proxy:
        library = str(getattr(value, "__module__", "")).partition(".")[0]
        owner = getattr(value, "__self__", value)
        wanted = isinstance(owner, (np.ufunc, *GENERATORS)) or (
            library in ("numpy", "scipy") and hasattr(value, "__name__")
        )
    else:
        wanted = value is np.r_ or value is np.c_
    return _Proxy(value) if wanted else value


@lru_cache(1)
def _library_changes(module_count: int) -> list[Change]:
    """Return the stand-ins for math in those loaded libraries that are plain Python over it."""
    names = [
        name for name in list(sys.modules) if name.partition(".")[0] in ("random", "statistics", "networkx")
    ]
    return [
        (space, name, stand_in(old))
        for space in map(vars, map(sys.modules.__getitem__, names))
        for name, old in space.items()
        if old is math or id(old) in _BY_IDENTITY
    ]


@contextmanager
def standing_in(code: UserCode) -> Iterator[None]:
    """Put the stand-ins into the user's modules, and take them out again."""
    namespaces = code.namespaces
    own = set(map(id, namespaces))

    def import_module(name: str, globals: Any = None, *more: Any, **options: Any) -> Any:
        module = _IMPORT(name, globals, *more, **options)
        return stand_in(module) if id(globals) in own and sys._getframe(1).f_locals is not globals else module

    changes: list[Change] = [(vars(builtins), "__import__", import_module)]
    changes += [(vars(builtins), "sum", _sum)] * ("sum" in _BUILTINS)
    changes += _library_changes(len(sys.modules))
    for space in namespaces:
        changes += [
            (space, name, new) for name, old in list(space.items()) if (new := stand_in(old)) is not old
        ]
    changes += [
        (space, name, new) for space in namespaces for name, new in _BUILTINS.items() if name not in space
    ]
    changes = [change for change in changes if not (code.reads_class and change[2] is _FLOAT)]
    before = [space.get(name, _ABSENT) for space, name, _ in changes]
    methods = {name: getattr(logging.Logger, name) for name in _LOGGING_METHODS}
    streams = sys.stdout, sys.stderr
    try:
        sys.stdout = sys.stderr = DiscardedOutput()
        for space, name, new in changes:
            space[name] = new
        for name, method in methods.items():
            setattr(logging.Logger, name, _logging_method(method, threading.get_ident()))
        yield
    finally:
        sys.stdout, sys.stderr = streams
        for name, method in methods.items():
            setattr(logging.Logger, name, method)
        for (space, name, _), old in zip(changes, before, strict=True):
            if old is _ABSENT:
                space.pop(name, None)
            else:
                space[name] = old
