"""Short ways to read a file made for one test."""

import numpy as np

from engine.formats.load import load
from engine.formats.reading import Reading, Source


class Files:
    def __init__(self, folder):
        self.folder = folder

    def write(self, content, name="input"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def batch(self, content, name="input", **reading):
        return load([Source(str(self.write(content, name)))], Reading(**reading))

    def parsed(self, content, name="input", **reading):
        batch = self.batch(content, name, **reading)
        assert not batch.failures, str(batch.failures[0][1])
        (parsed,) = batch.parsed
        return parsed

    def data(self, content, name="input", **reading):
        return self.parsed(content, name, **reading).data

    def refusal(self, content, name="input", **reading):
        batch = self.batch(content, name, **reading)
        assert not batch.parsed, batch.parsed[0].description
        ((_, error),) = batch.failures
        return error


def matrix_of(costs):
    if costs.starts is None:
        return costs.values.tolist()
    matrix = np.full(costs.shape, np.inf)
    matrix[np.repeat(np.arange(costs.shape[0]), np.diff(costs.starts)), costs.columns] = costs.values
    return matrix.tolist()


def named_edges(graph):
    return {frozenset(graph.labels[end] for end in edge) for edge in graph.edges}
