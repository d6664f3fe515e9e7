"""The threads, progress bar and notices of one command or library call."""

import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from threading import Lock, RLock
from time import monotonic
from typing import Any, Self, TypeVar

from ddad_gui.headless.text import encodable
from ddad_gui.studies.forecast import Forecast
from ddad_gui.workspace.cache import Cache
from engine.work import THREADS, Progress, Work

Value = TypeVar("Value")

_BAR_DELAY_SECONDS = 0.7


@cache
def _bar_class() -> Any:
    """Return tqdm with a lock for threads only.

    Its default lock starts a helper process on Python 3.14, which imports modules from the current folder.
    A subclass leaves the caller's own bars as they are.
    """
    from tqdm import tqdm

    bar: Any = type("Bar", (tqdm,), {"monitor_interval": 0})
    bar.set_lock(RLock())
    return bar


class _LazyPool(Executor):
    """A thread pool that is made when the first task arrives."""

    _lock = Lock()
    _pool: ThreadPoolExecutor | None = None

    def submit(self, task: Callable[..., Value], /, *arguments: Any, **keywords: Any) -> Future[Value]:
        with self._lock:
            self._pool = self._pool or ThreadPoolExecutor(THREADS)
        return self._pool.submit(task, *arguments, **keywords)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self._pool:
            self._pool.shutdown(wait, cancel_futures=cancel_futures)


class Session:
    """A context manager that provides `work` and collects notices. Leaving it cancels what still runs.

    Without `threads`, everything runs on the caller's thread. A progress bar appears on a terminal or in a
    notebook once the work has lasted a moment.
    """

    def __init__(self, cache: Cache, threads: bool = True) -> None:
        self.cache, self.threads = cache, threads
        self.notices: list[str] = []
        self._started, self._closed = monotonic(), False
        self._bar: Any = None
        self._forecast: Forecast | None = Forecast()
        self._pool = _LazyPool()

    @property
    def work(self) -> Work:
        progress = Progress(self._report, cancelled=lambda: self._closed)
        return Work(self._pool if self.threads else None, progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._pool.shutdown(wait=False, cancel_futures=True)
        if self._bar is not None:
            self._bar.close()

    def notify(self, notice: str) -> None:
        """Record a notice, and print it on standard error."""
        self.notices.append(notice)
        self._print(notice)

    def _print(self, message: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        print_message(message)

    def _report(self, share: float | None, activity: str) -> None:
        """Advance the bar, and say once how long very long work will take. pythonw has no stream for that."""
        if self._closed or not sys.stderr or monotonic() - self._started < _BAR_DELAY_SECONDS:
            return
        if self._forecast and (time_left := self._forecast.time_left(share)):
            self._forecast = None
            self._print(f"At this pace the work will take {time_left}. Ctrl-C stops it.")
        if self._bar is None:
            # None hides the bar unless the stream is a terminal, which a notebook's is not.
            hidden = False if "ipykernel" in sys.modules else None
            layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
            self._bar = _bar_class()(total=1.0, disable=hidden, leave=False, miniters=0, bar_format=layout)
        self._bar.set_description_str(activity, refresh=False)
        self._bar.update(min(share or 0, 1) - self._bar.n)


def print_message(message: str) -> None:
    """Print a notice or an error on standard error, if there is one that can be written to."""
    with suppress(OSError):
        if sys.stderr:
            print(encodable(f"ddad: {message}", sys.stderr), file=sys.stderr)
