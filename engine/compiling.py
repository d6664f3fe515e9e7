"""How the engine's loops are compiled by numba."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

from numba import njit
from numba.core.cpu import CPUTargetOptions

Function = TypeVar("Function", bound=Callable[..., Any])

# Without these, compiling takes longer and loops count references. They are private to numba, so each
# is asked for only while numba still has it.
_LEAN = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}


@cache
def _checksum(path: str) -> int:
    return crc32(Path(path).read_bytes())


def _name_files_by_process(dispatcher: Any) -> None:
    """Two processes that compile at once would number their files alike, and could swap their contents."""
    with suppress(AttributeError):  # The pattern is private to numba.
        files = dispatcher._cache._cache_file
        files._data_name_pattern = files._data_name_pattern.replace(".nbc", f".{os.getpid()}.nbc")


def kernel_with(**options: Any) -> Callable[[Function], Function]:
    """As `kernel`, with more of numba's options."""

    def compiled(function: Function) -> Function:
        # numba reads an older version's cache before it sees that it is stale, and fails on renamed types.
        function.__qualname__ += f"_{_checksum(function.__code__.co_filename):x}"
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
    lean: dict[str, Any] = {name: value for name, value in _LEAN.items() if hasattr(CPUTargetOptions, name)}
    return cast(Function, njit(function, error_model="numpy", **lean))
