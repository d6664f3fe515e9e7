"""Running a user's code, plainly or traced. Answers can be pickled, since this may be another process."""

import hashlib
import json
import math
import pickle
import random
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import partial
from numbers import Real
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from engine.errors import AlgorithmError
from engine.instances import Data
from engine.partition.geometry import Corner
from engine.partition.slices import Slice
from engine.tracing.algorithm import Algorithm, Declarations, as_algorithm_error
from engine.tracing.cells import Part
from engine.tracing.copying import Copier, with_wrapped_arrays
from engine.tracing.executions import TraceBatch, Tracer
from engine.tracing.inputs import user_object
from engine.tracing.modules import added_folders
from engine.tracing.outcomes import NotAValue, Outcome, frozen
from engine.tracing.scalars import bare
from engine.tracing.stand_ins import DiscardedOutput
from engine.tracing.trace import Flip
from engine.tracing.user_code import UserCode
from engine.words import shortened

Canvas = Callable[[Callable[[Any], object]], Any]
"""Lets a function draw on axes, and returns the picture. It is passed in, since the engine plots nothing."""

_BATCH_SECONDS = 0.12
"""A batch returns what it has after so long, so that the caller can heed Cancel."""
_ONE_AT_A_TIME = threading.RLock()
"""The trace, the stand-ins and the standard output belong to the whole process."""
_NUMBERS: tuple[type[Any], ...] = float, int, Real, np.bool_
_last_tracer: dict[Hashable, Tracer] = {}


class Request(NamedTuple):
    """An instance, and what else all calls on it need."""

    data: Data
    name: str = ""
    """What errors call the instance."""
    fixed: frozenset[str] = frozenset()
    """The parameters that the user holds still. A whole value is passed as an int, so that it can index."""
    timeout: float = math.inf
    """The seconds after which one traced run is given up."""


class Runner:
    """Makes every call to one algorithm's functions. Hosts call its public methods by name."""

    def __init__(self, algorithm: Algorithm) -> None:
        self._algorithm = algorithm
        self._request: Request
        self._copier: Copier
        self._digest = ""

    def declarations(self) -> Declarations:
        return self._algorithm.declarations

    def import_folders(self) -> list[str]:
        return added_folders()

    def outcomes(self, request: Request, points: Sequence[Sequence[float]]) -> list[Outcome]:
        """Return the outcomes at as many of the points as one batch has time for."""
        return self._batch(request, points, lambda values: Outcome(*self._evaluate(values)))

    def utilities(self, request: Request, points: Sequence[Sequence[float]]) -> list[float]:
        """As `outcomes`, with the utilities alone."""
        return self._batch(request, points, lambda values: self._evaluate(values, freeze=False)[1])

    def draws_random_numbers(self, request: Request, point: Sequence[float]) -> bool:
        """Return whether two runs leave Python's or NumPy's shared generator in different states."""
        with _ONE_AT_A_TIME:
            states = [_random_state()]
            while len(states) < 3 and len(set(states)) == len(states):
                self.utilities(request, [point])
                states.append(_random_state())
        return len(set(states)) == 3

    def trace(self, request: Request, slice: Slice, parts: Sequence[Part]) -> TraceBatch:
        """Trace executions in the parts, for as long as one batch has time."""
        with self._using(request):
            return self._tracer(slice).trace(parts, _BATCH_SECONDS, request.timeout)

    def trace_at(self, request: Request, slice: Slice, probe: Corner) -> TraceBatch:
        with self._using(request):
            return self._tracer(slice).trace_at(probe, request.timeout)

    def flip(self, request: Request, line: Slice, low: float, high: float) -> Flip | None:
        with self._using(request):
            return self._tracer(line).flip(low, high, request.timeout)

    def boundary_count(self, request: Request) -> int | None:
        """Return the number of boundaries that the user declared, if any."""
        if (count := self._algorithm.boundaries) is None:
            return None
        with self._using(request), self._naming_errors():
            return math.ceil(count(self._copier.copy()))

    def content_key(self, request: Request) -> str:
        """Return a hash of the object that the user's functions get, which equal objects share."""
        with self._using(request):
            try:
                text = json.dumps(Outcome(frozen(self._copier.copy()), 0).plain, sort_keys=True)
            except (NotAValue, RecursionError):
                return request.data.digest
        return hashlib.sha256(text.encode()).hexdigest()

    def picture(self, request: Request, point: Sequence[float], canvas: Canvas) -> Any:
        """Return the user's own drawing of the outcome at a point."""
        draw = self._algorithm.draw
        assert draw
        with self._using(request), self._naming_errors(point):
            instance = self._copier.copy()
            return canvas(partial(draw, instance, self._algorithm.run(instance, **self._values(point))))

    def _batch(
        self, request: Request, points: Sequence[Sequence[float]], answer: Callable[[dict[str, Any]], Any]
    ) -> list[Any]:
        """Call `answer` with the parameters at each point, until the batch's time is up."""
        answers: list[Any] = []
        with self._using(request):
            deadline = monotonic() + _BATCH_SECONDS
            for point in points:
                try:
                    answers.append(answer(self._values(point)))
                except (Exception, SystemExit) as error:
                    raise self._named(error, point) from None
                if monotonic() > deadline:
                    break
        return answers

    def _values(self, point: Sequence[float]) -> dict[str, Any]:
        """Return the arguments that the user's functions get for a point."""
        values: dict[str, Any] = self._algorithm.declarations.space.values(point)
        for (name, value), coordinate in zip(values.items(), point, strict=True):
            if name in self._algorithm.choices:
                values[name] = self._algorithm.choices[name][round(coordinate)]
            elif name in self._request.fixed and value == int(value):
                values[name] = int(value)
        return values

    def _evaluate(
        self, values: Mapping[str, Any], freeze: bool = True, wrap: bool = False
    ) -> tuple[Hashable, Any]:
        """Return the key of a run's outcome, and its utility. The values may be traced."""
        algorithm, instance = self._algorithm, self._copier.copy()
        if wrap:
            instance = with_wrapped_arrays(instance, set())
        try:
            outcome = algorithm.run(instance, **values)
            key = frozen(outcome) if freeze else None
            utility = algorithm.utility(
                instance, outcome, **{name: values[name] for name in algorithm.utility_parameters}
            )
        finally:
            self._copier.restore()
        return key, bare(self._checked(utility))

    def _checked(self, utility: Any) -> Any:
        """Return a utility if it is a finite number within its declared range."""
        declared = self._algorithm.declarations
        measure = "cost" if declared.minimize else "utility"
        if isinstance(utility, np.ndarray) and not utility.ndim:
            utility = utility[()]
        if not (isinstance(utility, _NUMBERS) and -math.inf < utility < math.inf):
            shown = str(utility) if isinstance(utility, float) else shortened(repr(utility), 40)
            raise AlgorithmError(f"{measure} must return a finite number, not {shown}")
        if declared.utility_range:
            low, high = declared.utility_range
            if not low - 1e-9 * (high - low) <= utility <= high + 1e-9 * (high - low):
                raise AlgorithmError(f"{measure} returned {utility}, outside UTILITY_RANGE")
        return utility

    def _tracer(self, slice: Slice) -> Tracer:
        """Return the tracer for the present instance on a slice. The last one keeps its expressions."""
        key = self, self._digest, self._request.fixed, slice
        if key not in _last_tracer:

            def evaluate(values: Mapping[str, Any], wrap: bool) -> tuple[Hashable, Any]:
                return self._evaluate(values, wrap=wrap)

            corner = slice.point_at([axis.low for axis in slice.axes])
            minimize = self._algorithm.declarations.minimize
            _last_tracer.clear()
            _last_tracer[key] = Tracer(evaluate, self._user_code(), slice, self._values(corner), minimize)
        return _last_tracer[key]

    def _user_code(self) -> UserCode:
        """Find the user's code afresh, since a run may have imported more of it."""
        algorithm = self._algorithm
        choices = [each for own in algorithm.choices.values() for each in own if callable(each)]
        others = algorithm.generate, algorithm.load, algorithm.draw, algorithm.boundaries
        return UserCode.reachable_from([algorithm.run, algorithm.utility], [*choices, *others])

    @contextmanager
    def _using(self, request: Request) -> Iterator[None]:
        """Make a request the present one, and drop what the user's code prints."""
        with _ONE_AT_A_TIME, redirect_stdout(DiscardedOutput()):
            self._request = request
            if request.data.digest != self._digest:
                with self._naming_errors():
                    self._copier = Copier(user_object(request.data, self._algorithm))
                self._digest = request.data.digest
            yield

    @contextmanager
    def _naming_errors(self, point: Sequence[float] = ()) -> Iterator[None]:
        """Turn any exception of the user's code into an AlgorithmError."""
        try:
            yield
        except (Exception, SystemExit) as error:
            raise self._named(error, point) from None

    def _named(self, error: BaseException, point: Sequence[float]) -> AlgorithmError:
        """Return an error that names the user's line, the instance and the parameters."""
        parameters = zip(self._algorithm.declarations.space.parameters, point, strict=False)
        values = ", ".join(f"{each.name} = {each.text(value)}" for each, value in parameters)
        places = [f"on {self._request.name}"] * bool(self._request.name) + [f"at {values}"] * bool(values)
        context = f" ({', '.join(places)})" if places else ""
        if isinstance(error, NotAValue):
            allowed = "numbers, text, containers, arrays, graphs and plain objects"
            return AlgorithmError(
                f"run returned a value of type {error}{context}. An outcome may hold {allowed}."
            )
        if isinstance(error, AlgorithmError):
            return AlgorithmError(f"{error.cause}{context}.", file=error.file) if point else error
        return as_algorithm_error(error, self._user_code().files, context)


def _random_state() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002
