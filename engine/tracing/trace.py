"""The state of the run that is being traced."""

import sys
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from time import monotonic
from types import CodeType, FrameType
from typing import Any, NoReturn

from engine.tracing.cells import Cell, Part
from engine.tracing.escapes import Cause, Escape, SourceLine

Ties = dict[Hashable, frozenset[int]]
"""For pairs of numbers that are equal on paper, the signs that their difference is assumed to have."""
Span = tuple[str, tuple[int, int], tuple[int, int]]
"""A file, and the (line, column) at which an expression in it starts and ends."""


class Abort(BaseException):
    """Ends a traced run after an escape. It passes through the user's `except Exception`."""


@dataclass(frozen=True)
class Flip:
    """The comparison whose answer changes on a boundary."""

    line: SourceLine | None
    rivals: tuple[str, ...]
    """The two items that change places there, if it is in `max`, `min` or `sorted`."""


class Trace:
    """There is one, since traced numbers must find it at no cost. A lock in the runner guards it."""

    cell: Cell
    """Where the run so far takes the same steps. It outlasts the run, for numbers that the user keeps."""

    def __init__(self) -> None:
        self.files: Collection[str] = ()
        """Those that hold the user's code."""
        self.axes: list[Any] = []
        """The `AxisFunctions` of each axis."""
        self.tables: list[dict[Any, Any]] = []
        """All the caches of expressions, which are cleared together."""
        self.deadline = 0.0
        self.wrap_arrays = False
        """Whether arrays of plain floats are wrapped too, so that traced numbers can be put into them."""
        self.recording = False
        """While it is false, comparisons are answered at the probe and cut nothing."""
        self.rivals: tuple[object, object] | None = None
        """The two items that a selection is comparing."""
        self.reset({}, [])

    def reset(self, ties: Ties, selections: list[Any]) -> None:
        """Prepare for a run."""
        self.escape: Escape | None = None
        self.conversions: dict[Span | None, Escape] = {}
        """Escapes by which a number became a plain value. Those that only feed a log are withdrawn."""
        self.steps = 0
        """A measure of the work done, in comparisons."""
        self.probe_values: dict[object, Any] = {}
        self.ties = dict(ties)
        self.untried_ties: list[Ties] = []
        """The other ways in which rounding could have broken the ties."""
        self.first_tie: SourceLine | None = None
        self.unexplored: list[tuple[Part, int]] = []
        """Parts that were cut away, each with the number of selections whose keys are the same on it."""
        self.selections, self.selection_count, self.in_key = selections, 0, False

    def new_table(self) -> dict[Any, Any]:
        self.tables.append({})
        return self.tables[-1]

    def abort(self, cause: Cause, detail: str = "") -> NoReturn:
        """End the run. The escape is also recorded, since a bare `except` would catch the exception."""
        self.escape = self.escape or Escape(cause, self.line(), detail)
        self.recording = False
        raise Abort

    def check_time(self) -> None:
        if self.recording and monotonic() > self.deadline:
            self.abort("time")

    def note_conversion(self, cause: Cause, detail: str = "") -> None:
        """Record that a number is about to be replaced by its value at the probe."""
        frame = self._user_frame()
        if (span := frame and _span(frame.f_code, frame.f_lasti)) not in self.conversions:
            self.conversions[span] = Escape(cause, self.line(), detail)

    def note_logging(self, caller: FrameType) -> None:
        """Withdraw the conversions in the arguments of the call that a frame is making to print or log."""
        if self.conversions and (call := _span(caller.f_code, caller.f_lasti)):
            for span in list(filter(None, self.conversions)):
                if span != call and span[0] == call[0] and call[1] <= span[1] and span[2] <= call[2]:
                    del self.conversions[span]

    def line(self) -> SourceLine | None:
        """Return the line of the user's code that is running."""
        frame = self._user_frame()
        return frame and SourceLine.at(frame.f_code.co_filename, frame.f_lineno)

    def collect_unexplored(self, in_order: bool = True) -> None:
        """Take what the cell has cut away since the last call."""
        for part in self.cell.take_unexplored(in_order):
            self.unexplored.append((part, self.selection_count))

    def _user_frame(self) -> FrameType | None:
        """Return the innermost frame that runs the user's code."""
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code.co_filename not in self.files:
            frame = frame.f_back
        return frame


@lru_cache(1024)
def _positions(code: CodeType, offset: int) -> tuple[Any, ...]:
    return next(islice(code.co_positions(), offset // 2, None))


def _span(code: CodeType, offset: int) -> Span | None:
    """Return the place of an instruction in the source, as a traceback would underline it."""
    line, end_line, column, end_column = position = _positions(code, offset)
    return None if None in position else (code.co_filename, (line, column), (end_line, end_column))


TRACE = Trace()
