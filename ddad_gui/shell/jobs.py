"""Work off the GUI thread: a coordinator thread for each job, and one pool for them all."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event, Thread
from time import monotonic
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ddad_gui.studies.forecast import Forecast
from engine.work import THREADS, Cancelled, Progress, Work

Result = TypeVar("Result")

_FIRST_PARTIAL_SECONDS = 0.3
_PARTIAL_SECONDS = 0.5
_LONGEST_YIELD_SECONDS = 0.08


@dataclass(eq=False)
class Job:
    activity: str
    """Shown beside the progress bar. Small jobs that keep the screen up to date have ""."""
    share: float | None = None
    """How much is done, from 0 to 1, if that is known."""
    time_left: str = ""
    cancelled: bool = False
    """Once this is set, nothing more of the job is delivered."""
    started: float = field(default_factory=monotonic)


@dataclass(frozen=True)
class _Listeners:
    thread: Thread
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    partial: Callable[[Any], object] | None
    stopped: Callable[[], object] | None


class Jobs(QObject):
    failed = Signal(Exception)
    """The error of a job that has no `failed` listener of its own."""
    _arrived = Signal(object, str, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(THREADS, "ddad-pool")
        self._live: dict[Job, _Listeners] = {}
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._window_free = Event()
        self._window_free.set()
        self._painted = QTimer(self, singleShot=True, interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._painted.timeout.connect(self._window_free.set)

    @property
    def running(self) -> list[Job]:
        """Return all the jobs, with the cancelled ones that have not stopped yet."""
        return list(self._live)

    @property
    def active(self) -> list[Job]:
        """Return the jobs that are not cancelled."""
        return [job for job in self._live if not job.cancelled]

    def start(
        self,
        task: Callable[[Work], Result],
        done: Callable[[Result], object],
        activity: str = "",
        *,
        failed: Callable[[Exception], object] | None = None,
        partial: Callable[[Any], object] | None = None,
        stopped: Callable[[], object] | None = None,
    ) -> Job:
        """Run a task on a new thread. Its listeners are called on the GUI thread.

        `done` gets the result, `partial` each result so far, and `stopped` is called on the user's Cancel.
        """
        job = Job(activity)
        thread = Thread(target=self._run, args=(job, task, partial is not None), name="ddad-job", daemon=True)
        self._live[job] = _Listeners(thread, done, failed or self.failed.emit, partial, stopped)
        self._yield_to_window()
        thread.start()
        return job

    def cancel_shown(self) -> None:
        """Cancel the jobs that the progress bar shows, as the user asked."""
        for job in self.active:
            if job.activity:
                job.cancelled = True
                if stopped := self._live[job].stopped:
                    stopped()

    def close(self, seconds: float) -> None:
        """Cancel all, and wait only so long: a compiler or an outside solver cannot be interrupted."""
        deadline = monotonic() + seconds
        for job in self._live:
            job.cancelled = True
        self._window_free.set()
        for listeners in self._live.values():
            listeners.thread.join(max(deadline - monotonic(), 0))
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _yield_to_window(self) -> None:
        """Make workers wait at their next check until the window has been laid out and painted.

        Each of its thousands of calls into Qt would otherwise have to win the GIL back from them.
        """
        if self._window_free.is_set():
            self._window_free.clear()
            self._painted.start()

    def _run(self, job: Job, task: Callable[[Work], Any], wants_partials: bool) -> None:
        """Run a task on its own thread, and send its progress, results and errors to the GUI thread."""
        due, forecast = job.started + _FIRST_PARTIAL_SECONDS, Forecast()

        def report(share: float | None, activity: str) -> None:
            if job.activity:
                job.share, job.activity = share, activity or job.activity
                job.time_left = forecast.time_left(share)

        def send_partial(build: Callable[[], Any]) -> None:
            nonlocal due
            if wants_partials and (began := monotonic()) >= due:
                self._send(job, "partial", build())
                # Results so far take at most a fifth of the time.
                due = monotonic() + max(_PARTIAL_SECONDS, 4 * (monotonic() - began))

        def cancelled() -> bool:
            if not self._window_free.is_set() and not self._window_free.wait(_LONGEST_YIELD_SECONDS):
                self._window_free.set()
            return job.cancelled

        work = Work(self._pool, Progress(report, send_partial, cancelled))
        try:
            work.check()
            self._send(job, "done", task(work))
        except Cancelled:
            job.cancelled = True
            self._send(job, "done", None)
        except Exception as error:
            self._send(job, "failed", error)

    def _send(self, job: Job, event: str, value: object) -> None:
        # The window can be gone before a cancelled job has noticed.
        with suppress(RuntimeError):
            self._arrived.emit(job, event, _Wrapper(value))

    def _deliver(self, job: Job, event: str, wrapper: "_Wrapper") -> None:
        """Call a job's listener for an event, unless the job has been cancelled."""
        listeners = self._live[job] if event == "partial" else self._live.pop(job)
        if not job.cancelled:
            self._yield_to_window()
            getattr(listeners, event)(wrapper.value)


@dataclass(frozen=True)
class _Wrapper:
    """Keeps Qt from converting a value on its way through a signal."""

    value: Any


def cancel(*jobs: Job | None) -> None:
    for job in filter(None, jobs):
        job.cancelled = True
