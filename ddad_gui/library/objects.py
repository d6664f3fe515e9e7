"""What a caller hands over in place of files."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

import numpy as np

from ddad_gui.workspace.state import Instance
from engine.errors import InputError
from engine.formats.reading import Reading, Source
from engine.instances import Costs, Data, Graph, Kind, LiveData, Sequences


def _costs(given: Any) -> Costs:
    """A data frame keeps its labels, and may have a column of capacities."""
    from engine.formats.capacities import capacity_in, seated
    from engine.formats.tables.headings import CAPACITY
    from engine.matching.costs import as_costs

    if not hasattr(given, "to_numpy"):
        return as_costs(given)
    limits = [each for each in given.columns if CAPACITY.fullmatch(str(each))]
    frame = given.drop(columns=limits)
    rows, columns = tuple(map(str, frame.index)), tuple(map(str, frame.columns))
    costs = replace(as_costs(frame), row_labels=rows, column_labels=columns)
    return seated(costs, [capacity_in(str(each), 0) for each in given[limits[0]]], []) if limits else costs


def table_of_places(given: Any) -> Source:
    """A path, a data frame with the headings that a file would have, or an array of x and y."""
    if _is_path(given):
        return Source(fspath(given))
    if hasattr(given, "to_csv"):
        return Source(text=given.to_csv(index=given.index.name is not None or given.index.dtype.kind != "i"))
    points = np.asarray(given, float)
    if points.shape[1:] != (2,):
        raise InputError("Places are a path, a data frame, or an array with a row of x and y for each.")
    return Source(text="\n".join(["x,y", *(f"{x!r},{y!r}" for x, y in points.tolist())]))


def _graph(given: Any) -> Graph:
    from engine.mwis.graphs import as_graph

    if not (isinstance(given, Graph) or hasattr(given, "adj")):
        raise InputError(f"Expected a path or a NetworkX graph, not a value of type {type(given).__name__}.")
    return as_graph(given)


def _sequences(given: Any) -> Sequences:
    """Rows of one length with gaps in them are a reference alignment."""
    if isinstance(given, Sequences):
        return given
    named = given if isinstance(given, Mapping) else dict(enumerate(given, 1))
    rows = tuple(str(getattr(row, "seq", row)).replace(".", "-") for row in named.values())
    aligned = len(set(map(len, rows))) == 1 and any("-" in row for row in rows)
    return Sequences(tuple(str(getattr(row, "id", name)) for name, row in named.items()), rows, aligned)


_CONVERTERS: dict[Kind, Callable[[Any], Data]] = {
    "costs": _costs,
    "graph": _graph,
    "sequences": _sequences,
    "own": LiveData.of,
}


def _is_path(given: Any) -> bool:
    return isinstance(given, str | PathLike)


def _is_several(given: Any, kind: Kind) -> bool:
    if isinstance(given, np.ndarray):
        return given.ndim == 3
    if not isinstance(given, list | tuple) or not given:
        return False
    first = given[0]
    if kind == "costs":
        return _is_path(first) or isinstance(first, Costs) or np.ndim(first) == 2
    return kind != "sequences" or _is_path(first) or isinstance(first, Mapping | list | tuple | Sequences)


def named(objects: Iterable[Any], kind: Kind) -> list[Instance]:
    return [Instance(f"instance {place}", _CONVERTERS[kind](each)) for place, each in enumerate(objects, 1)]


def inputs(given: Any, kind: Kind, reading: Reading = Reading()) -> list[str | Instance]:
    """A path, an object, or a list of either."""
    items = list(given) if _is_several(given, kind) else [given]
    return [
        *map(fspath, filter(_is_path, items)),
        *named((each for each in items if not _is_path(each)), kind),
    ]
