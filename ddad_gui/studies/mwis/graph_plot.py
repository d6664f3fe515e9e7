"""The plot of a graph, with a set on it or a run in progress."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Scale, Symbol, Text, segments
from ddad_gui.figure.model import Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from engine.arrays import Bools, Floats, Ints
from engine.instances import Graph
from engine.mwis.explain import GreedyRun
from engine.words import number, shortened
from engine.work import Work

_MAX_EDGES = 25_000


def vertex_mask(count: int, vertices: Ints | Sequence[int]) -> Bools:
    """Return for each of so many vertices whether it is one of those given."""
    mask = np.zeros(count, bool)
    mask[np.asarray(vertices, np.int64)] = True
    return mask


@dataclass(frozen=True, eq=False)
class GraphPlot:
    """A graph with a place and a size for each vertex."""

    graph: Graph
    places: Floats
    edges: Ints
    """Only an even selection, if there are too many to draw."""
    sizes: Floats
    weights: Sequence[str]
    """Written on the vertices, if there is room."""

    @staticmethod
    def of(graph: Graph, work: Work, alone: bool) -> "GraphPlot":
        """Lay a graph out: large and wide if it is `alone` in its figure, and otherwise upright."""
        # It imports much of SciPy, which a command with no figure does not need.
        from ddad_gui.studies.mwis.layout import layout

        room = 1.35 if alone else 1
        count, heaviest = graph.vertex_count, graph.weights.max(initial=0) or 1
        sizes = min(105 * room / np.sqrt(count or 1), 14) * (0.55 + 0.6 * np.sqrt(graph.weights / heaviest))
        weights = (
            [number(each, 2).replace(",", "") for each in graph.weights] if count <= 26 * room**2 else []
        )
        if weights and max(map(len, weights)) <= 4:
            sizes = np.full(count, max(29.0 if count <= 8 else 23.0, 7 + 7 * max(map(len, weights))))
        else:
            weights = []
        edges = graph.edges[:: 1 + graph.edge_count // _MAX_EDGES]
        found = layout(graph, work)
        found = -found[:, ::-1] if not alone and graph.positions is None else found
        return GraphPlot(graph, found, edges, np.maximum(sizes, 2), weights)

    def plot(self, key: str) -> Plot:
        """Return the plot with the edges only. The other methods give the layers to put over it."""
        low, high = (
            (self.places.min(axis=0), self.places.max(axis=0)) if len(self.places) else np.zeros((2, 2))
        )
        margin = np.maximum(high - low, (high - low).max() / 3 or 1) * (0.17 if self.weights else 0.04)
        x, y = (
            PlotAxis(range=ends, shown=False)
            for ends in zip((low - margin).tolist(), (high + margin).tolist(), strict=True)
        )
        # Many edges, or many to a vertex, would merge into one grey patch.
        crowding = max(np.sqrt(len(self.edges)) / 45, len(self.edges) / (5 * len(self.places) or 1), 1)
        opacity = float(max(1 / crowding, 0.12))
        layers = {
            "edges": self._line(self.edges, Role.FAINT, width=1.3 if self.weights else 1, opacity=opacity)
        }
        if len(self.edges) < self.graph.edge_count:
            layers["edges"] = replace(layers["edges"], label=f"{len(self.edges):,} of the edges")
        return Plot(key, layers, x, y, grid=False, equal_aspect=self.graph.positions is not None)

    def _line(self, edges: Ints, colour: Role, **style: Any) -> Line:
        return Line(*segments(*self.places[edges].reshape(-1, 4).T), colour, **style)

    def _vertices(
        self, key: str, mask: Bools, colour: Role, scale: float = 1, **style: Any
    ) -> dict[str, Mark]:
        """Return the vertices in a mask as points, with their weights on them if there is room."""
        if not mask.any():
            return {}
        x, y = self.places[mask].T
        layers: dict[str, Mark] = {key: Points(x, y, colour, size=self.sizes[mask] * scale, **style)}
        if self.weights:
            ink = {Role.PAPER: Role.INK, Role.GRID: Role.MUTED, Role.SECONDARY: Role.BLACK}.get(
                colour, Role.PAPER
            )
            texts = [self.weights[vertex] for vertex in np.flatnonzero(mask).tolist()]
            layers[f"weights of {key}"] = Text(x, y, texts, ink, size=11, bold=colour != Role.GRID)
        return layers

    def _hollow(self, key: str, mask: Bools, label: str = "") -> dict[str, Mark]:
        """Return vertices as outlines. Tiny ones are plain dots, since an outline would be all that shows."""
        if self.sizes.max(initial=0) < 6:
            return self._vertices(key, mask, Role.MUTED, 0.6, opacity=0.6, label=label)
        return self._vertices(key, mask, Role.PAPER, outline=Role.MUTED, label=label)

    def names(self, labels: Sequence[str] | None) -> dict[str, Mark]:
        """Return a text above each vertex, by default its number, if the graph is small enough."""
        if not self.weights:
            return {}
        x, y = self.places.T
        texts = [shortened(name, 24) for name in labels or (f"#{vertex}" for vertex in range(len(x)))]
        lift = float(self.sizes.max(initial=0)) * 0.75 + 2
        style: dict[str, Any] = {"anchor": (0.5, 0), "offset": (0, lift), "declutter": True, "backed": True}
        return {"names": Text(x, y, texts, Role.MUTED, **style)}

    def set_layers(self, before: Bools, after: Bools) -> dict[str, Mark]:
        """Return the vertices marked by whether they are in two sets, which may be the same one."""
        grown = 1.0 if self.weights else 1.5
        return (
            self._hollow("left out", ~before & ~after)
            | self._vertices("chosen", before & after, Role.PRIMARY, label="in the set")
            | self._vertices(
                "leaving",
                before & ~after,
                Role.SECONDARY,
                grown,
                symbol="square",
                label="removed from the set",
            )
            | self._vertices(
                "joining", after & ~before, Role.TERTIARY, grown, symbol="diamond", label="added"
            )
        )

    def stability_layers(self, shares: Floats, chosen: Bools, label: str) -> dict[str, Mark]:
        """Return the vertices coloured by their shares. Those in the set are squares."""
        scale, layers = Scale(0, 1, label, "Blues"), dict[str, Mark]()
        kinds: list[tuple[str, Bools, Symbol]] = [
            ("left out", ~chosen, "circle"),
            ("in the set", chosen, "square"),
        ]
        for name, mask, symbol in kinds:
            (x, y), size = self.places[mask].T, self.sizes[mask]
            layers[name] = Points(
                x, y, Role.MUTED, size=size, symbol=symbol, values=shares[mask], scale=scale, label=name
            )
        return layers

    def step_layers(self, run: GreedyRun, step: int) -> dict[str, Mark]:
        """Return the graph as the rule finds it at one step, with the pick that it makes."""
        count, deleted_at = self.graph.vertex_count, run.deleted_at
        taken, pick = vertex_mask(count, run.order[:step]), vertex_mask(count, run.order[step : step + 1])
        left = self.edges[deleted_at[self.edges].min(axis=1, initial=count) >= step]
        own = left[pick[left].any(axis=1)]
        large = 1.0 if self.weights else max(1.0, 7 / float(self.sizes.max()))
        return (
            {
                "edges left": self._line(left, Role.MUTED, width=1, opacity=0.9 if len(left) < 400 else 0.35),
                "edges of the pick": self._line(own, Role.SELECTED, width=2),
            }
            | self._vertices(
                "deleted", (deleted_at < step) & ~taken, Role.GRID, outline=Role.FAINT, label="deleted"
            )
            | self._hollow("remaining", deleted_at > step)
            | self._vertices("chosen", taken, Role.PRIMARY, label="in the set")
            | self._vertices(
                "neighbours",
                (deleted_at == step) & ~pick,
                Role.PAPER,
                large,
                outline=Role.SELECTED,
                label="neighbour of the pick",
            )
            | self._vertices(
                "pick",
                pick,
                Role.SELECTED,
                large * (1.3 if self.weights else 1.45),
                symbol="diamond",
                label="this pick",
            )
        )

    def rings(self, vertices: Sequence[int]) -> dict[str, Mark]:
        """Return rings to go under the vertices whose scores tie at a breakpoint."""
        if not vertices:
            return {}
        x, y = self.places[list(vertices)].T
        sizes = self.sizes[list(vertices)] * 1.15 + 8
        return {"tie": Points(x, y, Role.SELECTED, size=sizes, opacity=0.45, label="scores tie")}

    def vertex_at(self, pointer: Pointer) -> int | None:
        return pointer.nearest(
            self.places[:, 0], self.places[:, 1], within=max(7, self.sizes.max(initial=0) / 2)
        )
