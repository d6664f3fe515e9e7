"""Turning the objects that a caller passes in place of files into instances. Each is copied."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from numbers import Number
from os import PathLike, fspath
from typing import Any

import numpy as np

from ddad_gui.workspace.state import Instance
from engine.errors import InputError
from engine.formats.reading import Found, Reading, Source
from engine.instances import Costs, Graph, Kind, LiveData, Sequences
from engine.work import INLINE


def inputs(given: Any, kind: Kind, reading: Reading = Reading()) -> list[str | Source | Instance]:
    """Return a path, a table to be read or an instance for `given`, or for each item if it holds several."""
    items = given if _is_several(given, kind) else [given]
    return [_input(item, f"instance {number}", kind, reading) for number, item in enumerate(items, 1)]


def named(objects: Iterable[Any], kind: Kind) -> list[Instance]:
    """Return the objects as instances of one kind, named "instance 1" and so on."""
    return [_instance(each, f"instance {number}", kind, Reading()) for number, each in enumerate(objects, 1)]


def table_of_places(given: Any) -> Source:
    """Return the source for a path, a data frame with a file's headings, or an array of x and y."""
    from engine.formats.frames import table_source

    if _is_path(given):
        return Source(fspath(given))
    if _is_frame(given):
        return table_source(given, "places")
    try:
        points = np.array(given, float)
    except (TypeError, ValueError):
        points = np.empty(0)
    if points.shape[1:] != (2,):
        raise InputError("Places are a path, a data frame, or an array with a row of x and y for each.")
    return table_source(points, "places", header=["x", "y"])


def _is_path(given: Any) -> bool:
    return isinstance(given, str | PathLike)


def _is_cell(given: Any) -> bool:
    return given is None or isinstance(given, str | Number | np.generic)


def _is_frame(given: Any) -> bool:
    return hasattr(given, "columns") and hasattr(given, "to_numpy")


def _is_several(given: Any, kind: Kind) -> bool:
    """Return whether `given` is a list or a stack of instances, rather than the rows of one."""
    if isinstance(given, np.ndarray):
        return given.ndim == 3
    if not isinstance(given, list | tuple) or not given:
        return False
    first = given[0]
    if kind in ("costs", "graph"):
        is_row = isinstance(first, list | tuple | np.ndarray) and all(map(_is_cell, first[:1]))
        return _is_path(first) or not (is_row or _is_cell(first) or getattr(first, "ndim", 0) == 1)
    return kind != "sequences" or _is_path(first) or isinstance(first, Mapping | list | tuple | Sequences)


def _input(given: Any, name: str, kind: Kind, reading: Reading) -> str | Source | Instance:
    """Convert one item. An array is a matrix of costs, as in a .npy file, unless the options say more."""
    if _is_path(given):
        return str(fspath(given))
    if kind not in ("costs", "graph"):
        return _instance(given, name, kind, reading)
    if getattr(getattr(given, "index", None), "nlevels", 1) > 1 and hasattr(given, "to_frame"):
        given = given.to_frame(given.name or "cost").reset_index()  # A stacked series is a list of pairs.
    has_options = reading.roles or reading.layout not in ("auto", "matrix") or reading.labels != "auto"
    is_array = isinstance(given, np.ndarray | list | tuple)
    first_row = given[0] if isinstance(given, list | tuple) and given else ()
    has_names = isinstance(first_row, list | tuple) and any(isinstance(cell, str) for cell in first_row)
    if _is_frame(given) or (is_array and (has_options or has_names or kind == "graph")):
        from engine.formats.frames import table_source

        return table_source(given, name)
    return _instance(given, name, kind, reading)


def _instance(given: Any, name: str, kind: Kind, reading: Reading) -> Instance:
    """Convert one object that is no table, and keep the notices of how it was read."""
    if kind == "costs":
        return Instance(name, _costs(given))
    if kind == "own":
        try:
            return Instance(name, LiveData.of(deepcopy(given)))
        except Exception as error:
            raise InputError(
                f"An instance of type {type(given).__name__} cannot be copied: {error}"
            ) from error
    if isinstance(given, Graph | Sequences) and given.kind == kind:
        return Instance(name, deepcopy(given))
    found = _graph(given, reading) if kind == "graph" else _sequences(given, reading)
    return Instance(name, found.data, found.description, found.notices, weight_file=found.weight_file)


def _costs(given: Any) -> Costs:
    from engine.matching.costs import as_costs

    if isinstance(given, Costs):
        return deepcopy(given).without_minus_infinity()
    costs = as_costs(given)
    return replace(costs, values=costs.values.copy()).without_minus_infinity()


def _graph(given: Any, reading: Reading) -> Found:
    from engine.formats.graphs import from_networkx
    from engine.formats.tables.weight_files import with_weight_file

    if not hasattr(given, "adj"):
        raise InputError(f"Expected a path, a table or a NetworkX graph, not a {type(given).__name__}.")
    found = from_networkx(given, "NetworkX graph", INLINE)
    return (
        with_weight_file(found, reading.weights, reading, INLINE, may_grow=False)
        if reading.weights
        else found
    )


def _sequences(given: Any, reading: Reading) -> Found:
    """Convert strings or Biopython records. Rows of one length with gaps are a reference alignment."""
    from engine.formats.structure_rows import without_structure

    by_name = given if isinstance(given, Mapping) else dict(enumerate(given, 1))
    names = [str(getattr(row, "id", name)) for name, row in by_name.items()]
    rows = [str(getattr(row, "seq", row)).replace(".", "-") for row in by_name.values()]
    names, rows, notices = without_structure(names, rows, reading)
    aligned = len(set(map(len, rows))) == 1 and any("-" in row for row in rows)
    return Found(Sequences(tuple(names), tuple(rows), aligned), "", notices)
