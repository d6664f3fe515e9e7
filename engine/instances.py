"""The kinds of instance: costs, graphs, sequences and a user's own data. They are immutable."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Floats, Ints

Kind = Literal["costs", "graph", "sequences", "own"]

LARGEST_COST = 1e150
"""Sums of larger costs could overflow, so those can only stand in for a forbidden pair."""
WHOLE_LIMIT = 2.0**53
"""Doubles hold every whole number up to this."""
EARTH_RADIUS = 6371.0088
"""The mean, in km."""


@dataclass(frozen=True, eq=False)
class _Content:
    """A dataclass whose fields are compared through a hash of their content."""

    @cached_property
    def digest(self) -> str:
        """A hash that is equal for equal content. Arrays make `==` useless on instances, so compare this."""
        hasher = hashlib.sha256(type(self).__name__.encode())
        for value in self._hashed():
            if isinstance(value, np.ndarray):
                hasher.update(repr(value.shape).encode())
                hasher.update(np.ascontiguousarray(value).reshape(-1).data)
            else:
                hasher.update(repr(getattr(value, "digest", value)).encode())
        return hasher.hexdigest()

    def _hashed(self) -> list[Any]:
        """Return the values that the digest covers."""
        return [getattr(self, field.name) for field in fields(self)]


@dataclass(frozen=True, eq=False)
class Places(_Content):
    """Where each row and each column is, one point a line. A cost is `scale` times their distance."""

    rows: Floats
    columns: Floats
    globe: bool = False
    """Whether a point is a longitude and a latitude, and a distance is along the Earth in km."""
    squared: bool = False
    scale: float = 1

    @property
    def rule(self) -> tuple[int, bool, bool, float]:
        """What turns points into costs. Duals carry over only between places with the same rule."""
        return self.rows.shape[1], self.globe, self.squared, self.scale

    def costs(self, rows: Floats, columns: Floats) -> Floats:
        """Return the cost between each of the points `rows` and each of the points `columns`."""
        from scipy.spatial.distance import cdist

        if self.globe:
            # Unlike the cosine of the angle, the chord keeps its digits between close points.
            costs = cdist(_on_sphere(rows) / 2, _on_sphere(columns) / 2)
            np.arcsin(np.minimum(costs, 1, out=costs), out=costs)
            costs *= 2 * EARTH_RADIUS
            costs **= 2 if self.squared else 1
        else:
            costs = cdist(rows, columns, "sqeuclidean" if self.squared else "euclidean")
        if self.scale != 1:
            costs *= self.scale
        return np.asarray(costs)


def _on_sphere(points: Floats) -> Floats:
    """Return longitudes and latitudes, in degrees, as points on the unit sphere."""
    east, north = np.radians(points).T
    return np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])


@dataclass(frozen=True, eq=False)
class Costs(_Content):
    """The costs of a bipartite matching problem, dense or sparse.

    Dense: `values` has the given shape, and inf is a forbidden pair. Sparse: row i has the edges
    `starts[i]:starts[i + 1]` of `columns` and `values`, by rising column, and any other pair is forbidden.
    """

    kind: ClassVar[Kind] = "costs"

    shape: tuple[int, int]
    values: Floats
    starts: Ints | None = None
    columns: Ints | None = None
    row_labels: tuple[str, ...] | None = None
    column_labels: tuple[str, ...] | None = None
    rounded: float | None = None
    """The least magnitude of a whole cost that was given with more digits than a double holds."""
    headings: tuple[str, str, str] = ("", "", "")
    """What the user's file calls a row, a column and a cost, where it says."""
    places: Places | None = None
    capacities: Ints | None = None
    """For each row of the user's table, how many equal rows stand for it here. It is their *holder*."""
    holder_labels: tuple[str, ...] | None = None
    """The labels of the user's rows, if there are capacities."""
    minus_infinity: bool = False
    """Whether forbidden pairs were given as -inf, which suits only maximising. `values` has inf there."""
    stated_capacities: Ints | None = None
    """The capacities as the file gave them. `capacities` are cut to each row's number of allowed pairs."""

    @cached_property
    def holders(self) -> Ints:
        """For each row, the row of the user's table that it stands for."""
        if self.capacities is None:
            return np.arange(self.shape[0])
        return np.repeat(np.arange(len(self.capacities)), self.capacities)

    @property
    def given_height(self) -> int:
        """The number of rows in the user's table, before capacities repeat them."""
        return self.shape[0] if self.capacities is None else len(self.capacities)

    @property
    def given_labels(self) -> tuple[str, ...] | None:
        """The labels of the rows in the user's table."""
        return self.row_labels if self.capacities is None else self.holder_labels

    @property
    def nouns(self) -> tuple[str, str]:
        """What to call a row and a column, such as "driver" and "job"."""
        return self.headings[0] or "row", self.headings[1] or "column"

    @property
    def largest(self) -> float:
        """The greatest magnitude of a cost up to `LARGEST_COST`, or 0 if there is none."""
        sizes = np.abs(self.values)
        return float(sizes.max(initial=0, where=sizes <= LARGEST_COST))

    @property
    def may_be_rounded(self) -> bool:
        """Whether some cost is so large that a whole number could have been rounded to it."""
        low, high = self.values.min(initial=0), self.values.max(initial=0, where=self.values != np.inf)
        return bool(max(-low, high) >= WHOLE_LIMIT)

    def with_rounding_of(self, numbers: Iterable[int]) -> "Costs":
        """Return the costs with `rounded` set if one of these integers became a cost only by rounding."""
        lost = [
            float(abs(each)) for each in numbers if WHOLE_LIMIT < abs(each) < 1e308 and float(each) != each
        ]
        among = np.compress(np.isin(lost, np.abs(self.values)), lost)
        return replace(self, rounded=float(among.min())) if len(among) else self

    def without_minus_infinity(self) -> "Costs":
        """Return the costs with each pair of cost -inf forbidden, and `minus_infinity` set if any was."""
        if self.values.min(initial=0) != -np.inf:
            return self
        if self.starts is None or self.columns is None:
            values = np.where(self.values == -np.inf, np.inf, self.values)
            return replace(self, values=values, minus_infinity=True)
        kept = self.values != -np.inf
        starts = np.append(0, np.cumsum(kept))[self.starts]
        return replace(
            self, values=self.values[kept], starts=starts, columns=self.columns[kept], minus_infinity=True
        )

    @staticmethod
    def dense(
        matrix: ArrayLike,
        row_labels: tuple[str, ...] | None = None,
        column_labels: tuple[str, ...] | None = None,
    ) -> "Costs":
        """Build dense costs, in which inf is a forbidden pair."""
        values = np.ascontiguousarray(matrix, dtype=np.float64)
        height, width = values.shape
        return Costs((height, width), values, None, None, row_labels, column_labels)

    @staticmethod
    def sparse(
        shape: tuple[int, int],
        rows: ArrayLike,
        columns: ArrayLike,
        values: ArrayLike,
        row_labels: tuple[str, ...] | None = None,
        column_labels: tuple[str, ...] | None = None,
    ) -> "Costs":
        """Build costs from distinct edges in any order. One of cost inf is left out, and one of 0 is kept."""
        cost = np.asarray(values, np.float64)
        allowed = cost != np.inf
        row, column = np.asarray(rows, np.int64)[allowed], np.asarray(columns, np.int64)[allowed]
        order = np.lexsort((column, row))
        starts = np.searchsorted(row[order], np.arange(shape[0] + 1)).astype(np.int64)
        size = (int(shape[0]), int(shape[1]))
        return Costs(size, cost[allowed][order], starts, column[order], row_labels, column_labels)

    @cached_property
    def edge_count(self) -> int:
        """The number of allowed pairs."""
        return int(np.count_nonzero(self.values != np.inf))

    def matrix(self) -> Floats:
        """Return a dense copy, with inf for each forbidden pair."""
        if self.starts is None:
            return np.array(self.values)
        matrix = np.full(self.shape, np.inf)
        matrix[np.repeat(np.arange(self.shape[0]), np.diff(self.starts)), self.columns] = self.values
        return matrix

    def submatrix(self, rows: Ints, columns: Ints) -> "Costs":
        """Return the costs of some rows and columns, both in rising order. A row may come more than once."""
        shape = len(rows), len(columns)
        if self.starts is None or self.columns is None:
            taken = replace(self, shape=shape, values=self.values[np.ix_(rows, columns)])
        else:
            degrees = np.diff(self.starts)[rows]
            ends = np.cumsum(degrees)
            edges = np.repeat(self.starts[rows + 1] - ends, degrees) + np.arange(degrees.sum())
            kept = np.isin(self.columns[edges], columns)
            starts = np.append(0, np.cumsum(kept))[np.append(0, ends)]
            heads = np.searchsorted(columns, self.columns[edges[kept]])
            taken = replace(self, shape=shape, values=self.values[edges[kept]], starts=starts, columns=heads)
        places, has_capacities = self.places, self.capacities is not None
        return replace(
            taken,
            row_labels=self.row_labels and tuple(self.row_labels[row] for row in rows),
            column_labels=self.column_labels and tuple(self.column_labels[column] for column in columns),
            places=places and replace(places, rows=places.rows[rows], columns=places.columns[columns]),
            capacities=np.bincount(self.holders[rows], minlength=self.given_height)
            if has_capacities
            else None,
        )


@dataclass(frozen=True)
class Change:
    """A what-if edit of some costs. `row` is an index into the rows of the user's table."""

    kind: Literal["cost", "force", "drop"]
    """A cost of inf forbids the pair. To drop a row or a column, leave the other None."""
    row: int | None
    column: int | None
    cost: float = 0


@dataclass(frozen=True, eq=False)
class Graph(_Content):
    """A simple undirected graph with a weight ≥ 0 on each vertex.

    Vertex v has the neighbours `neighbours[starts[v]:starts[v + 1]]`, in rising order.
    """

    kind: ClassVar[Kind] = "graph"

    starts: Ints
    neighbours: Ints
    weights: Floats
    labels: tuple[str, ...] | None = None
    positions: Floats | None = None
    """Where to draw each vertex, if the graph comes with a drawing."""

    @staticmethod
    def from_edges(
        weights: ArrayLike,
        edges: ArrayLike,
        labels: tuple[str, ...] | None = None,
        positions: Floats | None = None,
    ) -> "Graph":
        """Build a graph from pairs of vertices. Repeats count once, and self-loops are dropped."""
        weight = np.array(weights, np.float64)
        count = max(len(weight), 1)
        pairs = np.asarray(edges, np.int64).reshape(-1, 2)
        tails, heads = pairs[pairs[:, 0] != pairs[:, 1]].T
        arcs = np.sort(np.concatenate([tails * count + heads, heads * count + tails]))
        # np.unique hashes, which is many times slower.
        arcs = arcs[np.diff(arcs, prepend=-1) != 0]
        starts = np.searchsorted(arcs, np.arange(len(weight) + 1) * count).astype(np.int64)
        return Graph(starts, arcs % count, weight, labels, positions)

    @property
    def vertex_count(self) -> int:
        return len(self.weights)

    @property
    def edge_count(self) -> int:
        return len(self.neighbours) // 2

    @property
    def degrees(self) -> Ints:
        return np.diff(self.starts)

    @property
    def edges(self) -> Ints:
        """Each edge as a row of two vertices, the lower first."""
        tails = np.repeat(np.arange(self.vertex_count), self.degrees)
        return np.column_stack([tails, self.neighbours])[tails < self.neighbours]


@dataclass(frozen=True, eq=False)
class Sequences(_Content):
    """A family of sequences. Rows keep their letter case and spell every gap as `-`."""

    kind: ClassVar[Kind] = "sequences"

    names: tuple[str, ...]
    rows: tuple[str, ...]
    aligned: bool = False
    """Whether the rows are a reference alignment, against which accuracy is measured."""


@dataclass(frozen=True, eq=False)
class OwnData(_Content):
    """An instance of a user's algorithm: a file's bytes, or a seed for its `generate`."""

    kind: ClassVar[Kind] = "own"

    content: NDArray[np.uint8]
    file_name: str = ""
    seed: tuple[int, ...] = ()

    def _hashed(self) -> list[Any]:
        # A copy under another name is the same instance, but the extension says how it is read.
        return [self.content, PurePath(self.file_name).suffix, self.seed]

    @staticmethod
    def seeded(*seed: int) -> "OwnData":
        """Return the instance that the algorithm generates from this seed."""
        return OwnData(np.empty(0, np.uint8), seed=seed)


class LiveData(OwnData):
    """A Python object as an instance. Its digest is unique, and it cannot be saved."""

    value: Any

    @staticmethod
    def of(value: Any) -> "LiveData":
        data = LiveData(np.empty(0, np.uint8), f"object.{secrets.token_hex()}")
        data.value = value
        return data


Data = Costs | Graph | Sequences | OwnData
