"""A user's algorithm on one instance, as the explorer takes it."""

import math
from dataclasses import dataclass

import numpy as np

from ddad_gui.figure.marks import Mark, Polygons, rectangles
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.space import Space
from ddad_gui.studies.explorer.wording import size_text
from ddad_gui.studies.own.script import Script
from ddad_gui.studies.own.settings import OwnSettings, OwnView
from ddad_gui.studies.study import AnyScene, Scene
from engine.errors import AlgorithmError
from engine.instances import Data
from engine.partition.family import Partition
from engine.partition.line import ParameterLine, Place
from engine.tracing.family import TracedFamily
from engine.tracing.outcomes import Outcome
from engine.tracing.search import TracedPartition
from engine.words import number
from engine.work import Work


class Failure(str):
    """Stands for the outcome at a point where the algorithm raises, such as the very end of a range."""


@dataclass(frozen=True, eq=False)
class OwnSpace(Space[Data, Outcome]):
    family: TracedFamily
    partition: TracedPartition
    script: Script
    title: str
    setup: str

    def measures(self, outcome: Outcome) -> dict[str, float]:
        return {self.family.utility_name: outcome.utility}

    def headline(self, scene: AnyScene) -> str:
        names = ", ".join(axis.name for axis in self.axes)
        where = f"in the ({names}) plane" if self.is_plane else f"as {names} varies"
        size = size_text(self.partition)
        return f"{self.script.name} has {size} {where}; {self.finding(scene, self.partition)}."

    def caption(self, scene: AnyScene) -> str:
        return f"{self.setup}. Shown on {self.title}." if self.setup else ""

    def finding(self, scene: AnyScene, partition: Partition[Outcome]) -> str:
        best = max(outcome.utility for outcome in partition.outcomes)
        seen = "" if partition.exact and partition.finished else " seen"
        start = f"the best {self.family.utility_name}{seen} is"
        name, usual = next(iter(self.at_defaults.items()), ("", None))
        if usual is None or math.isclose(usual.utility, best):
            return f"{start} {number(best)}{name and f', as with {name}'}"
        digits = next(
            each for each in range(4, 18) if number(best, each) != number(usual.utility, each) or each > 9
        )
        return f"{start} {number(best, digits)}, against {number(usual.utility, digits)} with {name}"

    def sweep(self, line: ParameterLine, low: float, high: float, work: Work) -> Partition[Outcome]:
        return self.family.sweep(self.instance, line, low, high, work)

    def outcome_at(self, scene: AnyScene, point: Place) -> Outcome:
        return attempt(self.family, self.instance, point[: len(self.axes)], scene.work)

    def references(self, shown: tuple[float, float]) -> dict[str, Mark]:
        if self.is_plane or not self._partly_sampled:
            return {}
        lows, highs = np.array(self.partition.sampled)[:, :, 0].T
        heights = [outcome.utility for outcome in self.partition.outcomes]
        bands = rectangles(lows, min(heights), highs, max(heights))
        return {"sampled": Polygons(bands, Role.MUTED, opacity=0.15, label="sampled")}

    def over_map(self) -> dict[str, Mark]:
        shapes = list(map(np.array, self.partition.sampled)) if self._partly_sampled else []
        return {"sampled": Polygons(shapes, Role.FAINT, opacity=0.45, label="sampled")} if shapes else {}

    @property
    def _partly_sampled(self) -> bool:
        return 0 < self.partition.sampled_share < 1 - 1e-9


OwnScene = Scene[OwnSettings, OwnView, OwnSpace]


def attempt(family: TracedFamily, instance: Data, point: tuple[float, ...], work: Work) -> Outcome:
    try:
        return family.run(instance, point, work)
    except AlgorithmError as error:
        return Outcome(Failure(error), math.nan)
