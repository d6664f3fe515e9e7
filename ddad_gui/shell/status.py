"""The bottom line: progress with Cancel while something runs, and otherwise a hint."""

from collections.abc import Callable
from time import monotonic

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from ddad_gui.panels.widgets import ShortLabel, button, described, row
from ddad_gui.shell.compiling import is_compiling
from ddad_gui.shell.jobs import Jobs

_QUIET_SECONDS = 0.25
_NEWS_SECONDS = 6


class StatusLine(QWidget):
    compiling = Signal(str)
    """Gives the words that say so."""

    def __init__(self, jobs: Jobs, hint: Callable[[], str]) -> None:
        super().__init__()
        self._jobs, self._hint = jobs, hint
        self._news, self._news_until = "", 0.0
        self.words = ShortLabel("MUTED")
        self.bar = described(QProgressBar(textVisible=False), "Progress", "How far the work has come.")
        self.bar.setFixedSize(180, 8)
        self.cancel = button("Cancel", "Stop the work (Esc).", jobs.stop_shown, "chip")
        layout = row(self.words, self.bar, self.cancel)
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 1, 8, 2)
        self.setLayout(layout)
        policy = self.cancel.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.cancel.setSizePolicy(policy)
        timer = QTimer(self, interval=100)
        timer.timeout.connect(self.refresh)
        timer.start()
        self.refresh()

    def tell(self, news: str) -> None:
        """Show a message for a few seconds, such as that a file was written."""
        self._news, self._news_until = news, monotonic() + _NEWS_SECONDS
        self.refresh()

    def refresh(self) -> None:
        """Show the progress of the latest slow job, or else the latest message or the hint."""
        now = monotonic()
        slow_jobs = [job for job in self._jobs.wanted if now - job.started > _QUIET_SECONDS]
        job = next((each for each in reversed(slow_jobs) if each.doing), None)
        self.bar.setVisible(bool(slow_jobs))
        self.cancel.setVisible(job is not None)
        share = job.share if job else None
        self.bar.setMaximum(0 if share is None else 1000)
        self.bar.setValue(round(1000 * (share or 0)))
        if slow_jobs and is_compiling():
            self.words.say("Compiling the algorithm for this computer. This happens only the first time…")
            self.compiling.emit(self.words.text())
        elif job:
            self.words.say(f"{job.doing}…" + f" {job.time_left} left" * bool(job.time_left))
        else:
            self.words.say(self._news if now < self._news_until else self._hint())
