"""The map of a partition of two parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Arrows, Line, Mark, Points, Polygons, Scale, segments, shaded
from ddad_gui.figure.model import Plot
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.axes import named_points, plane_axes
from ddad_gui.studies.explorer.wording import partition_status
from engine.arrays import Floats, Ints
from engine.partition.geometry import area, inner_point
from engine.partition.pieces import Partition
from engine.partition.plane_function import PlaneFunction
from engine.partition.rounding import short_decimals
from engine.partition.slices import Slice
from engine.partition.space import Point, from_unit, to_unit

_NEAR_PEAK = 0.005
"""Where the utility slopes, the cursor starts within this share of a cell from its best corner."""


def edge_line(edges: Floats, colour: Role, **style: Any) -> Line:
    """Return segments, given as [segment, end, axis], as one mark."""
    return Line(*segments(*edges.reshape(-1, 4).T), colour, **style)


def highlight(key: str, edges: Floats, label: str = "") -> dict[str, Mark]:
    """Return an outline that shows on every colour of a map."""
    return {
        f"{key} halo": edge_line(edges, Role.WHITE, width=3.6),
        key: edge_line(edges, Role.SELECTED, width=1.8, label=label),
    }


def default_markers(
    plane: Slice, defaults: Mapping[str, Point], avoid: Sequence[Point] = ()
) -> dict[str, Mark]:
    """Return dots for the named settings that lie in view, with their names clear of the points to avoid."""
    inside = {name: point for name, point in defaults.items() if point == plane.clamp(point)}
    return named_points(inside, avoid, Role.WHITE, Role.BLACK)


def slice_layers(start: Point, end: Point) -> dict[str, Mark]:
    """Return layers for `Figure.over`: the line along which a slice runs."""
    return {
        "slice halo": Line([start[0], end[0]], [start[1], end[1]], Role.WHITE, width=4),
        "slice": Arrows(start[0], start[1], end[0], end[1], Role.SELECTED),
        "slice start": Points(start[0], start[1], Role.SELECTED, size=7, outline=Role.WHITE),
    }


@dataclass(frozen=True, eq=False)
class RegionMap:
    """A partition of a plane, ready to draw and to search. Build it once, and ask it on any thread."""

    partition: Partition[Any]
    function: PlaneFunction
    """The utility."""
    edges: Floats
    """The regions' outlines, as [segment, end, axis]."""
    edge_regions: Ints

    @staticmethod
    def of(partition: Partition[Any], utilities: Sequence[float]) -> "RegionMap":
        function = PlaneFunction.of(partition, utilities)
        # The first search builds its tables, which the window's thread should not wait for.
        function.part_at([axis.low for axis in partition.axes])
        return RegionMap(partition, function, *function.cells.outlines())

    def plot(
        self,
        key: str,
        values: Floats,
        scale: Scale,
        defaults: Mapping[str, Point],
        under: Mapping[str, Mark],
        best: int,
    ) -> Plot:
        """Return the map, coloured by a value for each region, with `under` below its outlines.

        A region whose utility varies is shaded by that. Names keep clear of the region `best`.
        """
        partition = self.partition
        # The more edges, the fainter, or they would hide the colours.
        length = np.hypot(*np.diff(to_unit(self.edges, partition.axes), axis=1)[:, 0].T).sum()
        opacity = float(np.clip(3 / np.sqrt(length + 1), 0.16, 0.55))
        layers: dict[str, Mark] = {
            "regions": self._fill(values, scale),
            **under,
            "outlines": edge_line(self.edges, Role.BLACK, width=1, opacity=opacity),
            **default_markers(partition.slice, defaults, [tuple(self._largest_cell(best).mean(axis=0))]),
        }
        return Plot(key, layers, *plane_axes(partition.axes), title=partition_status(partition), grid=False)

    def region_at(self, point: Point) -> int | None:
        """Return the region at a point. On an edge it is one beside it, though the outcome may differ."""
        [region] = self.function.part_at(point).tolist()
        return None if region < 0 else int(region)

    @cached_property
    def area_shares(self) -> Floats:
        return self.partition.shares()

    def inside(self, index: int, sign: int = 1) -> Point:
        """Return a point with few digits inside a region, and near its best if the utility varies."""
        region, plane, cell = self.partition.regions[index], self.partition.slice, self._largest_cell(index)
        if region.planes is not None:
            corners = [to_unit(each, plane.axes) for each in region.cells]
            heights = [
                sign * (c + each @ (a, b)) for each, (c, a, b) in zip(corners, region.planes, strict=True)
            ]
            top = int(np.argmax([each.max() for each in heights]))
            peak = corners[top][heights[top].argmax()]
            cell = from_unit(peak + _NEAR_PEAK * (corners[top] - peak), plane.axes)
        middle = tuple(from_unit(inner_point(to_unit(cell, plane.axes)), plane.axes).tolist())
        radii = np.minimum(middle - cell.min(axis=0), cell.max(axis=0) - middle)
        for point in map(plane.clamp, short_decimals(middle, tuple(radii.tolist()))):
            if self.region_at(point) == index and not self.function.evaluate(point)[1].any():
                return point
        return plane.clamp(middle)

    def selection(self, region: int | None, point: Point) -> dict[str, Mark]:
        """Return layers for `Figure.over`: a region's outline, and the cursor."""
        dot = Points(point[0], point[1], Role.SELECTED, size=9, outline=Role.WHITE, on_top=True)
        outline = (
            {} if region is None else highlight("cursor region", self.edges[self.edge_regions == region])
        )
        return {**outline, "cursor point": dot}

    def _largest_cell(self, region: int) -> Floats:
        return max(
            self.partition.regions[region].cells, key=lambda cell: area(to_unit(cell, self.partition.axes))
        )

    def _fill(self, values: Floats, scale: Scale) -> Polygons:
        cells = self.function.cells
        if self.function.is_constant:
            shapes = [cell for region in self.partition.regions for cell in region.cells]
            return Polygons(shapes, values=values[cells.groups], scale=scale)
        corners = np.split(cells.corners, cells.starts[1:-1])
        at_corners = [
            c + each @ (a, b) for each, (c, a, b) in zip(corners, self.function.planes, strict=True)
        ]
        bands = shaded(corners, at_corners, scale)
        return replace(bands, shapes=[from_unit(shape, cells.axes) for shape in bands.shapes])
