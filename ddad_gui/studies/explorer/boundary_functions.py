"""An instance's boundary functions, the g of the lecture's definition, on its line or plane."""

from dataclasses import dataclass
from textwrap import wrap
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Mark, Rule
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.region_map import edge_line
from engine.arrays import Floats
from engine.partition.geometry import chords
from engine.partition.space import Parameter, Point
from engine.words import number

_BITS_SHOWN = 128
_FEW_LINES = 12


@dataclass(frozen=True, eq=False)
class BoundaryFunctions:
    """They include those across which the outcome stays the same."""

    axes: tuple[Parameter, ...]
    lines: Floats | None
    """Rows (a, b, c) of the functions [a·x + b·y ≥ c], or None if there are too many to draw."""

    @staticmethod
    def of(axes: tuple[Parameter, ...], lines: Floats | None) -> "BoundaryFunctions":
        if lines is not None and len(axes) == 1:
            # In order along the axis, so that crossing one flips the next bit.
            lines = lines[np.argsort(lines[:, 2] / lines[:, 0], kind="stable")]
        return BoundaryFunctions(axes, lines)

    @property
    def remark(self) -> str:
        """Why none are drawn, or "" if some are."""
        if self.lines is None:
            return "too many boundary functions to draw, or none known"
        return "" if len(self.lines) else "no boundary function in this range"

    def layers(self) -> dict[str, Mark]:
        """Return a dashed line for each function. The more there are, the fainter."""
        if self.lines is None or not len(self.lines):
            return {}
        opacity = float(np.clip(2.6 / np.sqrt(len(self.lines)), 0.25, 0.85))
        style: dict[str, Any] = {"dash": "dashed", "opacity": opacity, "label": "boundary function"}
        if len(self.axes) == 1:
            places = np.unique((self.lines[:, 2] / self.lines[:, 0]).astype(np.float32))
            return {"boundaries": Rule("x", places, Role.MUTED, width=1, **style)}
        # White between dark dashes shows on both ends of a colour map. The legend's key shows in both themes.
        ends = chords(self.lines, *np.transpose([axis.extent for axis in self.axes]))
        width = 1.6 if len(ends) <= _FEW_LINES else 1
        return {
            "boundaries key": edge_line(ends[:0], Role.INK, width=width, **style),
            "boundaries halo": edge_line(ends, Role.WHITE, width=width, opacity=opacity),
            "boundaries": edge_line(ends, Role.BLACK, width=width, **style),
        }

    def bits_text(self, point: Point) -> str:
        """Write the bit vector b of the functions' values at a point, or "" if there are none."""
        if self.lines is None or not len(self.lines):
            return ""
        bits = self.lines[:, : len(point)] @ point >= self.lines[:, 2]
        groups = " ".join(wrap("".join(map(str, bits[:_BITS_SHOWN].astype(int))), 8))
        rows = wrap(f"b = {groups}", 40)
        if len(bits) > _BITS_SHOWN:
            rows.append(f"… ({number(len(bits))} bits, {number(int(bits.sum()))} of them 1)")
        return "\n".join(rows)
