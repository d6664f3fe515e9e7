"""Two settings compared on the same files."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.special import stdtrit

from engine.arrays import Floats
from engine.partition.steps import SAME_VALUE

CONFIDENCE = 0.95
_MOST_TO_SETTLE = 100
"""A gain that would need more times the files is not worth the hunt."""


@dataclass(frozen=True)
class Comparison:
    """How much better one setting is than another, file by file."""

    gain: float
    """The mean of the differences."""
    interval: tuple[float, float] | None
    """Student's confidence interval for the true mean difference. One file gives none."""
    wins: int
    ties: int
    losses: int

    @property
    def verdict(self) -> Literal["gain", "loss", "no evidence"]:
        if self.interval is None or self.interval[0] <= 0 <= self.interval[1]:
            return "no evidence"
        return "gain" if self.gain > 0 else "loss"

    @property
    def files_to_settle(self) -> int | None:
        """How many files in all would put the interval above 0, at the same mean and spread."""
        if self.interval is None or self.verdict != "no evidence" or self.gain <= 0:
            return None
        count = self.wins + self.ties + self.losses
        spread = (self.interval[1] - self.gain) * np.sqrt(count) / _quantile(count)
        counts = np.unique(np.geomspace(count + 1, _MOST_TO_SETTLE * count, 400).round())
        enough = counts[_quantile(counts) * spread / np.sqrt(counts) < self.gain]
        return int(enough[0]) if len(enough) else None


def _quantile(count: Any) -> Any:
    return stdtrit(count - 1, (1 + CONFIDENCE) / 2)


def compare(ours: Floats, theirs: Floats) -> Comparison:
    differences = np.where(np.isclose(ours, theirs, rtol=SAME_VALUE, atol=0), 0, ours - theirs)
    count, gain = len(differences), float(differences.mean())
    interval = None
    if count > 1:
        # Scaled first, since the squares of tiny or huge differences would not fit a double.
        size = float(np.abs(differences).max()) or 1.0
        spread = size * (differences / size).std(ddof=1)
        margin = float(_quantile(count) * spread / np.sqrt(count))
        interval = gain - margin, gain + margin
    wins, losses = int((differences > 0).sum()), int((differences < 0).sum())
    return Comparison(gain, interval, wins, count - wins - losses, losses)
