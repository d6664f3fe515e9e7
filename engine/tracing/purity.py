"""Telling from its bytecode that a key function has no side effects, so that its keys can be reused."""

import dis
import math
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_PURE_NAMES = frozenset(
    [
        *(
            "abs",
            "all",
            "any",
            "bool",
            "float",
            "frozenset",
            "int",
            "len",
            "list",
            "map",
            "max",
            "min",
            "pow",
        ),
        *(
            "range",
            "set",
            "sorted",
            "sum",
            "tuple",
            "zip",
            "get",
            "items",
            "keys",
            "values",
            "degree",
            "nodes",
        ),
        *(name for name in vars(math) if not name.startswith("_")),
    ]
)
"""Built-in functions and methods that only read."""
_WRITING = ("STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "STORE_GLOBAL", "STORE_DEREF", "DELETE_", "IMPORT_")


@cache
def _names_read(code: CodeType) -> frozenset[str] | None:
    """Return the global names that some code reads, or None if it may write or call an unknown method."""
    names: set[str] = set()
    for step in dis.get_instructions(code):
        in_place = step.opname == "BINARY_OP" and step.argrepr.endswith("=")
        unknown = step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval not in _PURE_NAMES
        if in_place or unknown or step.opname.startswith(_WRITING):
            return None
        if step.opname == "LOAD_GLOBAL":
            names.add(step.argval)
    for inner in (constant for constant in code.co_consts if isinstance(constant, CodeType)):
        if (more := _names_read(inner)) is None:
            return None
        names |= more
    return frozenset(names)


def is_pure(function: Any, depth: int = 3) -> bool:
    """Return whether a key function can be skipped without changing anything else. In doubt, it cannot."""
    if type(function) is not FunctionType or not depth or (names := _names_read(function.__code__)) is None:
        return False
    try:
        used = [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:
        return False
    used += [
        *(function.__defaults__ or ()),
        *(function.__globals__.get(name, print) for name in names - _PURE_NAMES),
    ]
    used += [function.__globals__[name] for name in names & _PURE_NAMES if name in function.__globals__]
    return all(_is_safe_to_use(each, depth - 1) for each in used)


def _is_safe_to_use(value: Any, depth: int) -> bool:
    """Return whether reading or calling a value changes nothing."""
    if isinstance(value, ModuleType | np.ufunc):
        return True
    if callable(value):
        library = getattr(value, "__module__", None) or ""
        stand_in = type(value) is FunctionType and library.startswith("engine.tracing.")
        return library == "math" or stand_in or is_pure(value, depth)
    # A class of the user's could count its look-ups, and a defaultdict grows by them.
    library = type(value).__module__.partition(".")[0]
    return library in ("builtins", "numpy", "networkx", "engine") and not hasattr(type(value), "__next__")
