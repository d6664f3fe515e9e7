"""The part of the parameter space on which one execution stays the same.

A run starts with a convex part and a probe inside it. Each comparison is answered as at the probe, and
cuts away whatever lies on the other side of its boundary. What is cut away waits for another run.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.tracing import parts
from engine.tracing.parts import HalfPlane, Part
from engine.tracing.polynomials import evaluate, real_roots

THIN = 2e-14
"""Boundaries that are closer than this share of their coordinates are one, rounded in two ways."""


class Cell(ABC):
    def __init__(self, part: Part) -> None:
        self.x, self.y = parts.middle(part)
        """The probe."""
        self.reach = max(abs(x) for x, _ in part), max(abs(y) for _, y in part)
        self.noting = True
        """While it is false, comparisons are answered but cut nothing."""
        self.leaning = 0
        """Numbers that only rounding could set apart count as equal at 0. At ±1 they are put in an order."""

    @property
    @abstractmethod
    def part(self) -> Part: ...

    @abstractmethod
    def sign(self, c: float, a: float, b: float) -> float:
        """Give a number with the sign of c + a·x + b·y at the probe, and keep to where it has that sign."""

    @abstractmethod
    def keep_positive(self, forms: Floats, values: Floats) -> None:
        """Keep to where many forms stay positive, given rows c, a and b and their values at the probe."""

    @abstractmethod
    def take_offcuts(self, in_order: bool = True) -> list[Part]:
        """All that has been cut away since the last call.

        Cuts `in_order` follow the program's own decisions, so they divide no other execution's cell.
        Otherwise only those that bound this cell are made.
        """


class Interval(Cell):
    def __init__(self, part: Part, box: Part) -> None:
        super().__init__(part)
        self.low, self.high = self._ends = part[0][0], part[1][0]
        self._thin = THIN * max(abs(self.low), abs(self.high), parts.size(box) / 1000)

    @property
    def part(self) -> Part:
        return (self.low, 0.0), (self.high, 0.0)

    def sign(self, c: float, a: float, b: float) -> float:
        if not a:
            return c
        root = -c / a
        if root < self.x:
            if root > self.low and self.noting:
                self.low = root
            return a
        if root < self.high and self.noting:
            self.high = root
        return -a

    def polynomial_sign(self, coefficients: Sequence[float]) -> float:
        """As `sign`, for a polynomial with its constant first."""
        if len(coefficients) <= 2:
            return self.sign(coefficients[0], sum(coefficients[1:]), 0.0)
        for root in real_roots(coefficients) if self.noting else ():
            self.sign(-root, 1.0, 0.0)
        return evaluate(coefficients, self.x)

    def keep_positive(self, forms: Floats, values: Floats) -> None:
        # The steeper a form is for its value, the nearer its root.
        nearness = forms[1] / values
        for nearest in nearness.argmax(), nearness.argmin():
            self.sign(*forms[:, nearest].tolist())

    def take_offcuts(self, in_order: bool = True) -> list[Part]:
        low, high = self._ends
        if low == self.low and high == self.high:
            return []
        offcuts: list[Part] = []
        if high - self.high > self._thin:
            offcuts.append(((self.high, 0.0), (high, 0.0)))
            high = self.high
        if self.low - low > self._thin:
            offcuts.append(((low, 0.0), (self.low, 0.0)))
            low = self.low
        self.low, self.high = self._ends = low, high
        return offcuts


class Polygon(Cell):
    def __init__(self, part: Part, box: Part) -> None:
        super().__init__(part)
        self._corners = self._uncut = part
        self._cuts: list[HalfPlane] = []
        self._reach = [5 * THIN * max(map(abs, values)) for values in zip(*box, strict=True)]

    @property
    def part(self) -> Part:
        return self._corners

    def sign(self, c: float, a: float, b: float) -> float:
        value: float = c + a * self.x + b * self.y
        if self.noting:
            if value < 0:
                c, a, b = -c, -a, -b
            for x, y in self._corners:
                if c + a * x + b * y < 0:
                    self._cut((c, a, b))
                    break
        return value or float(bool(a or b))

    def keep_positive(self, forms: Floats, values: Floats) -> None:
        corners = np.array([(1.0, x, y) for x, y in self._corners])
        for line in forms.T[(corners @ forms < 0).any(axis=0)].tolist():
            self._cut(tuple(line))

    def take_offcuts(self, in_order: bool = True) -> list[Part]:
        if not self._cuts:
            return []
        corners, offcuts = self._uncut, []
        # The others come last, and cut only where rounding hid that they bound the cell.
        for line in self._cuts if in_order else sorted(self._cuts, key=self._misses):
            inside, outside = parts.split(corners, line, self._thin(line))
            if inside and outside:
                corners = inside
                offcuts.append(outside)
        self._corners, self._uncut, self._cuts = corners, corners, []
        return offcuts

    def _thin(self, line: HalfPlane) -> float:
        return float(abs(line[1]) * self._reach[0] + abs(line[2]) * self._reach[1])

    def _misses(self, line: HalfPlane) -> bool:
        c, a, b = line
        return sum(c + a * x + b * y <= 4 * self._thin(line) for x, y in self._corners) < 2

    def _cut(self, line: Any) -> None:
        inside, outside = parts.split(self._corners, line, self._thin(line))
        if inside and outside:
            self._corners = inside
            self._cuts.append(line)


def cell_of(part: Part, box: Part) -> Cell:
    return Interval(part, box) if len(part) == 2 else Polygon(part, box)
