"""The pieces or regions of a user's algorithm on one instance, as the explorer takes them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from ddad_gui.studies.explorer.exploration import Exploration
from ddad_gui.studies.explorer.wording import size_text, told_apart
from ddad_gui.studies.own.script import Script
from ddad_gui.studies.own.settings import OwnSettings, OwnView
from ddad_gui.studies.study import AnyScene, Scene
from engine.arrays import Floats
from engine.errors import AlgorithmError
from engine.instances import Data
from engine.partition.family import defaults_on
from engine.partition.pieces import Partition
from engine.partition.space import Point
from engine.tracing.assembly import TracedPartition
from engine.tracing.family import TracedFamily
from engine.tracing.outcomes import Outcome, text_of
from engine.words import number
from engine.work import Work

_MAX_LABEL_LETTERS = 30


class Failure(str):
    """The error's text, as the key of the outcome at a point where the algorithm raises."""


@dataclass(frozen=True, eq=False)
class OwnExploration(Exploration[Data, Outcome]):
    FIGURE_WIDTH: ClassVar[int] = 550
    """The code editor takes the rest."""

    family: TracedFamily
    script: Script

    def measures(self, outcome: Outcome) -> dict[str, float]:
        return {self.family.utility_name: outcome.utility}

    def finding(self, partition: Partition[Outcome]) -> str:
        values = self.values if partition is self.partition else self.line_plot(partition).values
        best = float(values.min() if self.family.minimize else values.max())
        start = f"{size_text(partition)}. {'Least' if self.family.minimize else 'Best'} {self.measure}:"
        name, usual = next(iter(self.at_defaults.items()), ("", None))
        if usual is None or math.isclose(usual.utility, best):
            return f"{start} {number(best)}{name and f', the same as “{name}”'}"
        return "{} {}, against {} for “{}”".format(start, *told_apart(best, usual.utility), name)

    def outcome_label(self, outcome: Outcome) -> list[str]:
        """Write the outcome with … for each float, which may vary over its part."""
        text = text_of(self.family.decisions(outcome))
        return [text] if len(text) <= _MAX_LABEL_LETTERS and text.strip("[]{}…, ") else []

    def boundary_functions(self, work: Work) -> Floats | None:
        """Return those that the trace met. A sampled partition has none."""
        return self.partition.boundaries if isinstance(self.partition, TracedPartition) else None

    def saved_cursor(self, coordinates: Point) -> tuple[str, ...]:
        return tuple(axis.text(x) for axis, x in zip(self.axes, coordinates, strict=True))

    def outcome_at(self, scene: AnyScene, point: Point) -> Outcome:
        return try_run(self.family, self.instance, point, scene.work)

    @cached_property
    def defaults(self) -> dict[str, Point]:
        """Only those that the algorithm declares. The middle of the ranges is not worth marking."""
        return defaults_on(self.family, self.slice) if self.family.declarations.defaults else {}


OwnScene = Scene[OwnSettings, OwnView, OwnExploration]


def try_run(family: TracedFamily, instance: Data, point: Point, work: Work) -> Outcome:
    """Run the algorithm at a point. An error, as at the very end of a range, becomes a Failure."""
    try:
        return family.run(instance, point, work)
    except AlgorithmError as error:
        return Outcome(Failure(error), math.nan)
