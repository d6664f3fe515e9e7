"""What takes the place of Python's own functions in a traced run. On plain numbers it acts the same."""

import builtins
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FunctionType, MethodType, ModuleType
from typing import Any

from engine.tracing.forms import FORMS
from engine.tracing.modules import is_library
from engine.tracing.selections import traced_max, traced_min, traced_sorted

Namespace = dict[str, Any]

_ABSENT = object()
_log = math.log


def _or_traced(plain: Callable[..., Any], traced: Callable[..., Any]) -> Callable[..., Any]:
    def either(*given: Any) -> Any:
        return plain(*given) if FORMS.isdisjoint(map(type, given)) else traced(*given)

    return either


def _logarithm(number: Any, base: Any = math.e) -> Any:
    above, below = (each.log() if type(each) in FORMS else _log(each) for each in (number, base))
    return above / below


def _exact_sum(given: Any, plain: Callable[[Any], float] = math.fsum) -> Any:
    terms = list(given)
    return plain(terms) if FORMS.isdisjoint(map(type, terms)) else sum(terms)


def _print(*given: Any, file: Any = None, **options: Any) -> None:
    if file not in (None, sys.stdout, sys.stderr):
        print(*given, file=file, **options)


_MATH: Namespace = {
    "fsum": _exact_sum,
    **{
        name: _or_traced(getattr(math, name), traced)
        for name, traced in dict[str, Callable[..., Any]](
            exp=lambda number: number.exp(),
            exp2=lambda number: 2.0**number,
            log=_logarithm,
            log2=partial(_logarithm, base=2),
            log10=partial(_logarithm, base=10),
            sqrt=lambda number: number.sqrt(),
            pow=pow,
            fabs=abs,
            isnan=lambda number: math.isnan(number.value()),
            isinf=lambda number: math.isinf(number.value()),
            isfinite=lambda number: math.isfinite(number.value()),
        ).items()
    },
}
_BY_IDENTITY = {id(getattr(math, name)): stand_in for name, stand_in in _MATH.items()}
_BUILTINS: Namespace = {"max": traced_max, "min": traced_min, "sorted": traced_sorted, "print": _print}


def own_functions(run: Any) -> list[FunctionType]:
    """The user's own functions that `run` can reach by name or closure: those outside any library."""
    found: dict[int, FunctionType] = {}
    seen, waiting = set[int](), [run]
    while waiting:
        each = waiting.pop()
        if id(each) in seen:
            continue
        seen.add(id(each))
        kind = type(each)
        if kind is FunctionType and (not found or not is_library(each.__code__.co_filename)):
            found[id(each)] = each
            if id(each.__globals__) not in seen:
                seen.add(id(each.__globals__))
                waiting += each.__globals__.values()
            waiting += [cell.cell_contents for cell in each.__closure__ or () if repr(cell)[-6:] != "empty>"]
        elif kind is partial:
            waiting += [each.func, *each.args, *each.keywords.values()]
        elif kind is MethodType:
            waiting.append(each.__func__)
        elif kind is ModuleType and not is_library(getattr(each, "__file__", None) or __file__):
            waiting += vars(each).values()
        elif each is run and callable(each):
            waiting.append(kind.__call__)
    return list(found.values())


@contextmanager
def standing_in(namespaces: list[Namespace]) -> Iterator[None]:
    """Put the stand-ins into `math` and into the user's modules, and take them out again."""
    changes = [(vars(math), name, stand_in) for name, stand_in in _MATH.items()]
    for space in namespaces:
        changes += [
            (space, name, _BY_IDENTITY[id(old)]) for name, old in space.items() if id(old) in _BY_IDENTITY
        ]
        unshadowed = (
            name for name in _BUILTINS if space.get(name, vars(builtins)[name]) is vars(builtins)[name]
        )
        changes += [(space, name, _BUILTINS[name]) for name in unshadowed]
    before = [space.get(name, _ABSENT) for space, name, _ in changes]
    try:
        for space, name, stand_in in changes:
            space[name] = stand_in
        yield
    finally:
        for (space, name, _), old in zip(changes, before, strict=True):
            if old is _ABSENT:
                space.pop(name, None)
            else:
                space[name] = old
