"""The process in which a user's code runs. It answers pickled requests, and ends with its parent."""

import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from engine.errors import AlgorithmError
from engine.tracing.algorithm import Algorithm
from engine.tracing.runner import Runner
from engine.tracing.trace import source_line
from engine.work import THREADS


def _limit_memory() -> None:
    """Runaway memory then raises MemoryError at the user's line, and the machine stays usable."""
    if sys.platform == "linux":
        import resource

        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        share = min(max(memory // (2 * THREADS), 2 << 30), 8 << 30)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (share, resource.getrlimit(resource.RLIMIT_DATA)[1]))


def _watch(began: list[float], patience: float, file: str, reply: Callable[[str, Any], None]) -> None:
    parent, main = os.getppid(), threading.main_thread().ident or 0
    while os.getppid() == parent:
        time.sleep(0.1)
        if any(time.monotonic() > start + patience for start in began):
            frames = traceback.walk_stack(sys._current_frames()[main])
            number = next((number for frame, number in frames if frame.f_code.co_filename == file), None)
            where = f"\n    {source_line(file, number).text}" if number else ""
            cause = (
                f"One run was still going after {patience:g} s. If it is no endless loop, raise the budget."
            )
            reply("failed", AlgorithmError(cause + where, file=Path(file).name, line=number))
            break
    os._exit(0)


def serve() -> None:
    source, file, patience = pickle.load(sys.stdin.buffer)
    # The pipes move to descriptors of their own, where nothing that the user prints or reads can touch them.
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.stdin = Path(os.devnull).open()  # noqa: SIM115
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["MPLBACKEND"], sys.dont_write_bytecode = "agg", True
    _limit_memory()

    def reply(state: str, value: Any) -> None:
        replies.write(pickle.dumps((state, value)))
        replies.flush()

    began: list[float] = []
    threading.Thread(target=_watch, args=(began, patience, file, reply), daemon=True).start()
    runner = instance = None
    with suppress(EOFError, BrokenPipeError):
        while True:
            method, arguments = pickle.load(requests)
            if arguments:
                instance = arguments[0] or instance
                arguments = instance, *arguments[1:]
            began.append(time.monotonic())
            try:
                runner = runner or Runner(Algorithm.from_source(source, file))
                state, value = "answer", getattr(runner, method)(*arguments)
            except AlgorithmError as error:
                error.file = error.file or Path(file).name
                # Only a fault in a plain run is sure to leave the process as it was.
                state, value = "refused" if runner and method == "plain" else "failed", error
            began.clear()
            reply(state, value)
    os._exit(0)
