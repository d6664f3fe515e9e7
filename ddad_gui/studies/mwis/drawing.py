"""Drawing a small graph by hand, in the picture beside its pieces."""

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
from ddad_gui.studies.mwis.picture import Picture
from ddad_gui.studies.mwis.settings import MOST_DRAWN, MWIS, can_be_redrawn
from ddad_gui.studies.mwis.space import MwisScene
from ddad_gui.studies.study import Drag
from ddad_gui.workspace.state import Edit, Workspace
from engine.arrays import Floats
from engine.errors import InputError
from engine.instances import Graph
from engine.words import number

_BOARD = np.array([1.0, 1.4])
"""Its width and height. It keeps still, wherever the vertices are."""
_RIM = 0.06
_VERTEX_PIXELS, _PIXELS_A_DOUBLING = 29.0, 70
_HOW = (
    "Click the paper to add a vertex. Click one vertex and then another to join or part them. "
    "Drag a vertex to move it, and Shift-drag it up or down to change its weight."
)


def is_drawing(scene: MwisScene) -> bool:
    return scene.view.editing and scene.chart in ("pieces", "plane") and can_be_redrawn(scene.result.instance)


def on_board(picture: Picture) -> Picture:
    """A graph that was not drawn here is scaled to fit."""
    places, graph = picture.places, picture.graph
    if len(places) and (graph.positions is None or not ((places >= 0) & (places <= _BOARD)).all()):
        middle = (places.min(axis=0) + places.max(axis=0)) / 2
        places = _BOARD * (0.5 + 0.8 * (places - middle) / np.maximum(np.ptp(places, axis=0), 1e-300))
    weights = [number(each, 3).replace(",", "") for each in graph.weights]
    return replace(picture, places=places, sizes=np.full(len(places), _VERTEX_PIXELS), weights=weights)


def board(picture: Picture, key: str) -> Plot:
    x, y = (replace(NO_AXIS, range=(-_RIM, side + _RIM)) for side in _BOARD.tolist())
    corners = (_BOARD + 1.9 * _RIM) * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) - 0.95 * _RIM
    plot = picture.plot(key)
    layers = {"rim": Line(corners[:, 0], corners[:, 1], Role.FAINT, width=1, dash="dashed"), **plot.layers}
    if not len(picture.places):
        layers["invitation"] = Text(_BOARD[0] / 2, _BOARD[1] / 2, ["Click to add a vertex"], Role.MUTED)
    return replace(plot, layers=layers, x=x, y=y, equal_aspect=False)


def _held(scene: MwisScene) -> int | None:
    held = scene.view.held
    return held if held is not None and 0 <= held < scene.result.instance.vertex_count else None


def halo(scene: MwisScene, picture: Picture) -> dict[str, Mark]:
    if (held := _held(scene)) is None:
        return {}
    x, y = picture.places[held]
    return {"held": Points(x, y, Role.TERTIARY, size=_VERTEX_PIXELS + 14, opacity=0.5, label="selected")}


def _redrawing(picture: Picture, change: Callable[[Graph, Floats], Graph], held: int | None) -> Edit:
    """`change` takes the graph as it is by then, and the places of its vertices."""

    def redrawn(graph: Graph) -> Graph:
        own = graph.positions
        drawn_here = own is not None and bool(((own >= 0) & (own <= _BOARD)).all())
        return change(graph, own if own is not None and drawn_here else picture.places)

    def edit(workspace: Workspace) -> Workspace:
        instance = workspace.selected("graph")
        # A click on a picture from before the last deletion would hit another vertex.
        if not (instance and isinstance(instance.data, Graph)):
            return workspace
        if instance.data.vertex_count < len(picture.places):
            return workspace
        return workspace.reworking("graph", redrawn).with_view(MWIS, held=held, step=-1)

    return edit


def _added(place: Floats, graph: Graph, places: Floats) -> Graph:
    if graph.vertex_count >= MOST_DRAWN:
        raise InputError(f"A drawn graph has at most {MOST_DRAWN} vertices. Open a larger one from a file.")
    weight = math.ceil(np.median(graph.weights)) if graph.vertex_count else 4
    names = graph.labels or tuple(map(str, range(graph.vertex_count)))
    labels = (*names, next(letter for letter in ascii_uppercase if letter not in names))
    return Graph.from_edges([*graph.weights, weight], graph.edges, labels, np.vstack([places, place]))


def _toggled(ends: tuple[int, int], graph: Graph, places: Floats) -> Graph:
    edges = {*map(tuple, graph.edges.tolist())} ^ {tuple(sorted(ends))}
    return Graph.from_edges(graph.weights, sorted(edges), graph.labels, places)


def _moved(vertex: int, place: Floats, graph: Graph, places: Floats) -> Graph:
    return replace(graph, positions=np.where(np.arange(len(places))[:, None] == vertex, place, places))


def _weighed(vertex: int, weight: float, graph: Graph, places: Floats) -> Graph:
    if not 0 <= weight <= 1e150:
        raise InputError("A weight is a finite number, and 0 or more.")
    weights = np.where(np.arange(len(places)) == vertex, weight, graph.weights)
    return replace(graph, weights=weights, positions=places)


def _deleted(vertex: int, graph: Graph, places: Floats) -> Graph:
    edges = graph.edges[(graph.edges != vertex).all(axis=1)]
    labels = graph.labels and graph.labels[:vertex] + graph.labels[vertex + 1 :]
    weights, left = np.delete(graph.weights, vertex), np.delete(places, vertex, axis=0)
    return Graph.from_edges(weights, edges - (edges > vertex), labels or None, left)


def _place(pointer: Pointer) -> Floats:
    return np.clip(pointer.rounded(), 0, _BOARD)


def click(scene: MwisScene, picture: Picture, pointer: Pointer) -> Edit:
    vertex, held = picture.vertex_at(pointer), _held(scene)
    if vertex is None:
        return _redrawing(picture, partial(_added, _place(pointer)), None)
    if held is None or held == vertex:
        return scene.set_view(held=vertex if held is None else None)
    return _redrawing(picture, partial(_toggled, (held, vertex)), None)


def grab(picture: Picture, pointer: Pointer) -> Drag | None:
    vertex = picture.vertex_at(pointer)
    if vertex is None:
        return None
    if not pointer.shift:
        return lambda moved: _redrawing(picture, partial(_moved, vertex, _place(moved)), None)

    def weigh(moved: Pointer) -> Edit:
        doublings = np.clip((moved.y - pointer.y) / pointer.pixel[1] / _PIXELS_A_DOUBLING, -10, 10)
        weight = float(f"{(picture.graph.weights[vertex] or 1) * 2**doublings:.2g}")
        return _redrawing(picture, partial(_weighed, vertex, weight), vertex)

    return weigh


def deletion(scene: MwisScene, picture: Picture) -> Edit | None:
    return None if (held := _held(scene)) is None else _redrawing(picture, partial(_deleted, held), None)


def blocks(scene: MwisScene, picture: Picture) -> list[Block]:
    held, delete = _held(scene), deletion(scene, picture)
    if held is None or delete is None:
        return [Heading("Drawing"), Note(_HOW)]
    return [
        Heading(f"Vertex {scene.result.name(held)}"),
        Entry(
            "Weight",
            "Type it, or Shift-drag the vertex.",
            float(picture.graph.weights[held]),
            lambda weight: _redrawing(picture, partial(_weighed, held, weight), held),
        ),
        Button("Delete it", "Take this vertex and its edges away (Delete).", delete),
        Note("Click another vertex to join or part the two.", Role.MUTED),
    ]
