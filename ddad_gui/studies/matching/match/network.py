"""Drawing a step with the vertices as points and the edges as lines, for the graph and for the map."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Text, segments
from ddad_gui.figure.model import Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.match.edges import EdgeGroup, edge_groups
from ddad_gui.studies.matching.match.result import COLUMNS, NO_PAIRS, ROWS, SIDES, MatchScene, amount
from ddad_gui.studies.matching.match.step import ShownStep, current_step, selection, without_dummy
from engine.arrays import Floats, Ints
from engine.matching.costs import edges
from engine.words import capital

_MOST_LABELLED = 32
_LABEL_POSITIONS = np.array([0.2, 0.8, 0.3, 0.7, 0.12, 0.88, 0.4, 0.6, 0.5])
"""Where along an edge its label may stand, the best first."""


def allowed_pairs(scene: MatchScene) -> Ints:
    return scene.memo(allowed_pairs, lambda: np.column_stack(edges(scene.result.costs)[:2]))


def _distances(points: Floats, starts: Floats, ends: Floats) -> Floats:
    """Return the distance from each point to each segment."""
    offsets, directions = points[:, None] - starts, ends - starts
    along = (offsets * directions).sum(axis=2) / np.maximum((directions**2).sum(axis=1), 1e-12)
    return np.asarray(np.linalg.norm(offsets - np.clip(along, 0, 1)[..., None] * directions, axis=2))


@dataclass(frozen=True, eq=False)
class Network:
    points: tuple[Floats, Floats]
    """The x and y of each row, and of each column."""
    size: float
    thickness: float
    """A factor on the widths of its lines, up to 1."""
    legend: tuple[str, str] | None = None
    """On a map the two sides mingle. They then differ in shape and colour, and have these names."""

    def _ends(self, pairs: Ints) -> tuple[Floats, Floats]:
        return self.points[ROWS][pairs[:, ROWS]], self.points[COLUMNS][pairs[:, COLUMNS]]

    def lines(self, pairs: Ints, colour: Role, **style: Any) -> Line:
        starts, ends = self._ends(pairs)
        return Line(*segments(*starts.T, *ends.T), colour, **style)

    def _dots(
        self, key: str, members: list[Any], colour: Role, growth: float = 1, label: str = "", **style: Any
    ) -> dict[str, Mark]:
        """Return a layer for some rows and one for some columns."""
        layers: dict[str, Mark] = {}
        for side, name in zip(SIDES, ("rows", "columns"), strict=True):
            x, y = self.points[side][np.array(members[side], np.int64)].T
            is_square, is_plain = side and self.legend, colour == Role.PRIMARY
            layers[f"{key} {name}"] = Points(
                x,
                y,
                Role.INK if is_square and is_plain else colour,
                size=self.size * growth,
                symbol="square" if is_square else "circle",
                label=self.legend[side] if self.legend and is_plain else label * bool(len(x)),
                **style,
            )
        return layers

    def layers(self, scene: MatchScene, shown: ShownStep) -> dict[str, Mark]:
        """Return the edges, the vertices and the labels of a step, with the selection."""
        groups, step = edge_groups(scene, shown), shown.step
        selected = [[] if index is None else [index] for index in selection(scene)]
        pair = np.array(selected).T if all(selected) else NO_PAIRS
        tree = without_dummy(np.vstack([step.tree_edges, step.tree_pairs]))
        layers: dict[str, Mark] = {
            "tree halo": self.lines(tree, Role.SECONDARY, width=10 * self.thickness, opacity=0.25),
            "selected edge": self.lines(pair, Role.SELECTED, width=10, opacity=0.25),
        }
        if violator := shown.violator:
            allowed = allowed_pairs(scene)
            inside = np.isin(allowed[:, ROWS if violator.side == "row" else COLUMNS], violator.vertices)
            groups = {"violator": EdgeGroup("", allowed[inside], Role.BAD, 2, "dashed")} | groups
            layers |= self._dots("violator", [violator.rows, violator.columns], Role.BAD, 1.7)
        for key, group in groups.items():
            # Few edges are in the other groups, and they must stand out in a large instance too.
            thickness = self.thickness if key in ("tight", "matched", "tree") else max(self.thickness, 0.6)
            style = {"width": group.width * thickness, "dash": group.dash, "opacity": group.opacity}
            label = capital(group.word) if len(group.pairs) else ""
            layers[key] = self.lines(group.pairs, group.colour, label=label, **style)
        matched = [shown.pairs[:, side] for side in SIDES]
        free = [np.setdiff1d(np.arange(len(self.points[side])), matched[side]) for side in SIDES]
        return (
            layers
            | self._dots(
                "tree", [shown.tree_vertices(side) for side in SIDES], Role.SECONDARY, 1.7, "In the tree"
            )
            | self._dots("selected", selected, Role.SELECTED, max(1.6, 10 / self.size))
            | self._dots("free", free, Role.PAPER, label="Unmatched", outline=Role.INK)
            | self._dots("matched", matched, Role.PRIMARY)
            | self._costs(scene, np.vstack([group.pairs for group in reversed(groups.values())]))
        )

    def _costs(self, scene: MatchScene, pairs: Ints) -> dict[str, Mark]:
        """Write each cost where its edge is clearest of the others. A map or a crowded graph has none."""
        if self.legend or len(pairs) > _MOST_LABELLED:
            return {}
        # A label is wider than it is high, so distances across count for less.
        unit = np.maximum(np.ptp(np.vstack(self.points), axis=0), 1e-9) * (2, 1)
        starts, ends = (end / unit for end in self._ends(pairs))
        taken = np.vstack(self.points)[:_MOST_LABELLED] / unit
        for start, end in zip(starts, ends, strict=True):
            spots = start + _LABEL_POSITIONS[:, None] * (end - start)
            to_lines = np.sort(_distances(spots, starts, ends), axis=1)[:, 1:].min(axis=1, initial=0.05)
            room = 2 * to_lines + _distances(spots, taken, taken).min(axis=1, initial=0.08)
            taken = np.vstack([taken, spots[room.round(5).argmax()]])
        x, y = (taken[len(taken) - len(pairs) :] * unit).T
        costs = (scene.result.cost(*pair) for pair in pairs.tolist())
        texts = [amount(cost, 4) if cost < np.inf else "" for cost in costs]
        return {"labels": Text(x, y, texts, backed=True, declutter=True)}

    def edge_under(
        self, scene: MatchScene, pointer: Pointer, faint: Ints = NO_PAIRS
    ) -> tuple[int | None, int | None]:
        """Return the row and the column of the line under the pointer. The `faint` ones count as further."""
        pairs = np.vstack(
            [*(group.pairs for group in edge_groups(scene, current_step(scene)).values()), faint]
        )
        starts, ends = ((end - (pointer.x, pointer.y)) / pointer.pixel for end in self._ends(pairs))
        pixels = _distances(np.zeros((1, 2)), starts, ends)[0]
        pixels[len(pairs) - len(faint) :] += 2.5
        row, column = pairs[pixels.argmin()].tolist() if pixels.min(initial=np.inf) <= 8 else (None, None)
        return row, column
