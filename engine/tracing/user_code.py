"""Finding the user's own code, as opposed to libraries, from the functions that DDAD was given."""

import dis
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from engine.tracing.modules import is_library

_HANDLER = dis.opmap["PUSH_EXC_INFO"]
_MAX_MEMBERS = 64
"""A longer list or dict is data, and is not searched for functions."""


@dataclass(frozen=True)
class UserCode:
    """What the tracer needs to know of the user's functions."""

    namespaces: list[dict[str, Any]]
    """The globals of its functions."""
    files: list[str]
    catching: frozenset[CodeType]
    """The code of those functions that can catch an exception."""
    reads_class: bool
    """Whether any of it reads `__class__`, which is the real float and never its stand-in."""

    @staticmethod
    def reachable_from(roots: list[Any], others: list[Any]) -> "UserCode":
        """Collect the functions that some objects can reach by a name, a closure, a class or an import.

        The roots count as the user's even if they lie in a library.
        """
        functions: list[FunctionType] = []
        codes: list[CodeType] = []
        seen: set[int] = set()
        waiting = [*roots, *others]
        for each in waiting:
            if id(each) in seen:
                continue
            seen.add(id(each))
            if type(each) is FunctionType:
                if not is_library(each.__code__.co_filename) or any(each is root for root in roots):
                    functions.append(each)
                    waiting += [
                        each.__code__,
                        *(() if id(each.__globals__) in seen else each.__globals__.values()),
                    ]
                    seen.add(id(each.__globals__))
            elif type(each) is CodeType:
                codes.append(each)
            waiting += _referents(each)
        return UserCode(
            list({id(each.__globals__): each.__globals__ for each in functions}.values()),
            list(dict.fromkeys(code.co_filename for code in codes)),
            frozenset(code for code in codes if _HANDLER in code.co_code[::2]),
            any("__class__" in code.co_names for code in codes),
        )


def _is_own_module(module: Any) -> bool:
    return not is_library(vars(module).get("__file__") or __file__)


def _referents(value: Any) -> list[Any]:
    """Return the objects through which a value may lead to functions of the user's."""
    kind = type(value)
    if kind is FunctionType:
        found = [*(value.__defaults__ or ()), *vars(value).values()]
        for cell in value.__closure__ or ():
            with suppress(ValueError):
                found.append(cell.cell_contents)
        return found
    if kind is CodeType:
        # A name may be that of a module which is imported inside the function.
        inner = [each for each in value.co_consts if type(each) is CodeType]
        return [*inner, *map(sys.modules.get, value.co_names)]
    if kind is ModuleType:
        return list(vars(value).values()) if _is_own_module(value) else []
    if kind is partial:
        return [value.func, *value.args, *value.keywords.values()]
    if kind in (MethodType, staticmethod, classmethod, property):
        return [getattr(value, name, None) for name in ("__func__", "__self__", "fget")]
    if kind in (list, tuple, dict):
        members = value.values() if kind is dict else value
        return list(filter(callable, members)) if len(value) <= _MAX_MEMBERS else []
    if issubclass(kind, type):
        module = sys.modules.get(value.__module__)
        own = module is None or value.__module__ == "__main__" or _is_own_module(module)
        return [*vars(value).values(), *value.__bases__] if own else []
    return [kind, getattr(value, "__wrapped__", None) if callable(value) else None]
