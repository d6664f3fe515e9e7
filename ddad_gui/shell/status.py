"""The bottom line: progress with Cancel while something runs, and otherwise a hint."""

from collections.abc import Callable
from time import monotonic

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from ddad_gui.panels.widgets import ElidedLabel, button, row, with_help
from ddad_gui.shell.compiling import is_compiling
from ddad_gui.shell.jobs import Jobs

_PROGRESS_DELAY_SECONDS = 0.25
_MESSAGE_SECONDS = 6


class StatusLine(QWidget):
    compiling = Signal(str)
    """Gives the words that say so."""

    def __init__(self, jobs: Jobs, hint: Callable[[], str]) -> None:
        super().__init__()
        self._jobs, self._hint = jobs, hint
        self._message, self._message_until = "", 0.0
        self.words = ElidedLabel("MUTED")
        self.bar = with_help(QProgressBar(textVisible=False), "Progress", "How far the work has come.")
        self.bar.setFixedSize(180, 8)
        self.cancel = button("Cancel", "Stop the work (Esc).", jobs.cancel_shown, "chip")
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

    def tell(self, message: str) -> None:
        """Show a message for a few seconds, such as that a file was written."""
        self._message, self._message_until = message, monotonic() + _MESSAGE_SECONDS
        self.refresh()

    def refresh(self) -> None:
        """Show the progress of the latest slow job, or else the latest message or the hint."""
        now = monotonic()
        slow_jobs = [job for job in self._jobs.active if now - job.started > _PROGRESS_DELAY_SECONDS]
        job = next((each for each in reversed(slow_jobs) if each.activity), None)
        self.bar.setVisible(bool(slow_jobs))
        self.cancel.setVisible(job is not None)
        share = job.share if job else None
        self.bar.setMaximum(0 if share is None else 1000)
        self.bar.setValue(round(1000 * (share or 0)))
        if slow_jobs and is_compiling():
            self.words.say("Compiling the algorithm for this computer. This happens only the first time…")
            self.compiling.emit(self.words.text())
        elif job:
            self.words.say(f"{job.activity}…" + f" {job.time_left} left" * bool(job.time_left))
        else:
            self.words.say(self._message if now < self._message_until else self._hint())
