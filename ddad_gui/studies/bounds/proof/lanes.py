"""Several instances' utilities in one plot: a lane for each, from the top down, with its own scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Mark, Rule, floats
from ddad_gui.figure.model import PlotAxis
from ddad_gui.figure.theme import Role
from engine.arrays import Floats
from engine.words import number, tags

_PADDING = 0.16
_LONGEST_NAME = 16


def value_text(value: float) -> str:
    """A threshold is a short decimal, which this shows whole."""
    return number(value, 7)


def comparison(name: str, value: float, threshold: float) -> str:
    return f"{name}: {value_text(value)} {'>' if value > threshold else '≤'} {value_text(threshold)}"


@dataclass(frozen=True, eq=False)
class Lanes:
    """Lane i lies between y = −i − 1 and y = −i."""

    lows: Floats
    spans: Floats

    @staticmethod
    def of(utilities: Floats) -> "Lanes":
        """From a table with a column for each lane. A constant one gets a range about its value."""
        lows, spans = utilities.min(axis=0), np.ptp(utilities, axis=0)
        flat = spans <= 1e-9 * np.abs(lows)
        spans = np.where(flat, np.where(lows == 0, 1.0, np.abs(lows) / 10), spans)
        return Lanes(lows - flat * spans / 2, spans)

    def height(self, lane: int, values: ArrayLike) -> Floats:
        shares = (floats(values) - float(self.lows[lane])) / float(self.spans[lane])
        return _PADDING + (1 - 2 * _PADDING) * shares - lane - 1

    def heights(self, values: Sequence[float]) -> Floats:
        """Of one value a lane."""
        return np.concatenate([self.height(lane, value) for lane, value in enumerate(values)])

    def value(self, lane: int, y: float) -> float:
        """What a height means in a lane, taken no further than a little beyond its values."""
        share = min(max((y + lane + 1 - _PADDING) / (1 - 2 * _PADDING), -0.12), 1.12)
        return round(
            float(self.lows[lane] + share * self.spans[lane]), 3 - math.floor(math.log10(self.spans[lane]))
        )

    def lane_at(self, y: float) -> int | None:
        return int(-y) if -len(self.lows) < y <= 0 else None

    def dividers(self) -> dict[str, Mark]:
        return {"lanes": Rule("y", -np.arange(1.0, len(self.lows) + 1), Role.FAINT, width=1)}

    def axis(
        self, label: str, names: Sequence[str], footer: Sequence[str] = (), depth: float = 0
    ) -> PlotAxis:
        """`footer` names the rows of a strip of this depth under the lanes."""
        ticks = {-lane - 0.5: name for lane, name in enumerate(tags(names, _LONGEST_NAME))}
        ticks |= dict(zip(self.footer_rows(len(footer), depth).tolist(), footer, strict=True))
        return PlotAxis(label, (-len(names) - depth, 0), ticks=ticks)

    def footer_rows(self, rows: int, depth: float) -> Floats:
        """The heights of evenly spaced rows in a strip under the lanes, from the top down."""
        return -len(self.lows) - depth * (np.arange(rows) + 0.75) / (rows + 0.5)
