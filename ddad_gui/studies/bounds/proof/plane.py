"""Drawing the proof over two parameters: the plane by sign pattern, beside a lane for each instance."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage

from ddad_gui.figure.marks import Image, Line, Mark, Polygons, Scale, Text, band
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.bounds.proof.lanes import PATTERN_SCALE, Lanes, bits, pattern_colours
from ddad_gui.studies.bounds.proof.result import Proof
from ddad_gui.studies.explorer.axes import plane_axes
from ddad_gui.studies.explorer.region_map import edge_line
from ddad_gui.studies.explorer.wording import point_text
from engine.arrays import Floats, Ints
from engine.bounds.counting import sign_patterns
from engine.bounds.shattering_search import value_ranks
from engine.partition.plane_function import PlaneFunction
from engine.partition.space import from_unit
from engine.work import Work

_PIXELS = 600
_COARSE = 10
"""Every so many pixels are used for the small maps, and for placing the patterns' names."""
_SMALL_MAP = (-0.85, -0.08)
"""The x range of each lane's map."""
_SHARES = np.linspace(0, 1, 201)


class PlaneDrawing:
    """The parts of the figure that do not depend on the thresholds, and how to add those that do."""

    extent = (0.0, 1.0)
    """The x range of the lanes' curves."""

    def __init__(self, proof: Proof, work: Work) -> None:
        functions = [each.function for each in proof.survey.utility_functions.values()]
        utilities = proof.counts.refinement.utilities
        self.proof, self.lanes = proof, Lanes.of(utilities)
        images = np.dstack([each.rasterise((_PIXELS, _PIXELS), work=work) for each in functions])
        # Rounding in the raster must not lift a constant function above a threshold that equals it.
        self.images = np.clip(images, utilities.min(axis=0), utilities.max(axis=0))
        self.ordered = np.nanquantile(self.images[::3, ::3], _SHARES, axis=(0, 1), method="nearest")
        # The extremes can lie in cells that no pixel shows.
        self.ordered[0], self.ordered[-1] = utilities.min(axis=0), utilities.max(axis=0)
        self.edges = np.concatenate(
            [
                replace(each.cells, groups=value_ranks(each.planes[:, 0])[0]).outlines()[0]
                for each in functions
                if isinstance(each, PlaneFunction)
            ]
        )

    def plots(self) -> list[Plot]:
        """Draw in each lane a small map of an instance's utility, and its values in rising order."""
        proof, layers = self.proof, self.lanes.dividers()
        for lane, (low, span) in enumerate(zip(self.lanes.lows, self.lanes.spans, strict=True)):
            box = (*_SMALL_MAP, -lane - 0.94, -lane - 0.06)
            layers[f"map {lane + 1}"] = Image(self.images[::4, ::4, lane], box, Scale(low, low + span))
            layers[f"lane {lane + 1}"] = Line(_SHARES, self.lanes.height(lane, self.ordered[:, lane]))
        ticks = {sum(_SMALL_MAP) / 2: "Map", 0: "0", 0.5: "0.5", 1: "1"}
        x = PlotAxis("Share of the plane", (_SMALL_MAP[0] - 0.03, 1.8), ticks=ticks)
        y = self.lanes.axis(proof.problem.family.utility_name, proof.short_names)
        return [
            Plot("plane", {}, *plane_axes(proof.axes), grid=False, title="The plane by sign pattern"),
            Plot("lanes", layers, x, y, grid=False, column=1, title="Each utility, in rising order"),
        ]

    def with_patterns(self, figure: Figure, thresholds: Sequence[float], view: tuple[float, float]) -> Figure:
        """Colour the plane by pattern, and shade each lane where it is above its threshold."""
        above = []
        for lane, threshold in enumerate(thresholds):
            tops = self.lanes.height(lane, np.maximum(self.ordered[:, lane], threshold))
            above += band(_SHARES, self.lanes.height(lane, threshold), tops)
        patterns, (x, y) = sign_patterns(self.images, thresholds), self.proof.axes
        outside = np.isnan(self.images[..., 0])
        colours = np.where(outside, np.nan, pattern_colours(patterns, len(thresholds)))
        coarse = np.where(outside, -1, patterns)[_COARSE // 2 :: _COARSE, _COARSE // 2 :: _COARSE]
        opacity = float(np.clip(9 / np.sqrt(len(self.edges) + 1), 0.12, 0.45))
        plane: dict[str, Mark] = {
            "patterns": Image(colours, (*x.extent, *y.extent), PATTERN_SCALE),
            "cells": edge_line(self.edges, Role.BLACK, width=1, opacity=opacity),
            "bits": self._pattern_names(coarse, len(thresholds)),
        }
        return figure.over("plane", plane).over("lanes", {"above": Polygons(above, opacity=0.22)})

    def _pattern_names(self, patterns: Ints, length: int) -> Text:
        """Write each pattern's bits at the pixel deepest inside it. Where names overlap, the deeper wins."""
        found = []
        for pattern in np.unique(patterns[patterns >= 0]).tolist():
            depths = ndimage.distance_transform_cdt(np.pad(patterns == pattern, 1))[1:-1, 1:-1]
            if depths.max() > 1:
                found.append((-depths.max(), pattern, *np.unravel_index(depths.argmax(), depths.shape)))
        table = np.array(sorted(found)).reshape(-1, 4)
        x, y = from_unit((table[:, [3, 2]] + 0.5) / len(patterns), self.proof.axes).T
        texts = [bits(pattern, length) for pattern in table[:, 1].tolist()]
        return Text(x, y, texts, size=11, mono=True, backed=True, declutter=True)

    def cell_at(self, pointer: Pointer) -> tuple[str, Floats] | None:
        """Return the point under the pointer in words, and the utilities there."""
        if pointer.plot != "plane":
            return None
        point = pointer.x, pointer.y
        utilities = self.proof.survey.read(np.array([point]))[:, 0]
        inside = all(
            axis.extent[0] <= x <= axis.extent[1] for axis, x in zip(self.proof.axes, point, strict=True)
        )
        return (
            (point_text(self.proof.axes, point, 4), utilities)
            if inside and not np.isnan(utilities).any()
            else None
        )
