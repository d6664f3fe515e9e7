"""An instance's corner as a table, and its size in words, for the dialog "How it was read"."""

import numpy as np

from ddad_gui.figure.model import Table
from ddad_gui.workspace.state import size_of
from engine.instances import Costs, Data, Graph, Sequences
from engine.words import count, number

_ROWS = 100
_COLUMNS = 30
_NEIGHBOURS = 8
_RESIDUES = 24


def preview(data: Data) -> Table:
    """Return a table of the instance's start. Its caption says if there is more than it shows."""
    if isinstance(data, Costs):
        return _costs(data)
    assert isinstance(data, Graph | Sequences), "a user's own files are not read here"
    return _graph(data) if isinstance(data, Graph) else _sequences(data)


def _plain(value: float) -> str:
    """Return a number in full and without grouping, so that a misread decimal mark shows."""
    return "∞" if value == np.inf else f"{value:.12g}"


def _first(shown: int, total: int, plural: str) -> str:
    """Return a sentence such as "The first 100 of 500 rows.", or "" if all are shown."""
    return f"The first {shown} of {number(total)} {plural}. " if total > shown else ""


def _costs(costs: Costs) -> Table:
    """Return the first rows and columns of the matrix."""
    height, width = min(costs.shape[0], _ROWS), min(costs.shape[1], _COLUMNS)
    if costs.starts is None or costs.columns is None:
        corner = costs.values[:height, :width]
    else:
        corner = np.full((height, width), np.inf)
        rows = np.repeat(np.arange(height), np.diff(costs.starts[: height + 1]))
        shown = np.flatnonzero(costs.columns[: len(rows)] < width)
        corner[rows[shown], costs.columns[shown]] = costs.values[shown]
    row_names = costs.row_labels or [f"row {place}" for place in range(height)]
    column_names = costs.column_labels or [f"column {place}" for place in range(width)]
    forbidden = costs.shape[0] * costs.shape[1] - costs.edge_count
    return Table(
        [costs.headings[0], *column_names[:width]],
        [[name, *map(_plain, values)] for name, values in zip(row_names, corner.tolist(), strict=False)],
        f"{size_of(costs)} costs, {count(forbidden, 'forbidden pair') if forbidden else 'none forbidden'}",
        _first(height, costs.shape[0], "rows")
        + _first(width, costs.shape[1], "columns")
        + ("A forbidden pair shows as ∞." if forbidden else ""),
    )


def _graph(graph: Graph) -> Table:
    """Return the first vertices, with their weights and neighbours."""

    def name(vertex: int) -> str:
        return graph.labels[vertex] if graph.labels else str(vertex + 1)

    def line(vertex: int) -> list[str]:
        around = graph.neighbours[graph.starts[vertex] : graph.starts[vertex + 1]]
        listed = ", ".join([*map(name, around[:_NEIGHBOURS]), *["…"] * (len(around) > _NEIGHBOURS)])
        return [name(vertex), _plain(graph.weights[vertex]), str(len(around)), listed]

    return Table(
        ["Vertex", "Weight", "Degree", "Neighbours"],
        [line(vertex) for vertex in range(min(graph.vertex_count, _ROWS))],
        f"{size_of(graph)}, total weight {number(float(graph.weights.sum()), 6)}",
        _first(_ROWS, graph.vertex_count, "vertices"),
    )


def _sequences(family: Sequences) -> Table:
    """Return the first sequences, with their lengths and first residues."""
    return Table(
        ["Name", "Residues", "Start"],
        [
            [name, str(len(row) - row.count("-")), row[:_RESIDUES] + "…" * (len(row) > _RESIDUES)]
            for name, row in zip(family.names[:_ROWS], family.rows, strict=False)
        ],
        size_of(family) + (f", {count(len(family.rows[0]), 'column')}" if family.aligned else ""),
        _first(_ROWS, len(family.rows), "sequences"),
    )
