"""The run that is being traced: its cell, and whether a parameter has escaped."""

import linecache
import sys
from collections.abc import Collection
from dataclasses import dataclass
from types import FrameType
from typing import Any, Literal

from engine.tracing.cells import Cell, Interval
from engine.tracing.parts import Part

Cause = Literal[
    "float", "rounding", "hash", "text", "sum of powers", "two parameters", "form", "outcome", "library",
    "random", "ties", "unstable sort", "overflow", "unrepeatable", "budget",
]  # fmt: skip


@dataclass(frozen=True)
class SourceLine:
    number: int
    text: str


@dataclass(frozen=True)
class Escape:
    """Why some of the range cannot be called exact."""

    cause: Cause
    line: SourceLine | None = None
    detail: str = ""


class Trace:
    """There is one, since traced numbers must find it at no cost. A lock in the runner guards it.

    A number that outlives its run stands for its value at that run's probe.
    """

    def __init__(self) -> None:
        unit = (0.0, 0.0), (1.0, 0.0)
        self.cell: Cell = Interval(unit, unit)
        self.files: Collection[str] = ()
        """Those that hold the user's code."""
        self.escape: Escape | None = None
        self.tie: Escape | None = None
        """The first comparison of two numbers that are equal on paper, but that rounding could set apart."""
        self.offcuts: list[tuple[Part, int]] = []
        """Each with the number of selections whose keys are known to be the same on it."""
        self.selections: list[Any] = []
        self.selections_made = 0
        self.in_key = False
        self.rivals: tuple[object, object] | None = None
        """The two items that a selection is comparing."""
        self.explaining = False

    def escaped(self, cause: Cause, detail: str = "") -> None:
        """Record an escape. Raising would not do, since the user's code might catch it."""
        if self.escape is None:
            self.escape = Escape(cause, self.line(), detail)
        self.cell.noting = False

    def line(self) -> SourceLine | None:
        """Where the user's code is now."""
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code.co_filename not in self.files:
            frame = frame.f_back
        return frame and source_line(frame.f_code.co_filename, frame.f_lineno)

    def set_aside(self, in_order: bool = True) -> None:
        for part in self.cell.take_offcuts(in_order):
            self.offcuts.append((part, self.selections_made))


def source_line(file: str, number: int) -> SourceLine:
    return SourceLine(number, linecache.getline(file, number).strip())


TRACE = Trace()
