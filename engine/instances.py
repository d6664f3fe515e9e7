"""The kinds of instance. They are never changed: an edit makes a new one."""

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
    @cached_property
    def digest(self) -> str:
        """Equal for equal content. Arrays make `==` useless on instances, so compare this."""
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
        """Equal where costs follow from points in the same way."""
        return self.rows.shape[1], self.globe, self.squared, self.scale

    def costs(self, rows: Floats, columns: Floats) -> Floats:
        """Between any points."""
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
    """A user's row that may take several columns is the *holder* of so many equal rows, its *seats*."""
    holder_labels: tuple[str, ...] | None = None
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
        return self.shape[0] if self.capacities is None else len(self.capacities)

    @property
    def given_labels(self) -> tuple[str, ...] | None:
        """Those of the rows in the user's table."""
        return self.row_labels if self.capacities is None else self.holder_labels

    @property
    def nouns(self) -> tuple[str, str]:
        return self.headings[0] or "row", self.headings[1] or "column"

    @property
    def largest(self) -> float:
        """The greatest magnitude of a cost that is no mere stand-in, or 0 if there is none."""
        sizes = np.abs(self.values)
        return float(sizes.max(initial=0, where=sizes <= LARGEST_COST))

    @property
    def may_be_rounded(self) -> bool:
        low, high = self.values.min(initial=0), self.values.max(initial=0, where=self.values != np.inf)
        return bool(max(-low, high) >= WHOLE_LIMIT)

    def given_as(self, numbers: Iterable[int]) -> "Costs":
        """With a note of any of these whole numbers that became one of its costs only by rounding."""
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
        """From distinct edges in any order. An edge of cost inf is left out, and one of cost 0 is kept."""
        cost = np.asarray(values, np.float64)
        allowed = cost != np.inf
        row, column = np.asarray(rows, np.int64)[allowed], np.asarray(columns, np.int64)[allowed]
        order = np.lexsort((column, row))
        starts = np.searchsorted(row[order], np.arange(shape[0] + 1)).astype(np.int64)
        size = (int(shape[0]), int(shape[1]))
        return Costs(size, cost[allowed][order], starts, column[order], row_labels, column_labels)

    @cached_property
    def edge_count(self) -> int:
        return int(np.count_nonzero(self.values != np.inf))

    def matrix(self) -> Floats:
        """A dense copy."""
        if self.starts is None:
            return np.array(self.values)
        matrix = np.full(self.shape, np.inf)
        matrix[np.repeat(np.arange(self.shape[0]), np.diff(self.starts)), self.columns] = self.values
        return matrix

    def taking(self, rows: Ints, columns: Ints) -> "Costs":
        """Some rows and columns, both in rising order. A row may be taken more than once."""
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
        places, seated = self.places, self.capacities is not None
        return replace(
            taken,
            row_labels=self.row_labels and tuple(self.row_labels[row] for row in rows),
            column_labels=self.column_labels and tuple(self.column_labels[column] for column in columns),
            places=places and replace(places, rows=places.rows[rows], columns=places.columns[columns]),
            capacities=np.bincount(self.holders[rows], minlength=self.given_height) if seated else None,
        )


@dataclass(frozen=True)
class Change:
    """One thing that is tried on some costs. `row` counts the rows of the user's table."""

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
        """From pairs of vertices in any order. Repeats count once, and self-loops are dropped."""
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
        """One row an edge, the lower vertex first."""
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
    """What only a user's algorithm can make sense of: a file's bytes, or a seed for its `generate`."""

    kind: ClassVar[Kind] = "own"

    content: NDArray[np.uint8]
    file_name: str = ""
    seed: tuple[int, ...] = ()

    def _hashed(self) -> list[Any]:
        # A copy under another name is the same instance, but the extension says how it is read.
        return [self.content, PurePath(self.file_name).suffix, self.seed]

    @staticmethod
    def seeded(*seed: int) -> "OwnData":
        return OwnData(np.empty(0, np.uint8), seed=seed)


class LiveData(OwnData):
    """Any Python object. It may change in place, so it equals no other, and cannot be saved."""

    value: Any

    @staticmethod
    def of(value: Any) -> "LiveData":
        data = LiveData(np.empty(0, np.uint8), f"object.{secrets.token_hex()}")
        data.value = value
        return data


Data = Costs | Graph | Sequences | OwnData
