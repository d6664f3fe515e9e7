"""The queue of files that the window is writing."""

from collections import deque
from collections.abc import Callable
from typing import Any

from ddad_gui.shell.jobs import Jobs
from engine.errors import InputError
from engine.work import Work


class Writer:
    """Writes one file at a time, so that a slow save never lands on top of a later one."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._queue: deque[Callable[[], object]] = deque()
        self._afterwards: Callable[[], object] | None = None

    def write(
        self,
        task: Callable[[Work], Any],
        activity: str,
        done: Callable[[Any], object],
        failed: Callable[[Exception], object],
    ) -> None:
        """Queue a task that writes a file. Cancelling it counts as a failure, so the user is told."""

        def succeed(answer: Any) -> None:
            self._queue.popleft()
            self._continue(lambda: done(answer))

        def fail(error: Exception) -> None:
            self._queue.popleft()
            self._afterwards = None
            self._continue(lambda: failed(error))

        def stop() -> None:
            fail(InputError(f"{activity} was cancelled. Any older file is as it was."))

        self._queue.append(lambda: self._jobs.start(task, succeed, activity, failed=fail, stopped=stop))
        if len(self._queue) == 1:
            self._queue[0]()

    def when_written(self, proceed: Callable[[], object]) -> None:
        """Proceed once all is written, which may be now. After a failure, do not proceed at all."""
        if self._queue:
            self._afterwards = proceed
        else:
            proceed()

    def _continue(self, report: Callable[[], object]) -> None:
        """Report on the finished task, then start the next, or whatever waited for them all."""
        waiting = self._queue[0] if self._queue else None
        report()
        if waiting:
            waiting()
        elif self._afterwards:
            proceed, self._afterwards = self._afterwards, None
            self.when_written(proceed)
