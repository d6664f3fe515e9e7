"""Where a user's code runs: in this process, or in child processes that can be killed."""

import threading
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from engine.child_process import ChildEnded, ChildProcess
from engine.errors import AlgorithmError
from engine.tracing import worker
from engine.tracing.algorithm import Algorithm
from engine.tracing.modules import Program
from engine.tracing.runner import Runner
from engine.work import THREADS, Work

_GRACE_SECONDS = 0.13
"""A cancelled call has so long to end by itself, which spares starting a new process."""


class Host(Protocol):
    """Hosts are equal if they hold the same code."""

    def __hash__(self) -> int: ...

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
    """Runs a program in child processes, one for each call that is in progress."""

    program: Program
    timeout_seconds: float
    """A call that takes longer is taken to be an endless loop."""
    version: int = 0
    """Sets apart two readings of one program, between which the data files that it reads may have changed."""

    def ask(self, work: Work, method: str, *arguments: Any) -> Any:
        work.check()
        with _IDLE_LOCK:
            process = next((each for each in _IDLE if each.host == self), None)
            if process:
                _IDLE.remove(process)
        process = process or _Worker(self)
        try:
            return process.ask(work, method, arguments)
        finally:
            _release(process)


class _Worker:
    """A child process that holds one program, and the last instance that was sent to it."""

    def __init__(self, host: InProcesses) -> None:
        self.host, self.child = host, ChildProcess()
        self._instance: object = None

    def ask(self, work: Work, method: str, arguments: tuple[Any, ...]) -> Any:
        """Call a method of the Runner, whose first argument is a `Request` if it has any."""
        program, seconds = self.host.program, self.host.timeout_seconds
        if arguments:
            request, *rest = arguments
            if request.data is self._instance:
                arguments = request._replace(data=None), *rest
            self._instance = request.data
        call = partial(worker.answer, program, seconds, method, arguments)
        try:
            # The child times itself and can name the line. This timeout is for code that never lets it.
            return self.child.call(work, call, seconds + 5, _GRACE_SECONDS)
        except ChildEnded as error:
            raise AlgorithmError(
                f"The algorithm ended its process, with {error}.", file=program.name
            ) from None
        except TimeoutError:
            raise AlgorithmError(f"One run took over {seconds:g} s.", file=program.name) from None
        except worker.Fatal as error:
            self.child.kill()
            raise error.args[0] from None


_IDLE: list[_Worker] = []
_IDLE_LOCK = threading.Lock()


def _release(process: _Worker) -> None:
    """Keep a process for the next call if it can take one, and kill those that have been idle longest."""
    with _IDLE_LOCK:
        spare = [process]
        if process.child.alive:
            _IDLE.append(process)
            spare = _IDLE[: -THREADS - 1]
            del _IDLE[: -THREADS - 1]
    for each in spare:
        each.child.kill()
