"""The stack along one parameter: step functions in lanes, over a strip of their sign patterns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ddad_gui.figure.marks import Mark, Points, Polygons, Rule, Scale, Text, rectangles
from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.bounds.proof.lanes import Lanes
from ddad_gui.studies.bounds.proof.result import Proof, bits
from ddad_gui.studies.explorer.axes import parameter_axis, shown_range
from ddad_gui.studies.explorer.line_plot import function_layers
from ddad_gui.studies.explorer.wording import range_text
from engine.arrays import Floats, Ints
from engine.bounds.counting import patterns
from engine.partition.line_function import LineFunction
from engine.partition.pieces import Partition, Piece

PATTERN_COLOURS = Scale(-0.5, 19.5, colours="tab20")
_LETTERS_ACROSS = 62
_MARGIN = 0.16
"""Beyond the range, for the thresholds' handles."""


def pattern_colours(codes: Ints, size: int) -> Ints:
    """Places on the scale above. Its paler half goes to the patterns with most ones, which are commonest."""
    zeros = np.bitwise_count(np.arange(1 << size)[::-1])
    ranks = np.argsort(np.argsort(zeros, kind="stable")).take(codes)
    return (2 * ranks + (ranks // 10 + 1) % 2) % 20


@dataclass(frozen=True, eq=False)
class LineStack:
    proof: Proof
    lanes: Lanes
    lows: Floats
    highs: Floats
    """The ends of each row of the refinement."""
    shown: tuple[float, float]

    @staticmethod
    def of(proof: Proof, breaks: Floats) -> "LineStack":
        utilities = proof.stack.refinement.utilities
        rows = np.arange(len(utilities))
        lows, highs = breaks[rows // 2], breaks[(rows + 1) // 2]
        return LineStack(proof, Lanes.of(utilities), lows, highs, shown_range(proof.axes[0], breaks))

    @property
    def _depth(self) -> float:
        size = len(self.proof.stacked)
        share = 0.03 * size + 0.03
        return size * share / (1 - share)

    def _runs(self, values: Floats | Ints) -> tuple[Ints, Floats, Floats]:
        """The first row and the two ends of each maximal range on which the values stay the same."""
        changes = (np.diff(values.reshape(len(values), -1), axis=0) != 0).any(axis=1)
        firsts = np.flatnonzero(np.append(True, changes))
        return firsts, self.lows[firsts], self.highs[np.append(firsts[1:], len(values)) - 1]

    def plots(self) -> list[Plot]:
        proof, utilities = self.proof, self.proof.stack.refinement.utilities
        walls = np.unique(self._runs(utilities)[1][1:])
        faintness = float(np.clip(40 / (len(walls) + 1), 0.25, 1))
        layers: dict[str, Mark] = {
            "cells": Rule("x", walls, Role.FAINT, width=1, opacity=faintness, label="edge of a cell"),
            **self.lanes.dividers(),
        }
        for lane, column in enumerate(utilities.T):
            firsts, lows, highs = self._runs(column)
            heights = self.lanes.height(lane, column[firsts])
            pieces = tuple(Piece(low, high, None) for low, high in zip(lows, highs, strict=True))
            function = LineFunction.of(Partition(proof.survey.slice, pieces), heights.tolist())
            layers |= function_layers(f"lane {lane + 1}", function, self.shown[1], label="dual function")
        label = proof.problem.family.utility_name
        y = self.lanes.axis(label, [proof.tags[at] for at in proof.stacked], ["pattern"], self._depth)
        (start, end), span = self.shown, self.shown[1] - self.shown[0]
        x = replace(
            parameter_axis(proof.axes[0], self.shown), range=(start - 0.012 * span, end + _MARGIN * span)
        )
        return [Plot("lanes", layers, x, y, grid=False)]

    def with_patterns(self, figure: Figure, thresholds: Sequence[float], view: tuple[float, float]) -> Figure:
        utilities, size = self.proof.stack.refinement.utilities, len(thresholds)
        above: list[Floats] = []
        for lane, (column, threshold) in enumerate(zip(utilities.T, thresholds, strict=True)):
            firsts, lows, highs = self._runs(np.maximum(column, threshold))
            over = column[firsts] > threshold
            floor, tops = self.lanes.height(lane, threshold), self.lanes.height(lane, column[firsts][over])
            above += rectangles(lows[over], floor, np.minimum(highs[over], self.shown[1]), tops)
        codes = patterns(utilities, thresholds)
        firsts, lows, highs = self._runs(codes)
        codes, highs, middle = codes[firsts], np.minimum(highs, self.shown[1]), -size - self._depth / 2
        strip = rectangles(lows, -size - self._depth, highs, -size)
        left, right = np.maximum(lows, view[0]), np.minimum(highs, view[1])
        roomy = right - left > (view[1] - view[0]) / _LETTERS_ACROSS
        single = lows == highs
        layers: dict[str, Mark] = {
            "above": Polygons(above, opacity=0.22, label="above the threshold: 1"),
            "patterns": Polygons(
                strip, values=pattern_colours(codes, size), scale=PATTERN_COLOURS, opacity=0.5
            ),
            "patterns at single points": Points(lows[single], middle, Role.INK, size=5, symbol="diamond"),
            "bits": Text(
                np.repeat((left + right)[roomy] / 2, size),
                np.tile(self.lanes.footer_rows(size, self._depth), roomy.sum()),
                [bit for code in codes[roomy] for bit in bits(code, size)],
                size=11,
                fit=(view[1] - view[0], 1.4 * self._depth / size),
                mono=True,
            ),
        }
        return figure.over("lanes", layers)

    def under(self, pointer: Pointer) -> tuple[str, Floats] | None:
        """The cell under the pointer in words, and the utilities on it."""
        firsts, lows, highs = self._runs(self.proof.stack.refinement.utilities)
        singles = np.flatnonzero(lows == highs)
        near = pointer.nearest(lows[singles], within=3)
        holding = (
            np.flatnonzero((lows <= pointer.x) & (pointer.x <= highs)) if near is None else singles[[near]]
        )
        if not len(holding):
            return None
        cell = holding[0]
        where = range_text(self.proof.axes[0], float(lows[cell]), float(highs[cell]))
        return where, self.proof.stack.refinement.utilities[firsts[cell]]
