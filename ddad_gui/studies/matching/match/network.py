"""Rows and columns as points, and edges by their part in a step. The graph and the map share them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, segments
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.match import why
from ddad_gui.studies.matching.match.moment import Moment, real, selection
from ddad_gui.studies.matching.match.result import COLUMNS, NOUNS, ROWS, SIDES, MatchScene
from ddad_gui.studies.matching.match.slacks import slacks_at
from engine.arrays import Floats, Ints
from engine.matching.costs import edges
from engine.matching.steps import Event


def allowed_pairs(scene: MatchScene) -> Ints:
    return scene.memo(allowed_pairs, lambda: np.column_stack(edges(scene.result.costs)[:2]))


def selected_pair(scene: MatchScene) -> Ints:
    """One pair, or none."""
    ends = selection(scene)
    return np.empty((0, 2), np.int64) if None in ends else np.array([ends])


@dataclass(frozen=True, eq=False)
class Network:
    points: tuple[Floats, Floats]
    """The x and y of each row, and of each column."""
    size: float
    weight: float
    """The thickness of its lines, up to 1."""
    names: tuple[str, str] | None = None
    """Where the two sides mingle, they have these names in the legend, and differ in shape and colour."""

    def lines(self, pairs: Ints, colour: Role, label: str = "", width: float = 1, **style: Any) -> Line:
        ends = segments(*self.points[ROWS][pairs[:, ROWS]].T, *self.points[COLUMNS][pairs[:, COLUMNS]].T)
        return Line(*ends, colour, width=width, label=label if len(pairs) else "", **style)

    def vertices(
        self,
        name: str,
        members: tuple[Ints, Ints],
        colour: Role,
        label: str = "",
        grow: float = 0,
        **style: Any,
    ) -> dict[str, Mark]:
        return {
            f"{name} {NOUNS[side]}s": Points(
                self.points[side][members[side], 0],
                self.points[side][members[side], 1],
                colour,
                size=self.size * (1 + grow),
                symbol="square" if side and self.names else "circle",
                label=label if len(members[side]) else "",
                **style,
            )
            for side in SIDES
        }

    def layers(self, scene: MatchScene, moment: Moment, quiet: bool = False) -> dict[str, Mark]:
        """A `quiet` picture is the ground for other lines."""
        step, slacks, lines, weight = moment.step, slacks_at(scene, moment), self.lines, self.weight
        layers: dict[str, Mark] = {}
        if violator := moment.violator:
            allowed = allowed_pairs(scene)
            crowded = np.isin(allowed[:, ROWS if violator.side == "row" else COLUMNS], violator.vertices)
            layers["other edges"] = lines(allowed[~crowded], Role.MUTED, "Allowed", weight, opacity=0.6)
            layers["violator's edges"] = lines(allowed[crowded], Role.BAD, "", 2 * weight, dash="dashed")
        elif not quiet:
            layers["tight"] = lines(
                slacks.tight, Role.INK, "Tight: u + v = c", 1.3 * weight, opacity=min(1.5 * weight, 0.75)
            )
            layers["violated"] = lines(slacks.violated, Role.BAD, "Violated", 2.6 * weight, dash="dashed")
        tree, bold = np.vstack([real(step.tree_edges), real(step.tree_pairs)]), max(weight, 0.5)
        layers |= {
            "tree": lines(tree, Role.SECONDARY, "Alternating tree", 9 * weight, opacity=0.4),
            "matched": lines(
                moment.pairs, Role.PRIMARY, "Matched", 3.4 * weight, opacity=0.4 if quiet else 1
            ),
            "newly tight": lines(moment.newly_tight, Role.SECONDARY, "Newly tight", 3 * bold, dash="dashed"),
            "path": lines(moment.path, Role.TERTIARY, "Just matched", 10 * bold, opacity=0.3)
            if step.event == Event.AUGMENT
            else lines(moment.path, Role.TERTIARY, "The path's new pairs", 3.6 * bold, dash="dashed"),
        }
        layers |= self.vertices(
            "tree", (moment.in_tree(ROWS), moment.in_tree(COLUMNS)), Role.SECONDARY, grow=0.7
        )
        if violator:
            layers |= self.vertices(
                "violator", (violator.rows, violator.columns), Role.BAD, "Too few partners", 0.7
            )
        rows, columns = (
            np.setdiff1d(np.arange(len(self.points[side])), moment.pairs[:, side]) for side in SIDES
        )
        label = "Unmatched" if len(moment.pairs) else ""
        layers |= self.vertices("free", (rows, columns), Role.PAPER, label, outline=Role.INK)
        for side, colour in (ROWS, Role.PRIMARY), (COLUMNS, Role.INK if self.names else Role.PRIMARY):
            key, name = f"matched {NOUNS[side]}s", self.names[side] if self.names else ""
            layers[key] = self.vertices(
                "matched", (moment.pairs[:, ROWS], moment.pairs[:, COLUMNS]), colour, name
            )[key]
        return layers

    def with_selection(self, scene: MatchScene, moment: Moment) -> dict[str, Mark]:
        """The step, with what is selected and the swaps that follow from it or from the user's changes."""
        rows, columns = (np.array([] if index is None else [index], np.int64) for index in selection(scene))
        contrast, bold = why.contrast(scene, moment), max(self.weight, 0.6)
        quiet = contrast is not None
        layers = scene.memo(
            (Network, self.names, moment.index, quiet), lambda: self.layers(scene, moment, quiet)
        )
        swaps: dict[str, Mark] = {
            "selected edge": self.lines(selected_pair(scene), Role.SELECTED, "", 8, opacity=0.45)
        }
        if contrast:
            swaps["leaving"] = self.lines(
                contrast.leaving, Role.BAD, contrast.leaving_label, 3.4 * bold, dash="dotted"
            )
            swaps["entering"] = self.lines(
                contrast.entering, Role.TERTIARY, contrast.entering_label, 3.4 * bold
            )
        grow = max(0.3, 9 / self.size - 1)
        return layers | swaps | self.vertices("selected", (rows, columns), Role.SELECTED, grow=grow)
