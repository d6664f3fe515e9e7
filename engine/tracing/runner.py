"""Running a user's code, plainly or traced. Answers can be pickled, since this may be another process."""

import copy
import io
import math
import pickle
import random
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import cache, partial
from numbers import Real
from time import monotonic
from typing import Any

import numpy as np

from engine.errors import AlgorithmError
from engine.instances import Data
from engine.partition.geometry import Corner as Place
from engine.tracing.algorithm import Algorithm, Declarations, blamed, failing_line
from engine.tracing.bytecode import line_using
from engine.tracing.cells import Cell, Interval, cell_of
from engine.tracing.forms import Affine
from engine.tracing.inputs import user_object
from engine.tracing.modules import added_folders
from engine.tracing.outcomes import NotAValue, Outcome, frozen
from engine.tracing.parts import Part
from engine.tracing.stand_ins import own_functions, standing_in
from engine.tracing.trace import TRACE, Escape, SourceLine
from engine.words import number, shortened

Binding = tuple[tuple[str, float, float, float], ...]
"""Each parameter's name, and (c, a, b) such that it is c + a·x + b·y."""

Canvas = Callable[[Callable[[Any], object]], Any]
"""Lets a function draw on axes, and returns the picture. It is passed in, since the engine plots nothing."""

_ONE_TRACE_AT_A_TIME = threading.RLock()
_MOST_KEPT = 20_000
_MOST_TIE_RUNS = 200


@dataclass
class Spell:
    """What a spell of tracing found."""

    cells: list[tuple[Part, Outcome]] = field(default_factory=list)
    escaped: list[tuple[Part, Escape]] = field(default_factory=list)
    waiting: list[Part] = field(default_factory=list)


@dataclass(frozen=True)
class Flip:
    """The first comparison whose answer changes at a breakpoint."""

    line: SourceLine | None
    rivals: tuple[str, ...]
    """The two items that change places there, if it is in `max`, `min` or `sorted`."""


class _Watching(Interval):
    """Notes where the first cut comes from."""

    flip: Flip | None = None

    def sign(self, c: float, a: float, b: float) -> float:
        if self.flip is None and self.noting and a and self.low < -c / a < self.high:
            self.noting = False
            self.flip = Flip(TRACE.line(), tuple(shortened(repr(each), 40) for each in TRACE.rivals or ()))
        return super().sign(c, a, b)


class _Over(Interval):
    """The run has ended, so a comparison comes from a parameter that was smuggled to the utility."""

    def sign(self, c: float, a: float, b: float) -> float:
        TRACE.escaped("outcome")
        return c + a * self.x + b * self.y


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class Runner:
    def __init__(self, algorithm: Algorithm) -> None:
        self.algorithm = algorithm
        functions = own_functions(algorithm.run)
        self._namespaces = list({id(each.__globals__): each.__globals__ for each in functions}.values())
        self.files = {each.__code__.co_filename for each in [*functions, *own_functions(algorithm.utility)]}
        # NumPy sorts doubles and objects by different methods, which put equal ones in different orders.
        self._unstable_sort = line_using({"argsort", "argpartition"}, functions)
        self._digest = ""
        self._fresh: Callable[[], Any] = object
        self._outcomes: dict[Hashable, Outcome] = {}
        self._selections: dict[tuple[Binding, Part], list[Any]] = {}
        """For parts that wait, the selections that they share with the run that cut them away."""

    def declarations(self) -> Declarations:
        return self.algorithm.declarations

    def import_folders(self) -> list[str]:
        return added_folders()

    def plain(
        self, data: Data, binding: Binding, places: Sequence[Place], seconds: float, lenient: bool
    ) -> list[Outcome | None]:
        """Run at as many of the places as time allows. If `lenient`, a failure gives None."""
        outcomes: list[Outcome | None] = []
        with self._using(data):
            deadline = monotonic() + seconds
            for place in places:
                try:
                    returned = self._run(binding, place)
                    outcomes.append(self._outcome(self._guarded(partial(frozen, returned)), returned))
                except AlgorithmError:
                    if not lenient:
                        raise
                    outcomes.append(None)
                if monotonic() > deadline:
                    break
        return outcomes

    def draws_random_numbers(self, data: Data, binding: Binding, place: Place) -> bool:
        """Whether two runs leave Python's or NumPy's shared generator in different states."""
        states = []
        with self._using(data):
            for _ in range(2):
                self._run(binding, place)
                states.append(pickle.dumps((random.getstate(), np.random.get_state())))  # noqa: NPY002
        return states[0] != states[1]

    def trace(self, data: Data, binding: Binding, box: Part, parts: Sequence[Part], seconds: float) -> Spell:
        """Trace one execution after another, depth first, until the parts are covered or time is up."""
        found = Spell()
        with self._using(data):
            waiting = [(part, self._selections.pop((binding, part), [])) for part in parts]
            deadline = monotonic() + seconds
            with standing_in(self._namespaces):
                while waiting:
                    part, selections = waiting.pop()
                    cell = cell_of(part, box)
                    outcome = self._traced(binding, cell, selections)
                    waiting += [(offcut, selections[:known]) for offcut, known in TRACE.offcuts]
                    if isinstance(outcome, Outcome):
                        outcome = self._doubt(binding, box, cell, outcome) or outcome
                    if isinstance(outcome, Escape):
                        found.escaped.append((cell.part, outcome))
                    else:
                        found.cells.append((cell.part, outcome))
                    if monotonic() > deadline:
                        break
            self._selections = {(binding, part): selections for part, selections in waiting}
        found.waiting = [part for part, _ in waiting]
        return found

    def _doubt(self, binding: Binding, box: Part, cell: Cell, outcome: Outcome) -> Escape | None:
        """Why plain runs might break the ties of the execution just traced in another way."""
        if (tie := TRACE.tie) and not self._ignores_ties(binding, box, cell.part, outcome):
            return tie
        if self._unstable_sort:
            TRACE.selections, TRACE.selections_made = [], 0
            if self._guarded(lambda: frozen(self._run(binding, (cell.x, cell.y)))) != outcome.key:
                return Escape("unstable sort", self._unstable_sort)
        return None

    def _ignores_ties(self, binding: Binding, box: Part, part: Part, outcome: Outcome) -> bool:
        """Whether the outcome stays the same all over a part, whichever way rounding breaks its ties."""
        waiting = [(part, 1), (part, -1)]
        for _ in range(_MOST_TIE_RUNS):
            rest, leaning = waiting.pop()
            cell = cell_of(rest, box)
            cell.leaning = leaning
            if self._traced(binding, cell, []) != outcome:
                return False
            if not (waiting := waiting + [(offcut, leaning) for offcut, _ in TRACE.offcuts]):
                return True
        return False

    def flip(self, data: Data, binding: Binding, around: Part) -> Flip | None:
        """Find the comparison that changes its answer inside a short interval."""
        cell = _Watching(around, around)
        with self._using(data), standing_in(self._namespaces):
            TRACE.explaining = True
            try:
                self._traced(binding, cell, [])
            finally:
                TRACE.explaining = False
        return cell.flip

    def boundary_count(self, data: Data) -> int | None:
        count = self.algorithm.boundaries
        with self._using(data):
            return count and self._guarded(lambda: math.ceil(count(self._fresh())))

    def picture(self, data: Data, binding: Binding, place: Place, canvas: Canvas) -> Any:
        """The user's own drawing of the outcome at a place."""
        draw = self.algorithm.draw
        assert draw
        with self._using(data):
            return self._guarded(partial(canvas, partial(draw, self._fresh(), self._run(binding, place))))

    @contextmanager
    def _using(self, data: Data) -> Iterator[None]:
        with _ONE_TRACE_AT_A_TIME, redirect_stdout(_Discard()):
            if data.digest != self._digest:
                self._fresh = self._guarded(lambda: _copier(user_object(data, self.algorithm)))
                self._digest, self._outcomes, self._selections = data.digest, {}, {}
            yield

    def _guarded(self, call: Callable[[], Any], context: Callable[[], str] = str) -> Any:
        try:
            return call()
        except AlgorithmError:
            raise
        except NotAValue as error:
            allowed = "numbers, text, lists, tuples, sets, dicts and arrays"
            raise AlgorithmError(
                f"run returned a value of type {error}. An outcome may hold {allowed}."
            ) from None
        except (Exception, SystemExit) as error:
            raise blamed(error, self.files, context()) from None

    def _run(self, binding: Binding, place: Place) -> Any:
        values = {name: c + a * place[0] + b * place[1] if a or b else c for name, c, a, b in binding}
        return self._guarded(lambda: self.algorithm.run(self._fresh(), **values), partial(_at, values))

    def _outcome(self, key: Hashable, returned: Any) -> Outcome:
        utility = self._guarded(partial(self.algorithm.utility, self._fresh(), returned))
        if not (isinstance(utility, Real | np.bool_) and math.isfinite(utility)):
            raise AlgorithmError(f"utility must return a finite number, not {shortened(repr(utility), 40)}.")
        low, high = self.algorithm.declarations.utility_range or (-math.inf, math.inf)
        if not low - 1e-9 * (high - low) <= float(utility) <= high + 1e-9 * (high - low):
            raise AlgorithmError(f"utility returned {utility}, outside UTILITY_RANGE.")
        return Outcome(key, float(utility))

    def _traced(self, binding: Binding, cell: Cell, selections: list[Any]) -> Outcome | Escape:
        trace, instance = TRACE, self._fresh()
        trace.cell, trace.files, trace.escape, trace.offcuts = cell, self.files, None, []
        trace.selections, trace.selections_made, trace.in_key, trace.tie = selections, 0, False, None
        try:
            values = {name: Affine(c, a, b, _mark(name)) if a or b else c for name, c, a, b in binding}
            returned = self.algorithm.run(instance, **values)
            key = frozen(returned)
        except (Exception, SystemExit) as error:
            # If the fault is the user's own, the plain runs that follow will raise it.
            place = failing_line(error, self.files)
            trace.escape = trace.escape or Escape("library", place and place[1], type(error).__name__)
        finally:
            trace.set_aside()
            cell.noting = False
        if trace.escape:
            return trace.escape
        if key not in self._outcomes:
            if len(self._outcomes) > _MOST_KEPT:
                self._outcomes.clear()
            trace.cell = over = _Over(cell.part[:2], cell.part[:2])
            over.x, over.y = cell.x, cell.y
            outcome = self._outcome(key, returned)
            if trace.escape:
                return trace.escape
            self._outcomes[key] = outcome
        return self._outcomes[key]


@cache
def _mark(name: str) -> float:
    return random.Random(name).uniform(0.3, 0.7)


def _at(values: Mapping[str, float]) -> str:
    return f" (at {', '.join(f'{name} = {number(value, 6)}' for name, value in values.items())})"


def _copier(instance: Any) -> Callable[[], Any]:
    """Each run gets a copy of its own, since it may change it. Unpickling is the quickest way to copy."""
    try:
        copier = partial(pickle.loads, pickle.dumps(instance))
        copier()
    except (pickle.PickleError, AttributeError, TypeError):
        return partial(copy.deepcopy, copy.deepcopy(instance))
    return copier
