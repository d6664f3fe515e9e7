"""Two settings compared on the same files, with a confidence interval for the mean difference."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtrit

from engine.arrays import Floats
from engine.partition.function import SAME_VALUE

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Comparison:
    """How much better one setting is than another, file by file."""

    gain: float
    """The mean of the differences."""
    interval: tuple[float, float] | None
    """For the true mean difference. One file gives none."""
    wins: int
    ties: int
    losses: int

    @property
    def verdict(self) -> Literal["gain", "loss", "no evidence"]:
        if self.interval is None or self.interval[0] <= 0 <= self.interval[1]:
            return "no evidence"
        return "gain" if self.gain > 0 else "loss"


def compare(ours: Floats, theirs: Floats, confidence: float = CONFIDENCE) -> Comparison:
    """Compare two settings' utilities on the same files. Larger is better."""
    differences = np.where(np.isclose(ours, theirs, rtol=SAME_VALUE, atol=0), 0, ours - theirs)
    count, gain, tail = len(differences), float(differences.mean()), (1 - confidence) / 2
    if abs(gain) <= SAME_VALUE * np.abs(differences).max():
        gain = 0.0  # Wins and losses cancel, but for rounding.
    wins, losses = int((differences > 0).sum()), int((differences < 0).sum())
    interval = None
    if count > 1 and np.ptp(differences) <= 1e-9 * abs(gain):
        # Equal differences show no spread, but a share of files that differ could have gone unseen. Those
        # are taken to be as far off as a reversal, which makes this agree with the sign test.
        unseen = 1 - tail ** (1 / count)
        margin = unseen * float(2 * abs(gain) or np.ptp(theirs) or abs(theirs[0]) or 1)
        interval = gain - margin, gain + margin
    elif count > 1:
        interval = gain - _lower_margin(differences, tail), gain + _lower_margin(-differences, tail)
    return Comparison(gain, interval, wins, count - wins - losses, losses)


def _lower_margin(differences: Floats, tail: float) -> float:
    """Return Student's margin below the mean, widened by Hall's (1992) transformation for negative skew."""
    # Scaled first, since the powers of tiny or huge differences would not fit a double.
    count, size = len(differences), float(np.abs(differences).max())
    centred = differences / size - (differences / size).mean()
    skew = min(float((centred**3).mean() / (centred**2).mean() ** 1.5), 0)
    z = float(stdtrit(count - 1, 1 - tail)) / count**0.5
    if skew < -1e-6:
        z = 3 / skew * (float(np.cbrt(1 + skew * (z - skew / (6 * count)))) - 1)
    return float(z * size * centred.std(ddof=1))
