"""A user's algorithm: the names that its file defines, and the errors of its code."""

import inspect
import math
import traceback
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from engine.errors import AlgorithmError, InputError
from engine.partition.space import Parameter, ParameterSpace, Point
from engine.tracing.escapes import SourceLine
from engine.tracing.modules import Program, run_program

_FUNCTIONS = "run", "utility", "cost", "generate", "load", "draw"


def failing_line(error: BaseException, files: Collection[str]) -> SourceLine | None:
    """Return the innermost line of the user's own that an exception passed through."""
    places = [(frame.f_code.co_filename, number) for frame, number in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
    return first_own_line(reversed(places), files)


def first_own_line(places: Iterable[tuple[str, int]], files: Collection[str]) -> SourceLine | None:
    """Return the first of some places, each a file and a line number, that lies in one of the files."""
    return next((SourceLine.at(file, number) for file, number in places if file in files), None)


def error_at(cause: str, line: SourceLine | None) -> AlgorithmError:
    """Return an error that quotes a line of the user's code."""
    if line is None:
        return AlgorithmError(cause)
    return AlgorithmError(f"{cause}\n    {line.text}".rstrip(), file=Path(line.file).name, line=line.number)


def as_algorithm_error(error: BaseException, files: Collection[str], context: str = "") -> AlgorithmError:
    """Turn an exception into an error at the user's line. The context follows the exception's message."""
    cause = f"{type(error).__name__}: {getattr(error, 'msg', None) or error}".removesuffix(": ")
    return error_at(cause + context, failing_line(error, files))


@dataclass(frozen=True)
class Declarations:
    """What an algorithm says of itself."""

    space: ParameterSpace
    defaults: Mapping[str, Point]
    summary: str
    """The first line of its docstring."""
    utility_name: str
    utility_range: tuple[float, float] | None
    functions: frozenset[str]
    """The names of those that it defines."""

    @property
    def minimize(self) -> bool:
        return "cost" in self.functions


@dataclass(frozen=True, eq=False)
class Algorithm:
    """A user's functions, with what they declare."""

    declarations: Declarations
    choices: Mapping[str, Sequence[Any]]
    """For each parameter that is a choice, the user's own objects."""
    run: Callable[..., Any]
    utility: Callable[..., Any]
    """The user's `utility`, or `cost`."""
    utility_parameters: tuple[str, ...]
    """The parameters that it names after its first two arguments."""
    generate: Callable[[Any], Any] | None
    load: Callable[[Path], Any] | None
    draw: Callable[[Any, Any, Any], object] | None
    boundaries: Callable[[Any], int] | None

    @staticmethod
    def of(names: Mapping[str, Any]) -> "Algorithm":
        """Check the names that an algorithm's file defines."""
        declared = names.get("PARAMETERS")
        if not isinstance(declared, Mapping) or not declared:
            raise AlgorithmError(
                'An algorithm needs PARAMETERS, with a range for each, as in {"rho": (0, 3)}.'
            )
        functions = _checked_functions(names)
        try:
            space = ParameterSpace(
                tuple(Parameter.declared(str(name), each) for name, each in declared.items())
            )
        except InputError as error:
            raise AlgorithmError(error.cause) from None
        measure = "cost" if "cost" in functions else "utility"
        declarations = Declarations(
            space,
            _checked_defaults(names.get("DEFAULTS") or {}, space),
            str(names.get("__doc__") or "").strip().partition("\n")[0].removesuffix("."),
            str(names.get("UTILITY_NAME") or measure),
            _checked_limits(names.get("UTILITY_RANGE")),
            frozenset(functions),
        )
        pairs, count = zip(space.parameters, declared.values(), strict=True), names.get("BOUNDARIES")
        return Algorithm(
            declarations,
            {parameter.name: list(given) for parameter, given in pairs if parameter.kind == "choice"},
            functions["run"],
            functions[measure],
            _parameters_named(functions[measure], space),
            *map(functions.get, ("generate", "load", "draw")),  # type: ignore[call-arg]
            count if count is None or callable(count) else lambda _: count,
        )

    @staticmethod
    def from_program(program: Program) -> "Algorithm":
        """Run a program's main file, and check the names that it defines."""
        try:
            return Algorithm.of(run_program(program))
        except AlgorithmError as error:
            error.file = program.name
            raise
        except (Exception, SystemExit) as error:
            raise as_algorithm_error(error, program.files) from None


def _checked_functions(names: Mapping[str, Any]) -> dict[str, Any]:
    """Return those of the known functions that an algorithm defines."""
    functions = {name: names[name] for name in _FUNCTIONS if names.get(name) is not None}
    # Beside a utility, a global called cost is the algorithm's own affair.
    if "utility" in functions:
        functions.pop("cost", None)
    if "run" not in functions:
        raise AlgorithmError("An algorithm needs a function run(instance, **parameters).")
    if not functions.keys() & {"utility", "cost"}:
        raise AlgorithmError(
            "An algorithm needs a function utility(instance, outcome), or cost(instance, outcome)."
        )
    for name in (name for name, function in functions.items() if not callable(function)):
        raise AlgorithmError(f"“{name}” must be a function.")
    return functions


def _parameters_named(utility: Callable[..., Any], space: ParameterSpace) -> tuple[str, ...]:
    """Return the parameters that a function takes after its first two arguments."""
    try:
        arguments = list(inspect.signature(utility).parameters.values())
    except ValueError:
        return ()
    first_two = [each.name for each in arguments[:2] if each.kind < each.VAR_POSITIONAL]
    takes_all = any(each.kind == each.VAR_KEYWORD for each in arguments)
    named = {each.name for each in arguments}
    return tuple(name for name in space.names if name not in first_two and (takes_all or name in named))


def _checked_limits(limits: Any) -> tuple[float, float] | None:
    """Return UTILITY_RANGE as two floats, or None if it is not declared."""
    match limits:
        case None:
            return None
        case [Real() as low, Real() as high] if -math.inf < float(low) < float(high) < math.inf:
            return float(low), float(high)
    raise AlgorithmError(f"UTILITY_RANGE must be two finite numbers, the lower first, not {limits!r}.")


def _checked_defaults(given: Any, space: ParameterSpace) -> dict[str, Point]:
    """Return each default as a point. What a later one leaves out is as in the first."""
    if not (isinstance(given, Mapping) and all(isinstance(each, Mapping) for each in given.values())):
        raise AlgorithmError('DEFAULTS must name each setting, as in {"usual": {"rho": 1}}.')
    points: dict[str, Point] = {}
    for title, values in given.items():
        try:
            points[str(title)] = space.point(values, next(iter(points.values()), None))
        except InputError as error:
            raise AlgorithmError(f"In the default “{title}”: {error.cause}") from None
    return points
