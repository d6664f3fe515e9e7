"""A user's algorithm on one instance, as the explorer takes it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from ddad_gui.studies.blocks import Block, Choice
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.axes import parameter_control
from ddad_gui.studies.explorer.exploration import Exploration
from ddad_gui.studies.explorer.wording import size_text
from ddad_gui.studies.own.script import Script
from ddad_gui.studies.own.settings import EXPLORE, OwnSettings, OwnView
from ddad_gui.studies.study import AnyScene, Scene
from ddad_gui.workspace.state import Edit
from engine.errors import AlgorithmError
from engine.instances import Data
from engine.partition.family import defaults_on
from engine.partition.pieces import Partition
from engine.partition.piecewise import piecewise_function
from engine.partition.space import Point
from engine.tracing.family import TracedFamily
from engine.tracing.outcomes import Outcome
from engine.words import number
from engine.work import Work


class Failure(str):
    """Stands for the outcome at a point where the algorithm raises, such as the very end of a range."""


@dataclass(frozen=True, eq=False)
class OwnExploration(Exploration[Data, Outcome]):
    family: TracedFamily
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
        sign = self.family.sign
        function = (
            self.function
            if partition is self.partition
            else piecewise_function(self.family, self.instance, partition)
        )
        best = sign * float((sign * function.part_optima(sign)).max())
        seen = "" if partition.exact and partition.finished else " seen"
        start = f"the best {self.family.utility_name}{seen} is"
        name, usual = next(iter(self.at_defaults.items()), ("", None))
        if usual is None or math.isclose(usual.utility, best):
            return f"{start} {number(best)}{name and f', as with {name}'}"
        digits = next(
            each for each in range(4, 18) if number(best, each) != number(usual.utility, each) or each > 9
        )
        return f"{start} {number(best, digits)}, against {number(usual.utility, digits)} with {name}"

    def outcome_at(self, scene: AnyScene, point: Point) -> Outcome:
        return attempt(self.family, self.instance, point, scene.work)

    @cached_property
    def defaults(self) -> dict[str, Point]:
        return defaults_on(self.family, self.slice) if self.family.declarations.defaults else {}

    def other_controls(self, scene: AnyScene) -> list[Block]:
        """Return a control for each parameter off the slice, and lists that choose the axes."""
        names, axes = self.slice.space.names, self.slice.names
        if len(names) == 1:
            return []
        controls = [
            parameter_control(parameter, value, "Move the slice.", partial(_move_slice, parameter.name))
            for parameter, value in self.slice.fixed.items()
        ]
        point, others = cursor.cursor(scene).point, [name for name in names if name != axes[0]]

        def across(index: int) -> Edit:
            # Choosing the other axis swaps the two.
            rest = [axes[0] if name == names[index] else name for name in axes[1:]]
            return _show_axes([names[index], *rest], dict(zip(names, point, strict=True)))

        def up(index: int) -> Edit:
            return _show_axes(
                [axes[0], *others[index - 1 : index]][: 1 + bool(index)], dict(zip(names, point, strict=True))
            )

        chosen = others.index(axes[1]) + 1 if self.is_plane else 0
        return [
            *controls,
            Choice("Across", "The parameter on the x axis.", names, names.index(axes[0]), across),
            Choice("Up", "The parameter on the y axis of a plane.", ["none: a line", *others], chosen, up),
        ]


def _move_slice(name: str, value: float) -> Edit:
    return lambda workspace: workspace.with_settings(
        EXPLORE, parameters=workspace.settings(EXPLORE).with_values({name: value})
    )


def _show_axes(axes: Sequence[str], values: dict[str, float]) -> Edit:
    """Show the slice with these axes through the cursor, whose values are given."""
    return lambda workspace: (
        workspace.afresh(EXPLORE)
        .with_settings(EXPLORE, axes=tuple(axes), parameters=workspace.settings(EXPLORE).with_values(values))
        .with_view(EXPLORE, cursor=tuple(values[name] for name in axes))
    )


OwnScene = Scene[OwnSettings, OwnView, OwnExploration]


def attempt(family: TracedFamily, instance: Data, point: Point, work: Work) -> Outcome:
    try:
        return family.run(instance, point, work)
    except AlgorithmError as error:
        return Outcome(Failure(error), math.nan)
