"""The stack over two parameters: the plane by sign pattern, beside a lane for each instance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ddad_gui.figure.marks import Image, Line, Mark, Polygons, Scale, Text, band
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.bounds.proof.lanes import Lanes
from ddad_gui.studies.bounds.proof.result import Proof, bits
from ddad_gui.studies.bounds.proof.stack_line import PATTERN_COLOURS, pattern_colours
from ddad_gui.studies.explorer.axes import plane_axes
from ddad_gui.studies.explorer.region_map import edge_line
from ddad_gui.studies.explorer.wording import point_text
from ddad_gui.workspace.state import Box
from engine.arrays import Floats
from engine.bounds.counting import patterns
from engine.bounds.search import levels
from engine.partition.plane_function import PlaneFunction
from engine.partition.space import Parameter
from engine.work import Work

_PIXELS = 480
_COARSE = 8
"""Pixels a side in the blocks on which the patterns' names are placed."""
_THUMBNAIL = (-0.85, -0.08)
_SHARES = np.linspace(0, 1, 201)


@dataclass(frozen=True, eq=False)
class PlaneStack:
    proof: Proof
    lanes: Lanes
    whole: Floats
    """Each instance's utility over the whole plane, as [row, column, instance]."""
    ranked: Floats
    """Each instance's utilities in rising order, by share of the plane."""
    edges: Floats
    window: Box
    """The part of the plane in view, which `seen` covers."""
    seen: Floats

    @staticmethod
    def of(proof: Proof, work: Work) -> "PlaneStack":
        whole = _images(proof, proof.axes, work)
        edges = [
            replace(surface.cells, groups=levels(surface.planes[:, 0])[0]).outlines()[0]
            for surface in (each.function for each in proof.survey.utility_functions.values())
            if isinstance(surface, PlaneFunction)
        ]
        ranked = np.quantile(whole[::3, ::3], _SHARES, axis=(0, 1), method="nearest")
        utilities = proof.stack.refinement.utilities
        # The extremes can lie in cells that no pixel shows.
        ranked[0], ranked[-1] = utilities.min(axis=0), utilities.max(axis=0)
        across, up = proof.axes
        window = across.low, across.high, up.low, up.high
        return PlaneStack(proof, Lanes.of(utilities), whole, ranked, np.concatenate(edges), window, whole)

    def zoomed(self, box: Box, work: Work) -> "PlaneStack":
        across, up = (
            replace(axis, low=max(axis.low, low), high=min(axis.high, high))
            for axis, (low, high) in zip(self.proof.axes, (box[:2], box[2:]), strict=True)
        )
        if across.low >= across.high or up.low >= up.high:
            return self
        window = across.low, across.high, up.low, up.high
        return replace(self, window=window, seen=_images(self.proof, (across, up), work))

    def plots(self) -> list[Plot]:
        proof, layers = self.proof, self.lanes.dividers()
        for lane, (low, span) in enumerate(zip(self.lanes.lows, self.lanes.spans, strict=True)):
            box = (*_THUMBNAIL, -lane - 0.94, -lane - 0.06)
            layers[f"map {lane + 1}"] = Image(self.whole[::3, ::3, lane], box, Scale(low, low + span))
            heights = self.lanes.height(lane, self.ranked[:, lane])
            layers[f"lane {lane + 1}"] = Line(_SHARES, heights, label="dual function, sorted")
        ticks = {sum(_THUMBNAIL) / 2: "map", 0: "0", 0.5: "0.5", 1: "1"}
        x = PlotAxis("share of the plane", (_THUMBNAIL[0] - 0.03, 1.7), ticks=ticks)
        label = proof.problem.family.utility_name
        y = self.lanes.axis(label, [proof.tags[at] for at in proof.stacked])
        return [
            Plot("plane", {}, *plane_axes(proof.axes), grid=False),
            Plot("lanes", layers, x, y, grid=False, column=1),
        ]

    def with_patterns(self, figure: Figure, thresholds: Sequence[float], view: tuple[float, float]) -> Figure:
        above = []
        for lane, threshold in enumerate(thresholds):
            tops = self.lanes.height(lane, np.maximum(self.ranked[:, lane], threshold))
            above += band(_SHARES, self.lanes.height(lane, threshold), tops)
        codes = patterns(self.seen, thresholds)
        colours = pattern_colours(codes, len(thresholds)).astype(float)
        faintness = float(np.clip(9 / np.sqrt(len(self.edges) + 1), 0.12, 0.45))
        plane: dict[str, Mark] = {
            "patterns": Image(colours, self.window, PATTERN_COLOURS),
            "cells": edge_line(self.edges, Role.BLACK, width=1, opacity=faintness),
            "bits": self._names(codes[_COARSE // 2 :: _COARSE, _COARSE // 2 :: _COARSE], len(thresholds)),
        }
        lanes = {"above": Polygons(above, opacity=0.22, label="above the threshold: 1")}
        return figure.over("plane", plane).over("lanes", lanes)

    def _names(self, codes: np.ndarray, size: int) -> Text:
        """Each pattern's bits at the block deepest inside it, the deepest first."""
        depths, inside = np.zeros(codes.shape), np.ones(codes.shape, bool)
        while inside.any():
            depths += inside
            padded = np.pad(np.where(inside, codes, -1), 1, constant_values=-1)
            for beside in padded[2:, 1:-1], padded[:-2, 1:-1], padded[1:-1, 2:], padded[1:-1, :-2]:
                inside = inside & (beside == codes)
        order = np.argsort(-depths, axis=None, kind="stable")[: np.count_nonzero(depths > 1)]
        places = order[np.sort(np.unique(codes.flat[order], return_index=True)[1])]
        rows, columns = (np.array(np.divmod(places, len(codes))) + 0.5) / len(codes)
        left, right, bottom, top = self.window
        texts = [bits(code, size) for code in codes.flat[places]]
        x, y = left + columns * (right - left), bottom + rows * (top - bottom)
        return Text(x, y, texts, size=11, mono=True, backed=True, declutter=True)

    def under(self, pointer: Pointer) -> tuple[str, Floats] | None:
        point, survey = (pointer.x, pointer.y), self.proof.survey
        inside = all(axis.low <= x <= axis.high for axis, x in zip(self.proof.axes, point, strict=True))
        if pointer.plot != "plane" or not inside:
            return None
        return point_text(self.proof.axes, point, 4), survey.read(np.array([point]))[:, 0]


def _images(proof: Proof, window: Sequence[Parameter], work: Work) -> Floats:
    survey, utilities = proof.survey, proof.stack.refinement.utilities
    images = np.dstack(
        [
            each.function.rasterise((_PIXELS, _PIXELS), replace(survey.slice, axes=tuple(window)), work)
            for each in survey.utility_functions.values()
        ]
    )
    # Rounding in the raster must not lift a constant function above a threshold that equals it.
    return np.clip(images, utilities.min(axis=0), utilities.max(axis=0))
