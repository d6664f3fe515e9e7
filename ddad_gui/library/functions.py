"""The functions of `ddad`. Each takes its subcommand's flags as keywords, with _ for a dash."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

from ddad_gui.library.calling import call
from ddad_gui.library.objects import inputs, named, table_of_places
from ddad_gui.library.results import Result
from ddad_gui.studies.catalogue import EXAMPLES
from ddad_gui.studies.own.script import LiveScript
from engine.errors import InputError
from engine.instances import Kind

Ranges = Mapping[str, tuple[float, float]]
AnyPath = str | PathLike[str]

_DECLARATIONS = {
    "defaults": "DEFAULTS",
    "draw": "draw",
    "utility_name": "UTILITY_NAME",
    "utility_range": "UTILITY_RANGE",
    "boundaries": "BOUNDARIES",
}


def _on(command: str, kind: Kind, given: Any, flags: dict[str, Any], **ready: Any) -> Result:
    test, to = flags.pop("test", None), flags.pop("to", None)
    if to is not None:
        held_out = None if test is None else [table_of_places(test)]
        return call(
            command, flags, paths=[table_of_places(given)], to=table_of_places(to), test=held_out, **ready
        )
    if test is not None:
        ready["test"] = inputs(test, kind)
    return call(command, flags, paths=[] if given is None else inputs(given, kind), **ready)


def _live(run: Any, parameters: Ranges, utility: Any, flags: dict[str, Any], **ready: Any) -> Result:
    if flags.get("project"):
        raise InputError("A project holds an algorithm's file, and these functions have none. Use explore().")
    names = {name: flags.pop(keyword, None) for keyword, name in _DECLARATIONS.items()}
    script = LiveScript.holding({"PARAMETERS": parameters, "run": run, "utility": utility, **names})
    return call("explore", flags, in_place=True, algorithm=script, **ready)


def partition(
    run: Callable[..., Any],
    instance: Any,
    parameters: Ranges,
    utility: Callable[[Any, Any], float],
    **flags: Any,
) -> Result:
    """Find every outcome of `run(instance, **parameters)` within the parameters' ranges.

    `utility(instance, outcome)` says how good an outcome is. The keywords are `defaults`, `draw`,
    `utility_name`, `utility_range` and `boundaries`, as in an algorithm's file, and those of `explore`.
    """
    return _live(run, parameters, utility, flags, paths=named([instance], "own"))


def tune(
    run: Callable[..., Any],
    instances: Iterable[Any],
    parameters: Ranges,
    utility: Callable[[Any, Any], float],
    *,
    test: Iterable[Any] = (),
    **flags: Any,
) -> Result:
    """Find the parameters with the best mean utility on some instances. The keywords are `partition`'s."""
    train = list(instances)
    if not train:
        raise InputError("There are no instances to tune on.")
    both = named([*train, *test], "own")
    return _live(
        run, parameters, utility, flags, paths=both[: len(train)], test=both[len(train) :], tunes=True
    )


def explore(algorithm: AnyPath | ModuleType, instances: Any = None, **flags: Any) -> Result:
    """Run an algorithm's file, on all cores. `instances` is a path, or a list of paths or of objects.

    `range` and `fix` are dicts by parameter, as in range={"rho": (0, 1)}.
    """
    path = algorithm.__file__ or "" if isinstance(algorithm, ModuleType) else algorithm
    return _on("explore", "own", instances, flags, algorithm=Path(path))


def match(costs: Any, **flags: Any) -> Result:
    """Solve one assignment problem: a path, a matrix, a SciPy sparse matrix or a data frame.

    With `to`, both are tables of places: paths, data frames, or arrays of x and y.
    """
    return _on("match", "costs", costs, flags)


def learn(instances: Any, predictor: Callable[[Any, Any], Any] | None = None, **flags: Any) -> Result:
    """Learn duals from past cost matrices, and try them on those that are held out.

    `predictor(past, today)` is judged beside them. Each day has `name`, `costs`, `row_labels` and
    `column_labels`, and those in the list `past` also have `row_duals` and `column_duals`. It returns a past
    day, or a pair of the rows' and the columns' duals, of which one may be None.
    """
    result = _on("learn", "costs", instances, flags)
    if predictor is None:
        return result
    from ddad_gui.studies.matching.learn.predictor import with_predictor

    with result._work() as work:
        return result._changed(with_predictor(result._answer.request, result._answer.result, predictor, work))


def ogd(instances: Any = None, **flags: Any) -> Result:
    """Run online gradient descent on the duals of some cost matrices, or of a simulated `sequence`."""
    return _on("ogd", "costs", instances, flags)


def playground(**flags: Any) -> Result:
    """Run online gradient descent in the plane."""
    return call("playground", flags)


def mwis(graphs: Any, **flags: Any) -> Result:
    """Find the greedy rule's pieces on a path or a NetworkX graph, or tune it on a list or a folder."""
    return _on("mwis", "graph", graphs, flags)


def align(sequences: Any, other: Any = None, **flags: Any) -> Result:
    """Find the regions of two sequences, given as two strings or as one path, or tune on several families.

    A family is a path, a list of aligned rows, or a dict of rows by name.
    """
    return _on("align", "sequences", sequences if other is None else [[sequences, other]], flags)


def bounds(algorithm: str = "mwis", **flags: Any) -> Result:
    """Bound the pseudo-dimension and the sample size for "mwis", "alignment", "duals" or "general"."""
    return call("bounds", flags, **dict[str, Any]({"class": algorithm}))


def example(name: str, **flags: Any) -> Result:
    """Run an example of the gallery."""
    names = [each.name for each in EXAMPLES]
    if name not in names:
        raise InputError(f"There is no example “{name}”. Choose from {', '.join(names)}.")
    return call("example", flags, name=name)


def plot(project: AnyPath, /, **flags: Any) -> Result:
    """Open a saved project. One that holds code needs trust=True."""
    return call("plot", flags, project=Path(project))
