"""What all readers of graphs share: checking vertices and weights, and building the graph."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.errors import InputError
from engine.formats import limits
from engine.formats.numerals import real, whole_number
from engine.formats.reading import Found
from engine.formats.sorting import sort
from engine.instances import Graph
from engine.words import count, quoted
from engine.work import Work

EDGE_WEIGHTS_IGNORED = "Ignored the values on edges: only vertices have weights here."
DIRECTIONS_IGNORED = "Ignored the directions of the edges."
_NO_WEIGHTS = "No vertex weights are given, so each is 1."
_SOME_WEIGHTS = "Gave weight 1 to"
WEIGHT_NOTICES = (_NO_WEIGHTS, _SOME_WEIGHTS)
"""How the notices start that a weight file makes void."""


def vertex(token: str, vertex_count: int, line: int) -> int:
    """Return the index of a vertex that the file numbers from 1."""
    number = whole_number(token, "a vertex number", line)
    if not 1 <= number <= vertex_count:
        raise InputError(f"Vertex {number} is outside 1..{vertex_count}.", line=line)
    return number - 1


def checked_weight(weight: float, line: int | None) -> float:
    """Return the weight, unless it is negative or not finite."""
    if weight < 0:
        raise InputError(f"The weight {weight:g} is negative. Vertex weights must be 0 or more.", line=line)
    if not math.isfinite(weight):
        raise InputError("A vertex weight must be a finite number.", line=line)
    return weight


def unset_weights(vertex_count: int, line: int | None = None) -> Floats:
    """Return an array of NaN, which stands for a weight that the file has not given."""
    limits.check_count(vertex_count, limits.VERTICES, "vertices", line)
    return np.full(vertex_count, np.nan)


def set_weight(weights: Floats, index: int, weight: float, line: int) -> None:
    """Set a vertex's weight, and refuse a second one that differs."""
    if not math.isnan(weights[index]) and weights[index] != weight:
        raise InputError(f"This vertex has two weights: {weights[index]:g}, then {weight:g}.", line=line)
    weights[index] = checked_weight(weight, line)


def filled_weights(weights: Floats) -> tuple[Floats, list[str]]:
    """Return the weights with 1 for each that is missing, and a notice of that."""
    missing = int(np.isnan(weights).sum())
    if not missing:
        return weights, []
    some = f"{_SOME_WEIGHTS} {count(missing, 'vertex', 'vertices')} without one."
    return np.nan_to_num(weights, nan=1.0), [_NO_WEIGHTS if missing == len(weights) else some]


def build_graph(
    description: str,
    weights: Floats,
    edges: ArrayLike,
    work: Work,
    notices: Iterable[str] = (),
    *,
    labels: tuple[str, ...] | None = None,
    positions: Floats | None = None,
) -> Found:
    """Build the simple graph, with notices of repeated edges, self-loops and missing weights."""
    pairs = np.asarray(edges, np.int64).reshape(-1, 2)
    limits.check_count(len(pairs), limits.EDGES, "edges")
    filled, weight_notice = filled_weights(weights)
    vertex_count = max(len(filled), 1)
    tails, heads = pairs.compress(pairs[:, 0] != pairs[:, 1], axis=0).T
    # `Graph.from_edges` would sort in one call, which Cancel cannot interrupt.
    arcs = sort(np.concatenate([tails * vertex_count + heads, heads * vertex_count + tails]), work)
    arcs = arcs[np.diff(arcs, prepend=-1) != 0]
    work.check()
    starts = np.searchsorted(arcs, np.arange(len(filled) + 1) * vertex_count).astype(np.int64)
    graph = Graph(starts, arcs % vertex_count, filled, labels, positions)
    loops = len(pairs) - len(tails)
    repeats = len(pairs) - loops - graph.edge_count
    said = list(notices)
    if repeats:
        said.append(f"Counted {count(repeats, 'repeated edge')} once.")
    if loops:
        said.append(f"Dropped {count(loops, 'self-loop')}.")
    if not len(weights):
        said.append("The graph has no vertices.")
    return Found(graph, description, (*said, *weight_notice))


def positions_of(places: Sequence[tuple[Any, Any] | None]) -> Floats | None:
    """Return where to draw the vertices, or None unless each has a point and some differ."""
    try:
        positions = np.array([[*map(float, place or ("", ""))] for place in places])
    except (TypeError, ValueError, OverflowError):
        return None
    usable = len(positions) > 1 and np.isfinite(positions).all() and np.ptp(positions, axis=0).any()
    return positions if usable else None


def attributed_graph(
    format_name: str,
    nodes: Mapping[Any, Mapping[str, Any]],
    edges: Iterable[tuple[Any, Any]],
    notices: list[str],
    work: Work,
) -> Found:
    """Build a graph from each vertex's attributes by its id. Their names must be in lower case."""
    index = {node: place for place, node in enumerate(nodes)}
    weights = unset_weights(len(index))
    for place, (node, attributes) in enumerate(nodes.items()):
        work.check()
        if text := str(attributes.get("weight", "")).strip():
            try:
                weights[place] = checked_weight(real(text, 0), None)
            except InputError as error:
                raise InputError(f"Vertex {quoted(str(node))}: {error.cause}") from error
    labels = tuple(str(attributes.get("label") or node) for node, attributes in nodes.items())
    positions = positions_of([(each.get("x"), each.get("y")) for each in nodes.values()])
    ends = [index[end] for edge in edges for end in edge]
    return build_graph(format_name, weights, ends, work, notices, labels=labels, positions=positions)


def from_networkx(network: Any, description: str, work: Work, use_labels: bool = False) -> Found:
    """Convert a NetworkX graph. Its vertices are named by their ids, or if `use_labels` by any `label`."""
    defaults, nodes = network.graph.get("node_default", {}), {}
    for node, own in network.nodes(data=True):
        nodes[node] = {
            str(key).lower(): value for key, value in [*defaults.items(), *own.items()] if value is not None
        }
        if not use_labels:
            nodes[node].pop("label", None)
        if isinstance(weight := nodes[node].get("weight"), Real) and not isinstance(weight, int):
            nodes[node]["weight"] = float(weight)
    keys = {str(key).lower() for *_, attributes in network.edges(data=True) for key in attributes}
    notices = [DIRECTIONS_IGNORED] * network.is_directed() + [EDGE_WEIGHTS_IGNORED] * bool(
        keys & {"weight", "value"}
    )
    return attributed_graph(description, nodes, network.edges(), notices, work)
