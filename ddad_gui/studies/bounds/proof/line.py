"""Drawing the proof along one parameter: step functions in lanes, over a strip of their sign patterns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Polygons, Rule, Text, rectangles
from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.bounds.proof.lanes import PATTERN_SCALE, Lanes, bits, pattern_colours
from ddad_gui.studies.bounds.proof.result import Proof
from ddad_gui.studies.explorer.axes import parameter_axis, shown_range
from ddad_gui.studies.explorer.wording import range_text
from engine.arrays import Floats, Ints
from engine.bounds.counting import sign_patterns

_DIGITS_ACROSS = 62
"""A pattern is written only in a cell that is wider than one part in so many of the view."""
_FEW_CELLS = 12
"""With more cells, neighbours that have the same pattern share one label."""
_RIGHT_MARGIN = 0.2
"""The room beyond the range for the thresholds' handles, as a share of the range."""


class LineDrawing:
    """The parts of the figure that do not depend on the thresholds, and how to add those that do."""

    def __init__(self, proof: Proof, breaks: Floats) -> None:
        self.proof, self.utilities = proof, proof.counts.refinement.utilities
        self.lanes, self.extent = Lanes.of(self.utilities), shown_range(proof.axes[0], breaks)
        # The refinement's rows are in turn a break and the interval after it.
        rows = np.arange(len(self.utilities))
        self.lows, self.highs = breaks[rows // 2], breaks[(rows + 1) // 2]
        share = 0.03 * (len(proof.stacked) + 1)
        self.footer = len(proof.stacked) * share / (1 - share)
        axis = parameter_axis(proof.axes[0], self.extent)
        start, end = axis.forward(axis.range or self.extent).tolist()
        self.axis = replace(
            axis, range=(axis.backward(start), axis.backward(end + _RIGHT_MARGIN * (end - start)))
        )

    def _constant_ranges(self, values: Floats | Ints) -> tuple[Ints, Floats, Floats]:
        """Return the first row and the two ends of each maximal range on which some values stay the same."""
        changes = (np.diff(values.reshape(len(values), -1), axis=0) != 0).any(axis=1)
        firsts = np.flatnonzero(np.append(True, changes))
        highs = self.highs[np.append(firsts[1:], len(values)) - 1]
        return firsts, self.lows[firsts], np.minimum(highs, self.extent[1])

    def plots(self) -> list[Plot]:
        """Draw each instance's utility in its lane, and the edges of the cells across them all."""
        edges = np.unique(self._constant_ranges(self.utilities)[1][1:])
        opacity = float(np.clip(40 / (len(edges) + 1), 0.25, 1))
        layers = {"cells": Rule("x", edges, Role.FAINT, width=1, opacity=opacity), **self.lanes.dividers()}
        for lane, column in enumerate(self.utilities.T):
            firsts, lows, highs = self._constant_ranges(column)
            heights, single = self.lanes.height(lane, column[firsts]), lows == highs
            layers[f"lane {lane + 1}"] = Line(np.column_stack([lows, highs]).ravel(), np.repeat(heights, 2))
            if single.any():
                layers[f"lane {lane + 1} single points"] = Points(
                    lows[single], heights[single], symbol="diamond"
                )
        y = self.lanes.axis(self.proof.problem.family.utility_name, self.proof.short_names, self.footer)
        return [Plot("lanes", layers, self.axis, y, grid=False)]

    def with_patterns(self, figure: Figure, thresholds: Sequence[float], view: tuple[float, float]) -> Figure:
        """Shade each function where it is above its threshold, and write the patterns in `view`."""
        size, above = len(thresholds), list[Floats]()
        for lane, (column, threshold) in enumerate(zip(self.utilities.T, thresholds, strict=True)):
            firsts, lows, highs = self._constant_ranges(np.maximum(column, threshold))
            over = column[firsts] > threshold
            floor, tops = self.lanes.height(lane, threshold), self.lanes.height(lane, column[firsts][over])
            above += rectangles(lows[over], floor, highs[over], tops)
        patterns = sign_patterns(self.utilities, thresholds)
        few = self.proof.counts.cell_count <= _FEW_CELLS
        firsts, lows, highs = self._constant_ranges(self.utilities if few else patterns)
        patterns, width = patterns[firsts], float(np.ptp(self.axis.forward(view)))
        left, right = (
            self.axis.forward(np.maximum(lows, view[0])),
            self.axis.forward(np.minimum(highs, view[1])),
        )
        wide = right - left > width / _DIGITS_ACROSS
        bit_heights = -size - self.footer * (np.arange(size) + 0.75) / (size + 0.5)
        strip = rectangles(lows, -size - self.footer, highs, -size)
        layers: dict[str, Mark] = {
            "above": Polygons(above, opacity=0.22),
            "patterns": Polygons(
                strip, values=pattern_colours(patterns, size), scale=PATTERN_SCALE, opacity=0.38
            ),
            "single points": Points(
                lows[lows == highs], -size - self.footer / 2, Role.INK, size=5, symbol="diamond"
            ),
            "bits": Text(
                np.repeat([self.axis.backward(middle) for middle in (left + right)[wide] / 2], size),
                np.tile(bit_heights, wide.sum()),
                [bit for pattern in patterns[wide] for bit in bits(pattern, size)],
                size=11,
                fit=(width, 1.4 * self.footer / size),
                mono=True,
            ),
        }
        return figure.over("lanes", layers)

    def cell_at(self, pointer: Pointer) -> tuple[str, Floats] | None:
        """Return the cell under the pointer in words, and the utilities on it."""
        firsts, lows, highs = self._constant_ranges(self.utilities)
        singles = np.flatnonzero(lows == highs)
        near = pointer.nearest(lows[singles], within=3)
        cells = (
            np.flatnonzero((lows <= pointer.x) & (pointer.x <= highs)) if near is None else singles[[near]]
        )
        if not len(cells):
            return None
        high = self.highs[-1] if cells[0] == len(firsts) - 1 else highs[cells[0]]
        return range_text(self.proof.axes[0], float(lows[cells[0]]), float(high)), self.utilities[
            firsts[cells[0]]
        ]
