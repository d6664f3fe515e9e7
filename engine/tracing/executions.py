"""Runs on traced numbers. Each finds an execution: the cell on which a run takes the same steps."""

import math
import sys
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from time import monotonic
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from engine.partition.geometry import Corner
from engine.partition.slices import Slice
from engine.tracing.algorithm import failing_line
from engine.tracing.cells import Domain, Interval, Part
from engine.tracing.escapes import Escape
from engine.tracing.evaluation import AxisFunctions, CurveSegment, probe_value
from engine.tracing.outcomes import NotAValue, frozen, text_of
from engine.tracing.scalars import EXPRESSIONS, MAX_EXPRESSIONS, axis_number
from engine.tracing.stand_ins import standing_in
from engine.tracing.trace import TRACE, Abort, Flip, Ties
from engine.tracing.user_code import UserCode
from engine.words import shortened

Value = float | list[CurveSegment] | tuple[float, float, float]
"""The utility on a cell: a constant, a curve along a line, or (c, a, b) for c + a·x + b·y in a plane."""
Evaluate = Callable[[Mapping[str, Any], bool], tuple[Hashable, Any]]
"""Takes the parameters, and whether to wrap arrays. Returns the outcome's key and the utility."""

SAME_UTILITY = 1e-14
"""Utilities that differ by a smaller share are one sum, added up in two orders."""

_MAX_TIE_RUNS = 200
_MAX_FLIP_RUNS = 50
_ROUNDING_CAUSES = "ties", "library", "undefined", "unresolved"
"""In a sliver, these escapes may come from rounding alone."""


class Execution(NamedTuple):
    """A cell on which every run takes the same steps, with the outcome's key and the utility there."""

    part: Part
    key: Hashable
    value: Value | None
    """None for a sliver that could not be traced."""
    formula: Hashable = None
    """If the value varies, this is equal for executions in which it is the same function."""


@dataclass
class TraceBatch:
    """What one call of `Tracer.trace` found."""

    executions: list[Execution] = field(default_factory=list)
    unexplored: list[Part] = field(default_factory=list)
    escape: Escape | None = None
    probe: Corner = (0.0, 0.0)
    """Where the escape was met."""
    steps: int = 0


class Tracer:
    """Traces one algorithm on one instance and slice. Making one clears the expressions of the last."""

    def __init__(
        self, evaluate: Evaluate, code: UserCode, slice: Slice, fixed: Mapping[str, Any], minimize: bool
    ) -> None:
        self._better = -1 if minimize else 1
        self._evaluate, self._code, self._slice, self._fixed = evaluate, code, slice, fixed
        self._domain = Domain(slice.axes)
        self._wrap_arrays = False
        self._keys: dict[Hashable, Hashable] = {}
        """One object for equal keys, which pickles once."""
        self._on_cut: Callable[[float], None] | None = None
        self._start_afresh()

    def _start_afresh(self) -> None:
        """Clear all expressions, and make those of the parameters."""
        for table in TRACE.tables:
            table.clear()
        domain, slice = self._domain, self._slice
        TRACE.cell, TRACE.axes = domain.cell(domain.whole), list(map(AxisFunctions, slice.axes))
        self._parameters = dict(self._fixed)
        for axis, direction in enumerate(slice.directions):
            coordinate: Any = axis_number(axis, domain.logarithmic[axis])
            for name, origin, step in zip(slice.space.names, slice.origin, direction, strict=True):
                if step:
                    self._parameters[name] = float(origin) + coordinate * float(step)
        self._selections: dict[Part, list[Any]] = {}
        """For unexplored parts, the selections that they share with the run that cut them away."""

    def trace(self, parts: Sequence[Part], seconds: float, timeout: float) -> TraceBatch:
        """Trace one execution after another, depth first, until the parts are covered or `seconds` pass.

        An execution that takes longer than `timeout` is given up.
        """
        batch, waiting, deadline = TraceBatch(), list(parts), monotonic() + seconds
        with self._tracing(timeout):
            while waiting and self._extend(batch, waiting, None) and monotonic() < deadline:
                pass
        batch.unexplored = waiting
        return batch

    def trace_at(self, probe: Corner, timeout: float) -> TraceBatch:
        """Trace the one execution at a point."""
        batch = TraceBatch()
        with self._tracing(timeout):
            self._extend(batch, [self._domain.whole], probe, keep_selections=False)
        return batch

    def flip(self, low: float, high: float, timeout: float) -> Flip | None:
        """Return the comparison at which the outcome or the utility's formula first changes, along a line."""
        flips: dict[float, Flip] = {}

        def note(position: float) -> None:
            line, rivals, TRACE.recording = TRACE.line(), TRACE.rivals or (), False
            flips[position] = Flip(line, tuple(shortened(_describe(each), 40) for each in rivals))
            TRACE.recording = True

        cells: list[tuple[float, object]] = []
        waiting: list[Part] = [((low, 0.0), (high, 0.0))]
        with self._tracing(timeout):
            self._on_cut = note
            while waiting and len(cells) < _MAX_FLIP_RUNS:
                found = self._run_wrapping_if_needed(waiting.pop(), None, [])
                waiting += [part for part, _ in TRACE.unexplored]
                identity = found if isinstance(found, Escape) else (found[0], self._formula(found[1]))
                cells.append((TRACE.cell.part[0][0], identity))
        cells.sort(key=lambda cell: cell[0])
        changes = [start for (_, before), (start, after) in pairwise(cells) if before != after]
        return flips.get(changes[0]) if changes else None

    @contextmanager
    def _tracing(self, timeout: float) -> Iterator[None]:
        """Put the stand-ins in place, and watch for errors that the user's code may catch."""
        TRACE.files, self._timeout, debugger = self._code.files, timeout, sys.gettrace()
        try:
            with standing_in(self._code):
                if self._code.catching:
                    sys.settrace(self._watch)
                yield
        finally:
            if self._code.catching:
                sys.settrace(debugger)
            TRACE.wrap_arrays = TRACE.recording = False
            self._on_cut = None

    def _watch(self, frame: FrameType, event: str, raised: Any) -> Any:
        """Note an error that may be caught, if code can raise it for a traced number without using it."""
        if frame.f_code not in self._code.catching:
            return None
        frame.f_trace_lines = False
        if event == "exception" and issubclass(raised[0], TypeError | AttributeError | BufferError):
            TRACE.conversions.setdefault(None, Escape("caught", TRACE.line(), raised[0].__name__))
        return self._watch

    def _extend(
        self, batch: TraceBatch, waiting: list[Part], probe: Corner | None, keep_selections: bool = True
    ) -> bool:
        """Trace an execution in the last of the waiting parts, and return whether tracing can go on."""
        if len(EXPRESSIONS) > MAX_EXPRESSIONS // 3:
            self._start_afresh()
        part = waiting.pop()
        selections = self._selections.pop(part, [])
        found = self._run_wrapping_if_needed(part, probe, selections, with_value=True)
        cell = TRACE.cell
        batch.steps += TRACE.steps
        for rest, shared in TRACE.unexplored:
            waiting.append(rest)
            if keep_selections:
                self._selections[rest] = TRACE.selections[:shared]
        if not isinstance(found, Escape) and TRACE.untried_ties:
            line = TRACE.first_tie
            found = found if self._ignores_ties(cell.part, *found[:2]) else Escape("ties", line)
        if not isinstance(found, Escape):
            key, utility, value = found
            formula = None if type(value) is float else self._formula(utility)
            batch.executions.append(Execution(cell.part, self._keys.setdefault(key, key), value, formula))
        elif found.cause in _ROUNDING_CAUSES and self._domain.is_sliver(cell.part):
            batch.executions.append(Execution(cell.part, None, None))
        else:
            batch.escape, batch.probe = found, (cell.x, cell.y)
        return batch.escape is None

    def _ignores_ties(self, part: Part, key: Hashable, utility: Any) -> bool:
        """Return whether the last run's result holds all over its cell, however rounding breaks its ties."""
        waiting = [(part, ties) for ties in TRACE.untried_ties]
        for _ in range(_MAX_TIE_RUNS):
            rest, ties = waiting.pop()
            found = self._run(rest, None, ties, [], with_value=False)
            if isinstance(found, Escape) or found[0] != key:
                return False
            precision = SAME_UTILITY if type(utility) is float is type(found[1]) else 1e-9
            if not math.isclose(probe_value(found[1]), probe_value(utility), rel_tol=precision):
                return False
            waiting += [(each, ties) for each, _ in TRACE.unexplored]
            waiting += [(TRACE.cell.part, each) for each in TRACE.untried_ties]
            if not waiting:
                return True
        return False

    def _run_wrapping_if_needed(
        self, part: Part, probe: Corner | None, selections: list[Any], with_value: bool = False
    ) -> tuple[Hashable, Any, Any] | Escape:
        """Run, and if a number is lost, perhaps to a plain array, run again with all arrays wrapped."""
        found = self._run(part, probe, {}, selections, with_value)
        if isinstance(found, Escape) and found.cause in ("float", "function", "library"):
            self._wrap_arrays = not self._wrap_arrays
            again = self._run(part, probe, {}, [], with_value)
            if not isinstance(again, Escape) or (self._wrap_arrays and again.cause != "library"):
                return again
            self._wrap_arrays = not self._wrap_arrays
        return found

    def _run(
        self, part: Part, probe: Corner | None, ties: Ties, selections: list[Any], with_value: bool
    ) -> tuple[Hashable, Any, Any] | Escape:
        """Run on a part. Return the outcome's key, the utility, and if wanted its `Value` on the cell."""
        trace, error = TRACE, None
        trace.cell = cell = self._domain.cell(part, probe)
        if self._on_cut and isinstance(cell, Interval):
            cell.on_cut = self._on_cut
        trace.reset(ties, selections)
        trace.recording, trace.wrap_arrays, trace.deadline = (
            True,
            self._wrap_arrays,
            monotonic() + self._timeout,
        )
        try:
            key, utility = self._evaluate(self._parameters, self._wrap_arrays)
            trace.collect_unexplored()
            value = self._value_on_cell(utility) if with_value and not trace.conversions else None
        except Abort:
            pass
        except (Exception, SystemExit) as raised:
            error = Escape("library", failing_line(raised, trace.files), type(raised).__name__)
        finally:
            trace.recording = False
            trace.collect_unexplored()
        return next(iter(trace.conversions.values()), None) or trace.escape or error or (key, utility, value)

    def _formula(self, utility: Any) -> Hashable:
        """Return a key for a utility as a function: its coefficients if it is affine, or else its steps."""
        if type(utility) is float or not utility.form or utility.form[0]:
            return utility if type(utility) is float else int(utility.seed)
        terms = zip(utility.form[1:4], utility.form[4:], strict=True)
        return tuple(f"{term:.11e}" if abs(term) > error else "" for term, error in terms)

    def _value_on_cell(self, utility: Any) -> Value:
        """Return the utility all over the cell of the run that has just ended."""
        if type(utility) is float:
            return utility
        kind, c, a, b, *_ = utility.form or (None, 0.0, 0.0, 0.0)
        if kind == 0 and np.dot((abs(a), abs(b)), self._domain.reach) <= SAME_UTILITY * abs(c):
            return float(c)
        if self._domain.is_plane:
            return (c, a, b) if kind == 0 else TRACE.abort("curved value")
        low, _, high = TRACE.cell.span(0)
        if kind == 0:
            return [(low, np.array([c + a * (low / 2 + high / 2), a * (high - low) / 2]))]
        return TRACE.axes[0].curve(utility, low, high, self._better)  # type: ignore[no-any-return]


def _describe(item: Any) -> str:
    """Return the text for an item that a selection compares."""
    try:
        return text_of(frozen(item))
    except NotAValue:
        return type(item).__name__
