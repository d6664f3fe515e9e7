"""Where to draw a graph's vertices, so that distances on the page follow distances in the graph."""

from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial.distance import cdist

from engine.arrays import Floats, Ints
from engine.instances import Graph
from engine.work import Work

_MAX_STRESS_VERTICES = 1_600
_PIVOTS = 30
_ROUNDS = 60

_LAYOUTS: WeakKeyDictionary[Graph, Floats] = WeakKeyDictionary()


def layout(graph: Graph, work: Work) -> Floats:
    """Return each vertex's place: the graph's own positions, or a layout that is kept while it lives."""
    if graph.positions is not None:
        return graph.positions
    if graph not in _LAYOUTS:
        _LAYOUTS[graph] = _pack(graph, work)
    return _LAYOUTS[graph]


def _pack(graph: Graph, work: Work) -> Floats:
    """Lay out each connected component, and pack them in rows, the tallest first."""
    count = graph.vertex_count
    if not count:
        return np.empty((0, 2))
    adjacency = csr_array((np.ones(len(graph.neighbours)), graph.neighbours, graph.starts), (count, count))
    labels = connected_components(adjacency, directed=False)[1]
    parts = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
    found = np.zeros((count, 2))
    for part in parts:
        work.report(None, "Laying out the graph")
        if len(part) == 2:
            found[part[1]] = 0, 1
        elif len(part) > 2:
            drawn = _lay_out_component(adjacency[part][:, part], work)
            drawn -= drawn.min(axis=0)
            # Each gets room for its vertices, however short its paths are.
            found[part] = drawn * 1.3 * np.sqrt(len(part)) / drawn.max()
    boxes = [found[part].max(axis=0) + 1 for part in parts]
    width = max(1.2 * np.sqrt(sum(box.prod() for box in boxes)), *(box[0] for box in boxes))
    x = y = row_height = 0.0
    for index in sorted(range(len(parts)), key=lambda index: -boxes[index][1]):
        if x + boxes[index][0] > width:
            x, y, row_height = 0.0, y - row_height, 0.0
        found[parts[index]] += x, y - boxes[index][1]
        x, row_height = x + boxes[index][0], max(row_height, boxes[index][1])
    return found


def _lay_out_component(adjacency: csr_array, work: Work) -> Floats:
    """Lay out a component by classical scaling from a few pivots, then stress majorisation if it is small."""
    count, rng = adjacency.shape[0], np.random.default_rng(0)

    def distances(sources: Ints) -> Floats:
        rows = []
        for some in np.array_split(sources, 1 + len(sources) * adjacency.nnz // 200_000):
            work.check()
            rows.append(dijkstra(adjacency, indices=some, unweighted=True))
        return np.vstack(rows).astype(np.float64)

    squares = distances(rng.permutation(count)[:_PIVOTS]).T ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    flat = squares @ np.linalg.eigh(squares.T @ squares)[1][:, :-3:-1]
    # Vertices with the same neighbours would otherwise lie on top of each other.
    drawn: Floats = flat / np.abs(flat).max() + rng.normal(0, 0.01, flat.shape)
    if count > _MAX_STRESS_VERTICES:
        return drawn
    wanted = distances(np.arange(count))
    drawn *= wanted.max() / 2
    np.fill_diagonal(wanted, np.inf)
    pull = 1 / wanted
    stiffness = pull**2
    for _ in range(_ROUNDS * (4 if 30 < count < 300 else 1)):
        work.check()
        push = pull / (cdist(drawn, drawn) + 1e-9)
        moved = stiffness @ drawn + push.sum(axis=1, keepdims=True) * drawn - push @ drawn
        drawn = 0.1 * drawn + 0.9 * moved / stiffness.sum(axis=1, keepdims=True)
    return drawn
