"""A graph's parameter space, as the explorer takes it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ddad_gui.figure.marks import Line, Mark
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
from engine.mwis.family import CLASSICAL_RULES, MOST_VERTICES
from engine.mwis.rule import alpha_line, check_parameter
from engine.partition.pieces import Partition
from engine.partition.space import Point
from engine.words import number, percent


def weight_text(weight: float) -> str:
    return number(weight, 7)


@dataclass(frozen=True, eq=False)
class GraphExploration(Exploration[Graph, IndependentSet]):
    """Its instance is the complement, where that was asked for."""

    family: GreedyFamily
    title: str
    noun: str
    """What the user is after: a "set", or in a complement a "clique"."""
    optimum: Optimum | None

    def measures(self, outcome: IndependentSet) -> dict[str, float]:
        return {
            "vertices": int.from_bytes(outcome.bits, "little").bit_count(),
            "weight": outcome.weight,
            "share of total weight": outcome.weight / (self._total or 1),
            "gain on α = 1": outcome.weight - self.at_defaults["GWMIN"].weight,
            self.family.utility_name: self._utility(outcome),
        }

    def headline(self, scene: AnyScene) -> str:
        where = "in the (α, β) plane" if self.is_plane else "as α varies"
        size = size_text(self.partition)
        return f"The greedy rule has {size} {where}; {self.finding(scene, self.partition)}."

    def caption(self, scene: AnyScene) -> str:
        around = self.is_plane or (scene.settings.at or (0, 0))[1]
        score = "w / ((d + 1)ᵅ · Wᵝ)" if around else "w / (d + 1)ᵅ"
        terms = (
            "w is its weight, d its degree and W the weight around it"
            if around
            else "w is its weight and d its degree"
        )
        return f"It keeps taking the vertex with the top score {score}, where {terms}. Graph: {self.title}."

    def finding(self, scene: AnyScene, partition: Partition[IndependentSet]) -> str:
        sets, seen = partition.outcomes, "" if partition.exact and partition.finished else " seen"
        subject = f"its best {self.noun}{seen}" if len(sets) > 1 else f"its {self.noun}"
        return f"{subject} {self.verdict(max(sets, key=lambda chosen: chosen.weight))}"

    def verdict(self, chosen: IndependentSet, is_usual: bool = False) -> str:
        """A set's weight, against the optimum and, unless it `is_usual` itself, the usual rule's."""
        usual, optimum, parts = self.at_defaults["GWMIN"].weight, self.optimum, []
        if chosen.weight != usual:
            than = "more than" if chosen.weight > usual else "less than"
            parts.append(f"{percent(abs(chosen.weight / usual - 1))} {than} at the usual α = 1")
        elif not is_usual:
            parts.append("the same as at the usual α = 1")
        if optimum and optimum.bound:
            share = min(chosen.weight / optimum.bound, 1)
            least = f"at least {percent(math.floor(share * 1000) / 1000)}"
            part = f"{percent(share) if optimum.proven else least} of "
            parts.append(f"{part * (share < 1)}the optimum")
        return f"weighs {weight_text(chosen.weight)}{', which is ' * bool(parts)}{' and '.join(parts)}"

    def default_line(self) -> tuple[Point, Point]:
        """From GWMIN2 to GWMIN, or else the box's diagonal."""
        (across, up), ends = self.axes, (CLASSICAL_RULES["GWMIN2"], CLASSICAL_RULES["GWMIN"])
        inside = all(self.slice.clamp(end) == end for end in ends)
        return ends if inside else ((across.low, up.low), (across.high, up.high))

    def outcome_at(self, scene: AnyScene, point: Point) -> IndependentSet:
        return run_at_cursor(scene).chosen

    def reference_layers(self, shown: tuple[float, float]) -> dict[str, Mark]:
        """Unproven, the optimum is the best set that the solver found, if the rule has not beaten that."""
        optimum, heaviest = self.optimum, max(chosen.weight for chosen in self.partition.outcomes)
        if optimum is None or optimum.found.weight < heaviest * (1 - 1e-12):
            return {}
        value, label = (
            self._utility(optimum.found),
            "optimum" if optimum.proven else "solver's best (unproven)",
        )
        return {"optimum": Line(shown, [value, value], Role.TERTIARY, width=1.5, dash="dashed", label=label)}

    @cached_property
    def stability(self) -> Floats:
        """For each vertex, the share of the range or the plane on which it is chosen."""
        chosen = np.zeros(self.instance.vertex_count)
        for each, share in zip(self.partition.outcomes, self.partition.shares(), strict=True):
            chosen[each.vertices] += share
        return np.minimum(chosen, 1)

    @property
    def drawable(self) -> bool:
        return self.instance.vertex_count <= MOST_VERTICES

    def name(self, vertex: int) -> str:
        return self.instance.labels[vertex] if self.instance.labels else str(vertex)

    def _utility(self, chosen: IndependentSet) -> float:
        return self.family.utility(self.instance, chosen)

    @cached_property
    def _total(self) -> float:
        return math.fsum(self.instance.weights.tolist())


MwisScene = Scene[MwisSettings, MwisView, GraphExploration]


def run_at_cursor(scene: AnyScene) -> GreedyRun:
    (alpha, beta), _, on_line = cursor.cursor(scene)
    check_parameter("α", alpha)
    check_parameter("β", beta)
    line, t = (alpha_line(beta=beta), alpha) if on_line is None else (cursor.line_view(scene).line, on_line)
    return scene.memo(
        (GreedyRun, line, t), lambda: GreedyRun.of(scene.result.instance, line, t, work=scene.work)
    )


def swaps_at(scene: AnyScene, t: float) -> list[Swap]:
    """What changes at a position on the track, if it is a breakpoint."""
    on = cursor.line_view(scene)
    if t not in on.plot.breakpoints:
        return []
    ends = on.axis.low, on.axis.high
    return scene.memo(
        (Swap, on.line, ends, t), lambda: swaps(scene.result.instance, on.line, t, ends, scene.work)
    )


def swaps_at_cursor(scene: AnyScene) -> list[Swap]:
    at = cursor.cursor(scene)
    return [] if at.t is None else swaps_at(scene, at.t)
