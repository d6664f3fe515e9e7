"""Estimating how long the rest of a job will take, from its speed so far."""

from collections.abc import Callable
from time import monotonic

_WATCHED_SECONDS = 5
_WORTH_SAYING_SECONDS = 90


def duration(seconds: float) -> str:
    """Return a time in words, such as "about 25 minutes"."""
    units = {"days": 86_400, "hours": 3600, "minutes": 60}
    unit, length = next((each for each in units.items() if seconds >= 1.5 * each[1]), ("seconds", 1))
    return f"about {max(round(seconds / length), 2):,} {unit}"


class Forecast:
    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._latest = 0.0
        self._start: tuple[float, float] | None = None

    def time_left(self, share: float | None) -> str:
        """Return the time left in words, or "" if unknown or short. A falling share starts a new stage."""
        now = self._clock()
        if not share or share < self._latest:
            self._start = None
        self._latest = share or 0
        if not share:
            return ""
        # The pace counts from the first advance, which leaves out the compiler's time.
        began, first_share = self._start = self._start or (now, share)
        if now - began < _WATCHED_SECONDS or share == first_share:
            return ""
        left = (now - began) * (1 - share) / (share - first_share)
        return duration(left) if left > _WORTH_SAYING_SECONDS else ""
