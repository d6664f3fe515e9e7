"""How long computations share threads, report progress and stop."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass
from itertools import islice
from os import cpu_count
from typing import Any, TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")

THREADS = cpu_count() or 1
_POLL_SECONDS = 0.05


class Cancelled(Exception):
    """Raised inside a computation whose result is no longer wanted."""


def _ignore(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Progress:
    """The callbacks through which a computation reports its progress and learns that it is cancelled."""

    report: Callable[[float | None, str], None] = _ignore
    """Takes the share done, or None where that is unknown, and what is being done."""
    partial: Callable[[Callable[[], Any]], None] = _ignore
    """Takes a function that builds the result so far. It is called at once, or never if none is due."""
    cancelled: Callable[[], bool] = lambda: False


@dataclass(frozen=True)
class Work:
    """The shared executor and one job's progress. Without an executor, all runs on the caller's thread."""

    executor: Executor | None = None
    progress: Progress = Progress()

    def check(self) -> None:
        """Raise `Cancelled` if the job is cancelled. Call it at least every 50 ms, between kernels."""
        if self.progress.cancelled():
            raise Cancelled

    def report(self, share: float | None, activity: str) -> None:
        """Report the share done, or None if it is unknown, and what is being done. This also checks."""
        self.check()
        self.progress.report(share, activity)

    def partial(self, build: Callable[[], Any]) -> None:
        """Offer a function that builds the result so far. It is called only when a redraw is due."""
        self.progress.partial(build)

    def wrapping(self, wrap: Callable[[Any], Any] | None) -> "Work":
        """Return a Work for a callee. Its partial results are passed through `wrap`, or dropped if None."""
        outer = self.progress
        partial = _ignore if wrap is None else lambda build: outer.partial(lambda: wrap(build()))
        return Work(self.executor, Progress(outer.report, partial, outer.cancelled))

    def as_finished(
        self, task: Callable[[Item, "Work"], Value], items: Sequence[Item], activity: str | None = None
    ) -> Iterator[tuple[int, Value]]:
        """Run `task` on each item in parallel, and yield (index, answer) in order of finishing.

        A task's own Work has no executor, so that tasks never submit or wait and the pool cannot
        deadlock. Few tasks are queued at a time, so that jobs take turns.
        """
        for done, finished in enumerate(self._run(task, items), 1):
            if activity:
                self.report(done / len(items), f"{activity}: {done} of {len(items)}")
            yield finished

    def map(
        self, task: Callable[[Item, "Work"], Value], items: Sequence[Item], activity: str | None = None
    ) -> list[Value]:
        """Run `task` on each item in parallel, and return the answers in the order of the items."""
        answers = dict(self.as_finished(task, items, activity))
        return [answers[index] for index in range(len(items))]

    def _run(
        self, task: Callable[[Item, "Work"], Value], items: Sequence[Item]
    ) -> Iterator[tuple[int, Value]]:
        """Yield (index, answer) as tasks finish. Closing the iterator cancels the rest."""
        abandoned = False
        inner = Work(None, Progress(cancelled=lambda: abandoned or self.progress.cancelled()))
        waiting = enumerate(items)
        if self.executor is None or len(items) == 1:
            for index, item in waiting:
                self.check()
                yield index, task(item, inner)
            return
        running: dict[Future[Value], int] = {}
        try:
            while True:
                for index, item in islice(waiting, 2 * THREADS - len(running)):
                    running[self.executor.submit(task, item, inner)] = index
                if not running:
                    return
                finished = wait(running, _POLL_SECONDS, FIRST_COMPLETED).done
                self.check()
                for future in finished:
                    yield running.pop(future), future.result()
        finally:
            abandoned = True
            for future in running:
                future.cancel()


INLINE = Work()
"""The default for library callers: one thread, no reports, never cancelled."""
