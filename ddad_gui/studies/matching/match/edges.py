"""The edges of a step, grouped by the part that they play, for the graph, the map and the matrix."""

from dataclasses import dataclass, replace

import numpy as np

from ddad_gui.figure.marks import Dash
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.match.comparison import comparison_at
from ddad_gui.studies.matching.match.result import MatchScene
from ddad_gui.studies.matching.match.step import ShownStep, tight_and_violated, without_dummy
from engine.arrays import Ints
from engine.matching.steps import Event


@dataclass(frozen=True, eq=False)
class EdgeGroup:
    word: str
    """What the legend and the matrix call its edges."""
    pairs: Ints
    colour: Role
    width: float
    dash: Dash = "solid"
    opacity: float = 1


def pair_keys(pairs: Ints) -> Ints:
    """Return one number for each pair, so that sets of pairs can be compared."""
    return (pairs[:, 0] << 32) + pairs[:, 1]


def hides_duals(scene: MatchScene) -> bool:
    return scene.chart == "map" and not scene.view.duals


def edge_groups(scene: MatchScene, shown: ShownStep) -> dict[str, EdgeGroup]:
    """Return the groups by key, in the order of drawing. An edge is only in the last group that applies."""
    if comparison := comparison_at(scene, shown):
        groups = {
            "matched": EdgeGroup("matched", shown.pairs, Role.PRIMARY, 3.4, opacity=0.45),
            "leaving": EdgeGroup(comparison.words[1], comparison.leaving, Role.BAD, 3, "dotted"),
            "entering": EdgeGroup(comparison.words[0], comparison.entering, Role.TERTIARY, 3.8),
        }
    elif shown.violator or (hides_duals(scene) and shown.step.event == Event.OPTIMAL):
        groups = {"matched": EdgeGroup("matched", shown.pairs, Role.PRIMARY, 3.4)}
    else:
        tight, violated, _ = tight_and_violated(scene, shown)
        groups = {
            "tight": EdgeGroup("tight", tight, Role.MUTED, 1.5),
            "violated": EdgeGroup("violated", violated, Role.BAD, 2.6, "dashed"),
            "tree": EdgeGroup("in the tree", without_dummy(shown.step.tree_edges), Role.SECONDARY, 2.4),
            "matched": EdgeGroup("matched", shown.pairs, Role.PRIMARY, 3.4),
            "newly tight": EdgeGroup(
                "now tight", shown.changed_edges(Event.UPDATE), Role.SECONDARY, 3, "dashed"
            ),
            "path": EdgeGroup("path", shown.changed_edges(Event.PATH), Role.TERTIARY, 3.4, "dashed"),
            "flipped": EdgeGroup("swapped in", shown.changed_edges(Event.AUGMENT), Role.TERTIARY, 3.8),
        }
    taken = np.empty(0, np.int64)
    for key, group in reversed(groups.items()):
        keys = pair_keys(group.pairs)
        groups[key], taken = replace(group, pairs=group.pairs[~np.isin(keys, taken)]), np.append(taken, keys)
    return groups
