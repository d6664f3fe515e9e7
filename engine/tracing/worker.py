"""The child process's side of running a user's program: limits on memory and time, and one Runner."""

import os
import sys
import threading
import traceback
from contextlib import suppress
from functools import cache
from typing import Any

from engine.child_process import reply
from engine.errors import AlgorithmError
from engine.tracing.algorithm import Algorithm, error_at, first_own_line
from engine.tracing.modules import Program
from engine.tracing.runner import Runner
from engine.work import THREADS

_last_instance: object = None


class Fatal(Exception):
    """Wraps an AlgorithmError after which the process cannot be used again."""


def answer(program: Program, timeout_seconds: float, method: str, arguments: tuple[Any, ...]) -> Any:
    """Call a method of the program's Runner. A request without data is about the last instance."""
    global _last_instance
    if arguments:
        _last_instance = arguments[0].data or _last_instance
        arguments = arguments[0]._replace(data=_last_instance), *arguments[1:]
    watchdog = threading.Timer(timeout_seconds, _report_timeout, (program, timeout_seconds))
    watchdog.start()
    runner = None
    try:
        runner = _runner(program)
        return getattr(runner, method)(*arguments)
    except AlgorithmError as error:
        error.file = error.file or program.name
        if runner is None:
            raise Fatal(error) from None
        raise
    finally:
        watchdog.cancel()


@cache
def _runner(program: Program) -> Runner:
    os.environ["MPLBACKEND"], sys.dont_write_bytecode = "agg", True
    _limit_memory()
    return Runner(Algorithm.from_program(program))


def _limit_memory() -> None:
    """Make runaway memory raise MemoryError at the user's line, so that the machine stays usable."""
    if sys.platform == "linux":
        import resource

        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        share = min(max(memory // (2 * THREADS), 2 << 30), 8 << 30)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (share, resource.getrlimit(resource.RLIMIT_DATA)[1]))


def _report_timeout(program: Program, seconds: float) -> None:
    """Reply for the main thread, with the line of the user's code that it is on."""
    frames = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident or 0])
    cause = f"One run was still going after {seconds:g} s. If it is no endless loop, raise the budget."
    places = [(frame.f_code.co_filename, number) for frame, number in frames]
    reply(None, Fatal(error_at(cause, first_own_line(places, program.files))))
