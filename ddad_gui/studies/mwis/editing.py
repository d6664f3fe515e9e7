"""Editing a small graph with the mouse, in the plot beside its pieces."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from string import ascii_uppercase

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Text
from ddad_gui.figure.model import NO_AXIS, Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Entry, Heading, Note
from ddad_gui.studies.mwis.exploration import MwisScene
from ddad_gui.studies.mwis.graph_plot import GraphPlot
from ddad_gui.studies.mwis.settings import MAX_EDITED_VERTICES, MWIS, is_editable
from ddad_gui.studies.study import Drag
from ddad_gui.workspace.state import Edit, Workspace
from engine.arrays import Floats
from engine.errors import InputError
from engine.instances import Graph
from engine.words import number

_AREA = np.array([1.0, 1.4])
"""The width and height of the drawing area, which keeps still wherever the vertices are."""
_MARGIN = 0.06
_VERTEX_PIXELS, _PIXELS_PER_DOUBLING = 29.0, 70
_INSTRUCTIONS = (
    "Click empty space to add a vertex, and two vertices to add or remove their edge. "
    "Drag to move a vertex, and Shift-drag to change its weight."
)


def is_editing(scene: MwisScene) -> bool:
    return scene.view.editing and scene.chart in ("pieces", "plane") and is_editable(scene.result.instance)


def fitted(drawn: GraphPlot) -> GraphPlot:
    """Return the graph with large vertices, scaled to fit the drawing area unless it was drawn there."""
    places, graph = drawn.places, drawn.graph
    if len(places) and (graph.positions is None or not ((places >= 0) & (places <= _AREA)).all()):
        middle = (places.min(axis=0) + places.max(axis=0)) / 2
        places = _AREA * (0.5 + 0.8 * (places - middle) / np.maximum(np.ptp(places, axis=0), 1e-300))
    weights = [number(each, 3).replace(",", "") for each in graph.weights]
    return replace(drawn, places=places, sizes=np.full(len(places), _VERTEX_PIXELS), weights=weights)


def drawing_area(drawn: GraphPlot, key: str) -> Plot:
    """Return the plot of the edges inside a dashed frame."""
    x, y = (replace(NO_AXIS, range=(-_MARGIN, side + _MARGIN)) for side in _AREA.tolist())
    corners = (_AREA + 1.9 * _MARGIN) * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) - 0.95 * _MARGIN
    plot = drawn.plot(key)
    layers = {"frame": Line(corners[:, 0], corners[:, 1], Role.FAINT, width=1, dash="dashed"), **plot.layers}
    if not len(drawn.places):
        layers["hint"] = Text(_AREA[0] / 2, _AREA[1] / 2, ["Click to add a vertex"], Role.MUTED)
    return replace(plot, layers=layers, x=x, y=y, equal_aspect=False)


def _selected(scene: MwisScene) -> int | None:
    """Return the selected vertex, if the graph is being edited and still has it."""
    selected = scene.view.selected_vertex if is_editing(scene) else None
    return selected if selected is not None and 0 <= selected < scene.result.instance.vertex_count else None


def selection_layers(scene: MwisScene, drawn: GraphPlot) -> dict[str, Mark]:
    """Return a ring to go under the selected vertex."""
    if (selected := _selected(scene)) is None:
        return {}
    x, y = drawn.places[selected]
    return {"cursor vertex": Points(x, y, Role.TERTIARY, size=_VERTEX_PIXELS + 14, opacity=0.5)}


def _edit(drawn: GraphPlot, change: Callable[[Graph, Floats], Graph], selected: int | None) -> Edit:
    """Return the edit that applies `change` to the graph and its vertices' places, and selects a vertex."""

    def changed(graph: Graph) -> Graph:
        own = graph.positions
        drawn_here = own is not None and bool(((own >= 0) & (own <= _AREA)).all())
        return change(graph, own if own is not None and drawn_here else drawn.places)

    def edit(workspace: Workspace) -> Workspace:
        instance = workspace.selected("graph")
        # A click on a picture from before the last deletion would hit another vertex.
        if not (instance and isinstance(instance.data, Graph)):
            return workspace
        if instance.data.vertex_count < len(drawn.places):
            return workspace
        return workspace.with_edited_data("graph", changed).with_view(MWIS, selected_vertex=selected, step=-1)

    return edit


def _add_vertex(place: Floats, graph: Graph, places: Floats) -> Graph:
    """Return the graph with one more vertex, which has the median weight and the first unused letter."""
    if graph.vertex_count >= MAX_EDITED_VERTICES:
        raise InputError(
            f"A drawn graph has at most {MAX_EDITED_VERTICES} vertices. Open a larger one from a file."
        )
    weight = math.ceil(np.median(graph.weights)) if graph.vertex_count else 4
    names = graph.labels or tuple(map(str, range(graph.vertex_count)))
    labels = (*names, next(letter for letter in ascii_uppercase if letter not in names))
    return Graph.from_edges([*graph.weights, weight], graph.edges, labels, np.vstack([places, place]))


def _toggle_edge(ends: tuple[int, int], graph: Graph, places: Floats) -> Graph:
    edges = {*map(tuple, graph.edges.tolist())} ^ {tuple(sorted(ends))}
    return Graph.from_edges(graph.weights, sorted(edges), graph.labels, places)


def _move_vertex(vertex: int, place: Floats, graph: Graph, places: Floats) -> Graph:
    return replace(graph, positions=np.where(np.arange(len(places))[:, None] == vertex, place, places))


def _set_weight(vertex: int, weight: float, graph: Graph, places: Floats) -> Graph:
    if not 0 <= weight <= 1e150:
        raise InputError("A weight is a finite number, and 0 or more.")
    weights = np.where(np.arange(len(places)) == vertex, weight, graph.weights)
    return replace(graph, weights=weights, positions=places)


def _delete_vertex(vertex: int, graph: Graph, places: Floats) -> Graph:
    edges = graph.edges[(graph.edges != vertex).all(axis=1)]
    labels = graph.labels and graph.labels[:vertex] + graph.labels[vertex + 1 :]
    weights, left = np.delete(graph.weights, vertex), np.delete(places, vertex, axis=0)
    return Graph.from_edges(weights, edges - (edges > vertex), labels or None, left)


def _place(pointer: Pointer) -> Floats:
    """Return the nearest point of the drawing area."""
    return np.clip(pointer.rounded(), 0, _AREA)


def click(scene: MwisScene, drawn: GraphPlot, pointer: Pointer) -> Edit:
    """Add a vertex on empty space, select a vertex, or add or remove its edge to the selected one."""
    vertex, selected = drawn.vertex_at(pointer), _selected(scene)
    if vertex is None:
        return _edit(drawn, partial(_add_vertex, _place(pointer)), None)
    if selected is None or selected == vertex:
        return scene.set_view(selected_vertex=vertex if selected is None else None)
    return _edit(drawn, partial(_toggle_edge, (selected, vertex)), None)


def grab(drawn: GraphPlot, pointer: Pointer) -> Drag | None:
    """Return a drag that moves the vertex under the pointer, or with Shift changes its weight."""
    vertex = drawn.vertex_at(pointer)
    if vertex is None:
        return None
    if not pointer.shift:
        return lambda moved: _edit(drawn, partial(_move_vertex, vertex, _place(moved)), None)

    def weigh(moved: Pointer) -> Edit:
        doublings = np.clip((moved.y - pointer.y) / pointer.pixel[1] / _PIXELS_PER_DOUBLING, -10, 10)
        weight = float(f"{(drawn.graph.weights[vertex] or 1) * 2**doublings:.2g}")
        return _edit(drawn, partial(_set_weight, vertex, weight), vertex)

    return weigh


def delete_selected(scene: MwisScene, drawn: GraphPlot) -> Edit | None:
    selected = _selected(scene)
    return None if selected is None else _edit(drawn, partial(_delete_vertex, selected), None)


def blocks(scene: MwisScene, drawn: GraphPlot) -> list[Block]:
    """Return the inspector's controls for the selected vertex, or else how to edit."""
    selected, delete = _selected(scene), delete_selected(scene, drawn)
    if selected is None or delete is None:
        return [Note(_INSTRUCTIONS, Role.MUTED)]
    return [
        Heading(f"Vertex {scene.result.name(selected)}"),
        Entry(
            "Weight",
            "Type it, or Shift-drag the vertex.",
            float(drawn.graph.weights[selected]),
            lambda weight: _edit(drawn, partial(_set_weight, selected, weight), selected),
        ),
        Button("Delete it", "Delete this vertex and its edges (Delete).", delete),
        Note("Click another vertex to add or remove their edge.", Role.MUTED),
    ]
