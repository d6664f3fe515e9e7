"""Calling functions in a child process, for work that cannot be interrupted in a thread but can be killed.

`multiprocessing` would import the parent's main script again, and its helpers import from the current
folder. Here a call and its reply are pickles on the child's standard input and output. Only the child's main
thread reads that input, since on Windows a read that is pending in another thread blocks the import of
NumPy and SciPy (numpy#24290).
"""

import math
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import Any, BinaryIO, NoReturn, Self, TypeVar

from engine.work import Cancelled, Work

Value = TypeVar("Value")

_POLL_SECONDS = 0.02
_BOOTSTRAP = "import sys; sys.path[:] = sys.argv[2:]; from engine.child_process import serve; serve()"


class ChildEnded(Exception):
    """The child process ended before it replied. The message is its exit status or signal."""


class ChildProcess:
    """A Python process that makes calls one at a time, until it is killed or its parent ends."""

    def __init__(self, low_priority: bool = False) -> None:
        self.alive = True
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()
        if sys.platform == "win32":
            parent, inherited = os.getpid(), ()
            flags = subprocess.CREATE_NO_WINDOW | (subprocess.IDLE_PRIORITY_CLASS if low_priority else 0)
        else:
            parent = _parent_pipe()
            inherited, flags = (parent,), 0
        # -P and this path leave out the current folder, where a stray pickle.py would be run.
        folders = [each for each in sys.path if Path(each).resolve() != Path.cwd()]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOTSTRAP, str(parent), *folders, str(Path(__file__).parents[1])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pass_fds=inherited,
            creationflags=flags,
        )
        if low_priority and sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, 19)
                if sys.platform == "linux":
                    os.sched_setscheduler(self._process.pid, os.SCHED_IDLE, os.sched_param(0))
        Thread(target=self._relay, name="child process pipe", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def call(
        self, work: Work, function: Callable[[], Value], timeout: float = math.inf, grace: float = 0
    ) -> Value:
        """Return what a picklable function returns in the child, or raise what it raises.

        The child is killed after `timeout` seconds, with a TimeoutError, or `grace` seconds after the work is
        cancelled.
        """
        self._requests.put(pickle.dumps(function))
        self.alive = False
        deadline, cancelled = monotonic() + timeout, False
        while monotonic() < deadline:
            try:
                value, error = self._replies.get(timeout=_POLL_SECONDS)
            except Empty:
                if not cancelled and (cancelled := work.progress.cancelled()):
                    deadline = monotonic() + grace
                continue
            self.alive = not isinstance(error, ChildEnded)
            if error:
                raise error
            return value  # type: ignore[no-any-return]
        self.kill()
        raise Cancelled if cancelled else TimeoutError

    def finish_with(self, function: Callable[[], object]) -> None:
        """Have the child call a function and then end, without waiting for it."""
        self._requests.put(pickle.dumps(function))
        self._requests.put(None)

    def kill(self) -> None:
        self.alive = False
        self._process.kill()
        self._requests.put(None)

    def _relay(self) -> None:
        """Pass requests and replies through the pipes, which block, so that callers can heed Cancel."""
        with suppress(OSError, EOFError, pickle.UnpicklingError), self._process as process:
            assert process.stdin
            assert process.stdout
            while request := self._requests.get():
                process.stdin.write(request)
                process.stdin.flush()
                self._replies.put(pickle.load(process.stdout))
        status = self._process.wait()
        self._replies.put((None, ChildEnded(f"signal {-status}" if status < 0 else f"exit status {status}")))


@cache
def _parent_pipe() -> int:
    """Return the reading end of a pipe whose writing end stays open for as long as this process lives."""
    return os.pipe()[0]


def _end_with_parent(parent: int) -> NoReturn:
    """Wait for the parent to end, given its process id on Windows and its pipe elsewhere, and then exit."""
    try:
        if sys.platform == "win32":
            import _winapi

            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
            _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
        else:
            os.read(parent, 1)
    finally:
        os._exit(1)


@cache
def _pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes to descriptors of their own, where no print or input can touch them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return pipes


def reply(value: object, error: BaseException | None) -> None:
    """In the child, answer the present call. A watchdog thread may do so for a call that hangs."""
    _pipes()[1].write(pickle.dumps((value, error)))
    _pipes()[1].flush()


def serve() -> NoReturn:
    """In the child, answer calls until the input is closed."""
    requests, parent = _pipes()[0], int(sys.argv[1])
    del sys.argv[1:]
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, args=(parent,), daemon=True).start()
    while requests.peek(1):  # type: ignore[attr-defined]
        function = pickle.load(requests)
        try:
            reply(function(), None)
        except Exception as error:
            reply(None, error)
    os._exit(0)
