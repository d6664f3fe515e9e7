"""A user's algorithm: the names that its file defines, and the faults of its code."""

import math
import traceback
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from engine.errors import AlgorithmError
from engine.partition.space import Parameter, ParameterSpace, Point
from engine.tracing.modules import Program, run_program
from engine.tracing.trace import SourceLine, source_line


def failing_line(error: BaseException, files: Collection[str]) -> tuple[str, SourceLine] | None:
    """The innermost line of the user's own that an exception passed through."""
    own = [(frame.f_code.co_filename, number) for frame, number in traceback.walk_tb(error.__traceback__)]
    own = [place for place in own if place[0] in files]
    return (own[-1][0], source_line(*own[-1])) if own else None


def error_at(cause: str, places: Iterable[tuple[str, int]], files: Collection[str]) -> AlgorithmError:
    """Return an error that quotes the first of the places, each a file and a line, that is the user's."""
    for file, number in places:
        if file in files:
            text = source_line(file, number).text
            return AlgorithmError(f"{cause}\n    {text}".rstrip(), file=Path(file).name, line=number)
    return AlgorithmError(cause, file=next((Path(file).name for file in files), None))


def blamed(error: BaseException, files: Collection[str], context: str = "") -> AlgorithmError:
    """Turn an exception into an error at the innermost line of the user's that it passed through."""
    cause = f"{type(error).__name__}: {getattr(error, 'msg', None) or error}".removesuffix(": ") + context
    places = [(frame.f_code.co_filename, number) for frame, number in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
    return error_at(cause, reversed(places), files)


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
    minimize: bool = False


@dataclass(frozen=True, eq=False)
class Algorithm:
    run: Callable[..., Any]
    utility: Callable[[Any, Any], Any]
    declarations: Declarations
    generate: Callable[[Any], Any] | None = None
    load: Callable[[Path], Any] | None = None
    boundaries: Callable[[Any], int] | None = None
    draw: Callable[[Any, Any, Any], object] | None = None

    @staticmethod
    def of(names: Mapping[str, Any]) -> "Algorithm":
        """Check the names that an algorithm's file defines."""
        for name, example in _REQUIRED.items():
            if names.get(name) is None:
                raise AlgorithmError(f"An algorithm needs {example}.")
        functions = {name: names.get(name) for name in ("run", "utility", "generate", "load", "draw")}
        for name in (name for name, function in functions.items() if function and not callable(function)):
            raise AlgorithmError(f"“{name}” must be a function.")
        if not isinstance(names["PARAMETERS"], Mapping) or not names["PARAMETERS"]:
            raise AlgorithmError(f"An algorithm needs {_REQUIRED['PARAMETERS']}.")
        ranges = {str(name): checked_range(name, ends) for name, ends in names["PARAMETERS"].items()}
        space = ParameterSpace(tuple(Parameter(name, *ends) for name, ends in ranges.items()))
        limits, count = names.get("UTILITY_RANGE"), names.get("BOUNDARIES")
        declarations = Declarations(
            space,
            {
                title: space.point(values)
                for title, values in _checked_defaults(names.get("DEFAULTS") or {}, ranges).items()
            },
            str(names.get("__doc__") or "").strip().partition("\n")[0].removesuffix("."),
            str(names.get("UTILITY_NAME") or "utility"),
            None if limits is None else checked_range("the utility", limits),
            frozenset(name for name, function in functions.items() if function),
        )
        boundaries = count if count is None or callable(count) else lambda _: count
        given: dict[str, Any] = {**functions, "boundaries": boundaries}
        return Algorithm(declarations=declarations, **given)

    @staticmethod
    def from_program(program: Program) -> "Algorithm":
        """Run a program's main file, and check the names that it defines."""
        try:
            return Algorithm.of(run_program(program))
        except AlgorithmError as error:
            error.file = program.name
            raise
        except (Exception, SystemExit) as error:
            raise blamed(error, program.files) from None


_REQUIRED = {
    "PARAMETERS": 'PARAMETERS, with a range for each, as in {"rho": (0, 3)}',
    "run": "a function run(instance, **parameters)",
    "utility": "a function utility(instance, outcome)",
}


def _is_finite(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def checked_range(name: str, ends: Any) -> tuple[float, float]:
    if not (
        isinstance(ends, tuple | list) and len(ends) == 2 and all(map(_is_finite, ends)) and ends[0] < ends[1]
    ):
        raise AlgorithmError(
            f"The range of {name} must be two finite numbers, the lower first, not {ends!r}."
        )
    return float(ends[0]), float(ends[1])


def _checked_defaults(given: Any, ranges: Collection[str]) -> dict[str, dict[str, float]]:
    if not (isinstance(given, Mapping) and all(isinstance(each, Mapping) for each in given.values())):
        raise AlgorithmError('DEFAULTS must name each setting, as in {"usual": {"rho": 1}}.')
    for title, values in given.items():
        for name in (name for name, value in values.items() if name not in ranges or not _is_finite(value)):
            raise AlgorithmError(f"The default “{title}” must give a number to a parameter, unlike “{name}”.")
    return {
        str(title): {name: value if type(value) is int else float(value) for name, value in values.items()}
        for title, values in given.items()
    }
