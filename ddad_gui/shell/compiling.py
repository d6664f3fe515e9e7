"""Knowing when numba compiles, which takes seconds the first time, so that the window can say so."""

import sys
from functools import cache
from typing import Any

_compilations: list[object] = []


def is_compiling() -> bool:
    return bool(_compilations)


def watch_compiler() -> None:
    """Start listening to numba's compiler, if a study has imported numba. Call it on a worker."""
    if "numba" in sys.modules:
        _listen()


@cache
def _listen() -> None:
    # Importing the package waits for any thread that is still loading it. Importing a submodule would not.
    import numba

    event = numba.core.event

    class Listener(event.Listener):
        def on_start(self, compilation: Any) -> None:
            _compilations.append(compilation)

        def on_end(self, compilation: Any) -> None:
            # A compilation may have begun before anyone listened.
            del _compilations[-1:]

    event.register("numba:compile", Listener())
