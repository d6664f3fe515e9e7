"""Compiling the engine's loops with numba, which is imported only when something is compiled."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeVar, cast
from zlib import crc32

Function = TypeVar("Function", bound=Callable[..., Any])

# Without these, compiling takes longer and loops count references. They are private to numba, so each
# is asked for only while numba still has it.
_LEAN = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}

# The interpreter takes about as long over this many loop iterations as numba takes to load from its cache.
_interpreter_budget = 600_000.0


@cache
def _checksum(folder: Path) -> int:
    """Return a checksum of the modules in a folder that mention kernels."""
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    return crc32(b"".join(source for source in sources if b"kernel" in source))


def _name_files_by_process(dispatcher: Any) -> None:
    """Put the process id in the cache's file names, or two processes could overwrite each other's."""
    with suppress(AttributeError):  # The pattern is private to numba.
        files = dispatcher._cache._cache_file
        files._data_name_pattern = files._data_name_pattern.replace(".nbc", f".{os.getpid()}.nbc")


def kernel_with(**options: Any) -> Callable[[Function], Function]:
    """Return a decorator like `kernel` that passes more options to numba."""
    from numba import njit

    def compiled(function: Function) -> Function:
        # numba's cache does not notice a change in a callee's file, and fails on types that were renamed.
        function.__qualname__ += f"_{_checksum(Path(function.__code__.co_filename).parent):x}"
        dispatcher = njit(function, nogil=True, **options)
        # With no writable folder for its cache, a kernel is compiled anew in each run.
        with suppress(RuntimeError):
            dispatcher.enable_caching()
            _name_files_by_process(dispatcher)
        return cast(Function, dispatcher)

    return compiled


def kernel(function: Function) -> Function:
    """Compile a function at its first call, to run without the GIL, and keep the result on disk."""
    return kernel_with()(function)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It may not allocate, and divides by zero as NumPy does."""
    from numba import njit
    from numba.core.cpu import CPUTargetOptions

    lean: dict[str, Any] = {name: value for name, value in _LEAN.items() if hasattr(CPUTargetOptions, name)}
    return cast(Function, njit(function, error_model="numpy", **lean))


@cache
def compiled(module: ModuleType) -> Any:
    """Return a copy of a module of plain functions in which each is a kernel that calls the other kernels.

    That includes the functions that it imports from the engine, which may use no globals of their own.
    """
    namespace = dict(vars(module))
    for name, value in vars(module).items():
        if isinstance(value, FunctionType) and value.__module__.startswith("engine."):
            namespace[name] = kernel(FunctionType(value.__code__, namespace, name))
    return SimpleNamespace(**namespace)


def should_compile(iterations: float) -> bool:
    """Return whether a job of so many loop iterations should run compiled, or else be interpreted.

    Jobs are interpreted until together they have taken as long as loading numba would. So a small
    problem waits for neither numba nor its compiler, and a long series of them still runs at full speed.
    """
    global _interpreter_budget
    _interpreter_budget -= iterations
    return _interpreter_budget < 0
