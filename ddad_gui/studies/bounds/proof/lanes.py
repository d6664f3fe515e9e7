"""Several instances' utilities in one plot: a lane for each, from the top down, with its own scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Mark, Rule, Scale, floats
from ddad_gui.figure.model import PlotAxis
from ddad_gui.figure.theme import Role
from engine.arrays import Floats, Ints
from engine.words import capital, tags

PATTERN_SCALE = Scale(-0.5, 19.5, colours="tab20")
_PADDING = 0.16
_LONGEST_NAME = 16


def bits(pattern: int, length: int) -> str:
    """Write a sign pattern, which is held as a binary number, as its bits."""
    return f"{pattern:0{length}b}"


def pattern_colours(patterns: Ints, length: int) -> Ints:
    """Return values on `PATTERN_SCALE`. The palest go to the patterns with most ones, the commonest."""
    zeros = np.bitwise_count(np.arange(1 << length)[::-1])
    ranks = np.argsort(np.argsort(zeros, kind="stable")).take(patterns)
    return (2 * ranks + (ranks // 10 + 1) % 2) % 20


@dataclass(frozen=True, eq=False)
class Lanes:
    """Lane i lies between y = −i − 1 and y = −i, and shows the utilities from `lows[i]` over `spans[i]`."""

    lows: Floats
    spans: Floats

    @staticmethod
    def of(utilities: Floats) -> "Lanes":
        """Fit a lane to each column of a table. A constant column gets a range about its value."""
        lows, spans = utilities.min(axis=0), np.ptp(utilities, axis=0)
        flat = spans <= 1e-9 * np.abs(lows)
        spans = np.where(flat, np.where(lows == 0, 1.0, np.abs(lows) / 10), spans)
        return Lanes(lows - flat * spans / 2, spans)

    def height(self, lane: int, values: ArrayLike) -> Floats:
        """Return the y at which a lane shows some utilities."""
        shares = (floats(values) - float(self.lows[lane])) / float(self.spans[lane])
        return _PADDING + (1 - 2 * _PADDING) * shares - lane - 1

    def heights(self, values: Sequence[float]) -> Floats:
        """Return the y of one utility in each lane."""
        return np.concatenate([self.height(lane, value) for lane, value in enumerate(values)])

    def value(self, lane: int, y: float) -> float:
        """Return the rounded utility at a y, kept to a little beyond the lane's own values."""
        share = min(max((y + lane + 1 - _PADDING) / (1 - 2 * _PADDING), -0.12), 1.12)
        decimals = 3 - math.floor(math.log10(self.spans[lane]))
        return round(float(self.lows[lane] + share * self.spans[lane]), decimals)

    def lane_at(self, y: float) -> int | None:
        return int(-y) if -len(self.lows) < y <= 0 else None

    def dividers(self) -> dict[str, Mark]:
        """Draw a line under each lane."""
        return {"lanes": Rule("y", -np.arange(1.0, len(self.lows) + 1), Role.FAINT, width=1)}

    def axis(self, measure: str, names: Sequence[str], footer: float = 0) -> PlotAxis:
        """Return a y axis that names the lanes, and a strip of patterns of height `footer` under them."""
        ticks = {-lane - 0.5: name for lane, name in enumerate(tags(names, _LONGEST_NAME))}
        if footer:
            ticks[-len(names) - footer / 2] = "Pattern"
        return PlotAxis(capital(measure), (-len(names) - footer, 0), ticks=ticks)
