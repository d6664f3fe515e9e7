"""A graph's pieces or regions as the explorer takes them, and the greedy run at the cursor."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Text
from ddad_gui.figure.page import DIRECT_LABEL
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.exploration import Exploration
from ddad_gui.studies.explorer.wording import size_text
from ddad_gui.studies.mwis.settings import MwisSettings, MwisView
from ddad_gui.studies.study import AnyScene, Scene
from engine.arrays import Floats
from engine.instances import Graph
from engine.mwis import GreedyFamily, IndependentSet, Optimum
from engine.mwis.explain import GreedyRun, Swap, swaps
from engine.mwis.family import CLASSICAL_RULES, MAX_VERTICES
from engine.mwis.rule import alpha_line, check_parameter
from engine.partition.pieces import Partition
from engine.partition.space import Point
from engine.words import number, percent

_MAX_LABEL_VERTICES = 8


def weight_text(weight: float) -> str:
    return number(weight, 7)


def set_size(chosen: IndependentSet) -> int:
    return int.from_bytes(chosen.bits, "little").bit_count()


@dataclass(frozen=True, eq=False)
class GraphExploration(Exploration[Graph, IndependentSet]):
    """Its instance is the complement of the user's graph, where that was asked for."""

    family: GreedyFamily
    noun: str
    """What the user is after: a "set", or in a complement a "clique"."""
    optimum: Optimum | None

    def measures(self, outcome: IndependentSet) -> dict[str, float]:
        utility = self.family.utility(self.instance, outcome)
        return {"vertices": set_size(outcome), "weight": outcome.weight, self.family.utility_name: utility}

    def fact_name(self, measure: str) -> str:
        return "Vertices chosen" if measure == "vertices" else super().fact_name(measure)

    def finding(self, partition: Partition[IndependentSet]) -> str:
        sets = partition.outcomes
        subject = f"the best greedy {self.noun}" if len(sets) > 1 else f"the {self.noun}"
        return f"{size_text(partition)}; {subject} {self.compared(max(sets, key=lambda each: each.weight))}"

    def compared(self, chosen: IndependentSet, is_usual: bool = False) -> str:
        """Write a set's weight and whether it is optimal, and compare it with α = 1 unless it `is_usual`."""
        usual, optimum = self.at_defaults["GWMIN"].weight, self.optimum
        optimal = bool(optimum and optimum.proven and chosen.weight >= optimum.found.weight)
        weight = f"weighs {weight_text(chosen.weight)}{' (optimal)' * optimal}"
        if chosen.weight == usual:
            return weight if is_usual else f"{weight}, the same as at α = 1"
        more = "more" if chosen.weight > usual else "less"
        return f"{weight}, {percent(abs(chosen.weight / usual - 1))} {more} than at α = 1"

    def outcome_label(self, outcome: IndependentSet) -> list[str]:
        if set_size(outcome) > _MAX_LABEL_VERTICES:
            return []
        return [f"{{{', '.join(map(self.name, outcome.vertices))}}}"]

    def default_line(self) -> tuple[Point, Point]:
        """Return the line from GWMIN2 to GWMIN, or else the diagonal of the box."""
        (across, up), ends = self.axes, (CLASSICAL_RULES["GWMIN2"], CLASSICAL_RULES["GWMIN"])
        inside = all(self.slice.clamp(end) == end for end in ends)
        return ends if inside else ((across.low, up.low), (across.high, up.high))

    def outcome_at(self, scene: AnyScene, point: Point) -> IndependentSet:
        return run_at_cursor(scene).chosen

    def reference_layers(self, shown: tuple[float, float]) -> dict[str, Mark]:
        """Return a line at the optimum, or at the solver's best set if the rule has not beaten that."""
        optimum, heaviest = self.optimum, max(chosen.weight for chosen in self.partition.outcomes)
        if optimum is None or optimum.found.weight < heaviest * (1 - 1e-12):
            return {}
        value, label = self.value(optimum.found), "optimum" if optimum.proven else "solver's best (unproven)"
        return {
            "optimum": Line(shown, [value, value], Role.TERTIARY, width=1.5, dash="dashed"),
            f"optimum{DIRECT_LABEL}": Text(
                shown[1],
                value,
                [label],
                Role.TERTIARY,
                anchor=(1, 0),
                offset=(0, 3),
                declutter=True,
                on_top=True,
            ),
        }

    @cached_property
    def stability(self) -> Floats:
        """For each vertex, the share of the range or the plane on which it is chosen."""
        chosen = np.zeros(self.instance.vertex_count)
        for each, share in zip(self.partition.outcomes, self.partition.shares(), strict=True):
            chosen[each.vertices] += share
        return np.minimum(chosen, 1)

    @property
    def drawable(self) -> bool:
        """Whether the graph is small enough to draw."""
        return self.instance.vertex_count <= MAX_VERTICES

    def name(self, vertex: int) -> str:
        return self.instance.labels[vertex] if self.instance.labels else str(vertex)


MwisScene = Scene[MwisSettings, MwisView, GraphExploration]


def run_at_cursor(scene: AnyScene) -> GreedyRun:
    """Run the greedy rule at the cursor, keeping its picks."""
    (alpha, beta), _, t = cursor.cursor(scene)
    check_parameter("α", alpha)
    check_parameter("β", beta)
    line, t = (alpha_line(beta=beta), alpha) if t is None else (cursor.line_view(scene).line, t)
    return scene.memo(
        (GreedyRun, line, t), lambda: GreedyRun.of(scene.result.instance, line, t, work=scene.work)
    )


def swaps_at_cursor(scene: MwisScene) -> list[Swap]:
    """Return the swaps of two vertices that change the set at the cursor, if it is on an exact boundary."""
    result, crossing = scene.result, cursor.crossing(scene)
    on_slice = scene.chart == "slice" and crossing and cursor.cursor(scene).t is not None
    if crossing is None or not (result.partition.exact or on_slice):
        return []

    def found() -> list[Swap]:
        line, t, [axis] = crossing.line, crossing.t, crossing.line.axes
        if result.is_plane and not on_slice:
            # The map's corners are rounded, so a sweep of a short line finds the very place.
            reach = 1e-7 * max(axis.high - axis.low, t)
            short = line.with_ranges((max(t - reach, axis.low), min(t + reach, axis.high)))
            swept = result.family.partition(result.instance, short, scene.work.wrapping(None))
            starts = [] if isinstance(swept, str) else [piece.low for piece in swept.pieces[1:]]
            t = min(starts, key=lambda start: math.fabs(start - crossing.t), default=t)
        return swaps(result.instance, line, t, (axis.low, axis.high), scene.work)

    return scene.memo((Swap, crossing.line, crossing.t), found)
