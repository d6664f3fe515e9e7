"""From an instance as DDAD holds it to the object that a user's function gets."""

import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import AlgorithmError
from engine.instances import Costs, Data, Graph, LiveData, OwnData, Sequences
from engine.tracing.algorithm import Algorithm


def user_object(data: Data, algorithm: Algorithm) -> Any:
    """Return an instance as a NetworkX graph, an array, a list of strings or the user's own object."""
    if isinstance(data, Graph):
        import networkx as nx

        graph, names = nx.Graph(), data.labels or range(data.vertex_count)
        weights = [int(each) if each.is_integer() else each for each in data.weights.tolist()]
        graph.add_nodes_from((name, {"weight": weight}) for name, weight in zip(names, weights, strict=True))
        graph.add_edges_from((names[one], names[other]) for one, other in data.edges.tolist())
        return graph
    if isinstance(data, Costs):
        return data.matrix()
    return list(data.rows) if isinstance(data, Sequences) else _own_object(data, algorithm)


def _own_object(data: OwnData, algorithm: Algorithm) -> Any:
    """Return a live object as it is, or else generate it, load it or parse it as JSON."""
    if isinstance(data, LiveData):
        return data.value
    if data.seed:
        if algorithm.generate is None:
            raise AlgorithmError("To generate instances, the algorithm needs a function generate(rng).")
        return algorithm.generate(np.random.default_rng(data.seed))
    if algorithm.load:
        # A project holds the file's content, and needs no file.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, Path(data.file_name).name)
            path.write_bytes(data.content.tobytes())
            return algorithm.load(path)
    try:
        return json.loads(data.content.tobytes())
    except ValueError as error:
        cause = f"This is not JSON, and the algorithm has no load(path): {error}"
        raise AlgorithmError(cause, file=data.file_name) from None
