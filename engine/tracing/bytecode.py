"""What can be told of a user's functions from their bytecode."""

import dis
import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from engine.tracing.trace import SourceLine, source_line

_CALLS = frozenset(
    [
        *(
            "abs",
            "all",
            "any",
            "bool",
            "frozenset",
            "int",
            "len",
            "list",
            "map",
            "max",
            "min",
            "pow",
            "range",
        ),
        *("set", "sorted", "sum", "tuple", "zip", "get", "items", "keys", "values", "degree", "nodes"),
        *(name for name in vars(math) if not name.startswith("_")),
    ]
)
_WRITING = ("STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "STORE_GLOBAL", "STORE_DEREF", "DELETE_", "IMPORT_")


@cache
def _names_read(code: CodeType) -> frozenset[str] | None:
    """The global names that some code reads, or None if it may write anywhere or call a strange method."""
    names: set[str] = set()
    for step in dis.get_instructions(code):
        in_place = step.opname == "BINARY_OP" and step.argrepr.endswith("=")
        strange = step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval not in _CALLS
        if in_place or strange or step.opname.startswith(_WRITING):
            return None
        if step.opname == "LOAD_GLOBAL":
            names.add(step.argval)
    for inner in (constant for constant in code.co_consts if isinstance(constant, CodeType)):
        if (more := _names_read(inner)) is None:
            return None
        names |= more
    return frozenset(names)


def line_using(names: Collection[str], functions: Iterable[FunctionType]) -> SourceLine | None:
    codes = [function.__code__ for function in functions]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        for step in dis.get_instructions(code):
            if step.opcode in dis.hasname and step.argval in names and step.positions:
                return source_line(code.co_filename, step.positions.lineno or 0)
    return None


def is_pure(function: Any, depth: int = 3) -> bool:
    """Whether a key function can be skipped without changing anything else. In doubt, it cannot."""
    if type(function) is not FunctionType or not depth or (names := _names_read(function.__code__)) is None:
        return False
    try:
        used = [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:
        return False
    used += [
        *(function.__defaults__ or ()),
        *(function.__globals__.get(name, print) for name in names - _CALLS),
    ]
    used += [function.__globals__[name] for name in names & _CALLS if name in function.__globals__]
    return all(_is_inert(each, depth - 1) for each in used)


def _is_inert(value: Any, depth: int) -> bool:
    if type(value) is ModuleType:
        return True
    if callable(value):
        ours = getattr(value, "__module__", None) in (
            "math",
            "engine.tracing.selections",
            "engine.tracing.stand_ins",
        )
        return ours or is_pure(value, depth)
    return not (isinstance(value, defaultdict) or hasattr(type(value), "__next__"))
