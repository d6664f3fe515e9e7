"""An instance's boundary functions, over its step plot or its map."""

from dataclasses import dataclass
from textwrap import wrap
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Mark, Rule
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.region_map import edge_line
from engine.arrays import Floats
from engine.partition.family import Family
from engine.partition.geometry import chords
from engine.partition.slices import Slice
from engine.partition.space import Parameter, Point
from engine.words import number
from engine.work import Work

_BITS_SHOWN = 128


@dataclass(frozen=True, eq=False)
class Boundaries:
    axes: tuple[Parameter, ...]
    lines: Floats | None
    """Rows (a, b, c) of the functions [a·x + b·y ≥ c], or None if there are too many to draw."""

    @staticmethod
    def of(family: Family[Any, Any], instance: Any, slice: Slice, work: Work) -> "Boundaries":
        lines = (
            None if any(each.discrete for each in slice.axes) else family.boundaries(instance, slice, work)
        )
        if lines is not None and len(slice.axes) == 1:
            # In order along the axis, so that crossing one flips the next bit.
            lines = lines[np.argsort(lines[:, 2] / lines[:, 0], kind="stable")]
        return Boundaries(slice.axes, lines)

    @property
    def caption(self) -> str:
        if self.lines is None:
            return "This instance has too many boundary functions to draw; try a smaller one."
        if not len(self.lines):
            return "No boundary function crosses this range."
        return "The outcome can change only at a dashed boundary, though at many it does not."

    def layers(self) -> dict[str, Mark]:
        if self.lines is None or not len(self.lines):
            return {}
        opacity = float(np.clip(3.5 / np.sqrt(len(self.lines)), 0.25, 0.85))
        style: dict[str, Any] = {
            "width": 1,
            "dash": "dashed",
            "opacity": opacity,
            "label": "boundary function",
        }
        if len(self.axes) == 1:
            places = np.unique(self.lines[:, 2] / self.lines[:, 0])
            return {"boundaries": Rule("x", places, Role.MUTED, **style)}
        # White between dark dashes shows on both ends of a colour map.
        ends = chords(self.lines, *np.transpose([axis.extent for axis in self.axes]))
        return {
            "boundaries halo": edge_line(ends, Role.WHITE, width=1, opacity=opacity),
            "boundaries": edge_line(ends, Role.BLACK, **style),
        }

    def hover(self, point: Point, value: float | None) -> str:
        """The bit vector at a point and the constant that it selects, or "" without boundaries."""
        if self.lines is None or not len(self.lines):
            return ""
        bits = self.lines[:, : len(point)] @ point >= self.lines[:, 2]
        groups = " ".join(wrap("".join(map(str, bits[:_BITS_SHOWN].astype(int))), 8))
        rows = wrap(f"b = {groups}", 40)
        if len(bits) > _BITS_SHOWN:
            rows.append(f"… ({number(len(bits))} bits, {number(int(bits.sum()))} of them 1)")
        return "\n".join(rows if value is None else [*rows, f"value where b holds: {number(value, 6)}"])
