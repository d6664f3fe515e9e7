"""Where a user's code runs: in this process, or in others that can be killed."""

import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, Protocol

from engine.errors import AlgorithmError
from engine.tracing.algorithm import Algorithm
from engine.tracing.runner import Runner
from engine.work import THREADS, Cancelled, Work

_POLL_SECONDS = 0.02
_GRACE_SECONDS = 0.13
"""A cancelled call has so long to end by itself, which spares starting a new process."""
_START = (
    "import sys, pickle; sys.path[:] = pickle.load(sys.stdin.buffer);"
    "from engine.tracing.worker import serve; serve()"
)


class Host(Protocol):
    """Hashable, and equal for the same code."""

    def ask(self, work: Work, method: str, *arguments: Any) -> Any:
        """Call a method of the algorithm's `Runner`."""


class InPlace:
    """For closures and the functions of a notebook, which no other process could import."""

    def __init__(self, algorithm: Algorithm) -> None:
        self._runner = Runner(algorithm)

    def ask(self, work: Work, method: str, *arguments: Any) -> Any:
        work.check()
        return getattr(self._runner, method)(*arguments)


@dataclass(frozen=True)
class InProcesses:
    source: str
    file: str
    patience: float
    """The seconds after which one call is taken to be an endless loop."""
    version: int = 0
    """Sets apart two readings of one text, between which the modules that it imports may have changed."""

    def ask(self, work: Work, method: str, *arguments: Any) -> Any:
        work.check()
        with _IDLE_LOCK:
            process = next((each for each in _IDLE if each.host == self), None)
            if process:
                _IDLE.remove(process)
        process = process or _Process(self)
        try:
            return process.ask(work, method, arguments)
        finally:
            _release(process)


class _Process:
    def __init__(self, host: InProcesses) -> None:
        self.host, self.sound = host, False
        self._instance: object = None
        """The last that was sent, which need not be sent again."""
        self._replies: SimpleQueue[Any] = SimpleQueue()
        self._child = subprocess.Popen(
            # -P keeps the current folder off the path, where a stray pickle.py would be run.
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._opening = pickle.dumps(list(filter(None, sys.path))) + pickle.dumps(
            (host.source, host.file, host.patience)
        )
        threading.Thread(target=self._converse, name="algorithm pipe", daemon=True).start()

    def _converse(self) -> None:
        """Pipes block, so they have a thread of their own, and the caller can heed Cancel."""
        with suppress(OSError, EOFError, pickle.UnpicklingError), self._child as child:
            assert child.stdin
            assert child.stdout
            child.stdin.write(self._opening)
            while request := self._requests.get():
                child.stdin.write(request)
                child.stdin.flush()
                self._replies.put(pickle.load(child.stdout))
        self._replies.put(("ended", self._child.wait()))

    def ask(self, work: Work, method: str, arguments: tuple[Any, ...]) -> Any:
        self.sound, name = False, Path(self.host.file).name
        if arguments:
            instance = None if arguments[0] is self._instance else arguments[0]
            self._instance, arguments = arguments[0], (instance, *arguments[1:])
        self._requests.put(pickle.dumps((method, arguments)))
        # The child times itself and can name the line. This is for code that never lets it.
        deadline, cancelled = monotonic() + self.host.patience + 5, False
        while monotonic() < deadline:
            try:
                state, value = self._replies.get(timeout=_POLL_SECONDS)
            except Empty:
                if not cancelled and (cancelled := work.progress.cancelled()):
                    deadline = monotonic() + _GRACE_SECONDS
                continue
            self.sound = state in ("answer", "refused")
            if state == "ended":
                raise AlgorithmError(f"The algorithm ended its process, with status {value}.", file=name)
            if state != "answer":
                raise value
            return value
        raise (
            Cancelled
            if cancelled
            else AlgorithmError(f"One run took over {self.host.patience:g} s.", file=name)
        )

    def kill(self) -> None:
        self._child.kill()
        self._requests.put(None)


_IDLE: list[_Process] = []
_IDLE_LOCK = threading.Lock()


def _release(process: _Process) -> None:
    with _IDLE_LOCK:
        _IDLE.extend([process] * process.sound)
        spare = [process] * (not process.sound) + _IDLE[: -THREADS - 1]
        del _IDLE[: -THREADS - 1]
    for each in spare:
        each.kill()
