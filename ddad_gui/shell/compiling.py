"""Knowing when numba compiles, which takes seconds the first time, so that the window can say so."""

import sys
from functools import cache
from typing import Any

_compilations: list[object] = []


def is_compiling() -> bool:
    return bool(_compilations)


def watch_compiler() -> None:
    """Call it on a worker, once a study is imported. A study without kernels is spared numba."""
    if "numba" in sys.modules:
        _listen()


@cache
def _listen() -> None:
    from numba.core import event

    class Listener(event.Listener):
        def on_start(self, compilation: Any) -> None:
            _compilations.append(compilation)

        def on_end(self, compilation: Any) -> None:
            # A compilation may have begun before anyone listened.
            del _compilations[-1:]

    event.register("numba:compile", Listener())
